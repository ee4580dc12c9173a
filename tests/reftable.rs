//! A repository in the reftable format is read as any other is.

use crate::support::{CTX, Claude, Sandbox, assert_has, assert_lacks, column, token};

/// `None` where git is too old to make such a repository.
fn repository(format: &str) -> Option<Sandbox> {
    let mut sandbox = Sandbox::bare();
    sandbox
        .env
        .insert("GIT_DEFAULT_REF_FORMAT", format.to_owned());
    sandbox.set_time("2026-03-04T06:00:00Z");
    let option = format!("--ref-format={format}");
    let made = sandbox.try_git(&["init", "-qb", "main", &option]);
    (made.code == 0).then_some(sandbox)
}

/// What ctx says at each step of some everyday work.
fn everyday_answers(mut sandbox: Sandbox) -> Vec<String> {
    let mut answers = Vec::new();
    let mut ask = |sandbox: &Sandbox, line: &str| {
        let output = sandbox.line(line);
        let said = format!(
            "{line}: {}\n{}{}",
            output.code, output.stdout, output.stderr
        );
        answers.push(said.replace(sandbox.root.to_str().unwrap(), ""));
    };
    ask(&sandbox, "log");
    sandbox.write("fares.py", "adult = 12\n");
    sandbox.commit();
    sandbox.git(&["tag", "-am", "First", "v1"]);
    sandbox.git(&["checkout", "-qb", "winter"]);
    sandbox.git(&["update-ref", "refs/remotes/origin/winter", "HEAD"]);
    sandbox.set_time("2026-03-04T10:00:00Z");
    sandbox.write("fares.py", "adult = 14\n");
    sandbox.commit();
    sandbox.write("dogs.py", "dog = 3\n");
    Claude::new("aaaa1111", "09:00")
        .user("Price the winter.")
        .edits("fares.py")
        .edits("dogs.py")
        .save(&sandbox);
    for line in [
        "remember",
        "log v1..",
        "log HEAD~1 -- fares.py",
        "log nowhere",
        "blame fares.py",
        "handover write Winter --from-session --dry-run",
    ] {
        ask(&sandbox, line);
    }
    sandbox.git(&["checkout", "-q", "--detach", "main"]);
    sandbox.write("fares.py", "adult = 13\n");
    sandbox.commit();
    sandbox.try_git(&["cherry-pick", "winter"]).fails(1);
    ask(&sandbox, "remember");
    answers
}

#[test]
fn every_answer_is_that_of_the_usual_format() {
    let Some((table, files)) = repository("reftable").zip(repository("files")) else {
        return;
    };
    let answers = everyday_answers(table);
    assert_eq!(answers, everyday_answers(files));
    assert_has(&answers.concat(), &["branch: winter", "cherry-pick"]);
}

#[test]
fn the_check_before_a_commit_reads_what_is_staged_in_any_worktree() {
    let Some(mut sandbox) = repository("reftable") else {
        return;
    };
    sandbox.line("init").ok();
    sandbox.line("hook install git").ok();
    sandbox.commit();
    sandbox.git(&["worktree", "add", "-qb", "side", "../side"]);
    for project in [sandbox.project.clone(), sandbox.root.join("side")] {
        sandbox.project = project;
        sandbox.write(".context/notes.md", token());
        sandbox.git(&["add", "-A"]);
        sandbox.write(".context/notes.md", "It is in the vault.\n");
        sandbox.try_git(&["commit", "-qm", "Notes"]).fails(1);
        sandbox.git(&["commit", "-qam", "Notes"]);
    }
    assert_eq!(sandbox.json(&["remember"])["repository"]["branch"], "side");
    let log = sandbox.json(&["log"]);
    assert_eq!(column(&log["commits"], "subject"), ["Notes", "Work"]);
}

#[test]
fn a_submodule_is_uncommitted_only_once_it_has_moved() {
    let Some(sandbox) = repository("reftable") else {
        return;
    };
    let commit_inside = || sandbox.git(&["-C", "engine", "commit", "-qm", "More", "--allow-empty"]);
    sandbox.git(&["init", "-q", "engine"]);
    commit_inside();
    sandbox.git(&["submodule", "add", "-q", "./engine", "engine"]);
    sandbox.commit();
    assert_lacks(&sandbox.remember(), &["engine"]);
    commit_inside();
    assert_has(&sandbox.remember(), &["engine"]);
}

#[test]
fn without_the_git_program_the_cause_is_named() {
    let Some(mut sandbox) = repository("reftable") else {
        return;
    };
    sandbox.commit();
    sandbox
        .env
        .insert("PATH", sandbox.home.display().to_string());
    let error = sandbox.run(CTX, &["log"], "").fails(1);
    assert_has(&error, &["reftable", "git cannot be run"]);
}
