//! The work on one branch: what its sessions were asked, decided and checked, and what they left.

use ctx_digest::{Digest, Mark, Outcome, Said, Speaker};
use ctx_sessions::Project;
use ctx_sessions::choice::Standing;
use ctx_text::Clean;
use ctx_text::document::Line;
use jiff::Timestamp;
use serde::{Serialize, Serializer};

use super::commits::Commit;
use crate::session::{Kind, Session};

const MAX_REQUEST: usize = 400;

/// One session of a report.
pub(super) struct Part {
    pub session: Session,
    pub digest: Digest,
    pub standing: Standing,
}

/// The stretch of a session that a report covers.
#[derive(Clone, Copy)]
pub(super) struct Period {
    from: Timestamp,
    to: Timestamp,
}

impl Period {
    pub(super) fn since(from: Timestamp) -> Self {
        Self {
            from,
            to: Timestamp::MAX,
        }
    }

    /// From the request behind the first of `commits` that the session has a share in, to the last
    /// of them. A session may have done other work before and after.
    pub(super) fn behind(commits: &[Commit], part: &Part) -> Self {
        let mut first_line = usize::MAX;
        let mut last = None;
        for commit in commits {
            for (_, line) in commit.causes.iter().filter(|it| it.0 == part.session.id) {
                first_line = first_line.min(*line);
                last = last.max(commit.at);
            }
        }
        let is_cause = |said: &&Said| part.digest.line(said.mark) == Some(first_line);
        let from = requests(&part.digest).find(is_cause);
        Self {
            from: from.and_then(|said| said.mark.at).unwrap_or(Timestamp::MIN),
            to: last.unwrap_or(Timestamp::MAX),
        }
    }

    fn has_begun_by(self, at: Option<Timestamp>) -> bool {
        at.is_none_or(|at| at >= self.from)
    }

    /// Git keeps only whole seconds.
    fn holds(self, mark: Mark) -> bool {
        self.has_begun_by(mark.at)
            && mark
                .at
                .is_none_or(|at| at.as_second() <= self.to.as_second())
    }
}

/// The user's messages, but for the likes of "yes" and "commit it".
fn requests(digest: &Digest) -> impl Iterator<Item = &Said> {
    let messages = digest.dialogue.messages().into_iter();
    let users = messages.filter(|message| matches!(message.speaker, Speaker::User(_)));
    users
        .map(|message| &message.said)
        .filter(|said| ctx_intent::asks_for_a_change(&said.text))
}

#[derive(Debug, Serialize)]
pub(super) struct Member {
    pub agent: &'static str,
    pub id: String,
    #[serde(skip)]
    pub agent_name: &'static str,
    #[serde(skip)]
    pub title: Option<Clean>,
    #[serde(skip)]
    pub ended: Option<Timestamp>,
}

#[derive(Debug, Serialize)]
pub(super) struct Request {
    pub text: Clean,
    pub line: Option<usize>,
    /// The id of its session.
    pub session: String,
}

#[derive(Debug, Serialize)]
pub(super) struct Check {
    pub command: Clean,
    #[serde(serialize_with = "outcome")]
    pub status: Outcome,
    pub edited_since: bool,
}

fn outcome<S: Serializer>(outcome: &Outcome, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(crate::json::outcome(*outcome))
}

fn plain<S: Serializer>(lines: &[Line], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(lines.iter().map(Line::plain))
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Work {
    pub project: String,
    pub branch: Option<Clean>,
    /// The name of its first session, else the subject of its first commit.
    pub title: Clean,
    /// The oldest first, as in every list here.
    pub sessions: Vec<Member>,
    pub requests: Vec<Request>,
    /// The plans that the user approved, and their answers to the agent's questions.
    pub decisions: Vec<Clean>,
    pub commits: Vec<Commit>,
    /// The last run of each.
    pub checks: Vec<Check>,
    #[serde(serialize_with = "plain")]
    pub pending: Vec<Line>,
    /// The failures of `pending` with their commands, until it is known that no later run passed.
    #[serde(skip)]
    failures: Vec<(Clean, Line)>,
    /// When the latest edit of any of its sessions was made.
    #[serde(skip)]
    last_edit: Option<Timestamp>,
}

impl Work {
    pub(super) fn new(project: &Project, branch: Option<Clean>) -> Self {
        Self {
            project: project.root.display().to_string(),
            branch,
            ..Self::default()
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sessions.is_empty() && self.commits.is_empty()
    }

    /// Whether the likeliest session behind `commit` is one of these.
    pub(super) fn is_behind(&self, commit: &Commit) -> bool {
        let cause = commit.causes.first();
        cause.is_some_and(|(id, _)| self.sessions.iter().any(|member| member.id == *id))
    }

    /// Adds a session that is later than those so far.
    pub(super) fn add(&mut self, part: Part, period: Period) {
        if self.sessions.is_empty() {
            self.title = part.digest.name();
        }
        self.add_requests(&part, period);
        self.add_decisions(&part.digest, period);
        self.add_checks(&part.session, period);
        if part.standing == Standing::Open {
            self.add_pending(&part.session);
        }
        let session = part.session;
        self.sessions.push(Member {
            agent: session.agent,
            agent_name: session.agent_name,
            id: session.id,
            title: session.title,
            ended: session.ended,
        });
    }

    /// Work that went on with no new request is explained by the last one before it.
    fn add_requests(&mut self, part: &Part, period: Period) {
        let all: Vec<_> = requests(&part.digest).collect();
        let mut wanted = all.clone();
        wanted.retain(|said| period.holds(said.mark));
        if wanted.is_empty() {
            wanted.extend(all.last().copied().or(part.digest.turn.request.as_ref()));
        }
        let plan = part.digest.plan.as_ref();
        for said in wanted {
            // A request that only brings a plan is worded by the host, and the plan's title says more.
            let brought = plan.filter(|plan| plan.mark.order == said.mark.order + 1);
            let title = brought.and_then(|plan| plan.title.as_ref());
            let text = title.unwrap_or(&said.text).brief(MAX_REQUEST);
            if !self.requests.iter().any(|known| known.text == text) {
                self.requests.push(Request {
                    text,
                    line: part.digest.line(said.mark),
                    session: part.session.id.clone(),
                });
            }
        }
    }

    fn add_decisions(&mut self, digest: &Digest, period: Period) {
        let mut decisions = Vec::new();
        if let Some(plan) = digest.plan.as_ref().filter(|plan| period.holds(plan.mark))
            && let Some(title) = &plan.title
            && !self.requests.iter().any(|request| request.text == *title)
        {
            decisions.push(format!("Approved the plan \"{}\"", title.brief(200)));
        }
        let answers = digest.answers.iter();
        for given in answers.filter(|given| period.holds(given.answer.mark)) {
            let (question, answer) = (given.question.brief(200), given.answer.text.brief(200));
            decisions.push(format!("{question} → {answer}"));
        }
        for decision in decisions.iter().map(|text| Clean::new(text)) {
            if !self.decisions.contains(&decision) {
                self.decisions.push(decision);
            }
        }
    }

    fn add_checks(&mut self, session: &Session, period: Period) {
        let edits = session.files_edited.iter().filter(|edit| !edit.is_aside);
        if edits.clone().next().is_some() {
            for earlier in &mut self.checks {
                earlier.edited_since = true;
            }
        }
        let edited_before = self.last_edit;
        self.last_edit = edits.filter_map(|edit| edit.at).max().max(edited_before);
        let checks = session.checks.iter().rev();
        for check in checks.filter(|check| period.has_begun_by(check.at) && !check.is_covered) {
            self.checks.retain(|known| known.command != check.command);
            self.failures.retain(|it| it.0 != check.command);
            self.checks.push(Check {
                command: check.command.clone(),
                status: check.status,
                // Sessions may overlap, so one that ended earlier may have edited later.
                edited_since: check.edited_since || check.at.is_some() && edited_before > check.at,
            });
        }
    }

    fn add_pending(&mut self, session: &Session) {
        let claims = session.claims.iter().filter(|it| it.kind.is_open_work());
        let (failures, others): (Vec<_>, Vec<_>) = claims.partition(|it| it.kind == Kind::Failure);
        let commands = session.failing.iter().map(|it| it.command.clone());
        self.failures
            .extend(commands.zip(failures.into_iter().map(|it| it.uncited())));
        self.pending.extend(others.iter().map(|it| it.uncited()));
    }

    pub(super) fn finish(&mut self) {
        let failures = self.failures.drain(..).map(|(_, line)| line);
        self.pending.splice(..0, failures);
        if let Some(first) = self.commits.first().filter(|_| self.title.is_empty()) {
            self.title = first.subject.clone();
        }
    }
}
