//! Finds and redacts secrets.
//!
//! A secret is known by a provider's prefix (`tokens`), as a random value near the name of one
//! (`nearby`), by a known syntax (`kinds`), by its place in a command (`commands`) or a table
//! (`columns`), or by the question that it answers (`question`). Compiling every pattern would cost
//! more than the rest of a readback, so one literal scan (`clues`) picks the rules that could apply.

mod clues;
mod columns;
mod commands;
mod examples;
mod keys;
mod kinds;
mod names;
mod nearby;
mod programs;
mod question;
mod randomness;
mod tokens;
mod values;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use self::kinds::KINDS;
pub use self::question::Question;

/// The text that takes the place of a secret.
pub const REDACTED: &str = "[REDACTED]";

/// A secret in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    /// The name of the pattern that matched, which is safe to show.
    pub kind: &'static str,
    /// The bytes of the text that must be hidden.
    pub range: Range<usize>,
}

const SHORTEST_TOKEN: usize = 13;

/// The stretches of `text` that are written as tokens are, and are no names or paths.
fn random_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    const IS_IN_TOKEN: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric()
                || matches!(byte, b'_' | b'-' | b'.' | b'+' | b'/' | b'=' | b'~' | b'%');
            byte += 1;
        }
        table
    };
    let bytes = text.as_bytes();
    let is_outside = |byte: &u8| !IS_IN_TOKEN[usize::from(*byte)];
    let mut start = 0;
    // Looking back from where the shortest token would end passes over most of a text unread.
    let runs = std::iter::from_fn(move || {
        while let Some(gap) = bytes
            .get(start..start + SHORTEST_TOKEN)?
            .iter()
            .rposition(is_outside)
        {
            start += gap + 1;
        }
        let length = bytes[start..].iter().position(is_outside);
        let end = length.map_or(bytes.len(), |length| start + length);
        Some(std::mem::replace(&mut start, end)..end)
    });
    runs.filter(|run| may_hold_token(&text[run.clone()]))
}

/// A few tokens can be all words or numbers after their prefix.
fn may_hold_token(run: &str) -> bool {
    !randomness::is_a_name(run)
        || run.bytes().filter(u8::is_ascii_digit).count() >= 10
        || tokens::has_wordy_prefix(run)
}

/// Where the slice `part` lies in `text`.
fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// `value` as it may be shown apart from its `key`, which is that of a tool's argument.
pub fn value_of<'a>(key: &str, value: &'a str) -> Cow<'a, str> {
    if !nearby::names_a_secret(key) {
        return Cow::Borrowed(value);
    }
    let lead = format!("{key}=\"");
    let assignment = format!("{lead}{value}\"");
    if find(&assignment)
        .iter()
        .any(|secret| secret.range.start <= lead.len())
    {
        Cow::Borrowed(REDACTED)
    } else {
        Cow::Borrowed(value)
    }
}

/// The secrets in `text`, in order and without overlaps.
pub fn find(text: &str) -> Vec<Secret> {
    static PATTERNS: [OnceLock<Regex>; KINDS.len()] = [const { OnceLock::new() }; KINDS.len()];
    let mut secrets = Vec::new();
    if text.len() < SHORTEST_TOKEN && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return secrets;
    }
    for run in random_runs(text) {
        tokens::find(text, run.clone(), &mut secrets);
        nearby::find(text, run, &mut secrets);
    }

    let suspects = clues::suspects(text);
    for (n, kind) in KINDS
        .iter()
        .enumerate()
        .filter(|(n, _)| suspects.kinds & 1 << n != 0)
    {
        let compile = || {
            RegexBuilder::new(kind.pattern)
                .unicode(false)
                .build()
                .expect("a test compiles every pattern")
        };
        for found in PATTERNS[n]
            .get_or_init(compile)
            .captures_iter(text.as_bytes())
        {
            let Some(part) = found.iter().flatten().last() else {
                continue;
            };
            let range = text.floor_char_boundary(part.start())..text.ceil_char_boundary(part.end());
            if (kind.is_real)(&found, &text[range.clone()]) {
                secrets.push(Secret {
                    kind: kind.name,
                    range,
                });
            }
        }
    }
    if suspects.kinds & 1 << kinds::PRIVATE_KEY != 0 {
        keys::find(text, &mut secrets);
    }
    for name in suspects.programs {
        commands::find(text, name, &mut secrets);
    }
    if !suspects.names.is_empty() {
        columns::find(text, &suspects.names, &mut secrets);
    }
    secrets.retain(|secret| !examples::is_shortened(text, secret));
    secrets.sort_by_key(|secret| secret.range.start);
    secrets.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        overlaps
    });
    secrets
}

pub(crate) fn redact(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        out.push_str(&text[copied..secret.range.start]);
        out.push_str(REDACTED);
        copied = secret.range.end;
    }
    Cow::Owned(out + &text[copied..])
}

/// Whether `new` is `old` with some parts replaced by `[REDACTED]`, and nothing else changed.
pub fn is_redaction_of(old: &str, new: &str) -> bool {
    let Some((start, _)) = new.split_once(REDACTED) else {
        return old == new;
    };
    let parts: Vec<_> = new.split(REDACTED).map(regex::escape).collect();
    let one_secret = r"(?:[^\n]+?|(?:-----BEGIN (?s:.*?))?(?:[A-Za-z0-9+/=]{16,}\s*)*(?:[A-Za-z0-9+/=]*\s*-----END [A-Z0-9 ]*-----|[A-Za-z0-9+/=]{16,}))";
    old.starts_with(start)
        && regex::Regex::new(&format!(r"\A{}\z", parts.join(one_secret)))
            .is_ok_and(|shape| shape.is_match(old))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Text before the secret, the secret, and text after it. `@` in the middle part stands for random letters.
    const SAMPLES: &[(&str, &str, &str)] = &[
        (
            "",
            "-----BEGIN RSA PRIVATE KEY-----\n@\n-----END RSA PRIVATE KEY-----",
            "",
        ),
        ("", "-----BEGIN PRIVATE KEY-----\n@\n@", ""),
        ("", "ghp_@", ""),
        ("密钥", "glpat-@", "好"),
        ("", concat!("AKIA", "Z3Z4Z5Z6Z7Y2Y3Y4"), ""),
        ("", "xoxb-12-@", ""),
        ("https://hooks.slack.com/services/", "T0/B0/@", ""),
        ("/bot", "123456789:AA@", "/getMe"),
        ("", "MTIzNDU2Nzg5MDEyMzQ1Njc4.Gabcde.@", ""),
        ("", "sk-ant-api03-@", ""),
        ("", "sk_live_@", ""),
        ("", "AIza@", ""),
        ("", "npm_@", ""),
        ("", "SG.@.@", ""),
        ("", "eyJ@.eyJ@.@", ""),
        ("", "eyAi@.eyAi@.@", ""),
        ("-H 'Authorization: Basic ", "dXNlcjpwYXNz", "'"),
        ("Bearer ", "@", ""),
        ("redis://:", "hunter", "@db:6379/0"),
        ("deploy --api-key ", "@", " now"),
        ("my password is ", "hunter2", "."),
        ("DB_PASSWORD=", "hunter", " ./run"),
        ("{\"password\": \"", "two words", "\"}"),
        ("password: ", "hunter2", ""),
        ("aws_secret_access_key = ", "@", ""),
        ("/cb?access_token=", "@", "&x=1"),
        ("SHOP_KEY=", "base64:@", ""),
        ("**Password:** ", "Summer(2024)", ""),
        ("PASS=", "$ab&Xk;77!", ""),
        ("my api key is ", "@", "."),
        ("aws_secret_access_key = ", "/@", ""),
        ("postgres://app:", "pa/ss", "@db/x"),
        ("https://", "@", "@example.com"),
        ("<password>", "hunter2", "</password>"),
        ("run --db-password ", "hunter2", ""),
        ("*password:* ", "hunter2", ""),
        ("password: “", "two words", "”"),
        ("password:\u{a0}", "hunter2", ""),
        ("password: ```", "hunter2", "```"),
        ("API_KEY=```", "@", "```"),
        ("password：", "hunter2", ""),
        ("密码：", "hunter2", ""),
        ("password:\n", "hunter2x", "\n"),
        ("| password | ", "hunter2x", " |"),
        ("\n", "@\nab==\n-----END EC PRIVATE KEY-----", ""),
        ("", "-----BEGIN PRIVATE KEY-----\n  2→@\n  3→@", ""),
        ("", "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", ""),
        ("SHOP_TOKEN_STAGING=", "@", ""),
        ("let token: &str = \"", "@", "\";"),
        ("config[\"smtp_password\"] = \"", "hunter", "\""),
        ("getenv(\"SHOP_PASSWORD\", \"", "hunter2", "\")"),
        ("- name: SHOP_PASSWORD\n  value: ", "hunter2", ""),
        ("ALTER USER shop IDENTIFIED BY '", "hunter", "';"),
        ("the password for the test shop is ", "hunter2", "."),
        ("Kennwort: ", "hunter2", ""),
        ("SHOP_PW=", "hunter", ""),
        ("{ user: 'bob', pass: '", "hunter2", "' }"),
        ("password = '", "%@", "'"),
        ("printf ", "@", " | podman login --password-stdin"),
        ("vault kv put shop/token value=", "@", ""),
        (
            "X-Shop-Token-Value ",
            "9f3c07be9f3c07be9f3c07be9f3c07be",
            "",
        ),
        ("curl shop.test \\\n  -u bob:", "hunter", ""),
        ("DB_PASSWORD='", "$ummer2024", "'"),
        ("password: \"", "{Tr0ub4dor77", "\""),
        ("password = \"", "Blue(Horse)77", "\""),
        ("DB_PASSWORD_PROD=", "Tr0u,b4dor-77", ""),
        ("SECRET_KEY=", "k#2(x!9v&q7^z;m4$w+e8r)t1y", ""),
        ("mysql shop -u root -p", "hunter", ""),
        ("let password = String::from(\"", "Tr0ub4dor", "\");"),
        ("ds.setPassword(\"", "Tr0ub4dor", "\");"),
        ("password = \"\"\"", "Tr0ub4dor", "\"\"\""),
        ("#define WIFI_PASSWORD \"", "Tr0ub4dor", "\""),
        ("{\"name\":\"DB_PASSWORD\",\"value\":\"", "Tr0ub4dor", "\"}"),
        ("<db.password>", "hunter2", "</db.password>"),
        ("https://example.com/f?v=2&sig=", "@", "&x=1"),
        ("root:", "hunter2", "@tcp(db:3306)/shop"),
        ("My password is \"", "correct horse", "\""),
        ("I changed the password to ", "Tr0ub4dor", "."),
        ("Your **API key**:\n\n```\n", "@", "\n```"),
        ("API token for the cache: ", "@", ""),
        (
            "Cookie: theme=dark; sessionid=",
            "9f3c07be9f3c07be9f3c07be",
            "",
        ),
        ("Subscription-Key: ", "9f3c07be9f3c07be9f3c07be9f3c07be", ""),
    ];

    #[test]
    fn every_kind_is_redacted_once_and_for_all() {
        let mut kinds = BTreeSet::new();
        for (before, secret, after) in SAMPLES {
            let text = format!(
                "see {before}{}{after} ok",
                secret.replace('@', &"q7Zk2mVb".repeat(5))
            );
            kinds.extend(find(&text).iter().map(|secret| secret.kind));
            let redacted = redact(&text);
            assert_eq!(redacted, format!("see {before}{REDACTED}{after} ok"));
            assert_eq!(find(&redacted), []);
        }
        for kind in KINDS {
            let is_shadowed = kind.name == "bearer token" || kind.name == "secret after its name";
            assert!(kinds.contains(kind.name) || is_shadowed, "{}", kind.name);
        }
    }

    #[test]
    fn ids_code_and_prose_survive() {
        for text in [
            "commit 4be91c7a0d2f4e6b8c1a3d5f7e9b0c2d4f6a8b1c of 3f2a91c0-7b51-4db3-986e-9b7853031f08",
            "max_tokens=40960000, the token: whatever comes next; secret = load_secret()",
            "API_KEY=$API_KEY PASSWORD=<password> token=${TOKEN} PWD=/srv/shop",
            "fetch(url, {credentials: \"same-origin\"}); connect(password=db_password); Client(api_key=settings.API_KEY)",
            "secret: app/notes2.md:1: first_pass=done page_token=next_page_token token: ERC20Token SORT_KEY=created_at",
            "The password is SHA256-hashed. Use mysql with the -prefix option at http://localhost:3000?email=a@b.com",
            "| password | varchar(255) | password:\n  secretKeyRef: db 密码：忘记了怎么办 password:*string",
            "Password: argon2id. Encryption key: AES-256-GCM. Access token: 15-minute expiry; the secret is HMAC-SHA256",
            "password = row[0]; password: varchar(255) rpassword = \"7.3.1\" \"forgotPassword\": \"Forgot your password?\"",
            "connect(password=db_pass) reset-password page2.tsx password: !secret db",
            "- [ ] Reset the admin password #added:2026-03-04-100000 #session:3f2a91c0",
            "- [ ] Explain SHOP_TOKEN= #added:2026-03-04-100000",
            "fixed the token refresh in commit 4be91c7a0d2f4e6b8c1a3d5f7e9b0c2d4f6a8b1c",
            "the public key is q7Zk2mVbq7Zk2mVbq7Zk2mVb; token usage of toolu_01Lg3xdL6H6aSSJ6LhhBA19q",
            "the token is read by TestResolveTokenFromEnvironment_V2 in internal/auth/oauth2Token_test.go",
            "--- PASS: TestJSONLBytes_NoSecrets in usage.TokenUsage.APICallCount",
            "pass-mode: triage. The password is stored hashed. password: String,",
            "Fixed the token refresh in 4be91c7a0d2f4e6b8c1a3d5f7e9b0c2d4f6a8b1c",
            "keep it secret\n4be91c7a0d2f4e6b8c1a3d5f7e9b0c2d4f6a8b1c Add fares",
            "Client(api_key=settings.openai); User(password=hashed) token=tokenizer.eos_token_id",
            "PWD=C:\\Users\\bob docker run mysql -p3306:3306",
            "curl -s shop.test && docker run -u 1000:1000 shop",
            "live_stream_handler_for_Http2Frames_and_more_of_them",
            "git checkout task-add-percent-discount-to-cart sk-learn-model-selection-guide",
            "https://example.com:8080/a@b postgres://user:password@localhost Bearer authentication",
        ] {
            assert_eq!(redact(text), text);
        }
    }

    #[test]
    fn a_value_is_hidden_by_its_key() {
        assert_eq!(value_of("password", "hunter"), REDACTED);
        assert_eq!(value_of("x-api-key", "q7Zk2mVbq7Zk"), REDACTED);
        assert_eq!(value_of("key", "Enter"), "Enter");
    }

    #[test]
    fn a_redaction_changes_nothing_else() {
        assert!(is_redaction_of("key abc here\n", "key [REDACTED] here\n"));
        assert!(!is_redaction_of("key abc here\n", "key [REDACTED] there\n"));
        assert!(!is_redaction_of("a\nb\nc\n", "[REDACTED]\n"));
    }
}
