//! Finds a session by what a person calls it: its title, its branch or its pull request.

use ctx_digest::Outline;
use ctx_transcript::Source;

use super::{Candidate, Reach, Survey};
use crate::{Context, Error, Result, Row};

/// An ambiguous name is answered with no more sessions than this.
const MAX_CHOICES: usize = 10;

/// How a name fits a session. A later way is a better one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    MentionedPullRequest,
    WordsOfRequest,
    WordsOfTitle,
    /// It is the whole title, the branch, or a pull request that the session opened.
    Exact,
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// The number in `#58`, `PR 58`, `58` or the address of a pull request.
fn pull_request(name: &str) -> Option<u32> {
    let name = name.to_lowercase();
    let number = match name.rsplit_once("/pull/") {
        Some((_, rest)) => rest.split('/').next()?,
        None => name.trim_start_matches("pr").trim_start_matches([' ', '#']),
    };
    number.parse().ok()
}

fn fit(name: &str, outline: &Outline) -> Option<Fit> {
    let number = pull_request(name);
    let is_among = |numbers: &[u32]| number.is_some_and(|number| numbers.contains(&number));
    if outline.branch.as_deref() == Some(name) || is_among(&outline.opened) {
        return Some(Fit::Exact);
    }
    let (wanted, own) = (words(name), words(&outline.name));
    // A script without spaces has no words to start.
    let is_in = |word: &str, own: &str| match word.chars().next() {
        Some('0'..='9') => own == word,
        Some(first) if !first.is_ascii() => own.contains(word),
        _ => own.starts_with(word),
    };
    let is_held = |word: &String| own.iter().any(|own| is_in(word, own));
    if wanted.is_empty() || !wanted.iter().all(is_held) {
        return is_among(&outline.mentioned).then_some(Fit::MentionedPullRequest);
    }
    Some(match outline.title() {
        Some(_) if wanted == own => Fit::Exact,
        Some(_) => Fit::WordsOfTitle,
        None => Fit::WordsOfRequest,
    })
}

/// The session that `name` fits best: of this project, or outside any project of the machine.
pub(super) fn find(context: Context, name: &str) -> Result<Option<Source>> {
    let context = Context {
        since: None,
        ..context
    };
    let mut survey = Survey::of_project(context, Reach::All, &|_, _| {});
    if !context.project.is_marked() && !survey.has_work() {
        survey = Survey::of_machine(context, &|_, _| {});
    }
    let merit = |it: &Candidate| {
        let may_be_named = context.allow_private || !it.source.may_be_private();
        let fit = fit(name, &it.outline)?;
        may_be_named.then_some((it.is_a_persons(), fit))
    };
    let mut fitting = survey.candidates;
    let best = fitting.iter().filter_map(merit).max();
    fitting.retain(|it| best.is_some() && merit(it) == best);
    if fitting.len() <= 1 {
        return Ok(fitting.pop().map(|only| *only.source));
    }

    let line = |it: &Candidate| Row::of(&it.source, &it.outline).with_id(context.clock);
    let mut choices: Vec<_> = fitting.iter().take(MAX_CHOICES).map(line).collect();
    if fitting.len() > MAX_CHOICES {
        choices.push(format!("and {} more", fitting.len() - MAX_CHOICES));
    }
    Err(Error::AmbiguousName {
        name: name.to_owned(),
        choices,
    })
}
