//! Makes a host's compaction from its transcript, in place of a model's summary.
//!
//! What is not returned is lost to the agent, so on any doubt the host's own summary runs.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ctx_readback::{Readback, Replacement, Told};
use ctx_sessions::{Occasion, Result, Wanted};
use ctx_text::marker;
use serde::{Deserialize, Serialize};

use crate::{Journal, Surroundings};

const BUDGET: usize = 32_000;
/// Claude Code writes its last row about 200 ms after it asks.
const LONGEST_LAG: Duration = Duration::from_secs(3);
const PAUSE: Duration = Duration::from_millis(5);
/// The last row is looked for in this much of the transcript's end.
const END: u64 = 4 << 20;
/// The host's start hook follows a compaction within this time.
const HOOK_FOLLOWS: Duration = Duration::from_secs(60);
const MADE: &str = "made";

/// What a host's module sends.
#[derive(Debug, Deserialize)]
pub struct Request {
    session_id: String,
    transcript_path: Option<PathBuf>,
    /// Set if it is a sub-agent's context that is compacted.
    agent_id: Option<String>,
    /// What the user typed after the command.
    instructions: Option<String>,
    /// The host began it, and goes straight on to its next request.
    #[serde(default)]
    automatic: bool,
    last: Last,
}

/// The last message of the context.
#[derive(Debug, Deserialize)]
struct Last {
    /// The id of its row in the transcript.
    id: Option<String>,
    role: Option<String>,
    #[serde(default)]
    has_results: bool,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Answer {
    Made {
        /// The agent's new context.
        context: String,
        /// The last message follows it unchanged.
        keeps_last: bool,
        /// A line for the person.
        notice: Option<String>,
    },
    /// The host is to make its own summary, for this reason.
    Declined { declined: String },
}

/// The name under which the journal has the compactions of `host`.
pub fn journal_name(host: &str) -> String {
    format!("{host}-compact")
}

fn note_name(session: &str) -> String {
    format!("compaction of {session}")
}

/// Whether the compaction of `session` that has just ended was ours, so that it has its readback.
pub(crate) fn was_ours(journal: &Journal, session: &str) -> bool {
    let note = journal.take_note(&note_name(session), session, HOOK_FOLLOWS);
    note.as_deref() == Some(MADE)
}

fn declined(why: &str) -> Result<Answer> {
    let declined = why.to_owned();
    Ok(Answer::Declined { declined })
}

fn is_given(text: Option<&str>) -> bool {
    text.is_some_and(|text| !text.trim().is_empty())
}

pub fn answer(
    request: &Request,
    surroundings: &dyn Surroundings,
    deadline: Instant,
) -> Result<Answer> {
    if is_given(request.agent_id.as_deref()) {
        return declined("the context is a sub-agent's");
    }
    let journal = surroundings.journal();
    let note = note_name(&request.session_id);
    journal.leave_note(&note, "");
    let answer = make(request, surroundings, deadline)?;
    if matches!(answer, Answer::Made { .. }) {
        journal.leave_note(&note, MADE);
    }
    Ok(answer)
}

fn make(request: &Request, surroundings: &dyn Surroundings, deadline: Instant) -> Result<Answer> {
    if is_given(request.instructions.as_deref()) {
        return declined("only a model can follow the instructions");
    }
    let (Some(path), Some(last_row)) = (&request.transcript_path, &request.last.id) else {
        return declined("the session has no transcript");
    };
    if !wait_for_row(path, last_row) {
        return declined("the transcript lacks the last message");
    }

    let project = surroundings.project(Path::new("."))?;
    let clock = surroundings.clock();
    let context = crate::context(&project, surroundings.homes(), &clock, deadline);
    let own = Wanted::Own {
        id: request.session_id.clone(),
        path: Some(path.clone()),
    };
    let readback = Readback::gather(context, || {
        ctx_sessions::choose(context, &own, &Occasion::Compaction)
    })?;
    if !readback.is_all_of_own_session() {
        return declined("the transcript could not be read whole");
    }

    let keeps_last = request.last.role.as_deref() == Some("user")
        && !request.last.has_results
        && request.automatic;
    let replacement = Replacement {
        prompt_follows: keeps_last,
        turn_goes_on: request.automatic && !keeps_last,
    };
    let budget = project.settings.compact_budget.unwrap_or(BUDGET);
    let told = Told::from(readback.new_context(replacement, budget - marker::OVERHEAD));
    Ok(Answer::Made {
        context: marker::wrap(&told.text),
        keeps_last,
        notice: told.notice.filter(|_| !project.settings.is_quiet),
    })
}

/// Whether the row with this `id` is in the transcript, now or after a short wait.
fn wait_for_row(transcript: &Path, id: &str) -> bool {
    let limit = Instant::now() + LONGEST_LAG;
    let mut searched = 0;
    loop {
        let Ok(size) = transcript.metadata().map(|it| it.len()) else {
            return false;
        };
        if size != std::mem::replace(&mut searched, size) && has_row(transcript, size, id) {
            return true;
        }
        if Instant::now() >= limit {
            return false;
        }
        std::thread::sleep(PAUSE);
    }
}

/// A row that is still being written has no line end yet.
fn has_row(transcript: &Path, size: u64, id: &str) -> bool {
    let mut end = Vec::new();
    let read = ctx_files::open(transcript).and_then(|mut file| {
        file.seek(SeekFrom::Start(size.saturating_sub(END)))?;
        file.take(END).read_to_end(&mut end)
    });
    let found = memchr::memmem::rfind(&end, format!("\"{id}\"").as_bytes());
    read.is_ok() && found.is_some_and(|at| end[at..].contains(&b'\n'))
}
