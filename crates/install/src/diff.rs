//! Shows a change to a settings file without showing anything else that the file holds.

use std::hash::Hash;
use std::ops::Range;
use std::path::Path;

use gix_imara_diff::{Algorithm, Diff, InternedInput};

use crate::plugin::MARK;

/// The change from `old` to `new`, each `None` if there is no such file.
pub(crate) fn of(path: &Path, old: Option<&str>, new: Option<&str>) -> String {
    let name =
        |text: Option<&str>| text.map_or("/dev/null".to_owned(), |_| path.display().to_string());
    let mut out = format!("--- {}\n+++ {}\n", name(old), name(new));
    let is_ours = old.is_some_and(|old| old.contains(MARK));
    let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());

    // Our entry may give the line before it a comma or a line end, which is no change to show.
    let [before, after] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let [bare_before, bare_after] = [&before, &after].map(|lines| {
        let bare = lines
            .iter()
            .map(|line| line.trim_end().trim_end_matches(','));
        bare.collect::<Vec<_>>()
    });
    for (from, to) in changes(&bare_before, &bare_after) {
        out += &format!(
            "@@ -{},{} +{},{} @@\n",
            from.start + 1,
            from.len(),
            to.start + 1,
            to.len()
        );
        let (mut removed, mut added) = (before[from].join("\n"), after[to].join("\n"));
        if !is_ours && !removed.is_empty() && !added.is_empty() {
            (removed, added) = changed_characters(&removed, &added);
        }
        for (sign, text) in [('-', removed), ('+', added)] {
            out.extend(text.lines().map(|line| format!("{sign}{line}\n")));
        }
    }
    out
}

/// What was taken out and what was put in, where our entry shares a line with other settings.
fn changed_characters(old: &str, new: &str) -> (String, String) {
    let [old, new] = [old, new].map(|text| text.chars().collect::<Vec<_>>());
    let (mut removed, mut added) = (String::new(), String::new());
    for (from, to) in changes(&old, &new) {
        removed.extend(&old[from]);
        added.extend(&new[to]);
    }
    (removed, added)
}

/// Each range of `old` that was replaced, with the range of `new` that took its place. The diff is
/// a minimal one, since any other would show some of what did not change.
fn changes<T: Copy + Default + Eq + Hash>(
    old: &[T],
    new: &[T],
) -> Vec<(Range<usize>, Range<usize>)> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::MyersMinimal, &input);
    diff.postprocess_no_heuristic(&input);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    let hunks = diff.hunks();
    hunks
        .map(|hunk| (widen(hunk.before), widen(hunk.after)))
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_other_setting_is_shown() {
        for (old, new) in [
            (
                "{\n \"key\": \"xyzzy\"\n}",
                "{\n \"key\": \"xyzzy\",\n \"ours\": 1\n}",
            ),
            ("{\"key\": \"xyzzy\"}", "{\"key\": \"xyzzy\", \"ours\": 1}"),
        ] {
            for (from, to) in [(old, new), (new, old)] {
                let diff = super::of("a".as_ref(), Some(from), Some(to));
                assert!(diff.contains("ours") && !diff.contains("xyzzy"), "{diff}");
            }
        }
    }

    #[test]
    fn nor_are_the_hooks_of_others_that_share_a_line_with_ours() {
        let settings = |ours: &str| {
            let events = ["SessionStart", "UserPromptSubmit", "PreCompact"].map(|event| {
                let theirs = r#"{"hooks":[{"type":"command","command":"QQQ --token ZZZ"}]}"#;
                format!(r#""{event}":[{theirs}{ours}]"#)
            });
            format!(r#"{{"hooks":{{{}}},"key":"QZQZ"}}"#, events.join(","))
        };
        let ours = r#",{"hooks":[{"type":"command","command":"ctx hook run claude"}]}"#;
        let (old, new) = (settings(""), settings(ours));
        for (from, to) in [(&old, &new), (&new, &old)] {
            let diff = super::of("a".as_ref(), Some(from), Some(to));
            let shown = diff.lines().last().unwrap();
            assert_eq!(shown.len(), 1 + 3 * ours.len(), "{diff}");
            assert!(!shown.contains(['Q', 'Z']), "{diff}");
        }
    }
}
