//! The literal scan that picks the kinds of secret that a text could hold.
//!
//! It looks each three bytes up in a table, which takes 0.01 ms to build. Every hook needs it, and
//! aho-corasick's automata take 0.3 ms (NFA) or 0.6 ms (DFA) to build. On the 45 MB of text in 140
//! real transcripts they find the same, in 4.9 and 1.4 times the time (release build, best of seven).

use std::sync::LazyLock;

use super::kinds::KINDS;

/// A word of this length with a dot in it may be of the kind that has no clue.
const LONG_WORD: usize = 59;
const SLOT_BITS: u32 = 13;

/// The first bytes of a clue. None is shorter.
type Start = [u8; 3];

struct Clue {
    text: &'static [u8],
    /// The place of its kind in [`KINDS`].
    kind: usize,
}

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
        let (mut group_of_slot, mut groups) = ([0; 1 << SLOT_BITS], vec![Vec::new()]);
        for (kind, clues) in KINDS.iter().map(|kind| kind.clues).enumerate() {
            for text in clues.iter().map(|clue| clue.as_bytes()) {
                let start = text.first_chunk().expect("no clue is shorter than a start");
                let group = &mut group_of_slot[slot(start)];
                if *group == 0 {
                    *group = u8::try_from(groups.len()).expect("the clues are few");
                    groups.push(Vec::new());
                }
                groups[usize::from(*group)].push(Clue { text, kind });
            }
        }
        Self {
            group_of_slot,
            groups,
        }
    }

    fn kinds_in(&self, text: &[u8]) -> u32 {
        let mut kinds = 0;
        for (at, start) in text.array_windows().enumerate() {
            let group = self.group_of_slot[slot(start)];
            if group == 0 {
                continue;
            }
            for clue in &self.groups[usize::from(group)] {
                let here = text.get(at..at + clue.text.len());
                if here.is_some_and(|here| here.eq_ignore_ascii_case(clue.text)) {
                    kinds |= 1 << clue.kind;
                }
            }
        }
        kinds
    }
}

/// The kinds that may occur in `text`, as a bit set.
pub(super) fn suspects(text: &str) -> u32 {
    static CLUES: LazyLock<Clues> = LazyLock::new(Clues::new);
    let clueless = KINDS.iter().position(|kind| kind.clues.is_empty());
    let clueless = clueless.filter(|_| has_long_dotted_word(text));
    CLUES.kinds_in(text.as_bytes()) | clueless.map_or(0, |n| 1 << n)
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
        let scan = Clues::new();
        for clue in KINDS.iter().flat_map(|kind| kind.clues) {
            let all_but_its_end = &clue[..clue.floor_char_boundary(clue.len() - 1)];
            for text in [
                (*clue).to_owned(),
                format!("see {} there", clue.to_ascii_uppercase()),
                format!("é{all_but_its_end}{clue}"),
                all_but_its_end.to_owned(),
            ] {
                assert_eq!(scan.kinds_in(text.as_bytes()), searched(&text), "{text}");
            }
            assert_ne!(searched(clue), 0);
        }
    }
}
