//! The state of changes: ours, and Comet's.

use ctx_store::Problem;
use ctx_workflow::{Action, Git, Kind, Recovery, Workspace};

use crate::Status::{Error, Info, Warning};
use crate::{Finding, Subject};

const MEND: &str = "correct that line; `git diff` shows what changed";

/// Our own state files, which `--staged` judges too.
pub(crate) fn states(subject: &Subject) -> Vec<Finding> {
    let check = |name: String| {
        let (text, mut out) = (subject.text(&name), subject.on(&name));
        if let Err(fault) = ctx_workflow::parse_native(&text) {
            return vec![Finding::of(
                Error,
                "change-broken",
                Problem::at(subject.store.path(&name), fault),
                MEND,
            )];
        }
        for (key, line) in ctx_workflow::unknown_keys(&text) {
            out.warn(
                "change-unknown-key",
                line,
                format!("`{key}` is not a field, so it has no effect"),
                "correct it; `ctx state set --help` lists the fields",
            );
        }
        out.findings
    };
    subject
        .store
        .walk("changes")
        .into_iter()
        .filter(|name| name.ends_with("/state.toml"))
        .flat_map(check)
        .collect()
}

/// What the active changes' states say, against their files and git.
pub(crate) fn active(subject: &Subject) -> Vec<Finding> {
    if subject.store.is_snapshot() {
        return Vec::new();
    }
    let root = subject
        .repo
        .map_or(subject.store.project(), |repo| repo.root());
    let workspace =
        Workspace::new(subject.store, root, subject.store.project()).following_merges(root);
    let head = subject.repo.and_then(|repo| repo.head().ok());
    let branch = head.as_ref().and_then(|head| head.branch.as_ref());
    let branch = branch.map(ctx_text::inline);
    let mut findings: Vec<_> = workspace
        .problems
        .iter()
        .cloned()
        .map(crate::files::bad_setting)
        .collect();
    for (entry, change) in workspace.active() {
        let change = match change {
            Ok(change) => change,
            Err(problem) if entry.is_comet_native() => {
                findings.push(Finding::of(
                    Info,
                    "change-unsupported",
                    problem,
                    "ctx reads Comet's Classic workflow only",
                ));
                continue;
            }
            Err(problem) => {
                let is_reported = entry.kind == Kind::Ctx && problem.path.exists();
                findings.extend(
                    (!is_reported).then(|| Finding::of(Warning, "change-broken", problem, MEND)),
                );
                continue;
            }
        };
        let git = Git {
            root,
            branch: head.is_some().then_some(branch.as_deref()),
            dirty: &[],
            edits: &[],
            contains: &|id| {
                subject
                    .repo?
                    .holds_work_of(id, change.checkpoint_subject().as_deref())
            },
        };
        let (recovery, name) = (Recovery::new(&change, &[], &git), change.name());
        let fix = format!(
            "see {}",
            ctx_workflow::suggestion("check", name, "--recover")
        );
        let broken = recovery
            .fields
            .broken
            .iter()
            .map(|field| ("change-file-missing", field.clone()));
        let is_half_archived = recovery.action == Action::ArchiveRun
            && change.state.get(ctx_workflow::Field::Archived) == Some("true");
        let half = is_half_archived.then(|| {
            (
                "change-half-archived",
                "it is marked as archived, but is not in the archive".to_owned(),
            )
        });
        let warnings = recovery.warnings.iter().map(|warning| {
            (
                if recovery.wrong_branch.as_ref() == Some(warning) {
                    "change-wrong-branch"
                } else {
                    "change-inconsistent"
                },
                warning.clone(),
            )
        });
        for (finding, message) in broken.chain(half).chain(warnings) {
            findings.push(
                Finding::new(Warning, finding, format!("{name}: {message}"), &fix)
                    .at(change.state_path(), 1),
            );
        }
    }
    findings
}
