//! Reads the latest messages of one chat in an export, or of all of them together.

use std::collections::BTreeMap;

use ctx_step::{Address, Chat, Message};

use super::Export;
use crate::{Depth, Reading, Result, Window, platforms};

fn bare(name: &str) -> String {
    name.trim().trim_start_matches('#').to_lowercase()
}

/// Whether `name` is the chat's name or id, as people type those.
fn is_called(chat: &Chat, name: &str) -> bool {
    let ids = chat.address.iter().flat_map(|address| {
        [
            address.id.as_str(),
            address.id.trim_start_matches("-100"),
            address.thread.as_deref().unwrap_or(&address.id),
        ]
    });
    chat.name
        .as_deref()
        .into_iter()
        .chain(ids)
        .any(|own| bare(own) == bare(name))
}

/// The chats that were met, by their address or else their name.
#[derive(Default)]
struct Met(BTreeMap<String, Chat>);

impl Met {
    fn add(&mut self, chat: &Chat) {
        let key = chat
            .address
            .as_ref()
            .map_or_else(|| chat.label(), Address::to_string);
        let known = self.0.entry(key).or_insert_with(|| chat.clone());
        if known.name.is_none() {
            known.name.clone_from(&chat.name);
        }
    }

    fn names(&self) -> String {
        let names: Vec<_> = self
            .0
            .values()
            .take(20)
            .map(|chat| chat.name.clone().unwrap_or_else(|| chat.label()))
            .collect();
        ctx_text::brief(&names.join(", "), 600)
    }
}

impl Export {
    /// Reads the chat with this name or id; with none, every chat. Among several, private ones need the depth's leave.
    pub fn read(&self, name: Option<&str>, thread: Option<&str>, depth: Depth) -> Result<Reading> {
        let (mut all, mut chosen) = (Met::default(), Met::default());
        let mut wanted = |chat: &Chat| {
            all.add(chat);
            let is_wanted = name.is_none_or(|name| is_called(chat, name));
            is_wanted.then(|| chosen.add(chat)).is_some()
        };
        let mut everything = Window::new(depth, thread.map(str::to_owned));
        let mut groups = everything.clone();
        let faults = self.scan(&mut wanted, &mut |chat, message| {
            let message = Message {
                chat: Some(chat.name.clone().unwrap_or_else(|| chat.label())),
                ..message
            };
            if !chat.is_private() && !depth.allow_private {
                groups.add(message.clone());
            }
            everything.add(message);
        })?;
        if let Some(name) = name.filter(|_| chosen.0.is_empty()) {
            return Err(self.failed(format!(
                "it has no chat called `{name}`; it has {}",
                all.names()
            )));
        }
        let private = chosen.0.values().filter(|chat| chat.is_private()).count();
        let together =
            |count, is_group| platforms::chat(None, Some(ctx_text::count(count, "chat")), is_group);
        let mut reading = match chosen.0.len() {
            1 if let Some((_, chat)) = chosen.0.pop_first() => {
                let mut reading = everything.finish(chat);
                reading
                    .messages
                    .iter_mut()
                    .for_each(|message| message.chat = None);
                reading
            }
            count if depth.allow_private || private == 0 => {
                everything.finish(together(count, private == 0))
            }
            count => {
                let mut reading = groups.finish(together(count - private, true));
                let left = ctx_text::count(private, "private chat");
                reading.limits.push(format!(
                    "{left} left out; name one as PATH#CHAT, or add --allow-private"
                ));
                reading
            }
        };
        reading.faults = faults;
        Ok(reading)
    }

    /// Hands over what it holds of `address` and of the channel that it is in. Returns that chat, if it is there, and
    /// what could not be read.
    pub fn messages_at(
        &self,
        address: &Address,
        each: &mut dyn FnMut(Message),
    ) -> Result<(Option<Chat>, Vec<String>)> {
        if self.format()?.platform() != address.platform {
            return Ok((None, Vec::new()));
        }
        let mut found: Option<Chat> = None;
        let mut wanted = |chat: &Chat| {
            let is_there = |own: &Address| {
                own.same_place(address) || own.same_place(&address.without_thread())
            };
            let is_wanted = chat.address.as_ref().is_some_and(is_there)
                || chat
                    .name
                    .as_ref()
                    .is_some_and(|name| bare(name) == bare(&address.id));
            if is_wanted && !found.as_ref().is_some_and(Chat::is_private) {
                found = Some(chat.clone());
            }
            is_wanted
        };
        let faults = self.scan(&mut wanted, &mut |_, message| each(message))?;
        Ok((found, faults))
    }
}
