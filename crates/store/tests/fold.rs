//! No order of closeouts, checkpoints, handovers and kills loses a closeout or folds it twice.

#![allow(clippy::unwrap_used)]

use ctx_store::closeout::{ARCHIVE, Closeout, SUFFIX, WAITING};
use ctx_store::fold::Fold;
use ctx_store::handover::Texts;
use ctx_store::pass::{Mode, Report};
use ctx_store::{Backlog, Origin, Store};
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Debug)]
enum Action {
    Closeout,
    Checkpoint,
    /// A handover whose writer is killed after it has moved this many closeouts.
    Handover(usize),
    /// A merge brings back a closeout that is archived.
    Restore,
    SwitchBranch,
    Wait(i64),
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        3 => Just(Action::Closeout),
        1 => Just(Action::Checkpoint),
        2 => prop_oneof![0..3_usize, Just(usize::MAX)].prop_map(Action::Handover),
        1 => Just(Action::Restore),
        1 => Just(Action::SwitchBranch),
        2 => (1..4_i64).prop_map(Action::Wait),
    ]
}

fn hand_over(store: &Store, origin: &Origin, fold: Fold, moves: usize) {
    let texts = Texts {
        title: "Shift".into(),
        summary: "Done.".into(),
        next: "More.".into(),
        ..Texts::default()
    };
    let writer = store.lock().unwrap();
    let plan = store
        .plan_handover(&texts, origin, fold, &Default::default())
        .unwrap();
    writer.write_handover(&plan).unwrap();
    if moves > 0 {
        writer
            .archive(
                &plan.backlog,
                &plan.backlog.unfolded[..moves.min(plan.backlog.unfolded.len())],
            )
            .unwrap();
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_closeout_is_folded_once(actions in prop::collection::vec(action(), 1..24)) {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(&ctx_files::path::real(folder.path()).unwrap());
        let mut origin = Origin::new(None, Some("main".into()), Timestamp::from_second(1_772_600_000).unwrap());
        let mut written = Vec::new();
        for action in actions {
            match action {
                Action::Closeout => {
                    let report = Report { mode: Mode::Ground, changed: "The same.".into(), next: "none".into(), ..Report::default() };
                    written.push(store.lock().unwrap().close_pass(&report, &origin, &[], &|_| false).unwrap().name);
                }
                Action::Checkpoint => hand_over(&store, &origin, Fold::Nothing, usize::MAX),
                Action::Handover(moves) => hand_over(&store, &origin, Fold::Unfolded, moves),
                Action::Restore => {
                    for name in store.list(ARCHIVE, SUFFIX).unwrap().iter().take(1) {
                        std::fs::copy(store.path(ARCHIVE).join(name), store.path(WAITING).join(name)).unwrap();
                    }
                }
                Action::SwitchBranch => origin.branch = if origin.branch == "main" { "side" } else { "main" }.into(),
                Action::Wait(seconds) => origin.at += jiff::SignedDuration::from_secs(seconds),
            }
            prop_assert!(Backlog::read(&store.history().unwrap(), origin.at).unwrap().stranded.is_empty());
        }
        hand_over(&store, &origin, Fold::Unfolded, usize::MAX);

        written.sort();
        let history = store.history().unwrap();
        let mut listed: Vec<_> = history.all().iter().flat_map(|handover| &handover.folded).map(|listing| listing.name.clone()).collect();
        listed.sort();
        prop_assert_eq!(&listed, &written);
        prop_assert_eq!(&store.list(ARCHIVE, SUFFIX).unwrap(), &written);
        prop_assert!(written.iter().all(|name| Closeout::read(&store, ARCHIVE, name).is_ok()));
        prop_assert!(store.list(WAITING, SUFFIX).unwrap().is_empty());
    }
}
