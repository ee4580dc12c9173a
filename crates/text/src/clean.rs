//! Foreign text that has passed the redaction gate.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Text from a transcript, a clone or a platform, without terminal escapes or secrets.
///
/// Every way to make one redacts the whole text first, and every way to cut one starts from a
/// `Clean`. Half a token no longer looks like a secret, so the order matters. Deserialising
/// trusts its input, and is only for the bytes of our own caches. Copies share their text.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Clean(Arc<str>);

impl Clean {
    /// Passes `text` through the gate.
    pub fn new(text: &str) -> Self {
        Self(crate::clean(text).into())
    }

    /// The text itself.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// At most `max` bytes from the start, with an ellipsis if anything was cut.
    #[must_use]
    pub fn start(&self, max: usize) -> Self {
        self.cut(crate::shorten(&self.0, max))
    }

    /// At most `max` bytes from both ends.
    #[must_use]
    pub fn ends(&self, max: usize) -> Self {
        self.cut(crate::head_and_tail(&self.0, max))
    }

    /// `rest` is what a cut has left of it.
    fn cut(&self, rest: Cow<str>) -> Self {
        match rest {
            Cow::Borrowed(rest) if rest.len() == self.len() => self.clone(),
            rest => Self(rest.into()),
        }
    }

    /// The start, on one line of at most `max` bytes.
    #[must_use]
    pub fn brief(&self, max: usize) -> Self {
        let mut line = String::new();
        for word in self.0.split_whitespace() {
            if line.len() > max {
                break;
            }
            if !line.is_empty() {
                line.push(' ');
            }
            line.push_str(word);
        }
        Self(crate::shorten(&line, max).into())
    }

    /// The end, on one line of about `max` bytes. A reply puts its question there.
    #[must_use]
    pub fn ending(&self, max: usize) -> Self {
        let line = crate::one_line(&self.0);
        let tail = &line[line.ceil_char_boundary(line.len().saturating_sub(max))..];
        if tail.len() == line.len() {
            return Self(line.into());
        }
        let whole_words = tail.split_once(' ').map_or(tail, |(_, rest)| rest);
        Self(format!("…{whole_words}").into())
    }

    /// This text, followed by words of our own.
    #[must_use]
    pub fn with(self, own: &'static str) -> Self {
        Self([&self.0, own].concat().into())
    }

    /// A slice of this text, such as one of its lines. Any other text is redacted anew.
    #[must_use]
    pub fn part(&self, slice: &str) -> Self {
        let (whole, part) = (
            self.0.as_bytes().as_ptr_range(),
            slice.as_bytes().as_ptr_range(),
        );
        if whole.start <= part.start && part.end <= whole.end {
            Self(slice.into())
        } else {
            Self::new(slice)
        }
    }
}

impl std::ops::Deref for Clean {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Display for Clean {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Clean> for String {
    fn from(text: Clean) -> Self {
        text.as_str().to_owned()
    }
}

impl Serialize for Clean {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Clean {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&str>::deserialize(deserializer).map(|text| Self(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cut_and_no_part_shows_a_secret() {
        let token = format!("ghp_{}", "q7Zk2mVb".repeat(5));
        let text = Clean::new(&format!("use {token} now"));
        assert_eq!(text.as_str(), "use [REDACTED] now");
        assert_eq!(text.part(&text[4..]).as_str(), "[REDACTED] now");
        assert_eq!(text.part(&token).as_str(), "[REDACTED]");
    }

    #[test]
    fn a_brief_is_one_line_and_says_that_it_was_cut() {
        let text = Clean::new("one\n  two three four");
        assert_eq!(text.brief(40).as_str(), "one two three four");
        assert_eq!(text.brief(13).as_str(), "one two…");
        assert_eq!(text.ending(11).as_str(), "…three four");
    }
}
