mod bound;
mod envelope;
mod incoming;
mod install;
mod tools;
mod transport;

use std::process::ExitCode;

use anyhow::Result;
use rmcp::ServiceExt;

use crate::app::App;

/// Serve recovery, search and history as MCP tools, or register that server with an agent
///
/// With no subcommand it speaks the protocol over standard input and output.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ctx mcp install claude --user")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add the server to an agent's settings
    ///
    /// Claude Code, Codex, Gemini CLI, opencode, Cursor, VS Code and Zed have their settings edited in place. For any
    /// other agent, it prints the entry to paste.
    #[command(
        after_help = "Examples:\n  ctx mcp install codex --user\n  ctx mcp install --dry-run"
    )]
    Install(install::Args),
    /// Remove the server, and nothing else
    #[command(after_help = "Example:\n  ctx mcp uninstall codex --user")]
    Uninstall(install::Args),
}

pub(super) fn run(app: &App, args: &Args) -> Result<ExitCode> {
    match &args.command {
        Some(Command::Install(args)) => install::run(app, args, true),
        Some(Command::Uninstall(args)) => install::run(app, args, false),
        None => serve(app).map(|()| ExitCode::SUCCESS),
    }
}

fn serve(app: &App) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let served = runtime.block_on(async {
        let transport = transport::Stdio::start();
        match tools::Server::new(app.clone()).serve(transport).await {
            Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => {}
            started => drop(started?.waiting().await?),
        }
        Ok(())
    });
    // A tool that is still at work has nobody left to answer.
    runtime.shutdown_background();
    served
}
