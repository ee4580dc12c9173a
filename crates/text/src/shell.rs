//! Quotes words for a shell, in ways that redaction cannot undo.
//!
//! Redacting quoted text may remove a quote, and what it enclosed is then run. A command that is
//! printed by itself is therefore a [`CommandLine`], and one in a document is a [`Suggestion`]. Neither
//! is cleaned again. One within a text that is still to be cleaned or cut takes its words from
//! [`shell_word`], which leaves nothing in them that a shell would act on.

use std::fmt::Write as _;
use std::io;

/// The most bytes of a suggested word, which is the length of the longest path.
const LONGEST_WORD: usize = 4_096;

/// A command for a POSIX shell, whose words were cleaned and then quoted.
///
/// It is neither a string nor `Display`, so it can be written out and nothing else.
pub struct CommandLine(String);

impl CommandLine {
    /// The command that has these words, which are not yet quoted.
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let words: Vec<_> = words.into_iter().map(cleaned_and_quoted).collect();
        Self(words.join(" "))
    }

    /// This command and, if it succeeds, `next`.
    #[must_use]
    pub fn and(self, next: &Self) -> Self {
        Self(format!("{} && {}", self.0, next.0))
    }

    /// Writes the command and a line end.
    pub fn write_to(&self, out: &mut impl io::Write) -> io::Result<()> {
        writeln!(out, "{}", self.0)
    }
}

/// A command that a document suggests. Its words are cleaned as they are added, and quoted only
/// when it is printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion(Vec<String>);

impl Suggestion {
    /// A command that starts with `own`: plain words of ours, with spaces between them.
    pub fn new(own: &str) -> Self {
        Self(Vec::new()).then(own)
    }

    /// This command, followed by more plain words of ours.
    #[must_use]
    pub fn then(mut self, own: &str) -> Self {
        self.0.extend(own.split(' ').map(str::to_owned));
        self
    }

    /// This command, followed by one word that may hold anything.
    #[must_use]
    pub fn word(mut self, text: &str) -> Self {
        self.0
            .push(crate::Clean::new(text).start(LONGEST_WORD).into());
        self
    }

    /// The command in POSIX quotes, to be printed as it is.
    pub fn quoted(&self) -> String {
        let words: Vec<_> = self.0.iter().map(|word| posix_word(word)).collect();
        words.join(" ")
    }

    /// The command for a text that will be cleaned again, spelt as [`shell_word`] spells it.
    pub fn armoured(&self) -> String {
        let words: Vec<_> = self.0.iter().map(|word| armoured_word(word)).collect();
        words.join(" ")
    }
}

/// A word that could end its line or its code span, or open a host's tag, is armoured all the same.
fn posix_word(word: &str) -> String {
    if word.contains(is_syntax) && !word.contains(['\n', '\t', '`', '<', '\\']) {
        quoted(word)
    } else {
        armoured_word(word)
    }
}

fn cleaned_and_quoted(word: &str) -> String {
    quoted(&crate::defuse_host_tags(&crate::clean(word)))
}

/// The path of our own program as one word, for a script or a setting that is written to a file.
/// It is not redacted, since it has to run.
pub fn program_word(path: &str) -> String {
    quoted(path)
}

fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    let mut out = String::from("'");
    let mut chars = word.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, chars.peek()) {
            ('\'', _) => out.push_str(r"'\''"),
            // Within single quotes, fish takes such a backslash for an escape.
            ('\\', None | Some('\\' | '\'')) => out.push_str(r"'\\'"),
            _ => out.push(c),
        }
    }
    out + "'"
}

/// `text`, cleaned, as one word of a command that we suggest within other text.
///
/// Characters that could run something are spelt by their codes, as in `$'R\x26D'`. So the word is
/// harmless even if it loses its quotes, and it cannot end a code span or a line.
pub fn shell_word(text: &str) -> String {
    armoured_word(&crate::Clean::new(text).start(LONGEST_WORD))
}

fn armoured_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-:@+,=".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    if !word.contains(is_syntax) {
        return format!("'{word}'");
    }
    let mut out = String::from("$'");
    for c in word.chars() {
        if is_syntax(c) || c == '\\' {
            let _ = write!(out, r"\x{:02x}", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out + "'"
}

/// Whether `c`, outside quotes, could start a command, redirect one or open a quotation.
fn is_syntax(c: char) -> bool {
    ";&|<>()$`'\"!\n\t".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(words: &[&str]) -> String {
        let mut out = Vec::new();
        let command = CommandLine::new(words.iter().copied());
        command.write_to(&mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_command_is_redacted_word_by_word_and_then_quoted() {
        assert_eq!(
            line(&[
                "say",
                "DB_PASSWORD=hunter2",
                "it's  two\nlines",
                r"a\b\",
                ""
            ]),
            "say 'DB_PASSWORD=[REDACTED]' 'it'\\''s  two\nlines' 'a\\b'\\\\'' ''\n"
        );
    }

    #[test]
    fn a_suggested_word_holds_no_syntax_between_its_quotes() {
        for (text, word) in [
            ("/srv/café", "/srv/café"),
            ("my  ferry", "'my  ferry'"),
            ("", "''"),
            ("R&D's", r"$'R\x26D\x27s'"),
            ("`a`\n$(b)\\", r"$'\x60a\x60\x0a\x24\x28b\x29\x5c'"),
        ] {
            assert_eq!(shell_word(text), word);
        }
    }
}
