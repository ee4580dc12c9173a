//! Removes whatever a terminal would act on.

use std::borrow::Cow;

fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Drops escape sequences, control characters and direction overrides. A carriage return ends a line.
pub(crate) fn strip(text: &str) -> Cow<'_, str> {
    let plain = |byte: u8| (0x20..0x7f).contains(&byte) | (byte == b'\n') | (byte == b'\t');
    if text.bytes().fold(true, |all, byte| all & plain(byte)) || !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let introducer = match c {
            '\x1b' => chars.next_if(|next| (' '..='~').contains(next)),
            '\u{9b}' => Some('['),
            '\u{9d}' => Some(']'),
            _ => None,
        };
        match introducer {
            Some('[') => {
                while chars.next_if(|next| (' '..='?').contains(next)).is_some() {}
                chars.next_if(|next| ('@'..='~').contains(next));
            }
            // An unterminated string ends with its line, so that it cannot hide the rest of the text.
            Some(']' | 'P' | 'X' | '^' | '_') => {
                while chars.next_if(|next| !next.is_control()).is_some() {}
            }
            Some(' '..='/') => drop(chars.next_if(char::is_ascii_graphic)),
            Some(_) => {}
            None if c == '\r' && chars.peek() != Some(&'\n') => out.push('\n'),
            None if is_unsafe(c) => {}
            None => out.push(c),
        }
    }
    Cow::Owned(out)
}

#[cfg(test)]
mod tests {
    use super::strip;

    #[test]
    fn sequences_go_and_text_stays() {
        assert_eq!(
            strip("\x1b[1;31mred\x1b[0m \x1b]0;title\x07é\x1b]8;;u\x1b\\x\x1b(B\u{202e}\0"),
            "red éx"
        );
        assert_eq!(strip("a\r\nb\rc\x1b]never closed\nd"), "a\nb\nc\nd");
    }
}
