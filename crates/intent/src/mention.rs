//! The files, pull requests and issues that a message names.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::phrases::{List, vocabulary};

/// "Issue #2" is usually a point in a list. A tracker's numbers soon pass this.
const LONGEST_LIST: u32 = 15;

/// What a `#` and a number stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbered {
    /// "PR #12".
    PullRequest(u32),
    /// "Closes #12".
    Issue(u32),
}

/// Each number after a `#`, with the word before that.
fn numbers(text: &str) -> impl Iterator<Item = (&str, u32)> {
    text.match_indices('#').filter_map(|(at, _)| {
        let digits = text[at + 1..].split(|c: char| !c.is_ascii_digit()).next()?;
        let number = digits.parse().ok()?;
        let before = text[..at].trim_end();
        let word = before.rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
        Some((word, number))
    })
}

/// The pull requests and issues that `text` names by number.
pub fn numbered(text: &str) -> impl Iterator<Item = Numbered> {
    numbers(text).filter_map(|(word, number)| {
        if List::PullRequestWord.is(word) {
            Some(Numbered::PullRequest(number))
        } else if List::ClosingWord.is(word) || (List::IssueWord.is(word) && number > LONGEST_LIST)
        {
            Some(Numbered::Issue(number))
        } else {
            None
        }
    })
}

/// Whether `text` says that the work closes or fixes an issue.
pub fn settles_an_issue(text: &str) -> bool {
    numbers(text).any(|(word, _)| List::ClosingWord.is(word) || List::FixingWord.is(word))
}

/// The words of `text` that look like file names.
pub fn file_names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"._-/~".contains(c))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| is_file_name(word))
}

fn is_file_name(word: &str) -> bool {
    type Set = LazyLock<HashSet<&'static str>>;
    static EXTENSIONS: Set = LazyLock::new(|| vocabulary("file-extensions").collect());
    static NAMES: Set = LazyLock::new(|| vocabulary("file-names").collect());
    static OTHER_NAMES: Set = LazyLock::new(|| vocabulary("no-file-names").collect());

    let Some((stem, extension)) = word.rsplit_once('.') else {
        return NAMES.contains(word);
    };
    !stem.is_empty()
        && !word.contains("//")
        && EXTENSIONS.contains(extension)
        && !OTHER_NAMES.contains(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_in_a_list_is_no_issue() {
        let found: Vec<_> = numbered("PR #3 closes #4; see issue #2, issue #40 and #50").collect();
        assert_eq!(
            found,
            [
                Numbered::PullRequest(3),
                Numbered::Issue(4),
                Numbered::Issue(40)
            ]
        );
    }

    #[test]
    fn a_product_or_an_address_is_no_file() {
        let text = "Node.js reads the README, src/a.rs. See https://example.com/b.md or v1.2";
        assert_eq!(file_names(text).collect::<Vec<_>>(), ["README", "src/a.rs"]);
    }
}
