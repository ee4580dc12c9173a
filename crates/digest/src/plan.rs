//! The plan that the user approved, as a title and steps.

use ctx_intent::PlanHeading;
use ctx_text::{Clean, markdown};
use serde::{Deserialize, Serialize};

use crate::Mark;

const MAX_STEPS: usize = 80;
const MAX_STEP: usize = 200;

/// An approved plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// Its first heading.
    pub title: Option<Clean>,
    /// The file that the host saved it to.
    pub path: Option<Clean>,
    /// Its headings, and the items of lists that stand under no heading of their own.
    pub steps: Vec<Clean>,
    /// How many steps lie past the limit.
    pub more_steps: usize,
    /// Where it was approved.
    pub mark: Mark,
}

impl Plan {
    pub(crate) fn new(text: &Clean, path: Option<&str>, mark: Mark) -> Self {
        let mut lines = markdown::outside_code(text).flat_map(str::lines).peekable();
        let title = lines.next_if(|line| markdown::heading(line).is_some());
        let title = title.and_then(markdown::heading).map(|(_, title)| title);

        let mut steps = outline(lines);
        if steps.is_empty() {
            let body = text.lines().skip(usize::from(title.is_some()));
            steps.extend(body.filter(|line| !line.trim().is_empty()));
        }
        let brief = |step: &str| text.part(step).brief(MAX_STEP);
        Self {
            title: title.map(|title| brief(title.trim_start_matches("Plan: "))),
            path: path.map(Clean::new),
            more_steps: steps.len().saturating_sub(MAX_STEPS),
            steps: steps.into_iter().take(MAX_STEPS).map(brief).collect(),
            mark,
        }
    }
}

fn outline<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut steps = Vec::new();
    let mut lists_steps = true;
    let mut held_heading = None;
    for line in lines {
        if let Some((_, title)) = markdown::heading(line) {
            let heading = PlanHeading::of(title);
            lists_steps = !matches!(heading, PlanHeading::Step | PlanHeading::Background);
            held_heading = (heading == PlanHeading::Verification).then_some(title);
            if matches!(heading, PlanHeading::Step | PlanHeading::Topic) {
                steps.push(title);
            }
        } else if lists_steps && is_numbered_item(line) {
            steps.extend(held_heading.take());
            steps.push(line);
        }
    }
    steps
}

fn is_numbered_item(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_checkbox = line.starts_with("- [ ] ");
    is_checkbox || (rest.len() < line.len() && (rest.starts_with(". ") || rest.starts_with(") ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(text: &str) -> Vec<String> {
        let plan = Plan::new(&Clean::new(text), None, Mark::default());
        assert_eq!(plan.title.as_deref(), Some("Fares"));
        plan.steps.into_iter().map(String::from).collect()
    }

    #[test]
    fn steps_are_headings_or_items_and_never_the_background() {
        let text = "# Plan: Fares\n## Context\n1. It is slow\n## Steps\n1. Add a table\n\
            ### 2. Use it\n1. detail\n```\n# comment\n```";
        assert_eq!(steps(text), ["1. Add a table", "2. Use it"]);
        assert_eq!(
            steps("# Fares\n1. Add it\n## Testing\n1. Run it"),
            ["1. Add it", "Testing", "1. Run it"]
        );
        assert_eq!(steps("# Fares\n- Add a table"), ["- Add a table"]);
    }
}
