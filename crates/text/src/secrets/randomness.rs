//! Tells what a machine drew at random from the names that people make up.

/// A longer word of a name has one of the endings, as random letters hardly ever do.
const LONGEST_WORD: usize = 15;
const ENDINGS: &[&str] = &[
    "ized", "ised", "ated", "tion", "tions", "ility", "ilities", "ing", "ings", "ment", "ness",
    "ally", "able", "istic", "istics",
];

fn is_long_word(run: &[u8]) -> bool {
    let run = run.to_ascii_lowercase();
    ENDINGS
        .iter()
        .any(|ending| run.ends_with(ending.as_bytes()))
}

fn has_vowel(word: &[u8]) -> bool {
    word.iter().any(|byte| b"aeiouyAEIOUY".contains(byte))
}

/// Whether `piece`, which holds only letters and digits, is a word, a number or several of them run
/// together, as in `parseHttp2Frame`.
fn is_made_of_words(piece: &[u8]) -> bool {
    const MOST_CHANGES_TO_DIGITS: usize = 3;
    let changes = piece.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    if changes.count() - 1 > MOST_CHANGES_TO_DIGITS {
        return false;
    }
    let is_mixed =
        piece.iter().any(u8::is_ascii_lowercase) && piece.iter().any(u8::is_ascii_uppercase);
    if !is_mixed {
        let mut runs = piece.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        return runs
            .all(|run| run.len() <= LONGEST_WORD || run[0].is_ascii_digit() || is_long_word(run));
    }

    // Of random letters in both cases, about a tenth fall into runs that could be read as words.
    let runs = piece.chunk_by(|a, b| a.is_ascii_lowercase() == b.is_ascii_lowercase());
    let mut lower = runs.filter(|run| run[0].is_ascii_lowercase());
    let is_word = |run: &&[u8]| run.len() >= 2 && has_vowel(run);
    let in_words: usize = lower.clone().filter(is_word).map(<[u8]>::len).sum();
    // A name such as `TestJSONLBytes` is mostly capitals, but has no stray small letter.
    let has_acronym = !piece.iter().any(u8::is_ascii_digit) && lower.all(|run| is_word(&run));
    5 * in_words >= 3 * piece.len() || (has_acronym && 3 * in_words >= piece.len())
}

/// Whether `text` is a name or a path, such as `sk-learn-model-guide`, and so no token.
pub(super) fn is_a_name(text: &str) -> bool {
    const TOO_SHORT_TO_TELL: usize = 5;
    let pieces = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    let mut pieces = pieces.filter(|piece| piece.len() > TOO_SHORT_TO_TELL);
    pieces.all(is_made_of_words)
}

/// Whether `text` could be a commit's id, a checksum or a UUID.
pub(super) fn is_hexadecimal(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Whether most of `text` is in pieces that no person would make up.
pub(super) fn is_mostly_random(text: &str) -> bool {
    let pieces = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    let random = pieces.filter(|piece| piece.len() >= 4 && !is_made_of_words(piece));
    let random: usize = random.map(<[u8]>::len).sum();
    random >= 12 && 2 * random >= text.len()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_word_is_no_secret_and_as_many_random_letters_are() {
        let finding = "Key findings: the method is mischaracterized as standard.";
        assert_eq!(crate::clean(finding), finding);
        let key = "The key is qzvhtkwmrxbdnlpc today.";
        assert_eq!(crate::clean(key), "The key is [REDACTED] today.");
    }
}
