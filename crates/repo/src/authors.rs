//! Who made a commit, under the name and address that git's mailmap gives them.

use gix::actor::SignatureRef;
use gix::bstr::{BString, ByteSlice};
use gix_mailmap::Snapshot;

pub(crate) struct Authors {
    map: Snapshot,
    /// The user's address, if git knows it.
    own: Option<BString>,
}

impl Authors {
    pub(crate) fn of(git: &gix::Repository) -> Self {
        let map = Snapshot::from_bytes(&mailmaps(git).join(&b'\n'));
        let settings = git.config_snapshot();
        let name = settings.string("user.name").unwrap_or_default();
        let own = settings.string("user.email").map(|email| {
            let user = SignatureRef {
                name: name.as_bstr(),
                email: email.as_bstr(),
                time: "",
            };
            map.resolve_cow(user).email.into_owned()
        });
        Self { map, own }
    }

    pub(crate) fn name(&self, author: SignatureRef) -> String {
        self.map.resolve_cow(author).name.to_string()
    }

    /// Whether `author` is not the user. `None` if git does not know who the user is.
    pub(crate) fn is_another(&self, author: SignatureRef) -> Option<bool> {
        let email = self.map.resolve_cow(author).email;
        Some(!email.eq_ignore_ascii_case(self.own.as_ref()?))
    }
}

/// The texts in git's order, in which a later entry wins. gix's own reader would wait on a FIFO.
fn mailmaps(git: &gix::Repository) -> Vec<Vec<u8>> {
    let settings = git.config_snapshot();
    let root = git.workdir().unwrap_or(git.git_dir());
    let tracked = ctx_files::read_text_inside(root, &root.join(".mailmap"));
    let blob = settings.string("mailmap.blob").and_then(|name| {
        let object = git.rev_parse_single(name.as_bstr()).ok()?.object().ok()?;
        Some(object.detach().data)
    });
    let file = settings.trusted_path("mailmap.file").ok().flatten();
    let named = file.and_then(|file| ctx_files::read_text(&root.join(file)).ok());
    let texts = [
        tracked.ok().map(String::into_bytes),
        blob,
        named.map(String::into_bytes),
    ];
    texts.into_iter().flatten().collect()
}
