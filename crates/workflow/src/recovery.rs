//! Everything that an agent needs to take a change up again. Serialised, it is the JSON of `ctx state check`.

use std::path::Path;

use serde::Serialize;

use crate::state::{SUBAGENTS, Shape};
use crate::{
    Action, Change, Checkpoint, Dirty, Edits, Field, Kind, Phase, Workflow, approach, attribution,
    tasks,
};

/// What git and the transcripts say.
pub struct Git<'a> {
    /// The root of the worktree, from which the other paths are given.
    pub root: &'a Path,
    /// `None` outside git; `Some(None)` off a branch.
    pub branch: Option<Option<&'a str>>,
    /// The paths of the files that have uncommitted changes.
    pub dirty: &'a [String],
    /// Newest first.
    pub edits: &'a [Edits],
    /// Whether this branch holds a commit; `None` if the repository has no such commit.
    pub contains: &'a dyn Fn(&str) -> Option<bool>,
}

/// The artifacts and state fields that matter up to a change's phase, by how they stand.
#[derive(Debug, Default, Serialize)]
pub struct Fields {
    /// Those that exist or have their final value.
    pub completed: Vec<String>,
    /// Those that are still to be written or decided.
    pub pending: Vec<String>,
    /// Paths that lead to no file.
    pub broken: Vec<String>,
}

/// Where a change stands and what to do next, from its files and git.
#[derive(Debug, Serialize)]
pub struct Recovery {
    /// The name of the change.
    pub change: String,
    /// Which tool the change belongs to.
    pub source: Kind,
    /// The folder of the change, from its root.
    pub folder: String,
    /// Which phases the change goes through.
    pub workflow: Workflow,
    /// The phase that its state records.
    pub phase: Phase,
    /// The one thing to do next.
    pub action: Action,
    /// The action in words.
    pub instruction: String,
    /// The first unticked task of `tasks.md` or, during the build, of the plan.
    pub next_task: Option<String>,
    /// How many tasks of `tasks.md` are ticked or skipped.
    pub tasks_done: usize,
    /// How many tasks `tasks.md` has.
    pub tasks_total: usize,
    /// What is complete, pending and broken so far.
    pub fields: Fields,
    /// How verification ended: `pending`, `pass` or `fail`.
    pub verify_result: Option<String>,
    /// Whether the branch has been settled with the user: `pending` or `handled`.
    pub branch_status: Option<String>,
    /// The branch that it is bound to, if another is checked out.
    pub expected_branch: Option<String>,
    /// From the change's root.
    pub reload: Vec<String>,
    /// In a sub-agent build, the instructions to load again.
    pub dispatch_instructions: Option<String>,
    /// In a sub-agent build, how far the current task has got.
    pub checkpoint: Option<Checkpoint>,
    /// Why the checkpoint cannot be read, if it cannot.
    pub broken_checkpoint: Option<String>,
    /// Whether this branch holds the checkpoint's commit.
    pub commit_in_branch: Option<bool>,
    /// The uncommitted files, each with whose it is.
    pub dirty: Vec<Dirty>,
    /// What to settle before the action.
    pub warnings: Vec<String>,
    /// The one of `warnings` that is about the branch.
    #[serde(skip)]
    pub wrong_branch: Option<String>,
}

impl Recovery {
    /// Works out where `change` stands. `others` are the other active changes, which may own some
    /// of the uncommitted files.
    pub fn new(change: &Change, others: &[&Change], git: &Git) -> Self {
        let state = &change.state;
        let dispatches = state.phase == Phase::Build && state.is(Field::BuildMode, SUBAGENTS);
        let read = if dispatches {
            Checkpoint::read(change)
        } else {
            Ok(None)
        };
        let broken_checkpoint = read.as_ref().err().map(ToString::to_string);
        let (checkpoint, mut warnings) = (
            read.unwrap_or_default(),
            Vec::from_iter(broken_checkpoint.clone()),
        );
        let action = Action::of(change, checkpoint.as_ref());
        let (list, plan) = (change.tasks(), change.plan_tasks());

        let expected_branch = git.branch.and_then(|branch| state.other_branch(branch));
        let here = git.branch.flatten().unwrap_or("no branch");
        let wrong_branch = expected_branch.map(|bound| {
            format!(
                "Wrong branch: the change is bound to {bound}, but {here} is checked out. Ask the user before \
                 switching or working here."
            )
        });
        warnings.extend(wrong_branch.clone());
        let resumed = checkpoint.as_ref().filter(|checkpoint| checkpoint.matches);
        let commit = resumed
            .and_then(|checkpoint| checkpoint.commit.as_deref())
            .map(|id| (id, (git.contains)(id)));
        warnings.extend(commit.filter(|(_, held)| *held != Some(true)).map(|(id, held)| {
            let place = if held.is_some() { "is not in this branch" } else { "is not in this repository" };
            format!(
                "The checkpoint's commit {id} {place}. Find it and bring it in first; do not implement the task again."
            )
        }));
        warnings.extend(resumed.and_then(|checkpoint| checkpoint.doubt(state)));
        if state.phase > Phase::Build && action != Action::ArchiveDone {
            warnings.extend(tasks::first_open(&list).map(|task| {
                format!(
                    "The change is in {}, but \"{}\" is not ticked.",
                    state.phase, task.text
                )
            }));
        }

        Self {
            change: change.name().to_owned(),
            source: change.entry.kind,
            folder: change.entry.folder.clone(),
            workflow: state.workflow,
            phase: state.phase,
            action,
            instruction: match broken_checkpoint {
                Some(_) => {
                    "The checkpoint cannot be read, and its task may be under way. Mend it before dispatching anything."
                        .to_owned()
                }
                None => action.describe(change, checkpoint.as_ref()),
            },
            broken_checkpoint,
            next_task: tasks::first_open(&list)
                .or(tasks::first_open(&plan).filter(|_| state.phase == Phase::Build))
                .map(|task| task.text.clone()),
            tasks_done: list.iter().filter(|task| !task.is_open).count(),
            tasks_total: list.len(),
            fields: fields(change),
            verify_result: state.get(Field::VerifyResult).map(str::to_owned),
            branch_status: state.get(Field::BranchStatus).map(str::to_owned),
            expected_branch: expected_branch.map(str::to_owned),
            reload: if action == Action::ArchiveDone { Vec::new() } else { reload(change, checkpoint.as_ref()) },
            dispatch_instructions: dispatches.then(|| dispatch_instructions(change)),
            commit_in_branch: commit.map(|(_, held)| held == Some(true)),
            checkpoint,
            dirty: attribution::attribute(change, others, git),
            wrong_branch,
            warnings,
        }
    }
}

/// The fields that matter up to the change's phase. One is completed by its final value, not by having any.
fn fields(change: &Change) -> Fields {
    use Field::*;
    let state = &change.state;
    let (is_full, mut fields) = (state.workflow == Workflow::Full, Fields::default());
    let missing = change.missing_artifacts();
    for name in change.needed_artifacts() {
        // A change that was escalated to the full workflow writes its design in the design phase.
        let is_past = state.phase
            > if *name == "design.md" {
                Phase::Design
            } else {
                Phase::Open
            };
        match missing.contains(name) {
            false => fields.completed.push((*name).to_owned()),
            true if is_past => fields.broken.push(format!("{name} (missing or empty)")),
            true => fields.pending.push((*name).to_owned()),
        }
    }
    let due = [
        (HandoffContext, Phase::Design, false),
        (DesignDoc, Phase::Design, is_full),
        (
            Plan,
            Phase::Build,
            is_full && state.phase == Phase::Build && change.entry.kind != Kind::Ctx,
        ),
        (Isolation, Phase::Build, true),
        (BuildMode, Phase::Build, true),
        (
            SubagentDispatch,
            Phase::Build,
            state.is(BuildMode, SUBAGENTS),
        ),
        (TddMode, Phase::Build, is_full),
        (ReviewMode, Phase::Build, is_full),
        (VerifyMode, Phase::Verify, false),
        (
            VerifyResult,
            if state.is(VerifyResult, "fail") {
                Phase::Build
            } else {
                Phase::Verify
            },
            true,
        ),
        (VerificationReport, Phase::Verify, true),
        (BranchStatus, Phase::Verify, true),
        (ArchiveConfirmation, Phase::Archive, !change.is_done()),
        (Archived, Phase::Archive, true),
    ];
    for (field, _, is_needed) in due
        .into_iter()
        .filter(|(_, phase, _)| *phase <= state.phase)
    {
        match state.get(field) {
            None if is_needed => fields.pending.push(field.to_string()),
            None => {}
            Some(path) if field.shape() == Shape::Path && change.located(field).is_none() => fields
                .broken
                .push(format!("{field} ({path} is missing or empty)")),
            Some(value @ ("pending" | "fail" | "false")) => {
                fields.pending.push(format!("{field} ({value})"));
            }
            Some(_) if field.shape() == Shape::Path => fields.completed.push(field.to_string()),
            Some(value) => fields.completed.push(format!("{field} ({value})")),
        }
    }
    fields
}

fn reload(change: &Change, checkpoint: Option<&Checkpoint>) -> Vec<String> {
    let own = |names: &[&str]| {
        names
            .iter()
            .filter(|name| change.entry.artifact(name).is_some())
            .map(|name| format!("{}/{name}", change.entry.folder))
            .collect()
    };
    let named = |fields: &[Field]| {
        fields
            .iter()
            .filter_map(|field| change.located(*field))
            .collect()
    };
    let lists: Vec<Vec<String>> = match change.state.phase {
        Phase::Open => vec![
            own(&["proposal.md", "design.md", "tasks.md"]),
            change.spec_files(),
        ],
        Phase::Design => vec![
            Vec::from_iter(change.working_file(approach::SUMMARY)),
            change.handoff_files(),
            named(&[Field::DesignDoc]),
            own(&["proposal.md", "design.md"]),
        ],
        Phase::Build => vec![
            checkpoint
                .map(|checkpoint| checkpoint.file.clone())
                .into_iter()
                .collect(),
            named(if change.state.is(Field::VerifyResult, "fail") {
                &[Field::VerificationReport]
            } else {
                &[]
            }),
            own(&["tasks.md"]),
            named(&[Field::Plan, Field::DesignDoc]),
            own(&["proposal.md"]),
        ],
        Phase::Verify => vec![
            named(&[Field::VerificationReport, Field::DesignDoc]),
            own(&["proposal.md", "tasks.md"]),
            change.spec_files(),
        ],
        Phase::Archive => vec![named(&[Field::VerificationReport])],
    };
    let mut seen = std::collections::HashSet::new();
    lists
        .into_iter()
        .flatten()
        .filter(|path| seen.insert(path.clone()))
        .collect()
}

fn dispatch_instructions(change: &Change) -> String {
    let (file, skill) = match change.entry.kind {
        Kind::Ctx => ("ctx-change/SKILL.md", String::new()),
        _ => (
            "comet/reference/subagent-dispatch.md",
            format!(", and the {SUBAGENTS} skill"),
        ),
    };
    let mut places = [
        ".claude",
        ".agents",
        ".codex",
        ".gemini",
        ".opencode",
        ".cursor",
    ]
    .into_iter()
    .map(|agent| format!("{agent}/skills/{file}"));
    let found = places.find(|path| change.entry.root.has_file(path));
    format!(
        "{}{skill}",
        found.unwrap_or_else(|| format!("{file} among the agent's skills"))
    )
}
