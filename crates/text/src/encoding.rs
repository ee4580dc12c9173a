//! Bytes as editors save them, to text and back.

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
    fn text_that_the_old_charset_cannot_hold_is_saved_as_utf8() {
        let (_, windows) = Encoding::read(b"\xe9");
        assert_eq!(windows.write("é好"), "é好".as_bytes());
    }
}
