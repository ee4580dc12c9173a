//! Finds where the values of a JSON text start and end, without decoding them.
//!
//! This only looks for quotes and brackets, and strings are still decoded by serde_json. The libraries
//! that can split also check every escape, and tool output has one every few bytes. Splitting the top
//! level of each line of 140 real transcripts (78 MB, release build, best of seven runs for each 100
//! lines) took 2.7 times as long with serde_json's `RawValue`, and 1.8 times as long with sonic-rs's
//! `to_object_iter`. Its unchecked variant needs `unsafe`, which the workspace forbids.

use std::rc::Rc;

use super::{Eager, Json};

pub(super) struct Splitter<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Splitter<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// `None` unless the text is one whole value.
    pub(super) fn document(mut self, eager: Eager) -> Option<Json<'a>> {
        self.level(eager).filter(|_| self.peek().is_none())
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        while self.text.as_bytes().get(self.at)?.is_ascii_whitespace() {
            self.at += 1;
        }
        Some(self.text.as_bytes()[self.at])
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// Splits one level, and goes on into the fields that `eager` names for it.
    fn level(&mut self, eager: Eager) -> Option<Json<'a>> {
        let below = |splitter: &mut Self, key: &str| match eager.split_first() {
            Some((keys, rest)) if keys.contains(&key) => splitter.level(rest),
            _ => splitter.value().map(Json::Raw),
        };
        if self.eat(b'{') {
            let field = |splitter: &mut Self| {
                let key = splitter
                    .value()?
                    .strip_prefix('"')?
                    .strip_suffix('"')
                    .filter(|_| splitter.eat(b':'))?;
                Some((key, below(splitter, key)?))
            };
            self.list(b'}', field).map(Json::Object)
        } else if self.eat(b'[') {
            self.list(b']', |splitter| below(splitter, "*"))
                .map(Json::Array)
        } else {
            self.value().map(Json::Raw)
        }
    }

    fn list<T>(&mut self, close: u8, item: impl Fn(&mut Self) -> Option<T>) -> Option<Rc<Vec<T>>> {
        let mut items = Vec::with_capacity(if close == b'}' { 16 } else { 2 });
        while !self.eat(close) {
            (items.is_empty() || self.eat(b',')).then_some(())?;
            items.push(item(self)?);
        }
        Some(Rc::new(items))
    }

    /// The text of the next value. Nesting is counted, not recursed into, so no depth can overflow the stack.
    fn value(&mut self) -> Option<&'a str> {
        let is_scalar = |byte: &u8| byte.is_ascii_digit() || b"+-.Etruefalsn".contains(byte);
        self.peek()?;
        let (start, mut depth) = (self.at, 0_usize);
        loop {
            let byte = self.peek()?;
            self.at += 1;
            match byte {
                b'"' => self.skip_string()?,
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth = depth.checked_sub(1)?,
                b',' | b':' if depth > 0 => {}
                _ if is_scalar(&byte) => {
                    self.at += self.text.as_bytes()[self.at..]
                        .iter()
                        .take_while(|byte| is_scalar(byte))
                        .count();
                }
                _ => return None,
            }
            if depth == 0 {
                return self.text.get(start..self.at);
            }
        }
    }

    fn skip_string(&mut self) -> Option<()> {
        let rest = &self.text.as_bytes()[self.at..];
        let is_escaped = |quote: usize| {
            rest[..quote]
                .iter()
                .rev()
                .take_while(|byte| **byte == b'\\')
                .count()
                % 2
                == 1
        };
        let mut quote = first_quote(rest)?;
        while is_escaped(quote) {
            let next = past_escaped_quotes(rest, quote + 1);
            quote = next + memchr::memchr(b'"', &rest[next..])?;
        }
        self.at += quote + 1;
        Some(())
    }
}

/// Most strings are keys and ids, for which a call of memchr costs more than the search. So their first
/// bytes are compared eight at a time, here.
fn first_quote(bytes: &[u8]) -> Option<usize> {
    const SHORT: usize = 40;
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let Some((start, rest)) = bytes.split_first_chunk::<SHORT>() else {
        return memchr::memchr(b'"', bytes);
    };
    for (place, eight) in start.as_chunks::<8>().0.iter().enumerate() {
        // A quote becomes a zero byte, and the lowest zero byte sets the lowest high bit.
        let word = u64::from_le_bytes(*eight) ^ (ONES * u64::from(b'"'));
        let zeros = word.wrapping_sub(ONES) & !word & (ONES << 7);
        if zeros != 0 {
            return Some(8 * place + zeros.trailing_zeros() as usize / 8);
        }
    }
    Some(SHORT + memchr::memchr(b'"', rest)?)
}

/// Goes on from `at` over the blocks in which every quote follows a lone backslash. Code is full of such quotes, and
/// stopping at each is slow; this loop has no branch, so it is compiled to vector instructions.
fn past_escaped_quotes(bytes: &[u8], mut at: usize) -> usize {
    const BLOCK: usize = 64;
    while let Some(block) = bytes[at - 2..].first_chunk::<{ BLOCK + 2 }>() {
        let may_end =
            |n: usize| (block[n + 2] == b'"') & ((block[n + 1] != b'\\') | (block[n] == b'\\'));
        if (0..BLOCK).fold(0, |any, n| any | u8::from(may_end(n))) != 0 {
            break;
        }
        at += BLOCK;
    }
    at
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::Value;

    use super::Json;

    fn values() -> impl Strategy<Value = Value> {
        let text = || r#"[a"\\{}\[\],:é🙂\n]{0,8}|[a"]{60,200}\\?"#;
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<i32>().prop_map(Value::from),
            text().prop_map(Value::from)
        ];
        leaf.prop_recursive(4, 32, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter)
            ]
        })
    }

    fn rebuilt(json: &Json) -> Value {
        match json.open() {
            Json::Object(_) => json
                .fields()
                .iter()
                .map(|(key, value)| (key.to_string(), rebuilt(value)))
                .collect(),
            Json::Array(items) => items.iter().map(rebuilt).collect(),
            Json::Raw(raw) => serde_json::from_str(raw).unwrap(),
            Json::Missing => panic!("a value went missing"),
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_agrees_with_serde_json_and_refuses_what_is_cut_short(value in values(), cut in 1usize..40) {
            for text in [format!("[{value}]"), format!("[{value:#}]")] {
                prop_assert_eq!(&rebuilt(&Json::parse(&text, &[&["*"], &["a"]]).unwrap())[0], &value);
                prop_assert!(Json::parse(&text[..text.floor_char_boundary(text.len().saturating_sub(cut))], &[]).is_none());
            }
        }
    }
}
