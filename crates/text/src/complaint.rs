//! An error in words, with its next step apart from its cause.

use std::{fmt, io};

/// Why something failed, and what the reader can safely do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Complaint {
    pub cause: String,
    /// Agents obey hints, so none is destructive.
    pub hint: Option<String>,
}

impl Complaint {
    pub fn new(cause: impl ToString) -> Self {
        Self {
            cause: cause.to_string(),
            hint: None,
        }
    }

    #[must_use]
    pub fn hint(self, hint: impl ToString) -> Self {
        Self {
            hint: Some(hint.to_string()),
            ..self
        }
    }

    /// The same complaint, with `lead` before its cause.
    #[must_use]
    pub fn after(self, lead: impl fmt::Display) -> Self {
        Self {
            cause: format!("{lead}{}", self.cause),
            ..self
        }
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hint {
            Some(hint) => write!(f, "{}; {hint}", self.cause),
            None => self.cause.fmt(f),
        }
    }
}

impl std::error::Error for Complaint {}

impl From<String> for Complaint {
    fn from(cause: String) -> Self {
        Self::new(cause)
    }
}

impl From<&str> for Complaint {
    fn from(cause: &str) -> Self {
        Self::new(cause)
    }
}

/// An I/O error may carry a complaint of ours.
impl From<io::Error> for Complaint {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::new)
    }
}
