//! What holds for any input. Every case is drawn from a fixed seed.
//!
//! The tests of each transcript and export format hand their fixtures to the `hold_for_` functions here.

use std::collections::BTreeMap;
use std::path::Path;

use ctx_channel::{Depth, Export};
use ctx_store::Store;
use ctx_transcript::Source;
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks};

fn for_all<S: Strategy>(cases: u32, inputs: S, check: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        check(input);
        Ok(())
    });
    outcome.unwrap();
}

/// `bytes`, with a few runs replaced by something that means much to a parser, and perhaps cut short.
fn mutants(bytes: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "",
        "\0",
        "\n",
        "\"",
        "\\",
        "{",
        "}",
        "[",
        "]",
        ":",
        ",",
        "|",
        "#",
        "-",
        "é",
        "🙂",
        "\\ud83d",
        "<",
        "null",
        "99999999999999999999",
        "---\n",
        "```\n",
    ];
    let piece = prop_oneof![4 => prop::sample::select(pieces.to_vec()).prop_map(Vec::from), 1 => any::<u8>().prop_map(|byte| vec![byte])];
    let edits = prop::collection::vec((any::<Index>(), 0..12_usize, piece), 0..5);
    (edits, prop::option::weighted(0.3, any::<Index>())).prop_map(move |(edits, cut)| {
        let mut bytes = bytes.clone();
        for (at, length, piece) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + length), piece);
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len() + 1)));
        bytes
    })
}

/// Calls `read` on damaged copies of the file at `path`.
fn survives_damage(path: &Path, read: impl Fn(&Path)) {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join(path.file_name().unwrap());
    for_all(150, mutants(std::fs::read(path).unwrap()), |bytes| {
        std::fs::write(&copy, bytes).unwrap();
        read(&copy);
    });
}

fn messages_from_start(source: &Source) -> Vec<String> {
    let mut texts = Vec::new();
    let _ = source.steps(&mut |step| texts.extend(step.what.text().map(str::to_owned)));
    texts
}

fn messages_from_end(source: &Source, window: u64) -> Vec<String> {
    let mut texts = Vec::new();
    let _ = source.last_steps(window, &mut |step| {
        texts.extend(step.what.text().map(str::to_owned));
    });
    texts
}

/// No damage makes its reader panic, or makes reading from the end disagree with reading from the start.
pub(crate) fn hold_for_transcript(path: &Path) {
    survives_damage(path, |copy| {
        for source in Source::open(copy).unwrap_or_default() {
            assert_eq!(
                messages_from_end(&source, u64::MAX),
                messages_from_start(&source)
            );
            messages_from_end(&source, 300);
        }
    });
}

/// No damage makes its reader panic, or give messages out of order.
pub(crate) fn hold_for_export(path: &Path) {
    survives_damage(path, |copy| {
        let export = Export::at(copy, &jiff::tz::TimeZone::UTC).unwrap();
        let reading = export.read(
            None,
            None,
            Depth {
                since: Timestamp::MIN,
                limit: None,
                allow_private: true,
                replies: false,
            },
        );
        assert!(
            reading.is_err()
                || reading
                    .unwrap()
                    .messages
                    .is_sorted_by_key(|message| message.at)
        );
    });
}

#[test]
fn any_window_at_the_end_of_a_transcript_holds_the_last_of_its_messages() {
    let sandbox = Sandbox::bare();
    for_all(
        100,
        (
            prop::collection::vec((0..5, "[a-zé🙂\"\\\\\n]{1,40}"), 1..30),
            1..6_000_u64,
        ),
        |(steps, window)| {
            let talk =
                steps.iter().fold(
                    Claude::new("aaaa1111", "09:00"),
                    |talk, (kind, text)| match kind {
                        0 => talk.user(text.as_str()),
                        1 => talk.ends(text),
                        2 => talk.fails("make", text),
                        3 => talk.edits(text),
                        _ => talk.compacts(),
                    },
                );
            let source = &Source::open(&talk.save(&sandbox)).unwrap()[0];
            let (all, last) = (
                messages_from_start(source),
                messages_from_end(source, window),
            );
            assert!(all.ends_with(&last) && (window < source.size || all == last));
        },
    );
}

#[test]
fn no_damage_to_a_file_of_the_store_makes_a_reader_panic() {
    let sandbox = crate::releases::opened("0.1");
    let store = Store::new(&sandbox.project);
    let files: BTreeMap<_, _> = store
        .walk("")
        .into_iter()
        .map(|name| (name.clone(), store.bytes(&name).unwrap()))
        .collect();
    for (name, bytes) in &files {
        for_all(30, mutants(bytes.clone().unwrap()), |bytes| {
            let mut files = files.clone();
            files.insert(name.clone(), Some(bytes));
            let store = Store::snapshot(&sandbox.project, files);
            let findings = ctx_doctor::check(&ctx_doctor::Subject::new(
                &store,
                None,
                Timestamp::UNIX_EPOCH,
            ));
            assert!(findings.iter().all(|finding| !finding.message.is_empty()));
            let _ = (
                store.open_tasks(),
                store.entries(ctx_store::entries::Kind::Decision),
            );
        });
    }
}

#[test]
fn a_planted_secret_reaches_no_output_index_or_log_and_ids_survive() {
    let forms = [
        "-----BEGIN PRIVATE KEY-----\n~\n-----END PRIVATE KEY-----",
        "ghp_~",
        "glpat-~",
        "xoxb-12-~",
        "https://hooks.slack.com/services/T0/B0/~",
        "123456789:AA~",
        "MTIzNDU2Nzg5MDEyMzQ1Njc4.Gabcde.~",
        "sk-ant-api03-~",
        "sk_live_~",
        "AIza~",
        "npm_~",
        "SG.~.~",
        "eyJ~.eyJ~.~",
        "Authorization: Basic ~",
        "Bearer ~",
        "postgres://app:~@db/x",
        "curl -u bo:~ example.com",
        "--api-key ~",
        "my password is ~",
        "DB_PASSWORD=~",
        "client_secret = ~",
        "AKIA!",
    ];
    let ids = (
        "[0-9a-f]{40}",
        "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-a[0-9a-f]{3}-[0-9a-f]{12}",
    );
    for_all(
        3,
        ("([A-Z][a-z][0-9]){12}", "[A-Z2-7]{16}", ids),
        |(random, upper, (commit, uuid))| {
            let sandbox = Sandbox::new();
            let planted = forms
                .map(|form| {
                    format!(
                        "walrus {}\n",
                        form.replace('~', &random).replace('!', &upper)
                    )
                })
                .concat();
            let text = format!("Ship {commit} for {uuid}.\n{planted}");
            let transcript = Claude::new("aaaa1111", "09:00")
                .user(text.as_str())
                .fails(&text, &text)
                .ends(&text)
                .user(text.as_str())
                .save(&sandbox);
            sandbox.write(
            "chat.json",
            json!({ "type": "private_group", "id": 1, "messages": [{ "date": "2026-03-04T11:00:00", "text": text }] })
                .to_string(),
        );
            let lines = [
                "channel add chat.json",
                "channel read chat.json",
                "remember --save",
                "remember --json",
                "session show",
                "session list",
                "search walrus --json",
                "search --exact walrus --json",
                "recall walrus",
                "handover write Close --from-session",
                "doctor",
            ];
            let mut outputs = lines
                .map(|line| sandbox.line(line))
                .map(|output| output.stderr.clone() + &output.ok())
                .to_vec();
            outputs.push(
                sandbox
                    .ctx(&["kb-ingest", "closeout", "--changed", &text, "--next", &text])
                    .ok(),
            );
            outputs.push(sandbox.hook(
                "claude",
                &transcript,
                "SessionStart",
                json!({ "source": "compact" }),
            ));
            outputs.push(
                sandbox
                    .run(
                        crate::support::CTX,
                        &["hook", "run", "claude"],
                        &json!({ "hook_event_name": [text] }).to_string(),
                    )
                    .ok(),
            );
            let stored = sandbox.all_text_in(&[".context", "~/.cache", "~/.local", "~/.config"]);
            outputs.iter().chain([&stored]).for_each(|output| {
                assert_lacks(
                    output,
                    &[&random[..15], &random.to_lowercase()[..15], &upper],
                );
            });
            for output in [&outputs[1], &outputs[2], &outputs[4], &stored] {
                assert_has(output, &[&commit, &uuid]);
            }
            assert_has(
                &sandbox.ctx(&["search", &format!("\"{random}\"")]).ok(),
                &["No hits"],
            );
        },
    );
}
