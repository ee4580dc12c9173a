//! How far a source has been ingested, and which moves are legal.

use ctx_text::Complaint;
use ctx_text::markdown::{list_item, same_title};
use serde::{Deserialize, Serialize};

use crate::Error;

/// How far a source has been ingested. The states are declared in the order in which a source
/// passes them.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum State {
    /// The source is known, and nobody has judged it yet.
    Discovered,
    /// The source is in scope and waits to be read.
    Admitted,
    /// Its main claims are in the evidence index.
    HighlightsExtracted,
    /// Part of it has been worked in, and the rest is noted as residue.
    PartiallyIngested,
    /// A topic page draws on it, but is not finished.
    TopicPageDrafted,
    /// Its topic pages cover it, with evidence of at least medium confidence.
    Comprehensive,
    /// It was left out on purpose.
    Skipped,
    /// Another source has taken its place.
    Superseded,
}

const REOPENED: &str = "reopened";

impl State {
    /// Every state, in the order of declaration.
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as strum::IntoEnumIterator>::iter()
    }

    /// How the state is spelled in the ledger and on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Reads a state in any spelling, and ignores a remark after it.
    pub fn parse(text: &str) -> Option<Self> {
        Self::all().find(|state| after_word(text, state.name()).is_some())
    }

    /// Whether no work is left: the source is comprehensive, skipped or superseded.
    pub fn is_finished(self) -> bool {
        self >= Self::Comprehensive
    }

    /// Whether it says that a topic page exists.
    pub fn claims_page(self) -> bool {
        matches!(self, Self::TopicPageDrafted | Self::Comprehensive)
    }

    /// Whether one pass can get here from `from` (`None` for a new source) by legal steps, without reopening it.
    pub fn follows(self, from: Option<Self>) -> bool {
        match from {
            None => self != Self::Superseded,
            Some(Self::Comprehensive) => matches!(self, Self::Comprehensive | Self::Superseded),
            Some(from) if from.is_finished() => self == from,
            Some(from) => self >= from,
        }
    }

    /// `states` as a list with commas, for a message that offers them as choices.
    pub fn names(states: impl IntoIterator<Item = Self>) -> String {
        states
            .into_iter()
            .map(Self::name)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// What follows `word` at the start of `text`, which may differ from it in case, spacing and markup.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let ends = text
        .char_indices()
        .filter(|(_, c)| !c.is_alphanumeric())
        .map(|(at, _)| at)
        .chain([text.len()]);
    ends.take(8)
        .find(|end| same_title(&text[..*end], word))
        .map(|end| &text[end..])
        .filter(|rest| !rest.starts_with('-'))
}

/// One step that a pass asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// To a state; for `superseded`, with the successor if it is named.
    To(State, Option<String>),
    /// From a finished state back to `admitted`, because the source or the scope has changed.
    Reopen,
}

impl Step {
    fn parse(text: &str) -> Option<Self> {
        if [REOPENED, "reopen"]
            .iter()
            .any(|word| after_word(text, word).is_some())
        {
            return Some(Self::Reopen);
        }
        let text = text.replacen("superseded-by", "superseded by", 1);
        let state = State::parse(&text)?;
        let remark =
            after_word(&text, state.name())?.trim_matches([' ', ':', '=', '(', ')', '`', '*']);
        let successor = remark
            .strip_prefix("by")
            .filter(|rest| rest.starts_with([' ', ':', '=']))
            .map_or(remark, |rest| &rest[1..])
            .trim();
        Some(Self::To(
            state,
            (state == State::Superseded && !successor.is_empty()).then(|| successor.to_owned()),
        ))
    }

    /// The state after this step, or the legal choices if there is none.
    pub fn apply(&self, from: Option<State>) -> Result<State, String> {
        let is_finished = from.is_some_and(State::is_finished);
        match self {
            Self::To(state, _) if state.follows(from) => Ok(*state),
            Self::Reopen if is_finished => Ok(State::Admitted),
            _ => {
                let legal = State::names(State::all().filter(|state| state.follows(from)));
                Err(if is_finished {
                    format!("{legal}, or {REOPENED} if the source or the scope has changed")
                } else {
                    legal
                })
            }
        }
    }
}

impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::To(state, Some(successor)) => write!(f, "{state} by {successor}"),
            Self::To(state, None) => write!(f, "{state}"),
            Self::Reopen => f.write_str(REOPENED),
        }
    }
}

/// The steps of one source, as `--coverage` asks for them or a closeout tells of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Journey {
    /// The name of the source, as in the ledger's first column.
    pub source: String,
    /// The steps in the order in which they are taken.
    pub steps: Vec<Step>,
}

fn split_steps(text: &str) -> Vec<String> {
    text.replace("-->", "→")
        .replace("->", "→")
        .replace("=>", "→")
        .split('→')
        .map(|step| step.trim().to_owned())
        .collect()
}

impl std::str::FromStr for Journey {
    type Err = Error;

    /// `SOURCE=STATE`, or several states with commas or arrows between them.
    fn from_str(text: &str) -> Result<Self, Error> {
        let text = ctx_text::brief(text, usize::MAX);
        // A source may be an address with `=` in it.
        let at_state = text
            .match_indices('=')
            .find(|(at, _)| Step::parse(&text[at + 1..]).is_some());
        let Some((source, steps)) = at_state
            .map(|(at, _)| (&text[..at], &text[at + 1..]))
            .or(text.rsplit_once('='))
            .filter(|(source, _)| !source.trim().is_empty())
        else {
            return Err(Error::Refused(
                format!("`{text}` is not SOURCE=STATE").into(),
            ));
        };
        let step =
            |word: &String| {
                Step::parse(word).ok_or_else(|| {
                    Error::Refused(Complaint::new(format!("`{word}` is not a state")).hint(
                        format!("choose from {} and {REOPENED}", State::names(State::all())),
                    ))
                })
            };
        Ok(Self {
            // As in the ledger, a link stands for its label.
            source: source
                .trim()
                .strip_prefix('[')
                .and_then(|link| link.split_once("]("))
                .map_or(source, |(label, _)| label)
                .trim()
                .to_owned(),
            steps: split_steps(&steps.replace(',', "→"))
                .iter()
                .map(step)
                .collect::<Result<_, _>>()?,
        })
    }
}

impl Journey {
    /// Those in a closeout's text, such as `- MANUAL: admitted → comprehensive; NOTES: skipped`.
    pub fn all_in(text: &str) -> Vec<Self> {
        let journey = |part: &str| {
            let (at, _) = part.match_indices(':').rfind(|(at, _)| {
                Step::parse(&part[at + 1..]).is_some()
                    || part[at + 1..].trim_start().starts_with("no row")
            })?;
            let steps: Vec<_> = split_steps(&part[at + 1..])
                .iter()
                .filter_map(|step| Step::parse(step))
                .collect();
            (!steps.is_empty()).then(|| Self {
                source: part[..at].trim_matches([' ', '`', '*']).to_owned(),
                steps,
            })
        };
        text.lines()
            .flat_map(|line| list_item(line).unwrap_or(line).split("; "))
            .filter_map(journey)
            .collect()
    }

    /// The state that it ends in.
    pub fn end(&self) -> State {
        match self.steps.last() {
            Some(Step::To(state, _)) => *state,
            _ => State::Admitted,
        }
    }
}

#[cfg(test)]
mod tests {
    use State::*;

    use super::*;

    #[test]
    fn a_source_only_moves_forward_until_it_is_reopened() {
        for (from, to, legal) in [
            (None, TopicPageDrafted, true),
            (None, Superseded, false),
            (Some(Admitted), Skipped, true),
            (Some(PartiallyIngested), HighlightsExtracted, false),
            (Some(Comprehensive), Superseded, true),
            (Some(Comprehensive), Skipped, false),
            (Some(Skipped), Admitted, false),
            (Some(Skipped), Skipped, true),
        ] {
            assert_eq!(to.follows(from), legal, "{from:?} to {to}");
        }
        assert_eq!(Step::Reopen.apply(Some(Skipped)), Ok(Admitted));
        assert!(Step::Reopen.apply(Some(Admitted)).is_err());
    }

    #[test]
    fn journeys_are_read_in_any_spelling() {
        let asked: Journey = "wiki?page=7=Partially Ingested,superseded:WIKI-2"
            .parse()
            .unwrap();
        assert_eq!(asked.source, "wiki?page=7");
        assert_eq!(
            asked.steps,
            [
                Step::To(PartiallyIngested, None),
                Step::To(Superseded, Some("WIKI-2".into()))
            ]
        );
        let told =
            Journey::all_in("- `A`: admitted -> **skipped** (spam); B: discovered\n* C: unchanged");
        assert_eq!(
            told.iter()
                .map(|journey| (&*journey.source, journey.end()))
                .collect::<Vec<_>>(),
            [("A", Skipped), ("B", Discovered)]
        );
    }
}
