//! The threads of one compilation, if it has any.

use super::Options;

/// How many scripts the threads take on between two joins.
#[cfg(feature = "parallel")]
const BATCH: usize = 64;

pub(super) struct Workers {
    #[cfg(feature = "parallel")]
    pool: Option<rayon::ThreadPool>,
}

#[cfg(feature = "parallel")]
impl Workers {
    pub(super) fn start(options: &Options, scripts: usize) -> Self {
        /// Enough for a debug build at the deepest nesting that can be allowed.
        const STACK: usize = 16 << 20;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let wanted = options.jobs.map_or(1, |jobs| if jobs == 0 { cores() } else { jobs });
        let threads = wanted.min(scripts).min(BATCH);
        // If threads cannot be had, the calling one does the work.
        let start =
            || rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build().ok();
        Self { pool: (threads > 1 && options.extensions.is_empty()).then(start).flatten() }
    }

    /// Alone, a thread finishes each script before the next, while its tree is in the cache.
    pub(super) fn batch_size(&self) -> usize {
        if self.pool.is_some() { BATCH } else { 1 }
    }

    /// The results for the indices up to `count`, in order, or none if there are no threads.
    pub(super) fn map<R: Send>(&self, count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
        use rayon::prelude::*;
        let all = || (0..count).into_par_iter().with_max_len(1).map(&work).collect();
        self.pool.as_ref().map(|pool| pool.install(all)).unwrap_or_default()
    }
}

#[cfg(not(feature = "parallel"))]
impl Workers {
    pub(super) fn start(_: &Options, _: usize) -> Self {
        Self {}
    }

    pub(super) fn batch_size(&self) -> usize {
        1
    }

    pub(super) fn map<R>(&self, _: usize, _: impl Fn(usize) -> R) -> Vec<R> {
        Vec::new()
    }
}
