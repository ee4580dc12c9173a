//! The `ctx` binary. It embeds `hooks/`, which belongs to this package, and hands over to `ctx-cli`.

use ctx_cli::Assets;

macro_rules! asset {
    ($name:literal) => {
        include_str!(concat!("../hooks/", $name))
    };
}

static ASSETS: Assets = Assets { pre_commit: asset!("pre-commit") };

fn main() -> std::process::ExitCode {
    ctx_cli::main(&ASSETS)
}
