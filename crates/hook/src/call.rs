//! Tells a command that runs `ctx` from one that runs another program.

/// Whether the file that `program` names is called `ctx`, and does not merely end in that.
fn is_ctx(program: &str) -> bool {
    matches!(program.rsplit(['/', '\\']).next(), Some("ctx" | "ctx.exe"))
}

/// Whether `text` is one word of a shell, which names `ctx`.
pub(crate) fn is_only_ctx(text: &str) -> bool {
    let is_one_word = shlex::split(text).is_some_and(|words| words.len() == 1);
    is_one_word && !text.contains([';', '&', '|']) && ends_with_ctx(text)
}

fn ends_with_ctx(text: &str) -> bool {
    let word = match text.chars().next_back() {
        Some(quote @ ('\'' | '"')) => text.rsplit(quote).nth(1),
        _ => {
            let text = text.trim_end_matches([')', '`']);
            text.rsplit(|c: char| c.is_whitespace() || "'\"(;&|`".contains(c))
                .next()
        }
    };
    word.is_some_and(is_ctx)
}

/// Whether `command` runs `ctx` with `arguments`, perhaps among other things. `arguments` starts
/// with a space.
pub(crate) fn runs_ctx(command: &str, arguments: &str) -> bool {
    command.match_indices(arguments).any(|(at, _)| {
        let after = &command[at + arguments.len()..];
        let goes_on = after.starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c));
        !goes_on && ends_with_ctx(command[..at].trim_end())
    })
}

#[cfg(test)]
mod tests {
    use super::runs_ctx;

    #[test]
    fn only_a_program_called_ctx_counts() {
        for (command, expected) in [
            ("lint && ctx go | tee log", true),
            ("sh -c 'ctx go'", true),
            ("\"$HOME/my tools/ctx\" go", true),
            ("$(command -v ctx) go", true),
            (r"C:\bin\ctx.exe go", true),
            ("/opt/kubectx go", false),
            ("my-ctx go", false),
            ("'/opt/not ctx' go", false),
            ("ctx go-on", false),
        ] {
            assert_eq!(runs_ctx(command, " go"), expected, "{command}");
        }
    }
}
