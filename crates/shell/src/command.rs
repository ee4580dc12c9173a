//! The simple commands of a line: what each runs, where, and whether its exit status can be seen.

use std::ops::Range;

use ctx_text::Clean;

use crate::check::Check;
use crate::effect::{self, Effect};
use crate::path::resolve;
use crate::syntax::{self, Body, Dialect, Item, Joint, Simple};
use crate::tools::wrappers;

/// `sh -c` is followed into this many further shells.
const MAX_SHELLS: usize = 3;

/// One simple command of a line.
#[derive(Clone, Debug)]
pub struct Command {
    /// The program's name and its arguments, without variables and wrappers such as `npx`.
    pub words: Vec<String>,
    /// As it was typed, without redirections.
    pub text: String,
    /// Where it ran.
    pub folder: String,
    /// What it is for.
    pub effect: Effect,
    /// The files that its words say it changes, resolved from its folder.
    pub writes: Vec<String>,
    /// It reads what the command before it prints.
    pub is_filter: bool,
    /// It reads a here-document, so its text alone cannot be run again.
    pub has_input: bool,
    /// The line can succeed only if this command did.
    pub(crate) is_exposed: bool,
    /// It may not have run at all, or may still be running, although the line has ended.
    pub(crate) is_uncertain: bool,
    /// The next command prints its exit status, after this text.
    pub(crate) status_label: Option<String>,
}

impl Command {
    /// The word at `place`, or the empty string.
    pub fn word(&self, place: usize) -> &str {
        self.words.get(place).map_or("", String::as_str)
    }

    /// The check that it is, if it is one.
    pub fn check(&self) -> Option<&Check> {
        match &self.effect {
            Effect::Check(check) => Some(check),
            _ => None,
        }
    }

    /// Whether its program is one that every project has, such as `grep` or `git`.
    pub fn is_everyday(&self) -> bool {
        effect::is_everyday(self.word(0))
    }

    /// The files whose edits it throws away, resolved from its folder.
    pub fn discards(&self) -> impl Iterator<Item = String> {
        let operands = match self.effect {
            Effect::Housekeeping | Effect::Git(_) => effect::discarded_operands(&self.words),
            _ => Vec::new(),
        };
        operands.into_iter().map(|path| resolve(&self.folder, path))
    }

    /// The words that name what is run, as opposed to what it is run on: `gh pr edit`, `node a.js`.
    pub fn name(&self) -> String {
        let is_subcommand = |word: &&String| {
            let is_plain = word
                .chars()
                .all(|c| c.is_alphanumeric() || "-_:./".contains(c));
            is_plain && !word.starts_with('-')
        };
        let subcommands = self.words.iter().skip(1).take_while(is_subcommand);
        let depth = if self.word(0) == "git" { 1 } else { 2 };
        let name = self.words.iter().take(1).chain(subcommands.take(depth));
        name.cloned().collect::<Vec<_>>().join(" ")
    }
}

/// The commands of `line`, which was started in `folder`. There are none if it does not parse.
pub fn parse(line: &Clean, folder: &str) -> Vec<Command> {
    parse_as(line, folder, Dialect::of("", folder, line))
}

/// Like [`parse`], for a line whose language its host has told.
pub fn parse_as(line: &Clean, folder: &str, dialect: Dialect) -> Vec<Command> {
    let mut walk = Walk {
        folder: folder.to_owned(),
        ..Walk::default()
    };
    let top = Setting {
        is_exposed: true,
        ..Setting::default()
    };
    walk.list(syntax::items(line, dialect).unwrap_or_default(), top);
    walk.commands
}

/// Drops a leading `cd` to an absolute path, which agents repeat before every command.
pub fn without_cd(line: &str) -> &str {
    match line
        .strip_prefix("cd /")
        .and_then(|rest| rest.split_once(" && "))
    {
        Some((path, rest)) if !path.contains([' ', '\n']) => rest,
        _ => line,
    }
}

/// What a command inherits from the list that it is in.
#[derive(Clone, Copy, Default)]
struct Setting {
    is_exposed: bool,
    is_uncertain: bool,
    is_filter: bool,
    is_in_container: bool,
    shells: usize,
}

#[derive(Default)]
struct Walk {
    commands: Vec<Command>,
    folder: String,
    /// The folders that `popd` returns to.
    pushed: Vec<String>,
    /// `set -e` is on.
    stops_on_error: bool,
    /// `set -o pipefail` is on.
    sees_through_pipes: bool,
}

/// What follows an item in its list.
#[derive(Clone, Copy, Default)]
struct Sequel {
    feeds_pipe: bool,
    /// A later `||` of its chain catches its failure.
    is_caught: bool,
    /// Another chain follows its own, and decides the status.
    is_overruled: bool,
}

fn sequels(items: &[Item]) -> Vec<Sequel> {
    let mut sequels = vec![Sequel::default(); items.len()];
    for place in (1..items.len()).rev() {
        let (joint, later) = (items[place].joint, sequels[place]);
        sequels[place - 1] = Sequel {
            feeds_pipe: joint == Joint::Pipe,
            is_caught: joint == Joint::Or || (later.is_caught && joint != Joint::Then),
            is_overruled: joint == Joint::Then || later.is_overruled,
        };
    }
    sequels
}

impl Walk {
    fn list(&mut self, items: Vec<Item>, outer: Setting) {
        let sequels = sequels(&items);
        let mut is_fallback = false;
        // Where the latest pipeline starts, unless an earlier failure may have kept it from running.
        let mut pipeline = None;
        for (item, sequel) in items.into_iter().zip(sequels) {
            is_fallback = item.joint == Joint::Or || (is_fallback && item.joint == Joint::Pipe);
            let is_uncertain = is_fallback || item.is_detached;
            let is_hidden = (sequel.feeds_pipe && !self.sees_through_pipes)
                || (sequel.is_overruled && !self.stops_on_error)
                || sequel.is_caught
                || item.is_negated;
            let setting = Setting {
                is_exposed: outer.is_exposed && !is_hidden && !is_uncertain,
                is_uncertain: outer.is_uncertain || is_uncertain,
                is_filter: outer.is_filter || item.joint == Joint::Pipe,
                ..outer
            };
            let start = self.commands.len();
            let is_simple = matches!(item.body, Body::Simple(_));
            self.body(item.body, setting);
            let is_one_command = is_simple && self.commands.len() == start + 1;
            match item.joint {
                _ if !is_one_command || item.is_negated => pipeline = None,
                Joint::Pipe => {}
                Joint::And if self.follows_scenery(start) => pipeline = Some(start),
                Joint::And | Joint::Or => pipeline = None,
                Joint::Then => {
                    if let Some(first) = pipeline {
                        self.note_printed_status(first..start);
                    }
                    pipeline = Some(start);
                }
            }
        }
    }

    fn follows_scenery(&self, place: usize) -> bool {
        let mut earlier = self.commands[..place].iter();
        earlier.all(|command| command.effect == Effect::Scenery)
    }

    /// If the last command prints the status of a command of `pipeline`, tells that command so.
    fn note_printed_status(&mut self, pipeline: Range<usize>) {
        let Some(printer) = self.commands.last() else {
            return;
        };
        if printer.word(0) != "echo" || !printer.writes.is_empty() {
            return;
        }
        let text = printer.words[1..].join(" ");
        let Some((label, variable)) = text.split_once('$') else {
            return;
        };
        let place = if variable.starts_with("{PIPESTATUS[0]}") {
            pipeline.start
        } else if variable.starts_with('?') || variable.starts_with("LASTEXITCODE") {
            pipeline.end - 1
        } else {
            return;
        };
        if label.contains(char::is_alphabetic) {
            self.commands[place].status_label = Some(label.trim_start().to_owned());
        }
    }

    fn body(&mut self, body: Body, setting: Setting) {
        match body {
            Body::Simple(simple) => self.simple(simple, setting),
            Body::Group { items, is_subshell } => {
                let folder = self.folder.clone();
                self.list(items, setting);
                if is_subshell {
                    self.folder = folder;
                }
            }
            Body::Control(items) => {
                let setting = Setting {
                    is_exposed: false,
                    is_uncertain: true,
                    ..setting
                };
                self.list(items, setting);
            }
        }
    }

    fn simple(&mut self, mut simple: Simple, setting: Setting) {
        let mut run = wrappers::unwrap(std::mem::take(&mut simple.words));
        let mut folder = self.folder.clone();
        for path in &run.folders {
            folder = resolve(&folder, path);
        }
        let setting = Setting {
            is_in_container: setting.is_in_container || run.container.is_some(),
            ..setting
        };

        let start = self.commands.len();
        if let Some(dialect) = run.script
            && setting.shells < MAX_SHELLS
        {
            self.script(&run.words, dialect, folder, setting);
        } else {
            self.follow_builtin(&run.words, setting);
            take_folder_options(&mut run.words, &mut folder);
            self.push(run.words, &simple, folder, setting);
        }

        // Of all that a container does, only a check says something of the session's own files.
        let Some(words) = run.container else {
            return;
        };
        let inside = &mut self.commands[start..];
        if inside.iter().any(|command| command.check().is_some()) {
            for command in inside {
                command.text.clone_from(&simple.text);
            }
        } else {
            self.commands.truncate(start);
            self.push(words, &simple, self.folder.clone(), setting);
        }
    }

    /// Follows a further shell, whose folder and options end with it.
    fn script(&mut self, words: &[String], dialect: Dialect, folder: String, setting: Setting) {
        // After a POSIX script come its arguments, while PowerShell runs all the words.
        let script = match dialect {
            Dialect::Posix => words.first().cloned().unwrap_or_default(),
            Dialect::PowerShell => words.join(" "),
        };
        let mut inner = Self {
            folder,
            ..Self::default()
        };
        let setting = Setting {
            shells: setting.shells + 1,
            ..setting
        };
        inner.list(syntax::items(&script, dialect).unwrap_or_default(), setting);
        self.commands.append(&mut inner.commands);
    }

    fn follow_builtin(&mut self, words: &[String], setting: Setting) {
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["cd" | "pushd", .., path] if setting.is_in_container && path.starts_with('/') => {}
            ["cd", .., path] => self.folder = resolve(&self.folder, path),
            ["pushd", .., path] => {
                self.pushed.push(self.folder.clone());
                self.folder = resolve(&self.folder, path);
            }
            ["popd", ..] => {
                if let Some(folder) = self.pushed.pop() {
                    self.folder = folder;
                }
            }
            ["set", ref options @ ..] => {
                let is_errexit = |option: &&str| option.starts_with('-') && option.contains('e');
                self.stops_on_error |= options.iter().any(is_errexit);
                self.sees_through_pipes |= options.contains(&"pipefail");
            }
            _ => {}
        }
    }

    fn push(&mut self, words: Vec<String>, simple: &Simple, folder: String, setting: Setting) {
        let changed = simple.writes.iter().chain(effect::changed_operands(&words));
        let mut writes: Vec<_> = changed.map(|path| resolve(&folder, path)).collect();
        let mut effect = effect::of(&words, simple.input.as_deref(), &folder, !writes.is_empty());
        if setting.is_in_container
            && !matches!(effect, Effect::Check(_) | Effect::Scenery | Effect::Look)
        {
            effect = Effect::Other;
            writes.clear();
        }
        self.commands.push(Command {
            effect,
            words,
            text: simple.text.clone(),
            folder,
            writes,
            is_filter: setting.is_filter,
            has_input: simple.input.is_some(),
            is_exposed: setting.is_exposed,
            is_uncertain: setting.is_uncertain,
            status_label: None,
        });
    }
}

/// Removes the options that come before a subcommand, and follows those that name a folder.
fn take_folder_options(words: &mut Vec<String>, folder: &mut String) {
    loop {
        let start: Vec<_> = words.iter().take(3).map(String::as_str).collect();
        let length = match start[..] {
            ["git" | "make" | "go" | "pnpm", "-C", path]
            | [
                "npm" | "pnpm" | "yarn" | "bun",
                "--prefix" | "--dir" | "--cwd",
                path,
            ] => {
                *folder = resolve(folder, path);
                2
            }
            ["terraform" | "tofu", option, ..] if option.starts_with("-chdir=") => {
                *folder = resolve(folder, option.trim_start_matches("-chdir="));
                1
            }
            ["git", "-c", _] => 2,
            ["git", "--no-pager", ..] => 1,
            _ => return,
        };
        words.drain(1..=length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each command's words, with `!` after those whose status decides the line's.
    fn shape(line: &str) -> Vec<String> {
        let describe = |command: Command| {
            let mark = if command.is_exposed { "!" } else { "" };
            format!("{}{mark}", command.words.join(" "))
        };
        parse(&Clean::new(line), "/p")
            .into_iter()
            .map(describe)
            .collect()
    }

    #[test]
    fn only_some_commands_decide_the_status() {
        for (line, expected) in [
            ("a && b 2>&1 | tail -5", &["a!", "b", "tail -5!"][..]),
            ("a; b\nc && d", &["a", "b", "c!", "d!"]),
            ("a || true", &["a", "true"]),
            (
                "set -euo pipefail; a | b; c",
                &["set -euo pipefail", "a!", "b!", "c!"],
            ),
            ("(a && b) | c", &["a", "b", "c!"]),
            ("for f in x; do a; done", &["a"]),
            ("a &", &["a"]),
            ("CI=1 timeout 9 npx jest 'a; b'", &["jest a; b!"]),
            ("bash -lc 'a && b'", &["a!", "b!"]),
            (
                "cat > n <<'EOF' && a\nDon't rm x\nEOF\nb",
                &["cat", "a", "b!"],
            ),
        ] {
            assert_eq!(shape(line), expected, "{line}");
        }
    }

    #[test]
    fn a_line_that_does_not_parse_has_no_commands() {
        assert!(shape("pytest && echo 'open").is_empty());
        assert!(shape(&format!("{}a{}", "( ".repeat(5_000), " )".repeat(5_000))).is_empty());
    }

    #[test]
    fn folders_and_written_files_follow_the_line() {
        let line = "(cd /tmp && a > log); cd web && sed -i s/a/b/ x.js; git -C ../api status";
        let commands = parse(&Clean::new(line), "/p");
        assert_eq!(commands[1].writes, ["/tmp/log"]);
        assert_eq!(commands[3].writes, ["/p/web/x.js"]);
        assert_eq!(
            (&*commands[4].folder, commands[4].word(1)),
            ("/p/api", "status")
        );
    }
}
