//! Gemini CLI: `tmp/<project>/chats/session-*.jsonl`, a log of edits to a list of messages, or one
//! JSON document before 0.39.

mod log;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ctx_step::Agent;
use ctx_text::Limit;
use ctx_text::json::Json;

use self::log::{Log, SUMMARY, SUMMARY_REPLY};
use crate::decode::{self, Decoder, Memory, Out};
use crate::discover::entries;
use crate::lines::{self, Lines};
use crate::listing::{self, Listed};
use crate::spec::{
    Checked, Dialect, Format, Launch, Layout, Mechanism, Part, Registry, Retention, Shows, Spec,
    Starts, Wiring,
};
use crate::tools::Tool;
use crate::{Found, Homes, Scope, Source, spelling};

/// On a resume, Gemini writes a header with the same id and no message to a file of its own.
const LARGEST_STUB: u64 = 256 << 10;

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "gemini",
        name: "Gemini CLI",
    },
    launch: Some(Launch {
        program: "gemini",
        resume: Some(&["--resume"]),
        prompt: Some(&["--prompt-interactive"]),
    }),
    place: "`~/.gemini/tmp/` (`GEMINI_CLI_HOME`), and its sandbox's `~/.cache/.gemini/tmp/`",
    checked: Checked::Client,
    wiring: Some(Wiring {
        project_folder: Some(".gemini"),
        user_folder: Homes::gemini,
        // Gemini announces no compaction, and one can happen between two tool calls.
        mechanism: Mechanism::Settings {
            events: &["SessionStart", "BeforeAgent", "AfterTool", "SessionEnd"],
            timeout: 10_000,
            layout: Layout::Grouped,
        },
        after_project_install: "Gemini CLI runs a project's hooks only in a trusted folder, from \
            its next start.",
        checked: Checked::Client,
        ..Wiring::USUAL
    }),
    dialect: Dialect {
        shows: Some(Shows::SystemMessage),
        limit: Limit::Characters(50_000),
        starts: Starts::HeardIfNew,
        ..Dialect::USUAL
    },
    registry: Some(Registry {
        project_file: ".gemini/settings.json",
        user_file: settings,
        key: "mcpServers",
        entry: Registry::usual_entry,
    }),
    retention: Some(Retention {
        days: 30,
        file: settings,
        key: "sessionRetention",
    }),
    find,
    format: Format {
        recognises: |record| {
            record.any(&["projectHash", "$set", "$patch"]).exists()
                || record.get("type").is("gemini")
        },
        decoder: decode::resume::<Log>,
        compaction_marks: &[SUMMARY, SUMMARY_REPLY],
        is_identified: |_| true,
        complete: |source| {
            source.about.folder = source
                .path
                .ancestors()
                .skip(2)
                .take(2)
                .find_map(marked_root);
        },
        is_stub: |source| {
            source.size < LARGEST_STUB && id_if_it_has_messages(&source.path).is_none()
        },
        earlier_part,
        ..Format::PLAIN
    },
    tools: &[
        ("runshellcommand", Tool::Shell),
        ("replace", Tool::Edit),
        ("writetodos", Tool::Todos),
        ("trackercreatetask", Tool::AddTodo),
        ("trackerupdatetask", Tool::ChangeTodo),
        ("invokeagent", Tool::Delegate),
        ("askuser", Tool::Ask),
    ],
    ..Spec::PLAIN
};

fn settings(homes: &Homes) -> PathBuf {
    homes.gemini().join("settings.json")
}

fn marked_root(project: &Path) -> Option<PathBuf> {
    let marker = ctx_files::read_text(&project.join(".project_root")).ok()?;
    Some(marker.trim().into())
}

/// The project of each folder name. Transcripts do not name their project: newer releases register
/// it, and older ones name the folder by its hash.
fn known_roots(base: &Path, scope: &Scope) -> HashMap<String, PathBuf> {
    let registry = ctx_files::read_text(&base.join("projects.json"));
    let registry = registry.unwrap_or_default();
    let registered = Json::parse(&registry, &[])
        .unwrap_or_default()
        .get("projects");

    let mut roots = HashMap::new();
    for (root, slug) in registered.fields() {
        roots.insert(slug.text(), PathBuf::from(&*root));
    }
    for root in &scope.roots {
        for spelled in spelling::variants(root) {
            roots.insert(ctx_text::sha256(&spelled), root.clone());
        }
    }
    roots
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    for base in [homes.gemini(), homes.home().join(".cache/.gemini")] {
        find_below(&base, scope, found);
    }
}

fn find_below(base: &Path, scope: &Scope, found: &mut Found) {
    let tmp = base.join("tmp");
    if !found.look(&tmp) {
        return;
    }
    let roots = known_roots(base, scope);
    for (name, project) in entries(&tmp) {
        let root = marked_root(&project).or_else(|| roots.get(&name).cloned());
        if !scope.may_hold(root.as_deref()) {
            continue;
        }

        let chats = project.join("chats");
        let depth = usize::from(scope.subagents);
        let is_session = |name: &str| name.ends_with(".jsonl") || name.ends_with(".json");
        for file in listing::below(&chats, depth, &is_session) {
            let mut source = Source::file(&SPEC, file);
            let parent = source.path.parent().filter(|folder| *folder != chats);
            let parent = parent.and_then(Path::file_name);
            source.about.parent = parent.map(|id| id.to_string_lossy().into_owned());
            source.about.folder.clone_from(&root);
            found.sources.push(source);
        }
    }
}

/// The id of the session in the file at `path`, unless the file is only a stub.
fn id_if_it_has_messages(path: &Path) -> Option<String> {
    let mut lines = Lines::open(path, 0, 32 << 10).ok()?;
    let (mut log, mut memory) = (Log::default(), Memory::default());
    while memory.told == 0 {
        let mut ignore = |_: ctx_step::Step| {};
        let mut out = Out::new(&SPEC, &mut memory, &mut ignore);
        lines::records(lines.next().ok()??.bytes, &[], &mut |record| {
            log.record(record, &mut out);
        });
        out.release();
    }
    Some(memory.about.id)
}

/// One session can go on in a new file, whose name ends in the same start of its id.
fn earlier_part(path: &Path) -> Result<Option<Part>, ctx_step::Gap> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (Some((_, start_of_id)), Some(folder)) = (stem.rsplit_once('-'), path.parent()) else {
        return Ok(None);
    };
    // A file of the same name is the old document that this log was converted from.
    let is_sibling = |name: &str| {
        let other = name.split('.').next().unwrap_or_default();
        other.ends_with(start_of_id) && other != stem
    };
    let siblings = entries(folder).filter(|(name, _)| is_sibling(name));
    let mut siblings: Vec<_> = siblings.filter_map(|(_, path)| Listed::at(path)).collect();
    let Some(own) = Listed::at(path.to_owned()).filter(|_| !siblings.is_empty()) else {
        return Ok(None);
    };

    let order = |file: &Listed| (file.modified, file.path.clone());
    siblings.retain(|file| order(file) < order(&own));
    siblings.sort_by_key(order);
    let own_id = id_if_it_has_messages(path);
    let is_same_session = |file: &Listed| {
        let id = id_if_it_has_messages(&file.path);
        id.is_some() && (own_id.is_none() || id == own_id)
    };
    let earlier = siblings.into_iter().rfind(is_same_session);
    Ok(earlier.map(|file| (file.path, file.size)))
}
