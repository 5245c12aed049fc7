//! Repacks roughness and metalness maps. glTF and OGRE 14 use the green and blue channels of one
//! image, and Ogre-Next uses the red channel of two.

use image::imageops::{FilterType, resize};
use image::{DynamicImage, GrayImage, Luma, Rgb, RgbImage};

use super::picture::{Picture, encode_png};
use super::session::{Image, Place, Session, outside_the_project};
use crate::base::text::split_path;
use crate::compiler::loader::File;
use crate::inspect::surface::{Map, Metal, Surface};

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;

impl<'a> Session<'a> {
    /// Returns a single image that holds both the surface's roughness and its metalness. If the
    /// image cannot be used, reports that and returns `None`.
    pub(super) fn metal_image(&mut self, surface: &Surface<'_>) -> Option<Image> {
        let Metal { map, roughness_map, metalness_map, .. } = surface.metal?;
        if let Some(map) = map {
            return self.image(surface, &map);
        }
        let are_sampled_differently =
            roughness_map.zip(metalness_map).is_some_and(|(roughness, metalness)| {
                Map { image: roughness.image, ..metalness } != roughness
            });
        self.lose(
            surface,
            &[(are_sampled_differently, "the separate `uv` or `sampler` of `metalness`")],
        );
        self.repack(surface, [roughness_map, metalness_map], "metal_roughness", |pictures| {
            let [roughness, metalness] =
                pictures.map(|picture| picture.map(|all| channel(all, RED)));
            join(roughness, metalness).into()
        })
    }

    /// Splits `map` into a roughness image and a metalness image, and returns their file names.
    pub(super) fn split_metal_image(
        &mut self,
        surface: &Surface<'_>,
        map: Map<'_>,
    ) -> Option<[String; 2]> {
        let mut only = |suffix, wanted| {
            let image = self.repack(surface, [Some(map), None], suffix, |[picture, _]| {
                picture.map(|all| channel(all, wanted)).unwrap_or_default().into()
            });
            match image?.place {
                Place::Path(path) => Some(split_path(&path).file_name().to_owned()),
                Place::Inside(_) => None,
            }
        };
        Some([only("roughness", GREEN)?, only("metalness", BLUE)?])
    }

    fn repack(
        &mut self,
        surface: &Surface<'_>,
        maps: [Option<Map<'_>>; 2],
        suffix: &'static str,
        mix: impl FnOnce([Option<DynamicImage>; 2]) -> DynamicImage,
    ) -> Option<Image> {
        let mut files = [None; 2];
        for (file, map) in files.iter_mut().zip(maps) {
            let Some(Map { image, .. }) = map else { continue };
            *file =
                self.inventory.find(self.compiled, &surface.header, image).map(|found| found.file);
            if file.is_none() {
                return self.leave_out(surface, image, "there is no such file");
            }
        }
        let key = (suffix, files.map(|file| file.map(File::id)));
        let made =
            self.repacked.get(&key).cloned().unwrap_or_else(|| self.pack_image(files, suffix, mix));
        self.repacked.insert(key, made.clone());
        let name = maps.into_iter().flatten().next()?.image;
        made.map_or_else(|reason| self.leave_out(surface, name, &reason), Some)
    }

    fn pack_image(
        &mut self,
        files: [Option<File<'a>>; 2],
        suffix: &str,
        mix: impl FnOnce([Option<DynamicImage>; 2]) -> DynamicImage,
    ) -> Result<Image, String> {
        let [first, second] = files.map(|file| file.map(|file| self.pixels_of(file)).transpose());
        let png = encode_png(&mix([first?, second?])).map_err(|error| error.to_string())?;
        let place = if self.embeds {
            self.attachments.reserve(png.len())?;
            Place::Inside(png.into())
        } else {
            let path = files.into_iter().flatten().next().map_or("", |file| &file.entry.path);
            let stem = format!("{}_{suffix}", split_path(path).base_name());
            Place::Path(self.attachments.add(&stem, "png", &png)?)
        };
        Ok(Image { place, has_alpha: false })
    }

    fn pixels_of(&mut self, file: File<'_>) -> Result<DynamicImage, String> {
        if let Some(outside) = file.path_outside_group() {
            return Err(outside_the_project(outside));
        }
        self.note_input(file);
        let bytes = file.read().map_err(|error| error.to_string())?;
        Ok(Picture::read(&file.entry.path, &bytes).map_err(|error| error.to_string())?.pixels)
    }

    fn leave_out(&mut self, surface: &Surface<'_>, image: &str, reason: &str) -> Option<Image> {
        self.report_left_out(surface, image, reason);
        None
    }
}

fn channel(pixels: DynamicImage, wanted: usize) -> GrayImage {
    let pixels = pixels.into_rgb8();
    GrayImage::from_fn(pixels.width(), pixels.height(), |x, y| Luma([pixels[(x, y)][wanted]]))
}

/// Packs roughness into the green channel and metalness into the blue channel.
///
/// The smaller image is stretched to the size of the larger. A missing image is treated as white,
/// which leaves the material's factor unchanged.
fn join(roughness: Option<GrayImage>, metalness: Option<GrayImage>) -> RgbImage {
    let sizes = [&roughness, &metalness].into_iter().flatten().map(GrayImage::dimensions);
    let area = |&(width, height): &(u32, u32)| u64::from(width) * u64::from(height);
    let (width, height) = sizes.max_by_key(area).unwrap_or((1, 1));
    let [roughness, metalness] = [roughness, metalness].map(|grey| {
        grey.map(|grey| match grey.dimensions() == (width, height) {
            true => grey,
            false => resize(&grey, width, height, FilterType::Triangle),
        })
    });
    RgbImage::from_fn(width, height, |x, y| {
        let level =
            |grey: &Option<GrayImage>| grey.as_ref().map_or(u8::MAX, |grey| grey[(x, y)][0]);
        Rgb([u8::MAX, level(&roughness), level(&metalness)])
    })
}
