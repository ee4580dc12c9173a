//! Amp: `threads/T-<id>.json`. Since spring 2026 threads stay on its server, so these are older.

use std::io;
use std::path::Path;

use ctx_step::{About, Agent, Ending, Status};
use ctx_text::json::Json;

use crate::decode::{Out, blocks};
use crate::spec::{Checked, Document, Format, Launch, Spec};
use crate::{Found, Homes, Scope, Source, document, listing, path_of_uri};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "amp",
        name: "Amp",
    },
    place: "`~/.local/share/amp/threads/` (`XDG_DATA_HOME`); newer threads stay on Amp's server",
    checked: Checked::Files,
    launch: Some(Launch {
        program: "amp",
        resume: Some(&["threads", "continue"]),
        prompt: None,
    }),
    find,
    format: Format {
        look_beside,
        document: Some(Document::of(
            |path| is_thread(&path.file_name().unwrap_or_default().to_string_lossy()),
            read,
        )),
        ..Format::PLAIN
    },
    ..Spec::PLAIN
};

fn is_thread(name: &str) -> bool {
    name.starts_with("T-") && name.ends_with(".json")
}

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    let threads = homes.data().join("amp/threads");
    if found.look(&threads) {
        found.add(&SPEC, listing::below(&threads, 0, &is_thread));
    }
}

fn look_beside(path: &Path, about: &mut About) {
    document::peek(path, |thread| {
        about.parent = thread.get("mainThreadID").string();
        let trees = thread.get("env").get("initial").get("trees").items();
        about.folder = path_of_uri(&trees.first()?.get("uri").word());
        Some(())
    });
}

fn read(source: &Source, out: &mut Out) -> io::Result<()> {
    document::read(&source.path, out, |thread, out| {
        for message in document::messages(&thread.get("messages"), out) {
            let sent = message.get("meta").get("sentAt").time();
            out.next_row(sent.or_else(|| message.get("usage").get("timestamp").time()));
            let content = message.get("content").open();
            match &*message.get("role").word() {
                "assistant" => assistant(&message, &content, out),
                "user" => {
                    for block in blocks::of_type(&content, "tool_result") {
                        result(
                            &block.get("toolUseID").word(),
                            &block.get("run").open(),
                            out,
                        );
                    }
                    blocks::request(&content, &content.text(), out);
                }
                _ => {
                    for block in blocks::of_type(&content, "summary") {
                        out.summary(&block.get("summary").get("summary").text());
                    }
                }
            }
        }
    })
}

fn assistant(message: &Json, content: &Json, out: &mut Out) {
    blocks::assistant(content, out);
    let state = message.get("state").open();
    match &*state.get("type").word() {
        "cancelled" | "streaming" => out.end_turn(Ending::Interrupted),
        "error" => out.end_turn(Ending::Failed(state.get("error").get("message").text())),
        _ => {}
    }
}

fn result(id: &str, run: &Json, out: &mut Out) {
    let result = run.get("result").open();
    let status = match &*run.get("status").word() {
        "done" => {
            let output = result.str().unwrap_or_else(|| result.get("output").word());
            return out.returned(id, result.get("exitCode").int(), &output);
        }
        "error" => Status::Failed,
        "cancelled" => Status::Interrupted,
        "rejected-by-user" => Status::Rejected,
        _ => return,
    };
    out.result(id, status, || run.get("error").get("message").text());
}
