//! `ctx session keep`.

use std::fs;

use serde_json::Value;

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

    Claude::new("aaaa1111", "09:00").user("Hi.").save(&sandbox);
    assert_has(
        &sandbox.line("session keep aaaa1111").ok(),
        &["the earlier copy stays"],
    );

    let later = zstd::encode_all(&b"{\"format\":2}\n"[..], 1).unwrap();
    fs::write(path, &later).unwrap();
    assert_has(
        &sandbox.line("session keep aaaa1111").fails(1),
        &["needs a newer ctx"],
    );
    assert_eq!(fs::read(path).unwrap(), later);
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
