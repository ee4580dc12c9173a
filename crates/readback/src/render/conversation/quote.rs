//! Writes one message under its speaker's name, so that nothing in it can pose as anything else.

use std::borrow::Cow;
use std::cell::OnceCell;

use ctx_digest::Speaker;
use ctx_text::markdown::code;
use ctx_text::{Clean, head_and_tail, one_line};

use pulldown_cmark::{Event, Parser, Tag};

use crate::session::{Conversation, Message};

/// A block of code of more bytes is dropped from a message that has to be cut.
const LONG_CODE: usize = 240;
/// What stands between the rows of a body, so that it is measured as it will be printed.
pub(super) const NEXT_ROW: &str = "\n> ";
/// Every character that some reader takes for the end of a line.
const LINE_ENDS: [char; 7] = ['\n', '\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'];

/// The start of a message's first line, as in `L12 user:`.
pub(super) fn label(message: &Message, conversation: &Conversation) -> String {
    let agent = conversation.parts[message.part].agent;
    let is_same_agent = conversation
        .parts
        .last()
        .is_some_and(|it| it.agent == agent);
    let name = match &message.speaker {
        Speaker::User(None) => "user".to_owned(),
        Speaker::User(Some(name)) => format!("user {}", plain_name(name)),
        Speaker::Agent | Speaker::AgentAtWork if is_same_agent => "agent".to_owned(),
        Speaker::Agent | Speaker::AgentAtWork => agent.to_owned(),
        Speaker::Plan => "approved plan".to_owned(),
        Speaker::Subagent(task) => format!("sub-agent \"{}\"", plain_name(task)),
        Speaker::Sender(name) => format!("from {}", plain_name(name)),
        Speaker::Summary => "summary by the host's model".to_owned(),
        Speaker::Result(call) => format!("output of {}", code(&call.brief(80))),
        Speaker::Call => "call".to_owned(),
    };
    match message.line {
        Some(line) => format!("L{line} {name}:"),
        None => format!("{name}:"),
    }
}

/// A name that cannot end its label early.
fn plain_name(name: &Clean) -> String {
    name.brief(60).replace([':', '"'], "")
}

/// The text of a message, as it follows its label. Each form is made when it is first needed.
pub(super) struct Body<'a> {
    text: Cow<'a, str>,
    /// The agent said it between its calls.
    is_aside: bool,
    whole: OnceCell<String>,
    plain: OnceCell<String>,
    quoted_plain: OnceCell<String>,
    prose: OnceCell<String>,
}

impl<'a> Body<'a> {
    pub(super) fn new(text: impl Into<Cow<'a, str>>, speaker: &Speaker) -> Self {
        Self {
            text: text.into(),
            is_aside: *speaker == Speaker::AgentAtWork,
            whole: OnceCell::new(),
            plain: OnceCell::new(),
            quoted_plain: OnceCell::new(),
            prose: OnceCell::new(),
        }
    }

    /// What it says, as opposed to what it announces.
    pub(super) fn substance(&self) -> &str {
        if self.is_aside {
            without_lead_in(&self.text)
        } else {
            &self.text
        }
    }

    pub(super) fn whole(&self) -> &str {
        self.whole
            .get_or_init(|| quoted(self.text.split(LINE_ENDS)))
    }

    /// About `max` bytes of it, without its layout. Long code goes next, and then the middle.
    pub(super) fn within(&self, max: usize) -> Cow<'_, str> {
        let plain = self.plain.get_or_init(|| without_layout(self.substance()));
        if plain.len() <= max {
            return self
                .quoted_plain
                .get_or_init(|| quoted(plain.lines()))
                .into();
        }
        let prose = self.prose.get_or_init(|| without_long_code(plain));
        quoted(head_and_tail(prose, max).lines()).into()
    }
}

/// `lines` with `>` before each further one, and without the blank ones.
fn quoted<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let lines = lines.map(str::trim_end);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    lines.join(NEXT_ROW)
}

/// What the agent said between its calls, without a last sentence that only leads into the next call.
fn without_lead_in(text: &str) -> &str {
    if !text.ends_with([':', '：']) {
        return text;
    }
    let last = ctx_text::sentences(text).last().unwrap_or_default();
    match text.strip_suffix(last).map(str::trim_end) {
        Some(before) if !before.is_empty() => before,
        _ => text,
    }
}

/// `text` without rules, padding and the marks of bold type. Of the [`LINE_ENDS`], only `\n` is left.
fn without_layout(text: &str) -> String {
    let is_rule = |line: &&str| line.chars().all(|c| "-|:= *_─━".contains(c));
    let lines = text.lines().filter(|line| !is_rule(line));
    let lines: Vec<_> = lines.map(|line| without_bold(&one_line(line))).collect();
    lines.join("\n")
}

/// In code, and in a pattern such as `src/**/*.rs`, two stars are no layout.
fn without_bold(line: &str) -> String {
    if !line.contains("**") {
        return line.to_owned();
    }
    let mut marks = Vec::new();
    for (event, range) in Parser::new(line).into_offset_iter() {
        if event == Event::Start(Tag::Strong) && line[range.clone()].starts_with("**") {
            marks.push((range.start..range.start + 2, String::new()));
            marks.push((range.end - 2..range.end, String::new()));
        }
    }
    ctx_text::spliced(line, marks)
}

/// A message that is nothing but code keeps it.
fn without_long_code(text: &str) -> String {
    let pieces: Vec<_> = text.split("```").collect();
    let mut prose = pieces.iter().step_by(2);
    if prose.all(|piece| piece.trim().is_empty()) {
        return text.to_owned();
    }
    let mut out = String::new();
    for (place, piece) in pieces.iter().enumerate() {
        let is_closed_code = place % 2 == 1 && place + 1 < pieces.len();
        if !is_closed_code {
            out.push_str(piece);
        } else if piece.len() > LONG_CODE {
            out.push_str("[code left out]");
        } else {
            out.extend(["```", piece, "```"]);
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn a_message_is_whole_if_it_fits_and_loses_its_long_code_before_its_words() {
        let text = format!(
            "The **cause** is in `a**b**c`:\n\n```\n{}```\n---\nSo round last.",
            "let fare = 1;\n".repeat(30)
        );
        assert!(
            Body::new(&text, &Speaker::Agent)
                .whole()
                .contains("**cause**")
        );
        assert_eq!(
            Body::new(&text, &Speaker::Agent).within(200),
            "The cause is in `a**b**c`:\n> [code left out]\n> So round last."
        );
    }

    #[test]
    fn an_aside_loses_the_sentence_that_leads_into_a_call() {
        let body = Body::new("The cap is wrong. Now the till:", &Speaker::AgentAtWork);
        assert_eq!(body.within(500), "The cap is wrong.");
        assert!(body.whole().ends_with("the till:"));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn no_further_line_of_a_body_stands_free(
            text in "([a-c好#>* \n\r\x0b\x0c\u{85}\u{2028}\u{2029}]|```|user:|\\*\\*){0,300}",
            max in 0usize..500,
        ) {
            let body = Body::new(&text, &Speaker::Agent).within(max).into_owned();
            prop_assert!(body.split(LINE_ENDS).skip(1).all(|line| line.starts_with("> ")));
        }
    }
}
