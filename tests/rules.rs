//! The project's rules, tasks and decisions come back as they were written.

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column};

#[test]
fn a_ban_keeps_its_lead_in_and_a_rule_may_have_any_form() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".context/CONSTITUTION.md",
        "# Constitution\n\nLog every crossing.\n\n## Do not sail in fog\n\n## Cargo\n\nNever:\n\n\
        - Overload the deck\n- Carry fuel\n\n| Use | Avoid |\n|---|---|\n| Straps | Rope |\n",
    );
    sandbox.write(
        ".context/conventions/no.md",
        "# Avoid\n\n- Floats for fares\n",
    );
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .edits("fares.py")
        .save(&sandbox);
    assert_has(
        &sandbox.remember(),
        &["- CONSTITUTION.md: Log every crossing.\n\
        - CONSTITUTION.md: Do not sail in fog\n\
        - CONSTITUTION.md: Cargo: Never: Overload the deck\n\
        - CONSTITUTION.md: Cargo: Never: Carry fuel\n\
        - CONSTITUTION.md: Cargo: Use: Straps; Avoid: Rope\n\
        - conventions/no.md: Avoid: Floats for fares\n"],
    );
}

#[test]
fn a_new_convention_is_not_put_under_a_ban() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".context/CONVENTIONS.md",
        "# Conventions\n\n## Never\n\n- Guess\n",
    );
    sandbox.line("add convention Measure").ok();
    sandbox.line("add convention Count").ok();
    assert_eq!(
        sandbox.read(".context/CONVENTIONS.md"),
        "# Conventions\n\n- Count\n- Measure\n\n## Never\n\n- Guess\n"
    );
}

#[test]
fn a_long_rule_is_given_whole_or_counted() {
    let sandbox = Sandbox::new();
    let rule = format!("Sail {}unless there is fog.", "on and on, ".repeat(90));
    sandbox.write(".context/CONSTITUTION.md", format!("- {rule}\n"));
    assert_has(&sandbox.remember(), &[&rule]);

    let short = sandbox.line("remember --budget 900").ok();
    assert_has(&short, &["left out: 1 rule"]);
    assert_lacks(&short, &["Sail on"]);
}

#[test]
fn only_a_tick_or_a_dash_closes_a_task() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".context/TASKS.md",
        "- [?] Ask\n- [!] Hurry\n- [X] Paint\n- [✓] Moor\n- [-] Race\n- [/] Scrub\n",
    );
    let tasks = &sandbox.json(&["remember"])["tasks"];
    assert_eq!(column(tasks, "text"), ["Scrub", "Ask", "Hurry"]);
    assert_eq!(tasks[1]["in_progress"], false);
}

#[test]
fn a_decision_needs_no_date_and_no_labels() {
    let sandbox = Sandbox::new();
    let dated = "## [2026-03-01] Sell online\n\n### Why\n\nQueues.\n\n## Themes\n\n- a — b\n";
    for (start, title) in [
        ("## Count in cents\n\nIntegers add up.", "Count in cents"),
        ("### Count in cents", "Count in cents"),
        ("Rejected:\n\n- Count in cents", "Rejected: Count in cents"),
    ] {
        sandbox.write(
            ".context/DECISIONS.md",
            format!("# Decisions\n\n{start}\n\n{dated}"),
        );
        let entries = &sandbox.json(&["remember"])["entries"];
        assert_eq!(column(entries, "title"), ["Sell online", title]);
    }
}
