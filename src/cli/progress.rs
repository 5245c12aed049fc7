//! A progress bar, for a run that takes long on a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{Compiler, CompilerBuilder};

/// A shorter run shows no progress bar.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone)]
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

    pub fn show(&self, done: usize, total: usize) {
        if self.bar.is_hidden() && self.start.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
    }
}

/// Runs `work` with a compiler, under a progress bar if it takes long.
pub fn run<T>(mut builder: CompilerBuilder, work: impl FnOnce(&Compiler) -> T) -> T {
    let progress = Progress::of("scripts");
    if let Some(progress) = progress.clone() {
        builder = builder.progress(move |done, total| progress.show(done, total));
    }
    let result = work(&builder.build());
    progress.into_iter().for_each(Progress::finish);
    result
}
