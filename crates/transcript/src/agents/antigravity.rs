//! Antigravity: `brain/<id>/.system_generated/logs/transcript.jsonl`. A result has no id, and
//! follows its call.

use std::path::{Path, PathBuf};

use ctx_step::{About, Agent, Status};
use ctx_text::Clean;
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::decode::{self, Decoder, Out, Recent};
use crate::discover::{entries, folder_name};
use crate::spec::{Checked, Format, Spec};
use crate::tools::{self, Tool};
use crate::{Found, Homes, Scope, tags};

const GENERATED: &str = ".system_generated";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "antigravity",
        name: "Antigravity",
    },
    place: "`~/.gemini/antigravity-cli/brain/` and `~/.gemini/antigravity/brain/`",
    checked: Checked::Files,
    find,
    format: Format {
        recognises: |row| row.get("step_index").exists(),
        decoder: decode::resume::<Steps>,
        id_in: |path| {
            folder_name(path, 3).filter(|_| folder_name(path, 2).as_deref() == Some(GENERATED))
        },
        look_beside,
        ..Format::PLAIN
    },
    tools: &[
        ("runcommand", Tool::Shell),
        ("writetofile", Tool::Edit),
        ("replacefilecontent", Tool::Edit),
        ("multireplacefilecontent", Tool::Edit),
        ("viewfile", Tool::Read),
        ("askquestion", Tool::Ask),
    ],
    ..Spec::PLAIN
};

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    for product in ["antigravity-cli", "antigravity"] {
        let brain = homes.home().join(".gemini").join(product).join("brain");
        if !found.look(&brain) {
            continue;
        }
        // The other file has its long texts cut.
        let transcript = |(_, session): (String, PathBuf)| {
            let whole = session.join(GENERATED).join("logs/transcript_full.jsonl");
            if whole.exists() {
                whole
            } else {
                whole.with_file_name("transcript.jsonl")
            }
        };
        found.add_files(&SPEC, entries(&brain).map(transcript));
    }
}

/// Only the history of prompts names the project. Without it, the calls have to tell.
fn look_beside(path: &Path, about: &mut About) {
    let history = path.ancestors().nth(5).map(|it| it.join("history.jsonl"));
    let history = history.and_then(|it| ctx_files::read_text(&it).ok());
    let lines = history.iter().flat_map(|text| text.lines());
    let mut own = lines.filter(|line| line.contains(&about.id));
    if let Some(folder) = own.find_map(|line| Json::parse(line, &[])?.get("workspace").string()) {
        about.folder = Some(folder.into());
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Steps {
    /// The calls that wait for their results, in order.
    open: Recent<String, 64>,
    question: Clean,
}

impl Decoder for Steps {
    fn record(&mut self, row: &Json, out: &mut Out) {
        out.set_time(&row.get("created_at"));
        let content = row.get("content").word();
        match &*row.get("type").word() {
            "USER_INPUT" => {
                self.open = Recent::default();
                out.user(
                    tags::content(&content, "USER_REQUEST").unwrap_or(&content),
                    None,
                );
            }
            "PLANNER_RESPONSE" => self.response(&content, &row.get("tool_calls").items(), out),
            "CHECKPOINT" if !content.is_empty() => out.summary(&content),
            "SYSTEM_MESSAGE" => job_notice(&content, out),
            "ERROR_MESSAGE" => self.result("ERROR", &content, out),
            _ if row.get("source").is("MODEL") => {
                self.result(&row.get("status").word(), &content, out);
            }
            _ => {}
        }
    }
}

impl Steps {
    fn response(&mut self, text: &str, calls: &[Json], out: &mut Out) {
        self.open = Recent::default();
        out.reply(text, calls.is_empty());
        for (n, call) in calls.iter().enumerate() {
            let arguments = decoded_once(&call.get("args"));
            let input = Json::Raw(&arguments).open();
            if out.about().folder.is_none() {
                out.set_folder(&folder_named_by(&input).unwrap_or_default());
            }
            let id = format!("{}.{n}", out.memory.cite.line);
            out.call(&id, &call.get("name").word(), &input);
            if let Some(asked) = input.get("questions").items().first() {
                self.question = Clean::new(&asked.get("question").word());
            }
            self.open.add(id);
        }
    }

    fn result(&mut self, status: &str, content: &str, out: &mut Out) {
        let Some(id) = self.open.take_oldest() else {
            return;
        };
        let is_time =
            |line: &&str| line.starts_with("Created At:") || line.starts_with("Completed At:");
        let report = content
            .lines()
            .skip_while(is_time)
            .collect::<Vec<_>>()
            .join("\n");
        match (status, job_in(&report)) {
            ("RUNNING", Some(job)) => {
                out.background(&id, job, job);
                out.result(&id, Status::Unknown, String::new);
            }
            ("RUNNING", None) => {}
            ("ERROR", _) => out.result(&id, Status::Failed, || report.clone()),
            ("CANCELED" | "CANCELLED", _) => out.result(&id, Status::Interrupted, String::new),
            _ => out.returned(&id, exit_code(&report), &report),
        }
        if out.tool_of(&id) == Some(Tool::Ask) && status == "DONE" {
            let answer = report.trim().lines().next().unwrap_or_default();
            out.answer(&self.question, answer.trim_start_matches("A1:"));
        }
    }
}

/// The arguments as JSON. The shorter transcript encodes each of them twice.
fn decoded_once(arguments: &Json) -> String {
    let mut decoded = Map::new();
    for (name, value) in arguments.fields() {
        let value = match (value.str(), &value) {
            (Some(text), _) => {
                serde_json::from_str(&text).unwrap_or_else(|_| text.trim_matches('"').into())
            }
            (None, Json::Raw(raw)) => serde_json::from_str(raw).unwrap_or_default(),
            _ => continue,
        };
        decoded.insert(name.into_owned(), value);
    }
    Value::from(decoded).to_string()
}

/// The folder that a call works in, unless that is one of the agent's own.
fn folder_named_by(input: &Json) -> Option<String> {
    let of_file = || {
        let file = input.any(&["TargetFile", "AbsolutePath"]).string()?;
        Some(Path::new(&file).parent()?.to_string_lossy().into_owned())
    };
    let folder = input
        .any(&["Cwd", "DirectoryPath"])
        .string()
        .or_else(of_file)?;
    Some(folder).filter(|it| Path::new(it).is_absolute() && !it.contains(".gemini"))
}

/// The name of a background job, as in `…/task-12`.
fn job_in(text: &str) -> Option<&str> {
    let rest = &text[text.find("/task-")? + 1..];
    rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .next()
}

/// The exit status that a report gives before the command's own output.
fn exit_code(report: &str) -> Option<i64> {
    let heading = report.split("Output:").next()?.split("Stdout:").next()?;
    tools::number_after(heading, "failed with exit code:")
        .or_else(|| tools::number_after(heading, "exited with code"))
        .or_else(|| heading.contains("completed successfully").then_some(0))
}

fn job_notice(notice: &str, out: &mut Out) {
    if let (Some(job), Some(code)) = (job_in(notice), exit_code(notice)) {
        out.end_job(job, tools::exit_status(code), || notice.to_owned());
    }
}
