//! The threads of one compilation, if it has any.

use std::ops::Range;

use super::Options;

/// How many scripts the threads work on while the ones before them are joined.
pub(super) const ROUND: usize = 32;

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
        let threads = wanted.min(scripts).min(ROUND);
        // If threads cannot be had, the calling one does the work.
        let start =
            || rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build().ok();
        Self { pool: (threads > 1 && options.extensions.is_empty()).then(start).flatten() }
    }

    /// How many scripts' trees are alive at once. Alone, a thread frees each before the next.
    pub(super) fn batch_size(&self) -> usize {
        if self.pool.is_some() { 8 * ROUND } else { 1 }
    }

    /// The results for the indices, in order, or none if there are no threads. The calling
    /// thread runs `meanwhile`.
    pub(super) fn map<R: Send>(
        &self,
        indices: Range<usize>,
        work: impl Fn(usize) -> R + Sync,
        meanwhile: impl FnOnce(),
    ) -> Vec<R> {
        use rayon::prelude::*;
        let mut results = Vec::new();
        match &self.pool {
            Some(pool) => pool.in_place_scope(|scope| {
                scope.spawn(|_| {
                    results = indices.into_par_iter().with_max_len(1).map(&work).collect()
                });
                meanwhile();
            }),
            None => meanwhile(),
        }
        results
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

    pub(super) fn map<R>(
        &self,
        _: Range<usize>,
        _: impl Fn(usize) -> R,
        meanwhile: impl FnOnce(),
    ) -> Vec<R> {
        meanwhile();
        Vec::new()
    }
}
