//! The modes of an editorial pass, and the sections of each one's closeout.

use ctx_text::Complaint;
use ctx_text::markdown::same_title;

use crate::{Error, Result};

/// The purpose of an editorial pass, which decides the sections of its closeout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Mode {
    /// Takes sources into the knowledge base.
    #[default]
    Ingest,
    /// Answers a question from the knowledge base, without changing it.
    Ask,
    /// Checks the knowledge base against its sources again.
    Ground,
    /// Reviews the pages for mechanical faults.
    SiteReview,
}

impl Mode {
    /// Every mode, the default first.
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as strum::IntoEnumIterator>::iter()
    }

    /// How the mode is spelled in front matter, in file names and on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Its pass-modes, the default first.
    pub fn pass_modes(self) -> &'static [&'static str] {
        match self {
            Self::Ingest => &[TOPIC_PAGE, "triage", EVIDENCE_ONLY],
            Self::Ask => &["read-only", "n/a"],
            Self::Ground => &["refresh"],
            Self::SiteReview => &["mechanical", "n/a"],
        }
    }

    /// Its sections in order, each with the part of a report that fills it.
    pub(crate) fn sections(self) -> &'static [(&'static str, Part)] {
        use Part::*;
        match self {
            Self::Ingest => &[
                ("Inputs", Inputs),
                ("Pass-mode", Declaration),
                ("Topic(s) touched", Topic),
                ("What changed", Changed),
                ("New questions", Body),
                ("New contradictions", Body),
                ("Confidence drift", Body),
                ("Source-coverage updates", Coverage),
                ("Overflow", Body),
                ("Adjacency pre-flight", Adjacency),
                ("Next pass hint", Next),
            ],
            Self::Ask => &[
                ("Question", Inputs),
                ("Answer", Changed),
                ("Citations", Body),
                ("Gaps", Body),
                ("Next pass hint", Next),
            ],
            Self::Ground => &[
                ("Inputs", Inputs),
                ("Refresh outcomes", Changed),
                ("Ledger updates", Coverage),
                ("Flags", Body),
                ("Next pass hint", Next),
            ],
            Self::SiteReview => &[
                ("Inputs", Inputs),
                ("What changed", Changed),
                ("Flags", Body),
                ("Next pass hint", Next),
            ],
        }
    }
}

impl std::str::FromStr for Mode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let modes = || Self::all().map(Self::name).collect::<Vec<_>>().join(", ");
        Self::all()
            .find(|mode| same_title(mode.name(), text))
            .ok_or_else(|| {
                Error::Refused(
                    Complaint::new(format!("`{text}` is not a mode"))
                        .hint(format!("choose from {}", modes())),
                )
            })
    }
}

/// The default pass-mode of an ingest, and the only one that writes a topic page.
pub const TOPIC_PAGE: &str = "topic-page";

/// The pass-mode that only adds evidence rows, and the tag that those rows get.
pub const EVIDENCE_ONLY: &str = "evidence-only";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Inputs,
    Declaration,
    Topic,
    Changed,
    Coverage,
    Adjacency,
    Next,
    /// Only `--body` fills it.
    Body,
}
