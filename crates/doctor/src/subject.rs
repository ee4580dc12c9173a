//! What is being checked, with the parts that several checks read.

use std::path::Path;

use ctx_repo::Repo;
use ctx_store::closeout::{ARCHIVE, Closeout, SUFFIX, WAITING};
use ctx_store::kb::{evidence, ledger};
use ctx_store::{Problem, Store};
use jiff::Timestamp;
use rayon::prelude::*;

use crate::{Finding, Status};

/// A store to check, with the files that several checks need already read.
pub struct Subject<'a> {
    pub(crate) store: &'a Store,
    pub(crate) repo: Option<&'a Repo>,
    pub(crate) now: Timestamp,
    /// The folder that findings give their paths from.
    pub(crate) shown_from: &'a Path,
    /// Every closeout, waiting or archived, by its name in the store.
    pub(crate) closeouts: Vec<(String, Result<Closeout, Problem>)>,
    pub(crate) ledger: Result<Vec<ledger::Row>, Problem>,
    pub(crate) evidence: Result<Vec<evidence::Row>, Problem>,
    pub(crate) bands: evidence::Bands,
}

impl<'a> Subject<'a> {
    /// Reads the closeouts, the ledger and the evidence index. Without `repo`, nothing is compared
    /// with git.
    pub fn new(store: &'a Store, repo: Option<&'a Repo>, now: Timestamp) -> Self {
        let read = |folder: &'static str| {
            let names = store
                .list(folder, SUFFIX)
                .unwrap_or_default()
                .into_par_iter();
            names.map(move |name| {
                (
                    format!("{folder}/{name}"),
                    Closeout::read(store, folder, &name),
                )
            })
        };
        let evidence = store.evidence();
        Self {
            store,
            repo,
            now,
            shown_from: store.project(),
            closeouts: read(ARCHIVE).chain(read(WAITING)).collect(),
            ledger: store.ledger(),
            bands: evidence::Bands::new(evidence.as_deref().unwrap_or_default()),
            evidence,
        }
    }

    /// The same subject, whose findings give their paths from `root`.
    #[must_use]
    pub fn shown_from(self, root: &'a Path) -> Self {
        Self {
            shown_from: root,
            ..self
        }
    }

    pub(crate) fn readable_closeouts(&self) -> impl Iterator<Item = (&str, &Closeout)> {
        self.closeouts
            .iter()
            .filter_map(|(name, closeout)| Some((name.as_str(), closeout.as_ref().ok()?)))
    }

    pub(crate) fn ledger_rows(&self) -> &[ledger::Row] {
        self.ledger.as_deref().unwrap_or_default()
    }

    pub(crate) fn evidence_rows(&self) -> &[evidence::Row] {
        self.evidence.as_deref().unwrap_or_default()
    }

    /// The text of `name`; empty if it is missing or unreadable, which the check of all files reports.
    pub(crate) fn text(&self, name: &str) -> String {
        self.store.text(name).ok().flatten().unwrap_or_default()
    }

    /// `name` as git names it.
    pub(crate) fn git_path(&self, name: &str) -> Option<String> {
        self.repo?.relative(&self.store.path(name))
    }

    pub(crate) fn blob_text(&self, file: ctx_repo::StagedFile) -> Option<String> {
        Some(ctx_files::decode(
            &self
                .repo?
                .contents([file], ctx_files::MAX_DOCUMENT)
                .ok()?
                .pop()??,
        ))
    }

    /// The text of `name` in the last commit.
    pub(crate) fn committed_text(&self, name: &str) -> Option<String> {
        self.blob_text(self.repo?.committed_file(&self.git_path(name)?)?)
    }

    /// A list of findings on the file `name`.
    pub(crate) fn on(&self, name: &str) -> OnFile {
        OnFile {
            path: self.store.path(name),
            findings: Vec::new(),
        }
    }
}

pub(crate) struct OnFile {
    path: std::path::PathBuf,
    pub findings: Vec<Finding>,
}

impl OnFile {
    pub(crate) fn add(
        &mut self,
        status: Status,
        name: &'static str,
        line: usize,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.findings
            .push(Finding::new(status, name, message, fix).at(self.path.clone(), line));
    }

    pub(crate) fn warn(
        &mut self,
        name: &'static str,
        line: usize,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.add(Status::Warning, name, line, message, fix);
    }
}
