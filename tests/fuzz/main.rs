//! The fuzz targets. `CTX_FUZZ` names one, and `run` beside this file sets it.
//!
//! A target passes if nothing panics, hangs or runs out of memory, and its own assertions hold.

#![no_main]

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ctx_store::{Store, closeout::Closeout, handover::Handover, kb::ledger};
use ctx_text::Clean;
use ctx_transcript::Source;
use rusqlite::{params_from_iter, types::Value};

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("CTX_FUZZ").expect("CTX_FUZZ names the target"));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    match TARGET.as_str() {
        // A file's content picks its decoder, so its seeds decide which agents are tried.
        "lines" => transcript(&written("session.jsonl", data)),
        "database" => transcript(&database(&text)),
        "aider" => transcript(&written(".aider.chat.history.md", data)),
        "amp" => transcript(&written("T-1.json", data)),
        "cline" => transcript(&written("1.messages.json", data)),
        "cline-task" => transcript(&written("1/api_conversation_history.json", data)),
        "continue" => transcript(&written("sessions/1.json", data)),
        "copilot-chat" => transcript(&written("chatSessions/1.jsonl", data)),
        "shell" => shell(&text),
        "front-matter" => front_matter(&text),
        "ledger" => drop(ledger::parse(&Store::new(Path::new("/nowhere")), &text)),
        "export" => export(&written("export.json", data)),
        "redaction" => redaction(&text),
        other => panic!("there is no target {other}"),
    }
});

/// A path in a folder of this process's own, at which there is no file.
fn scratch(name: &str) -> PathBuf {
    let path = std::env::temp_dir().join(format!("ctx-fuzz-{}/{name}", std::process::id()));
    let folder = path.parent().expect("the path has a folder");
    std::fs::create_dir_all(folder).expect("the temporary folder can be written");
    let _ = std::fs::remove_file(&path);
    path
}

fn written(name: &str, data: &[u8]) -> PathBuf {
    let path = scratch(name);
    std::fs::write(&path, data).expect("the temporary folder can be written");
    path
}

/// The database that `text` describes. A line such as `#threads id data` starts a table, and each
/// line after it is a row, with tabs between its values. What SQLite refuses is left out.
fn database(text: &str) -> PathBuf {
    let path = scratch("sessions.db");
    let db = rusqlite::Connection::open(&path).expect("the temporary folder can be written");
    let setup = "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; BEGIN";
    db.execute_batch(setup).expect("the set-up is fixed");
    let mut insert = String::new();
    for line in text.lines() {
        if let Some(heading) = line.strip_prefix('#') {
            let quoted = |name: &str| format!("\"{}\"", name.replace('"', ""));
            let mut names = heading.split(' ').map(quoted);
            let table = names.next().unwrap_or_default();
            let columns: Vec<_> = names.collect();
            let _ = db.execute(&format!("CREATE TABLE {table} ({})", columns.join(",")), []);
            let slots = vec!["?"; columns.len()].join(",");
            insert = format!("INSERT INTO {table} VALUES ({slots})");
        } else {
            let _ = db.execute(&insert, params_from_iter(line.split('\t').map(value)));
        }
    }
    let _ = db.execute_batch("COMMIT");
    path
}

fn value(cell: &str) -> Value {
    match cell.parse() {
        Ok(number) => Value::Integer(number),
        Err(_) if cell.is_empty() => Value::Null,
        Err(_) => Value::Text(cell.to_owned()),
    }
}

/// Both folds of a session's steps: the digest, and owned steps.
fn transcript(path: &Path) {
    for source in Source::open(path).unwrap_or_default() {
        if let Ok((folded, _)) = ctx_sessions::catalog::Fold::of(&source).run(None) {
            folded.digest.outline();
        }
        drop(source.steps(&mut |step| drop(ctx_step::OwnedStep::of(&step))));
    }
}

/// The command line ends at the first blank line, and the rest is its output.
fn shell(text: &str) {
    let (line, output) = text.split_once("\n\n").unwrap_or((text, ""));
    let commands = ctx_shell::parse(&Clean::new(line), "/shop");
    for succeeded in [true, false] {
        let signs = ctx_shell::Signs::of(output);
        let verdicts = ctx_shell::verdicts(&commands, succeeded, &signs);
        assert_eq!(verdicts.len(), commands.len());
    }
    ctx_shell::error_line(&Clean::new(output));
}

fn front_matter(text: &str) {
    drop(Handover::parse("20260304T100000Z-a.md", text));
    drop(Closeout::parse("20260304T100000Z-ask-closeout.md", text));
}

fn export(path: &Path) {
    if let Ok(export) = ctx_channel::Export::at(path, &jiff::tz::TimeZone::UTC) {
        drop(export.scan(&mut |_| true, &mut |_, _| {}));
    }
}

/// No escape is left, and a token is hidden whatever text stands around it.
fn redaction(text: &str) {
    const BODY: &str = "q7Zk2mVbq7Zk2mVbq7Zk2mVbq7Zk2mVbq7Zk";
    assert!(!Clean::new(text).contains('\x1b'));

    let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let planted = Clean::new(&format!("{before}\nghp_{BODY}\n{after}"));
    assert!(!planted.contains(BODY) || text.contains(&BODY[..8]));
}
