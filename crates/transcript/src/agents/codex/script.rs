//! Finds the tool calls in the JavaScript with which newer models call their tools. It reads string literals only.

use ctx_step::{Action, Todo};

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
