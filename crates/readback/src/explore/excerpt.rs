//! The conversation around one line of a transcript, read without holding the rest.

use ctx_step::{Action, Status, Step, What};
use ctx_text::Clean;
use ctx_transcript::Source;
use ctx_transcript::reader::Reader;

use super::{Fact, Tone};
use ctx_sessions::Result;

/// This many lines of the transcript are shown on each side.
const AROUND: usize = 40;
const CHUNK: u64 = 1 << 20;
const MAX_MESSAGE: usize = 16_000;
/// Of the cited line's tool output this much is shown, and of others' less.
const MAX_CITED_OUTPUT: usize = 6_000;
const MAX_OUTPUT: usize = 400;

/// What surrounds `line` of `source`. Each step has a heading that holds its line.
pub fn excerpt(source: &Source, line: usize) -> Result<Vec<Fact>> {
    let (mut facts, mut reader) = (Vec::new(), Reader::new(source)?);
    let reached = std::cell::Cell::new(0);
    let mut add = |step: Step| {
        reached.set(step.cite.line);
        if step.cite.line.abs_diff(line) <= AROUND {
            facts.extend(shown(&step, step.cite.line == line));
        }
    };
    while reached.get() <= line.saturating_add(AROUND) && reader.advance(CHUNK, &mut add)? {}
    reader.finish(&mut add);
    Ok(facts)
}

fn shown(step: &Step, is_cited: bool) -> Vec<Fact> {
    let message = |text: &str| Clean::new(text).ends(MAX_MESSAGE);
    let output = |text: String| {
        Clean::new(&text).ends(if is_cited {
            MAX_CITED_OUTPUT
        } else {
            MAX_OUTPUT
        })
    };
    let (title, tone, text) = match &step.what {
        What::Request { text, .. } => ("user", Tone::Request, message(text)),
        What::Reply { text, .. } => ("agent", Tone::Plain, message(text)),
        What::Post { text, from } => (from.name(), Tone::Plain, message(text)),
        What::Plan { text, .. } => ("approved plan", Tone::Plain, message(text)),
        What::Goal(Some(text)) => ("goal", Tone::Request, message(text)),
        What::Answer { question, answer } => (
            "user's answer",
            Tone::Request,
            message(&format!("{question} → {answer}")),
        ),
        What::Call(call) => match call.action {
            Action::Shell(line) => (call.tool, Tone::Plain, message(line)),
            _ => (call.tool, Tone::Aside, output(call.input.read())),
        },
        What::Result {
            status: Status::Failed,
            output: text,
            ..
        } => ("failed", Tone::Failure, output(text.read())),
        What::Result { output: text, .. } | What::Ended { output: text, .. } => {
            ("result", Tone::Aside, output(text.read()))
        }
        What::Compaction => ("context compacted", Tone::Aside, Clean::default()),
        What::Summary(text) => ("model-written summary", Tone::Aside, message(text)),
        What::Rewind { .. } => (
            "the user took back what came before",
            Tone::Aside,
            Clean::default(),
        ),
        _ => return Vec::new(),
    };
    let line = step.cite.line;
    let heading = Fact::new(
        &format!("L{line} {}", ctx_text::brief(title, 60)),
        Tone::Heading,
        Some(line),
    );
    let body = text.lines().map(|it| Fact {
        text: text.part(it),
        tone,
        line: Some(line),
    });
    std::iter::once(heading).chain(body).collect()
}
