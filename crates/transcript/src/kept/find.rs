//! Adds to a listing the copies that hold what no original does.

use std::cmp::Reverse;
use std::path::Path;

use foldhash::HashMap;

use super::compare::{Change, Contents};
use super::files::{self, Name};
use super::stored::Header;
use crate::listing::Listed;
use crate::spec::Spec;
use crate::{Found, Homes, Result, Scope, Source};

/// A hook looks at no more copies than this.
const RECENT: usize = 50;
/// A file of no more bytes than this may hold nothing but its agent's bookkeeping.
const STUMP: u64 = 64 << 10;

/// What a copy is to a listing.
enum Part {
    /// Its original holds all of it.
    Spare,
    /// It takes the place of what is left of its original, if anything is.
    Session(Source),
    /// Its original has gone another way.
    Earlier(Source),
}

/// The session at the place that a copy was made from, if it is still there.
pub(super) fn original_of(header: &Header) -> Option<Source> {
    let sessions = Source::open(&header.original).ok()?;
    sessions
        .into_iter()
        .find(|it| it.about.id == header.about.id)
}

fn is_untouched(header: &Header) -> bool {
    let file = Listed::at(header.original.clone());
    file.is_some_and(|file| file.size == header.size && file.modified == header.modified)
}

/// What the newest copy of a session is, beside the `listed` sessions with its id.
fn part_of(path: &Path, listed: &[&Source], wants_earlier: bool) -> Result<Part> {
    let header = super::header(path)?;
    if listed.iter().any(|it| header.is_start_of(it)) {
        return Ok(Part::Spare);
    }
    let copy = super::source_of(path, &header, None)?;
    let original = match listed.iter().max_by_key(|it| (!it.is_stub(), it.modified)) {
        Some(listed) => Some((*listed).clone().identified()?),
        None if header.is_row => None,
        // A listing leaves out old files, and does not know the id of every one.
        None if is_untouched(&header) => return Ok(Part::Spare),
        None => original_of(&header),
    };
    let Some(original) = original else {
        return Ok(Part::Session(copy));
    };
    let may_be_less = original.size <= header.size || (!header.is_row && original.size <= STUMP);
    if header.is_start_of(&original) || !(may_be_less || wants_earlier) {
        return Ok(Part::Spare);
    }

    let left = Contents::of(&original).unwrap_or_default();
    match left.change_from(&Contents::of(&copy)?) {
        Change::Intact => Ok(Part::Spare),
        Change::Emptied => Ok(Part::Session(copy)),
        // A file that only grows was cut. Anywhere else, the user has undone something.
        Change::Shrunk if original.is_appended_to() => Ok(Part::Session(copy)),
        Change::Shrunk | Change::Rewritten => {
            let (number, _) = files::next_version(path);
            super::source_of(path, &header, Some(number)).map(Part::Earlier)
        }
    }
}

fn stem_of(source: &Source) -> String {
    files::stem(source.agent().id, &source.about.id)
}

/// Adds the copies that hold something which the sessions that were `found` lack.
pub(crate) fn add_missing(found: &mut Found, specs: &[&Spec], homes: &Homes, scope: &Scope) {
    let wants_earlier = scope.subagents && found.enough.is_none();
    let mut paths = files::paths(homes, scope);
    paths.retain(|path| wants_earlier || Name::of(path).version.is_none());
    if paths.is_empty() {
        return;
    }
    let mut by_stem: HashMap<_, Vec<_>> = HashMap::default();
    for source in &found.sources {
        by_stem.entry(stem_of(source)).or_default().push(source);
    }
    let listed = |path: &Path| {
        by_stem
            .get(&Name::of(path).stem())
            .map_or(&[][..], Vec::as_slice)
    };

    let mut copies: Vec<_> = paths.into_iter().filter_map(Listed::at).collect();
    if found.enough.is_some() {
        // A copy has the time of its original, which tells whether that has changed.
        copies.retain(|copy| match listed(&copy.path) {
            [] => Some(copy.modified) >= found.since,
            originals => originals.iter().all(|it| it.modified != copy.modified),
        });
        let is_wanted = |copy: &Listed| scope.may_name(&Name::of(&copy.path).stem());
        copies.sort_by_cached_key(|copy| Reverse((is_wanted(copy), copy.modified)));
        copies.truncate(RECENT);
    }
    let part = |copy: &Listed| match Name::of(&copy.path).version {
        Some(_) => super::open(&copy.path).map(Part::Earlier),
        None => part_of(&copy.path, listed(&copy.path), wants_earlier),
    };
    let parts: Vec<_> = copies.iter().map(part).collect();

    let is_wanted = |copy: &Source| specs.iter().any(|spec| spec.agent == copy.agent());
    let mut stand_ins = Vec::new();
    for part in parts {
        match part {
            Ok(Part::Session(copy)) if is_wanted(&copy) => stand_ins.push(copy),
            Ok(Part::Earlier(copy)) if is_wanted(&copy) && wants_earlier => {
                found.sources.push(copy);
            }
            Ok(_) => {}
            Err(error) => found.problems.push(error),
        }
    }
    let replaced: foldhash::HashSet<_> = stand_ins.iter().map(stem_of).collect();
    if !replaced.is_empty() {
        found.sources.retain(|it| !replaced.contains(&stem_of(it)));
    }
    found.sources.extend(stand_ins);
}
