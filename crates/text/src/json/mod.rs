//! A tolerant, lazy view of JSON.
//!
//! Most of a transcript is tool output that nobody asks for, and any field may change its type between releases. So a
//! value stays unparsed text until it is read, and a missing or odd one reads as nothing instead of failing its record.

mod split;

use std::borrow::Cow;
use std::rc::Rc;

use jiff::Timestamp;

use self::split::Splitter;

/// For each level from the top, the keys whose values are sure to be read. `*` stands for an array's items.
pub type Eager = &'static [&'static [&'static str]];

/// A JSON value that borrows from its text and is parsed only as far as it is read.
#[derive(Clone, Debug, Default)]
pub enum Json<'a> {
    /// What a look-up gives for an absent key, or for a value of another type.
    #[default]
    Missing,
    /// The text of a value of any type, not yet parsed.
    Raw(&'a str),
    /// An object's fields in their order. The keys still have their escapes.
    Object(Rc<Vec<(&'a str, Json<'a>)>>),
    /// An array's items in their order.
    Array(Rc<Vec<Json<'a>>>),
}

impl<'a> Json<'a> {
    /// Parses the top level of `text`, and in the same pass the values along the keys of `eager`.
    pub fn parse(text: &'a str, eager: Eager) -> Option<Self> {
        Splitter::new(text).document(eager)
    }

    /// The same value with its top level parsed, for reading several of its fields.
    pub fn open(&self) -> Self {
        match self {
            Self::Raw(raw) if raw.starts_with(['{', '[']) => {
                Self::parse(raw, &[]).unwrap_or_default()
            }
            other => other.clone(),
        }
    }

    /// The first field called `key`, or [`Json::Missing`] if there is none or this is no object.
    pub fn get(&self, key: &str) -> Self {
        // Most names differ in their length or first byte, which spares a call to compare the rest.
        let is_key = |name: &str| {
            name.len() == key.len() && name.bytes().next() == key.bytes().next() && name == key
        };
        match self {
            Self::Object(fields) => {
                let field = fields.iter().find(|(name, _)| is_key(name));
                field.map(|(_, value)| value.clone()).unwrap_or_default()
            }
            Self::Raw(raw) if raw.starts_with('{') => self.open().get(key),
            _ => Self::Missing,
        }
    }

    /// The first of `keys` that is present.
    pub fn any(&self, keys: &[&str]) -> Self {
        let object = self.open();
        keys.iter()
            .map(|key| object.get(key))
            .find(Self::exists)
            .unwrap_or_default()
    }

    /// An object's keys, unescaped, with their values. Any other value has none.
    pub fn fields(&self) -> Vec<(Cow<'a, str>, Self)> {
        let Self::Object(fields) = self.open() else {
            return Vec::new();
        };
        let unescaped = |key: &'a str| {
            if key.contains('\\') {
                Json::Raw(&format!("\"{key}\"")).word().into_owned().into()
            } else {
                key.into()
            }
        };
        fields
            .iter()
            .map(|(key, value)| (unescaped(key), value.clone()))
            .collect()
    }

    /// The items of an array, each opened.
    pub fn items(&self) -> Vec<Self> {
        if let Self::Array(items) = self.open() {
            items.iter().map(Self::open).collect()
        } else {
            Vec::new()
        }
    }

    /// The text of each item of an array that has not been opened further.
    pub fn raw_items(&self) -> Vec<&'a str> {
        let Self::Array(items) = self.open() else {
            return Vec::new();
        };
        items
            .iter()
            .filter_map(|item| {
                if let Self::Raw(raw) = item {
                    Some(*raw)
                } else {
                    None
                }
            })
            .collect()
    }

    /// Whether it is present and not null.
    pub fn exists(&self) -> bool {
        !matches!(self, Self::Missing | Self::Raw("null"))
    }

    /// Whether it is the literal `true`. The string `"true"` is not.
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Raw("true"))
    }

    /// Whether it is the string `text`, which must be one that needs no escape.
    pub fn is(&self, text: &str) -> bool {
        matches!(self, Self::Raw(raw) if raw.strip_prefix('"').and_then(|raw| raw.strip_suffix('"')) == Some(text))
    }

    /// The decoded text, if it is a string. Half of a surrogate pair becomes U+FFFD.
    pub fn str(&self) -> Option<Cow<'a, str>> {
        match self {
            Self::Raw(raw)
                if raw.starts_with('"') && memchr::memchr(b'\\', raw.as_bytes()).is_none() =>
            {
                raw.get(1..raw.len() - 1).map(Cow::Borrowed)
            }
            Self::Raw(raw) if raw.starts_with('"') => serde_json::from_str(raw)
                .or_else(|_| serde_json::from_str(&without_lone_surrogates(raw)))
                .ok()
                .map(Cow::Owned),
            _ => None,
        }
    }

    /// A string, or the empty string.
    pub fn word(&self) -> Cow<'a, str> {
        self.str().unwrap_or_default()
    }

    /// A string that is not empty, or a number as it is written.
    pub fn string(&self) -> Option<String> {
        match self {
            Self::Raw(raw) if raw.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                Some((*raw).to_owned())
            }
            _ => self
                .str()
                .filter(|text| !text.is_empty())
                .map(Cow::into_owned),
        }
    }

    /// A whole number, whether it is written as a number or as a string.
    pub fn int(&self) -> Option<i64> {
        self.string()?.parse().ok()
    }

    /// An RFC 3339 time, or a number of milliseconds.
    pub fn time(&self) -> Option<Timestamp> {
        match self.str() {
            Some(text) => text
                .parse()
                .ok()
                .or_else(|| Some(crate::time::parse(&text).ok()?.at)),
            None => Timestamp::from_millisecond(self.int()?).ok(),
        }
    }

    /// A string, or the `text` of each part of a list. A model's thoughts are left out.
    pub fn parts(&self) -> Vec<Cow<'a, str>> {
        let text = |part: &Self| {
            part.str().or_else(|| {
                part.get("text")
                    .str()
                    .filter(|_| !part.get("thought").is_true())
            })
        };
        self.str().map_or_else(
            || self.items().iter().filter_map(text).collect(),
            |text| vec![text],
        )
    }

    /// A string, or the [`Json::parts`] of a list with a line end between them.
    pub fn text(&self) -> String {
        self.str()
            .map_or_else(|| self.parts().join("\n"), Cow::into_owned)
    }

    /// The last few lines of [`Json::text`], or all of it where they cannot be told apart.
    pub fn end_of_text(&self) -> String {
        const END: usize = 300;
        let end = || {
            let Self::Raw(raw) = self else { return None };
            let start = raw.strip_prefix('"')?.len().checked_sub(END)?;
            // An `n` after an even number of backslashes ends no line, but no escape runs past it.
            let line_end = memchr::memmem::rfind(&raw.as_bytes()[..start], b"\\n")?;
            serde_json::from_str(&format!("\"{}", &raw[line_end + 2..])).ok()
        };
        end().unwrap_or_else(|| self.text())
    }

    /// Every string in it, down to `depth` levels, a line each. The keys are left out, so a string
    /// whose key names it as a secret is redacted here.
    pub fn strings(&self, depth: usize) -> String {
        let inner: Vec<_> = match self.open() {
            Self::Object(fields) if depth > 0 => fields
                .iter()
                .map(|(key, value)| {
                    crate::secrets::value_of(key, &value.strings(depth - 1)).into_owned()
                })
                .collect(),
            Self::Array(items) if depth > 0 => {
                items.iter().map(|item| item.strings(depth - 1)).collect()
            }
            other => return other.word().into_owned(),
        };
        inner
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// Replaces the escapes of half an emoji, which JavaScript writes when it cuts a string.
pub fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut out, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, None),
            (Some(0xd800..0xe000), _) => (6, Some("\\ufffd")),
            _ => (rest.ceil_char_boundary(2), None),
        };
        out.push_str(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    out + rest
}
