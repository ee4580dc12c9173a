//! Runs steps through the [`Filter`], which withholds what is private, taken back or too old.

use ctx_digest::{Filter, Limits};
use ctx_step::{Chat, Coverage, Gap, OwnedStep, Step};
use ctx_text::time::Clock;
use ctx_transcript::Source;
use ctx_transcript::reader::Summary;
use jiff::Timestamp;

/// A fold of the steps that passed the filter.
pub struct Filtered<T> {
    /// The fold.
    pub folded: T,
    /// Whose the session is, and how much of it was read or withheld.
    pub summary: Summary,
    /// The filter, which knows what it left out.
    pub filter: Filter,
}

/// Folds the steps of `source` that are within `limits` with `add`. The fold may be begun more than
/// once, each time with `start`.
pub fn fold_within<T>(
    source: &Source,
    limits: &Limits,
    start: impl Fn() -> T,
    add: impl Fn(&mut T, Step),
) -> ctx_transcript::Result<Filtered<T>> {
    fold_end_within(source, u64::MAX, limits, start, add)
}

/// Like [`fold_within`], for the last `window` bytes of the session.
pub fn fold_end_within<T>(
    source: &Source,
    window: u64,
    limits: &Limits,
    start: impl Fn() -> T,
    add: impl Fn(&mut T, Step),
) -> ctx_transcript::Result<Filtered<T>> {
    let mut chat = source.about.chat.clone();
    let mut filter = Filter::new(limits.clone(), chat.as_ref());
    loop {
        let mut folded = start();
        let mut summary = source.last_steps(window, &mut |step| {
            if filter.admits(&step) {
                add(&mut folded, step);
            }
        })?;
        if chat.is_none() && summary.about.chat.is_some() {
            // Only a message past the head has told which chat this is.
            chat.clone_from(&summary.about.chat);
            filter = Filter::new(limits.clone(), chat.as_ref());
        } else if filter.is_stale() {
            filter = filter.again();
        } else {
            note_private(&filter, &mut summary.coverage);
            return Ok(Filtered {
                folded,
                summary,
                filter,
            });
        }
    }
}

/// Keeps those of the merged `steps` of `chat` that are within `limits`.
pub(crate) fn retain_within<T>(
    steps: &mut Vec<(OwnedStep, T)>,
    limits: Limits,
    chat: &Chat,
) -> Filter {
    let mut filter = Filter::new(limits, Some(chat));
    // Merged steps hold no rewinds, so one go tells the filter all that it needs.
    if filter.is_stale() {
        for (step, _) in steps.iter() {
            step.lend(|step| filter.admits(&step));
        }
        filter = filter.again();
    }
    steps.retain(|(step, _)| step.lend(|step| filter.admits(&step)));
    filter
}

/// Says so in `coverage` if `filter` has cut a private chat.
pub(crate) fn note_private(filter: &Filter, coverage: &mut Coverage) {
    if filter.hidden_messages() > 0 {
        coverage.cut = Some(Gap::Private);
    }
}

/// The gap of a read that left out what is older than `since`.
pub(crate) fn before(since: Timestamp, clock: &Clock) -> Gap {
    Gap::Before(clock.show(since))
}
