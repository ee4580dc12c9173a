//! Prints a document for a terminal: in colour, wrapped, or both.

use aho_corasick::{AhoCorasick, MatchKind};
use ctx_text::document::{Document, Line, Role, Span, Tone};
use ctx_text::markdown::code;
use owo_colors::{OwoColorize, Style};
use textwrap::core::display_width;

use crate::wrap::{self, GLUE};

/// The columns that a mark and the punctuation around a command may take.
const AROUND_CODE: usize = 6;

pub(crate) struct Printer {
    /// `None` where lines are not wrapped.
    width: Option<usize>,
    has_color: bool,
    /// Finds the words that stand out in quotations.
    words: Option<AhoCorasick>,
}

impl Printer {
    pub(crate) fn new(width: Option<usize>, has_color: bool, words: &[String]) -> Self {
        let words = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(words.iter().filter(|word| !word.is_empty()));
        Self {
            width,
            has_color,
            words: words.ok(),
        }
    }

    pub(crate) fn print(&self, document: &Document) -> String {
        document.print(|line| self.line(line))
    }

    fn line(&self, line: &Line) -> String {
        let spans = line.spans.iter();
        let text: String = spans.map(|span| self.span(span, line.role)).collect();
        let (first, further) = self.marks(line.role);
        let mut rows = Vec::new();
        for row in text.split('\n') {
            let mark = if rows.is_empty() { &first } else { &further };
            rows.push(match self.width {
                Some(width) if line.role != Role::Verbatim => {
                    let options = wrap::options(width).initial_indent(mark);
                    textwrap::fill(row, options.subsequent_indent(&further))
                }
                _ => format!("{mark}{row}"),
            });
        }
        rows.join("\n").replace(GLUE, " ")
    }

    fn marks(&self, role: Role) -> (String, String) {
        let mark = match role {
            Role::Title | Role::Heading if self.has_color => String::new(),
            Role::Quote if self.has_color => format!("{} ", "│".dimmed()),
            Role::QuotedDetail if self.has_color => format!("  {} ", "│".dimmed()),
            _ => {
                let (first, further) = role.marks();
                return (first.to_owned(), further.to_owned());
            }
        };
        (mark.clone(), mark)
    }

    fn span(&self, span: &Span, role: Role) -> String {
        match (span, role) {
            (Span::Code(text), _) => self.code(text),
            (Span::Command(command), _) => self.code(&command.quoted()),
            (Span::Words(text) | Span::Label(_, text), _) if !self.has_color => text.clone(),
            (Span::Label(tone, text), _) => text.style(style_of(*tone)).to_string(),
            (Span::Words(text), Role::Title | Role::Heading) => text.bold().blue().to_string(),
            (Span::Words(text), Role::Quote) => self.highlighted(text),
            (Span::Words(text), _) => text.clone(),
        }
    }

    /// A command is kept on one row where it fits, so that it can be copied.
    fn code(&self, text: &str) -> String {
        let shown = if self.has_color {
            text.cyan().to_string()
        } else {
            code(text)
        };
        match self.width {
            Some(width) if display_width(&shown) + AROUND_CODE <= width => shown.replace(' ', GLUE),
            _ => shown,
        }
    }

    fn highlighted(&self, text: &str) -> String {
        let found = self.words.iter().flat_map(|words| words.find_iter(text));
        let painted = found.map(|it| (it.range(), (&text[it.range()]).bold().yellow().to_string()));
        ctx_text::spliced(text, painted.collect())
    }
}

fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Failure => Style::new().red().bold(),
        Tone::Warning => Style::new().yellow(),
        Tone::Note => Style::new().blue(),
        Tone::Good => Style::new().green().bold(),
        Tone::Strong => Style::new().bold(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_coloured_by_what_it_is_and_not_by_how_it_starts() {
        let mut document = Document::of(Line::item(Span::label(Tone::Failure, "Failing:")));
        document.push(Line::item("Failing: is only the name of a task"));
        assert_eq!(
            Printer::new(None, true, &[]).print(&document),
            format!(
                "- {}\n- Failing: is only the name of a task\n",
                "Failing:".style(style_of(Tone::Failure))
            )
        );
    }

    #[test]
    fn rows_go_on_under_their_mark_and_a_command_stays_whole() {
        let mut document = Document::of(Line::quote("one two three four five six"));
        document.push(Line::item("then please run ") + Span::code("ctx a b") + " now");
        document.push(Line::new(Role::Verbatim, "code stays as wide as it is"));
        assert_eq!(
            Printer::new(Some(24), false, &[]).print(&document),
            "> one two three four\n> five six\n- then please run\n  `ctx a b` now\n\
             code stays as wide as it is\n"
        );
    }

    #[test]
    fn the_longest_word_is_highlighted_in_quotations_only() {
        let words = ["", "cart", "carts"].map(str::to_owned);
        let mut document = Document::of("cart");
        document.push(Line::quote("two carts"));
        assert_eq!(
            Printer::new(None, true, &words).print(&document),
            format!("cart\n{} two {}\n", "│".dimmed(), "carts".bold().yellow())
        );
    }
}
