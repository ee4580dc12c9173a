//! Turns the tree of a Bash line into items.
//!
//! The parser is tree-sitter-bash. Of 4,498 commands from real sessions it rejected 2, brush-parser
//! 1 and yash-syntax 7. It is as fast as brush-parser, does not recurse on nested input, and brings
//! 11 crates against 74; yash-syntax is under the GPL. Its tree binds a redirection and a pipe more
//! loosely than the shell does, so only the order of commands and operators is taken from it.

use std::cell::RefCell;

use tree_sitter::{Node, Parser};

use super::{Body, Item, Joint, MAX_DEPTH, Simple};

pub(super) fn items(line: &str) -> Option<Vec<Item>> {
    thread_local! {
        static PARSER: RefCell<Option<Parser>> = const { RefCell::new(None) };
    }
    let language = tree_sitter_bash::LANGUAGE;
    let tree = PARSER.with_borrow_mut(|parser| super::tree(parser, &language.into(), line))?;
    List::of_children(line, tree.root_node(), 0)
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
            "&" => super::detach_last_chain(&mut self.items),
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
