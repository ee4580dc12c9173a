//! Tells a value that may be a secret from a variable, a stand-in or a word about secrets.

use super::randomness::{is_a_name, is_mostly_random};

pub(super) fn is_masked(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    ["xxxxxxxx", "****", "redacted"]
        .iter()
        .any(|mask| lower.contains(mask))
}

/// One of the tags that `ctx add` puts after a task's words, such as `#added:2026-03-04`.
pub(super) fn is_task_tag(word: &str) -> bool {
    const TAGS: &[&str] = &["added", "done", "priority", "session", "branch", "commit"];
    let name = word.strip_prefix('#').and_then(|tag| tag.split_once(':'));
    name.is_some_and(|(name, _)| TAGS.contains(&name))
}

/// A variable, a path, a stand-in or a piece of code, rather than a value.
pub(super) fn is_placeholder(value: &str) -> bool {
    const STAND_INS: [&str; 16] = [
        "password",
        "pass",
        "passwd",
        "token",
        "true",
        "false",
        "null",
        "none",
        "nil",
        "undefined",
        "string",
        "required",
        "optional",
        "value",
        "xxx",
        "xxxx",
    ];
    let lower = value.trim_end_matches(['.', ')']).to_ascii_lowercase();
    let is_name = |text: &str| {
        text.chars()
            .all(|c| c.is_ascii_alphabetic() || "._:".contains(c))
    };
    let is_call = value
        .split_once(['(', '[', '<'])
        .is_some_and(|(name, rest)| {
            let is_lower = !name.is_empty() && !name.contains(char::is_uppercase);
            is_name(name)
                && (!rest.starts_with(|c: char| c.is_ascii_digit())
                    || (is_lower && rest.trim_end_matches('.').len() <= 4))
        });
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '('])
            || name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_:)}".contains(c))
    });
    let has_few_capitals = value.bytes().filter(u8::is_ascii_uppercase).count() * 5 < value.len();
    let is_path =
        (value.starts_with(['/', '~', '.']) && has_few_capitals) || value.get(1..3) == Some(":\\");
    if is_masked(value) || is_task_tag(value) {
        return true;
    }
    // A random string is no name, whatever sign it starts with.
    if is_mostly_random(value) && !is_path && !value.starts_with("${") {
        return false;
    }
    is_call
        || is_technical(&lower)
        || is_variable
        || is_path
        || [".md", ".txt", ".json", ".yaml", ".toml", ".pem"]
            .iter()
            .any(|end| {
                lower
                    .split(':')
                    .next()
                    .is_some_and(|name| name.ends_with(end))
            })
        || STAND_INS.contains(&lower.as_str())
        || value.starts_with(['{', '%', '=', '…', '\\', '*'])
        || [
            " + ",
            "your",
            "process.env",
            "os.env",
            "env.",
            "self.",
            "this.",
        ]
        .iter()
        .any(|start| lower.starts_with(start))
}

/// What is said about a secret rather than the secret: an algorithm, a lifetime, a version, a message or a YAML tag.
fn is_technical(lower: &str) -> bool {
    const TERMS: &str = "aes argon bcrypt scrypt pbkdf sha md hmac rsa ecdsa ed chacha poly hs rs es base hex utf uuid jwt oauth gcm cbc \
        id string bit bits byte bytes char chars minute hour day week month year";
    let words: Vec<_> = lower
        .split(|c: char| c.is_ascii_digit() || "-_.".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let is_version = words.is_empty() && lower.matches('.').count() == 2 && lower.len() < 10;
    let is_message = lower.contains("password")
        && [
            "invalid ", "wrong ", "forgot ", "enter ", "confirm ", "reset ", "change ",
        ]
        .iter()
        .any(|start| lower.starts_with(start));
    (!words.is_empty()
        && lower.len() <= 20
        && words
            .iter()
            .all(|word| TERMS.split(' ').any(|term| term == *word)))
        || is_version
        || is_message
        || ["!secret", "!env", "!vault", "1password"].contains(&lower)
}

/// "SHA256-hashed", "base64-encoded".
pub(super) fn is_prose(value: &str) -> bool {
    value.rsplit_once('-').is_some_and(|(_, word)| {
        word.ends_with("ed") && word.bytes().all(|byte| byte.is_ascii_lowercase())
    })
}

/// Whether `word` is one that people use to talk about a password, or to go on without giving one.
pub(super) fn is_ordinary(word: &str) -> bool {
    const WORDS: &str = "a an the to of in on at as by or and but for from with without if so not no yes yeah yep nope \
        ok okay sure fine good great thanks thank please sorry wait hmm what why how where which when \
        i i'm i'll me my we you it it's its is are was be do don't dont can can't has have this that there here \
        use try run see ask check read look set go ahead just now then again first next later never mind nevermind \
        skip cancel stop abort quit exit done continue proceed resume retry help commit push deploy test status undo revert \
        default unknown other same unchanged empty blank unset missing wrong forgot forgotten lost dunno \
        hidden masked hashed encrypted generated random generate changed expired reset rotated stored saved \
        needed enabled disabled supported valid invalid text varchar vault keychain env prompt \
        option options flag argument takes sets gives password passphrase user username login n/a tbd todo";
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let word = word.to_lowercase().replace('’', "'");
    WORDS.split(' ').any(|known| known == word)
}

/// Whether `word` points at something: a path, an address, a package, an option or a variable.
pub(super) fn is_reference(word: &str) -> bool {
    let is_dotted = word.rsplit_once('.').is_some_and(|(start, end)| {
        let is_version =
            start.ends_with(|c: char| c.is_ascii_digit()) && end.parse::<u16>().is_ok();
        is_version || (!end.is_empty() && end.bytes().all(|byte| byte.is_ascii_lowercase()))
    });
    let is_variable = word.contains('_') && !word.contains(char::is_lowercase);
    let has_folder = word.contains(['/', '\\']);
    let is_rooted = word.contains("://") || word.get(1..3) == Some(":\\");
    if is_rooted || word.starts_with("./") || word.starts_with("~/") || (has_folder && is_dotted) {
        return true;
    }
    let is_path = has_folder && !is_made_up(word);
    let has_its_shape = is_dotted || is_variable || is_path || word.starts_with("--");
    let has_odd_sign = word.contains(['!', '#', '$', '%', '^', '&', '*']);
    has_its_shape && !has_odd_sign && is_a_name(word)
}

/// Whether `word` may be a password, although it does not look random.
pub(super) fn may_be_password(word: &str) -> bool {
    word.chars().count() >= 4
        && word.contains(|c: char| c.is_ascii_alphanumeric())
        && !is_placeholder(word)
        && !is_ordinary(word)
}

pub(super) fn looks_random(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.bytes().any(|byte| test(&byte));
    let case_changes = value
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
        .count();
    let mixed = has(u8::is_ascii_digit)
        || case_changes * 5 > value.len()
        || value.trim_end_matches('!').contains(['!', '@', '#', '^']);
    value.len() >= 6
        && value.is_ascii()
        && has(u8::is_ascii_alphabetic)
        && mixed
        && !is_placeholder(value)
}

/// Whether `value` is written as people make up a password, so that it is one whatever it starts with.
pub(super) fn is_made_up(value: &str) -> bool {
    const SHORTEST: usize = 8;
    const STAND_INS: &[&str] = &[
        "${", "$(", "{{", "%(", "#{", "<", "/", "./", "../", "~/", "http",
    ];
    let has = |test: fn(&u8) -> bool| value.bytes().any(|byte| test(&byte));
    let is_mixed =
        has(u8::is_ascii_uppercase) || value.contains(['!', '@', '#', '$', '%', '^', '&', '*']);
    let is_format = value.starts_with(['{', '%']) && value.ends_with(['}', '%']);
    value.len() >= SHORTEST
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_lowercase)
        && is_mixed
        && !is_format
        && !is_masked(value)
        && !is_task_tag(value)
        && !is_technical(&value.to_ascii_lowercase())
        && !STAND_INS.iter().any(|start| value.starts_with(start))
}
