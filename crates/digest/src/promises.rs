//! What the agent said it would do, held against the calls that followed.

use ctx_intent::Act;
use ctx_shell::{CheckKind, Command, Effect, Git, Verdict};
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::runs::Run;
use crate::{Mark, Said, push_within};

/// Promises are kept for this many turns.
const TURNS: usize = 4;
const MAX_PROMISES: usize = 30;

/// An [`Act`] as a digest keeps it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Deed {
    /// Change the file with this name.
    Edit(Clean),
    /// Make a commit.
    Commit,
    /// Push.
    Push,
    /// Rebase the branch.
    Rebase,
    /// Open a pull request.
    OpenPullRequest,
    /// Run the tests.
    Test,
    /// Run the build or the linter.
    Check,
}

/// What the transcript shows of a promise. Git may know more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Progress {
    /// No call has followed.
    Untouched,
    /// Calls have followed, and none of them can have kept it.
    Unkept,
    /// It was tried, and the command failed.
    Failed,
    /// Something followed that may have kept it unseen: a script, a sub-agent, a run with no result.
    Obscured,
    /// A call had the effect that was promised.
    Kept,
}

/// One undertaking of the agent's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Promise {
    /// One clause, in the agent's words.
    pub said: Said,
    /// What it undertakes, if that is something that evidence can settle.
    pub deed: Option<Deed>,
    /// What has followed it.
    pub progress: Progress,
    /// It was left for later as its turn ended, rather than said on the way to doing it.
    pub is_deferred: bool,
}

/// The promises of the last turns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Promises {
    list: Vec<Promise>,
    has_agent: bool,
}

impl Promises {
    /// The promises, oldest first.
    pub fn all(&self) -> &[Promise] {
        &self.list
    }

    /// In a chat between people, it is they who promise.
    pub(crate) fn request(&mut self, request: &Said, is_named: bool) {
        if self.has_agent {
            let turn = request.mark.turn;
            self.list
                .retain(|promise| turn - promise.said.mark.turn < TURNS);
        } else if is_named {
            self.collect(request);
        }
    }

    pub(crate) fn reply(&mut self, reply: &Said) {
        if !std::mem::replace(&mut self.has_agent, true) {
            self.list.clear();
        }
        self.collect(reply);
    }

    fn collect(&mut self, message: &Said) {
        for clause in ctx_intent::undertakings(&message.text) {
            let mut named: Vec<_> = ctx_intent::acts(clause)
                .into_iter()
                .map(|act| Some(Deed::of(act, &message.text)))
                .collect();
            if named.is_empty() && !ctx_intent::is_about_the_reply(clause) {
                named.push(None);
            }
            for deed in named {
                self.list
                    .retain(|earlier| deed.is_none() || earlier.deed != deed);
                let promise = Promise {
                    said: Said {
                        text: message.text.part(clause).brief(300),
                        mark: message.mark,
                    },
                    deed,
                    progress: Progress::Untouched,
                    is_deferred: true,
                };
                push_within(&mut self.list, promise, MAX_PROMISES);
            }
        }
    }

    /// A vague promise that the same turn acts on was only an announcement. Any later call may have
    /// kept one that was left for later.
    pub(crate) fn call(&mut self, mark: Mark) {
        let is_announcement =
            |promise: &Promise| promise.deed.is_none() && promise.said.mark.turn == mark.turn;
        self.list.retain(|promise| !is_announcement(promise));
        for promise in &mut self.list {
            promise.is_deferred &= promise.said.mark.turn != mark.turn;
            let least = match promise.deed {
                Some(_) => Progress::Unkept,
                None => Progress::Obscured,
            };
            promise.progress = promise.progress.max(least);
        }
    }

    /// A change of the todo list keeps only a promise to make one.
    pub(crate) fn todos_changed(&mut self) {
        self.list.retain(|promise| {
            promise.deed.is_some() || !ctx_intent::is_about_the_todo_list(&promise.said.text)
        });
    }

    fn advance(&mut self, progress: impl Fn(&Deed) -> Option<Progress>) {
        for promise in &mut self.list {
            if let Some(progress) = promise.deed.as_ref().and_then(&progress) {
                promise.progress = promise.progress.max(progress);
            }
        }
    }

    pub(crate) fn edit(&mut self, path: &Clean) {
        self.advance(|deed| deed.is_edit_of(path).then_some(Progress::Kept));
    }

    pub(crate) fn pull_request_opened(&mut self) {
        self.advance(|deed| (*deed == Deed::OpenPullRequest).then_some(Progress::Kept));
    }

    /// The user refused a call, and so overruled whatever the agent was about to do.
    pub(crate) fn refusal(&mut self) {
        self.list
            .retain(|promise| promise.is_deferred || promise.progress == Progress::Kept);
    }

    pub(crate) fn unseen_work(&mut self) {
        self.advance(|_| Some(Progress::Obscured));
    }

    pub(crate) fn run(&mut self, run: &Run) {
        if run.commands().next().is_none() {
            return self.unseen_work();
        }
        for (command, verdict) in run.commands() {
            self.advance(|deed| progress_by(deed, command, verdict, run));
        }
    }
}

impl Deed {
    fn of(act: Act, reply: &Clean) -> Self {
        match act {
            Act::Edit(name) => Self::Edit(reply.part(name)),
            Act::Commit => Self::Commit,
            Act::Push => Self::Push,
            Act::Rebase => Self::Rebase,
            Act::OpenPullRequest => Self::OpenPullRequest,
            Act::Test => Self::Test,
            Act::Check => Self::Check,
        }
    }

    /// Whether it is to edit the file at `path`. "The README" names README.md.
    pub fn is_edit_of(&self, path: &str) -> bool {
        let Self::Edit(name) = self else {
            return false;
        };
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        ctx_shell::is_same_file(path, name)
            || (!name.contains('.') && ctx_shell::is_same_file(stem, name))
    }

    pub(crate) fn is_effect_of(&self, command: &Command) -> bool {
        match (self, &command.effect) {
            (Self::Edit(_), _) => command.writes.iter().any(|path| self.is_edit_of(path)),
            (Self::Commit, Effect::Git(git)) => matches!(git, Git::Commit { .. } | Git::Conclude),
            (Self::Push, Effect::Git(Git::Push) | Effect::OpenPullRequest(_)) => true,
            (Self::Rebase, Effect::Git(git)) => {
                matches!(git, Git::Integrate { rebases: true } | Git::Conclude)
            }
            (Self::OpenPullRequest, Effect::OpenPullRequest(_)) => true,
            (Self::Test, Effect::Check(check)) => check.kind == CheckKind::Test,
            (Self::Check, Effect::Check(check)) => {
                !matches!(check.kind, CheckKind::Test | CheckKind::Format)
            }
            _ => false,
        }
    }

    /// Whether `command` may have had the effect without showing it.
    fn may_be_effect_of(&self, command: &Command) -> bool {
        match (self, &command.effect) {
            (_, Effect::Other) => !command.is_filter && !command.is_everyday(),
            (Self::Test, Effect::Look) => {
                command.text.contains("--dry-run") && !command.is_everyday()
            }
            (Self::Test, Effect::Check(check)) => check.kind == CheckKind::Several,
            (Self::Check, Effect::Check(check)) => check.kind == CheckKind::Test,
            (Self::Edit(_), Effect::Check(check)) => check.kind == CheckKind::Format,
            (Self::Edit(_) | Self::Rebase, Effect::Git(git)) => *git != Git::Push,
            _ => false,
        }
    }
}

/// A promise to run a check is kept by running it, whatever it finds.
fn progress_by(deed: &Deed, command: &Command, verdict: Verdict, run: &Run) -> Option<Progress> {
    if !deed.is_effect_of(command) {
        let has_run = verdict != Verdict::NotRun || !run.has_ended;
        return (has_run && deed.may_be_effect_of(command)).then_some(Progress::Obscured);
    }
    let is_check = matches!(deed, Deed::Test | Deed::Check);
    match verdict {
        Verdict::NotRun if run.has_ended => None,
        Verdict::NotRun => Some(Progress::Obscured),
        Verdict::Failed if run.is_false_start() => None,
        Verdict::Failed if !run.has_one_suspect() => Some(Progress::Obscured),
        Verdict::Failed if !is_check && !run.has_conflict => Some(Progress::Failed),
        Verdict::Unclear if matches!(deed, Deed::Commit | Deed::Push) => Some(Progress::Obscured),
        _ => Some(Progress::Kept),
    }
}

#[cfg(test)]
mod tests {
    use super::Progress::*;
    use crate::story::Story;

    #[test]
    fn a_promise_is_kept_by_any_action_with_its_effect() {
        for (promise, line, expected) in [
            ("I'll rebase now.", "git pull --rebase", Kept),
            ("I'll run the tests.", "make fmt && make test", Kept),
            ("I'll run the tests.", "mkdir tests", Unkept),
            ("I'll run the tests.", "make lint", Unkept),
            ("I'll run the tests.", "./do-it.sh now", Obscured),
            ("I'll update the README.", "echo x >> README.md", Kept),
            ("I'll push.", "git push --dry-run", Unkept),
        ] {
            let story = Story::new().user("Go.").says(promise).runs(line, "");
            assert_eq!(story.digest.promises.all()[0].progress, expected, "{line}");
        }
    }

    #[test]
    fn a_todo_list_keeps_only_the_promise_to_make_it() {
        for (promise, left) in [("Let me create the tasks.", 0), ("I'll run the tests.", 1)] {
            let mut promises = Story::new().user("Go.").says(promise).digest.promises;
            promises.todos_changed();
            assert_eq!(promises.all().len(), left, "{promise}");
        }
    }

    #[test]
    fn a_promise_that_the_user_overruled_is_not_broken() {
        let story = Story::new().user("Go.").says("I'll run the tests.");
        let story = story.command("make test", ctx_step::Status::Rejected, "");
        assert!(story.digest.promises.all().is_empty());
    }
}
