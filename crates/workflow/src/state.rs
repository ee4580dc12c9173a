//! The recorded state of a change, whichever file it comes from.

use std::collections::BTreeMap;

use ctx_files::Fault;
use ctx_text::Complaint;
use ctx_text::markdown::same_title;

use crate::named;

named! {
    /// Where a change is in its life. The phases are declared in their order.
    Phase, "a phase" {
        /// The proposal and the tasks are being written.
        Open "open",
        /// An approach is being agreed with the user and written down.
        Design "design",
        /// The tasks are being carried out.
        Build "build",
        /// The result is being checked against the artifacts.
        Verify "verify",
        /// The change has passed verification, and is archived or about to be.
        Archive "archive",
    }
}
named! {
    /// How much process a change goes through.
    Workflow, "a workflow" {
        /// Every phase, with a design document and each build choice put to the user.
        Full "full",
        /// A bug fix, which skips design and is built directly.
        Hotfix "hotfix",
        /// A small adjustment, which skips design and is built directly.
        Tweak "tweak",
    }
}
named! {
    /// A key of a change's state, other than its phase and its workflow.
    Field, "a field" {
        /// Whether the user has confirmed the approach: `pending` or `confirmed`.
        Approach "approach",
        /// The path of the file that hands the design phase its context.
        HandoffContext "handoff_context",
        /// The path of the design document.
        DesignDoc "design_doc",
        /// The path of the implementation plan.
        Plan "plan",
        /// Set to `plan-ready` while the build waits for the user's word on the plan.
        BuildPause "build_pause",
        /// Where the change is built: `current`, `branch` or `worktree`.
        Isolation "isolation",
        /// The branch that was checked out when the isolation was chosen.
        BoundBranch "bound_branch",
        /// How the tasks are carried out, such as `direct` or by sub-agents.
        BuildMode "build_mode",
        /// Whether a full workflow may be built directly.
        DirectOverride "direct_override",
        /// Set to `confirmed` once it is known that sub-agents can be dispatched.
        SubagentDispatch "subagent_dispatch",
        /// Whether tests are written first: `tdd` or `direct`.
        TddMode "tdd_mode",
        /// How closely tasks are reviewed: `off`, `standard` or `thorough`.
        ReviewMode "review_mode",
        /// How much is verified: `light` or `full`.
        VerifyMode "verify_mode",
        /// How verification ended: `pending`, `pass` or `fail`.
        VerifyResult "verify_result",
        /// How many times in a row verification has failed.
        VerifyFailures "verify_failures",
        /// The path of the verification's report.
        VerificationReport "verification_report",
        /// The day on which verification passed.
        VerifiedAt "verified_at",
        /// Whether the branch has been settled with the user: `pending` or `handled`.
        BranchStatus "branch_status",
        /// Whether the user has agreed to archiving: `pending` or `confirmed`.
        ArchiveConfirmation "archive_confirmation",
        /// Whether the change has been marked as archived.
        Archived "archived",
        /// The commit that was checked out when the change was started.
        BaseRef "base_ref",
        /// The day on which the change was started.
        CreatedAt "created_at",
    }
}

pub(crate) const SUBAGENTS: &str = "subagent-driven-development";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    OneOf(&'static [&'static str]),
    Flag,
    Count,
    /// From the project's root.
    Path,
    Text,
}

impl Field {
    pub(crate) fn shape(self) -> Shape {
        match self {
            Self::Approach | Self::ArchiveConfirmation => Shape::OneOf(&["pending", "confirmed"]),
            Self::BuildPause => Shape::OneOf(&["plan-ready"]),
            Self::Isolation => Shape::OneOf(&["current", "branch", "worktree"]),
            Self::BuildMode => {
                Shape::OneOf(&[SUBAGENTS, "executing-plans", "direct", "autonomous"])
            }
            Self::SubagentDispatch => Shape::OneOf(&["confirmed"]),
            Self::TddMode => Shape::OneOf(&["tdd", "direct"]),
            Self::ReviewMode => Shape::OneOf(&["off", "standard", "thorough"]),
            Self::VerifyMode => Shape::OneOf(&["light", "full"]),
            Self::VerifyResult => Shape::OneOf(&["pending", "pass", "fail"]),
            Self::BranchStatus => Shape::OneOf(&["pending", "handled"]),
            Self::DirectOverride | Self::Archived => Shape::Flag,
            Self::VerifyFailures => Shape::Count,
            Self::HandoffContext | Self::DesignDoc | Self::Plan | Self::VerificationReport => {
                Shape::Path
            }
            Self::BoundBranch | Self::VerifiedAt | Self::BaseRef | Self::CreatedAt => Shape::Text,
        }
    }

    /// `text` in its usual spelling, or why this field cannot hold it.
    pub(crate) fn normal(self, text: &str) -> Result<String, Complaint> {
        let shown = || ctx_text::brief(text, 80);
        match self.shape() {
            Shape::OneOf(choices) => {
                // A YAML 1.1 writer turns `off` into `false`.
                let text = if self == Self::ReviewMode && same_title(text, "false") {
                    "off"
                } else {
                    text
                };
                let found = choices.iter().find(|choice| same_title(choice, text));
                found.map(|choice| (*choice).to_owned()).ok_or_else(|| {
                    Complaint::new(format!("`{self}` cannot be `{}`", shown()))
                        .hint(format!("choose from {}", choices.join(", ")))
                })
            }
            Shape::Flag => ctx_files::fields::flag(text)
                .map(|flag| flag.to_string())
                .map_err(|cause| format!("`{self}`: {cause}").into()),
            Shape::Count => text
                .parse::<u32>()
                .map(|n| n.to_string())
                .map_err(|_| format!("`{self}` must be a number, not `{}`", shown()).into()),
            Shape::Path => {
                let path = text.replace('\\', "/");
                let is_outside = path.starts_with(['/', '~'])
                    || path.get(1..2) == Some(":")
                    || path.split('/').any(|part| part == "..");
                let path = Some(path.trim_start_matches("./").to_owned()).filter(|_| !is_outside);
                path.ok_or_else(|| {
                    format!("`{self}` must be a path from the project's root, without `..`; `{}` is not", shown()).into()
                })
            }
            Shape::Text => Ok(text.to_owned()),
        }
    }
}

/// What a change's state file records, with every value checked and in its usual spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// Which phases the change goes through.
    pub workflow: Workflow,
    /// The phase that the change is in.
    pub phase: Phase,
    /// Each value has passed [`Field::normal`].
    values: BTreeMap<Field, String>,
}

impl State {
    pub(crate) fn new(workflow: Workflow) -> Self {
        let mut state = Self {
            workflow,
            phase: Phase::Open,
            values: BTreeMap::new(),
        };
        state.set([
            (Field::VerifyResult, "pending"),
            (Field::BranchStatus, "pending"),
            (Field::Archived, "false"),
        ]);
        match workflow {
            Workflow::Full => state.set([(Field::ReviewMode, "standard")]),
            _ => state.set([
                (Field::BuildMode, "direct"),
                (Field::TddMode, "direct"),
                (Field::ReviewMode, "off"),
                (Field::VerifyMode, "light"),
            ]),
        }
        state
    }

    /// `value` gives the text and line of a key.
    pub(crate) fn read(
        value: impl Fn(&str) -> Result<Option<(String, usize)>, Fault>,
    ) -> Result<Self, Fault> {
        fn required<T: std::str::FromStr<Err = crate::Error>>(
            key: &str,
            found: Option<(String, usize)>,
        ) -> Result<T, Fault> {
            let (text, line) = found.ok_or_else(|| Fault::new(1, format!("`{key}` is missing")))?;
            text.parse()
                .map_err(|error: crate::Error| Fault::new(line, error.to_string()))
        }
        let mut state = Self {
            phase: required("phase", value("phase")?)?,
            workflow: required("workflow", value("workflow")?)?,
            values: BTreeMap::new(),
        };
        for field in Field::ALL {
            if let Some((text, line)) = value(field.name())?.filter(|(text, _)| !is_null(text)) {
                state.values.insert(
                    *field,
                    field
                        .normal(&text)
                        .map_err(|cause| Fault::new(line, cause.to_string()))?,
                );
            }
        }
        Ok(state)
    }

    /// The value of `field`, unless it is absent or null.
    pub fn get(&self, field: Field) -> Option<&str> {
        self.values.get(&field).map(String::as_str)
    }

    pub(crate) fn is(&self, field: Field, value: &str) -> bool {
        self.get(field) == Some(value)
    }

    pub(crate) fn set<'a>(&mut self, values: impl IntoIterator<Item = (Field, &'a str)>) {
        self.values.extend(
            values
                .into_iter()
                .map(|(field, value)| (field, value.to_owned())),
        );
    }

    pub(crate) fn clear(&mut self, fields: &[Field]) {
        self.values.retain(|field, _| !fields.contains(field));
    }

    /// The choices that a build needs and that have not been made, in the order in which they are asked.
    pub(crate) fn unmade_choices(&self) -> Vec<Field> {
        let needed = [
            Field::Isolation,
            Field::BuildMode,
            Field::TddMode,
            Field::ReviewMode,
        ];
        let needed = &needed[..if self.workflow == Workflow::Full {
            4
        } else {
            2
        }];
        needed
            .iter()
            .copied()
            .filter(|field| self.get(*field).is_none())
            .collect()
    }

    /// The branch that it is bound to, if that is not `branch`.
    pub(crate) fn other_branch(&self, branch: Option<&str>) -> Option<&str> {
        self.get(Field::BoundBranch).filter(|bound| {
            Some(*bound) != branch && matches!(self.phase, Phase::Build | Phase::Verify)
        })
    }
}

pub(crate) fn is_null(text: &str) -> bool {
    ["", "null", "none"]
        .iter()
        .any(|null| text.trim().eq_ignore_ascii_case(null))
}
