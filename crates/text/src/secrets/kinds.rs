//! The secrets that a pattern describes, and how each is told from what merely looks like it.

use regex::bytes::Captures;

use super::values::{is_made_up, is_masked, is_placeholder, is_prose, looks_random};

pub(super) struct Kind {
    pub name: &'static str,
    /// One of these occurs in every match, in any letter case. With none, a match is a word of [`super::LONG_WORD`] bytes.
    pub clues: &'static [&'static str],
    /// The secret is the last group that took part, or else the whole match.
    pub pattern: &'static str,
    pub is_real: fn(&Captures, &str) -> bool,
}

const fn token(name: &'static str, clues: &'static [&'static str], pattern: &'static str) -> Kind {
    Kind {
        name,
        clues,
        pattern,
        is_real: |_, value| !is_masked(value),
    }
}

/// A name, a sign and a value, as code has them or as people type them in a chat. The groups are the sign, the two
/// forms of `$quoted`, a value in curly quotes, and a bare one.
macro_rules! assignment {
    ($name:literal, $quoted:literal, $bare:literal) => {
        concat!(
            "(?:",
            $name,
            r#")(?:\\?["']\]?|\*{1,2}|: ?&?(?:'static )?(?i:str|string))?((?:[ \t]|\xC2\xA0)*(?::=|:-|=>|:\*{1,2}|[:=]|：)(?:[ \t]|\xC2\xA0)*)(?:"#,
            $quoted,
            "|(?:“|‘)(.+?)(?:”|’)|`{0,3}(",
            $bare,
            "))"
        )
    };
}

/// What may stand between two lines of a key: a line end, with a line's number or a quote's marks.
macro_rules! key_lines {
    ($before:literal, $after:literal) => {
        concat!(
            $before,
            r#"(?:(?:\s|\\[nr]|["',>#*]|\s\d+(?:\xE2\x86\x92|[:|\t-]))+"#,
            $after
        )
    };
}

/// The place in [`KINDS`] of the kind whose clues are those of any private key.
pub(super) const PRIVATE_KEY: usize = 0;

pub(super) const KINDS: &[Kind] = &[
    // A body holds no five dashes, so a key that never ends is not searched beyond the next one.
    token(
        "private key",
        &["private key", "private-lines"],
        key_lines!(
            r"-----BEGIN [A-Z0-9 _-]*PRIVATE KEY[A-Z ]*-----(?:(?:[^-]|-{1,4}[^-])*-?-----END [A-Z0-9 _-]*PRIVATE KEY[A-Z ]*-----|",
            r"(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info):[^\n\\]*))+)"
        ),
    ),
    token(
        "end of a private key",
        &["private key"],
        key_lines!(
            r"[A-Za-z0-9+/=]{16,}",
            r"[A-Za-z0-9+/=]+)*(?:\s|\\[nr]|\xE2\x86\x92|[0-9:|>#])+-----END [A-Z0-9 _-]*PRIVATE KEY[A-Z ]*-----"
        ),
    ),
    token(
        "webhook address",
        &["hooks.slack.com", "/api/webhooks/", "/incomingwebhook/"],
        r"hooks\.slack\.com/\w+/([\w/+-]{20,})|/api/webhooks/\d+/([\w-]{20,})|/IncomingWebhook/([\w/-]{32,})",
    ),
    token(
        "JSON web token",
        &[".ey"],
        r"ey[AIJ][\w-]{8,}\.ey[\w-]{8,}\.[\w-]*",
    ),
    token(
        "MaxMind key",
        &["_mmk"],
        r"\b[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk",
    ),
    token("Telegram bot token", &[":aa"], r"\d{6,12}:AA[\w-]{30,}"),
    token(
        "Discord bot token",
        &[],
        r"\b[MNO][\w-]{23,27}\.[CDGXYZ][\w-]{5}\.[\w-]{27,}",
    ),
    Kind {
        name: "authorization header",
        clues: &["authorization"],
        pattern: r#"(?i)authorization\\?["']?[:=] *\\?["']?(?:basic|bearer|bot|token) +([\w.~+/=-]{8,})"#,
        is_real: |_, value| {
            !is_placeholder(value) && !value.bytes().all(|byte| byte.is_ascii_lowercase())
        },
    },
    Kind {
        name: "bearer token",
        clues: &["bearer "],
        pattern: r"(?i)bearer +([\w.~+/=-]{16,})",
        is_real: |_, value| looks_random(value),
    },
    Kind {
        name: "password in a URL",
        clues: &["://"],
        pattern: r#"://[^\s:/@"']*:([^\s"']+)@[\w\[]|https?://(\w{20,})@"#,
        is_real: |_, value| {
            !is_placeholder(value)
                && value
                    .split_once(['/', '?'])
                    .is_none_or(|(port, _)| port.parse::<u16>().is_err())
        },
    },
    Kind {
        name: "signature in a URL",
        clues: &["sig=", "signature="],
        pattern: r"[?&](?i:sig|signature|x-amz-signature)=([\w%+/=-]{20,})",
        is_real: |_, value| !is_placeholder(value),
    },
    Kind {
        name: "password in a database address",
        clues: &["@tcp("],
        pattern: r#"\w:([^\s"':]+)@tcp\("#,
        is_real: |_, value| !is_placeholder(value),
    },
    Kind {
        name: "secret after its name",
        clues: &[
            "token is",
            "secret is",
            "key is",
            "-token ",
            "-secret ",
            "api-key ",
            "access_key ",
            "cookie:",
        ],
        pattern: r#"(?i)(?:(?:token|secret|(?:api|access|secret)[ _-]key) is:?|--(?:[a-z]+-)*(?:token|secret|api-key)|secret_access_key) +["'`]?([^\s"'`-][^\s"'`]{6,}[^\s"'`.,;])|cookie: *(?:(?:[^\n;]*; *)+?[\w.-]*(?:sess|sid|token|auth)[\w.-]*|\w+)=([\w.%+/=-]{16,})"#,
        is_real: |_, value| looks_random(value) && !is_prose(value),
    },
    Kind {
        name: "password",
        clues: &["password ", "passphrase ", "password>", "password:\n"],
        pattern: r#"(?i)(?:pass(?:word|phrase) (?:is:?|to)|(?:^|\s)--?(?:\w+-)*password|login \S+\s+password|with password) +["'`]?([^\s"'`]*[^\s"'`.,;])|<[\w.-]*password>([^<\s]+)</|password(?::\n+| +\| +)([^\s:|()=]{8,})(?:$|\n| +\|)"#,
        is_real: |_, value| looks_random(value) && !is_prose(value),
    },
    Kind {
        name: "password beside its name",
        clues: &["passw", "identified "],
        pattern: r#"(?i)(?:identified (?:with \w+ )?by|with (?:encrypted )?password) +'([^'\n]+)'|(?:password["'] *, *(?:default *= *)?["']|password["']? +value=["']|name: *["']?\w*password["']?\s+value: *["']?|\b(?:env|arg|setx) +\w*password +["']?|password (?:for|to|of|on) (?:[\w.@-]+ ){1,4}is:? +["'`]?)([^\s"'`]*[^\s"'`.,;])"#,
        is_real: |found, value| {
            let is_sql = found.get(1).is_some();
            (is_sql && !is_placeholder(value)) || (looks_random(value) && !is_prose(value))
        },
    },
    Kind {
        name: "passphrase",
        clues: &["password is", "passphrase is"],
        pattern: r#"(?i)pass(?:word|phrase) is:? +"([^"\n]+ [^"\n]+)""#,
        is_real: |_, value| !is_placeholder(value),
    },
    // Whatever code stands between the two, a made-up string soon after the name is the password.
    Kind {
        name: "password in code",
        clues: &["password"],
        pattern: r#"(?i)password(?:["'], *["']value["'])?[^\n"',;]{0,40}["']{1,3}([^\s"']+)["']"#,
        is_real: |_, value| is_made_up(value) && !is_prose(value),
    },
    Kind {
        name: "secret in the environment",
        clues: &["passw", "secret", "token", "_key"],
        pattern: r#"(?m)(?:^|[ \t])[A-Z0-9_]*(?:PASSWORD|PASSWD|SECRET|TOKEN|API_KEY)[A-Z0-9_]*=([^\s"'`$][^\s"'`]*[^\s"'`,;.)])"#,
        is_real: |_, value| is_made_up(value),
    },
    Kind {
        name: "password in an assignment",
        clues: &[
            "passw",
            "passphrase",
            "pwd",
            "_pass",
            "pass=",
            "密码",
            "密碼",
            "パスワード",
            "_pw",
            "pass:",
            "kennwort",
            "contrase",
            "senha",
            "de passe",
            "ароль",
            "비밀번호",
        ],
        pattern: assignment!(
            r"(?i:passw(?:or)?d|passphrase|pwd|(?:db|smtp|admin|user|mail)_(?:pass|pw)|passwort|kennwort|contraseña|senha|mot de passe)|_PASS|_PW|\bPASS\b|\bpass\b|(?:п|П)ароль|비밀번호|密码|密碼|パスワード",
            r#"\\?"([^"\\\n]+)|'([^'\n]+)'"#,
            r#"[^\s"'`,]*[^\s"'`,;]"#
        ),
        // Test runners print `PASS: name`.
        is_real: |found, value| {
            let is_loose = found[0].starts_with(b"pass") && !found[0][4].is_ascii_alphabetic();
            is_assigned_secret(found, value, 4)
                && !found[0].starts_with(b"PASS:")
                && (!is_loose || (found.get(5).is_none() && looks_random(value)))
        },
    },
    Kind {
        name: "secret in an assignment",
        clues: &[
            "token",
            "secret",
            "_key",
            "-key",
            "apikey",
            "api key",
            "accesskey",
            "accountkey",
            "privatekey",
            "credential",
        ],
        pattern: assignment!(
            r"(?i:token|secret|credentials?|(?:api|access|secret|private|account|signing|encryption|master|license|auth)[ _-]?key(?:_base)?)|_KEY",
            r#"\\?"([^"\\\s]+)\\?"|'([^'\s]+)'"#,
            r#"[^\s"'`,;&]+"#
        ),
        is_real: |found, value| {
            // These names often hold something harmless: `credentials: "same-origin"`, `SORT_KEY=created_at`.
            let is_loose =
                found[0].starts_with(b"_KEY") || found[0].to_ascii_lowercase().starts_with(b"cred");
            is_assigned_secret(found, value, 8)
                && (!is_loose || (value.len() >= 16 && looks_random(value)))
        },
    },
];

/// `hashed)` or `settings.openai`, which end a call or name a field.
fn is_argument_or_field(value: &str) -> bool {
    let is_lower = !value.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    is_lower && (value.ends_with(')') || value.trim_end_matches('.').contains('.'))
}

/// `KEY=value` and quoted values are secrets whatever they hold; after a colon or spaces, prose is too likely.
fn is_assigned_secret(found: &Captures, value: &str, shortest: usize) -> bool {
    let is_bare = found.get(5).is_some();
    let explicit = !is_bare || &found[1] == b"=";
    // `password=db_password)` and `token: AccessToken` are code; an environment variable's name is in upper case.
    let name = value.trim_end_matches([')', '}']);
    let ends_like_name = [
        "_password",
        "_pass",
        "_pw",
        "_pwd",
        "_token",
        "_secret",
        "_key",
        ".password",
        ".token",
        "_KEY",
        "Token",
        "Secret",
        "Password",
    ]
    .iter()
    .any(|end| name.ends_with(end));
    let is_code = is_bare
        && !found[0][1].is_ascii_uppercase()
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._".contains(c))
        && (ends_like_name || is_argument_or_field(value));
    value.len() >= shortest
        && (!is_placeholder(value) || (!is_bare && is_made_up(value)))
        && !is_code
        && (explicit || looks_random(value))
}
