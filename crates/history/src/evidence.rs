//! Weighs what one session's trail shows of a set of commits.

use ctx_digest::trail::{Edit, LineKey, Made, Moment, Trail};
use ctx_repo::log::Logged;
use foldhash::{HashMap, HashSet};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

/// Clocks differ, and a record may be stamped after what it reports.
const SLACK: SignedDuration = SignedDuration::from_mins(2);
/// A command's result is recorded within this time of its commit, hooks and a push included.
const COMMAND_TAKES: SignedDuration = SignedDuration::from_mins(15);
/// An edit is committed within this time, if ever.
pub(super) const EDIT_WAITS: SignedDuration = SignedDuration::from_hours(30 * 24);
/// With no lines to compare, an edit must have been this shortly before the commit.
const SHORTLY: SignedDuration = SignedDuration::from_mins(30);
/// A long file counts as this many lines, so that a generated one does not outweigh the rest.
const MAX_WEIGHT: usize = 30;
/// Fewer lines than this may agree by chance, and must be most of the commit's.
const FEW_LINES: usize = 3;
const MOST_LINES: f32 = 0.5;
/// The share of a commit's added lines that a session must otherwise have written.
const ENOUGH_LINES: f32 = 0.15;
/// A smaller share will do if the user committed within a few hours of the session's edits.
const SOME_LINES: f32 = 0.03;
const SAME_SITTING: SignedDuration = SignedDuration::from_hours(6);

/// What links a session to a commit, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Evidence {
    /// It edited the commit's files shortly before.
    Files,
    /// Its edits hold the lines that the commit added.
    Lines,
    /// It made a commit that was rewritten, and whose added lines this one holds.
    Patch,
    /// It ran a commit command with this subject.
    Subject,
    /// Git reported this id to its commit command.
    Id,
}

/// A commit, or lines that are not committed yet.
pub(super) struct Change {
    pub commit: Logged,
    /// Each file with its telling added lines.
    pub files: Vec<(String, Vec<LineKey>)>,
    /// A partial clone lacks what it changed, so edits are no evidence of it.
    pub is_incomplete: bool,
}

/// What one trail shows of one change.
#[derive(Debug)]
pub(super) struct Claim {
    pub evidence: Evidence,
    /// The share of the added lines that it wrote.
    pub share: f32,
    /// Where it did the work, or failing that made the commit.
    pub moment: Moment,
    /// Where it wrote the first of the lines. An earlier edit of a file may be in an earlier commit.
    pub began: Moment,
    /// Where it first wrote each of those lines.
    pub lines: HashMap<LineKey, Moment>,
    /// The lines that it found in the files and only wrote back.
    pub found: HashSet<LineKey>,
}

/// What has been found of one change so far.
#[derive(Default)]
struct Traces {
    made: Option<(Evidence, Moment)>,
    /// By the file's place in the change.
    lines: HashMap<(usize, LineKey), Moment>,
    /// The last edit of each file before the commit.
    edits: HashMap<usize, Moment>,
    written_back: HashSet<LineKey>,
}

/// The changes, and which of them have each file.
pub(super) struct Changes<'a> {
    all: &'a [Change],
    /// The place of each change and of the file in it, the oldest change first.
    by_path: HashMap<&'a str, Vec<(usize, usize)>>,
    /// The same for each added line.
    by_line: HashMap<LineKey, Vec<(usize, usize)>>,
    /// Claims are wanted for single lines, and not only for whole changes.
    by_each_line: bool,
}

/// A squash merge adds the number of its pull request, and a trail keeps only a subject's start.
fn same_subject(made: &str, logged: &str) -> bool {
    let logged = match logged.rsplit_once(" (#") {
        Some((start, _)) if !made.contains(" (#") => start,
        _ => logged,
    };
    made.strip_suffix('…')
        .map_or(made == logged, |start| logged.starts_with(start))
}

fn is_between(at: Timestamp, from: Timestamp, before: SignedDuration, to: Timestamp) -> bool {
    from.duration_since(at) <= before && at.duration_since(to) <= SLACK
}

impl Change {
    /// Whether work that was done at `moment` can have gone into it.
    pub(super) fn may_hold(&self, moment: Moment) -> bool {
        let Logged {
            authored,
            committed,
            ..
        } = self.commit;
        moment
            .at
            .is_none_or(|at| is_between(at, authored, EDIT_WAITS, committed))
    }

    /// The claim of a commit that was made at `moment`, if this one adds most of the lines of its `patch`.
    pub(super) fn claim_by_patch(
        &self,
        patch: &[(String, Vec<LineKey>)],
        moment: Moment,
    ) -> Option<Claim> {
        let mut traces = Traces::default();
        let mut all = 0;
        for (path, keys) in patch {
            all += keys.len();
            let Some(file) = self.files.iter().position(|it| it.0 == *path) else {
                continue;
            };
            let added = &self.files[file].1;
            let held = keys.iter().filter(|key| added.binary_search(key).is_ok());
            traces.lines.extend(held.map(|key| ((file, *key), moment)));
        }
        let held = traces.lines.len();
        if held < FEW_LINES || held * 2 <= all || !self.may_hold(moment) {
            return None;
        }
        traces.made = Some((Evidence::Patch, moment));
        self.claim(traces)
    }

    pub(super) fn has_id_of(&self, made: &Made) -> bool {
        made.id
            .as_ref()
            .is_some_and(|id| self.commit.id.starts_with(id.as_str()))
    }

    /// `is_found` says that `made` is known by its id among the changes.
    fn evidence_of(&self, made: &Made, is_found: bool, has_edits: bool) -> Option<Evidence> {
        let commit = &self.commit;
        if self.has_id_of(made) {
            return Some(Evidence::Id);
        }
        let may_be_rewrite = has_edits || !(is_found || commit.is_anothers);
        if !may_be_rewrite || !same_subject(&made.subject, &commit.subject) {
            return None;
        }
        // Subjects such as "wip" repeat, so the time or the files must agree too.
        let is_near = |time: Timestamp| {
            made.moment
                .at
                .is_some_and(|at| is_between(time, at, COMMAND_TAKES, at))
        };
        let is_telling = commit.subject.split_whitespace().count() >= 4;
        let is_earlier = made.moment.at.is_none_or(|at| at <= commit.committed);
        let agrees = is_near(commit.authored)
            || is_near(commit.committed)
            || (is_telling && is_earlier && has_edits);
        agrees.then_some(Evidence::Subject)
    }

    fn share_of(&self, traces: &Traces) -> f32 {
        let mut found = vec![0; self.files.len()];
        for (file, _) in traces.lines.keys() {
            found[*file] += 1;
        }
        let (mut written, mut all) = (0.0, 0.0);
        for ((_, added), found) in self.files.iter().zip(found) {
            let weight = added.len().min(MAX_WEIGHT) as f32;
            written += weight * found as f32 / added.len().max(1) as f32;
            all += weight;
        }
        written / f32::max(all, 1.0)
    }

    /// Whether the user committed it within `time` after `moment`.
    fn is_soon_after(&self, moment: &Moment, time: SignedDuration) -> bool {
        let authored = self.commit.authored;
        !self.commit.is_anothers
            && moment
                .at
                .is_some_and(|at| is_between(at, authored, time, authored))
    }

    fn follows_edits(&self, traces: &Traces) -> bool {
        let edits = traces.edits.values();
        let edited = edits.filter(|it| self.is_soon_after(it, SHORTLY)).count();
        edited > 0 && edited * 2 >= self.files.len()
    }

    fn claim(&self, traces: Traces) -> Option<Claim> {
        let share = self.share_of(&traces);
        let is_fresh = traces
            .lines
            .values()
            .any(|it| self.is_soon_after(it, SAME_SITTING));
        let needed = match (traces.lines.len() < FEW_LINES, is_fresh) {
            (true, false) => MOST_LINES,
            (true, true) | (false, false) => ENOUGH_LINES,
            (false, true) => SOME_LINES,
        };
        let evidence = match traces.made {
            Some((evidence, _)) => evidence,
            None if self.is_incomplete => return None,
            None if share >= needed => Evidence::Lines,
            None if self.follows_edits(&traces) => Evidence::Files,
            None => return None,
        };
        // The middle one of the lines lies in the turn that wrote most of them, if any turn did.
        let mut written: Vec<_> = traces.lines.values().copied().collect();
        written.sort_by_key(|moment| moment.line);
        let last_edit = traces.edits.values().copied().max_by_key(|it| it.line);
        let moment = written
            .get(written.len().saturating_sub(1) / 2)
            .copied()
            .or(last_edit);
        let moment = moment.or(traces.made.map(|(_, moment)| moment))?;
        Some(Claim {
            evidence,
            share,
            moment,
            began: written.first().copied().unwrap_or(moment),
            found: traces.written_back,
            lines: traces
                .lines
                .into_iter()
                .map(|((_, key), moment)| (key, moment))
                .collect(),
        })
    }
}

impl<'a> Changes<'a> {
    /// The lines of each file of `all` are sorted.
    pub(crate) fn new(all: &'a [Change], by_each_line: bool) -> Self {
        let mut by_path: HashMap<_, Vec<_>> = HashMap::default();
        let mut by_line: HashMap<_, Vec<_>> = HashMap::default();
        for (place, change) in all.iter().enumerate() {
            for (file, (path, added)) in change.files.iter().enumerate() {
                for key in added {
                    by_line.entry(*key).or_default().push((place, file));
                }
                by_path
                    .entry(path.as_str())
                    .or_default()
                    .push((place, file));
            }
        }
        for changes in by_path.values_mut() {
            changes
                .sort_by_key(|(place, _)| (all[*place].commit.authored, std::cmp::Reverse(*place)));
        }
        Self {
            all,
            by_path,
            by_line,
            by_each_line,
        }
    }

    /// The changes that `trail` has a claim to, by their places. `name_of` gives a path as git names
    /// it, if it is in the project.
    pub(crate) fn claims(
        &self,
        trail: &Trail,
        name_of: &mut dyn FnMut(&str) -> Option<String>,
    ) -> Vec<(usize, Claim)> {
        let mut found: HashMap<usize, Traces> = HashMap::default();
        for (path, touched) in trail.files.iter().filter(|(_, it)| !it.edits.is_empty()) {
            let changes = name_of(path).and_then(|name| self.by_path.get(name.as_str()));
            for edit in &touched.edits {
                self.follow(edit, changes.map_or(&[], Vec::as_slice), &mut found);
                self.follow_moved(edit, &mut found);
            }
        }
        for made in &trail.commits {
            let is_here = name_of(&made.folder).is_some();
            let is_found = self.all.iter().any(|change| change.has_id_of(made));
            for (place, change) in self.all.iter().enumerate() {
                let has_edits = found.get(&place).is_some_and(|it| !it.edits.is_empty());
                let evidence = change.evidence_of(made, is_found, has_edits);
                if let Some(evidence) = evidence.filter(|it| is_here || *it == Evidence::Id) {
                    let known = &mut found.entry(place).or_default().made;
                    if known.is_none_or(|(known, _)| known < evidence) {
                        *known = Some((evidence, made.moment));
                    }
                }
            }
        }
        let claim =
            |(place, traces): (usize, Traces)| Some((place, self.all[place].claim(traces)?));
        found.into_iter().filter_map(claim).collect()
    }

    /// Finds an edit whose text was committed in another file, by most of its lines.
    fn follow_moved(&self, edit: &Edit, found: &mut HashMap<usize, Traces>) {
        let mut shared: HashMap<(usize, usize), Vec<LineKey>> = HashMap::default();
        for key in &edit.lines {
            let places = self.by_line.get(key).into_iter().flatten();
            for at in places.filter(|(place, _)| self.all[*place].may_hold(edit.moment)) {
                shared.entry(*at).or_default().push(*key);
            }
        }
        for ((place, file), keys) in shared {
            if keys.len() >= FEW_LINES && keys.len() * 2 > edit.lines.len() {
                let lines = &mut found.entry(place).or_default().lines;
                for key in keys {
                    lines.entry((file, key)).or_insert(edit.moment);
                }
            }
        }
    }

    /// Finds the lines of `edit` in the `changes` of its file. The edit itself went into the first
    /// of them that was committed after it.
    fn follow(&self, edit: &Edit, changes: &[(usize, usize)], found: &mut HashMap<usize, Traces>) {
        let later = changes
            .iter()
            .filter(|(place, _)| self.all[*place].may_hold(edit.moment));
        let mut is_committed = false;
        for (place, file) in later {
            let change = &self.all[*place];
            let added = &change.files[*file].1;
            for key in edit
                .lines
                .iter()
                .filter(|key| added.binary_search(key).is_ok())
            {
                let traces = found.entry(*place).or_default();
                traces.lines.entry((*file, *key)).or_insert(edit.moment);
            }
            if self.by_each_line && !edit.found.is_empty() {
                let traces = found.entry(*place).or_default();
                traces.written_back.extend(&edit.found);
            }
            let is_before = |at: Timestamp| at.as_second() <= change.commit.authored.as_second();
            if !is_committed && edit.moment.at.is_none_or(is_before) {
                is_committed = true;
                found
                    .entry(*place)
                    .or_default()
                    .edits
                    .insert(*file, edit.moment);
            }
        }
    }
}
