//! The patterns of closing lines. They need no compiling, which a hook has no time for.
//!
//! A pattern matches the start of a line. `{n}` stands for any count, `{+}` for a count above zero
//! and `{}` for any text. A space stands for any run of blanks, and a last `$` for the line's end.

pub(super) fn matches(pattern: &str, line: &str) -> bool {
    matches_bytes(pattern.as_bytes(), line.as_bytes())
}

fn matches_bytes(mut pattern: &[u8], mut line: &[u8]) -> bool {
    loop {
        let (taken, rest) = match pattern {
            [] => return true,
            [b'$'] => return line.is_empty(),
            [b'{', b'}', rest @ ..] => return matches_further_on(rest, line),
            [b'{', kind, b'}', rest @ ..] => (count_length(line, *kind == b'+'), rest),
            [b' ', rest @ ..] => (line.len() - line.trim_ascii_start().len(), rest),
            [byte, rest @ ..] => (usize::from(line.first() == Some(byte)), rest),
        };
        if taken == 0 {
            return false;
        }
        pattern = rest;
        line = &line[taken..];
    }
}

fn matches_further_on(pattern: &[u8], line: &[u8]) -> bool {
    (0..=line.len()).any(|skipped| matches_bytes(pattern, &line[skipped..]))
}

/// The length of the count that `line` starts with, or 0 if it has none that will do.
fn count_length(line: &[u8], must_be_positive: bool) -> usize {
    let length = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if must_be_positive && line[..length].iter().all(|digit| *digit == b'0') {
        return 0;
    }
    length
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn counts_blanks_and_ends_are_told_apart() {
        for (pattern, line, expected) in [
            ("Failed: {+},", "Failed:     10, Passed: 0", true),
            ("Failed: {+},", "Failed: 0, Passed: 10", false),
            ("Failed: {n},", "Failed: 0, Passed: 10", true),
            ("{+} error{} found$", "2 errors found", true),
            ("{+} error{} found$", "2 errors found before", false),
            ("OK", "not OK", false),
        ] {
            assert_eq!(matches(pattern, line), expected, "{pattern} in {line}");
        }
    }
}
