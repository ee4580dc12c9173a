//! Chat exports and OpenClaw's message cache.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has, assert_lacks, lines, token};

/// 10:00 on the day of the sandbox's clock.
const TEN: u64 = 1_772_618_400;

/// Each message as `author: text`.
fn said(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let result = sandbox.json(
        &format!("channel read {line}")
            .split(' ')
            .collect::<Vec<_>>(),
    );
    let line = |message: &Value| {
        format!(
            "{}: {}",
            message["author"].as_str().unwrap(),
            message["text"].as_str().unwrap()
        )
    };
    result["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

fn zipped(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Writes a workspace as the folder `slack` and as `slack.zip`.
fn workspace() -> Sandbox {
    let ts = |n: u64| format!("{}.000100", TEN + n);
    let files = [
        ("slack/users.json", json!([{ "id": "U1", "name": "ada" }, { "id": "U2", "name": "tern", "is_bot": true }])),
        ("slack/channels.json", json!([{ "id": "C1", "name": "dev" }])),
        ("slack/dms.json", json!([{ "id": "D1" }])),
        ("slack/D1/2026-03-04.json", json!([{ "user": "U1", "ts": ts(9), "text": "My salary review is Friday." }])),
        (
            "slack/dev/2026-03-04.json",
            json!([
                { "user": "U1", "ts": ts(0), "subtype": "channel_join", "text": "<@U1> has joined" },
                { "user": "U1", "ts": ts(1), "thread_ts": ts(1), "text": "<@U2> which gangway supplier won?" },
                { "user": "U2", "ts": ts(2), "thread_ts": ts(1), "text": format!("Brill & Sons, key {}", token()) },
                { "bot_id": "B1", "username": "ci", "ts": ts(3), "text": "", "attachments": [{ "text": "Build 7 failed" }] },
            ]),
        ),
    ]
    .map(|(name, value)| (name, format!("{value:#}").into_bytes()));
    let sandbox = Sandbox::bare();
    for (name, bytes) in &files {
        sandbox.write(name, bytes);
    }
    sandbox.write("slack.zip", zipped(&files));
    let names = files.clone().map(|(name, _)| name.replace('/', "\\"));
    let windows: Vec<_> = names
        .iter()
        .zip(files)
        .map(|(name, (_, bytes))| (name.as_str(), bytes))
        .collect();
    sandbox.write("windows.zip", zipped(&windows));
    sandbox
}

fn telegram_chat(kind: &str, id: u64, texts: &[&str]) -> Value {
    let message = |(n, text): (u64, &&str)| json!({ "id": n, "type": "message", "date_unixtime": (TEN + n).to_string(), "from": "Ada", "text": text });
    json!({ "name": format!("chat{id}"), "type": kind, "id": id, "messages": (1..).zip(texts).map(message).collect::<Value>() })
}

#[test]
fn a_slack_workspace_reads_the_same_zipped_or_not_and_keeps_private_chats_back() {
    let sandbox = workspace();
    let dev = [
        "ada: @tern which gangway supplier won?",
        "tern: Brill & Sons, key [REDACTED]",
        "ci: Build 7 failed",
    ];
    for place in [
        "slack",
        "slack.zip",
        "slack/dev",
        "slack.zip#dev",
        "slack#C1",
        "slack/dev/2026-03-04.json",
    ] {
        assert_eq!(said(&sandbox, place), dev, "{place}");
    }
    for name in ["slack.zip", "slack/dev/2026-03-04.json"] {
        crate::properties::hold_for_export(&sandbox.path(name));
    }
    assert_has(
        &sandbox.line("channel read slack.zip").ok(),
        &["1 private chat left out"],
    );
    assert_eq!(said(&sandbox, "slack.zip --allow-private").len(), 4);
    assert_eq!(
        said(&sandbox, "slack.zip#D1"),
        ["ada: My salary review is Friday."]
    );
    assert_has(
        &sandbox.line("channel read slack.zip#ops").fails(1),
        &["no chat called `ops`", "#dev"],
    );
    let session = &sandbox.json(&[
        "remember",
        "--channel",
        "slack.zip#dev",
        "--thread",
        &format!("{}.000100", TEN + 1),
    ])["session"];
    assert_eq!(
        session["last_request"]["text"],
        "@tern which gangway supplier won?"
    );
}

#[test]
fn a_registered_export_is_searched_and_recalled_until_it_is_removed() {
    let sandbox = workspace();
    sandbox.write(
        "~/.config/ctx/config.toml",
        "# mine\r\nstart = \"full\"\r\n",
    );
    assert_has(
        &sandbox.line("channel add slack.zip").ok(),
        &["registered", "Slack export"],
    );
    assert_has(
        &sandbox.line("channel add ./slack.zip").ok(),
        &["already registered"],
    );
    assert!(
        sandbox
            .read("~/.config/ctx/config.toml")
            .starts_with("# mine\r\nstart = \"full\"\r\nexports = [")
    );
    assert!(!sandbox.path(".context").exists());
    assert_has(
        &sandbox.line("channel list").ok(),
        &["slack.zip (Slack export)"],
    );
    for exact in ["", "--exact"] {
        assert_has(
            &sandbox
                .line(&format!("search gangway --context 1 {exact}"))
                .ok(),
            &["[#dev] ada:", "Brill & Sons, key [REDACTED]"],
        );
        assert_lacks(
            &sandbox.line(&format!("search salary {exact}")).ok(),
            &["Friday"],
        );
        assert_has(
            &sandbox
                .line(&format!("search salary --allow-private {exact}"))
                .ok(),
            &["Friday"],
        );
    }
    assert_has(
        &sandbox.line("recall who is the gangway supplier").ok(),
        &["Brill & Sons"],
    );
    assert_lacks(
        &sandbox
            .line("recall when is the salary review --channel slack:C1")
            .ok(),
        &["Friday"],
    );
    assert_eq!(said(&sandbox, "slack:C1").len(), 3);
    sandbox.line("channel remove slack.zip").ok();
    assert_has(&sandbox.line("search gangway").ok(), &["No hits"]);
    assert_eq!(sandbox.json(&["index"])["passages"], 0);
    assert_has(
        &sandbox.line("channel remove slack.zip").fails(1),
        &["not registered"],
    );

    sandbox.write(".context/config.toml", "exports = [\"slack.zip\"]\n");
    assert_has(
        &sandbox.line("channel list").stderr,
        &["only your own settings"],
    );
}

#[test]
fn telegram_reads_accounts_topics_and_rich_text_however_the_file_was_saved() {
    let mut sandbox = Sandbox::bare();
    sandbox.env.insert("TZ", "CET-1".to_owned());
    let mut forum = telegram_chat("private_supergroup", 5, &["general", "", "", "Café next"]);
    forum["messages"][1] = json!({ "id": 2, "type": "service", "action": "topic_created", "date": "2026-03-04T11:00:02" });
    forum["messages"][2] = json!({ "id": 3, "type": "message", "date": "2026-03-04T11:00:03", "from": null, "from_id": "user9",
        "reply_to_message_id": 2, "text": ["See ", { "type": "text_link", "text": "this", "href": "https://example.com/a" }] });
    forum["messages"][3]["reply_to_message_id"] = json!(3);
    let mut account = json!({ "about": "", "chats": { "list": [forum, telegram_chat("personal_chat", 6, &["secret"])] } });
    let pretty = format!("{account:#}");
    account.sort_all_objects();
    let utf16: Vec<_> = "\u{feff}"
        .encode_utf16()
        .chain(pretty.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        pretty.clone().into_bytes(),
        format!("\u{feff}{}", pretty.replace('\n', "\r\n")).into_bytes(),
        utf16,
        account.to_string().into_bytes(),
    ] {
        crate::properties::hold_for_export(&sandbox.write("result.txt", bytes));
        assert_eq!(
            said(&sandbox, "result.txt"),
            [
                "Ada: general",
                "user9: See this (https://example.com/a)",
                "Ada: Café next"
            ]
        );
    }
    sandbox.line("channel add result.txt").ok();
    let topic = sandbox.json(&["channel", "read", "telegram:-1005", "--thread", "2"]);
    assert_eq!(
        topic["messages"]
            .as_array()
            .unwrap()
            .iter()
            .map(|message| message["thread"].clone())
            .collect::<Value>(),
        json!([null, "2", "2"])
    );
    assert_has(
        &sandbox.line("channel read telegram:77").ok(),
        &["bots can fetch the history of Slack and Discord only"],
    );
}

#[test]
fn discord_and_signal_exports_are_told_apart_by_content() {
    let sandbox = Sandbox::bare();
    let ms = TEN * 1000;
    let post = |id: &str, kind: &str, text: &str, is_bot: bool| json!({ "id": id, "type": kind, "timestamp": format!("2026-03-04T11:00:0{id}+01:00"), "content": text, "author": { "name": "n", "nickname": if is_bot { "Me" } else { "Ada" }, "isBot": is_bot } });
    let discord = json!({ "guild": {}, "channel": { "id": "1", "type": "GuildTextChat", "name": "dev" },
        "messages": [post("3", "Reply", "I'll book it tonight.", true), post("2", "GuildMemberJoin", "Joined.", false), post("1", "Default", "Book the ferry", false)] });
    let envelope = |name: &str, key: &str, content: Value| json!({ "envelope": { "sourceName": name, "sourceNumber": "+1", "timestamp": ms, key: content } });
    let cli = [
        envelope(
            "Ada",
            "dataMessage",
            json!({ "timestamp": ms, "message": "Book the ferry" }),
        ),
        envelope("Ada", "receiptMessage", json!({})),
        json!({ "jsonrpc": "2.0", "params": envelope("Me", "syncMessage", json!({ "sentMessage": { "timestamp": ms + 1, "destinationNumber": "+1", "message": "I'll book it tonight." } })) }),
    ];
    let item = |author: &str, key: &str, text: &str| json!({ "chatItem": { "chatId": "1", "authorId": author, "dateSent": ms.to_string(), key: {}, "standardMessage": { "text": { "body": text } } } });
    let desktop = [
        json!({ "backupTimeMs": "1" }),
        json!({ "recipient": { "id": "1", "self": {} } }),
        json!({ "recipient": { "id": "2", "contact": { "profileGivenName": "Ada" } } }),
        json!({ "chat": { "id": "1", "recipientId": "2" } }),
        item("2", "incoming", "Book the ferry"),
        item("1", "outgoing", "I'll book it tonight."),
    ];
    let exported = [("Ada", "Book the ferry"), ("Me", "I'll book it tonight.")].map(
        |(sender, body)| json!({ "date": "2026-03-04T10:00:00", "sender": sender, "body": body }),
    );
    for text in [
        discord.to_string(),
        format!("INFO started\n{}", lines(cli)),
        lines(desktop),
        lines(exported.clone()),
        format!("{:#}", json!(exported)),
    ] {
        crate::properties::hold_for_export(&sandbox.write("trip/data.json", &text));
        assert_eq!(
            said(&sandbox, "trip"),
            ["Ada: Book the ferry", "Me: I'll book it tonight."],
            "{text}"
        );
        let readback = sandbox.json(&["remember", "--channel", "trip"]);
        assert_eq!(readback["session"]["messages"], 2);
        assert_has(
            &sandbox.line("remember --channel trip").ok(),
            &[
                "> Book the ferry",
                "outcome unknown: \"I'll book it tonight.\"",
            ],
        );
    }
}

#[test]
fn what_cannot_be_read_says_why_and_damage_costs_only_itself() {
    let sandbox = Sandbox::bare();
    sandbox.write("html/messages.html", "<!DOCTYPE html><html></html>");
    sandbox.write("chat.csv", "Author,Date,Content\n");
    sandbox.write("sigtop.json", "[{\"conversationId\":\"a\",\"sent_at\":1}]");
    sandbox.write("bomb.zip", zipped(&[("result.json", vec![b' '; 65 << 20])]));
    for (name, wanted) in [
        ("html", "it is HTML; export it as JSON"),
        ("chat.csv", "export it as JSON"),
        ("sigtop.json", "sigtop"),
        ("bomb.zip", "past the limit for a ZIP"),
    ] {
        for verb in ["read", "add"] {
            assert_has(&sandbox.ctx(&["channel", verb, name]).fails(1), &[wanted]);
        }
    }
    assert!(!sandbox.path("~/.config/ctx/config.toml").exists());
    let text = telegram_chat(
        "private_group",
        1,
        &["first", &"x".repeat(5 << 20), "third", "fourth"],
    )
    .to_string();
    sandbox.write("cut.json", &text[..text.len() - 12]);
    assert_eq!(said(&sandbox, "cut.json"), ["Ada: first", "Ada: third"]);
    assert_has(
        &sandbox.line("channel read cut.json").stderr,
        &["ends in the middle", "larger than 4 MiB"],
    );
    assert_eq!(
        sandbox.json(&["channel", "read", "cut.json"])["complete"],
        false
    );
    sandbox.line("channel add cut.json").ok();
    for line in ["index", "search third", "search --exact third"] {
        assert_has(&sandbox.line(line).stderr, &["ends in the middle"]);
    }
    sandbox.write("~/.config/ctx/config.toml", "exports = [");
    assert_has(&sandbox.line("search third").stderr, &["config.toml:1"]);
}

#[test]
fn openclaws_message_cache_holds_what_no_transcript_does() {
    let sandbox = Sandbox::bare();
    let db =
        rusqlite::Connection::open(sandbox.write("~/.openclaw/state/openclaw.sqlite", "")).unwrap();
    db.execute_batch("CREATE TABLE plugin_state_entries (plugin_id, namespace, entry_key, value_json, created_at)")
        .unwrap();
    for (id, chat, from, text) in [
        (1, -1005, 7, "Is 1 < 2?"),
        (
            2,
            -1005,
            9,
            "<b>Yes</b>, 1 &lt; 2: <a href=\"https://example.com\">proof</a>",
        ),
        (3, -10055, 7, "elsewhere"),
    ] {
        let from =
            json!({ "id": from, "first_name": if from == 9 { "Tern (you)" } else { "Ada" } });
        let source = json!({ "message_id": id, "date": TEN + id, "chat": { "id": chat, "type": "supergroup", "title": "Deck" }, "from": from, "text": text });
        let value = json!({ "sourceMessage": source, "botUserId": 9 }).to_string();
        db.execute(
            "INSERT INTO plugin_state_entries VALUES ('telegram', '@retained.telegram.message-cache', '', ?1, 0)",
            [value],
        )
        .unwrap();
    }
    assert_eq!(
        said(&sandbox, "telegram:-1005"),
        [
            "Ada: Is 1 < 2?",
            "Tern: Yes, 1 < 2: proof (https://example.com)"
        ]
    );
    assert_has(
        &sandbox.line("remember --channel telegram:-1005").ok(),
        &["Telegram · Deck", "channel: OpenClaw's message cache"],
    );
}

#[test]
fn a_zip_made_on_windows_reads_the_same_and_context_keeps_to_its_chat() {
    let sandbox = workspace();
    assert_eq!(said(&sandbox, "windows.zip"), said(&sandbox, "slack.zip"));
    sandbox.write(
        "slack/channels.json",
        json!([{ "id": "C1", "name": "dev" }, { "id": "C2", "name": "ops" }]).to_string(),
    );
    sandbox.write(
        "slack/ops/2026-03-04.json",
        json!([{ "user": "U1", "ts": format!("{TEN}.9"), "text": "Oil the winch." }]).to_string(),
    );
    sandbox.write("slack/ops/2026-03-05.json", [0; 99]);
    sandbox.line("channel add slack").ok();
    assert_eq!(said(&sandbox, "slack:ops"), ["ada: Oil the winch."]);
    let results = sandbox.json(&["search", "winch", "--context", "2"]);
    assert_eq!(results["hits"][0]["before"], json!([]));
    assert_has(
        &results["warnings"].to_string(),
        &["2026-03-05.json", "NUL"],
    );
}
