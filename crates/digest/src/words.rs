//! The user's earlier words that still matter: the opening request, rules, answers and the latest
//! requests.

use ctx_event::step::IMAGE_ONLY;
use ctx_intent::Force;
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::{Mark, Said, push_within};

/// A sentence or a recent request is quoted up to this length, and the opening request further.
const QUOTE: usize = 260;
const OPENING: usize = 1_200;
/// Past this length a message may hold a log, a review or the agent's own words.
const TYPED: usize = 280;
/// Past this length most of a message is pasted, and only its two ends are surely the user's.
const PASTED: usize = 1_500;
/// The weight of a rule that says "never" or "always".
const LASTING_RULE: i32 = 70;
const MAX_RULES: usize = 32;
const MAX_RULES_OF_A_MESSAGE: usize = 5;
const MAX_RECENT: usize = 6;
const MAX_TURNING_POINTS: usize = 4;
const MAX_ANSWERS: usize = 12;

/// A sentence of the user's that binds later work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rule {
    /// The sentence, with the list that it leads into.
    pub said: Said,
    /// It corrects the agent or states a want, rather than laying down a rule.
    pub is_correction: bool,
    /// The higher, the surer it is that the sentence still binds.
    pub weight: i32,
}

/// What the user answered when the agent asked through a tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// The agent's question.
    pub question: Clean,
    /// What the user picked or typed.
    pub answer: Said,
}

/// What the user has said in a session. Every list has the oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Words {
    /// The first request with content, which may be a slash command.
    pub opening: Option<Said>,
    /// The latest requests with content.
    pub recent: Vec<Said>,
    /// The latest requests that led to the first edit of a file. The work turned at these.
    pub turning_points: Vec<Said>,
    /// The weightiest rules that have not been taken back.
    pub rules: Vec<Rule>,
    /// The latest answers.
    pub answers: Vec<Answer>,
}

impl Words {
    /// Forgets the request that the user has just stopped, if `retyped` is a new wording of it.
    pub(crate) fn retype(&mut self, retyped: &Said) {
        let is_draft = |draft: &mut Said| {
            let words: Vec<_> = draft.text.split_whitespace().collect();
            let kept = words.iter().filter(|word| retyped.text.contains(**word));
            draft.mark.turn + 1 == retyped.mark.turn
                && words
                    .first()
                    .is_some_and(|first| retyped.text.starts_with(first))
                && 3 * retyped.text.len() >= 2 * draft.text.len()
                && 2 * kept.count() >= words.len()
        };
        if let Some(draft) = self.recent.pop_if(is_draft) {
            self.opening.take_if(|opening| opening.mark == draft.mark);
            self.turning_points.retain(|point| point.mark != draft.mark);
        }
    }

    pub(crate) fn request(&mut self, request: &Said) {
        if request.text.as_str() == IMAGE_ONLY {
            return;
        }
        let quote = |max: usize| Said {
            text: request.text.ends(max),
            mark: request.mark,
        };
        let is_opening = self.opening.is_none();
        self.opening.get_or_insert_with(|| quote(OPENING));
        push_within(&mut self.recent, quote(2 * QUOTE), MAX_RECENT);

        let prose = ctx_text::markdown::outside_code(&request.text);
        let sentences: Vec<_> = prose.flat_map(ctx_text::sentences).collect();
        for sentence in sentences.iter().filter(|sentence| takes_back(sentence)) {
            self.take_back(sentence, request.mark);
        }
        self.lift_bans(&request.text);
        for rule in rules_in(request, &sentences, is_opening) {
            self.keep(rule);
        }
    }

    /// Notes that the latest request with content has led to a file that was not edited before.
    pub(crate) fn new_work(&mut self) {
        let Some(request) = self.recent.last() else {
            return;
        };
        if self.turning_points.last() != Some(request) {
            push_within(
                &mut self.turning_points,
                request.clone(),
                MAX_TURNING_POINTS,
            );
        }
    }

    /// A sentence that names no subject takes back what the request before it laid down.
    fn take_back(&mut self, sentence: &str, mark: Mark) {
        let mut terms = ctx_intent::key_terms(sentence);
        terms.retain(|term| !OF_TAKING_BACK.contains(&term.as_str()));
        self.rules.retain(|rule| {
            let own = ctx_intent::key_terms(&rule.said.text);
            let shared = terms.iter().filter(|term| own.contains(term)).count();
            let is_named = shared > 0 && 2 * shared >= terms.len().min(own.len());
            let is_just_before = terms.is_empty() && rule.said.mark.turn + 1 == mark.turn;
            !is_named && !is_just_before
        });
    }

    /// "Don't commit" is over once the user asks for a commit.
    fn lift_bans(&mut self, request: &str) {
        if request.len() > TYPED {
            return;
        }
        for verb in ["commit", "push", "merge"] {
            let bans =
                |text: &str| has_any(text, &[&format!("don't {verb}"), &format!("not {verb}")]);
            if has_any(request, &[verb]) && !bans(request) {
                // A ban that says what it is of, as "don't commit the lock file" does, still holds.
                let is_bare = |text: &str| text.trim_end_matches(['.', '!']).ends_with(verb);
                self.rules
                    .retain(|rule| !bans(&rule.said.text) || !is_bare(&rule.said.text));
            }
        }
    }

    fn keep(&mut self, rule: Rule) {
        self.rules.retain(|known| known.said.text != rule.said.text);
        self.rules.push(rule);
        if self.rules.len() > MAX_RULES {
            let weights = self.rules.iter().map(|rule| rule.weight).enumerate();
            let lightest = weights.min_by_key(|(_, weight)| *weight);
            self.rules.remove(lightest.map_or(0, |(place, _)| place));
        }
    }

    pub(crate) fn answer(&mut self, question: &str, answer: &str, mark: Mark) {
        let question = Clean::new(question).brief(500);
        self.answers.retain(|known| known.question != question);
        let text = Clean::new(answer).brief(1_000);
        let answer = Said { text, mark };
        push_within(&mut self.answers, Answer { question, answer }, MAX_ANSWERS);
    }
}

fn rules_in(request: &Said, sentences: &[&str], is_opening: bool) -> Vec<Rule> {
    let is_english = request.text.contains(" the ");
    let may_hold_a_paste = request.text.len() > TYPED && is_english;
    let mut rules: Vec<Rule> = Vec::new();
    for (place, sentence) in sentences.iter().enumerate() {
        let is_edge = place < 3 || place + 2 >= sentences.len();
        let may_be_pasted = request.text.len() > PASTED && !is_edge;
        if (may_be_pasted && !is_opening)
            || !is_prose(sentence)
            || is_from_a_screen(sentence, &request.text)
        {
            continue;
        }
        if is_offered_choice(sentence, &request.text)
            || (may_hold_a_paste && !is_addressed(sentence))
        {
            continue;
        }
        let Some((weight, is_correction)) = weigh(sentence) else {
            continue;
        };
        let text = quote(&request.text, &sentences[place..]);
        // A long sentence may have been cut before the words that bind.
        if sentence.len() > QUOTE && ctx_intent::force(&text).is_none() {
            continue;
        }
        let start = &sentence[..sentence.floor_char_boundary(40)];
        if rules.iter().any(|rule| rule.said.text.contains(start)) {
            continue;
        }
        rules.push(Rule {
            said: Said {
                text,
                mark: request.mark,
            },
            is_correction,
            weight: weight - if may_be_pasted { 15 } else { 0 },
        });
        if rules.len() == MAX_RULES_OF_A_MESSAGE {
            break;
        }
    }
    rules
}

/// Logs, code and tables have few letters, or start like no sentence.
fn is_prose(sentence: &str) -> bool {
    const LOG_STARTS: &[&str] = &[
        "Error", "error:", "warning:", "hint:", "note:", "fatal:", "remote:", "at ", "npm ", "//",
        "$ ", ">", "⎿", "|", "[", "+ ", "- //", "@@",
    ];
    let letters = sentence.chars().filter(|c| c.is_alphabetic() || *c == ' ');
    let letters: usize = letters.map(char::len_utf8).sum();
    let is_log = LOG_STARTS.iter().any(|start| sentence.starts_with(start));
    letters * 10 >= sentence.len() * 7 && !is_log && !sentence.ends_with([';', '{'])
}

/// Text that is copied from a terminal's interface has its lines padded to the terminal's width.
fn is_from_a_screen(sentence: &str, text: &str) -> bool {
    const PADDING: &str = "    ";
    let start = sentence.as_ptr().addr() - text.as_ptr().addr();
    let line = text[start..].lines().next().unwrap_or_default();
    line.ends_with(PADDING)
}

/// Whether `sentence` is in a list that a question leads into, and so is one of several choices.
fn is_offered_choice(sentence: &str, text: &str) -> bool {
    let end = sentence.as_ptr().addr() - text.as_ptr().addr() + sentence.len();
    let is_item = |line: &&str| ctx_text::markdown::list_item(line).is_some();
    let mut lines = text[..end]
        .lines()
        .rev()
        .filter(|line| !line.trim().is_empty());
    lines.next().as_ref().is_some_and(is_item)
        && lines
            .find(|line| !is_item(line))
            .is_some_and(|lead| lead.trim_end().ends_with('?'))
}

/// Whether an English sentence gives an order or states a want, as logs and reviews seldom do.
fn is_addressed(sentence: &str) -> bool {
    const ORDERS: &str = "don't dont do never always only make keep avoid use no please stop \
        remember ensure leave prefer stick stay from whenever important rule note constraint";
    const LEAD_INS: &str = "and but also so ok okay oh btw then just";
    const PERSONAL: &[&str] = &[
        "i", "i'd", "we", "let's", "lets", "you", "must", "please", "my",
    ];
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);

    let lower = sentence.to_lowercase().replace('’', "'");
    let opens_with_order = |clause: &str| {
        let words = clause.split(|c: char| !c.is_alphabetic() && c != '\'');
        let mut words = words.filter(|word| !word.is_empty() && !is_in(LEAD_INS, word));
        words.next().is_some_and(|word| is_in(ORDERS, word))
    };
    let mut clauses = lower.split(',').flat_map(|part| part.split(" and "));
    clauses.any(opens_with_order) || has_any(sentence, PERSONAL)
}

/// People often leave out the question mark.
fn is_question(sentence: &str) -> bool {
    const OPENERS: &[&str] = &[
        "why ",
        "wait why ",
        "are we ",
        "is it ",
        "is there ",
        "do we ",
        "does ",
    ];
    let start = sentence[..sentence.floor_char_boundary(12)].to_lowercase();
    OPENERS.iter().any(|opener| start.starts_with(opener))
}

/// Whether a sentence weighs a possibility, and so lays nothing down.
fn is_musing(sentence: &str) -> bool {
    const HEDGES: &[&str] = &[
        "i think",
        "i guess",
        "i wonder",
        "maybe",
        "perhaps",
        "might",
        "we could",
        "would make",
        "would be",
    ];
    has_any(sentence, HEDGES)
}

fn has_any(sentence: &str, phrases: &[&str]) -> bool {
    let words = sentence.to_lowercase().replace('’', "'");
    let is_whole = |(at, phrase): (usize, &str)| {
        !words[..at].ends_with(char::is_alphanumeric)
            && !words[at + phrase.len()..].starts_with(char::is_alphanumeric)
    };
    phrases
        .iter()
        .any(|phrase| words.contains(phrase) && words.match_indices(phrase).any(is_whole))
}

/// The weight of a sentence that binds later work, and whether it is only a correction.
fn weigh(sentence: &str) -> Option<(i32, bool)> {
    const LASTING: &[&str] = &[
        "never",
        "always",
        "from now on",
        "going forward",
        "whenever",
    ];
    const FOR_ONE_TURN: &[&str] = &[
        "yet",
        "for now",
        "this time",
        "right now",
        "for the moment",
        "just tell",
        "just check",
        "just explain",
        "just answer",
        "any changes",
        "change anything",
        "do anything",
        "fix anything",
        "but just",
    ];
    let force = ctx_intent::force(sentence).filter(|force| *force != Force::Wish)?;
    let is_lasting = has_any(sentence, LASTING);
    if (!is_lasting && has_any(sentence, FOR_ONE_TURN)) || takes_back(sentence) {
        return None;
    }
    // "Can you make sure that it runs" asks for one piece of work, with or without its mark.
    let is_request = has_any(sentence, &["can you", "could you", "can we", "could we"]);
    if is_request && !is_lasting {
        let restrains = has_any(sentence, &["not", "don't", "stop", "without", "keep"]);
        return (restrains && force == Force::Rule).then_some((50, false));
    }
    if is_question(sentence) || (!is_lasting && is_musing(sentence)) {
        return None;
    }
    let asks = sentence.ends_with(['?', '？']);
    // Nobody knows for long what "don't check this in" was about.
    let points_at_something = sentence.len() < 60 && has_any(sentence, &["it", "this"]);
    match force {
        _ if asks => None,
        Force::Rule if points_at_something && !is_lasting => Some((30, false)),
        Force::Rule if is_lasting => Some((LASTING_RULE, false)),
        Force::Rule => Some((60, false)),
        _ => Some((40, true)),
    }
}

/// The words of a retraction that do not say what is retracted.
const OF_TAKING_BACK: &[&str] = &[
    "actually",
    "forget",
    "ignore",
    "scratch",
    "disregard",
    "said",
    "rule",
    "mind",
    "never",
    "earlier",
    "fine",
    "okay",
    "longer",
    "applies",
    "take",
    "back",
    "changed",
    "all",
    "may",
];

fn takes_back(sentence: &str) -> bool {
    const RETRACTIONS: &[&str] = &[
        "scratch that",
        "forget that",
        "forget what i said",
        "ignore what i said",
        "ignore that",
        "disregard",
        "i take that back",
        "changed my mind",
        "no longer applies",
        "after all",
        "you can now",
        "you may now",
        "actually you can",
        "actually, you can",
        "is fine now",
        "never mind",
    ];
    sentence.len() < 400 && has_any(sentence, RETRACTIONS)
}

/// The first of `sentences`, which are parts of `text`. If it only leads in, as in "I want you
/// to:", then also what it leads to. A long one is cut to the clauses that carry its rule.
fn quote(text: &Clean, sentences: &[&str]) -> Clean {
    let sentence = sentences[0];
    let leads_in = sentence.ends_with(':') || (sentence.len() < 20 && sentences.len() > 1);
    if leads_in {
        let joined = sentences[..sentences.len().min(8)].join(" ");
        return text.part(&joined).brief(QUOTE);
    }
    if sentence.len() <= QUOTE {
        return text.part(sentence).brief(QUOTE);
    }

    let force = ctx_intent::force(sentence);
    let has_force = |from: &usize| {
        let rest = &sentence[*from..];
        // Half of a condition says the opposite of the whole.
        let is_second_half = ["else ", "otherwise ", "but "]
            .iter()
            .any(|word| rest.starts_with(word));
        !is_second_half && ctx_intent::force(&ctx_text::shorten(rest, QUOTE / 2)) >= force
    };
    let commas = sentence.match_indices(", ").map(|(at, _)| at + 2).take(20);
    match std::iter::once(0).chain(commas).find(has_force) {
        None | Some(0) => text.part(sentence).brief(QUOTE),
        Some(start) => text.part(&format!("…{}", &sentence[start..])).brief(QUOTE),
    }
}

#[cfg(test)]
mod tests {
    use crate::story::Story;

    fn rules(requests: &[&str]) -> Vec<String> {
        let story = requests
            .iter()
            .fold(Story::new(), |story, text| story.user(text));
        let rules = story.digest.words.rules.into_iter();
        rules.map(|rule| rule.said.text.into()).collect()
    }

    #[test]
    fn a_rule_for_one_turn_is_not_kept() {
        let found = rules(&["Don't commit yet. Never round a fare up.", "Add refunds."]);
        assert_eq!(found, ["Never round a fare up."]);
    }

    #[test]
    fn a_rule_that_is_taken_back_is_gone() {
        let said = "Never touch the lock file. Always run the linter.";
        let found = rules(&[said, "Actually, you can touch the lock file."]);
        assert_eq!(found, ["Always run the linter."]);
        assert!(rules(&[said, "Scratch that."]).is_empty());
    }

    #[test]
    fn a_request_and_a_copied_screen_are_no_rules() {
        assert!(rules(&["Can you make sure that the example runs."]).is_empty());
        assert!(
            rules(&["Why?
  Always pass the flag in future.      
  Done"])
            .is_empty()
        );
    }

    #[test]
    fn a_choice_a_question_and_a_line_of_a_diff_are_no_rules() {
        for said in [
            "Which is better?\n1. Ask once, and do not ask again.\n2. Something else",
            "We could also keep the old table.",
            "why do we need to keep the table",
            "Help with this:\n+ Always written in cents from here on",
            "Don't fix anything, but just see whether the cart works.",
        ] {
            assert_eq!(rules(&[said]), [""; 0], "{said}");
        }
    }

    #[test]
    fn a_request_that_stopped_and_retyped_is_replaced() {
        let story = Story::new()
            .user("Look at ticket AB-12 and fix it.")
            .stopped();
        let words = story.user("Look at ticket AC-12 and fix it.").digest.words;
        assert_eq!(
            words.opening.unwrap().text.as_str(),
            "Look at ticket AC-12 and fix it."
        );
        assert_eq!(words.recent.len(), 1);
    }

    #[test]
    fn of_a_long_message_only_an_order_is_a_rule() {
        let review = "The error is only wrapped in one place, without the path. ".repeat(5);
        assert_eq!(
            rules(&[&format!("{review}Never log the path.")]),
            ["Never log the path."]
        );
    }

    #[test]
    fn a_ban_on_committing_ends_when_a_commit_is_asked_for() {
        let said = "Write the notes, don't commit. Don't commit the lock file.";
        assert_eq!(
            rules(&[said, "Now commit the notes."]),
            ["Don't commit the lock file."]
        );
    }

    #[test]
    fn no_rule_comes_from_pasted_output() {
        assert!(
            rules(&["Why?\nerror: you must never call this\n```\nAlways lock.\n```"]).is_empty()
        );
    }
}
