//! The cold-reader rubric: four questions on whether a page stands alone.

use ctx_text::markdown::{label_value, list_item};

const TITLE: &str = "Cold-reader orientation";
/// What a closeout says when the pass wrote a page and reported no rubric.
pub(crate) const NOT_ASSESSED: &str = "Cold-reader orientation: not assessed";

/// What a closeout says of whether its page makes sense to a reader with no context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rubric {
    /// The text does not mention the rubric.
    Missing,
    /// The text says that the page was not assessed.
    NotAssessed,
    /// All four answers are `yes`, and the result is `pass`.
    Passed,
    /// The result is `fail`.
    Failed,
    /// It says `pass` without four times `yes`, or has no result.
    Contradictory,
}

impl Rubric {
    /// The rubric in the text of What changed.
    pub fn of(text: &str) -> Self {
        let text = text.to_lowercase().replace("cold reader", "cold-reader");
        let Some((_, block)) = text.split_once(&TITLE.to_lowercase()) else {
            return Self::Missing;
        };
        let answers = block
            .lines()
            .filter_map(|line| list_item(line).unwrap_or(line).split_once('?'));
        let yes = answers
            .filter(|(_, answer)| {
                answer
                    .trim_start_matches([' ', '*', ':', '`'])
                    .starts_with("yes")
            })
            .count();
        match label_value(block, &["Result"]).map(|result| result.trim_start_matches(['*', '`'])) {
            _ if block.starts_with(": not assessed") => Self::NotAssessed,
            Some(result) if result.starts_with("fail") => Self::Failed,
            Some(result) if result.starts_with("pass") && yes >= 4 => Self::Passed,
            _ => Self::Contradictory,
        }
    }
}
