//! Whose each uncommitted file is. It is only called unrelated on evidence, and unknown otherwise.

use serde::Serialize;

use crate::relevance::stem;
use crate::{Change, Field};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attribution {
    ThisChange,
    Unrelated,
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
pub struct Dirty {
    /// From the repository's root.
    pub path: String,
    pub attribution: Attribution,
    pub evidence: String,
}

/// What one request in a transcript led to.
#[derive(Clone, Debug)]
pub struct Edits {
    /// The session's short id.
    pub session: String,
    /// The user's words, and the commands and paths of the calls that followed.
    pub text: String,
    /// From the repository's root.
    pub files: Vec<String>,
}

/// Words that say nothing about whose a file is.
const PLAIN: [&str; 22] = [
    "src", "lib", "app", "test", "spec", "doc", "tmp", "temp", "main", "index", "util", "new",
    "old", "scratch", "note", "draft", "add", "fix", "file", "data", "config", "readme",
];
const PROSE: [&str; 12] = [
    "md", "txt", "rst", "pdf", "docx", "xlsx", "pptx", "png", "jpg", "jpeg", "psd", "eml",
];

fn words(path: &str) -> Vec<String> {
    let path = path
        .rsplit_once('.')
        .filter(|(_, end)| !end.contains('/'))
        .map_or(path, |(path, _)| path)
        .to_lowercase();
    let all = path
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| word.len() > 2)
        .map(stem);
    all.filter(|word| !PLAIN.iter().any(|plain| stem(plain) == *word))
        .collect()
}

/// What the artifacts of one change lay claim to.
struct Claims<'a> {
    change: &'a Change,
    /// The way from the repository's root to the change's, with its last slash.
    prefix: String,
    paths: Vec<String>,
    words: std::collections::HashSet<String>,
}

impl<'a> Claims<'a> {
    fn new(change: &'a Change, repository: &std::path::Path) -> Self {
        let text = change.description();
        let parts = text.split(|c: char| {
            (!c.is_alphanumeric() || ctx_intent::is_unspaced(c)) && !"/._-@".contains(c)
        });
        let paths = parts
            .map(|part| part.trim_start_matches("./").trim_end_matches('.'))
            .filter(|part| part.contains(['/', '.']) && part.contains(char::is_alphabetic));
        let fields = [
            Field::DesignDoc,
            Field::Plan,
            Field::VerificationReport,
            Field::HandoffContext,
        ]
        .into_iter()
        .filter_map(|field| change.state.get(field));
        let recorded = crate::Checkpoint::read(change)
            .ok()
            .flatten()
            .map(|checkpoint| checkpoint.files)
            .unwrap_or_default();
        let below = change
            .entry
            .root
            .0
            .strip_prefix(repository)
            .into_iter()
            .flatten();
        Self {
            change,
            prefix: below
                .map(|part| format!("{}/", part.to_string_lossy()))
                .collect(),
            paths: paths
                .chain(fields)
                .map(str::to_owned)
                .chain(recorded)
                .collect(),
            words: ctx_intent::all_terms(&format!("{} {text}", change.name()))
                .iter()
                .map(|term| stem(term))
                .collect(),
        }
    }

    fn evidence(&self, path: &str) -> Option<&'static str> {
        let path = path.strip_prefix(&self.prefix)?;
        let is_below = |folder: &str| {
            path.strip_prefix(folder.trim_end_matches('/'))
                .is_some_and(|rest| rest.starts_with('/'))
        };
        let name = path.rsplit('/').next()?;
        let is_named = |named: &String| {
            named == path || (path.ends_with(&format!("/{named}")) && !words(named).is_empty())
        };
        let is_test = path
            .split(['/', '.', '_', '-'])
            .any(|part| ["test", "tests", "spec"].contains(&part));
        let own: Vec<_> = words(self.change.name());
        if is_below(&self.change.entry.folder) || path == ".comet/current-change.json" {
            Some("it is one of the change's own files")
        } else if self.paths.iter().any(is_named) {
            Some("the change's artifacts name it")
        } else if self
            .paths
            .iter()
            .any(|named| is_below(named) && named.trim_end_matches('/').contains('/'))
        {
            Some("the change's artifacts name its folder")
        } else if is_test
            && !words(name).is_empty()
            && self.paths.iter().any(|named| {
                named
                    .rsplit('/')
                    .next()
                    .is_some_and(|file| file.contains('.') && words(file) == words(name))
            })
        {
            Some("it tests a file that the change's artifacts name")
        } else {
            (own.len() > 1 && own.iter().all(|word| words(path).contains(word)))
                .then_some("its path spells the change's name")
        }
    }

    fn is_worked_on(&self, edits: &Edits) -> bool {
        let is_claimed = |file: &String| self.evidence(file).is_some();
        let names = |text: &str| crate::relevance::is_named(self.change.name(), text);
        let declines = |clause: &ctx_intent::Clause| {
            clause.stance == ctx_intent::Stance::Declines && names(&clause.text)
        };
        (names(&edits.text.to_lowercase())
            && !ctx_intent::clauses(&edits.text).iter().any(declines))
            || edits.files.iter().any(is_claimed)
    }

    /// Whether it is a document whose path says what it is about, and that has nothing to do with the change. Code may
    /// serve a change under any name.
    fn is_foreign(&self, path: &str) -> bool {
        let words = words(path);
        let is_prose = path
            .rsplit('.')
            .next()
            .is_some_and(|end| PROSE.contains(&end));
        is_prose && words.len() > 1 && !words.iter().any(|word| self.words.contains(word))
    }
}

/// `others` are the other active changes, and `edits` are newest first.
pub(crate) fn attribute(change: &Change, others: &[&Change], git: &crate::Git) -> Vec<Dirty> {
    if git.dirty.is_empty() {
        return Vec::new();
    }
    let own = Claims::new(change, git.root);
    let others: Vec<_> = others
        .iter()
        .map(|other| Claims::new(other, git.root))
        .collect();
    let judge = |path: &str| {
        let edits = git
            .edits
            .iter()
            .find(|edits| edits.files.iter().any(|file| file == path));
        if let Some(evidence) = own.evidence(path) {
            (Attribution::ThisChange, evidence.to_owned())
        } else if let Some(other) = others.iter().find(|other| {
            other.evidence(path).is_some()
                || edits.is_some_and(|edits| other.is_worked_on(edits) && !own.is_worked_on(edits))
        }) {
            (
                Attribution::Unrelated,
                format!("it belongs to the change {}", other.change.name()),
            )
        } else if let Some(edits) = edits.filter(|edits| own.is_worked_on(edits)) {
            (
                Attribution::ThisChange,
                format!(
                    "session {} edited it while working on the change",
                    edits.session
                ),
            )
        } else if own.is_foreign(path) {
            (
                Attribution::Unrelated,
                "its path has nothing in common with the change".to_owned(),
            )
        } else {
            let edited = edits.map(|edits| {
                format!(
                    "session {} edited it, but not clearly for this change",
                    edits.session
                )
            });
            (
                Attribution::Unknown,
                edited.unwrap_or_else(|| "no artifact or transcript accounts for it".to_owned()),
            )
        }
    };
    let dirty = |path: &String| {
        let (attribution, evidence) = judge(path);
        Dirty {
            path: path.clone(),
            attribution,
            evidence,
        }
    };
    // Handovers, tasks and the like are written beside any work, and are no part of it.
    let is_record = |path: &&String| {
        let in_store = path.split('/').any(|part| part == ctx_store::FOLDER);
        in_store
            && std::iter::once(&own)
                .chain(&others)
                .all(|claims| claims.evidence(path).is_none())
    };
    git.dirty
        .iter()
        .filter(|path| !is_record(path))
        .map(dirty)
        .collect()
}
