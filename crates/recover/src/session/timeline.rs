//! The milestones of a session. Outside a chat, requests are left to the user's own words.

use ctx_event::{Call, Event, Kind, Status};

use super::Quote;
use super::failures::has_failed;
use crate::shell::{self, Purpose, Step};

const MAX_ENTRIES: usize = 6;
const MAX_EVENTS: usize = 2_000;
/// In a chat, a pause this long starts a new exchange.
const PAUSE: jiff::SignedDuration = jiff::SignedDuration::from_mins(30);

/// The first message of each exchange in a chat, and the last message of all.
fn exchanges(events: &[&Event]) -> Vec<Quote> {
    let messages: Vec<_> = events
        .iter()
        .filter_map(|event| Some((event, event.text()?)))
        .collect();
    let has_paused = |before: &Event, event: &Event| {
        before
            .at
            .zip(event.at)
            .is_some_and(|(a, b)| b.duration_since(a) >= PAUSE)
    };
    let is_listed = |n: &usize| {
        *n == 0 || n + 1 == messages.len() || has_paused(messages[n - 1].0, messages[*n].0)
    };
    let entry = |(event, text): (&&Event, &str)| Quote {
        text: format!(
            "{}: \"{}\"",
            ctx_text::brief(event.author(), 40),
            ctx_text::brief(text, 80)
        ),
        at: event.at,
    };
    (0..messages.len())
        .rev()
        .filter(is_listed)
        .take(MAX_ENTRIES)
        .map(|n| entry(messages[n]))
        .collect()
}

fn milestone(call: &Call, step: &Step) -> Option<String> {
    let value_of = |flags: &[&str]| {
        step.words
            .windows(2)
            .find(|pair| flags.contains(&pair[0].as_str()))
            .map(|pair| pair[1].as_str())
    };
    // A message given through a here-document starts on its second line.
    let subject = |text: &str| {
        ctx_text::brief(
            text.lines()
                .find(|line| !line.starts_with("$("))
                .unwrap_or_default(),
            70,
        )
    };
    let titled = |verb: &str, flags: &[&str]| {
        value_of(flags).map_or(verb.to_owned(), |text| {
            format!("{verb} \"{}\"", subject(text))
        })
    };
    match step
        .words
        .iter()
        .take(3)
        .map(String::as_str)
        .collect::<Vec<_>>()[..]
    {
        _ if call.status() != Some(Status::Ok) => None,
        ["git", "commit", ..] => Some(titled("committed", &["-m", "-am", "--message"])),
        ["git", "push", ..] => Some("pushed".to_owned()),
        ["git", "checkout", "-b"] | ["git", "switch", "-c"] => {
            Some(titled("started branch", &["-b", "-c"]))
        }
        ["gh", "pr", "create"] => Some(titled("opened pull request", &["--title", "-t"])),
        ["gh", "pr", "merge"] => Some("merged a pull request".to_owned()),
        _ => None,
    }
}

/// Oldest first. Of the test runs, only the last is listed, and only if it passed; a failure is pending work.
pub(super) fn timeline(events: &[&Event], is_chat: bool) -> Vec<Quote> {
    let (mut entries, mut tests_seen) = (Vec::<Quote>::new(), false);
    for event in events.iter().rev().take(MAX_EVENTS) {
        let texts = match &event.kind {
            Kind::Compaction { .. } => vec!["context compacted".to_owned()],
            Kind::Reset => vec!["context cleared".to_owned()],
            Kind::Call(call) => {
                let command = call.command().filter(|command| {
                    !tests_seen || command.contains("git ") || command.contains("gh ")
                });
                let steps = command.map(shell::steps).unwrap_or_default();
                let mut texts: Vec<_> = steps
                    .iter()
                    .filter_map(|step| milestone(call, step))
                    .collect();
                if let Some(test) = steps
                    .iter()
                    .find(|step| step.purpose() == Purpose::Test)
                    .filter(|_| !tests_seen && call.outcome.is_some())
                {
                    tests_seen = true;
                    let passed = call.status() == Some(Status::Ok) && !has_failed(call);
                    texts.extend(passed.then(|| {
                        format!(
                            "last test run passed ({})",
                            ctx_text::brief(&test.words.join(" "), 60)
                        )
                    }));
                }
                texts
            }
            _ => Vec::new(),
        };
        let text = texts.join(", ");
        if !text.is_empty() && !entries.iter().any(|entry| entry.text == text) {
            entries.push(Quote { text, at: event.at });
        }
        if entries.len() == MAX_ENTRIES {
            break;
        }
    }
    if is_chat {
        entries.extend(exchanges(events));
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.at));
    }
    entries.reverse();
    entries
}
