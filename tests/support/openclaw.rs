//! An OpenClaw state folder with a few chats.

use serde_json::{Value, json};

use super::{Sandbox, lines};

const SESSIONS: &str = "~/.openclaw/agents/main/sessions";
pub(crate) const DEV: &str = "slack:C0DEV";

/// A message at `time`. A user's is written `sender: text`.
pub(crate) fn said(time: &str, text: &str) -> Value {
    let message = match text
        .split_once(": ")
        .filter(|(name, _)| !name.contains(' '))
    {
        Some((name, text)) => {
            json!({ "role": "user", "content": text, "__openclaw": { "senderId": name } })
        }
        None => json!({ "role": "assistant", "content": text, "stopReason": "stop" }),
    };
    json!({ "type": "message", "timestamp": format!("2026-03-04T{time}:00Z"), "message": message })
}

pub(crate) fn session(sandbox: &Sandbox, file: &str, records: impl IntoIterator<Item = Value>) {
    let header = json!({ "type": "session", "id": file.split('.').next(), "cwd": sandbox.path("~/.openclaw/workspace") });
    sandbox.write(
        &format!("{SESSIONS}/{file}"),
        lines([header].into_iter().chain(records)),
    );
}

/// `#dev` with a reset behind it and a cron post after its last request, `#ops`, and two people's direct messages.
pub(crate) fn chats() -> Sandbox {
    let sandbox = Sandbox::new();
    let entry = |id: &str, name: &str| json!({ "sessionId": id, "groupChannel": name });
    let index = json!({ "agent:main:slack:channel:c0dev": entry("dev", "#dev"), "agent:main:slack:channel:c0ops": entry("ops", "#ops"), "agent:main:main": { "sessionId": "main" } });
    sandbox.write(&format!("{SESSIONS}/sessions.json"), index.to_string());
    session(
        &sandbox,
        "dev.jsonl.reset.2026-03-04T08-30-00.000Z",
        [
            said("08:00", "ada: Name the refund table."),
            said("08:01", "It is ferry_refunds."),
        ],
    );
    session(
        &sandbox,
        "dev.jsonl",
        [
            said("09:00", "ada: Repaint the kiosk."),
            said("09:01", "It will be teal."),
        ],
    );
    session(
        &sandbox,
        "ops.jsonl",
        [
            said("09:10", "bo: Order the winch cable."),
            said("09:11", "Ordered as PO-77."),
        ],
    );
    session(
        &sandbox,
        "main.jsonl",
        [
            said("09:20", "ada: Book my physio."),
            said("09:21", "Booked for Friday."),
            said("09:30", "bo: Note my locker code."),
            said("09:31", "It is 4417."),
        ],
    );
    sandbox.write("~/.openclaw/cron/jobs.json", json!({ "jobs": [{ "id": "j", "name": "permits", "delivery": { "channel": "slack", "to": "channel:C0DEV" } }] }).to_string());
    sandbox.write(
        "~/.openclaw/cron/runs/j.jsonl",
        lines([json!({ "ts": 1772618400000_u64, "delivered": true, "summary": "The mooring permit lapses soon." })]),
    );
    sandbox.write(
        "~/.openclaw/workspace/memory/channel_context/dev.md",
        "- The gangway rota is weekly.\n",
    );
    sandbox.write(
        "~/.openclaw/workspace/memory/2026-03-03.md",
        "- Shelved the buoy survey until May.\n",
    );
    sandbox.write(
        "~/.openclaw/workspace/MEMORY.md",
        "- Ada's landlord is Quill.\n",
    );
    sandbox
}
