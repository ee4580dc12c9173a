//! A readback as a hook hands it over: the agent's text, and a line for the person.

use ctx_text::count;
use ctx_text::document::{Document, Topic};

#[derive(Debug)]
pub struct Told {
    pub text: String,
    /// Counts what the text holds, unless it holds none of what is counted.
    pub notice: Option<String>,
}

impl AsRef<str> for Told {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl From<Document> for Told {
    fn from(document: Document) -> Self {
        let mut parts = Vec::new();
        for topic in [Topic::UsersMessage, Topic::Failure, Topic::Job, Topic::Todo] {
            let lines = document.sections().iter().flatten();
            let number = lines.filter(|line| line.topic == Some(topic)).count();
            parts.extend((number > 0).then(|| match topic {
                Topic::UsersMessage => format!("{number} of your messages"),
                Topic::Failure => count(number, "failing command"),
                Topic::Job => count(number, "background job"),
                Topic::Todo => count(number, "todo"),
            }));
        }
        let notice = parts.pop().map(|last| match parts.join(", ") {
            others if others.is_empty() => format!("ctx restored {last}"),
            others => format!("ctx restored {others} and {last}"),
        });
        let text = document.embedded();
        Self { text, notice }
    }
}
