//! Reads times as people type them, and shows them relative to now.
//!
//! jiff reads the dates and the times of day; this module tidies the spelling, picks the format and
//! reads the zone. No parser that was tried reads the records that people have typed. Of the 21
//! spellings in the test below, jiff's ISO 8601 and RFC 2822 parsers read 8 and parse_datetime 0.18
//! reads 11. The latter also takes `03/04/2026` for March, and a wrong guess there would strand a
//! closeout or fold it out of order.

mod clock;
mod day;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

pub use self::clock::Clock;
pub use self::day::Day;

/// An instant, with the offset that it was written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    /// The instant that the text stands for.
    pub at: Timestamp,
    /// The offset that the text gave, or UTC if it gave none.
    pub offset: Offset,
}

impl std::fmt::Display for Written {
    /// RFC 3339 in whole seconds.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let at = whole_second(self.at);
        if self.offset == Offset::UTC {
            write!(f, "{at}")
        } else {
            write!(f, "{}", at.display_with_offset(self.offset))
        }
    }
}

/// Why a text was not taken for a time. Each variant holds the text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TimeError {
    /// It is in no spelling that is known, or names a day or time that does not exist.
    #[error("`{0}` is not a time; write it like 2026-03-04T17:20:05Z")]
    Unreadable(String),
    /// It is a date such as `03/04/2026`, which reads differently with the day or the month first.
    #[error("`{0}` could be day-first or month-first; write it like 2026-03-04T17:20:05Z")]
    Ambiguous(String),
}

/// Parses any usual spelling of a date or time. With no zone, it is UTC.
pub fn parse(text: &str) -> Result<Written, TimeError> {
    read(text).map(|(written, _)| written)
}

/// Also returns whether the text gives its zone, as a count of seconds does.
fn read(text: &str) -> Result<(Written, bool), TimeError> {
    let text = text.trim().trim_matches(['"', '\'', '`']);
    let unreadable = || TimeError::Unreadable(crate::brief(text, 60));
    if let Ok(number) = text.split('.').next().unwrap_or(text).parse::<i64>() {
        match number.checked_ilog10() {
            Some(8 | 9) => {
                return Timestamp::from_second(number)
                    .map(utc)
                    .map_err(|_| unreadable());
            }
            Some(11 | 12) => {
                return Timestamp::from_millisecond(number)
                    .map(utc)
                    .map_err(|_| unreadable());
            }
            _ => {}
        }
    }
    let spaced = crate::one_line(&text.to_uppercase().replace(", ", " ").replace(" AT ", " "));
    let spaced = &year_first(without_weekday(&spaced));
    let mut readings = dates(spaced).filter_map(|(date, rest)| {
        let (time, given) = time_of_day(rest)?;
        let offset = given.unwrap_or(Offset::UTC);
        let at = offset.to_timestamp(DateTime::from_parts(date, time)).ok()?;
        Some((Written { at, offset }, given.is_some()))
    });
    let first = readings.next().ok_or_else(unreadable)?;
    // Only slashes and dashes are used in both orders.
    match readings.next() {
        Some(second)
            if second != first && !spaced.starts_with(&first.0.at.strftime("%Y").to_string()) =>
        {
            Err(TimeError::Ambiguous(text.to_owned()))
        }
        _ => Ok(first),
    }
}

fn utc(at: Timestamp) -> (Written, bool) {
    let offset = Offset::UTC;
    (Written { at, offset }, true)
}

fn without_weekday(text: &str) -> &str {
    let is_day = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"]
        .iter()
        .any(|day| text.starts_with(day));
    text.split_once(' ')
        .filter(|_| is_day)
        .map_or(text, |(_, rest)| rest)
}

/// `date` and git print the year after the time: `JAN 1 10:00:00 UTC 2026`.
fn year_first(text: &str) -> String {
    let mut words: Vec<_> = text.split(' ').collect();
    let is_year = |word: &&str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(year) = words
        .iter()
        .position(is_year)
        .filter(|year| *year > 2 && words[2].contains(':'))
    {
        words[2..=year].rotate_right(1);
    }
    words.join(" ")
}

/// Each way to read the start of `text` as a date, with what follows it.
fn dates(text: &str) -> impl Iterator<Item = (Date, &str)> {
    const FORMS: [&str; 16] = [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y.%m.%d",
        "%Y年%m月%d日",
        "%Y%m%d",
        "%d.%m.%Y",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d-%m-%Y",
        "%m-%d-%Y",
        "%d %B %Y",
        "%d %b %Y",
        "%d-%b-%Y",
        "%B %d %Y",
        "%b %d %Y",
        "%b. %d %Y",
    ];
    FORMS.into_iter().filter_map(move |form| {
        let (parts, used) = jiff::fmt::strtime::BrokenDownTime::parse_prefix(form, text).ok()?;
        Some((
            parts.to_date().ok().filter(|date| date.year() >= 1970)?,
            text.get(used..)?,
        ))
    })
}

fn time_of_day(text: &str) -> Option<(Time, Option<Offset>)> {
    let text = text.trim_start_matches(['T', ' ', '-', '_']);
    let text = text.split(['[', '(']).next()?.trim_end();
    // File names spell 17:20:05 as 17-20-05.
    let dashed = text.len() >= 8 && text.as_bytes()[2] == b'-' && text.as_bytes()[5] == b'-';
    let text = if dashed {
        text.replacen('-', ":", 2)
    } else {
        text.to_owned()
    };
    let (digits, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c))
            .unwrap_or(text.len()),
    );
    let mut time = match digits.find(':') {
        _ if digits.is_empty() => Time::midnight(),
        Some(1) => format!("0{digits}").parse().ok()?,
        // Without the `T`, a time such as 041203 is refused for looking like a year and month.
        _ => format!("T{digits}").parse().ok()?,
    };
    let mut zone = rest.trim();
    for (mark, hours) in [("AM", 0), ("PM", 12)] {
        if let Some(after) = zone.strip_prefix(mark) {
            time = time.with().hour(time.hour() % 12 + hours).build().ok()?;
            zone = after.trim();
        }
    }
    let given = if zone.is_empty() {
        None
    } else {
        Some(offset(zone)?)
    };
    Some((time, given))
}

fn offset(zone: &str) -> Option<Offset> {
    // Abbreviations with several meanings, such as CST and IST, are left out.
    const NAMED: [(&str, i8); 13] = [
        ("", 0),
        ("Z", 0),
        ("CET", 1),
        ("CEST", 2),
        ("EET", 2),
        ("EEST", 3),
        ("JST", 9),
        ("EST", -5),
        ("EDT", -4),
        ("MST", -7),
        ("MDT", -6),
        ("PST", -8),
        ("PDT", -7),
    ];
    let zone = zone
        .trim_start_matches("UTC")
        .trim_start_matches("GMT")
        .trim();
    if let Some((_, hours)) = NAMED.iter().find(|(name, _)| *name == zone) {
        return Offset::from_hours(*hours).ok();
    }
    let sign = match zone.chars().next()? {
        '+' => 1,
        '-' => -1,
        _ => return None,
    };
    let digits = zone[1..].split(' ').next()?.replace(':', "");
    let number = i32::from(digits.parse::<u16>().ok()?);
    let minutes = if digits.len() <= 2 {
        number * 60
    } else {
        number / 100 * 60 + number % 100
    };
    Offset::from_seconds(sign * minutes * 60).ok()
}

/// `at` without its fraction of a second, as records are stamped.
pub fn whole_second(at: Timestamp) -> Timestamp {
    Timestamp::from_second(at.as_second()).unwrap_or(at)
}

/// The start of a period: a length such as `90m`, `3d` or `2w`, a day in words, a date, or `all`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Since {
    /// The period has no start.
    All,
    /// The period starts this long before the present.
    Last(SignedDuration),
    /// The period starts at this instant.
    From(Timestamp),
    /// The period starts at this time in the user's zone.
    FromLocal(jiff::civil::DateTime),
    /// The period starts at this time of a day that was named in words.
    FromDay(Day, Time),
}

impl Since {
    /// The first instant of the period.
    pub fn start(self, clock: &Clock) -> Timestamp {
        match self {
            Self::All => Timestamp::MIN,
            Self::Last(length) => clock.now.checked_sub(length).unwrap_or(Timestamp::MIN),
            Self::From(at) => at,
            Self::FromLocal(time) => clock.zone.to_timestamp(time).unwrap_or(Timestamp::MIN),
            Self::FromDay(day, time) => {
                Self::FromLocal(day.date(clock.today()).to_datetime(time)).start(clock)
            }
        }
    }

    /// Reads "friday", "last-week" or "yesterday 17:00".
    fn in_words(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace(['-', '_'], " ");
        let words: Vec<_> = text.split_whitespace().filter(|it| *it != "at").collect();
        let (day, rest) = Day::at_start_of(&words)?;
        let rest = rest.join(" ").to_uppercase();
        // A lone hour needs two digits.
        let is_one_digit = rest.bytes().take_while(u8::is_ascii_digit).count() == 1;
        match time_of_day(&if is_one_digit {
            format!("0{rest}")
        } else {
            rest
        })? {
            (time, None) => Some(Self::FromDay(day, time)),
            (_, Some(_)) => None,
        }
    }
}

impl std::str::FromStr for Since {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("all") {
            return Ok(Self::All);
        }
        let days_are_24_hours = jiff::SpanRelativeTo::days_are_24_hours();
        let length = text
            .to_lowercase()
            .parse::<jiff::Span>()
            .ok()
            .and_then(|span| span.abs().to_duration(days_are_24_hours).ok());
        if let Some(length) = length {
            return Ok(Self::Last(length));
        }
        match read(text) {
            Ok((written, true)) => Ok(Self::From(written.at)),
            Ok((written, false)) => Ok(Self::FromLocal(Offset::UTC.to_datetime(written.at))),
            Err(_) => Self::in_words(text).ok_or_else(|| {
                "give a length such as 90m, 12h, 3d or 2w, a day such as yesterday, friday or \
                \"last week\", a date, or `all`"
                    .to_owned()
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_with_no_zone_is_local() {
        let zone = Offset::constant(9).to_time_zone();
        let clock = Clock {
            now: Timestamp::UNIX_EPOCH,
            zone,
        };
        for (typed, start) in [
            ("2026-03-04 17:00", "2026-03-04T08:00:00Z"),
            ("2026-03-04", "2026-03-03T15:00:00Z"),
            ("4 March 2026 5:00 PM", "2026-03-04T08:00:00Z"),
            ("2026-03-04T17:00Z", "2026-03-04T17:00:00Z"),
            ("2026-03-04 17:00 UTC", "2026-03-04T17:00:00Z"),
            ("2026-03-04 17:00 +00:00", "2026-03-04T17:00:00Z"),
            ("2026-03-04 17:00 +02:00", "2026-03-04T15:00:00Z"),
            ("1772643600", "2026-03-04T17:00:00Z"),
        ] {
            let since: Since = typed.parse().unwrap();
            assert_eq!(since.start(&clock).to_string(), start, "{typed}");
        }
    }

    #[test]
    fn usual_spellings_mean_the_same_instant() {
        for text in [
            "2026-03-24T17:20:00Z",
            "20260324T172000Z",
            "2026-03-24t17:20z",
            "2026-03-24 17:20:00",
            "2026-03-24T17:20",
            "2026-03-24T19:20:00+0200",
            "2026-03-24 19:20:00 +02:00",
            "2026-03-24 17:20:00 +0000 UTC",
            "2026-03-24-172000",
            "2026/03/24 17:20 UTC",
            "24.03.2026 18:20 CET",
            "3/24/2026 5:20 PM",
            "24/03/2026 17:20",
            "1774372800",
            "1774372800000",
            "Tue, 24 Mar 2026 17:20:00 GMT",
            "March 24, 2026 at 5:20pm",
            "Tue Mar 24 17:20:00 UTC 2026",
            "Tue Mar 24 18:20:00 2026 +0100",
            "2026-03-24T17-20-00Z",
            "'2026-03-24T12:20:00.000-05:00[America/Lima]'",
        ] {
            assert_eq!(
                parse(text).map(|written| written.at.to_string()).as_deref(),
                Ok("2026-03-24T17:20:00Z"),
                "{text}"
            );
        }
        assert_eq!(
            parse("2026-03-24T19:20:00.5+02:00").unwrap().to_string(),
            "2026-03-24T19:20:00+02:00"
        );
    }

    #[test]
    fn a_compact_time_that_looks_like_a_month_is_a_time() {
        assert_eq!(
            parse("20260324T041203Z").unwrap().to_string(),
            "2026-03-24T04:12:03Z"
        );
    }

    #[test]
    fn doubtful_times_are_refused() {
        assert!(matches!(parse("03/04/2026"), Err(TimeError::Ambiguous(_))));
        for text in [
            "",
            "yesterday",
            "2026-13-01",
            "2026-03-24T25:00",
            "2026-03-24 17:20 IST",
            "好好好",
        ] {
            assert!(
                matches!(parse(text), Err(TimeError::Unreadable(_))),
                "{text}"
            );
        }
    }

    #[test]
    fn periods() {
        let now = parse("2026-03-24").unwrap().at;
        let zone = jiff::tz::TimeZone::UTC;
        let clock = Clock { now, zone };
        let start = |text: &str| text.parse::<Since>().unwrap().start(&clock).to_string();
        assert_eq!(
            [start("3d"), start("1w"), start("2026-01-02")],
            [
                "2026-03-21T00:00:00Z",
                "2026-03-17T00:00:00Z",
                "2026-01-02T00:00:00Z"
            ]
        );
        // That day is a Tuesday.
        for (words, first) in [
            ("today", "2026-03-24T00:00:00Z"),
            ("Yesterday", "2026-03-23T00:00:00Z"),
            ("yesterday at 5pm", "2026-03-23T17:00:00Z"),
            ("fri 9:30", "2026-03-20T09:30:00Z"),
            ("tuesday", "2026-03-24T00:00:00Z"),
            ("last tuesday", "2026-03-17T00:00:00Z"),
            ("this week", "2026-03-23T00:00:00Z"),
            ("last week", "2026-03-16T00:00:00Z"),
            ("last-month", "2026-02-01T00:00:00Z"),
        ] {
            assert_eq!(start(words), first, "{words}");
        }
        assert!("friday soon".parse::<Since>().is_err());
        assert!("soon".parse::<Since>().is_err());
    }
}
