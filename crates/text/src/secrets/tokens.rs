//! The tokens that providers mark with a fixed prefix, and so are secrets wherever they stand.
//!
//! The prefixes and lengths are the providers' own, as gitleaks lists them. A length here is the
//! least, and often less than the real one, so that a token that was cut short is still caught.

use std::ops::Range;
use std::sync::LazyLock;

use self::Body::{Base64, Dotted, Hex, Letters, Upper, Word};
use super::Secret;
use super::randomness::is_a_name;
use super::values::is_masked;

/// What a token is written in after its prefix.
#[derive(Clone, Copy, Debug)]
enum Body {
    Hex,
    /// Capitals, digits and hyphens.
    Upper,
    /// Letters and digits.
    Letters,
    /// Letters, digits, `_` and `-`.
    Word,
    /// Words with dots between them.
    Dotted,
    Base64,
}

impl Body {
    fn has(self, byte: u8) -> bool {
        match self {
            Hex => byte.is_ascii_hexdigit(),
            Upper => byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'-',
            Letters => byte.is_ascii_alphanumeric(),
            Word => byte.is_ascii_alphanumeric() || b"_-".contains(&byte),
            Dotted => byte.is_ascii_alphanumeric() || b"_-.=~".contains(&byte),
            Base64 => byte.is_ascii_alphanumeric() || b"_-+/=%".contains(&byte),
        }
    }
}

/// A kind of token.
#[derive(Clone, Copy)]
struct Token {
    name: &'static str,
    /// With spaces between them. One that starts with `*` stands in the middle of the token.
    prefixes: &'static str,
    body: Body,
    /// The least length of its body.
    least: usize,
    /// Its prefix does not end an ordinary word by chance, so it need not start one.
    stands_anywhere: bool,
    /// Tells its body from a name that happens to follow the prefix.
    is_real: fn(&str) -> bool,
}

const fn token(name: &'static str, prefixes: &'static str, body: Body, least: usize) -> Token {
    let is_real: fn(&str) -> bool = match body {
        Hex => |_| true,
        Upper => |body| body.bytes().any(|byte| byte.is_ascii_digit()) || !body.contains('-'),
        _ => |body| !is_a_name(body),
    };
    Token {
        name,
        prefixes,
        body,
        least,
        stands_anywhere: false,
        is_real,
    }
}

impl Token {
    const fn anywhere(self) -> Self {
        Self {
            stands_anywhere: true,
            ..self
        }
    }

    const fn only_if(self, is_real: fn(&str) -> bool) -> Self {
        Self { is_real, ..self }
    }

    /// Its prefix is proof enough.
    const fn with_any_body(self) -> Self {
        self.only_if(|_| true)
    }
}

/// Whether `run` has the prefix of a token whose real bodies can be all words and numbers.
pub(super) fn has_wordy_prefix(run: &str) -> bool {
    ["xox", "sk-ant-", "k_live_"]
        .iter()
        .any(|clue| run.contains(clue))
}

#[rustfmt::skip]
const TOKENS: &[Token] = &[
    token("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", Letters, 20).anywhere().with_any_body(),
    token("GitHub token", "github_pat_", Word, 22).anywhere(),
    token("GitLab token", "glpat- glrt- gldt- glptt- glcbt- glffct- glft- glimt-", Dotted, 20).anywhere(),
    token("GitLab token", "glagent- gloas- glsoat- GR1348941 _gitlab_session=", Word, 20).anywhere(),
    token("AWS access key", "AKIA", Upper, 16).anywhere(),
    token("AWS access key", "ASIA ABIA ACCA A3T", Upper, 16),
    token("AWS Bedrock key", "ABSK bedrock-api-key-", Base64, 28),
    token("Azure client secret", "*Q~", Dotted, 31),
    token("Google key", "AIza GOCSPX-", Word, 20).anywhere(),
    token("Google key", "ya29.", Dotted, 20),
    token("Slack token", "xoxa- xoxb- xoxc- xoxe- xoxo- xoxp- xoxr- xoxs-", Word, 8).anywhere().with_any_body(),
    token("Slack token", "xoxd- xoxe.", Dotted, 10).anywhere().with_any_body(),
    token("Slack token", "xapp-", Dotted, 10),
    token("model provider key", "sk-ant-", Word, 16).with_any_body(),
    token("model provider key", "sk- xai- pplx-", Word, 20),
    token("model provider key", "gsk_ hf_ r8_ api_org_", Letters, 30),
    token("Stripe key", "sk_live_ sk_test_ sk_prod_", Letters, 10).anywhere().with_any_body(),
    token("Stripe key", "rk_live_ rk_test_ rk_prod_ whsec_", Letters, 10),
    token("Square token", "sq0atp- sq0csp- EAAA", Word, 22),
    token("Shopify token", "shpat_ shpca_ shppa_ shpss_", Word, 24),
    token("package registry token", "npm_ CLOJARS_ clojars_ AKCp cmVmd", Letters, 30),
    token("package registry token", "pypi-Ag dckr_pat_ rubygems_", Word, 20),
    token("JSON web token", "ZXlK", Base64, 48),
    token("1Password key", "A3-", Upper, 34),
    token("1Password key", "ops_eyJ", Base64, 60),
    token("age key", "AGE-SECRET-KEY-", Word, 24),
    token("HashiCorp token", "hvs. hvb. *.atlasv1.", Dotted, 24),
    token("HashiCorp token", "s.", Letters, 24).only_if(|body| body.len() == 24 && !is_a_name(body)),
    token("Grafana token", "eyJrIjoi", Base64, 32),
    token("Grafana token", "glc_ glsa_", Base64, 32).anywhere(),
    token("Sentry token", "sntrys_ sntryu_", Base64, 40),
    token("Fly.io token", "fo1_ fm1a_ fm1r_ fm2_", Base64, 40),
    token("DigitalOcean token", "doo_v1_ dop_v1_ dor_v1_", Word, 24),
    token("PlanetScale token", "pscale_tkn_ pscale_oauth_ pscale_pw_", Dotted, 30),
    token("Facebook token", "EAAC EAAM", Letters, 60),
    token("New Relic key", "NRAK- NRII- NRJS-", Word, 19),
    token("Flutterwave key", "FLWSECK_TEST- FLWPUBK_TEST- FLWSECK-", Word, 12),
    token("Yandex token", "AQVN", Word, 35),
    token("Yandex token", "YCM YCN YCO YCP", Word, 37),
    token("Yandex token", "t1.", Dotted, 88),
    token("Dropbox token", "sl.", Dotted, 130),
    token("Airtable token", "pat", Dotted, 79).only_if(|body| body.as_bytes()[14] == b'.'),
    token("Harness token", "pat. sat.", Dotted, 68),
    token("Authress key", "*.acc_ *.acc-", Dotted, 40),
    token("Twilio key", "SK", Hex, 32),
    token("Databricks token", "dapi", Hex, 32),
    token("Mailgun key", "key- pubkey-", Hex, 32),
    token("Lob key", "live_ test_ live_pub_ test_pub_", Hex, 31),
    token("GoCardless token", "live_", Word, 40).only_if(|body| body.matches('_').count() <= 4 && !is_a_name(body)),
    token("Cloudflare key", "v1.0-", Word, 150),
    token("Octopus Deploy key", "API-", Upper, 26),
    token("Plaid token", "access-sandbox- access-development- access-production-", Word, 36),
    token("SettleMint token", "sm_aat_ sm_pat_ sm_sat_", Letters, 16),
    token("Twitter token", "AAAAAAAAAAAAAAAAAAAAAA", Base64, 80),
    token("service token", "LTAI", Letters, 20),
    token("service token", "p8e- ico- pnu_ pul- rdme_ ntn_ lin_api_ EZAK EZTK", Letters, 32),
    // Before plain hexadecimal digits, this is the start of a commit's id.
    token("ClickHouse key", "4b1d", Letters, 32).only_if(|body| !body.bytes().all(|byte| byte.is_ascii_hexdigit())),
    token("service token", "shippo_live_ shippo_test_ squ_ sqp_ sqa_", Letters, 40),
    token("service token", "tskey- sbp_ sgp_ PMAK- HRKU- sha256~ xkeysib- tk-us-", Word, 24),
    token("service token", "s-s4t2ud- s-s4t2af-", Word, 40),
    token("service token", "SG. dp.pt. dp.st. dt0c01. ATATT3 fio-u- dnkey- tfp_", Dotted, 33),
    token("service token", "duffel_test_ duffel_live_", Dotted, 40),
    token("Mapbox token", "pk. sk.", Dotted, 80),
];

/// One prefix of a token.
struct Marker {
    token: &'static Token,
    text: &'static str,
    is_inside: bool,
}

fn markers() -> impl Iterator<Item = Marker> {
    TOKENS.iter().flat_map(|token| {
        token.prefixes.split(' ').map(move |text| Marker {
            token,
            text: text.trim_start_matches('*'),
            is_inside: text.starts_with('*'),
        })
    })
}

impl Marker {
    /// The token that has this marker at `at`, if there is one.
    fn token_at(&self, text: &str, at: usize) -> Option<Range<usize>> {
        let Token {
            body: alphabet,
            least,
            ..
        } = *self.token;
        let bytes = text.as_bytes();
        if !self.is_inside && !self.token.stands_anywhere && !starts_word(bytes, at) {
            return None;
        }
        let after = at + self.text.len();
        let body_within = |limit: usize| {
            let own = bytes[after..].iter().take(limit);
            let length = own.take_while(|byte| alphabet.has(**byte)).count();
            text[after..after + length].trim_end_matches('.')
        };
        let body = body_within(JUDGED);
        if body.len() < least || is_masked(body) {
            return None;
        }
        let end = after + body.len();

        // These alphabets are also the start of longer words, and of ids that are no secrets.
        let goes_on = matches!(alphabet, Hex | Upper)
            && bytes.get(end).is_some_and(u8::is_ascii_alphanumeric);
        let is_real = !goes_on && (self.token.is_real)(body);
        let lead = bytes[..at]
            .iter()
            .rev()
            .take(MAX_LEAD)
            .take_while(|byte| Word.has(**byte) || **byte == b'.');
        let start = if self.is_inside {
            at - lead.count()
        } else {
            at
        };
        is_real.then(|| start..after + body_within(usize::MAX).len())
    }
}

/// A body is judged by this much of its start, so that the cost of many prefixes in a row is linear.
const JUDGED: usize = 256;
/// No token has more than this before a marker in its middle.
const MAX_LEAD: usize = 48;

/// In a string of code, `\n` ends a word although `n` is a letter. So does `%20` in an address.
fn starts_word(text: &[u8], at: usize) -> bool {
    match text[..at] {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] => true,
        [.., before] => !before.is_ascii_alphanumeric(),
        [] => true,
    }
}

/// Adds the tokens that start within `run` of `text`.
pub(super) fn find(text: &str, run: Range<usize>, secrets: &mut Vec<Secret>) {
    /// The markers by their first byte. An automaton would take longer to build than a hook spends
    /// on searching.
    static MARKERS: LazyLock<[Vec<Marker>; 256]> = LazyLock::new(|| {
        let mut table = [const { Vec::new() }; 256];
        for marker in markers() {
            table[usize::from(marker.text.as_bytes()[0])].push(marker);
        }
        table
    });
    let mut at = run.start;
    while let rest @ [first, ..] = &text.as_bytes()[at.min(run.end)..run.end] {
        let markers = MARKERS[usize::from(*first)].iter();
        let secret = markers
            .filter(|marker| rest.starts_with(marker.text.as_bytes()))
            .find_map(|marker| {
                let range = marker.token_at(text, at)?;
                let kind = marker.token.name;
                Some(Secret { kind, range })
            });
        at = secret.as_ref().map_or(at + 1, |secret| secret.range.end);
        secrets.extend(secret);
    }
}

#[cfg(test)]
mod tests {
    use super::super::{REDACTED, redact};
    use super::*;

    fn sample(marker: &Marker) -> String {
        let Token {
            body: alphabet,
            least,
            ..
        } = *marker.token;
        let letters = match alphabet {
            Hex => "9f3c07be",
            Upper => "Q7ZK2MVB",
            _ => "q7Zk2mVb",
        };
        let mut body: String = letters.chars().cycle().take(least).collect();
        if marker.text == "pat" {
            body.replace_range(14..15, ".");
        }
        let lead = if marker.is_inside { "x7Kq9" } else { "" };
        format!("{lead}{}{body}", marker.text)
    }

    #[test]
    fn every_prefix_is_redacted_with_no_name_beside_it() {
        for marker in markers() {
            let token = sample(&marker);
            for (before, after) in [("try ", " now"), ("\"a\\n", "\""), ("(", ").")] {
                let lead = if marker.is_inside && before.ends_with('n') {
                    "\"a\\"
                } else {
                    before
                };
                assert_eq!(
                    redact(&format!("{before}{token}{after}")),
                    format!("{lead}{REDACTED}{after}"),
                    "{}",
                    marker.text
                );
            }
        }
    }

    #[test]
    fn a_name_that_starts_like_a_token_survives() {
        for text in [
            "sk-learn-model-selection-guide",
            "self.hvs.request_timeout_in_milliseconds",
            "s.ResolveCheckpointBranchX",
            "4b1d91c7a0d2f4e6b8c1a3d5f7e9b0c2d4f6a8b1",
            "API-REFERENCE-AND-MIGRATION-GUIDE",
            "live_reload_server_configuration_for_development",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
