//! The literal scan that picks the kinds of secret that a text could hold.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::kinds::KINDS;

/// A word of this length with a dot in it may be of the kind that has no clue.
const LONG_WORD: usize = 59;
/// The fast automaton takes five times as long to build as the small one. That pays only in a
/// process that scans this many bytes, which a hook with a cached digest does not.
const WORTH_THE_FAST_ONE: usize = 256 << 10;

static FAST: OnceLock<Clues> = OnceLock::new();

struct Clues {
    automaton: AhoCorasick,
    /// For each clue, the place of its kind in [`KINDS`].
    kinds: Vec<usize>,
}

impl Clues {
    fn new(form: AhoCorasickKind) -> Self {
        let (clues, kinds): (Vec<&str>, _) = KINDS
            .iter()
            .enumerate()
            .flat_map(|(n, kind)| kind.clues.iter().map(move |clue| (*clue, n)))
            .unzip();
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(form));
        let automaton = builder.build(clues).expect("the clues are few and fixed");
        Self { automaton, kinds }
    }

    fn fast() -> &'static Self {
        FAST.get_or_init(|| Self::new(AhoCorasickKind::DFA))
    }

    /// The automaton with which to scan `length` more bytes. Both find the same.
    fn for_scan_of(length: usize) -> &'static Self {
        static SMALL: LazyLock<Clues> =
            LazyLock::new(|| Clues::new(AhoCorasickKind::ContiguousNFA));
        static SCANNED: AtomicUsize = AtomicUsize::new(0);
        if let Some(fast) = FAST.get() {
            return fast;
        }
        let scanned = SCANNED.fetch_add(length, Ordering::Relaxed) + length;
        if scanned < WORTH_THE_FAST_ONE {
            &SMALL
        } else {
            Self::fast()
        }
    }

    fn kinds_in(&self, text: &str) -> u32 {
        let found = self.automaton.find_overlapping_iter(text);
        found.fold(0, |set, clue| set | 1 << self.kinds[clue.pattern()])
    }
}

/// Builds the fast automaton now.
pub(crate) fn prepare_for_much() {
    Clues::fast();
}

/// The kinds that may occur in `text`, as a bit set.
pub(super) fn suspects(text: &str) -> u32 {
    let clueless = KINDS.iter().position(|kind| kind.clues.is_empty());
    let clueless = clueless.filter(|_| has_long_dotted_word(text));
    Clues::for_scan_of(text.len()).kinds_in(text) | clueless.map_or(0, |n| 1 << n)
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

    #[test]
    fn both_automata_find_every_clue_in_any_case() {
        let small = Clues::new(AhoCorasickKind::ContiguousNFA);
        for (n, kind) in KINDS.iter().enumerate() {
            for clue in kind.clues {
                let text = format!("see {} there", clue.to_ascii_uppercase());
                assert_ne!(small.kinds_in(&text) & 1 << n, 0, "{clue}");
                assert_eq!(small.kinds_in(&text), Clues::fast().kinds_in(&text));
            }
        }
    }
}
