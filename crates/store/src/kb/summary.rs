//! Where the knowledge base stands.

use super::coverage::State;
use super::passes::Begun;
use super::{ledger, sources};
use crate::{Problem, Store};

/// The size of the knowledge base, and the work that is open in it.
#[derive(Debug, Default, serde::Serialize)]
pub struct Summary {
    /// How many topic pages there are.
    pub topics: usize,
    /// How many rows the evidence index has.
    pub evidence: usize,
    /// How many numbered questions there are.
    pub questions: usize,
    /// How many numbered contradictions there are.
    pub contradictions: usize,
    /// Every row of the ledger.
    pub sources: Vec<ledger::Row>,
    /// The passes that began and have no closeout.
    pub open_passes: Vec<Begun>,
}

impl Summary {
    /// What could be read; the rest goes to `problems`.
    pub fn read(store: &Store, problems: &mut Vec<Problem>) -> Self {
        fn kept<T>(read: Result<Vec<T>, Problem>, problems: &mut Vec<Problem>) -> Vec<T> {
            read.map_err(|problem| problems.push(problem))
                .unwrap_or_default()
        }
        Self {
            topics: store.topics().len(),
            evidence: kept(store.evidence(), problems).len(),
            questions: kept(store.numbered(sources::QUESTIONS), problems).len(),
            contradictions: kept(store.numbered(sources::CONTRADICTIONS), problems).len(),
            sources: kept(store.ledger(), problems),
            open_passes: kept(store.open_passes(), problems),
        }
    }

    /// `2 topics · 14 evidence rows · sources: 1 admitted, 2 comprehensive`; empty if there is nothing.
    pub fn counts(&self) -> String {
        let counts = [
            (self.topics, "topic"),
            (self.evidence, "evidence row"),
            (self.questions, "question"),
            (self.contradictions, "contradiction"),
        ];
        let mut parts: Vec<_> = counts
            .into_iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, noun)| ctx_text::count(n, noun))
            .collect();
        let in_state = |state: Option<State>| {
            let n = self
                .sources
                .iter()
                .filter(|row| row.state() == state)
                .count();
            (n > 0).then(|| format!("{n} {}", state.map_or("in an unknown state", State::name)))
        };
        let states: Vec<_> = State::all()
            .map(Some)
            .chain([None])
            .filter_map(in_state)
            .collect();
        parts.extend((!states.is_empty()).then(|| format!("sources: {}", states.join(", "))));
        parts.join(" · ")
    }

    /// The sources that still need work.
    pub fn unfinished(&self) -> impl Iterator<Item = &ledger::Row> {
        self.sources
            .iter()
            .filter(|row| !row.state().is_some_and(State::is_finished))
    }
}
