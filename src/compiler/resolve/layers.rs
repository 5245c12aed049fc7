//! Several tables of names, of which the first that has a name wins.
//!
//! Merging them costs time for every name in them, and asking each in turn costs time for every
//! table. A script can import one huge library or thousands of small ones, so neither is always
//! right. They are asked in turn until that has cost as much as merging would, and then merged.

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
    /// How many layers have been merged, from the first on.
    count: usize,
    first_layer_with: HashMap<SmolStr, usize>,
    /// How many names the other layers have, and how often one has been asked in vain.
    other_names: usize,
    wasted_questions: usize,
}

impl<L> Default for Layers<L> {
    fn default() -> Self {
        Self { layers: Vec::new(), merged: Mutex::default() }
    }
}

impl<L: Layer> Layers<L> {
    pub(super) fn push(&mut self, layer: L) {
        let merged = self.merged.get_mut().unwrap_or_else(PoisonError::into_inner);
        merged.other_names += layer.names().len();
        self.layers.push(layer);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &L> {
        self.layers.iter()
    }

    /// The first layer that has `name`.
    pub(super) fn find(&self, name: &str) -> Option<&L> {
        let merged = &mut *self.merged.lock().unwrap_or_else(PoisonError::into_inner);
        if merged.wasted_questions > merged.other_names {
            for (index, layer) in self.layers.iter().enumerate().skip(merged.count) {
                for name in layer.names() {
                    merged.first_layer_with.entry(name.into()).or_insert(index);
                }
            }
            (merged.count, merged.other_names, merged.wasted_questions) = (self.layers.len(), 0, 0);
        }
        if let Some(&index) = merged.first_layer_with.get(name) {
            return Some(&self.layers[index]);
        }
        let others = &self.layers[merged.count..];
        let position = others.iter().position(|layer| layer.has(name));
        merged.wasted_questions += position.unwrap_or(others.len());
        Some(&others[position?])
    }
}
