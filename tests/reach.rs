//! Sessions that are found though they ran elsewhere, and git's own view of a project's history.

use std::path::Path;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column, lines};

const ASKED: &str = "Price the night fares.";

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn uri(path: &Path) -> String {
    format!(
        "file:///{}",
        text(path).replace('\\', "/").trim_start_matches('/')
    )
}

fn with_older_work() -> Sandbox {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "07:00")
        .user("Sort the piers.")
        .ends("Sorted.")
        .save(&sandbox);
    sandbox
}

#[test]
fn a_session_from_the_folder_above_is_named_only_if_it_edited_here() {
    let sandbox = with_older_work();
    let above = sandbox.project.parent().unwrap();
    for (id, file) in [
        ("bbbb2222", sandbox.path("fares.py")),
        ("cccc3333", above.join("other/fares.py")),
    ] {
        let session = Claude::new(id, "09:00").in_folder(above.to_owned());
        session.user(ASKED).edits(text(&file)).save(&sandbox);
    }
    for output in [sandbox.remember(), sandbox.line("status").ok()] {
        assert_has(&output, &["ctx remember --session bbbb2222"]);
        assert_lacks(&output, &["cccc3333", ASKED]);
    }
    assert_lacks(&sandbox.line("session list").ok(), &[ASKED]);

    sandbox.line("session dismiss bbbb2222").ok();
    assert_lacks(&sandbox.remember(), &["bbbb2222"]);
}

#[test]
fn a_session_from_the_dev_container_is_named_until_it_is_adopted() {
    let sandbox = with_older_work();
    sandbox.write(
        ".devcontainer.json",
        r#"{"workspaceFolder": "/inside/app"}"#,
    );
    let session = Claude::new("bbbb2222", "09:00").in_folder("/inside/app".into());
    session
        .user(ASKED)
        .edits("/inside/app/fares.py")
        .save(&sandbox);
    assert_has(
        &sandbox.remember(),
        &["bbbb2222", "ctx session adopt /inside/app"],
    );
    assert_lacks(&sandbox.remember(), &[ASKED]);
    sandbox.line("session adopt /inside/app").ok();
    assert_eq!(sandbox.session()["id"], "bbbb2222");
}

#[test]
fn a_chat_belongs_to_the_folder_of_its_window_that_it_edited() {
    let sandbox = Sandbox::new();
    let site = sandbox.write("~/site/index.html", "");
    let folders = json!({"folders": [{"path": "site"}, {"path": sandbox.project}]});
    let workspace = sandbox.write("~/all.code-workspace", folders.to_string());
    let storage = "~/.config/Code/User/workspaceStorage/w";
    let window = json!({"workspace": uri(&workspace)});
    sandbox.write(&format!("{storage}/workspace.json"), window.to_string());
    for (id, file) in [("ours", sandbox.path("fares.py")), ("theirs", site)] {
        let edit = json!({"kind": "textEditGroup", "uri": {"fsPath": file}});
        let chat =
            json!({"version": 3, "requests": [{"message": {"text": ASKED}, "response": [edit]}]});
        sandbox.write(
            &format!("{storage}/chatSessions/{id}.json"),
            chat.to_string(),
        );
    }
    let listed = sandbox.json(&["session", "list"]);
    assert_eq!(column(&listed["sessions"], "id"), ["ours"]);
}

#[test]
fn a_remote_windows_chat_belongs_to_the_repository_that_it_edited() {
    let sandbox = Sandbox::new();
    let edits = json!({"replacements": [{"filePath": sandbox.path("src/fares.py")}]});
    let events = [
        (
            "session.start",
            json!({"sessionId": "far", "vscodeVersion": "1.120.0"}),
        ),
        ("user.message", json!({"content": ASKED})),
        (
            "tool.execution_start",
            json!({"toolCallId": "a", "toolName": "multi_replace_string_in_file", "arguments": edits}),
        ),
    ];
    let rows = events.map(|(kind, data)| json!({"type": kind, "data": data, "id": kind}));
    let file =
        "~/.vscode-remote/data/User/workspaceStorage/w/GitHub.copilot-chat/transcripts/far.jsonl";
    sandbox.write(file, lines(rows));
    assert_eq!(sandbox.session()["id"], "far");
}

/// Cursor's database with one chat, whose folder only the index names.
fn cursors_database(sandbox: &Sandbox, settings: &str) -> Connection {
    let path = sandbox.write("~/.config/Cursor/User/globalStorage/state.vscdb", "");
    let db = Connection::open(path).unwrap();
    db.execute_batch(settings).unwrap();
    let header =
        json!({"composerId": "k1", "workspaceIdentifier": {"uri": {"fsPath": sandbox.project}}});
    let chat = json!({"conversation": [{"type": 1, "text": ASKED}], "lastUpdatedAt": 1_772_614_800_000_i64});
    for (table, key, value) in [
        (
            "ItemTable",
            "composer.composerHeaders",
            json!({"allComposers": [header]}),
        ),
        ("cursorDiskKV", "composerData:k1", chat),
    ] {
        db.execute_batch(&format!("CREATE TABLE {table} (key UNIQUE, value)"))
            .unwrap();
        let insert = format!("INSERT INTO {table} VALUES (?1, ?2)");
        db.execute(&insert, [key, &value.to_string()]).unwrap();
    }
    db
}

fn files_beside_database(sandbox: &Sandbox) -> usize {
    let folder = sandbox.path("~/.config/Cursor/User/globalStorage");
    std::fs::read_dir(folder).unwrap().count() - 1
}

#[test]
fn a_closed_database_is_read_and_nothing_is_left_beside_it() {
    let sandbox = Sandbox::new();
    drop(cursors_database(&sandbox, "PRAGMA journal_mode = WAL"));
    assert_eq!(sandbox.session()["id"], "k1");
    assert_eq!(files_beside_database(&sandbox), 0);
}

#[test]
fn a_plan_in_cursors_editor_is_kept_once_it_is_built() {
    let sandbox = Sandbox::new();
    let db = cursors_database(&sandbox, "");
    let plan = json!({"plan": "# Night fares\n1. Add a tariff"}).to_string();
    let build = "Implement the plan as specified, it is attached for your reference.";
    let bubbles = [
        json!({"type": 1, "text": ASKED}),
        json!({"type": 2, "text": "", "toolFormerData": {"name": "create_plan", "status": "completed", "rawArgs": plan}}),
        json!({"type": 1, "text": build}),
    ];
    for (count, is_kept) in [(2, false), (3, true)] {
        let chat =
            json!({"conversation": bubbles[..count], "lastUpdatedAt": 1_772_614_800_000_i64});
        db.execute("UPDATE cursorDiskKV SET value = ?1", [chat.to_string()])
            .unwrap();
        let plan = sandbox.session()["plan"].to_string();
        assert_eq!(plan.contains("Add a tariff"), is_kept, "{plan}");
    }
}

#[test]
fn a_locked_database_is_not_read() {
    for journal in ["WAL", "DELETE"] {
        let sandbox = Sandbox::new();
        let settings = format!("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = {journal}");
        let _owner = cursors_database(&sandbox, &settings);
        assert_eq!(sandbox.session(), Value::Null);
        assert_has(&sandbox.remember(), &["locked"]);
    }
}

#[test]
fn a_log_without_its_index_is_read() {
    let sandbox = Sandbox::new();
    let settings = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL";
    let owner = cursors_database(&sandbox, settings);
    let keeps_log = rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
    owner.set_db_config(keeps_log, true).unwrap();
    drop(owner);
    assert_eq!(sandbox.session()["id"], "k1");
    assert_eq!(files_beside_database(&sandbox), 1);
}

#[test]
fn cursor_resumes_only_a_chat_of_its_command_line() {
    let sandbox = Sandbox::new();
    drop(cursors_database(&sandbox, ""));
    assert_has(&sandbox.line("resume k1 --print").fails(1), &["--in"]);
    sandbox.write("~/.cursor/chats/0a1b/k1/store.db", "");
    assert_has(
        &sandbox.line("resume k1 --print").ok(),
        &["cursor-agent --resume k1"],
    );
}

#[test]
fn a_delegated_codex_thread_is_the_users_once_they_type_in_it() {
    let sandbox = with_older_work();
    let row = |kind, payload| json!({"timestamp": "2026-03-04T09:00:00Z", "type": kind, "payload": payload});
    let said = |text| {
        row(
            "event_msg",
            json!({"type": "user_message", "message": text}),
        )
    };
    let mut rows = vec![
        row(
            "session_meta",
            json!({"id": "dddd4444", "cwd": sandbox.project, "thread_source": "subagent"}),
        ),
        said("<codex_delegation><input>List the fares.</input></codex_delegation>"),
    ];
    let file = "~/.codex/sessions/2026/03/04/rollout-2026-03-04T09-00-00-dddd4444.jsonl";
    sandbox.write(file, lines(rows.clone()));
    assert_eq!(sandbox.session()["id"], "aaaa1111");
    rows.push(said(ASKED));
    sandbox.write(file, lines(rows));
    assert_eq!(sandbox.session()["id"], "dddd4444");
}

#[test]
fn a_commit_in_a_submodule_is_the_sessions() {
    let mut sandbox = Sandbox::new();
    sandbox.write(".gitmodules", "[submodule \"tides\"]\n\tpath = tides\n");
    let file = sandbox.write("tides/table.py", "HIGH = 6\n");
    sandbox.git(&["-C", "tides", "init", "-q"]);
    sandbox.git(&["-C", "tides", "add", "."]);
    sandbox.set_time("2026-03-04T09:03:30Z");
    let output = sandbox.git(&["-C", "tides", "commit", "-m", "List the tides"]);
    sandbox.set_time("2026-03-04T10:00:00Z");
    let session = Claude::new("aaaa1111", "09:00")
        .user(ASKED)
        .edits(text(&file));
    session
        .prints("cd tides && git commit -m 'List the tides'", &output)
        .save(&sandbox);

    let commit = &sandbox.session()["commits"][0];
    assert_eq!(commit["subject"], "List the tides");
    assert_eq!(commit["checked"], true);
    let log = sandbox.json(&["-C", "tides", "log"]);
    assert_eq!(column(&log["commits"][0]["sessions"], "id"), ["aaaa1111"]);
}

#[test]
fn blame_looks_past_ignored_commits_as_git_does() {
    let sandbox = Sandbox::new();
    let mut ids = Vec::new();
    for version in [
        "adult=12\nkid=6\n",
        "adult=12\nkid=5\n",
        "adult = 12\nkid = 5\n",
        "adult  = 12\nkid  = 5\n",
    ] {
        sandbox.write("fares.py", version);
        sandbox.commit();
        ids.push(sandbox.git(&["rev-parse", "HEAD"]).trim().to_owned());
    }
    sandbox.write(
        ".ignored",
        format!("# Layout\n{}\n{} # again\n", ids[2], ids[3]),
    );
    sandbox.git(&["config", "blame.ignoreRevsFile", ".ignored"]);
    let blame = sandbox.json(&["blame", "fares.py"]);
    assert_eq!(column(&blame["lines"], "commit"), ids[..2]);
}

#[test]
fn log_names_an_author_as_the_mailmap_does() {
    let sandbox = Sandbox::new();
    let address = sandbox.git(&["log", "-1", "--format=%ae"]);
    sandbox.write(".mailmap", format!("Ada Ferryman <{}>\n", address.trim()));
    assert_eq!(
        sandbox.json(&["log"])["commits"][0]["author"],
        "Ada Ferryman"
    );
}
