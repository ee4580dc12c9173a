//! The result that an ingest pass declares.

use ctx_text::markdown::{self, same_title};

use crate::pass::TOPIC_PAGE;

/// What became of the topic page of an ingest pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The pass wrote a new page with this slug.
    Produced(String),
    /// The pass added to the page with this slug.
    Extended(String),
    /// The page was put off, for this reason.
    Deferred(String),
    /// The pass was of a kind that writes no page.
    NotApplicable,
}

impl Outcome {
    /// Reads `topic-page: produced [slug]` and its looser spellings. The slug or reason may be empty.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_matches(['`', ' ', '*']);
        let text = markdown::label_value(text, &[TOPIC_PAGE]).unwrap_or(text);
        let (word, rest) = text.split_at(
            text.find(|c: char| !c.is_alphabetic())
                .unwrap_or(text.len()),
        );
        let slug = || {
            rest.split(|c: char| c.is_whitespace() || "[]`(),:;".contains(c))
                .find(|part| !part.is_empty())
                .unwrap_or_default()
                .trim_end_matches('.')
                .to_owned()
        };
        match word.to_lowercase().as_str() {
            "produced" => Some(Self::Produced(slug())),
            "extended" => Some(Self::Extended(slug())),
            "deferred" => Some(Self::Deferred(
                rest.trim_matches([' ', ':', '(', ')']).to_owned(),
            )),
            _ => (same_title(text, "not-applicable") || same_title(text, "n/a"))
                .then_some(Self::NotApplicable),
        }
    }

    /// The page that it says exists.
    pub fn page(&self) -> Option<&str> {
        match self {
            Self::Produced(slug) | Self::Extended(slug) => Some(slug),
            _ => None,
        }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Produced(slug) => write!(f, "{TOPIC_PAGE}: produced [{slug}]"),
            Self::Extended(slug) => write!(f, "{TOPIC_PAGE}: extended [{slug}]"),
            Self::Deferred(why) => write!(f, "{TOPIC_PAGE}: deferred ({why})"),
            Self::NotApplicable => write!(f, "{TOPIC_PAGE}: not-applicable"),
        }
    }
}
