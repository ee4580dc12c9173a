//! Surroundings that fail, and input past the limits.

#![cfg(unix)]

use std::io::Read;

use crate::support::{CTX, Claude, Sandbox, assert_has, assert_lacks};

const WRITERS: [&str; 6] = [
    "handover write Fares --summary Priced. --next Refund.",
    "kb-ingest closeout --pass-mode triage --reason unsorted --changed Sorted. --next Draft. --coverage CHART=admitted",
    "kb evidence Deep. --source CHART",
    "add task Paint",
    "state set add-refunds tdd_mode tdd",
    "hook install claude",
];

fn contents(sandbox: &Sandbox) -> String {
    sandbox
        .run(
            "sh",
            &[
                "-c",
                "find . -path ./.git -prune -o -type f ! -name lock -print -exec cksum {} + | sort",
            ],
            "",
        )
        .ok()
}

#[test]
fn a_write_that_fails_says_why_and_changes_nothing() {
    let sandbox = crate::releases::opened("0.1");
    sandbox.write(".context/state/.gitignore", "*\n");
    let before = contents(&sandbox);
    for line in WRITERS {
        // With no room for a single byte, as on a full disk.
        let error = sandbox
            .run(
                "sh",
                &["-c", &format!("trap '' XFSZ; ulimit -f 0; ctx {line}")],
                "",
            )
            .fails(1);
        assert_has(&error, &["File too large"]);
        assert_eq!(contents(&sandbox), before, "{line}");
    }
}

#[test]
fn a_tree_that_cannot_be_written_is_still_read() {
    let sandbox = crate::releases::opened("0.1");
    // Permissions do not bind root, so the lock's folder is made impossible instead.
    sandbox
        .run(
            "sh",
            &[
                "-c",
                "rm -r .context/state && echo >.context/state && chmod -R a-w .context",
            ],
            "",
        )
        .ok();
    assert_has(&sandbox.remember(), &["Halfway through the refunds."]);
    WRITERS[..5]
        .iter()
        .for_each(|line| assert_has(&sandbox.line(line).fails(1), &[".context/state"]));
    sandbox.run("chmod", &["-R", "u+w", ".context"], "").ok();
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let sandbox = Sandbox::new();
    (0..100)
        .fold(Claude::new("aaaa1111", "09:00"), |talk, _| {
            talk.user("Price it. ".repeat(200))
        })
        .save(&sandbox);
    for args in [
        &["session", "show", "--page", "all"][..],
        &["completions", "bash"],
    ] {
        let mut child = sandbox.command(CTX, args).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn a_fifo_or_a_link_out_in_place_of_any_file_neither_hangs_nor_leaks() {
    for make in ["mkfifo \"$file\"", "ln -s ~/outside \"$file\""] {
        let sandbox = crate::releases::opened("0.1");
        sandbox.write("~/outside", "- [ ] OUTSIDE\n");
        sandbox
            .run(
                "sh",
                &[
                    "-c",
                    &format!("for file in $(find .context -type f); do rm $file; {make}; done"),
                ],
                "",
            )
            .ok();
        for line in [
            "remember",
            "doctor",
            "search OUTSIDE",
            "recall OUTSIDE task",
            "handover list",
            "kb-ingest status",
            "state list",
        ] {
            let output = sandbox.line(line);
            assert!(output.code <= 1, "{output:?}");
            assert_lacks(&output.stdout, &["[ ] OUTSIDE", "- OUTSIDE"]);
        }
        assert_has(
            &sandbox.line("doctor").stdout,
            &[if make.starts_with("ln") {
                "leads out of the project"
            } else {
                "not a regular file"
            }],
        );
        WRITERS[1..5]
            .iter()
            .for_each(|line| assert_has(&sandbox.line(line).fails(1), &[".context/"]));
        assert_eq!(sandbox.read("~/outside"), "- [ ] OUTSIDE\n");
    }
}

#[test]
fn a_fifo_among_the_files_of_git_the_index_or_an_export_does_not_hang() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .save(&sandbox);
    sandbox.line("index").ok();
    sandbox
        .run(
            "sh",
            &[
                "-c",
                "for file in .git/index ~/.cache/ctx/index/manifest chat.json; do rm -f $file; mkfifo $file; done",
            ],
            "",
        )
        .ok();
    assert_has(
        &sandbox.remember(),
        &["Price the fares.", ".git/index is not a regular file"],
    );
    assert_has(&sandbox.line("search fares").ok(), &["Price the fares."]);
    assert_has(
        &sandbox.line("channel read chat.json").fails(1),
        &["not a regular file"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    for line in ["--help", "remember"] {
        assert_has(
            &Sandbox::bare()
                .run("sh", &["-c", &format!("ctx {line} >/dev/full")], "")
                .fails(1),
            &["No space left"],
        );
    }
}

#[test]
fn a_line_of_megabytes_is_read_whole() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user(format!(
            "{}Price the fares.",
            "A log line.\n".repeat(250_000)
        ))
        .save(&sandbox);
    assert_has(
        &sandbox.remember(),
        &["Price the fares.", "Transcript: whole"],
    );
}

#[test]
fn what_is_past_a_limit_is_skipped_and_named() {
    let sandbox = Sandbox::new();
    let path = Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .save(&sandbox);
    let more = format!(
        "{}\n{{\"a\":{}\n",
        "x".repeat(33 << 20),
        "[".repeat(100_000)
    );
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + &more).unwrap();
    let aliases: String = (1..30)
        .map(|n| format!("  a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)))
        .collect();
    let handover = |name: &str, title: &str| {
        let text = format!(
            "---\ngenerated-at: 2026-03-04T08:00:00Z\ntitle:{title}\n---\n## Summary\nS\n## Next session\nN\n"
        );
        sandbox.write(
            &format!(".context/handovers/20260304T080000Z-{name}.md"),
            text,
        );
    };
    handover("aliases", &format!("\n  a0: &a0 x\n{aliases}"));
    handover("nested", &format!(" {}", "[".repeat(100_000)));
    handover("large", &" x".repeat(9 << 20));
    assert_has(
        &sandbox.remember(),
        &[
            "Price the fares.",
            "2 damaged lines",
            "larger than the limit of 16 MiB",
        ],
    );
}

#[test]
fn a_repository_that_cannot_be_read_is_named_and_blocks_no_commit() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "ref: refs/heads/.invalid\n");
    let readback = sandbox.remember();
    assert_has(&readback, &["git: missing", "HEAD"]);
    assert_lacks(&readback, &["no commits yet"]);
    sandbox.line("doctor --staged").ok();
    sandbox.write(".context/notes.md", crate::support::token());
    sandbox.line("doctor --staged").fails(1);
    sandbox.write(
        ".context/notes.md",
        format!("{} <!-- not-a-secret -->", crate::support::token()),
    );
    sandbox.line("doctor --staged").ok();
}

#[test]
fn transcripts_that_cannot_be_listed_are_not_passed_off_as_none() {
    let sandbox = Sandbox::new();
    let folder = Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .save(&sandbox)
        .with_file_name("");
    // Permissions do not bind root, so the folder becomes a link to itself.
    sandbox
        .run(
            "sh",
            &[
                "-c",
                "rm -r \"$0\" && ln -s \"${0%/}\" \"${0%/}\"",
                folder.to_str().unwrap(),
            ],
            "",
        )
        .ok();
    assert_has(
        &sandbox.remember(),
        &["none could be read", "symbolic links"],
    );
    assert_has(&sandbox.line("doctor").ok(), &["transcript-unreadable"]);
}

#[test]
fn a_bad_line_of_the_settings_costs_only_itself_and_a_redaction_is_announced() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".context/config.toml",
        "start = full\nplaceholders\u{a0}= [\"soon\"]\n",
    );
    let error = sandbox
        .line("handover write T --summary DB_PASSWORD=hunter2 --next soon")
        .fails(1);
    assert_has(
        &error,
        &[
            "config.toml:1: a text must be in straight double quotes",
            "is a placeholder",
            "looks like a secret",
        ],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn long_output_on_a_terminal_goes_to_the_pager_unless_that_fails() {
    if !crate::support::has_program("script") {
        return;
    }
    let mut sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .save(&sandbox);
    for (pager, wanted) in [
        ("sed 's/the fares/paged fares/'", "Price paged fares."),
        ("false", "Price the fares."),
        ("", "Price the fares."),
    ] {
        sandbox.env.insert("CTX_PAGER", pager.to_owned());
        assert_has(
            &sandbox
                .run(
                    "script",
                    &["-qec", "stty rows 3 cols 80; ctx remember", "/dev/null"],
                    "",
                )
                .ok(),
            &[wanted],
        );
    }
}
