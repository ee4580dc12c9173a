//! Hides a secret that the user gave because the agent asked for it.
//!
//! Only in the stream of steps is an answer still beside its question, so the gate that every text
//! passes later could not know it as a secret.

use ctx_step::{Lazy, Step, What};
use ctx_text::secrets::{Question, REDACTED};
use serde::{Deserialize, Serialize};

use super::{Key, Recent};

/// A reply puts its question within this many bytes of its end.
const ENDING: usize = 1_500;

/// What the agent has asked. It holds no text, since the catalog stores it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Asked {
    /// What the agent's last words ask of the user's next ones.
    open: Open,
    stage: Stage,
    /// Questions for a secret with the lines of their answers, for a user who goes back to one.
    answered: Recent<(usize, Question), 8>,
    /// The calls of question tools that ask for a secret. Their results repeat the answer.
    calls: Recent<Key, 8>,
}

/// A question, and the latest words that may add to it. Most words are followed by more of the
/// agent's and never answered, so they are judged only when that is needed, or to be stored.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Question", into = "Question")]
struct Open {
    judged: Question,
    latest: String,
}

impl Open {
    fn question(&self) -> Question {
        self.judged.max(Question::of(&self.latest))
    }
}

impl From<Question> for Open {
    fn from(judged: Question) -> Self {
        let latest = String::new();
        Self { judged, latest }
    }
}

impl From<Open> for Question {
    fn from(open: Open) -> Self {
        open.question()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    /// The agent has spoken, and done nothing since.
    Spoken,
    /// The agent has made a call since it spoke.
    #[default]
    Working,
    /// The user has spoken since, and may say more before the agent goes on.
    Answered,
}

/// Whether the agent puts a question to the user with this tool.
fn is_question_tool(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let parts = ["question", "ask_user", "askuser", "user_input", "clarify"];
    parts.iter().any(|part| name.contains(part))
}

impl Asked {
    /// What the user's next words answer.
    pub(crate) fn open(&self) -> Question {
        self.open.question()
    }

    /// Hands `step` to `sink`, without any secret that was asked for.
    pub(crate) fn pass(&mut self, step: Step, sink: &mut dyn FnMut(Step)) {
        self.note(&step);
        let Step { cite, at, what } = step;
        let mut send = |what: What| sink(Step { cite, at, what });
        let output = Lazy(&|_| REDACTED.to_owned());
        match what {
            What::Request { text, sender } => {
                let text = &self.open().hide_in(text);
                send(What::Request { text, sender });
            }
            What::Answer { question, answer } => {
                let answer = &Question::of(question).hide_in(answer);
                send(What::Answer { question, answer });
            }
            What::Result { call, status, .. } if self.repeats_a_secret(call) => {
                send(What::Result {
                    call,
                    status,
                    output,
                });
            }
            What::Ended { call, .. } if self.repeats_a_secret(call) => {
                send(What::Ended { call, output });
            }
            other => send(other),
        }
    }

    fn repeats_a_secret(&self, call: &str) -> bool {
        self.calls.find(|key| *key == Key::of(call)).is_some()
    }

    fn note(&mut self, step: &Step) {
        match &step.what {
            What::Reply { text, .. } => {
                let start = text.ceil_char_boundary(text.len().saturating_sub(ENDING));
                self.open.judged = match self.stage {
                    Stage::Spoken => self.open(),
                    _ => Question::default(),
                };
                text[start..].clone_into(&mut self.open.latest);
                self.stage = Stage::Spoken;
            }
            What::Request { .. } => {
                let question = self.open();
                self.open = question.into();
                if question.asks_for_a_secret() {
                    self.answered.add((step.cite.line, question));
                }
                self.stage = Stage::Answered;
            }
            What::Call(call) => {
                if self.stage == Stage::Answered {
                    self.open = Open::default();
                }
                self.stage = Stage::Working;
                self.calls.retain(|key| *key != Key::of(call.id));
                if is_question_tool(call.tool) {
                    self.note_question_tool(call.id, &call.input.read());
                }
            }
            What::Rewind { to } => {
                if let Some((_, question)) = self.answered.find(|(line, _)| line == to) {
                    self.open = (*question).into();
                }
            }
            _ => {}
        }
    }

    fn note_question_tool(&mut self, id: &str, input: &str) {
        let question = Question::of(input);
        if question.asks_for_a_secret() {
            self.calls.add(Key::of(id));
            // The user may close the tool's dialogue, and type the answer as a message.
            self.open = question.into();
        }
    }
}
