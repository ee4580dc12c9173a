//! Reads the constitution and the conventions.

use crate::add::CONVENTIONS;
use crate::{Problem, Store, statements};

const CONSTITUTION: &str = "CONSTITUTION.md";
const CONVENTION_THEMES: &str = "conventions";

/// One statement of the constitution or the conventions.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Rule {
    /// Its words on one line, after the headings and the lead-in that they depend on.
    pub text: String,
    /// The file that holds it, from `.context/`.
    pub file: String,
    /// Its line in that file, from 1.
    pub line: usize,
}

impl Store {
    /// The rules that no session may break.
    pub fn constitution(&self) -> Result<Vec<Rule>, Problem> {
        self.rules_in(CONSTITUTION, "constitution")
    }

    /// The conventions, from their root file and theme files.
    pub fn conventions(&self) -> Result<Vec<Rule>, Problem> {
        let mut rules = self.rules_in(CONVENTIONS, "convention")?;
        // The root file ends in a list of links to the themes.
        rules.retain(|rule| !rule.text.contains(&format!("]({CONVENTION_THEMES}/")));
        for name in self.list(CONVENTION_THEMES, ".md")? {
            let file = format!("{CONVENTION_THEMES}/{name}");
            rules.extend(self.rules_in(&file, "convention")?);
        }
        Ok(rules)
    }

    fn rules_in(&self, file: &str, subject: &str) -> Result<Vec<Rule>, Problem> {
        let text = self.text(file)?.unwrap_or_default();
        let statements = statements::read(&text, subject).into_iter();
        let rules = statements.map(|statement| Rule {
            text: statement.text,
            file: file.to_owned(),
            line: statement.line,
        });
        Ok(rules.collect())
    }
}
