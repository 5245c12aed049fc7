//! Tracks the options of each image. In OGRE 14, all the texture units that use an image share its
//! options.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::Span;
use crate::base::diagnostic::{Advice, Quoted, Sink, code};
use crate::compiler::dictionary::Link;
use crate::compiler::model::{Mipmaps, PixelFormat, Texture, TextureType};

#[derive(Clone, Copy, PartialEq)]
struct ImageOptions {
    texture_type: TextureType,
    mipmaps: Mipmaps,
    format: Option<PixelFormat>,
    gamma: bool,
    alpha: bool,
}

impl ImageOptions {
    fn of(texture: &Texture) -> Self {
        Self {
            texture_type: texture.texture_type,
            mipmaps: texture.mipmaps,
            format: texture.format,
            gamma: texture.gamma,
            alpha: texture.alpha,
        }
    }
}

pub(crate) struct Image {
    options: ImageOptions,
    place: Option<Span>,
    set: Option<Span>,
    /// Whether the number of mipmaps is written as `-1`. OGRE never finds that equal to the value
    /// that it stored, and so sees a change.
    has_minus_one: bool,
}

impl Image {
    pub(super) fn declared(
        texture: &Texture,
        statement: Span,
        set: Option<Span>,
        has_minus_one: bool,
    ) -> Self {
        Self { options: ImageOptions::of(texture), place: Some(statement), set, has_minus_one }
    }
}

#[derive(Default)]
pub(super) struct Images(HashMap<SmolStr, Image>);

impl Images {
    pub(super) fn declare(&mut self, name: SmolStr, image: Image, sink: &mut Sink) {
        let mut known = match self.0.entry(name) {
            Entry::Occupied(known) => known,
            Entry::Vacant(slot) => {
                slot.insert(image);
                return;
            }
        };
        let earlier = known.get();
        let differs =
            ImageOptions { alpha: image.options.alpha, ..earlier.options } != image.options;
        if earlier.options == image.options && !image.has_minus_one {
            return;
        }
        if let Some(place) = image.place.clone()
            && (differs || image.has_minus_one)
        {
            sink.report_caused(code::TEXTURE_REDECLARED, place, image.set.as_ref(), |draft| {
                let help = if differs {
                    "in OGRE 14 the options belong to the image, so the last ones apply to every \
                     texture unit; use the same options everywhere"
                } else {
                    "write `unlimited` instead of `-1`, which OGRE treats as a different value"
                };
                let advice = match differs {
                    true => help.into(),
                    false => Advice::respelling(help.to_owned(), "-1", "unlimited"),
                };
                let mut diagnostic = draft
                    .with_message(format!(
                        "{} is used with different options elsewhere",
                        Quoted(known.key())
                    ))
                    .with_advice(advice);
                if let Some(place) = &earlier.place {
                    diagnostic.relate(place.clone(), "the earlier use");
                }
                match &image.set {
                    Some(set) => diagnostic.caused_at(set.clone(), "the name is set here"),
                    None => diagnostic,
                }
            });
        }
        known.insert(image);
    }

    pub(super) fn update_type(&self, texture: &mut Texture) {
        if let Some(image) = texture.name().and_then(|name| self.0.get(name)) {
            texture.texture_type = image.options.texture_type;
        }
    }

    /// Gives `texture` the options that are recorded for its image.
    ///
    /// An animation also takes the image's type. Any other use sets the image's type to the type of
    /// `texture`.
    pub(super) fn use_texture(&mut self, texture: &mut Texture, frames: &[Link]) {
        let fresh = |link: &Link| Image {
            options: ImageOptions::of(&Texture::default()),
            place: link.span.clone(),
            set: None,
            has_minus_one: false,
        };
        for frame in frames {
            self.0.entry(frame.name.clone()).or_insert_with(|| fresh(frame));
        }
        let Some(link) = &texture.name else { return };
        let options = &mut self.0.entry(link.name.clone()).or_insert_with(|| fresh(link)).options;
        if frames.is_empty() {
            options.texture_type = texture.texture_type;
        }
        ImageOptions {
            texture_type: texture.texture_type,
            mipmaps: texture.mipmaps,
            format: texture.format,
            gamma: texture.gamma,
            alpha: texture.alpha,
        } = *options;
    }
}
