//! A stack of name tables, in which the first table that has a name wins.
//!
//! Merging the tables takes time in proportion to the number of names, and searching them in turn
//! takes time in proportion to the number of tables. A script can import one huge library or
//! thousands of small ones, so neither strategy is always better. The tables are searched in turn
//! until that has cost as much as merging would, and are then merged.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use smol_str::SmolStr;

pub(super) trait Layer {
    fn has(&self, name: &str) -> bool;
    fn names(&self) -> impl ExactSizeIterator<Item = &str>;
}

pub(super) struct Layers<L> {
    layers: Vec<L>,
    merged: Mutex<MergedLayers>,
}

#[derive(Default)]
struct MergedLayers {
    /// The number of layers at the start of the list that have been merged.
    count: usize,
    first_layer_with: HashMap<SmolStr, usize>,
    /// The total number of names in the layers that have not been merged.
    unmerged_names: usize,
    /// The number of unsuccessful lookups in those layers since the last merge.
    failed_lookups: usize,
}

impl<L> Default for Layers<L> {
    fn default() -> Self {
        Self { layers: Vec::new(), merged: Mutex::default() }
    }
}

impl<L: Layer> Layers<L> {
    pub(super) fn push(&mut self, layer: L) {
        let merged = self.merged.get_mut().unwrap_or_else(PoisonError::into_inner);
        merged.unmerged_names += layer.names().len();
        self.layers.push(layer);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &L> {
        self.layers.iter()
    }

    /// Returns the first layer that contains `name`.
    pub(super) fn find(&self, name: &str) -> Option<&L> {
        let merged = &mut *self.merged.lock().unwrap_or_else(PoisonError::into_inner);
        if merged.failed_lookups > merged.unmerged_names {
            for (index, layer) in self.layers.iter().enumerate().skip(merged.count) {
                for name in layer.names() {
                    merged.first_layer_with.entry(name.into()).or_insert(index);
                }
            }
            (merged.count, merged.unmerged_names, merged.failed_lookups) =
                (self.layers.len(), 0, 0);
        }
        if let Some(&index) = merged.first_layer_with.get(name) {
            return Some(&self.layers[index]);
        }
        let others = &self.layers[merged.count..];
        let position = others.iter().position(|layer| layer.has(name));
        merged.failed_lookups += position.unwrap_or(others.len());
        Some(&others[position?])
    }
}
