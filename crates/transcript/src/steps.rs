//! The ways to read a session's steps in one call.

use ctx_step::{Cite, Gap, Step};

use crate::reader::{Position, Reader, Summary};
use crate::{Result, Source};

impl Source {
    /// Yields every step.
    pub fn steps(&self, sink: &mut dyn FnMut(Step)) -> Result<Summary> {
        Reader::new(self)?.read_to_end(sink)
    }

    /// Yields the steps of its own file from the record at `start` on. A session that can only be
    /// read whole yields them all.
    pub fn steps_from(&self, start: Cite, sink: &mut dyn FnMut(Step)) -> Result<()> {
        let mut reader = Reader::new(self)?;
        if !self.is_read_whole() {
            reader.seek(Position {
                offset: start.offset,
                line: start.line.saturating_sub(1),
            })?;
        }
        reader.read_to_end(sink).map(drop)
    }

    /// Yields the steps in the last `window` bytes. If that is not all, their lines count from there.
    pub fn last_steps(&self, window: u64, sink: &mut dyn FnMut(Step)) -> Result<Summary> {
        let mut reader = Reader::new(self)?;
        let skipped = reader.skip_to_last(window)?;
        let mut summary = reader.read_to_end(sink)?;
        if skipped > 0 {
            summary.coverage.cut = Some(Gap::OnlyEnd {
                read: window >> 20,
                total: (window + skipped).div_ceil(1 << 20),
            });
        }
        Ok(summary)
    }
}
