//! The threads of one compilation, if it has any.

use crate::compiler::Options;

/// How many scripts the threads work on while the ones before them are joined.
#[cfg(feature = "parallel")]
const ROUND: usize = 32;

/// By default, there are none.
#[derive(Default)]
pub(in crate::compiler) struct Workers {
    #[cfg(feature = "parallel")]
    pool: Option<rayon::ThreadPool>,
}

#[cfg(feature = "parallel")]
impl Workers {
    pub(in crate::compiler) fn start(options: &Options, scripts: usize) -> Self {
        /// Enough for a debug build at the deepest nesting that can be allowed.
        const STACK: usize = 16 << 20;
        let wanted = match options.jobs {
            None => 1,
            Some(0) => std::thread::available_parallelism().map_or(1, usize::from),
            Some(jobs) => jobs,
        };
        let threads = wanted.min(scripts).min(ROUND);
        if threads <= 1 || !options.extensions.is_empty() {
            return Self::default();
        }
        // If threads cannot be had, the calling one does the work.
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK);
        Self { pool: builder.build().ok() }
    }

    pub(in crate::compiler) fn has_threads(&self) -> bool {
        self.pool.is_some()
    }

    /// How many scripts' trees are alive at once. Alone, a thread frees each before the next.
    pub(in crate::compiler) fn batch_size(&self) -> usize {
        if self.has_threads() { 8 * ROUND } else { 1 }
    }

    /// Calls `in_turn` for each index up to `count`, in order, on the calling thread. Meanwhile
    /// the threads call `ahead` for the next round of indices, whose results `in_turn` then gets.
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
