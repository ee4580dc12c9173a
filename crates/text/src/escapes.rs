//! Removes whatever a terminal would act on, and whatever a model would read but a person not see.

use std::borrow::Cow;

use anstyle_parse::state::{State, state_change};

fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t') || is_line_separator(c) || is_invisible(c)
}

fn is_line_separator(c: char) -> bool {
    matches!(c, '\u{2028}' | '\u{2029}')
}

/// Unicode's default-ignorable code points, which include the direction overrides and the tag
/// characters, and its annotation marks.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}'
            | '\u{34f}'
            | '\u{61c}'
            | '\u{115f}'..='\u{1160}'
            | '\u{17b4}'..='\u{17b5}'
            | '\u{180b}'..='\u{180f}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{2800}'
            | '\u{3164}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
            | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffb}'
            | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}'
    )
}

/// Whether the invisible `c` shapes the character before it, as in an emoji or a Persian word.
/// A run of them shapes nothing, and could spell a message.
fn shapes_a_character(before: &str, c: char, after: &str) -> bool {
    const EMOJI_STYLE: char = '\u{fe0f}';
    const KEYCAP: char = '\u{20e3}';
    let Some(last) = before.chars().next_back() else {
        return false;
    };
    let can_be_shaped = !last.is_ascii() && !is_invisible(last);
    match c {
        '\u{200c}' | '\u{200d}' => can_be_shaped || last == EMOJI_STYLE,
        '\u{fe0e}' | EMOJI_STYLE => can_be_shaped || after.starts_with(KEYCAP),
        _ => false,
    }
}

/// Drops escape sequences, control characters and invisible ones. A carriage return ends a line.
/// Unicode's own line separators become spaces, since code that splits lines does not see them.
pub(crate) fn strip(text: &str) -> Cow<'_, str> {
    let plain = |byte: u8| (0x20..0x7f).contains(&byte) | (byte == b'\n') | (byte == b'\t');
    if text.bytes().fold(true, |all, byte| all & plain(byte)) || !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }

    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((at, control)) = rest.char_indices().find(|(_, c)| is_unsafe(*c)) {
        out.push_str(&rest[..at]);
        rest = &rest[at + control.len_utf8()..];
        match control {
            '\x1b' => rest = after_sequence(State::Escape, rest),
            '\u{9b}' => rest = after_sequence(State::CsiEntry, rest),
            '\u{9d}' => rest = after_sequence(State::OscString, rest),
            '\r' if !rest.starts_with('\n') => out.push('\n'),
            _ if is_line_separator(control) => out.push(' '),
            _ if shapes_a_character(&out, control, rest) => out.push(control),
            _ => {}
        }
    }
    Cow::Owned(out + rest)
}

/// What follows the sequence that `text` is in the middle of, by the state table of a terminal.
///
/// A terminal waits for the end of a broken sequence, and so does `anstream::adapter::strip_str`,
/// which hides all the text after a title that was cut short. Here a sequence also ends at the
/// first character that cannot belong to it, such as a line end.
fn after_sequence(mut state: State, text: &str) -> &str {
    for (at, c) in text.char_indices() {
        if c.is_control() || (!c.is_ascii() && !holds_free_text(state)) {
            return &text[at..];
        }
        if !c.is_ascii() {
            continue;
        }
        match state_change(state, c as u8).0 {
            State::Ground => return &text[at + 1..],
            // The table's word for no change of state.
            State::Anywhere => {}
            next => state = next,
        }
    }
    ""
}

/// Whether the sequence is a string, such as a window's title or a link, which may be in any script.
fn holds_free_text(state: State) -> bool {
    !matches!(
        state,
        State::Escape
            | State::EscapeIntermediate
            | State::CsiEntry
            | State::CsiParam
            | State::CsiIntermediate
            | State::CsiIgnore
    )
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

    #[test]
    fn invisible_characters_go_unless_they_shape_a_visible_one() {
        for (text, kept) in [
            ("a\u{e0048}\u{e0101}\u{200b}\u{2062}\u{ad}b", "ab"),
            ("a\u{200d}\u{fe0f}\u{200c}b", "ab"),
            ("é\u{200c}\u{200d}\u{200c}\u{fe01}", "é\u{200c}"),
            ("a\u{2028}b\u{2029}c\u{85}d", "a b cd"),
        ] {
            assert_eq!(strip(text), kept, "{text:?}");
        }
        for text in ["❤\u{fe0f}\u{200d}🔥", "1\u{fe0f}\u{20e3}", "می\u{200c}روم"] {
            assert_eq!(strip(text), text);
        }
    }

    #[test]
    fn a_broken_sequence_hides_no_later_text() {
        for (text, kept) in [
            ("\x1b好 a", "好 a"),
            ("\x1b[1;好 a", "好 a"),
            ("\x1b[31\nnext", "\nnext"),
            ("\x1b]0;标题\x07a", "a"),
            ("\x1bPq好\n\x1b_open\nb", "\n\nb"),
            ("\u{9b}31ma\u{9d}title\u{9c}b", "ab"),
            ("a\x1b", "a"),
        ] {
            assert_eq!(strip(text), kept, "{text:?}");
        }
    }
}
