//! The handovers of a store, read newest first and only as far as needed.

use std::cell::OnceCell;
use std::io::Read;

use jiff::Timestamp;

use crate::handover::{FOLDER, Handover};
use crate::{Problem, Store, names};

/// This many are read whatever their names say, in case one was renamed or its time edited.
const ALWAYS_READ: usize = 8;
/// A branch may have been made anew, so this many from before its start are asked too.
const BEFORE_BRANCH: usize = 200;

type Parsed = OnceCell<Box<Result<Handover, Problem>>>;

/// The handovers of a store. Each file is parsed when it is first needed, and only once.
pub struct History<'a> {
    pub(crate) store: &'a Store,
    /// Names with no stamp first, since they could be of any time; then newest first.
    files: Vec<(String, Parsed)>,
    unstamped: usize,
}

impl Store {
    /// Lists the handovers without reading any of them.
    pub fn history(&self) -> Result<History<'_>, Problem> {
        let listed = self
            .list(FOLDER, ".md")?
            .into_iter()
            .rev()
            .filter(|name| !name.eq_ignore_ascii_case("readme.md"));
        let (mut files, stamped): (Vec<_>, Vec<_>) =
            listed.partition(|name| names::stamp_of(name).is_none());
        let unstamped = files.len();
        files.extend(stamped);
        Ok(History {
            store: self,
            files: files
                .into_iter()
                .map(|name| (name, OnceCell::new()))
                .collect(),
            unstamped,
        })
    }
}

impl History<'_> {
    /// How many files there are, including any that cannot be read.
    pub fn len(&self) -> usize {
        self.files.len()
    }

    /// Whether the store has no handover file at all.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    fn read(&self, count: usize) -> impl Iterator<Item = &Handover> {
        self.files
            .iter()
            .take(count)
            .filter_map(|file| self.parsed(file))
    }

    fn parsed<'f>(&self, (name, cell): &'f (String, Parsed)) -> Option<&'f Handover> {
        let read = || {
            Box::new(self.store.parse(&format!("{FOLDER}/{name}"), |text| {
                Handover::parse(name, text)
            }))
        };
        cell.get_or_init(read).as_ref().as_ref().ok()
    }

    /// Whether the start of a file plainly names another branch. On a new branch every handover is asked this, which
    /// costs a tenth of parsing it.
    fn is_of_other_branch(&self, name: &str, branch: &str) -> bool {
        let (path, mut start) = (self.store.path(FOLDER).join(name), [0; 256]);
        let is_plain = !self.store.is_snapshot()
            && path
                .symlink_metadata()
                .is_ok_and(|metadata| metadata.is_file());
        let length = is_plain
            .then(|| {
                std::fs::File::open(&path)
                    .and_then(|mut file| file.read(&mut start))
                    .ok()
            })
            .flatten();
        let start = String::from_utf8_lossy(&start[..length.unwrap_or(0)]);
        let value = start
            .split_once("\nbranch: ")
            .and_then(|(_, rest)| Some(rest.split_once('\n')?.0.trim()));
        let is_bare = |value: &str| {
            value
                .chars()
                .all(|c| c.is_alphanumeric() || "/-_.".contains(c))
        };
        value.is_some_and(|value| is_bare(value) && !["", "null", branch].contains(&value))
    }

    /// How many of the files may be from `start` on, by their names.
    fn named_since(&self, start: Timestamp) -> usize {
        let start = names::stamp(start.max(Timestamp::UNIX_EPOCH));
        self.unstamped
            + self.files[self.unstamped..]
                .partition_point(|(name, _)| *name >= start)
                .max(ALWAYS_READ)
    }

    /// At least every readable handover from `start` on, newest first.
    pub fn since(&self, start: Timestamp) -> Vec<&Handover> {
        let mut handovers: Vec<_> = self.read(self.named_since(start)).collect();
        handovers.sort_by(|a, b| b.order().cmp(&a.order()));
        handovers
    }

    /// At least those of the newest `limit` handovers that are from `start` on, and no others.
    pub fn newest(&self, limit: usize, start: Timestamp) -> Vec<&Handover> {
        let recent = self.read(self.named_since(start).min(limit));
        recent
            .filter(|handover| handover.at.as_second() >= start.as_second())
            .collect()
    }

    /// Every readable handover, newest first.
    pub fn all(&self) -> Vec<&Handover> {
        self.since(Timestamp::MIN)
    }

    /// The newest on `branch`, else the newest. One dated in the future is the last resort. If it is known when the
    /// branch `started`, the search for its own stops well before that.
    pub fn latest(
        &self,
        branch: Option<&str>,
        started: Option<Timestamp>,
        now: Timestamp,
    ) -> Option<&Handover> {
        let reach = started.map_or(usize::MAX, |start| self.named_since(start) + BEFORE_BRANCH);
        let newest = |branch: Option<&str>, latest: Timestamp| {
            let wanted = |handover: &&Handover| {
                handover.at <= latest
                    && branch
                        .zip(handover.branch.as_deref())
                        .is_none_or(|(a, b)| a == b)
            };
            let may_fit = |(name, _): &&(String, Parsed)| {
                branch.is_none_or(|branch| !self.is_of_other_branch(name, branch))
            };
            let files = self
                .files
                .iter()
                .take(if branch.is_some() { reach } else { usize::MAX });
            let first = files
                .filter(may_fit)
                .filter_map(|file| self.parsed(file))
                .find(wanted)?;
            self.since(first.at)
                .into_iter()
                .find(wanted)
                .or(Some(first))
        };
        newest(branch.or(Some("detached")), now)
            .or_else(|| newest(None, now))
            .or_else(|| newest(None, Timestamp::MAX))
    }

    /// The files read so far that are not handovers.
    pub fn problems(&self) -> Vec<Problem> {
        self.files
            .iter()
            .filter_map(|(_, cell)| cell.get()?.as_ref().as_ref().err().cloned())
            .collect()
    }
}
