//! Reads a session: its end for a recovery, or all of it for a search.

use std::io::Read;
use std::path::PathBuf;

use ctx_event::Conversation;

use crate::builder::{Builder, Detail};
use crate::lines::{self, Lines};
use crate::{Error, Result, Source, database};

/// [`Source::read`] takes this many bytes from the end, and more only if they hold no request.
pub const WINDOW: u64 = 32 << 20;

const WIDEST_WINDOW: u64 = 512 << 20;

/// [`Source::scan`] hands over the events of this many bytes at a time.
const SLICE: u64 = 16 << 20;

/// How many rewinds, each in a file of its own, are followed back.
const MAX_PARTS: usize = 16;
/// A read of more bytes than this is worth a second thread.
const LONG: u64 = 2 << 20;

/// A place between two lines of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub offset: u64,
    /// How many lines come before it.
    pub line: usize,
}

impl Source {
    /// The end of the conversation: all of it, unless it is longer than [`WINDOW`].
    pub fn read(&self) -> Result<Conversation> {
        let mut window = WINDOW;
        loop {
            let conversation = self.read_last(window)?;
            let enough = conversation.coverage.cut.is_none()
                || conversation
                    .events
                    .iter()
                    .any(|event| event.request().is_some());
            if enough || window >= WIDEST_WINDOW || self.in_database {
                return Ok(conversation);
            }
            window *= 4;
        }
    }

    /// The events in the last `window` bytes.
    pub fn read_last(&self, window: u64) -> Result<Conversation> {
        if self.in_database {
            return self.read_rows(Detail::Brief);
        }
        let length = lines::length(&self.path).map_err(|error| self.failed(error))?;
        let mut parts = vec![(self.path.clone(), length)];
        let total = |parts: &[(PathBuf, u64)]| {
            parts
                .iter()
                .fold(0_u64, |sum, (_, length)| sum.saturating_add(*length))
        };
        let mut builder = Builder::new(self.about.clone(), Detail::Brief);
        while parts.len() < MAX_PARTS && total(&parts) < window {
            match (self.format.earlier_part)(&parts[0].0) {
                Ok(Some(part)) => parts.insert(0, part),
                Ok(None) => break,
                Err(why) => {
                    builder.coverage.cut = Some(why);
                    break;
                }
            }
        }
        let mut skip = total(&parts).saturating_sub(window);
        if skip > 0 && parts.len() == 1 && self.is_one_document() {
            skip = 0;
        } else if skip > 0 {
            builder.coverage.cut = Some(format!(
                "only the last {} of {} MiB were read",
                window >> 20,
                total(&parts).div_ceil(1 << 20)
            ));
        }
        let mut decoder = (self.format.decoder)();
        for (path, end) in parts {
            // Starting a byte early and dropping the first line keeps a record that starts exactly at the window.
            let start = std::mem::take(&mut skip);
            let from = start.saturating_sub(1);
            let lines = if end.saturating_sub(start) > LONG {
                Lines::ahead(&path, from)
            } else {
                Lines::open(&path, from, 128 << 10)
            };
            let mut lines = lines.map_err(|error| Error::new(&path, error))?;
            if start > 0 {
                lines.skip().map_err(|error| Error::new(&path, error))?;
            }
            builder.line = 0;
            self.decode(&mut lines, end, decoder.as_mut(), &mut builder);
        }
        Ok(self.conversation(builder))
    }

    fn is_one_document(&self) -> bool {
        self.path
            .extension()
            .is_some_and(|extension| extension == "json")
    }

    /// Hands over every event from `start` on, a slice at a time so that memory stays flat. Returns where to go on from
    /// once more is written. A database session is always read whole.
    pub fn scan(
        &self,
        start: Position,
        detail: Detail,
        mut each: impl FnMut(Conversation),
    ) -> Result<Position> {
        if self.in_database {
            each(self.read_rows(detail)?);
            return Ok(Position::default());
        }
        let mut lines =
            Lines::open(&self.path, start.offset, 128 << 10).map_err(|error| self.failed(error))?;
        let mut position = start;
        loop {
            let mut builder = Builder::new(self.about.clone(), detail);
            builder.line = position.line;
            let end = position.offset + SLICE;
            position = self.decode(
                &mut lines,
                end,
                (self.format.decoder)().as_mut(),
                &mut builder,
            );
            each(self.conversation(builder));
            if position.offset < end {
                return Ok(position);
            }
        }
    }

    /// Decodes the lines that start before `end`. Returns the position after the last one that is complete.
    fn decode(
        &self,
        lines: &mut Lines,
        end: u64,
        decoder: &mut dyn crate::agents::Decoder,
        builder: &mut Builder,
    ) -> Position {
        let mut position = Position {
            offset: lines.offset,
            line: builder.line,
        };
        while lines.offset < end {
            let Ok(line) = lines.next().inspect_err(|_| builder.coverage.damaged += 1) else {
                break;
            };
            let Some(line) = line else { break };
            builder.line = position.line + 1;
            let whole = lines::records(line.bytes, self.format.eager, &mut |record| {
                builder.coverage.records += 1;
                decoder.record(record, builder);
            });
            if !whole && !line.ended && position.offset > 0 {
                break;
            }
            builder.coverage.damaged += usize::from(!whole);
            position.line += usize::from(line.ended);
            position.offset = lines.offset;
        }
        position
    }

    fn read_rows(&self, detail: Detail) -> Result<Conversation> {
        let mut builder = Builder::new(self.about.clone(), detail);
        if let Some(rows) = &self.format.database {
            database::open(&self.path)
                .and_then(|db| (rows.read)(&db, &mut builder))
                .map_err(|error| self.failed(error))?;
        }
        Ok(self.conversation(builder))
    }

    fn conversation(&self, builder: Builder) -> Conversation {
        let (about, events, coverage) = builder.finish();
        Conversation {
            agent: self.agent(),
            path: self.path.clone(),
            about,
            events,
            coverage,
        }
    }

    /// The raw bytes of a file, unpacked.
    pub fn raw(&self) -> Result<Box<dyn Read>> {
        lines::unpacked(&self.path, 0)
            .map(|(input, _)| input as Box<dyn Read>)
            .map_err(|error| self.failed(error))
    }
}
