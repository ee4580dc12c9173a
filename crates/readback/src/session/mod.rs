//! The facts of one session: its digest, checked against git.

mod claims;
mod commits;
mod conversation;
mod elsewhere;
mod files;
mod intent;
mod promises;
mod runs;
mod timeline;
mod todos;
mod turn;

use ctx_digest::{Digest, Mark, Said, Speaker};
use ctx_step::Chat;
use ctx_text::Clean;
use ctx_text::shell::Suggestion;
use jiff::Timestamp;

use self::claims::Facts;
pub(crate) use self::claims::{Claim, Kind};
pub(crate) use self::commits::Made;
pub(crate) use self::conversation::{Conversation, Message};
pub(crate) use self::elsewhere::Done;
use self::files::Locator;
pub(crate) use self::files::{Edit, FileState, Opened, from_root};
pub(crate) use self::intent::{Answer, Excerpt, Plan};
pub(crate) use self::promises::{Promise, Verdict};
pub(crate) use self::runs::{Check, Failure, InUse, Job};
pub(crate) use self::todos::Todo;
pub(crate) use self::turn::{Request, Turn};
use crate::git::Git;
use ctx_sessions::Context;
use ctx_sessions::chat::ChannelChoice;
use ctx_sessions::choice::{Choice, Chosen};
use ctx_sessions::roots::Place;

const MAX_POSTS: usize = 5;
const MAX_FINDINGS: usize = 6;

/// Words from a transcript, with when and where they were said.
#[derive(Clone, Debug)]
pub(crate) struct Quote {
    pub text: Clean,
    pub at: Option<Timestamp>,
    pub line: Option<usize>,
    /// The platform's id for it, if it is a chat's message that no transcript holds.
    pub message: Option<String>,
    /// How many requests have come since.
    pub age: usize,
}

#[derive(Debug)]
pub(crate) struct Post {
    pub from: Clean,
    pub quote: Quote,
}

/// What a sub-agent reported.
#[derive(Debug)]
pub(crate) struct Finding {
    pub task: Clean,
    pub quote: Quote,
}

/// Each list has the latest first.
#[derive(Debug)]
pub(crate) struct References {
    pub pull_requests: Vec<u32>,
    pub issues: Vec<u32>,
    pub urls: Vec<Clean>,
    /// Named by the user, and not edited.
    pub files: Vec<Clean>,
    /// How many requests have come since a link or a number was last named.
    pub age: usize,
}

#[derive(Debug)]
pub(crate) struct Session {
    pub agent: &'static str,
    pub id: String,
    /// The user's name for it, else the host's.
    pub title: Option<Clean>,
    /// Its title, else its first real request.
    pub name: Clean,
    /// The other worktree that it last edited a file of, with the branch that is checked out there.
    pub worked_in: Option<(String, Option<String>)>,
    pub path: String,
    pub folder: Option<String>,
    /// The folder that the agent was last in.
    pub last_folder: Clean,
    /// Set if it ran in another worktree of this repository.
    pub worktree: Option<String>,
    pub channel: Option<String>,
    pub platform: Option<String>,
    pub private: bool,
    pub branch: Option<Clean>,
    pub started: Option<Timestamp>,
    pub ended: Option<Timestamp>,
    pub messages: usize,
    pub compactions: usize,
    pub turn: Turn,
    pub failing: Vec<Failure>,
    pub todos: Vec<Todo>,
    pub promises: Vec<Promise>,
    pub background: Vec<Job>,
    pub goal: Option<Quote>,
    pub plan: Option<Plan>,
    /// The latest skills that were loaded, each with its name.
    pub skills: Vec<(Clean, Quote)>,
    pub answers: Vec<Answer>,
    pub earlier: Vec<Excerpt>,
    pub conversation: Conversation,
    pub checks: Vec<Check>,
    pub commands: Vec<InUse>,
    pub commits: Vec<Made>,
    pub files_edited: Vec<Edit>,
    pub files_read: Vec<Opened>,
    pub findings: Vec<Finding>,
    /// The model-written summary of the last compaction.
    pub summary: Option<Quote>,
    pub posts: Vec<Post>,
    pub timeline: Vec<Quote>,
    pub references: References,
    /// The session whose work a bare "continue" took up. Its open work is included.
    pub continues: Option<String>,
    /// What it did to the repository beside committing: branches and rebases.
    pub milestones: Vec<Quote>,
    pub elsewhere: Vec<Done>,
    /// The timeline without compactions and resets, which mean nothing outside the session.
    pub progress: Vec<Quote>,
    /// Its pending work, in words.
    pub claims: Vec<Claim>,
    /// Its goal was set as one, and is not merely its first request.
    pub has_standing_goal: bool,
    /// So many files were edited that the oldest are not listed.
    pub has_unlisted_edits: bool,
    /// The summary that the reader has just been given by its host.
    pub held_summary: Option<Clean>,
    /// The command that searches it, if it has a transcript.
    pub search: Option<Suggestion>,
    pub agent_name: &'static str,
    /// The command that shows all of it.
    pub show: Suggestion,
    pub place: Place,
    /// The caller is this session's agent.
    pub is_own: bool,
}

/// What every fact of a session is worked out from.
struct Evidence<'a> {
    digest: &'a Digest,
    subagents: &'a [Digest],
    /// The worktree that the session ran in, if it is at hand.
    git: Option<&'a Git>,
    channel: Option<&'a ChannelChoice>,
}

impl Evidence<'_> {
    fn line(&self, mark: Mark) -> Option<usize> {
        self.digest.line(mark)
    }

    fn message(&self, mark: Mark) -> Option<String> {
        let channel = self.channel.filter(|_| self.line(mark).is_none())?;
        channel.id_at(mark.at?)
    }

    fn quote(&self, said: &Said) -> Quote {
        Quote {
            text: said.text.clone(),
            at: said.mark.at,
            line: self.line(said.mark),
            message: self.message(said.mark),
            age: self.digest.requests - said.mark.turn,
        }
    }

    /// The latest first.
    fn findings(&self) -> Vec<Finding> {
        let messages = self.digest.dialogue.messages().into_iter().rev();
        let findings = messages.filter_map(|message| match &message.speaker {
            Speaker::Subagent(task) => Some(Finding {
                task: task.clone(),
                quote: self.quote(&message.said),
            }),
            _ => None,
        });
        findings.take(MAX_FINDINGS).collect()
    }

    /// Each with its sender, the latest first.
    fn latest_posts(&self) -> impl Iterator<Item = (&Clean, &Said)> {
        let messages = self.digest.dialogue.messages().into_iter().rev();
        messages.filter_map(|message| match &message.speaker {
            Speaker::Sender(name) => Some((name, &message.said)),
            _ => None,
        })
    }

    fn posts(&self) -> Vec<Post> {
        let posts = self.latest_posts().map(|(from, said)| Post {
            from: from.clone(),
            quote: self.quote(said),
        });
        posts.take(MAX_POSTS).collect()
    }

    /// The last summary, if nothing has been said since. A host may ask for a readback before it
    /// writes its new summary down, and its agent no longer holds the one before.
    fn fresh_summary(&self) -> Option<Clean> {
        let summary = self.digest.summary.as_ref()?;
        let turn = &self.digest.turn;
        let last_words = turn.reply.as_ref().or(turn.request.as_ref())?;
        (last_words.mark.order < summary.mark.order).then(|| summary.text.clone())
    }

    fn references(&self, edits: &[Edit]) -> References {
        let mentions = self.digest.mentions.clone();
        let mut files = mentions.files;
        files.retain(|name| {
            !edits
                .iter()
                .any(|edit| ctx_shell::is_same_file(&edit.path, name))
        });
        References {
            pull_requests: mentions.pull_requests,
            issues: mentions.issues,
            urls: mentions.urls,
            age: mentions.quiet_requests,
            files,
        }
    }
}

/// What a session has left.
#[derive(Debug, Default)]
pub(crate) struct Left {
    pub claims: Vec<Claim>,
    /// The agent has asked something, and has had no answer.
    pub awaits_answer: bool,
    pub has_uncommitted_edits: bool,
}

/// The open work that the readback of `chosen` would give, without the cost of the rest.
pub(crate) fn left(context: Context, choice: &Choice, chosen: &Chosen, here: Option<&Git>) -> Left {
    let locator = Locator::new(context, choice, chosen, here);
    let evidence = Evidence {
        digest: &chosen.digest,
        subagents: &choice.subagents,
        git: locator.own_git(),
        channel: None,
    };
    let edits = locator.edits(&evidence);
    let facts = Facts {
        failing: &evidence.failures(&edits),
        background: &evidence.jobs(context.clock.now),
        todos: &evidence.todos(&edits, &evidence.checks(&edits)),
        promises: &evidence.promises(&edits, true),
        ..Facts::default()
    };
    Left {
        claims: facts.claims(),
        awaits_answer: evidence.turn(false, context.clock).open_question.is_some(),
        has_uncommitted_edits: edits.iter().any(|it| it.state == FileState::Uncommitted),
    }
}

impl Session {
    /// `here` is the status of the current worktree.
    pub(crate) fn new(
        context: Context,
        choice: &Choice,
        chosen: &Chosen,
        here: Option<&Git>,
    ) -> Self {
        let (digest, chat) = (&chosen.digest, chosen.about.chat.as_ref());
        let locator = Locator::new(context, choice, chosen, here);
        let evidence = Evidence {
            digest,
            subagents: &choice.subagents,
            git: locator.own_git(),
            channel: choice.channel.as_ref(),
        };
        let files_edited = locator.edits(&evidence);
        let checks = evidence.checks(&files_edited);
        let commits = evidence.commits(&locator);
        let milestones = digest.commits.milestones.iter();
        let milestones: Vec<_> = milestones.map(|it| evidence.quote(&it.said)).collect();
        let elsewhere = evidence.elsewhere(&commits, &locator, &choice.subagents);
        // A drafted handover stores the timeline, and so must not get the words of a mail.
        let acts = elsewhere.iter().filter(|act| act.kind.is_of_the_work());
        let acts = acts.map(|act| &act.quote);
        let events: Vec<_> = milestones.iter().chain(acts).collect();

        // A platform's history shows no tool calls, so their absence proves nothing.
        let untranscribed = choice
            .channel
            .as_ref()
            .and_then(|channel| channel.handle.as_deref());
        let name = choice.named_path.as_deref();
        let name = name.unwrap_or(ctx_step::short_id(&chosen.about.id));
        let turn = evidence.turn(choice.is_own, context.clock);
        let failing = evidence.failures(&files_edited);
        let todos = evidence.todos(&files_edited, &checks);
        let promises = evidence.promises(&files_edited, untranscribed.is_none());
        let background = evidence.jobs(context.clock.now);
        let facts = Facts {
            question: turn.open_question.as_ref(),
            failing: &failing,
            background: &background,
            todos: &todos,
            promises: &promises,
            is_chat: chat.is_some(),
        };
        let has_exchanges = choice.channel.is_some();
        Self {
            claims: facts.claims(),
            agent: chosen.agent.id,
            agent_name: chosen.agent.name,
            id: chosen.about.id.clone(),
            title: digest.title().cloned(),
            name: digest.name(),
            worked_in: locator.other_worktree(),
            show: match untranscribed {
                Some(channel) => Suggestion::new("ctx channel read").word(channel),
                None => Suggestion::new("ctx session show").word(name),
            },
            platform: choice
                .channel
                .as_ref()
                .map(|channel| channel.platform.clone()),
            path: chosen.path.display().to_string(),
            folder: chosen
                .about
                .folder
                .as_ref()
                .map(|folder| folder.display().to_string()),
            last_folder: digest.folder.clone(),
            worktree: match &choice.place {
                Place::Worktree(root) => Some(root.display().to_string()),
                Place::Here | Place::Elsewhere => None,
            },
            channel: chat.map(Chat::label),
            private: chat.is_some_and(Chat::is_private),
            branch: digest.branch.clone(),
            started: digest.started,
            ended: digest.ended,
            messages: digest.messages,
            compactions: digest.compactions,
            turn,
            failing,
            todos,
            promises,
            background,
            goal: evidence.goal(),
            plan: evidence.plan(),
            skills: evidence.skills(),
            answers: evidence.answers(),
            earlier: evidence.excerpts(),
            commands: evidence.commands(),
            files_read: locator.lately_read(&evidence),
            findings: evidence.findings(),
            summary: digest
                .summary
                .as_ref()
                .map(|summary| evidence.quote(summary)),
            posts: evidence.posts(),
            timeline: evidence.timeline(&commits, &events, &digest.breaks, has_exchanges),
            progress: evidence.timeline(&commits, &events, &[], has_exchanges),
            references: evidence.references(&files_edited),
            continues: choice.continues.clone(),
            has_standing_goal: digest.goal.is_some(),
            conversation: Conversation::of(chosen, &choice.earlier, choice.is_own),
            held_summary: evidence.fresh_summary().filter(|_| choice.is_own),
            search: chat.is_none().then(|| {
                Suggestion::new("ctx search --session")
                    .word(name)
                    .then("WORDS")
            }),
            has_unlisted_edits: digest.files.has_unlisted_edits(),
            place: choice.place.clone(),
            is_own: choice.is_own,
            checks,
            commits,
            milestones,
            elsewhere,
            files_edited,
        }
    }

    /// Whether it is a chat's, whose readback has a form of its own.
    pub(crate) fn is_chat(&self) -> bool {
        self.channel.is_some() || self.platform.is_some()
    }

    pub(crate) fn short_id(&self) -> String {
        ctx_text::brief(ctx_step::short_id(&self.id), 60)
    }

    /// Whether the user has asked for something else since `line`, which was `age` requests ago. A
    /// bare "yes" or "go on" only carries the request before it on.
    pub(crate) fn has_moved_on(&self, line: Option<usize>, age: usize) -> bool {
        let behind = self.turn.request_behind.as_ref();
        // Options that were offered in the turn of `line` are part of its work.
        let request = self.turn.last_request.as_ref();
        let is_follow_up = self.turn.options.iter().any(|option| option.age >= age)
            || (age == 1 && request.is_some_and(|it| ctx_intent::names_options(&it.quote.text)));
        age > 0 && !is_follow_up && behind.is_none_or(|behind| behind.line > line)
    }

    /// Whether a file of the work was edited, or a commit made, since the last request.
    pub(crate) fn has_new_changes(&self) -> bool {
        let mut edits = self.files_edited.iter();
        edits.any(|edit| edit.is_of_last_turn && !edit.is_aside)
            || self.commits.iter().any(|commit| commit.is_of_last_turn)
    }

    /// Whether a commit of an earlier turn has wrapped up the work that was asked for at `line`.
    pub(crate) fn has_committed_since(&self, line: Option<usize>) -> bool {
        let mut commits = self.commits.iter();
        commits.any(|commit| commit.line > line && !commit.is_of_last_turn)
    }

    /// A plan that is the last thing written, and has not been approved since, is the work in hand.
    pub(crate) fn plan_in_draft(&self) -> Option<&Edit> {
        let approved = self.plan.as_ref().and_then(|plan| plan.line);
        let last_edit = self.files_edited.first();
        last_edit.filter(|edit| edit.is_plan() && edit.line > approved)
    }

    /// Whether tests have passed since the last edit.
    pub(crate) fn is_tested(&self) -> bool {
        self.checks.iter().any(Check::vouches_for_the_work)
    }

    pub(crate) fn broken_promises(&self) -> impl DoubleEndedIterator<Item = &Promise> {
        self.promises
            .iter()
            .filter(|promise| promise.status == Verdict::NotDone)
    }
}
