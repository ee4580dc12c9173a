//! The words of a text, in a form in which they can be compared.

use std::borrow::Cow;

use unicode_normalization::char::decompose_canonical;

/// Whether `c` belongs to a script that is matched without spaces: Chinese, Japanese, Korean or Thai.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}

/// A word without case, accents or apostrophes. In scripts without spaces each character is a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    hash: u64,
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
            ends_in_ing: text.len() > 4 && text.ends_with("ing"),
        }
    }
}

/// Calls `each` with every word of `text`.
pub(crate) fn words(text: &str, mut each: impl FnMut(&str)) {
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
            '\'' | '’' | '\u{300}'..='\u{36f}' => {}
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
                    each(&word);
                    word.clear();
                }
                if is_unspaced(c) {
                    each(c.encode_utf8(&mut [0; 4]));
                }
            }
        }
    }
}
