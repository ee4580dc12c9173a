//! A change's phases, its recovery action and the resume probe.
//!
//! Our own changes and Comet's are read into one [`Change`]. Only our own are ever written. Facts from git and from
//! transcripts come in as plain values.

mod action;
mod approach;
mod attribution;
mod change;
mod checkpoint;
mod editor;
mod guards;
mod labels;
mod native;
mod probe;
mod recovery;
mod relevance;
mod render;
mod state;
mod tasks;
mod workspace;

pub use action::Action;
pub use attribution::{Attribution, Dirty, Edits};
pub use change::{Change, Kind};
pub use checkpoint::{Checkpoint, Stage};
pub use ctx_store::{Error, Result};
pub use editor::{Editor, Progress};
pub use guards::Event;
pub use native::{parse as parse_native, unknown_keys};
pub use probe::{Answer, Probe, is_taken_up, probe};
pub use recovery::{Git, Recovery};
pub use state::{Field, Phase, State, Workflow};
pub use workspace::{Entry, Workspace};

/// An enum whose variants have fixed names in files and on the command line.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident, $noun:literal { $($(#[$variant_doc:meta])* $variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        pub enum $type { $($(#[$variant_doc])* #[serde(rename = $name)] $variant,)* }

        impl $type {
            /// Every value, in the order of declaration.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            /// The spelling of each value, in the same order.
            pub const NAMES: &[&str] = &[$($name,)*];

            /// How the value is spelled in files, in JSON and on the command line.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let found = Self::ALL.iter().find(|known| ctx_text::markdown::same_title(known.name(), text));
                let refusal = || ctx_text::Complaint::new(format!("`{}` is not {}", ctx_text::brief(text, 60), $noun)).hint(format!("choose from {}", Self::NAMES.join(", ")));
                found.copied().ok_or_else(|| $crate::Error::Refused(refusal()))
            }
        }
    };
}
pub(crate) use named;

/// `ctx state VERB CHANGE ARGUMENTS` as a code span. A clone may give a change any name, so that is
/// quoted for the shell.
pub fn suggestion(verb: &str, change: &str, arguments: &str) -> String {
    let change = ctx_text::shell_word(change);
    ctx_text::markdown::code(format!("ctx state {verb} {change} {arguments}").trim_end())
}
