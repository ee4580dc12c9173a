//! What a shell command line did.
//!
//! [`parse`] splits a line into its [`Command`]s, each with its [`Effect`]. [`verdicts`] then says
//! how each of them ended, from the line's exit status and output. A line that does not parse has no
//! commands, so it supports no claim. Nothing here runs a command or touches a file.

mod cause;
mod check;
mod command;
mod effect;
mod evidence;
mod output;
mod path;
mod syntax;
mod tools;
mod verdict;

pub use cause::{after_passes, cause_in, error_line};
pub use check::{Check, CheckKind};
pub use command::{Command, parse, parse_as, without_cd};
pub use effect::{Effect, Git};
pub use output::{Committed, Signs, committed};
pub use path::{is_absolute, is_same_file, is_within, resolve};
pub use syntax::Dialect;
pub use verdict::{Verdict, verdicts, verdicts_without_status};
