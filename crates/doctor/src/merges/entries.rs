//! Decisions and learnings that a merge has doubled, or has mixed with each other.

use std::collections::HashSet;
use std::ops::Range;

use ctx_store::entries::{is_stamped, starts_entry};
use ctx_store::merging::is_seal;
use ctx_text::brief;
use ctx_text::markdown::{heading, labelled, live_lines};

use super::{Damage, repeated};
use crate::Subject;

/// An entry has each of these labels once.
const LABELS: &[&str] = &[
    "Status",
    "Context",
    "Decision",
    "Rationale",
    "Consequence",
    "Lesson",
    "Application",
];

/// One entry, from its heading to the next.
struct Block<'a> {
    title: &'a str,
    line: usize,
    range: Range<usize>,
    text: &'a str,
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block> = Vec::new();
    for line in live_lines(text) {
        let Some((_, title)) =
            heading(line.text).filter(|(level, title)| starts_entry(*level, title))
        else {
            continue;
        };
        if let Some(last) = blocks.last_mut() {
            last.range.end = line.start;
            last.text = &text[last.range.clone()];
        }
        blocks.push(Block {
            title,
            line: line.number,
            range: line.start..text.len(),
            text: &text[line.start..],
        });
    }
    blocks
}

impl<'a> Block<'a> {
    /// Its lines that say something, after its heading.
    fn body(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let lines = self.text.lines().skip(1).map(str::trim);
        lines.filter(|line| !line.is_empty() && *line != "---" && !is_seal(line))
    }

    fn is_within(&self, other: &Self) -> bool {
        let theirs: HashSet<_> = other.body().collect();
        self.body().all(|line| theirs.contains(line))
    }

    fn repeats_a_label(&self) -> bool {
        let labels = self
            .body()
            .filter(|line| line.starts_with("**"))
            .filter_map(labelled);
        let mut seen = HashSet::new();
        labels
            .filter(|(label, _)| LABELS.contains(label))
            .any(|(label, _)| !seen.insert(label))
    }

    /// Whether the next heading follows its last words at once, as where a merge has joined two sides.
    /// An entry that is sealed has lost nothing there.
    fn is_cut_short(&self) -> bool {
        let last = self.text.lines().next_back().unwrap_or_default().trim();
        !last.is_empty() && last != "---" && !is_seal(last)
    }
}

pub(super) fn doubled(_: &Subject, _: &str, text: &str) -> Vec<Damage> {
    let stamped = blocks(text)
        .into_iter()
        .filter(|block| is_stamped(block.title));
    let mut damage = Vec::new();
    for copies in repeated(stamped, |block| block.title) {
        let Some(kept) = copies.iter().rev().max_by_key(|block| block.body().count()) else {
            continue;
        };
        for copy in copies
            .iter()
            .filter(|copy| copy.line != kept.line && copy.is_within(kept))
        {
            damage.push(Damage {
                name: "entry-duplicate",
                line: copy.line,
                message: format!(
                    "\"{}\" is doubled: it is also on line {}",
                    brief(copy.title, 120),
                    kept.line
                ),
                repair: Ok(vec![(copy.range.clone(), String::new())]),
            });
        }
    }
    damage
}

/// Entries with no seals, such as those of release 0.1, lose or trade the lines that they share.
pub(super) fn interleaved(subject: &Subject, name: &str, text: &str) -> Vec<Damage> {
    let (blocks, mut damage) = (blocks(text), Vec::new());
    let is_one_run =
        |a: &Block, b: &Block| is_stamped(b.title) && (a.is_cut_short() || b.repeats_a_label());
    for run in blocks.chunk_by(|a, b| is_stamped(a.title) && is_one_run(a, b)) {
        let is_plain = run.iter().any(Block::repeats_a_label)
            || (run.len() > 1
                && name.to_lowercase().starts_with("decisions")
                && run[0].body().next().is_none());
        if !is_stamped(run[0].title) || (run.len() == 1 && !is_plain) {
            continue;
        }
        let originals: Option<Vec<_>> = run
            .iter()
            .map(|block| original(subject, name, block.title))
            .collect();
        let is_proven = originals
            .as_ref()
            .is_some_and(|originals| has_lost_a_line(run, originals));
        if !is_plain && !is_proven {
            continue;
        }

        let first = run
            .iter()
            .find(|block| block.is_cut_short() || block.repeats_a_label())
            .unwrap_or(&run[0]);
        let whole = run[0].range.start..run[run.len() - 1].range.end;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let restored = originals.and_then(|originals| restored(run, &originals));
        damage.push(Damage {
            name: "entry-interleaved",
            line: first.line,
            message: format!(
                "\"{}\" is interleaved with another entry",
                brief(first.title, 120)
            ),
            repair: match restored {
                Some(new) => Ok(vec![(whole, new.replace('\n', newline))]),
                None => Err(
                    "give each entry its own paragraphs back; `git log -p` on the file shows them",
                ),
            },
        });
    }
    damage
}

/// The entry `title` as it was first committed.
fn original(subject: &Subject, name: &str, title: &str) -> Option<String> {
    let text = subject.text_in(
        &subject.introduction(name, |text| text.contains(title))?,
        name,
    )?;
    let block = blocks(&text)
        .into_iter()
        .find(|block| block.title == title)?;
    Some(
        block
            .text
            .trim_end()
            .trim_end_matches("---")
            .trim_end()
            .to_owned(),
    )
}

/// Whether an entry lacks a line of its original that another of `run` has.
fn has_lost_a_line(run: &[Block], originals: &[String]) -> bool {
    let present: HashSet<_> = run.iter().flat_map(Block::body).collect();
    run.iter().zip(originals).any(|(block, original)| {
        let own: HashSet<_> = block.body().collect();
        let mut lines = blocks(original).into_iter().flat_map(|it| it.body());
        lines.any(|line| !own.contains(line) && present.contains(line))
    })
}

/// The `originals` in place of `run`, unless one is damaged itself or a later edit would be lost.
fn restored(run: &[Block], originals: &[String]) -> Option<String> {
    let parsed: Vec<_> = originals
        .iter()
        .flat_map(|original| blocks(original))
        .collect();
    let known: HashSet<_> = parsed.iter().flat_map(Block::body).collect();
    let loses_nothing = run
        .iter()
        .flat_map(Block::body)
        .all(|line| known.contains(line));
    if !loses_nothing || parsed.iter().any(Block::repeats_a_label) || !has_changed(run, &parsed) {
        return None;
    }
    let last = run.last()?.text;
    let ending = &last[last.trim_end().trim_end_matches("---").trim_end().len()..];
    Some(originals.join("\n\n---\n\n") + &ending.replace('\r', ""))
}

fn has_changed(run: &[Block], originals: &[Block]) -> bool {
    run.iter()
        .zip(originals)
        .any(|(now, then)| !now.body().eq(then.body()))
}
