//! Bytes as editors save them, to text and back.

/// How a file was saved, so that an edit can be saved the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    charset: Charset,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Charset {
    #[default]
    Utf8,
    Marked(&'static encoding_rs::Encoding),
    Windows1252,
}

impl Encoding {
    /// Decodes UTF-8, UTF-16 with a byte-order mark, or else Windows-1252. Line ends are left as they are.
    pub fn read(bytes: &[u8]) -> (String, Self) {
        let (text, charset) = match (
            encoding_rs::Encoding::for_bom(bytes),
            std::str::from_utf8(bytes),
        ) {
            (Some((marked, _)), _) => {
                (marked.decode(bytes).0.into_owned(), Charset::Marked(marked))
            }
            (None, Ok(text)) => (text.to_owned(), Charset::Utf8),
            (None, Err(_)) => (
                encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned(),
                Charset::Windows1252,
            ),
        };
        (text, Self { charset })
    }

    /// The reverse of [`Encoding::read`]. Text that Windows-1252 cannot hold is written as UTF-8.
    pub fn write(self, text: &str) -> Vec<u8> {
        let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
        match self.charset {
            Charset::Utf8 => text.into(),
            Charset::Marked(marked) if marked == encoding_rs::UTF_16LE => {
                units().flat_map(u16::to_le_bytes).collect()
            }
            Charset::Marked(marked) if marked == encoding_rs::UTF_16BE => {
                units().flat_map(u16::to_be_bytes).collect()
            }
            Charset::Marked(_) => format!("\u{feff}{text}").into(),
            Charset::Windows1252 => match encoding_rs::WINDOWS_1252.encode(text) {
                (bytes, _, false) => bytes.into_owned(),
                _ => text.into(),
            },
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
}
