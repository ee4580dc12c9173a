//! The check boxes of a task list or plan.

use ctx_text::markdown::{check_box, live_lines};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Task {
    /// With its numbering, without its id.
    pub text: String,
    pub id: Option<String>,
    pub is_open: bool,
}

pub(crate) fn parse(text: &str) -> Vec<Task> {
    let task = |line: ctx_text::markdown::Line| {
        let (mark, text) = check_box(line.text)?;
        let (text, comment) = text
            .rsplit_once("<!--")
            .filter(|_| text.ends_with("-->"))
            .unwrap_or((text, ""));
        let id = comment
            .trim_end_matches("-->")
            .trim()
            .strip_prefix("comet-task:")
            .map(|id| id.trim().to_owned());
        (!text.trim().is_empty()).then(|| Task {
            text: text.trim().to_owned(),
            id,
            is_open: !"x-✓✔".contains(mark),
        })
    };
    live_lines(text).filter_map(task).collect()
}

pub(crate) fn first_open(tasks: &[Task]) -> Option<&Task> {
    tasks.iter().find(|task| task.is_open)
}

/// Whether `revision` is the SHA-256 of the task list `text` with its boxes blanked, with either kind of line end.
pub(crate) fn has_revision(text: &str, revision: &str) -> bool {
    let ticked: Vec<_> = live_lines(text)
        .filter(|line| check_box(line.text).is_some_and(|(mark, _)| mark == 'x'))
        .filter_map(|line| Some(line.start + line.text.find('[')? + 1))
        .collect();
    let blanked: String = text
        .char_indices()
        .map(|(at, c)| {
            if ticked.binary_search(&at).is_ok() {
                ' '
            } else {
                c
            }
        })
        .collect();

    [blanked.replace('\n', "\r\n"), blanked]
        .iter()
        .any(|text| ctx_text::sha256(text).eq_ignore_ascii_case(revision))
}

/// The number and the words of `Task 2: Add it` or `1.2 Add it`.
fn split(text: &str) -> (Option<&str>, &str) {
    let text = text.trim_matches(['*', '`', '"', ' ']);
    let rest = ["Task", "task", "TASK", "Step", "任务"]
        .iter()
        .find_map(|word| text.strip_prefix(word))
        .unwrap_or(text)
        .trim_start();
    let (number, title) = rest.split_at(
        rest.find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(rest.len()),
    );
    if number.is_empty() {
        (None, text)
    } else {
        (Some(number.trim_end_matches('.')), title)
    }
}

/// The tasks of `list` that `recorded` names. Of several with the same words, it is the one with its number.
pub(crate) fn named<'a>(list: &'a [Task], recorded: &str) -> Vec<&'a Task> {
    let mut tasks: Vec<_> = list
        .iter()
        .filter(|task| task.is_named_by(recorded))
        .collect();
    let (number, title) = split(recorded);
    let has_number = |task: &&Task| number.is_some() && split(&task.text).0 == number;
    if title.contains(char::is_alphabetic) && tasks.iter().any(has_number) {
        tasks.retain(has_number);
    }
    tasks
}

/// Whether `recorded` names the first unticked task of `list`.
pub(crate) fn is_next(list: &[Task], recorded: &str) -> bool {
    first_open(list).is_some_and(|next| named(list, recorded).contains(&next))
}

impl Task {
    /// Whether `recorded` names this task: by id, by its words, or by its number with words that do not contradict it.
    fn is_named_by(&self, recorded: &str) -> bool {
        let ((number, title), (own_number, own_title)) = (split(recorded), split(&self.text));
        let (terms, own_terms) = (
            ctx_intent::key_terms(title),
            ctx_intent::key_terms(own_title),
        );
        let terms: Vec<_> = terms
            .iter()
            .filter(|term| term.contains(char::is_alphabetic))
            .collect();
        let shared = terms.iter().filter(|term| own_terms.contains(term)).count();
        let is_listed = || {
            own_number.is_some_and(|own| recorded.split([',', ' ', '`']).any(|part| part == own))
        };
        self.id.as_deref() == Some(recorded)
            || (!terms.is_empty() && ctx_text::markdown::same_title(title, own_title))
            || (terms.is_empty() && is_listed())
            || (number.is_some() && number == own_number && shared * 2 >= terms.len())
    }
}
