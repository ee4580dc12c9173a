//! Splits a hand-written Markdown file into statements that each stand alone.
//!
//! "Leave broken states" means the opposite under "Never:". No wording is judged here, so every
//! statement starts with all the headings above it and with the paragraph that leads into it.

mod blocks;

use ctx_text::{Clean, one_line};

use self::blocks::{Block, Shape};

/// A longer heading or lead-in is a statement of its own, and only its ends are repeated.
const LONGEST_LEAD: usize = 400;

/// A list item, a table's row, a paragraph, or a heading with nothing below it.
pub(crate) struct Statement {
    /// On one line, after the headings and the lead-in that it depends on.
    pub text: String,
    /// The line on which its own words start, from 1.
    pub line: usize,
    /// It is an item of a list.
    pub is_item: bool,
}

/// The statements of `text`, in order. A title that holds the word `subject` says only what the
/// file is, and is left out.
pub(crate) fn read(text: &str, subject: &str) -> Vec<Statement> {
    let mut blocks = blocks::read(text).into_iter().peekable();
    blocks.next_if(|first| is_title(first, subject));

    let mut reader = Reader::default();
    while let Some(mut block) = blocks.next() {
        if block.shape == Shape::Prose && is_unfinished(&block.text) {
            while let Some(rest) = blocks.next_if(goes_on_with_prose) {
                append(&mut block.text, &rest.text);
            }
        }
        reader.take(&block, blocks.peek());
    }
    reader.statements
}

/// The first line of `text` after its title. An item that is put there depends on nothing.
pub(crate) fn first_line(text: &str) -> Option<usize> {
    let mut blocks = blocks::read(text).into_iter().peekable();
    blocks.next_if(|first| first.shape == Shape::Heading(1));
    blocks.next().map(|block| block.line)
}

#[derive(Default)]
struct Reader {
    /// The level and words of each heading that is in force.
    headings: Vec<(usize, String)>,
    /// The paragraph before the current list or table.
    lead_in: String,
    /// An item such as "Never:", which leads into the items after it.
    leading_item: String,
    statements: Vec<Statement>,
}

impl Reader {
    fn take(&mut self, block: &Block, next: Option<&Block>) {
        let adjoining = next
            .filter(|next| !next.follows_divider)
            .map(|next| next.shape);
        let is_before_list = matches!(adjoining, Some(Shape::Item | Shape::Row));
        match block.shape {
            Shape::Heading(level) => self.heading(block, level, next.map(|next| next.shape)),
            Shape::Prose if is_before_list => self.lead_in = self.lead(block),
            Shape::Item if adjoining == Some(Shape::Row) && ends_in_colon(&block.text) => {
                self.lead_in = self.lead(block);
                return;
            }
            Shape::Item if is_before_list && ends_in_colon(&block.text) => {
                self.leading_item.clear();
                self.leading_item = self.lead(block);
            }
            Shape::Prose | Shape::Item | Shape::Row => self.state(block),
        }

        let ends_list =
            matches!(block.shape, Shape::Item | Shape::Row) && adjoining != Some(block.shape);
        if ends_list {
            self.lead_in.clear();
            self.leading_item.clear();
        }
    }

    fn heading(&mut self, block: &Block, level: usize, next: Option<Shape>) {
        self.headings.retain(|(own, _)| *own < level);
        let has_content = match next {
            Some(Shape::Heading(below)) => below > level,
            other => other.is_some(),
        };
        let is_empty_section =
            self.headings.is_empty() && block.text.chars().all(|c| c.is_ascii_alphabetic());
        if has_content {
            let words = self.lead(block);
            self.headings.push((level, words));
        } else if !is_empty_section {
            self.state(block);
        }
    }

    /// The words of `block` that are repeated before each statement that depends on it.
    fn lead(&mut self, block: &Block) -> String {
        if block.text.len() > LONGEST_LEAD {
            self.state(block);
        }
        as_lead(&block.text)
    }

    fn state(&mut self, block: &Block) {
        let headings = self.headings.iter().map(|(_, words)| words);
        let parts = headings.chain([&self.lead_in, &self.leading_item, &block.text]);
        self.statements.push(Statement {
            text: joined(parts.map(String::as_str)),
            line: block.line,
            is_item: block.shape == Shape::Item,
        });
    }
}

fn as_lead(text: &str) -> String {
    if text.len() <= LONGEST_LEAD {
        return text.to_owned();
    }
    one_line(&Clean::new(text).ends(LONGEST_LEAD))
}

fn is_title(block: &Block, subject: &str) -> bool {
    let title = block.text.to_lowercase();
    let is_short = title.split(' ').count() <= 3;
    block.shape == Shape::Heading(1) && is_short && title.contains(subject)
}

/// Whether `block` belongs to an unfinished paragraph before it. One with a colon starts anew.
fn goes_on_with_prose(block: &Block) -> bool {
    block.shape == Shape::Prose && !is_unfinished(&block.text)
}

fn last_sign(text: &str) -> Option<char> {
    text.trim_end_matches(['*', '_']).chars().next_back()
}

fn ends_in_colon(text: &str) -> bool {
    matches!(last_sign(text), Some(':' | '：'))
}

/// Whether `text` announces what follows, by a colon or by being a label in bold.
fn is_unfinished(text: &str) -> bool {
    let is_bold = ["**", "__"]
        .iter()
        .any(|mark| text.starts_with(mark) && text.ends_with(mark));
    ends_in_colon(text) || (is_bold && !ends_in_punctuation(text))
}

fn ends_in_punctuation(text: &str) -> bool {
    last_sign(text).is_some_and(|sign| ":：.。!！?？…,;".contains(sign))
}

fn joined<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for part in parts {
        append(&mut text, part);
    }
    text
}

/// Adds `rest` to `lead`, after a colon unless `lead` has punctuation of its own.
fn append(lead: &mut String, rest: &str) {
    if !lead.is_empty() && !rest.is_empty() {
        lead.push_str(if ends_in_punctuation(lead) { " " } else { ": " });
    }
    lead.push_str(rest);
}

#[cfg(test)]
mod tests {
    fn assert_reads(text: &str, expected: &[&str]) {
        let statements = super::read(&format!("# Constitution\n\n{text}\n"), "constitution");
        let texts: Vec<_> = statements.iter().map(|it| it.text.as_str()).collect();
        assert_eq!(texts, expected, "{text}");
    }

    #[test]
    fn an_item_keeps_what_leads_into_it() {
        for (text, lead) in [
            ("## Never\n\n- Sail\n- Dock", "Never:"),
            ("Never\n-----\n• Sail\n\n• Dock", "Never:"),
            ("## Never\n### In fog\n1. Sail\n2) Dock", "Never: In fog:"),
            ("Never:\n- [ ] Sail\n<!-- why -->\n-[x] Dock", "Never:"),
            ("**Never**\n\n    * Sail\n    * Dock", "**Never**:"),
            ("These are\nbanned.\n\n- Sail\n- Dock", "These are banned."),
            ("- Never:\n- Sail\n- Dock", "Never:"),
            ("> 禁止：\n> - Sail\n> - Dock", "禁止："),
        ] {
            assert_reads(text, &[&format!("{lead} Sail"), &format!("{lead} Dock")]);
        }
    }

    #[test]
    fn a_lead_in_ends_with_its_list() {
        assert_reads(
            "Never:\n- Sail\n**Always**\n- Dock\n\nBe kind.\n\n## Crew\n- Rest",
            &["Never: Sail", "**Always**: Dock", "Be kind.", "Crew: Rest"],
        );
    }

    #[test]
    fn a_lead_in_does_not_cross_a_divider() {
        assert_reads("Never:\n- Sail\n\n---\n\n- Dock", &["Never: Sail", "Dock"]);
    }

    #[test]
    fn an_item_is_whole_with_all_that_stands_below_it() {
        assert_reads(
            "- Never:\n  - sail\n    - in fog\n  - dock\n- Rest\nat noon.\n\n  Or later.",
            &["Never: (sail (in fog); dock)", "Rest at noon. Or later."],
        );
    }

    #[test]
    fn sentences_headings_tables_and_code_are_statements() {
        assert_reads(
            "Never sail.\n\nAlways\ndock.",
            &["Never sail.", "Always dock."],
        );
        assert_reads("Never:\n\nSail.\n\nDock.", &["Never: Sail. Dock."]);
        assert_reads(
            "## Never sail\n## Naming\n## Do not dock\nIt scrapes.",
            &["Never sail", "Do not dock: It scrapes."],
        );
        assert_reads(
            "At sea:\n\nDo | Don't\n--- | ---\nRow | Sail\n| | Dock |",
            &["At sea: Do: Row; Don't: Sail", "At sea: Don't: Dock"],
        );
        assert_reads(
            "Never run:\n\n```sh\n# reset\nmake wipe\n```\n<!--\n- Sample\n-->",
            &["Never run: `# reset` `make wipe`"],
        );
    }

    #[test]
    fn a_title_that_says_something_is_kept() {
        let statements = super::read("---\nowner: crew\n---\n# Never\n- Sail", "constitution");
        assert_eq!(statements.len(), 1);
        assert_eq!(statements[0].text, "Never: Sail");
        assert_eq!(statements[0].line, 5);
    }

    #[test]
    fn a_long_lead_in_is_given_whole_once() {
        let lead = format!("{}So never:", "The sea is wide. ".repeat(40));
        let statements = super::read(&format!("{lead}\n- Sail"), "constitution");
        assert_eq!(statements[0].text, lead);
        assert!(statements[1].text.ends_with("So never: Sail"));
        assert!(statements[1].text.len() < lead.len());
    }
}
