//! The shell hooks, in the real shells.
#![cfg(unix)]

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, has_program, repository};

fn unfinished() -> Sandbox {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .fails("make", "Error: no")
        .save(&sandbox);
    sandbox.write("src/a", "");
    sandbox
}

#[test]
fn bash_and_zsh_show_unfinished_work_once_and_disturb_nothing() {
    for (shell, file, theirs) in [
        (
            "bash",
            "~/.bashrc",
            "set -u; PROMPT_COMMAND='echo theirs;'\n",
        ),
        (
            "zsh",
            "~/.zshrc",
            "unsetopt zle; precmd() { echo theirs }\n",
        ),
    ] {
        if !has_program(shell) {
            continue;
        }
        let sandbox = unfinished();
        sandbox.write(file, theirs);
        sandbox.ctx(&["hook", "install", shell]).ok();
        let typed = format!(
            "cd '{}'; (exit 7)\necho \"status $?\"\ncd src\ncd /\ncd -\n",
            sandbox.project.display()
        );
        // `setsid` keeps an interactive shell from reading the developer's terminal.
        let detach = if has_program("perl") {
            "perl -MPOSIX -e 'setsid; exec @ARGV'"
        } else {
            ""
        };
        let run = |flags: &str| {
            let output = sandbox.run(
                "sh",
                &["-c", &format!("cd / && exec {detach} {shell} {flags}")],
                &typed,
            );
            output.stdout + &output.stderr
        };
        let seen = run("-i");
        assert_eq!(seen.matches("Price the fares.").count(), 1, "{seen}");
        assert_has(&seen, &["status 7", "theirs"]);
        assert_lacks(&run("-s"), &["Price the fares."]);
    }
}

#[test]
fn fish_shows_unfinished_work_once() {
    if !has_program("fish") {
        return;
    }
    let sandbox = unfinished();
    // fish would otherwise start a background job that reads every man page.
    sandbox.write("~/.local/share/fish/generated_completions/none", "");
    sandbox.write("~/.cache/fish/generated_completions/none", "");
    sandbox.line("hook install fish").ok();
    let typed = "emit fish_prompt; cd src; emit fish_prompt; cd /; emit fish_prompt; cd -; emit fish_prompt";
    let shown = |flags: &str| {
        sandbox
            .run("fish", &[flags, typed], "")
            .stderr
            .matches("Price the fares.")
            .count()
    };
    assert_eq!((shown("-ic"), shown("-c")), (1, 0));
}

#[test]
fn finished_work_is_not_shown_and_any_host_can_use_the_posix_script() {
    let sandbox = unfinished();
    let script = repository("hooks/session-start.sh");
    assert_eq!(sandbox.line("hook run bash").stderr.lines().count(), 1);
    assert_has(
        &sandbox.run("sh", &[script.to_str().unwrap()], "").ok(),
        &["<ctx-recovered>\n## Recovered context", "Price the fares."],
    );
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .ends("Priced.")
        .save(&sandbox);
    assert_eq!(sandbox.line("hook run bash").stderr, "");
}
