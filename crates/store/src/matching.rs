//! Finds the one entry that a user's words name.

use ctx_text::markdown::same_title;

use crate::{Error, Result};

const MAX_CANDIDATES: usize = 12;

/// Something that a user can name by its words.
pub trait Named {
    /// The words that name it.
    fn name(&self) -> String;

    /// Its name with whatever tells it from another of that name. Words match this too, and it is how
    /// a candidate is offered.
    fn with_details(&self) -> String {
        self.name()
    }
}

/// The only one of `all` that is called `words`, or else the only one that has every one of them.
/// If there are several or none, the error lists the candidates. `noun` says what they are.
pub fn only<T: Named>(all: Vec<T>, words: &str, noun: &str) -> Result<T> {
    let wanted: Vec<_> = words.split_whitespace().map(str::to_lowercase).collect();
    let shared = |item: &T| {
        let (name, details) = (
            item.name().to_lowercase(),
            item.with_details().to_lowercase(),
        );
        let matches = |(n, word): &(usize, &String)| {
            // A number by itself is a part of the name, unless it is given as that of a line.
            let is_line = *n > 0 && wanted[n - 1].ends_with("line");
            let is_number = word.parse::<usize>().is_ok();
            starts_a_word(
                if is_number && !is_line {
                    &name
                } else {
                    &details
                },
                word,
            )
        };
        wanted.iter().enumerate().filter(matches).count()
    };
    let is_exact =
        |item: &T| words.contains(char::is_alphanumeric) && same_title(&item.name(), words);
    let has_exact = all.iter().any(is_exact);
    let (mut found, mut others): (Vec<_>, Vec<_>) = all.into_iter().partition(|item| {
        if has_exact {
            is_exact(item)
        } else {
            shared(item) == wanted.len()
        }
    });
    if found.len() == 1 {
        return Ok(found.remove(0));
    }

    let words = ctx_text::brief(words, 80);
    others.sort_by_key(|item| std::cmp::Reverse(shared(item)));
    let (complaint, candidates) = match found.len() {
        0 if others.is_empty() => return Err(Error::Refused(format!("there is no {noun}").into())),
        0 => (format!("no {noun} matches `{words}`"), others),
        _ if wanted.is_empty() => (format!("there is more than one {noun}"), found),
        _ => (format!("more than one {noun} matches `{words}`"), found),
    };
    let mut message = format!("{complaint}, so nothing was changed. Name one of these:");
    for candidate in candidates.iter().take(MAX_CANDIDATES) {
        message += &format!("\n- {}", ctx_text::brief(&candidate.with_details(), 160));
    }
    if let more @ 1.. = candidates.len().saturating_sub(MAX_CANDIDATES) {
        message += &format!("\n- and {more} more");
    }
    Err(Error::Refused(message.into()))
}

/// Whether a word of `text` starts with `start`. A number has to match whole.
fn starts_a_word(text: &str, start: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices(start).any(|(at, _)| {
        let is_inside = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        let cuts_number =
            start.ends_with(is_digit) && text[at + start.len()..].starts_with(is_digit);
        !is_inside && !cuts_number
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Named for &str {
        fn name(&self) -> String {
            self.to_string()
        }
    }

    #[test]
    fn words_name_one_entry_or_get_the_candidates() {
        let find = |words| {
            only(
                vec!["Paint the deck", "Paint the deck rail", "Oil the winch"],
                words,
                "task",
            )
            .map_err(|error| error.to_string())
        };
        assert_eq!(find("paint the deck"), Ok("Paint the deck"));
        assert!(find("inch").is_err());
        assert_eq!(find("RAIL paint"), Ok("Paint the deck rail"));
        assert!(
            find("paint")
                .unwrap_err()
                .ends_with("\n- Paint the deck\n- Paint the deck rail")
        );
        assert!(
            find("winch handle")
                .unwrap_err()
                .contains("these:\n- Oil the winch")
        );
    }
}
