//! What a chat agent is told before a prompt. Its host calls at no other moment, so the transcripts say what happened.

use anyhow::Result;
use ctx_event::{Address, ChatKind};
use ctx_recover::{Asked, Channel, Context, Readback, Unseen};
use ctx_transcript::openclaw;

use super::moments::{Hook, READBACK};

pub fn prompt(hook: &mut Hook, prompt: &str) -> Result<Option<String>> {
    let envelope = openclaw::open_envelope(prompt);
    let chat = hook
        .payload
        .session_key
        .as_deref()
        .map(openclaw::chat_of)
        .or_else(|| envelope.chat());
    let sender = hook
        .payload
        .sender_id
        .clone()
        .or(envelope.sender.as_ref().map(|sender| sender.id.clone()));
    let address = match chat.filter(|chat| {
        envelope.machine.is_none() && !matches!(chat.kind, ChatKind::Cron | ChatKind::Subagent)
    }) {
        Some(chat) => chat
            .address
            .or_else(|| sender.map(|id| Address::direct(&id))),
        None => None,
    };
    let Some(address) = address else {
        return Ok(None);
    };
    let (scene, text) = (hook.scene()?, envelope.text.trim());
    let unseen = ctx_recover::unseen(hook.context(&scene), &address, text);
    let context = Context {
        since: Some(unseen.since),
        ..hook.context(&scene)
    };
    let channel = Channel::At(address.clone());
    let choice = || ctx_recover::choose_channel(context, &channel);
    let asked = Asked::InChannel(channel.clone());

    let emptied = unseen.compacted.max(unseen.reset);
    if let Some(name) = emptied
        .map(|at| format!("{address} emptied at {at}"))
        .filter(|name| hook.marks.tell(name))
    {
        hook.marks.forget_told();
        let is_whole = emptied == unseen.compacted || ctx_intent::trigger(text).is_some();
        let posts = unseen.posts.iter().map(String::as_str);
        [name.as_str()]
            .into_iter()
            .chain(is_whole.then_some(READBACK))
            .chain(posts)
            .for_each(|told| _ = hook.marks.tell(told));
        let readback = Readback::gather(context, choice)?;
        return Ok(readback.has_news().then(|| {
            if is_whole {
                readback.render(scene.budget())
            } else {
                readback.render_short(scene.budget())
            }
        }));
    }
    let posts: Vec<_> = unseen
        .posts
        .iter()
        .filter(|post| hook.marks.tell(post))
        .cloned()
        .collect();
    if !posts.is_empty() {
        return Ok(Some(Unseen::render(&posts)));
    }
    if address.thread.is_some()
        && unseen.is_new
        && envelope.context.is_empty()
        && hook.marks.tell("thread parent")
    {
        // A message without a subject recalls what its thread hangs from.
        let parent = ctx_recover::recall(context, "this?", &asked, None)?;
        if parent.found {
            return Ok(Some(parent.render(scene.budget())));
        }
    }
    ctx_intent::trigger(text).map_or(Ok(None), |trigger| {
        hook.triggered(&scene, trigger, text, &asked, unseen.holds_work, choice)
    })
}
