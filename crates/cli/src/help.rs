//! Lists the commands in groups, which clap cannot do by itself.

use std::fmt::Write;

use clap::Command;

/// A command that is not named here is listed in the last group.
const GROUPS: [(&str, &[&str]); 3] = [
    (
        "Everyday",
        &[
            "remember", "status", "resume", "report", "browse", "recall", "search", "log", "blame",
            "session", "channel",
        ],
    ),
    (
        "Team notes",
        &[
            "handover",
            "add",
            "task",
            "kb",
            "kb-ingest",
            "state",
            "resume-probe",
            "init",
        ],
    ),
    ("Set-up", &[]),
];

fn group_of(command: &Command) -> usize {
    let has_it = |(_, names): &(&str, &[&str])| names.contains(&command.get_name());
    GROUPS.iter().position(has_it).unwrap_or(GROUPS.len() - 1)
}

/// `command` with the description that it would otherwise have only once it is built.
fn described(command: Command) -> Command {
    let mut built = command.clone();
    built.build();
    command.about(built.get_about().cloned().unwrap_or_default())
}

/// `root`, with a help page that lists its commands under the headings of their groups.
pub(crate) fn grouped(root: Command) -> Command {
    let root = root.mut_subcommands(described);
    let styles = root.get_styles();
    let (header, literal) = (*styles.get_header(), *styles.get_literal());
    let mut lists = String::new();
    for (place, (heading, _)) in GROUPS.iter().enumerate() {
        let _ = writeln!(lists, "{header}{heading}:{header:#}");
        for command in root.get_subcommands().filter(|it| group_of(it) == place) {
            let name = command.get_name();
            let about = command.get_about().cloned().unwrap_or_default();
            let _ = writeln!(lists, "  {literal}{name:<12}{literal:#}  {about}");
        }
        lists.push('\n');
    }
    root.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{lists}\
        {header}Options:{header:#}\n{{options}}{{after-help}}"
    ))
}
