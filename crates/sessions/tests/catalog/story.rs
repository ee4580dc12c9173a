//! Writes the same events as each agent would record them.

use jiff::Timestamp;
use serde_json::{Value, json};

const FOLDER: &str = "/shop";
const SUMMARY: &str = "The fares were being fixed.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Agent {
    Claude,
    Codex,
    Gemini,
    Pi,
}

pub(crate) const AGENTS: [Agent; 4] = [Agent::Claude, Agent::Codex, Agent::Gemini, Agent::Pi];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    Request,
    /// A request that is typed while the agent works.
    Queued,
    Reply,
    Check {
        passes: bool,
    },
    StartJob,
    EndJob,
    Compaction,
    /// The user goes back by up to this many requests, and makes a new one.
    Rewind(usize),
    /// The last row is written a second time.
    Repeat,
    Damage(&'static [u8]),
}

/// A line that is no JSON, half a record, the NUL bytes of a crash, and bytes that are no UTF-8.
pub(crate) const DAMAGE: [&[u8]; 4] = [b"oops\n", b"{\"type\":\"us", b"\0\0\0", b"\xff\xfe\n"];

pub(crate) struct Request {
    /// A word that only this request has.
    pub word: String,
    /// The id by which a rewind names it, if one can.
    anchor: Option<String>,
}

pub(crate) struct Story {
    agent: Agent,
    pub bytes: Vec<u8>,
    pub standing: Vec<Request>,
    pub rewound: Vec<Request>,
    rows: i64,
    /// The id of the last row of a tree.
    tip: Option<String>,
    last_row: String,
    jobs: Vec<String>,
}

impl Story {
    pub(crate) fn of(agent: Agent, events: &[Event]) -> Self {
        let mut story = Self {
            agent,
            bytes: Vec::new(),
            standing: Vec::new(),
            rewound: Vec::new(),
            rows: 0,
            tip: None,
            last_row: String::new(),
            jobs: Vec::new(),
        };
        story.header();
        for event in events {
            story.add(*event);
        }
        story
    }

    pub(crate) fn add(&mut self, event: Event) {
        match event {
            Event::Request => self.request(""),
            Event::Queued => self.queued(""),
            Event::Reply => self.reply(&format!("Step {} is done. I'll commit.", self.rows)),
            Event::Check { passes: true } => self.command("cargo test", "test result: ok.", 0),
            Event::Check { passes: false } => self.command("cargo test", "error: no fare", 1),
            Event::StartJob => self.start_job(),
            Event::EndJob => self.end_job(),
            Event::Compaction => self.compaction(SUMMARY),
            Event::Rewind(requests) => self.rewind(requests),
            Event::Repeat => self.bytes.extend(self.last_row.as_bytes()),
            Event::Damage(bytes) => self.bytes.extend(bytes),
        }
    }

    fn next_id(&self) -> String {
        format!("row-{}", self.rows + 1)
    }

    /// Writes a row with its time, and with the id and parent that the format gives it.
    fn row(&mut self, mut row: Value) {
        let id = self.next_id();
        self.rows += 1;
        row["timestamp"] = json!(Timestamp::from_second(1_780_000_000 + self.rows).unwrap());
        let (id_key, parent_key) = match self.agent {
            Agent::Claude if row["type"] != "queue-operation" => {
                (row["sessionId"], row["cwd"]) = (json!("session"), json!(FOLDER));
                (Some("uuid"), Some("parentUuid"))
            }
            Agent::Pi => (Some("id"), Some("parentId")),
            Agent::Gemini => (Some("id"), None),
            Agent::Claude | Agent::Codex => (None, None),
        };
        if let Some(key) = parent_key {
            row[key] = json!(self.tip.replace(id.clone()));
        }
        if let Some(key) = id_key {
            row[key] = json!(id);
        }
        let line = format!("{row}\n");
        self.bytes.extend(line.as_bytes());
        // Only a row with an id can be told from its repetition.
        self.last_row = id_key.map(|_| line).unwrap_or_default();
    }

    fn message(&mut self, role: &str, content: Value) {
        let kind = if self.agent == Agent::Pi {
            "message"
        } else {
            role
        };
        self.row(json!({"type": kind, "message": {"role": role, "content": content}}));
    }

    fn event(&mut self, payload: Value) {
        self.row(json!({"type": "event_msg", "payload": payload}));
    }

    fn item(&mut self, payload: Value) {
        self.row(json!({"type": "response_item", "payload": payload}));
    }

    fn header(&mut self) {
        match self.agent {
            Agent::Claude => self
                .bytes
                .extend(b"{\"type\":\"snapshot\",\"snapshot\":{}}\n"),
            Agent::Codex => {
                self.row(json!({"type": "session_meta", "payload": {"id": "s", "cwd": FOLDER}}));
            }
            Agent::Gemini => self.row(json!({"sessionId": "s", "projectHash": "0"})),
            Agent::Pi => {
                self.row(json!({"type": "session", "cwd": FOLDER}));
                self.tip = None;
                self.row(json!({"type": "model_change"}));
            }
        }
    }

    /// Notes a new request, and returns its text.
    fn new_request(&mut self, anchor: Option<String>, more: &str) -> String {
        let word = format!("fare{}x", self.rows);
        let text = format!("Fix the café's {word} in the cart. Never round {word} up. {more}");
        self.standing.push(Request { word, anchor });
        text
    }

    /// Adds a request that ends with `more`.
    pub(crate) fn request(&mut self, more: &str) {
        let anchor = match self.agent {
            Agent::Claude | Agent::Pi => self.tip.clone().unwrap_or_default(),
            Agent::Codex | Agent::Gemini => self.next_id(),
        };
        let text = self.new_request(Some(anchor), more);
        match self.agent {
            Agent::Claude | Agent::Pi => self.message("user", json!(text)),
            Agent::Codex => {
                let content = json!([{"type": "input_text", "text": text}]);
                self.item(json!({"type": "message", "role": "user", "content": content}));
                self.event(json!({"type": "user_message", "message": text}));
            }
            Agent::Gemini => self.row(json!({"type": "user", "content": [{"text": text}]})),
        }
    }

    pub(crate) fn queued(&mut self, more: &str) {
        if self.agent != Agent::Claude || self.standing.is_empty() {
            return self.request(more);
        }
        let text = self.new_request(None, more);
        self.row(json!({"type": "queue-operation", "operation": "enqueue", "content": text}));
        self.command("ls", "cart.py", 0);
        self.row(json!({"type": "queue-operation", "operation": "remove"}));
        let attachment = json!({"type": "queued_command", "prompt": text});
        self.row(json!({"type": "attachment", "attachment": attachment}));
    }

    pub(crate) fn reply(&mut self, text: &str) {
        match self.agent {
            Agent::Claude | Agent::Pi => {
                self.message("assistant", json!([{"type": "text", "text": text}]));
            }
            Agent::Codex => self.event(json!({"type": "agent_message", "message": text})),
            Agent::Gemini => self.row(json!({"type": "gemini", "content": text})),
        }
    }

    /// Adds a call of the shell, and a result whose text and details are already in the agent's
    /// own form.
    fn call(&mut self, command: &str, output: &str, details: Value) {
        let (id, input) = (self.next_id(), json!({"command": command}));
        match self.agent {
            Agent::Claude => {
                let call = json!({"type": "tool_use", "id": id, "name": "Bash", "input": input});
                self.message("assistant", json!([call]));
                let result = json!({
                    "type": "tool_result", "tool_use_id": id, "content": output,
                    "is_error": details["exitCode"] == 1,
                });
                let message = json!({"content": [result]});
                self.row(json!({"type": "user", "message": message, "toolUseResult": details}));
            }
            Agent::Codex => {
                self.item(json!({
                    "type": "function_call", "call_id": id, "name": "exec_command",
                    "arguments": input.to_string(),
                }));
                self.item(json!({"type": "function_call_output", "call_id": id, "output": output}));
            }
            Agent::Gemini => {
                let call = json!({
                    "id": id, "name": "run_shell_command", "args": input, "status": "success",
                    "result": [{"functionResponse": {"response": {"output": output}}}],
                });
                self.row(json!({"type": "gemini", "content": "", "toolCalls": [call]}));
            }
            Agent::Pi => {
                let call =
                    json!({"type": "toolCall", "id": id, "name": "bash", "arguments": input});
                self.message("assistant", json!([call]));
                let message = json!({
                    "role": "toolResult", "toolCallId": id, "content": output, "details": details,
                });
                self.row(json!({"type": "message", "message": message}));
            }
        }
    }

    pub(crate) fn command(&mut self, command: &str, printed: &str, code: i32) {
        let output = match self.agent {
            Agent::Claude | Agent::Pi => printed.to_owned(),
            Agent::Codex => format!("Process exited with code {code}\nOutput:\n{printed}"),
            Agent::Gemini => format!("Output: {printed}\nExit Code: {code}"),
        };
        self.call(command, &output, json!({"exitCode": code}));
    }

    fn start_job(&mut self) {
        let job = self.rows.to_string();
        let output = match self.agent {
            Agent::Codex => format!("Process running with session ID {job}"),
            _ => format!("Command moved to background (PID: {job})."),
        };
        let details = json!({"backgroundTaskId": job, "status": "running"});
        self.call("npm run build", &output, details);
        self.jobs.push(job);
    }

    fn end_job(&mut self) {
        let Some(job) = self.jobs.pop() else { return };
        match self.agent {
            Agent::Claude => {
                let fields = format!("<task-id>{job}</task-id><status>completed</status>");
                let notice = format!("<task-notification>{fields}</task-notification>");
                self.message("user", json!(notice));
            }
            Agent::Codex => {
                let (id, output) = (self.next_id(), "Process exited with code 0");
                self.item(json!({
                    "type": "function_call", "call_id": id, "name": "write_stdin",
                    "arguments": format!("{{\"session_id\":{job}}}"),
                }));
                self.item(json!({"type": "function_call_output", "call_id": id, "output": output}));
            }
            Agent::Gemini | Agent::Pi => {}
        }
    }

    pub(crate) fn compaction(&mut self, summary: &str) {
        for request in &mut self.standing {
            request.anchor = None;
        }
        match self.agent {
            Agent::Claude => {
                self.tip = None;
                self.row(json!({"type": "system", "subtype": "compact_boundary"}));
                let message = json!({"content": summary});
                self.row(json!({"type": "user", "isCompactSummary": true, "message": message}));
            }
            Agent::Codex => self.row(json!({"type": "compacted", "payload": {"message": summary}})),
            Agent::Gemini => {
                self.row(json!({"type": "user", "content": [{"text": summary}]}));
                self.reply("Got it. Thanks for the additional context!");
            }
            Agent::Pi => self.row(json!({"type": "compaction", "summary": summary})),
        }
    }

    fn rewind(&mut self, requests: usize) {
        let first = self.standing.len().saturating_sub(requests);
        let Some(anchor) = self.standing.get(first).and_then(|it| it.anchor.clone()) else {
            return;
        };
        let turns = self.standing.len() - first;
        self.rewound.extend(self.standing.drain(first..));
        match self.agent {
            Agent::Claude | Agent::Pi => self.tip = Some(anchor).filter(|id| !id.is_empty()),
            Agent::Codex => self.event(json!({"type": "thread_rolled_back", "num_turns": turns})),
            Agent::Gemini => self.row(json!({"$rewindTo": anchor})),
        }
        self.request("");
    }
}

/// A short session with one of most things in it.
pub(crate) fn sample(agent: Agent) -> Story {
    use Event::*;
    let events = [
        Request,
        Check { passes: false },
        Queued,
        StartJob,
        Reply,
        Compaction,
        Request,
        Reply,
        Rewind(1),
        EndJob,
        Reply,
    ];
    Story::of(agent, &events)
}
