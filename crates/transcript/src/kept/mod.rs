//! Redacted copies of sessions, which stand in for transcripts that their agents have deleted. This
//! module is internal and offers no stable interface.
//!
//! A copy is a zstd file of JSON lines: a [`Header`], and then the session's steps with the lines
//! that they had. It is user data, so a file of a later format is named and never replaced.

mod record;
mod write;

use std::io;
use std::path::{Path, PathBuf};

use ctx_event::About;
use ctx_event::step::{Cite, Step};
use foldhash::HashSet;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::record::{Record, Stored};
pub use self::write::{Outcome, keep};
use crate::decode::Memory;
use crate::lines::Lines;
use crate::listing::Listed;
use crate::spec::{self, Spec};
use crate::{Error, Found, Homes, Result, Scope, Source};

const FORMAT: u32 = 1;
const ENDING: &str = ".kept.zst";
/// A hook looks at no more copies than this.
const RECENT: usize = 50;

/// The first line of a copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    format: u32,
    /// The id of the agent.
    pub agent: String,
    /// Whose and where the session was.
    pub about: About,
    /// The file that held it.
    pub original: PathBuf,
    /// Whether that file held other sessions too.
    is_row: bool,
    /// When the original was last written.
    pub modified: Timestamp,
    /// The original's bytes, or rows.
    size: u64,
}

/// The folder of all copies, which has a folder for each folder that sessions ran in.
fn folder(homes: &Homes) -> PathBuf {
    homes.data().join("ctx/kept")
}

fn file_name(source: &Source) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let id = &source.about.id;
    let id = if id.len() <= 100 && id.chars().all(is_plain) {
        id
    } else {
        &ctx_text::sha256(id)
    };
    format!("{}.{id}{ENDING}", source.agent().id)
}

/// Where the copy of an identified session is, or would be.
pub fn path_of(homes: &Homes, source: &Source) -> PathBuf {
    const MAX_NAME: usize = 200;
    let ran_in = source.about.folder.as_deref().unwrap_or(Path::new(""));
    let mut name = crate::spelling::dashed(&ran_in.to_string_lossy());
    name.truncate(MAX_NAME);
    if name.is_empty() {
        name.push_str("no-folder");
    }
    folder(homes).join(name).join(file_name(source))
}

pub(crate) fn is_copy(path: &Path) -> bool {
    path.to_string_lossy().ends_with(ENDING)
}

/// The header of the copy at `path`.
pub fn header(path: &Path) -> Result<Header> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let read = || -> io::Result<Header> {
        let mut lines = Lines::open(path, 0, 4 << 10)?;
        let line = lines.next()?.ok_or(io::ErrorKind::UnexpectedEof)?;
        match serde_json::from_slice::<Version>(line.bytes)?.format {
            FORMAT => Ok(serde_json::from_slice(line.bytes)?),
            later => Err(io::Error::other(format!(
                "it has format {later}, which needs a newer ctx"
            ))),
        }
    };
    read().map_err(|error| Error::new(path, format!("cannot read this kept session: {error}")))
}

/// The copies of the sessions that may be in `scope`.
pub fn paths(homes: &Homes, scope: &Scope) -> Vec<PathBuf> {
    let folders = scope.folders_in(&folder(homes));
    let files = folders.iter().flat_map(|it| crate::discover::entries(it));
    files
        .map(|(_, path)| path)
        .filter(|path| is_copy(path))
        .collect()
}

fn source_of(file: Listed, header: Header) -> Result<Source> {
    let unknown = || {
        Error::new(
            &file.path,
            "this kept session is of an agent that needs a newer ctx",
        )
    };
    let spec = spec::named(&header.agent).ok_or_else(unknown)?;
    Ok(Source::kept(
        spec,
        Listed {
            modified: header.modified,
            ..file
        },
        header.about,
    ))
}

/// The copy at `path`, as a session.
pub fn open(path: &Path) -> Result<Source> {
    let file = Listed::at(path.to_owned()).ok_or_else(|| Error::new(path, "cannot be read"))?;
    source_of(file, header(path)?)
}

/// Adds the copies whose originals are not among the sessions that were `found`.
pub(crate) fn add_missing(found: &mut Found, specs: &[&Spec], homes: &Homes, scope: &Scope) {
    let mut paths = paths(homes, scope);
    if paths.is_empty() {
        return;
    }
    let present: HashSet<_> = found.sources.iter().map(file_name).collect();
    paths
        .retain(|path| !present.contains(&*path.file_name().unwrap_or_default().to_string_lossy()));
    let mut files: Vec<_> = paths.into_iter().filter_map(Listed::at).collect();
    if found.enough.is_some() {
        files.sort_by_key(|file| std::cmp::Reverse(file.modified));
        files.truncate(RECENT);
    }
    for file in files {
        let source = header(&file.path).and_then(|header| {
            let is_needed = header.is_row || !header.original.exists();
            is_needed.then(|| source_of(file, header)).transpose()
        });
        match source {
            Ok(source) => found
                .sources
                .extend(source.filter(|it| specs.iter().any(|spec| spec.agent == it.agent()))),
            Err(error) => found.problems.push(error),
        }
    }
}

/// Yields the step on one `line` of a copy, other than its header.
pub(crate) fn replay(line: &[u8], memory: &mut Memory, sink: &mut dyn FnMut(Step)) {
    let Ok(Record { line, at, step }) = serde_json::from_slice(line) else {
        memory.coverage.damaged += 1;
        return;
    };
    memory.coverage.records += 1;
    if let Stored::End(summary) = step {
        let damaged = memory.coverage.damaged;
        (memory.about, memory.is_scripted, memory.coverage) =
            (summary.about, summary.is_scripted, summary.coverage);
        memory.coverage.damaged += damaged;
        memory.may_be_scripted = summary.may_be_scripted;
        return;
    }
    let cite = Cite {
        line,
        ..Cite::default()
    };
    step.tell(&mut |what| sink(Step { cite, at, what }));
}
