//! Lays out a new `.context/` folder.

use crate::{Problem, Writer, merging};

const SETTINGS: &str = "\
# Settings for this project. Each line shows the default.

# fold = \"unfolded\"   # \"all\": a handover also folds closeouts older than the last one
# start = \"short\"     # what a new session is told: \"off\", \"short\" or \"full\"
# budget = 9500       # the size of a readback, in bytes
# placeholders = []   # more texts to refuse as a summary or next step
";

/// The Go `ctx` runs only where the constitution, tasks and decisions exist.
const FILES: [(&str, &str); 11] = [
    (merging::ATTRIBUTES, merging::RULES),
    (".gitignore", "state/\nmemory/\n.ctx-tmp-*\n"),
    ("config.toml", SETTINGS),
    (
        "CONSTITUTION.md",
        "# Constitution\n\n<!-- Rules that no session may break. -->\n",
    ),
    (
        "TASKS.md",
        "# Tasks\n\n<!-- One check box each. An x marks a task as done, a dash as skipped. -->\n",
    ),
    (
        "DECISIONS.md",
        "# Decisions\n\n<!-- What was decided and why, newest first. -->\n",
    ),
    (
        "LEARNINGS.md",
        "# Learnings\n\n<!-- What was found out the hard way, newest first. -->\n",
    ),
    (
        "CONVENTIONS.md",
        "# Conventions\n\n<!-- How things are done here. -->\n",
    ),
    ("handovers/.gitkeep", ""),
    ("ingest/closeouts/.gitkeep", ""),
    ("kb/topics/.gitkeep", ""),
];

impl Writer<'_> {
    /// Creates the files that are missing, and returns their names.
    pub fn init(&self) -> Result<Vec<&'static str>, Problem> {
        let missing = FILES
            .into_iter()
            .filter(|(name, _)| !self.store.exists(name));
        missing
            .map(|(name, text)| self.create(name, text).map(|()| name))
            .collect()
    }
}
