//! Splits a command line into its simple commands.

use super::Step;

/// Only this much of a command line is examined.
const MAX_BYTES: usize = 8_000;

/// The steps of `command`, without those that only set the scene, such as `cd`.
pub(crate) fn steps(command: &str) -> Vec<Step> {
    let mut steps = vec![Step::default()];
    let (mut redirect, mut heredoc) = (None::<String>, None::<String>);
    let mut tokens = tokens(&command[..command.floor_char_boundary(MAX_BYTES)]).into_iter();
    while let Some((token, is_operator)) = tokens.next() {
        let Some(step) = steps.last_mut() else { break };
        match (is_operator, redirect.take()) {
            (true, _) if token.starts_with(['<', '>']) => redirect = Some(token),
            (true, _) => {
                if let Some(end) = heredoc.take_if(|_| token == "\n") {
                    tokens.by_ref().find(|(word, _)| *word == end);
                }
                steps.push(Step {
                    filters: token == "|",
                    ..Step::default()
                });
            }
            (false, Some(operator)) if operator == "<<" => {
                heredoc = Some(token.trim_start_matches('-').to_owned())
            }
            (false, Some(operator))
                if operator.starts_with('>')
                    && !operator.ends_with('&')
                    && !token.starts_with("/dev/") =>
            {
                step.writes.push(token)
            }
            (false, Some(_)) => {}
            (false, None) => step.words.push(token),
        }
    }
    steps.iter_mut().for_each(Step::drop_launchers);
    let mut folder = None::<String>;
    for step in &mut steps {
        if step.program() == "cd" {
            folder = Some(join(folder.as_deref(), step.word(1)));
        }
        step.folder.clone_from(&folder);
    }
    const SCENERY: [&str; 14] = [
        "cd", "pushd", "popd", "export", "set", "source", ".", "echo", "printf", "true", "sleep",
        "done", "fi", "for",
    ];
    steps.retain(|step| {
        !step.writes.is_empty()
            || step
                .words
                .first()
                .is_some_and(|program| !SCENERY.contains(&program.as_str()))
    });
    steps
}

pub(super) fn join(folder: Option<&str>, path: &str) -> String {
    std::path::Path::new(folder.unwrap_or_default())
        .join(path.trim_end_matches('/'))
        .to_string_lossy()
        .into_owned()
}

/// Words and operators, the latter marked true.
fn tokens(command: &str) -> Vec<(String, bool)> {
    let (mut tokens, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut chars = command.chars().chain(['\n']).peekable();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some('"') | None, '\\') => word.extend(chars.next().filter(|next| *next != '\n')),
            (Some(_), _) => word.push(c),
            (None, '"' | '\'') => quote = Some(c),
            (None, '#') if word.is_empty() => {
                while chars.next_if(|next| *next != '\n').is_some() {}
            }
            (None, ' ' | '\t' | '\n' | ';' | '&' | '|' | '<' | '>' | '(' | ')') => {
                let is_descriptor = c == '>' && (word == "1" || word == "2");
                tokens.extend(
                    Some((std::mem::take(&mut word), false))
                        .filter(|(word, _)| !word.is_empty() && !is_descriptor),
                );
                if c != ' ' && c != '\t' {
                    let second = chars.next_if(|next| {
                        "&|<>".contains(c) && (*next == c || (c == '>' && *next == '&'))
                    });
                    tokens.push((std::iter::once(c).chain(second).collect(), true));
                }
            }
            (None, _) => word.push(c),
        }
    }
    tokens
}
