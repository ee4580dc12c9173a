//! What a session has left open, after git has been asked. It is worded here and nowhere else.

use ctx_step::{JobKind, TodoStatus};
use ctx_text::document::{Line, Span, Tone};
use ctx_text::{brief, count};

use super::{Failure, Job, Promise, Quote, Todo, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Question,
    Failure,
    Job,
    /// A monitor or a timer, which owes no result.
    Watch,
    Todo,
    BrokenPromise,
    /// The agent ended on a promise, and there is no evidence either way.
    UnsettledPromise,
}

impl Kind {
    /// Whether it keeps a session on the user's list. Agents end many a finished task on a question.
    pub(crate) fn is_open_work(self) -> bool {
        !matches!(self, Self::Question | Self::Watch | Self::UnsettledPromise)
    }
}

/// One piece of pending work.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub kind: Kind,
    /// An item of a list, which carries the line of the transcript that shows it.
    text: Line,
    /// How a readback cites it.
    citation: String,
    /// Why it may no longer hold.
    doubt: Option<String>,
}

impl Claim {
    /// The claim for a reader who has the transcript at hand.
    pub(crate) fn cited(&self) -> Line {
        self.with_doubt(self.text.clone() + self.citation.as_str())
    }

    /// The claim for a text that stands alone.
    pub(crate) fn uncited(&self) -> Line {
        self.with_doubt(self.text.clone())
    }

    fn with_doubt(&self, line: Line) -> Line {
        match &self.doubt {
            Some(doubt) => line + format!("; {doubt}"),
            None => line,
        }
    }
}

/// The facts that claims are made of.
#[derive(Default)]
pub(super) struct Facts<'a> {
    pub question: Option<&'a Quote>,
    pub failing: &'a [Failure],
    pub background: &'a [Job],
    pub todos: &'a [Todo],
    pub promises: &'a [Promise],
    /// Only a chat is told of promises whose outcome is unknown.
    pub is_chat: bool,
}

impl Facts<'_> {
    /// The claims in the order of their kinds.
    pub(super) fn claims(&self) -> Vec<Claim> {
        let mut claims = Vec::from_iter(self.question.map(question));
        claims.extend(self.failing.iter().map(failure));
        let mut jobs: Vec<_> = self.background.iter().rev().map(job).collect();
        jobs.sort_by_key(|claim| claim.kind == Kind::Watch);
        claims.extend(jobs);
        for (place, item) in self.todos.iter().enumerate() {
            claims.push(todo(item, self.todos[..place].last()));
        }
        let promises = self.promises.iter();
        claims.extend(promises.filter_map(|it| promise(it, self.is_chat)));
        claims
    }
}

fn labelled(tone: Tone, label: &str, line: Option<usize>) -> Line {
    Line::item(Span::label(tone, label)).cited(line)
}

/// `, L412`, or nothing for a fact whose line is not known.
fn after_comma(line: Option<usize>) -> String {
    line.map(|line| format!(", L{line}")).unwrap_or_default()
}

fn question(asked: &Quote) -> Claim {
    let label = labelled(Tone::Warning, "Asked, no answer yet:", asked.line);
    Claim {
        kind: Kind::Question,
        text: label + format!(" \"{}\"", asked.text),
        citation: asked.cite(),
        doubt: None,
    }
}

/// A short command line is shown whole. Of a long one, the command that failed says more.
fn failure(failure: &Failure) -> Claim {
    const SHORT: usize = 120;
    let shown = match &failure.step {
        Some(step) if failure.command.len() > SHORT => step,
        _ => &failure.command,
    };
    let mut text =
        labelled(Tone::Failure, "Failing:", failure.line) + " " + Span::code(shown.brief(200));
    if let Some(error) = &failure.error {
        text = text + format!(" ({})", error.start(160));
    }
    if failure.is_delegated {
        text = text + ", run by a sub-agent";
    }
    Claim {
        kind: Kind::Failure,
        text,
        citation: after_comma(failure.line),
        doubt: doubt_of(failure).map(str::to_owned),
    }
}

fn doubt_of(failure: &Failure) -> Option<&'static str> {
    if failure.is_conflict && failure.edited_since {
        Some("edited since, and not yet concluded")
    } else if failure.is_conflict {
        Some("stopped there, and not yet concluded")
    } else if failure.has_later_pass {
        Some("not run again, though a narrower or different check has passed since")
    } else if failure.edited_since {
        Some("edited since, and not run again")
    } else {
        None
    }
}

fn job(job: &Job) -> Claim {
    let label = match job.kind {
        JobKind::Command => "In the background, no result yet:",
        JobKind::Agent => "Sub-agent, no report yet:",
        JobKind::Teammate => "Teammate, no report yet:",
        JobKind::Workflow => "Workflow, no result yet:",
        JobKind::Monitor => "Monitor, started and not stopped:",
        JobKind::Timer => "Timer, set and not cancelled:",
    };
    let label = labelled(Tone::Warning, label, job.line);
    let line = after_comma(job.line);
    let (text, citation) = if job.kind == JobKind::Command {
        let text = label + " " + Span::code(job.text.brief(160));
        (text, format!(" (job {}{line})", job.id))
    } else {
        let text = label + format!(" \"{}\"", job.text.brief(120));
        (text, format!(" ({}{line})", job.id))
    };
    Claim {
        kind: if job.kind.is_awaited() {
            Kind::Job
        } else {
            Kind::Watch
        },
        text,
        citation,
        doubt: None,
    }
}

/// What holds for the whole list is said only with its first item, which has none `before` it.
fn todo(todo: &Todo, before: Option<&Todo>) -> Claim {
    let label = match todo.status {
        TodoStatus::InProgress => "To do (started):",
        _ => "To do:",
    };
    let citation = if before.and_then(|it| it.line) == todo.line {
        String::new()
    } else {
        crate::render::cite_with_age(todo.line, todo.age)
    };
    let doubt = match todo.files_edited_since {
        _ if todo.may_be_outdated => Some("not ticked off, but perhaps done since".to_owned()),
        files @ 1.. if before.is_none() => Some(format!(
            "{} edited since the list changed",
            count(files, "file")
        )),
        _ => None,
    };
    Claim {
        kind: Kind::Todo,
        text: labelled(Tone::Warning, label, todo.line) + format!(" {}", todo.text.start(200)),
        citation,
        doubt,
    }
}

fn promise(promise: &Promise, is_chat: bool) -> Option<Claim> {
    let (kind, label) = match promise.status {
        Verdict::NotDone => (Kind::BrokenPromise, "Promised, not done"),
        Verdict::Unknown if is_chat && promise.deferred => {
            (Kind::UnsettledPromise, "Promised, outcome unknown")
        }
        Verdict::Unknown | Verdict::Done => return None,
    };
    let mut text = labelled(Tone::Warning, label, promise.line);
    if let Some(why) = &promise.evidence {
        text = text + format!(" ({})", brief(why, 100));
    }
    Some(Claim {
        kind,
        text: text + format!(": \"{}\"", promise.text.start(160)),
        citation: crate::render::cite(promise.line),
        doubt: None,
    })
}

#[cfg(test)]
mod tests {
    use ctx_text::Clean;

    use super::*;

    #[test]
    fn a_doubt_stays_with_its_claim_whether_or_not_it_is_cited() {
        let claim = failure(&Failure {
            command: Clean::new("pytest"),
            step: None,
            error: Some(Clean::new("1 failed")),
            at: None,
            edited_since: true,
            line: Some(7),
            has_later_pass: false,
            is_conflict: false,
            is_delegated: false,
        });
        assert_eq!(
            claim.cited().embedded(),
            "- Failing: `pytest` (1 failed), L7; edited since, and not run again"
        );
        assert_eq!(
            claim.uncited().plain(),
            "Failing: pytest (1 failed); edited since, and not run again"
        );
        assert_eq!(claim.uncited().citation, Some(7));
    }

    #[test]
    fn only_a_chat_is_told_of_a_promise_with_no_evidence() {
        let promises = [Verdict::Done, Verdict::NotDone, Verdict::Unknown].map(|status| Promise {
            text: Clean::new("I'll ring the harbour."),
            status,
            evidence: None,
            at: None,
            line: None,
            deferred: true,
        });
        let kinds = |is_chat| {
            let facts = Facts {
                promises: &promises,
                is_chat,
                ..Facts::default()
            };
            Vec::from_iter(facts.claims().iter().map(|claim| claim.kind))
        };
        assert_eq!(kinds(false), [Kind::BrokenPromise]);
        assert_eq!(kinds(true), [Kind::BrokenPromise, Kind::UnsettledPromise]);
    }
}
