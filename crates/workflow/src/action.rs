//! The one thing to do next, from recorded state alone.

use crate::state::SUBAGENTS;
use crate::{Change, Checkpoint, Field, Kind, Phase, Stage, approach, named, tasks};

named! {
    /// The one thing that an agent should do next to take a change further.
    Action, "an action" {
        /// Nothing is written yet, so clarify the goal and write the artifacts.
        OpenStart "open-start",
        /// Write the artifacts that are missing, and keep the others.
        OpenFinishArtifacts "open-finish-artifacts",
        /// Have the user confirm the proposal and the tasks.
        OpenConfirm "open-confirm",
        /// Sum up the artifacts as context for the design.
        DesignHandoff "design-handoff",
        /// Go on brainstorming, since the user has not confirmed an approach.
        DesignBrainstorm "design-brainstorm",
        /// Write the design document for the approach that the user confirmed.
        DesignWriteDoc "design-write-doc",
        /// Check the design document, and move on to the build.
        DesignAdvance "design-advance",
        /// Bring back `tasks.md`, which is missing or has no task.
        BuildRestoreTasks "build-restore-tasks",
        /// Bring back the plan that the build is paused for.
        BuildRestorePlan "build-restore-plan",
        /// Ask whether to go on with the paused plan, and for the choices still open.
        BuildAskResumePlan "build-ask-resume-plan",
        /// End the pause, since every choice is made.
        BuildClearPause "build-clear-pause",
        /// Ask whether to build on the current branch, on a new one or in a worktree.
        BuildChooseIsolation "build-choose-isolation",
        /// Ask how the tasks are to be carried out.
        BuildChooseMode "build-choose-mode",
        /// Ask whether tests are to be written first.
        BuildChooseTdd "build-choose-tdd",
        /// Ask how thoroughly the tasks are to be reviewed.
        BuildChooseReview "build-choose-review",
        /// Fix what the failed verification found.
        BuildFixVerify "build-fix-verify",
        /// Check that sub-agents can be dispatched here.
        BuildConfirmDispatch "build-confirm-dispatch",
        /// Take up the checkpoint's task at its recorded stage.
        BuildResumeCheckpoint "build-resume-checkpoint",
        /// Dispatch a sub-agent for the next task.
        BuildDispatch "build-dispatch",
        /// Do the first unticked task of `tasks.md`.
        BuildNextTask "build-next-task",
        /// Do the plan's first unticked task, since `tasks.md` has none left.
        BuildNextPlanTask "build-next-plan-task",
        /// See that the build passes, and move on to verification.
        BuildAdvance "build-advance",
        /// Verify the change and write a report.
        VerifyRun "verify-run",
        /// Settle the branch and move on to archiving, since verification passed.
        VerifyAdvance "verify-advance",
        /// Show the user why verification failed, and go back to the build.
        VerifyBackToBuild "verify-back-to-build",
        /// Ask the user to confirm archiving.
        ArchiveConfirm "archive-confirm",
        /// Finish the archiving that was confirmed or begun.
        ArchiveRun "archive-run",
        /// Nothing is left to do.
        ArchiveDone "archive-done",
    }
}

use Action::*;

const DISPATCHER: &str = "The main agent dispatches sub-agents and does not implement tasks itself. When a task is ticked, go on to the next without asking.";

impl Action {
    pub(crate) fn of(change: &Change, checkpoint: Option<&Checkpoint>) -> Self {
        let state = &change.state;
        match state.phase {
            _ if change.is_done() => ArchiveDone,
            Phase::Open => match change.missing_artifacts().len() {
                0 => OpenConfirm,
                n if n == change.needed_artifacts().len()
                    && change.entry.artifact("design.md").is_none()
                    && change.entry.artifact("tasks.md").is_none() =>
                {
                    OpenStart
                }
                _ => OpenFinishArtifacts,
            },
            Phase::Design => Self::in_design(change),
            Phase::Build => Self::in_build(change, checkpoint),
            Phase::Verify if state.is(Field::VerifyResult, "pass") => VerifyAdvance,
            Phase::Verify if state.is(Field::VerifyResult, "fail") => VerifyBackToBuild,
            Phase::Verify => VerifyRun,
            Phase::Archive
                if state.is(Field::ArchiveConfirmation, "confirmed")
                    || state.is(Field::Archived, "true")
                    || change.entry.in_archive =>
            {
                ArchiveRun
            }
            Phase::Archive => ArchiveConfirm,
        }
    }

    fn in_design(change: &Change) -> Self {
        let summary = change
            .working_file(approach::SUMMARY)
            .and_then(|path| change.entry.root.filled(&path));
        let recorded = change.state.get(Field::Approach);
        if change.located(Field::DesignDoc).is_some() {
            DesignAdvance
        } else if recorded.map_or_else(
            || summary.as_deref().is_some_and(approach::is_confirmed),
            |value| value == "confirmed",
        ) {
            DesignWriteDoc
        } else if summary.is_some() || !change.handoff_files().is_empty() {
            DesignBrainstorm
        } else {
            DesignHandoff
        }
    }

    fn in_build(change: &Change, checkpoint: Option<&Checkpoint>) -> Self {
        let (state, list) = (&change.state, change.tasks());
        let (is_paused, has_open) = (
            state.get(Field::BuildPause).is_some(),
            tasks::first_open(&list).is_some(),
        );
        let dispatches = has_open && state.is(Field::BuildMode, SUBAGENTS);
        match state.unmade_choices().first() {
            _ if list.is_empty() => BuildRestoreTasks,
            _ if is_paused && change.located(Field::Plan).is_none() => BuildRestorePlan,
            Some(_) if is_paused => BuildAskResumePlan,
            None if is_paused => BuildClearPause,
            Some(Field::Isolation) => BuildChooseIsolation,
            Some(Field::BuildMode) => BuildChooseMode,
            Some(Field::TddMode) => BuildChooseTdd,
            Some(_) => BuildChooseReview,
            None if state.is(Field::VerifyResult, "fail") => BuildFixVerify,
            None if dispatches && state.get(Field::SubagentDispatch).is_none() => {
                BuildConfirmDispatch
            }
            None if dispatches && checkpoint.is_some_and(|checkpoint| checkpoint.matches) => {
                BuildResumeCheckpoint
            }
            None if dispatches => BuildDispatch,
            None if has_open => BuildNextTask,
            None if tasks::first_open(&change.plan_tasks()).is_some() => BuildNextPlanTask,
            None => BuildAdvance,
        }
    }

    /// The action as an instruction.
    pub(crate) fn describe(self, change: &Change, checkpoint: Option<&Checkpoint>) -> String {
        let (name, is_ours) = (change.name(), change.entry.kind == Kind::Ctx);
        let run = |event: &str| {
            if is_ours {
                format!("run {}", crate::suggestion("transition", name, event))
            } else {
                format!("make Comet's {event} transition")
            }
        };
        let set = |field: Field, value: &str| {
            if is_ours {
                let arguments = format!("{field} {value}");
                format!("run {}", crate::suggestion("set", name, &arguments))
            } else {
                format!("set {field} to {value} with Comet")
            }
        };
        let choose = |field: Field| match field.shape() {
            crate::state::Shape::OneOf(choices) => {
                format!(
                    "Ask the user to choose {field} ({}), then {}.",
                    choices.join(", "),
                    set(field, "CHOICE")
                )
            }
            _ => String::new(),
        };
        let stage = checkpoint
            .and_then(|checkpoint| checkpoint.stage)
            .unwrap_or(Stage::Implementing);
        match self {
            OpenStart => format!("Clarify the goal with the user, then write {} in {}/.", change.needed_artifacts().join(", "), change.entry.folder),
            OpenFinishArtifacts => format!("Keep what is written, and write what is missing: {}.", change.missing_artifacts().join(", ")),
            OpenConfirm => format!("Have the user confirm the proposal and tasks, then {}.", run("open-complete")),
            DesignHandoff if is_ours => format!("Sum up the artifacts in {}/handoff/design-context.md, then brainstorm an approach with the user.", change.entry.folder),
            DesignHandoff => "Generate Comet's design handoff, then brainstorm an approach with the user.".to_owned(),
            DesignBrainstorm => "The user has not confirmed an approach. Go back to brainstorming, keep brainstorm-summary.md up to date, and write no design document yet.".to_owned(),
            DesignWriteDoc => format!("The user has confirmed the approach. Write the design document from brainstorm-summary.md without brainstorming again, then {}.", set(Field::DesignDoc, "PATH")),
            DesignAdvance => format!("The design document exists. Check it against the handoff, then {}.", run("design-complete")),
            BuildRestoreTasks => "tasks.md is missing or has no task. Restore it from git or from the plan before building.".to_owned(),
            BuildRestorePlan => format!("The build is paused for a plan that is not there. Restore or write it, then {}.", set(Field::Plan, "PATH")),
            BuildAskResumePlan => {
                let open: Vec<_> = change.state.unmade_choices().into_iter().map(Field::name).collect();
                format!("The plan is ready and the build is paused. Keep the plan. Ask the user whether to go on, and to choose {}.", open.join(", "))
            }
            BuildClearPause => format!("Every choice is made, so {} and go on with the next task.", set(Field::BuildPause, "null")),
            BuildChooseIsolation => format!("{} Go to the branch or worktree first: the change is bound to where that is set.", choose(Field::Isolation)),
            BuildChooseMode => choose(Field::BuildMode),
            BuildChooseTdd => choose(Field::TddMode),
            BuildChooseReview => choose(Field::ReviewMode),
            BuildFixVerify => {
                let resumed = checkpoint.filter(|checkpoint| checkpoint.matches).map(|_| format!(" Resume the checkpoint's task at stage {stage}."));
                let rule = change.state.is(Field::BuildMode, SUBAGENTS).then(|| format!(" {DISPATCHER}"));
                format!("Verification failed. Fix what its report found, then {}.{}{}", run("build-complete"), resumed.unwrap_or_default(), rule.unwrap_or_default())
            }
            BuildConfirmDispatch => format!("Check that sub-agents can be dispatched here, then {}; if not, ask the user for another build_mode.", set(Field::SubagentDispatch, "confirmed")),
            BuildResumeCheckpoint if stage == Stage::Blocked => format!("The checkpoint's task is blocked. Show the user its open feedback, and ask how to go on. {DISPATCHER}"),
            BuildResumeCheckpoint if stage == Stage::Done => format!("The checkpoint's task is done but not ticked. Check its commit, then tick it. {DISPATCHER}"),
            BuildResumeCheckpoint => format!("Resume the checkpoint's task at stage {stage}, keeping its round and the reviews it has passed. {DISPATCHER}"),
            BuildDispatch => format!("Unless git shows the next task done already, start a fresh checkpoint and dispatch an implementer for it. {DISPATCHER}"),
            BuildNextTask => "Do the next task, test it, and tick it in tasks.md.".to_owned(),
            BuildNextPlanTask => "tasks.md is all ticked, but the plan is not. Do its next task, or tick it if git shows it done.".to_owned(),
            BuildAdvance => format!("Every task is ticked. See that the build passes, then {}.", run("build-complete")),
            VerifyRun => format!("Verify the change and write a report, {}, then {}, or verify-fail.", set(Field::VerificationReport, "PATH"), run("verify-pass")),
            VerifyAdvance => format!("Verification passed. Settle the branch with the user if its status is pending, then {}.", run("verify-pass")),
            VerifyBackToBuild => format!("Verification failed. Show the user why, then {} to go back to build.", run("verify-fail")),
            ArchiveConfirm => format!("Ask the user to confirm archiving, then {}.", run("archive-confirm")),
            ArchiveRun if is_ours => format!("Archiving is confirmed but not finished: {}.", run("archived")),
            ArchiveRun => "Archiving is confirmed but not finished: it needs both the archived flag and the archive folder. Run Comet's archive step.".to_owned(),
            ArchiveDone => match change.abandoned_for() {
                Some(reason) => format!("Nothing: the change was abandoned ({reason})."),
                None => "Nothing: the change is archived.".to_owned(),
            },
        }
    }
}
