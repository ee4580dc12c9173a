//! What cron jobs and other sessions have posted to channels. A channel's own transcript often has no trace of it.

use std::path::{Path, PathBuf};

use ctx_step::{Action, Address, Author, ChatKind, Status, What};
use ctx_text::json::Json;
use jiff::Timestamp;

use super::records::SILENCE;
use super::state_folders;
use crate::lines::{self, Lines};
use crate::{Homes, Source, database};

/// Only this much of the end of a run log or a session is read, and only this many of the newest sessions.
const TAIL: u64 = 256 << 10;
const MAX_SESSIONS: usize = 40;

/// A message that a scheduled job or another session delivered to a channel.
#[derive(Clone, Debug)]
pub struct Post {
    /// The channel.
    pub to: Address,
    /// The job or session.
    pub from: Author,
    /// The message.
    pub text: String,
    /// When it was delivered.
    pub at: Option<Timestamp>,
    /// The file that records it.
    pub path: PathBuf,
}

/// The posts that were delivered, from the cron logs of both generations and from `sessions`, which are newest first.
pub fn posts(homes: &Homes, sessions: &[Source]) -> Vec<Post> {
    let mut posts = Vec::new();
    for state in state_folders(homes) {
        logged_runs(&state, &mut posts);
        // A release without this table has the logs above.
        let _ = stored_runs(&state.join("state/openclaw.sqlite"), &mut posts);
    }
    sessions
        .iter()
        .take(MAX_SESSIONS)
        .for_each(|session| sent(session, &mut posts));
    posts.retain(|post| !post.text.is_empty() && !SILENCE.contains(&post.text.as_str()));
    posts.sort_by_key(|post| post.at);
    posts
}

fn target(delivery: &Json) -> Option<Address> {
    let mut address = Address::new(
        &delivery.get("channel").str()?,
        &delivery.get("to").string()?,
    );
    address.thread = address.thread.or(delivery.get("threadId").string());
    Some(address)
}

fn logged_runs(state: &Path, posts: &mut Vec<Post>) {
    let jobs = ctx_files::read_text(&state.join("cron/jobs.json")).unwrap_or_default();
    for job in Json::parse(&jobs, &[])
        .unwrap_or_default()
        .get("jobs")
        .items()
    {
        // Clawdbot kept the target in the payload.
        let Some(to) = target(&job.get("delivery")).or_else(|| target(&job.get("payload"))) else {
            continue;
        };
        let path = state.join("cron/runs").join(format!(
            "{}.jsonl",
            job.get("id").word().replace(['/', '\\'], "")
        ));
        let Ok(mut runs) = lines::length(&path)
            .and_then(|length| Lines::open(&path, length.saturating_sub(TAIL), 32 << 10))
        else {
            continue;
        };
        while let Ok(Some(line)) = runs.next() {
            lines::records(line.bytes, &[], &mut |run| {
                if run.get("delivered").is_true()
                    || (!run.get("delivered").exists() && run.get("status").is("ok"))
                {
                    let from = cron_job(&job.get("name").word());
                    posts.push(Post {
                        to: to.clone(),
                        from,
                        text: run.get("summary").text(),
                        at: run.get("ts").time(),
                        path: path.clone(),
                    });
                }
            });
        }
    }
}

fn stored_runs(path: &Path, posts: &mut Vec<Post>) -> rusqlite::Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let db = database::open(path)?;
    let mut query = db.prepare("SELECT label, terminal_summary, detail_json, ended_at FROM task_runs WHERE runtime = 'cron' ORDER BY ended_at DESC LIMIT 500")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let [label, text, detail] =
            [0, 1, 2].map(|column| database::text(row, column).unwrap_or_default());
        let detail = Json::parse(&detail, &[]).unwrap_or_default();
        if let Some(to) = target(&detail.get("delivery").get("resolved"))
            .filter(|_| detail.get("delivered").is_true())
        {
            posts.push(Post {
                to,
                from: cron_job(&label),
                text,
                at: database::time(row, 3),
                path: path.to_owned(),
            });
        }
    }
    Ok(())
}

fn cron_job(name: &str) -> Author {
    Author::Named(format!("cron job {name}"))
}

/// What a session sent with the `message` tool. What it hands to another session is in that one's transcript.
fn sent(session: &Source, posts: &mut Vec<Post>) {
    let mut waiting = foldhash::HashMap::default();
    let mut delivered = Vec::new();
    let read = session.last_steps(TAIL, &mut |step| match step.what {
        What::Call(call) if call.tool == "message" => {
            waiting.insert(call.id.to_owned(), (call.action.clone(), step.at));
        }
        What::Result {
            call,
            status: Status::Ok,
            ..
        } => delivered.extend(waiting.remove(call)),
        _ => {}
    });
    let Ok(summary) = read else {
        return;
    };
    let chat = summary.about.chat.as_ref();
    let own = chat.and_then(|chat| chat.address.as_ref());
    let from = match chat.filter(|chat| chat.kind == ChatKind::Cron) {
        Some(chat) => {
            let name = chat.name.as_deref().unwrap_or_default();
            cron_job(name.rsplit(": ").next().unwrap_or(name))
        }
        None => Author::AnotherSession,
    };
    for (action, at) in delivered {
        if let Action::Send { platform, to, text } = action
            && let Some(to) = platform
                .as_ref()
                .or(own.map(|own| &own.platform))
                .map(|platform| Address::new(platform, &to))
                .or_else(|| to.parse().ok())
            && !own.is_some_and(|own| own.same_place(&to))
        {
            posts.push(Post {
                to,
                from: from.clone(),
                text,
                at,
                path: session.path.clone(),
            });
        }
    }
}
