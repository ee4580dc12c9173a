//! Matches a listing of sessions against the catalog: which are known, which are new, and which
//! have been deleted.

use std::path::{Path, PathBuf};

use ctx_transcript::{Result, Source};
use rayon::prelude::*;

use crate::catalog::database::{Kind, Row};
use crate::catalog::{Catalog, Entry, Listed, entry_row, key};

/// No more entries than these are read ahead for one root, whatever their age. A hook wants only the
/// recent sessions of a larger project, so the rest are looked up if they are asked for.
const READ_AHEAD: usize = 500;
/// Fewer new sessions than this are not worth starting threads for.
const MANY: usize = 64;

/// The sessions that the catalog holds of some folders, less those that are known to exist. It can
/// be taken while they are listed.
#[derive(Default)]
pub struct Inventory(foldhash::HashMap<String, Option<Box<Entry>>>);

impl Inventory {
    /// Notes that `source` exists, although it is not wanted.
    pub fn pass_over(&mut self, source: &Source) {
        self.0.remove(&*key(source));
    }

    /// Likewise, for the sessions that are the files at `paths`.
    pub fn pass_over_files(&mut self, paths: &[PathBuf]) {
        if self.0.is_empty() {
            return;
        }
        for key in paths.iter().filter_map(|path| path.to_str()) {
            self.0.remove(key);
        }
    }
}

impl Catalog {
    /// The sessions that ran below `roots`, or with no roots anywhere.
    pub fn inventory(&self, roots: &[PathBuf]) -> Inventory {
        let entries = self.database().entries_below(roots, READ_AHEAD);
        let mut inventory = if roots.is_empty() || entries.len() < READ_AHEAD {
            Inventory::default()
        } else {
            self.bare_inventory(roots)
        };
        inventory.0.extend(entries);
        inventory
    }

    /// An inventory with no entry read ahead.
    fn bare_inventory(&self, roots: &[PathBuf]) -> Inventory {
        let keys = self.database().keys_below(roots);
        Inventory(keys.into_iter().map(|key| (key, None)).collect())
    }

    /// Identifies `sources`, opening only those that have changed. One that cannot be opened is
    /// left out, and its error is added to `problems`.
    pub fn identify(&self, sources: Vec<Source>, problems: &mut Vec<String>) -> Vec<Listed> {
        self.identify_from(&mut Inventory::default(), sources, problems)
    }

    /// Like [`Catalog::identify`], and takes `sources` out of `inventory`.
    pub fn identify_from(
        &self,
        inventory: &mut Inventory,
        sources: Vec<Source>,
        problems: &mut Vec<String>,
    ) -> Vec<Listed> {
        let mut listed = Vec::with_capacity(sources.len());
        let (mut places, mut keys) = (Vec::new(), Vec::new());
        for (place, source) in sources.into_iter().enumerate() {
            let key = key(&source).into_owned();
            let mut session = Listed {
                source: Box::new(source),
                outline: None,
            };
            if let Some(entry) = inventory.0.remove(&key).flatten() {
                session.learn(*entry);
            } else {
                places.push(place);
                keys.push(key);
            }
            listed.push(session);
        }
        let looked_up = self.database().read::<Box<Entry>>(Kind::Entry, &keys);
        for (place, entry) in places.into_iter().zip(looked_up) {
            if let Some(entry) = entry {
                listed[place].learn(*entry);
            }
        }
        self.identify_unknown(listed, problems)
    }

    fn identify_unknown(&self, mut listed: Vec<Listed>, problems: &mut Vec<String>) -> Vec<Listed> {
        let mut unknown: Vec<_> = listed
            .iter_mut()
            .filter(|it| !it.source.is_identified())
            .collect();
        let identify = |listed: &mut &mut Listed| -> Result<Row> {
            *listed.source = listed.source.clone().identified()?;
            Ok(entry_row(&listed.source, None))
        };
        let rows: Vec<_> = if unknown.len() < MANY {
            unknown.iter_mut().map(identify).collect()
        } else {
            unknown.par_iter_mut().map(identify).collect()
        };
        let mut new = Vec::new();
        for row in rows {
            match row {
                Ok(row) => new.push(row),
                Err(error) => problems.push(error.to_string()),
            }
        }
        self.database().write(new);
        listed.retain(|listed| listed.source.is_identified());
        listed
    }

    /// Removes what deleted sessions have left, among those that ran below `roots`, or with no
    /// roots anywhere. `listed` are sessions that are known to exist.
    pub fn forget_deleted(&self, roots: &[PathBuf], listed: &[Listed]) {
        let mut inventory = self.bare_inventory(roots);
        for session in listed {
            inventory.pass_over(&session.source);
        }
        self.forget_if_gone(inventory);
    }

    /// Removes the sessions that a listing has left in `inventory`, if they are deleted or emptied.
    pub fn forget_if_gone(&self, inventory: Inventory) {
        // A session in a database has no file to look for, so it is forgotten unless it was listed.
        // One that a listing left out for its age is read again when it is next wanted.
        let has_content = |key: &String| Path::new(key).metadata().is_ok_and(|it| it.len() > 0);
        let is_gone = |key: &String| key.contains('\n') || !has_content(key);
        let gone: Vec<_> = inventory.0.into_keys().filter(is_gone).collect();
        self.database().remove(&gone);
    }
}

impl Listed {
    /// Takes what `entry` says, unless the session has changed since.
    fn learn(&mut self, entry: Entry) {
        if entry.stamp != self.source.stamp() {
            return;
        }
        if !self.source.is_identified() {
            self.source.set_head(entry.head);
        }
        self.outline = entry.outline;
    }
}
