//! The sections that come from the transcript.

use ctx_event::TodoStatus;
use ctx_text::markdown::{code, quote};
use ctx_text::{brief, head_and_tail, shorten};

use super::{Renderer, some_of};
use crate::choose::Place;
use crate::layout::Need;
use crate::session::{Promise, Session, State, Verdict};

/// The most of the last request that comes first, so that what is pending is still within the first 2 KB.
const REQUEST_START: usize = 700;
const REQUEST_REST: usize = 3_000;

/// A block quote of at most `max` bytes.
fn quoted(text: &str, max: usize) -> String {
    shorten(&quote(&shorten(text, max)), max).into_owned()
}

/// The end of a text on one line: where a reply puts its question or its options.
fn ending(text: &str, max: usize) -> String {
    let text = ctx_text::one_line(text);
    let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(max))..];
    if tail.len() == text.len() {
        text.clone()
    } else {
        format!("…{}", tail.split_once(' ').map_or(tail, |(_, rest)| rest))
    }
}

impl Renderer<'_> {
    /// Says so if the choice of session is not the obvious one.
    pub(super) fn provenance(&mut self, session: &Session) {
        match &session.place {
            Place::Worktree(root) => self.page.line(
                Need::Urgent,
                format!(
                    "From another worktree of this repository: {}",
                    brief(&root.to_string_lossy(), 160)
                ),
            ),
            Place::Elsewhere if session.channel.is_none() => {
                self.page.line(
                    Need::High,
                    format!(
                        "It ran outside this project, in {}",
                        brief(session.folder.as_deref().unwrap_or_default(), 160)
                    ),
                );
            }
            _ => {}
        }
        if let Some(id) = &session.continues {
            self.page.line(
                Need::High,
                format!(
                    "It has no request of its own, so session {} before it is included.",
                    brief(ctx_event::short_id(id), 60)
                ),
            );
        }
        if !session.rivals.is_empty() {
            let rivals = session.rivals.iter().map(|rival| {
                format!(
                    "{} {}",
                    rival.agent,
                    brief(ctx_event::short_id(&rival.id), 60)
                )
            });
            self.page.line(
                Need::High,
                format!(
                    "Active at the same time: {} (`ctx remember --session ID`)",
                    some_of(rivals, 3)
                ),
            );
        }
    }

    pub(super) fn last_request(&mut self) {
        let Some(session) = &self.readback.session else {
            return;
        };
        let turn = &session.turn;
        let Some(request) = &turn.last_request else {
            return;
        };
        let state = match turn.state {
            State::Finished => "finished",
            State::Interrupted => "interrupted",
            State::Running => "running",
        };
        let from = request
            .from
            .as_ref()
            .map(|name| format!(" (from {})", brief(name, 40)))
            .unwrap_or_default();
        self.page
            .section(format!("### Last request: {state}{from}"), "");
        let small = (self.budget / 5).min(300);
        self.page.forms([
            (Need::Essential, quoted(&request.text, small)),
            (Need::High, quoted(&request.text, REQUEST_START)),
        ]);
        if let Some(behind) = &turn.request_behind {
            let at = behind
                .at
                .map(|at| format!(", {}", self.time(Some(at))))
                .unwrap_or_default();
            let form = |max| {
                format!(
                    "The request behind it{at}: \"{}\"",
                    brief(&behind.text, max)
                )
            };
            self.page
                .forms([(Need::Urgent, form(small)), (Need::Medium, form(500))]);
        }
        if let Some(answered) = &turn.answered {
            let form = |max| {
                format!(
                    "It answered the agent's: \"{}\"",
                    ending(&answered.text, max)
                )
            };
            self.page
                .forms([(Need::High, form(240)), (Need::Low, form(500))]);
        }
        let verb = if turn.state == State::Running {
            "Last seen in"
        } else {
            "Stopped during"
        };
        let by = turn.stopped_by.as_ref().map(|cause| format!(" by {cause}"));
        match (&turn.stopped_in, by) {
            // The agent's own `ctx remember` is a call with no result yet.
            (Some(call), _) if session.is_own && call.contains("ctx ") => {}
            (Some(call), by) => self.page.line(
                Need::Urgent,
                format!(
                    "{verb} {}{}",
                    code(&shorten(call, 200)),
                    by.map(|by| format!(",{by}")).unwrap_or_default()
                ),
            ),
            (None, Some(by)) => self.page.line(Need::Urgent, format!("Stopped{by}")),
            (None, None) => {}
        }
    }

    pub(super) fn rest_of_request(&mut self) {
        let Some(request) = self
            .readback
            .session
            .as_ref()
            .and_then(|session| session.turn.last_request.as_ref())
        else {
            return;
        };
        let (whole, start) = (quote(&request.text), quoted(&request.text, REQUEST_START));
        if let Some(rest) = whole
            .strip_prefix(start.trim_end_matches('…'))
            .filter(|rest| !rest.is_empty())
        {
            let rest = rest
                .trim_start_matches(['\n', '>', ' '])
                .replace("\n> ", "\n");
            self.page.section("### Last request, continued", "");
            let end = format!("> {}", ending(&rest, 240));
            let form = |max| quote(&format!("…{}", head_and_tail(&rest, max)));
            self.page.forms([
                (Need::Medium, end),
                (Need::Low, form(900)),
                (Need::Spare, form(REQUEST_REST)),
            ]);
        }
    }

    /// At most `limit` lines of each kind.
    pub(super) fn pending(&mut self, limit: usize) {
        let Some(session) = &self.readback.session else {
            return;
        };
        self.page.section("### Pending", "pending item");
        for (n, failure) in session.failing.iter().take(limit.min(3)).enumerate() {
            let error = failure
                .error
                .as_ref()
                .map(|error| format!(" ({})", shorten(error, 160)))
                .unwrap_or_default();
            let since = if failure.edited_since {
                "; files were edited since"
            } else {
                ""
            };
            self.page.line(
                if n == 0 { Need::Urgent } else { Need::Medium },
                format!(
                    "- Failing: {}{error}{since}",
                    code(&shorten(&failure.command, 160))
                ),
            );
        }
        for (n, todo) in session.todos.iter().take(limit).enumerate() {
            let label = if todo.status == TodoStatus::InProgress {
                "To do (started)"
            } else {
                "To do"
            };
            self.page.line(
                if n < 4 {
                    Need::Urgent
                } else if n < 12 {
                    Need::High
                } else {
                    Need::Low
                },
                format!("- {label}: {}", shorten(&todo.text, 200)),
            );
        }
        if session.todos.len() > limit {
            self.page.line(
                Need::Medium,
                format!("- and {} more to do", session.todos.len() - limit),
            );
        }
        // What was said on the way to doing it, and then done, is no news.
        let worth_telling =
            |promise: &&Promise| promise.deferred || promise.status == Verdict::NotDone;
        let mut promises: Vec<_> = session
            .promises
            .iter()
            .rev()
            .filter(worth_telling)
            .filter(|promise| limit == usize::MAX || promise.status == Verdict::NotDone)
            .take(limit.min(5))
            .collect();
        promises.reverse();
        for promise in promises {
            let (verdict, need) = match promise.status {
                Verdict::NotDone => ("not done", Need::High),
                Verdict::Unknown => ("outcome unknown", Need::Low),
                Verdict::Done => ("done", Need::Spare),
            };
            let at = promise
                .at
                .map(|at| format!(" at {}", self.time(Some(at))))
                .unwrap_or_default();
            let evidence = promise
                .evidence
                .as_ref()
                .map(|why| format!(" ({})", brief(why, 100)))
                .unwrap_or_default();
            self.page.line(
                need,
                format!(
                    "- Promised{at}, {verdict}{evidence}: \"{}\"",
                    shorten(&promise.text, 160)
                ),
            );
        }
    }

    pub(super) fn posts(&mut self) {
        let Some(session) = &self.readback.session else {
            return;
        };
        self.page.section("### Posted here from elsewhere", "post");
        for (n, post) in session.posts.iter().enumerate().rev() {
            let line = format!(
                "- {} {}: \"{}\"",
                self.time(post.quote.at),
                brief(&post.from, 60),
                brief(&post.quote.text, 400)
            );
            self.page
                .line(if n == 0 { Need::Urgent } else { Need::Medium }, line);
        }
    }

    pub(super) fn earlier_words(&mut self) {
        let Some(session) = &self.readback.session else {
            return;
        };
        self.page.section("### The user said earlier", "quote");
        for excerpt in &session.earlier {
            let need = match excerpt.rank {
                0..4 => Need::High,
                4..9 => Need::Medium,
                9..12 => Need::Low,
                _ => Need::Spare,
            };
            let chose = if excerpt.is_choice() { "chose " } else { "" };
            self.page.line(
                need,
                self.timed_item(
                    excerpt.quote.at,
                    &format!("{chose}\"{}\"", excerpt.quote.text),
                ),
            );
        }
    }

    pub(super) fn last_reply(&mut self) {
        let Some(reply) = self
            .readback
            .session
            .as_ref()
            .and_then(|session| session.turn.last_reply.as_ref())
        else {
            return;
        };
        self.page.section(
            "### The agent's last words (its own account, not checked)",
            "",
        );
        let form = |max| quote(&head_and_tail(&reply.text, max));
        self.page
            .forms([(Need::Medium, form(240)), (Need::Spare, form(900))]);
    }

    pub(super) fn timeline(&mut self) {
        let Some(session) = self
            .readback
            .session
            .as_ref()
            .filter(|session| session.timeline.len() > 1)
        else {
            return;
        };
        self.page.section("### Timeline", "timeline line");
        for (n, entry) in session.timeline.iter().enumerate() {
            let need = if n + 3 >= session.timeline.len() {
                Need::Low
            } else {
                Need::Spare
            };
            self.page.line(need, self.timed_item(entry.at, &entry.text));
        }
    }

    pub(super) fn references(&mut self) {
        let Some(references) = self
            .readback
            .session
            .as_ref()
            .map(|session| &session.references)
        else {
            return;
        };
        self.page.section("### References", "reference line");
        let numbers = references
            .pull_requests
            .iter()
            .map(|number| format!("PR #{number}"))
            .chain(
                references
                    .issues
                    .iter()
                    .map(|number| format!("issue #{number}")),
            );
        let lists = [
            ("", numbers.collect(), Need::Low),
            ("Links: ", references.urls.clone(), Need::Low),
            (
                "Files named by the user: ",
                references.files.clone(),
                Need::Spare,
            ),
        ];
        for (label, items, need) in lists
            .into_iter()
            .filter(|(_, items, _): &(_, Vec<String>, _)| !items.is_empty())
        {
            self.page
                .line(need, format!("{label}{}", brief(&items.join(" · "), 400)));
        }
    }
}
