//! Converts images to formats that the targets can read, and caches the results across documents.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use image::ImageFormat;

use super::picture::{Picture, encode_png};
use crate::compiler::loader::{File, FileId};

/// The maximum size of the cache, in bytes. An image that does not fit is converted on each use.
const MAX_CACHE_SIZE: usize = 1000 << 20;

/// An image encoded as PNG or JPEG.
#[derive(Clone)]
pub(super) struct Converted {
    pub(super) bytes: Arc<[u8]>,
    pub(super) format: ImageFormat,
    pub(super) has_alpha: bool,
    /// Whether the source file already has this format and a matching extension.
    pub(super) is_original: bool,
}

type Conversion = Result<Converted, String>;

#[derive(Default)]
pub(super) struct Conversions {
    /// One slot for each file. A thread that needs an image waits if another is converting it.
    by_file: Mutex<HashMap<FileId, Arc<OnceLock<Conversion>>>>,
    size: AtomicUsize,
}

impl Conversions {
    pub(super) fn of(&self, file: File<'_>) -> Conversion {
        let by_file = || self.by_file.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(by_file().entry(file.id()).or_default());
        let conversion = slot.get_or_init(|| {
            let conversion = convert(file);
            let size = conversion.as_ref().map_or(0, |image| image.bytes.len());
            if self.size.fetch_add(size, Ordering::Relaxed) + size > MAX_CACHE_SIZE {
                self.size.fetch_sub(size, Ordering::Relaxed);
                by_file().remove(&file.id());
            }
            conversion
        });
        conversion.clone()
    }
}

pub(super) fn convert(file: File<'_>) -> Conversion {
    let (name, bytes) = (file.entry.path.as_str(), file.read().map_err(|error| error.to_string())?);
    let picture = Picture::read(name, &bytes).map_err(|error| error.to_string())?;
    let (has_alpha, format) = (picture.has_alpha(), picture.format);
    if picture.is_portable() {
        let is_original = ImageFormat::from_path(name).is_ok_and(|named| named == format);
        return Ok(Converted { bytes: bytes.into(), format, has_alpha, is_original });
    }
    let png = encode_png(&picture.pixels).map_err(|error| error.to_string())?;
    Ok(Converted { bytes: png.into(), format: ImageFormat::Png, has_alpha, is_original: false })
}
