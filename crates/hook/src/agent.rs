//! The hooks of Claude Code, Codex and Gemini CLI, which share one shape of settings.

use std::path::Path;

use jsonc_parser::cst::CstObject;
use jsonc_parser::json;

use crate::change::{self, Plan};
use crate::json_settings::{Settings, prune, string};
use crate::{Result, Target};

/// The events that a host is hooked on, and the time-out in that host's unit.
fn events(target: Target) -> (&'static [&'static str], u32) {
    match target {
        // Gemini announces no compaction, and one can happen between two tool calls.
        Target::Gemini => (&["SessionStart", "BeforeAgent", "AfterTool"], 10_000),
        _ => (&["SessionStart", "UserPromptSubmit"], 10),
    }
}

struct Handler {
    event: String,
    group: CstObject,
    own: CstObject,
    command: String,
}

/// Every hook command in the file.
fn handlers(settings: &Settings) -> Vec<Handler> {
    let mut found = Vec::new();
    for event in settings
        .top
        .object_value("hooks")
        .iter()
        .flat_map(CstObject::properties)
    {
        for group in event
            .array_value()
            .iter()
            .flat_map(|groups| groups.elements())
            .filter_map(|group| group.as_object())
        {
            for own in group
                .array_value("hooks")
                .iter()
                .flat_map(|hooks| hooks.elements())
                .filter_map(|own| own.as_object())
            {
                let command = own
                    .get("command")
                    .and_then(|command| string(&command.value()?))
                    .unwrap_or_default();
                found.push(Handler {
                    event: event.decoded_name().unwrap_or_default(),
                    group: group.clone(),
                    own,
                    command,
                });
            }
        }
    }
    found
}

/// Whether `command` is one that we install. One that a user has joined with another tool's is theirs.
fn is_ours(command: &str, target: Target) -> bool {
    let program = command
        .trim_end_matches(" || exit 0")
        .strip_suffix(&format!(" hook run {}", target.name()));
    program.is_some_and(|program| {
        program
            .trim_end_matches(['\'', '"'])
            .trim_end_matches(".exe")
            .ends_with("ctx")
            && !program.contains([';', '&', '|'])
    })
}

/// The hook commands in the settings at `path`, other tools' too.
pub(crate) fn commands(path: &Path) -> Result<Vec<String>> {
    let text = change::read(path)?.map(|(text, _)| text);
    Ok(handlers(&Settings::parse(path, text.as_deref(), false)?)
        .into_iter()
        .map(|handler| handler.command)
        .collect())
}

fn with_hooks(path: &Path, text: Option<&str>, target: Target, program: &str) -> Result<String> {
    let settings = Settings::parse(path, text, false)?;
    // A missing program exits 127, and another of the same name may exit 2; either would block the prompt.
    let command = format!("{program} hook run {} || exit 0", target.name());
    let (events, timeout) = events(target);
    let (hooks, known) = (
        settings.object(&settings.top, "hooks")?,
        handlers(&settings),
    );
    for event in events {
        match known.iter().find(|handler| {
            handler.event == *event && handler.command.contains(&format!(" hook run {}", target.name()))
        }) {
            Some(handler) if is_ours(&handler.command, target) && handler.command != command => {
                handler.own.get("command").iter().for_each(|property| property.set_value(json!(command.clone())));
            }
            Some(_) => {}
            None => {
                drop(settings.array(&hooks, event)?.append(
                    json!({ "hooks": [{ "type": "command", "command": (command.clone()), "timeout": timeout }] }),
                ))
            }
        }
    }
    Ok(settings.text())
}

pub(crate) fn install(path: &Path, target: Target, program: &str, plan: &mut Plan) -> Result<()> {
    let mut is_off = false;
    plan.edit(path, |text| {
        let switch = Settings::parse(path, text, false)?
            .top
            .get("disableAllHooks");
        is_off = switch
            .and_then(|switch| switch.value())
            .is_some_and(|value| value.to_string() == "true");
        with_hooks(path, text, target, program).map(Some)
    })?;
    plan.notes.extend(is_off.then(|| {
        format!(
            "No hook runs while {} sets disableAllHooks.",
            path.display()
        )
    }));
    Ok(())
}

pub(crate) fn uninstall(path: &Path, target: Target, program: &str, plan: &mut Plan) -> Result<()> {
    plan.edit(path, |text| {
        let Some(text) = text else { return Ok(None) };
        if !path.is_symlink() && with_hooks(path, None, target, program)? == text {
            return Ok(None);
        }
        let settings = Settings::parse(path, Some(text), false)?;
        let ours: Vec<_> = handlers(&settings)
            .into_iter()
            .filter(|handler| is_ours(&handler.command, target))
            .collect();
        let Some(hooks) = settings
            .top
            .object_value("hooks")
            .filter(|_| !ours.is_empty())
        else {
            return Ok(Some(text.to_owned()));
        };
        for Handler {
            event, group, own, ..
        } in ours
        {
            own.remove();
            if group
                .array_value("hooks")
                .is_some_and(|rest| rest.elements().is_empty())
            {
                group.remove();
            }
            prune(&hooks, &event);
        }
        prune(&settings.top, "hooks");
        Ok(Some(settings.text()))
    })
}
