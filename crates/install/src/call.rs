//! Our hook's command, and how to tell it from one that runs another program.

/// A missing program exits 127, and another of the same name may exit 2. Either would block the
/// prompt.
const NEVER_FAIL: &str = " || exit 0";

/// The call of our hook by one agent.
#[derive(Clone)]
pub(crate) struct Call {
    pub agent: &'static str,
    /// The program to run, as one word of a shell.
    pub program: String,
}

impl Call {
    fn arguments(&self) -> String {
        format!(" hook run {}", self.agent)
    }

    pub(crate) fn command(&self) -> String {
        format!("{}{}{NEVER_FAIL}", self.program, self.arguments())
    }

    /// Whether `command` runs our hook. This program may have been given another name.
    pub(crate) fn is_made_by(&self, command: &str) -> bool {
        command == self.command() || runs_ctx(command, &self.arguments())
    }

    /// Whether `command` is one that we install. One that a user has joined with another tool's is
    /// theirs.
    pub(crate) fn is_ours(&self, command: &str) -> bool {
        let program = command
            .trim_end_matches(NEVER_FAIL)
            .strip_suffix(&self.arguments());
        command == self.command() || program.is_some_and(is_only_ctx)
    }
}

/// Whether the file that `program` names is called `ctx`, and does not merely end in that.
pub(crate) fn is_ctx(program: &str) -> bool {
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
    use super::{Call, runs_ctx};

    #[test]
    fn a_command_is_ours_only_if_it_runs_nothing_else() {
        let call = Call {
            agent: "acme",
            program: "ctx".to_owned(),
        };
        for (command, expected) in [
            ("ctx hook run acme || exit 0", true),
            ("ctx hook run acme", true),
            ("'/my tools/ctx.exe' hook run acme || exit 0", true),
            ("ctx hook run other || exit 0", false),
            ("lint && ctx hook run acme", false),
            ("ctx hook run acme | tee log", false),
            ("/opt/kubectx hook run acme", false),
            ("nice /bin/ctx hook run acme", false),
            ("other hook run acme", false),
        ] {
            assert_eq!(call.is_ours(command), expected, "{command}");
        }
    }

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
