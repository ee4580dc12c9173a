//! The tokens that providers mark with a fixed prefix, and so are secrets wherever they stand.
//!
//! The prefixes and lengths are the providers' own, as gitleaks lists them. A length here is the
//! least, and often less than the real one, so that a token that was cut short is still caught.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use self::Body::{Base64, Dotted, Hex, Letters, Upper, Word};
use super::Secret;
use super::kinds::is_masked;
use super::randomness::is_a_name;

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

/// A kind of token: its name, its prefixes with spaces between them, and what follows them in at
/// least how many bytes. A prefix that starts with `*` stands in the middle of the token.
struct Token(&'static str, &'static str, Body, usize);

#[rustfmt::skip]
const TOKENS: &[Token] = &[
    Token("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", Letters, 20),
    Token("GitHub token", "github_pat_", Word, 22),
    Token("GitLab token", "glpat- glrt- gldt- glptt- glcbt- glffct- glft- glimt-", Dotted, 20),
    Token("GitLab token", "glagent- gloas- glsoat- GR1348941 _gitlab_session=", Word, 20),
    Token("AWS access key", "AKIA ASIA ABIA ACCA A3T", Upper, 16),
    Token("AWS Bedrock key", "ABSK bedrock-api-key-", Base64, 28),
    Token("Azure client secret", "*Q~", Dotted, 31),
    Token("Google key", "AIza GOCSPX-", Word, 20),
    Token("Google key", "ya29.", Dotted, 20),
    Token("Slack token", "xoxa- xoxb- xoxc- xoxe- xoxo- xoxp- xoxr- xoxs-", Word, 8),
    Token("Slack token", "xapp- xoxd- xoxe.", Dotted, 10),
    Token("model provider key", "sk- xai- pplx-", Word, 20),
    Token("model provider key", "gsk_ hf_ r8_ api_org_", Letters, 30),
    Token("Stripe key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_", Letters, 10),
    Token("Square token", "sq0atp- sq0csp- EAAA", Word, 22),
    Token("Shopify token", "shpat_ shpca_ shppa_ shpss_", Word, 24),
    Token("package registry token", "npm_ CLOJARS_ clojars_ AKCp cmVmd", Letters, 30),
    Token("package registry token", "pypi-Ag dckr_pat_ rubygems_", Word, 20),
    Token("JSON web token", "ZXlK", Base64, 48),
    Token("1Password key", "A3-", Upper, 34),
    Token("1Password key", "ops_eyJ", Base64, 60),
    Token("age key", "AGE-SECRET-KEY-", Word, 24),
    Token("HashiCorp token", "hvs. hvb. *.atlasv1.", Dotted, 24),
    Token("HashiCorp token", "s.", Letters, 24),
    Token("Grafana token", "eyJrIjoi glc_ glsa_", Base64, 32),
    Token("Sentry token", "sntrys_ sntryu_", Base64, 40),
    Token("Fly.io token", "fo1_ fm1a_ fm1r_ fm2_", Base64, 40),
    Token("DigitalOcean token", "doo_v1_ dop_v1_ dor_v1_", Word, 24),
    Token("PlanetScale token", "pscale_tkn_ pscale_oauth_ pscale_pw_", Dotted, 30),
    Token("Facebook token", "EAAC EAAM", Letters, 60),
    Token("New Relic key", "NRAK- NRII- NRJS-", Word, 19),
    Token("Flutterwave key", "FLWSECK_TEST- FLWPUBK_TEST- FLWSECK-", Word, 12),
    Token("Yandex token", "AQVN", Word, 35),
    Token("Yandex token", "YCM YCN YCO YCP", Word, 37),
    Token("Yandex token", "t1.", Dotted, 88),
    Token("Dropbox token", "sl.", Dotted, 130),
    Token("Airtable token", "pat", Dotted, 79),
    Token("Harness token", "pat. sat.", Dotted, 68),
    Token("Authress key", "*.acc_ *.acc-", Dotted, 40),
    Token("Twilio key", "SK", Hex, 32),
    Token("Databricks token", "dapi", Hex, 32),
    Token("Mailgun key", "key- pubkey-", Hex, 32),
    Token("Lob key", "live_ test_ live_pub_ test_pub_", Hex, 31),
    Token("GoCardless token", "live_", Word, 40),
    Token("Cloudflare key", "v1.0-", Word, 150),
    Token("Octopus Deploy key", "API-", Upper, 26),
    Token("Plaid token", "access-sandbox- access-development- access-production-", Word, 36),
    Token("SettleMint token", "sm_aat_ sm_pat_ sm_sat_", Letters, 16),
    Token("Twitter token", "AAAAAAAAAAAAAAAAAAAAAA", Base64, 80),
    Token("service token", "LTAI", Letters, 20),
    Token("service token", "p8e- ico- pnu_ pul- rdme_ ntn_ lin_api_ EZAK EZTK 4b1d", Letters, 32),
    Token("service token", "shippo_live_ shippo_test_ squ_ sqp_ sqa_", Letters, 40),
    Token("service token", "tskey- sbp_ sgp_ PMAK- HRKU- sha256~ xkeysib- tk-us-", Word, 24),
    Token("service token", "s-s4t2ud- s-s4t2af-", Word, 40),
    Token("service token", "SG. dp.pt. dp.st. dt0c01. ATATT3 fio-u- dnkey- tfp_", Dotted, 33),
    Token("service token", "duffel_test_ duffel_live_", Dotted, 40),
    Token("Mapbox token", "pk. sk.", Dotted, 80),
];

/// One prefix of a token.
struct Marker {
    token: &'static Token,
    text: &'static str,
    is_inside: bool,
}

fn markers() -> impl Iterator<Item = Marker> {
    TOKENS.iter().flat_map(|token| {
        token.1.split(' ').map(move |text| Marker {
            token,
            text: text.trim_start_matches('*'),
            is_inside: text.starts_with('*'),
        })
    })
}

impl Marker {
    /// Such a prefix does not end an ordinary word by chance, and counts wherever it stands.
    fn is_unmistakable(&self) -> bool {
        ["gh", "gl", "xox", "AKIA", "AIza", "sk_", "github"]
            .iter()
            .any(|start| self.text.starts_with(start))
    }

    /// The token that has this marker at `at`, if there is one.
    fn token_at(&self, text: &str, at: usize) -> Option<Range<usize>> {
        let Token(_, _, alphabet, least) = *self.token;
        let bytes = text.as_bytes();
        if !self.is_inside && !self.is_unmistakable() && !starts_word(bytes, at) {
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

        let is_real = match alphabet {
            // Both are also the start of longer words, and of ids that are no secrets.
            Hex | Upper if bytes.get(end).is_some_and(u8::is_ascii_alphanumeric) => false,
            Hex => true,
            Upper => body.bytes().any(|byte| byte.is_ascii_digit()) || !body.contains('-'),
            // Before a body of plain hexadecimal digits, these are the start of a commit's id.
            _ if self.text == "4b1d" => !body.bytes().all(|byte| byte.is_ascii_hexdigit()),
            _ if self.text == "s." => body.len() == least && !is_a_name(body),
            _ if self.text == "pat" => body.as_bytes().get(14) == Some(&b'.'),
            _ if self.text.starts_with("xox") || text[at..].starts_with("sk-ant-") => true,
            Letters if self.is_unmistakable() => true,
            _ => !is_a_name(body),
        };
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
    static MARKERS: LazyLock<(AhoCorasick, Vec<Marker>)> = LazyLock::new(|| {
        let markers: Vec<_> = markers().collect();
        let search = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(markers.iter().map(|marker| marker.text));
        (search.expect("the markers are few and fixed"), markers)
    });

    let (search, markers) = &*MARKERS;
    let mut covered = run.start;
    for found in search.find_overlapping_iter(&text[run.clone()]) {
        let (marker, at) = (&markers[found.pattern()], run.start + found.start());
        if at < covered {
            continue;
        }
        if let Some(range) = marker.token_at(text, at) {
            covered = range.end;
            let kind = marker.token.0;
            secrets.push(Secret { kind, range });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{REDACTED, redact};
    use super::*;

    fn sample(marker: &Marker) -> String {
        let Token(_, _, alphabet, least) = *marker.token;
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
