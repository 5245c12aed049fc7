//! A progress bar for long runs on a terminal.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// The time before the progress bar appears, so that a short run shows none.
const DELAY: Duration = Duration::from_secs(1);

pub struct Progress {
    bar: ProgressBar,
    start: Instant,
}

impl Progress {
    /// Creates a progress bar that counts `things`. Returns `None` if standard error is not a
    /// terminal.
    pub fn of(things: &str) -> Option<Self> {
        let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {things}"));
        let bar = ProgressBar::hidden().with_style(style.ok()?);
        io::stderr().is_terminal().then(|| Self { bar, start: Instant::now() })
    }

    /// Updates the bar, and removes it once everything is done.
    pub fn show(&self, done: usize, total: usize) {
        if done == total {
            return self.bar.finish_and_clear();
        }
        if self.bar.is_hidden() && self.start.elapsed() > DELAY {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
    }
}

/// Returns the callback with which a compiler shows its progress.
pub fn of_scripts() -> Option<Arc<dyn Fn(usize, usize) + Send + Sync>> {
    let progress = Progress::of("scripts")?;
    Some(Arc::new(move |done, total| progress.show(done, total)))
}
