//! How far a sub-agent build has got with its current task.

use ctx_store::Problem;
use ctx_text::Fault;
use ctx_text::markdown::{heading, labelled, list_item, live_lines, same_title};
use serde::{Deserialize, Serialize};

use crate::{Change, Kind, named, native, tasks};

named! {
    Stage, "a stage" {
        Implementing "implementing",
        TaskReview "task-review",
        Checkoff "checkoff",
        Done "done",
        Blocked "blocked",
        SpecReview "spec-review",
        QualityReview "quality-review",
        FinalReview "final-review",
        FinalFix "final-fix",
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Checkpoint {
    /// From the root.
    pub file: String,
    /// As the task list or the plan words it, or by id.
    pub task: Option<String>,
    pub stage: Option<Stage>,
    pub commit: Option<String>,
    pub files: Vec<String>,
    pub red: Option<String>,
    pub green: Option<String>,
    pub evidence: Vec<String>,
    pub reviews_passed: Vec<String>,
    pub unresolved: Vec<String>,
    pub round: u32,
    /// It is of the first unticked task.
    pub matches: bool,
}

fn is_nothing(text: &str) -> bool {
    let text = text.trim_matches(['(', ')', '（', '）', '_', '*']);
    ctx_store::kb::is_nothing(text)
        || ["none yet", "not yet", "pending", "null", "tbd", "无", "暂无"].iter().any(|word| same_title(word, text))
        || text == "[]"
}

fn commit_in(text: &str) -> Option<String> {
    let is_id = |word: &&str| (7..=64).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.split(|c: char| !c.is_ascii_alphanumeric()).rfind(is_id).map(str::to_owned)
}

/// A free-form checkpoint as labels with their values: on the same line, in a list or a table, or under a heading.
struct Labels(Vec<(String, Vec<String>)>);

impl Labels {
    fn parse(text: &str) -> Self {
        let mut lines: Vec<_> = live_lines(text).map(|line| line.text).filter(|line| !line.is_empty()).collect();
        // A file may keep a history of tasks; the current one's labels then go first.
        let is_current = |line: &&str| {
            heading(line)
                .is_some_and(|(_, title)| title.to_lowercase().starts_with("current") || title.starts_with("当前"))
        };
        let current = lines.iter().position(is_current).unwrap_or(0);
        lines.rotate_left(current);
        let (mut labels, mut open_at): (Vec<(String, Vec<String>)>, _) = (Vec::new(), None);
        for line in lines {
            let indent = line.len() - line.trim_start().len();
            let in_table = line.strip_prefix('|').and_then(|row| row.trim_end_matches('|').split_once('|'));
            let item = list_item(line).unwrap_or(line.trim());
            let pair = in_table.or(labelled(heading(line).map_or(line, |(_, title)| title)));
            let is_below = open_at.is_some_and(|(at, is_item): (usize, bool)| {
                indent > at || (!is_item && list_item(line).is_some() && pair.is_none())
            });
            match (heading(line), pair, labels.last_mut()) {
                (Some((_, title)), None, _) => {
                    (labels.push((title.to_owned(), Vec::new())), open_at = Some((usize::MAX, false))).0
                }
                (None, _, Some((_, values))) if is_below => values.push(item.to_owned()),
                (_, Some((label, value)), last) => {
                    // Under a heading, `Task 2: Add it` is a value as well as a label.
                    last.filter(|_| open_at == Some((usize::MAX, false)) && !Self::is_known(label))
                        .into_iter()
                        .for_each(|(_, values)| values.push(item.to_owned()));
                    if Self::is_known(label) || open_at != Some((usize::MAX, false)) {
                        labels.push((label.to_owned(), vec![value.to_owned()]));
                        open_at = Some((indent, list_item(line).is_some()));
                    }
                }
                (_, _, Some((_, values))) if open_at == Some((usize::MAX, false)) => values.push(item.to_owned()),
                _ => {}
            }
        }
        Self(labels)
    }

    fn is_known(label: &str) -> bool {
        [LISTED, PLANNED, STAGE, COMMIT, FILES, RED, GREEN, PASSED, UNRESOLVED, ROUND]
            .iter()
            .any(|names| names.split(',').any(|name| same_title(name, label)))
    }

    fn all(&self, names: &str) -> Vec<String> {
        let unwrapped = |value: &String| {
            let value = value.trim();
            let inner = ['`', '"', '\'']
                .iter()
                .find_map(|mark| value.strip_prefix(*mark)?.strip_suffix(*mark).filter(|inner| !inner.contains(*mark)));
            inner.unwrap_or(value).to_owned()
        };
        let mut found = self
            .0
            .iter()
            .filter(|(label, values)| !values.is_empty() && names.split(',').any(|name| same_title(name, label)));
        found
            .next()
            .map(|(_, values)| values.iter().map(unwrapped).filter(|value| !is_nothing(value)).collect())
            .unwrap_or_default()
    }

    fn one(&self, names: &str) -> Option<String> {
        Some(self.all(names).join("; ")).filter(|value| !value.is_empty())
    }
}

const LISTED: &str =
    "OpenSpec task,Mapped OpenSpec task,OpenSpec mappings,OpenSpec mapping,OpenSpec tasks,Tasks,OpenSpec 任务";
const PLANNED: &str = "Plan task,Current plan task,Current task,Task,当前任务,计划任务,任务";
const STAGE: &str = "Stage,Current stage,阶段,当前阶段";
const COMMIT: &str = "Commit,Implementation commit,Implementation commits,Commit hash,提交,实现提交";
const FILES: &str = "Changed files,Files,Files changed,变更文件";
const RED: &str = "RED,RED evidence,RED 证据";
const GREEN: &str = "GREEN,GREEN evidence,GREEN 证据";
const PASSED: &str = "Reviews passed,Passed reviews,Review stages passed,已通过审查";
const UNRESOLVED: &str =
    "Unresolved feedback,Open feedback,Unresolved,Unresolved reviewer feedback,Feedback,未解决反馈";
const ROUND: &str = "Round,Review round,Review rounds,Review/fix round,Fix round,轮次";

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
            && let Some(own) =
                native::checkpoint(&text(&change.state_file)).map_err(|fault| at(&change.state_file, fault))?
        {
            let matches = tasks::first_open(&change.tasks())
                .zip(own.task.as_ref())
                .is_some_and(|(next, task)| next.is_named_by(task));
            return Ok(Some(Self { file: change.state_file.clone(), matches, ..own }));
        }
        if let Some(file) = change.working_file("coordination.json") {
            let record = serde_json::from_str(&text(&file))
                .map_err(|error| at(&file, Fault::new(error.line().max(1), error.to_string())))?;
            return Ok(Some(Self { file, ..Self::coordinated(record, change) }));
        }
        Ok(change
            .working_file("subagent-progress.md")
            .map(|file| Self { file: file.clone(), ..Self::free_form(&Labels::parse(&text(&file)), change) }))
    }

    fn coordinated(record: Coordination, change: &Change) -> Self {
        let list = change.tasks();
        let by_id = |id: &String| list.iter().find(|task| task.id.as_ref() == Some(id));
        let is_next =
            tasks::first_open(&list).and_then(|next| next.id.as_ref()).is_some_and(|id| record.task_ids.contains(id));
        let is_fresh = tasks::has_revision(&change.entry.artifact("tasks.md").unwrap_or_default(), &record.revision);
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
            commit: record.evidence.iter().rev().find_map(|line| commit_in(line)),
            evidence: record.evidence,
            unresolved: record.unresolved,
            round: record.review_rounds,
            ..Self::default()
        }
    }

    fn free_form(labels: &Labels, change: &Change) -> Self {
        let (listed, planned) = (labels.all(LISTED), labels.all(PLANNED));
        let is_next = |tasks: Vec<tasks::Task>, names: &[String]| {
            tasks::first_open(&tasks).is_some_and(|next| names.iter().any(|name| next.is_named_by(name)))
        };
        let stage = |text: String| {
            text.parse()
                .ok()
                .or_else(|| text.split([' ', '(', '（', ',', '`']).find(|word| !word.is_empty())?.parse().ok())
        };
        let round =
            |text: String| text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok();
        let files = labels.all(FILES).join(",");
        Self {
            matches: if listed.is_empty() {
                is_next(change.tasks(), &planned) || is_next(change.plan_tasks(), &planned)
            } else {
                is_next(change.tasks(), &listed)
            },
            task: labels.one(LISTED).or(labels.one(PLANNED)),
            stage: labels.one(STAGE).and_then(stage),
            commit: labels.one(COMMIT).and_then(|text| commit_in(&text)),
            files: files.split([',', '`', ' ']).filter(|word| word.contains(['/', '.'])).map(str::to_owned).collect(),
            red: labels.one(RED),
            green: labels.one(GREEN),
            reviews_passed: labels.all(PASSED),
            unresolved: labels.all(UNRESOLVED),
            round: labels.one(ROUND).and_then(round).unwrap_or(0),
            ..Self::default()
        }
    }
}
