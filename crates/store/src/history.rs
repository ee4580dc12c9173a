//! The handovers of a store, read newest first and only as far as needed.

use std::cell::OnceCell;

use jiff::Timestamp;

use crate::handover::{FOLDER, Handover};
use crate::{Problem, Store, names};

/// This many are read whatever their names say, in case one was renamed or its time edited.
const ALWAYS_READ: usize = 8;

type Parsed = OnceCell<Box<Result<Handover, Problem>>>;

pub struct History<'a> {
    pub(crate) store: &'a Store,
    /// Names with no stamp first, since they could be of any time; then newest first.
    files: Vec<(String, Parsed)>,
    unstamped: usize,
}

impl Store {
    pub fn history(&self) -> Result<History<'_>, Problem> {
        let listed = self.list(FOLDER, ".md")?.into_iter().rev().filter(|name| !name.eq_ignore_ascii_case("readme.md"));
        let (mut files, stamped): (Vec<_>, Vec<_>) = listed.partition(|name| names::stamp_of(name).is_none());
        let unstamped = files.len();
        files.extend(stamped);
        Ok(History { store: self, files: files.into_iter().map(|name| (name, OnceCell::new())).collect(), unstamped })
    }
}

impl History<'_> {
    pub fn len(&self) -> usize {
        self.files.len()
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    fn read(&self, count: usize) -> impl Iterator<Item = &Handover> {
        self.files.iter().take(count).filter_map(|(name, cell)| {
            let read = || Box::new(self.store.parse(&format!("{FOLDER}/{name}"), |text| Handover::parse(name, text)));
            cell.get_or_init(read).as_ref().as_ref().ok()
        })
    }

    /// At least every readable handover from `start` on, newest first.
    pub fn since(&self, start: Timestamp) -> Vec<&Handover> {
        let start = names::stamp(start.max(Timestamp::UNIX_EPOCH));
        let named_since = self.files[self.unstamped..].partition_point(|(name, _)| *name >= start);
        let mut handovers: Vec<_> = self.read(self.unstamped + named_since.max(ALWAYS_READ)).collect();
        handovers.sort_by(|a, b| b.order().cmp(&a.order()));
        handovers
    }

    /// Every readable handover, newest first.
    pub fn all(&self) -> Vec<&Handover> {
        self.since(Timestamp::MIN)
    }

    /// The newest on `branch`, else the newest. One dated in the future is the last resort.
    pub fn latest(&self, branch: Option<&str>, now: Timestamp) -> Option<&Handover> {
        let newest = |wanted: &dyn Fn(&Handover) -> bool| {
            let first = self.read(usize::MAX).find(|handover| wanted(handover))?;
            self.since(first.at).into_iter().find(|handover| wanted(handover)).or(Some(first))
        };
        let branch = branch.unwrap_or("detached");
        newest(&|handover| handover.at <= now && handover.branch.as_deref().is_none_or(|own| own == branch))
            .or_else(|| newest(&|handover| handover.at <= now))
            .or_else(|| newest(&|_| true))
    }

    /// The files read so far that are not handovers.
    pub fn problems(&self) -> Vec<Problem> {
        self.files.iter().filter_map(|(_, cell)| cell.get()?.as_ref().as_ref().err().cloned()).collect()
    }
}
