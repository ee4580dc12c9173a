//! Slack and Discord, against mocks that follow their documentation.

use serde_json::{Value, json};

use crate::support::openclaw::{DEV, chats};
use crate::support::{Reply, Request, Sandbox, Server, assert_has, assert_lacks};

/// The clock of the sandbox.
pub(crate) const NOW: u64 = 1_772_625_600;
const TOKEN: &str = "unrecognisable-bot-token";

pub(crate) fn connect(
    mut sandbox: Sandbox,
    answer: impl Fn(&Request) -> Option<Reply> + Send + 'static,
) -> (Sandbox, Server) {
    let server = Server::start(answer);
    sandbox
        .env
        .extend(["SLACK_BOT_TOKEN", "DISCORD_BOT_TOKEN"].map(|name| (name, TOKEN.to_owned())));
    sandbox.env.extend(
        ["CTX_SLACK_API_URL", "CTX_DISCORD_API_URL"].map(|name| (name, server.url.clone())),
    );
    (sandbox, server)
}

pub(crate) fn ok(body: Value) -> Option<Reply> {
    Some(Reply::new(200, body))
}

pub(crate) fn read(sandbox: &Sandbox, line: &str) -> (Vec<String>, Value) {
    let result = sandbox.json(
        &format!("channel read {line}")
            .split(' ')
            .collect::<Vec<_>>(),
    );
    let texts = result["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|message| message["text"].as_str().unwrap().to_owned());
    (texts.collect(), result)
}

/// `m0` is the newest of 300 messages that are `gap` seconds apart. The thread has `r0` to `r119`, newest last.
fn slack(request: &Request, gap: u64, private: bool) -> Option<Reply> {
    assert!(
        request
            .headers
            .contains(&format!("authorization: bearer {TOKEN}"))
    );
    let number = |name: &str| {
        request
            .query
            .get(name)
            .map(|value| value.parse::<usize>().unwrap())
    };
    let root = format!("{}.000100", NOW - 5_000);
    let said =
        |at: u64, text: String| json!({ "user": "U1", "ts": format!("{at}.000100"), "text": text });
    let all: Vec<_> = match request.path.as_str() {
        "/conversations.info" => {
            return ok(json!({ "ok": true, "channel": { "name": "dev", "is_private": private } }));
        }
        "/users.info" => {
            return ok(
                json!({ "ok": true, "user": { "name": "ada", "profile": { "display_name": "Ada" } } }),
            );
        }
        "/conversations.history" => {
            let oldest = number("oldest").unwrap_or(0) as u64;
            let times = (0..300)
                .map(|n| (n, NOW - 1 - n * gap))
                .filter(|(_, at)| *at > oldest);
            let mut all: Vec<_> = times.map(|(n, at)| said(at, format!("m{n}"))).collect();
            // Given `oldest` alone, Slack pages forward from there.
            if oldest > 0 && !request.query.contains_key("latest") {
                all.reverse();
            }
            all
        }
        _ => {
            let mut replies: Vec<_> = (0..120)
                .map(|n| said(NOW - 4_000 + n, format!("r{n}")))
                .collect();
            replies.insert(0, said(NOW - 5_000, "root".to_owned()));
            for reply in &mut replies {
                reply["thread_ts"] = json!(root);
            }
            replies
        }
    };
    let start = number("cursor").unwrap_or(0);
    let end = all.len().min(start + number("limit").unwrap().min(17));
    let cursor = if end < all.len() {
        end.to_string()
    } else {
        String::new()
    };
    ok(
        json!({ "ok": true, "messages": all[start..end], "has_more": end < all.len(), "response_metadata": { "next_cursor": cursor } }),
    )
}

/// Channel 1 and its thread 2 each hold 300 messages, a minute apart; 3 is a forum.
pub(crate) fn discord(request: &Request, change: fn(&mut Value)) -> Option<Reply> {
    assert!(
        request
            .headers
            .contains(&format!("authorization: bot {TOKEN}"))
            && request.headers.contains("user-agent: discordbot (")
    );
    let said = |at: u64, text: String| {
        let id = ((at * 1000 - 1_420_070_400_000) << 22).to_string();
        json!({ "id": id, "type": 0, "content": text, "author": { "id": "7", "username": "bo", "global_name": "Bo" } })
    };
    let prefix = match request.path.as_str() {
        "/channels/1" => {
            return ok(
                json!({ "type": 0, "name": "dev", "guild_id": "9", "parent_id": "99", "last_message_id": "5" }),
            );
        }
        "/channels/2" => {
            return ok(json!({ "type": 11, "name": "flaky", "guild_id": "9", "parent_id": "1" }));
        }
        "/guilds/9/roles" => {
            return ok(
                json!([{ "id": "9", "permissions": "1024" }, { "id": "4", "name": "crew" }]),
            );
        }
        "/guilds/9/channels" => return ok(json!([{ "id": "1", "name": "dev" }])),
        "/guilds/9/threads/active" | "/channels/1/threads/archived/public" => {
            return ok(json!({ "threads": [] }));
        }
        "/channels/3" => return ok(json!({ "type": 15, "name": "ideas" })),
        "/channels/1/messages/2" => {
            return ok(
                json!({ "id": "2", "timestamp": "2026-01-01T00:00:00Z", "content": "root", "author": {} }),
            );
        }
        "/channels/1/messages" => "m",
        _ => "r",
    };
    let before = request
        .query
        .get("before")
        .map_or(u64::MAX, |id| id.parse().unwrap());
    let all = (0..300).map(|n| said(NOW - 1 - n * 60, format!("{prefix}{n}")));
    let page =
        all.filter(|message| message["id"].as_str().unwrap().parse::<u64>().unwrap() < before);
    let mut page: Value = page.take(request.query["limit"].parse().unwrap()).collect();
    change(&mut page);
    ok(page)
}

#[test]
fn depth_follows_the_pace_and_privacy_of_the_chat() {
    for (gap, private, flags, count, complete) in [
        (10, false, "", 100, false),
        (600, false, "", 50, false),
        // A thread that began before the newest hundred messages may have a new reply.
        (7_200, false, "", 12, false),
        (7_200, false, " --since 2d", 24, false),
        (7_200, false, " --since all --limit 400", 300, true),
        (10, false, " --limit 130", 130, false),
        (10, true, " --limit 130", 50, false),
        (10, true, " --allow-private", 100, false),
    ] {
        let (sandbox, _server) =
            connect(Sandbox::bare(), move |request| slack(request, gap, private));
        let (texts, result) = read(&sandbox, &format!("slack:C1{flags}"));
        assert_eq!(
            texts,
            (0..count)
                .rev()
                .map(|n| format!("m{n}"))
                .collect::<Vec<_>>(),
            "{gap} {flags}"
        );
        assert_eq!(
            (&result["complete"], &result["messages"][0]["author"]),
            (&json!(complete), &json!("Ada"))
        );
    }
}

#[test]
fn a_thread_gives_its_newest_replies_its_root_and_some_of_its_channel() {
    let count = |texts: &[String], prefix: char| {
        texts
            .iter()
            .filter(|text| text.starts_with(prefix) && *text != "root")
            .count()
    };
    let thread = format!("slack:C1 --thread {}.000100", NOW - 5_000);
    let (sandbox, _server) = connect(Sandbox::bare(), |request| slack(request, 10, false));
    let (texts, _) = read(&sandbox, &thread);
    assert_eq!(
        (count(&texts, 'r'), count(&texts, 'm'), &texts[..2]),
        (50, 30, &["root".to_owned(), "r70".to_owned()][..])
    );
    let readback = sandbox.line(&format!("remember --channel {thread}")).ok();
    assert_has(&readback, &["(from Ada)\n> r119", "Slack · #dev"]);

    let (sandbox, _server) = connect(Sandbox::bare(), |request| slack(request, 10, true));
    assert_eq!(read(&sandbox, &thread).0.len(), 50);

    let (sandbox, _server) = connect(Sandbox::bare(), |request| discord(request, |_| ()));
    for place in ["discord:2", "discord:1 --thread 2"] {
        let (texts, result) = read(&sandbox, place);
        assert_eq!(
            (count(&texts, 'r'), count(&texts, 'm'), texts[0].as_str()),
            (50, 30, "root")
        );
        assert_eq!(result["messages"][1]["author"], "Bo");
    }
    assert_eq!(read(&sandbox, "discord:1").0.len(), 100);
    assert_has(
        &sandbox.line("channel read discord:3").fails(1),
        &["forum", "--thread"],
    );
}

#[test]
fn each_failure_names_what_is_missing() {
    let slack = |error: &str| (200, json!({ "ok": false, "error": error }), "slack:C1");
    let discord = |status, code: u32| {
        (
            status,
            json!({ "message": format!("no {TOKEN}"), "code": code }),
            "discord:1",
        )
    };
    for ((status, body, channel), wanted) in [
        (slack("not_in_channel"), "not a member"),
        (slack("channel_not_found"), "no channel has this id"),
        (slack("thread_not_found"), "no thread with this id"),
        (slack("missing_scope"), "channels:history"),
        (
            (
                200,
                json!({ "ok": false, "error": "missing_scope", "needed": "im:history" }),
                "slack:C1",
            ),
            "scope im:history",
        ),
        (slack("invalid_auth"), "SLACK_BOT_TOKEN is not valid"),
        (slack("token_revoked"), "was revoked"),
        (slack("invalid_cursor"), "try again"),
        (slack(TOKEN), "[REDACTED]"),
        ((200, json!("<html>"), "slack:C1"), "not the JSON"),
        (discord(401, 0), "DISCORD_BOT_TOKEN"),
        (discord(403, 50001), "View Channel"),
        (discord(403, 50013), "Read Message History"),
        (discord(403, 40333), "User-Agent"),
        (discord(404, 10003), "no channel or thread"),
        (discord(400, 1), "HTTP 400"),
        (discord(502, 0), "HTTP 502"),
    ] {
        let (sandbox, _server) = connect(Sandbox::bare(), move |_| {
            Some(Reply::new(status, body.clone()))
        });
        let error = sandbox.ctx(&["channel", "read", channel]).fails(1);
        assert_has(&error, &[wanted]);
        assert_lacks(&error, &[TOKEN]);
    }
    assert_has(
        &Sandbox::bare().line("channel read slack:C1").fails(1),
        &["set SLACK_BOT_TOKEN"],
    );
}

#[test]
fn discords_silent_failures_are_named() {
    let blank: fn(&mut Value) = |page| {
        page.as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|message| message["content"] = json!(""));
    };
    for (change, wanted) in [
        (blank, "Message Content intent"),
        (|page| *page = json!([]), "Read Message History"),
    ] {
        let (sandbox, _server) = connect(Sandbox::bare(), move |request| discord(request, change));
        assert_has(&sandbox.line("channel read discord:1").stderr, &[wanted]);
        assert_eq!(read(&sandbox, "discord:1").1["complete"], false);
    }
}

#[test]
fn throttling_is_waited_out_within_bounds_and_a_short_read_says_so() {
    let throttle = |when: fn(usize) -> bool, wait: &'static str| {
        connect(Sandbox::bare(), move |request| {
            match request.path.ends_with("history") && when(request.repeat) {
                true => {
                    Some(Reply::new(429, json!({ "ok": false, "error": "ratelimited" })).with(wait))
                }
                false => slack(request, 600, false),
            }
        })
    };
    assert_eq!(
        read(
            &throttle(|repeat| repeat == 1, "Retry-After: 0").0,
            "slack:C1"
        )
        .0
        .len(),
        50
    );
    for (wait, calls) in [("Retry-After: 0", 5), ("Retry-After: 60", 2)] {
        let (sandbox, server) = throttle(|repeat| repeat > 0, wait);
        let (texts, result) = read(&sandbox, "slack:C1");
        assert_eq!((texts.len(), &result["complete"]), (17, &json!(false)));
        assert_has(&result["gaps"].to_string(), &["cut short", "429"]);
        assert_eq!(
            server
                .requests()
                .iter()
                .filter(|request| request.path.ends_with("history"))
                .count(),
            calls
        );
    }
}

#[test]
fn a_token_goes_to_no_other_address_and_a_silent_server_times_out() {
    let elsewhere = Server::start(|_| ok(json!({})));
    let location = format!("Location: {}/", elsewhere.url);
    let (mut sandbox, _server) = connect(Sandbox::bare(), move |_| {
        Some(Reply::new(302, json!({})).with(&location))
    });
    assert_has(
        &sandbox.line("channel read discord:1").fails(1),
        &["redirect"],
    );
    assert_has(
        &sandbox.line("channel read discord:../users/@me").fails(1),
        &["which is a number"],
    );
    assert!(elsewhere.requests().is_empty());
    sandbox
        .env
        .insert("CTX_SLACK_API_URL", "http://chat.invalid".to_owned());
    assert_has(
        &sandbox.line("channel read slack:C1").fails(1),
        &["must be an https address"],
    );
    let (sandbox, _server) = connect(Sandbox::bare(), |_| None);
    assert_has(
        &sandbox.line("channel read slack:C1").fails(1),
        &["timed out"],
    );
}

#[test]
fn the_transcripts_stand_in_when_the_api_fails_and_hooks_never_call_it() {
    let (sandbox, server) = connect(chats(), |_| {
        ok(json!({ "ok": false, "error": "not_in_channel" }))
    });
    let payload = json!({ "hook_event_name": "UserPromptSubmit", "prompt": "continue", "session_key": "agent:main:slack:channel:c0dev" });
    assert_has(
        &sandbox
            .run(
                crate::support::CTX,
                &["hook", "run", "openclaw"],
                &payload.to_string(),
            )
            .ok(),
        &["mooring"],
    );
    assert!(server.requests().is_empty());
    let output = sandbox.ctx(&["channel", "read", DEV]);
    assert_has(
        &output.stderr,
        &["not a member", "fell back to the agent's transcripts"],
    );
    assert_has(&output.ok(), &["> Repaint the kiosk.", "mooring permit"]);
    assert_has(
        &sandbox.ctx(&["remember", "--channel", DEV]).ok(),
        &[
            "Repaint the kiosk.",
            "channel: missing (not read: Slack says not_in_channel",
        ],
    );
    assert_has(
        &chats().ctx(&["remember", "--channel", "slack:#dev"]).ok(),
        &["Repaint the kiosk.", "no token"],
    );
}

#[test]
fn history_and_transcript_are_merged_without_copies() {
    let (sandbox, _server) = connect(chats(), |request| {
        let at = |minutes: u64| format!("{}.000000", NOW - 3 * 3_600 + minutes * 60 + 2);
        let messages = json!([
            { "user": "U1", "ts": at(150), "text": "Now fix the turnstile, see <https://example.com/pull/31|the PR> &amp; ask <@U1>" },
            { "user": "U2", "bot_id": "B1", "ts": at(149), "text": "I'll update the timetable next." },
            { "user": "U2", "bot_id": "B1", "ts": at(1), "text": "It will be *teal*." },
            { "user": "U1", "ts": at(0), "text": "<@U2> Repaint the kiosk." },
        ]);
        if request.path.ends_with("history") {
            ok(json!({ "ok": true, "messages": messages }))
        } else {
            slack(request, 1, false)
        }
    });
    let session = &sandbox.json(&["remember", "--channel", DEV])["session"];
    assert_eq!(
        session["last_request"]["text"],
        "Now fix the turnstile, see the PR (https://example.com/pull/31) & ask @Ada"
    );
    assert_eq!(
        (&session["messages"], &session["platform"]),
        (&json!(7), &json!("slack"))
    );
    assert_has(
        &sandbox.ctx(&["remember", "--channel", DEV]).ok(),
        &[
            "update the timetable",
            "### Timeline",
            "example.com/pull/31",
            "channel: the Slack API",
        ],
    );
    assert_has(
        &sandbox
            .ctx(&["recall", "what about the turnstile?", "--channel", DEV])
            .ok(),
        &["Ada: Now fix the turnstile"],
    );
}

#[test]
fn a_channel_comes_with_the_replies_in_its_threads_and_other_bots_apart() {
    let (sandbox, _server) = connect(Sandbox::bare(), |request| {
        let ts = |ago: u64| format!("{}.000000", NOW - ago);
        let root = json!({ "user": "U1", "ts": ts(900), "thread_ts": ts(900), "reply_count": 1, "text": "Fix the gate." });
        let bot = |name: &str, ago, text: &str| json!({ "user": name, "bot_id": "B", "user_profile": { "name": name }, "ts": ts(ago), "text": text });
        match request.path.as_str() {
            "/conversations.history" => {
                ok(json!({ "ok": true, "messages": [bot("ci", 60, "Deploy 5 failed."), root] }))
            }
            "/conversations.replies" => {
                ok(json!({ "ok": true, "messages": [root, bot("tern", 800, "I'll oil it next.")] }))
            }
            _ => slack(request, 1, false),
        }
    });
    let (texts, result) = read(&sandbox, "https://example.slack.com/archives/C1");
    assert_eq!((texts.len(), &result["complete"]), (3, &json!(true)));
    assert_has(
        &sandbox.line("remember --channel slack:C1").ok(),
        &[
            "Last request: finished",
            "ci: \"Deploy 5 failed.\"",
            "> I'll oil it next.",
            "what was promised",
        ],
    );
    sandbox
        .line(&format!(
            "channel read slack:C1 --thread 1.0 --limit {}",
            usize::MAX
        ))
        .ok();
}

#[test]
fn what_was_not_read_is_not_passed_off_as_empty_or_searched() {
    let (sandbox, _server) = connect(Sandbox::bare(), |_| {
        ok(json!({ "ok": false, "error": "not_in_channel" }))
    });
    assert_has(
        &sandbox.line("remember --channel slack:C1").ok(),
        &["could be read", "nothing of this chat was recovered"],
    );
    assert_has(
        &sandbox.line("recall winch --channel slack:C1").ok(),
        &["Not read: Slack says", "(0 messages)"],
    );
    let (sandbox, _server) = connect(Sandbox::bare(), |request| slack(request, 10, false));
    assert_has(
        &sandbox.line("recall winch --channel slack:C1").ok(),
        &["only the newest 100 messages"],
    );
    let (sandbox, _server) = connect(Sandbox::bare(), |request| {
        discord(request, |page| page[0]["content"] = json!(""))
    });
    assert_lacks(&sandbox.line("channel read discord:1").stderr, &["intent"]);
}

#[test]
fn a_message_that_quotes_another_is_no_copy_of_it() {
    let (sandbox, _server) = connect(chats(), |request| {
        let message = json!({ "user": "U1", "ts": format!("{}.0", NOW - 3 * 3_600 + 200), "text": "Never repaint the kiosk in May." });
        if request.path.ends_with("history") {
            ok(json!({ "ok": true, "messages": [message] }))
        } else {
            slack(request, 1, false)
        }
    });
    assert_has(
        &sandbox.ctx(&["remember", "--channel", DEV]).ok(),
        &["Never repaint the kiosk in May."],
    );
}
