//! What only callers of release 0.1 use.

use ctx_event::Conversation;

use crate::{Result, Source, WINDOW};

const WIDEST_WINDOW: u64 = 512 << 20;

impl Source {
    /// The end of the conversation: all of it, unless it is longer than [`WINDOW`].
    pub fn read(&self) -> Result<Conversation> {
        let mut window = WINDOW;
        loop {
            let end = self.read_last(window)?;
            let has_request = end.events.iter().any(|event| event.request().is_some());
            if has_request || end.coverage.cut.is_none() || window >= WIDEST_WINDOW {
                return Ok(end);
            }
            window *= 4;
        }
    }
}
