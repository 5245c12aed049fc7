//! The memory that one compilation may take.
//!
//! Whatever builds something of a size that the input decides first charges a [`Meter`] for it.
//! The charges are estimates from the sizes of the types, and err on the high side.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A meter draws this much at a time, so that threads seldom meet at the budget.
const CHUNK: usize = 16 << 10;

/// What all the threads of a compilation share.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Account>);

#[derive(Debug)]
struct Account {
    left: AtomicUsize,
    refusals: AtomicUsize,
}

/// The budget does not cover a charge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutOfMemory;

impl Budget {
    pub(crate) fn new(bytes: usize) -> Self {
        Self(Arc::new(Account { left: AtomicUsize::new(bytes), refusals: AtomicUsize::new(0) }))
    }

    #[cfg(any(feature = "export", feature = "sdf"))]
    pub(crate) fn left(&self) -> usize {
        self.0.left.load(Ordering::Relaxed)
    }

    /// How many meters have run out.
    pub(crate) fn refusals(&self) -> usize {
        self.0.refusals.load(Ordering::Relaxed)
    }

    pub(crate) fn meter(&self) -> Meter {
        Meter { budget: self.clone(), drawn: 0, spare: 0, has_run_out: false }
    }

    fn draw(&self, bytes: usize) -> Result<(), OutOfMemory> {
        let subtract = |left: usize| left.checked_sub(bytes);
        let drawn = self.0.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, subtract);
        drawn.map(drop).or(Err(OutOfMemory))
    }
}

/// The share of a [`Budget`] that one piece of work holds. Dropping it gives the share back.
#[derive(Debug)]
pub(crate) struct Meter {
    budget: Budget,
    drawn: usize,
    /// What has been drawn, but not charged yet.
    spare: usize,
    has_run_out: bool,
}

impl Meter {
    /// Once a charge has failed, all later ones do, so that the work ends quickly.
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        match self.spare.checked_sub(bytes) {
            Some(spare) => self.spare = spare,
            None => self.draw_for(bytes)?,
        }
        Ok(())
    }

    /// Charges for what has been built already, as far as the budget goes.
    pub(crate) fn take(&mut self, bytes: usize) {
        let subtract = |left: usize| Some(left.saturating_sub(bytes));
        let left = self.budget.0.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, subtract);
        self.drawn += bytes.min(left.unwrap_or_default());
    }

    #[cold]
    fn draw_for(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        let wanted = bytes.saturating_add(CHUNK);
        self.check()?;
        if self.budget.draw(wanted).is_err() {
            self.budget.0.refusals.fetch_add(1, Ordering::Relaxed);
            self.trim();
            self.has_run_out = true;
            return Err(OutOfMemory);
        }
        self.drawn += wanted;
        self.spare += wanted - bytes;
        Ok(())
    }

    /// Fails if any charge has.
    pub(crate) fn check(&self) -> Result<(), OutOfMemory> {
        if self.has_run_out { Err(OutOfMemory) } else { Ok(()) }
    }

    pub(crate) fn charged(&self) -> usize {
        self.drawn - self.spare
    }

    /// Gives back all but `bytes`, once it is known that no more is in use.
    pub(crate) fn settle_at(&mut self, bytes: usize) {
        let kept = bytes.min(self.drawn);
        self.budget.0.left.fetch_add(self.drawn - kept, Ordering::Relaxed);
        (self.drawn, self.spare) = (kept, 0);
    }

    /// Gives back what has not been charged.
    pub(crate) fn trim(&mut self) {
        self.settle_at(self.charged());
    }

    /// Leaves the charges on the budget, for what lives as long as the compilation.
    pub(crate) fn keep(mut self) {
        self.trim();
        self.drawn = 0;
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if self.drawn > 0 {
            self.settle_at(0);
        }
    }
}
