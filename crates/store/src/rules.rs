//! Reads the constitution and the conventions. This module is internal and offers no stable
//! interface.

use ctx_text::markdown;

use crate::add::CONVENTIONS;
use crate::{Problem, Store};

const CONSTITUTION: &str = "CONSTITUTION.md";
const CONVENTION_THEMES: &str = "conventions";

/// One list item of the constitution or the conventions.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Rule {
    /// Its words, on one line and without a bullet or a check box.
    pub text: String,
    /// The file that holds it, from `.context/`.
    pub file: String,
    /// Its line in that file, from 1.
    pub line: usize,
}

impl Store {
    /// The rules that no session may break.
    pub fn constitution(&self) -> Result<Vec<Rule>, Problem> {
        self.rules_in(CONSTITUTION)
    }

    /// The conventions, from their root file and theme files.
    pub fn conventions(&self) -> Result<Vec<Rule>, Problem> {
        let mut rules = self.rules_in(CONVENTIONS)?;
        // The root file ends in a list of links to the themes.
        rules.retain(|rule| !rule.text.contains(&format!("]({CONVENTION_THEMES}/")));
        for name in self.list(CONVENTION_THEMES, ".md")? {
            rules.extend(self.rules_in(&format!("{CONVENTION_THEMES}/{name}"))?);
        }
        Ok(rules)
    }

    fn rules_in(&self, file: &str) -> Result<Vec<Rule>, Problem> {
        let text = self.text(file)?.unwrap_or_default();
        let rule = |item: &markdown::Item| {
            let checked = markdown::check_box(&item.text).map(|(_, words)| words);
            let words = checked.or_else(|| markdown::list_item(&item.text))?.trim();
            (!words.is_empty()).then(|| Rule {
                text: words.to_owned(),
                file: file.to_owned(),
                line: item.line,
            })
        };
        Ok(markdown::items(&markdown::without_conflict_markers(&text))
            .iter()
            .filter_map(rule)
            .collect())
    }
}
