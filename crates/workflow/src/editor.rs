//! The only ways in which our own changes are written.

use ctx_store::{Origin, Writer};
use ctx_text::Complaint;
use ctx_text::markdown::same_title;
use toml_edit::{Array, DocumentMut, Value};

use crate::native::{ABANDONED, CHECKPOINT, FILE, FORMAT, SUBJECT, put, put_state};
use crate::state::is_null;
use crate::workspace::{ARCHIVE, CHANGES};
use crate::{
    Change, Checkpoint, Error, Event, Field, Kind, Result, Stage, State, Workflow, Workspace, tasks,
};

/// What `ctx state checkpoint` changes. Whatever is not given stays, unless the task is another.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// By number or words; by default, the first unticked one.
    pub task: Option<String>,
    /// The step that the task has reached.
    pub stage: Option<Stage>,
    /// The id of the commit that implements the task, or `HEAD`.
    pub commit: Option<String>,
    /// Changed files to add to those already recorded.
    pub files: Vec<String>,
    /// The evidence that the test failed before the task was implemented.
    pub red: Option<String>,
    /// The evidence that the test passed afterwards.
    pub green: Option<String>,
    /// Passed reviews to add to those already recorded.
    pub reviews_passed: Vec<String>,
    /// Replaces the open feedback; `none` clears it.
    pub unresolved: Vec<String>,
    /// The round of review and repair. It may not be lower than the recorded one.
    pub round: Option<u32>,
}

/// Writes changes under the store's lock.
pub struct Editor<'a> {
    /// Holds the lock for as long as the editor lives.
    pub writer: &'a Writer<'a>,
    /// Where changes are looked up by name.
    pub workspace: &'a Workspace,
    /// The commit, branch and time that are recorded with an edit.
    pub origin: &'a Origin,
}

fn refuse<T>(why: impl Into<Complaint>) -> Result<T> {
    Err(Error::Refused(why.into()))
}

/// The name in the store of a path from the root.
fn in_store(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, name)| name)
}

impl Editor<'_> {
    fn today(&self) -> jiff::civil::Date {
        jiff::tz::TimeZone::UTC.to_datetime(self.origin.at).date()
    }

    fn branch(&self) -> Option<&str> {
        Some(self.origin.branch.as_str()).filter(|branch| *branch != "detached")
    }

    fn unarchived(&self, name: &str) -> Result<Change> {
        let change = self.workspace.find_own(name)?;
        if change.is_done() {
            refuse(format!("{name} is archived"))
        } else {
            Ok(change)
        }
    }

    fn edit(&self, change: &Change, edit: impl FnOnce(&mut DocumentMut)) -> Result<()> {
        self.writer.edit(in_store(&change.state_file), |old, _| {
            let mut document: DocumentMut = old
                .replace("\r\n", "\n")
                .parse()
                .map_err(|error| ctx_store::Problem::new(change.entry.path().join(FILE), error))?;
            edit(&mut document);
            Ok(ctx_files::with_line_ends_of(old, &document.to_string()))
        })
    }

    /// Starts a change in the open phase. Refuses a name that is taken, or is not lower-case words
    /// joined by dashes.
    pub fn init(&self, name: &str, workflow: Workflow) -> Result<Change> {
        let is_word = |word: &str| {
            !word.is_empty()
                && word
                    .bytes()
                    .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        };
        if !name.starts_with(|c: char| c.is_ascii_lowercase())
            || !name.split('-').all(is_word)
            || name == ARCHIVE
            || name.len() > 120
        {
            return refuse(
                Complaint::new(format!(
                    "`{}` cannot name a change",
                    ctx_text::brief(name, 80)
                ))
                .hint("use lower-case words joined by dashes, like add-refunds"),
            );
        }
        let file = format!("{CHANGES}/{name}/{FILE}");
        if self.writer.store().exists(&file)
            || self
                .workspace
                .active()
                .iter()
                .any(|(entry, _)| entry.name == name && entry.kind != Kind::Ctx)
        {
            return refuse(
                Complaint::new(format!("the change {name} exists"))
                    .hint(format!("`ctx state check {name}` shows it")),
            );
        }
        let (mut state, mut document) = (State::new(workflow), DocumentMut::new());
        state.set([(Field::CreatedAt, &*self.today().to_string())]);
        state.set(Some((Field::BaseRef, &*self.origin.sha)).filter(|(_, sha)| !is_null(sha)));
        put(document.as_table_mut(), "format", Some(FORMAT.into()));
        put_state(&mut document, None, &state);
        self.writer.create(&file, &document.to_string())?;
        self.workspace.find_own(name)
    }

    /// Sets all of `values` or none. `null` clears a field.
    pub fn set(&self, name: &str, values: &[(String, String)]) -> Result<Change> {
        use Field::*;
        let change = self.workspace.find_own(name)?;
        let mut state = change.state.clone();
        for (key, value) in values {
            let field = if ["phase", "workflow"]
                .iter()
                .any(|fixed| same_title(fixed, key))
            {
                None
            } else {
                Some(key.parse()?)
            };
            let Some(field) = field.filter(|field| {
                ![
                    VerifyResult,
                    VerifyFailures,
                    VerifiedAt,
                    ArchiveConfirmation,
                    Archived,
                ]
                .contains(field)
            }) else {
                return refuse(format!("{key} only changes through `ctx state transition`"));
            };
            if field == BoundBranch {
                return refuse(
                    Complaint::new(format!("{key} is the branch on which isolation was set"))
                        .hint("set isolation again on the right one"),
                );
            } else if change.is_done() && field != BranchStatus {
                return refuse(format!("{name} is archived"));
            }
            state.clear(&[
                field,
                if field == Isolation {
                    BoundBranch
                } else {
                    field
                },
            ]);
            if !is_null(value) {
                state.set([(
                    field,
                    &*field
                        .normal(&ctx_text::brief(value, 1_000))
                        .map_err(Error::Refused)?,
                )]);
                state.set(
                    self.branch()
                        .filter(|_| field == Isolation)
                        .map(|branch| (BoundBranch, branch)),
                );
            }
        }
        self.edit(&change, |document| {
            put_state(document, Some(&change.state), &state);
        })?;
        self.workspace.find_own(name)
    }

    /// Returns the change, and whether anything happened: archiving twice does nothing.
    pub fn transition(&self, name: &str, event: Event) -> Result<(Change, bool)> {
        let change = self.workspace.find_own(name)?;
        let (mut state, phase) = (change.state.clone(), change.state.phase);
        if event == Event::Archived && change.is_done() {
            return Ok((change, false));
        } else if event.phase() != phase {
            let legal: Vec<_> = Event::ALL
                .iter()
                .filter(|other| other.phase() == phase)
                .map(|other| other.name())
                .collect();
            return refuse(
                Complaint::new(format!(
                    "{name} is in {phase}, and {event} belongs to {}",
                    event.phase()
                ))
                .hint(format!("choose from {}", legal.join(", "))),
            );
        }
        let lacks = event.lacks(&change, self.branch());
        if !lacks.is_empty() {
            let lacks: Vec<_> = lacks.iter().map(ctx_text::inline).collect();
            return refuse(format!("{event} needs:\n- {}", lacks.join("\n- ")));
        }
        event.apply(&mut state, self.today());
        self.edit(&change, |document| {
            put_state(document, Some(&change.state), &state);
        })?;
        // The flag goes first, so a writer that dies here leaves a change that says what is left to do.
        if event == Event::Archived {
            self.move_to_archive(&change)?;
        }
        Ok((self.workspace.find_own(name)?, true))
    }

    fn move_to_archive(&self, change: &Change) -> Result<()> {
        if change.entry.in_archive {
            return Ok(());
        }
        let suffix = format!("-{}", change.name());
        self.writer.move_into(
            in_store(&change.entry.folder),
            &format!("{CHANGES}/{ARCHIVE}"),
            &format!("{}{suffix}", self.today()),
            &suffix,
        )?;
        Ok(())
    }

    /// Gives a change up in whatever phase it is. Its files move to the archive, with the `reason`.
    pub fn abandon(&self, name: &str, reason: &str) -> Result<Change> {
        let change = self.unarchived(name)?;
        let reason = ctx_text::brief(reason, 1_000);
        if !reason.contains(char::is_alphanumeric) {
            return refuse(
                Complaint::new("--reason is empty").hint("say why the change is given up"),
            );
        }
        let mut state = change.state.clone();
        state.phase = crate::Phase::Archive;
        state.set([(Field::Archived, "true")]);
        self.edit(&change, |document| {
            put_state(document, Some(&change.state), &state);
            put(document.as_table_mut(), ABANDONED, Some(reason.into()));
        })?;
        self.move_to_archive(&change)?;
        self.workspace.find_own(name)
    }

    /// Records progress on one task. Refuses a change that is not in the build phase.
    pub fn checkpoint(&self, name: &str, progress: &Progress) -> Result<Change> {
        let change = self.unarchived(name)?;
        if change.state.phase != crate::Phase::Build {
            return refuse(format!(
                "{name} is in {}, and a checkpoint belongs to build",
                change.state.phase
            ));
        }
        let list = change.tasks();
        let task = match &progress.task {
            Some(named) => tasks::named(&list, named)
                .into_iter()
                .min_by_key(|task| !task.is_open)
                .ok_or_else(|| format!("tasks.md has no task `{named}`").into()),
            None => tasks::first_open(&list)
                .ok_or_else(|| Complaint::new("every task is ticked").hint("name one with --task")),
        };
        let task = task.map_err(Error::Refused)?;
        let old = Checkpoint::read(&change)?
            .filter(|old| {
                old.task
                    .as_ref()
                    .is_some_and(|own| tasks::named(&list, own).contains(&task))
            })
            .unwrap_or_default();
        if progress.round.is_some_and(|round| round < old.round) {
            return refuse(format!(
                "the task is in round {}, and the round cannot fall",
                old.round
            ));
        }
        let commit = progress
            .commit
            .as_ref()
            .map(|id| if id == "HEAD" { &self.origin.sha } else { id })
            .cloned();
        if let Some(id) = commit
            .as_ref()
            .filter(|id| id.len() < 4 || !id.bytes().all(|byte| byte.is_ascii_hexdigit()))
        {
            return refuse(
                Complaint::new(format!("`{}` is not a commit", ctx_text::brief(id, 80)))
                    .hint("give its id, or HEAD"),
            );
        }
        let clean = |text: &String| Value::from(ctx_text::brief(text, 2_000));
        let text =
            |new: &Option<String>, old: &Option<String>| new.as_ref().or(old.as_ref()).map(clean);
        let list = |items: Vec<&String>| {
            Some(
                items
                    .into_iter()
                    .filter(|item| !is_null(item))
                    .map(clean)
                    .collect::<Array>(),
            )
            .filter(|items| !items.is_empty())
            .map(Value::from)
        };
        let joined = |old: &[String], new: &[String]| {
            list(
                old.iter()
                    .chain(new.iter().filter(|item| !old.contains(item)))
                    .collect(),
            )
        };
        let subject = match (&commit, &old.commit) {
            (Some(id), _) => self.workspace.subject_of(id),
            (None, Some(_)) => change.checkpoint_subject(),
            (None, None) => None,
        };
        let values = [
            ("task", Some(clean(&task.text))),
            (
                "stage",
                Some(
                    progress
                        .stage
                        .or(old.stage)
                        .unwrap_or(Stage::Implementing)
                        .name()
                        .into(),
                ),
            ),
            (
                "round",
                Some(i64::from(progress.round.unwrap_or(old.round)).into()),
            ),
            ("commit", text(&commit, &old.commit)),
            (SUBJECT, subject.as_ref().map(clean)),
            ("files", joined(&old.files, &progress.files)),
            ("red", text(&progress.red, &old.red)),
            ("green", text(&progress.green, &old.green)),
            (
                "reviews_passed",
                joined(&old.reviews_passed, &progress.reviews_passed),
            ),
            (
                "unresolved",
                list(
                    if progress.unresolved.is_empty() {
                        &old.unresolved
                    } else {
                        &progress.unresolved
                    }
                    .iter()
                    .collect(),
                ),
            ),
        ];
        self.edit(&change, |document| {
            let table = document
                .entry(CHECKPOINT)
                .or_insert_with(toml_edit::table)
                .as_table_like_mut();
            if let Some(table) = table {
                for (key, value) in values {
                    put(table, key, value);
                }
            }
        })?;
        self.workspace.find_own(name)
    }
}
