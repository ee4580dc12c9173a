//! One session on disk, and whose it is.

use std::io::Read;
use std::path::{Path, PathBuf};

use ctx_step::{About, Agent, Chat, ChatKind, Coverage};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::decode::{Memory, Out, Resumable};
use crate::lines::{self, Lines};
use crate::listing::{Listed, Stamp};
use crate::spec::{self, Document, Format, SPECS, Spec};
use crate::{Error, Homes, Result, cloned, contain, database};

/// A file says whose and where it is within this many bytes.
const HEAD: u64 = 4 << 20;
/// A session that was only opened and closed holds no more records than this.
const BOOKKEEPING: usize = 40;

/// A transcript file, or one session in a database.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file that holds it.
    pub path: PathBuf,
    /// When it was last written.
    pub modified: Timestamp,
    /// Bytes of a file, or rows of a session in a database.
    pub size: u64,
    /// What its name or index tells; complete once it is identified.
    pub about: About,
    pub(crate) spec: &'static Spec,
    pub(crate) is_filed_in_scope: bool,
    /// The folders of its editor's window, if those are several or unknown.
    pub(crate) window: Option<Box<[PathBuf]>>,
    is_row: bool,
    is_kept: bool,
    stamp: Option<Stamp>,
    identified: bool,
    recognised: bool,
}

/// What the start of a file says of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    agent: String,
    about: About,
    recognised: bool,
}

impl Source {
    pub(crate) fn file(spec: &'static Spec, file: Listed) -> Self {
        let name = file.path.file_name().and_then(|name| name.to_str());
        let stem = name.and_then(|name| name.split('.').next());
        let id = (spec.format.id_in)(&file.path);
        Self {
            about: About {
                id: id.unwrap_or_else(|| stem.unwrap_or_default().to_owned()),
                ..About::default()
            },
            path: ctx_files::path::native(file.path),
            modified: file.modified,
            size: file.size,
            spec,
            is_filed_in_scope: false,
            window: None,
            is_row: false,
            is_kept: false,
            stamp: Some(file.stamp),
            identified: false,
            recognised: false,
        }
    }

    /// The copy that `ctx session keep` made of a session.
    pub(crate) fn kept(spec: &'static Spec, file: Listed, about: About) -> Self {
        Self {
            about,
            is_kept: true,
            identified: true,
            recognised: true,
            ..Self::file(spec, file)
        }
    }

    /// Whether it is the copy that `ctx session keep` made, rather than its agent's own file.
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// How it is stored. A kept copy has none of its agent's peculiarities.
    pub(crate) fn format(&self) -> &'static Format {
        if self.is_kept {
            &Format::PLAIN
        } else {
            &self.spec.format
        }
    }

    /// The id of the first session whose records this one repeats under new times, if it is a fork.
    pub fn forked_from(&self) -> Option<String> {
        (self.format().forked_from)(&self.path)
    }

    pub(crate) fn row(
        spec: &'static Spec,
        path: &Path,
        about: About,
        modified: Option<Timestamp>,
        size: u64,
    ) -> Self {
        Self {
            path: ctx_files::path::native(path.to_owned()),
            modified: modified.unwrap_or_default(),
            size,
            about,
            spec,
            is_filed_in_scope: false,
            window: None,
            is_row: true,
            is_kept: false,
            stamp: None,
            identified: true,
            recognised: true,
        }
    }

    /// The same row, where its own time and size tell every change, whatever else is written to
    /// its file.
    pub(crate) fn stamped_by_itself(mut self) -> Self {
        self.stamp = Some(Stamp::of((self.modified, self.size)));
        self
    }

    /// Notes the `folders` of its editor's window. Unless there is just one, its edits have to tell
    /// which is its own, once it is identified.
    pub(crate) fn set_window(&mut self, folders: &[PathBuf]) {
        if let [only] = folders {
            self.about.folder = Some(only.clone());
        } else if self.about.folder.is_none() {
            self.window = Some(folders.into());
            self.identified = false;
        }
    }

    /// The sessions in the file at `path`, newest first. Its content tells its format.
    pub fn open(path: &Path) -> Result<Vec<Self>> {
        contain(path, || Self::sessions_in(path))
    }

    fn sessions_in(path: &Path) -> Result<Vec<Self>> {
        ctx_files::open(path).map_err(|error| Error::new(path, error))?;
        let path = std::path::absolute(path).map_err(|error| Error::new(path, error))?;
        if crate::kept::is_copy(&path) {
            return Ok(vec![crate::kept::open(&path)?]);
        }
        if database::is_database(&path) {
            return Self::open_database(&path);
        }
        let has_it = |spec: &&Spec| spec.format.document_at(&path).is_some();
        let spec = SPECS.iter().copied().find(has_it).unwrap_or(SPECS[0]);
        if let Some(list) = spec.format.document_at(&path).and_then(|it| it.sessions) {
            let sessions = list(&path).map_err(|error| Error::new(&path, error))?;
            return Self::checked_rows(spec, &path, sessions);
        }
        let file = Listed::at(path.clone()).ok_or_else(|| Error::new(&path, "cannot be read"))?;
        let mut source = Self::file(spec, file).identified()?;
        (source.spec.format.complete)(&mut source);
        Ok(vec![source.identified()?])
    }

    fn checked_rows(spec: &Spec, path: &Path, mut sessions: Vec<Self>) -> Result<Vec<Self>> {
        if spec.format.is_in_project {
            cloned::check(path).map_err(|why| Error::new(path, why))?;
        }
        sessions.sort_by_key(|source| std::cmp::Reverse(source.modified));
        Ok(sessions)
    }

    fn open_database(path: &Path) -> Result<Vec<Self>> {
        let db = database::open(path).map_err(|error| Error::new(path, error))?;
        // Two agents may share a layout, and then only the file's name tells them apart.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut specs = SPECS.to_vec();
        specs.sort_by_key(|spec| !name.starts_with(spec.agent.id));
        for spec in specs {
            if let Some(rows) = &spec.format.database
                && let Ok(sessions) = (rows.sessions)(spec, &db, path)
                && !sessions.is_empty()
            {
                return Self::checked_rows(spec, path, sessions);
            }
        }
        let cause = "this database holds no sessions in a layout that ctx knows";
        Err(Error::new(path, cause))
    }

    /// The agent whose session it is.
    pub fn agent(&self) -> Agent {
        self.spec.agent
    }

    /// All that is known of that agent.
    pub fn spec(&self) -> &'static Spec {
        self.spec
    }

    /// The program and the arguments before its id that resume it, if its agent can.
    pub fn resume_command(&self, homes: &Homes) -> Option<(&'static str, &'static [&'static str])> {
        if !(self.spec.can_resume)(homes, self) {
            return None;
        }
        self.spec.resume_command()
    }

    /// Whether it is one of many sessions in a database or a log, rather than a file of its own.
    pub fn in_database(&self) -> bool {
        self.is_row
    }

    pub(crate) fn document(&self) -> Option<&'static Document> {
        self.format().document_at(&self.path)
    }

    /// Whether it can only be read in one go, because its agent changes what it has written.
    pub(crate) fn is_read_whole(&self) -> bool {
        self.is_row || self.document().is_some()
    }

    /// A number that changes whenever the session may have changed.
    pub fn stamp(&self) -> u64 {
        if let Some(stamp) = self.stamp {
            return stamp.number();
        }
        // A row can change in place, with no trace but in the database's own files.
        let mut log = self.path.clone().into_os_string();
        log.push("-wal");
        let files = [self.path.clone(), log.into()].map(|path| Some(Listed::at(path)?.stamp));
        Stamp::of((files, self.modified, self.size)).number()
    }

    /// Whether an identified source has a record in a known format.
    pub fn is_recognised(&self) -> bool {
        self.recognised
    }

    /// Whether its agent has filed it under the project that was searched for, wherever it began.
    pub fn is_filed_in_scope(&self) -> bool {
        self.is_filed_in_scope
    }

    /// Whether it only stands in for a session that is kept in another file.
    pub fn is_stub(&self) -> bool {
        (self.format().is_stub)(self)
    }

    /// Whether its host has saved outputs beside it, so that its steps hold text that its bytes lack.
    pub fn has_saved_outputs(&self) -> bool {
        let saved = self.format().saved_outputs.as_ref();
        let folder = saved.and_then(|saved| (saved.folder)(&self.path));
        folder.is_some_and(|folder| folder.is_dir())
    }

    /// Whether a read with this coverage ought to have found a message. A session that was opened
    /// and closed holds only bookkeeping; a long, broken or unknown one should hold more.
    pub fn should_hold_messages(&self, coverage: &Coverage) -> bool {
        let is_unknown = self.size > 0 && self.about.folder.is_none() && !self.recognised;
        coverage.damaged > 0
            || coverage.records > BOOKKEEPING
            || is_unknown
            || coverage.has_unknown_version()
    }

    /// Why no message could be read of it, in words for the user.
    pub fn why_unreadable(&self) -> String {
        let coverage = self.steps(&mut |_| {}).unwrap_or_default().coverage;
        let cause = match &coverage.cut {
            Some(gap) if self.is_kept || coverage.has_unknown_version() => gap.to_string(),
            _ => "it may be damaged or in a format that ctx does not know".to_owned(),
        };
        format!("no message could be read; {cause}")
    }

    /// Whether it only ever grows at its end, so that reading can go on from a byte offset.
    pub fn is_appended_to(&self) -> bool {
        !self.is_read_whole() && self.has_extension("jsonl")
    }

    pub(crate) fn is_one_document(&self) -> bool {
        self.has_extension("json")
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.path.extension().is_some_and(|own| own == extension)
    }

    /// Whether it is a session's own transcript, rather than an archive or checkpoint of one.
    pub fn is_current(&self) -> bool {
        let is_checkpoint = || self.path.to_string_lossy().contains(".checkpoint.");
        self.in_database() || (self.is_appended_to() && !is_checkpoint())
    }

    /// Whether an identified source is a chat agent's and not known to be a group's. A cron job or
    /// a sub-agent may have worked for a direct chat.
    pub fn may_be_private(&self) -> bool {
        let Some(chat) = &self.about.chat else {
            return self.spec.serves_chats;
        };
        let is_group = |chat: &Chat| chat.kind == ChatKind::Group;
        let parent = self.about.parent.as_deref().map(crate::openclaw::chat_of);
        !is_group(chat) && !parent.as_ref().is_some_and(is_group)
    }

    pub(crate) fn failed(&self, cause: impl ToString) -> Error {
        Error::new(&self.path, cause)
    }

    /// Does `work` on this session. If that panics, the session counts as one that cannot be read.
    pub fn contain<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        contain(&self.path, work)
    }

    /// The raw bytes of a file, unpacked.
    pub fn raw(&self) -> Result<Box<dyn Read>> {
        let (input, _) = lines::unpacked(&self.path, 0).map_err(|error| self.failed(error))?;
        Ok(input)
    }

    /// Whether its start has been read.
    pub fn is_identified(&self) -> bool {
        self.identified
    }

    /// Reads just enough of the start to know its format, id, folder and parent.
    pub fn identified(mut self) -> Result<Self> {
        if self.identified {
            return Ok(self);
        }
        contain(&self.path.clone(), || {
            if !self.is_row {
                self.recognised = self.document().is_some() || self.read_head()?;
                (self.spec.format.look_beside)(&self.path, &mut self.about);
            }
            self.identified = true;
            if let Some(folders) = &self.window {
                self.about.folder = crate::placing::by_edits(&self, folders);
            }
            Ok(self)
        })
    }

    /// Returns whether any record was in a known format.
    fn read_head(&mut self) -> Result<bool> {
        let mut lines = Lines::open(&self.path, 0, 8 << 10).map_err(|error| self.failed(error))?;
        let mut memory = Memory::default();
        memory.about = std::mem::take(&mut self.about);

        let mut decoder: Option<Box<dyn Resumable>> = None;
        let mut is_known = false;
        while lines.offset < HEAD && !is_known {
            let Ok(Some(line)) = lines.next() else { break };
            lines::records(line.bytes, &[], &mut |record| {
                let mut specs = std::iter::once(self.spec).chain(SPECS.iter().copied());
                if decoder.is_none()
                    && let Some(spec) = specs.find(|spec| (spec.format.recognises)(record))
                {
                    (self.spec, decoder) = (spec, (spec.format.decoder)(None));
                    if let Some(id) = (spec.format.id_in)(&self.path) {
                        memory.about.id = id;
                    }
                }
                if let Some(decoder) = &mut decoder {
                    let mut ignore = |_: ctx_step::Step| {};
                    let mut out = Out::new(self.spec, &mut memory, &mut ignore);
                    decoder.record(record, &mut out);
                    is_known = (self.spec.format.is_identified)(&out);
                }
            });
        }
        self.about = memory.about;
        Ok(decoder.is_some())
    }

    /// What identifying it has found, for a cache.
    pub fn head(&self) -> Head {
        Head {
            agent: self.agent().id.to_owned(),
            about: self.about.clone(),
            recognised: self.recognised,
        }
    }

    /// Identifies it from a cached `head` of the same file. What its listing says comes first,
    /// since that can change while the file does not.
    pub fn set_head(&mut self, head: Head) {
        let Some(spec) = spec::named(&head.agent) else {
            return;
        };
        let listed = std::mem::replace(&mut self.about, head.about);
        self.about.folder = listed.folder.or(self.about.folder.take());
        self.about.chat = listed.chat.or(self.about.chat.take());
        (self.spec, self.identified, self.recognised) = (spec, true, head.recognised);
    }

    /// Whether `other` is a sub-agent that this session started.
    pub fn is_parent_of(&self, other: &Self) -> bool {
        let Some(parent) = &other.about.parent else {
            return false;
        };
        if crate::kept::is_earlier(&other.about) {
            return false;
        }
        let key = self.about.chat.as_ref().and_then(|chat| chat.key.as_ref());
        *parent == self.about.id || Some(parent) == key
    }
}
