//! A command line as a list of simple commands and the operators between them, in either language.

mod bash;
mod cmdlets;
mod mask;
mod powershell;

use serde::{Deserialize, Serialize};
use tree_sitter::{Language, Parser, Tree};

/// Longer lines are scripts or data, and are not examined.
const MAX_BYTES: usize = 64 << 10;
/// Commands that are nested deeper than this are not examined.
const MAX_DEPTH: usize = 100;

/// The language of a command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    /// Bash and its kin.
    Posix,
    /// PowerShell, which also serves for the simple lines of `cmd`.
    PowerShell,
}

impl Dialect {
    /// The language of `line`, which the agent's `tool` ran in `folder`. On Windows a tool runs
    /// PowerShell, unless it is named for Bash or is given what only Bash can read.
    pub fn of(tool: &str, folder: &str, line: &str) -> Self {
        const OF_BASH: &[&str] = &["<<", "/dev/null", "export ", "; then", "; do "];
        let tool = tool.to_lowercase();
        let is_on_windows = folder.trim_start_matches('/').as_bytes().get(1) == Some(&b':');
        let is_bash = || tool == "bash" || OF_BASH.iter().any(|mark| line.contains(mark));
        if tool.contains("powershell") || tool == "pwsh" || (is_on_windows && !is_bash()) {
            Self::PowerShell
        } else {
            Self::Posix
        }
    }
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

impl Item {
    fn new(joint: Joint, body: Body) -> Self {
        Self {
            joint,
            body,
            is_negated: false,
            is_detached: false,
        }
    }

    fn runs_cmdlet(&self) -> bool {
        match &self.body {
            Body::Simple(simple) => simple.words.first().is_some_and(|it| is_of_powershell(it)),
            Body::Group { items, .. } | Body::Control(items) => items.iter().any(Self::runs_cmdlet),
        }
    }
}

/// The items of `line`, or `None` if it is not valid. A line that runs a cmdlet is PowerShell,
/// whatever its `dialect` was thought to be.
pub(crate) fn items(line: &str, dialect: Dialect) -> Option<Vec<Item>> {
    if line.len() > MAX_BYTES {
        return None;
    }
    if let Some(mut simple) = plain_words(line) {
        if dialect == Dialect::PowerShell || cmdlets::is_cmdlet(&simple.words[0]) {
            simple.words = cmdlets::as_posix(simple.words);
        }
        return Some(vec![Item::new(Joint::Then, Body::Simple(simple))]);
    }
    if dialect == Dialect::PowerShell {
        return powershell::items(line);
    }
    match bash::items(line) {
        Some(items) if !items.iter().any(Item::runs_cmdlet) => Some(items),
        None if !line.split([' ', '(', '\n']).any(is_of_powershell) => None,
        _ => powershell::items(line),
    }
}

fn is_of_powershell(word: &str) -> bool {
    cmdlets::is_cmdlet(word) || word.starts_with("$env:")
}

/// The tree of `line`, unless it has an error. The `parser` is made when it is first needed.
fn tree(parser: &mut Option<Parser>, language: &Language, line: &str) -> Option<Tree> {
    if parser.is_none() {
        let mut new = Parser::new();
        new.set_language(language).ok()?;
        *parser = Some(new);
    }
    let tree = parser.as_mut()?.parse(line, None)?;
    (!tree.root_node().has_error()).then_some(tree)
}

fn detach_last_chain(items: &mut [Item]) {
    for item in items.iter_mut().rev() {
        item.is_detached = true;
        if item.joint == Joint::Then {
            break;
        }
    }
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
