//! The last request, what it meant, and how far its turn got.

use ctx_digest::Outcome;
use ctx_text::document::{Line, Span, Tone, Topic};
use ctx_text::markdown::code;
use ctx_text::{count, one_line, shorten};

use super::conversation::Quoted;
use super::{Renderer, cite, command, some_of};
use crate::session::{Quote, Session};
use ctx_sessions::State;
use ctx_text::layout::Need;

/// The most of the last request that comes first, so that what is pending is within the first 2 KB.
const REQUEST_START: usize = 700;
/// A request of this length has two or three words.
const TERSE: usize = 16;

impl<'a> Renderer<'a> {
    /// The start of `message` in about `max` bytes, up to the end of a sentence if one is near. The
    /// conversation has the rest.
    fn start_of(&mut self, message: &'a Quote, max: usize) -> String {
        let text = message.text.as_str();
        let mut bytes = text.floor_char_boundary(max);
        if bytes < text.len() {
            let head = &text[..bytes];
            let last = ctx_text::sentences(head).last().map_or(0, str::len);
            let sentence = head.trim_end().len() - last;
            let word = head.rfind(char::is_whitespace).unwrap_or(0);
            let late = [sentence, word].into_iter().find(|end| *end > bytes / 2);
            bytes = late.unwrap_or(bytes);
        }
        self.quoted.push(Quoted { of: message, bytes });
        let ellipsis = if bytes < text.len() { " …" } else { "" };
        format!("{}{ellipsis}", text[..bytes].trim_end())
    }

    pub(super) fn last_request(&mut self) {
        let Some(session) = self.session else { return };
        let turn = &session.turn;
        let Some(request) = &turn.last_request else {
            return;
        };
        if self.replacement.is_some_and(|it| it.prompt_follows) {
            let bytes = request.quote.text.len();
            return self.quoted.push(Quoted {
                of: &request.quote,
                bytes,
            });
        }
        let from = request
            .from
            .as_ref()
            .map(|name| format!(" (from {})", name.brief(40)));
        let state = turn.state_name;
        self.page.section(
            format!("Last request: {state}{}", from.unwrap_or_default()),
            "",
        );
        let small = (self.budget / 5).min(300);
        // A chat has no conversation to hold the rest.
        let longest = if session.is_chat() {
            self.budget / 3
        } else if self.replacement.is_some() {
            self.budget / 2
        } else {
            REQUEST_START.min(self.budget / 5)
        };
        let start = self.start_of(&request.quote, longest);
        let quote = |text: &str| {
            Line::quote(text)
                .cited(request.quote.line)
                .about(Some(Topic::UsersMessage))
        };
        // Each row costs the two bytes of its mark.
        let room = self.budget / 5;
        let marks = 2 * shorten(&start, room).lines().count();
        let least = shorten(&start, room.saturating_sub(marks).max(room / 3));
        self.page.forms([
            (Need::Essential, quote(&least)),
            (Need::Urgent, quote(&start)),
        ]);

        let verb = if turn.options.len() > 1 {
            "includes"
        } else {
            "is"
        };
        for option in &turn.options {
            let form = |max| {
                Line::prose(format!(
                    "That {verb} the agent's option \"{}\"{}",
                    option.text.brief(max),
                    option.cite()
                ))
                .cited(option.line)
            };
            self.page
                .forms([(Need::Urgent, form(120)), (Need::Medium, form(300))]);
        }
        if session.is_chat()
            && turn.options.is_empty()
            && let Some(asked) = &turn.answered
        {
            let is_answer = asked.text.contains(['?', '？']) && !request.quote.text.ends_with('?');
            let verb = if is_answer { "answered" } else { "followed" };
            let form = |max| {
                Line::prose(format!(
                    "It {verb} the agent's: \"{}\"{}",
                    asked.text.ending(max),
                    asked.cite()
                ))
                .cited(asked.line)
            };
            self.page
                .forms([(Need::High, form(240)), (Need::Low, form(420))]);
        }
        if let Some(call) = &turn.stopped_before {
            let line = Line::prose("It came after the user stopped ")
                + command(&call.text, 120)
                + call.cite();
            self.page.line(Need::High, line.cited(call.line));
        }
        // "Commit this" adds nothing to an option that is spelled out.
        let is_telling = |it: &&Quote| turn.options.is_empty() || it.text.len() > TERSE;
        if let Some(behind) = turn.request_behind.as_ref().filter(is_telling) {
            let label = if turn.is_remark {
                "It came while the agent worked on"
            } else if behind.age > 1 {
                "An earlier request"
            } else {
                "The request before it"
            };
            let start = one_line(&self.start_of(behind, small));
            let line = format!("{label}: \"{start}\"{}", behind.cite());
            self.page.line(
                Need::Urgent,
                Line::prose(line)
                    .cited(behind.line)
                    .about(Some(Topic::UsersMessage)),
            );
        }

        if turn.was_woken {
            let cause = match &turn.prompted_by {
                Some(from) => format!("after a message from {from}"),
                None => "when a background job reported".to_owned(),
            };
            let line = format!(
                "The agent ended its turn on it. What did not end is the work that it went on with {cause}."
            );
            self.page.line(Need::High, line);
        }

        let deeds = deeds(session);
        // A finished turn's reply says what was done.
        let is_news = turn.state != State::Finished && has_old_and_new_edits(session);
        if !deeds.is_empty() && (self.is_briefing || is_news) {
            self.page
                .line(Need::High, format!("Since then: {}.", deeds.join("; ")));
        }
        if let Some(stop) = stop(session) {
            self.page.line(Need::Urgent, stop);
        }
    }
}

/// Whether files were edited both before and after the last request. Otherwise the later sections
/// already say what the agent has done since.
fn has_old_and_new_edits(session: &Session) -> bool {
    let mut edits = session.files_edited.iter().filter(|edit| !edit.is_aside);
    edits.clone().any(|edit| edit.is_of_last_turn) && edits.any(|edit| !edit.is_of_last_turn)
}

/// What the agent has done since the last request.
fn deeds(session: &Session) -> Vec<String> {
    let mut deeds = Vec::new();
    let edits = session
        .files_edited
        .iter()
        .filter(|edit| edit.is_of_last_turn && !edit.is_aside);
    let mut names: Vec<_> = edits.map(|edit| edit.name()).collect();
    names.dedup();
    if !names.is_empty() {
        deeds.push(format!(
            "edited {}",
            some_of(names.iter().map(|name| ctx_text::brief(name, 60)), 4)
        ));
    }
    let has_run =
        |check: &&crate::session::Check| check.is_of_last_turn && check.status != Outcome::Unknown;
    let checks: Vec<_> = session.checks.iter().filter(has_run).collect();
    if !checks.is_empty() {
        deeds.push(format!(
            "ran {}",
            some_of(checks.iter().map(|check| code(&check.command.brief(50))), 2)
        ));
    }
    let commits = session
        .commits
        .iter()
        .filter(|commit| commit.is_of_last_turn)
        .count();
    if commits > 0 {
        deeds.push(format!("made {}", count(commits, "commit")));
    }
    deeds
}

/// Where and why the turn stopped, if it did.
fn stop(session: &Session) -> Option<Line> {
    let turn = &session.turn;
    let by = turn.stopped_by.as_ref().map(|cause| format!(" by {cause}"));
    let Some(call) = &turn.stopped_in else {
        return by.map(|by| Line::prose(Span::label(Tone::Failure, "Stopped")) + by);
    };
    // The agent's own `ctx remember` is a call with no result yet.
    if session.is_own && call.contains("ctx ") {
        return None;
    }
    let verb = if turn.state == State::Running {
        Span::from("Last seen in")
    } else {
        Span::label(Tone::Failure, "Stopped during")
    };
    let by = by.map(|by| format!(",{by}")).unwrap_or_default();
    let call = command(call, if call.starts_with("mcp__") { 90 } else { 200 });
    let line = Line::prose(verb) + " " + call + cite(turn.stopped_in_line) + by;
    Some(line.cited(turn.stopped_in_line))
}
