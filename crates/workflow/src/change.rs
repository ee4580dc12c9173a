//! One change: its state, and the files beside it.

use ctx_files::Fault;
use ctx_files::fields::Fields;
use ctx_store::Problem;

use crate::tasks::{self, Task};
use crate::{Entry, Field, State, Workflow, native, suggestion};

const COMET_STATES: [&str; 2] = [".comet.yaml", "comet-state.yaml"];

/// Whose change it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// One of ours, in `.context/changes/`. Only these are written.
    Ctx,
    /// One of Comet's, in a project that has Comet's settings.
    Comet,
    /// In one of Comet's folders, in a project without its settings. Plain OpenSpec uses the same folders.
    #[serde(rename = "comet")]
    Unconfigured,
}

/// A change whose state could be read.
#[derive(Clone, Debug)]
pub struct Change {
    /// Its name and folder, and which tool it belongs to.
    pub entry: Entry,
    /// Its phase and the choices that were recorded for it.
    pub state: State,
    /// From the root.
    pub state_file: String,
}

impl Entry {
    fn has(&self, name: &str) -> bool {
        self.path().join(name).symlink_metadata().is_ok()
    }

    /// The entry, if its folder holds a change: a state, or artifacts whose state is missing.
    pub(crate) fn confirmed(self) -> Option<Self> {
        let has_state = COMET_STATES
            .iter()
            .chain([&native::FILE])
            .any(|name| self.has(name));
        let has_artifacts = || {
            self.kind != Kind::Unconfigured
                && !self.in_archive
                && ["proposal.md", "design.md", "tasks.md"]
                    .iter()
                    .any(|name| self.has(name))
        };
        (has_state || has_artifacts()).then_some(self)
    }

    /// Whether it follows Comet's Native workflow, which cannot be read.
    pub fn is_comet_native(&self) -> bool {
        let mut states = COMET_STATES
            .iter()
            .filter_map(|name| Fields::parse(&self.artifact(name)?, 1).ok());
        states.any(|fields| native_schema(&fields).is_some())
    }

    /// The text of one of its files, unless that is missing or blank.
    pub(crate) fn artifact(&self, name: &str) -> Option<String> {
        self.root.filled(&format!("{}/{name}", self.folder))
    }
}

fn native_schema(fields: &Fields) -> Option<String> {
    fields
        .text("schema")
        .ok()?
        .filter(|schema| schema.starts_with("comet.native"))
}

fn parse_comet(text: &str) -> Result<State, Fault> {
    let fields = Fields::parse(text, 1)?;
    if let Some(schema) = native_schema(&fields) {
        return Err(Fault::new(
            fields.line("schema"),
            format!(
                "this is a Comet Native change ({schema}), which is unsupported; resume it with Comet"
            ),
        ));
    }
    State::read(|key| match fields.text(key)? {
        Some(text) if text.starts_with(['[', '{']) => Err(Fault::new(
            fields.line(key),
            format!("`{key}` must be a single value"),
        )),
        text => Ok(text.map(|text| (text, fields.line(key)))),
    })
}

impl Change {
    pub(crate) fn read(entry: Entry) -> Result<Self, Problem> {
        let names: &[&str] = if entry.kind == Kind::Ctx {
            &[native::FILE]
        } else {
            &COMET_STATES
        };
        let at = |name: &str, fault| Problem::at(entry.path().join(name), fault);
        let name = match names
            .iter()
            .filter(|name| entry.has(name))
            .collect::<Vec<_>>()[..]
        {
            [name] => name,
            [] if entry.kind == Kind::Ctx => {
                return Err(at(
                    names[0],
                    Fault::new(
                        1,
                        format!(
                            "is missing; {} makes it",
                            suggestion("init", &entry.name, "")
                        ),
                    ),
                ));
            }
            [] => {
                return Err(at(
                    names[0],
                    Fault::new(1, "is missing, so the change has no recorded phase"),
                ));
            }
            _ => {
                return Err(at(
                    names[1],
                    Fault::new(
                        1,
                        format!(
                            "{} is there too; keep only the one that Comet uses",
                            names[0]
                        ),
                    ),
                ));
            }
        };
        let state_file = format!("{}/{name}", entry.folder);
        let text = entry.root.text(&state_file)?.unwrap_or_default();
        let state = if entry.kind == Kind::Ctx {
            native::parse(&text)
        } else {
            parse_comet(&text)
        };
        Ok(Self {
            state: state.map_err(|fault| at(name, fault))?,
            entry,
            state_file,
        })
    }

    /// The name by which commands refer to it, without an archive folder's date.
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// Where its state file is on disk.
    pub fn state_path(&self) -> std::path::PathBuf {
        self.entry.root.0.join(&self.state_file)
    }

    fn own_text(&self, keys: &[&str]) -> Option<String> {
        if self.entry.kind != Kind::Ctx {
            return None;
        }
        native::text_at(&self.entry.root.filled(&self.state_file)?, keys)
    }

    /// The subject of its checkpoint's commit, by which that is found once it has been rewritten.
    pub fn checkpoint_subject(&self) -> Option<String> {
        self.own_text(&[native::CHECKPOINT, native::SUBJECT])
    }

    /// Why it was given up, if it was.
    pub fn abandoned_for(&self) -> Option<String> {
        self.own_text(&[native::ABANDONED])
    }

    /// Whether the flag is set and the archive folder exists.
    pub fn is_done(&self) -> bool {
        // Ours move in one step, so a folder of the same name is an earlier change's.
        self.state.is(Field::Archived, "true")
            && (self.entry.in_archive
                || (self.entry.kind != Kind::Ctx && self.entry.has_archive_folder()))
    }

    /// The path in `field`, if a file with content is there. One in the change's own folder moves with it.
    pub(crate) fn located(&self, field: Field) -> Option<String> {
        let path = self.state.get(field)?;
        let moved = path
            .split_once(&format!("/{}/", self.name()))
            .filter(|_| self.entry.in_archive)
            .map(|(_, rest)| format!("{}/{rest}", self.entry.folder));
        [Some(path.to_owned()), moved]
            .into_iter()
            .flatten()
            .find(|path| self.entry.root.filled(path).is_some())
    }

    pub(crate) fn document(&self, field: Field) -> Option<String> {
        self.entry.root.filled(&self.located(field)?)
    }

    /// The path of a working file such as `handoff/brainstorm-summary.md`, wherever in the folder it is kept.
    pub(crate) fn working_file(&self, name: &str) -> Option<String> {
        let places = [
            format!(".comet/{name}"),
            name.to_owned(),
            name.rsplit('/').next()?.to_owned(),
        ];
        places
            .into_iter()
            .map(|place| format!("{}/{place}", self.entry.folder))
            .find(|path| self.entry.root.filled(path).is_some())
    }

    /// The files that hand the design phase its context.
    pub(crate) fn handoff_files(&self) -> Vec<String> {
        let names = [
            "design-context.md",
            "spec-context.md",
            "design-context.json",
            "spec-context.json",
        ];
        let mut files: Vec<_> = names
            .iter()
            .filter_map(|name| self.working_file(&format!("handoff/{name}")))
            .collect();
        files.extend(
            self.located(Field::HandoffContext)
                .filter(|path| !files.contains(path)),
        );
        files
    }

    /// The artifacts that leaving the open phase needs.
    pub(crate) fn needed_artifacts(&self) -> &'static [&'static str] {
        if self.state.workflow == Workflow::Full {
            &["proposal.md", "design.md", "tasks.md"]
        } else {
            &["proposal.md", "tasks.md"]
        }
    }

    pub(crate) fn tasks(&self) -> Vec<Task> {
        tasks::parse(&self.entry.artifact("tasks.md").unwrap_or_default())
    }

    /// The plan's tasks. Once tasks have ids, `tasks.md` alone counts.
    pub(crate) fn plan_tasks(&self) -> Vec<Task> {
        let counts = self.tasks().iter().all(|task| task.id.is_none());
        self.document(Field::Plan)
            .filter(|_| counts)
            .map(|plan| tasks::parse(&plan))
            .unwrap_or_default()
    }

    /// Everything that says what the change is about.
    pub(crate) fn description(&self) -> String {
        let own = ["proposal.md", "design.md", "tasks.md"]
            .iter()
            .filter_map(|name| self.entry.artifact(name));
        let named = [Field::Plan, Field::DesignDoc, Field::VerificationReport]
            .into_iter()
            .filter_map(|field| self.document(field));
        let working = ["subagent-progress.md", crate::approach::SUMMARY]
            .into_iter()
            .filter_map(|name| self.entry.root.filled(&self.working_file(name)?));
        let specs = self
            .spec_files()
            .into_iter()
            .filter_map(|path| self.entry.root.filled(&path));
        own.chain(named)
            .chain(working)
            .chain(specs)
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub(crate) fn spec_files(&self) -> Vec<String> {
        let (root, specs) = (&self.entry.root, format!("{}/specs", self.entry.folder));
        let mut paths: Vec<_> = root
            .folders(&specs)
            .iter()
            .map(|name| format!("{specs}/{name}/spec.md"))
            .filter(|path| root.has_file(path))
            .collect();
        paths.sort_unstable();
        paths
    }
}
