//! The list of a script's direct and indirect imports, part of which can be shared between scripts.

use std::sync::Arc;

use foldhash::HashSet;

/// The imported files, in load order. The imports of the first file can be stored in a shared list.
pub(crate) struct ImportList<T> {
    own: Vec<T>,
    /// The imports of the first file in `own`. In load order, they come directly after that file.
    shared: Option<Arc<[T]>>,
}

impl<T> Default for ImportList<T> {
    fn default() -> Self {
        Self::new(Vec::new(), None)
    }
}

impl<T> ImportList<T> {
    pub(crate) fn new(own: Vec<T>, shared: Option<Arc<[T]>>) -> Self {
        Self { own, shared }
    }

    pub(crate) fn own(&self) -> &[T] {
        &self.own
    }

    pub(crate) fn shared(&self) -> Option<&Arc<[T]>> {
        self.shared.as_ref()
    }

    pub(crate) fn len(&self) -> usize {
        self.own.len() + self.shared.as_ref().map_or(0, |shared| shared.len())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.parts().into_iter().flatten()
    }

    /// Returns the list in three parts: the first file, the shared list, and the remaining files.
    pub(crate) fn parts(&self) -> [&[T]; 3] {
        let (first, rest) = self.own.split_at(self.own.len().min(1));
        [first, self.shared.as_deref().unwrap_or_default(), rest]
    }

    /// Like [`Self::iter`], but substitutes `shared` for the shared list.
    pub(super) fn with_shared<'a>(
        &'a self,
        shared: &'a [T],
    ) -> impl Iterator<Item = &'a T> + Clone {
        let [first, _, rest] = self.parts();
        first.iter().chain(shared).chain(rest)
    }
}

/// Iterates over the imports of many scripts, visiting each shared list only once.
#[derive(Default)]
pub(crate) struct ImportWalk(HashSet<usize>);

impl ImportWalk {
    /// Returns the files in `list`, skipping its shared list if an earlier call has returned that.
    /// Shared lists are identified by address, so they must outlive the walk.
    pub(crate) fn through<'a, T>(
        &mut self,
        list: &'a ImportList<T>,
    ) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let new = list.shared.as_deref().filter(|shared| self.0.insert(shared.as_ptr().addr()));
        list.with_shared(new.unwrap_or_default())
    }
}
