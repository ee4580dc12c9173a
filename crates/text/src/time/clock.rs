//! Shows times relative to now.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// The present moment and the user's time zone.
#[derive(Clone, Debug)]
pub struct Clock {
    /// The moment that counts as the present for a whole run.
    pub now: Timestamp,
    /// The zone in which times are shown and days begin.
    pub zone: TimeZone,
}

impl Clock {
    /// The present date in the user's zone.
    pub fn today(&self) -> Date {
        self.zone.to_datetime(self.now).date()
    }

    /// How long ago `at` was. It is negative for a time in the future.
    pub fn age(&self, at: Timestamp) -> SignedDuration {
        self.now.duration_since(at)
    }

    /// "09:12", "yesterday 17:20" or "2026-03-04 17:20".
    pub fn show(&self, at: Timestamp) -> String {
        let local = self.zone.to_datetime(at);
        let form = match local.date() {
            date if date == self.today() => "%H:%M",
            date if self
                .today()
                .yesterday()
                .is_ok_and(|yesterday| yesterday == date) =>
            {
                "yesterday %H:%M"
            }
            _ => return self.show_in_full(at),
        };
        local.strftime(form).to_string()
    }

    /// "2026-03-04 17:20", for a text that is read on another day.
    pub fn show_in_full(&self, at: Timestamp) -> String {
        let local = self.zone.to_datetime(at);
        local.strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// Like [`Clock::show`], but only the time of day if `at` is on the day of `known`.
    pub fn show_after(&self, known: Timestamp, at: Timestamp) -> String {
        Self {
            now: known,
            zone: self.zone.clone(),
        }
        .same_day(at)
        .unwrap_or_else(|| self.show(at))
    }

    fn same_day(&self, at: Timestamp) -> Option<String> {
        (self.zone.to_datetime(at).date() == self.today()).then(|| self.show(at))
    }

    /// "20 minutes ago".
    pub fn ago(&self, at: Timestamp) -> String {
        let (n, unit) = match self.age(at).as_secs() {
            ..-60 => return "in the future".to_owned(),
            -60..5 => return "just now".to_owned(),
            seconds @ 5..60 => (seconds, "second"),
            seconds @ 60..7200 => (seconds / 60, "minute"),
            seconds @ 7200..172_800 => (seconds / 3600, "hour"),
            seconds => (seconds / 86_400, "day"),
        };
        format!("{} ago", crate::count(n as usize, unit))
    }
}
