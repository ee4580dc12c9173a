//! What hooks remember between runs: when they ran, how they failed, and what each session has been told.
//!
//! It holds offsets, times, ids and hashes, and no conversation but a readback on its way to another
//! agent. Losing it costs one repeated injection, so no lock is waited for, and a hook's failure to
//! write is ignored.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ctx_files as file;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const MAX_FAILURES: usize = 50;
const MAX_TOLD: usize = 200;
/// Two runs with the same input within this time are one event, delivered to two installed hooks.
const SAME_EVENT: Duration = Duration::from_secs(10);
const KEEP_NOTES: Duration = Duration::from_secs(3_600);
const KEEP_CARRIED: Duration = Duration::from_secs(86_400);
const KEEP_SESSIONS: Duration = Duration::from_secs(30 * 86_400);

/// The folder in which hooks keep what they remember.
#[derive(Clone, Debug)]
pub struct Journal {
    folder: PathBuf,
}

/// Whether an event has been seen within the last few seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// It has not.
    First,
    /// It came by the same route, so it may as well have happened twice.
    Repeated,
    /// It came by another route, or another run is claiming it at this moment.
    TakenByAnotherRoute,
}

/// What the hooks know of one session.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// The transcript has been searched for compactions up to this byte.
    pub searched: Option<u64>,
    /// A compaction was answered before the host wrote it down.
    pub announced: bool,
    /// The host has said that it compacts, and its transcript will not show that.
    pub is_compacting: bool,
    /// A start whose text the host would have dropped: true for a resume, false for a cleared session.
    pub deferred_resume: Option<bool>,
    /// The host would have dropped the text of the session's first start.
    pub deferred_start: bool,
    told: Vec<String>,
}

fn digest(text: &str) -> String {
    ctx_text::sha256(text)[..20].to_owned()
}

fn successor_note(session: &str) -> String {
    format!("sessions/{}.next", digest(session))
}

impl Marks {
    /// Notes that the session is told `what`. False if it has been told before.
    pub fn tell(&mut self, what: &str) -> bool {
        let digest = digest(what);
        let is_new = !self.told.contains(&digest);
        self.told.extend(is_new.then_some(digest));
        self.told.drain(..self.told.len().saturating_sub(MAX_TOLD));
        is_new
    }

    /// A compaction or reset has emptied the session's context.
    pub(crate) fn forget_told(&mut self) {
        self.told.clear();
    }
}

impl Journal {
    /// The journal in `folder`, which is made when it is first written to.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    fn write(&self, name: &str, text: &str) {
        // A hook that is installed twice may be reading it at this moment.
        let (path, draft) = (
            self.folder.join(name),
            self.folder.join(format!("{name}.{}", std::process::id())),
        );
        let write = || fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path));
        if write()
            .or_else(|_| fs::create_dir_all(path.with_file_name("")).and_then(|()| write()))
            .is_err()
        {
            let _ = fs::remove_file(&draft);
        }
    }

    fn read(&self, name: &str) -> String {
        file::read_text(&self.folder.join(name)).unwrap_or_default()
    }

    /// Notes that the hook of `host` has run.
    pub fn record_run(&self, host: &str, at: Timestamp) {
        // Every time has the same length, so it can be written over the last one, which is faster than a new file.
        let (name, text) = (format!("{host}.last-run"), format!("{at:.9}"));
        let path = Some(self.folder.join(&name)).filter(|path| path.is_file());
        let written = path.and_then(|path| {
            fs::File::options()
                .write(true)
                .open(path)
                .ok()?
                .write_all(text.as_bytes())
                .ok()
        });
        written.unwrap_or_else(|| self.write(&name, &text));
    }

    /// When the hook of `host` last ran.
    pub fn last_run(&self, host: &str) -> Option<Timestamp> {
        self.read(&format!("{host}.last-run")).trim().parse().ok()
    }

    /// The file that lists recent failures.
    pub fn failures_path(&self) -> PathBuf {
        self.folder.join("failures.log")
    }

    /// Notes why the hook of `host` failed.
    pub fn record_failure(&self, host: &str, at: Timestamp, cause: &str) {
        let (old, new) = (
            self.read("failures.log"),
            format!(
                "{at}\t{}\t{}",
                ctx_text::brief(host, 40),
                ctx_text::brief(cause, 400)
            ),
        );
        let lines: Vec<_> = old.lines().chain([new.as_str()]).collect();
        self.write(
            "failures.log",
            &(lines[lines.len().saturating_sub(MAX_FAILURES)..].join("\n") + "\n"),
        );
    }

    /// The time, host and cause of each recent failure, oldest first.
    pub fn failures(&self) -> Vec<(Timestamp, String, String)> {
        let failure = |line: &str| {
            let mut fields = line.splitn(3, '\t');
            Some((
                fields.next()?.parse().ok()?,
                fields.next()?.to_owned(),
                fields.next()?.to_owned(),
            ))
        };
        self.read("failures.log")
            .lines()
            .filter_map(failure)
            .collect()
    }

    /// What is known of `session`. For a new one that is nothing.
    pub fn marks(&self, session: &str) -> Marks {
        serde_json::from_str(&self.read(&format!("sessions/{}", digest(session))))
            .unwrap_or_default()
    }

    /// Keeps what is known of `session` for its next event.
    pub(crate) fn save_marks(&self, session: &str, marks: &Marks) {
        self.write(
            &format!("sessions/{}", digest(session)),
            &serde_json::to_string(marks).unwrap_or_default(),
        );
    }

    /// Whether this run is the first to answer `event`.
    pub fn claim(&self, event: &str) -> bool {
        self.claim_for(event, "") == Claim::First
    }

    /// Claims `event` for the `route` that it came by. One file holds both, so they expire together.
    pub(crate) fn claim_for(&self, event: &str, route: &str) -> Claim {
        let folder = self.folder.join("claims");
        remove_older(&folder, SAME_EVENT);
        let (path, route) = (folder.join(digest(event)), digest(route));
        let claimed = fs::create_dir_all(&folder)
            .and_then(|()| fs::File::create_new(&path))
            .and_then(|mut file| file.write_all(route.as_bytes()));
        if !claimed.is_err_and(|error| error.kind() == std::io::ErrorKind::AlreadyExists) {
            return Claim::First;
        }
        match file::read_text(&path) {
            Ok(earlier) if earlier == route => Claim::Repeated,
            Ok(_) => Claim::TakenByAnotherRoute,
            Err(_) => Claim::First,
        }
    }

    /// Leaves `text` under `name`, for a hook that is about to run.
    pub(crate) fn leave_note(&self, name: &str, text: &str) {
        remove_older(&self.folder.join("notes"), KEEP_NOTES);
        self.write(&format!("notes/{}", digest(name)), text);
    }

    /// Takes the note under `name` for the session `reader`, unless it is older than `limit` or
    /// another session has taken it. A hook that is installed twice gets it both times.
    pub(crate) fn take_note(&self, name: &str, reader: &str, limit: Duration) -> Option<String> {
        let path = self.folder.join("notes").join(digest(name));
        let taken = path.with_extension(digest(reader));
        let _ = fs::rename(&path, &taken);
        let age = taken
            .metadata()
            .ok()?
            .modified()
            .ok()?
            .elapsed()
            .unwrap_or_default();
        file::read_text(&taken).ok().filter(|_| age <= limit)
    }

    /// Saves the readback of `session` where only its owner can read it, and returns the file.
    pub(crate) fn save_carried(&self, session: &str, readback: &str) -> std::io::Result<PathBuf> {
        let folder = self.folder.join("carried");
        remove_older(&folder, KEEP_CARRIED);
        file::create_private_folder(&folder)?;
        let path = folder.join(format!("{}.md", digest(session)));
        // A temporary file is owner-only from its start.
        let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
        draft.write_all(readback.as_bytes())?;
        draft.persist(&path)?;
        Ok(path)
    }

    /// Notes that the terminal of the session `left` has gone on to the session `entered`.
    pub(crate) fn record_successor(&self, left: &str, entered: &str) {
        self.write(&successor_note(left), entered);
        let _ = fs::remove_file(self.folder.join(successor_note(entered)));
    }

    /// The session that a terminal is in now, if it was in `session` at the time `then`.
    pub fn present_session(&self, session: &str, then: SystemTime) -> String {
        const MOST_MOVES: usize = 1_000;
        let successor = |session: &String| {
            let path = self.folder.join(successor_note(session));
            let moved = path.metadata().ok()?.modified().ok()?;
            file::read_text(&path).ok().filter(|_| moved >= then)
        };
        let sessions = std::iter::successors(Some(session.to_owned()), successor);
        sessions.take(MOST_MOVES).last().unwrap_or_default()
    }

    /// Removes the marks of sessions that have been silent for a month, and old carried readbacks.
    pub(crate) fn forget_old_sessions(&self) {
        remove_older(&self.folder.join("carried"), KEEP_CARRIED);
        remove_older(&self.folder.join("sessions"), KEEP_SESSIONS);
    }
}

fn remove_older(folder: &Path, limit: Duration) {
    let is_old = |entry: &fs::DirEntry| {
        entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .is_ok_and(|at| at.elapsed().is_ok_and(|age| age > limit))
    };
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(is_old)
        .for_each(|entry| drop(fs::remove_file(entry.path())));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_knows_its_route_until_it_expires() {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal {
            folder: folder.path().to_owned(),
        };
        let claim = |route| journal.claim_for("compacted", route);
        assert_eq!(claim("settings"), Claim::First);
        assert_eq!(claim("settings"), Claim::Repeated);
        assert_eq!(claim("plugin"), Claim::TakenByAnotherRoute);

        let path = folder.path().join("claims").join(digest("compacted"));
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        assert_eq!(claim("plugin"), Claim::First);
        assert_eq!(claim("plugin"), Claim::Repeated);
    }
}
