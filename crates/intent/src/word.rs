//! The words of a text, in a form in which they can be compared.

use std::borrow::Cow;

use unicode_normalization::char::decompose_canonical;

/// Whether `c` belongs to a script that is matched without spaces: Chinese, Japanese, Korean or Thai.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}

/// A word without case, accents or apostrophes. In scripts without spaces each character is a word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub hash: u64,
    has_apostrophe: bool,
    pub ends_in_ing: bool,
}

impl Word {
    pub(crate) fn new(text: &str) -> Self {
        let text = if text.bytes().all(|byte| byte.is_ascii_digit()) {
            "0"
        } else {
            text
        };
        let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        Self {
            hash,
            has_apostrophe: false,
            ends_in_ing: text.len() > 4 && text.ends_with("ing"),
        }
    }

    /// Whether this word of a phrase matches `typed`. "Lets" matches "let's", but not the reverse.
    pub(crate) fn matches(self, typed: Self) -> bool {
        self.hash == typed.hash && (typed.has_apostrophe || !self.has_apostrophe)
    }
}

/// The words of `text` as they stand.
pub(crate) fn as_typed(text: &str) -> Vec<Word> {
    words(text, Word::new)
}

/// The words of `text`, each as `read` takes it.
pub(crate) fn words(text: &str, read: impl Fn(&str) -> Word) -> Vec<Word> {
    let mut words = Vec::new();
    let mut has_apostrophe = false;
    let mut word = String::with_capacity(32);
    let lower = if text
        .bytes()
        .any(|byte| !byte.is_ascii() || byte.is_ascii_uppercase())
    {
        Cow::Owned(text.to_lowercase())
    } else {
        Cow::Borrowed(text)
    };
    for c in lower.chars().chain([' ']) {
        match c {
            _ if c.is_ascii_alphanumeric() => word.push(c),
            '\'' | '’' => has_apostrophe = !word.is_empty(),
            '\u{300}'..='\u{36f}' => {}
            'ß' => word.push_str("ss"),
            'ё' => word.push('е'),
            '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' => {
                decompose_canonical(c, |part| word.extend(part.is_alphabetic().then_some(part)));
            }
            _ if !is_unspaced(c)
                && (c.is_alphanumeric() || ('\u{900}'..='\u{963}').contains(&c)) =>
            {
                word.push(c);
            }
            _ => {
                if !word.is_empty() {
                    words.push(Word {
                        has_apostrophe,
                        ..read(&word)
                    });
                    has_apostrophe = false;
                    word.clear();
                }
                if is_unspaced(c) {
                    words.push(read(c.encode_utf8(&mut [0; 4])));
                }
            }
        }
    }
    words
}
