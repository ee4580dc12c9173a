//! Finds the sentences of a request that bind later work.

use ctx_intent::Force;
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::Said;
use crate::phrases::has_any;
use crate::retractions::{forbids, speaks_of_undoing, takes_back};

/// A sentence is quoted up to this length.
pub(crate) const QUOTE: usize = 260;
/// Past this length a message may hold a log, a review or the agent's own words.
pub(crate) const TYPED: usize = 280;
/// Past this length most of a message is pasted, and only its two ends are surely the user's.
const PASTED: usize = 1_500;
/// The weight of a rule that says "never" or "always".
const LASTING_RULE: i32 = 70;
const MAX_RULES_OF_A_MESSAGE: usize = 5;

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

/// The rules among `sentences`, which are those of `request`.
pub(crate) fn rules_in(request: &Said, sentences: &[&str], is_opening: bool) -> Vec<Rule> {
    let is_english = request.text.contains(" the ");
    let may_hold_a_paste = request.text.len() > TYPED && is_english;
    let holds_output = holds_output(&request.text);
    let mut rules: Vec<Rule> = Vec::new();
    for (place, sentence) in sentences.iter().enumerate() {
        let is_edge = place < 3 || place + 2 >= sentences.len();
        let may_be_pasted = request.text.len() > PASTED && !is_edge;
        if (may_be_pasted && !is_opening)
            || !is_prose(sentence)
            || is_from_a_screen(sentence, &request.text)
            || (holds_output && is_indented(line_of(sentence, &request.text)))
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
        if is_description(sentence) || (is_correction && place > 0 && counts_none(sentence)) {
            continue;
        }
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
    let is_log = LOG_STARTS.iter().any(|start| sentence.starts_with(start))
        || starts_with_location(sentence);
    letters * 10 >= sentence.len() * 7 && !is_log && !sentence.ends_with([';', '{'])
}

/// Compilers and test runners start a line with a place such as `fares.go:12:`.
fn starts_with_location(sentence: &str) -> bool {
    let first_word = sentence.split(' ').next().unwrap_or_default();
    let location = first_word.strip_suffix(':');
    location
        .and_then(|location| location.rsplit_once(':'))
        .is_some_and(|(file, line)| file.contains('.') && line.parse::<u32>().is_ok())
}

/// The line of `text` that `sentence`, which is a part of it, starts in.
fn line_of<'a>(sentence: &str, text: &'a str) -> &'a str {
    let start = sentence.as_ptr().addr() - text.as_ptr().addr();
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    text[line_start..].lines().next().unwrap_or_default()
}

/// Text that is copied from a terminal's interface has its lines padded to the terminal's width.
fn is_from_a_screen(sentence: &str, text: &str) -> bool {
    const PADDING: &str = "    ";
    line_of(sentence, text).ends_with(PADDING)
}

/// Whether `line` is set in, other than as an item of a list.
fn is_indented(line: &str) -> bool {
    line.starts_with("  ") && ctx_text::markdown::list_item(line).is_none()
}

/// Whether the indented lines of `text` are a program's output, as some of them are no prose.
fn holds_output(text: &str) -> bool {
    let indented = text.lines().filter(|line| is_indented(line)).map(str::trim);
    indented.filter(|line| !is_prose(line)).nth(1).is_some()
}

/// "No fare is shown" reports a fault. Only at the start of a message does a "no" with no comma
/// answer the agent.
fn counts_none(sentence: &str) -> bool {
    sentence.starts_with("No ") || sentence.starts_with("no ")
}

/// Whether "always" or "never" tells what something does, as in "the hook never fires". A rule has
/// the bare verb ("never fire it"), or says what things are ("ids are always strings").
fn is_description(sentence: &str) -> bool {
    const BEFORE_A_RULE: &[&str] = &["is", "are", "be", "it's", "they're", "should", "must"];
    let is_inflected = |word: &str| {
        let has_ending = word.ends_with('s') || word.ends_with("ed");
        has_ending && !["ss", "us", "eed"].iter().any(|end| word.ends_with(end))
    };
    let lower = sentence.to_lowercase();
    let words: Vec<_> = lower.split_whitespace().collect();
    let describes = |&[before, adverb, after]: &[&str; 3]| {
        ["always", "never"].contains(&adverb)
            && before.ends_with(char::is_alphanumeric)
            && !BEFORE_A_RULE.contains(&before)
            && is_inflected(after.trim_end_matches(|c: char| !c.is_alphabetic()))
    };
    // "Make sure that it never fires" is an order by what comes before the verb.
    let verb = words.array_windows().position(describes);
    verb.is_some_and(|place| !is_addressed(&words[..=place].join(" ")))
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
        "think about",
        "maybe",
        "perhaps",
        "might",
        "we could",
        "would make",
        "would be",
    ];
    has_any(sentence, HEDGES) || sentence.starts_with("Consider ")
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
    let orders_undoing = speaks_of_undoing(sentence)
        && (has_any(sentence, &["let's", "lets"]) || !forbids(sentence));
    if (!is_lasting && (has_any(sentence, FOR_ONE_TURN) || orders_undoing)) || takes_back(sentence)
    {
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

impl Rule {
    /// Whether it is `earlier` again, or a new version that opens with the same words and has all
    /// the others in their order.
    pub(crate) fn restates(&self, earlier: &Self) -> bool {
        const SAME_START: usize = 30;
        let (own, old) = (self.said.text.as_str(), earlier.said.text.as_str());
        let start = &old[..old.floor_char_boundary(SAME_START)];
        let is_amended = || {
            let mut words = own.split_whitespace();
            old.split_whitespace()
                .all(|word| words.any(|it| it == word))
        };
        own == old || (own.starts_with(start) && is_amended())
    }

    /// Whether it says what to build, and so falls when that is undone. A ban does not: work is often
    /// undone because it broke one.
    pub(crate) fn is_a_design(&self) -> bool {
        let wants = has_any(&self.said.text, &["prefer", "want", "i'd like"]);
        wants && self.weight < LASTING_RULE && !forbids(&self.said.text)
    }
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
    fn undoing_work_ends_the_design_that_led_to_it_and_no_ban() {
        let said = [
            "I'd prefer that each zone defines its fares.",
            "Don't touch the till.",
        ];
        assert_eq!(rules(&said), said);
        let undone = [said[0], said[1], "That makes a cycle, so let's go back."];
        assert_eq!(rules(&undone), [said[1]]);
        assert!(rules(&[said[0], "Slow, but don't roll it back."]).contains(&said[0].into()));
    }

    #[test]
    fn undoing_work_ends_an_old_design_unless_it_was_committed() {
        let rules_left = |story: Story| {
            let asked = |story: Story, zone| story.user(&format!("Where is zone {zone} read?"));
            let story = (0..12).fold(story, asked).user("No luck, let's go back.");
            story.digest.words.rules.len()
        };
        let designed = || Story::new().user("I'd prefer that each zone defines its fares.");
        assert_eq!(rules_left(designed()), 0);
        let committed = designed().runs("git commit -am Zones", "[main 1a2b3c4] Zones");
        assert_eq!(rules_left(committed), 1);
    }

    #[test]
    fn an_amended_rule_replaces_its_first_version_and_no_other() {
        let first = "Always print the receipt with the fare and the date.";
        let amended = "Always print the receipt with the fare and the zone and the date.";
        let other = "Always print the receipt with the fare and the till.";
        assert_eq!(rules(&[first, other, amended]), [other, amended]);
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
            "actually revert the commit, just file a ticket",
            "Consider a table, to ensure that only valid zones are read.",
            "nah let's roll back, they don't need to exist",
            "why do we need to keep the table",
            "Help with this:\n+ Always written in cents from here on",
            "Don't fix anything, but just see whether the cart works.",
        ] {
            assert_eq!(rules(&[said]), [""; 0], "{said}");
        }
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
    fn a_report_of_how_things_are_is_no_rule() {
        for said in [
            "The cart somehow always shows two totals.",
            "The fare is read but never checked.",
            "The till always prints this: thank you for your visit.",
            "Check the till. No receipt is printed for a refund.",
            "Can we look for callers that don't pass a zone?",
            "File a ticket so we don't lose track of the cap.",
            "There is no easy way to tell without reading the ledger.",
            "The tests fail on the server, not when run here.",
            "fares_test.go:12: a child should not pay the full fare",
            "Look:\n  only cached fares in use\n  a.go:1: x := 1\n  b.go:2: y := 2",
        ] {
            assert_eq!(rules(&[said]), [""; 0], "{said}");
        }
    }

    #[test]
    fn a_rule_may_have_the_words_of_a_report() {
        for said in [
            "Ticket ids are always strings.",
            "Money is whole cents, never floats.",
            "Make sure that a refund never exceeds its fare.",
            "Never merge branches that don't build.",
            "Keep the cap in the table so we don't need a flag.",
            "no the cap is per day",
        ] {
            assert_eq!(rules(&[said]), [said]);
        }
        let indented = rules(&["Add refunds.\n  Never round a fare up.\n  Log each refund."]);
        assert_eq!(indented, ["Never round a fare up."]);
    }

    #[test]
    fn no_rule_comes_from_pasted_output() {
        assert!(
            rules(&["Why?\nerror: you must never call this\n```\nAlways lock.\n```"]).is_empty()
        );
    }
}
