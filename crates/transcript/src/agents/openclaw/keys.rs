//! Tells from a session key and its index entry which chat a session belongs to.

use ctx_step::{Address, Chat, ChatKind};
use ctx_text::json::Json;

/// The chat that a key such as `agent:main:slack:channel:c01:thread:1.2` names. Its ids are lower-cased.
pub fn chat_of(key: &str) -> Chat {
    let rest = key
        .strip_prefix("agent:")
        .and_then(|rest| rest.split_once(':'))
        .map_or(key, |(_, rest)| rest);
    let (first, after) = rest.split_once(':').unwrap_or((rest, ""));
    let after_word = |words: [&str; 2]| {
        words.iter().find_map(|word| {
            Some(
                format!(":{rest}")
                    .split_once(&format!(":{word}:"))?
                    .1
                    .to_owned(),
            )
        })
    };
    let (kind, address) = match (
        first,
        after_word(["channel", "group"]),
        after_word(["direct", "dm"]),
    ) {
        ("cron", ..) => (ChatKind::Cron, None),
        ("subagent", ..) => (ChatKind::Subagent, None),
        (_, Some(target), _) => (ChatKind::Group, Some(Address::new(first, &target))),
        ("direct" | "dm", ..) => (ChatKind::Private, None),
        (_, _, Some(peer)) => (ChatKind::Private, Some(Address::new(first, &peer))),
        _ if after.is_empty() || first == "main" => (ChatKind::AllDirect, None),
        _ => (ChatKind::Private, None),
    };
    Chat {
        kind,
        address,
        name: None,
        key: Some(key.to_owned()),
    }
}

/// The chat of an index entry, whose delivery target has the true id.
pub(super) fn chat_of_entry(key: &str, entry: &Json) -> Chat {
    let mut chat = chat_of(key);
    let delivery = Some(entry.get("deliveryContext"))
        .filter(Json::exists)
        .unwrap_or_else(|| entry.get("delivery").get("context"))
        .open();
    let platform = delivery
        .get("channel")
        .string()
        .or_else(|| entry.get("lastChannel").string());
    let target = platform
        .zip(
            delivery
                .get("to")
                .string()
                .or_else(|| entry.get("lastTo").string()),
        )
        .map(|(platform, to)| Address::new(&platform, &to));
    match (&mut chat.address, target) {
        (Some(own), Some(target)) if own.same_channel(&target) => own.id = target.id,
        (own @ None, target) if chat.kind == ChatKind::Private => *own = target,
        _ => {}
    }
    chat.name = entry
        .any(&["label", "groupChannel", "subject", "displayName"])
        .string();
    chat
}
