//! The recorded state of a change, whichever file it comes from.

use std::collections::BTreeMap;

use ctx_text::Fault;
use ctx_text::markdown::same_title;

use crate::named;

named! { Phase, "a phase" { Open "open", Design "design", Build "build", Verify "verify", Archive "archive", } }
named! { Workflow, "a workflow" { Full "full", Hotfix "hotfix", Tweak "tweak", } }
named! {
    /// Everything else that a state may hold.
    Field, "a field" {
        Approach "approach",
        HandoffContext "handoff_context",
        DesignDoc "design_doc",
        Plan "plan",
        BuildPause "build_pause",
        Isolation "isolation",
        BoundBranch "bound_branch",
        BuildMode "build_mode",
        DirectOverride "direct_override",
        SubagentDispatch "subagent_dispatch",
        TddMode "tdd_mode",
        ReviewMode "review_mode",
        VerifyMode "verify_mode",
        VerifyResult "verify_result",
        VerifyFailures "verify_failures",
        VerificationReport "verification_report",
        VerifiedAt "verified_at",
        BranchStatus "branch_status",
        ArchiveConfirmation "archive_confirmation",
        Archived "archived",
        BaseRef "base_ref",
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
    pub(crate) fn normal(self, text: &str) -> Result<String, String> {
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
                    format!(
                        "`{self}` cannot be `{}`; choose from {}",
                        shown(),
                        choices.join(", ")
                    )
                })
            }
            Shape::Flag => ctx_text::fields::flag(text)
                .map(|flag| flag.to_string())
                .map_err(|cause| format!("`{self}`: {cause}")),
            Shape::Count => text
                .parse::<u32>()
                .map(|n| n.to_string())
                .map_err(|_| format!("`{self}` must be a number, not `{}`", shown())),
            Shape::Path => {
                let path = text.replace('\\', "/");
                let is_outside = path.starts_with(['/', '~'])
                    || path.get(1..2) == Some(":")
                    || path.split('/').any(|part| part == "..");
                let path = Some(path.trim_start_matches("./").to_owned()).filter(|_| !is_outside);
                path.ok_or_else(|| {
                    format!("`{self}` must be a path from the project's root, without `..`; `{}` is not", shown())
                })
            }
            Shape::Text => Ok(text.to_owned()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub workflow: Workflow,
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
                        .map_err(|cause| Fault::new(line, cause))?,
                );
            }
        }
        Ok(state)
    }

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
    pub fn other_branch(&self, branch: Option<&str>) -> Option<&str> {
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
