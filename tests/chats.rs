//! What the platforms really send, and who in a chat speaks to the agent.

use serde_json::{Value, json};

use crate::channel_live::{NOW, connect, discord, ok, read};
use crate::support::openclaw::{DEV, chats, said, session};
use crate::support::{Reply, Sandbox, Server, assert_has, assert_lacks, lines};

const DAY: u64 = 86_400;

fn ts(ago: u64) -> String {
    format!("{}.000100", NOW - ago)
}

/// A message of `ago` seconds ago. The user `bot` is the agent.
fn posted(ago: u64, user: &str, text: &str) -> Value {
    json!({ "user": user, "ts": ts(ago), "text": text, "bot_id": (user == "bot").then_some("B") })
}

fn threaded(mut starter: Value, mut replies: Vec<Value>) -> Vec<Value> {
    starter["reply_count"] = json!(replies.len());
    starter["latest_reply"] = replies[replies.len() - 1]["ts"].clone();
    for reply in &mut replies {
        reply["thread_ts"] = starter["ts"].clone();
    }
    [vec![starter], replies].concat()
}

/// A public channel with these messages, oldest first. Without `gives_replies` those are rate-limited.
fn slack(messages: Vec<Value>, gives_replies: bool) -> (Sandbox, Server) {
    connect(Sandbox::bare(), move |request| {
        let listed: Vec<_> = match request.path.as_str() {
            "/users.info" => {
                return ok(json!({ "ok": true, "user": { "name": request.query["user"] } }));
            }
            "/conversations.info" => {
                return ok(json!({ "ok": true, "channel": { "name": "dev" } }));
            }
            "/conversations.history" => messages
                .iter()
                .rev()
                .filter(|it| it["thread_ts"].is_null())
                .collect(),
            _ if !gives_replies => return Some(Reply::new(429, json!({})).with("Retry-After: 60")),
            _ => {
                let thread = request.query["ts"].as_str();
                messages
                    .iter()
                    .filter(|it| it["ts"] == thread || it["thread_ts"] == thread)
                    .collect()
            }
        };
        ok(json!({ "ok": true, "messages": listed }))
    })
}

fn recovered(sandbox: &Sandbox, channel: &str) -> Value {
    sandbox.json(&["remember", "--channel", channel])["session"].take()
}

#[test]
fn an_old_thread_is_read_for_a_new_reply_or_by_its_link() {
    let old = threaded(
        posted(4 * DAY, "ada", "<@bot> Oil it."),
        vec![posted(3 * DAY, "bot", "Oiled.")],
    );
    let revived = threaded(
        posted(2 * DAY, "ada", "Plan."),
        vec![posted(60, "bo", "Order paint.")],
    );
    let (sandbox, _server) = slack([old, revived].concat(), true);
    let (texts, result) = read(&sandbox, "slack:C1");
    assert_eq!(
        (json!(texts), &result["complete"]),
        (json!(["Plan.", "Order paint."]), &json!(true))
    );

    let start = ts(4 * DAY);
    for link in [
        format!("p1?thread_ts={start}&cid=C1"),
        format!("p{}", start.replace('.', "")),
    ] {
        let session = recovered(&sandbox, &format!("https://a.slack.com/archives/C1/{link}"));
        assert_eq!(
            json!([session["state"], session["last_request"]["message"]]),
            json!(["finished", start])
        );
    }
}

#[test]
fn a_request_whose_replies_were_not_reached_is_not_called_interrupted() {
    let thread = threaded(
        posted(900, "ada", "<@bot> Oil it."),
        vec![posted(800, "bot", "Oiled.")],
    );
    let (sandbox, _server) = slack(thread, false);
    assert_eq!(recovered(&sandbox, "slack:C1")["state"], "unknown");
    assert_has(
        &sandbox.line("remember --channel slack:C1").ok(),
        &["not reached", "may be in what was not read"],
    );
}

#[test]
fn a_bystander_makes_no_request_but_the_asker_may_go_on() {
    let exchange = vec![
        posted(900, "ada", "<@bot> Oil it."),
        posted(800, "bot", "Which winch?"),
    ];
    for (last, request) in [
        (posted(60, "bo", "Lunch, anyone?"), "@bot Oil it."),
        (posted(60, "ada", "<@bo> see you there"), "@bot Oil it."),
        (posted(60, "ada", "The aft one."), "The aft one."),
    ] {
        let (sandbox, _server) = slack([exchange.clone(), vec![last]].concat(), true);
        assert_eq!(
            recovered(&sandbox, "slack:C1")["last_request"]["text"],
            request
        );
    }
}

#[test]
fn slacks_blocks_take_the_place_of_their_fallback_and_a_blank_is_counted() {
    let blocks =
        |text: &str| json!([{ "type": "section", "text": { "type": "mrkdwn", "text": text } }]);
    let mut report = posted(60, "bot", "Fallback");
    report["blocks"] = blocks("The winch is stuck.");
    report["attachments"] = json!([{ "fallback": "Fallback", "blocks": blocks("Since noon.") }]);
    let (sandbox, _server) = slack(vec![posted(70, "ada", ""), report], true);
    let (texts, result) = read(&sandbox, "slack:C1");
    assert_eq!(texts, ["The winch is stuck.\nSince noon."]);
    assert_has(&result["gaps"].to_string(), &["1 message held nothing"]);
}

#[test]
fn discords_components_forwards_mentions_and_threads_are_read() {
    let (sandbox, _server) = connect(Sandbox::bare(), |request| match request.path.as_str() {
        "/channels/1/messages" if request.repeat == 0 => discord(request, |page| {
            page.as_array_mut().unwrap().truncate(2);
            page[0]["content"] = json!("");
            page[0]["components"] = json!([{ "type": 17, "components": [{ "type": 10, "content": "Ask <@&4> in <#1>." }] }]);
            page[1]["message_snapshots"] = json!([{ "message": { "content": "Paint is in." } }]);
            page[1]["thread"] = json!({ "id": "2", "type": 11, "parent_id": "1", "last_message_id": page[0]["id"] });
        }),
        "/channels/1/messages" => ok(json!([])),
        _ => discord(request, |page| page.as_array_mut().unwrap().truncate(1)),
    });
    assert_has(
        &read(&sandbox, "discord:1").0.join("\n"),
        &["Ask @crew in #dev.", "[forwarded] Paint is in.", "r0"],
    );
}

#[test]
fn a_channel_that_the_role_of_everyone_hides_is_private() {
    let (sandbox, _server) = connect(Sandbox::bare(), |request| match request.path.as_str() {
        "/guilds/9/roles" => ok(json!([{ "id": "9", "permissions": "0" }])),
        _ => discord(request, |_| ()),
    });
    let (texts, result) = read(&sandbox, "discord:1");
    assert_eq!((texts.len(), &result["private"]), (50, &json!(true)));
}

#[test]
fn telegrams_rich_messages_checklists_and_escapes_are_read() {
    let rich = json!({ "blocks": [{ "type": "paragraph", "text": ["Sail ", { "type": "bold", "text": "at noon." }] }] });
    let messages = json!([
        { "id": 1, "date_unixtime": NOW - 9, "from": "Ada", "rich_message": rich },
        { "id": 2, "date_unixtime": NOW - 8, "from": "Ada", "todo_list": { "title": "First", "answers": [{ "text": "Refuel" }] } },
        { "id": 3, "date_unixtime": NOW - 7, "from": "Ada", "text": "In C:\\xfer ESC now" },
    ]);
    let export =
        json!({ "name": "Deck", "type": "private_supergroup", "id": 7, "messages": messages });
    let sandbox = Sandbox::bare();
    sandbox.write("deck.json", export.to_string().replace(" ESC", r"\x09"));
    assert_eq!(
        read(&sandbox, "deck.json").0,
        ["Sail at noon.", "First\n- Refuel", "In C:\\xfer\t now"]
    );
}

#[test]
fn signals_edits_and_deletions_are_applied_if_they_are_the_senders() {
    let stamp = |n: u64| (NOW - 100 + n) * 1000;
    let data = |n: u64, text: &str| json!({ "timestamp": stamp(n), "message": text, "groupInfo": { "groupId": "g" } });
    let edit = |target: u64, data: Value| json!({ "targetSentTimestamp": stamp(target), "dataMessage": data });
    let deletion = |target: u64| json!({ "timestamp": stamp(9), "remoteDelete": { "timestamp": stamp(target) } });
    let from = |number: &str, key: &str, value: Value| json!({ "envelope": { "sourceNumber": number, key: value } });
    let sandbox = Sandbox::bare();
    let records = [
        from("+1", "dataMessage", data(0, "At one.")),
        from("+1", "dataMessage", data(1, "Drop it.")),
        from("+1", "dataMessage", data(2, "Keep it.")),
        from("+1", "editMessage", edit(0, data(3, "At two."))),
        from("+1", "editMessage", edit(3, data(4, "At three."))),
        from("+1", "dataMessage", deletion(1)),
        from("+2", "dataMessage", deletion(2)),
    ];
    sandbox.write("signal.jsonl", lines(records));
    assert_eq!(read(&sandbox, "signal.jsonl").0, ["At three.", "Keep it."]);
}

#[test]
fn the_rest_of_a_long_signal_message_is_read_or_missed() {
    let whole = "It starts so, and it ends so.";
    let message = json!({ "text": { "body": "It starts so" }, "longText": { "locatorInfo": { "size": whole.len() } } });
    let records = [
        json!({ "version": "1", "backupTimeMs": "1" }),
        json!({ "recipient": { "id": "1", "contact": { "e164": "1" } } }),
        json!({ "chat": { "id": "1", "recipientId": "1" } }),
        json!({ "chatItem": { "chatId": "1", "authorId": "1", "dateSent": (NOW - 9) * 1000, "standardMessage": message } }),
    ];
    let sandbox = Sandbox::bare();
    sandbox.write("export/main.jsonl", lines(records));
    assert_eq!(read(&sandbox, "export").1["complete"], false);
    sandbox.write("export/files/ab/ab12.txt", whole);
    assert_eq!(read(&sandbox, "export").0, [whole]);
}

#[test]
fn openclaws_chores_finish_no_request_and_a_rewind_takes_one_back() {
    let with_id = |mut record: Value, id: &str| {
        record["id"] = json!(id);
        record
    };
    let sandbox = chats();
    for later in [
        vec![
            said("11:10", "x: [OpenClaw heartbeat poll]"),
            said("11:10", "NO_REPLY"),
        ],
        vec![
            said("11:10", "x: Pre-compaction memory flush."),
            said("11:10", "Stored."),
        ],
        vec![
            said("11:10", "bo: Lunch, anyone?"),
            said("11:10", "NO_REPLY"),
        ],
        vec![
            said("11:10", "ada: Sink it."),
            json!({ "type": "leaf", "id": "z", "targetId": "a" }),
        ],
    ] {
        session(
            &sandbox,
            "dev.jsonl",
            [vec![with_id(said("11:00", "ada: Oil it."), "a")], later].concat(),
        );
        let found = recovered(&sandbox, DEV);
        assert_eq!(
            json!([found["last_request"]["text"], found["state"]]),
            json!(["Oil it.", "interrupted"])
        );
        assert_lacks(&found.to_string(), &["heartbeat poll", "Sink it."]);
    }
}
