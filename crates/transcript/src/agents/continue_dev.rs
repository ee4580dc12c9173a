//! Continue: `sessions/<id>.json`, in which each message holds the state of its calls.

use std::io;
use std::path::{Path, PathBuf};

use ctx_step::{About, Agent, Status};
use ctx_text::json::Json;

use crate::decode::{Out, blocks};
use crate::discover::folder_name;
use crate::spec::{Checked, Document, Format, Spec};
use crate::tools::{self, Tool};
use crate::{Found, Homes, Scope, Source, document, listing, path_of_uri, tags};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "continue",
        name: "Continue",
    },
    place: "`~/.continue/sessions/` (`CONTINUE_GLOBAL_DIR`)",
    checked: Checked::Files,
    find,
    format: Format {
        look_beside,
        document: Some(Document::of(is_session, read)),
        ..Format::PLAIN
    },
    tools: &[
        ("runterminalcommand", Tool::Shell),
        ("createnewfile", Tool::Edit),
        ("editexistingfile", Tool::Edit),
        ("singlefindandreplace", Tool::Edit),
        ("checklist", Tool::Todos),
    ],
    ..Spec::PLAIN
};

fn is_session(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "json")
        && folder_name(path, 1).is_some_and(|name| name == "sessions")
}

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    let sessions = homes
        .folder("CONTINUE_GLOBAL_DIR", ".continue")
        .join("sessions");
    if found.look(&sessions) {
        let is_session = |name: &str| name.ends_with(".json") && name != "sessions.json";
        found.add(&SPEC, listing::below(&sessions, 0, &is_session));
    }
}

/// The editor's extension gives the folder as an address.
fn look_beside(path: &Path, about: &mut About) {
    let folder = document::peek(path, |it| it.get("workspaceDirectory").string());
    about.folder = folder.map(|it| path_of_uri(&it).unwrap_or_else(|| PathBuf::from(it)));
}

fn read(source: &Source, out: &mut Out) -> io::Result<()> {
    document::read(&source.path, out, |session, out| {
        for item in document::messages(&session.get("history"), out) {
            out.next_row(None);
            message(&item, out);
        }
    })
}

fn message(item: &Json, out: &mut Out) {
    let message = item.get("message").open();
    let (content, summary) = (
        message.get("content"),
        item.get("conversationSummary").str(),
    );
    // The command line replaces the history with a message that is the summary.
    let text = Some(content.text()).filter(|text| summary.as_deref() != Some(text));
    let text = text.unwrap_or_default();

    if message.get("role").is("user") {
        let typed = tags::without_blocks(&text, &["context"]);
        out.user_or_image(&typed, !blocks::of_type(&content, "imageUrl").is_empty());
    } else if message.get("role").is("assistant") {
        let calls = item.get("toolCallStates").items();
        out.reply(&text, calls.is_empty());
        for state in calls {
            call(&state, out);
        }
    }
    if let Some(summary) = summary {
        out.summary(&summary);
    }
}

fn call(state: &Json, out: &mut Out) {
    let (id, function) = (
        state.get("toolCallId").word(),
        state.get("toolCall").get("function"),
    );
    let input = Some(state.get("parsedArgs")).filter(Json::exists);
    let input = input.unwrap_or_else(|| function.get("arguments"));
    out.call(&id, &function.get("name").word(), &input);

    let results = state.get("output").items();
    let texts: Vec<_> = results.iter().map(|it| it.get("content").text()).collect();
    let output = texts.join("\n");
    // A command that fails with nothing on its standard error is stored like one that passes.
    let stated = results
        .iter()
        .find_map(|it| tools::number_after(&it.get("status").word(), "exit code"));
    let first_line = output.lines().next().unwrap_or_default();
    let code = stated.or_else(|| tools::number_after(first_line, "Error (exit code"));
    match &*state.get("status").word() {
        "done" => out.returned(&id, code, &output),
        "errored" => out.result(&id, Status::Failed, || output.clone()),
        "canceled" => out.result(&id, Status::Interrupted, String::new),
        _ => {}
    }
}
