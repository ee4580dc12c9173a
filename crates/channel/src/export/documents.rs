//! Exports that are one JSON document, with each chat's `messages` beside the fields that describe it.

use std::io;
use std::path::Path;

use ctx_text::json::Json;

use super::stream::Stream;
use super::{Format, Scan};
use crate::platforms::{discord, telegram};

/// Telegram nests the chats of an account under these keys, three deep.
const CONTAINERS: [&str; 3] = ["chats", "left_chats", "list"];
const MAX_DEPTH: usize = 3;
const HEADER: [&str; 4] = ["channel", "name", "type", "id"];

/// Takes the fields that come before a chat's messages, and the stream at those. Returns whether to go on.
type Visit<'a> = &'a mut dyn FnMut(&str, &mut Stream) -> io::Result<bool>;

/// Visits each chat, and adds all of its fields to `headers`. Returns false if `visit` stopped it.
fn walk(
    stream: &mut Stream,
    depth: usize,
    visit: Visit,
    headers: &mut Vec<String>,
) -> io::Result<bool> {
    if stream.peek()? == Some(b'[') && depth <= MAX_DEPTH {
        stream.enter(b'[')?;
        while stream.has_next()? {
            if !walk(stream, depth + 1, visit, headers)? {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    let (is_object, mut fields, mut is_chat) = (stream.enter(b'{')?, Vec::new(), false);
    while is_object && let Some(key) = stream.key()? {
        let goes_on = match key.as_str() {
            "messages" if !std::mem::replace(&mut is_chat, true) => {
                visit(&format!("{{{}}}", fields.join(",")), stream)?
            }
            key if CONTAINERS.contains(&key) && depth < MAX_DEPTH => {
                walk(stream, depth + 1, visit, headers)?
            }
            key if HEADER.contains(&key) && fields.len() < HEADER.len() => {
                fields.push(format!("\"{key}\":{}", stream.text()?));
                true
            }
            _ => stream.skip().map(|()| true)?,
        };
        if !goes_on {
            return Ok(false);
        }
    }
    headers.extend(is_chat.then(|| format!("{{{}}}", fields.join(","))));
    Ok(true)
}

impl Scan<'_> {
    pub(super) fn document(&mut self, path: &Path, format: Format) -> io::Result<()> {
        if self.chats_in(path, format, None)? {
            return Ok(());
        }
        // A tool has sorted the keys, so what describes a chat is only known after its messages.
        let mut headers = Vec::new();
        let listed = walk(
            &mut self.tree.stream(path)?,
            0,
            &mut |_, stream| stream.skip().map(|()| true),
            &mut headers,
        );
        self.chats_in(path, format, Some(&headers))
            .and(listed)
            .map(drop)
    }

    /// Returns false, having read nothing, if it needs `headers`.
    fn chats_in(
        &mut self,
        path: &Path,
        format: Format,
        headers: Option<&[String]>,
    ) -> io::Result<bool> {
        let (sink, zone, mut seen) = (&mut self.sink, self.zone, 0);
        let mut visit = |before: &str, stream: &mut Stream| {
            let text = headers
                .and_then(|headers| headers.get(seen))
                .map_or(before, String::as_str);
            let header = Json::parse(text, &[]).unwrap_or_default();
            if seen == 0 && headers.is_none() && !header.any(&["channel", "type"]).exists() {
                return Ok(false);
            }
            seen += 1;
            let mut reader = telegram::Reader::new(&header);
            let is_discord = format == Format::Discord;
            let chat = if is_discord {
                discord::exported_chat(&header.get("channel").open())
            } else {
                reader.chat.clone()
            };
            if !sink.wants(&chat) {
                return stream.skip().map(|()| true);
            }
            let thread = chat
                .address
                .as_ref()
                .and_then(|address| address.thread.as_deref());
            stream.items(&mut |record, line| {
                if !is_discord {
                    let message = reader.message(record, zone);
                    if !record.get("type").is("service") {
                        sink.take(&chat, message, line);
                    }
                } else if discord::is_written(record) {
                    sink.take(&chat, discord::message(record, thread, &|_| None), line);
                }
            })?;
            Ok(true)
        };
        let mut stream = self.tree.stream(path)?;
        let finished = walk(&mut stream, 0, &mut visit, &mut Vec::new());
        self.damaged += stream.damaged;
        finished
    }
}
