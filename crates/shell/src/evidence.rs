//! Which of the signs in a line's output speak of one of its checks.
//!
//! Several checks may share one output. An exit status that the line printed counts first, then the
//! closing lines of the check's own tool, and last the signs that no other check accounts for.

use crate::tools::closings::{About, Closing, Says};
use crate::tools::runners;
use crate::{Check, CheckKind, Command, Signs};

pub(crate) struct Evidence<'a> {
    place: usize,
    commands: &'a [Command],
    signs: &'a Signs<'a>,
}

impl<'a> Evidence<'a> {
    /// The evidence on the command at `place`. It shows nothing unless that is a check.
    pub(crate) fn of(place: usize, commands: &'a [Command], signs: &'a Signs<'a>) -> Self {
        Self {
            place,
            commands,
            signs,
        }
    }

    pub(crate) fn shows_failure(&self) -> bool {
        let Some(check) = self.command().check() else {
            return false;
        };
        if self.is_excused() || self.only_rewrites() {
            return false;
        }
        if let Some(status) = self.printed_status() {
            return status != 0;
        }
        if self.own_tool_failed() || self.misses_coverage() {
            return true;
        }
        let signs = self.signs;
        let tests_failed = signs.tests_failed && !self.another_failed(About::Tests);
        let diagnostics =
            signs.diagnostics && !self.another_failed(About::Code) && !self.another_complained();
        let is_alone = self.others().next().is_none();
        match (signs.failed_task, check.kind) {
            (Some(Some(named)), kind) => named == kind || kind == CheckKind::Several || is_alone,
            (_, CheckKind::Test) if tests_failed => true,
            (Some(None), _) if is_alone => true,
            _ if self.own_tool_passed() => false,
            (_, CheckKind::Test) => is_alone && diagnostics && !signs.tests_passed,
            (_, CheckKind::Several) => tests_failed || diagnostics,
            (_, CheckKind::Build | CheckKind::Lint) if is_alone => diagnostics || tests_failed,
            (_, CheckKind::Build | CheckKind::Lint) => diagnostics && !signs.tests_failed,
            (_, CheckKind::Format) => self.task_printed(Says::Failed(About::Layout)),
        }
    }

    /// Only meaningful for a check that does not show as failed.
    pub(crate) fn shows_pass(&self) -> bool {
        let Some(check) = self.command().check() else {
            return false;
        };
        if let Some(status) = self.printed_status() {
            return status == 0;
        }
        let signs = self.signs;
        // Some task failed, and it may have been this one.
        let is_suspect = signs.failed_task == Some(None) && !self.another_failed(About::Any);
        match check.kind {
            _ if self.misses_coverage() => false,
            CheckKind::Test if signs.tests_failed && !self.another_failed(About::Tests) => false,
            _ if self.own_tool_passed() => true,
            _ if is_suspect && signs.closings.iter().any(|it| it.is_of(self.command())) => false,
            CheckKind::Test => signs.tests_passed && !signs.tests_failed,
            CheckKind::Format => self.task_printed(Says::Passed(About::Layout)),
            _ if signs.diagnostics => false,
            CheckKind::Several if self.task_printed(Says::Passed(About::Any)) => true,
            CheckKind::Several => signs.all_clear,
            CheckKind::Build | CheckKind::Lint => {
                signs.all_clear
                    || self.task_printed(Says::Passed(About::Code))
                    || self.task_printed(Says::Passed(About::Any))
            }
        }
    }

    /// Whether it is a test run that found no test.
    pub(crate) fn found_nothing(&self) -> bool {
        self.is_test() && self.signs.no_tests && !self.signs.tests_passed
    }

    /// Whether all that it failed is a limit on the whole project's coverage, when it ran only a
    /// few of the tests.
    pub(crate) fn is_excused(&self) -> bool {
        self.misses_coverage()
            && self.command().check().is_some_and(Check::is_sample)
            && self.signs.tests_passed
            && !self.signs.tests_failed
    }

    fn command(&self) -> &'a Command {
        &self.commands[self.place]
    }

    fn is_test(&self) -> bool {
        self.command()
            .check()
            .is_some_and(|check| check.kind == CheckKind::Test)
    }

    /// A formatter that is not told to check mends what it finds.
    fn only_rewrites(&self) -> bool {
        const CHECKING: &[&str] = &["check", "diff", "verify", "lint", "dry-run"];
        let asks = |word: &String| word == "-c" || CHECKING.iter().any(|part| word.contains(part));
        self.kind() == Some(CheckKind::Format)
            && self.others().next().is_some()
            && self.signs.failed_task.flatten() != self.kind()
            && !self.command().words.iter().any(asks)
    }

    /// Whether the complaints have the form of another check's, and none has that of this one's.
    fn another_complained(&self) -> bool {
        let fits = |check: &Self| {
            check
                .kind()
                .is_some_and(|kind| self.signs.complainers.contains(&kind))
        };
        !fits(self) && self.others().any(|other| fits(&other))
    }

    fn misses_coverage(&self) -> bool {
        self.is_test()
            && self
                .signs
                .closings
                .iter()
                .any(|it| it.says == Says::Uncovered)
    }

    /// The evidence on each of the line's other checks.
    fn others(&self) -> impl Iterator<Item = Self> {
        let is_other =
            |place: &usize| *place != self.place && self.commands[*place].check().is_some();
        let places = (0..self.commands.len()).filter(is_other);
        places.map(|place| Self::of(place, self.commands, self.signs))
    }

    /// Whether its tool prints `closing` for its kind of check.
    fn may_print(&self, closing: &Closing) -> bool {
        let (Says::Passed(about) | Says::Failed(about)) = closing.says else {
            return false;
        };
        let command = self.command();
        closing.is_of(command)
            && command
                .check()
                .is_some_and(|check| about.bears_on(check.kind))
    }

    fn own_closings(&self) -> impl Iterator<Item = &'static Closing> {
        let closings = self.signs.closings.iter().copied();
        closings.filter(|closing| self.may_print(closing))
    }

    /// A line that a check of another kind may have printed too blames neither.
    fn own_failures(&self) -> impl Iterator<Item = &'static Closing> {
        self.own_closings().filter(|closing| {
            let is_rival = |other: Self| other.may_print(closing) && other.kind() != self.kind();
            matches!(closing.says, Says::Failed(_)) && !self.others().any(is_rival)
        })
    }

    fn kind(&self) -> Option<CheckKind> {
        self.command().check().map(|check| check.kind)
    }

    fn own_tool_failed(&self) -> bool {
        self.own_failures().next().is_some()
    }

    fn own_tool_passed(&self) -> bool {
        let mut closings = self.own_closings().peekable();
        closings.peek().is_some() && closings.all(|it| matches!(it.says, Says::Passed(_)))
    }

    /// Whether another check's own tool has reported a failure that explains such signs.
    fn another_failed(&self, about: About) -> bool {
        let explains =
            |closing: &Closing| about == About::Any || closing.says == Says::Failed(about);
        self.others()
            .any(|other| other.own_failures().any(explains))
    }

    /// Whether it is a task or script, and a tool that no other check names has said this.
    fn task_printed(&self, says: Says) -> bool {
        let hides_tool = |check: &Check| check.is_task || !runners::is_known(&check.program);
        let is_unclaimed = |closing: &&Closing| {
            closing.says == says
                && closing.is_distinctive
                && !self.others().any(|other| closing.is_of(other.command()))
        };
        let has_rival = self.others().any(|other| {
            let is_same_class = matches!(says, Says::Passed(about) if other.kind().is_some_and(|kind| about.bears_on(kind)));
            is_same_class && other.command().check().is_some_and(hides_tool)
        });
        self.command().check().is_some_and(hides_tool)
            && !has_rival
            && self.signs.closings.iter().any(is_unclaimed)
    }

    /// The status that the line itself printed for it, as with `echo "exit=$?"`.
    fn printed_status(&self) -> Option<u32> {
        let label = self.command().status_label.as_deref()?;
        let status_in = |line: &str| {
            let rest = line.trim_start().strip_prefix(label)?;
            rest.split(|c: char| !c.is_ascii_digit())
                .next()?
                .parse()
                .ok()
        };
        let statuses: Vec<u32> = self.signs.output.lines().filter_map(status_in).collect();
        let has_label = |command: &&Command| command.status_label.as_deref() == Some(label);
        if statuses.len() != self.commands.iter().filter(has_label).count() {
            return None;
        }
        let earlier = self.commands[..self.place].iter().filter(has_label).count();
        statuses.get(earlier).copied()
    }
}
