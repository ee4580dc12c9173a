//! `ctx hook install`, `uninstall` and `status`.
#![cfg(unix)]

use crate::support::{Sandbox, assert_has, token};

/// https://github.com/DeusData/codebase-memory-mcp/issues/1200 and https://github.com/akitaonrails/ai-memory/issues/263
#[test]
fn settings_keep_their_comments_hooks_line_ends_and_link() {
    for (target, file) in [
        ("claude", "~/.claude/settings.json"),
        ("codex", "~/.codex/hooks.json"),
        ("gemini", "~/.gemini/settings.json"),
    ] {
        let sandbox = Sandbox::new();
        let theirs = "\u{feff}{\r\n\t// mine\r\n\t\"z\": 1,\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [\r\n\t\t\t{ \"hooks\": [{ \"command\": \"other\" }] }\r\n\t\t]\r\n\t},\r\n\t\"a\": 2\r\n}\r\n";
        let real = sandbox.write("~/dotfiles.json", theirs);
        std::fs::create_dir(sandbox.path(file).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(&real, sandbox.path(file)).unwrap();
        assert_has(
            &sandbox
                .ctx(&["hook", "install", target, "--user", "--dry-run"])
                .ok(),
            &["@@", &format!("ctx hook run {target} ; exit 0")],
        );
        assert_eq!(sandbox.read(file), theirs);
        sandbox.ctx(&["hook", "install", target, "--user"]).ok();
        assert_has(
            &sandbox.ctx(&["hook", "install", target, "--user"]).ok(),
            &["already installed"],
        );
        assert_has(
            &sandbox.read("~/dotfiles.json"),
            &["// mine", "\"other\"", "hook run"],
        );
        assert_has(
            &sandbox.line("hook status").ok(),
            &[&format!("{target}: installed in")],
        );
        sandbox.ctx(&["hook", "uninstall", target, "--user"]).ok();
        assert!(
            sandbox.read(file) == theirs && sandbox.path(file).is_symlink(),
            "{}",
            sandbox.read(file)
        );
    }
}

#[test]
fn settings_that_cannot_be_parsed_are_left_alone() {
    let sandbox = Sandbox::new();
    for (text, said) in [
        ("{\n\"a\": 1\n\"b\": 2}", "line 2"),
        ("[]", "JSON object"),
        (
            "{\"hooks\": {\"SessionStart\": 3}}",
            "`SessionStart` that is not a list",
        ),
    ] {
        sandbox.write(".claude/settings.json", text);
        assert_has(
            &sandbox.line("hook install claude").fails(1),
            &["settings.json", said],
        );
        assert_eq!(sandbox.read(".claude/settings.json"), text);
    }
}

#[test]
fn with_no_target_what_is_found_is_hooked_and_uninstall_leaves_no_file() {
    let mut sandbox = Sandbox::new();
    let settings = "{\n  // JSON5\n  channels: { token: 'abc' },\n}\n";
    sandbox.write("~/.openclaw/openclaw.json", settings);
    sandbox.write("~/.bashrc", "alias l=ls\n");
    sandbox.write("~/.codex/skills/ctx-recover/SKILL.md", "mine");
    sandbox.write("~/.config/opencode/opencode.json", "{}");
    sandbox.env.insert("SHELL", "/bin/bash".to_owned());
    let files = || {
        sandbox
            .run("sh", &["-c", "find ~ -type f | sort | xargs cat"], "")
            .ok()
    };
    let before = files();
    let said = sandbox.line("hook install --user").ok();
    assert_has(
        &said,
        &[
            "codex: created",
            "once you trust it",
            "has your own changes",
            "plugins/ctx.js",
            "ctx-plugin/index.js",
            "ctx-wrap-up/SKILL.md",
            "bash: updated",
        ],
    );
    assert!(
        !said.contains("claude")
            && sandbox
                .read("~/.openclaw/openclaw.json")
                .contains("\"enabled\": true")
    );
    sandbox.line("hook uninstall --user").ok();
    assert_eq!(files(), before);
}

#[test]
fn a_missing_or_foreign_ctx_blocks_nothing() {
    let mut sandbox = Sandbox::new();
    for command in ["hook install gemini", "hook install git"] {
        sandbox.line(command).ok();
    }
    let settings: serde_json::Value =
        serde_json::from_str(&sandbox.read(".gemini/settings.json")).unwrap();
    let command = settings["hooks"]["BeforeAgent"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap();
    sandbox
        .env
        .insert("PATH", format!("{}:/usr/bin:/bin", sandbox.home.display()));
    sandbox.run("sh", &["-c", command], "{}").ok();
    sandbox.script("~/ctx", "#!/bin/sh\nexit 2\n");
    sandbox.run("sh", &["-c", command], "{}").ok();
    sandbox
        .run(
            "sh",
            &[crate::support::repository("hooks/pre-commit")
                .to_str()
                .unwrap()],
            "",
        )
        .ok();
}

#[test]
fn the_pre_commit_check_joins_any_existing_hook() {
    let shell = "#!/bin/sh\ntouch ran\nexit 0\n";
    let other = "#!/usr/bin/awk -f\nBEGIN { system(\"touch ran\") }\n";
    for (folder, theirs) in [
        (".git/hooks", shell),
        (".git/hooks", other),
        ("my hooks", shell),
    ] {
        let sandbox = Sandbox::new();
        sandbox.git(&["config", "core.hooksPath", folder]);
        sandbox.script(&format!("{folder}/pre-commit"), theirs);
        (0..2).for_each(|_| drop(sandbox.line("hook install git").ok()));
        sandbox.write(".context/LEARNINGS.md", "clean");
        sandbox.commit();
        assert!(sandbox.path("ran").exists());
        // `commit -a` stages into an index of its own.
        sandbox.write(".context/LEARNINGS.md", token());
        assert_has(
            &sandbox.try_git(&["commit", "-am", "Leak"]).fails(1),
            &["LEARNINGS.md:1"],
        );
        sandbox.line("hook uninstall git").ok();
        assert_eq!(sandbox.read(&format!("{folder}/pre-commit")), theirs);
    }
}

#[test]
fn an_install_says_what_it_passed_over_and_what_keeps_the_hook_from_running() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.openclaw/openclaw.json", "{}");
    sandbox.write(".claude/settings.json", "{\"disableAllHooks\": true}");
    let output = sandbox.line("hook install");
    assert_has(&output.stderr, &["ctx hook install openclaw"]);
    assert_has(&output.ok(), &["No hook runs while"]);
}

#[test]
fn an_install_that_was_cut_short_is_mended_or_undone() {
    let theirs = "#!/bin/sh\ntouch .git/ran\n";
    for verb in ["install", "uninstall"] {
        let sandbox = Sandbox::new();
        sandbox.script(".git/hooks/pre-commit.before-ctx", theirs);
        sandbox.ctx(&["hook", verb, "git"]).ok();
        sandbox.commit();
        assert!(sandbox.path(".git/ran").exists());
        let hook = sandbox.read(".git/hooks/pre-commit");
        assert_eq!(hook.contains("doctor --staged"), verb == "install");
    }
}

#[test]
fn our_own_git_hook_is_made_executable_again() {
    let sandbox = Sandbox::new();
    sandbox.line("hook install git").ok();
    sandbox
        .run("chmod", &["-x", ".git/hooks/pre-commit"], "")
        .ok();
    sandbox.line("hook install git").ok();
    sandbox
        .run("test", &["-x", ".git/hooks/pre-commit"], "")
        .ok();
}

#[test]
fn the_entry_of_a_program_whose_name_ends_in_ctx_is_not_ours() {
    let (sandbox, theirs) = (Sandbox::new(), "awsctx hook run codex || exit 0");
    let entry = serde_json::json!([{ "hooks": [{ "command": theirs }] }]);
    let settings = serde_json::json!({ "hooks": { "SessionStart": entry } }).to_string();
    sandbox.write(".codex/hooks.json", settings);
    assert_has(&sandbox.line("hook status").ok(), &["codex: not installed"]);
    for verb in ["install", "uninstall"] {
        sandbox.ctx(&["hook", verb, "codex"]).ok();
        assert_has(&sandbox.read(".codex/hooks.json"), &[theirs]);
    }
}
