//! A tolerant, lazy view of JSON.
//!
//! Most of a transcript is tool output that nobody asks for, and any field may change its type between releases. So a
//! value stays unparsed text until it is read, and a missing or odd one reads as nothing instead of failing its record.

use std::borrow::Cow;
use std::rc::Rc;

use jiff::Timestamp;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Clone, Debug, Default)]
pub enum Json<'a> {
    #[default]
    Missing,
    Raw(&'a str),
    Text(Rc<str>),
    Object(Rc<Vec<(Cow<'a, str>, Json<'a>)>>),
    Array(Rc<Vec<Json<'a>>>),
}

impl<'a> Json<'a> {
    /// Parses the top level of `text`, and in the same pass the values along the keys of `eager`.
    pub fn parse(text: &'a str, eager: &[&str]) -> Option<Self> {
        let mut parser = serde_json::Deserializer::from_str(text);
        Level(eager).deserialize(&mut parser).ok().filter(|_| parser.end().is_ok())
    }

    /// The same value with its top level parsed, for reading several of its fields.
    pub fn open(&self) -> Self {
        match self {
            Self::Raw(raw) if raw.starts_with(['{', '[']) => Self::parse(raw, &[]).unwrap_or_default(),
            other => other.clone(),
        }
    }

    pub fn get(&self, key: &str) -> Self {
        let Self::Object(fields) = self.open() else { return Self::Missing };
        fields.iter().find(|(name, _)| name == key).map(|(_, value)| value.clone()).unwrap_or_default()
    }

    /// The first of `keys` that is present.
    pub fn any(&self, keys: &[&str]) -> Self {
        let object = self.open();
        keys.iter().map(|key| object.get(key)).find(Self::exists).unwrap_or_default()
    }

    pub fn fields(&self) -> Vec<(Cow<'a, str>, Self)> {
        if let Self::Object(fields) = self.open() { Rc::unwrap_or_clone(fields) } else { Vec::new() }
    }

    /// The items of an array, each opened.
    pub fn items(&self) -> Vec<Self> {
        if let Self::Array(items) = self.open() { items.iter().map(Self::open).collect() } else { Vec::new() }
    }

    /// Whether it is present and not null.
    pub fn exists(&self) -> bool {
        !matches!(self, Self::Missing | Self::Raw("null"))
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Raw("true"))
    }

    pub fn is(&self, text: &str) -> bool {
        self.str().is_some_and(|own| own == text)
    }

    pub fn str(&self) -> Option<Cow<'a, str>> {
        match self {
            Self::Text(text) => Some(Cow::Owned(text.to_string())),
            Self::Raw(raw) if raw.starts_with('"') && !raw.contains('\\') => {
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
            Self::Raw(raw) if raw.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => Some((*raw).to_owned()),
            _ => self.str().filter(|text| !text.is_empty()).map(Cow::into_owned),
        }
    }

    pub fn int(&self) -> Option<i64> {
        self.string()?.parse().ok()
    }

    /// An RFC 3339 time, or a number of milliseconds.
    pub fn time(&self) -> Option<Timestamp> {
        match self.str() {
            Some(text) => text.parse().ok().or_else(|| Some(ctx_text::time::parse(&text).ok()?.at)),
            None => Timestamp::from_millisecond(self.int()?).ok(),
        }
    }

    /// A string, or the `text` of each part of a list. A model's thoughts are left out.
    pub fn parts(&self) -> Vec<Cow<'a, str>> {
        let text =
            |part: &Self| part.str().or_else(|| part.get("text").str().filter(|_| !part.get("thought").is_true()));
        self.str().map_or_else(|| self.items().iter().filter_map(text).collect(), |text| vec![text])
    }

    pub fn text(&self) -> String {
        self.str().map_or_else(|| self.parts().join("\n"), Cow::into_owned)
    }

    /// Every string in it, down to `depth` levels, a line each.
    pub fn strings(&self, depth: usize) -> String {
        let inner: Vec<_> = match self.open() {
            Self::Object(fields) if depth > 0 => fields.iter().map(|(_, value)| value.strings(depth - 1)).collect(),
            Self::Array(items) if depth > 0 => items.iter().map(|item| item.strings(depth - 1)).collect(),
            other => return other.word().into_owned(),
        };
        inner.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

/// Replaces the escapes of half an emoji, which JavaScript writes when it cuts a string.
pub(crate) fn without_lone_surrogates(json: &str) -> String {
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

/// Parses one level, and goes on into the field that the first key names.
#[derive(Clone, Copy)]
struct Level<'k>(&'k [&'k str]);

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> DeserializeSeed<'de> for Level<'_> {
    type Value = Json<'de>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Self::Value, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level<'_> {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("JSON")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::with_capacity(16);
        while let Some(Key(key)) = map.next_key()? {
            let value = match self.0.split_first() {
                Some((eager, rest)) if *eager == key => map.next_value_seed(Level(rest))?,
                _ => Json::Raw(map.next_value::<&RawValue>()?.get()),
            };
            fields.push((key, value));
        }
        Ok(Json::Object(Rc::new(fields)))
    }

    /// The key `*` stands for every item of an array.
    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = match self.0 {
            ["*", rest @ ..] => seq.next_element_seed(Level(rest))?,
            _ => seq.next_element::<&RawValue>()?.map(|raw| Json::Raw(raw.get())),
        } {
            items.push(item);
        }
        Ok(Json::Array(Rc::new(items)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Json::Missing)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(Json::Raw(if value { "true" } else { "false" }))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Json::Text(number.to_string().into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Json::Text(number.to_string().into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Json::Text(number.to_string().into()))
    }
}
