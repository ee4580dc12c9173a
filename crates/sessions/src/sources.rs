//! Says how much of each source a readback rests on.

use ctx_text::count;
use serde::Serialize;

use crate::Context;
use crate::choice::{Choice, Chosen};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    Whole,
    Partial,
    Missing,
}

/// How much of one source a readback rests on.
#[derive(Clone, Debug, Serialize)]
pub struct SourceNote {
    pub name: &'static str,
    pub state: Extent,
    pub detail: Option<String>,
}

impl SourceNote {
    pub fn new(name: &'static str, state: Extent, detail: impl ToString) -> Self {
        Self {
            name,
            state,
            detail: Some(ctx_text::brief(&detail.to_string(), 400)),
        }
    }

    pub fn whole(name: &'static str) -> Self {
        Self {
            name,
            state: Extent::Whole,
            detail: None,
        }
    }
}

pub fn transcript_note(context: Context, choice: &Choice) -> SourceNote {
    let (Some(Chosen { coverage, .. }), None) = (&choice.chosen, &choice.absence) else {
        return SourceNote::new("transcript", Extent::Missing, why_missing(context, choice));
    };
    let mut gaps: Vec<_> = coverage.cut.iter().map(ToString::to_string).collect();
    if coverage.damaged > 0 {
        gaps.push(format!(
            "{} skipped",
            count(coverage.damaged, "damaged line")
        ));
    }
    let source = choice.chosen.as_ref().and_then(|it| it.source.as_ref());
    if gaps.is_empty() && source.is_some_and(|it| it.is_kept()) {
        SourceNote::new("transcript", Extent::Whole, "whole, from a kept copy")
    } else if gaps.is_empty() {
        SourceNote::whole("transcript")
    } else {
        SourceNote::new("transcript", Extent::Partial, gaps.join("; "))
    }
}

fn why_missing(context: Context, choice: &Choice) -> String {
    if let Some(absence) = &choice.absence {
        return absence.clone();
    }
    if !choice.warnings.is_empty() {
        return "none could be read".to_owned();
    }
    if choice.looked.is_empty() {
        let agents = ctx_transcript::agent_ids().count();
        return format!("looked for the data of {agents} agents and found none");
    }
    let shown = |place: &std::path::PathBuf| match place.strip_prefix(context.homes.home()) {
        Ok(rest) => format!("~/{}", ctx_files::path::with_slashes(rest)),
        Err(_) => place.display().to_string(),
    };
    let places: Vec<_> = choice.looked.iter().map(shown).collect();
    format!("no session of this project in {}", places.join(", "))
}
