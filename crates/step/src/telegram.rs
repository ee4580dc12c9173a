//! The parts of a Telegram message beside its plain text, which exports and the Bot API write alike.

use ctx_text::json::Json;

const MAX_DEPTH: usize = 24;

/// The lines of a message's rich text and of its checklist.
pub fn extra_lines(message: &Json) -> Vec<String> {
    let mut lines = Vec::new();
    block(&message.get("rich_message"), MAX_DEPTH, &mut lines);

    let list = message.any(&["todo_list", "checklist"]).open();
    lines.push(inline(&list.get("title"), MAX_DEPTH));
    for task in list.any(&["answers", "tasks"]).items() {
        let is_done = task
            .any(&["completion_date", "completed_by_user", "completed_by_chat"])
            .exists();
        let mark = if is_done { "[done] " } else { "" };
        lines.push(format!("- {mark}{}", inline(&task, MAX_DEPTH)));
    }
    lines.retain(|line| !line.trim().is_empty());
    lines
}

/// Adds the lines of a block, or of a list of them.
fn block(node: &Json, depth: usize, lines: &mut Vec<String>) {
    let (node, Some(depth)) = (node.open(), depth.checked_sub(1)) else {
        return;
    };
    for item in node.items() {
        block(&item, depth, lines);
    }
    for (key, value) in node.fields() {
        match &*key {
            "text" | "title" | "summary" | "caption" | "credit" | "expression" => {
                lines.push(inline(&value, depth));
            }
            "blocks" | "items" | "rows" | "cells" => block(&value, depth, lines),
            _ => {}
        }
    }
}

/// A run of text: a string, a list of runs, or a style around a run.
fn inline(node: &Json, depth: usize) -> String {
    let (node, Some(depth)) = (node.open(), depth.checked_sub(1)) else {
        return String::new();
    };
    match &node {
        Json::Array(_) => node.items().iter().map(|it| inline(it, depth)).collect(),
        Json::Object(_) => {
            let text = inline(
                &node.any(&["text", "texts", "items", "alternative_text", "expression"]),
                depth,
            );
            match node.any(&["url", "href"]).string() {
                Some(url) if url != text => format!("{text} ({url})"),
                _ => text,
            }
        }
        _ => node.word().into_owned(),
    }
}
