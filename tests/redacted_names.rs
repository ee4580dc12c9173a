//! Branch names and the errors of the MCP library pass the redaction gate.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::{CTX, Sandbox, assert_has, assert_lacks, token};

#[test]
fn a_branch_is_stored_redacted_and_still_known_as_itself() {
    let sandbox = Sandbox::new();
    sandbox.git(&["switch", "-qc", &format!("try/{}", token())]);
    for line in [
        "kb topic new Dues",
        "kb-ingest begin --input CHART",
        "kb-ingest closeout --pass-mode triage --reason new --changed Listed --next Read",
        "state init dues tweak",
        "state set dues isolation branch",
    ] {
        sandbox.line(line).ok();
    }
    sandbox.handover(&[]).ok();

    let stored = sandbox.all_text_in(&[".context"]);
    assert_has(&stored, &["bound_branch = \"try/[REDACTED]\""]);
    assert_lacks(&stored, &[&token()]);
    assert_lacks(&sandbox.remember(), &["the handover was on"]);
}

#[test]
fn an_mcp_error_does_not_repeat_a_secret() {
    let sandbox = Sandbox::bare();
    let mut server = sandbox.command(CTX, &["mcp"]).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut ask = |id: u32, method: &str, params| {
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        writeln!(input, "{request}").unwrap();
        replies.next().unwrap().unwrap()
    };

    let client = json!({ "name": "test", "version": "1" });
    let hello =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    ask(1, "initialize", hello);
    let call = json!({ "name": "remember", "arguments": { "budget": token() } });
    for reply in [ask(2, "tools/call", call), ask(3, &token(), json!({}))] {
        assert_has(&reply, &["[REDACTED]"]);
        assert_lacks(&reply, &[&token()]);
    }
    drop(input);
    server.wait().unwrap();
}
