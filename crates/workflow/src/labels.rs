//! A free-form checkpoint as labels with their values: on the same line, in a list or a table, or under a heading.

use ctx_text::markdown::{heading, labelled, list_item, live_lines, same_title};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    /// The task, as `tasks.md` words it.
    Listed,
    /// The task, as the plan words it.
    Planned,
    Stage,
    Commit,
    Files,
    Red,
    Green,
    Passed,
    Unresolved,
    Round,
}

const NAMES: [(Label, &str); 10] = [
    (
        Label::Listed,
        "OpenSpec task,Mapped OpenSpec task,OpenSpec mappings,OpenSpec mapping,OpenSpec tasks,Tasks,OpenSpec 任务",
    ),
    (
        Label::Planned,
        "Plan task,Current plan task,Current task,Task,当前任务,计划任务,任务",
    ),
    (
        Label::Stage,
        "Stage,Current stage,Status,阶段,当前阶段,状态",
    ),
    (
        Label::Commit,
        "Commit,Implementation commit,Implementation commits,Commit hash,提交,实现提交",
    ),
    (Label::Files, "Changed files,Files,Files changed,变更文件"),
    (Label::Red, "RED,RED evidence,RED 证据"),
    (Label::Green, "GREEN,GREEN evidence,GREEN 证据"),
    (
        Label::Passed,
        "Reviews passed,Passed reviews,Review stages passed,已通过审查",
    ),
    (
        Label::Unresolved,
        "Unresolved feedback,Open feedback,Unresolved,Unresolved reviewer feedback,Feedback,未解决反馈",
    ),
    (
        Label::Round,
        "Round,Review round,Review rounds,Review/fix round,Fix round,轮次",
    ),
];

impl Label {
    fn named(text: &str) -> Option<Self> {
        NAMES
            .iter()
            .find(|(_, names)| names.split(',').any(|name| same_title(name, text)))
            .map(|(label, _)| *label)
    }

    fn is_task(self) -> bool {
        matches!(self, Self::Listed | Self::Planned)
    }
}

/// Which later lines are further values of the last label.
#[derive(Clone, Copy)]
enum Open {
    Nothing,
    Heading,
    Line { indent: usize, is_item: bool },
}

/// What a checkpoint says of one task. A label that is not known is kept as `None`, so that its values go nowhere.
#[derive(Default)]
pub(crate) struct Labels(Vec<(Option<Label>, Vec<String>)>);

/// The lines that are not under a heading about the past.
fn current_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut past = None;
    live_lines(text).map(|line| line.text).filter(move |line| {
        if let Some((level, title)) =
            heading(line).filter(|(level, _)| past.is_none_or(|past| *level <= past))
        {
            past = ctx_intent::is_past_heading(title).then_some(level);
        }
        past.is_none() && !line.is_empty()
    })
}

fn is_nothing(text: &str) -> bool {
    let text = text.trim_matches(['(', ')', '（', '）', '_', '*']);
    ctx_store::kb::is_nothing(text) || text == "[]" || ctx_intent::is_unfilled(text)
}

impl Labels {
    fn parse(text: &str) -> Self {
        let (mut all, mut open) = (Vec::<(Option<Label>, Vec<String>)>::new(), Open::Nothing);
        for line in current_lines(text) {
            let (indent, is_item) = (
                line.len() - line.trim_start().len(),
                list_item(line).is_some(),
            );
            let title = heading(line).map(|(_, title)| title);
            let in_table = line
                .strip_prefix('|')
                .and_then(|row| row.trim_end_matches('|').split_once('|'));
            let pair = in_table
                .or(labelled(title.unwrap_or(line)))
                .map(|(name, value)| (Label::named(name), value));
            let is_value = title.is_none()
                && match open {
                    Open::Nothing => false,
                    Open::Heading => pair.is_none_or(|(label, _)| label.is_none()),
                    Open::Line {
                        indent: above,
                        is_item: was_item,
                    } => indent > above || (!was_item && is_item && pair.is_none()),
                };
            let names_task = |title: &&str| {
                title
                    .trim_start_matches("Task ")
                    .starts_with(|c: char| c.is_ascii_digit())
            };
            if let Some((_, values)) = all.last_mut().filter(|_| is_value) {
                values.push(list_item(line).unwrap_or(line.trim()).to_owned());
            } else if let Some(task) = title.filter(names_task) {
                all.push((Some(Label::Planned), vec![task.to_owned()]));
                open = Open::Nothing;
            } else if let Some((label, value)) = pair {
                all.push((label, vec![value.to_owned()]));
                open = Open::Line { indent, is_item };
            } else if let Some(title) = title {
                all.push((Label::named(title), Vec::new()));
                open = Open::Heading;
            }
        }
        all.retain(|(label, values)| label.is_some() && !values.is_empty());
        Self(all)
    }

    /// A file may be a log of several tasks. The next one starts where a task is named again, after a stage.
    pub(crate) fn of_each_task(text: &str) -> Vec<Self> {
        let mut blocks: Vec<Self> = Vec::new();
        for entry in Self::parse(text).0 {
            let has = |block: &Self, label| block.0.iter().any(|(own, _)| *own == label);
            let is_next = |block: &Self| {
                entry.0.is_some_and(Label::is_task)
                    && has(block, entry.0)
                    && has(block, Some(Label::Stage))
            };
            match blocks.last_mut().filter(|block| !is_next(block)) {
                Some(block) => block.0.push(entry),
                None => blocks.push(Self(vec![entry])),
            }
        }
        blocks
    }

    pub(crate) fn all(&self, label: Label) -> Vec<String> {
        let unwrapped = |value: &String| {
            let value = value.trim();
            let inner = |mark: &char| {
                value
                    .strip_prefix(*mark)?
                    .strip_suffix(*mark)
                    .filter(|inner| !inner.contains(*mark))
            };
            ['`', '"', '\'']
                .iter()
                .find_map(inner)
                .unwrap_or(value)
                .to_owned()
        };
        let values = self
            .0
            .iter()
            .find(|(own, _)| *own == Some(label))
            .into_iter()
            .flat_map(|(_, values)| values);
        values
            .map(unwrapped)
            .filter(|value| !is_nothing(value))
            .collect()
    }

    pub(crate) fn one(&self, label: Label) -> Option<String> {
        Some(self.all(label).join("; ")).filter(|value| !value.is_empty())
    }
}
