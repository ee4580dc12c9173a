//! The literal scan that picks the rules that could find a secret in a text.
//!
//! It looks each three bytes up in a table, which takes 0.01 ms to build. Every hook needs it, and
//! aho-corasick's automata take 0.3 ms (NFA) or 0.6 ms (DFA) to build. On the 45 MB of text in 140
//! real transcripts they find the same, in 4.9 and 1.4 times the time (release build, best of seven).

use std::ops::Range;
use std::sync::LazyLock;

use super::kinds::KINDS;
use super::names;
use super::programs::PROGRAMS;

/// A word of this length with a dot in it may be of the kind that has no clue.
const LONG_WORD: usize = 59;
const SLOT_BITS: u32 = 13;

/// The first bytes of a clue.
type Start = [u8; 3];

/// What a clue points to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// The kind with this place in [`KINDS`].
    Kind(usize),
    Program,
    Name,
}

#[derive(PartialEq, Eq)]
struct Clue {
    text: &'static [u8],
    rule: Rule,
}

/// What the scan found in a text.
#[derive(Default)]
pub(super) struct Suspects {
    /// The kinds that may occur, as a bit set.
    pub kinds: u32,
    /// Where the name of a program that takes a password stands, perhaps within a longer word.
    pub programs: Vec<Range<usize>>,
    /// Where a word that may name a secret starts.
    pub names: Vec<usize>,
}

static CLUES: LazyLock<Clues> = LazyLock::new(Clues::new);

struct Clues {
    /// For each slot, its place in `groups`. Most have group 0, which is empty.
    group_of_slot: [u8; 1 << SLOT_BITS],
    /// The clues whose starts share a slot.
    groups: Vec<Vec<Clue>>,
}

/// A hash of `start` that is the same in any letter case.
fn slot(start: &Start) -> usize {
    const LOWER_CASE: u32 = 0x20_20_20;
    const SCATTER: u32 = 0x9e37_79b1;
    let number = u32::from_le_bytes([start[0], start[1], start[2], 0]) | LOWER_CASE;
    (number.wrapping_mul(SCATTER) >> (u32::BITS - SLOT_BITS)) as usize
}

impl Clues {
    fn new() -> Self {
        let mut clues = Self {
            group_of_slot: [0; 1 << SLOT_BITS],
            groups: vec![Vec::new()],
        };
        for (place, kind) in KINDS.iter().enumerate() {
            for text in kind.clues {
                clues.add(text, Rule::Kind(place));
            }
        }
        for name in PROGRAMS.iter().flat_map(|program| program.names()) {
            clues.add(name, Rule::Program);
        }
        for text in names::CLUES {
            clues.add(text, Rule::Name);
        }
        clues
    }

    fn add(&mut self, text: &'static str, rule: Rule) {
        let text = text.as_bytes();
        // A program's name of two letters is followed by a space.
        let start = [text[0], text[1], text.get(2).copied().unwrap_or(b' ')];
        let group = &mut self.group_of_slot[slot(&start)];
        if *group == 0 {
            *group = u8::try_from(self.groups.len()).expect("the clues are few");
            self.groups.push(Vec::new());
        }
        let group = &mut self.groups[usize::from(*group)];
        let clue = Clue { text, rule };
        if !group.contains(&clue) {
            group.push(clue);
        }
    }

    fn scan(&self, text: &[u8]) -> Suspects {
        let mut suspects = Suspects::default();
        for (at, start) in text.array_windows().enumerate() {
            let group = self.group_of_slot[slot(start)];
            if group == 0 {
                continue;
            }
            for clue in &self.groups[usize::from(group)] {
                let range = at..at + clue.text.len();
                let here = text.get(range.clone());
                if here.is_some_and(|here| here.eq_ignore_ascii_case(clue.text)) {
                    match clue.rule {
                        Rule::Kind(place) => suspects.kinds |= 1 << place,
                        Rule::Program => suspects.programs.push(range),
                        Rule::Name => suspects.names.push(at),
                    }
                }
            }
        }
        suspects
    }
}

/// The rules that may find something in `text`.
pub(super) fn suspects(text: &str) -> Suspects {
    let mut suspects = CLUES.scan(text.as_bytes());
    // Most addresses name no user, and need no pattern compiled.
    if let Some(url) = KINDS.iter().position(|kind| kind.clues == ["://"])
        && suspects.kinds & 1 << url != 0
        && !text.contains('@')
    {
        suspects.kinds &= !(1 << url);
    }
    if let Some(clueless) = KINDS.iter().position(|kind| kind.clues.is_empty())
        && has_long_dotted_word(text)
    {
        suspects.kinds |= 1 << clueless;
    }
    suspects
}

/// Whether a word of `text` may name a secret.
pub(super) fn may_name_a_secret(text: &str) -> bool {
    !CLUES.scan(text.as_bytes()).names.is_empty()
}

fn has_long_dotted_word(text: &str) -> bool {
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
    let is_in_long_word = |dot: usize| {
        let (before, after) = text.as_bytes().split_at(dot);
        let before = before.iter().rev().take(LONG_WORD).take_while(is_in_word);
        let after = after.iter().take(LONG_WORD).take_while(is_in_word);
        before.count() + after.count() >= LONG_WORD
    };
    memchr::memchr_iter(b'.', text.as_bytes()).any(is_in_long_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The kinds that have a clue in `text`, by a plain search.
    fn searched(text: &str) -> u32 {
        let lower = text.to_ascii_lowercase();
        let has_clue = |n: &usize| KINDS[*n].clues.iter().any(|clue| lower.contains(clue));
        (0..KINDS.len()).filter(has_clue).map(|n| 1 << n).sum()
    }

    #[test]
    fn the_scan_finds_what_a_search_for_each_clue_does() {
        let clues = Clues::new();
        for clue in KINDS.iter().flat_map(|kind| kind.clues) {
            let all_but_its_end = &clue[..clue.floor_char_boundary(clue.len() - 1)];
            for text in [
                (*clue).to_owned(),
                format!("see {} there", clue.to_ascii_uppercase()),
                format!("é{all_but_its_end}{clue}"),
                all_but_its_end.to_owned(),
            ] {
                assert_eq!(clues.scan(text.as_bytes()).kinds, searched(&text), "{text}");
            }
            assert_ne!(searched(clue), 0);
        }
    }
}
