//! From bytes to definitions.

pub mod conformance;
mod dictionary;
mod extension;
mod limits;
mod loaders;
mod locations;
mod many_names;
mod memory;
mod mistakes;
mod next;
mod not_scripts;
mod old_overlays;
mod own_types;
mod recovery;
mod resolving;
mod stages;
mod warnings;
mod zips;
