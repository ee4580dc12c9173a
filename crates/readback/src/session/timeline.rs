//! The milestones of a session in order. Outside a chat, requests are left to the user's own words.

use ctx_digest::{Message, Said};
use ctx_text::Clean;

use super::{Evidence, Made, Quote};

const MAX_ENTRIES: usize = 6;

impl Evidence<'_> {
    /// The oldest first, and no entry twice.
    pub(super) fn timeline(
        &self,
        commits: &[Made],
        milestones: &[&Quote],
        breaks: &[Said],
        is_chat: bool,
    ) -> Vec<Quote> {
        let committed = |commit: &Made| Quote {
            message: None,
            text: Clean::new(&format!("committed \"{}\"", commit.subject.brief(70))),
            at: commit.at,
            line: commit.line,
            age: 0,
        };
        let mut all: Vec<_> = breaks.iter().map(|said| self.quote(said)).collect();
        all.extend(commits.iter().map(committed));
        all.extend(milestones.iter().copied().cloned());
        all.sort_by_key(|entry| (entry.at, entry.line));

        let mut entries: Vec<Quote> = Vec::new();
        for entry in all.into_iter().rev() {
            if entries.len() < MAX_ENTRIES && entries.iter().all(|later| later.text != entry.text) {
                entries.insert(0, entry);
            }
        }
        if is_chat {
            entries.extend(self.exchanges());
            entries.sort_by_key(|entry| entry.at);
        }
        entries
    }

    /// The first message of each exchange in a chat, and the last message of all.
    fn exchanges(&self) -> Vec<Quote> {
        let (digest, turn) = (self.digest, &self.digest.turn);
        let message = |from: &str, said: &Option<Said>| {
            Some(Message {
                from: Clean::new(from),
                said: said.clone()?,
            })
        };
        let latest = [
            message(turn.from.as_deref().unwrap_or("user"), &turn.request),
            message("assistant", &turn.reply),
            self.latest_posts().next().map(|(from, said)| Message {
                from: from.clone(),
                said: said.clone(),
            }),
        ];
        let last = latest
            .into_iter()
            .flatten()
            .max_by_key(|message| message.said.mark.order);

        let mut messages = digest.exchanges.clone();
        messages.extend(last);
        messages.dedup_by_key(|message| message.said.mark.order);
        let entry = |Message { from, said }: &Message| Quote {
            text: Clean::new(&format!("{}: \"{}\"", from.brief(40), said.text.brief(80))),
            ..self.quote(said)
        };
        messages.iter().map(entry).collect()
    }
}
