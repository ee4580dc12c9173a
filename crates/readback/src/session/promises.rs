//! The verdict on what the agent said it would do: the transcript's evidence, and then git's.

use ctx_digest::{Deed, Progress};
use ctx_text::Clean;
use jiff::Timestamp;

use super::{Edit, Evidence, FileState};
use crate::git::Git;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Done,
    NotDone,
    Unknown,
}

#[derive(Debug)]
pub(crate) struct Promise {
    /// One clause, in the agent's words.
    pub text: Clean,
    pub status: Verdict,
    pub evidence: Option<String>,
    pub at: Option<Timestamp>,
    pub line: Option<usize>,
    /// It was left for later as a turn ended, rather than said on the way to doing it.
    pub deferred: bool,
}

type Ruling = (Verdict, Option<String>);

const NO_EVIDENCE: Ruling = (Verdict::Unknown, None);

fn because(verdict: Verdict, why: impl Into<String>) -> Ruling {
    (verdict, Some(why.into()))
}

/// What a deed is called in a verdict.
fn name(deed: &Deed) -> String {
    match deed {
        Deed::Edit(name) => format!("edit of {name}"),
        Deed::Commit => "commit".to_owned(),
        Deed::Push => "push".to_owned(),
        Deed::Rebase => "rebase".to_owned(),
        Deed::OpenPullRequest => "pull request".to_owned(),
        Deed::Test => "test run".to_owned(),
        Deed::Check => "build or lint".to_owned(),
    }
}

impl Evidence<'_> {
    /// The promises of the last turns, oldest first. Without `sees_calls`, none can be judged.
    pub(super) fn promises(&self, edits: &[Edit], sees_calls: bool) -> Vec<Promise> {
        let mut judged: Vec<Promise> = Vec::new();
        for promise in self.digest.promises.all() {
            let (status, evidence) = if sees_calls {
                self.judge(promise, edits)
            } else {
                NO_EVIDENCE
            };
            let new = Promise {
                text: promise.said.text.clone(),
                status,
                evidence,
                at: promise.said.mark.at,
                line: self.line(promise.said.mark),
                deferred: promise.is_deferred,
            };
            // A clause that names two deeds is kept only if both are.
            match judged.last_mut() {
                Some(same) if same.text == new.text => {
                    if same.status == Verdict::Done {
                        *same = new;
                    }
                }
                _ => judged.push(new),
            }
        }
        judged
    }

    fn judge(&self, promise: &ctx_digest::Promise, edits: &[Edit]) -> Ruling {
        let at = promise.said.mark.at;
        let Some(deed) = &promise.deed else {
            return self.judge_vague(promise);
        };
        if promise.progress == Progress::Kept {
            return because(Verdict::Done, format!("the {} followed", name(deed)));
        }
        if let Deed::Edit(file) = deed
            && self.may_be_misspelt(file, promise, edits)
        {
            return NO_EVIDENCE;
        }
        let by_git = self.git.and_then(|git| match deed {
            Deed::Edit(file) => Some(edit_by_git(deed, file, git, edits, at)),
            Deed::Commit => commit_by_git(git, edits, at),
            Deed::Push => push_by_git(git, edits),
            _ => None,
        });
        let is_under_way = self.digest.calls.may_be_doing(deed);
        by_git.unwrap_or_else(|| match promise.progress {
            _ if is_under_way => NO_EVIDENCE,
            Progress::Untouched | Progress::Unkept => {
                because(Verdict::NotDone, format!("no {} followed", name(deed)))
            }
            // A rejected push stays among the failures until one succeeds, and is told once.
            Progress::Failed if *deed == Deed::Push => because(Verdict::Unknown, "the push failed"),
            Progress::Failed => because(Verdict::NotDone, format!("the {} failed", name(deed))),
            Progress::Obscured | Progress::Kept => NO_EVIDENCE,
        })
    }

    /// Whether there is no sign of the promised `file`, and one of nearly its name was edited next.
    fn may_be_misspelt(&self, file: &str, promise: &ctx_digest::Promise, edits: &[Edit]) -> bool {
        let is_known = self.git.is_some_and(|git| git.modified(file).is_some())
            || edits
                .iter()
                .any(|edit| ctx_shell::is_same_file(&edit.path, file));
        let line = self.line(promise.said.mark);
        let mut later = edits.iter().filter(|edit| edit.line >= line);
        !is_known && later.any(|edit| is_slip_for(file, edit.name()))
    }

    /// A promise that names no file, commit or test is broken only if nothing at all followed it.
    fn judge_vague(&self, promise: &ctx_digest::Promise) -> Ruling {
        let has_commits = self.git.is_some_and(|git| {
            let mut later = git.commits_after(promise.said.mark.at);
            later.any(|commit| !commit.files(&git.repo).is_empty())
        });
        let is_last_words =
            self.digest.turn.reply.as_ref().map(|reply| reply.mark) == Some(promise.said.mark);
        if promise.progress == Progress::Untouched && is_last_words && !has_commits {
            because(Verdict::NotDone, "no work followed")
        } else {
            NO_EVIDENCE
        }
    }
}

/// Whether the path `said` may be a slip for the file `name`. Numbered files are different files.
fn is_slip_for(said: &str, name: &str) -> bool {
    const LETTERS_PER_SLIP: usize = 6;
    let said = said.rsplit('/').next().unwrap_or(said).to_lowercase();
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    let slips = strsim::osa_distance(&said, &name.to_lowercase());
    slips <= (name.len() / LETTERS_PER_SLIP).min(2) && digits(&said) == digits(name)
}

fn edit_by_git(
    deed: &Deed,
    file: &str,
    git: &Git,
    edits: &[Edit],
    at: Option<Timestamp>,
) -> Ruling {
    let mut commits = git.commits_after(at);
    if let Some(commit) = commits.find(|commit| {
        commit
            .files(&git.repo)
            .iter()
            .any(|path| deed.is_edit_of(path))
    }) {
        // The commit may only hold what was edited before the promise.
        let was_edited_before = edits.iter().any(|edit| deed.is_edit_of(&edit.path));
        let verdict = if was_edited_before {
            Verdict::Unknown
        } else {
            Verdict::Done
        };
        return because(verdict, format!("{file} changed in commit {}", commit.id));
    }
    let changed_since = |path: &str| {
        git.modified(path)
            .zip(at)
            .is_none_or(|(modified, at)| modified > at)
    };
    match git.dirty.iter().find(|dirty| deed.is_edit_of(&dirty.path)) {
        Some(dirty) if changed_since(&dirty.path) => because(
            Verdict::Unknown,
            format!(
                "{} has changed, but no edit of it followed here",
                dirty.path
            ),
        ),
        _ => because(Verdict::NotDone, format!("{file} is unchanged")),
    }
}

fn commit_by_git(git: &Git, edits: &[Edit], at: Option<Timestamp>) -> Option<Ruling> {
    let has_its_edits = |commit: &&ctx_repo::Commit| {
        let is_edited = |file: &String| edits.iter().any(|edit| edit.path.as_str() == file);
        edits.is_empty() || commit.files(&git.repo).iter().any(is_edited)
    };
    let commit = git.commits_after(at).find(has_its_edits);
    let uncommitted = edits
        .iter()
        .find(|edit| edit.state == FileState::Uncommitted);
    match (commit, uncommitted) {
        (Some(commit), None) => Some(because(Verdict::Done, format!("commit {}", commit.id))),
        (None, Some(edit)) => Some(because(
            Verdict::NotDone,
            format!("{} is uncommitted", edit.path),
        )),
        (None, None) if git.commits_after(at).next().is_none() => None,
        _ => Some(NO_EVIDENCE),
    }
}

fn push_by_git(git: &Git, edits: &[Edit]) -> Option<Ruling> {
    let is_all_committed = edits
        .iter()
        .all(|edit| edit.state != FileState::Uncommitted);
    match git.unpushed? {
        0 => is_all_committed.then(|| because(Verdict::Done, "the upstream has every commit")),
        ahead => {
            let commits = ctx_text::count(ahead, "commit");
            Some(because(Verdict::NotDone, format!("{commits} not pushed")))
        }
    }
}
