//! Finds the option of the agent's that a request such as "let's try 2" picks.

use crate::phrases::{self, List};

/// A longer request says by itself what it wants.
const LONGEST_PICK: usize = 160;
const MAX_PICKS: usize = 8;

/// The options in `reply` that `request` names by number, letter or place.
pub fn picked_options<'a>(request: &str, reply: &'a str) -> Vec<&'a str> {
    if request.len() > LONGEST_PICK || request.starts_with('/') {
        return Vec::new();
    }
    labels(request)
        .iter()
        .filter_map(|label| option(reply, label))
        .take(MAX_PICKS)
        .collect()
}

/// Whether `request` names options by number, letter or place, even if no list has such labels.
pub fn names_options(request: &str) -> bool {
    request.len() <= LONGEST_PICK && !request.starts_with('/') && !labels(request).is_empty()
}

/// The labels that `request` picks, such as `2` or `b`.
fn labels(request: &str) -> Vec<String> {
    let request = request.to_lowercase();
    let tokens: Vec<_> = request.split_whitespace().flat_map(listed).collect();
    let bare = |place: usize| {
        let token = tokens.get(place).copied().unwrap_or_default();
        token.trim_matches(|c: char| !c.is_alphanumeric())
    };

    let mut labels = Vec::new();
    for (place, token) in tokens.iter().enumerate() {
        let word = bare(place);
        let before = place.checked_sub(1).map_or("", bare);
        let may_be_label = word.len() == 1 || word.contains(|c: char| c.is_ascii_digit());
        if !may_be_label && before != "the" {
            continue;
        }
        let next = bare(place + 1);
        let is_labelled = List::Label.is(before) || token.starts_with(['#', '(']);
        let ends_phrase = next.is_empty() || token.ends_with([',', '.', ':', ')', '?', '!']);
        let stands_alone = ends_phrase || List::AfterAPick.is(next);

        if let Some(rank) = phrases::lines(List::Ordinal.into()).position(|ordinal| ordinal == word)
        {
            if before == "the" && (stands_alone || List::AfterOrdinal.is(next)) {
                labels.push((rank + 1).to_string());
            }
        } else if let Ok(number @ 1..=20) = word.parse::<u8>() {
            if stands_alone && List::BeforeARange.is(before) {
                labels.extend((1..=number).map(|label| label.to_string()));
            } else if is_labelled || (stands_alone && !List::BeforeACount.is(before)) {
                labels.push(word.to_owned());
            }
        } else if let Some(range) = range(word) {
            if is_labelled || (stands_alone && !List::BeforeACount.is(before)) {
                labels.extend(range.map(|label| label.to_string()));
            }
        } else if ["a", "b", "c", "d", "e"].contains(&word) {
            let is_whole_answer = ends_phrase && (place == 0 || List::BeforeALetter.is(before));
            if List::LetterLabel.is(before) || is_whole_answer {
                labels.push(word.to_owned());
            }
        }
    }
    labels.dedup();
    labels
}

/// The numbers of a word such as `1-3`.
fn range(word: &str) -> Option<std::ops::RangeInclusive<u8>> {
    let (first, last) = word.split_once(['-', '–'])?;
    let range = first.parse().ok()?..=last.parse().ok()?;
    (*range.end() <= 20).then_some(range)
}

/// The items of a list that was typed without spaces, such as `1,2`. Any other token is one item.
fn listed(token: &str) -> Vec<&str> {
    let is_label = |item: &str| item.len() == 1 && item.parse::<u8>().is_ok();
    if token.trim_end_matches(',').split(',').all(is_label) {
        token.split_inclusive(',').collect()
    } else {
        vec![token]
    }
}

/// The text after `label` on a line such as `2. …`, `**Option B:** …` or `### 2) …`.
fn labelled<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let mut line = line.trim_start_matches(['#', '*', ' ', '-', '(']);
    if let Some((word, rest)) = line.split_once(' ')
        && List::Label.is(word)
    {
        line = rest.trim_start_matches('#');
    }
    let (own, rest) = line.split_at_checked(label.len())?;
    let rest = rest.trim_start_matches('*');
    let text = [".", ":", ")", " -", " —", " ("]
        .iter()
        .find_map(|mark| rest.strip_prefix(mark))?;
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let text = text.trim_start_matches(['*', ' ']);
    (own.eq_ignore_ascii_case(label) && !is_number && !text.is_empty()).then_some(text)
}

/// The one option with this label. Among several lists, only a single one that is called options
/// can be the one that was meant.
fn option<'a>(reply: &'a str, label: &str) -> Option<&'a str> {
    let lines = ctx_text::markdown::outside_code(reply).flat_map(str::lines);
    let mut found: Vec<_> = lines
        .filter_map(|line| Some((line, labelled(line, label)?)))
        .collect();
    if found.len() > 1 {
        found.retain(|(line, _)| {
            line.trim_start_matches(['#', '*', ' '])
                .starts_with("Option")
        });
    }
    match found[..] {
        [(_, text)] => Some(text),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::picked_options as pick;

    #[test]
    fn a_pick_is_told_from_a_count() {
        let reply = "Two ways:\n1. Rotate the file.\n2. Keep a ring buffer.";
        for request in [
            "2",
            "let's try 2",
            "option 2 sounds good",
            "the second one, please",
        ] {
            assert_eq!(pick(request, reply), ["Keep a ring buffer."], "{request}");
        }
        assert_eq!(pick("do 1 and 2", reply).len(), 2);
        assert_eq!(pick("Fix 1-2", reply).len(), 2);
        for request in [
            "add 1-2 tests",
            "add 2 tests",
            "raise it to 2",
            "first add a test",
            "3",
        ] {
            assert!(pick(request, reply).is_empty(), "{request}");
        }
    }

    #[test]
    fn two_lists_leave_it_open_unless_one_is_of_options() {
        assert!(pick("1", "1. Read\n\n1. Write").is_empty());
        assert_eq!(pick("option a", "A. Read\n**Option A:** Write"), ["Write"]);
    }
}
