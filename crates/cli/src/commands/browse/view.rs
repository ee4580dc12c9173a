//! Draws a [`Browser`]. Only the items on the screen are laid out, however long a list is.

use ctx_readback::explore::{Fact, Row, Tone};
use ctx_sessions::State;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::{Line, Span, Text};

use super::state::{Browser, Position};

const HELP: [(&str, &str); 12] = [
    ("↑ ↓, j k", "Move by one line"),
    ("PgUp PgDn", "Move by one screen"),
    ("Home End, g G", "Go to the start or the end"),
    ("/", "Search the list and the transcripts as you type"),
    (
        "Enter",
        "Open the session, or the transcript at a fact's line",
    ),
    ("Tab", "Switch between the readback and the timeline"),
    ("Esc", "Go back, or clear the search"),
    ("r", "Resume the session in its agent"),
    (
        "d",
        "Dismiss the session from `ctx status`, or bring it back",
    ),
    (
        "c",
        "Copy the line, or in the list the command that recovers it",
    ),
    ("?", "Show these keys"),
    ("q, Ctrl-C", "Quit"),
];

const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);
const DIM: Style = Style::new().add_modifier(Modifier::DIM);

/// `text` with nothing in it that a terminal would obey.
fn safe(text: &str) -> String {
    ctx_text::clean(text).replace(char::is_control, " ")
}

fn span(text: &str, style: Style) -> Span<'static> {
    Span::styled(safe(text), style)
}

fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Heading => BOLD.fg(Color::Blue),
        Tone::Request => Style::new().fg(Color::Cyan),
        Tone::Failure => Style::new().fg(Color::Red),
        Tone::Commit => Style::new().fg(Color::Green),
        Tone::Aside => DIM,
    }
}

pub(super) fn draw(frame: &mut Frame, browser: &mut Browser, has_color: bool) {
    let foot = wrapped(&footer(browser), frame.area().width.into(), "");
    let heights = [
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(foot.len().min(3) as u16),
    ];
    let [top, body, bottom] = Layout::vertical(heights).areas(frame.area());
    browser.page_height = usize::from(body.height / 2).max(1);

    let lines = if browser.shows_help {
        let line = |(keys, what): (&str, &str)| {
            Line::from(vec![
                span(&format!("{keys:16}"), BOLD),
                span(what, Style::new()),
            ])
        };
        HELP.map(line).to_vec()
    } else if let Some(page) = browser.opened.as_mut().map(super::state::Opened::page) {
        let (facts, cursor) = (&page.facts, page.position.cursor);
        window(&mut page.position, facts.len(), body, |place| {
            fact_lines(&facts[place], place == cursor, body)
        })
    } else {
        list(browser, body)
    };
    frame.render_widget(header(browser), top);
    frame.render_widget(Text::from(lines), body);
    let style = if browser.notice.is_some() { BOLD } else { DIM };
    frame.render_widget(Text::styled(foot.join("\n"), style), bottom);
    if !has_color {
        for cell in &mut frame.buffer_mut().content {
            cell.fg = Color::Reset;
        }
    }
}

/// The lines of the items that fit into `area`, after scrolling so that the chosen one is among them.
fn window(
    position: &mut Position,
    count: usize,
    area: Rect,
    lines_of: impl Fn(usize) -> Vec<Line<'static>>,
) -> Vec<Line<'static>> {
    let height = usize::from(area.height);
    if count == 0 {
        return Vec::new();
    }
    let (mut top, mut used) = (position.cursor, lines_of(position.cursor).len());
    while top > position.top {
        used += lines_of(top - 1).len();
        if used > height {
            break;
        }
        top -= 1;
    }
    position.top = top;
    (top..count).flat_map(lines_of).take(height).collect()
}

fn wrapped(text: &str, width: usize, indent: &str) -> Vec<String> {
    let options = crate::wrap::options(width)
        .break_words(true)
        .subsequent_indent(indent);
    textwrap::wrap(&safe(text), options)
        .into_iter()
        .map(String::from)
        .collect()
}

fn chosen_if(is_chosen: bool, line: Line<'static>) -> Line<'static> {
    if is_chosen {
        line.patch_style(Modifier::REVERSED)
    } else {
        line
    }
}

fn fact_lines(fact: &Fact, is_chosen: bool, area: Rect) -> Vec<Line<'static>> {
    let lines = wrapped(&fact.text, area.width.into(), "  ").into_iter();
    lines
        .map(|line| {
            chosen_if(
                is_chosen,
                Line::styled(format!("{line:1}"), style_of(fact.tone)),
            )
        })
        .collect()
}

fn list(browser: &mut Browser, area: Rect) -> Vec<Line<'static>> {
    if browser.shown.is_empty() {
        let why = match (browser.sessions.rows.is_empty(), browser.is_searching) {
            (true, _) => "No agent has a session on this machine.",
            (false, true) => "Searching the transcripts…",
            (false, false) => "No session has these words.",
        };
        return vec![Line::from(why)];
    }
    let mut position = browser.position;
    let row_at = |place: usize| &browser.sessions.rows[browser.shown[place]];
    let lines_of = |place: usize| {
        let row = row_at(place);
        let starts_project = place == 0 || row_at(place - 1).project != row.project;
        let mut lines = Vec::from_iter(starts_project.then(|| project_line(browser, row)));
        lines.push(chosen_if(
            place == browser.position.cursor,
            row_line(browser, row, area.width.into()),
        ));
        let passage = browser.passages.get(&row.source.about.id);
        lines.extend(passage.map(|it| Line::from(span(&format!("    {}", it.snippet), DIM))));
        lines
    };
    let lines = window(&mut position, browser.shown.len(), area, lines_of);
    browser.position = position;
    lines
}

fn project_line(browser: &Browser, row: &Row) -> Line<'static> {
    let root = &browser.sessions.projects[row.project];
    let name = match root.strip_prefix(&browser.home) {
        Ok(rest) => format!("~/{}", rest.display()),
        Err(_) if root.as_os_str().is_empty() => "No known folder".to_owned(),
        Err(_) => root.display().to_string(),
    };
    Line::from(span(&name, style_of(Tone::Heading)))
}

fn state_of(row: &Row) -> (&'static str, Style) {
    match row.state {
        _ if row.is_dismissed => ("dismissed", DIM),
        State::Running => ("running", Style::new().fg(Color::Green)),
        State::Interrupted if row.is_open => ("interrupted", Style::new().fg(Color::Red)),
        State::Interrupted => ("closed", DIM),
        State::Finished if row.is_open => ("open work", Style::new().fg(Color::Yellow)),
        State::Finished => ("finished", DIM),
    }
}

fn row_line(browser: &Browser, row: &Row, width: usize) -> Line<'static> {
    let ((state, style), agent) = (state_of(row), row.source.agent().id);
    let local = browser.clock.zone.to_datetime(row.listed.ended);
    let form = if local.date() == browser.clock.today() {
        "%H:%M"
    } else {
        "%Y-%m-%d"
    };
    let when = local.strftime(form).to_string();
    let mut line = Line::from(vec![
        span(&format!("  {state:12}"), style),
        span(&format!("{when:11}{agent:8} "), DIM),
    ]);
    let caption = row.listed.caption(width.saturating_sub(line.width()));
    line.push_span(span(&caption, Style::new()));
    line
}

fn header(browser: &Browser) -> Line<'static> {
    let Some(opened) = &browser.opened else {
        let (shown, all) = (
            browser.shown.len(),
            ctx_text::count(browser.sessions.rows.len(), "session"),
        );
        let title = if browser.is_typing || !browser.words.is_empty() {
            let cursor = if browser.is_typing { "▏" } else { "" };
            let more = if browser.is_searching {
                ", searching…"
            } else {
                ""
            };
            format!("/{}{cursor} · {shown} of {all}{more}", browser.words)
        } else {
            format!("ctx · {all}")
        };
        return Line::from(span(&title, BOLD));
    };
    let row = &browser.sessions.rows[opened.row];
    let pages = match &opened.excerpt {
        Some((line, _)) => format!("[Line {line}]"),
        None if opened.shows_timeline => "Readback [Timeline]".to_owned(),
        None => "[Readback] Timeline".to_owned(),
    };
    let (agent, id) = (
        row.source.agent().name,
        ctx_step::short_id(&row.source.about.id),
    );
    Line::from(span(
        &format!("{pages} · {agent} {id} · {}", state_of(row).0),
        BOLD,
    ))
}

fn footer(browser: &Browser) -> String {
    let keys = match &browser.opened {
        _ if browser.shows_help => "Any key goes back.",
        Some(_) => "Enter cited line · Tab switch · Esc back · r resume · c copy · ? keys",
        None if browser.is_typing => "Type to search · ↑↓ move · Enter open · Esc clear",
        None => "Enter open · / search · r resume · d dismiss · c copy · ? keys · q quit",
    };
    browser.notice.clone().unwrap_or_else(|| keys.to_owned())
}
