//! A progress bar for work that is usually instant.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// The bar appears once the work has taken this long.
const NOTICEABLE: Duration = Duration::from_millis(300);

/// Runs `work`, which reports how many bytes of how many it has done. On a terminal, that is shown
/// under `label`.
pub(crate) fn shown<T>(label: &str, work: impl FnOnce(&(dyn Fn(u64, u64) + Sync)) -> T) -> T {
    let (start, bar) = (Instant::now(), OnceLock::new());
    let new_bar = |total: u64| {
        let template = format!("{label} {{wide_bar}} {{bytes}}/{{total_bytes}}, {{eta}} left");
        let style = ProgressStyle::with_template(&template);
        ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
    };
    let result = work(&|done, total| {
        if start.elapsed() > NOTICEABLE {
            bar.get_or_init(|| new_bar(total)).set_position(done);
        }
    });
    if let Some(bar) = bar.get() {
        bar.finish_and_clear();
    }
    result
}
