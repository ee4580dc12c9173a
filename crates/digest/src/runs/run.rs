//! One command line with its result, taken apart once for every fact that it bears on.

use std::cell::OnceCell;

use ctx_shell::{Command, Effect, Signs, Verdict};
use ctx_step::{Lazy, Status};
use ctx_text::Clean;

use crate::Mark;
use crate::calls::{Open, Work};

/// No more names of tests than this are kept from one output.
const MAX_NAMES: usize = 40;

pub(crate) struct Run {
    /// The line as it is shown.
    pub line: Clean,
    pub mark: Mark,
    /// It came to its end, rather than being stopped or left running.
    pub has_ended: bool,
    /// It ran in the background, where the host may have recorded none of its output.
    pub was_job: bool,
    pub has_conflict: bool,
    pub failed_tests: Vec<Clean>,
    pub failed_groups: Vec<Clean>,
    commands: Vec<Command>,
    verdicts: Vec<Verdict>,
    is_false_start: bool,
    /// The output has not passed the redaction gate. Most is only looked at, and never kept.
    raw_output: String,
    output: OnceCell<Clean>,
}

impl Run {
    /// `None` if the call was refused, and so never ran. `may_settle` says that a failure stands,
    /// which the names of the tests that passed may settle. With no `status`, the line ended and
    /// only its output can say how.
    pub(crate) fn new(
        call: &Open,
        status: Option<Status>,
        output: Lazy,
        mark: Mark,
        may_settle: bool,
    ) -> Option<Self> {
        let Work::Command {
            line,
            folder,
            dialect,
        } = &call.work
        else {
            return None;
        };
        if status == Some(Status::Rejected) {
            return None;
        }
        let commands = ctx_shell::parse_as(line, folder, *dialect);
        let has_ended = matches!(status, None | Some(Status::Ok | Status::Failed));
        let mut run = Self {
            line: call.description.clone(),
            mark,
            has_ended,
            was_job: call.job.is_some(),
            has_conflict: false,
            failed_tests: Vec::new(),
            failed_groups: Vec::new(),
            verdicts: vec![Verdict::NotRun; commands.len()],
            commands,
            is_false_start: false,
            raw_output: String::new(),
            output: OnceCell::new(),
        };
        if run.needs_output(status) && (may_settle || !run.is_plain_pass(status, output)) {
            run.raw_output = output.read();
            run.raw_output.insert_str(0, &call.printed);
            if memchr::memchr(b'\x1b', run.raw_output.as_bytes()).is_some() {
                run.raw_output = run.output().to_string();
            }
        }
        if has_ended {
            run.judge(status);
        }
        Some(run)
    }

    /// Most output is that of a look at a file, which says nothing of how the work stands.
    fn needs_output(&self, status: Option<Status>) -> bool {
        self.commands.iter().any(|command| match command.effect {
            Effect::Scenery | Effect::Look | Effect::Housekeeping => false,
            Effect::Other => status == Some(Status::Failed),
            _ => true,
        })
    }

    /// Whether it is only checks that passed, whose long output need not be decoded.
    fn is_plain_pass(&self, status: Option<Status>, output: Lazy) -> bool {
        let reports_something = |command: &Command| {
            matches!(command.effect, Effect::Git(_) | Effect::OpenPullRequest(_))
        };
        status == Some(Status::Ok)
            && !self.was_job
            && !self.commands.iter().any(reports_something)
            && Signs::add_nothing_to_success(&self.commands, &output.read_end())
    }

    fn judge(&mut self, status: Option<Status>) {
        let signs = Signs::of(&self.raw_output);
        self.verdicts = match status {
            Some(status) => ctx_shell::verdicts(&self.commands, status == Status::Ok, &signs),
            None => ctx_shell::verdicts_without_status(&self.commands, &signs),
        };
        (self.is_false_start, self.has_conflict) = (signs.false_start, signs.conflict);
        if self.verdicts.contains(&Verdict::Failed) {
            self.is_false_start |= self.lacks_its_package();
            let (output, names) = (self.output(), |names: &[&str], output: &Clean| {
                names
                    .iter()
                    .take(MAX_NAMES)
                    .map(|name| output.part(name))
                    .collect()
            });
            let signs = Signs::of(output);
            (self.failed_tests, self.failed_groups) = (
                names(&signs.failed_tests, output),
                names(&signs.failed_groups, output),
            );
        }
    }

    /// Go compiles a file that is named to it without the rest of its package, and then misses names.
    fn lacks_its_package(&self) -> bool {
        let names_a_file = |(command, verdict): (&Command, Verdict)| {
            verdict == Verdict::Failed
                && matches!(command.effect, Effect::Check(_))
                && command.words.iter().any(|word| word.ends_with(".go"))
        };
        self.commands().any(names_a_file) && self.raw_output.contains(": undefined: ")
    }

    pub(crate) fn commands(&self) -> impl Iterator<Item = (&Command, Verdict)> {
        self.commands.iter().zip(self.verdicts.iter().copied())
    }

    /// The commands that ran to their end without failing.
    pub(crate) fn commands_that_ran(&self) -> impl Iterator<Item = (&Command, Verdict)> {
        let ran = |(_, verdict): &(&Command, Verdict)| {
            matches!(verdict, Verdict::Passed | Verdict::Unclear)
        };
        self.commands().filter(ran)
    }

    pub(crate) fn output(&self) -> &Clean {
        self.output.get_or_init(|| Clean::new(&self.raw_output))
    }

    /// The tests and packages that the output reports as passed.
    pub(crate) fn passed_names(&self) -> Vec<&str> {
        Signs::of(&self.raw_output).passed
    }

    /// Whether it never got to its work, through a wrong option, path or program.
    pub(crate) fn is_false_start(&self) -> bool {
        self.is_false_start
    }

    /// The work in it that failed, if any did.
    pub(crate) fn failure(&self) -> Option<super::Failure> {
        super::failures::failure_of(self)
    }

    pub(crate) fn has_one_suspect(&self) -> bool {
        let is_suspect = |(command, verdict): &(&Command, Verdict)| {
            *verdict == Verdict::Failed && !command.is_filter
        };
        self.commands().filter(is_suspect).count() == 1
    }
}
