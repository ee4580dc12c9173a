//! Turns the tree of tree-sitter-powershell into items.
//!
//! The grammar parts a word at each quote and colon, so words are put together again from the text.

use std::cell::RefCell;

use tree_sitter::{Node, Parser};

use super::{Body, Item, Joint, MAX_DEPTH, Simple, cmdlets, mask};

pub(super) fn items(line: &str) -> Option<Vec<Item>> {
    thread_local! {
        static PARSER: RefCell<Option<Parser>> = const { RefCell::new(None) };
    }
    let language = tree_sitter_powershell::LANGUAGE;
    let masked = mask::masked(line);
    let tree = PARSER.with_borrow_mut(|parser| {
        // An operator that is joined to its operand, as in `-join','`, must not be masked.
        let language = language.into();
        super::tree(parser, &language, &masked).or_else(|| super::tree(parser, &language, line))
    })?;
    let mut script = Script {
        line,
        variables: Vec::new(),
    };
    script.items_in(tree.root_node(), 0)
}

struct Script<'a> {
    line: &'a str,
    /// The variables that were given a text, oldest first. One that has since changed has none.
    variables: Vec<(&'a str, Option<String>)>,
}

#[derive(Default)]
struct List {
    items: Vec<Item>,
    joint: Joint,
    /// The text that is piped into the next command.
    input: Option<String>,
}

impl List {
    fn push(&mut self, body: Body) {
        self.items
            .push(Item::new(std::mem::take(&mut self.joint), body));
    }
}

/// What an `if` asks of the command before it.
#[derive(PartialEq, Eq)]
enum Guard {
    HasFailed,
    HasWorked,
}

impl<'a> Script<'a> {
    fn items_in(&mut self, node: Node, depth: usize) -> Option<Vec<Item>> {
        let mut list = List::default();
        self.children(node, &mut list, depth)?;
        Some(list.items)
    }

    fn children(&mut self, node: Node, list: &mut List, depth: usize) -> Option<()> {
        if depth > MAX_DEPTH {
            return None;
        }
        for child in node.children(&mut node.walk()) {
            self.visit(child, list, depth + 1)?;
        }
        Some(())
    }

    fn visit(&mut self, node: Node, list: &mut List, depth: usize) -> Option<()> {
        let node = innermost(node);
        match node.kind() {
            "&&" => list.joint = Joint::And,
            "||" => list.joint = Joint::Or,
            "|" => list.joint = Joint::Pipe,
            "command" => self.command(node, list, depth)?,
            "pipeline_chain" => self.pipeline(node, list, depth)?,
            "assignment_expression" => self.assignment(node, list, depth)?,
            "if_statement" => self.branch(node, list, depth)?,
            "invokation_expression" => self.method(node, list, depth)?,
            "background_operator" => super::detach_last_chain(&mut list.items),
            "function_statement" | "class_statement" | "param_block" => {}
            "flow_control_statement" if self.passes_status_on(node) => {}
            "foreach_statement"
            | "for_statement"
            | "while_statement"
            | "do_statement"
            | "switch_statement"
            | "catch_clause"
            | "trap_statement"
            | "flow_control_statement"
            | "script_block_expression" => list.push(Body::Control(self.items_in(node, depth)?)),
            _ => self.children(node, list, depth)?,
        }
        Some(())
    }

    /// A pipeline may start with a text, which is then the input of its first command.
    fn pipeline(&mut self, node: Node, list: &mut List, depth: usize) -> Option<()> {
        let head = innermost(node.child(0)?);
        list.input = self.literal(head);
        if head.kind() != "command" {
            let writes = self.redirected_files(node);
            let words = vec!["echo".to_owned(), unquoted(self.text(head))];
            let text = self.text(head).to_owned();
            if list.input.is_some() || !writes.is_empty() {
                list.push(Body::Simple(Simple {
                    words,
                    text,
                    writes,
                    input: None,
                }));
            }
        }
        self.children(node, list, depth)?;
        list.input = None;
        Some(())
    }

    fn assignment(&mut self, node: Node, list: &mut List, depth: usize) -> Option<()> {
        let name = self.text(node.child(0)?).trim();
        let value = innermost(node.child_by_field_name("value")?);
        let is_plain = self.text(node.child(1)?) == "=";
        let known = list.items.len();
        let text = self.literal(value).filter(|_| is_plain);
        if text.is_none() {
            self.visit(value, list, depth)?;
        }
        if list.items.len() == known {
            list.push(Body::Control(Vec::new()));
        }
        self.variables.push((name, text));
        Some(())
    }

    /// Windows PowerShell has no `&&`, so a chain is spelled with `if`.
    fn branch(&mut self, node: Node, list: &mut List, depth: usize) -> Option<()> {
        let guard = self.guard(node.child_by_field_name("condition")?);
        let block = node
            .children(&mut node.walk())
            .find(|it| it.kind() == "statement_block")?;
        let has_else = node.end_byte() > block.end_byte()
            && !self.line[block.end_byte()..node.end_byte()]
                .trim()
                .is_empty();
        match guard {
            Some(Guard::HasFailed) if !has_else && self.ends_in_failure(block) => {
                list.joint = Joint::And;
            }
            Some(Guard::HasWorked) if !has_else => {
                list.joint = Joint::And;
                let items = self.items_in(block, depth)?;
                list.push(Body::Group {
                    items,
                    is_subshell: false,
                });
                // Whether the line's status is still that of a failed command depends on the host.
                list.push(Body::Control(Vec::new()));
            }
            _ => list.push(Body::Control(self.items_in(node, depth)?)),
        }
        Some(())
    }

    fn guard(&self, condition: Node) -> Option<Guard> {
        match self
            .text(condition)
            .to_lowercase()
            .replace(' ', "")
            .as_str()
        {
            "$lastexitcode" | "$lastexitcode-ne0" | "$lastexitcode-gt0" | "-not$?" | "!$?" => {
                Some(Guard::HasFailed)
            }
            "$?" | "$lastexitcode-eq0" => Some(Guard::HasWorked),
            _ => None,
        }
    }

    fn ends_in_failure(&self, block: Node) -> bool {
        let Some(statements) = block.child_by_field_name("statement_list") else {
            return false;
        };
        statements
            .children(&mut statements.walk())
            .any(|statement| {
                let text = self.text(statement).trim().to_lowercase();
                text.starts_with("throw") || (text.starts_with("exit ") && text != "exit 0")
            })
    }

    fn passes_status_on(&self, node: Node) -> bool {
        self.text(node)
            .trim()
            .eq_ignore_ascii_case("exit $LASTEXITCODE")
    }

    /// `[IO.File]::WriteAllText(path, text)` is the usual way to write a file with no byte order mark.
    fn method(&mut self, node: Node, list: &mut List, depth: usize) -> Option<()> {
        self.children(node, list, depth)?;
        let text = self.text(node);
        let (name, arguments) = text.split_once('(').unwrap_or_default();
        let name = name.to_lowercase();
        if name.contains("io.file]::writeall") || name.contains("io.file]::appendall") {
            let path = self.value(arguments.split(',').next()?.trim());
            list.push(Body::Simple(Simple {
                words: vec!["tee".to_owned(), path],
                text: text.to_owned(),
                ..Simple::default()
            }));
        }
        Some(())
    }

    fn command(&mut self, node: Node, list: &mut List, depth: usize) -> Option<()> {
        let name = node.child_by_field_name("command_name")?;
        if let Some(block) =
            Some(innermost(name)).filter(|it| it.kind() == "script_block_expression")
        {
            let items = self.items_in(block, depth)?;
            list.push(Body::Group {
                items,
                is_subshell: false,
            });
            return Some(());
        }

        let mut spans = vec![name.byte_range()];
        let mut simple = Simple::default();
        let mut nested = List::default();
        if let Some(elements) = node.child_by_field_name("command_elements") {
            simple.writes = self.redirected_files(elements);
            for element in elements.children(&mut elements.walk()) {
                let is_blank = self.text(element).trim().is_empty();
                if is_blank || matches!(element.kind(), "redirection" | "comment") {
                    continue;
                }
                if innermost(element).kind() == "script_block_expression" {
                    self.visit(element, &mut nested, depth)?;
                }
                let last = spans.last_mut()?;
                if last.end == element.start_byte() || self.line[last.clone()].ends_with(',') {
                    last.end = element.end_byte();
                } else {
                    spans.push(element.byte_range());
                }
            }
        }

        self.line
            .get(node.start_byte()..spans.last()?.end)?
            .clone_into(&mut simple.text);
        let words = spans
            .into_iter()
            .map(|span| self.value(self.line[span].trim()));
        simple.words = cmdlets::as_posix(words.collect());
        if simple.text.starts_with(". ") {
            simple.words.insert(0, "source".to_owned());
        }
        simple.input = list.input.take();
        if nested.items.is_empty() {
            list.push(Body::Simple(simple));
        } else {
            nested.push(Body::Simple(simple));
            list.push(Body::Group {
                items: nested.items,
                is_subshell: false,
            });
        }
        Some(())
    }

    /// The files that the redirections among the children of `node` write.
    fn redirected_files(&self, node: Node) -> Vec<String> {
        let mut files = Vec::new();
        for child in node.children(&mut node.walk()) {
            match child.kind() {
                "redirections" => files.extend(self.redirected_files(child)),
                "redirection" => {
                    let target = self
                        .text(child)
                        .split_once('>')
                        .map_or("", |(_, rest)| rest);
                    let target = target.trim_start_matches('>').trim();
                    let is_void = ["$null", "nul", ""]
                        .iter()
                        .any(|void| target.eq_ignore_ascii_case(void));
                    if !is_void && !target.starts_with('&') {
                        files.push(self.value(target));
                    }
                }
                _ => {}
            }
        }
        files
    }

    /// The text that `node` stands for, if it is a string or a variable that holds one.
    fn literal(&self, node: Node) -> Option<String> {
        let text = self.text(node).trim();
        match node.kind() {
            "variable" => self.variable(text),
            kind if kind.contains("string") => Some(unquoted(text)),
            _ => None,
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        let mut variables = self.variables.iter();
        variables
            .rfind(|(known, _)| known.eq_ignore_ascii_case(name))?
            .1
            .clone()
    }

    /// A word as its command gets it. An expression is marked as unknown, as a variable is.
    fn value(&self, word: &str) -> String {
        if word.starts_with(['(', '{']) {
            return format!("${word}");
        }
        self.variable(word).unwrap_or_else(|| unquoted(word))
    }

    fn text(&self, node: Node) -> &'a str {
        self.line.get(node.byte_range()).unwrap_or_default()
    }
}

/// The grammar wraps each value in a dozen nodes, one for each level of operators.
fn innermost(mut node: Node) -> Node {
    const OWN_MEANING: &[&str] = &[
        "command",
        "variable",
        "string_literal",
        "flow_control_statement",
        "background_operator",
    ];
    while node.child_count() == 1 && !OWN_MEANING.contains(&node.kind()) {
        let Some(child) = node.child(0) else { break };
        node = child;
    }
    node
}

/// A word without its quotes and escapes. Expansions stay as they were typed.
fn unquoted(word: &str) -> String {
    if word.starts_with("@'") || word.starts_with("@\"") {
        let inside = word.get(2..word.len().saturating_sub(2));
        return inside
            .unwrap_or_default()
            .trim_matches(['\r', '\n'])
            .to_owned();
    }
    let mut text = String::new();
    let mut quote = None;
    let mut chars = word.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('`', None | Some('"')) => text.extend(chars.next().map(escaped)),
            ('\'' | '"', None) => quote = Some(c),
            (_, Some(open)) if c == open => match chars.next_if_eq(&open) {
                Some(doubled) => text.push(doubled),
                None => quote = None,
            },
            _ => text.push(c),
        }
    }
    text
}

fn escaped(c: char) -> char {
    match c {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        _ => c,
    }
}
