//! The fuzz targets. `CTX_FUZZ` names one, and `run` beside this file sets it.
//!
//! A target passes if nothing panics, hangs or runs out of memory, and its own assertions hold.

#![no_main]

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ctx_store::{Store, closeout::Closeout, handover::Handover, kb::ledger};
use ctx_text::Clean;
use ctx_transcript::Source;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("CTX_FUZZ").expect("CTX_FUZZ names the target"));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    match TARGET.as_str() {
        // A file's content picks its decoder, so these differ only in their seeds.
        "claude" | "codex" | "gemini" | "pi" => transcript(&written("session.jsonl", data)),
        "opencode" => transcript(&opencode_database(&text)),
        "openclaw" => transcript(&openclaw_database(&text)),
        "shell" => shell(&text),
        "front-matter" => front_matter(&text),
        "ledger" => drop(ledger::parse(&Store::new(Path::new("/nowhere")), &text)),
        "export" => export(&written("export.json", data)),
        "redaction" => redaction(&text),
        other => panic!("there is no target {other}"),
    }
});

/// A path of this process's own, at which there is no file.
fn scratch(name: &str) -> PathBuf {
    let path = std::env::temp_dir().join(format!("ctx-fuzz-{}-{name}", std::process::id()));
    let _ = std::fs::remove_file(&path);
    path
}

fn written(name: &str, data: &[u8]) -> PathBuf {
    let path = scratch(name);
    std::fs::write(&path, data).expect("the temporary folder can be written");
    path
}

/// A database with `tables`, into which `insert` has put each line of `text` with its number.
fn database(tables: &str, insert: impl Fn(usize) -> &'static str, text: &str) -> PathBuf {
    let path = scratch("sessions.db");
    let db = rusqlite::Connection::open(&path).expect("the temporary folder can be written");
    let setup = format!("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; {tables}");
    db.execute_batch(&setup).expect("the tables are fixed");
    for (number, line) in text.lines().enumerate() {
        let row = (number as i64, line);
        db.execute(insert(number), row).expect("any text is a row");
    }
    path
}

/// The lines are in turn a message and its part.
fn opencode_database(text: &str) -> PathBuf {
    let tables = "CREATE TABLE session(id, parent_id, directory, time_updated);
        CREATE TABLE message(id, session_id, time_created, data);
        CREATE TABLE part(id, message_id, session_id, time_created, data);
        INSERT INTO session VALUES ('s', NULL, '/shop', 1772614800000)";
    let insert = |number| match number % 2 {
        0 => "INSERT INTO message VALUES (?1, 's', 1772614800000 + ?1, ?2)",
        _ => "INSERT INTO part VALUES (?1, ?1 - 1, 's', NULL, ?2)",
    };
    database(tables, insert, text)
}

fn openclaw_database(text: &str) -> PathBuf {
    let tables = "CREATE TABLE session_windows(session_id, session_key);
        CREATE TABLE transcript_events(session_id, seq, event_json, event_zstd, created_at);
        INSERT INTO session_windows VALUES ('s', 'agent:main:main')";
    let insert = |_| "INSERT INTO transcript_events VALUES ('s', ?1, ?2, NULL, 1772614800000)";
    database(tables, insert, text)
}

/// Both folds of a session's steps: the digest, and the conversation.
fn transcript(path: &Path) {
    for source in Source::open(path).unwrap_or_default() {
        if let Ok((folded, _)) = ctx_catalog::Fold::of(&source).run(None) {
            folded.digest.outline();
        }
        drop(source.read_whole());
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
