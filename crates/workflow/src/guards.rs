//! The transitions between phases: what each needs, and what it does.

use jiff::civil::Date;

use crate::state::SUBAGENTS;
use crate::{Change, Field, Phase, State, Workflow, named, tasks};

named! {
    /// A transition that is asked of a change. Each belongs to one phase.
    Event, "a transition" {
        /// Leaves the open phase, for design in a full workflow and otherwise for the build.
        OpenComplete "open-complete",
        /// Moves from design to the build, once there is a design document.
        DesignComplete "design-complete",
        /// Moves from the build to verification, once every task is ticked.
        BuildComplete "build-complete",
        /// Records a passed verification and moves on to the archive phase.
        VerifyPass "verify-pass",
        /// Records a failed verification and goes back to the build.
        VerifyFail "verify-fail",
        /// Records that the user has agreed to archive the change.
        ArchiveConfirm "archive-confirm",
        /// Marks the change as archived and moves its folder.
        Archived "archived",
        /// Goes back to verification from the archive phase, before the change is archived.
        ArchiveReopen "archive-reopen",
        /// Turns a hotfix or tweak into a full workflow, starting again at design.
        PresetEscalate "preset-escalate",
    }
}

impl Change {
    /// The needed artifacts that are absent or blank. A task list with no task is blank.
    pub(crate) fn missing_artifacts(&self) -> Vec<&'static str> {
        let is_missing = |name: &&str| {
            if *name == "tasks.md" {
                self.tasks().is_empty()
            } else {
                self.entry.artifact(name).is_none()
            }
        };
        self.needed_artifacts()
            .iter()
            .copied()
            .filter(is_missing)
            .collect()
    }

    fn lacks_file(&self, field: Field) -> Option<String> {
        self.located(field)
            .is_none()
            .then(|| match self.state.get(field) {
                Some(path) => format!("the file {path} ({field}), which is missing or empty"),
                None => format!("{field}, set to the path of its file"),
            })
    }

    /// What keeps the work from counting as built.
    fn unfinished(&self, branch: Option<&str>) -> Vec<String> {
        let unticked = |list: Vec<tasks::Task>, file: &str| {
            let open = list.iter().filter(|task| task.is_open).count();
            tasks::first_open(&list).map(|first| {
                format!(
                    "{} ticked in {file}, from \"{}\" on",
                    ctx_text::count(open, "more task"),
                    first.text
                )
            })
        };
        let needs = [
            self.tasks()
                .is_empty()
                .then(|| "a task in tasks.md".to_owned()),
            unticked(self.tasks(), "tasks.md"),
            unticked(self.plan_tasks(), "the plan"),
            self.state
                .other_branch(branch)
                .map(|bound| { let rebind = crate::suggestion("set", self.name(), "isolation current"); format!("the branch {bound}, to which it is bound; if that has been merged into this one, run {rebind}") }),
        ];
        needs.into_iter().flatten().collect()
    }
}

impl Event {
    pub(crate) fn phase(self) -> Phase {
        match self {
            Self::OpenComplete => Phase::Open,
            Self::DesignComplete => Phase::Design,
            Self::BuildComplete | Self::PresetEscalate => Phase::Build,
            Self::VerifyPass | Self::VerifyFail => Phase::Verify,
            Self::ArchiveConfirm | Self::Archived | Self::ArchiveReopen => Phase::Archive,
        }
    }

    /// Everything that it needs and `change` lacks.
    pub(crate) fn lacks(self, change: &Change, branch: Option<&str>) -> Vec<String> {
        let state = &change.state;
        let unless = |holds: bool, need: &str| (!holds).then(|| need.to_owned());
        let passed = unless(
            state.is(Field::VerifyResult, "pass"),
            "a passed verification",
        );
        let unarchived = unless(
            !state.is(Field::Archived, "true"),
            "a change that is not archived",
        );
        let needs = match self {
            Self::OpenComplete => change
                .missing_artifacts()
                .into_iter()
                .map(|name| {
                    Some(format!(
                        "{}/{name}{}",
                        change.entry.folder,
                        if name == "tasks.md" {
                            " with a `- [ ]` task"
                        } else {
                            ""
                        }
                    ))
                })
                .collect(),
            Self::DesignComplete => vec![
                change.lacks_file(Field::DesignDoc),
                unless(
                    !state.is(Field::Approach, "pending"),
                    "an approach that the user has confirmed",
                ),
            ],
            Self::BuildComplete => {
                let is_direct =
                    state.workflow == Workflow::Full && state.is(Field::BuildMode, "direct");
                let mut needs: Vec<_> = state
                    .unmade_choices()
                    .iter()
                    .map(|field| Some(field.to_string()))
                    .collect();
                needs.push(unless(
                    !is_direct || state.is(Field::DirectOverride, "true"),
                    "direct_override, since a full workflow is built directly",
                ));
                needs.push(unless(
                    !state.is(Field::BuildMode, SUBAGENTS)
                        || state.get(Field::SubagentDispatch).is_some(),
                    "subagent_dispatch confirmed",
                ));
                needs
                    .into_iter()
                    .chain(change.unfinished(branch).into_iter().map(Some))
                    .collect()
            }
            Self::VerifyPass => change
                .unfinished(branch)
                .into_iter()
                .map(Some)
                .chain([change.lacks_file(Field::VerificationReport)])
                .collect(),
            Self::VerifyFail => Vec::new(),
            Self::ArchiveConfirm => vec![passed, unarchived],
            Self::Archived => vec![
                passed,
                unless(
                    state.is(Field::ArchiveConfirmation, "confirmed"),
                    "the user's confirmation (archive-confirm)",
                ),
            ],
            Self::ArchiveReopen => vec![unarchived],
            Self::PresetEscalate => vec![unless(
                state.workflow != Workflow::Full,
                "a hotfix or tweak",
            )],
        };
        needs.into_iter().flatten().collect()
    }

    pub(crate) fn apply(self, state: &mut State, today: Date) {
        use Field::*;
        state.phase = match self {
            Self::OpenComplete if state.workflow == Workflow::Full => Phase::Design,
            Self::PresetEscalate => Phase::Design,
            Self::OpenComplete | Self::DesignComplete | Self::VerifyFail => Phase::Build,
            Self::BuildComplete | Self::ArchiveReopen => Phase::Verify,
            Self::VerifyPass | Self::ArchiveConfirm | Self::Archived => Phase::Archive,
        };
        match self {
            Self::OpenComplete | Self::DesignComplete => {}
            Self::BuildComplete => {
                state.clear(if state.is(VerifyResult, "fail") {
                    &[BuildPause]
                } else {
                    &[BuildPause, VerificationReport]
                });
                state.set([(VerifyResult, "pending")]);
            }
            Self::VerifyPass => state.set([
                (VerifyResult, "pass"),
                (VerifyFailures, "0"),
                (VerifiedAt, &today.to_string()),
                (ArchiveConfirmation, "pending"),
            ]),
            Self::VerifyFail => {
                let failures = state
                    .get(VerifyFailures)
                    .and_then(|n| n.parse::<u32>().ok())
                    .unwrap_or(0)
                    .saturating_add(1);
                state.set([
                    (VerifyResult, "fail"),
                    (VerifyFailures, &*failures.to_string()),
                ]);
            }
            Self::ArchiveConfirm => state.set([(ArchiveConfirmation, "confirmed")]),
            Self::Archived => state.set([(Archived, "true")]),
            Self::ArchiveReopen => {
                state.clear(&[VerifiedAt, ArchiveConfirmation]);
                state.set([(VerifyResult, "pending"), (VerifyFailures, "0")]);
            }
            Self::PresetEscalate => {
                state.workflow = Workflow::Full;
                state.clear(&[
                    Approach,
                    DesignDoc,
                    VerifyMode,
                    BuildPause,
                    Isolation,
                    BoundBranch,
                    BuildMode,
                    DirectOverride,
                    SubagentDispatch,
                    TddMode,
                    ReviewMode,
                ]);
            }
        }
    }
}
