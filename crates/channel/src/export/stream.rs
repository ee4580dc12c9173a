//! Walks a JSON text of any size, holding one value at a time.
//!
//! A serde deserializer would buffer a string of any length, and stop for good at the first value it dislikes.

use std::io::{self, BufRead, Read};

use ctx_text::json::Json;

/// The largest message, or other single value.
const MAX_VALUE: usize = 4 << 20;

pub(super) struct Stream<'a> {
    input: Box<dyn BufRead + 'a>,
    value: Vec<u8>,
    /// Of the next byte, from 1.
    pub line: usize,
    /// The values that were too large or not JSON.
    pub damaged: usize,
}

fn ended() -> io::Error {
    io::Error::other("it ends in the middle")
}

/// Telegram Desktop writes a control character as `\x0C`, which JSON does not allow.
fn with_json_escapes(text: String) -> String {
    if !text.contains(r"\x") {
        return text;
    }
    let pieces = text.split(r"\\").map(|piece| piece.replace(r"\x", r"\u00"));
    pieces.collect::<Vec<_>>().join(r"\\")
}

/// Follows quotes and brackets to the end of a value.
#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    /// Where in `bytes` the value ends, if it does.
    fn end(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < bytes.len() {
            if self.in_string && !self.escaped {
                at += memchr::memchr2(b'"', b'\\', &bytes[at..])?;
            }
            let byte = bytes[at];
            at += 1;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'\\' if self.in_string => self.escaped = true,
                b'"' => self.in_string = !self.in_string,
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' | b',' if self.depth == 0 => return Some(at - 1),
                b'}' | b']' => self.depth -= 1,
                _ => continue,
            }
            if self.depth == 0 && !self.in_string {
                return Some(at);
            }
        }
        None
    }
}

impl<'a> Stream<'a> {
    pub(super) fn new(input: impl BufRead + 'a) -> Self {
        Self {
            input: Box::new(input),
            value: Vec::new(),
            line: 1,
            damaged: 0,
        }
    }

    /// The next byte that is no white space, comma or colon. Those are not checked.
    pub(super) fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.input.fill_buf()?.first().copied() {
                Some(byte) if byte.is_ascii_whitespace() || byte == b',' || byte == b':' => {
                    self.line += usize::from(byte == b'\n');
                    self.input.consume(1);
                }
                next => return Ok(next),
            }
        }
    }

    /// Goes into the next value if it starts with `bracket`, and otherwise passes over it.
    pub(super) fn enter(&mut self, bracket: u8) -> io::Result<bool> {
        let is_there = self.peek()? == Some(bracket);
        if is_there {
            self.input.consume(1);
        } else {
            self.skip()?;
        }
        Ok(is_there)
    }

    /// Whether the array or object goes on. If not, it is left.
    pub(super) fn has_next(&mut self) -> io::Result<bool> {
        let is_closed = matches!(self.peek()?.ok_or_else(ended)?, b']' | b'}');
        self.input.consume(usize::from(is_closed));
        Ok(!is_closed)
    }

    fn take(&mut self, room: usize) -> io::Result<()> {
        self.peek()?;
        self.value.clear();
        let mut nesting = Nesting::default();
        loop {
            let bytes = Some(self.input.fill_buf()?)
                .filter(|bytes| !bytes.is_empty())
                .ok_or_else(ended)?;
            let end = nesting.end(bytes);
            let taken = &bytes[..end.unwrap_or(bytes.len())];
            self.line += memchr::memchr_iter(b'\n', taken).count();
            self.value
                .extend(&taken[..taken.len().min(room - self.value.len())]);
            let length = taken.len();
            self.input.consume(length);
            if end.is_some() {
                return Ok(());
            }
        }
    }

    pub(super) fn skip(&mut self) -> io::Result<()> {
        self.take(0)
    }

    /// The text of the next value, which is cut if it is past the limit.
    pub(super) fn text(&mut self) -> io::Result<String> {
        self.take(MAX_VALUE)
            .map(|()| String::from_utf8_lossy(&self.value).into_owned())
    }

    /// The next key of an object; `None` at its end.
    pub(super) fn key(&mut self) -> io::Result<Option<String>> {
        Ok(if self.has_next()? {
            Some(self.text()?.trim_matches('"').to_owned())
        } else {
            None
        })
    }

    fn hand_over(&mut self, line: usize, each: &mut dyn FnMut(&Json, usize)) {
        let (text, _) = ctx_files::Encoding::read(&self.value);
        let text = with_json_escapes(text);
        match Json::parse(&text, &[]) {
            Some(record) => each(&record, line),
            None => self.damaged += usize::from(!text.trim().is_empty()),
        }
    }

    /// Calls `each` with every item of the next array, and its line.
    pub(super) fn items(&mut self, each: &mut dyn FnMut(&Json, usize)) -> io::Result<()> {
        let is_array = self.enter(b'[')?;
        while is_array && self.has_next()? {
            let line = self.line;
            self.take(MAX_VALUE)?;
            self.hand_over(line, each);
        }
        Ok(())
    }

    /// Calls `each` with every record, whether they are lines, indented one after another, or in one array.
    pub(super) fn records(&mut self, each: &mut dyn FnMut(&Json, usize)) -> io::Result<()> {
        if self.peek()? == Some(b'[')
            && self.input.fill_buf()?[1..]
                .trim_ascii_start()
                .starts_with(b"{")
        {
            return self.items(each);
        }
        while let Some(first) = self.peek()? {
            let line = self.line;
            if matches!(self.input.fill_buf()?, [b'{', b'\r' | b'\n', ..]) {
                self.take(MAX_VALUE)?;
            } else {
                self.value.clear();
                self.input
                    .by_ref()
                    .take(MAX_VALUE as u64)
                    .read_until(b'\n', &mut self.value)?;
                if !self.value.ends_with(b"\n") {
                    self.input.skip_until(b'\n')?;
                }
                self.line += 1;
            }
            // Saved output may have log lines between its records.
            if first == b'{' {
                self.hand_over(line, each);
            }
        }
        Ok(())
    }
}
