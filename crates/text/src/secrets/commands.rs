//! Passwords on the command lines of common programs.
//!
//! `programs` says where each one takes its password. This file splits the text around a program's
//! name into words, and needs no shell parser because that text may be prose or half a command.

use std::ops::Range;

use super::programs::{PROGRAMS, Place, Program};
use super::values::{is_made_up, is_ordinary, is_placeholder};
use super::{Secret, range_in};

/// A command is read for at most this many bytes, so that many names in a row cost linear time.
const MAX_COMMAND: usize = 1_000;
/// After one of these words, the text is a sentence or another program's arguments.
const ENDS_ARGUMENTS: &[&str] = &[
    "the", "with", "and", "is", "of", "or", "but", "ssh", "scp", "sftp", "rsync",
];

/// The length of the word that `text` starts with. Spaces between quotes belong to it.
fn word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(byte) = bytes.get(at) {
        match byte {
            b' ' | b'\t' | b'\r' | b'\n' | b'|' | b';' | b'`' => break,
            b'&' if bytes.get(at + 1).is_none_or(|next| b"& ".contains(next)) => break,
            b'"' | b'\'' => {
                let rest = &bytes[at + 1..];
                let end = memchr::memchr2(*byte, b'\n', rest).filter(|end| rest[*end] == *byte);
                // A quote with no partner closes a string that holds the whole command.
                let Some(end) = end else { break };
                at += end + 2;
            }
            _ => at += 1,
        }
    }
    at
}

/// The words of `text` from `start` to the end of that command.
fn words(text: &str, mut start: usize) -> Vec<&str> {
    let limit = start + MAX_COMMAND;
    let mut words = Vec::new();
    while start < limit {
        let rest = &text[start..text.floor_char_boundary(start + MAX_COMMAND)];
        let gaps = [" ", "\t", "\\\n", "\\\r\n"];
        if let Some(gap) = gaps.iter().find(|gap| rest.starts_with(**gap)) {
            start += gap.len();
            continue;
        }
        let word = &rest[..word_length(rest)];
        if word.is_empty() || (words.last().is_none_or(is_no_option) && ends_arguments(word)) {
            break;
        }
        words.push(word);
        start += word.len();
    }
    words
}

fn is_no_option(word: &&str) -> bool {
    !word.starts_with('-')
}

fn ends_arguments(word: &str) -> bool {
    ENDS_ARGUMENTS.contains(&word)
}

fn unquoted(word: &str) -> &str {
    let word = word.strip_prefix("$'").unwrap_or(word);
    for quote in ["\\\"", "\"", "'"] {
        if word.starts_with(quote) || word.ends_with(quote) {
            let word = word.strip_prefix(quote).unwrap_or(word);
            return word.strip_suffix(quote).unwrap_or(word);
        }
    }
    word
}

/// Whether `word` is the short `option`, alone or last in a group such as `-rP`.
fn is_or_ends_group(word: &str, option: &str) -> bool {
    const LONGEST_GROUP: usize = 4;
    let is_group = word.len() <= LONGEST_GROUP
        && word.starts_with('-')
        && word.bytes().skip(1).all(|byte| byte.is_ascii_alphabetic());
    word == option || (is_group && option.len() == 2 && word.ends_with(&option[1..]))
}

/// The values that `words` give to any of `options`, in the same word or the next.
fn values<'a>(words: &[&'a str], options: &str) -> Vec<&'a str> {
    let mut values = Vec::new();
    for option in options.split(' ') {
        for (place, word) in words.iter().enumerate() {
            if is_or_ends_group(word, option) {
                values.extend(words.get(place + 1).copied().filter(is_no_option));
            } else if let Some(rest) = word.strip_prefix(option) {
                let joined = (option.len() == 2).then_some(rest);
                values.extend(rest.strip_prefix('=').or(joined));
            }
        }
    }
    values
}

/// What `echo` or `printf` prints into a pipe that `before` ends with.
fn piped(before: &str) -> Option<&str> {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_COMMAND))..];
    let (source, between) = before.rsplit_once('|')?;
    if between.split_whitespace().any(|word| word != "sudo") {
        return None;
    }
    let Some(start) = source.rfind("echo ").max(source.rfind("printf ")) else {
        return lone_string(source);
    };
    let word = words(source, start).into_iter().skip(1).last()?;
    let rest = &source[range_in(source, word).end..];
    let is_last = rest.trim_matches([' ', '\\', '\n']).is_empty();
    is_last.then(|| unquoted(word).trim_end_matches("\\n"))
}

/// The string that `source` ends with, if it is a whole statement, which PowerShell then prints.
fn lone_string(source: &str) -> Option<&str> {
    let source = source.trim_end();
    let quote = source.chars().next_back().filter(|c| "'\"".contains(*c))?;
    let (before, text) = source.strip_suffix(quote)?.rsplit_once(quote)?;
    let before = before.trim_end_matches(' ');
    (before.is_empty() || before.ends_with(['=', '(', ';', '\n', '`'])).then_some(text)
}

/// What a command reads as its input, from a pipe or a here-string.
fn input<'a>(before: &'a str, words: &[&'a str]) -> Option<&'a str> {
    let mut from_sign = words.iter().skip_while(|word| !word.starts_with("<<<"));
    match from_sign.next() {
        Some(&"<<<") => from_sign.next().copied(),
        Some(word) => word.strip_prefix("<<<"),
        None => piped(before),
    }
}

impl Program {
    /// The passwords in a command of this program, given its arguments and the text before it.
    fn passwords<'a>(&self, before: &'a str, words: &[&'a str]) -> Vec<&'a str> {
        let is_needed = |word: &&str| {
            let mut needed = self.needs.split(' ');
            needed.any(|need| *word == need || is_in_group(word, need))
        };
        let own = if self.runs_another {
            leading_options(words)
        } else {
            words
        };
        if !self.needs.is_empty() && !own.iter().any(is_needed) {
            return Vec::new();
        }
        let operands = words.iter().copied().filter(is_no_option);
        let found = match self.place {
            Place::Value(options) => values(words, options),
            Place::Joined(option) => words
                .iter()
                .filter_map(|word| word.strip_prefix(option))
                .collect(),
            Place::Operand(place) => operands.skip(place).take(1).collect(),
            Place::After(start, place) => {
                let later = operands
                    .skip_while(|word| !unquoted(word).starts_with(start))
                    .skip(1);
                let plain = later
                    .filter(|word| !word.starts_with('/') && *word != "*" && !word.contains('>'));
                plain.skip(place).take(1).collect()
            }
            Place::LastOperand => {
                let own = operands.take_while(|word| !word.contains('>'));
                own.skip(1).last().into_iter().collect()
            }
            Place::Input => input(before, words).into_iter().collect(),
        };
        let passwords = found.into_iter().filter_map(|it| self.password_in(it));
        passwords.collect()
    }

    fn password_in<'a>(&self, word: &'a str) -> Option<&'a str> {
        let mut value = unquoted(word);
        if !self.after.is_empty() {
            value = unquoted(value.split_once(self.after)?.1);
        }
        if !self.until.is_empty() {
            value = value.rsplit_once(self.until).map_or(value, |it| it.0);
        }
        let is_stand_in = is_placeholder(value) || is_ordinary(value) || is_port_mapping(value);
        (is_made_up(value) || !(value.is_empty() || is_stand_in)).then_some(value)
    }
}

/// The options that `words` start with. They may have values, as in `sudo -u bob -S`.
fn leading_options<'a, 'b>(words: &'b [&'a str]) -> &'b [&'a str] {
    let is_command = |place: &usize| {
        let may_be_value = *place > 0 && !is_no_option(&words[place - 1]);
        is_no_option(&words[*place]) && !may_be_value
    };
    &words[..(0..words.len()).find(is_command).unwrap_or(words.len())]
}

/// Whether the short `option` is one of a group such as `-kS`.
fn is_in_group(word: &str, option: &str) -> bool {
    let is_short = |text: &str| text.starts_with('-') && !text.starts_with("--");
    is_short(option) && is_short(word) && word.len() <= 5 && word.contains(&option[1..])
}

/// `3306:3306`, as after the `-p` of `docker run mysql`.
fn is_port_mapping(value: &str) -> bool {
    let mut parts = value.rsplit(':');
    let mut is_port = || parts.next().is_some_and(|it| it.parse::<u16>().is_ok());
    is_port() && is_port()
}

/// Whether a name after `before` may be a program's, rather than the end of a word or a folder.
fn may_start_command(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'/'] => before.ends_with("bin/") || before.ends_with("./"),
        [.., b'\\', b'n'] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric() && !b"-_.".contains(last),
    }
}

/// Adds the passwords of the command whose program is named at `name`.
pub(super) fn find(text: &str, name: Range<usize>, secrets: &mut Vec<Secret>) {
    let before = &text[..name.start];
    let after = &text[name.end..];
    let after = after.strip_prefix(".exe").unwrap_or(after);
    let is_whole_word = after.is_empty() || after.starts_with(|c| " \t\n\"'`;)".contains(c));
    if !is_whole_word || !may_start_command(before) {
        return;
    }
    let name = &text[name];
    let words = words(text, text.len() - after.len());
    let is_named = |program: &&Program| program.names().any(|it| it.eq_ignore_ascii_case(name));
    for program in PROGRAMS.iter().filter(is_named) {
        for password in program.passwords(before, &words) {
            secrets.push(Secret {
                kind: "password in a command",
                range: range_in(text, password),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{REDACTED, redact};
    use super::*;

    #[track_caller]
    fn check(sample: &str, password: &str) {
        let hidden = sample.replace("{}", REDACTED);
        assert_eq!(redact(&sample.replace("{}", password)), hidden);
        assert_eq!(redact(&hidden), hidden);
    }

    #[test]
    fn each_sample_loses_its_password_and_nothing_else() {
        for program in PROGRAMS {
            let mut words = program.sample.split(' ');
            let own = words
                .find(|word| program.names().any(|name| name == *word))
                .unwrap();
            for name in program.names() {
                let sample = program.sample.replacen(own, name, 1);
                check(&sample, "hunter");
                check(&format!("Ran `{sample}` twice."), "Tr0ub4dor!x");
                let with_variable = sample.replace("{}", "$SHOP");
                assert_eq!(redact(&with_variable), with_variable);
            }
        }
    }

    #[test]
    fn quotes_and_spellings_make_no_difference() {
        for sample in [
            "sqlcmd.exe -U sa -P \"{}\" -Q 'select 1'",
            "/opt/tools/bin/sqlcmd -U sa \\\n  -P'{}'",
            "ssh db \"zip -rP '{}' all.zip .\"",
            "bash -c \"unzip -P \\\"{}\\\" all.zip\"",
            "printf '%s\\n' '{}' | sudo -kS true",
            "sudo -S make install <<< '{}'",
            "curl -su 'bob:{}' shop.test",
            "$p = '{}' | ConvertTo-SecureString -AsPlainText",
            r#"net use K: "\\nas\my shop" "{}" /user:bob"#,
        ] {
            check(sample, "two; w0rds|é");
        }
        check("ssh db 'sqlcmd -P {}' && ls", "hunter");
        check("sshpass -p {} ssh -p 2222 db", "hunter");
    }

    #[test]
    fn other_options_and_sentences_survive() {
        for text in [
            "mysql -u root -p shop",
            "find /var/lib/mysql -print",
            "unzip -p all.zip notes && ls -P shop",
            "Give unzip -P the password, as the sqlcmd -P option does.",
            "echo hello | sudo tee /etc/motd",
            "echo hello; cat pw | sudo -S true",
            "echo hello | sudo ls -S",
            "docker run -p 127.0.0.1:80:80 shop",
            "keytool -storepass:env SHOP -list",
            "openssl rsa -passin file:shop",
            "htpasswd -c users bob",
            r"net use K: \\nas\shop * /user:bob",
            "net user bob /add",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
