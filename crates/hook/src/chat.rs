//! What a chat agent is told before a prompt. Its host calls at no other moment, so the transcripts
//! have to say what happened.

use ctx_readback::{Readback, Unseen};
use ctx_search::Asked;
use ctx_sessions::{Channel, Context, Result};
use ctx_step::{Address, ChatKind};
use ctx_transcript::openclaw::{self, Envelope};

use crate::prompt::names_a_subject;
use crate::{Hook, READBACK, budget};

impl Hook<'_> {
    pub(crate) fn chat_prompt(&mut self, prompt: &str) -> Result<Option<String>> {
        let envelope = openclaw::open_envelope(prompt);
        let Some(address) = self.address(&envelope) else {
            return Ok(None);
        };
        let (context, text) = (self.shared.context()?, envelope.text.trim());
        let unseen = ctx_readback::unseen(context, &address, text);
        let lately = Context {
            since: Some(unseen.since),
            ..context
        };
        let channel = Channel::At(address.clone());
        if let Some(emptied) = self.newly_emptied(&address, &unseen) {
            return self.after_emptying(lately, &channel, &emptied, &unseen, text);
        }

        let mut posts = unseen.posts.clone();
        posts.retain(|post| self.marks.tell(post));
        if !posts.is_empty() {
            return Ok(Some(Unseen::render(&posts)));
        }

        let asked = Asked::InChannel(channel.clone());
        let opens_thread = address.thread.is_some() && unseen.is_new && envelope.context.is_empty();
        if opens_thread && self.marks.tell("thread parent") {
            // A message without a subject recalls what its thread hangs from.
            let parent = ctx_search::recall(lately, "this?", &asked, None)?;
            if parent.found {
                return Ok(Some(parent.render(budget(context))));
            }
        }

        let Some(trigger) = ctx_intent::trigger(text) else {
            return Ok(None);
        };
        if names_a_subject(trigger, text) {
            let recall = ctx_search::recall(context, text, &asked, None)?;
            if recall.is_about_its_terms() {
                return Ok(self.unseen_hits(context, recall));
            }
        }
        let choose = || ctx_sessions::choose_channel(lately, &channel);
        self.readback_once(context, trigger, unseen.holds_work, choose)
    }

    /// Where a person wrote the prompt. `None` if it is a scheduled job's or another agent's.
    fn address(&self, envelope: &Envelope) -> Option<Address> {
        let payload = self.shared.event.payload;
        let chat = payload.session_key.as_deref().map(openclaw::chat_of);
        let chat = chat.or_else(|| envelope.chat())?;
        if envelope.machine.is_some() || matches!(chat.kind, ChatKind::Cron | ChatKind::Subagent) {
            return None;
        }
        let in_envelope = envelope.sender.as_ref().map(|sender| &sender.id);
        let sender = payload.sender_id.as_ref().or(in_envelope);
        chat.address
            .or_else(|| sender.map(|id| Address::direct(id)))
    }

    /// The name of the last compaction or reset, unless it has been answered.
    fn newly_emptied(&mut self, address: &Address, unseen: &Unseen) -> Option<String> {
        let at = unseen.compacted.max(unseen.reset)?;
        let name = format!("{address} emptied at {at}");
        self.marks.tell(&name).then_some(name)
    }

    /// After a reset the user may want a fresh start, so they get little unless they ask.
    fn after_emptying(
        &mut self,
        context: Context,
        channel: &Channel,
        emptied: &str,
        unseen: &Unseen,
        prompt: &str,
    ) -> Result<Option<String>> {
        let is_whole = unseen.compacted >= unseen.reset || ctx_intent::trigger(prompt).is_some();
        self.marks.forget_told();
        self.marks.tell(emptied);
        if is_whole {
            self.marks.tell(READBACK);
        }
        for post in &unseen.posts {
            self.marks.tell(post);
        }
        let readback =
            Readback::gather(context, || ctx_sessions::choose_channel(context, channel))?;
        let render = if is_whole {
            Readback::render
        } else {
            Readback::render_short
        };
        Ok(readback
            .has_news()
            .then(|| render(&readback, budget(context))))
    }
}
