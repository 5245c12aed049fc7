//! Making a project's textures on all threads, once for each image and recipe.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use image::ImageReader;
use rayon::prelude::*;

use super::texture::{Original, Recipe, Texture};

/// Once the textures take this many bytes, no more are made ahead, and none is kept for long.
const MOST_KEPT: usize = 512 << 20;
/// The images that are worked on together have no more pixels than this, unless one is alone.
const MOST_PIXELS_AT_ONCE: u64 = 64 << 20;
/// Redrawing can enlarge an image to this many pixels.
const LEAST_PIXELS: u64 = 4 << 20;

type Made = Result<Arc<Texture>, String>;

/// Recipes have no order or hash, so they go by their text.
type Recipes = BTreeMap<String, Recipe>;

#[derive(Default)]
pub(super) struct Textures {
    ordered: BTreeMap<PathBuf, Recipes>,
    made: HashMap<(PathBuf, String), Made>,
    bytes_kept: usize,
    /// A pool of our own ends with the conversion, so a caller's process can still fork.
    pool: Option<rayon::ThreadPool>,
}

impl Textures {
    /// Says that a texture will be wanted.
    pub(super) fn order(&mut self, path: &Path, recipe: Recipe) {
        self.ordered.entry(path.to_owned()).or_default().insert(format!("{recipe:?}"), recipe);
    }

    /// Makes the textures that were ordered, on `jobs` threads or else on all.
    pub(super) fn make_ordered(&mut self, jobs: Option<usize>) {
        let ordered = Vec::from_iter(std::mem::take(&mut self.ordered));
        if !ordered.is_empty() {
            let builder = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0));
            self.pool = builder.build().ok();
        }
        let mut rest = &ordered[..];
        while !rest.is_empty() && self.bytes_kept <= MOST_KEPT {
            let totals = rest.iter().scan(0u64, |total, (path, _)| {
                let pixels = pixel_count(path).unwrap_or(MOST_PIXELS_AT_ONCE / 2);
                *total = total.saturating_add(pixels.max(LEAST_PIXELS));
                Some(*total)
            });
            let count = totals.take_while(|&total| total <= MOST_PIXELS_AT_ONCE).count();
            let (now, later) = rest.split_at(count.max(1));
            self.make(now);
            rest = later;
        }
    }

    pub(super) fn get(&mut self, path: &Path, recipe: Recipe) -> Made {
        let key = (path.to_owned(), format!("{recipe:?}"));
        if !self.made.contains_key(&key) {
            if self.bytes_kept > 2 * MOST_KEPT {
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

/// From the image's header.
fn pixel_count(path: &Path) -> Option<u64> {
    let reader = ImageReader::open(path.is_file().then_some(path)?).ok()?;
    let (width, height) = reader.with_guessed_format().ok()?.into_dimensions().ok()?;
    Some(u64::from(width) * u64::from(height))
}

fn make_from((path, recipes): &(PathBuf, Recipes)) -> Vec<((PathBuf, String), Made)> {
    let original = Original::read(path).map_err(|error| error.to_string());
    let make = |recipe| original.as_ref()?.make(recipe).map_err(|error| error.to_string());
    let keyed =
        |(key, &recipe): (&String, _)| ((path.clone(), key.clone()), make(recipe).map(Arc::new));
    recipes.iter().map(keyed).collect()
}
