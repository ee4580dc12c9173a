//! Asks the `git` program about references in the reftable format, which gix cannot read.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use gix::ObjectId;

use crate::{Result, failed};

const PATIENCE: Duration = Duration::from_secs(10);
const MAX_ANSWER: u64 = 16 << 20;
/// Git sets these for its hooks, and they may be those of another repository, such as the one above a submodule.
const INHERITED: [&str; 5] = [
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_WORK_TREE",
];

/// What git printed, or `None` if it says that there is no such thing.
type Answer = Result<Option<String>>;

/// The references of one worktree. Each question is asked once.
pub(crate) struct Reftable {
    git_dir: PathBuf,
    answers: Mutex<HashMap<Vec<String>, Answer>>,
}

impl Reftable {
    /// `None` if the repository keeps its references in files.
    pub(crate) fn of(git: &gix::Repository) -> Option<Self> {
        let storage = git.config_snapshot().string("extensions.refStorage")?;
        storage.starts_with(b"reftable").then(|| Self {
            git_dir: git.git_dir().to_owned(),
            answers: Mutex::default(),
        })
    }

    /// The full name of the checked-out branch.
    pub(crate) fn branch(&self) -> Answer {
        self.ask(&["symbolic-ref", "--quiet", "HEAD"])
    }

    /// The object that a reference or a revision names.
    pub(crate) fn id_of(&self, revision: &str) -> Result<Option<ObjectId>> {
        let id = self.ask(&[
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            revision,
        ])?;
        Ok(id.and_then(|id| ObjectId::from_hex(id.as_bytes()).ok()))
    }

    /// The second and the message of each entry in the log of the reference `name`, oldest first.
    pub(crate) fn logged(&self, name: &str) -> Option<Vec<(i64, String)>> {
        let question = [
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--date=unix",
            "--format=%gd %gs",
            "--end-of-options",
            name,
            "--",
        ];
        // A line reads `main@{1700000000} branch: Created from HEAD`.
        let log = self.ask(&question).ok()??;
        let entries = log.lines().rev().filter_map(|line| {
            let (second, message) = line.split_once("@{")?.1.split_once("} ")?;
            Some((second.parse().ok()?, message.to_owned()))
        });
        Some(entries.collect())
    }

    fn ask(&self, question: &[&str]) -> Answer {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let key = question.iter().map(ToString::to_string).collect();
        let answer = answers.entry(key).or_insert_with(|| {
            run(&self.git_dir, question).map_err(|error| {
                failed(format!(
                    "its references are in the reftable format, which takes git 2.45 or later on PATH, and {error}"
                ))
            })
        });
        answer.clone()
    }
}

/// Git may neither fetch nor start a program that the repository's settings name.
fn command(git_dir: &Path, question: &[&str]) -> Command {
    let mut command = Command::new("git");
    command
        .args([
            "--git-dir=.",
            "--no-pager",
            "--no-optional-locks",
            "--no-lazy-fetch",
        ])
        .args(["-c", "core.fsmonitor=false"])
        .args(question)
        .current_dir(git_dir)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    for name in INHERITED {
        command.env_remove(name);
    }
    command
}

fn run(git_dir: &Path, question: &[&str]) -> std::result::Result<Option<String>, String> {
    let cannot_run = |error: io::Error| format!("git cannot be run: {error}");
    let mut child = command(git_dir, question).spawn().map_err(cannot_run)?;
    let output = child.stdout.take();
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        output?.take(MAX_ANSWER).read_to_end(&mut bytes).ok()?;
        sender.send(bytes).ok()
    });
    let Ok(bytes) = receiver.recv_timeout(PATIENCE) else {
        child
            .kill()
            .and_then(|()| child.wait())
            .map_err(cannot_run)?;
        return Err(format!(
            "git gave no answer within {} seconds",
            PATIENCE.as_secs()
        ));
    };
    let status = child.wait().map_err(cannot_run)?;
    match status.code() {
        Some(0) => Ok(Some(String::from_utf8_lossy(&bytes).trim_end().to_owned())),
        Some(1) => Ok(None),
        _ => Err(format!("`git {}` failed ({status})", question[0])),
    }
}
