//! Gemini CLI: `tmp/<project>/chats/session-*.jsonl`, a log of edits to a message list, or one JSON document before 0.39.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ctx_event::{Agent, Ending, Kind, Status};
use ctx_text::json::Json;

use super::{Decoder, Format, without_tags};
use crate::builder::Builder;
use crate::discover::{entries, files};
use crate::{Found, Homes, Scope, Source, tools};

pub(super) static FORMAT: Format = Format {
    agent: Agent {
        id: "gemini",
        name: "Gemini CLI",
    },
    find,
    recognises: |record| {
        record.any(&["projectHash", "$set", "$patch"]).exists() || record.get("type").is("gemini")
    },
    decoder: || Box::<Log>::default(),
    compaction_marks: &[SUMMARY, SUMMARY_REPLY],
    is_identified: |_| true,
    complete: |source| {
        source.about.folder = source
            .path
            .ancestors()
            .skip(2)
            .take(2)
            .find_map(marked_root)
    },
    ..Format::PLAIN
};

fn marked_root(project: &Path) -> Option<PathBuf> {
    Some(
        ctx_text::file::read_text(&project.join(".project_root"))
            .ok()?
            .trim()
            .into(),
    )
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let tmp = homes.gemini().join("tmp");
    if !found.look(&tmp) {
        return;
    }
    // Transcripts do not name their folder. Newer releases register it; older ones name the project by its hash.
    let registry =
        ctx_text::file::read_text(&homes.gemini().join("projects.json")).unwrap_or_default();
    let registered = Json::parse(&registry, &[])
        .unwrap_or_default()
        .get("projects")
        .fields();
    let mut roots: HashMap<String, PathBuf> = registered
        .iter()
        .map(|(root, slug)| (slug.text(), root.as_ref().into()))
        .collect();
    let hash = |root: &Path| ctx_text::sha256(&root.to_string_lossy());
    roots.extend(scope.roots.iter().map(|root| (hash(root), root.clone())));
    for (name, project) in entries(&tmp) {
        let root = marked_root(&project).or_else(|| roots.get(&name).cloned());
        if scope.roots.is_empty()
            || root
                .as_deref()
                .and_then(|root| scope.root_of(root))
                .is_some()
        {
            let chats = project.join("chats");
            let paths = files(&chats, if scope.subagents { 2 } else { 1 }, |name| {
                name.ends_with(".jsonl") || name.ends_with(".json")
            });
            found
                .sources
                .extend(Source::files(&FORMAT, paths).into_iter().map(|mut source| {
                    let parent = source
                        .path
                        .parent()
                        .filter(|folder| *folder != chats)
                        .and_then(Path::file_name);
                    source.about.parent = parent.map(|id| id.to_string_lossy().into_owned());
                    source.about.folder = root.clone();
                    source
                }));
        }
    }
}

const NOT_TYPED: [&str; 4] = [
    "<session_context>",
    "I ran the following shell command:",
    "This is the Gemini CLI.",
    "System: Please continue.",
];
const SUMMARY: &str = "<state_snapshot>";
const SUMMARY_REPLY: &str = "Got it. Thanks for the additional context!";

#[derive(Default)]
struct Log {
    /// Where the events of each message start, and the event of its text.
    messages: HashMap<String, (usize, Option<usize>)>,
    /// After a compaction the kept messages are written again, under new ids.
    replaying: bool,
    /// Whether typed prompts are marked with `displayContent`.
    marks_prompts: bool,
}

impl Decoder for Log {
    fn record(&mut self, record: &Json, out: &mut Builder) {
        if let Some(id) = record.get("sessionId").string() {
            out.about.id = id;
            if record.get("kind").is("subagent") {
                out.about.parent.get_or_insert_default();
            }
        }
        if let Some((first, _)) = self
            .messages
            .get(&*record.get("$rewindTo").word())
            .filter(|_| record.get("$rewindTo").exists())
        {
            out.rewind(*first);
        }
        // `removeIds` only says what the model no longer sees, which is what recovery is for.
        self.replaying &= !record.get("$patch").exists();
        if let (Json::Raw(list), Json::Array(messages)) =
            (record.get("messages"), record.get("messages").open())
        {
            self.document(record, list, &messages, out);
        }
        record
            .get("$set")
            .get("messages")
            .items()
            .iter()
            .for_each(|message| self.message(message, out));
        self.message(record, out);
    }
}

impl Log {
    /// Reads the messages of a JSON document, keeping count of its lines.
    fn document(&mut self, record: &Json, list: &str, messages: &[Json], out: &mut Builder) {
        if list.contains('\n') {
            out.line += 1 + record
                .fields()
                .iter()
                .take_while(|(key, _)| key != "messages")
                .count();
        }
        let mut counted = 0;
        for message in messages {
            if let Json::Raw(raw) = message {
                let offset = raw.as_ptr().addr() - list.as_ptr().addr();
                out.line += list[counted..offset].matches('\n').count();
                counted = offset;
            }
            self.message(&message.open(), out);
        }
    }

    fn message(&mut self, message: &Json, out: &mut Builder) {
        let Some(kind) = message.get("type").str() else {
            return;
        };
        out.set_time(&message.get("timestamp"));
        let id = message.get("id").word().into_owned();
        let known = self.messages.get(&id).copied().filter(|_| !id.is_empty());
        let (first, mut text) = known.unwrap_or((out.events.len(), None));
        let content = message.get("content");
        match &*kind {
            "user" if known.is_none() => self.user(message, out),
            "gemini" if content.text() == SUMMARY_REPLY => self.summary_reply(out),
            "gemini" if self.replaying && content.str().is_none() => {}
            "gemini" => {
                self.replaying = false;
                text = reply(&content.text(), text, out);
                message
                    .get("toolCalls")
                    .items()
                    .iter()
                    .for_each(|call| tool_call(call, out));
            }
            "info" if content.text().starts_with("Request cancelled") => {
                out.push(Kind::TurnEnd(Ending::Interrupted))
            }
            "error" if known.is_none() && content.text().contains("API Error") => {
                out.push(Kind::TurnEnd(Ending::Failed(content.text())))
            }
            _ => {}
        }
        self.messages.insert(id, (first, text));
    }

    fn user(&mut self, message: &Json, out: &mut Builder) {
        let (shown, parts) = (
            message.get("displayContent"),
            message.get("content").parts(),
        );
        let raw = if shown.exists() {
            shown.text()
        } else {
            parts.first().map(ToString::to_string).unwrap_or_default()
        };
        let text = without_tags(
            raw.split("\n--- Content from referenced files")
                .next()
                .unwrap_or(&raw),
            &["hook_context"],
        );
        self.marks_prompts |= shown.exists();
        let is_hook_feedback = self.marks_prompts
            && !shown.exists()
            && parts
                .iter()
                .skip(1)
                .any(|part| part.starts_with("<hook_context>"));
        let is_replayed = self.replaying
            && !shown.exists()
            && out
                .events
                .iter()
                .any(|event| event.request() == Some(&text));
        if text.contains(SUMMARY) && !shown.exists() && text.starts_with('<') {
            self.replaying = true;
            out.push(Kind::Compaction { summary: text });
        } else if !is_hook_feedback
            && !is_replayed
            && !NOT_TYPED.iter().any(|start| text.starts_with(start))
        {
            out.user(&text, None);
        }
    }

    /// The tag of a summary comes from the model and may be missing; the canned reply to it is always there.
    fn summary_reply(&mut self, out: &mut Builder) {
        self.replaying = true;
        if let Some(last) = out.last()
            && let Kind::User { text, .. } = last
        {
            *last = Kind::Compaction {
                summary: std::mem::take(text),
            };
        }
    }
}

/// Adds the text of a reply, or updates the event at `place` that holds it. Returns where it is.
fn reply(new: &str, place: Option<usize>, out: &mut Builder) -> Option<usize> {
    match place
        .and_then(|place| out.events.get_mut(place))
        .map(|event| &mut event.kind)
    {
        Some(Kind::Assistant { text, .. }) if !new.is_empty() => {
            ctx_text::marker::strip(new).trim().clone_into(text)
        }
        None if !new.starts_with("[The previous response was interrupted") => {
            return out.assistant(new, true);
        }
        _ => {}
    }
    place
}

fn tool_call(call: &Json, out: &mut Builder) {
    let id = call.get("id").word();
    out.call(&id, &call.get("name").word(), &call.get("args"));
    let responses = call.get("result").items();
    let output = responses
        .iter()
        .map(|part| {
            part.get("functionResponse")
                .get("response")
                .any(&["error", "output"])
                .text()
        })
        .collect::<Vec<_>>()
        .join("\n");
    // A command that fails is still a successful call.
    let code = || {
        output
            .lines()
            .rev()
            .take(8)
            .find_map(|line| tools::number_after(line.strip_prefix("Exit Code")?, ":"))
    };
    let status = match &*call.get("status").word() {
        "success"
            if out
                .find_call(&id)
                .is_some_and(|call| call.command().is_some()) =>
        {
            code().map_or(Status::Ok, tools::exit_status)
        }
        "success" => Status::Ok,
        "error" => Status::Failed,
        "cancelled" => Status::Interrupted,
        _ => return,
    };
    out.result(&id, status, || output.replacen("Output: ", "", 1));
}
