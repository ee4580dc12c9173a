//! Where a document is wrong.

/// A fault in a document: where it is and what is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Fault {
    /// Counts from 1.
    pub line: usize,
    /// What is wrong, in words for the user.
    pub cause: String,
}

impl Fault {
    /// A fault on `line`, which counts from 1.
    pub fn new(line: usize, cause: impl Into<String>) -> Self {
        Self {
            line,
            cause: cause.into(),
        }
    }
}

/// The line, counted from 1, that holds byte `offset`.
pub fn line_of(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}
