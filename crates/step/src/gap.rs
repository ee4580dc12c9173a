//! Why a part of a session is missing from what was read.

use std::fmt;

/// How many of its latest messages a private chat gives without `--allow-private`.
pub const PRIVATE_DEPTH: usize = 50;

/// Why a part of a session is missing. It is displayed in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Gap {
    /// The transcript is in a version of its format that is not known.
    UnknownVersion {
        /// The version, as the transcript gives it.
        version: String,
        /// The name of the agent.
        agent: String,
    },
    /// The session goes back through more files than this.
    TooManyFiles(usize),
    /// The file that the transcript continues is gone.
    EarlierFileMissing,
    /// A kept copy lacks its last record.
    CopyCutShort,
    /// Only the end was asked for.
    OnlyEnd {
        /// How many MiB were read.
        read: u64,
        /// How many MiB there are.
        total: u64,
    },
    /// Time ran out, and this many MiB of the middle were passed over.
    MiddleSkipped(u64),
    /// Time ran out before the start could be checked against later rewinds.
    RewindsUnchecked,
    /// What is older than this time, as the user's clock shows it, was left out.
    Before(String),
    /// A private chat was cut at [`PRIVATE_DEPTH`].
    Private,
    /// One of its files could not be read, with this error.
    Unreadable(String),
    /// What a kept copy says, in words, that its transcript lacked.
    Recorded(String),
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownVersion { version, agent } => write!(
                f,
                "ctx does not know version {version} of the format of {agent}, and may have \
                missed records"
            ),
            Self::TooManyFiles(files) => write!(f, "only its last {files} files were read"),
            Self::EarlierFileMissing => f.write_str("the file from before a rewind is missing"),
            Self::CopyCutShort => f.write_str("the kept copy is cut short or damaged"),
            Self::OnlyEnd { read, total } => {
                write!(f, "only the last {read} of {total} MiB were read")
            }
            Self::MiddleSkipped(missing) => write!(
                f,
                "time ran out, so only its start and end were read, and not {missing} MiB \
                between them; `ctx remember` reads it all"
            ),
            Self::RewindsUnchecked => f.write_str(
                "time ran out, so its start may hold what was later rewound; `ctx remember` \
                reads it all",
            ),
            Self::Before(time) => write!(
                f,
                "nothing before {time} was read; --since reaches further back"
            ),
            Self::Private => write!(
                f,
                "messages before the last {PRIVATE_DEPTH} of a private chat need --allow-private"
            ),
            Self::Unreadable(words) | Self::Recorded(words) => f.write_str(words),
        }
    }
}
