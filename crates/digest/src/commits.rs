//! The commits and pushes that a session's results report.

use ctx_shell::{Command, Effect, Git, Verdict};
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::runs::Run;
use crate::{Mark, Said, push_within};

const MAX_COMMITS: usize = 100;
const MAX_MILESTONES: usize = 12;
const MAX_CREATED: usize = 32;
const MAX_SUBJECT: usize = 200;

/// What a milestone marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MilestoneKind {
    StartedBranch,
    /// A finished rebase, which matters only until its result is pushed.
    Rebased,
}

/// Something that a session did to its repository beside committing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Milestone {
    pub kind: MilestoneKind,
    /// It in words.
    pub said: Said,
}

/// A commit that the session made and did not undo. Only git can say whether it still stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    /// Its short id, unless git was told to be quiet.
    pub id: Option<Clean>,
    /// The branch that git said it was made on.
    pub branch: Option<Clean>,
    /// The first line of its message, and where its result is.
    pub subject: Said,
    /// The folder that it was made in.
    pub folder: Clean,
    /// A rebase or a reset has followed, after which it may have another id.
    pub may_be_rewritten: bool,
}

/// What a session did to its repositories.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commits {
    /// The latest commits, oldest first.
    pub made: Vec<Commit>,
    /// The folder of the last push that went through.
    pub pushed: Option<Said>,
    /// The latest branches started and rebases finished, in words and oldest first.
    pub milestones: Vec<Milestone>,
    /// The folders in which the session made a new repository.
    pub created: Vec<Clean>,
}

impl Commits {
    pub(crate) fn add(&mut self, run: &Run) {
        let makes_commit = |command: &Command| {
            matches!(
                command.effect,
                Effect::Git(Git::Commit { .. } | Git::Conclude)
            )
        };
        let has_commit = run.commands().any(|(command, _)| makes_commit(command));
        let reports = has_commit.then(|| ctx_shell::committed(run.output()));
        let mut reports = reports.into_iter().flatten();

        for (command, verdict) in run.commands() {
            let has_passed = verdict == Verdict::Passed;
            match &command.effect {
                Effect::Git(Git::Commit { subject, amends }) => {
                    let commit = match (reports.next(), subject) {
                        (Some(report), _) => reported(&report, command, run),
                        (None, Some(subject)) if has_passed || is_logged(subject, verdict, run) => {
                            quiet(subject, command, run.mark)
                        }
                        _ => continue,
                    };
                    self.undo(usize::from(*amends), command);
                    push_within(&mut self.made, commit, MAX_COMMITS);
                }
                Effect::Git(git) if has_passed || verdict == Verdict::Unclear => {
                    self.git(git, command, has_passed, run.mark);
                    self.finish_rebase(git, run);
                }
                _ => {}
            }
        }
    }

    fn git(&mut self, git: &Git, command: &Command, has_passed: bool, mark: Mark) {
        match git {
            Git::Push if has_passed && !self.is_in_new_repository(&command.folder) => {
                let text = Clean::new(&command.folder);
                self.pushed = Some(Said { text, mark });
                self.milestones
                    .retain(|it| it.kind != MilestoneKind::Rebased);
            }
            Git::Integrate { rebases: true } | Git::Conclude => self.doubt_ids(),
            Git::ResetBy(count) => self.undo(*count, command),
            Git::ResetTo(revision) => {
                let is_it = |commit: &Commit| {
                    let id = commit.id.as_deref();
                    id.is_some_and(|id| id.starts_with(revision) || revision.starts_with(id))
                };
                match self.made.iter().rposition(is_it) {
                    Some(place) => self.undo(self.made.len() - place - 1, command),
                    None => self.doubt_ids(),
                }
            }
            Git::Create(folder) => {
                let folder = Clean::new(&ctx_shell::resolve(&command.folder, folder));
                push_within(&mut self.created, folder, MAX_CREATED);
            }
            Git::StartBranch(name) if has_passed => {
                self.milestone(
                    MilestoneKind::StartedBranch,
                    &format!("started branch {name}"),
                    mark,
                );
            }
            _ => {}
        }
    }

    /// What was pushed before a rebase is no longer what the branch has.
    fn finish_rebase(&mut self, git: &Git, run: &Run) {
        let may_rebase = matches!(git, Git::Integrate { .. } | Git::Conclude);
        if may_rebase && run.output().contains("Successfully rebased") {
            self.pushed = None;
            self.milestone(MilestoneKind::Rebased, "finished a rebase", run.mark);
        }
    }

    fn doubt_ids(&mut self) {
        for commit in &mut self.made {
            commit.may_be_rewritten = true;
        }
    }

    /// Whether `folder` lies in a repository that the session itself made.
    pub fn is_in_new_repository(&self, folder: &str) -> bool {
        self.created
            .iter()
            .any(|created| ctx_shell::is_within(folder, created))
    }

    /// Drops the last `count` commits that were made where `command` runs.
    fn undo(&mut self, count: usize, command: &Command) {
        let is_here = |commit: &Commit| {
            ctx_shell::is_within(&commit.folder, &command.folder)
                || ctx_shell::is_within(&command.folder, &commit.folder)
        };
        for _ in 0..count {
            let Some(place) = self.made.iter().rposition(is_here) else {
                return;
            };
            self.made.remove(place);
        }
    }

    fn milestone(&mut self, kind: MilestoneKind, text: &str, mark: Mark) {
        let text = Clean::new(text).brief(MAX_SUBJECT);
        self.milestones.retain(|known| known.said.text != text);
        push_within(
            &mut self.milestones,
            Milestone {
                kind,
                said: Said { text, mark },
            },
            MAX_MILESTONES,
        );
    }
}

/// Whether a quiet commit with no status of its own shows in a `git log --oneline` after it.
fn is_logged(subject: &str, verdict: Verdict, run: &Run) -> bool {
    let shows_it = |line: &str| {
        let (id, rest) = line.split_once(' ').unwrap_or_default();
        id.len() >= 7 && id.bytes().all(|byte| byte.is_ascii_hexdigit()) && rest.ends_with(subject)
    };
    verdict == Verdict::Unclear && run.output().lines().any(shows_it)
}

fn reported(report: &ctx_shell::Committed, command: &Command, run: &Run) -> Commit {
    Commit {
        id: Some(run.output().part(report.id)),
        branch: Some(run.output().part(report.branch)),
        ..quiet(report.subject, command, run.mark)
    }
}

fn quiet(subject: &str, command: &Command, mark: Mark) -> Commit {
    let text = Clean::new(subject).brief(MAX_SUBJECT);
    Commit {
        id: None,
        branch: None,
        subject: Said { text, mark },
        folder: Clean::new(&command.folder),
        may_be_rewritten: false,
    }
}

#[cfg(test)]
mod tests {
    use crate::story::Story;

    fn subjects(story: Story) -> Vec<String> {
        let made = story.digest.commits.made.into_iter();
        made.map(|commit| commit.subject.text.into()).collect()
    }

    fn committed() -> Story {
        Story::new().runs("git commit -m A", "[main 1a2b3c4] A")
    }

    #[test]
    fn an_id_is_in_doubt_after_a_rebase() {
        assert!(!committed().digest.commits.made[0].may_be_rewritten);
        let story = committed().runs("git pull --rebase", "Successfully rebased");
        assert!(story.digest.commits.made[0].may_be_rewritten);
    }

    #[test]
    fn a_commit_counts_only_if_it_happened_and_was_not_undone() {
        assert_eq!(
            subjects(committed().runs("git commit -qm B", "")),
            ["A", "B"]
        );
        assert_eq!(
            subjects(committed().runs("git commit --dry-run -m B", "")),
            ["A"]
        );
        assert_eq!(
            subjects(committed().fails("git commit -m B", "hook failed")),
            ["A"]
        );
        assert_eq!(
            subjects(committed().runs("git commit -m B | tail", "hook failed")),
            ["A"]
        );
        assert_eq!(
            subjects(committed().runs("git commit --amend", "[main 2a2b3c4] B")),
            ["B"]
        );
        assert!(subjects(committed().runs("git reset --soft HEAD~1", "")).is_empty());
    }

    #[test]
    fn a_quiet_commit_is_known_by_its_status_or_by_a_log_after_it() {
        let made = |line, output| subjects(Story::new().runs(line, output));
        assert_eq!(made(r#"git commit -qm "$(printf 'B\n\nWhy.')""#, ""), ["B"]);
        assert_eq!(
            made("git commit -qm B; git log --oneline", "2a2b3c4 B"),
            ["B"]
        );
        assert!(made("git commit -qm B; git log --oneline", "1a2b3c4 A").is_empty());
        assert!(
            made(
                "git commit -m B",
                "husky - pre-commit script failed (code 1)"
            )
            .is_empty()
        );
    }

    #[test]
    fn a_finished_rebase_is_a_milestone_that_overtakes_a_push() {
        let story = committed().runs("git push", "   1a2b3c4..5d6e7f8  main -> main");
        let story = story.runs("git rebase main", "Successfully rebased and updated");
        let commits = story.digest.commits;
        assert_eq!(commits.milestones[0].kind, super::MilestoneKind::Rebased);
        assert_eq!(commits.pushed, None);
    }

    #[test]
    fn a_push_counts_only_if_it_went_through() {
        let pushed = |output| {
            committed()
                .runs("git push | tail", output)
                .digest
                .commits
                .pushed
        };
        assert!(pushed("! [rejected] main -> main").is_none() && pushed("").is_none());
        assert!(pushed("   1a2b3c4..5d6e7f8  main -> main").is_some());
    }
}
