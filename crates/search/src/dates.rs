//! The days that a question names: "on 3 May", "in October 2025", "2026-03-04", "yesterday", "last week".

use std::ops::Range;

use ctx_text::time::Clock;
use jiff::civil::Date;
use jiff::{Span, Timestamp, ToSpan};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
/// A month without a year may be in any of this many years.
const YEARS_BACK: i16 = 5;

/// The days that `text` names.
pub fn periods(text: &str, clock: &Clock) -> Vec<Range<Timestamp>> {
    let text = text.to_lowercase();
    let words: Vec<_> = text
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty())
        .collect();
    let today = clock.today();
    let word = |at: Option<usize>| at.and_then(|at| words.get(at)).copied().unwrap_or_default();
    let ago = |days: i64| today.saturating_sub(days.days());
    let mut days: Vec<(Date, Span)> = Vec::new();
    for (n, own) in words.iter().enumerate() {
        let (before, after) = (word(n.checked_sub(1)), word(Some(n + 1)));
        match (before, *own) {
            (_, "today") | ("this", "morning") => days.push((today, 1.day())),
            (_, "yesterday") | ("last", "night") => days.push((ago(1), 1.day())),
            ("this", "week") => days.push((ago(7), 8.days())),
            ("last", "week") => days.push((ago(14), 12.days())),
            ("last", "month") => {
                days.push((today.first_of_month().saturating_sub(1.month()), 1.month()));
            }
            _ if let Some(weekday) = WEEKDAYS.iter().position(|name| name == own) => {
                days.push((
                    ago(
                        (i64::from(today.weekday().to_monday_zero_offset()) - weekday as i64)
                            .rem_euclid(7),
                    ),
                    1.day(),
                ));
            }
            _ if let Some(month) = MONTHS
                .iter()
                .position(|name| name == own || (own.len() == 3 && name.starts_with(own))) =>
            {
                let number = |word: &str| {
                    word.trim_end_matches(char::is_alphabetic)
                        .parse::<i16>()
                        .ok()
                };
                let day = [before, after]
                    .into_iter()
                    .filter_map(number)
                    .find(|day| (1..=31).contains(day));
                let year = [after, word(Some(n + 2))]
                    .into_iter()
                    .filter_map(number)
                    .find(|year| *year >= 1970);
                // "May" and "march" are also verbs.
                if day.is_some()
                    || year.is_some()
                    || ["in", "of", "during", "last", "early", "late"].contains(&before)
                {
                    let years =
                        year.map_or(today.year() - YEARS_BACK..=today.year(), |year| year..=year);
                    let starts = years.filter_map(|year| {
                        Date::new(year, month as i8 + 1, day.unwrap_or(1) as i8).ok()
                    });
                    days.extend(
                        starts
                            .map(|start| (start, if day.is_some() { 1.day() } else { 1.month() })),
                    );
                }
            }
            _ if own.len() == 10 => days.extend(own.parse().ok().map(|date| (date, 1.day()))),
            _ => {}
        }
    }
    let start_of = |date: Date| clock.zone.to_timestamp(date.into()).ok();
    days.into_iter()
        .filter_map(|(date, length)| Some(start_of(date)?..start_of(date.saturating_add(length))?))
        .collect()
}

/// `text` without the words that only say when: "on Monday", "last week". A day that is part of a
/// name stays, as in "the Friday report".
pub fn without_days(text: &str) -> String {
    const LEADS: [&str; 6] = ["on", "last", "since", "from", "this", "do"];
    const SPANS: [&str; 6] = ["week", "weekend", "month", "night", "afternoon", "evening"];
    let bare = |word: &str| {
        word.trim_matches(|c: char| !c.is_alphanumeric())
            .to_lowercase()
    };
    let mut kept = Vec::new();
    let mut before = String::new();
    let mut follows_a_day = false;
    for word in text.split_whitespace() {
        let own = bare(word);
        let is_day = WEEKDAYS.contains(&own.as_str()) && LEADS.contains(&before.as_str());
        let is_span = SPANS.contains(&own.as_str())
            && (follows_a_day || ["last", "this", "yesterday"].contains(&before.as_str()));
        if !is_day && !is_span {
            kept.push(word);
        }
        follows_a_day = is_day;
        before = own;
    }
    kept.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_days_and_months() {
        let clock = Clock {
            now: "2026-03-04T12:00:00Z".parse().unwrap(),
            zone: jiff::tz::TimeZone::UTC,
        };
        let last = |text: &str| {
            periods(text, &clock).last().map(|period| {
                format!(
                    "{} {}",
                    period.start.strftime("%F"),
                    period.end.strftime("%F")
                )
            })
        };
        assert_eq!(last("on 3rd May, 2025").unwrap(), "2025-05-03 2025-05-04");
        assert_eq!(last("in Feb").unwrap(), "2026-02-01 2026-03-01");
        assert_eq!(last("on Monday").unwrap(), "2026-03-02 2026-03-03");
        assert_eq!(last("it may fail"), None);
    }
}
