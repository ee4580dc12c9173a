//! Redacted copies of sessions, which stand in for what their agents have deleted.
//!
//! A copy is a zstd file of JSON lines: a header, and then the session's steps with the lines that
//! they had. It is user data, so it is only ever replaced by one that holds all that it did.
//! Otherwise it becomes an earlier version, which is a session with an id of its own. Its parent is
//! the session that it was, so it is searched and shown, and never chosen as the work to resume.

mod compare;
mod files;
mod find;
pub(crate) mod replay;
mod store;
mod stored;
mod write;

use std::io;
use std::path::Path;

use ctx_step::About;
use jiff::Timestamp;

use self::files::Name;
pub(crate) use self::files::is_copy;
pub use self::files::{Lock, path_of, paths};
pub(crate) use self::find::add_missing;
use self::stored::{FORMAT, Header, Record, Step, Version};
pub use self::write::{Kept, Outcome, keep};
use crate::lines::Lines;
use crate::listing::{Listed, Stamp};
use crate::{Error, Result, Source, spec};

/// How the id of an earlier version starts.
const EARLIER: &str = "earlier-";

/// What is known of a copy without reading its steps.
#[derive(Clone, Debug)]
pub struct Label {
    /// The id of the agent.
    pub agent: String,
    /// Whose and where the session was.
    pub about: About,
    /// When the original was last written.
    pub modified: Timestamp,
}

/// Whether `about` is that of an earlier version of a session, rather than of a sub-agent.
pub fn is_earlier(about: &About) -> bool {
    about.parent.is_some() && about.id.starts_with(EARLIER)
}

/// The session of `about`, or with a `version` that earlier version of it.
fn in_version(about: About, version: Option<u32>) -> About {
    let Some(number) = version else {
        return about;
    };
    About {
        id: format!("{EARLIER}{number}-{}", ctx_step::short_id(&about.id)),
        parent: Some(about.id.clone()),
        ..about
    }
}

/// The header of the copy at `path`. `None` if the file is damaged there.
fn header_if_sound(path: &Path) -> Result<Option<Header>> {
    let unreadable = |cause| Error::new(path, format!("cannot read this kept session: {cause}"));
    let mut lines = Lines::open(path, 0, 4 << 10).map_err(|it| unreadable(it.to_string()))?;
    let Ok(Some(line)) = lines.next() else {
        return Ok(None);
    };
    match serde_json::from_slice(line.bytes) {
        Ok(Version { format: FORMAT }) => Ok(serde_json::from_slice(line.bytes).ok()),
        Ok(Version { format }) => Err(unreadable(format!(
            "it has format {format}, which needs a newer ctx"
        ))),
        Err(_) => Ok(None),
    }
}

fn header(path: &Path) -> Result<Header> {
    header_if_sound(path)?.ok_or_else(|| Error::new(path, ctx_step::Gap::CopyCutShort))
}

/// What the header of the copy at `path` says, or else what the file's name and time do.
pub fn label(path: &Path) -> Label {
    let name = Name::of(path);
    if let Ok(header) = header(path) {
        return Label {
            agent: header.agent,
            about: in_version(replay::about(header.about), name.version),
            modified: header.modified,
        };
    }
    let about = About {
        id: name.id,
        ..About::default()
    };
    Label {
        agent: name.agent,
        about: in_version(about, name.version),
        modified: Listed::at(path.to_owned()).map_or(Timestamp::UNIX_EPOCH, |file| file.modified),
    }
}

/// Fails unless the whole copy at `path` unpacks, has its checksum and ends with its last record.
pub fn check(path: &Path) -> Result<()> {
    header(path)?;
    if has_its_end(path).unwrap_or(false) {
        Ok(())
    } else {
        Err(Error::new(path, ctx_step::Gap::CopyCutShort))
    }
}

fn has_its_end(path: &Path) -> io::Result<bool> {
    let mut lines = Lines::open(path, 0, 128 << 10)?;
    let mut last = Vec::new();
    while let Some(line) = lines.next()? {
        line.bytes.clone_into(&mut last);
    }
    let record: Record = serde_json::from_slice(&last)?;
    Ok(matches!(record.step, Step::End { .. }))
}

fn source_of(path: &Path, header: &Header, version: Option<u32>) -> Result<Source> {
    let file = Listed::at(path.to_owned()).ok_or_else(|| Error::new(path, "cannot be read"))?;
    let Some(spec) = spec::named(&header.agent) else {
        let cause = "this kept session is of an agent that needs a newer ctx";
        return Err(Error::new(path, cause));
    };
    let file = Listed {
        modified: header.modified,
        // One file can stand for the session at one time, and for an earlier version at another.
        stamp: Stamp::of((file.stamp, version)),
        ..file
    };
    let about = in_version(replay::about(header.about.clone()), version);
    Ok(Source::kept(spec, file, about))
}

/// The copy at `path`, as a session.
pub(crate) fn open(path: &Path) -> Result<Source> {
    source_of(path, &header(path)?, Name::of(path).version)
}
