use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use ctx_history::Blame;
use ctx_sessions::Project;

use crate::app::App;

/// Show the commit, the session and the request behind each line of a file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ctx blame src/cart.py\n  ctx blame src/cart.py -L 40,60")]
pub(crate) struct Args {
    /// A file that git tracks
    pub file: PathBuf,
    /// Show only these lines: 40,60 or 40,+20 or 40, to the end
    #[arg(short = 'L', value_name = "FROM,TO", value_parser = line_range)]
    pub lines: Option<RangeInclusive<u32>>,
}

/// Reads the numeric ranges that `git blame -L` takes.
pub(super) fn line_range(text: &str) -> Result<RangeInclusive<u32>, String> {
    let number = |text: &str| text.trim().parse::<u32>().ok().filter(|number| *number > 0);
    let read = || {
        let (from, to) = text.split_once([',', '-']).unwrap_or((text, ""));
        let from = if from.is_empty() { 1 } else { number(from)? };
        let to = match to.trim().strip_prefix('+') {
            Some(count) => from.saturating_add(number(count)? - 1),
            None if to.is_empty() => u32::MAX,
            None => number(to)?,
        };
        (from <= to).then_some(from..=to)
    };
    read().ok_or_else(|| "give the first and the last line, counted from 1, as in 40,60".to_owned())
}

impl Args {
    pub(crate) fn gather(&self, app: &App, project: &Project) -> Result<Blame> {
        let (clock, lines) = (app.clock()?, self.lines.clone().unwrap_or(1..=u32::MAX));
        Ok(Blame::gather(
            app.context(project, &clock),
            &self.file,
            lines,
        )?)
    }
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let blame = args.gather(app, &app.project()?)?;
    app.ui.warn_all(&blame.warnings);
    app.ui.document(&blame, || blame.document(app.reader()))
}
