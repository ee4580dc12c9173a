//! Our hook's command, and how to tell it from one that runs another program.

/// A missing program exits 127, and another of the same name may exit 2. Either would block the
/// prompt. This ending means the same in every POSIX shell, in fish and in every PowerShell, so one
/// shared file serves all systems. `cmd.exe` passes it on as arguments, which the hook ignores.
const NEVER_FAIL: &str = " ; exit 0";
/// The ending that release 0.1 installed. Windows PowerShell 5.1 cannot parse it.
const RELEASED_ENDING: &str = " || exit 0";

/// The path of our program as the first word of a hook's command.
pub(crate) fn first_word(program: &str) -> String {
    if cfg!(windows) {
        first_word_on_windows(program)
    } else {
        ctx_text::shell::program_word(program)
    }
}

/// A hook may be run by PowerShell, Git Bash or `cmd.exe`. PowerShell takes a word that starts with
/// a quote for a string, and Bash takes a backslash for an escape. All three run
/// `C:/Users/"Jo Ann"/ctx.exe`.
fn first_word_on_windows(program: &str) -> String {
    let parts: Vec<_> = program.split(['/', '\\']).map(quoted_part).collect();
    parts.join("/")
}

fn quoted_part(part: &str) -> String {
    if part
        .chars()
        .all(|c| c.is_alphanumeric() || ":._-".contains(c))
    {
        part.to_owned()
    } else if part.contains(['$', '`', '“', '”', '„']) {
        let pieces = part.chars().map(|c| match c {
            '\'' | '‘' | '’' | '‚' | '‛' => format!("'\"{c}\"'"),
            _ => c.to_string(),
        });
        format!("'{}'", pieces.collect::<String>())
    } else {
        format!("\"{part}\"")
    }
}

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
        self.is_ours(command) || runs_ctx(command, &self.arguments())
    }

    /// Whether `command` is one that we install. One that a user has joined with another tool's is
    /// theirs.
    pub(crate) fn is_ours(&self, command: &str) -> bool {
        let program = command
            .trim_end_matches(NEVER_FAIL)
            .trim_end_matches(RELEASED_ENDING)
            .strip_suffix(&self.arguments());
        program.is_some_and(|program| program == self.program || is_only_ctx(program))
    }

    /// Whether `command` is one of ours that Windows PowerShell cannot parse.
    pub(crate) fn fails_in_powershell(&self, command: &str) -> bool {
        self.is_ours(command) && command.ends_with(RELEASED_ENDING)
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
    use super::{Call, first_word_on_windows, runs_ctx};

    #[test]
    fn a_windows_path_is_quoted_only_inside_its_word() {
        for (program, word) in [
            ("ctx", "ctx"),
            (r"C:\bin\ctx.exe", "C:/bin/ctx.exe"),
            (r"C:\Jo O'Hara\ctx.exe", r#"C:/"Jo O'Hara"/ctx.exe"#),
            (r"C:\$o'\ctx.exe", r#"C:/'$o'"'"''/ctx.exe"#),
        ] {
            assert_eq!(first_word_on_windows(program), word);
            assert_eq!(shlex::split(word).unwrap(), [program.replace('\\', "/")]);
        }
    }

    #[test]
    fn a_command_is_ours_only_if_it_runs_nothing_else() {
        let call = Call {
            agent: "acme",
            program: "ctx".to_owned(),
        };
        for (command, expected) in [
            ("ctx hook run acme || exit 0", true),
            ("ctx hook run acme ; exit 0", true),
            ("C:/\"my tools\"/ctx.exe hook run acme ; exit 0", true),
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
