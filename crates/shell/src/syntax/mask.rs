//! Hides the words that the PowerShell grammar misreads, such as `./gradlew` and `body="a b"`.
//!
//! The masked line has the same length, so places in its tree are places in the real line.

/// `line` with plain letters in the place of each such word, and of each hash table.
pub(super) fn masked(line: &str) -> String {
    let bytes = line.as_bytes();
    let mut masked = String::with_capacity(line.len());
    let mut start = 0;
    while start < bytes.len() {
        let rest = &line[start..];
        let starts_word = start == 0 || b" \t\n;|&({".contains(&bytes[start - 1]);
        let length = token_length(rest, starts_word);
        let token = &rest[..length];
        if token.starts_with("@{") {
            masked.push('$');
            masked.push_str(&"x".repeat(length - 1));
        } else if starts_word && is_misread(token) {
            masked.push_str(&"x".repeat(length));
        } else {
            masked.push_str(token);
        }
        start += length;
    }
    masked
}

fn is_misread(word: &str) -> bool {
    let has_letter = || word.contains(|c: char| c.is_ascii_alphabetic());
    match word.as_bytes() {
        [b'.', b'/', ..] | [b'.', b'.', b'/', ..] | [b'/', _, ..] => has_letter(),
        [b'@', next, ..] => next.is_ascii_alphabetic() && word.contains('/'),
        [b'-', ..] => word.contains(['"', '\'', '.']) && has_letter(),
        [first, ..] if first.is_ascii_digit() => word.contains(',') && has_letter(),
        [first, ..] => first.is_ascii_alphabetic() && word.contains(['"', '\'']),
        [] => false,
    }
}

/// The length of the string, comment, table, word or single character that `rest` starts with.
fn token_length(rest: &str, starts_word: bool) -> usize {
    let through = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
    match rest.as_bytes() {
        [b'@', b'\'', ..] => through("\n'@"),
        [b'@', b'"', ..] => through("\n\"@"),
        [b'@', b'{', ..] => table_length(rest.as_bytes()),
        [b'<', b'#', ..] => through("#>"),
        [b'#', ..] if starts_word => through("\n"),
        [b'\'' | b'"', ..] => string_length(rest.as_bytes()),
        [first, ..]
            if starts_word && (first.is_ascii_alphanumeric() || b"./-@".contains(first)) =>
        {
            word_length(rest.as_bytes())
        }
        _ => rest.ceil_char_boundary(1),
    }
}

fn string_length(rest: &[u8]) -> usize {
    let mut at = 1;
    while at < rest.len() && rest[at] != rest[0] {
        let escapes = rest[at] == b'`' && rest[0] == b'"';
        at += 1 + usize::from(escapes);
    }
    rest.len().min(at + 1)
}

fn word_length(rest: &[u8]) -> usize {
    let mut at = 0;
    loop {
        match rest[at..] {
            [] | [b'@', b'{', ..] => return at,
            [byte, ..] if b" \t\r\n;|&(){}>`".contains(&byte) => return at,
            [b'\'' | b'"', ..] => at += string_length(&rest[at..]),
            _ => at += 1,
        }
    }
}

fn table_length(rest: &[u8]) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while at < rest.len() {
        match rest[at] {
            b'\'' | b'"' => at += string_length(&rest[at..]) - 1,
            b'{' => depth += 1,
            b'}' if depth == 1 => return at + 1,
            b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    at
}

#[cfg(test)]
mod tests {
    use super::masked;

    #[test]
    fn only_misread_words_are_masked() {
        for (line, expected) in [
            ("./a b='é; c' 2>&1", "xxx xxxxxxxxx 2>&1"),
            ("select a,@{n='}'}", "select a,$xxxxxxx"),
            ("echo \"./a `\" ./é\" -5 / 2", "echo \"./a `\" ./é\" -5 / 2"),
            ("a \"open`", "a \"open`"),
        ] {
            assert_eq!(masked(line), expected);
        }
    }
}
