//! Bytes as editors save them, to text and back.

use std::collections::{HashMap, VecDeque};
use std::io;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved, so that an edit can be saved the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_byte_order_mark: bool,
}

impl Default for Encoding {
    fn default() -> Self {
        Self {
            charset: UTF_8,
            has_byte_order_mark: false,
        }
    }
}

impl Encoding {
    /// Decodes UTF-8, UTF-16 with a byte-order mark, or else Windows-1252. Line ends are left as they are.
    pub fn read(bytes: &[u8]) -> (String, Self) {
        let unless_marked = match std::str::from_utf8(bytes) {
            Ok(_) => UTF_8,
            Err(_) => WINDOWS_1252,
        };
        let (text, charset, _) = unless_marked.decode(bytes);
        let encoding = Self {
            charset,
            has_byte_order_mark: encoding_rs::Encoding::for_bom(bytes).is_some(),
        };
        (text.into_owned(), encoding)
    }

    /// The reverse of [`Encoding::read`]. Text that Windows-1252 cannot hold is written as UTF-8.
    pub fn write(self, text: &str) -> Vec<u8> {
        let mark = if self.has_byte_order_mark {
            "\u{feff}"
        } else {
            ""
        };
        let text = format!("{mark}{text}");

        // encoding_rs follows the web's standard, which has no encoder for UTF-16.
        if self.charset == UTF_16LE {
            return text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        }
        if self.charset == UTF_16BE {
            return text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        }
        match self.charset.encode(&text) {
            (bytes, _, false) => bytes.into_owned(),
            (_, _, true) => text.into_bytes(),
        }
    }

    /// The bytes to save for `text`, which is an edit of what [`Encoding::read`] made of `old`.
    ///
    /// Fails rather than change the bytes of the rest, or make a file that could not be read back.
    pub fn rewrite(old: &[u8], text: &str) -> io::Result<Vec<u8>> {
        let refuse = |why: &str| Err(io::Error::other(format!("{why}; it was left as it is")));
        let (old_text, encoding) = Self::read(old);
        // UTF-16 without a byte-order mark reads as text with a zero after each letter.
        if old_text.contains('\0') || encoding.write(&old_text) != old {
            return refuse("it holds bytes that are not text, so save it as UTF-8 first");
        }

        let new = encoding.write(text);
        if new.len() as u64 > crate::MAX_DOCUMENT {
            return refuse("it would be larger than the limit of 16 MiB");
        }
        let beyond_ascii = |bytes: &[u8]| bytes.iter().filter(|byte| !byte.is_ascii()).count();
        let is_mixed = encoding.charset == WINDOWS_1252
            && old.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
        if is_mixed && beyond_ascii(&new) > beyond_ascii(old) {
            return refuse("it mixes UTF-8 with another encoding, so save it as UTF-8 first");
        }
        let (read_back, new_encoding) = Self::read(&new);
        if read_back != text || (new_encoding != encoding && !text.is_ascii()) {
            return refuse("its encoding cannot hold the new text, so save it as UTF-8 first");
        }
        Ok(new)
    }
}

/// `new`, in which each line that `old` has too ends as it does there. The others end in CRLF if
/// any line of `old` does. For editors that do not keep line ends.
pub fn with_line_ends_of(old: &str, new: &str) -> String {
    let usual = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let mut ends: HashMap<&str, VecDeque<&str>> = HashMap::new();
    for (line, whole) in old.lines().zip(old.split_inclusive('\n')) {
        if whole.ends_with('\n') {
            ends.entry(line)
                .or_default()
                .push_back(&whole[line.len()..]);
        }
    }

    let mut out = String::with_capacity(new.len());
    for (line, whole) in new.lines().zip(new.split_inclusive('\n')) {
        out.push_str(line);
        if whole.ends_with('\n') {
            let own = ends.get_mut(line).and_then(VecDeque::pop_front);
            out.push_str(own.unwrap_or(usual));
        }
    }
    out
}

/// The text of a saved file, with no byte-order mark and LF line ends.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _) = Encoding::read(bytes);
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_the_same_and_is_written_back_unchanged() {
        let saved: [&[u8]; 5] = [
            b"\xc3\xa9\n",
            b"\xef\xbb\xbf\xc3\xa9\r\n",
            b"\xff\xfe\xe9\0\r\0\n\0",
            b"\xfe\xff\0\xe9\0\n",
            b"\xe9\r",
        ];
        for bytes in saved {
            assert_eq!(decode(bytes), "é\n");
            let (text, encoding) = Encoding::read(bytes);
            assert_eq!(encoding.write(&text), bytes);
        }
    }

    #[test]
    fn a_rewrite_keeps_the_old_bytes_or_is_refused() {
        let append =
            |old: &[u8], more: &str| Encoding::rewrite(old, &(Encoding::read(old).0 + more)).ok();
        assert_eq!(append(b"\xe9\n", "à").unwrap(), b"\xe9\n\xe0");
        assert_eq!(append(b"\xc3\xa9\x81", "a").unwrap(), b"\xc3\xa9\x81a");
        assert_eq!(append(b"\xe9\n", "好"), None);
        assert_eq!(append(b"\xc3\xa9 \xef ", "é"), None);
        assert_eq!(append(b"\xef\xbb\xbf\xe9", "a"), None);
        assert_eq!(append(b"\xff\xfe\x00\xd8a\0", "a"), None);
        assert_eq!(append(b"a\0\n\0", "a"), None);
    }

    #[test]
    fn mixed_line_ends_survive_an_edit() {
        assert_eq!(with_line_ends_of("a\r\nb\n", "a\nc\nb\n"), "a\r\nc\r\nb\n");
    }

    #[test]
    fn text_that_the_old_charset_cannot_hold_is_saved_as_utf8() {
        let (_, windows) = Encoding::read(b"\xe9");
        assert_eq!(windows.write("é好"), "é好".as_bytes());
    }
}
