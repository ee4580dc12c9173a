//! Checks a decoder against a table of cases: records in, steps out.

use ctx_step::{Step, What};
use serde_json::Value;

use crate::decode::{Memory, Out};
use crate::lines;
use crate::spec::Spec;

/// What a case shows, its records, and its steps, each after the number of its line.
pub(super) type Case = (&'static str, Vec<Value>, &'static [&'static str]);

/// Checks each case, once straight through and once with the state saved after every record.
#[track_caller]
pub(super) fn check(spec: &'static Spec, cases: &[Case]) {
    let mut wrong = Vec::new();
    for (name, records, expected) in cases {
        for resumes in [false, true] {
            let found = steps(spec, records, resumes);
            if found != *expected {
                wrong.push(format!("{name} (resumes: {resumes}): {found:#?}"));
                break;
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn steps(spec: &'static Spec, records: &[Value], resumes: bool) -> Vec<String> {
    let mut steps = Vec::new();
    let mut sink = |step: Step| steps.push(format!("{} {}", step.cite.line, describe(step.what)));
    let (mut memory, mut decoder) = (Memory::default(), (spec.format.decoder)(None).unwrap());
    for record in records {
        memory.cite.line += 1;
        let (line, mut out) = (record.to_string(), Out::new(spec, &mut memory, &mut sink));
        lines::records(line.as_bytes(), spec.format.eager, &mut |record| {
            decoder.record(record, &mut out);
        });
        if resumes {
            memory = postcard::from_bytes(&postcard::to_stdvec(&memory).unwrap()).unwrap();
            decoder = (spec.format.decoder)(Some(&decoder.save().unwrap())).unwrap();
        }
    }
    let mut out = Out::new(spec, &mut memory, &mut sink);
    decoder.finish(&mut out);
    out.release();
    steps
}

fn describe(what: What) -> String {
    match what {
        What::Request { text, .. } => format!("request {text}"),
        What::Reply { text, .. } => format!("reply {text}"),
        What::Post { text, from } => format!("post from {}: {text}", from.name()),
        What::Call(call) => format!("call {} {}", call.id, call.tool),
        What::Background { call, job, .. } => format!("background {call} as {job}"),
        What::Result { call, status, .. } => format!("result {call} {status:?}"),
        What::Ended { call, .. } => format!("ended {call}"),
        What::Todos(list) => {
            let items = list.iter().map(|it| format!("{} {:?}", it.text, it.status));
            format!("todos {}", items.collect::<Vec<_>>().join(", "))
        }
        What::Plan { text, path: None } => format!("plan {text}"),
        What::Plan {
            text,
            path: Some(path),
        } => format!("plan {text} in {path}"),
        What::Answer { question, answer } => format!("answer {question} {answer}"),
        What::Goal(goal) => format!("goal {}", goal.unwrap_or("cleared")),
        What::Moved(folder) => format!("moved {folder}"),
        What::Branch(branch) => format!("branch {branch}"),
        What::Title { text, is_users } => format!("title {text}, the user's: {is_users}"),
        What::Compaction => "compaction".to_owned(),
        What::Summary(text) => format!("summary {text}"),
        What::Reset => "reset".to_owned(),
        What::TurnEnd(ending) => format!("end {ending:?}"),
        What::Rewind { to } => format!("rewind to {to}"),
        What::Overwrites { call, .. } => format!("{call} overwrites"),
        What::Skill { name, .. } => format!("skill {name}"),
        What::Rejoin { line } => format!("rejoin at {line}"),
        What::Continues { session, afresh } => format!("continues {session}, afresh: {afresh}"),
    }
}
