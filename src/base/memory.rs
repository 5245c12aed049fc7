//! Accounting for the memory that one compilation uses.
//!
//! Code that allocates an amount that depends on the input first charges that amount to a
//! [`Meter`]. The charges are estimated from the sizes of the types, and err on the high side.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A meter reserves this many extra bytes at a time, so that threads rarely contend for the budget.
const RESERVATION_BYTES: usize = 16 << 10;

/// The memory that is left for a compilation. All of its threads share one budget.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Account>);

#[derive(Debug)]
struct Account {
    left: AtomicUsize,
    refusals: AtomicUsize,
}

/// The error for a charge that exceeds the remaining budget.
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

    /// Returns the number of meters that have run out of memory.
    pub(crate) fn refusals(&self) -> usize {
        self.0.refusals.load(Ordering::Relaxed)
    }

    pub(crate) fn meter(&self) -> Meter {
        Meter { budget: self.clone(), reserved: 0, spare: 0, has_run_out: false }
    }

    fn reserve(&self, bytes: usize) -> Result<(), OutOfMemory> {
        let subtract = |left: usize| left.checked_sub(bytes);
        let reserved = self.0.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, subtract);
        reserved.map(drop).or(Err(OutOfMemory))
    }
}

/// The part of a [`Budget`] that one task has reserved. Dropping the meter releases it.
#[derive(Debug)]
pub(crate) struct Meter {
    budget: Budget,
    reserved: usize,
    /// The bytes that have been reserved from the budget, but not charged yet.
    spare: usize,
    has_run_out: bool,
}

impl Meter {
    /// Charges `bytes` to the budget. Once a charge has failed, all later charges fail too, so that
    /// the task ends quickly.
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        match self.spare.checked_sub(bytes) {
            Some(spare) => self.spare = spare,
            None => self.reserve_for(bytes)?,
        }
        Ok(())
    }

    /// Charges for memory that is already allocated. This never fails: if the budget is too small,
    /// it takes all that is left.
    pub(crate) fn take(&mut self, bytes: usize) {
        let subtract = |left: usize| Some(left.saturating_sub(bytes));
        let left = self.budget.0.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, subtract);
        self.reserved += bytes.min(left.unwrap_or_default());
    }

    #[cold]
    fn reserve_for(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        let wanted = bytes.saturating_add(RESERVATION_BYTES);
        self.check()?;
        if self.budget.reserve(wanted).is_err() {
            self.budget.0.refusals.fetch_add(1, Ordering::Relaxed);
            self.trim();
            self.has_run_out = true;
            return Err(OutOfMemory);
        }
        self.reserved += wanted;
        self.spare += wanted - bytes;
        Ok(())
    }

    /// Returns an error if any earlier charge has failed.
    pub(crate) fn check(&self) -> Result<(), OutOfMemory> {
        if self.has_run_out { Err(OutOfMemory) } else { Ok(()) }
    }

    pub(crate) fn charged(&self) -> usize {
        self.reserved - self.spare
    }

    /// Releases all but `bytes` of the reservation. Call it when the actual usage is known.
    pub(crate) fn settle_at(&mut self, bytes: usize) {
        let kept = bytes.min(self.reserved);
        self.budget.0.left.fetch_add(self.reserved - kept, Ordering::Relaxed);
        (self.reserved, self.spare) = (kept, 0);
    }

    /// Releases the bytes that were reserved but not charged.
    pub(crate) fn trim(&mut self) {
        self.settle_at(self.charged());
    }

    /// Makes the charges permanent, for data that lives as long as the compilation.
    pub(crate) fn keep(mut self) {
        self.trim();
        self.reserved = 0;
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if self.reserved > 0 {
            self.settle_at(0);
        }
    }
}
