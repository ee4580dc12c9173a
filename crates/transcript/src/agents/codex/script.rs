//! Finds the tool calls in the JavaScript with which newer models call their tools. It reads string literals only.

use std::borrow::Cow;

use ctx_step::{Action, Todo};
use ctx_text::json::Json;

use crate::tools;

/// The commands, patches and plans in `script`, in order.
pub(super) fn actions(script: &str) -> Vec<(&'static str, Action)> {
    let starts: Vec<_> = script
        .match_indices("tools.")
        .map(|(at, _)| at)
        .chain([script.len()])
        .collect();
    let action = |call: &str| match call.split('(').next()?.trim() {
        "tools.exec_command" | "tools.shell_command" => Some((
            "exec_command",
            tools::shell(values(call, "cmd").chain(values(call, "command")).next()?),
        )),
        // The patch or plan may have been put in a variable first.
        "tools.apply_patch" => Some((
            "apply_patch",
            Action::Edit(tools::patched_files(&script.replace("\\n", "\n"))),
        )),
        "tools.update_plan" => {
            let text = if values(call, "step").next().is_some() {
                call
            } else {
                script
            };
            let todos: Vec<_> = values(text, "step")
                .zip(values(text, "status"))
                .map(|(text, status)| Todo {
                    text,
                    status: crate::todos::status(&status),
                })
                .collect();
            (!todos.is_empty()).then_some(("update_plan", Action::Plan(todos)))
        }
        _ => None,
    };
    starts
        .windows(2)
        .take(200)
        .filter_map(|pair| action(&script[pair[0]..pair[1]]))
        .collect()
}

/// The process that `script` waits for, if that is all that it does with commands.
pub(super) fn polled_process(script: &str) -> Option<String> {
    let (_, call) = script.split_once("tools.write_stdin")?;
    if script.contains("tools.exec_command") || call.contains("tools.write_stdin") {
        return None;
    }
    let (_, value) = call.split_once("session_id")?;
    tools::number_after(value, ":").map(|process| process.to_string())
}

/// What a command returned to the script that ran it.
pub(super) struct Receipt {
    pub exit_code: Option<i64>,
    /// The number of its process, if it is still running.
    pub process: Option<String>,
    pub output: String,
}

/// The receipts among the `parts` that a script printed: whole, a line each, or in lists and objects.
pub(super) fn receipts(parts: &[Cow<str>]) -> Vec<Receipt> {
    let mut receipts = Vec::new();
    for part in parts {
        let printed = match part.split_once("\nOutput:\n") {
            Some((head, printed)) if head.starts_with("Script ") => printed,
            _ => part,
        };
        let known = receipts.len();
        collect_receipts(
            &Json::parse(printed.trim(), &[]).unwrap_or_default(),
            0,
            &mut receipts,
        );
        if receipts.len() > known {
            continue;
        }
        for line in printed.lines().filter(|line| line.starts_with(['{', '['])) {
            collect_receipts(
                &Json::parse(line, &[]).unwrap_or_default(),
                0,
                &mut receipts,
            );
        }
    }
    receipts
}

fn collect_receipts(value: &Json, depth: usize, receipts: &mut Vec<Receipt>) {
    const MAX_DEPTH: usize = 3;
    let exit_code = value.get("exit_code").int();
    let process = value
        .get("session_id")
        .int()
        .filter(|_| exit_code.is_none());
    if value.get("output").exists() && (exit_code.is_some() || process.is_some()) {
        receipts.push(Receipt {
            exit_code,
            process: process.map(|process| process.to_string()),
            output: value.get("output").text(),
        });
    } else if depth < MAX_DEPTH {
        let fields = value.fields().into_iter().map(|(_, field)| field.open());
        for inner in fields.chain(value.items()) {
            collect_receipts(&inner, depth + 1, receipts);
        }
    }
}

/// The string literals that follow `key:`, whether or not the key is quoted.
fn values<'a>(code: &'a str, key: &'a str) -> impl Iterator<Item = String> + 'a {
    code.match_indices(key)
        .filter(|(at, _)| !code[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
        .filter_map(move |(at, _)| {
            literal(
                code[at + key.len()..]
                    .trim_start_matches(['"', '\''])
                    .trim_start()
                    .strip_prefix(':')?
                    .trim_start(),
            )
        })
}

fn literal(code: &str) -> Option<String> {
    let mut chars = code.chars();
    let quote = chars.next().filter(|c| "\"'`".contains(*c))?;
    let mut text = String::new();
    while let Some(c) = chars.next().filter(|c| *c != quote) {
        text.push(if c != '\\' {
            c
        } else {
            match chars.next()? {
                'n' => '\n',
                't' => '\t',
                'u' => u32::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16)
                    .ok()
                    .and_then(char::from_u32)
                    .unwrap_or('\u{fffd}'),
                other => other,
            }
        });
    }
    Some(text)
}
