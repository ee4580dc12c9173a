//! The size of a text, in the unit that its reader counts.

/// The most text that a reader accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// So many bytes of UTF-8.
    Bytes(usize),
    /// So many characters, as JavaScript counts them. Chinese takes three bytes for each.
    Characters(usize),
}

impl Limit {
    /// Its number, which a text of as many bytes never exceeds.
    pub fn most(self) -> usize {
        match self {
            Self::Bytes(most) | Self::Characters(most) => most,
        }
    }

    /// A limit in the same unit.
    #[must_use]
    pub fn with(self, most: usize) -> Self {
        match self {
            Self::Bytes(_) => Self::Bytes(most),
            Self::Characters(_) => Self::Characters(most),
        }
    }

    fn measure(self, text: &str) -> usize {
        match self {
            Self::Bytes(_) => text.len(),
            Self::Characters(_) => text.encode_utf16().count(),
        }
    }

    /// About the longest text within the limit that `write` makes. It is given a number of bytes,
    /// and must keep to it.
    pub fn fill<T: AsRef<str>>(self, write: impl Fn(usize) -> T) -> T {
        const TRIES: usize = 4;
        let mut bytes = self.most();
        let mut best = write(bytes);
        let mut too_many = 3 * self.most() + 1;
        for _ in 0..TRIES {
            let in_proportion =
                best.as_ref().len() * self.most() / self.measure(best.as_ref()).max(1);
            let next = if in_proportion < too_many {
                in_proportion
            } else {
                bytes.midpoint(too_many)
            };
            if next <= bytes + bytes / 50 {
                break;
            }
            let text = write(next);
            if self.measure(text.as_ref()) <= self.most() {
                (best, bytes) = (text, next);
            } else {
                too_many = next;
            }
        }
        best
    }

    /// `text`, without its end if it is over the limit.
    pub fn cut(self, text: &str) -> String {
        if self.measure(text) <= self.most() {
            return text.to_owned();
        }
        self.fill(|bytes| crate::shorten(text, bytes).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_in_characters_is_filled_whatever_they_cost_in_bytes() {
        for text in [
            "窯".repeat(900),
            "a".repeat(300) + &"窯".repeat(900),
            "🙂".repeat(900),
        ] {
            let size = Limit::Characters(600).cut(&text).encode_utf16().count();
            assert!((560..=600).contains(&size), "{size}");
            assert!((590..=600).contains(&Limit::Bytes(600).cut(&text).len()));
        }
    }
}
