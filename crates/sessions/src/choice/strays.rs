//! Looks for a project's sessions under folders that it no longer has.

use std::path::Path;

use crate::catalog::Listed;
use ctx_transcript::Scope;
use serde::Serialize;

use super::{Survey, fold_deadline};
use crate::Context;
use crate::roots::Place;

/// Only this many of the machine's newest sessions are looked at.
const MAX_EXAMINED: usize = 400;
const MAX_STRAYS: usize = 3;

/// A session that may be this project's. Its words are not shown, since it may be another's.
#[derive(Clone, Debug, Serialize)]
pub struct Stray {
    pub agent: &'static str,
    pub id: String,
    /// The folder that it ran in, which no longer exists.
    pub folder: String,
}

/// Adds the sessions whose folder is now a link to the project to `survey`, and returns those whose
/// folder is gone and looks like the project's.
pub fn search(context: Context, survey: &mut Survey) -> Vec<Stray> {
    let project = context.project;
    let mut sources = ctx_transcript::find_recent(context.homes, &Scope::default()).sources;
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
    })
}
