//! What lets two branches that each added to `.context/` merge with plain git.
//!
//! The files that everybody adds to are merged by git's built-in `union` driver, which keeps both
//! sides and needs no set-up in a clone. It keeps only one copy of the lines that two sides end in,
//! and of any four lines in a row that they share. So each paragraph of an entry is followed by a
//! comment that no other entry has.

use ctx_files::document::is_conflict_marker;
use ctx_text::markdown::live_lines;

use crate::{Problem, Store, Writer};

/// The file, from `.context/`, that tells git how to merge the others.
pub const ATTRIBUTES: &str = ".gitattributes";

pub(crate) const RULES: &str = "\
# Two branches that both add to one of these files keep both additions.
# After a merge, `ctx doctor --fix` mends whatever that has doubled.
/TASKS.md merge=union
/DECISIONS.md merge=union
/LEARNINGS.md merge=union
/CONVENTIONS.md merge=union
/decisions/*.md merge=union
/learnings/*.md merge=union
/conventions/*.md merge=union
/ingest/findings.md merge=union
/ingest/SESSION_LOG.md merge=union
/kb/index.md merge=union
/kb/evidence-index.md merge=union
/kb/source-coverage.md merge=union
/kb/source-map.md merge=union
";

const SEAL_DIGITS: usize = 8;

/// The comment that tells the lines of the entry `text` from those of any other.
pub(crate) fn seal(text: &str) -> String {
    format!("<!-- {} -->", &ctx_text::sha256(text)[..SEAL_DIGITS])
}

/// Whether `line` is such a comment.
pub fn is_seal(line: &str) -> bool {
    let id = line
        .trim()
        .strip_prefix("<!-- ")
        .and_then(|rest| rest.strip_suffix(" -->"));
    id.is_some_and(|id| id.len() == SEAL_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

impl Store {
    /// The first marker of an unresolved merge conflict in the file `name`.
    pub fn conflict_in(&self, name: &str) -> Option<Problem> {
        let text = self.text(name).ok()??;
        let marker = live_lines(&text).find(|line| is_conflict_marker(line.text))?;
        let cause = "has an unresolved merge conflict, so both of its sides were read";
        Some(Problem::at(
            self.path(name),
            ctx_files::Fault::new(marker.number, cause),
        ))
    }
}

impl Writer<'_> {
    /// Writes the rules for merging, unless the store has attributes already.
    pub fn allow_merges(&self) -> Result<(), Problem> {
        self.create_if_missing(ATTRIBUTES, RULES)
    }

    /// Keeps `folder` in git once it is empty. Otherwise git takes the archiving of its last file for
    /// a move of the folder, and reports a conflict with any file that another branch has added to it.
    pub(crate) fn keep_folder(&self, folder: &str) -> Result<(), Problem> {
        self.create_if_missing(&format!("{folder}/.gitkeep"), "")
    }

    fn create_if_missing(&self, name: &str, text: &str) -> Result<(), Problem> {
        if self.store.exists(name) {
            return Ok(());
        }
        self.create(name, text)
    }
}
