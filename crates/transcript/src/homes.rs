//! Where each agent keeps its data.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::spec::SPECS;

/// The user's home folder and the variables with which agents move their data.
#[derive(Clone, Debug)]
pub struct Homes {
    home: PathBuf,
    variables: BTreeMap<String, String>,
}

impl Homes {
    /// The variables that move an agent's sessions, or our own files. None holds a secret.
    pub const VARIABLES: &[&str] = &[
        "AIDER_CHAT_HISTORY_FILE",
        "APPDATA",
        "CLAUDE_CODE_PROJECT_DIR_NAME",
        "CLAUDE_CONFIG_DIR",
        "CLAWDBOT_PROFILE",
        "CLAWDBOT_STATE_DIR",
        "CLINE_DATA_DIR",
        "CLINE_DIR",
        "CLINE_SESSION_DATA_DIR",
        "CODEX_HOME",
        "CONTINUE_GLOBAL_DIR",
        "COPILOT_HOME",
        "CRUSH_GLOBAL_DATA",
        "CURSOR_CONFIG_DIR",
        "FACTORY_HOME_OVERRIDE",
        "GEMINI_CLI_HOME",
        "GOOSE_PATH_ROOT",
        "GROK_HOME",
        "HERMES_HOME",
        "KILO_DB",
        "KIMI_CODE_HOME",
        "LOCALAPPDATA",
        "OPENCLAW_AGENT_DIR",
        "OPENCLAW_CONFIG_PATH",
        "OPENCLAW_HOME",
        "OPENCLAW_PROFILE",
        "OPENCLAW_STATE_DIR",
        "OPENCLAW_WORKSPACE_DIR",
        "OPENCODE_DB",
        "PI_CODING_AGENT_DIR",
        "PI_CODING_AGENT_SESSION_DIR",
        "QWEN_HOME",
        "QWEN_RUNTIME_DIR",
        "XDG_CACHE_HOME",
        "XDG_CONFIG_HOME",
        "XDG_DATA_HOME",
        "XDG_STATE_HOME",
    ];

    /// `variables` is the environment; only `cli` reads the real one.
    pub fn new(home: PathBuf, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        Self {
            home,
            variables: variables
                .into_iter()
                .filter(|(_, value)| !value.is_empty())
                .collect(),
        }
    }

    /// The user's home folder.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The value of a variable, unless it is unset or empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// `path` with a leading `~` replaced.
    pub fn expand(&self, path: &str) -> PathBuf {
        Path::new(path)
            .strip_prefix("~")
            .map_or_else(|_| path.into(), |rest| self.home.join(rest))
    }

    /// The folder that `variable` names, else `default` below the home folder.
    pub fn folder(&self, variable: &str, default: &str) -> PathBuf {
        let given = self.variable(variable).map(|path| self.expand(path));
        given.unwrap_or_else(|| ctx_files::path::native(self.home.join(default)))
    }

    /// The folder of Claude Code.
    pub fn claude(&self) -> PathBuf {
        self.folder("CLAUDE_CONFIG_DIR", ".claude")
    }

    /// The folder of Codex.
    pub fn codex(&self) -> PathBuf {
        self.folder("CODEX_HOME", ".codex")
    }

    /// The folder of Gemini CLI.
    pub fn gemini(&self) -> PathBuf {
        self.folder("GEMINI_CLI_HOME", "").join(".gemini")
    }

    /// One of the XDG base folders. Their specification says to ignore a relative path.
    pub fn xdg_folder(&self, variable: &str, default: &str) -> PathBuf {
        let folder = self.folder(variable, default);
        if folder.is_absolute() {
            folder
        } else {
            self.home.join(default)
        }
    }

    /// The XDG folder of settings.
    pub(crate) fn config(&self) -> PathBuf {
        self.xdg_folder("XDG_CONFIG_HOME", ".config")
    }

    /// The XDG folder of data.
    pub(crate) fn data(&self) -> PathBuf {
        self.xdg_folder("XDG_DATA_HOME", ".local/share")
    }

    /// The folder of applications' data on macOS.
    pub(crate) fn application_support(&self) -> PathBuf {
        self.home.join("Library/Application Support")
    }

    /// The folder of applications' data on Windows.
    pub(crate) fn local_app_data(&self) -> PathBuf {
        self.folder("LOCALAPPDATA", "AppData/Local")
    }

    /// The session that an agent's shell says it belongs to.
    pub fn own_session(&self) -> Option<&str> {
        let mut names = SPECS.iter().flat_map(|spec| spec.session_variables);
        names.find_map(|name| self.variable(name))
    }

    /// Makes [`Homes::own_session`] this one, if the environment names any.
    pub fn replace_own_session(&mut self, id: &str) {
        for name in SPECS.iter().flat_map(|spec| spec.session_variables) {
            if let Some(value) = self.variables.get_mut(*name) {
                id.clone_into(value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Homes, SPECS};

    #[test]
    fn every_variable_that_moves_a_store_is_listed() {
        let quoted = SPECS
            .iter()
            .flat_map(|spec| spec.place.split('`').skip(1).step_by(2));
        let is_variable = |it: &&str| it.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        for name in quoted.filter(is_variable) {
            assert!(Homes::VARIABLES.contains(&name), "{name}");
        }
    }
}
