//! What a heading in a plan stands over.

use crate::phrases::List;

/// The part that a heading plays in a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanHeading {
    /// "Step 2: the table". The list under it is its detail.
    Step,
    /// "Context". The list under it describes the present.
    Background,
    /// "Testing". The list under it says how the work is to be checked.
    Verification,
    /// "Changes". It only divides the plan.
    Divider,
    /// It names a part of this plan.
    Topic,
}

impl PlanHeading {
    /// Judges the text of a heading.
    pub fn of(title: &str) -> Self {
        let title = title.trim_end_matches(':');
        let (first_word, _) = title.split_once(' ').unwrap_or_default();
        if title.starts_with(|c: char| c.is_ascii_digit()) || List::PlanStep.is(first_word) {
            Self::Step
        } else if List::PlanBackground.is(title) {
            Self::Background
        } else if List::PlanVerification.is(title) {
            Self::Verification
        } else if List::PlanDivider.is(title) {
            Self::Divider
        } else {
            Self::Topic
        }
    }
}
