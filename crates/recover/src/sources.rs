//! Says how much of each source a readback rests on.

use ctx_event::Conversation;
use ctx_text::count;
use serde::Serialize;

use crate::Context;
use crate::choose::Choice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Extent {
    Whole,
    Partial,
    Missing,
}

/// How much of one source a readback rests on.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SourceNote {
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
}

pub(crate) fn transcript_note(context: Context, choice: &Choice) -> SourceNote {
    let Some(Conversation { coverage, .. }) = choice
        .conversation
        .as_ref()
        .filter(|_| choice.absence.is_none())
    else {
        let shown = |place: &std::path::PathBuf| {
            place.strip_prefix(context.homes.home()).map_or_else(
                |_| place.display().to_string(),
                |rest| format!("~/{}", rest.display()),
            )
        };
        let places: Vec<_> = choice.looked.iter().map(shown).collect();
        let agents: Vec<_> = ctx_transcript::agent_ids().collect();
        return SourceNote::new(
            "transcript",
            Extent::Missing,
            match places.is_empty() {
                _ if let Some(absence) = &choice.absence => absence.clone(),
                _ if !choice.warnings.is_empty() => "none could be read".to_owned(),
                true => format!(
                    "looked for the data of {} and found none",
                    agents.join(", ")
                ),
                false => format!("no session of this project in {}", places.join(", ")),
            },
        );
    };
    let damaged = (coverage.damaged > 0)
        .then(|| format!("{} skipped", count(coverage.damaged, "damaged line")));
    let gaps: Vec<_> = coverage.cut.iter().cloned().chain(damaged).collect();
    if gaps.is_empty() {
        SourceNote {
            name: "transcript",
            state: Extent::Whole,
            detail: None,
        }
    } else {
        SourceNote::new("transcript", Extent::Partial, gaps.join("; "))
    }
}
