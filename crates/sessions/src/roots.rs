//! The folders whose sessions are a project's, and where among them a session ran.

use std::path::{Path, PathBuf};

use ctx_transcript::Scope;

use crate::Project;

/// Where a session ran, seen from the current project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// In this worktree, perhaps under a former name.
    #[default]
    Here,
    /// In another worktree of the repository, which may have been removed since.
    Worktree(PathBuf),
    Elsewhere,
}

pub struct Roots {
    /// This worktree, its former folders, and then the other worktrees.
    pub scope: Scope,
    /// How many of the roots are this worktree.
    own: usize,
}

impl Roots {
    /// Git forgets a worktree once it is removed, so each one that is seen is noted for later.
    pub fn of(project: &Project) -> Self {
        let personal = project.personal();
        let mut roots = vec![project.root.clone()];
        roots.extend(personal.former_folders(&project.root));
        let own = roots.len();

        if ctx_repo::may_have_other_worktrees(&project.root)
            && let Some(repo) = project.repo()
        {
            roots.extend(repo.other_worktrees());
        }
        let mut present = vec![project.root.clone()];
        present.extend_from_slice(&roots[own..]);
        if present.len() > 1 && !personal.knows_worktrees(&present) {
            project
                .personal_file()
                .note(|personal| personal.add_worktrees(&present));
        }
        roots.extend(personal.removed_worktrees(&present));

        Self {
            scope: Scope {
                roots,
                ..Scope::default()
            },
            own,
        }
    }

    /// The root that `folder` belongs to.
    pub fn root_of(&self, folder: &Path) -> Option<&Path> {
        Some(&self.scope.roots[self.scope.root_of(folder)?])
    }

    /// The root that `folder` belongs to, if that is this worktree's or a former one of it.
    pub fn own_root_of(&self, folder: &Path) -> Option<&Path> {
        let own = &self.scope.roots[..self.own];
        own.get(self.scope.root_of(folder)?).map(PathBuf::as_path)
    }

    pub fn place_of(&self, folder: &Path) -> Place {
        match self.scope.root_of(folder) {
            Some(root) if root < self.own => Place::Here,
            Some(root) => Place::Worktree(self.scope.roots[root].clone()),
            None => Place::Elsewhere,
        }
    }

    /// The place of a session that started in one folder and was last in another.
    pub fn place_of_session(&self, first: Option<&Path>, last: &str) -> Place {
        let last = Some(Path::new(last)).filter(|last| last.is_absolute());
        let mut places = last
            .into_iter()
            .chain(first)
            .map(|folder| self.place_of(folder));
        places
            .find(|place| *place != Place::Elsewhere)
            .unwrap_or(Place::Elsewhere)
    }
}
