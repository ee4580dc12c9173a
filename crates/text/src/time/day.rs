//! Days that are named in words: "yesterday", "friday", "last week".

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};

const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

/// A day whose date depends on today's. A week or a month stands for its first day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Day {
    /// Today is 0 days ago.
    DaysAgo(u8),
    /// The latest such day, which may be today.
    Weekday(Weekday),
    /// The latest such day before today.
    LastWeekday(Weekday),
    /// The Monday of this week, or of one before it.
    WeeksAgo(u8),
    /// The first of this month, or of one before it.
    MonthsAgo(u8),
}

/// The day of the week with this lower-case name, or with three or more of its first letters.
fn weekday(word: &str) -> Option<Weekday> {
    let is_meant = |name: &&str| word.len() >= 3 && name.starts_with(word);
    let place = WEEKDAYS.iter().position(is_meant)?;
    Weekday::from_monday_zero_offset(place as i8).ok()
}

impl Day {
    /// The day that lower-case `words` start with, and the words after it.
    pub(super) fn at_start_of<'a>(words: &'a [&'a str]) -> Option<(Self, &'a [&'a str])> {
        Some(match words {
            ["today", rest @ ..] | ["this", "morning", rest @ ..] => (Self::DaysAgo(0), rest),
            ["yesterday", rest @ ..] => (Self::DaysAgo(1), rest),
            ["this", "week", rest @ ..] => (Self::WeeksAgo(0), rest),
            ["last", "week", rest @ ..] => (Self::WeeksAgo(1), rest),
            ["this", "month", rest @ ..] => (Self::MonthsAgo(0), rest),
            ["last", "month", rest @ ..] => (Self::MonthsAgo(1), rest),
            ["last", name, rest @ ..] => (Self::LastWeekday(weekday(name)?), rest),
            [name, rest @ ..] => (Self::Weekday(weekday(name)?), rest),
            [] => return None,
        })
    }

    /// Its date, seen from `today`.
    pub fn date(self, today: Date) -> Date {
        let days_ago = match self {
            Self::DaysAgo(days) => i64::from(days),
            Self::Weekday(day) => i64::from(today.weekday().since(day)),
            Self::LastWeekday(day) => i64::from(today.weekday().previous().since(day)) + 1,
            Self::WeeksAgo(weeks) => {
                i64::from(today.weekday().since(Weekday::Monday)) + 7 * i64::from(weeks)
            }
            Self::MonthsAgo(months) => {
                let first = today.first_of_month();
                return first.saturating_sub(i64::from(months).months());
            }
        };
        today.saturating_sub(days_ago.days())
    }
}
