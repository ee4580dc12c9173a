//! Tasks and other list items that a merge has doubled.

use ctx_store::tasks::{self, Listed, Status};
use ctx_text::{brief, markdown};

use super::{Damage, Edit, repeated};
use crate::Subject;

/// One side ticked a task, and the other added one beside it. Git then keeps the line of both.
pub(super) fn tasks(_: &Subject, _: &str, text: &str) -> Vec<Damage> {
    let groups = repeated(tasks::parse(text), |task| task.identity.clone());
    groups
        .iter()
        .filter_map(|copies| copies_of_a_task(copies, text))
        .collect()
}

fn copies_of_a_task(copies: &[Listed], text: &str) -> Option<Damage> {
    let (first, last) = (copies.first()?, copies.last()?);
    let closed = copies.iter().find(|task| task.status != Status::Open);
    let is_mixed = closed.is_some() && copies.iter().any(|task| task.status == Status::Open);
    // People do write one undated task twice.
    if !is_mixed && !first.is_dated {
        return None;
    }

    let kept = closed.unwrap_or(first);
    let is_covered = |copy: &Listed| match copy.status {
        Status::Open if is_mixed => kept.replaces(copy),
        Status::Open => first_line(copy, text).trim() == first_line(kept, text).trim(),
        status => status == kept.status,
    };
    // Only one copy keeps the lines below it, so no other may have words or subtasks there.
    let place = copies.iter().rposition(|copy| has_subtasks(copy, text));
    let place = place.unwrap_or(copies.len() - 1);
    let staying = &copies[place];
    let has_own_lines = |copy: &Listed| {
        ![rest_of(staying, text), ""].contains(&rest_of(copy, text))
            || (copy.range != staying.range && has_subtasks(copy, text))
    };
    let is_clear = copies
        .iter()
        .all(|copy| is_covered(copy) && !has_own_lines(copy));

    let mut edits: Vec<Edit> = copies
        .iter()
        .map(|copy| (copy.range.clone(), String::new()))
        .collect();
    let own = staying.range.start..staying.range.start + first_line(staying, text).len();
    edits[place] = (own, first_line(kept, text).to_owned());

    let (words, line) = (brief(&first.task.text, 100), first.task.line);
    let (name, message) = if is_mixed {
        (
            "task-open-and-done",
            format!("\"{words}\" is both open and done: it is also on line {line}"),
        )
    } else {
        (
            "entry-duplicate",
            format!("\"{words}\" is doubled: it is also on line {line}"),
        )
    };
    let repair = if is_clear {
        Ok(edits)
    } else {
        Err("keep the line that holds, and take the other out")
    };
    Some(Damage {
        name,
        line: last.task.line,
        message,
        repair,
    })
}

fn first_line<'a>(task: &Listed, text: &'a str) -> &'a str {
    text[task.range.clone()].lines().next().unwrap_or_default()
}

fn has_subtasks(task: &Listed, text: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let next = text[task.range.end..]
        .lines()
        .find(|line| !line.trim().is_empty());
    next.is_some_and(|next| indent(next) > indent(first_line(task, text)))
}

/// The lines that a task is wrapped over, after its first.
fn rest_of<'a>(task: &Listed, text: &'a str) -> &'a str {
    text[task.range.clone()][first_line(task, text).len()..].trim()
}

/// Both sides hold one item, as after a squash or a cherry-pick.
pub(super) fn doubled_items(_: &Subject, _: &str, text: &str) -> Vec<Damage> {
    // People also head a group with a plain or a bold line.
    let heads_group = |line: &str| {
        !line.is_empty()
            && !line.starts_with([' ', '\t', '<'])
            && markdown::list_item(line).is_none()
    };
    let headings = markdown::live_lines(text).filter(|line| heads_group(line.text));
    let headings: Vec<_> = headings.map(|line| line.number).collect();
    let mut items = markdown::items(text);
    // A nested item belongs to its parent, and a parent to those below it.
    items.retain(|item| {
        !item.text.starts_with([' ', '\t']) && !text[item.range.end..].starts_with([' ', '\t'])
    });
    let key = |item: &markdown::Item| {
        (
            item.text.clone(),
            headings.partition_point(|line| *line < item.line),
        )
    };

    let mut damage = Vec::new();
    for copies in repeated(items, key) {
        for copy in &copies[1..] {
            let words = brief(markdown::list_item(&copy.text).unwrap_or_default(), 100);
            damage.push(Damage {
                name: "entry-duplicate",
                line: copy.line,
                message: format!(
                    "\"{words}\" is doubled: it is also on line {}",
                    copies[0].line
                ),
                repair: Ok(vec![(copy.range.clone(), String::new())]),
            });
        }
    }
    damage
}
