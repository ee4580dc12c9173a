//! The nouns by which a heading or a question names a secret outright.

/// What sort of secret a noun names. The later sorts can be harder to tell from ordinary words.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(super) enum Named {
    /// A token or a key, which a machine drew.
    Token,
    Password,
    Passphrase,
}

/// One of these is in every noun, in any case of its ASCII letters.
pub(super) const CLUES: &[&str] = &[
    "pass",
    "pwd",
    "secret",
    "token",
    "key",
    "credential",
    "kennwort",
    "contrase",
    "senha",
    "wachtwoord",
    "hasło",
    "ароль",
    "окен",
    "密码",
    "密碼",
    "密钥",
    "パスワード",
    "비밀번호",
];

/// These also name a password as the end of a longer word.
const PASSWORDS: &[&str] = &[
    "password",
    "passwd",
    "passcode",
    "passwort",
    "kennwort",
    "contraseña",
    "senha",
    "wachtwoord",
    "hasło",
    "пароль",
];
/// Names of a password in scripts that put no space after a word.
const UNSPACED_PASSWORDS: &[&str] = &["密码", "密碼", "パスワード", "비밀번호"];
const TOKENS: &[&str] = &[
    "token",
    "secret",
    "apikey",
    "credential",
    "credentials",
    "токен",
];
/// The words that make the "key" after them a secret.
const SECRET_KEYS: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "license",
    "licence",
    "signing",
    "encryption",
    "auth",
    "master",
];

/// The words of `text`, in lower case. `apiKey` and `api_key` are two each.
pub(super) fn words(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    let mut previous = ' ';
    for c in text.chars() {
        if previous.is_ascii_lowercase() && c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// The secret that the last of `words` names.
pub(super) fn last_noun(words: &[String]) -> Option<Named> {
    let (word, earlier) = words.split_last()?;
    let before = earlier.last().map_or("", String::as_str);
    let is_password = PASSWORDS.iter().any(|name| word.ends_with(name))
        || UNSPACED_PASSWORDS.iter().any(|name| word.contains(name))
        || matches!(
            (before, word.as_str()),
            ("de", "passe") | (_, "pwd" | "passwords")
        );
    let is_token = TOKENS.contains(&word.as_str())
        || word.contains("密钥")
        || (word == "key" && SECRET_KEYS.contains(&before));
    if word == "passphrase" {
        Some(Named::Passphrase)
    } else if is_password {
        Some(Named::Password)
    } else {
        is_token.then_some(Named::Token)
    }
}

/// The secret that a column's `heading` names. A remark in brackets after the name does not count.
pub(super) fn secret_named_by(heading: &str) -> Option<Named> {
    let name = heading.split('(').next().unwrap_or_default();
    let words = words(name);
    // Tables of test results have a "pass" too, so this one needs a random value.
    let is_short_form = words.last().is_some_and(|word| word == "pass");
    last_noun(&words).or(is_short_form.then_some(Named::Token))
}
