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
                    "blame", "handover", "log", "recall", "remember", "search", "show"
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
