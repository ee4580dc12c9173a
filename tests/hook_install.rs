//! `ctx hook install`, `uninstall` and `status`.
#![cfg(unix)]

use crate::support::{Sandbox, assert_has, token};

/// https://github.com/DeusData/codebase-memory-mcp/issues/1200 and https://github.com/akitaonrails/ai-memory/issues/263
#[test]
fn settings_keep_their_comments_hooks_line_ends_and_link() {
    for (target, file) in
        [("claude", "~/.claude/settings.json"), ("codex", "~/.codex/hooks.json"), ("gemini", "~/.gemini/settings.json")]
    {
        let sandbox = Sandbox::new();
        let theirs = "\u{feff}{\r\n\t// mine\r\n\t\"z\": 1,\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [\r\n\t\t\t{ \"hooks\": [{ \"command\": \"other\" }] }\r\n\t\t]\r\n\t},\r\n\t\"a\": 2\r\n}\r\n";
        let real = sandbox.write("~/dotfiles.json", theirs);
        std::fs::create_dir(sandbox.path(file).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(&real, sandbox.path(file)).unwrap();
        assert_has(
            &sandbox.ctx(&["hook", "install", target, "--user", "--dry-run"]).ok(),
            &["@@", &format!("ctx hook run {target} || exit 0")],
        );
        assert_eq!(sandbox.read(file), theirs);
        sandbox.ctx(&["hook", "install", target, "--user"]).ok();
        assert_has(&sandbox.ctx(&["hook", "install", target, "--user"]).ok(), &["already installed"]);
        assert_has(&sandbox.read("~/dotfiles.json"), &["// mine", "\"other\"", "hook run"]);
        assert_has(&sandbox.line("hook status").ok(), &[&format!("{target}: installed in")]);
        sandbox.ctx(&["hook", "uninstall", target, "--user"]).ok();
        assert!(sandbox.read(file) == theirs && sandbox.path(file).is_symlink(), "{}", sandbox.read(file));
    }
}

#[test]
fn settings_that_cannot_be_parsed_are_left_alone() {
    let sandbox = Sandbox::new();
    for (text, said) in [
        ("{\n\"a\": 1\n\"b\": 2}", "line 2"),
        ("[]", "JSON object"),
        ("{\"hooks\": {\"SessionStart\": 3}}", "`SessionStart` that is not a list"),
    ] {
        sandbox.write(".claude/settings.json", text);
        assert_has(&sandbox.line("hook install claude").fails(1), &["settings.json", said]);
        assert_eq!(sandbox.read(".claude/settings.json"), text);
    }
}

#[test]
fn the_pre_commit_check_joins_any_existing_hook() {
    let shell = "#!/bin/sh\ntouch ran\nexit 0\n";
    let other = "#!/usr/bin/awk -f\nBEGIN { system(\"touch ran\") }\n";
    for (folder, theirs) in [(".git/hooks", shell), (".git/hooks", other), ("my hooks", shell)] {
        let sandbox = Sandbox::new();
        sandbox.git(&["config", "core.hooksPath", folder]);
        sandbox.script(&format!("{folder}/pre-commit"), theirs);
        (0..2).for_each(|_| drop(sandbox.line("hook install git").ok()));
        sandbox.write(".context/LEARNINGS.md", "clean");
        sandbox.commit();
        assert!(sandbox.path("ran").exists());
        // `commit -a` stages into an index of its own.
        sandbox.write(".context/LEARNINGS.md", token());
        assert_has(&sandbox.try_git(&["commit", "-am", "Leak"]).fails(1), &["LEARNINGS.md:1"]);
        sandbox.line("hook uninstall git").ok();
        assert_eq!(sandbox.read(&format!("{folder}/pre-commit")), theirs);
    }
}
