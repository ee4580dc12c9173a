//! A Slack workspace export: a folder of day files for each conversation, beside lists of users and conversations.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use ctx_step::{Address, Chat};
use ctx_text::json::Json;

use super::Scan;
use super::tree::Tree;
use crate::platforms::{self, slack};

#[derive(Default)]
pub(super) struct Workspace {
    root: Option<PathBuf>,
    users: HashMap<String, slack::User>,
    /// By the name of their folder.
    chats: HashMap<String, Chat>,
}

impl Workspace {
    fn read(tree: &mut Tree, root: &Path) -> Self {
        let (mut users, mut chats) = (HashMap::new(), HashMap::new());
        // Each list is optional: without it there are ids for names, and a chat counts as private.
        let mut list = |name: &str, each: &mut dyn FnMut(&Json)| {
            let _ = tree
                .stream(&root.join(name))
                .and_then(|mut stream| stream.items(&mut |item, _| each(item)));
        };
        for name in ["users.json", "org_users.json"] {
            list(name, &mut |user| {
                users.extend(user.get("id").string().zip(slack::User::read(user)));
            });
        }
        for file in ["channels.json", "groups.json", "mpims.json", "dms.json"] {
            list(file, &mut |entry| {
                let (id, name) = (entry.get("id").string(), entry.get("name").string());
                let is_public = file == "channels.json" && !entry.get("is_private").is_true();
                let address = id.as_ref().map(|id| Address::new("slack", id));
                let chat = platforms::chat(
                    address,
                    name.as_ref().map(|name| format!("#{name}")),
                    is_public,
                );
                chats.extend(
                    [id, name]
                        .into_iter()
                        .flatten()
                        .map(|folder| (folder, chat.clone())),
                );
            });
        }
        Self {
            root: Some(root.to_owned()),
            users,
            chats,
        }
    }

    /// The chat that a day file belongs to.
    pub(super) fn chat_of(&mut self, tree: &mut Tree, path: &Path) -> Chat {
        let folder = path.parent().unwrap_or(path);
        let root = folder.parent().unwrap_or(folder);
        if self.root.as_deref() != Some(root) {
            *self = Self::read(tree, root);
        }
        let name = super::folder_name(path);
        name.as_ref()
            .and_then(|name| self.chats.get(name))
            .cloned()
            .unwrap_or_else(|| platforms::chat(None, name, false))
    }
}

impl Scan<'_> {
    pub(super) fn slack_day(&mut self, path: &Path) -> io::Result<()> {
        let chat = self.workspace.chat_of(&mut self.tree, path);
        if !self.sink.wants(&chat) {
            return Ok(());
        }
        let mut stream = self.tree.stream(path)?;
        let read = stream.items(&mut |record, line| {
            if slack::is_written(record) {
                let message =
                    slack::message(record, &mut |id| self.workspace.users.get(id).cloned());
                self.sink.take(&chat, message, line);
            }
        });
        self.damaged += stream.damaged;
        read
    }
}
