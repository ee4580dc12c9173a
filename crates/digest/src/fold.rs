//! Hands each step to the facts that it bears on.

use ctx_intent::Trigger;
use ctx_shell::{Effect, Git};
use ctx_step::{Action, Author, Ending, IMAGE_ONLY, Lazy, Sender, Status, Step, What};
use ctx_text::Clean;
use jiff::SignedDuration;

use crate::calls::{Open, Work};
use crate::runs::Run;
use crate::{ActKind, Answer, Digest, Mark, Message, Plan, Said, Speaker, push_within};

/// The most of one request, of any other message, of a summary and of the opening request that is kept.
const MAX_REQUEST: usize = 100_000;
const MAX_REPLY: usize = 50_000;
const MAX_SUMMARY: usize = 24 << 10;
const MAX_OPENING: usize = 1_200;
const MAX_SKILL: usize = 16_000;
const MAX_SKILLS: usize = 3;
const MAX_ANSWERS: usize = 12;
const MAX_TIMELINE: usize = 6;
/// In a chat, a pause this long starts a new exchange.
const PAUSE: SignedDuration = SignedDuration::from_mins(30);

impl Digest {
    /// Folds one more step in.
    pub fn add(&mut self, step: Step) {
        match step.what {
            What::Moved(folder) => self.folder = Clean::new(&ctx_shell::resolve("", folder)),
            What::Branch(branch) => self.branch = Some(Clean::new(branch)),
            What::Title { text, is_users } => self.names.entitle(text, is_users),
            What::Continues { session, .. } => self.continues = Some(Clean::new(session)),
            What::Rewind { .. } | What::Rejoin { .. } | What::Overwrites { .. } => {}
            _ => self.add_told(step),
        }
    }

    fn add_told(&mut self, step: Step) {
        self.steps += 1;
        self.requests += usize::from(step.what.starts_turn());
        let silence = self.ended.zip(step.at);
        let silence = silence.map(|(last, now)| now.duration_since(last));
        self.ended = step.at.or(self.ended);
        self.started = self.started.into_iter().chain(step.at).min();
        let mark = Mark {
            order: self.steps,
            turn: self.requests,
            at: step.at,
            line: step.cite.line,
            offset: step.cite.offset,
        };
        let said = |text: &str, max: usize| Said {
            text: Clean::new(text).ends(max),
            mark,
        };

        match step.what {
            What::Request { text, sender } => {
                self.request(said(text, MAX_REQUEST), sender, silence);
            }
            What::Reply { text, closes } => self.reply(said(text, MAX_REPLY), closes),
            What::Post {
                text,
                from: from @ Author::Delegator,
            } => {
                self.delegated_task(said(text, MAX_REQUEST), from, silence);
            }
            What::Post { text, from } => {
                let post = said(text, MAX_REPLY);
                self.turn.post(from.name());
                self.count_message(from.name(), &post);
                self.dialogue
                    .add(Speaker::Sender(Clean::new(from.name())), post);
            }
            What::Call(call) => self.call(&call, mark),
            What::Background {
                call,
                job,
                kind,
                until,
            } => self.calls.send_to_background(call, job, kind, until, mark),
            What::Result {
                call,
                status,
                output,
            } => self.result(call, Some(status), output, mark),
            What::Ended { call, output } => self.result(call, None, output, mark),
            What::Todos(list) => self.todos.replace(list, mark),
            What::Plan { text, path } => {
                let plan = said(text, MAX_REPLY);
                self.plan = Some(Plan::new(&plan.text, path, mark));
                self.dialogue.add(Speaker::Plan, plan);
                let title = self.plan.as_ref().and_then(|plan| plan.title.as_ref());
                self.names.plan(title, mark);
            }
            What::Answer { question, answer } => self.answer(question, answer, mark),
            What::Skill { name, text } => {
                let from = Clean::new(name).brief(80);
                self.skills.retain(|known| known.from != from);
                let said = said(text, MAX_SKILL);
                push_within(&mut self.skills, Message { from, said }, MAX_SKILLS);
            }
            What::Goal(goal) => self.goal = goal.map(|goal| said(goal, MAX_REPLY)),
            What::Compaction => {
                (self.compactions, self.summary) = (self.compactions + 1, None);
                push_within(
                    &mut self.breaks,
                    said("context compacted", 40),
                    MAX_TIMELINE,
                );
            }
            What::Summary(text) if !text.trim().is_empty() => {
                self.summary = Some(said(text, MAX_SUMMARY));
            }
            What::Reset => push_within(&mut self.breaks, said("context cleared", 40), MAX_TIMELINE),
            What::TurnEnd(ending) => {
                if ending == Ending::Finished && !self.turn.has_gone_on {
                    self.dialogue.end_turn();
                }
                self.turn.end_with(ending);
            }
            What::Summary(_) | What::Moved(_) | What::Branch(_) => {}
            What::Rewind { .. } | What::Rejoin { .. } | What::Continues { .. } => {}
            What::Overwrites { .. } | What::Title { .. } => {}
        }
    }

    fn count_message(&mut self, from: &str, said: &Said) {
        let before = std::mem::replace(&mut self.last_message_at, said.mark.at);
        let pause = before.zip(said.mark.at).map(|(a, b)| b.duration_since(a));
        if self.messages == 0 || pause.is_some_and(|pause| pause >= PAUSE) {
            let start = Message {
                from: Clean::new(from),
                said: Said {
                    text: said.text.brief(80),
                    mark: said.mark,
                },
            };
            push_within(&mut self.exchanges, start, MAX_TIMELINE);
        }
        self.messages += 1;
    }

    /// `silence` is the time since the step before it.
    fn request(&mut self, said: Said, sender: Option<&Sender>, silence: Option<SignedDuration>) {
        let from = sender.map(|sender| Clean::new(&sender.name));
        self.count_message(from.as_deref().unwrap_or("user"), &said);
        let is_substantive = ctx_intent::is_substantive(&said.text);
        if self.opening.is_none() && is_substantive && said.text.as_str() != IMAGE_ONLY {
            self.opening = Some(said.ends(MAX_OPENING));
        }
        if self.requests == 1 {
            self.is_sequel = ctx_intent::trigger(&said.text) == Some(Trigger::Continuation);
        }
        self.names.request(&said);
        self.mentions.in_request(&said);
        self.promises.request(&said, from.is_some());
        self.runs.forget_stale(said.mark);
        self.calls.forget_answered_looks();
        self.dialogue.add(Speaker::User(from.clone()), said.clone());
        self.turn.start(said, from, is_substantive, silence);
    }

    /// A task that is not the user's starts a turn as a request does, under its sender's name.
    fn delegated_task(&mut self, said: Said, from: &Author, silence: Option<SignedDuration>) {
        let from = Clean::new(from.name());
        self.count_message(&from, &said);
        self.opening.get_or_insert_with(|| said.ends(MAX_OPENING));
        self.mentions.in_request(&said);
        self.promises.request(&said, false);
        self.runs.forget_stale(said.mark);
        self.dialogue
            .add(Speaker::Sender(from.clone()), said.clone());
        self.turn.start(said, Some(from), true, silence);
    }

    fn answer(&mut self, question: &str, answer: &str, mark: Mark) {
        let question = Clean::new(question).brief(500);
        self.answers.retain(|known| known.question != question);
        let text = Clean::new(answer).brief(1_000);
        let answer = Said { text, mark };
        push_within(&mut self.answers, Answer { question, answer }, MAX_ANSWERS);
    }

    fn reply(&mut self, said: Said, closes: bool) {
        self.count_message("assistant", &said);
        self.mentions.in_reply(&said.text);
        self.promises.reply(&said);
        self.calls.unread.clear();
        let speaker = if closes {
            Speaker::Agent
        } else {
            Speaker::AgentAtWork
        };
        self.dialogue.add(speaker, said.clone());
        self.turn.reply(said, closes);
    }

    fn call(&mut self, call: &ctx_step::Call, mark: Mark) {
        let is_restated = self.calls.is_open(call.id);
        let todos_before = self.todos.apply(call, is_restated, mark);
        self.calls.open(call, &self.folder, todos_before, mark);
        self.elsewhere.call(call, mark);
        if !is_restated && call.tool != ctx_step::Call::USERS_SHELL {
            self.turn.call();
            match call.action {
                Action::Plan(_) | Action::Task { .. } => self.promises.todos_changed(),
                _ => self.promises.call(mark),
            }
        }
    }

    /// `stored` is `None` for a call that ended in a way that its format does not record.
    fn result(&mut self, id: &str, stored: Option<Status>, output: Lazy, mark: Mark) {
        let status = stored.unwrap_or(Status::Ok);
        let Some(call) = self.calls.close(id, status, output) else {
            if let Some(task) = self.calls.ended_task(id) {
                self.report(&task, status, output, mark);
            }
            return;
        };
        if call.job.is_none() && !call.is_users {
            self.turn.result(&call, status, mark);
        } else if call.is_awaited_job() && status != Status::Unknown {
            self.turn.job_reports(mark);
        }
        if status == Status::Rejected {
            self.promises.refusal();
        }
        if let Some(act) = self.elsewhere.result(id, stored, output, mark)
            && act.kind == ActKind::Opened
        {
            self.mentions.in_reply(&act.url.unwrap_or_default());
            self.promises.pull_request_opened();
        }
        let has_effect = matches!(status, Status::Ok | Status::Unknown);
        self.calls.note_unread(&call, status, mark);
        if let Some(text) = call.deed(stored) {
            let mark = call.mark;
            self.dialogue.add(Speaker::Call, Said { text, mark });
        }
        match call.work {
            Work::Command { .. } => self.command(&call, stored, output, mark),
            Work::Edit(ref paths) if has_effect => {
                for path in paths {
                    self.files.edit(path, mark);
                    self.promises.edit(path);
                }
            }
            Work::Read(path) if has_effect => self.files.read(&path, mark),
            Work::Todos(before) if matches!(status, Status::Failed | Status::Rejected) => {
                self.todos = before;
            }
            Work::Delegate(ref task) if status != Status::Rejected => {
                self.promises.unseen_work();
                // What a stopped call returns in the foreground is only the host's notice.
                if status != Status::Interrupted || call.job.is_some() {
                    self.report(task, status, output, mark);
                }
            }
            Work::Server if has_effect => self.promises.unseen_work(),
            _ => {}
        }
    }

    fn report(&mut self, task: &Clean, status: Status, output: Lazy, mark: Mark) {
        let lead = match status {
            Status::Ok => "",
            Status::Failed => "(failed) ",
            Status::Interrupted => "(stopped) ",
            Status::Rejected | Status::Unknown => return,
        };
        let words = output.read();
        if !words.trim().is_empty() || status == Status::Failed {
            let text = Clean::new(format!("{lead}{}", words.trim()).trim_end()).ends(MAX_REPLY);
            let speaker = Speaker::Subagent(task.clone());
            self.dialogue.add(speaker, Said { text, mark });
        }
    }

    fn command(&mut self, call: &Open, status: Option<Status>, output: Lazy, mark: Mark) {
        let may_settle = self.runs.failures().next().is_some();
        let Some(run) = Run::new(call, status, output, mark, may_settle) else {
            return;
        };
        for (command, _) in run.commands_that_ran() {
            for path in &command.writes {
                self.files.write_by_command(path, mark);
            }
            for path in command.discards() {
                self.files.discard(&path, mark);
            }
            if matches!(command.effect, Effect::OpenPullRequest(_)) {
                self.mentions.in_reply(run.output());
            }
        }
        self.follow_branch(&run);
        let earlier: Vec<_> = self.runs.failures().map(|failure| failure.mark).collect();
        self.runs.add(&run);
        // The output of a check that has since been run again would only mislead.
        let is_settled = |mark: Mark| {
            earlier.contains(&mark) && self.runs.failures().all(|failure| failure.mark != mark)
        };
        if run.commands().any(|(command, _)| command.check().is_some()) {
            self.calls
                .unread
                .retain(|unread| !is_settled(unread.call.mark));
        }
        self.commits.add(&run);
        self.elsewhere.run(&run, output, status.is_some());
        self.promises.run(&run);
    }

    /// Some formats name the branch only at their start, so the agent's own commands have to tell.
    fn follow_branch(&mut self, run: &Run) {
        for (command, _) in run.commands_that_ran() {
            if !ctx_shell::is_within(&command.folder, &self.folder) {
                continue;
            }
            let branch = match &command.effect {
                Effect::Git(Git::StartBranch(name) | Git::Switch(name)) => {
                    let output = run.output();
                    output.contains("Switched to").then_some(name.as_str())
                }
                Effect::Git(Git::Commit { .. }) if command.folder == self.folder.as_str() => {
                    let report = ctx_shell::committed(run.output()).last();
                    report
                        .map(|it| it.branch)
                        .filter(|name| !name.contains(' '))
                }
                _ => None,
            };
            if let Some(branch) = branch {
                self.branch = Some(Clean::new(branch));
            }
        }
    }
}
