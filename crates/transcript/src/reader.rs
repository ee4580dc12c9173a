//! Reads a session as steps.
//!
//! A [`Reader`] goes through a session once, from its start or from a saved [`Cursor`]. It never
//! fails on what a file holds: damage is skipped and counted.

use ctx_step::{About, Coverage, Gap, Step};
use serde::{Deserialize, Serialize};

use crate::decode::{Key, Memory, Out, Resumable};
use crate::lines::{self, Lines};
use crate::spec::Part;
use crate::{Error, Result, Source, database};

/// How many rewinds, each in a file of its own, are followed back.
const MAX_PARTS: usize = 256;
/// A question is looked for this many bytes before the place where reading goes on.
const LOOK_BACK: u64 = 256 << 10;

/// A place between two lines of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// How many bytes come before it.
    pub offset: u64,
    /// How many lines come before it.
    pub line: usize,
}

/// A place between two records, with all that is needed to go on from there.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cursor {
    head: Key,
    part: usize,
    offset: u64,
    line: usize,
    checksum: Option<u32>,
    memory: Memory,
    decoder: Vec<u8>,
}

impl Cursor {
    /// How many bytes of the session's own file lie before it.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The CRC-32 of those bytes, if all of them have been read.
    pub fn checksum(&self) -> Option<u32> {
        self.checksum
    }
}

/// `checksum` with one more line. `None` for what stands in for a line that is too long, which has
/// no line end.
fn with_line(checksum: u32, line: &[u8]) -> Option<u32> {
    let mut hasher = crc32fast::Hasher::new_with_initial(checksum);
    hasher.update(line);
    line.ends_with(b"\n").then(|| hasher.finalize())
}

/// Stands for what a reader starts from. A file that is still being written may at first be taken
/// for another agent's, or name no folder, and a cursor from that time is of no use later.
fn head_of(source: &Source) -> Key {
    let about = &source.about;
    Key::of((source.agent().id, &about.id, &about.folder, &about.parent))
}

/// What a read found out about the session as a whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// Whose and where the session is.
    pub about: About,
    /// A script started it, with nobody at the terminal.
    pub is_scripted: bool,
    /// A program sent its only prompt, perhaps again and again. A plugin does that, and so does an
    /// app that a person types in.
    #[serde(default)]
    pub may_be_scripted: bool,
    /// How much of it could be read.
    pub coverage: Coverage,
}

/// Yields the steps of one session.
pub struct Reader<'a> {
    source: &'a Source,
    /// The session's files, oldest first. The last is the source's own.
    parts: Vec<Part>,
    part: usize,
    /// The end of the last whole line that was read.
    position: Position,
    /// That of the file up to `position`, unless something was passed over.
    checksum: Option<u32>,
    lines: Option<Lines>,
    /// A last line that may still be being written. A cursor never passes it.
    unended: Option<Vec<u8>>,
    is_at_end: bool,
    memory: Memory,
    decoder: Box<dyn Resumable>,
}

impl<'a> Reader<'a> {
    /// A reader at the start of the session.
    pub fn new(source: &'a Source) -> Result<Self> {
        let decoder = (source.format().decoder)(None);
        let mut reader = Self {
            source,
            parts: vec![(source.path.clone(), u64::MAX)],
            part: 0,
            position: Position::default(),
            checksum: Some(0),
            lines: None,
            unended: None,
            is_at_end: false,
            memory: Memory::default(),
            decoder: decoder.ok_or_else(|| source.failed("it has no decoder"))?,
        };
        reader.memory.about = source.about.clone();
        if !source.is_read_whole() {
            source.contain(|| {
                reader.find_earlier_parts();
                Ok(())
            })?;
        }
        Ok(reader)
    }

    /// A reader that goes on from `cursor`. `None` if the cursor is not one of this session.
    pub fn resume(source: &'a Source, cursor: Cursor) -> Option<Self> {
        let reader = Self::new(source).ok()?;
        if cursor.head != head_of(source) || cursor.part >= reader.parts.len() {
            return None;
        }
        Some(Self {
            part: cursor.part,
            position: Position {
                offset: cursor.offset,
                line: cursor.line,
            },
            checksum: cursor.checksum,
            decoder: (source.format().decoder)(Some(&cursor.decoder))?,
            memory: cursor.memory,
            ..reader
        })
    }

    fn find_earlier_parts(&mut self) {
        loop {
            let gap = match (self.source.format().earlier_part)(&self.parts[0].0) {
                Ok(None) => return,
                Ok(Some(part)) if self.parts.len() < MAX_PARTS => {
                    self.parts.insert(0, part);
                    self.memory.is_identified = true;
                    continue;
                }
                Ok(Some(_)) => Gap::TooManyFiles(MAX_PARTS),
                Err(gap) => gap,
            };
            self.memory.coverage.cut = Some(gap);
            return;
        }
    }

    /// Where the reader stands. `None` for a database or a document, which change in place.
    pub fn cursor(&self) -> Option<Cursor> {
        if self.source.is_read_whole() {
            return None;
        }
        Some(Cursor {
            head: head_of(self.source),
            part: self.part,
            offset: self.position.offset,
            line: self.position.line,
            checksum: self.checksum.filter(|_| self.is_in_own_file()),
            memory: self.memory.clone(),
            decoder: self.decoder.save()?,
        })
    }

    /// Whether the reader has come to the session's own file, rather than one that it continues.
    pub fn is_in_own_file(&self) -> bool {
        self.part + 1 == self.parts.len()
    }

    /// How many bytes are still to be read, if that is known without reading them.
    pub fn bytes_left(&self) -> Option<u64> {
        let is_known = self.source.is_appended_to() && self.is_in_own_file();
        is_known.then(|| self.source.size.saturating_sub(self.position.offset))
    }

    /// Goes to `position` in the session's own file. The lines of earlier files are only counted.
    pub fn seek(&mut self, position: Position) -> Result<()> {
        if position == Position::default() {
            while !self.is_in_own_file() {
                self.advance(u64::MAX, &mut |_| {})?;
            }
            self.memory.coverage = Coverage::default();
        } else {
            self.jump(position);
            self.recall_question()?;
        }
        Ok(())
    }

    /// Like [`Reader::seek`], for a caller that takes no text from the steps.
    pub(crate) fn jump(&mut self, position: Position) {
        (self.part, self.position) = (self.parts.len() - 1, position);
        self.checksum = None;
    }

    /// Reads the records just before the reader's place for a question, which the next ones may
    /// answer with a secret.
    fn recall_question(&mut self) -> Result<()> {
        let end = self.position.offset;
        let mut before = Self::new(self.source)?;
        before.part = self.part;
        before.parts[self.part].1 = end;
        // The first line may then be half a record, which is passed over as damage.
        before.position.offset = end.saturating_sub(LOOK_BACK);
        before.advance(u64::MAX, &mut |_| {})?;
        self.memory.asked = before.memory.asked;
        Ok(())
    }

    /// Passes over all but the last `bytes` of the session, and returns how many bytes that was.
    /// From then on, lines are no longer counted from the start.
    pub fn skip_to_last(&mut self, bytes: u64) -> Result<u64> {
        if bytes == u64::MAX || self.source.is_read_whole() || self.source.is_one_document() {
            return Ok(0);
        }
        let own = &self.source.path;
        let length = lines::length(own).map_err(|error| self.source.failed(error))?;
        let ends = self.parts[self.part..].iter();
        let ends: Vec<u64> = ends
            .map(|(path, end)| if path == own { length } else { *end })
            .collect();
        let total = ends.iter().fold(0, |sum, end| end.saturating_add(sum));
        let mut start = total.saturating_sub(bytes);
        let skipped = start.saturating_sub(self.position.offset);
        if skipped == 0 {
            return Ok(0);
        }

        for end in &ends[..ends.len() - 1] {
            if start <= *end {
                break;
            }
            start -= end;
            self.part += 1;
        }
        // Starting a byte early and dropping that line keeps a record that starts exactly there.
        (self.position.offset, self.checksum) = (start - 1, None);
        let mut lines = self.open()?;
        lines.skip().map_err(|error| self.source.failed(error))?;
        self.position.offset = lines.offset;
        self.lines = Some(lines);
        Ok(skipped)
    }

    fn open(&self) -> Result<Lines> {
        let (path, _) = &self.parts[self.part];
        Lines::open(path, self.position.offset, 128 << 10).map_err(|error| Error::new(path, error))
    }

    /// Yields the steps of about `bytes` more bytes. Returns whether there may be more to read.
    /// A panic in the decoder or in `sink` is an error of this session alone.
    pub fn advance(&mut self, bytes: u64, sink: &mut dyn FnMut(Step)) -> Result<bool> {
        self.source.contain(|| self.read_on(bytes, sink))
    }

    fn read_on(&mut self, bytes: u64, sink: &mut dyn FnMut(Step)) -> Result<bool> {
        if self.is_at_end {
            return Ok(false);
        }
        if self.source.is_read_whole() {
            self.is_at_end = true;
            return self.read_whole(sink).map(|()| false);
        }

        let mut lines = match self.lines.take() {
            Some(lines) => lines,
            None => self.open()?,
        };
        let end = self.parts[self.part].1;
        let pause = self.position.offset.saturating_add(bytes);
        while self.position.offset < end {
            if self.position.offset >= pause {
                self.lines = Some(lines);
                return Ok(true);
            }
            match lines.next() {
                Ok(Some(line)) if line.ended || !self.is_in_own_file() => {
                    self.decode(line.bytes, sink);
                    self.checksum = self.checksum.and_then(|sum| with_line(sum, line.bytes));
                }
                Ok(Some(line)) => {
                    self.unended = Some(line.bytes.to_vec());
                    break;
                }
                Ok(None) => break,
                Err(error) => {
                    tracing::debug!(path = ?self.source.path, %error, "stopped reading");
                    self.memory.coverage.damaged += 1;
                    break;
                }
            }
            // One record can be an indented document of many lines.
            self.position.line = self.memory.cite.line;
            self.position.offset = lines.offset;
        }

        if self.is_in_own_file() {
            self.is_at_end = true;
        } else {
            (self.part, self.position.offset, self.unended) = (self.part + 1, 0, None);
            self.checksum = Some(0);
        }
        Ok(!self.is_at_end)
    }

    fn decode(&mut self, line: &[u8], sink: &mut dyn FnMut(Step)) {
        let (spec, cite) = (self.source.spec, &mut self.memory.cite);
        cite.source = self.part;
        (cite.line, cite.offset) = (self.position.line + 1, self.position.offset);

        if self.source.is_kept() {
            let is_header = self.position.offset == 0;
            if !is_header {
                crate::kept::replay::line(line, &mut self.memory, sink);
            }
            return;
        }

        let mut out = Out::new(spec, &mut self.memory, sink);
        out.transcript = Some(&self.source.path);
        let is_whole = lines::records(line, spec.format.eager, &mut |record| {
            out.memory.coverage.records += 1;
            self.decoder.record(record, &mut out);
        });
        if !is_whole {
            let (path, line) = (&self.source.path, self.position.line + 1);
            tracing::debug!(?path, line, "skipped a line that is damaged or too long");
            self.memory.coverage.damaged += 1;
        }
    }

    fn read_whole(&mut self, sink: &mut dyn FnMut(Step)) -> Result<()> {
        let mut out = Out::new(self.source.spec, &mut self.memory, sink);
        if let Some(document) = self.source.document() {
            let read = (document.read)(self.source, &mut out);
            return read.map_err(|error| self.source.failed(error));
        }
        let Some(rows) = &self.source.format().database else {
            return Ok(());
        };
        database::open(&self.source.path)
            .and_then(|db| (rows.read)(&db, &mut out))
            .map_err(|error| self.source.failed(error))
    }

    /// Yields all the steps that are left.
    pub fn read_to_end(mut self, sink: &mut dyn FnMut(Step)) -> Result<Summary> {
        while self.advance(u64::MAX, sink)? {}
        Ok(self.finish(sink).0)
    }

    /// Yields what stands only for as long as nothing more is written: a last line with no line
    /// end, and requests that wait for a later record. Also returns where reading ended.
    pub fn finish(mut self, sink: &mut dyn FnMut(Step)) -> (Summary, Position) {
        if let Err(panic) = ctx_files::contain(|| self.read_the_rest(sink)) {
            self.memory.coverage.damaged += 1;
            self.memory.coverage.cut = Some(Gap::Unreadable(panic.to_string()));
        }
        (self.summary(), self.position)
    }

    fn read_the_rest(&mut self, sink: &mut dyn FnMut(Step)) {
        if let Some(line) = self.unended.take() {
            // Half a line is no damage, unless it is all that the file holds.
            if self.position.offset == 0 || lines::is_whole(&line) {
                self.decode(&line, sink);
                self.position.offset += line.len() as u64;
            }
        }
        if self.source.is_kept() {
            crate::kept::replay::finish(&mut self.memory);
        }
        let mut out = Out::new(self.source.spec, &mut self.memory, sink);
        self.decoder.finish(&mut out);
        out.release();
        self.decoder.add_side_files(&self.source.path, &mut out);
    }

    /// What the reader has found out so far.
    pub fn summary(&self) -> Summary {
        Summary {
            about: self.memory.about.clone(),
            is_scripted: self.memory.is_scripted,
            may_be_scripted: self.memory.may_be_scripted,
            coverage: self.memory.coverage.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REQUEST: &str = r#"{"type":"user","uuid":"u1","parentUuid":null,"sessionId":"s","cwd":"/shop","message":{"role":"user","content":"Add a fare."}}"#;
    const REPLY: &str = r#"{"type":"assistant","uuid":"u2","parentUuid":"u1","sessionId":"s","cwd":"/shop","message":{"role":"assistant","content":[{"type":"text","text":"Added."}]}}"#;

    fn source_of(folder: &tempfile::TempDir, text: &str) -> Source {
        let path = folder.path().join("s.jsonl");
        std::fs::write(&path, text).unwrap();
        Source::open(&path).unwrap().remove(0)
    }

    #[test]
    fn a_panic_while_reading_is_an_error_that_names_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let source = source_of(&folder, &format!("{REQUEST}\n{REPLY}\n"));
        let mut reader = Reader::new(&source).unwrap();
        let read = reader.advance(u64::MAX, &mut |_| panic!("a cog slipped"));
        let error = read.unwrap_err();
        assert_eq!(error.path, source.path);
        assert!(error.cause.starts_with("cannot be read"), "{error}");
    }

    #[test]
    fn a_panic_at_the_last_line_is_a_stated_gap() {
        let folder = tempfile::tempdir().unwrap();
        let source = source_of(&folder, REQUEST);
        let mut reader = Reader::new(&source).unwrap();
        while reader.advance(u64::MAX, &mut |_| {}).unwrap() {}
        let (summary, _) = reader.finish(&mut |_| panic!("a cog slipped"));
        assert!(
            summary
                .coverage
                .cut
                .unwrap()
                .to_string()
                .contains("a cog slipped")
        );
    }
}
