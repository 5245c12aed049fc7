//! The optional worker threads of a compilation.

use crate::compiler::Options;

/// The number of scripts that the workers process while the calling thread handles the previous
/// round.
#[cfg(feature = "parallel")]
const ROUND: usize = 32;

/// A pool of worker threads. The default has no threads.
#[derive(Default)]
pub(in crate::compiler) struct Workers {
    #[cfg(feature = "parallel")]
    pool: Option<rayon::ThreadPool>,
}

#[cfg(feature = "parallel")]
impl Workers {
    pub(in crate::compiler) fn start(options: &Options, scripts: usize) -> Self {
        /// A stack size that is enough for a debug build at the highest allowed nesting limit.
        const STACK_BYTES: usize = 16 << 20;
        let wanted = match options.jobs {
            None => 1,
            Some(0) => std::thread::available_parallelism().map_or(1, usize::from),
            Some(jobs) => jobs,
        };
        let threads = wanted.min(scripts).min(ROUND);
        if threads <= 1 || !options.extensions.is_empty() {
            return Self::default();
        }
        // If the threads cannot be started, the calling thread does all the work.
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        Self { pool: builder.build().ok() }
    }

    pub(in crate::compiler) fn has_threads(&self) -> bool {
        self.pool.is_some()
    }

    /// Returns the number of scripts whose trees are alive at once. Without workers, each tree is
    /// freed before the next script is parsed.
    pub(in crate::compiler) fn batch_size(&self) -> usize {
        if self.has_threads() { 8 * ROUND } else { 1 }
    }

    /// Calls `in_turn` on the calling thread for each index below `count`, in order. Meanwhile, the
    /// workers call `ahead` for the next round of indices, and each result is passed to `in_turn`.
    pub(in crate::compiler) fn in_order<R: Send>(
        &self,
        count: usize,
        ahead: impl Fn(usize) -> Option<R> + Sync,
        mut in_turn: impl FnMut(usize, Option<R>),
    ) {
        use rayon::prelude::*;
        let Some(pool) = &self.pool else {
            for index in 0..count {
                in_turn(index, None);
            }
            return;
        };
        let mut ready: Vec<(usize, Option<R>)> = Vec::new();
        for first in (0..count + ROUND).step_by(ROUND) {
            let round = (first..count.min(first + ROUND)).into_par_iter().with_max_len(1);
            let previous_round = std::mem::take(&mut ready);
            pool.in_place_scope(|scope| {
                scope.spawn(|_| ready = round.map(|index| (index, ahead(index))).collect());
                for (index, result) in previous_round {
                    in_turn(index, result);
                }
            });
        }
    }
}

#[cfg(not(feature = "parallel"))]
impl Workers {
    pub(in crate::compiler) fn start(_: &Options, _: usize) -> Self {
        Self {}
    }

    pub(in crate::compiler) fn has_threads(&self) -> bool {
        false
    }

    pub(in crate::compiler) fn batch_size(&self) -> usize {
        1
    }

    pub(in crate::compiler) fn in_order<R>(
        &self,
        count: usize,
        _ahead: impl Fn(usize) -> Option<R>,
        mut in_turn: impl FnMut(usize, Option<R>),
    ) {
        for index in 0..count {
            in_turn(index, None);
        }
    }
}
