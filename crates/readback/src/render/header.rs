//! Which session a readback is of, and which others the reader should know of.

use ctx_step::short_id;
use ctx_text::document::{Line, Span};
use ctx_text::marker::NOTICE;
use ctx_text::shell::Suggestion;
use ctx_text::{brief, count};

use super::{Renderer, by_place};
use crate::session::Session;
use ctx_sessions::choice::{Sign, Stray};
use ctx_sessions::roots::Place;
use ctx_text::layout::Need;

/// No more of the other sessions than this get a line of their own.
pub(crate) const MAX_OTHERS: usize = 4;

/// Names a session that may be the project's, without any of its words.
pub(super) fn stray_line(stray: &Stray) -> Line {
    let id = brief(short_id(&stray.id), 60);
    let folder = brief(&stray.folder, 300);
    let line = Line::item(format!("{} {id} ran in {folder}", stray.agent));
    let (lead, adopted) = match &stray.sign {
        Sign::FormerFolder => (", which is gone. If that was this project, ", &stray.folder),
        Sign::Container(mount) => (". If that is this project's container, ", mount),
        Sign::Edits => {
            let show = Suggestion::new("ctx remember --session").word(short_id(&stray.id));
            return line + ", and edited files here. " + show + " recovers it.";
        }
    };
    line + lead + Suggestion::new("ctx session adopt").word(adopted) + " brings its sessions here."
}

impl Renderer<'_> {
    /// A briefing names only the command that shows the rest.
    pub(super) fn header(&mut self) {
        let Some(session) = self.session else {
            return self.page.line(Need::Essential, NOTICE);
        };
        let mut names = Vec::new();
        if !session.id.is_empty() || session.platform.is_none() {
            names.push(format!("{} {}", session.agent_name, session.short_id()));
        }
        names.extend(
            session
                .platform
                .as_deref()
                .map(ctx_sessions::chat::platform_name),
        );
        let name = format!("{NOTICE} {}", names.join(" · "));

        let mut parts = vec![match &session.title {
            Some(title) => format!("{name} \"{}\"", title.brief(80)),
            None => name.clone(),
        }];
        parts.extend(session.channel.iter().map(|channel| brief(channel, 100)));
        parts.extend(self.period(session));
        if session.compactions > 0 {
            parts.push(count(session.compactions, "compaction"));
        }
        self.page
            .forms([(Need::Essential, name), (Need::Urgent, parts.join(" · "))]);

        if !self.is_briefing {
            self.legend(session);
        }
        self.provenance(session);
    }

    fn legend(&mut self, session: &Session) {
        let request = session.turn.last_request.as_ref();
        let show = session.show.clone();
        let mut legend = match request.map(|it| (it.quote.line, &it.quote.message)) {
            Some((Some(line), _)) => {
                Line::prose(format!("L{line} is a line: ")) + show.then(&format!("--line {line}"))
            }
            Some((None, Some(id))) => {
                Line::prose(format!("The last request is message {id}. All of it: ")) + show
            }
            _ => Line::prose("All of it: ") + show,
        };
        if let Some(search) = &session.search {
            legend = legend + ". To find more: " + search.clone();
        }
        self.page.line(Need::Urgent, legend);
    }

    fn period(&self, session: &Session) -> Option<String> {
        let (clock, end) = (&self.readback.clock, session.ended?);
        let start = session.started.unwrap_or(end);
        let (from, to) = (clock.show(start), clock.show_after(start, end));
        let span = if from.ends_with(&to) {
            from
        } else {
            format!("{from}–{to}")
        };
        Some(format!("{span}, {}", clock.ago(end)))
    }

    /// Says so if the choice of session is not the obvious one.
    fn provenance(&mut self, session: &Session) {
        match &session.place {
            Place::Worktree(root) => {
                let root = brief(&root.to_string_lossy(), 160);
                self.page.line(
                    Need::Urgent,
                    format!("From another worktree of this repository: {root}"),
                );
            }
            Place::Elsewhere if session.channel.is_none() => {
                let (first, last) = (session.folder.as_deref(), &session.last_folder);
                let mut folder = brief(first.unwrap_or_default(), 160);
                if first.is_some_and(|first| {
                    ctx_shell::is_absolute(last)
                        && !ctx_shell::is_within(last, &ctx_shell::resolve("", first))
                }) {
                    folder += &format!(", and last in {}", last.brief(160));
                }
                self.page.line(
                    Need::High,
                    format!("It ran outside this project, in {folder}"),
                );
            }
            _ => {}
        }
        if let Some((root, branch)) = &session.worked_in {
            let branch = branch.as_ref().map(|it| format!(", on {}", brief(it, 100)));
            let branch = branch.unwrap_or_default();
            let line = format!(
                "Its last edit is in the worktree {}{branch}",
                brief(root, 160)
            );
            self.page.line(Need::Urgent, line);
        }
        if let Some(id) = &session.continues {
            let id = brief(short_id(id), 60);
            let line =
                format!("It has no request of its own, so session {id} before it is included.");
            self.page.line(Need::High, line);
        }
    }

    pub(super) fn other_sessions(&mut self) {
        let (others, clock) = (&self.readback.other_sessions, &self.readback.clock);
        self.page
            .section("Other sessions with open work", "session");
        for (place, other) in others.iter().take(MAX_OTHERS).enumerate() {
            let id = brief(short_id(&other.id), 60);
            let name = Line::item(format!("{} {id}, {}", other.row.agent, other.state.name()));
            let called = other.row.title.as_ref();
            let called = called.map(|title| format!(", \"{}\"", title.brief(60)));
            let branch = other
                .row
                .branch
                .as_ref()
                .map(|branch| format!(" on {}", branch.brief(60)));
            let show = Suggestion::new("ctx remember --session").word(&id);
            let details = format!(
                "{}, {}{} (",
                branch.unwrap_or_default(),
                clock.ago(other.row.ended),
                called.unwrap_or_default()
            );
            let full = name.clone() + details + show + ")";
            let need = by_place(place, &[Need::Urgent, Need::Urgent, Need::High]);
            self.page.forms([(need, name), (Need::High, full)]);
        }
        let rest = self.readback.undescribed_sessions.in_words();
        if let Some(more) = rest.filter(|_| !others.is_empty()) {
            let more = Line::item(format!("and {more} ("));
            self.page
                .line(Need::High, more + Span::code("ctx status") + ")");
        }

        self.page
            .section("Sessions that may be this project's", "session");
        for stray in &self.readback.possible_sessions {
            self.page.line(Need::Urgent, stray_line(stray));
        }
    }
}
