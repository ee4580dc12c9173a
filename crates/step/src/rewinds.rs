//! Which lines of a transcript the user has taken back.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::step::{Step, What};

/// The rewinds of one transcript. Its steps may be given again, which changes nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rewinds {
    all: Vec<Rewind>,
    /// The lines of the rewinds that stand, in order and without overlaps.
    abandoned: Vec<Range<usize>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Rewind {
    lines: Range<usize>,
    /// False once the conversation has gone on from one of its lines.
    stands: bool,
}

impl Rewinds {
    /// Whether `line` is taken back.
    pub fn abandon(&self, line: usize) -> bool {
        let next = self.abandoned.partition_point(|range| range.end <= line);
        let range = self.abandoned.get(next);
        range.is_some_and(|range| range.contains(&line))
    }

    /// Takes note of `step`. Returns whether it changes which of the lines before it stand.
    pub fn follow(&mut self, step: &Step) -> bool {
        match step.what {
            What::Rewind { to } => self.add(to..step.cite.line),
            What::Rejoin { line } => self.undo_around(line, step.cite.line),
            _ => false,
        }
    }

    /// Takes `lines` back. Returns whether that is news.
    pub fn add(&mut self, lines: Range<usize>) -> bool {
        if self.all.iter().any(|known| known.lines == lines) {
            return false;
        }
        self.merge(lines.clone());
        self.all.push(Rewind {
            lines,
            stands: true,
        });
        true
    }

    fn undo_around(&mut self, line: usize, now: usize) -> bool {
        let mut has_changed = false;
        for rewind in &mut self.all {
            if rewind.lines.contains(&line) && rewind.lines.end <= now {
                has_changed |= std::mem::take(&mut rewind.stands);
            }
        }
        if has_changed {
            self.abandoned.clear();
            for rewind in self.all.clone() {
                if rewind.stands {
                    self.merge(rewind.lines);
                }
            }
        }
        has_changed
    }

    fn merge(&mut self, mut lines: Range<usize>) {
        let known = &mut self.abandoned;
        let first = known.partition_point(|range| range.end < lines.start);
        let last = known.partition_point(|range| range.start <= lines.end);
        for touching in &known[first..last] {
            lines = lines.start.min(touching.start)..lines.end.max(touching.end);
        }
        known.splice(first..last, [lines]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn abandoned(rewinds: &Rewinds) -> Vec<usize> {
        (1..12).filter(|line| rewinds.abandon(*line)).collect()
    }

    #[test]
    fn going_on_from_an_abandoned_line_undoes_only_the_rewinds_around_it() {
        let mut rewinds = Rewinds::default();
        assert!(rewinds.add(4..6));
        assert!(rewinds.add(3..9));
        assert_eq!(abandoned(&rewinds), [3, 4, 5, 6, 7, 8]);

        assert!(rewinds.undo_around(8, 11));
        assert_eq!(abandoned(&rewinds), [4, 5]);

        assert!(!rewinds.add(3..9) && !rewinds.undo_around(8, 11));
        assert_eq!(abandoned(&rewinds), [4, 5]);
    }
}
