//! Splits a JSON Lines file into records, whatever damage a crash has left in it.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use ctx_text::json::{Eager, Json};

/// The longest record. Those with inline images reach about 8 MB.
const MAX_LINE: u64 = 32 << 20;
const USUAL_LINE: u64 = 1 << 20;
/// The most that a compressed transcript may unpack to.
const MAX_UNPACKED: u64 = 4 << 30;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// The lines of a file, which may be compressed.
pub(crate) struct Lines {
    input: Box<dyn BufRead>,
    /// The length of the last line, if it was lent from the buffer of `input`.
    lent: usize,
    line: Vec<u8>,
    /// Of the next line, in unpacked bytes.
    pub offset: u64,
}

/// The bytes of a file from `offset` on, unpacked if it is compressed, and whether it is.
pub(crate) fn unpacked(path: &Path, offset: u64) -> io::Result<(Box<dyn Read + Send>, bool)> {
    let mut file = ctx_files::open(path)?;
    let mut magic = [0; 4];
    if file.read_exact(&mut magic).is_ok() && magic == ZSTD_MAGIC {
        file.rewind()?;
        let mut input = zstd::Decoder::new(file)?.take(MAX_UNPACKED);
        io::copy(&mut input.by_ref().take(offset), &mut io::sink())?;
        return Ok((Box::new(input), true));
    }
    file.seek(SeekFrom::Start(offset))?;
    Ok((Box::new(file), false))
}

/// The unpacked length of a file. A compressed one counts as far as it can be unpacked.
pub(crate) fn length(path: &Path) -> io::Result<u64> {
    match unpacked(path, 0)? {
        (_, false) => Ok(path.metadata()?.len()),
        (input, true) => {
            let mut counted = input.take(u64::MAX);
            let _ = io::copy(&mut counted, &mut io::sink());
            match u64::MAX - counted.limit() {
                MAX_UNPACKED.. => Err(io::Error::other("unpacks to more than the limit of 4 GiB")),
                length => Ok(length),
            }
        }
    }
}

pub(crate) struct Line<'a> {
    pub bytes: &'a [u8],
    /// False for a last line that may still be being written.
    pub ended: bool,
}

impl Lines {
    pub(crate) fn open(path: &Path, offset: u64, buffer: usize) -> io::Result<Self> {
        Ok(Self::new(
            BufReader::with_capacity(buffer, unpacked(path, offset)?.0),
            offset,
        ))
    }

    fn new(input: impl BufRead + 'static, offset: u64) -> Self {
        Self {
            input: Box::new(input),
            lent: 0,
            line: Vec::new(),
            offset,
        }
    }

    /// Passes over the rest of a line, of any length.
    pub(crate) fn skip(&mut self) -> io::Result<()> {
        self.input.consume(std::mem::take(&mut self.lent));
        self.offset += self.input.skip_until(b'\n')? as u64;
        Ok(())
    }

    /// The next line. One past the size limit is skipped and comes back as a line that cannot be parsed.
    pub(crate) fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let is_first = self.offset == 0;
        self.input.consume(std::mem::take(&mut self.lent));
        if !is_first && let Some(end) = memchr::memchr(b'\n', self.input.fill_buf()?) {
            self.lent = end + 1;
            self.offset += self.lent as u64;
            return Ok(Some(Line {
                bytes: &self.input.fill_buf()?[..=end],
                ended: true,
            }));
        }
        self.line.clear();
        if !is_first {
            // Only the pages that are used cost anything, and growing would touch twice as many.
            self.line.reserve(USUAL_LINE as usize);
        }
        self.offset += self
            .input
            .by_ref()
            .take(USUAL_LINE)
            .read_until(b'\n', &mut self.line)? as u64;
        if self.line.len() as u64 == USUAL_LINE && !self.line.ends_with(b"\n") {
            // Growing by doubling would hold several copies of it.
            self.line.reserve_exact((MAX_LINE - USUAL_LINE) as usize);
            self.offset += self
                .input
                .by_ref()
                .take(MAX_LINE - USUAL_LINE)
                .read_until(b'\n', &mut self.line)? as u64;
        }
        if is_first
            && self
                .line
                .strip_prefix(b"\xef\xbb\xbf")
                .unwrap_or(&self.line)
                .trim_ascii()
                == b"{"
        {
            // One indented JSON document is one record.
            self.offset += self
                .input
                .by_ref()
                .take(2 * MAX_LINE)
                .read_to_end(&mut self.line)? as u64;
            return Ok(Some(Line {
                bytes: &self.line,
                ended: true,
            }));
        }
        let ended = self.line.ends_with(b"\n");
        if !ended && self.line.len() as u64 == MAX_LINE {
            self.skip()?;
            return Ok(Some(Line {
                bytes: b"too long",
                ended: true,
            }));
        }
        Ok((!self.line.is_empty()).then_some(Line {
            bytes: &self.line,
            ended,
        }))
    }
}

/// Calls `each` for every record in a line. Returns false if part of the line was lost.
pub(crate) fn records(line: &[u8], eager: Eager, each: &mut dyn FnMut(&Json)) -> bool {
    let text =
        simdutf8::basic::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Into::into);
    let text = text.trim_start_matches('\u{feff}').trim_ascii();
    if text.is_empty() || record(text, eager, each) {
        return true;
    }
    // A crash leaves NUL bytes, or half a record with the next one appended to it.
    let mut whole = !text.contains('\0');
    for mut rest in text
        .split('\0')
        .map(str::trim)
        .filter(|piece| !piece.is_empty())
    {
        let mut objects = Vec::new();
        while let Some(start) = last_object(rest.as_bytes()) {
            objects.push(&rest[start..]);
            rest = rest[..start].trim_end();
        }
        whole &= rest.is_empty();
        for object in objects.into_iter().rev() {
            whole &= record(object, eager, each);
        }
    }
    whole
}

/// Whether `line` is one whole JSON object.
pub(crate) fn is_whole(line: &[u8]) -> bool {
    record(String::from_utf8_lossy(line).trim(), &[], &mut |_| {})
}

fn record(text: &str, eager: Eager, each: &mut dyn FnMut(&Json)) -> bool {
    text.starts_with('{')
        && Json::parse(text, eager)
            .inspect(|json| each(json))
            .is_some()
}

/// Where the object that ends `text` starts, found by matching braces backwards.
fn last_object(text: &[u8]) -> Option<usize> {
    let (mut depth, mut in_string) = (0_usize, false);
    for (at, byte) in text
        .iter()
        .enumerate()
        .rev()
        .filter(|_| text.ends_with(b"}"))
    {
        match byte {
            b'"' if text[..at]
                .iter()
                .rev()
                .take_while(|byte| **byte == b'\\')
                .count()
                % 2
                == 0 =>
            {
                in_string = !in_string;
            }
            b'}' if !in_string => depth += 1,
            b'{' if !in_string && depth <= 1 => return Some(at),
            b'{' if !in_string => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    fn salvage(line: &[u8]) -> (Vec<String>, bool) {
        let mut found = Vec::new();
        let whole = super::records(line, &[&["a"]], &mut |json| {
            found.extend(json.get("a").string());
        });
        (found, whole)
    }

    /// https://github.com/anthropics/claude-code/issues/52387 and /49876
    #[test]
    fn a_whole_record_after_a_torn_one_or_nul_bytes_is_kept() {
        assert_eq!(
            salvage(br#"{"a":"to{"a":"kept \"}\\","b":{}}"#),
            (vec!["kept \"}\\".to_owned()], false)
        );
        assert_eq!(
            salvage(b"{\"a\":\"1\"}\0\0\0{\"a\":\"2\"}"),
            (vec!["1".to_owned(), "2".to_owned()], false)
        );
        assert_eq!(
            salvage(br#"{"a":"1"}{"a":"2"}"#),
            (vec!["1".to_owned(), "2".to_owned()], true)
        );
    }

    /// https://github.com/delexw/claude-code-trace/issues/85
    #[test]
    fn half_an_emoji_and_bad_bytes_are_replaced() {
        assert_eq!(
            salvage(b"{\"a\":\"x\\ud83d \\ud83d\\ude42 \xff\"}"),
            (vec!["x\u{fffd} 🙂 \u{fffd}".to_owned()], true)
        );
    }
}
