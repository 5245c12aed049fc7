//! Makes a project's textures in parallel, once for each image and recipe.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::texture::{Original, Recipe, Texture};
use crate::emit::export::picture;
use crate::formats::image::METADATA_SIZE;

/// Once the textures take this many bytes, no more are made in advance. At twice this size, the
/// cache is cleared.
const MAX_CACHED_BYTES: usize = 512 << 20;
/// The maximum total number of pixels in a batch of images. A single image may exceed it.
const MAX_PIXELS_PER_BATCH: u64 = 64 << 20;
/// Each image counts as at least this many pixels, because redrawing can enlarge it to this size.
const MIN_PIXELS_PER_IMAGE: u64 = 4 << 20;

type Made = Result<Arc<Texture>, String>;

/// Recipes keyed by their `Debug` output, because they implement neither `Ord` nor `Hash`.
type Recipes = BTreeMap<String, Recipe>;

#[derive(Default)]
pub(super) struct Textures {
    requested: BTreeMap<PathBuf, Recipes>,
    made: HashMap<(PathBuf, String), Made>,
    bytes_kept: usize,
    /// The threads of a private pool exit when the conversion ends, so the caller's process can
    /// still fork.
    pool: Option<rayon::ThreadPool>,
}

impl Textures {
    /// Requests a texture, which [`Self::make_requested`] will make.
    pub(super) fn request(&mut self, path: &Path, recipe: Recipe) {
        self.requested.entry(path.to_owned()).or_default().insert(format!("{recipe:?}"), recipe);
    }

    /// Makes the requested textures on `jobs` threads, or on one thread per core if `jobs` is
    /// `None`.
    pub(super) fn make_requested(&mut self, jobs: Option<usize>) {
        let requested = Vec::from_iter(std::mem::take(&mut self.requested));
        if !requested.is_empty() {
            let builder = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0));
            self.pool = builder.build().ok();
        }
        let mut rest = &requested[..];
        while !rest.is_empty() && self.bytes_kept <= MAX_CACHED_BYTES {
            let totals = rest.iter().scan(0u64, |total, (path, _)| {
                let pixels = pixel_count(path).unwrap_or(MAX_PIXELS_PER_BATCH / 2);
                *total = total.saturating_add(pixels.max(MIN_PIXELS_PER_IMAGE));
                Some(*total)
            });
            let count = totals.take_while(|&total| total <= MAX_PIXELS_PER_BATCH).count();
            let (now, later) = rest.split_at(count.max(1));
            self.make(now);
            rest = later;
        }
    }

    pub(super) fn get(&mut self, path: &Path, recipe: Recipe) -> Made {
        let key = (path.to_owned(), format!("{recipe:?}"));
        if !self.made.contains_key(&key) {
            if self.bytes_kept > 2 * MAX_CACHED_BYTES {
                (self.made, self.bytes_kept) = Default::default();
            }
            self.make(&[(key.0.clone(), Recipes::from([(key.1.clone(), recipe)]))]);
        }
        self.made.get(&key).cloned().unwrap_or_else(|| Err("it was not read".to_owned()))
    }

    fn make(&mut self, images: &[(PathBuf, Recipes)]) {
        let work = || images.par_iter().flat_map_iter(make_from).collect::<Vec<_>>();
        for (key, made) in self.pool.as_ref().map_or_else(work, |pool| pool.install(work)) {
            self.bytes_kept += made.as_ref().map_or(0, |texture| texture.bytes.len());
            self.made.insert(key, made);
        }
    }
}

/// Returns the number of pixels in an image, reading only its header.
fn pixel_count(path: &Path) -> Option<u64> {
    let mut start = Vec::new();
    let file = File::open(path.is_file().then_some(path)?).ok()?;
    file.take(METADATA_SIZE).read_to_end(&mut start).ok()?;
    let (width, height) = picture::size(&path.to_string_lossy(), &start)?;
    Some(u64::from(width) * u64::from(height))
}

fn make_from((path, recipes): &(PathBuf, Recipes)) -> Vec<((PathBuf, String), Made)> {
    let original = Original::read(path).map_err(|error| error.to_string());
    let make = |recipe| original.as_ref()?.make(recipe).map_err(|error| error.to_string());
    let keyed =
        |(key, &recipe): (&String, _)| ((path.clone(), key.clone()), make(recipe).map(Arc::new));
    recipes.iter().map(keyed).collect()
}
