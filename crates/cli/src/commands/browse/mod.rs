//! The terminal interface. `state` turns keys into requests, `view` draws, and this file does what
//! is requested.

mod search;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod view;

use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use ctx_readback::explore;
use ctx_readback::explore::{Row, Sessions};
use ctx_sessions::Project;
use ratatui::crossterm::event::{Event, KeyEventKind};

use self::search::Searcher;
use self::state::{Browser, Request};
use self::terminal::Screen;
use super::resume::{self, Invocation};
use crate::app::App;

/// Look through your sessions in the terminal
///
/// It lists every project's sessions and searches them as you type. For each it shows the readback and a timeline, and
/// Enter opens the line behind any fact. `?` lists the keys.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ctx browse")]
pub(crate) struct Args {}

pub(super) fn run(app: &App) -> Result<ExitCode> {
    let has_terminal = app.ui.is_terminal() && std::io::stdin().is_terminal();
    ensure!(
        has_terminal && !app.ui.json && app.homes.variable("TERM") != Some("dumb"),
        ctx_text::Complaint::new("ctx browse needs a terminal").hint("use `ctx status` instead")
    );
    let (project, clock) = (app.project_with_warnings()?, app.clock()?);
    let context = app.context(&project, &clock);
    let sessions = crate::progress::shown("Reading sessions", |progress| {
        Sessions::of_machine(context, progress)
    });
    app.ui.warn_all(&sessions.warnings);

    let browser = Browser::new(sessions, clock, app.homes.home().to_owned());
    match interact(app, browser)? {
        Some(invocation) => resume::start(app, &invocation),
        None => Ok(ExitCode::SUCCESS),
    }
}

/// Returns the agent to start, if the user resumes a session. The terminal is restored when this returns, however it does.
fn interact(app: &App, mut browser: Browser) -> Result<Option<Invocation>> {
    let (mut screen, mut searcher) = (Screen::enter()?, Searcher::new(app.clone()));
    let has_color = app.ui.has_color();
    let mut is_stale = true;
    loop {
        if let Some(found) = searcher.found() {
            browser.add_found(found);
            is_stale = true;
        }
        if std::mem::take(&mut is_stale) {
            screen.draw(|frame| view::draw(frame, &mut browser, has_color))?;
        }
        let Some(event) = screen.next_event()? else {
            continue;
        };
        is_stale = true;
        let request = match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => browser.press(key),
            _ => None,
        };
        let done = match request {
            None => Ok(()),
            Some(Request::Quit) => return Ok(None),
            Some(Request::Search(words)) => searcher.ask(words),
            Some(Request::Copy(text)) => screen.copy(&text),
            Some(Request::Resume(row)) => match resumption(app, &browser, row) {
                Ok(invocation) => return Ok(Some(invocation)),
                Err(error) => Err(error),
            },
            Some(Request::Dismiss(row)) => dismiss(app, &mut browser, row),
            Some(Request::Open(row)) => open(app, &mut browser, row),
            Some(Request::Jump(row, line)) => jump(&mut browser, row, line),
        };
        if let Err(error) = done {
            browser.notice = Some(format!("{error:#}"));
        }
    }
}

/// The project that a session belongs to, or the current one if its folder is gone.
fn project_of(app: &App, browser: &Browser, row: &Row) -> Result<Project> {
    let own = app.project_at(&browser.sessions.projects[row.project]);
    own.or_else(|_| app.project())
}

fn open(app: &App, browser: &mut Browser, place: usize) -> Result<()> {
    let row = &browser.sessions.rows[place];
    let (project, clock) = (project_of(app, browser, row)?, app.clock()?);
    let context = app.context(&project, &clock);
    let readback = explore::readback(context, &row.source)?;
    let timeline = explore::timeline(context, &row.source)?;
    browser.open(place, readback, timeline);
    Ok(())
}

fn jump(browser: &mut Browser, place: usize, line: usize) -> Result<()> {
    let facts = explore::excerpt(&browser.sessions.rows[place].source, line)?;
    browser.show_excerpt(facts, line);
    Ok(())
}

fn dismiss(app: &App, browser: &mut Browser, place: usize) -> Result<()> {
    let row = &browser.sessions.rows[place];
    let (project, clock) = (project_of(app, browser, row)?, app.clock()?);
    let session = ctx_sessions::manage::Dismissal {
        id: row.source.about.id.clone(),
        ended: row.listed.ended,
    };
    ctx_sessions::manage::dismiss(app.context(&project, &clock), &[session], row.is_dismissed)?;
    browser.toggle_dismissed(place);
    Ok(())
}

fn resumption(app: &App, browser: &Browser, place: usize) -> Result<Invocation> {
    let row = &browser.sessions.rows[place];
    let args = resume::Args::of_session(row.source.about.id.clone());
    let invocation = resume::invocation(app, &project_of(app, browser, row)?, &args)?;
    invocation.program_path(app)?;
    Ok(invocation)
}
