//! The top-level `key: value` fields of a YAML text, such as front matter.
//!
//! People type `title: Retries: done` and `sha: 1234e56`, which YAML refuses or takes for a number. So a plain value is
//! read as the text it is, and only quoted, block and list values go to the YAML parser, one field at a time. That also
//! gives each field a line, and keeps a fault (or an alias) in one field from reaching another.

use serde::de::DeserializeOwned;

use crate::Fault;

/// The most that the fields of one document may hold.
pub const MAX_BYTES: usize = 1 << 20;
/// Within one field. With the size above, these keep what aliases expand to under 16 MiB.
const MAX_ALIASES: usize = 15;
/// One field may nest this many levels deep.
const MAX_DEPTH: usize = 16;

/// The top-level fields of a YAML text. A value is only parsed when it is asked for.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    entries: Vec<Entry>,
    first_line: usize,
}

#[derive(Clone, Debug)]
struct Entry {
    key: String,
    line: usize,
    /// Everything after the colon, with the lines that continue it.
    raw: String,
}

fn normal_key(key: &str) -> String {
    key.trim()
        .trim_matches(['"', '\''])
        .to_lowercase()
        .replace(['_', ' '], "-")
}

impl Fields {
    /// Parses `text`, which starts at `first_line` of its file. Keys match in any case, with `-`, `_` or spaces.
    pub fn parse(text: &str, first_line: usize) -> Result<Self, Fault> {
        if text.len() > MAX_BYTES {
            return Err(Fault::new(
                first_line,
                "the fields are larger than the limit of 1 MiB",
            ));
        }
        let is_blank = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
        let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let margin = text
            .lines()
            .find(|line| !is_blank(line))
            .map_or(0, indent_of);
        let mut entries: Vec<Entry> = Vec::new();
        for (line, row) in (first_line..).zip(text.lines()) {
            let row = &row[margin.min(indent_of(row))..];
            let continues =
                is_blank(row) || row.starts_with([' ', '\t', ']', '}']) || row.starts_with("- ");
            match (entries.last_mut(), row.split_once([':', '：'])) {
                _ if matches!(row.trim_end(), "---" | "...") => {}
                (Some(entry), _) if continues => entry.raw.extend(["\n", row]),
                (None, _) if is_blank(row) => {}
                (_, Some((key, raw))) => entries.push(Entry {
                    key: normal_key(key),
                    line,
                    raw: raw.to_owned(),
                }),
                (_, None) => {
                    return Err(Fault::new(
                        line,
                        format!(
                            "expected `key: value`, found `{}`",
                            ctx_text::brief(row, 60)
                        ),
                    ));
                }
            }
        }
        let mut seen = std::collections::HashMap::new();
        for entry in &entries {
            if let Some(first) = seen
                .insert(&entry.key, entry)
                .filter(|first| first.raw.trim() != entry.raw.trim())
            {
                return Err(Fault::new(
                    entry.line,
                    format!(
                        "`{}` is given twice (first on line {})",
                        entry.key, first.line
                    ),
                ));
            }
        }
        Ok(Self {
            entries,
            first_line,
        })
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        let key = normal_key(key);
        self.entries.iter().find(|entry| entry.key == key)
    }

    /// Whether `key` is present, even with an empty or null value.
    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    /// The line of `key`, or the first line if it is absent.
    pub fn line(&self, key: &str) -> usize {
        self.entry(key).map_or(self.first_line, |entry| entry.line)
    }

    /// The text of `key`; `None` if it is absent, empty or null.
    pub fn text(&self, key: &str) -> Result<Option<String>, Fault> {
        let Some(entry) = self.entry(key) else {
            return Ok(None);
        };
        let raw = entry.raw.trim();
        let text = if raw.starts_with(['"', '\'', '|', '>']) {
            entry.yaml::<String>()?.trim().to_owned()
        } else {
            let uncommented = raw
                .lines()
                .map(str::trim)
                .filter(|line| !line.starts_with('#'));
            let parts: Vec<_> = uncommented
                .map(|line| line.split(" #").next().unwrap_or(line).trim())
                .collect();
            let plain = parts.join(" ");
            if plain.eq_ignore_ascii_case("null") || plain == "~" {
                return Ok(None);
            }
            plain.trim().trim_matches(['“', '”', '‘', '’']).to_owned()
        };
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    /// Like [`Fields::text`], but a key that is absent, empty or null is a fault.
    pub fn required(&self, key: &str) -> Result<String, Fault> {
        self.text(key)?
            .ok_or_else(|| Fault::new(self.line(key), format!("`{key}` is missing")))
    }

    /// The value of `key`, converted by `convert`.
    pub fn value<T, E: std::fmt::Display>(
        &self,
        key: &str,
        convert: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, Fault> {
        self.text(key)?
            .map(|text| {
                convert(&text)
                    .map_err(|error| Fault::new(self.line(key), format!("`{key}`: {error}")))
            })
            .transpose()
    }

    /// The value of `key` as true or false, in any spelling that [`flag`] reads.
    pub fn flag(&self, key: &str) -> Result<Option<bool>, Fault> {
        self.value(key, flag)
    }

    /// The items of `key`; a single value is a list of one.
    pub fn list(&self, key: &str) -> Result<Vec<String>, Fault> {
        match self.entry(key) {
            Some(entry) if entry.raw.trim_start().starts_with(['[', '-']) => entry.yaml(),
            _ => Ok(self.text(key)?.into_iter().collect()),
        }
    }

    /// The fields nested under `key`.
    pub fn nested(&self, key: &str) -> Result<Self, Fault> {
        let Some(entry) = self.entry(key) else {
            return Ok(Self::default());
        };
        match entry
            .raw
            .trim()
            .strip_prefix('{')
            .and_then(|inline| inline.strip_suffix('}'))
        {
            Some(inline) => Self::parse(
                &inline
                    .split(',')
                    .map(str::trim)
                    .collect::<Vec<_>>()
                    .join("\n"),
                entry.line,
            ),
            None => Self::parse(&entry.raw, entry.line),
        }
    }
}

impl Entry {
    fn yaml<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        #[derive(serde::Deserialize)]
        struct One<T> {
            value: T,
        }
        let options = serde_saphyr::options! {
            with_snippet: false,
            budget: serde_saphyr::budget! { max_depth: MAX_DEPTH, max_aliases: MAX_ALIASES },
        };
        let parsed = serde_saphyr::from_str_with_options::<One<T>>(
            &format!("value: {}\n", self.raw),
            options,
        );
        parsed.map(|one| one.value).map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or(&message);
            Fault::new(
                self.line,
                format!(
                    "`{}` is not valid YAML: {}",
                    self.key,
                    ctx_text::brief(cause, 120)
                ),
            )
        })
    }
}

/// True or false, in any usual spelling.
pub fn flag(text: &str) -> Result<bool, String> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(format!("`{text}` is neither true nor false")),
    }
}

/// `text` as a YAML value that every reader takes for this very string.
pub fn quote(text: &str) -> String {
    const KEYWORDS: [&str; 11] = [
        "true", "false", "null", "yes", "no", "on", "off", "y", "n", "nan", "inf",
    ];
    let numeric = text.starts_with(|c: char| c.is_ascii_digit())
        && (text.starts_with("0x")
            || text.starts_with("0b")
            || text.starts_with("0o")
            || text
                .chars()
                .all(|c| c.is_ascii_digit() || "._-eE".contains(c)));
    let plain = text.starts_with(char::is_alphanumeric)
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || " -_./()".contains(c));
    let needs_escape = |c: char| {
        c.is_control()
            || matches!(
                c,
                '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
            )
    };
    if plain && !numeric && !KEYWORDS.contains(&text.to_lowercase().as_str()) {
        text.to_owned()
    } else if !numeric && !text.contains(needs_escape) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        let escape = |c: char| match c {
            '"' | '\\' => format!("\\{c}"),
            '\n' => "\\n".to_owned(),
            _ if needs_escape(c) => format!("\\u{:04x}", c as u32),
            _ => c.to_string(),
        };
        format!("\"{}\"", text.chars().map(escape).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_values_stay_text() {
        let text = "SHA: 1234e56\nTitle: Retries: done # note\n\nGenerated_At:'x'\nlong: |-\n  a\n  b\nnames:\n- a\n- 'b'\nup:\n  down: 1";
        let fields = Fields::parse(text, 2).unwrap();
        let values =
            ["sha", "title", "generated-at", "long"].map(|key| fields.required(key).unwrap());
        assert_eq!(values, ["1234e56", "Retries: done", "x", "a\nb"]);
        assert_eq!(fields.list("names").unwrap(), ["a", "b"]);
        assert_eq!(fields.nested("up").unwrap().required("down").unwrap(), "1");
    }

    #[test]
    fn faults_name_their_line() {
        assert_eq!(
            Fields::parse("a: 1\nA: 2", 2).unwrap_err().to_string(),
            "line 3: `a` is given twice (first on line 2)"
        );
        assert_eq!(
            Fields::parse("a: 1\nb: 'open", 2)
                .unwrap()
                .text("b")
                .unwrap_err()
                .line,
            3
        );
    }

    #[test]
    fn aliases_are_never_expanded_across_fields() {
        assert!(
            Fields::parse("a: &a [x, x]\nb: [*a, *a]", 1)
                .unwrap()
                .list("b")
                .is_err()
        );
    }

    #[test]
    fn aliases_within_a_field_are_limited() {
        let list = |aliases| {
            Fields::parse(&format!("a: [&x y{}]", ", *x".repeat(aliases)), 1)
                .unwrap()
                .list("a")
        };
        assert_eq!(list(MAX_ALIASES).unwrap().len(), MAX_ALIASES + 1);
        assert!(list(MAX_ALIASES + 1).unwrap_err().cause.contains("lias"));
    }

    #[test]
    fn quoted_text_reads_back() {
        for text in [
            "plain",
            "1234567",
            "null",
            "a: b # c",
            "it's",
            "two\n---\nlines \"q\" \\",
            "[x]",
            "*a",
            "- b",
            "“q”",
        ] {
            let fields = Fields::parse(&format!("key: {}", quote(text)), 1).unwrap();
            assert_eq!(fields.required("key").unwrap(), text);
        }
    }
}
