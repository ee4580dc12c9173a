//! Two branches that both write to `.context/`, merged by real git.

use crate::support::{Sandbox, assert_has, assert_lacks, column};

const PAGE: &str = ".context/kb/topics/tides/index.md";

/// A store in which `work` is done on the branch `left` and then on `right`, which stays checked out.
fn forked(before: impl Fn(&Sandbox), work: impl Fn(&Sandbox, &str)) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set_time("2026-03-04T07:00:00Z");
    sandbox.line("init").ok();
    before(&sandbox);
    sandbox.commit();
    for (side, hour) in [("left", "08"), ("right", "09")] {
        sandbox.set_time(&format!("2026-03-04T{hour}:00:00Z"));
        sandbox.git(&["switch", "-qc", side, "main"]);
        work(&sandbox, side);
        sandbox.commit();
    }
    sandbox.set_time("2026-03-04T10:00:00Z");
    sandbox
}

#[track_caller]
fn mend(sandbox: &Sandbox, finding: &str) {
    assert_has(&sandbox.line("doctor --strict").fails(1), &[finding]);
    sandbox.line("doctor --fix --strict").ok();
}

fn add_alike(sandbox: &Sandbox, side: &str) {
    let parts = "--context Storms. --rationale Cheaper. --consequence Slower.";
    sandbox.line(&format!("add decision {side} {parts}")).ok();
}

#[test]
fn entries_that_differ_only_in_their_titles_stay_whole() {
    let sandbox = forked(|_| {}, add_alike);
    sandbox.git(&["merge", "-q", "--no-edit", "left"]);
    let text = sandbox.read(".context/DECISIONS.md");
    for line in ["Accepted", "Storms.", "Cheaper.", "Slower."] {
        assert_eq!(text.matches(line).count(), 2, "{text}");
    }
    assert_eq!(
        column(&sandbox.json(&["remember"])["entries"], "gist"),
        ["Cheaper.", "Cheaper."]
    );
    sandbox.line("doctor --strict").ok();
}

#[test]
fn entries_with_no_seals_are_restored_from_git() {
    let sandbox = forked(
        |_| {},
        |sandbox, side| {
            add_alike(sandbox, side);
            let text = sandbox.read(".context/DECISIONS.md");
            let unsealed = text
                .split_inclusive('\n')
                .filter(|line| !ctx_store::merging::is_seal(line));
            sandbox.write(".context/DECISIONS.md", unsealed.collect::<String>());
        },
    );
    sandbox.git(&["merge", "-q", "--no-edit", "left"]);
    assert_eq!(
        sandbox
            .read(".context/DECISIONS.md")
            .matches("Slower.")
            .count(),
        1
    );
    mend(&sandbox, "entry-interleaved");
    assert_eq!(
        column(&sandbox.json(&["remember"])["entries"], "gist"),
        ["Cheaper.", "Cheaper."]
    );
}

#[test]
fn a_task_that_one_side_completed_is_done() {
    let sandbox = forked(
        |sandbox| drop(sandbox.line("add task Moor").ok()),
        |sandbox, side| {
            sandbox
                .line(if side == "left" {
                    "task complete Moor"
                } else {
                    "add task Refuel"
                })
                .ok();
        },
    );
    sandbox.git(&["merge", "-q", "--no-edit", "left"]);
    assert_eq!(
        column(&sandbox.json(&["remember"])["tasks"], "text"),
        ["Refuel"]
    );
    mend(&sandbox, "task-open-and-done");
    assert_eq!(sandbox.read(".context/TASKS.md").matches("Moor").count(), 1);
}

fn close(sandbox: &Sandbox, coverage: &str) {
    let pass = "--pass-mode triage --reason Unsorted. --changed Sorted. --next Read.";
    sandbox
        .line(&format!("kb-ingest closeout {pass} --coverage {coverage}"))
        .ok();
}

#[test]
fn a_source_in_two_states_gets_the_further_unless_the_sides_disagree() {
    for (left, is_clear) in [("partially-ingested", true), ("skipped", false)] {
        let sandbox = forked(
            |sandbox| close(sandbox, "LOG=admitted"),
            |sandbox, side| {
                close(
                    sandbox,
                    &format!(
                        "LOG={}",
                        if side == "left" {
                            left
                        } else {
                            "highlights-extracted"
                        }
                    ),
                );
            },
        );
        sandbox.git(&["merge", "-q", "--no-edit", "left"]);
        let report = sandbox.line("doctor --fix").ok();
        assert_eq!(report.contains("warning: "), !is_clear, "{report}");
        let states = column(&sandbox.json(&["kb", "list"])["sources"], "state");
        assert_eq!(
            states,
            if is_clear {
                vec![left]
            } else {
                vec!["highlights-extracted", left]
            }
        );
    }
}

fn cite(sandbox: &Sandbox, side: &str) {
    let id = sandbox
        .line(&format!("kb evidence {side}-claim --source {side}"))
        .ok();
    close(sandbox, &format!("{side}=highlights-extracted"));
    sandbox.commit();
    sandbox.write(
        &PAGE.replace("tides/index", side),
        format!("{side} says [{}].\n", id.trim()),
    );
}

#[test]
fn citations_follow_their_claims_however_the_sides_are_joined() {
    for join in [
        "merge --no-edit",
        "merge --no-commit",
        "merge --squash",
        "rebase",
    ] {
        let sandbox = forked(|_| {}, cite);
        sandbox.git(&[&join.split(' ').collect::<Vec<_>>()[..], &["left"]].concat());
        assert_has(&sandbox.line("doctor").ok(), &["evidence-duplicate"]);
        assert_lacks(
            &sandbox.line("doctor --fix").ok(),
            &["evidence-duplicate", "citation-"],
        );

        let sources = &sandbox.json(&["kb", "list"])["sources"];
        for (side, covered) in column(sources, "source")
            .iter()
            .zip(column(sources, "evidence"))
        {
            let rows = &sandbox.json(&["kb", "show", side])["evidence"];
            assert_eq!(column(rows, "id"), [covered.as_str()], "{join}");
            let page = sandbox.read(&PAGE.replace("tides/index", side));
            assert_eq!(page, format!("{side} says [{covered}].\n"), "{join}");
        }
        assert_has(
            &sandbox.line("kb show EV-001").ok(),
            &["left-claim", "right-claim", "cite it as EV-001"],
        );
        assert_eq!(
            sandbox.line("kb evidence Third. --source left").ok(),
            "EV-003\n"
        );
    }
}

#[test]
fn a_page_that_is_merged_after_the_renumbering_follows_too() {
    let sandbox = forked(|_| {}, cite);
    let late = PAGE.replace("tides/index", "late");
    sandbox.git(&["switch", "-qc", "late"]);
    sandbox.write(&late, "As found, [EV-001].\n");
    sandbox.commit();
    sandbox.git(&["switch", "-q", "right"]);
    sandbox.git(&["merge", "-q", "--no-edit", "left"]);
    sandbox.line("doctor --fix").ok();
    sandbox.commit();
    sandbox.git(&["merge", "-q", "--no-edit", "late"]);
    sandbox.line("doctor --fix").ok();
    assert_eq!(sandbox.read(&late), "As found, [EV-002].\n");
}

#[test]
fn conflict_markers_are_named_and_never_quoted() {
    let sandbox = Sandbox::new();
    let conflict = "<<<<<<< HEAD\n## [2026-03-04] Sail\n**Rationale**: Free.\n=======\n## [2026-03-03] Row\n**Rationale**: Fit.\n>>>>>>> left\n";
    sandbox.write(".context/DECISIONS.md", conflict);
    let text = sandbox.remember();
    assert_has(
        &text,
        &["Free.", "DECISIONS.md:1: has an unresolved merge conflict"],
    );
    assert_lacks(
        &(text + &sandbox.line("search Free").ok()),
        &["=======", ">>>>>>>"],
    );
}

#[test]
fn a_subtask_stays_under_the_task_that_the_other_side_completed() {
    let sandbox = forked(
        |sandbox| drop(sandbox.line("add task Moor").ok()),
        |sandbox, side| {
            if side == "left" {
                sandbox.line("task complete Moor").ok();
            } else {
                let text = sandbox.read(".context/TASKS.md");
                sandbox.write(".context/TASKS.md", text + "  - [ ] Tie up\n");
                sandbox.line("add task Refuel").ok();
            }
        },
    );
    sandbox.git(&["merge", "-q", "--no-edit", "left"]);
    mend(&sandbox, "task-open-and-done");
    let text = sandbox.read(".context/TASKS.md");
    let above = text
        .lines()
        .take_while(|line| !line.contains("Tie up"))
        .last();
    assert!(above.unwrap().starts_with("- [x] Moor"), "{text}");
}

#[test]
fn what_a_person_wrote_twice_is_not_taken_for_a_merge() {
    let sandbox = Sandbox::new();
    sandbox.line("init").ok();
    let rules = "# Conventions\n\n**Python**\n- Indent\n\n**Rust**\n- Indent\n";
    sandbox.write(".context/CONVENTIONS.md", rules);
    sandbox.write(
        ".context/TASKS.md",
        "- [x] Moor #done:2026-03-01\n- [ ] Moor\n- [ ] Fix issue 40\n",
    );
    sandbox.line("doctor --fix").ok();
    assert_eq!(sandbox.read(".context/CONVENTIONS.md"), rules);
    assert_has(&sandbox.line("task list").ok(), &["Moor"]);
    // The number is that of the task's line, and not a part of its name.
    sandbox.ctx(&["task", "complete", "issue 3"]).fails(1);
}
