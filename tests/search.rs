//! `ctx search` and `ctx index`.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::support::{CTX, Claude, Sandbox, assert_has, assert_lacks, token};

fn texts(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let found = sandbox.json(&[&["search"], args].concat());
    found["hits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|hit| hit["text"].as_str().unwrap().to_owned())
        .collect()
}

fn talk() -> Claude {
    Claude::new("aaaa1111", "09:00")
        .user("Why does parseTideTable drop the dead letters?")
        .ends("A letter that is dead is skipped.")
        .user("修复退款接口")
}

#[test]
fn words_match_by_stem_part_and_pair_and_phrases_in_order() {
    let sandbox = Sandbox::new();
    let path = talk()
        .fails("cargo test tides", "error: harbour closed")
        .save(&sandbox);
    sandbox.write(
        ".context/LEARNINGS.md",
        "# Learnings\n\n## Winches\n\nGrease them monthly.\n",
    );
    for (words, wanted) in [
        ("tide tables", "Why does"),
        ("skipping", "A letter"),
        ("退款", "修复"),
        ("harbour", "error: harbour"),
        ("winch", "## Winches"),
    ] {
        assert_has(&texts(&sandbox, &[words])[0], &[wanted]);
    }
    assert_eq!(texts(&sandbox, &["\"dead letter\""]).len(), 1);
    assert_eq!(
        texts(&sandbox, &["letters", "--role", "assistant"]),
        ["A letter that is dead is skipped."]
    );
    assert!(
        texts(&sandbox, &["letters", "--since", "1h"]).is_empty()
            && texts(&sandbox, &["letters", "--agent", "codex"]).is_empty()
    );
    let hit = &sandbox.json(&["search", "skipped"])["hits"][0];
    assert_eq!(json!([hit["path"], hit["line"]]), json!([path, 2]));
    assert_has(
        &sandbox.line("search skipped --context 1").ok(),
        &[
            "claude · assistant · 09:01 · `ctx session show aaaa1111 --line 2`\n  user: Why does",
            "  user: 修复",
        ],
    );
}

#[test]
fn the_newer_of_equals_wins_unless_a_date_is_named_and_other_projects_need_all() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "2026-01-10T09:00:00Z")
        .user("Paint the kiosk red.")
        .save(&sandbox);
    Claude::new("bbbb2222", "09:00")
        .user("Paint the kiosk tan.")
        .save(&sandbox);
    Claude::new("cccc3333", "10:00")
        .in_folder(sandbox.root.join("other"))
        .user("Paint the kiosk off.")
        .save(&sandbox);
    assert_eq!(
        texts(&sandbox, &["kiosk"]),
        ["Paint the kiosk tan.", "Paint the kiosk red."]
    );
    assert_eq!(
        texts(&sandbox, &["kiosk in January"])[0],
        "Paint the kiosk red."
    );
    assert_eq!(
        [
            texts(&sandbox, &["kiosk", "--all"]).len(),
            texts(&sandbox, &["kiosk", "--all", "--exact"]).len(),
            texts(&sandbox, &["kiosk", "--exact"]).len()
        ],
        [3, 3, 2]
    );
}

#[test]
fn exact_search_decodes_whatever_was_escaped_and_makes_no_index() {
    let sandbox = Sandbox::new();
    let path = talk()
        .calls("Read", json!({ "file_path": "a" }))
        .result("say \"É<b>\" C:\\tmp\nnext", false)
        .save(&sandbox);
    fs::write(
        &path,
        fs::read_to_string(&path)
            .unwrap()
            .replace('É', "\\u00c9")
            .replace('<', "\\u003c"),
    )
    .unwrap();
    for text in ["\"é<B>\" c:\\tmp", "tmp\nnext"] {
        assert_eq!(
            texts(&sandbox, &["--exact", text]),
            ["say \"É<b>\" C:\\tmp\nnext"]
        );
    }
    assert_eq!(
        texts(&sandbox, &["--exact", "dead", "--limit", "1"]),
        ["A letter that is dead is skipped."]
    );
    assert!(
        texts(&sandbox, &["--exact", "parentUuid"]).is_empty()
            && !sandbox.path("~/.cache").exists()
    );
}

#[test]
fn the_index_follows_appended_rewritten_and_deleted_files() {
    let sandbox = Sandbox::new();
    let path = talk().save(&sandbox);
    let first = sandbox.json(&["index"])["bytes_read"].as_u64().unwrap();
    talk().user("Grease the winch.").save(&sandbox);
    assert_eq!(
        sandbox.json(&["index"])["bytes_read"],
        path.metadata().unwrap().len() - first
    );
    assert_eq!(sandbox.json(&["search", "winch"])["hits"][0]["line"], 4);
    Claude::new("aaaa1111", "09:00")
        .user("Oil the winch. ".repeat(200))
        .save(&sandbox);
    assert_eq!(
        (
            texts(&sandbox, &["letters"]).len(),
            texts(&sandbox, &["winch"]).len()
        ),
        (0, 1)
    );
    let long = |word: &str| format!("{0}{word} {0}", "Oil the winch. ".repeat(900));
    Claude::new("aaaa1111", "09:00")
        .user(long("zebra"))
        .save(&sandbox);
    assert_eq!(texts(&sandbox, &["zebra"]).len(), 1);
    fs::rename(&path, sandbox.path("old")).unwrap();
    Claude::new("aaaa1111", "09:00")
        .user(long("xxxxx"))
        .ends("Done.")
        .save(&sandbox);
    assert!(texts(&sandbox, &["zebra"]).is_empty());
    fs::remove_file(path).unwrap();
    assert!(texts(&sandbox, &["winch"]).is_empty());
    assert_eq!(sandbox.json(&["index"])["passages"], 0);
}

/// The files of the index whose names start with `prefix`.
fn index_files(sandbox: &Sandbox, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(sandbox.path("~/.cache/ctx/index")).unwrap();
    entries
        .map(Result::unwrap)
        .filter(|entry| entry.file_name().to_str().unwrap().starts_with(prefix))
        .map(|entry| entry.path())
        .collect()
}

#[test]
fn many_updates_leave_few_files_and_rank_as_one_build_does() {
    let sandbox = Sandbox::new();
    let mut session = talk();
    for turn in 0..25 {
        let filler = "and the winch ".repeat(turn % 7);
        session = session.user(format!("Check buoy {turn} {filler}at high water."));
        session.save(&sandbox);
        sandbox.line("index").ok();
    }
    assert!(index_files(&sandbox, "segment-").len() < 10);

    let query = ["search", "--limit", "50", "winch \"high water\""];
    let merged = sandbox.json(&query);
    assert_eq!(merged["hits"].as_array().unwrap().len(), 25);
    sandbox.line("index --rebuild").ok();
    assert_eq!(sandbox.json(&query), merged);
}

/// All that the index has on the disk.
fn stored(sandbox: &Sandbox) -> String {
    let files = index_files(sandbox, "segment-").into_iter();
    let bytes: Vec<_> = files.flat_map(|file| fs::read(file).unwrap()).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Indexes a long session, and beside it a short one about a zebra, whose path is returned.
fn index_a_zebra_among_much_else(sandbox: &Sandbox) -> PathBuf {
    let long = (0..50).fold(talk(), |talk, turn| talk.user(format!("Turn {turn}.")));
    long.save(sandbox);
    let short = Claude::new("bbbb2222", "10:00").user("Sell the zebra.");
    let path = short.save(sandbox);
    // One thread puts both into one segment.
    let mut index = sandbox.command(CTX, &["index"]);
    let output = index.env("RAYON_NUM_THREADS", "1").output().unwrap();
    assert!(output.status.success());
    assert_eq!(index_files(sandbox, "segment-").len(), 1);
    assert_has(&stored(sandbox), &["zebra"]);
    path
}

#[test]
fn the_index_keeps_nothing_of_a_deleted_transcript_or_an_interrupted_update() {
    let sandbox = Sandbox::new();
    fs::remove_file(index_a_zebra_among_much_else(&sandbox)).unwrap();
    sandbox.write("~/.cache/ctx/index/segment-unnamed", "okapi");
    assert_eq!(texts(&sandbox, &["skipped"]).len(), 1);
    assert_lacks(&stored(&sandbox), &["zebra", "okapi"]);
}

#[test]
fn a_search_erases_words_that_were_cut_out_of_a_transcript() {
    let sandbox = Sandbox::new();
    index_a_zebra_among_much_else(&sandbox);
    let shorter = Claude::new("bbbb2222", "10:00").user("Sell it.");
    shorter.save(&sandbox);
    assert!(texts(&sandbox, &["zebra"]).is_empty());
    assert_lacks(&stored(&sandbox), &["zebra"]);
}

#[test]
fn a_word_that_is_overwritten_in_a_growing_transcript_is_forgotten() {
    let sandbox = Sandbox::new();
    // The word is in the middle of a file that is too long to be sampled whole.
    let padding = json!({"type": "padding", "text": "x".repeat(3 << 20)});
    let session = |word: &str| {
        let start = talk().row(padding.clone());
        let middle = start.user(format!("The safe opens with {word}."));
        middle.row(padding.clone()).ends("Noted.")
    };
    session("marzipan").save(&sandbox);
    assert_has(&texts(&sandbox, &["safe"])[0], &["marzipan"]);
    assert_has(&sandbox.remember(), &["marzipan"]);

    session("xxxxxxxx").user("Now the shelves.").save(&sandbox);
    assert_eq!(
        texts(&sandbox, &["safe"]),
        ["The safe opens with xxxxxxxx."]
    );
    assert_lacks(&stored(&sandbox), &["marzipan"]);
    assert_lacks(&sandbox.remember(), &["marzipan"]);
}

#[test]
fn a_failure_behind_a_pipe_is_found_although_its_result_came_after_an_update() {
    let sandbox = Sandbox::new();
    let running = talk().calls("Bash", json!({"command": "pytest 2>&1 | tail -3"}));
    running.save(&sandbox);
    assert_eq!(texts(&sandbox, &["pytest"]), ["pytest 2>&1 | tail -3"]);

    let output = "FAILED test_tide.py::test_ebb - SlackError: too early\n1 failed in 0.3s";
    let ended = running.result(output, false);
    ended
        .prints("cat old.log", "SlackError: long ago")
        .save(&sandbox);
    let errors = texts(&sandbox, &["SlackError"]);
    assert_eq!(errors.len(), 1);
    assert_has(&errors[0], &["too early"]);
    let passages = sandbox.json(&["index"])["passages"].clone();
    assert_eq!(sandbox.json(&["index", "--rebuild"])["passages"], passages);
}

#[test]
fn an_old_session_that_grows_is_indexed_once() {
    let sandbox = Sandbox::new();
    talk().save(&sandbox);
    for n in 0..20 {
        let newer = Claude::new(format!("bbbb00{n:02}").leak(), "10:00");
        newer.user("Count the buoys.").save(&sandbox);
    }
    assert_eq!(sandbox.json(&["index"])["passages"], 23);
    talk().ends("The winch is greased.").save(&sandbox);
    assert_eq!(sandbox.json(&["index"])["passages"], 24);
    assert_eq!(texts(&sandbox, &["winch"]), ["The winch is greased."]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_stored_index_whole() {
    let sandbox = Sandbox::new();
    index_a_zebra_among_much_else(&sandbox);
    let new = Claude::new("cccc3333", "11:00").user("Feed the okapi.");
    new.save(&sandbox);
    let with_no_room = r#"trap '' XFSZ; ulimit -f 0; exec "$0" search okapi"#;
    let found = sandbox.run("sh", &["-c", with_no_room, CTX], "");
    assert_has(&found.ok(), &["Feed the okapi."]);
    assert_has(&stored(&sandbox), &["zebra"]);
    assert_eq!(sandbox.json(&["index"])["updated"], 1);
}

#[test]
fn a_damaged_busy_or_unwritable_index_costs_no_result() {
    let sandbox = Sandbox::new();
    talk().save(&sandbox);
    for damaged in ["manifest", "segment-"] {
        sandbox.line("index --rebuild").ok();
        fs::write(&index_files(&sandbox, damaged)[0], "junk").unwrap();
        assert_eq!(texts(&sandbox, &["skipped"]).len(), 1, "{damaged}");
        for twentieths in 0..20 {
            sandbox.line("index").ok();
            let file = &index_files(&sandbox, damaged)[0];
            let mut bytes = fs::read(file).unwrap();
            let place = bytes.len() * twentieths / 20;
            bytes[place] ^= 0x55;
            fs::write(file, bytes).unwrap();
            assert_eq!(
                texts(&sandbox, &["skipped"]),
                ["A letter that is dead is skipped."],
                "{damaged} at {place}"
            );
        }
    }
    let lock = fs::File::open(sandbox.path("~/.cache/ctx/index.lock")).unwrap();
    lock.lock().unwrap();
    talk().user("Skip the winch.").save(&sandbox);
    assert_eq!(
        (
            texts(&sandbox, &["skipped"]).len(),
            &sandbox.json(&["index"])["busy"]
        ),
        (2, &json!(true))
    );
    drop(lock);
    fs::remove_dir_all(sandbox.path("~/.cache")).unwrap();
    sandbox.write("~/.cache", "a file");
    assert_eq!(texts(&sandbox, &["skipped"]).len(), 2);
}

#[test]
fn a_secret_can_be_neither_seen_nor_guessed() {
    let sandbox = Sandbox::new();
    talk()
        .user(format!("Deploy with {}", token()))
        .save(&sandbox);
    assert_eq!(texts(&sandbox, &["deploy"]), ["Deploy with [REDACTED]"]);
    assert!(
        texts(&sandbox, &[&token()]).is_empty()
            && texts(&sandbox, &["--exact", &token()[..9]]).is_empty()
    );
    for entry in fs::read_dir(sandbox.path("~/.cache/ctx/index")).unwrap() {
        assert_lacks(
            &String::from_utf8_lossy(&fs::read(entry.unwrap().path()).unwrap()).to_lowercase(),
            &["zx9"],
        );
    }
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(
            &sandbox
                .path("~/.cache/ctx")
                .metadata()
                .unwrap()
                .permissions()
        ) & 0o77,
        0
    );
}
