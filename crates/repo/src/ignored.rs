//! The commits that `blame.ignoreRevsFile` has blame look past, and what their lines were before.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix_imara_diff::{Algorithm, Diff, InternedInput};

/// A line's former self is looked for this far from its place in the changed block, as in git.
const REACH: usize = 10;
/// A shorter line is too common to be known again in another block.
const TELLING: usize = 10;

/// The ids in the files that git's settings name. An empty name drops the files before it.
pub(crate) fn revisions(git: &gix::Repository, root: &Path) -> HashSet<ObjectId> {
    let settings = git.config_snapshot();
    let names = settings.plumbing().strings("blame.ignoreRevsFile");
    let mut ids = HashSet::new();
    for name in names.unwrap_or_default() {
        if name.is_empty() {
            ids.clear();
            continue;
        }
        let text = ctx_files::read_text(&file_named(&name.to_string(), root)).unwrap_or_default();
        ids.extend(text.lines().filter_map(listed_id));
    }
    ids
}

fn file_named(name: &str, root: &Path) -> PathBuf {
    let name = name.trim_start_matches(":(optional)");
    match name.strip_prefix("~/").zip(gix::path::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => root.join(name),
    }
}

fn listed_id(line: &str) -> Option<ObjectId> {
    ObjectId::from_hex(line.split('#').next()?.trim().as_bytes()).ok()
}

/// For each changed line of `new`, by its index, the line of `old` that it was made from. A line
/// that is like none is left out, and stays with the commit that added it.
pub(crate) fn former_lines(old: &[u8], new: &[u8]) -> HashMap<usize, usize> {
    let mut input = InternedInput::default();
    input.update_before(old.lines_with_terminator());
    input.update_after(new.lines_with_terminator());
    let diff = Diff::compute(Algorithm::Myers, &input);

    let old: Vec<_> = old.lines().map(squeezed).collect();
    let new: Vec<_> = new.lines().map(squeezed).collect();
    let telling = old.iter().enumerate().filter(|it| it.1.len() >= TELLING);
    let by_text: HashMap<_, _> = telling.map(|(n, line)| (line, n)).collect();

    let mut former = HashMap::new();
    for hunk in diff.hunks() {
        let before = hunk.before.start as usize..hunk.before.end as usize;
        let after = hunk.after.start as usize..hunk.after.end as usize;
        for line in after.clone() {
            let place = before.start + (line - after.start) * before.len() / after.len();
            let near = most_like(&new[line], &old, &before, place);
            let same = near.filter(|it| old[*it] == new[line]);
            let found = same.or(by_text.get(&new[line]).copied()).or(near);
            former.extend(found.map(|found| (line, found)));
        }
    }
    former
}

/// `line` without its spaces and its letter case, which a formatter changes.
fn squeezed(line: &[u8]) -> Vec<u8> {
    let marks = line.iter().filter(|byte| !byte.is_ascii_whitespace());
    marks.map(u8::to_ascii_lowercase).collect()
}

/// The pairs of neighbouring bytes in `line`, with its two ends.
fn pairs(line: &[u8]) -> foldhash::HashSet<(u8, u8)> {
    let firsts = [0].into_iter().chain(line.iter().copied());
    firsts.zip(line.iter().copied().chain([0])).collect()
}

/// The line of the `block` in `old` that is most like `line`, and of equals the nearest to `place`.
fn most_like(line: &[u8], old: &[Vec<u8>], block: &Range<usize>, place: usize) -> Option<usize> {
    let own = pairs(line);
    let near = place.saturating_sub(REACH).max(block.start)..block.end.min(place + REACH + 1);
    let rated = near.map(|n| {
        let shared = pairs(&old[n]).intersection(&own).count();
        (
            shared,
            old[n] == line,
            std::cmp::Reverse(n.abs_diff(place)),
            n,
        )
    });
    let (shared, .., best) = rated.max()?;
    (shared > 0).then_some(best)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_is_followed_through_a_split_and_a_move_but_a_new_one_is_not() {
        let old = "import zoneinfo\nimport argparse\n\nfare(adult,child)\nend\n";
        let new = "import argparse\nimport zoneinfo\n\nfare(\n  adult, child\n)\nend\n# new\n";
        let former = super::former_lines(old.as_bytes(), new.as_bytes());
        assert!(former.get(&0) == Some(&1) || former.get(&1) == Some(&0));
        assert_eq!([3, 4, 5].map(|line| former[&line]), [3, 3, 3]);
        assert_eq!(former.get(&7), None);
    }
}
