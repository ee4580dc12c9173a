//! Looks for a project's sessions under folders that are not its own: those that it once had, those
//! above it, and its path in a container.

use std::path::Path;

use crate::catalog::Listed;
use ctx_transcript::Scope;
use serde::Serialize;

use super::{Candidate, Closings, Standing, Survey, fold_deadline};
use crate::Context;
use crate::roots::Place;

/// Only this many of the machine's newest sessions are looked at.
const MAX_EXAMINED: usize = 400;
/// Only this many of the newest sessions from near the project are read.
const MAX_NEARBY: usize = 12;
const MAX_STRAYS: usize = 3;

/// A session that may be this project's. Its words are not shown, since it may be another's.
#[derive(Clone, Debug, Serialize)]
pub struct Stray {
    pub agent: &'static str,
    pub id: String,
    /// The folder that it ran in.
    pub folder: String,
    #[serde(skip)]
    pub sign: Sign,
}

/// Why a session may be this project's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sign {
    /// Its folder is gone, and looks like the project's.
    FormerFolder,
    /// It ran at or below this path, which the project has inside a container.
    Container(String),
    /// It edited the project's files from another folder.
    Edits,
}

/// The sessions, other than `own_id`, that may be the project's and are newer than its own work.
/// Those that prove to be the project's are added to `survey`.
pub fn search(context: Context, survey: &mut Survey, own_id: Option<&str>) -> Vec<Stray> {
    let mut strays = Vec::new();
    if !survey.has_work() {
        strays = in_former_folders(context, survey);
    }
    let mut all = nearby(context, survey);
    strays.retain(|stray| all.iter().all(|known| known.id != stray.id));
    all.extend(strays);
    all.retain(|stray| Some(stray.id.as_str()) != own_id);
    all.truncate(MAX_STRAYS);
    all
}

fn nearby(context: Context, survey: &mut Survey) -> Vec<Stray> {
    let project = context.project;
    let own = survey.candidates.iter().filter(|it| it.is_a_persons_work());
    let newest = own.map(Candidate::ended).max();
    let mut listed: Vec<_> = std::mem::take(&mut survey.others)
        .into_iter()
        .filter(|it| it.source.about.parent.is_none() && Some(it.source.modified) > newest)
        .take(MAX_EXAMINED)
        .filter(|it| !it.source.may_be_private() && project.scope().borders(&it.source))
        .take(MAX_NEARBY)
        .collect();
    if listed.is_empty() {
        return Vec::new();
    }
    let deadline = fold_deadline(context);
    project.catalog().outline(&mut listed, deadline, &|_, _| {});

    let mut near = Survey::default();
    near.add(context, listed, false);
    Closings::mark(context, &mut near.candidates);
    near.candidates.retain(|it| {
        it.is_a_persons_work() && it.standing == Standing::Open && Some(it.ended()) > newest
    });
    let candidates = near.candidates.iter();
    candidates.filter_map(|it| visitor(context, it)).collect()
}

fn visitor(context: Context, candidate: &Candidate) -> Option<Stray> {
    let roots = context.project.roots();
    let about = &candidate.source.about;
    let folder = about.folder.as_deref()?;
    let mut edited = candidate.outline.edited.iter();
    let sign = match roots.scope.container_of(folder) {
        Some(mount) => Sign::Container(mount.display().to_string()),
        None if edited.any(|it| roots.root_of(&folder.join(it)).is_some()) => Sign::Edits,
        None => return None,
    };
    Some(Stray {
        agent: candidate.source.agent().id,
        id: about.id.clone(),
        folder: folder.display().to_string(),
        sign,
    })
}

/// Adds the sessions whose folder is now a link to the project to `survey`, and returns those whose
/// folder is gone and looks like the project's.
fn in_former_folders(context: Context, survey: &mut Survey) -> Vec<Stray> {
    let project = context.project;
    let mut sources = ctx_transcript::find_recent(context.homes, &Scope::default(), None).sources;
    sources.retain(|source| context.since.is_none_or(|since| source.modified >= since));
    sources.truncate(MAX_EXAMINED);

    let (mut linked, mut homeless) = (Vec::new(), Vec::<Listed>::new());
    for listed in project.catalog().identify(sources, &mut Vec::new()) {
        let about = &listed.source.about;
        let is_known = survey
            .candidates
            .iter()
            .any(|known| known.source.about.id == about.id);
        let is_own_kind = about.parent.is_none() && !listed.source.may_be_private();
        let Some(folder) = about.folder.as_deref().filter(|_| is_own_kind && !is_known) else {
            continue;
        };
        if project.roots().place_of(folder) != Place::Elsewhere {
            if !folder.starts_with(&project.root) {
                note_link(context, folder);
                linked.push(listed);
            }
        } else if !folder.exists() {
            let is_first = homeless
                .iter()
                .all(|it| it.source.about.folder != about.folder);
            homeless.extend(is_first.then_some(listed));
        }
    }

    let deadline = fold_deadline(context);
    project.catalog().outline(&mut linked, deadline, &|_, _| {});
    survey.add(context, linked, true);
    if survey.has_work() {
        return Vec::new();
    }
    homeless.truncate(10 * MAX_STRAYS);
    project
        .catalog()
        .outline(&mut homeless, deadline, &|_, _| {});
    let strays = homeless
        .iter()
        .filter_map(|listed| stray(listed, &project.root));
    strays.take(MAX_STRAYS).collect()
}

/// Notes that a link to the project is a former folder of it, so that its sessions are still found
/// once there are newer ones.
fn note_link(context: Context, folder: &Path) {
    let root = &context.project.root;
    let is_link_to_root =
        |above: &&Path| ctx_files::path::real(above).is_ok_and(|real| real == *root);
    if let Some(link) = folder.ancestors().find(is_link_to_root)
        && !context
            .project
            .scope()
            .roots
            .iter()
            .any(|known| known == link)
    {
        context
            .project
            .personal_file()
            .note(|personal| personal.adopt(link, root));
    }
}

/// The evidence is a like name, or that the files which the session edited are here.
fn stray(listed: &Listed, root: &Path) -> Option<Stray> {
    let (about, outline) = (&listed.source.about, listed.outline.as_ref()?);
    let folder = about.folder.as_deref()?;
    let (old, new) = (folder.file_name()?.to_str()?, root.file_name()?.to_str()?);
    let has_like_name = new.contains(old) || old.contains(new);

    let paths = outline.edited.iter();
    let inside = paths.filter_map(|path| Path::new(path).strip_prefix(folder).ok());
    let is_here: Vec<_> = inside.map(|path| root.join(path).exists()).collect();
    let has_its_files = !is_here.is_empty() && !is_here.contains(&false);

    (outline.has_work && (has_like_name || has_its_files)).then(|| Stray {
        agent: listed.source.agent().id,
        id: about.id.clone(),
        folder: folder.display().to_string(),
        sign: Sign::FormerFolder,
    })
}
