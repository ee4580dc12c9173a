//! Claude Code, from 1.0 on: a tree of rows in `projects/<folder>/<session>.jsonl`.

use std::path::{Path, PathBuf};

use ctx_event::{Action, Agent, Ending, Kind, Status};
use ctx_text::json::Json;
use rayon::prelude::*;

use super::{Decoder, Format, tagged, without_tags};
use crate::builder::Builder;
use crate::discover::entries;
use crate::{Found, Homes, Scope, Source, listing, tools};

pub(super) static FORMAT: Format = Format {
    agent: Agent {
        id: "claude",
        name: "Claude Code",
    },
    find,
    recognises,
    decoder: || Box::<Rows>::default(),
    eager: &["message", "content", "*"],
    compaction_marks: &["\"compact_boundary\""],
    ..Format::PLAIN
};

fn recognises(row: &Json) -> bool {
    let is_turn =
        matches!(&*row.get("type").word(), "user" | "assistant") && row.get("message").exists();
    is_turn
        || (row.get("type").exists()
            && row
                .any(&["sessionId", "uuid", "leafUuid", "snapshot"])
                .exists())
}

/// Claude Code cuts longer folder names and adds a hash.
const MAX_FOLDER_NAME: usize = 200;

/// It replaces UTF-16 units, so a character beyond them gives two dashes.
fn folder_name(project: &Path) -> String {
    let unit = |unit: u16| {
        u8::try_from(unit)
            .ok()
            .filter(u8::is_ascii_alphanumeric)
            .map_or('-', char::from)
    };
    project
        .to_string_lossy()
        .encode_utf16()
        .map(unit)
        .take(MAX_FOLDER_NAME)
        .collect()
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let projects = homes.claude().join("projects");
    if !found.look(&projects) {
        return;
    }
    // A session started in a subfolder has a longer name.
    let starts: Vec<_> = scope.roots.iter().map(|root| folder_name(root)).collect();
    let wanted = |name: &str| {
        starts.is_empty()
            || starts.iter().any(|start| name.starts_with(start))
            || homes.variable("CLAUDE_CODE_PROJECT_DIR_NAME") == Some(name)
    };
    let is_transcript =
        |name: &str| name.ends_with(".jsonl") && (scope.subagents || !name.starts_with("agent-"));
    let folders: Vec<_> = entries(&projects)
        .filter(|(name, _)| wanted(name))
        .collect();
    let list = |(_, folder): &(String, PathBuf)| {
        listing::below(folder, if scope.subagents { 2 } else { 0 }, &is_transcript)
    };
    let listed: Vec<_> = if folders.len() > 2 {
        folders.par_iter().map(list).collect()
    } else {
        folders.iter().map(list).collect()
    };
    folders
        .iter()
        .zip(&listed)
        .filter(|(_, files)| files.is_empty())
        .for_each(|((_, folder), _)| found.check(folder));
    let enough = found.enough.unwrap_or(usize::MAX);
    found.sources.extend(
        listed
            .into_iter()
            .flat_map(|files| files.into_iter().take(enough))
            .map(|listed| Source::file(&FORMAT, listed)),
    );
}

/// Blocks that the client or an editor adds to a prompt.
const INJECTED: [&str; 6] = [
    "system-reminder",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "user-prompt-submit-hook",
    "session-start-hook",
];
/// The starts of user rows that nobody typed as a request.
const NOT_TYPED: [&str; 8] = [
    "<local-command-",
    "<bash-",
    "<task-notification",
    "<agent-notification",
    "<teammate-message",
    "<user-memory-input",
    "Caveat: The messages below",
    "Stop hook feedback:",
];
const INTERRUPTED: &str = "[Request interrupted by user";
const SUMMARY: &str = "This session is being continued from a previous conversation";

#[derive(Default)]
struct Rows {
    /// Text typed in mid turn, which a later row may deliver again.
    queued: Vec<usize>,
}

impl Decoder for Rows {
    fn record(&mut self, row: &Json, out: &mut Builder) {
        let kind = row.get("type").word();
        if !matches!(
            &*kind,
            "user" | "assistant" | "attachment" | "system" | "progress" | "queue-operation"
        ) {
            return;
        }
        out.set_time(&row.get("timestamp"));
        let is_sidechain = row.get("isSidechain").is_true();
        if out.about.folder.is_none() {
            match row.get("sessionId").string() {
                Some(parent) if is_sidechain && row.get("agentId").exists() => {
                    out.about.parent = Some(parent)
                }
                // A resumed session may start with rows of the old one, so a file that is named by an id keeps it.
                Some(id) if out.about.id.len() != id.len() => out.about.id = id,
                _ => {}
            }
            out.set_folder(&row.get("cwd"));
        }
        let id = row.get("uuid").word();
        if (is_sidechain && out.about.parent.is_none()) || !out.is_new(&id) {
            return;
        }
        let first = out.events.len();
        match &*kind {
            "user" => self.user(row, out),
            "assistant" => assistant(row, out),
            "attachment" => self.attachment(&row.get("attachment").open(), out),
            "queue-operation" => self.queue(row, out),
            _ if row.get("subtype").is("compact_boundary") => out.push(Kind::Compaction {
                summary: String::new(),
            }),
            _ => {}
        }
        out.link(&id, &row.get("parentUuid").word(), first);
    }
}

fn is_human(row: &Json) -> Option<bool> {
    row.get("origin")
        .get("kind")
        .str()
        .map(|kind| kind == "human")
}

/// The request in the text of a user row, if there is one.
fn request(text: &str, is_human: Option<bool>) -> Option<String> {
    let text = without_tags(text, &INJECTED);
    if is_human == Some(false) || NOT_TYPED.iter().any(|start| text.starts_with(start)) {
        return None;
    }
    if !text.starts_with("<command-") {
        return Some(text);
    }
    // Before rows had an origin, custom commands differed from built-in ones only in the order of their tags.
    let is_custom = is_human.unwrap_or(text.starts_with("<command-message>"));
    let name = tagged(&text, "command-name")
        .filter(|_| is_custom)?
        .trim_start_matches('/');
    Some(format!(
        "/{name} {}",
        tagged(&text, "command-args").unwrap_or_default()
    ))
}

impl Rows {
    fn user(&mut self, row: &Json, out: &mut Builder) {
        let content = row.get("message").get("content");
        out.about.branch = row.get("gitBranch").string().or(out.about.branch.take());
        content
            .items()
            .iter()
            .filter(|block| block.get("type").is("tool_result"))
            .for_each(|block| result(row, block, out));
        let mut typed = Vec::new();
        for text in content.parts() {
            background_result(&text, out);
            if row.get("isCompactSummary").is_true()
                || (text.starts_with(SUMMARY) && is_human(row).is_none())
            {
                summary(&text, out);
            } else if text.starts_with(INTERRUPTED) {
                out.push(Kind::TurnEnd(Ending::Interrupted));
            } else if text.starts_with("<command-name>/clear<") {
                out.push(Kind::Reset);
            } else if !row.get("isMeta").is_true() {
                typed.extend(request(&text, is_human(row)));
            }
        }
        self.deliver(&typed.join("\n"), out);
    }

    fn attachment(&mut self, attachment: &Json, out: &mut Builder) {
        if attachment.get("commandMode").is("task-notification") {
            background_result(&attachment.get("prompt").text(), out);
        }
        if attachment.get("type").is("queued_command")
            && attachment
                .get("commandMode")
                .str()
                .is_none_or(|mode| mode == "prompt")
        {
            self.deliver(
                &request(&attachment.get("prompt").text(), is_human(attachment))
                    .unwrap_or_default(),
                out,
            );
        }
    }

    /// Older releases record text that is typed in mid turn only here.
    fn queue(&mut self, row: &Json, out: &mut Builder) {
        let text = request(&row.get("content").text(), None).unwrap_or_default();
        match &*row.get("operation").word() {
            "enqueue" if !text.starts_with(['/', '!', '<', '{']) => {
                self.queued.extend(out.user(&text, None))
            }
            // The user took it back to edit it.
            "popAll" | "popOne" => self.unqueue(&text, out),
            _ => {}
        }
    }

    fn unqueue(&mut self, text: &str, out: &mut Builder) {
        let is_repeated = |place: &mut usize| {
            out.events[*place].text().is_some_and(|queued| {
                text.split('\n')
                    .any(|line| queued.lines().next() == Some(line.trim_end()))
            })
        };
        for place in self.queued.extract_if(.., is_repeated).collect::<Vec<_>>() {
            out.withdraw(place);
        }
    }

    fn deliver(&mut self, text: &str, out: &mut Builder) {
        self.unqueue(text, out);
        out.user(text, None);
    }
}

/// A command that was sent to the background reports its end in a notification.
fn background_result(text: &str, out: &mut Builder) {
    let id = tagged(text, "tool-use-id").filter(|id| {
        text.starts_with("<task-notification>")
            && out
                .find_call(id)
                .is_some_and(|call| call.command().is_some())
    });
    let status = match tagged(text, "status").filter(|_| id.is_some()) {
        Some("completed") => Status::Ok,
        Some("failed") => Status::Failed,
        _ => return,
    };
    out.result(id.unwrap_or_default(), status, || {
        tagged(text, "summary").unwrap_or_default().to_owned()
    });
}

fn summary(text: &str, out: &mut Builder) {
    match out.last() {
        Some(Kind::Compaction { summary }) if summary.is_empty() => text.clone_into(summary),
        _ => out.push(Kind::Compaction {
            summary: text.to_owned(),
        }),
    }
}

fn assistant(row: &Json, out: &mut Builder) {
    let message = row.get("message");
    let content = message.get("content");
    if row.get("isApiErrorMessage").is_true() {
        out.push(Kind::TurnEnd(Ending::Failed(content.text())));
    } else if !message.get("model").is("<synthetic>") {
        let text = content.text();
        let closes = message.get("stop_reason").str().map_or_else(
            || !announces_a_call(&text),
            |reason| !["tool_use", "max_tokens", "pause_turn"].contains(&&*reason),
        );
        out.assistant(&text, closes);
        for block in content
            .items()
            .iter()
            .filter(|block| block.get("type").is("tool_use"))
        {
            out.call(
                &block.get("id").word(),
                &block.get("name").word(),
                &block.get("input"),
            );
        }
    }
}

/// Older releases write no stop reason, so the wording has to tell whether the reply ends its turn.
fn announces_a_call(text: &str) -> bool {
    let last = ctx_text::sentences(text)
        .last()
        .unwrap_or_default()
        .to_lowercase();
    last.ends_with(':')
        || (["let me ", "now let me ", "now let's "]
            .iter()
            .any(|start| last.starts_with(start))
            && !last.starts_with("let me know"))
}

fn result(row: &Json, block: &Json, out: &mut Builder) {
    let (id, content) = (block.get("tool_use_id").word(), block.get("content"));
    if block.get("is_error").is_true() {
        return error(&id, &content.text(), &row.get("toolDenialKind").word(), out);
    }
    let mut choice = None;
    match out.find_call(&id) {
        Some(ctx_event::Call {
            action: Action::Task { id, .. },
            ..
        }) if id.is_empty() => {
            let numbered =
                || tools::number_after(&content.text(), "#").map(|number| number.to_string());
            *id = row
                .get("toolUseResult")
                .get("task")
                .get("id")
                .string()
                .or_else(numbered)
                .unwrap_or_default();
        }
        Some(call) if call.tool == "AskUserQuestion" => {
            let answers = row.get("toolUseResult").get("answers").fields();
            choice = answers
                .iter()
                .map(|(question, answer)| format!("{question} → {}", answer.text()))
                .reduce(|all, next| format!("{all}; {next}"));
        }
        _ => {}
    }
    let in_background =
        matches!(content, Json::Raw(raw) if raw.starts_with("\"Command running in background"));
    out.result(
        &id,
        if in_background {
            Status::Unknown
        } else {
            Status::Ok
        },
        || content.text(),
    );
    choice
        .into_iter()
        .for_each(|choice| out.push(Kind::Choice(choice)));
}

fn error(id: &str, text: &str, denial: &str, out: &mut Builder) {
    const REFUSED: [&str; 7] = [
        "The user doesn't want",
        "<tool_use_error>",
        "Permission ",
        "Claude requested permissions",
        "PreToolUse:",
        "This command requires approval",
        "Tool use rejected",
    ];
    let status = match denial {
        _ if denial == "interrupted"
            || text.contains(INTERRUPTED)
            || text.starts_with("[Tool call interrupted") =>
        {
            Status::Interrupted
        }
        "" if !REFUSED.iter().any(|start| text.starts_with(start)) => Status::Failed,
        _ => Status::Rejected,
    };
    out.result(id, status, || text.to_owned());
    let said = ["the user said:", "reason for the rejection:"]
        .iter()
        .find_map(|lead| text.split_once(lead));
    if let Some((_, said)) = said.filter(|_| status == Status::Rejected) {
        let said = without_tags(
            said.split("\n\nNote: The user's next message")
                .next()
                .unwrap_or(said),
            &INJECTED,
        );
        // One answer refuses every call of a parallel batch.
        if out.events.last().and_then(ctx_event::Event::request) != Some(&said) {
            out.user(&said, None);
        }
    }
}
