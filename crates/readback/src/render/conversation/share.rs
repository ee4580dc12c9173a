//! How the room is shared among the messages, by who said them and how long ago.
//!
//! Each message has a weight. At a given scale it may take its weight times that many bytes, and is
//! left out if that would leave only a stump of it. The caller finds the largest scale that fits.

use ctx_digest::Speaker;

/// A piece of fewer bytes says too little to be worth its label.
const STUMP: usize = 240;
/// What the agent says between its calls in fewer bytes only narrates.
const NARRATION: usize = 80;

// The weights. The agent's latest words have the weight 1.
const USER: f64 = 0.5;
/// What the agent said on the way, in a turn that it has since given an account of.
const RETOLD: f64 = 0.5;
const NARRATED: f64 = 0.2;
/// A report that the agent has gone on to speak of.
const DIGESTED: f64 = 0.3;
/// The least that the latest plan weighs, however old it is.
const PLAN: f64 = 0.4;
const RESULT: f64 = 0.6;
const CALL: f64 = 0.1;

// So many later messages of its kind halve the weight of one.
const USER_HALVES: f64 = 30.0;
const PROSE_HALVES: f64 = 6.0;
const RESULT_HALVES: f64 = 1.0;
const CALL_HALVES: f64 = 20.0;

/// A message's claim to room.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    weight: f64,
    /// It is left out if its share has fewer bytes than this.
    least: usize,
}

impl Claim {
    /// The bytes that its text may take, unless it is left out.
    pub(super) fn at(self, scale: f64) -> Option<usize> {
        let share = (self.weight * scale) as usize;
        (share >= self.least).then_some(share.max(STUMP))
    }
}

/// How much has been said after the message that is being weighed.
#[derive(Default)]
struct Later {
    of_user: f64,
    prose: f64,
    results: f64,
    calls: f64,
    has_plan: bool,
    /// The agent has given an account at the end of the turn.
    has_account: bool,
}

impl Later {
    /// The weight of the next older message, which then counts as a later one.
    fn weigh(&mut self, speaker: &Speaker, length: usize) -> f64 {
        let freshness = 1.0 / (1.0 + self.prose / PROSE_HALVES);
        let is_spoken_of = self.prose > 0.0;
        match speaker {
            Speaker::User(_) => {
                self.has_account = false;
                USER * fade(&mut self.of_user, USER_HALVES)
            }
            Speaker::Result(_) => RESULT * fade(&mut self.results, RESULT_HALVES),
            Speaker::Call => CALL * fade(&mut self.calls, CALL_HALVES),
            Speaker::AgentAtWork if length < NARRATION && is_spoken_of => NARRATED * freshness,
            Speaker::AgentAtWork => {
                let weight = if self.has_account { RETOLD } else { 1.0 };
                self.prose += weight;
                weight * freshness
            }
            Speaker::Agent => {
                self.prose += 1.0;
                self.has_account = true;
                freshness
            }
            Speaker::Subagent(_) | Speaker::Sender(_) if is_spoken_of => DIGESTED * freshness,
            Speaker::Plan if !self.has_plan => {
                self.has_plan = true;
                freshness.max(PLAN)
            }
            Speaker::Subagent(_) | Speaker::Sender(_) | Speaker::Plan | Speaker::Summary => {
                freshness
            }
        }
    }
}

/// What is left of a weight after `later` messages. Adds this one to them.
fn fade(later: &mut f64, halves: f64) -> f64 {
    let left = 1.0 / (1.0 + *later / halves);
    *later += 1.0;
    left
}

/// A message that asks for room.
#[derive(Clone, Copy)]
pub(super) struct Bid<'a> {
    pub speaker: &'a Speaker,
    pub text: &'a str,
    /// It is worded like a rule or a correction.
    pub may_bind: bool,
}

impl Bid<'_> {
    fn is_users(&self) -> bool {
        matches!(self.speaker, Speaker::User(_))
    }

    fn stump(&self) -> usize {
        self.text.len().min(STUMP)
    }
}

/// The claims of `bids`, which are oldest first.
///
/// The agent's latest words and a stump of each of the user's messages go in first. If `room` is too
/// small for that, wording decides which of the user's older messages still do.
pub(super) fn claims(bids: &[Bid], room: usize) -> Vec<Claim> {
    /// What goes in first is admitted at this fraction of the usual scale.
    const HEAD_START: usize = 8;
    let of_user = bids.iter().filter(|bid| bid.is_users());
    let is_crowded = of_user.map(Bid::stump).sum::<usize>() > room / 2;
    let opening = bids.iter().position(Bid::is_users);
    let mut later = Later::default();
    let mut claims = Vec::new();
    for (place, bid) in bids.iter().enumerate().rev() {
        let is_latest = later.prose == 0.0;
        let mut weight = later.weigh(bid.speaker, bid.text.len());
        let least = if !bid.is_users() {
            let goes_first = is_latest && later.prose > 0.0;
            STUMP / if goes_first { HEAD_START } else { 1 }
        } else if Some(place) == opening {
            weight = USER;
            bid.stump() / HEAD_START
        } else if !is_crowded || bid.may_bind {
            bid.stump() / HEAD_START
        } else {
            bid.stump()
        };
        let least = least.max(1);
        claims.push(Claim { weight, least });
    }
    claims.reverse();
    claims
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The places of the messages, in the order in which a growing room admits them.
    fn admitted(messages: &[(&Speaker, usize)]) -> Vec<usize> {
        let text = "a".repeat(5_000);
        let bids = messages.iter().map(|&(speaker, length)| Bid {
            speaker,
            text: &text[..length],
            may_bind: false,
        });
        let claims = claims(&bids.collect::<Vec<_>>(), 9_000);
        let mut places: Vec<_> = (0..claims.len()).collect();
        places.sort_by_key(|it| (1..).find(|scale| claims[*it].at(f64::from(*scale)).is_some()));
        places
    }

    #[test]
    fn the_last_words_and_the_users_go_in_first_and_then_the_newest_prose() {
        let user = Speaker::User(None);
        let messages = [
            (&user, 5_000),
            (&Speaker::Agent, 900),
            (&user, 300),
            (&Speaker::AgentAtWork, 30),
            (&Speaker::Agent, 900),
        ];
        assert_eq!(admitted(&messages), [4, 0, 2, 1, 3]);
    }

    #[test]
    fn wording_counts_only_where_the_users_messages_do_not_all_fit() {
        let speaker = &Speaker::User(None);
        let texts = [
            "Price the fares.",
            "Never round a fare up.",
            "Paint the funnel blue.",
        ];
        let bids = texts.map(|text| Bid {
            speaker,
            text,
            may_bind: text.starts_with("Never"),
        });
        let least = |room| {
            claims(&bids, room)
                .iter()
                .map(|it| it.least)
                .collect::<Vec<_>>()
        };
        assert_eq!(least(9_000), [2, 2, 2]);
        assert_eq!(least(100), [2, 2, 22]);
    }

    #[test]
    fn a_report_gives_way_once_the_agent_has_spoken_of_it() {
        let report = Speaker::Subagent(ctx_text::Clean::new("Read the tills"));
        let reply = (&Speaker::Agent, 900);
        assert_eq!(admitted(&[reply, reply, (&report, 900)])[..2], [1, 2]);
        assert_eq!(admitted(&[reply, (&report, 900), reply]), [2, 0, 1]);
    }
}
