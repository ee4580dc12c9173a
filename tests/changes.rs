//! `ctx state` and `ctx resume-probe`.

use serde_json::{Value, json};

use crate::support::{CTX, Claude, Sandbox, assert_has, assert_lacks};

const OWN: &str = ".context/changes/add-refunds";
const COMET: &str = "openspec/changes/night-ferry";
const TASKS: &str =
    "- [x] 1.1 Store refunds in src/fares/refund.rs\n  - [ ] 1.2 Mail the receipt\n";

fn check(sandbox: &Sandbox) -> Value {
    sandbox.json(&["state", "check", "--recover"])
}

/// A committed Comet change in build, with `state` added to its fields.
fn comet(state: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".comet/config.yaml", "schema: comet.project.v1\n");
    sandbox.write(
        &format!("{COMET}/proposal.md"),
        "Sell cabin tickets for the night ferry.\n",
    );
    sandbox.write(
        &format!("{COMET}/tasks.md"),
        "- [x] 1.1 Price cabins in src/fares/cabin.rs\n- [ ] 1.2 Print the boarding pass\n",
    );
    sandbox.write(
        &format!("{COMET}/.comet.yaml"),
        format!("workflow: tweak\nphase: build\nisolation: current\nplan: null\nreview_mode: off\n{state}\n"),
    );
    sandbox.commit();
    sandbox
}

#[test]
fn a_change_is_recovered_at_every_phase() {
    let sandbox = Sandbox::new();
    let write = |name: &str, text: &str| drop(sandbox.write(&format!("{OWN}/{name}"), text));
    let state = |verb: &str, rest: &str| sandbox.line(&format!("state {verb} add-refunds {rest}"));
    let at = |phase: &str, action: &str| {
        let found = sandbox.json(&["state", "check", "add-refunds", phase, "--recover"]);
        assert_eq!([&found["phase"], &found["action"]], [phase, action]);
    };
    state("init", "").ok();
    at("open", "open-start");
    write(
        "state.toml",
        &format!(
            "# Mine.\r\n{}colour = 'teal'\r\n",
            sandbox
                .read(&format!("{OWN}/state.toml"))
                .replace('\n', "\r\n")
        ),
    );
    write("proposal.md", "Refund unused tickets.");
    write("tasks.md", "# Tasks\n");
    at("open", "open-finish-artifacts");
    assert_has(
        &state("transition", "open-complete").fails(1),
        &["design.md", "tasks.md with a"],
    );
    write("design.md", "One table.");
    write("tasks.md", TASKS);
    at("open", "open-confirm");
    state("transition", "open-complete").ok();

    at("design", "design-handoff");
    write(
        "handoff/brainstorm-summary.md",
        "Vouchers or cash. The user has not decided.",
    );
    at("design", "design-brainstorm");
    write(
        "handoff/brainstorm-summary.md",
        "Vouchers or cash. The user chose cash.",
    );
    at("design", "design-write-doc");
    assert_eq!(
        check(&sandbox)["reload"][0],
        format!("{OWN}/handoff/brainstorm-summary.md")
    );
    state("set", &format!("design_doc {OWN}/detail.md")).ok();
    assert_has(&state("check", "").ok(), &["Broken: design_doc"]);
    write("detail.md", "Cash.");
    at("design", "design-advance");
    state("transition", "design-complete").ok();

    at("build", "build-choose-isolation");
    state(
        "set",
        "isolation=branch build_mode=subagent-driven-development tdd_mode=tdd",
    )
    .ok();
    at("build", "build-confirm-dispatch");
    state("set", "subagent_dispatch confirmed").ok();
    at("build", "build-dispatch");
    let head = sandbox.git(&["rev-parse", "--short", "HEAD"]);
    state(
        "checkpoint",
        &format!("--stage task-review --commit {head} --round 1 --passed spec --feedback rounding"),
    )
    .ok();
    state("checkpoint", "--green passes").ok();
    at("build", "build-resume-checkpoint");
    let shown = [
        "Next task: 1.2 Mail the receipt",
        "(in this branch)",
        "Round: 1",
        "GREEN: passes",
        "Open feedback: rounding",
        "ctx-change/SKILL.md",
        "stage task-review",
        "does not implement",
    ];
    assert_has(&sandbox.line("state check --recover").ok(), &shown);
    assert_has(
        &state("transition", "build-complete").fails(1),
        &["1 more task ticked in tasks.md"],
    );
    write("tasks.md", &TASKS.replace("[ ]", "[X]"));
    sandbox.git(&["switch", "-qc", "other"]);
    assert_has(
        &state("transition", "build-complete").fails(1),
        &["the branch main"],
    );
    assert_has(&sandbox.line("doctor").ok(), &["change-wrong-branch"]);
    sandbox.git(&["switch", "-q", "main"]);
    at("build", "build-advance");
    state("transition", "build-complete").ok();

    at("verify", "verify-run");
    state("transition", "verify-fail").ok();
    at("build", "build-fix-verify");
    state("transition", "build-complete").ok();
    assert_has(
        &state("transition", "verify-pass").fails(1),
        &["verification_report"],
    );
    write("report.md", "Passed.");
    state("set", &format!("verification_report {OWN}/report.md")).ok();
    state("transition", "verify-pass").ok();

    at("archive", "archive-confirm");
    assert_has(
        &state("check", "build").fails(1),
        &[
            "Verification result: pass",
            "Branch status: pending",
            "is in archive, not build",
        ],
    );
    assert_has(&state("transition", "archived").fails(1), &["confirmation"]);
    state("transition", "archive-confirm").ok();
    // As a writer leaves it that is killed before it moves the folder.
    write(
        "state.toml",
        &sandbox
            .read(&format!("{OWN}/state.toml"))
            .replace("archived = false", "archived = true"),
    );
    at("archive", "archive-run");
    state("transition", "archived").ok();
    at("archive", "archive-done");
    let archived = sandbox.read(".context/changes/archive/2026-03-04-add-refunds/state.toml");
    assert_has(&archived, &["# Mine.\r\n", "colour = 'teal'\r\n"]);
    assert_has(&state("transition", "archived").ok(), &["nothing changed"]);
    assert_lacks(&state("check", "").ok(), &["Broken"]);
    assert_eq!(check(&sandbox)["change"], Value::Null);
}

#[test]
fn bad_requests_and_broken_state_name_their_cause() {
    let sandbox = Sandbox::new();
    sandbox.line("state init add-refunds hotfix").ok();
    for (line, said) in [
        ("init ../out", "cannot name a change"),
        ("init add-refunds", "exists"),
        ("set add-refunds phase verify", "only changes through"),
        (
            "set add-refunds isolation=branch tdd_mode=maybe",
            "choose from tdd, direct",
        ),
        ("set add-refunds plan ../plan.md", "without `..`"),
        (
            "transition add-refunds verify-pass",
            "choose from open-complete",
        ),
        ("check refunds", "there are add-refunds"),
    ] {
        assert_has(&sandbox.line(&format!("state {line}")).fails(1), &[said]);
    }
    let file = format!("{OWN}/state.toml");
    assert_lacks(&sandbox.read(&file), &["isolation"]);
    sandbox.write(
        &file,
        sandbox.read(&file).replace("\"open\"", "\"shipping\""),
    );
    for command in ["state check", "doctor"] {
        assert_has(
            &sandbox.line(command).fails(1),
            &["state.toml:3: `shipping` is not a phase"],
        );
    }
}

#[test]
fn comet_changes_are_read_and_never_written() {
    let sandbox = comet("build_mode: direct");
    assert_eq!(check(&sandbox)["next_task"], "1.2 Print the boarding pass");
    assert_has(
        &sandbox
            .line("state set night-ferry isolation branch")
            .fails(1),
        &["only reads"],
    );
    assert!(!sandbox.path(".context").exists());
    let newer = format!("{COMET}/comet-state.yaml");
    sandbox.write(
        &newer,
        sandbox.read(&format!("{COMET}/.comet.yaml")) + "run_checkpoint:\n  id: 7\n",
    );
    assert_has(
        &sandbox.line("state check").fails(1),
        &[".comet.yaml is there too"],
    );
    std::fs::remove_file(sandbox.path(&format!("{COMET}/.comet.yaml"))).unwrap();
    assert_eq!(check(&sandbox)["action"], "build-next-task");
    sandbox.write(
        "docs/comet/changes/day-ferry/comet-state.yaml",
        "schema: comet.native.v4\nphase: shape\n",
    );
    assert_has(
        &sandbox.line("state check day-ferry").fails(1),
        &["comet-state.yaml:1", "Native change", "unsupported"],
    );
}

#[test]
fn checkpoints_are_read_in_any_layout() {
    let sandbox = comet("build_mode: subagent-driven-development\nsubagent_dispatch: confirmed");
    let file = format!("{COMET}/.comet/subagent-progress.md");
    for text in [
        "Task: \"Task 2: Print the boarding pass\"\nStage: spec-review\nRound: 2 of 3\nCommit: abc1234\nOpen feedback:\n- Too small\n",
        "- Task: 1.1 Price cabins\n## Current task\n- **OpenSpec mappings**: `1.2`\n- **Stage:** `spec-review` (second)\n- Review/fix round: 2/3\n- Commit: `abc1234`\n- Unresolved feedback:\n  - Too small\n",
        "| Field | Value |\n|-|-|\n| Task | 1.2 Print a pass |\n| Stage | spec-review |\n| Round | 2 |\n| Commit | abc1234 |\n## Unresolved\n- Too small\n",
    ] {
        sandbox.write(&file, text);
        let found = check(&sandbox);
        let read = ["matches", "stage", "round", "commit", "unresolved"]
            .map(|key| found["checkpoint"][key].clone());
        assert_eq!(
            read,
            [
                json!(true),
                json!("spec-review"),
                json!(2),
                json!("abc1234"),
                json!(["Too small"])
            ],
            "{text}"
        );
        assert_has(
            found["warnings"][0].as_str().unwrap(),
            &["abc1234 is not in this repository"],
        );
    }
    sandbox.write(&file, "Task: 1.1 Price cabins\nStage: done\n");
    assert_eq!(check(&sandbox)["action"], "build-dispatch");

    // The SHA-256 of the list with its box blanked.
    let revision = "811ebbe5137614b7239ace6fb04fa678218dce5b5dd2e88ff7f4712096cd3a6c";
    sandbox.write(
        &format!("{COMET}/tasks.md"),
        "* [x] A <!-- comet-task:a -->\n* [ ] B <!-- comet-task:b -->\n",
    );
    for (revision, action) in [
        (revision, "build-resume-checkpoint"),
        ("00", "build-dispatch"),
    ] {
        sandbox.write(
            &format!("{COMET}/.comet/coordination.json"),
            json!({ "taskIds": ["b"], "revision": revision, "stage": "checkoff" }).to_string(),
        );
        assert_eq!(
            [&check(&sandbox)["action"], &check(&sandbox)["next_task"]],
            [action, "B"]
        );
    }
}

#[test]
fn uncommitted_files_are_attributed_on_evidence() {
    let sandbox = comet("build_mode: direct");
    Claude::new("work", "09:00")
        .user("Go on with night-ferry.")
        .edits("src/printer.rs")
        .ends("Done.")
        .user("Now a look at the logging.")
        .edits("src/log.rs")
        .save(&sandbox);
    let files = [
        ("hr/holiday-rota.md", "unrelated"),
        ("src/fares/cabin.rs", "this-change"),
        ("src/log.rs", "unknown"),
        ("src/printer.rs", "this-change"),
        ("tests/test_cabin.rs", "this-change"),
        ("x1.txt", "unknown"),
    ];
    for (path, _) in &files {
        sandbox.write(path, "");
    }
    let found = check(&sandbox);
    let read: Vec<_> = found["dirty"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| {
            (
                file["path"].as_str().unwrap(),
                file["attribution"].as_str().unwrap(),
            )
        })
        .collect();
    assert_eq!(read, files);
}

#[test]
fn each_of_many_files_goes_with_the_newest_request_that_edited_it() {
    let sandbox = comet("build_mode: direct");
    let mut talk = Claude::new("work", "09:00").user("Go on with night-ferry.");
    for n in 0..40 {
        let path = format!("web/page{n}.html");
        sandbox.write(&path, "");
        talk = talk.edits(&path);
    }
    talk.ends("Done.")
        .user("Now a look at the logging.")
        .edits("web/page7.html")
        .save(&sandbox);

    let found = check(&sandbox);
    let files = found["dirty"].as_array().unwrap();
    assert_eq!(files.len(), 40);
    for file in files {
        let is_logging = file["path"] == "web/page7.html";
        let expected = if is_logging { "unknown" } else { "this-change" };
        assert_eq!(file["attribution"], expected, "{file}");
    }
}

fn probe(sandbox: &Sandbox, message: &str) -> Value {
    serde_json::from_str(
        &sandbox
            .run(CTX, &["resume-probe", ".", "--stdin", "--json"], message)
            .ok(),
    )
    .unwrap()
}

#[test]
fn the_probe_resumes_only_when_it_is_sure() {
    let sandbox = comet("build_mode: direct");
    let cases: [(&str, &[&str]); 3] = [
        (
            "auto_resume",
            &[
                "contineu",
                "had to reboot, carry on",
                "can you finish the boarding pass?",
                "don't stop, next task",
                "reprends",
                "続けてください",
                "继续做这个功能",
                "print the boarding pass now",
            ],
        ),
        (
            "ask_user",
            &[
                "continue the payment feature",
                "start a new change for cabin tickets",
                "how does the boarding pass get printed?",
            ],
        ),
        (
            "out_of_scope",
            &[
                "do not continue",
                "night-ferry can wait",
                "ne continue pas",
                "continue my poem about dragons",
                "what does continue do in C?",
                "is the night bus running",
                "cheers",
                "",
                "别继续",
            ],
        ),
    ];
    let wrong: Vec<_> = cases
        .iter()
        .flat_map(|(action, messages)| {
            messages
                .iter()
                .filter(|message| probe(&sandbox, message)["action"] != *action)
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:?}");

    sandbox.line("state init add-refunds tweak").ok();
    sandbox.commit();
    let asked = probe(&sandbox, "continue");
    assert_eq!(
        asked["question"],
        "Which change should I resume: add-refunds or night-ferry?"
    );
    assert_eq!(
        probe(&sandbox, "not night-ferry, carry on with the refunds")["change"],
        "add-refunds"
    );
    sandbox.write("x1.txt", "");
    assert_eq!(
        probe(&sandbox, "resume nigth-ferry")["reason"],
        "uncommitted-files"
    );
    assert_eq!(probe(&Sandbox::new(), "continue")["action"], "none");
}

#[test]
fn the_readback_and_the_prompt_hook_know_the_change() {
    let sandbox = comet("build_mode: direct");
    let told = [
        "night-ferry: build (tweak workflow), 1 of 2 tasks done",
        "Next task: 1.2 Print the boarding pass",
        "build-next-task",
    ];
    assert_has(&sandbox.remember(), &told);
    let prompt = |session: &str, text: &str| {
        sandbox.hook(
            "claude",
            &sandbox.path(session),
            "UserPromptSubmit",
            json!({ "prompt": text }),
        )
    };
    assert_has(&prompt("~/a.jsonl", "do 1.2"), &told);
    assert_eq!(prompt("~/a.jsonl", "do 1.2"), "");
    assert_eq!(prompt("~/b.jsonl", "Suggest a name for my cat."), "");
}

const DISPATCHED: &str = "build_mode: subagent-driven-development\nsubagent_dispatch: confirmed";

#[test]
fn a_free_form_checkpoint_is_read_for_its_current_task_only() {
    let sandbox = comet(DISPATCHED);
    let read = |text: &str| {
        sandbox.write(&format!("{COMET}/subagent-progress.md"), text);
        check(&sandbox)
    };
    let past = read(
        "## Current task\n1.2\n\nStage: Task Review (round 1)\n\n## Previous task\n- Task: 1.1\n- Commit: 1234abc\n",
    );
    assert_eq!(
        [&past["checkpoint"]["stage"], &past["checkpoint"]["commit"]],
        [&json!("task-review"), &Value::Null]
    );
    let log = read(
        "## Task 1.1\nStage: done\nCommit: 1234abc\n## Task 1.2\nStatus: blocked\nCommit: 4be91c7 (base ce80c93)\n",
    );
    assert_eq!(
        [
            &log["action"],
            &log["checkpoint"]["stage"],
            &log["checkpoint"]["commit"]
        ],
        ["build-resume-checkpoint", "blocked", "4be91c7"]
    );
    assert_has(
        &read("Task: 1.2\nStage: musing\n")["warnings"].to_string(),
        &["no stage"],
    );
    assert_has(
        &read("Task: 1.2\nStage: task-review\nRound: 3\nFeedback: no test\n")["warnings"]
            .to_string(),
        &["review_mode allows 0"],
    );
    sandbox.write(
        &format!("{COMET}/tasks.md"),
        "- [x] 1.1 Write tests\n- [ ] 2.1 Write tests\n",
    );
    assert_eq!(
        read("Task: 1.1 Write tests\nStage: done\n")["action"],
        "build-dispatch"
    );
    sandbox.write(&format!("{COMET}/coordination.json"), "{");
    assert_eq!(probe(&sandbox, "continue")["reason"], "broken-state");
}

#[test]
fn the_probe_never_resumes_what_was_ruled_out() {
    let sandbox = comet("build_mode: direct");
    sandbox.handover(&[]).ok();
    assert_eq!(probe(&sandbox, "continue")["action"], "auto_resume");
    for message in [
        "abandon night-ferry",
        "I'll finish the night ferry myself",
        "Bo will finish the night ferry",
        "resume the ferry-cafe change",
        "add a freight ferry ticket",
    ] {
        assert_ne!(
            probe(&sandbox, message)["action"],
            "auto_resume",
            "{message}"
        );
    }
    sandbox.line("state init add-refunds tweak").ok();
    sandbox.commit();
    for message in [
        "continue everything except night-ferry",
        "night-ferry is done, continue the other one",
        "anything but night-ferry, go on",
    ] {
        assert_eq!(
            probe(&sandbox, message)["change"],
            "add-refunds",
            "{message}"
        );
    }
}

#[test]
fn a_confirmed_fact_is_no_confirmed_approach_and_a_misspelt_field_is_found() {
    let sandbox = Sandbox::new();
    sandbox.write(
        &format!("{OWN}/state.toml"),
        "workflow = 'full'\nphase = 'design'\nbound_brnach = 'x'\n",
    );
    for summary in [
        "The user confirmed that fares stay.\nOptions: A, B.",
        "B was approved by finance; the user is still deciding.",
    ] {
        sandbox.write(&format!("{OWN}/handoff/brainstorm-summary.md"), summary);
        assert_eq!(check(&sandbox)["action"], "design-brainstorm", "{summary}");
    }
    sandbox
        .line("state set add-refunds approach=pending design_doc=README.md")
        .ok();
    assert_has(
        &sandbox
            .line("state transition add-refunds design-complete")
            .fails(1),
        &["has confirmed"],
    );
    assert_has(
        &sandbox.line("doctor").stdout,
        &["change-unknown-key", "state.toml:3"],
    );
}
