//! Snapshots of the screen, for sessions that are read from a scratch home.

use crossterm::event::KeyCode;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::style::Color;
use serde_json::{Value, json};

use super::state::{Browser, Request};
use super::*;

fn transcript(folder: &std::path::Path) -> String {
    let user = |content: Value| json!({ "type": "user", "message": { "role": "user", "content": content } });
    let call = |id: &str, name: &str, input: Value| {
        let block = json!({ "type": "tool_use", "id": id, "name": name, "input": input });
        json!({ "type": "assistant", "message": { "role": "assistant", "content": [block] } })
    };
    let result = |id: &str, text: &str, failed: bool| {
        user(
            json!([{ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": failed }]),
        )
    };
    let rows = [
        user(json!(
            "Price the fares\u{1b}]0;title\u{7}, and keep the adult fare as it is for everybody who is over twelve."
        )),
        call("1", "Edit", json!({ "file_path": "fares.py" })),
        result("1", "ok", false),
        call("2", "Bash", json!({ "command": "git commit -am Fares" })),
        result("2", "[main 1a2b3c4] Fares", false),
        json!({ "type": "system", "subtype": "compact_boundary" }),
        call("3", "Bash", json!({ "command": "pytest" })),
        result("3", "Exit code 1\n\u{1b}[2JAssertionError: 600 != 0", true),
    ];
    let line = |(number, mut row): (usize, Value)| {
        (row["sessionId"], row["cwd"]) = (json!("aaaa1111"), json!(folder));
        row["timestamp"] = json!(format!("2026-03-04T09:0{number}:00Z"));
        format!("{row}\n")
    };
    rows.into_iter().enumerate().map(line).collect()
}

/// A browser with that session, and the session's readback and timeline.
fn browser(home: &std::path::Path) -> (Browser, [Vec<explore::Fact>; 2]) {
    let home = &ctx_files::path::real(home).unwrap();
    let (folder, sessions) = (home.join("ferry"), home.join(".claude/projects/ferry"));
    for folder in [&folder, &sessions] {
        std::fs::create_dir_all(folder).unwrap();
    }
    std::fs::write(sessions.join("aaaa1111.jsonl"), transcript(&folder)).unwrap();
    let clock = ctx_text::time::Clock {
        now: "2026-03-04T10:00:00Z".parse().unwrap(),
        zone: jiff::tz::TimeZone::UTC,
    };
    let context = ctx_sessions::Context {
        project: &Project::discover(&folder, home, None).unwrap(),
        homes: &ctx_transcript::Homes::new(home.clone(), []),
        clock: &clock,
        since: None,
        allow_private: false,
        access: None,
        deadline: None,
    };
    let sessions = Sessions::of_machine(context, &|_, _| {});
    let source = &sessions.rows[0].source;
    let pages = [
        explore::readback(context, source).unwrap(),
        explore::timeline(context, source).unwrap(),
    ];
    (Browser::new(sessions, clock.clone(), home.clone()), pages)
}

fn drawn(
    browser: &mut Browser,
    (width, height): (u16, u16),
    has_color: bool,
) -> Terminal<TestBackend> {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal
        .draw(|frame| view::draw(frame, browser, has_color))
        .unwrap();
    terminal
}

fn screen(browser: &mut Browser) -> String {
    drawn(browser, (80, 24), true).backend().to_string()
}

fn press(browser: &mut Browser, keys: &str) -> Option<Request> {
    keys.chars()
        .map(|key| browser.press(KeyCode::Char(key).into()))
        .last()?
}

#[test]
fn the_list_is_searched_and_acted_on() {
    let home = tempfile::tempdir().unwrap();
    let (mut browser, _) = browser(home.path());
    insta::assert_snapshot!("list", screen(&mut browser));
    assert_eq!(press(&mut browser, "r"), Some(Request::Resume(0)));
    assert_eq!(press(&mut browser, "d"), Some(Request::Dismiss(0)));
    assert_eq!(
        press(&mut browser, "c"),
        Some(Request::Copy("ctx remember --session aaaa1111".into()))
    );
    press(&mut browser, "?");
    insta::assert_snapshot!("keys", screen(&mut browser));

    assert_eq!(
        press(&mut browser, " /adul"),
        Some(Request::Search("adul".into()))
    );
    assert_eq!(browser.shown, [0]);
    press(&mut browser, "q");
    assert_eq!(
        (browser.shown.len(), browser.press(KeyCode::Enter.into())),
        (0, None)
    );
    browser.press(KeyCode::Esc.into());
    assert_eq!(browser.shown, [0]);
}

#[test]
fn a_fact_leads_to_its_line() {
    let home = tempfile::tempdir().unwrap();
    let (mut browser, [readback, timeline]) = browser(home.path());
    let cited = |start| {
        readback
            .iter()
            .find(|it| it.text.starts_with(start))
            .unwrap()
            .line
    };
    assert_eq!([cited("> Price"), cited("- Failing")], [Some(1), Some(8)]);
    browser.open(0, readback, timeline);
    insta::assert_snapshot!("readback", screen(&mut browser));
    browser.press(KeyCode::Tab.into());
    insta::assert_snapshot!("timeline", screen(&mut browser));

    press(&mut browser, "G");
    assert_eq!(
        browser.press(KeyCode::Enter.into()),
        Some(Request::Jump(0, 8))
    );
    jump(&mut browser, 0, 8).unwrap();
    insta::assert_snapshot!("line", screen(&mut browser));
}

#[test]
fn any_size_is_drawn_and_colour_can_be_off() {
    let home = tempfile::tempdir().unwrap();
    let (mut browser, [readback, timeline]) = browser(home.path());
    browser.open(0, readback, timeline);
    for size in [(0, 0), (1, 1), (3, 2), (20, 5), (200, 60)] {
        let terminal = drawn(&mut browser, size, false);
        let mut cells = terminal.backend().buffer().content.iter();
        assert!(cells.all(|cell| cell.fg == Color::Reset));
    }
}
