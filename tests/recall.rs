//! `ctx recall`, and `ctx remember --channel` from a chat agent's transcripts.

use serde_json::{Value, json};

use crate::support::openclaw::{DEV, chats, said, session};
use crate::support::{CTX, Claude, Sandbox, assert_has, assert_lacks};

fn ask(sandbox: &Sandbox, channel: &str, message: &str) -> Value {
    sandbox.json(&["recall", message, "--channel", channel])
}

#[test]
fn the_ladder_stops_at_the_first_rung_that_answers() {
    let sandbox = chats();
    for (message, wanted, rungs) in [
        ("ok, renew it", "mooring permit", 1),
        ("what colour is the kiosk repainted?", "teal", 1),
        ("what did we name the refund table?", "ferry_refunds", 1),
        ("how often is the gangway rota?", "weekly", 3),
        ("did the winch cable get ordered?", "PO-77", 4),
        ("why did we shelve the buoy survey?", "until May", 5),
    ] {
        let answer = ask(&sandbox, DEV, message);
        assert_has(
            answer["hits"][0]["text"].as_str().unwrap_or_default(),
            &[wanted],
        );
        assert_eq!(
            answer["searched"].as_array().unwrap().len(),
            rungs,
            "{message}"
        );
    }
    assert_has(
        &sandbox
            .ctx(&["recall", "any news on the hovercraft?", "--channel", DEV])
            .ok(),
        &["I could not place", "other session", "notes"],
    );
}

#[test]
fn a_message_is_not_its_own_answer() {
    let sandbox = chats();
    session(
        &sandbox,
        "dev.jsonl",
        [
            said("09:00", "ada: Where is the hovercraft invoice?"),
            said("09:01", "Which hovercraft invoice?"),
        ],
    );
    assert_eq!(
        ask(&sandbox, DEV, "where is the hovercraft invoice")["found"],
        false
    );
}

#[test]
fn private_things_stay_out_of_groups_and_of_other_peoples_chats() {
    let sandbox = chats();
    Claude::new("aaaa1111", "09:00")
        .user("Rotate the harbour keys.")
        .save(&sandbox);
    let found = |channel: &str| {
        [
            "when is the physio booked?",
            "what is the locker code?",
            "who is the landlord?",
            "did we rotate the harbour keys?",
        ]
        .map(|message| ask(&sandbox, channel, message)["found"] == true)
    };
    let note = |name: &str, key: &str, text: &str| {
        sandbox.write(
            &format!("~/.openclaw/workspace/memory/2026-03-01-{name}.md"),
            format!("- **Session Key**: agent:main:{key}\n\n{text}\n"),
        )
    };
    note("mixed", "main", "My locker code is 4417.");
    note(
        "theirs",
        "telegram:direct:bo",
        "The locker code is still 4417.",
    );
    note("own", "telegram:direct:ada", "The canoe is hired.");
    assert_eq!(
        ask(&sandbox, "telegram:ada", "is the canoe hired?")["found"],
        true
    );
    assert_eq!(found(DEV), [false, false, false, false]);
    assert_eq!(found("slack:unknown"), [false, false, false, false]);
    assert_eq!(found("telegram:ada"), [true, false, true, true]);
    assert_eq!(
        sandbox.json(&[
            "recall",
            "what is the locker code?",
            "--channel",
            DEV,
            "--allow-private"
        ])["found"],
        true
    );
    assert_lacks(
        &sandbox.line("remember --channel telegram:ada").ok(),
        &["4417"],
    );
    assert_has(
        &sandbox.line("search --all locker").ok(),
        &["No hits", "--allow-private"],
    );
}

#[test]
fn a_channels_readback_crosses_resets_and_has_its_posts() {
    let mut sandbox = chats();
    let text = sandbox.ctx(&["remember", "--channel", DEV]).ok();
    assert_has(
        &text,
        &[
            "#dev",
            "> Repaint the kiosk.",
            "Name the refund table.",
            "cron job permits: \"The mooring permit",
        ],
    );
    sandbox.set_time("2026-03-09T12:00:00Z");
    assert_has(
        &sandbox.ctx(&["remember", "--channel", DEV]).ok(),
        &["nothing was said in slack:C0DEV", "--since"],
    );
    assert_has(
        &sandbox
            .ctx(&["remember", "--channel", DEV, "--since", "all"])
            .ok(),
        &["Repaint the kiosk."],
    );
}

#[cfg(unix)]
#[test]
fn only_the_users_own_settings_may_name_a_search_command() {
    let sandbox = Sandbox::new();
    let setting = "semantic_search = ['echo', 'Found:', '{}']";
    sandbox.write(".context/config.toml", setting);
    let refused = sandbox.line("recall hovercraft");
    assert_has(
        &refused.stderr,
        &["config.toml:1: `semantic_search` names a command"],
    );
    assert_lacks(&refused.stdout, &["Found:"]);
    sandbox.write("~/.config/ctx/config.toml", setting);
    assert_eq!(
        sandbox.json(&["recall", "hovercraft; rm x"])["hits"][0]["text"],
        "Found: hovercraft; rm x"
    );
}

#[test]
fn detection_reads_nothing_but_the_message() {
    let sandbox = Sandbox::bare();
    let detect = |text: &str| {
        sandbox
            .run(CTX, &["recall", "--stdin", "--detect"], text)
            .ok()
    };
    assert_eq!(
        [detect("where were we?"), detect("add a resume button")],
        ["triggered: continuation\n", "not triggered\n"]
    );
}

#[test]
fn a_chat_prompt_brings_a_post_a_reset_or_a_threads_parent_once() {
    let sandbox = chats();
    let prompt = |key: &str, text: &str| {
        sandbox.hook(
            "openclaw",
            "none".as_ref(),
            "UserPromptSubmit",
            json!({ "session_key": format!("agent:main:slack:channel:{key}"), "prompt": text }),
        )
    };
    assert_has(&prompt("c0dev", "sure, pay the fee"), &["mooring permit"]);
    assert_eq!(
        [
            prompt("c0dev", "sure, pay the fee"),
            prompt("c0ops", "order rope too")
        ],
        ["", ""]
    );
    assert_has(&prompt("c0ops:thread:1.2", "how long?"), &["PO-77"]);
    session(
        &sandbox,
        "ops.jsonl",
        [
            said("09:10", "bo: Order the winch cable."),
            json!({ "type": "reset", "timestamp": "2026-03-04T11:00:00Z" }),
        ],
    );
    assert_has(
        &prompt("c0ops", "order rope too"),
        &["Order the winch cable."],
    );
    assert_eq!(prompt("c0ops", "order rope too"), "");
}

#[test]
fn another_session_is_recalled_from_the_index_without_what_was_rewound_later() {
    let sandbox = Sandbox::new();
    let other = Claude::new("aaaa1111", "09:00")
        .user("How deep is the north berth?")
        .says("Looking.")
        .says("Still looking.")
        .ends("Nine fathoms.")
        .user("Paint the funnel ochre.")
        .ends("Painted.");
    other.save(&sandbox);
    let own = Claude::new("bbbb2222", "10:00").user("List the ferries.");
    own.ends("Listed.").save(&sandbox);
    let recall = |message| sandbox.json(&["recall", message]);
    assert_eq!(
        recall("what did we say about the north berth?")["hits"][0]["text"],
        "user: How deep is the north berth?\nassistant: Looking.\nassistant: Nine fathoms."
    );
    assert_eq!(recall("what about the ochre funnel?")["found"], true);
    assert!(sandbox.path("~/.cache/ctx/index/manifest").exists());

    other.back_to(3).user("Count the buoys.").save(&sandbox);
    assert_eq!(recall("what about the ochre funnel?")["found"], false);
}

#[test]
fn the_copies_of_one_answer_do_not_crowd_out_another() {
    let sandbox = Sandbox::new();
    for id in ["a1", "a2", "a3", "a4", "a5", "a6"] {
        Claude::new(id, "09:00")
            .user("Which winch cable do we order?")
            .ends("The steel one.")
            .save(&sandbox);
    }
    Claude::new("b1", "08:00")
        .user("Is the winch cable frayed?")
        .ends("Badly.")
        .save(&sandbox);
    Claude::new("c1", "11:00")
        .user("Paint the funnel.")
        .save(&sandbox);
    let recalled = sandbox.json(&["recall", "the winch cable we discussed"]);
    let texts = crate::support::column(&recalled["hits"], "text");
    assert_eq!(texts.len(), 2, "{texts:?}");
    assert_has(&texts.concat(), &["The steel one.", "Badly."]);
}
