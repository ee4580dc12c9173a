//! How far a sub-agent build has got with its current task.

use ctx_files::Fault;
use ctx_store::Problem;
use serde::{Deserialize, Serialize};

use crate::labels::{Label, Labels};
use crate::{Change, Field, Kind, State, named, native, tasks};

named! {
    /// The step that one task of a sub-agent build has reached.
    Stage, "a stage" {
        /// A sub-agent is writing the tests and the code.
        Implementing "implementing",
        /// The implementation is being reviewed.
        TaskReview "task-review",
        /// The task has passed review and waits to be ticked.
        Checkoff "checkoff",
        /// The work on the task is complete.
        Done "done",
        /// The task cannot go on until the user decides something.
        Blocked "blocked",
        /// In older files, the task is being reviewed against its specification.
        SpecReview "spec-review",
        /// In older files, the task is being reviewed for the quality of its code.
        QualityReview "quality-review",
        /// In older files, the whole change is being reviewed.
        FinalReview "final-review",
        /// In older files, what the final review found is being fixed.
        FinalFix "final-fix",
    }
}

/// How far a sub-agent build has got with one task, whichever file recorded that.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Checkpoint {
    /// From the root.
    pub file: String,
    /// As the task list or the plan words it, or by id.
    pub task: Option<String>,
    /// The step that the task has reached, if the file names one that is known.
    pub stage: Option<Stage>,
    /// The id of the commit that implements the task.
    pub commit: Option<String>,
    /// The files that the task has changed.
    pub files: Vec<String>,
    /// The evidence that the test failed before the task was implemented.
    pub red: Option<String>,
    /// The evidence that the test passed afterwards.
    pub green: Option<String>,
    /// The lines of evidence in Comet's `coordination.json`.
    pub evidence: Vec<String>,
    /// The reviews that need not be repeated.
    pub reviews_passed: Vec<String>,
    /// Reviewers' feedback that is still open.
    pub unresolved: Vec<String>,
    /// How many rounds of review and repair the task has had.
    pub round: u32,
    /// It is of the first unticked task.
    pub matches: bool,
}

fn commit_in(text: &str) -> Option<String> {
    let is_id = |word: &&str| {
        (7..=64).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    // The last of a range or list is the newest, but one in brackets is only a remark.
    let last = |text: &str| {
        text.split(|c: char| !c.is_ascii_alphanumeric())
            .rfind(is_id)
            .map(str::to_owned)
    };
    last(
        &text
            .split(['(', ')'])
            .step_by(2)
            .collect::<Vec<_>>()
            .join(" "),
    )
    .or_else(|| last(text))
}

/// The longest run of words at the start of `text` that is a stage.
fn stage_in(text: &str) -> Option<Stage> {
    let words: Vec<_> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(2)
        .collect();
    let known = (1..=words.len())
        .rev()
        .find_map(|length| words[..length].join("-").parse().ok());
    known.or_else(|| {
        words
            .iter()
            .any(|word| word.to_lowercase().starts_with("review"))
            .then_some(Stage::TaskReview)
    })
}

/// The checkpoint that Comet validates. It is the truth, and its Markdown is generated.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Coordination {
    task_ids: Vec<String>,
    revision: String,
    stage: String,
    #[serde(default)]
    evidence: Vec<String>,
    #[serde(default)]
    unresolved: Vec<String>,
    #[serde(default)]
    review_rounds: u32,
}

impl Checkpoint {
    pub(crate) fn read(change: &Change) -> Result<Option<Self>, Problem> {
        let root = &change.entry.root;
        let at = |file: &str, fault| Problem::at(root.0.join(file), fault);
        let text = |file: &str| root.filled(file).unwrap_or_default();
        if change.entry.kind == Kind::Ctx
            && let Some(own) = native::checkpoint(&text(&change.state_file))
                .map_err(|fault| at(&change.state_file, fault))?
        {
            let matches = own
                .task
                .as_ref()
                .is_some_and(|task| tasks::is_next(&change.tasks(), task));
            return Ok(Some(Self {
                file: change.state_file.clone(),
                matches,
                ..own
            }));
        }
        if let Some(file) = change.working_file("coordination.json") {
            let record = serde_json::from_str(&text(&file))
                .map_err(|error| at(&file, Fault::new(error.line().max(1), error.to_string())))?;
            return Ok(Some(Self {
                file,
                ..Self::coordinated(record, change)
            }));
        }
        let Some(file) = change.working_file("subagent-progress.md") else {
            return Ok(None);
        };
        let mut blocks: Vec<_> = Labels::of_each_task(&text(&file))
            .iter()
            .map(|labels| Self::free_form(labels, change))
            .collect();
        let current = blocks
            .iter()
            .rposition(|block| block.matches)
            .or(blocks.len().checked_sub(1));
        Ok(Some(Self {
            file,
            ..current.map(|n| blocks.swap_remove(n)).unwrap_or_default()
        }))
    }

    /// What does not add up in it.
    pub(crate) fn doubt(&self, state: &State) -> Option<String> {
        let allowed = match state.get(Field::ReviewMode) {
            Some("off") => 0,
            Some("standard") => 1,
            _ => 2,
        };
        // The stages of older files allowed three rounds.
        let is_reviewed = matches!(self.stage, Some(Stage::Implementing | Stage::TaskReview));
        match self.stage {
            None => Some("The checkpoint names no stage that is known. Read it before going on.".to_owned()),
            Some(Stage::Done) if !self.unresolved.is_empty() => Some("The checkpoint is done, but has open feedback. Settle that before ticking its task.".to_owned()),
            _ => (is_reviewed && self.round > allowed && !self.unresolved.is_empty()).then(|| {
                format!("The checkpoint is in round {}, and review_mode allows {allowed}. Mark it blocked and ask the user.", self.round)
            }),
        }
    }

    fn coordinated(record: Coordination, change: &Change) -> Self {
        let list = change.tasks();
        let by_id = |id: &String| list.iter().find(|task| task.id.as_ref() == Some(id));
        let is_next = tasks::first_open(&list)
            .and_then(|next| next.id.as_ref())
            .is_some_and(|id| record.task_ids.contains(id));
        let is_fresh = tasks::has_revision(
            &change.entry.artifact("tasks.md").unwrap_or_default(),
            &record.revision,
        );
        Self {
            matches: is_next && is_fresh && record.task_ids.iter().all(|id| by_id(id).is_some()),
            task: Some(
                record
                    .task_ids
                    .iter()
                    .map(|id| by_id(id).map_or(id.as_str(), |task| &task.text))
                    .collect::<Vec<_>>()
                    .join("; "),
            ),
            stage: record.stage.parse().ok(),
            commit: record
                .evidence
                .iter()
                .rev()
                .find_map(|line| commit_in(line)),
            evidence: record.evidence,
            unresolved: record.unresolved,
            round: record.review_rounds,
            ..Self::default()
        }
    }

    fn free_form(labels: &Labels, change: &Change) -> Self {
        let (listed, planned) = (labels.all(Label::Listed), labels.all(Label::Planned));
        let is_next = |list: Vec<tasks::Task>, names: &[String]| {
            names.iter().any(|name| tasks::is_next(&list, name))
        };
        let round = |text: String| {
            text.split(|c: char| !c.is_ascii_digit())
                .find(|digits| !digits.is_empty())?
                .parse()
                .ok()
        };
        let files = labels.all(Label::Files).join(",");
        Self {
            matches: if listed.is_empty() {
                is_next(change.tasks(), &planned) || is_next(change.plan_tasks(), &planned)
            } else {
                is_next(change.tasks(), &listed)
            },
            task: labels.one(Label::Listed).or(labels.one(Label::Planned)),
            stage: labels.one(Label::Stage).and_then(|text| stage_in(&text)),
            commit: labels.one(Label::Commit).and_then(|text| commit_in(&text)),
            files: files
                .split([',', '`', ' '])
                .filter(|word| word.contains(['/', '.']))
                .map(str::to_owned)
                .collect(),
            red: labels.one(Label::Red),
            green: labels.one(Label::Green),
            reviews_passed: labels.all(Label::Passed),
            unresolved: labels.all(Label::Unresolved),
            round: labels.one(Label::Round).and_then(round).unwrap_or(0),
            ..Self::default()
        }
    }
}
