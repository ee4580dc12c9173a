//! One session in several terminals, and several sessions in one.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::json;

use crate::support::{CTX, Claude, Sandbox, assert_has, assert_lacks, column};

/// Rows 0 and 1 are shared. The first terminal has rows 2 to 7, and the second has 8 and 9.
fn forked() -> Claude {
    Claude::new("aaaa1111", "09:00")
        .user("List the ferries.")
        .ends("Listed.")
        .user("Raise the night fare.")
        .edits("fares.py")
        .fails("pytest -q", "FAILED test_fares.py::test_night\n1 failed")
        .ends("One test fails.")
        .back_to(1)
        .user("Paint the funnel.")
        .ends("It is red.")
}

#[test]
fn a_fork_is_a_rewind_until_the_first_terminal_goes_on() {
    let sandbox = Sandbox::new();
    forked().save(&sandbox);
    assert_eq!(sandbox.session()["failing"], json!([]));

    let rejoined = forked().back_to(7).user("Mend that test.");
    rejoined.save(&sandbox);
    assert_eq!(
        column(&sandbox.session()["failing"], "command"),
        ["pytest -q"]
    );

    let in_turn = rejoined.ends("Later.").back_to(9).user("Paint the mast.");
    let in_turn = in_turn.ends("Blue.").back_to(11).user("Mend it now.");
    in_turn.save(&sandbox);
    let shown = sandbox.line("session show aaaa").ok();
    assert_has(&shown, &["night fare", "funnel", "Mend that", "mast"]);
}

#[test]
fn a_late_result_does_not_bring_back_what_was_rewound() {
    let sandbox = Sandbox::new();
    forked().back_to(7).result("late", false).save(&sandbox);
    assert_eq!(sandbox.session()["failing"], json!([]));
}

#[test]
fn rows_of_a_resumed_session_are_not_the_sequel_to_the_file_that_they_are_in() {
    let sandbox = Sandbox::new();
    let mut left = Claude::new("aaaa1111", "09:00")
        .user("Sort the timetable.")
        .ends("Sorted.");
    left.rows.push(json!({
        "type": "user", "sessionId": "bbbb2222", "uuid": "new", "parentUuid": "elsewhere",
        "timestamp": "2026-03-04T10:00:00Z", "message": { "content": "Finish the fare table." },
    }));
    left.save(&sandbox);
    let text = sandbox.remember();
    assert_has(&text, &["Finish the fare table."]);
    assert_lacks(&text, &["timetable", "Sorted"]);
}

/// An MCP server that the session `aaaa1111` has started.
struct Server(Child);

impl Server {
    fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(CTX, &["mcp"]);
        command.env("CLAUDE_CODE_SESSION_ID", "aaaa1111");
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut server = Self(child.unwrap());
        let client = json!({ "name": "test", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        server.ask("initialize", &hello);
        server
    }

    fn ask(&mut self, method: &str, params: &serde_json::Value) -> String {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        writeln!(self.0.stdin.as_mut().unwrap(), "{request}").unwrap();
        let mut answer = String::new();
        let mut output = BufReader::new(self.0.stdout.as_mut().unwrap());
        output.read_line(&mut answer).unwrap();
        answer
    }

    fn remember(mut self) -> String {
        let call = json!({ "name": "remember", "arguments": {} });
        let answer = self.ask("tools/call", &call);
        self.0.wait().unwrap();
        answer
    }
}

fn finished(id: &'static str, time: &str, request: &str) -> Claude {
    let session = Claude::new(id, time).user(request);
    session.edits("fares.py").ends("Done.")
}

#[test]
fn the_mcp_server_follows_its_terminal_to_the_next_session() {
    for reason in ["clear", "resume"] {
        let sandbox = Sandbox::new();
        let old = finished("aaaa1111", "09:00", "Sort the timetable.").save(&sandbox);
        let server = Server::start(&sandbox);
        sandbox.hook("claude", &old, "SessionEnd", json!({ "reason": reason }));
        let new = finished("bbbb2222", "10:00", "Price the fares.").save(&sandbox);
        sandbox.hook("claude", &new, "SessionStart", json!({ "source": reason }));
        assert_has(&server.remember(), &["Price the fares."]);

        // A server that starts later belongs to a terminal that has resumed the old session.
        assert_has(
            &Server::start(&sandbox).remember(),
            &["Sort the timetable."],
        );
    }
}

#[test]
fn without_hooks_the_mcp_server_answers_for_the_session_that_calls_it() {
    let sandbox = Sandbox::new();
    finished("aaaa1111", "09:00", "Sort the timetable.").save(&sandbox);
    let server = Server::start(&sandbox);
    Claude::new("bbbb2222", "11:57")
        .user("Price the fares.")
        .edits("fares.py")
        .calls("mcp__ctx__remember", json!({}))
        .save(&sandbox);
    assert_has(&server.remember(), &["Price the fares."]);
}
