//! The sessions that edited or read a file.

use std::cmp::Reverse;
use std::path::Path;

use ctx_digest::trail::{Moment, Trail};
use ctx_search::{Hit, Item, Passage, Role};
use ctx_transcript::{Scope, Source};
use jiff::Timestamp;
use serde::Serialize;

use super::sessions;
use ctx_sessions::Context;

/// What was done to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Read,
    Edited,
}

/// A session that touched the file, at the last place where it did.
#[derive(Debug, Serialize)]
pub struct FileHit {
    /// The place, as a search gives it.
    #[serde(flatten)]
    pub hit: Hit,
    action: Action,
}

/// The sessions that touched a file: those that edited it first, and then the newest.
#[derive(Debug, Default)]
pub struct FileHits {
    /// One for each session.
    pub hits: Vec<FileHit>,
    /// What could not be read.
    pub warnings: Vec<String>,
}

struct Touch {
    action: Action,
    name: String,
    moment: Moment,
}

/// Which files are meant.
struct Wanted {
    /// A file or folder from the project's root, if the path lies in it.
    name: Option<String>,
    absolute: String,
    /// The path is a bare name that is no file here, and so stands for that name in any folder.
    is_bare: bool,
}

impl Wanted {
    fn name_of(&self, context: Context, path: &str) -> Option<String> {
        let last = |path: &'_ str| path.rsplit('/').next().map(str::to_owned);
        let name = sessions::within_project(context.project, path);
        let is_it = match (&self.name, &name) {
            _ if self.is_bare && last(path) == last(&self.absolute) => true,
            (Some(wanted), Some(name)) => wanted.is_empty() || ctx_shell::is_within(name, wanted),
            _ => ctx_shell::is_within(path, &self.absolute),
        };
        is_it.then(|| name.unwrap_or_else(|| path.to_owned()))
    }

    fn last_touch(&self, context: Context, trail: &Trail) -> Option<Touch> {
        let touch = |(path, touched): (&ctx_text::Clean, &ctx_digest::trail::Touched)| {
            let edit = touched
                .edits
                .last()
                .map(|edit| (Action::Edited, edit.moment));
            let touches = edit
                .into_iter()
                .chain(touched.read.map(|it| (Action::Read, it)));
            let is_recent = |(_, moment): &(Action, Moment)| {
                moment.at.is_none_or(|at| Some(at) >= context.since)
            };
            let (action, moment) = touches.into_iter().find(is_recent)?;
            Some(Touch {
                action,
                name: self.name_of(context, path)?,
                moment,
            })
        };
        let touches = trail.files.iter().filter_map(touch);
        touches.max_by_key(|touch| (touch.action, touch.moment.line))
    }
}

/// The sessions of the project, or with `everywhere` of any, that touched the file or folder `path`.
pub fn touching(context: Context, path: &Path, everywhere: bool) -> FileHits {
    let project = context.project;
    let folder = ctx_shell::resolve("", &project.folder.to_string_lossy());
    let wanted = Wanted {
        name: super::from_root(project, path).ok(),
        absolute: ctx_shell::resolve(&folder, &path.to_string_lossy()),
        is_bare: path.components().count() == 1 && !project.folder.join(path).exists(),
    };
    let scope = if everywhere {
        &Scope::default()
    } else {
        project.scope()
    };
    let mut warnings = Vec::new();
    let since = context.since.unwrap_or(Timestamp::MIN);
    // A bare name would match the files of the projects beside this one too.
    let with_nearby = wanted.name.is_some() && !wanted.is_bare;
    let sources = sessions::of_project(context, scope, since, with_nearby, &mut warnings);

    let mut hits = Vec::new();
    project
        .catalog()
        .trails(&sources, |place, trail| match trail {
            Ok(trail) => hits.extend(
                wanted
                    .last_touch(context, trail)
                    .map(|it| hit(&sources[place], trail, &it)),
            ),
            Err(error) => warnings.push(error.to_string()),
        });
    hits.sort_by_key(|found| Reverse((found.action, found.hit.at)));
    let mut seen = foldhash::HashSet::default();
    hits.retain(|found| seen.insert(found.hit.session.clone()));
    // A fork repeats its parent's work.
    hits.dedup_by(|a, b| {
        a.hit.at.is_some()
            && (a.hit.at, &a.hit.text, a.hit.line) == (b.hit.at, &b.hit.text, b.hit.line)
    });
    FileHits { hits, warnings }
}

fn hit(source: &Source, trail: &Trail, touch: &Touch) -> FileHit {
    let verb = match touch.action {
        Action::Edited => "Edited",
        Action::Read => "Read",
    };
    let request = trail.cause_at_line(touch.moment.line);
    let purpose = request.map(|it| format!(" for \"{}\"", it.text.brief(200)));
    let text = format!("{verb} {}{}", touch.name, purpose.unwrap_or_default());
    let passage = Passage::new(Role::Tool, touch.moment.line, touch.moment.at, text);
    FileHit {
        hit: Hit::at(&Item::Session(source.clone()), passage),
        action: touch.action,
    }
}
