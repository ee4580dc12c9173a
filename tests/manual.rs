//! Man pages, completions, help and the examples in the docs.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use ctx_transcript::spec::{Checked, SPECS};

use crate::support::{Sandbox, assert_has, assert_lacks, has_program, repository};

fn files(folder: &Path) -> BTreeMap<String, String> {
    let read = |entry: fs::DirEntry| {
        (
            entry.file_name().into_string().unwrap(),
            fs::read_to_string(entry.path()).unwrap(),
        )
    };
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(read)
        .collect()
}

#[track_caller]
fn assert_fresh(folder: &str, fresh: BTreeMap<String, String>) {
    let path = repository(folder);
    if std::env::var_os("CTX_REGENERATE").is_some() {
        for name in files(&path).keys() {
            fs::remove_file(path.join(name)).unwrap();
        }
        fs::create_dir_all(&path).unwrap();
        for (name, text) in &fresh {
            fs::write(path.join(name), text).unwrap();
        }
    }
    assert!(
        files(&path) == fresh,
        "{folder}/ is stale; run `CTX_REGENERATE=1 cargo test --test commands manual`"
    );
}

fn table_of_agents() -> String {
    let against = |checked| match checked {
        Checked::Client => "the real client",
        Checked::Files => "real files",
        Checked::Source => "source or docs alone",
    };
    let mut table = "| Agent | Id | Where its sessions are, and what moves them | Reading checked against | Hook | \
        Hook checked against | `mcp install` |\n|---|---|---|---|---|---|---|\n".to_owned();
    for spec in SPECS {
        let (hook, checked) = match &spec.wiring {
            Some(wiring) => (
                format!("`{}`", wiring.file.trim_end_matches(".ps1")),
                against(wiring.checked),
            ),
            None => ("none".to_owned(), ""),
        };
        let server = if spec.registry.is_some() {
            "edits"
        } else {
            "prints"
        };
        let (name, id, place, read) = (
            spec.agent.name,
            spec.agent.id,
            spec.place,
            against(spec.checked),
        );
        table +=
            &format!("| {name} | `{id}` | {place} | {read} | {hook} | {checked} | {server} |\n");
    }
    table
}

#[test]
fn the_table_of_agents_is_that_of_the_specs() {
    let path = repository("docs/reference.md");
    let page = fs::read_to_string(&path).unwrap();
    let start = page.find("| Agent |").unwrap();
    let end = start + page[start..].find("\n\n").unwrap() + 1;
    let fresh = [&page[..start], &table_of_agents(), &page[end..]].concat();
    if std::env::var_os("CTX_REGENERATE").is_some() {
        return fs::write(path, fresh).unwrap();
    }
    assert!(
        page == fresh,
        "docs/reference.md is stale; run `CTX_REGENERATE=1 cargo test --test commands manual`"
    );
}

/// One argument in a synopsis, with its value, as roff.
fn synopsis_of(argument: &clap::Arg) -> String {
    let name = argument.get_value_names().map_or_else(
        || argument.get_id().as_str().to_uppercase(),
        |names| names[0].to_string(),
    );
    let flag = argument
        .get_long()
        .map(|long| format!("--{long}"))
        .or(argument.get_short().map(|short| format!("-{short}")));
    let flag = flag.or(argument.is_last_set().then(|| "--".to_owned()));
    let value = argument
        .get_action()
        .takes_values()
        .then(|| format!("\\fI{name}\\fR"));
    let words: Vec<_> = flag
        .map(|flag| format!("\\fB{flag}\\fR"))
        .into_iter()
        .chain(value)
        .collect();
    let words = words.join("\\ ").replace('-', "\\-");
    let more = if matches!(argument.get_action(), clap::ArgAction::Append) {
        "..."
    } else {
        ""
    };
    if argument.is_required_set() {
        format!("{words}{more}")
    } else {
        format!("[{words}]{more}")
    }
}

/// The synopsis of `command` and of each command below it, by the name of its page. clap_mangen's
/// own leave the options' values out.
fn synopses(command: &clap::Command, name: &str, all: &mut BTreeMap<String, String>) {
    let mut arguments: Vec<_> = command
        .get_arguments()
        .filter(|it| !it.is_hide_set() && (name == "ctx" || !it.is_global_set()))
        .filter(|it| !["help", "version"].contains(&it.get_id().as_str()))
        .collect();
    arguments.sort_by_key(|argument| argument.is_positional());
    let mut words = vec![format!("\\fB{}\\fR", name.replace('-', "\\-"))];
    words.extend(arguments.into_iter().map(synopsis_of));
    words.extend(
        command
            .has_subcommands()
            .then(|| "\\fICOMMAND\\fR".to_owned()),
    );
    all.insert(format!("{}.1", name.replace(' ', "-")), words.join(" "));
    for inner in command.get_subcommands() {
        synopses(inner, &format!("{name} {}", inner.get_name()), all);
    }
}

fn built_commands() -> clap::Command {
    let mut root = ctx_cli::command().disable_help_subcommand(true);
    root.build();
    root
}

#[test]
fn the_man_pages_are_those_of_the_commands() {
    let folder = tempfile::tempdir().unwrap();
    clap_mangen::generate_to(ctx_cli::command(), folder.path()).unwrap();
    let mut all = BTreeMap::new();
    synopses(&built_commands(), "ctx", &mut all);
    assert_has(
        &all["ctx-blame.1"],
        &[r"[\fB\-L\fR\ \fIFROM,TO\fR] \fIFILE\fR"],
    );
    let with_synopsis = |name: &str, page: String| {
        let (start, rest) = page.split_once(".SH SYNOPSIS\n").unwrap();
        format!(
            "{start}.SH SYNOPSIS\n{}\n{}",
            all[name],
            &rest[rest.find(".SH").unwrap()..]
        )
    };
    // Examples get a section of their own, whose lines are not filled.
    let tidy = |page: String| {
        let page = page.replace("Examples:\n", "").replace("Example:\n", "");
        let section = |page: String, title: &str| {
            page.replace(
                &format!("\n{title}:\n"),
                &format!(".SH {}\n.nf\n", title.to_uppercase()),
            )
        };
        let page = ["Exit status", "Environment", "Files"]
            .into_iter()
            .fold(page, section);
        page.replace(".SH EXTRA", ".SH EXAMPLES\n.nf")
            .replace("\n.SH VERSION", "\n.fi\n.SH VERSION")
    };
    assert_fresh(
        "man",
        files(folder.path())
            .into_iter()
            .map(|(name, page)| (name.clone(), tidy(with_synopsis(&name, page))))
            .collect(),
    );
}

#[test]
fn the_completions_are_those_of_the_commands_and_load_in_their_shells() {
    let sandbox = Sandbox::bare();
    let scripts = [
        ("bash", "ctx.bash"),
        ("zsh", "_ctx"),
        ("fish", "ctx.fish"),
        ("powershell", "_ctx.ps1"),
    ];
    assert_fresh(
        "completions",
        scripts
            .map(|(shell, name)| (name.to_owned(), sandbox.ctx(&["completions", shell]).ok()))
            .into(),
    );
    for (shell, file, script) in [
        (
            "bash",
            "ctx.bash",
            "source \"$0\"; COMP_WORDS=(ctx handover wr) COMP_CWORD=2; _clap_complete_ctx ctx wr handover; echo $COMPREPLY",
        ),
        (
            "fish",
            "ctx.fish",
            "source $argv[1]; complete -C 'ctx handover wr'",
        ),
        (
            "zsh",
            "_ctx",
            "fpath=(${0:h}); autoload _ctx; compdef() { : }; _describe() { print -l ${(P)3} }; \
            words=(ctx handover wr); CURRENT=3; _ctx",
        ),
    ] {
        if has_program(shell) {
            let path = repository("completions").join(file);
            assert_has(
                &sandbox
                    .run(shell, &["-c", script, path.to_str().unwrap()], "")
                    .ok(),
                &["write"],
            );
        }
    }
}

#[test]
fn a_command_is_completed_with_its_description_after_help_too() {
    let mut sandbox = Sandbox::bare();
    sandbox.env.insert("CTX_COMPLETE", "fish".to_owned());
    for line in ["-- ctx remem", "-- ctx help remem"] {
        assert_has(&sandbox.line(line).ok(), &["remember\tPrint where"]);
    }
}

#[test]
fn every_command_has_examples_that_parse_and_every_argument_has_help() {
    let mut commands = vec![built_commands()];
    while let Some(command) = commands.pop() {
        let examples = command
            .get_after_help()
            .map(ToString::to_string)
            .unwrap_or_default()
            .replace("\\\n", "");
        assert!(
            command.has_subcommands() || examples.contains("ctx "),
            "{command} has no example"
        );
        for example in examples
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with("ctx "))
        {
            let words = shlex::split(example)
                .unwrap()
                .into_iter()
                .take_while(|word| word != "<" && word != ">");
            ctx_cli::command()
                .try_get_matches_from(words)
                .unwrap_or_else(|error| panic!("{example}: {error}"));
        }
        command.get_arguments().for_each(|argument| {
            assert!(
                argument.get_help().is_some(),
                "{command} {argument:?} has no help"
            );
        });
        commands.extend(command.get_subcommands().cloned());
    }
}

#[test]
fn colour_obeys_no_color_and_the_flag() {
    let mut sandbox = Sandbox::bare();
    sandbox.env.insert("CLICOLOR_FORCE", "1".to_owned());
    assert_has(&sandbox.remember(), &["\x1b["]);
    sandbox.env.insert("NO_COLOR", "1".to_owned());
    assert_lacks(&sandbox.remember(), &["\x1b["]);
    assert_has(&sandbox.line("remember --color always").ok(), &["\x1b["]);
}

/// Whether `line` is `pattern`, in which `…` stands for any text.
#[cfg(unix)]
fn fits(line: &str, pattern: &str) -> bool {
    match pattern.split_once('…') {
        None => line == pattern,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len()).any(|at| line.get(at..).is_some_and(|end| fits(end, rest)))
        }),
    }
}

/// Each page starts from the sample project. The lines shown below a command must be printed by it, in that order.
#[cfg(unix)]
#[test]
fn the_examples_in_the_docs_print_what_they_show() {
    let pages = fs::read_dir(repository("docs"))
        .unwrap()
        .flatten()
        .map(|entry| entry.path())
        .chain([repository("README.md")])
        .filter_map(|path| fs::read_to_string(path).ok());
    let mut count = 0;
    for page in pages.filter(|page| page.contains("```console")) {
        let mut sandbox = Sandbox::bare();
        sandbox.env.extend([
            ("CTX", crate::support::CTX.to_owned()),
            ("SAMPLE_DIR", sandbox.root.display().to_string()),
        ]);
        sandbox
            .run(
                "sh",
                &[repository("docs/sample/demo.sh").to_str().unwrap()],
                "",
            )
            .ok();
        sandbox.project = sandbox.root.join("ferry");
        sandbox.set_time("2026-03-04T10:00:00Z");
        let blocks = page
            .split("```console")
            .skip(1)
            .map(|rest| rest.split("\n```").next().unwrap().replace("\\\n", ""));
        for example in blocks.collect::<String>().split("\n$ ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let output = sandbox.run("sh", &["-c", &format!("exec 2>&1; {command}")], "");
            let printed = if shown.starts_with("Error:") {
                output.fails(1)
            } else {
                output.ok()
            };
            let mut lines = printed.lines();
            shown.lines().for_each(|pattern| {
                assert!(
                    lines.any(|line| fits(line, pattern)),
                    "`{command}` does not print {pattern:?}:\n{printed}"
                );
            });
            count += 1;
        }
    }
    assert!(count > 20, "only {count} examples were found");
}
