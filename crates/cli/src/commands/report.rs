use anyhow::Result;
use ctx_readback::Report;
use ctx_sessions::Context;
use ctx_text::time::{Clock, Day, Since};
use jiff::civil::{Time, Weekday};

use crate::app::App;
use crate::progress;

/// Say what was done, for a stand-up or a pull request
///
/// It prints Markdown to paste, by branch: the requests, decisions, commits and checks, and what is left.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx report                  # since the last working day\n  ctx report --since monday --all\n  ctx report main..HEAD       # for a pull request"
)]
pub(crate) struct Args {
    /// Report these commits, such as main..HEAD, and the sessions behind them
    #[arg(value_name = "RANGE")]
    range: Option<String>,
    /// Report nothing older than this: a day such as friday, a length such as 3d, or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<Since>,
    /// Cover every project on this machine
    #[arg(long, conflicts_with = "range")]
    all: bool,
}

fn last_working_day(clock: &Clock) -> Since {
    let day = match clock.today().weekday() {
        Weekday::Sunday | Weekday::Monday => Day::Weekday(Weekday::Friday),
        _ => Day::DaysAgo(1),
    };
    Since::FromDay(day, Time::midnight())
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project_with_warnings()?, app.clock()?);
    let usual = args.range.is_none().then(|| last_working_day(&clock));
    let context = Context {
        since: args.since.or(usual).map(|since| since.start(&clock)),
        ..app.context(&project, &clock)
    };
    let report = match &args.range {
        Some(range) => Report::of_range(context, range)?,
        None if args.all => progress::shown("Reading sessions", |progress| {
            Report::of_machine(context, progress)
        }),
        None => progress::shown("Reading sessions", |progress| {
            Report::of_project(context, progress)
        }),
    };
    app.ui.warn_all(&report.warnings);
    app.ui.for_pasting(&report, || {
        report.document(&clock).without_home(app.homes.home())
    })
}
