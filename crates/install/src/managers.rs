//! The programs that own a repository's git hooks, and write them anew from their own settings.

use std::path::Path;

use crate::site::Site;

/// One such program.
pub(crate) struct Manager {
    name: &'static str,
    /// The names that its settings may have.
    settings: &'static [&'static str],
    /// What makes it run our check.
    entry: &'static str,
}

/// This file is a manager's settings only if it has that manager's name as a key.
const PACKAGE: &str = "package.json";

const MANAGERS: &[Manager] = &[
    Manager {
        name: "prek",
        settings: &["prek.toml"],
        entry: r#"at its end:
    [[repos]]
    repo = "local"

    [[repos.hooks]]
    id = "ctx-doctor"
    name = "ctx doctor"
    entry = "ctx doctor --files"
    language = "system"
    files = '(^|/)\.context/'
    require_serial = true"#,
    },
    Manager {
        name: "the pre-commit framework",
        settings: &[".pre-commit-config.yaml", ".pre-commit-config.yml"],
        entry: r"under `repos:`:
    - repo: local
      hooks:
        - id: ctx-doctor
          name: ctx doctor
          entry: ctx doctor --files
          language: system
          files: (^|/)\.context/
          require_serial: true",
    },
    Manager {
        name: "lefthook",
        settings: &[
            "lefthook.yml",
            "lefthook.yaml",
            ".lefthook.yml",
            ".lefthook.yaml",
            ".config/lefthook.yml",
            ".config/lefthook.yaml",
        ],
        entry: "beside any commands that it has:
    pre-commit:
      commands:
        ctx-doctor:
          run: ctx doctor --staged",
    },
    Manager {
        name: "lefthook",
        settings: &["lefthook.toml", ".lefthook.toml", ".config/lefthook.toml"],
        entry: "at its end:
    [pre-commit.commands.ctx-doctor]
    run = \"ctx doctor --staged\"",
    },
    Manager {
        name: "lefthook",
        settings: &[
            "lefthook.json",
            ".lefthook.json",
            ".config/lefthook.json",
            "lefthook.jsonc",
            ".lefthook.jsonc",
            ".config/lefthook.jsonc",
        ],
        entry: r#"beside any commands that it has:
    "pre-commit": { "commands": { "ctx-doctor": { "run": "ctx doctor --staged" } } }"#,
    },
    Manager {
        name: "simple-git-hooks",
        settings: &[
            ".simple-git-hooks.cjs",
            ".simple-git-hooks.js",
            ".simple-git-hooks.mjs",
            ".simple-git-hooks.json",
            "simple-git-hooks.cjs",
            "simple-git-hooks.js",
            "simple-git-hooks.mjs",
            "simple-git-hooks.json",
            PACKAGE,
        ],
        entry: r#"among its hooks, with `&&` before any command that is there:
    "pre-commit": "ctx doctor --staged""#,
    },
    Manager {
        name: "Husky 4",
        settings: &[
            ".huskyrc",
            ".huskyrc.json",
            ".huskyrc.js",
            "husky.config.js",
        ],
        entry: "under `hooks`, with `&&` before any command that is there:
    \"pre-commit\": \"ctx doctor --staged\"",
    },
];

/// A manager that a project uses.
pub(crate) struct InUse {
    manager: &'static Manager,
    file: &'static str,
    /// Its settings name our check already.
    pub runs_check: bool,
}

impl InUse {
    /// The first manager that has settings in the project.
    pub(crate) fn find(site: &Site) -> Option<Self> {
        let mut files = MANAGERS
            .iter()
            .flat_map(|manager| manager.settings.iter().map(move |file| (manager, *file)));
        files.find_map(|(manager, file)| {
            let text = ctx_files::read_text_inside(&site.project, &site.project.join(file)).ok()?;
            if file == PACKAGE && !text.contains(&format!("\"{}\"", manager.name)) {
                return None;
            }
            let mut lines = text
                .lines()
                .filter(|line| !line.trim_start().starts_with('#'));
            let runs_check = lines.any(|line| {
                line.contains("ctx doctor")
                    || line.contains("id: ctx-doctor")
                    || line.contains("\"ctx-doctor\"")
            });
            Some(Self {
                manager,
                file,
                runs_check,
            })
        })
    }

    /// What the user has to know after an install.
    pub(crate) fn advice(&self) -> String {
        let (Manager { name, entry, .. }, file) = (self.manager, self.file);
        if self.runs_check {
            return format!("{file} has {name} run the check.");
        }
        format!(
            "This project uses {name}, whose next install writes the hook anew. To keep the check, add this to {file}, {entry}"
        )
    }
}

/// What to say of a project that has Husky's folder while git runs the hooks in `hooks`, as it does until
/// the project's packages are installed.
pub(crate) fn advice_on_idle_husky(site: &Site, hooks: &Path) -> Option<String> {
    let husky = site.project.join(".husky");
    (husky.is_dir() && !hooks.starts_with(&husky)).then(|| {
        "This project uses Husky, which is not set up in this clone yet and will take git's hooks over. \
        To keep the check, add the line `ctx doctor --staged` to .husky/pre-commit.".to_owned()
    })
}
