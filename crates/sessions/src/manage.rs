//! What the user can do with a session beside reading it: dismiss it, adopt it, or take it up again.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ctx_text::Complaint;
use ctx_transcript::Scope;
use ctx_transcript::spec::Spec;
use jiff::Timestamp;

use crate::choice::{Candidate, Reach, Standing, Survey, find_session, state_of};
use crate::roots::Place;
use crate::{Choice, Context, State};

/// Why a session or a folder cannot be dismissed or adopted.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.complaint())]
pub enum Error {
    /// The session cannot be found or read.
    Session(crate::Error),
    /// The user's own state cannot be read or written.
    State(ctx_store::Problem),
    /// No session ran in the folder.
    NoSessionIn(PathBuf),
    /// The folder is this project's already.
    AlreadyOurs(PathBuf),
    /// The folder holds this project, and so would bring every project beside it.
    HoldsProject(PathBuf),
    /// Sessions ran in several folders below it and none in it, so it is likely no project.
    HoldsSeveral(PathBuf),
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Session(error)
    }
}

impl Error {
    pub fn complaint(&self) -> Complaint {
        match self {
            Self::Session(error) => error.complaint(),
            Self::State(problem) => problem.complaint(),
            Self::NoSessionIn(folder) => {
                Complaint::new(format!("no session ran in {}", folder.display()))
                    .hint("`ctx session list --all` shows each session's folder")
            }
            Self::AlreadyOurs(folder) => Complaint::new(format!(
                "{} is part of this project already",
                folder.display()
            )),
            Self::HoldsProject(folder) => {
                Complaint::new(format!("{} holds this project", folder.display()))
                    .hint("name the folder that the project itself had")
            }
            Self::HoldsSeveral(folder) => Complaint::new(format!(
                "{} seems to hold several projects",
                folder.display()
            ))
            .hint("name the folder that this one had"),
        }
    }
}

/// A session that is dismissed or brought back.
#[derive(Clone, Debug)]
pub struct Dismissal {
    /// Its whole id.
    pub id: String,
    /// When it was last active.
    pub ended: Timestamp,
}

impl Dismissal {
    /// That of the session with this `name`.
    pub fn of(context: Context, name: &str) -> Result<Self, crate::Error> {
        let source = find_session(context, name)?;
        let folded = context.project.catalog().digest(&source, None)?;
        Ok(Self {
            ended: folded.digest.ended.unwrap_or(source.modified),
            id: source.about.id,
        })
    }

    /// The project's sessions that stand dismissed.
    pub fn all(context: Context) -> Vec<Self> {
        let all = Survey::take(context, Reach::All, None)
            .candidates
            .into_iter();
        let dismissed = all.filter(|it| it.standing == Standing::Dismissed);
        let dismissal = |it: Candidate| Self {
            ended: it.ended(),
            id: it.source.about.id,
        };
        dismissed.map(dismissal).collect()
    }
}

/// Takes `sessions` off `ctx status` until they have new work, or with `undo` brings them back.
/// Returns for each whether that changed anything.
pub fn dismiss(context: Context, sessions: &[Dismissal], undo: bool) -> Result<Vec<bool>, Error> {
    let mut changed = Vec::new();
    let written = context.project.personal_file().change(|personal| {
        for Dismissal { id, ended } in sessions {
            changed.push(if undo {
                personal.undismiss(id)
            } else {
                personal.dismiss(id, *ended)
            });
        }
    });
    written.map(|_| changed).map_err(Error::State)
}

/// Makes the sessions that ran in `folder`, an absolute path, this project's. Returns how many
/// there are.
pub fn adopt(context: Context, folder: &Path) -> Result<usize, Error> {
    let root = &context.project.root;
    if folder.starts_with(root) {
        return Err(Error::AlreadyOurs(folder.to_owned()));
    }
    if root.starts_with(folder) {
        return Err(Error::HoldsProject(folder.to_owned()));
    }
    let scope = Scope {
        roots: vec![folder.to_owned()],
        subagents: false,
        session: None,
    };
    let sessions: Vec<_> = ctx_transcript::find(context.homes, &scope)
        .confirmed(&scope)
        .collect();
    let folders = sessions
        .iter()
        .filter_map(|source| source.about.folder.as_deref());
    let below = folders.filter_map(|own| Some(own.strip_prefix(folder).ok()?.components().next()));
    let below: HashSet<_> = below.collect();
    if sessions.is_empty() {
        return Err(Error::NoSessionIn(folder.to_owned()));
    }
    if below.len() > 1 && !below.contains(&None) {
        return Err(Error::HoldsSeveral(folder.to_owned()));
    }
    let adopted = context
        .project
        .personal_file()
        .change(|personal| personal.adopt(folder, root));
    adopted.map(|_| sessions.len()).map_err(Error::State)
}

/// Takes an adoption back. Returns whether this project had adopted `folder`.
pub fn disown(context: Context, folder: &Path) -> Result<bool, Error> {
    let project = context.project;
    let changed = project
        .personal_file()
        .change(|personal| personal.disown(folder, &project.root));
    changed.map_err(Error::State)
}

/// `path`, which is absolute and need not exist, as agents would have recorded it.
pub fn folder_named(path: &Path) -> PathBuf {
    let resolved = ctx_shell::resolve("", &path.to_string_lossy());
    resolved.replace('/', std::path::MAIN_SEPARATOR_STR).into()
}

/// The id of the session whose agent is running this command, if that can be told.
pub fn calling_session(context: Context) -> Option<String> {
    if let Some(id) = context.homes.own_session() {
        return Some(id.to_owned());
    }
    let survey = Survey::of_project(context, Reach::ThisMinute, &|_, _| {});
    let mut asking = survey
        .candidates
        .into_iter()
        .filter(|it| it.is_asking(context.clock));
    asking
        .next()
        .filter(|_| asking.next().is_none())
        .map(|only| only.source.about.id)
}

/// What is needed to start an agent on a session again.
pub struct Restart {
    /// The agent whose session it is.
    pub spec: &'static Spec,
    /// The program and the arguments before its id that resume it, if its agent can.
    pub command: Option<(&'static str, &'static [&'static str])>,
    /// The session's whole id.
    pub id: String,
    /// Where its agent looks for it, if that folder still exists.
    pub own_folder: Option<PathBuf>,
    /// Where its work is now. It is unknown if its folder is gone, and no project has adopted it.
    pub work_folder: Option<PathBuf>,
    /// The branch that it was last on.
    pub branch: Option<String>,
    /// How its last turn stands.
    pub state: State,
    /// Only the copy that `ctx session keep` made is left of it.
    pub is_kept: bool,
}

impl Restart {
    /// `None` if no session was chosen, or it is a chat with no transcript.
    pub fn of(context: Context, choice: &Choice) -> Option<Self> {
        let chosen = choice.chosen.as_ref()?;
        let (source, digest) = (chosen.source.as_ref()?, &chosen.digest);
        let first = chosen.about.folder.clone().filter(|folder| folder.is_dir());
        let last = Some(PathBuf::from(digest.folder.as_str())).filter(|folder| folder.is_dir());

        // A session that moved to another worktree or project is filed there from then on.
        let root =
            |folder: &Option<PathBuf>| ctx_repo::root_of(folder.as_deref()?).map(Path::to_owned);
        let own_folder = match root(&last) {
            Some(moved_to) if Some(&moved_to) != root(&first).as_ref() => Some(moved_to),
            _ => first.or(last),
        };
        let adopter = || {
            context
                .project
                .personal()
                .adopter_of(chosen.about.folder.as_deref()?)
        };
        let root = match &choice.place {
            Place::Worktree(root) if root.is_dir() => Some(root.as_path()),
            Place::Elsewhere => adopter().filter(|root| root.is_dir()),
            _ => Some(context.project.root.as_path()),
        };
        Some(Self {
            spec: source.spec(),
            command: source.resume_command(context.homes),
            id: chosen.about.id.clone(),
            work_folder: own_folder.clone().or(root.map(Path::to_owned)),
            own_folder,
            branch: digest.branch.clone().map(String::from),
            is_kept: source.is_kept(),
            state: state_of(&digest.turn.end, digest.ended, choice.is_own, context.clock),
        })
    }
}
