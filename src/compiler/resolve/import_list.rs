//! All that a script imports, directly or not, without a copy of what other scripts import too.

use std::sync::Arc;

use foldhash::HashSet;

/// The files in the order of loading. Those that the first one imports can be a shared list.
pub(crate) struct ImportList<T> {
    own: Vec<T>,
    /// These come after the first of `own`.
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

    /// The first file, the shared list, and the other files.
    pub(crate) fn parts(&self) -> [&[T]; 3] {
        let (first, rest) = self.own.split_at(self.own.len().min(1));
        [first, self.shared.as_deref().unwrap_or_default(), rest]
    }

    /// Like [`Self::iter`], with `shared` in the place of the shared list.
    pub(super) fn with_shared<'a>(
        &'a self,
        shared: &'a [T],
    ) -> impl Iterator<Item = &'a T> + Clone {
        let [first, _, rest] = self.parts();
        first.iter().chain(shared).chain(rest)
    }
}

/// Goes through the imports of many scripts, and through each shared list only once.
#[derive(Default)]
pub(crate) struct ImportWalk(HashSet<usize>);

impl ImportWalk {
    /// The files of `list`, less some that an earlier one had. The lists must outlive the walk.
    pub(crate) fn through<'a, T>(
        &mut self,
        list: &'a ImportList<T>,
    ) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let new = list.shared.as_deref().filter(|shared| self.0.insert(shared.as_ptr().addr()));
        list.with_shared(new.unwrap_or_default())
    }
}
