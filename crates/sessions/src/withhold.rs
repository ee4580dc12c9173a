//! Cuts from a conversation what is private, or older than was asked for.

use ctx_channel::PRIVATE_DEPTH;
use ctx_step::{ChatKind, Conversation, Coverage, Kind};
use jiff::Timestamp;

/// Keeps a session that mixes everyone's direct messages to one sender (the last, unless `asker` is given), and a
/// private chat to its latest messages.
pub fn guard_private(conversation: &mut Conversation, asker: Option<&str>, allow_private: bool) {
    let Some(chat) = conversation
        .about
        .chat
        .as_ref()
        .filter(|chat| chat.is_private())
    else {
        return;
    };
    let sender_of = |event: &ctx_step::Event| match &event.kind {
        Kind::User { sender, .. } => Some(sender.as_ref().map(|sender| sender.id.clone())),
        _ => None,
    };
    if chat.kind == ChatKind::AllDirect {
        let asker = asker
            .map(|id| Some(id.to_owned()))
            .or_else(|| conversation.events.iter().rev().find_map(sender_of));
        let mut speaker = None;
        conversation.events.retain(|event| {
            speaker = sender_of(event).or(speaker.take());
            match &event.kind {
                // A summary covers everyone's messages.
                Kind::Compaction { .. } | Kind::Reset => true,
                _ => speaker == asker,
            }
        });
        for event in &mut conversation.events {
            if let Kind::Compaction { summary } = &mut event.kind {
                summary.clear();
            }
        }
    }
    if !allow_private {
        conversation.coverage.cut = keep_latest(&mut conversation.events, |event| event)
            .or(conversation.coverage.cut.take());
    }
}

/// Cuts a private chat to its latest messages, and says so if that drops any.
pub(crate) fn keep_latest<T>(
    items: &mut Vec<T>,
    event: impl Fn(&T) -> &ctx_step::Event,
) -> Option<String> {
    let (too_old, _) = items
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, item)| event(item).text().is_some())
        .nth(PRIVATE_DEPTH)?;
    items.drain(..=too_old);
    Some(ctx_channel::private_limit())
}

pub(crate) fn keep_since<T>(
    items: &mut Vec<T>,
    event: impl Fn(&T) -> &ctx_step::Event,
    coverage: &mut Coverage,
    since: Timestamp,
    clock: &ctx_text::time::Clock,
) {
    if let Some(too_old) = items
        .iter()
        .rposition(|item| event(item).at.is_some_and(|at| at < since))
    {
        items.drain(..=too_old);
        coverage.cut = Some(since_limit(since, clock));
    }
}

/// Says that what is older than `since` was left out.
pub(crate) fn since_limit(since: Timestamp, clock: &ctx_text::time::Clock) -> String {
    format!(
        "nothing before {} was read; --since reaches further back",
        clock.show(since)
    )
}
