//! Folding in pieces, saved and resumed at any byte, equals folding at once.

use ctx_sessions::catalog::{Fold, Progress};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::story::{AGENTS, Agent, DAMAGE, Event, Story, sample};
use crate::{Scratch, mentions};

fn events() -> impl Strategy<Value = Vec<Event>> {
    let event = prop_oneof![
        4 => Just(Event::Request),
        3 => Just(Event::Reply),
        3 => (1..4_usize).prop_map(Event::Rewind),
        2 => any::<bool>().prop_map(|passes| Event::Check { passes }),
        2 => select(&DAMAGE[..]).prop_map(Event::Damage),
        2 => Just(Event::Queued),
        1 => Just(Event::StartJob),
        1 => Just(Event::EndJob),
        1 => Just(Event::Compaction),
        1 => Just(Event::Repeat),
    ];
    prop::collection::vec(event, 0..24).prop_map(|mut events| {
        // A session opens with a request and a reply, which may follow damage. Until a row has
        // named its parent, a rewind to Claude Code's first request looks like a flat log.
        let start = events.iter().position(|it| !matches!(it, Event::Damage(_)));
        let start = start.unwrap_or(0);
        events.splice(start..start, [Event::Request, Event::Reply]);
        events
    })
}

/// Writes `bytes` up to each of `cuts` and then to the end, and checks both ways of resuming.
fn check_pieces(bytes: &[u8], cuts: impl IntoIterator<Item = usize>) {
    let scratch = Scratch::with("");
    let (mut written, mut saved) = (0, None::<Vec<u8>>);
    for cut in cuts.into_iter().chain([bytes.len()]) {
        scratch.append(&bytes[written..cut]);
        written = cut;
        scratch.assert_is_right(&scratch.cached());

        let progress = saved.map(|bytes| postcard::from_bytes::<Progress>(&bytes).unwrap());
        let (folded, progress) = Fold::of(&scratch.source()).run(progress).unwrap();
        scratch.assert_is_right(&folded);
        saved = Some(postcard::to_stdvec(&progress.unwrap()).unwrap());
    }
}

fn line_ends(bytes: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|at| bytes[*at] == b'\n').collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    })]

    #[test]
    fn folding_in_pieces_equals_folding_at_once(
        agent in select(&AGENTS[..]),
        events in events(),
        anywhere in any::<[Index; 4]>(),
        before_line_end in any::<[Index; 2]>(),
    ) {
        let bytes = Story::of(agent, &events).bytes;
        let mut cuts = anywhere.map(|cut| cut.index(bytes.len())).to_vec();
        cuts.extend(before_line_end.map(|cut| *cut.get(&line_ends(&bytes))));
        cuts.sort_unstable();
        check_pieces(&bytes, cuts);
    }

    #[test]
    fn only_the_requests_that_stand_are_in_the_digest(
        agent in select(&AGENTS[..]),
        events in events(),
    ) {
        let story = Story::of(agent, &events);
        let folded = Scratch::with(&story.bytes).at_once();
        for request in &story.rewound {
            prop_assert!(!mentions(&folded, &request.word), "{} was rewound", request.word);
        }
        prop_assert_eq!(folded.digest.requests, story.standing.len());
        prop_assert!(mentions(&folded, &story.standing[0].word));
        let last = folded.digest.turn.request.unwrap();
        prop_assert!(last.text.contains(&story.standing.last().unwrap().word));
    }
}

#[test]
fn a_session_may_be_cut_on_either_side_of_every_line_end() {
    for agent in AGENTS {
        let bytes = sample(agent).bytes;
        let ends = line_ends(&bytes).into_iter();
        check_pieces(&bytes, ends.flat_map(|end| [end - 1, end, end + 1]));
    }
}

#[test]
fn a_fold_from_before_the_agent_and_folder_were_known_is_not_resumed() {
    for agent in AGENTS {
        check_pieces(&sample(agent).bytes, [0, 5]);
    }
}

#[test]
fn a_fold_from_before_a_sub_agent_was_known_as_one_is_not_resumed() {
    let start = r#"{"type":"user","sessionId":"parent1","message":{"content":"Add the tax."}}"#;
    let rest =
        r#"{"type":"user","sessionId":"parent1","isSidechain":true,"agentId":"a","cwd":"/"}"#;
    check_pieces(format!("{start}\n{rest}\n").as_bytes(), [start.len() + 1]);
}

#[test]
fn a_rewind_in_a_last_line_that_turns_out_damaged_is_not_kept() {
    let events = [Event::Request, Event::Reply, Event::Rewind(1)];
    let mut bytes = Story::of(Agent::Pi, &events).bytes;
    bytes.pop();
    let cut = bytes.len();
    bytes.extend(b"oops\n");
    check_pieces(&bytes, [cut]);
}
