//! A readback as lines, each with the line of the transcript that shows it.

use ctx_text::marker;
use ctx_transcript::Source;
use serde_json::Value;

use super::{Fact, Tone};
use crate::Readback;
use ctx_sessions::{Context, Result, Wanted};

/// A screen has room for more than a prompt.
const BUDGET: usize = 30_000;
/// The keys under which a readback's JSON has the words of a fact.
const KEYS: [&str; 6] = ["text", "subject", "command", "path", "question", "title"];
/// A fact is known in the text by this many bytes of its start.
const START: usize = 40;

/// The readback of `source`.
pub fn readback(context: Context, source: &Source) -> Result<Vec<Fact>> {
    let name = if source.in_database() {
        source.about.id.clone()
    } else {
        source.path.display().to_string()
    };
    let readback = Readback::gather(context, || {
        ctx_sessions::choose(context, &Wanted::Named(name))
    })?;
    let mut cited = Vec::new();
    collect_cited(
        &serde_json::to_value(&readback.session).unwrap_or_default(),
        &mut cited,
    );
    let text = readback.render(BUDGET);
    let lines = text
        .lines()
        .filter(|line| *line != marker::HEADING && !line.contains(" is a line: `"));
    Ok(lines.map(|line| fact(line, &cited)).collect())
}

/// Adds the start of the words of each fact in `value` that has a line, with that line.
fn collect_cited(value: &Value, cited: &mut Vec<(String, usize)>) {
    let words = KEYS
        .iter()
        .find_map(|key| value[key].as_str())
        .and_then(|it| it.lines().next());
    if let (Some(words), Some(line)) = (words, value["line"].as_u64()) {
        let start = words[..words.floor_char_boundary(START)].trim();
        cited.extend((!start.is_empty()).then(|| (start.to_owned(), line as usize)));
    }
    let inner = value.as_array().into_iter().flatten();
    for inner in inner.chain(value.as_object().into_iter().flat_map(|it| it.values())) {
        collect_cited(inner, cited);
    }
}

/// The number in the last "(L12" or ", L12" of a line.
fn citation(line: &str) -> Option<usize> {
    line.rmatch_indices('L').find_map(|(at, _)| {
        let digits = line[at + 1..].split(|c: char| !c.is_ascii_digit()).next()?;
        digits
            .parse()
            .ok()
            .filter(|_| line[..at].ends_with('(') || line[..at].ends_with(", "))
    })
}

fn fact(line: &str, cited: &[(String, usize)]) -> Fact {
    if let Some(title) = line.strip_prefix("### ") {
        return Fact::new(title, Tone::Heading, None);
    }
    let tone = if line.starts_with("> ") {
        Tone::Request
    } else if line.starts_with("- Failing:") {
        Tone::Failure
    } else {
        Tone::Plain
    };
    let quoted = || {
        let found = cited
            .iter()
            .filter_map(|(start, number)| Some((line.find(start)?, start.len(), *number)));
        found
            .min_by_key(|(at, length, _)| (*at, std::cmp::Reverse(*length)))
            .map(|(.., number)| number)
    };
    Fact::new(line, tone, citation(line).or_else(quoted))
}
