//! What differs on Windows and macOS: the spellings of a path, the shells that run a hook, and
//! programs that are batch files.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{
    CTX, Claude, Sandbox, assert_has, assert_lacks, column, is_installed, lines, repository,
};

const FARES: &str = "def fare(passenger):\n    return 600 if passenger.age < 12 else 1200\n";
const START: &str = r#"{"hook_event_name":"SessionStart","source":"startup"}"#;

/// A session that wrote `src/Fares.py`, naming it by `path`, and was cut off.
fn write_fares_as(sandbox: &Sandbox, path: &Path) {
    sandbox.write("src/Fares.py", FARES);
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .calls("Write", json!({ "file_path": path, "content": FARES }))
        .result("ok", false)
        .save(sandbox);
}

/// Every command finds that session's edit, when the user calls the file `typed`.
#[track_caller]
fn assert_is_the_sessions(sandbox: &Sandbox, typed: &str) {
    let readback = sandbox.remember();
    let mut lines = readback.lines();
    assert!(
        lines.any(|line| line.contains("uncommitted") && line.contains(" src/Fares.py")),
        "{readback}"
    );
    assert_lacks(&readback, &[r"\\?\"]);
    assert_has(
        &sandbox.ctx(&["search", "--file", typed]).ok(),
        &["aaaa1111"],
    );
    sandbox.commit();
    assert_has(&sandbox.ctx(&["blame", typed]).ok(), &["aaaa1111"]);
    assert_has(&sandbox.ctx(&["log", "--", typed]).ok(), &["aaaa1111"]);
}

#[test]
fn a_file_is_found_by_the_systems_own_spelling() {
    let sandbox = Sandbox::new();
    write_fares_as(&sandbox, &sandbox.path("src/Fares.py"));
    let typed = Path::new("src").join("Fares.py");
    assert_is_the_sessions(&sandbox, typed.to_str().unwrap());
}

#[cfg(unix)]
#[test]
fn a_path_through_a_link_is_the_same_file() {
    for (target, rest) in [("", "src/Fares.py"), ("src", "Fares.py")] {
        let sandbox = Sandbox::new();
        let link = sandbox.path("~/link");
        std::os::unix::fs::symlink(sandbox.path(target), &link).unwrap();
        write_fares_as(&sandbox, &link.join(rest));
        assert_is_the_sessions(&sandbox, link.join(rest).to_str().unwrap());
    }
}

#[test]
fn a_path_with_decomposed_accents_is_the_same_file() {
    let sandbox = Sandbox::new();
    write_fares_as(&sandbox, &sandbox.root.join("my cafe\u{301}/src/Fares.py"));
    assert_is_the_sessions(&sandbox, "src/Fares.py");
}

#[test]
fn a_path_in_another_case_is_the_same_file_only_where_the_disk_says_so() {
    let sandbox = Sandbox::new();
    let path = sandbox.root.join("MY café/SRC/fares.py");
    write_fares_as(&sandbox, &path);
    if path.exists() {
        assert_is_the_sessions(&sandbox, "Src/FARES.py");
    } else {
        assert_lacks(
            &sandbox.line("search --file src/Fares.py").ok(),
            &["aaaa1111"],
        );
    }
}

/// The docs' examples are run by `sh`. This runs the first one wherever there is none.
#[test]
fn the_readmes_first_example_prints_what_it_shows() {
    let mut sandbox = Sandbox::new();
    sandbox.write("fares.py", FARES);
    sandbox.write("test_fares.py", "def test_infant(): pass\n");
    let sample = std::fs::read_to_string(repository("docs/sample/session.jsonl")).unwrap();
    let project = json!(sandbox.project).to_string();
    let sample = sample.replace("/PROJECT", project.trim_matches('"'));
    let rows = sample.lines().map(|row| serde_json::from_str(row).unwrap());
    let transcript = Claude::new("5c1e07aa-4d0b-4c8e-9a55-2f6f0d3b7c11", "09:00").save(&sandbox);
    std::fs::write(transcript, lines(rows)).unwrap();
    sandbox.set_time("2026-03-04T10:00:00Z");

    let readme = std::fs::read_to_string(repository("README.md")).unwrap();
    let (_, example) = readme.split_once("$ ctx remember\n").unwrap();
    let shown = example.lines().take_while(|line| *line != "```");
    assert_has(&sandbox.remember(), &shown.collect::<Vec<_>>());
}

fn start_command(sandbox: &Sandbox, file: &str) -> String {
    let settings: Value = serde_json::from_str(&sandbox.read(file)).unwrap();
    let command = &settings["hooks"]["SessionStart"][0]["hooks"][0]["command"];
    command.as_str().unwrap().to_owned()
}

/// A shell that an agent may run a hook in.
struct Shell {
    program: &'static str,
    flags: &'static [&'static str],
}

/// Those that are installed here, each with the flags that precede a command.
fn shells() -> Vec<Shell> {
    let all: [(_, &[_]); 4] = [
        ("sh", &["-c"]),
        ("fish", &["-c"]),
        ("pwsh", &["-NoProfile", "-Command"]),
        ("powershell", &["-NoProfile", "-Command"]),
    ];
    let mut shells = Vec::from(all.map(|(program, flags)| Shell { program, flags }));
    // Wine has a `powershell` that runs nothing.
    shells.retain(|shell| {
        is_installed(shell.program) && shell.run(&Sandbox::bare(), "exit 3").code == 3
    });
    shells
}

impl Shell {
    fn run(&self, sandbox: &Sandbox, command: &str) -> crate::support::Output {
        sandbox.run(self.program, &[self.flags, &[command]].concat(), START)
    }
}

#[test]
fn an_installed_hook_answers_in_every_shell_and_never_fails() {
    let sandbox = Sandbox::new();
    write_fares_as(&sandbox, &sandbox.path("src/Fares.py"));
    sandbox.line("hook install claude").ok();
    let command = start_command(&sandbox, ".claude/settings.json");
    assert_lacks(&command, &["||", "&&"]);
    for shell in shells() {
        assert_has(&shell.run(&sandbox, &command).ok(), &["Price the fares."]);
        shell.run(&sandbox, &format!("missing-{command}")).ok();
    }
    // This is how `cmd.exe` reads the line.
    let words: Vec<_> = command.split(' ').skip(1).collect();
    assert_has(&sandbox.run(CTX, &words, START).ok(), &["Price the fares."]);
}

/// A copy of the program that is not on `PATH`, in a folder with a space.
#[cfg(windows)]
#[test]
fn a_hook_that_names_the_programs_path_answers_in_every_shell() {
    let sandbox = Sandbox::new();
    write_fares_as(&sandbox, &sandbox.path("src/Fares.py"));
    let program = sandbox.write("~/my tools/ctx.exe", std::fs::read(CTX).unwrap());
    let install = ["hook", "install", "claude", "--user"];
    sandbox.run(program.to_str().unwrap(), &install, "").ok();
    let command = start_command(&sandbox, "~/.claude/settings.json");
    assert_has(&command, &["/\"my tools\"/ctx.exe hook run"]);
    for shell in shells() {
        assert_has(&shell.run(&sandbox, &command).ok(), &["Price the fares."]);
    }
    let batch = sandbox.write("~/hook.cmd", format!("@{command}\r\n"));
    let reply = sandbox.run(batch.to_str().unwrap(), &[], START).ok();
    assert_has(&reply, &["Price the fares."]);
}

#[test]
fn doctor_finds_the_released_command_and_an_install_mends_it() {
    let sandbox = Sandbox::new();
    let released = json!([{ "hooks": [{ "command": "ctx hook run codex || exit 0" }] }]);
    let settings = json!({ "hooks": { "SessionStart": released } });
    sandbox.write(".codex/hooks.json", settings.to_string());
    let is_outdated = || {
        let names = column(&sandbox.json(&["doctor"])["results"], "name");
        names.iter().any(|name| name == "hook-outdated")
    };
    assert!(is_outdated());
    sandbox.line("hook install codex").ok();
    assert!(!is_outdated());
    assert_lacks(&sandbox.read(".codex/hooks.json"), &["||"]);

    sandbox.write(".codex/hooks.json", settings.to_string());
    sandbox.line("hook uninstall codex").ok();
    assert_lacks(&sandbox.read(".codex/hooks.json"), &["hook run"]);
}

#[test]
fn powershell_completes_without_running_what_was_typed() {
    let sandbox = Sandbox::bare();
    let stub = sandbox.line("completions powershell").ok();
    assert_lacks(&stub, &["Invoke-Expression"]);
    let typed = [
        "ctx handover wr",
        "ctx completions ",
        "ctx search $(New-Item ran) (New-Item ran) --sess",
    ];
    let tabs = typed.map(|line| {
        let length = line.len();
        format!("(TabExpansion2 '{line}' {length}).CompletionMatches.CompletionText\n")
    });
    let script = sandbox.write("~/tab.ps1", stub + &tabs.concat());
    let command = format!(
        "Get-Content -Raw '{}' | Invoke-Expression",
        script.display()
    );
    for shell in shells().iter().filter(|it| it.program.starts_with('p')) {
        let offers = shell.run(&sandbox, &command).ok();
        assert_has(&offers, &["write", "zsh", "--session"]);
        assert!(!sandbox.path("ran").exists());
    }
}

#[cfg(windows)]
#[test]
fn an_agent_that_npm_installed_is_resumed() {
    let mut sandbox = Sandbox::new();
    write_fares_as(&sandbox, &sandbox.path("src/Fares.py"));
    for name in ["claude", "codex"] {
        // Beside the batch file, npm puts a script for Git Bash that Windows cannot start.
        sandbox.write(&format!("~/npm/{name}"), "#!/bin/sh\n");
        let batch = "@echo off\r\necho started %*\r\nexit /b 7\r\n";
        sandbox.write(&format!("~/npm/{name}.cmd"), batch);
    }
    let folder = sandbox.path("~/npm").display().to_string();
    sandbox.env.insert("PATH", folder);
    assert_has(
        &sandbox.line("resume").fails(7),
        &["started --resume aaaa1111"],
    );
    assert_has(
        &sandbox.line("resume --in codex").fails(7),
        &[
            "<ctx-recovered>This session continues session aaaa1111 ",
            "Continue.",
        ],
    );
}
