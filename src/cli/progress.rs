//! A progress bar, for a run that takes long on a terminal.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A shorter run shows no progress bar.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Progress {
    bar: ProgressBar,
    start: Instant,
}

impl Progress {
    /// `None` if nobody would see it. `things` is what it counts.
    pub fn of(things: &str) -> Option<Self> {
        let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {things}"));
        let bar = ProgressBar::hidden().with_style(style.ok()?);
        io::stderr().is_terminal().then(|| Self { bar, start: Instant::now() })
    }

    /// The bar goes once all are done.
    pub fn show(&self, done: usize, total: usize) {
        if done == total {
            return self.bar.finish_and_clear();
        }
        if self.bar.is_hidden() && self.start.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
    }
}

/// What a compiler calls to show its progress.
pub fn of_scripts() -> Option<Arc<dyn Fn(usize, usize) + Send + Sync>> {
    let progress = Progress::of("scripts")?;
    Some(Arc::new(move |done, total| progress.show(done, total)))
}
