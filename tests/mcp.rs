//! `ctx mcp`, through the official client library.

use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use rmcp::transport::TokioChildProcess;
use serde_json::{Value, json};

use crate::support::openclaw::chats;
use crate::support::{CTX, Claude, assert_has, assert_lacks, token};

#[test]
fn the_four_tools_work_and_none_can_allow_private_chats() {
    let sandbox = chats();
    Claude::new("aaaa1111", "09:00")
        .user(format!("Price the fares with {}", token()))
        .save(&sandbox);
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(async {
            let client = ()
                .serve(
                    TokioChildProcess::new(tokio::process::Command::from(
                        sandbox.command(CTX, &["mcp"]),
                    ))
                    .unwrap(),
                )
                .await
                .unwrap();
            let mut names: Vec<_> = client
                .list_all_tools()
                .await
                .unwrap()
                .into_iter()
                .map(|tool| tool.name)
                .collect();
            names.sort();
            assert_eq!(
                names,
                [
                    "blame", "handover", "log", "recall", "remember", "search", "sessions", "show"
                ]
            );
            let call = async |name: &'static str, arguments: Value| {
                let request = CallToolRequestParams::new(name)
                    .with_arguments(arguments.as_object().unwrap().clone());
                serde_json::to_string(&client.call_tool(request).await.unwrap()).unwrap()
            };
            assert_has(
                &call("remember", json!({})).await,
                &["Price the fares with [REDACTED]"],
            );
            assert_has(
                &call("search", json!({ "query": "fare" })).await,
                &["ctx session show aaaa1111"],
            );
            assert_has(
                &call("recall", json!({ "message": "the winch cable?" })).await,
                &["PO-77"],
            );
            assert_lacks(
                &call(
                    "recall",
                    json!({ "message": "the locker code?", "allow_private": true }),
                )
                .await,
                &["4417"],
            );
            assert_has(
                &call(
                    "handover",
                    json!({ "title": "T", "summary": "tbd", "next": "More." }),
                )
                .await,
                &["\"isError\":true", "placeholder"],
            );
            assert_has(
                &call(
                    "handover",
                    json!({ "title": "T", "summary": "Done.", "next": "More." }),
                )
                .await,
                &["wrote "],
            );
            client.cancel().await.unwrap();
        });
    assert_eq!(sandbox.names("handovers").len(), 1);
}

#[test]
fn a_client_that_leaves_at_once_is_no_failure() {
    assert_eq!(crate::support::Sandbox::bare().line("mcp").ok(), "");
}

#[test]
fn every_request_is_answered_before_the_server_ends() {
    let input = [
        r#"{"jsonrpc":"2.0","id":90,"result":{}}"#,
        r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"host","version":"1"}}}"#,
        r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#,
        r#"{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"recall","arguments":{"message":"the winch \ud83d"}}}"#,
        r#"{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"#,
        r#"{"jsonrpc":"2.0","id":4,"method":"tools/call","params":"recall"}"#,
        r#"{"jsonrpc":"2.0","id":5,"method":"no/such"}"#,
        r#"{"jsonrpc":"2.0","id":6,"method":"ping"}"#,
    ];
    let output = chats().run(CTX, &["mcp"], &input.join("\n")).ok();
    let outcome = |line: &str| {
        let answer: Value = serde_json::from_str(line).unwrap();
        (answer["id"].as_u64().unwrap(), answer["result"].is_object())
    };
    let mut outcomes: Vec<_> = output.lines().map(outcome).collect();
    outcomes.sort_unstable();
    assert_eq!(
        outcomes,
        [
            (1, true),
            (2, true),
            (3, false),
            (4, false),
            (5, false),
            (6, true)
        ]
    );
}

#[test]
fn two_requests_with_one_id_get_two_answers() {
    let start = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"host","version":"1"}}}"#;
    let call = r#"{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"log"}}"#;
    let output = chats()
        .run(CTX, &["mcp"], &[start, call, call].join("\n"))
        .ok();
    assert_eq!(output.matches(r#""id":2,"#).count(), 2);
}
