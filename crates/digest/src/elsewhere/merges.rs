//! Whether a pull request was merged. Away from a terminal, `gh pr merge` prints nothing of its own
//! when it succeeds, so the proof may be a side effect or a later look.

use ctx_shell::{Command, Effect, Verdict};

use super::commands::{endpoint, is_refusal, number_of};
use super::{Act, ActKind, Elsewhere, MAX_WAITING, PULL_REQUEST};
use crate::runs::Run;
use crate::{Mark, push_within};

/// What is printed only once the merge is through.
const MERGED: &[&str] = &[
    "erged pull request",
    "Merged!",
    "\"merged\":true",
    "failed to delete local branch",
];
/// What is printed when the merge is only arranged.
const QUEUED: &[&str] = &["merge queue", "automatically merged", "Will auto-merge"];

fn is_merge(command: &Command) -> bool {
    let by_api = endpoint(command).is_some_and(|path| path.ends_with("/merge"));
    command.effect == Effect::MergePullRequest || (by_api && command.effect != Effect::Look)
}

fn is_look(command: &Command, verb: &str) -> bool {
    matches!(command.word(1), "pr" | "mr") && command.word(2) == verb
}

pub(super) fn bears_on(command: &Command) -> bool {
    is_merge(command) || is_look(command, "view")
}

/// The pull requests that `run` looked at, each with whether it is merged. There are none unless
/// every look can be paired with the state that it printed.
fn states<'a>(run: &'a Run, output: &str) -> Vec<(&'a Command, bool)> {
    let commands = || run.commands().map(|(command, _)| command);
    let asks_state = |command: &&Command| {
        let mut fields = command.words.iter().flat_map(|word| word.split(','));
        let is_plain = !command.text.contains("--json");
        is_look(command, "view") && (is_plain || fields.any(|field| field == "state"))
    };
    let looks: Vec<_> = commands().filter(asks_state).collect();
    let words = output.split(|c: char| !c.is_alphanumeric() && c != '_');
    let printed: Vec<_> = words
        .filter(|word| ["MERGED", "OPEN", "CLOSED"].contains(word))
        .collect();
    // What follows the looks may print states of its own, and what comes before them must not.
    let lists_first = commands()
        .take_while(|command| !asks_state(command))
        .any(|command| is_look(command, "list") || command.word(1) == "issue");
    let is_paired = printed.len() == looks.len() || (looks.len() == 1 && !lists_first);
    if !is_paired {
        return Vec::new();
    }
    let merged = printed.into_iter().map(|word| word == "MERGED");
    looks.into_iter().zip(merged).collect()
}

/// Whether `command` surely ran, and any error of its would be in the output of `run`.
fn would_show_errors(command: &Command, run: &Run) -> bool {
    let Some((before, after)) = run.line.split_once(command.text.as_str()) else {
        return false;
    };
    let after = after.trim_start().trim_start_matches("2>&1").trim_start();
    let is_shown = match after.strip_prefix("| ") {
        Some(filter) => ["tail", "head", "cat"]
            .iter()
            .any(|it| filter.starts_with(it)),
        None => !after.starts_with(['>', '2', '&']),
    };
    is_shown && !before.trim_end().ends_with("&&") && !run.was_job
}

fn has_merged(command: &Command, verdict: Verdict, run: &Run, output: &str) -> bool {
    let has = |signs: &[&str]| signs.iter().any(|sign| output.contains(sign));
    let is_arranged = command.words.iter().any(|word| word.ends_with("-auto")) || has(QUEUED);
    match verdict {
        _ if is_arranged => false,
        Verdict::Passed => true,
        _ if is_refusal(output) => false,
        Verdict::Unclear => has(MERGED) || would_show_errors(command, run),
        Verdict::Failed | Verdict::NotRun => has(MERGED),
    }
}

impl Elsewhere {
    /// Without `has_status` the output may not be stored either, so its silence proves nothing.
    pub(super) fn follow_merges(&mut self, run: &Run, output: &str, has_status: bool) {
        let states = states(run, output);
        let is_recorded = has_status || !output.is_empty();
        for (command, verdict) in run.commands().filter(|(it, _)| is_merge(it)) {
            let number = self.pull_request_of(command);
            let is_seen_open = states
                .iter()
                .rfind(|(look, _)| self.pull_request_of(look) == number)
                .is_some_and(|(_, is_merged)| !is_merged);
            let is_proven = verdict == Verdict::Passed || (is_recorded && !is_seen_open);
            if is_proven && has_merged(command, verdict, run, output) {
                self.merged(number, run.mark);
            } else if let Some(number) = number {
                push_within(&mut self.tried_merges, number, MAX_WAITING);
            }
        }
        for (look, _) in states.iter().filter(|(_, is_merged)| *is_merged) {
            let number = self.pull_request_of(look);
            let is_ours = |number| {
                self.tried_merges.contains(&number) || self.open().any(|open| open == number)
            };
            if number.is_some_and(is_ours) {
                self.merged(number, run.mark);
            }
        }
    }

    fn merged(&mut self, number: Option<u32>, mark: Mark) {
        self.tried_merges.retain(|tried| Some(*tried) != number);
        let object = match number {
            Some(number) => format!("{PULL_REQUEST} #{number}"),
            None => "a pull request".to_owned(),
        };
        self.add(Act::new(ActKind::Merged, &object, mark));
    }

    /// The pull requests that the session opened, and is not known to have merged or closed.
    fn open(&self) -> impl Iterator<Item = u32> {
        let opened = self.acts.iter().filter(|it| it.kind == ActKind::Opened);
        opened.filter_map(|act| super::number_in(act.url.as_deref()?))
    }

    /// A command that names no pull request means that of its branch.
    fn pull_request_of(&self, command: &Command) -> Option<u32> {
        let names_none = command.word(3).is_empty() || command.word(3).starts_with('-');
        let only_open = || match self.open().collect::<Vec<_>>()[..] {
            [only] if names_none => Some(only),
            _ => None,
        };
        number_of(command).or_else(only_open)
    }
}

#[cfg(test)]
mod tests {
    use crate::story::Story;

    const OPENED: &str = "opened PR #7 Tax";
    const MERGED: &str = "merged PR #7 Tax";

    fn opened() -> Story {
        Story::new().runs("gh pr create -t Tax", "https://example.com/o/r/pull/7")
    }

    #[test]
    fn a_merge_takes_the_place_of_the_opening_only_on_proof() {
        for (line, output, expected) in [
            ("gh pr merge 7 --squash", "", MERGED),
            ("gh pr merge --squash", "", MERGED),
            ("gh pr merge 7 -d | tail", " 1 file changed", MERGED),
            ("gh pr merge 7 | tail", "X It is not mergeable", OPENED),
            ("gh pr merge 7 2>/dev/null; true", "", OPENED),
            ("gh pr merge 7 2>&1 | tail; echo over", "over", MERGED),
            ("make && gh pr merge 7 | tail; echo over", "over", OPENED),
            ("gh pr merge 7 --auto", "", OPENED),
            (
                "gh pr view 7 --json state",
                "{\"state\":\"MERGED\"}",
                MERGED,
            ),
            ("gh pr view 7 --json state", "{\"state\":\"OPEN\"}", OPENED),
            (
                "gh pr view 8 --json state",
                "{\"state\":\"MERGED\"}",
                OPENED,
            ),
        ] {
            assert_eq!(opened().runs(line, output).acts(), expected, "{line}");
        }
    }

    #[test]
    fn a_merge_stands_although_its_branch_could_not_be_deleted() {
        let story = opened().fails("gh pr merge 7 -d", "failed to delete local branch tax");
        assert_eq!(story.acts(), MERGED);
    }
}
