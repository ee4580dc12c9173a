//! Whose each uncommitted file is. It is only called unrelated on evidence, and unknown otherwise.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use serde::Serialize;

use crate::relevance::stem;
use crate::{Change, Field};

/// Whether an uncommitted file is part of the change that is being recovered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attribution {
    /// The change's artifacts name it, or it was edited during work on the change.
    ThisChange,
    /// It belongs to another change, or is a document on another subject.
    Unrelated,
    /// Nothing shows whose it is, so the user has to say.
    Unknown,
}

/// An uncommitted file, with whose it is.
#[derive(Clone, Debug, Serialize)]
pub struct Dirty {
    /// From the repository's root.
    pub path: String,
    /// Whether it is part of the change.
    pub attribution: Attribution,
    /// The reason for that verdict, in words for the user.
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

/// The extensions of documents and pictures.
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
    static PLAIN: LazyLock<HashSet<String>> =
        LazyLock::new(|| ctx_intent::plain_file_words().map(stem).collect());
    all.filter(|word| !PLAIN.contains(word)).collect()
}

/// What the artifacts of one change lay claim to.
struct Claims<'a> {
    change: &'a Change,
    /// The way from the repository's root to the change's, with its last slash.
    prefix: String,
    named: NamedPaths,
    /// The words of the change's name.
    name: Vec<String>,
    /// The words of its name and of its artifacts.
    words: HashSet<String>,
    /// The requests that led to edits, each with whether it was work on this change, once asked.
    requests: Vec<(&'a Edits, OnceCell<bool>)>,
}

/// The paths that a change's artifacts name, kept so that a look-up does not depend on their number.
#[derive(Default)]
struct NamedPaths {
    paths: HashSet<String>,
    /// Those at least two levels deep. A top folder such as `src/` claims nothing.
    folders: HashSet<String>,
    /// The words of each file's name.
    file_words: HashSet<Vec<String>>,
}

impl NamedPaths {
    fn new(paths: impl Iterator<Item = String>) -> Self {
        let mut named = Self::default();
        for path in paths {
            let folder = path.trim_end_matches('/');
            if folder.contains('/') {
                named.folders.insert(folder.to_owned());
            }
            if file_name(&path).contains('.') {
                named.file_words.insert(words(file_name(&path)));
            }
            named.paths.insert(path);
        }
        named
    }

    /// Whether `path` is named whole, or by an ending that says more than `src/main.rs` does.
    fn has_file(&self, path: &str) -> bool {
        let mut endings = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
        self.paths.contains(path)
            || endings.any(|ending| self.paths.contains(ending) && !words(ending).is_empty())
    }

    fn has_folder_of(&self, path: &str) -> bool {
        path.match_indices('/')
            .any(|(slash, _)| self.folders.contains(&path[..slash]))
    }

    /// Whether `path` is a test that is named after one of the files.
    fn has_file_tested_by(&self, path: &str) -> bool {
        let is_test = path
            .split(['/', '.', '_', '-'])
            .any(|part| ["test", "tests", "spec"].contains(&part));
        let subject = words(file_name(path));
        is_test && !subject.is_empty() && self.file_words.contains(&subject)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

impl<'a> Claims<'a> {
    fn new(change: &'a Change, repository: &std::path::Path, edits: &'a [Edits]) -> Self {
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
            named: NamedPaths::new(paths.chain(fields).map(str::to_owned).chain(recorded)),
            name: words(change.name()),
            requests: edits.iter().map(|edits| (edits, OnceCell::new())).collect(),
            words: ctx_intent::all_terms(&format!("{} {text}", change.name()))
                .iter()
                .map(|term| stem(term))
                .collect(),
        }
    }

    fn evidence(&self, path: &str) -> Option<&'static str> {
        let path = path.strip_prefix(&self.prefix)?;
        let is_own = path
            .strip_prefix(self.change.entry.folder.trim_end_matches('/'))
            .is_some_and(|rest| rest.starts_with('/'));
        if is_own || path == ".comet/current-change.json" {
            Some("it is one of the change's own files")
        } else if self.named.has_file(path) {
            Some("the change's artifacts name it")
        } else if self.named.has_folder_of(path) {
            Some("the change's artifacts name its folder")
        } else if self.named.has_file_tested_by(path) {
            Some("it tests a file that the change's artifacts name")
        } else if self.is_spelled_by(path) {
            Some("its path spells the change's name")
        } else {
            None
        }
    }

    fn is_spelled_by(&self, path: &str) -> bool {
        let words = words(path);
        self.name.len() > 1 && self.name.iter().all(|word| words.contains(word))
    }

    /// Whether the request at this place in the list was work on the change. Each of its files asks,
    /// so the answer is kept.
    fn is_worked_on(&self, request: usize) -> bool {
        let (edits, answer) = &self.requests[request];
        *answer.get_or_init(|| self.accounts_for(edits))
    }

    fn accounts_for(&self, edits: &Edits) -> bool {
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
    let own = Claims::new(change, git.root, git.edits);
    let others: Vec<_> = others
        .iter()
        .map(|other| Claims::new(other, git.root, git.edits))
        .collect();
    let mut newest_request = HashMap::new();
    for (request, edits) in git.edits.iter().enumerate() {
        for file in &edits.files {
            newest_request.entry(file).or_insert(request);
        }
    }
    let dirty = |path: &String| {
        let (attribution, evidence) = judge(path, newest_request.get(path).copied(), &own, &others);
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

/// Whose `path` is, and why. `request` is the place of the newest request that edited it.
fn judge(
    path: &str,
    request: Option<usize>,
    own: &Claims,
    others: &[Claims],
) -> (Attribution, String) {
    if let Some(evidence) = own.evidence(path) {
        return (Attribution::ThisChange, evidence.to_owned());
    }
    let was_edited_for =
        |claims: &Claims| request.is_some_and(|request| claims.is_worked_on(request));
    for other in others {
        if other.evidence(path).is_some() || (was_edited_for(other) && !was_edited_for(own)) {
            let why = format!("it belongs to the change {}", other.change.name());
            return (Attribution::Unrelated, why);
        }
    }
    match request.map(|request| &own.requests[request].0.session) {
        Some(session) if was_edited_for(own) => (
            Attribution::ThisChange,
            format!("session {session} edited it while working on the change"),
        ),
        _ if own.is_foreign(path) => (
            Attribution::Unrelated,
            "its path has nothing in common with the change".to_owned(),
        ),
        Some(session) => (
            Attribution::Unknown,
            format!("session {session} edited it, but not clearly for this change"),
        ),
        None => (
            Attribution::Unknown,
            "no artifact or transcript accounts for it".to_owned(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_paths_claim_their_files_folders_and_tests() {
        let paths = ["billing/refund.py", "main.rs", "web/pages/", "docs/"];
        let named = NamedPaths::new(paths.into_iter().map(str::to_owned));
        for (path, expected) in [
            ("billing/refund.py", [true, false, false]),
            ("app/billing/refund.py", [true, false, false]),
            ("rebilling/refund.py", [false; 3]),
            ("main.rs", [true, false, false]),
            ("tool/main.rs", [false; 3]),
            ("web/pages/a/b.html", [false, true, false]),
            ("docs/a.md", [false; 3]),
            ("tests/test_refunds.py", [false, false, true]),
            ("tests/main.py", [false; 3]),
        ] {
            let found = [
                named.has_file(path),
                named.has_folder_of(path),
                named.has_file_tested_by(path),
            ];
            assert_eq!(found, expected, "{path}");
        }
    }
}
