//! Whether a message asks to go on with a change, and with which.

use std::collections::HashSet;

use ctx_intent::{Clause, Stance, is_unspaced};

use crate::{Change, Entry};

/// A word without its ending, so that "exports" and "exporting" meet.
pub(crate) fn stem(word: &str) -> String {
    let cut = [
        "ations", "ation", "ings", "ing", "ies", "ers", "er", "ed", "es", "s", "e", "y",
    ]
    .iter()
    .find_map(|end| word.strip_suffix(end).filter(|rest| rest.len() > 2));
    cut.unwrap_or(word).to_owned()
}

fn is_same(a: &str, b: &str) -> bool {
    a == b
        || (a.len().min(b.len()) >= 5
            && a.is_ascii()
            && a.bytes().next() == b.bytes().next()
            && strsim::osa_distance(a, b) <= 1)
}

/// Whether the lower-case `text` holds `name` whole, with dashes, underscores or spaces, or with one slip.
pub(crate) fn is_named(name: &str, text: &str) -> bool {
    let words: Vec<_> = text
        .split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c))
        .filter(|word| !word.is_empty())
        .map(|word| word.replace('_', "-"))
        .collect();
    let parts = name.split('-').count();
    words
        .iter()
        .any(|word| word == name || (parts > 1 && is_same(word, name)))
        || words.windows(parts).any(|run| run.join("-") == name)
}

/// The words in which one change is spoken of.
pub(crate) struct Subject {
    name: String,
    own: Vec<String>,
    all: HashSet<String>,
}

impl Subject {
    pub(crate) fn new(entry: &Entry, change: Option<&Change>) -> Self {
        let text = change.map_or_else(
            || entry.artifact("proposal.md").unwrap_or_default(),
            Change::description,
        );
        let stems = |text: &str| {
            ctx_intent::all_terms(text)
                .iter()
                .map(|term| stem(term))
                .collect::<Vec<_>>()
        };
        // "add" in add-refunds is said of anything.
        let own = stems(&entry.name)
            .into_iter()
            .filter(|word| !["add", "fix", "new", "updat", "mak"].contains(&word.as_str()))
            .collect();
        Self {
            name: entry.name.clone(),
            own,
            all: stems(&text).into_iter().collect(),
        }
    }

    /// How many of `terms` are in its name, and how many more in its artifacts.
    fn matches(&self, terms: &[&String]) -> (usize, usize) {
        let (own, rest): (Vec<_>, Vec<_>) = terms
            .iter()
            .map(|term| stem(term))
            .partition(|term| self.own.iter().any(|own| is_same(own, term)));
        (
            own.len(),
            rest.iter()
                .filter(|term| {
                    self.all.contains(*term) || self.all.iter().any(|known| is_same(known, term))
                })
                .count(),
        )
    }

    /// Whether its artifacts are in a script in which `term` could have been found.
    fn could_hold(&self, term: &str) -> bool {
        let script = |word: &str| word.chars().next().map(|c| (is_unspaced(c), c > '\u{24f}'));
        term.is_ascii() || self.all.iter().any(|known| script(known) == script(term))
    }
}

/// What a message wants.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Wish {
    /// To leave the work alone.
    Leave,
    Unrelated,
    /// It touches on these changes (by their place in the list), but may not ask to work on them.
    Unsure(Vec<usize>),
    /// To go on with one of these.
    Resume(Vec<usize>),
}

pub(crate) fn wish(clauses: &[Clause], subjects: &[Subject]) -> Wish {
    let (declining, rest): (Vec<_>, Vec<_>) = clauses
        .iter()
        .partition(|clause| clause.stance == Stance::Declines);
    let all: Vec<_> = (0..subjects.len()).collect();
    let mut declined: Vec<_> = declining
        .iter()
        .flat_map(|clause| meant(&[clause], subjects, &all).unwrap_or_default())
        .collect();
    if all.len() > 1 && rest.iter().any(|clause| clause.means_other) {
        declined.extend(
            meant(&rest, subjects, &all)
                .filter(|named| named.len() < all.len())
                .unwrap_or_default(),
        );
    }
    let allowed: Vec<_> = all
        .iter()
        .copied()
        .filter(|n| !declined.contains(n))
        .collect();
    let meant = meant(&rest, subjects, &allowed);
    let has = |stance| rest.iter().any(|clause| clause.stance == stance);
    // "Don't touch the tests, just continue" declines something else than the work.
    let declines_work = declining
        .iter()
        .any(|clause| clause.terms.iter().all(|term| is_refusal(term)) || clause.is_about_work);
    if !declining.is_empty()
        && (allowed.is_empty()
            || !(has(Stance::GoesOn) || has(Stance::GoesOnWith) || meant.is_some()))
    {
        return Wish::Leave;
    }

    let candidates = meant.clone().unwrap_or(allowed);
    let is_named = candidates.iter().any(|n| {
        rest.iter()
            .any(|clause| is_named(&subjects[*n].name, &clause.text))
    });
    let weights: Vec<_> = rest
        .iter()
        .map(|clause| Weight::of(clause, candidates.iter().map(|n| &subjects[*n])))
        .collect();
    let any = |holds: &dyn Fn(&Clause, &Weight) -> bool| {
        rest.iter()
            .zip(&weights)
            .any(|(clause, weight)| holds(clause, weight))
    };
    let asks_for_work = any(&|clause, weight| match clause.stance {
        Stance::GoesOn => true,
        Stance::GoesOnWith => {
            (weight.foreign <= 2 * weight.known
                && (weight.unjudged == 0 || weight.known > 0 || clause.is_about_work))
                || is_named
        }
        Stance::Tells => {
            (weight.known >= 2 && weight.known > weight.foreign)
                || (weight.foreign == 0
                    && (clause.is_about_work || weight.known > 0 && clause.asks_for_fix))
        }
        _ => false,
    });
    let goes_on = has(Stance::GoesOn) || has(Stance::GoesOnWith);
    let strays = any(&|clause, weight| {
        let is_elsewhere = weight.known == 0 && weight.foreign + weight.unjudged > 0;
        // A word like export-pdf is the name of something, and here of no active change.
        let names_another = !is_named
            && weight.foreign > 0
            && clause.stance == Stance::GoesOnWith
            && clause.text.contains(" change")
            && clause.text.contains('-');
        names_another
            || (clause.asks_for_new && weight.foreign > 0 && !is_named && !goes_on)
            || clause.changes_course
            || (clause.stance == Stance::Asks && (is_elsewhere || !goes_on))
            || (is_elsewhere
                && weight.foreign > 1
                && (clause.stance == Stance::GoesOnWith
                    || !goes_on && !is_named && !any(&|_, other| other.known >= 2)))
    });
    let touches = is_named
        || any(&|clause, weight| {
            (weight.known >= 2 && weight.known > weight.foreign)
                || (clause.stance != Stance::Asks
                    && weight.known > 0
                    && weight.known >= weight.foreign)
        });
    let may_go_on = any(&|clause, _| clause.stance == Stance::GoesOnWith && clause.is_about_work);
    if asks_for_work && !strays && !(declines_work && declined.is_empty()) {
        Wish::Resume(candidates)
    } else if declines_work && !goes_on {
        Wish::Leave
    } else if touches || may_go_on || (asks_for_work && goes_on) {
        Wish::Unsure(candidates)
    } else {
        Wish::Unrelated
    }
}

fn is_refusal(term: &str) -> bool {
    !term.is_ascii() || ctx_intent::is_refusal_word(term)
}

/// The terms of one clause, by whether the change knows them.
struct Weight {
    known: usize,
    foreign: usize,
    /// In a language that the change's artifacts are not written in.
    unjudged: usize,
}

impl Weight {
    fn of<'a>(clause: &Clause, subjects: impl Iterator<Item = &'a Subject>) -> Self {
        let weigh = |subject: &Subject| {
            let words = clause
                .terms
                .iter()
                .filter(|term| term.contains(char::is_alphabetic));
            let (judged, unjudged): (Vec<_>, Vec<_>) =
                words.partition(|term| subject.could_hold(term));
            let (own, other) = subject.matches(&judged);
            Self {
                known: own + other,
                foreign: judged.len() - own - other,
                unjudged: unjudged.len(),
            }
        };
        subjects
            .map(weigh)
            .max_by_key(|weight| weight.known)
            .unwrap_or(Self {
                known: 0,
                foreign: clause.terms.len(),
                unjudged: 0,
            })
    }
}

/// The changes among `among` that `clauses` name, or else fit best; `None` if they fit none.
fn meant(clauses: &[&Clause], subjects: &[Subject], among: &[usize]) -> Option<Vec<usize>> {
    let terms: Vec<_> = clauses
        .iter()
        .flat_map(|clause| &clause.terms)
        .filter(|term| term.contains(char::is_alphabetic))
        .collect();
    let score = |n: &usize| match subjects[*n].matches(&terms) {
        _ if clauses
            .iter()
            .any(|clause| is_named(&subjects[*n].name, &clause.text)) =>
        {
            1_000
        }
        (own, other) => 2 * own + other,
    };
    let best = among.iter().map(score).max().filter(|best| *best > 0)?;
    // A lead of one word in the artifacts is chance.
    Some(
        among
            .iter()
            .copied()
            .filter(|n| score(n) > 0 && score(n) + 1 >= best)
            .collect(),
    )
}
