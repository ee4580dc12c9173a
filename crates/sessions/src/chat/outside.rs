//! The platform's own record of a channel: its API, else OpenClaw's cache and the user's exports.

use std::path::PathBuf;

use ctx_channel::{Depth, Export, Reading, Window};
use ctx_step::{Address, Chat};
use ctx_transcript::openclaw;

use crate::sources::{Extent, SourceNote};
use crate::{Context, Result};

#[derive(Default)]
pub struct Outside {
    pub reading: Option<Reading>,
    pub platform: String,
    /// In words.
    pub sources: Vec<String>,
    /// Of the last file that held any of it.
    pub path: PathBuf,
    /// Why the platform's API was not read.
    pub failure: Option<String>,
    /// That is only for want of a token, which is no fault.
    lacks_token: bool,
    /// Registered exports that could not be opened.
    unread: Vec<String>,
    /// No transcript could add a message to it.
    pub is_enough: bool,
}

impl Outside {
    pub(super) fn of_export(
        export: &Export,
        chat: Option<&str>,
        thread: Option<&str>,
        depth: Depth,
    ) -> Result<Self> {
        let format = export.format()?;
        Ok(Self {
            reading: Some(export.read(chat, thread, depth)?),
            platform: format.platform().to_owned(),
            sources: vec![format.name().to_owned()],
            path: export.path.clone(),
            is_enough: true,
            ..Self::default()
        })
    }

    pub(super) fn at(context: Context, address: &Address, depth: Depth) -> Self {
        let mut outside = Self {
            platform: address.platform.clone(),
            ..Self::default()
        };
        match context
            .access
            .and_then(|access| access.read(address, depth))
        {
            Some(Ok(reading)) => {
                outside
                    .sources
                    .push(format!("the {} API", platform_name(&address.platform)));
                outside.is_enough = reading.faults.is_empty();
                outside.reading = Some(reading);
                return outside;
            }
            Some(Err(error)) => {
                outside.lacks_token = matches!(error, ctx_channel::Error::NoToken(_));
                outside.failure = Some(error.to_string());
            }
            None => {}
        }
        outside.read_stored(context, address, depth);
        outside
    }

    fn read_stored(&mut self, context: Context, address: &Address, depth: Depth) {
        let (mut window, mut faults) = (Window::new(depth, address.thread.clone()), Vec::new());
        let mut found: Vec<(Chat, PathBuf, String)> = Vec::new();
        for cache in openclaw::cached(context.homes, address) {
            cache
                .messages
                .into_iter()
                .for_each(|message| window.add(message));
            found.push((
                cache.chat,
                cache.path,
                "OpenClaw's message cache".to_owned(),
            ));
        }
        for path in context.access.iter().flat_map(|access| &access.exports) {
            let export = Export::at(path, &context.clock.zone);
            match export
                .and_then(|export| export.messages_at(address, &mut |message| window.add(message)))
            {
                Ok((Some(chat), unread)) => {
                    found.push((chat, path.clone(), format!("the export {}", path.display())));
                    faults.extend(unread);
                }
                Ok((None, _)) => {}
                Err(error) => self.unread.push(error.to_string()),
            }
        }
        self.sources
            .extend(found.iter().map(|(.., name)| name.clone()));
        if let Some((chat, path, _)) = found.into_iter().max_by_key(|(chat, ..)| chat.is_private())
        {
            self.reading = Some(Reading {
                faults,
                ..window.finish(Chat {
                    address: Some(address.clone()),
                    ..chat
                })
            });
            self.path = path;
        }
    }

    /// Whether messages may be missing through a fault.
    pub fn has_failed(&self) -> bool {
        (self.failure.is_some() && !self.lacks_token)
            || self
                .reading
                .as_ref()
                .is_some_and(|reading| !reading.faults.is_empty())
    }

    pub fn warnings(&self) -> Vec<String> {
        let failure = self
            .failure
            .iter()
            .filter(|_| !self.lacks_token)
            .map(|why| format!("{why}; falling back to the transcripts"));
        let own = self
            .reading
            .iter()
            .flat_map(|reading| reading.faults.iter().chain(&reading.warnings));
        failure.chain(own.chain(&self.unread).cloned()).collect()
    }

    pub(super) fn note(&self) -> Option<SourceNote> {
        let gaps: Vec<_> = self
            .failure
            .iter()
            .chain(self.reading.iter().flat_map(Reading::gaps))
            .cloned()
            .collect();
        let sources = self.sources.join(", ");
        Some(match &self.reading {
            None => SourceNote::new(
                "channel",
                Extent::Missing,
                format!("not read: {}", self.failure.as_ref()?),
            ),
            Some(_) if gaps.is_empty() => SourceNote::new("channel", Extent::Whole, sources),
            Some(_) => SourceNote::new(
                "channel",
                Extent::Partial,
                format!("{sources}; {}", gaps.join("; ")),
            ),
        })
    }
}

/// `Slack` for `slack`.
pub fn platform_name(platform: &str) -> String {
    platform
        .chars()
        .take(1)
        .flat_map(char::to_uppercase)
        .chain(platform.chars().skip(1))
        .collect()
}
