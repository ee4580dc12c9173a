//! The `ctx` binary. It embeds `hooks/`, which belongs to this package, and hands over to `ctx-cli`.

use ctx_cli::Assets;

/// A hook lives for milliseconds, of which the system's allocator spends a tenth on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

macro_rules! asset {
    ($name:expr) => {
        include_str!(concat!("../hooks/", $name))
    };
}

/// Each file of a folder with its name there.
macro_rules! folder {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, asset!(concat!($folder, "/", $name)))),*]
    };
}

static ASSETS: Assets = Assets {
    pre_commit: asset!("pre-commit"),
    session_start: asset!("session-start.sh"),
    bash: asset!("ctx.bash"),
    zsh: asset!("ctx.zsh"),
    fish: asset!("ctx.fish"),
    opencode: asset!("opencode.js"),
    openclaw: folder!("openclaw": "index.js", "package.json", "openclaw.plugin.json"),
    claude_compactor: folder!("compact/claude": ".claude-plugin/plugin.json", "hooks/hooks.json", "hooks/register.js"),
    pi_compactor: &[("index.js", asset!("compact/pi.js"))],
    skills: folder!("skills": "ctx-recover/SKILL.md", "ctx-wrap-up/SKILL.md", "ctx-ingest/SKILL.md", "ctx-change/SKILL.md"),
};

fn main() -> std::process::ExitCode {
    ctx_cli::main(&ASSETS)
}
