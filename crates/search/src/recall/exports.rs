//! Sifts the registered exports for a message's key terms, keeping little of an export of any size.

use std::collections::BTreeMap;

use crate::Matcher;
use ctx_channel::Export;
use ctx_step::{Chat, Speaker};

use super::stretch::{Message, Part, Stretch};

/// This many of the best matches are kept, each with the messages on both sides of it.
const MAX_MATCHES: usize = 200;
const MAX_TEXT: usize = 16 << 10;

pub(super) struct Sifted {
    pub stretches: Vec<Stretch>,
    pub withheld_private: bool,
    pub faults: Vec<String>,
}

pub(super) fn sift(
    export: &Export,
    terms: &[String],
    allow_private: bool,
) -> ctx_channel::Result<Sifted> {
    let matcher = Matcher::new(terms);
    let mut withheld_private = false;
    let mut best = BTreeMap::new();
    // The message before, its chat, and its key if it matched.
    let mut last: Option<(Chat, ctx_step::Message, Option<_>)> = None;
    let converted = |message: &ctx_step::Message| Message {
        part: if message.speaker == Speaker::Agent {
            Part::Reply
        } else {
            Part::Request
        },
        author: message.author.clone(),
        text: ctx_text::head_and_tail(&ctx_text::clean(&message.text), MAX_TEXT).into_owned(),
        at: Some(message.at),
        path: export.path.clone(),
        line: message.line,
        in_context: false,
    };
    let mut wanted = |chat: &Chat| {
        let is_allowed = allow_private || !chat.is_private();
        withheld_private |= !is_allowed;
        is_allowed
    };
    let faults = export.scan(&mut wanted, &mut |chat, message| {
        let before = last.take().filter(|(own, ..)| own == chat);
        if let Some(Stretch { messages, .. }) = before
            .as_ref()
            .and_then(|(.., key)| best.get_mut(key.as_ref()?))
        {
            messages.push(converted(&message));
        }
        let key = Some((
            matcher.terms_in(&message.text).count_ones(),
            message.at,
            message.line,
        ));
        let key = key.filter(|key| {
            key.0 > 0 && (best.len() < MAX_MATCHES || best.keys().next() < Some(key))
        });
        if let Some(key) = key {
            let messages = before
                .iter()
                .map(|(_, before, _)| before)
                .chain([&message])
                .map(converted)
                .collect();
            best.insert(
                key,
                Stretch {
                    source: chat.label(),
                    messages,
                },
            );
            if best.len() > MAX_MATCHES {
                best.pop_first();
            }
        }
        last = Some((
            before.map_or_else(|| chat.clone(), |(chat, ..)| chat),
            message,
            key,
        ));
    })?;
    Ok(Sifted {
        stretches: best.into_values().collect(),
        withheld_private,
        faults,
    })
}
