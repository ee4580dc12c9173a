//! Tells an example that was shortened with an ellipsis, such as `sk-ant-api03-Ab1…`, from a secret.

use super::Secret;

const ELLIPSES: [&str; 2] = ["...", "…"];
/// A token with no more than this left of it, after its prefix, is of no use to anyone.
const LEFT_OF_A_TOKEN: usize = 16;
/// A password is short to begin with, and a sentence may trail off after one.
const LEFT_OF_A_PASSWORD: usize = 4;

/// Whether `piece` is written like a part of a provider's prefix: `sk`, `live`, `api03`.
fn is_prefix(piece: &str) -> bool {
    const LONGEST: usize = 8;
    let letters = piece.trim_end_matches(|c: char| c.is_ascii_digit());
    piece.len() <= LONGEST && letters.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// How many letters and digits of a token `value` gives away.
fn length_left(value: &str) -> usize {
    // The first part of a JSON web token, and the first and last lines of a key, are public.
    if value.starts_with("eyJ") && !value.trim_end_matches('.').contains('.') {
        return 0;
    }
    let body = value
        .split("-----")
        .filter(|it| !it.contains("PRIVATE KEY"));
    let pieces = body.flat_map(|part| part.split(['_', '-']));
    let own = pieces.skip_while(|piece| !piece.starts_with(char::is_numeric) && is_prefix(piece));
    let own = own.flat_map(str::chars);
    own.filter(|c| c.is_alphanumeric()).count()
}

/// Whether so little of `secret` is in `text`, beside an ellipsis, that it is only an example.
pub(super) fn is_shortened(text: &str, secret: &Secret) -> bool {
    let value = &text[secret.range.clone()];
    let after = &text[secret.range.end..];
    let is_cut = |sign: &&str| value.contains(sign) || after.starts_with(sign);
    if !ELLIPSES.iter().any(is_cut) {
        return false;
    }
    if secret.kind.starts_with("pass") {
        return value.chars().filter(|c| c.is_alphanumeric()).count() <= LEFT_OF_A_PASSWORD;
    }
    length_left(value) <= LEFT_OF_A_TOKEN
}

#[cfg(test)]
mod tests {
    use super::super::{REDACTED, redact};

    #[test]
    fn a_shortened_example_survives() {
        for text in [
            "export SHOP_TOKEN='shop_4c1e90ab...'",
            "Authorization: Bearer shop_xxx...",
            "Authorization: Bearer eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9...",
            "API_KEY=sk-ant-api03-Ab3d…Xy9z",
            "\"secret\": \"whsec_1a2B3c4D5e...\"",
            "PASSWORD=ab1...",
            "-----BEGIN PRIVATE KEY-----\nMIIEvQ...\n-----END PRIVATE KEY-----",
        ] {
            assert_eq!(redact(text), text);
        }
    }

    #[test]
    fn a_secret_before_an_ellipsis_is_still_one() {
        for text in [
            "trying ghp_q7Zk2mVbq7Zk2mVbq7Zk2mVb...",
            "the password is hunter2... I think",
            "DB_PASSWORD=Tr0ub4dor...",
        ] {
            assert!(redact(text).contains(REDACTED), "{text}");
        }
    }
}
