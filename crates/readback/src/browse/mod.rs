//! One session as a conversation, for `ctx session show`.

mod entries;

use std::path::{Path, PathBuf};

use ctx_digest::Limits;
use ctx_step::{Agent, What};
use ctx_text::{brief, count};
use ctx_transcript::Source;
use jiff::Timestamp;
use serde::Serialize;

use self::entries::Entries;
use ctx_sessions::choice::{named_or_current, subagents};
use ctx_sessions::withhold::fold_within;
use ctx_sessions::{Context, Result};

/// The kinds of entry in a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    /// What a person, the agent or another source said.
    Message,
    /// A tool call.
    Call,
    /// A whole sub-agent, folded into one entry.
    Subagent,
    /// A compaction, reset or interruption.
    Marker,
}

/// One thing that is shown of a session.
#[derive(Debug, Serialize)]
pub struct Entry {
    /// What it is.
    pub kind: EntryKind,
    /// For a sub-agent, its id.
    pub author: String,
    /// The message, the call, or the sub-agent's task.
    pub text: String,
    /// How a call or a sub-agent ended.
    pub detail: Option<String>,
    /// When it happened.
    pub at: Option<Timestamp>,
    /// Its line in the transcript.
    pub line: usize,
    /// The user went back to before it.
    pub rewound: bool,
    /// The line that holds a call's result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result_line: Option<usize>,
    /// The whole command, the edit as a diff or the call's arguments, where it is expanded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// What a call printed, or a compaction's summary, where it is expanded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// It is a person's own words, or their answer to the agent's question.
    #[serde(skip)]
    pub is_users: bool,
    /// It is a command or an edit.
    #[serde(skip)]
    is_work: bool,
}

impl Entry {
    fn new(
        kind: EntryKind,
        author: &str,
        text: String,
        at: Option<Timestamp>,
        line: usize,
    ) -> Self {
        Self {
            kind,
            author: author.to_owned(),
            text,
            detail: None,
            at,
            line,
            rewound: false,
            result_line: None,
            input: None,
            output: None,
            is_users: false,
            is_work: false,
        }
    }
}

/// Which calls are given with their input and output.
#[derive(Clone, Copy, Debug, Default)]
pub struct Expand {
    /// Whatever is on this line.
    pub line: Option<usize>,
    /// Every command and edit.
    pub calls: bool,
}

/// A whole session, ready to be shown.
pub struct Transcript {
    /// The agent whose session it is.
    pub agent: Agent,
    /// The session's whole id.
    pub id: String,
    /// The file that holds it.
    pub path: PathBuf,
    /// The oldest first.
    pub entries: Vec<Entry>,
    /// What could not be read.
    pub gaps: Vec<String>,
}

impl Transcript {
    /// The session with this id or path, else the one that `ctx remember` picks.
    pub fn read(context: Context, name: Option<&str>, expand: Expand) -> Result<Self> {
        let source = named_or_current(context, name)?;
        let limits = Limits {
            allow_private: context.allow_private,
            keeps_rewound: true,
            ..Limits::default()
        };
        let folder = source.about.folder.as_deref().map(Path::to_string_lossy);
        let start = || Entries::new(folder.as_deref().unwrap_or_default(), expand);
        let read = fold_within(&source, &limits, start, Entries::add)?;

        let coverage = read.summary.coverage;
        let mut gaps: Vec<_> = coverage.cut.iter().map(ToString::to_string).collect();
        if coverage.damaged > 0 {
            gaps.push(format!(
                "{} skipped",
                count(coverage.damaged, "damaged line")
            ));
        }
        let mut entries = read.folded.list;
        for entry in &mut entries {
            entry.rewound = read.filter.is_rewound(entry.line);
        }
        let mut transcript = Self {
            agent: source.agent(),
            id: source.about.id.clone(),
            path: source.path.clone(),
            entries,
            gaps,
        };
        for child in subagents(context, &source, read.folded.started) {
            if let Err(error) = transcript.add_subagent(&child) {
                transcript.gaps.push(error.to_string());
            }
        }
        Ok(transcript)
    }

    /// The place of the entry that is on `line`, or else of the last one before it.
    pub fn place_of(&self, line: usize) -> usize {
        let is_on_it = |entry: &Entry| {
            entry.kind != EntryKind::Subagent
                && (entry.line == line || entry.result_line == Some(line))
        };
        if let Some(place) = self.entries.iter().rposition(is_on_it) {
            return place;
        }
        // A request that waited in a queue is told after lines that follow its own.
        let places = self.entries.iter().enumerate();
        let earlier = places.filter(|(_, entry)| entry.line <= line);
        let last = earlier.max_by_key(|(_, entry)| entry.line);
        last.map_or(0, |(place, _)| place)
    }

    /// Puts a sub-agent's task and answer where it began.
    fn add_subagent(&mut self, child: &Source) -> ctx_transcript::Result<()> {
        let mut started = None;
        let mut task = None;
        let mut answer = None;
        child.steps(&mut |step| {
            started = started.into_iter().chain(step.at).min();
            if task.is_none() {
                task = step.what.text().map(str::to_owned);
            }
            if let What::Reply { text, .. } = step.what {
                answer = Some(text.to_owned());
            }
        })?;
        let task = task.unwrap_or_default();
        // Older releases of Claude Code warm up sub-agents that never get a task.
        if task == "Warmup" {
            return Ok(());
        }
        let before = self.entries.iter().rposition(|entry| entry.at <= started);
        let line = before.map_or(1, |before| self.entries[before].line);
        let id = brief(ctx_step::short_id(&child.about.id), 60);
        let entry = Entry {
            detail: answer.map(|answer| format!("\"{}\"", brief(&answer, 400))),
            ..Entry::new(EntryKind::Subagent, &id, brief(&task, 200), started, line)
        };
        self.entries
            .insert(before.map_or(0, |before| before + 1), entry);
        Ok(())
    }
}
