//! Turns the parser's tree into a list of simple commands and the operators between them.
//!
//! The parser is tree-sitter-bash. Of 4,498 commands from real sessions it rejected 2, brush-parser
//! 1 and yash-syntax 7. It is as fast as brush-parser, does not recurse on nested input, and brings
//! 11 crates against 74; yash-syntax is under the GPL. Its tree binds a redirection and a pipe more
//! loosely than the shell does, so only the order of commands and operators is taken from it.

use std::cell::RefCell;

use tree_sitter::{Node, Parser};

/// Longer lines are scripts or data, and are not examined.
const MAX_BYTES: usize = 64 << 10;
/// Commands that are nested deeper than this are not examined.
const MAX_DEPTH: usize = 100;

/// The language of a command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Posix,
}

/// What stands between an item and the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Joint {
    /// Nothing, `;` or a line end.
    #[default]
    Then,
    And,
    Or,
    Pipe,
}

#[derive(Debug, Default)]
pub(crate) struct Simple {
    pub words: Vec<String>,
    /// As it was typed, without redirections.
    pub text: String,
    pub writes: Vec<String>,
    /// The here-document that it reads.
    pub input: Option<String>,
}

#[derive(Debug)]
pub(crate) enum Body {
    Simple(Simple),
    /// Commands in braces or parentheses. The latter have a working folder of their own.
    Group {
        items: Vec<Item>,
        is_subshell: bool,
    },
    /// A loop, a branch or a substitution, whose commands may run any number of times.
    Control(Vec<Item>),
}

#[derive(Debug)]
pub(crate) struct Item {
    pub joint: Joint,
    pub body: Body,
    /// `!` turns its status round.
    pub is_negated: bool,
    /// `&` lets it go on after the line has ended.
    pub is_detached: bool,
}

/// The items of `line`, or `None` if it is not valid shell.
pub(crate) fn items(line: &str) -> Option<Vec<Item>> {
    thread_local! {
        static PARSER: RefCell<Option<Parser>> = const { RefCell::new(None) };
    }
    if line.len() > MAX_BYTES {
        return None;
    }
    if let Some(simple) = plain_words(line) {
        let (joint, body) = (Joint::Then, Body::Simple(simple));
        return Some(vec![Item {
            joint,
            body,
            is_negated: false,
            is_detached: false,
        }]);
    }
    let tree = PARSER.with_borrow_mut(|parser| {
        if parser.is_none() {
            let mut new = Parser::new();
            new.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
            *parser = Some(new);
        }
        parser.as_mut()?.parse(line, None)
    })?;
    if tree.root_node().has_error() {
        return None;
    }
    List::of_children(line, tree.root_node(), 0)
}

/// The one command of a line that has no syntax at all, such as `cargo test -p fares`. Such lines are
/// common, and the parser takes ten times as long over them.
fn plain_words(line: &str) -> Option<Simple> {
    const RESERVED: &[&str] = &[
        "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if",
        "in", "select", "then", "time", "until", "while",
    ];
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" _-./:".contains(&byte);
    if !line.bytes().all(is_plain) {
        return None;
    }
    let words: Vec<_> = line.split_ascii_whitespace().map(str::to_owned).collect();
    let program = words.first()?;
    (!RESERVED.contains(&program.as_str())).then(|| Simple {
        words,
        text: line.trim().to_owned(),
        ..Simple::default()
    })
}

struct List<'a> {
    line: &'a str,
    items: Vec<Item>,
    joint: Joint,
    is_negated: bool,
}

impl<'a> List<'a> {
    fn of_children(line: &'a str, node: Node, depth: usize) -> Option<Vec<Item>> {
        let mut list = Self {
            line,
            items: Vec::new(),
            joint: Joint::Then,
            is_negated: false,
        };
        list.children(node, depth)?;
        Some(list.items)
    }

    fn children(&mut self, node: Node, depth: usize) -> Option<()> {
        if depth > MAX_DEPTH {
            return None;
        }
        for child in node.children(&mut node.walk()) {
            self.visit(child, depth + 1)?;
        }
        Some(())
    }

    fn visit(&mut self, node: Node, depth: usize) -> Option<()> {
        match node.kind() {
            "&&" => self.joint = Joint::And,
            "||" => self.joint = Joint::Or,
            "|" | "|&" => self.joint = Joint::Pipe,
            "!" => self.is_negated = true,
            "&" => self.detach_last_chain(),
            "list"
            | "pipeline"
            | "redirected_statement"
            | "negated_command"
            | "do_group"
            | "elif_clause"
            | "else_clause"
            | "case_item" => self.children(node, depth)?,
            "heredoc_redirect" => self.here_document(node, depth)?,
            "file_redirect" => self.redirect(node),
            "command" | "declaration_command" | "unset_command" | "test_command" => {
                let simple = self.simple(node);
                self.push(Body::Simple(simple));
            }
            kind @ ("subshell" | "compound_statement") => {
                let items = Self::of_children(self.line, node, depth)?;
                let is_subshell = kind == "subshell";
                self.push(Body::Group { items, is_subshell });
            }
            "for_statement"
            | "c_style_for_statement"
            | "while_statement"
            | "if_statement"
            | "case_statement" => {
                let items = Self::of_children(self.line, node, depth)?;
                self.push(Body::Control(items));
            }
            "variable_assignment" | "variable_assignments" | "function_definition" => {
                self.push(Body::Control(Vec::new()));
            }
            _ => {}
        }
        Some(())
    }

    fn push(&mut self, body: Body) {
        self.items.push(Item {
            joint: std::mem::take(&mut self.joint),
            body,
            is_negated: std::mem::take(&mut self.is_negated),
            is_detached: false,
        });
    }

    fn detach_last_chain(&mut self) {
        for item in self.items.iter_mut().rev() {
            item.is_detached = true;
            if item.joint == Joint::Then {
                break;
            }
        }
    }

    fn last_simple(&mut self) -> Option<&mut Simple> {
        match &mut self.items.last_mut()?.body {
            Body::Simple(simple) => Some(simple),
            _ => None,
        }
    }

    /// The rest of the line hangs from the redirection, since it comes before the document's text.
    fn here_document(&mut self, node: Node, depth: usize) -> Option<()> {
        let mut cursor = node.walk();
        let body = node
            .children(&mut cursor)
            .find(|child| child.kind() == "heredoc_body");
        let input = body.map(|body| self.text(body).to_owned());
        if let Some(simple) = self.last_simple() {
            simple.input = Some(input.unwrap_or_default());
        }
        self.children(node, depth)
    }

    fn redirect(&mut self, node: Node) {
        let written = self.written_file(node);
        if let Some(simple) = self.last_simple() {
            simple.writes.extend(written);
        }
    }

    fn written_file(&self, redirect: Node) -> Option<String> {
        let target = redirect.child_by_field_name("destination")?;
        let operator = self
            .line
            .get(redirect.start_byte()..target.start_byte())?
            .trim();
        let path = self.word(target);
        (operator.ends_with('>') && !path.starts_with("/dev/")).then_some(path)
    }

    fn simple(&self, node: Node) -> Simple {
        let mut simple = Simple {
            text: self.text(node).to_owned(),
            ..Simple::default()
        };
        for child in node.children(&mut node.walk()) {
            match child.kind() {
                "file_redirect" => simple.writes.extend(self.written_file(child)),
                "herestring_redirect" => {}
                _ => simple.words.push(self.word(child)),
            }
        }
        simple
    }

    fn text(&self, node: Node) -> &'a str {
        self.line.get(node.byte_range()).unwrap_or_default()
    }

    /// A word without its quotes. Expansions stay as they were typed.
    fn word(&self, node: Node) -> String {
        let text = self.text(node);
        let inside = || {
            text.get(1..text.len().saturating_sub(1))
                .unwrap_or_default()
        };
        match node.kind() {
            "raw_string" => inside().to_owned(),
            "string" => inside().replace("\\\"", "\""),
            "word" => text.replace('\\', ""),
            "concatenation" | "command_name" => {
                let mut cursor = node.walk();
                node.children(&mut cursor)
                    .map(|part| self.word(part))
                    .collect()
            }
            _ => text.to_owned(),
        }
    }
}
