//! Finds out whether a line wants an answer, and under which id, even if it is not valid JSON or is
//! too long to keep.

use serde_json::Value;

/// No more of a field is kept than this, which is ample for an id.
const MAX_FIELD: usize = 1_024;

/// The top-level fields of a JSON-RPC message that say what kind it is.
#[derive(Debug, Default)]
pub(super) struct Envelope {
    /// `Null` for an id that is neither a string nor a number.
    pub id: Option<Value>,
    pub has_method: bool,
    /// It has a result or an error.
    pub has_outcome: bool,
}

impl Envelope {
    pub(super) fn of(message: &[u8]) -> Self {
        let mut scanner = Scanner::default();
        scanner.feed(message);
        scanner.finish()
    }
}

/// Reads an [`Envelope`] from a message that comes in pieces.
#[derive(Default)]
pub(super) struct Scanner {
    envelope: Envelope,
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
    /// The start of the top-level field that is being read.
    field: Vec<u8>,
}

impl Scanner {
    pub(super) fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.depth == 1 && !self.is_in_string && matches!(byte, b',' | b'}') {
                self.end_field();
            } else if self.depth > 0 && self.field.len() < MAX_FIELD {
                self.field.push(byte);
            }
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'"' => self.is_in_string = !self.is_in_string,
                _ if self.is_in_string => self.is_escaped = byte == b'\\',
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    pub(super) fn finish(mut self) -> Envelope {
        self.end_field();
        self.envelope
    }

    fn end_field(&mut self) {
        let field = std::mem::take(&mut self.field);
        let field = String::from_utf8_lossy(&field);
        let Some((key, value)) = field.split_once(':') else {
            return;
        };
        match key.trim() {
            "\"id\"" => {
                let id = serde_json::from_str::<Value>(value).ok();
                let id = id.filter(|id| id.is_string() || id.is_number());
                self.envelope.id = Some(id.unwrap_or_default());
            }
            "\"method\"" => self.envelope.has_method = true,
            "\"result\"" | "\"error\"" => self.envelope.has_outcome = true,
            _ => {}
        }
    }
}
