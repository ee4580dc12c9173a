//! What `.context/` and the memory notes add to a readback.

use std::cmp::Reverse;

use ctx_store::closeout::Closeout;
use ctx_store::entries::{Entry, Kind};
use ctx_store::handover::Handover;
use ctx_store::kb::Summary;
use ctx_store::notes::Note;
use ctx_store::rules::Rule;
use ctx_store::tasks::Task;
use ctx_store::{Backlog, Problem};
use jiff::Timestamp;

use ctx_sessions::Context;

/// How many decisions, learnings and lines of notes are kept, of each.
const MAX_ENTRIES: usize = 3;
const MAX_CONVENTIONS: usize = 5;
const MAX_NOTE_LINES: usize = 4;
/// The files whose words a readback may quote, beside the handover.
const QUOTED_FILES: [&str; 5] = [
    "TASKS.md",
    "DECISIONS.md",
    "LEARNINGS.md",
    "CONVENTIONS.md",
    "CONSTITUTION.md",
];

#[derive(Debug)]
pub(crate) struct Pass {
    pub name: String,
    pub generated_at: Timestamp,
    pub mode: String,
    pub pass_mode: Option<String>,
    pub result: Option<String>,
    pub changed: Option<String>,
    pub coverage: Option<String>,
    pub next: Option<String>,
}

impl From<&Closeout> for Pass {
    fn from(closeout: &Closeout) -> Self {
        let own = |text: Option<&str>| text.map(|text| ctx_text::brief(text, 2_000));
        Self {
            name: closeout.name.clone(),
            generated_at: closeout.written.at,
            mode: closeout.mode.clone(),
            pass_mode: closeout.pass_mode.clone(),
            result: own(closeout.result()),
            changed: own(closeout.summary()),
            coverage: own(closeout.coverage()),
            next: own(closeout.hint()),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Closeouts {
    pub unfolded: Vec<Pass>,
    pub stranded: Vec<String>,
    pub interrupted: Vec<String>,
    pub malformed: Vec<Problem>,
}

#[derive(Debug)]
pub(crate) struct NoteLine {
    pub file: String,
    pub text: String,
}

#[derive(Debug, Default)]
pub(crate) struct Records {
    pub handover: Option<Handover>,
    pub closeouts: Closeouts,
    pub kb: Summary,
    /// The knowledge files that have grown too large.
    pub knowledge_health: Vec<Problem>,
    pub tasks: Vec<Task>,
    pub constitution: Vec<Rule>,
    /// Those that bear on the session.
    pub conventions: Vec<Rule>,
    /// Decisions and learnings.
    pub entries: Vec<Entry>,
    pub notes: Vec<NoteLine>,
    /// Files that could not be read.
    pub problems: Vec<Problem>,
    pub notes_read: usize,
    /// One of the notes is what `--save` wrote of a session.
    pub has_saved_note: bool,
}

impl Records {
    /// Everything that does not depend on the session. [`Records::focus`] narrows it down.
    pub(crate) fn read(context: Context) -> Self {
        let (store, now) = (&context.project.store, context.clock.now);
        let mut records = Self {
            problems: context.project.settings.problems.clone(),
            ..Self::default()
        };
        if !store.exists("") {
            return records;
        }
        if let Some(history) = records.keep(store.history()) {
            records.handover = context.project.latest_handover(&history, now).cloned();
            let backlog = records
                .keep(Backlog::read(&history, now))
                .unwrap_or_default();
            let names = |closeouts: &[Closeout]| {
                closeouts
                    .iter()
                    .map(|closeout| closeout.name.clone())
                    .collect()
            };
            records.closeouts = Closeouts {
                unfolded: backlog.unfolded.iter().map(Pass::from).collect(),
                stranded: names(&backlog.stranded),
                interrupted: names(&backlog.interrupted),
                malformed: backlog
                    .malformed
                    .iter()
                    .map(|problem| problem.relative_to(store.project()))
                    .collect(),
            };
            records.problems.extend(history.problems());
        }
        records.kb = Summary::read(store, &mut records.problems);
        records.knowledge_health = store
            .overgrown()
            .iter()
            .map(|problem| problem.relative_to(store.project()))
            .collect();
        let handover = records
            .handover
            .iter()
            .map(|it| format!("{}/{}", ctx_store::handover::FOLDER, it.name));
        let quoted: Vec<_> = QUOTED_FILES
            .map(str::to_owned)
            .into_iter()
            .chain(handover)
            .collect();
        records
            .problems
            .extend(quoted.iter().filter_map(|name| store.conflict_in(name)));
        records.tasks = records.keep(store.open_tasks()).unwrap_or_default();
        records.constitution = records.keep(store.constitution()).unwrap_or_default();
        records.conventions = records.keep(store.conventions()).unwrap_or_default();
        for kind in [Kind::Decision, Kind::Learning] {
            let (entries, problems) = store.entries(kind);
            records.entries.extend(entries);
            records.problems.extend(problems);
        }
        records.problems = records
            .problems
            .iter()
            .map(|problem| problem.relative_to(store.project()))
            .collect();
        records.problems.dedup();
        records
    }

    /// Whether a closeout waits, or a pass lacks one.
    pub(crate) fn has_open_work(&self) -> bool {
        !self.closeouts.unfolded.is_empty() || !self.kb.open_passes.is_empty()
    }

    fn keep<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    /// Keeps the entries and lines of `notes` that share most of the session's `terms`; among equals, the newest.
    pub(crate) fn focus(&mut self, terms: &[String], notes: &[Note], session_id: Option<&str>) {
        let shared = |text: &str| {
            let text = text.to_lowercase();
            terms
                .iter()
                .filter(|term| text.contains(term.as_str()))
                .count()
        };
        self.entries.sort_by_cached_key(|entry| {
            Reverse(shared(&format!("{} {}", entry.title, entry.text)))
        });
        let mut counts = [0; 2];
        self.entries.retain(|entry| {
            counts[entry.kind as usize] += 1;
            counts[entry.kind as usize] <= MAX_ENTRIES
        });
        self.conventions
            .retain(|convention| shared(&convention.text) > 0);
        self.conventions
            .sort_by_cached_key(|convention| Reverse(shared(&convention.text)));
        self.conventions.truncate(MAX_CONVENTIONS);
        self.notes_read = notes.len();
        self.has_saved_note = notes
            .iter()
            .any(|note| note.text.contains(crate::draft::RECOVERED_FROM));
        let mut lines = Vec::new();
        for note in notes {
            let file = note.path.file_name().unwrap_or_default().to_string_lossy();
            let text = ctx_text::clean(&note.text);
            let said = ctx_files::document::sections(&format!("##\n{text}"), 1, |_, _| true);
            // What `--save` wrote of this very session would only repeat it.
            let said = said
                .iter()
                .rev()
                .filter(|section| !session_id.is_some_and(|id| section.title.ends_with(id)));
            let said = said
                .flat_map(|section| section.text.lines().rev())
                .map(|line| ctx_text::markdown::list_item(line).unwrap_or(line).trim());
            lines.extend(
                said.filter(|line| line.len() > 8)
                    .take(200)
                    .map(|line| NoteLine {
                        file: file.to_string(),
                        text: ctx_text::brief(line, 240),
                    }),
            );
        }
        // Of a note that `--save` wrote, the request says most.
        lines.sort_by_cached_key(|line| {
            Reverse((shared(&line.text), line.text.starts_with("Last request")))
        });
        lines.truncate(MAX_NOTE_LINES);
        self.notes = lines;
    }
}
