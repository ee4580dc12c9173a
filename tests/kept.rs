//! `ctx session keep`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column, repository, token};

fn session() -> Claude {
    Claude::new("aaaa1111", "09:00")
        .user(format!(
            "Price the fares with {}. Never touch the adult fare.",
            token()
        ))
        .edits("fares.py")
        .compacts()
        .fails("pytest", "AssertionError: 600 != 0")
}

fn without_paths(mut session: Value) -> Value {
    session["path"].take();
    session
}

#[test]
fn a_kept_session_answers_as_its_transcript_did() {
    let sandbox = Sandbox::new();
    let transcript = session().save(&sandbox);
    let (before, shown) = (
        sandbox.session(),
        sandbox.line("session show aaaa1111 --line 7").ok(),
    );
    let kept = sandbox.json(&["session", "keep", "--all"]);
    let path = kept["sessions"][0]["path"].as_str().unwrap();
    let text = zstd::decode_all(fs::File::open(path).unwrap()).unwrap();
    assert_lacks(&String::from_utf8(text).unwrap(), &[&token()]);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).unwrap()) & 0o777,
        0o600
    );
    assert_eq!(
        column(&sandbox.json(&["session", "list"])["sessions"], "id"),
        ["aaaa1111"]
    );
    assert_has(&sandbox.line("session keep aaaa").ok(), &["already kept"]);

    fs::remove_file(transcript).unwrap();
    assert_eq!(without_paths(sandbox.session()), without_paths(before));
    let (_, conversation) = shown.split_once("###").unwrap();
    assert_has(
        &sandbox.line("session show aaaa1111 --line 7").ok(),
        &[conversation],
    );
    for line in [
        "search adult",
        "search --exact adult",
        "search --file fares.py",
    ] {
        assert_has(&sandbox.line(line).ok(), &["show aaaa1111"]);
    }
    assert_has(
        &sandbox.line("resume --print").ok(),
        &["claude '<ctx-recovered>"],
    );

    assert_has(
        &sandbox.line("session keep --list").ok(),
        &["aaaa1111", "1 session kept"],
    );
    assert_has(
        &sandbox.line("session keep --remove bbbb").fails(1),
        &["no kept session"],
    );
    sandbox.line("session keep --remove aaaa").ok();
    assert_eq!(sandbox.session(), Value::Null);
    assert_lacks(&sandbox.line("search adult").ok(), &["aaaa1111"]);
    sandbox.line("status").ok();
    let catalog = fs::read(sandbox.path("~/.cache/ctx/catalog.sqlite")).unwrap();
    assert_lacks(&String::from_utf8_lossy(&catalog), &["adult fare"]);
}

#[test]
fn a_copy_is_not_replaced_by_less_or_by_an_older_format() {
    let sandbox = Sandbox::new();
    session().save(&sandbox);
    let kept = sandbox.json(&["session", "keep"]);
    let path = kept["sessions"][0]["path"].as_str().unwrap();
    let whole = fs::read(path).unwrap();
    fs::write(path, &whole[..whole.len() - 9]).unwrap();
    sandbox.line("session keep").ok();
    assert_eq!(fs::read(path).unwrap(), whole);

    let mut shrunk = session();
    shrunk.rows.truncate(2);
    shrunk.save(&sandbox);
    assert_has(
        &sandbox.line("session keep aaaa1111").ok(),
        &["has shrunk, so the earlier copy stays"],
    );
    assert_eq!(fs::read(path).unwrap(), whole);

    let later = zstd::encode_all(&b"{\"format\":2}\n"[..], 1).unwrap();
    fs::write(path, &later).unwrap();
    session().save(&sandbox);
    assert_has(
        &sandbox.line("session keep aaaa1111").fails(1),
        &["needs a newer ctx"],
    );
    assert_eq!(fs::read(path).unwrap(), later);
}

fn rewritten(request: &str) -> Claude {
    Claude::new("aaaa1111", "09:30").user(request).ends("Done.")
}

fn sessions_with(sandbox: &Sandbox, word: &str) -> Vec<String> {
    column(&sandbox.json(&["search", word])["hits"], "session")
}

fn keep(sandbox: &Sandbox) -> PathBuf {
    let kept = sandbox.json(&["session", "keep", "aaaa1111"]);
    kept["sessions"][0]["path"].as_str().unwrap().into()
}

fn files_beside(path: &Path) -> usize {
    fs::read_dir(path.parent().unwrap()).unwrap().count()
}

#[test]
fn a_session_that_has_grown_has_one_copy() {
    let sandbox = Sandbox::new();
    session().save(&sandbox);
    keep(&sandbox);
    let transcript = session().user("Add night fares.").save(&sandbox);
    assert_eq!(sessions_with(&sandbox, "adult"), ["aaaa1111"]);
    assert_eq!(files_beside(&keep(&sandbox)), 1);
    fs::remove_file(transcript).unwrap();
    assert_eq!(sessions_with(&sandbox, "night"), ["aaaa1111"]);
}

#[test]
fn what_a_rewrite_dropped_stays_readable_until_it_is_removed() {
    let sandbox = Sandbox::new();
    session().save(&sandbox);
    let path = keep(&sandbox);
    rewritten(&"Add night fares. ".repeat(500)).save(&sandbox);
    assert_eq!(sessions_with(&sandbox, "adult"), ["earlier-1-aaaa1111"]);
    assert_has(
        &sandbox.line("session keep").ok(),
        &[
            "- earlier-1-aaaa1111",
            "1 session and 1 earlier version kept",
        ],
    );
    let transcript = rewritten("Add dogs.").save(&sandbox);
    keep(&sandbox);
    fs::remove_file(transcript).unwrap();

    assert_eq!(sessions_with(&sandbox, "adult"), ["earlier-1-aaaa1111"]);
    assert_eq!(sessions_with(&sandbox, "night"), ["earlier-2-aaaa1111"]);
    assert_eq!(sandbox.session()["last_request"]["text"], "Add dogs.");
    assert_lacks(&sandbox.line("status").ok(), &["earlier-"]);
    assert_has(
        &sandbox
            .line("session show earlier-1-aaaa1111 --line 1")
            .ok(),
        &["Never touch the adult fare."],
    );

    sandbox.line("session keep --remove earlier-2").ok();
    assert_eq!(files_beside(&path), 2);
    sandbox.line("session keep --remove aaaa").ok();
    assert_eq!(files_beside(&path), 0);
}

/// Replaces the opencode session `ses_1` by one with these requests.
fn save_rows(sandbox: &Sandbox, requests: &[&str], time: i64) -> PathBuf {
    let path = sandbox.write("~/.local/share/opencode/opencode.db", "");
    let db = rusqlite::Connection::open(&path).unwrap();
    db.execute_batch(
        "CREATE TABLE session(id, parent_id, directory, time_updated);
         CREATE TABLE message(id, session_id, time_created, data);
         CREATE TABLE part(id, message_id, session_id, time_created, data)",
    )
    .unwrap();
    let time = 1_772_614_800_000 + time;
    let session = "INSERT INTO session VALUES ('ses_1', NULL, ?1, ?2)";
    db.execute(session, (sandbox.project.to_str(), time))
        .unwrap();
    for (n, text) in requests.iter().enumerate() {
        let id = format!("m{n}");
        let message = r#"INSERT INTO message VALUES (?1, 'ses_1', ?2, '{"role":"user"}')"#;
        db.execute(message, (&id, time)).unwrap();
        let data = json!({ "type": "text", "text": text }).to_string();
        let part = "INSERT INTO part VALUES (?1, ?1, 'ses_1', ?2, ?3)";
        db.execute(part, (&id, time, data)).unwrap();
    }
    path
}

#[test]
fn work_after_an_undo_is_kept_beside_what_was_undone() {
    let sandbox = Sandbox::new();
    save_rows(&sandbox, &["Add fares.", "Add dogs.", "Add bikes."], 0);
    sandbox.line("session keep ses_1").ok();
    assert_has(&sandbox.line("session keep ses_1").ok(), &["already kept"]);

    save_rows(&sandbox, &["Add fares."], 1_000);
    assert_eq!(sandbox.session()["last_request"]["text"], "Add fares.");
    assert_eq!(sessions_with(&sandbox, "bikes"), ["earlier-1-ses_1"]);

    let database = save_rows(&sandbox, &["Add fares.", "Add cars."], 2_000);
    sandbox.line("session keep ses_1").ok();
    fs::remove_file(database).unwrap();
    assert_eq!(sandbox.session()["last_request"]["text"], "Add cars.");
    assert_eq!(sessions_with(&sandbox, "bikes"), ["earlier-1-ses_1"]);
}

#[test]
fn a_copy_stands_in_for_a_stump_until_that_holds_a_message() {
    let sandbox = Sandbox::new();
    let transcript = session().save(&sandbox);
    keep(&sandbox);
    let whole = fs::read_to_string(&transcript).unwrap();
    let bookkeeping = json!({ "type": "last-prompt", "sessionId": "aaaa1111" }).to_string();
    for stump in ["", &bookkeeping, whole.lines().next().unwrap()] {
        fs::write(&transcript, stump).unwrap();
        assert_has(&sandbox.remember(), &["600 != 0", "from a kept copy"]);
        assert_eq!(sessions_with(&sandbox, "adult"), ["aaaa1111"]);
    }
    rewritten("Add dogs.").save(&sandbox);
    assert_eq!(sandbox.session()["last_request"]["text"], "Add dogs.");
    assert_eq!(sessions_with(&sandbox, "adult"), ["earlier-1-aaaa1111"]);
}

#[test]
fn a_copy_that_is_cut_short_is_reported_and_can_be_removed() {
    let sandbox = Sandbox::new();
    let transcript = session().save(&sandbox);
    let path = keep(&sandbox);
    fs::remove_file(transcript).unwrap();
    let whole = fs::read(&path).unwrap();
    let text = String::from_utf8(zstd::decode_all(&*whole).unwrap()).unwrap();
    let first_lines: String = text.split_inclusive('\n').take(4).collect();
    fs::write(&path, zstd::encode_all(first_lines.as_bytes(), 1).unwrap()).unwrap();
    assert_has(&sandbox.remember(), &["adult fare", "cut short"]);
    assert_has(&sandbox.line("session keep aaaa").fails(1), &["cut short"]);

    for length in [whole.len() - 2, 10] {
        fs::write(&path, &whole[..length]).unwrap();
        let list = sandbox.json(&["session", "keep", "--list"]);
        assert_eq!(column(&list["sessions"], "id"), ["aaaa1111"]);
        assert_has(&list["warnings"].to_string(), &["cut short"]);
    }
    sandbox.line("session keep --remove aaaa").ok();
    assert!(!path.exists());
}

#[test]
fn what_a_killed_run_left_is_removed() {
    let sandbox = Sandbox::new();
    session().save(&sandbox);
    let path = keep(&sandbox);
    fs::copy(&path, path.with_file_name(".tmpAb12Cd")).unwrap();
    sandbox.line("session keep --remove aaaa").ok();
    assert_eq!(files_beside(&path), 0);
}

/// The model may change; what is written for it may not.
#[test]
fn format_1_is_written() {
    let sandbox = Sandbox::new();
    session().save(&sandbox);
    let text = zstd::decode_all(fs::File::open(keep(&sandbox)).unwrap()).unwrap();
    assert_has(
        &String::from_utf8(text).unwrap(),
        &[
            r#"{"format":1,"agent":"claude","about":{"id":"aaaa1111","#,
            r#""step":{"call":{"id":"call-5","tool":"Bash","action":{"Shell":"pytest"},"#,
            r#""step":{"result":{"call":"call-5","status":"Failed","#,
            r#""is_scripted":false,"coverage":{"records":7,"damaged":0,"cut":null}}}}"#,
        ],
    );
}

#[test]
fn format_1_opens() {
    let sandbox = Sandbox::new();
    let lines = fs::read(repository("tests/fixtures/kept-1.jsonl")).unwrap();
    sandbox.write(
        "~/.local/share/ctx/kept/-ferry/claude.aaaa1111.kept.zst",
        zstd::encode_all(&*lines, 1).unwrap(),
    );
    let readback = sandbox.line("remember --session aaaa1111").ok();
    assert_has(
        &readback,
        &[
            "Add a test for infants",
            "AssertionError: 600 != 0), L12",
            "Let infants ride free (L2)",
            "Transcript: whole",
        ],
    );
}
