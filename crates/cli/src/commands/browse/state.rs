//! What is on the screen, and what each key does to it. Nothing here reads a file.

use std::collections::HashMap;
use std::path::PathBuf;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ctx_readback::explore::{Fact, Row, Sessions, Tone};
use ctx_text::time::Clock;

use super::search::{Found, Passage};

/// What a key asks of the world. A number is a session's place in the rows.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Request {
    Quit,
    Search(String),
    Open(usize),
    /// Show this line of the session.
    Jump(usize, usize),
    Resume(usize),
    Dismiss(usize),
    Copy(String),
}

/// The chosen item of a list, and the first one on the screen.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub cursor: usize,
    pub top: usize,
}

#[derive(Default)]
pub(super) struct Page {
    pub facts: Vec<Fact>,
    pub position: Position,
}

/// A session that is being read.
pub(super) struct Opened {
    pub row: usize,
    pub readback: Page,
    pub timeline: Page,
    pub shows_timeline: bool,
    /// A cited line and what surrounds it, on top of either page.
    pub excerpt: Option<(usize, Page)>,
}

impl Opened {
    pub(super) fn page(&mut self) -> &mut Page {
        match &mut self.excerpt {
            Some((_, page)) => page,
            None if self.shows_timeline => &mut self.timeline,
            None => &mut self.readback,
        }
    }
}

pub(super) struct Browser {
    pub sessions: Sessions,
    pub clock: Clock,
    pub home: PathBuf,
    /// The places of the rows that the search lets through.
    pub shown: Vec<usize>,
    pub position: Position,
    pub words: String,
    pub is_typing: bool,
    /// The transcripts have not been searched for the words yet.
    pub is_searching: bool,
    pub passages: HashMap<String, Passage>,
    pub opened: Option<Opened>,
    pub shows_help: bool,
    /// What the last key did, or why it could not.
    pub notice: Option<String>,
    /// How many lines a page key moves.
    pub page_height: usize,
}

impl Browser {
    pub(super) fn new(sessions: Sessions, clock: Clock, home: PathBuf) -> Self {
        Self {
            shown: (0..sessions.rows.len()).collect(),
            sessions,
            clock,
            home,
            position: Position::default(),
            words: String::new(),
            is_typing: false,
            is_searching: false,
            passages: HashMap::new(),
            opened: None,
            shows_help: false,
            notice: None,
            page_height: 1,
        }
    }

    /// The session that the keys act on.
    fn chosen(&self) -> Option<usize> {
        let opened = self.opened.as_ref().map(|opened| opened.row);
        opened.or(self.shown.get(self.position.cursor).copied())
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Option<Request> {
        self.notice = None;
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            return (key.code == KeyCode::Char('c')).then_some(Request::Quit);
        }
        if std::mem::take(&mut self.shows_help) {
            return None;
        }
        match key.code {
            KeyCode::Char(_) | KeyCode::Backspace if self.is_typing => {
                return self.edit_words(key.code);
            }
            KeyCode::Char('q') => return Some(Request::Quit),
            KeyCode::Char('r') => return self.chosen().map(Request::Resume),
            KeyCode::Char('d') => return self.chosen().map(Request::Dismiss),
            KeyCode::Char('c') => return self.copy(),
            KeyCode::Enter | KeyCode::Right => return self.enter(),
            KeyCode::Esc | KeyCode::Left | KeyCode::Backspace => self.back(),
            KeyCode::Char('?') => self.shows_help = true,
            KeyCode::Char('/') => (self.opened, self.is_typing) = (None, true),
            KeyCode::Tab | KeyCode::BackTab => self.turn_page(),
            other => self.move_by_key(other),
        }
        None
    }

    fn move_by_key(&mut self, key: KeyCode) {
        let page = self.page_height as isize;
        let step = match key {
            KeyCode::Down | KeyCode::Char('j') => 1,
            KeyCode::Up | KeyCode::Char('k') => -1,
            KeyCode::PageDown | KeyCode::Char(' ') => page,
            KeyCode::PageUp => -page,
            KeyCode::End | KeyCode::Char('G') => isize::MAX,
            KeyCode::Home | KeyCode::Char('g') => isize::MIN,
            _ => return,
        };
        let (position, count) = match self.opened.as_mut().map(Opened::page) {
            Some(page) => (&mut page.position, page.facts.len()),
            None => (&mut self.position, self.shown.len()),
        };
        position.cursor = position
            .cursor
            .saturating_add_signed(step)
            .min(count.saturating_sub(1));
    }

    fn turn_page(&mut self) {
        if let Some(opened) = &mut self.opened {
            (opened.shows_timeline, opened.excerpt) = (!opened.shows_timeline, None);
        }
    }

    fn enter(&mut self) -> Option<Request> {
        self.is_typing = false;
        let Some(opened) = &mut self.opened else {
            return self.chosen().map(Request::Open);
        };
        let page = opened.page();
        let line = page
            .facts
            .get(page.position.cursor)
            .and_then(|fact| fact.line);
        if line.is_none() {
            self.notice = Some("This cites no line of the transcript.".to_owned());
        }
        Some(Request::Jump(opened.row, line?))
    }

    fn back(&mut self) {
        match &mut self.opened {
            Some(opened) if opened.excerpt.is_some() => opened.excerpt = None,
            Some(_) => self.opened = None,
            None => {
                (self.words, self.is_typing, self.is_searching) = (String::new(), false, false);
                self.filter();
            }
        }
    }

    /// The chosen line of a page, or in the list the command that recovers the session.
    fn copy(&mut self) -> Option<Request> {
        let id = &self.sessions.rows[self.chosen()?].source.about.id;
        let text = match self.opened.as_mut().map(Opened::page) {
            Some(page) => page.facts.get(page.position.cursor)?.text.to_string(),
            None => format!("ctx remember --session {}", ctx_text::shell_word(id)),
        };
        self.notice = Some(format!("Sent to the terminal's clipboard: {text}"));
        Some(Request::Copy(text))
    }

    fn edit_words(&mut self, key: KeyCode) -> Option<Request> {
        match key {
            KeyCode::Char(c) => self.words.push(c),
            _ => drop(self.words.pop()),
        }
        self.passages.clear();
        self.filter();
        self.position = Position::default();
        self.is_searching = self.words.trim().chars().count() > 1;
        self.is_searching
            .then(|| Request::Search(self.words.clone()))
    }

    /// Takes the answer of a search, unless the words have changed since.
    pub(super) fn add_found(&mut self, found: Found) {
        if found.words != self.words {
            return;
        }
        self.is_searching = false;
        match found.sessions {
            Ok(passages) => self.passages = passages,
            Err(error) => self.notice = Some(format!("{error:#}")),
        }
        self.filter();
    }

    fn is_match(&self, row: &Row, words: &[&str]) -> bool {
        let (source, project) = (&row.source, self.sessions.projects[row.project].file_name());
        let (project, branch) = (
            project.unwrap_or_default().display(),
            row.listed.branch.as_deref().unwrap_or_default(),
        );
        let text = format!(
            "{} {} {branch} {} {} {project}",
            row.listed.name,
            row.request,
            source.agent().id,
            source.about.id
        )
        .to_lowercase();
        self.passages.contains_key(&source.about.id) || words.iter().all(|word| text.contains(word))
    }

    /// A session that has the words in its title comes first, and then each by its best passage.
    fn rank(&self, row: &Row, words: &[&str]) -> (bool, usize) {
        let title = row
            .listed
            .title
            .as_deref()
            .unwrap_or_default()
            .to_lowercase();
        let passage = self.passages.get(&row.source.about.id);
        let is_in_title = words.iter().all(|word| title.contains(word));
        (!is_in_title, passage.map_or(usize::MAX, |it| it.rank))
    }

    /// A cursor that has been moved stays on its session, if that is still shown.
    fn filter(&mut self) {
        let (chosen, lower) = (
            self.shown.get(self.position.cursor).copied(),
            self.words.to_lowercase(),
        );
        let words: Vec<_> = lower.split_whitespace().collect();
        if words.is_empty() {
            self.passages.clear();
        }
        let rows = self.sessions.rows.iter().enumerate();
        let mut shown: Vec<_> = rows
            .filter(|(_, row)| self.is_match(row, &words))
            .map(|(place, _)| place)
            .collect();
        shown.sort_by_cached_key(|place| self.rank(&self.sessions.rows[*place], &words));
        self.shown = shown;
        let chosen = chosen.filter(|_| self.position.cursor > 0 || words.is_empty());
        let cursor = self.shown.iter().position(|place| Some(*place) == chosen);
        self.position = Position {
            cursor: cursor.unwrap_or(0),
            top: 0,
        };
    }

    /// Shows a session. What a search found in it comes first.
    pub(super) fn open(&mut self, row: usize, mut readback: Vec<Fact>, timeline: Vec<Fact>) {
        if let Some(found) = self.passages.get(&self.sessions.rows[row].source.about.id) {
            let text = format!("Found: {} (L{})", found.snippet, found.line);
            readback.insert(0, Fact::new(&text, Tone::Request, Some(found.line)));
        }
        let page = |facts| Page {
            facts,
            ..Page::default()
        };
        self.opened = Some(Opened {
            row,
            readback: page(readback),
            timeline: page(timeline),
            shows_timeline: false,
            excerpt: None,
        });
    }

    /// Shows `facts` with the cursor on `line`, and a little of what led to it above.
    pub(super) fn show_excerpt(&mut self, facts: Vec<Fact>, line: usize) {
        const LEAD: usize = 3;
        let cursor = facts
            .iter()
            .position(|fact| fact.line >= Some(line))
            .unwrap_or(0);
        let position = Position {
            cursor,
            top: cursor.saturating_sub(LEAD),
        };
        if let Some(opened) = &mut self.opened {
            opened.excerpt = Some((line, Page { facts, position }));
        }
    }

    pub(super) fn toggle_dismissed(&mut self, place: usize) {
        let row = &mut self.sessions.rows[place];
        row.is_dismissed = !row.is_dismissed;
        let notice = if row.is_dismissed {
            "Dismissed; d brings it back."
        } else {
            "Brought back."
        };
        self.notice = Some(notice.to_owned());
    }
}
