//! Asks git whether the work of a session has been merged since.

use std::path::Path;

use ctx_digest::Outline;
use ctx_repo::{BranchWork, Repo, Trunks};
use jiff::{SignedDuration, Timestamp};

use crate::Project;
use crate::roots::Place;

/// A file that was written this long after a session's last step is still taken for its work.
const SLACK: SignedDuration = SignedDuration::from_mins(2);

/// What has been read of one repository's trunks, for all of its sessions.
#[derive(Default)]
pub struct Merges(Option<Trunks>);

impl Merges {
    /// Whether the branch of a session of `project` has been merged, and has left none of the
    /// session's edits behind. Git is not asked about a session on the trunk.
    pub fn hold(&mut self, project: &Project, outline: &Outline) -> bool {
        let branch = outline.branch.as_deref();
        let Some(branch) = branch.filter(|name| !ctx_repo::is_trunk_name(name)) else {
            return false;
        };
        let (Some(repo), Some(last_worked)) = (project.repo(), outline.last_worked) else {
            return false;
        };
        let roots = project.roots();
        if roots.place_of(Path::new(outline.folder.as_str())) == Place::Elsewhere {
            return false;
        }
        let edited = outline.edited.iter().map(Path::new);
        let edited: Vec<_> = edited
            .filter_map(|path| {
                let root = roots.root_of(path)?;
                let inside = path.strip_prefix(root).ok()?;
                Some((root, inside.to_string_lossy().replace('\\', "/")))
            })
            .collect();
        let work = BranchWork {
            branch,
            pull_requests: &outline.opened,
            files: &Vec::from_iter(edited.iter().map(|(_, path)| path.clone())),
            started: outline.started.unwrap_or(last_worked),
            last_worked,
        };
        let ended = outline.ended.unwrap_or(last_worked);
        let is_left = |(root, path): &(&Path, String)| is_left_behind(root, path, branch, ended);
        repo.is_merged(self.0.get_or_insert_with(|| repo.trunks()), &work)
            && !edited.iter().any(is_left)
    }
}

/// Whether the file at `path` still holds uncommitted work of a session on `branch`. Once another
/// branch is checked out, a file that has been written since is somebody else's work.
fn is_left_behind(root: &Path, path: &str, branch: &str, ended: Timestamp) -> bool {
    let written = root.join(path).metadata().and_then(|it| it.modified());
    let Some(written) = written.ok().and_then(|at| Timestamp::try_from(at).ok()) else {
        return false;
    };
    let Ok(repo) = Repo::open(root) else {
        return false;
    };
    let is_on_branch = repo
        .head()
        .is_ok_and(|head| head.branch.as_deref() == Some(branch));
    (is_on_branch || written.duration_since(ended) < SLACK) && repo.has_uncommitted_lines(path)
}
