//! A random string with the name of a secret near it, in whatever syntax joins the two.
//!
//! The patterns in `kinds` know the common syntaxes, and also catch a password that a person made
//! up. This rule needs no syntax, and so asks more of the value.

use std::ops::Range;

use super::randomness::{is_hexadecimal, is_mostly_random};
use super::values::is_masked;

/// How far before and after a value its name may stand.
const BEFORE: usize = 72;
const AFTER: usize = 64;
/// Fewer hexadecimal digits than this are an id.
const SHORTEST_HEXADECIMAL: usize = 24;
const COMMIT_ID: usize = 40;
/// A name counts through this many lines that hold no more than a label or a fence.
const LINES_BETWEEN: usize = 3;

/// Words that name a secret, also as the end of a longer word.
const SECRET_NAMES: &[&str] = &[
    "password",
    "passwords",
    "passwd",
    "passphrase",
    "secret",
    "secrets",
    "token",
    "apikey",
    "credential",
    "credentials",
    "authorization",
    "bearer",
    "cookie",
    "passwort",
    "kennwort",
    "contraseña",
    "senha",
    "пароль",
    "токен",
    "ключ",
    "wachtwoord",
    "hasło",
    "密码",
    "密碼",
    "密钥",
    "パスワード",
    "비밀번호",
];
/// Words that name a secret only by themselves, and have other meanings too.
const LOOSE_NAMES: &[&str] = &[
    "key",
    "keys",
    "pass",
    "passe",
    "pw",
    "pwd",
    "psk",
    "auth",
    "creds",
    "identified",
    "login",
    "sshpass",
    "dsn",
    "pat",
    "curl",
];
/// Words that say that the value after them is no secret.
const HARMLESS_NAMES: &[&str] = &[
    "commit",
    "sha",
    "hash",
    "checksum",
    "digest",
    "integrity",
    "fingerprint",
    "public",
    "pub",
    "ssh",
    "uuid",
    "rev",
    "revision",
    "etag",
    "nonce",
];
/// Words that make the "key" after them no secret.
const KINDS_OF_KEY: &[&str] = &["cache", "idempotency"];
/// Ids of calls, messages and requests in the APIs that agents use.
const ID_PREFIXES: &[&str] = &[
    "toolu_", "call_", "msg_", "req_", "resp_", "sha512-", "sha256-",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Name {
    Secret,
    Loose,
    Harmless,
    KindOfKey,
    Id,
    Other,
}

fn name_of(word: &str) -> Name {
    let word = word.to_lowercase();
    if SECRET_NAMES.iter().any(|name| word.ends_with(name)) {
        Name::Secret
    } else if LOOSE_NAMES.contains(&word.as_str()) {
        Name::Loose
    } else if HARMLESS_NAMES.contains(&word.as_str()) {
        Name::Harmless
    } else if KINDS_OF_KEY.contains(&word.as_str()) {
        Name::KindOfKey
    } else if word == "id" {
        Name::Id
    } else {
        Name::Other
    }
}

/// What each word of `text` names. `apiKey` is two words.
fn names(text: &str) -> Vec<Name> {
    let mut names = Vec::new();
    for word in text
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
    {
        let mut start = 0;
        for (at, pair) in word.as_bytes().windows(2).enumerate() {
            if pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase() {
                names.push(name_of(&word[start..=at]));
                start = at + 1;
            }
        }
        names.push(name_of(&word[start..]));
    }
    names
}

/// Whether any word of `text` may name a secret.
pub(super) fn names_a_secret(text: &str) -> bool {
    let is_of_secret = |name: &Name| matches!(name, Name::Secret | Name::Loose);
    names(text).iter().any(is_of_secret)
}

/// The text before `at` in which a name may stand: its own line, and each line before one that has no
/// more than a label, as `value: …` has, or that continues a command.
fn lead_of(text: &str, at: usize) -> &str {
    let lead = &text[text.ceil_char_boundary(at.saturating_sub(BEFORE))..at];
    let mut lines = lead.rsplit('\n');
    let mut line = lines.next().unwrap_or_default();
    let mut length = line.len();
    for above in lines.take(LINES_BETWEEN) {
        if names(line).len() > 1 && !above.ends_with('\\') {
            break;
        }
        (line, length) = (above, length + 1 + above.len());
    }
    &lead[lead.len() - length..]
}

/// Whether the words before a value name it as a secret. The nearest name decides.
fn is_named_by(lead: &str, value: &str) -> bool {
    let names = names(lead);
    let is_name = |name: &Name| !matches!(name, Name::Other | Name::Id | Name::KindOfKey);
    let Some(place) = names.iter().rposition(is_name) else {
        return false;
    };
    let (name, between) = (names[place], &names[place + 1..]);
    if is_hexadecimal(value) {
        // Commits, checksums and sessions have such ids, so the name must be sure and close.
        let is_api_key = name == Name::Loose && names_an_api_key(lead);
        let is_close = between.len() <= 2 && !between.contains(&Name::Id);
        let is_long = value.len() >= SHORTEST_HEXADECIMAL;
        let may_be_commit = value.len() == COMMIT_ID && !is_introduced(lead, between);
        return (name == Name::Secret || is_api_key) && is_close && is_long && !may_be_commit;
    }
    let is_public = matches!(
        names[..place].last(),
        Some(Name::Harmless | Name::KindOfKey)
    );
    match name {
        Name::Secret => true,
        Name::Loose => !is_public && !between.contains(&Name::Id),
        _ => false,
    }
}

/// Whether `lead` ends by giving a value, rather than by leading up to a commit's id.
fn is_introduced(lead: &str, between: &[Name]) -> bool {
    let end = lead.trim_end_matches([' ', '\n', '`', '"', '\'']);
    end.ends_with(['=', ':', '>', ','])
        || end.ends_with(" is")
        || (between.is_empty() && !lead.ends_with('\n'))
}

fn names_an_api_key(lead: &str) -> bool {
    let letters: String = lead.chars().filter(char::is_ascii_alphabetic).collect();
    let letters = letters.to_ascii_lowercase();
    [
        "apikey",
        "accesskey",
        "authkey",
        "privatekey",
        "signingkey",
        "licensekey",
        "subscriptionkey",
    ]
    .iter()
    .any(|name| letters.contains(name))
}

/// Whether the words after a value do: `… | docker login --password-stdin`, "… is the token".
fn is_named_after(text: &str, end: usize) -> bool {
    let rest = &text[end..text.floor_char_boundary(end + AFTER)];
    let rest = rest.split('\n').next().unwrap_or_default();
    let rest = rest.trim_start_matches(['"', '\'', '`', ' ']);
    let leads_on = ["|", "is ", "as ", "("]
        .iter()
        .any(|start| rest.starts_with(start));
    leads_on && names(rest).contains(&Name::Secret)
}

/// `value` with the punctuation around it that belongs to the same secret, as in `Kx(m…!`.
fn widened(text: &str, value: Range<usize>) -> Range<usize> {
    const MAX_LEAD: usize = 16;
    const MAX_TAIL: usize = 128;
    let bytes = text.as_bytes();
    let lead = bytes[..value.start].iter().rev().take(MAX_LEAD);
    let lead = lead.take_while(|byte| byte.is_ascii_graphic() && !b"\"'`=:>[{|".contains(byte));
    let start = value.start - lead.count();
    let is_whole_value = start > 0 && b"\"'=:".contains(&bytes[start - 1]);
    let tail = bytes[value.end..].iter().take(MAX_TAIL);
    let tail = tail.take_while(|byte| byte.is_ascii_alphanumeric() || b"=!#$%^*".contains(byte));
    (if is_whole_value { start } else { value.start })..value.end + tail.count()
}

/// Whether `value` is a part of an address's path, where ids of pages and files stand.
fn is_in_a_path(text: &str, value: &Range<usize>) -> bool {
    let is_path =
        |word: &str| word.contains("//") || word.matches('/').count() > 1 && word.contains('.');
    let lead = &text[text.ceil_char_boundary(value.start.saturating_sub(200))..value.start];
    let word = lead
        .rsplit([' ', '\n', '"', '\''])
        .next()
        .unwrap_or_default();
    let own = &text[value.clone()];
    let is_whole_path =
        own.starts_with("//") || (own.starts_with('/') && own.matches('/').count() > 3);
    is_whole_path || (!word.contains(['?', '=', '#']) && is_path(word))
}

/// Adds the named random values within `run` of `text`.
pub(super) fn find(text: &str, run: Range<usize>, secrets: &mut Vec<super::Secret>) {
    let mut start = run.start;
    for piece in text[run].split(['=', '.', '%', '~']) {
        let value = start..start + piece.len();
        start = value.end + 1;

        let is_id = ID_PREFIXES.iter().any(|prefix| piece.starts_with(prefix));
        let is_random = is_mostly_random(piece) || (is_hexadecimal(piece) && piece.len() >= 32);
        if !is_random || is_id || is_masked(piece) || is_in_a_path(text, &value) {
            continue;
        }
        let lead = lead_of(text, value.start);
        if is_our_tag(lead) {
            continue;
        }
        if is_named_by(lead, piece) || (!is_hexadecimal(piece) && is_named_after(text, value.end)) {
            secrets.push(super::Secret {
                kind: "secret near its name",
                range: widened(text, value),
            });
        }
    }
}

/// Whether a value follows one of a task's tags, such as `#session:`.
fn is_our_tag(lead: &str) -> bool {
    let word = lead.rsplit(' ').next().unwrap_or_default();
    super::values::is_task_tag(word)
}
