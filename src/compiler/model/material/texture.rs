//! The images that a texture unit shows: a single image, an animation's frames, or a cube's faces.

use super::{ContentType, PixelFormat, TextureUnit};
use crate::base::text::{is_number, number, split_path};
use crate::compiler::model::prelude::*;

words! {
    /// The type of a texture. For an array, Ogre-Next accepts only the older word, `2darray`.
    pub enum TextureType {
        OneD = "1d", TwoD = "2d", ThreeD = "3d", Cubic = "cubic", TwoDArray = "2d_array",
        TwoDMultisample = "2d_ms", NextArray = "2darray",
    }
}

/// The number of mipmaps that a texture has, not counting the image itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Mipmaps {
    /// A full chain of mipmaps, down to one pixel.
    #[default]
    Unlimited,
    /// A fixed number of mipmaps.
    #[cfg_attr(feature = "json", serde(untagged))]
    Count(u32),
}

record! {
    /// An image and how it is loaded.
    pub struct Texture with setters {
        /// The name of the file. For an animation, this is the first frame. A cube that is made of
        /// six files has no name here.
        name: (Option<Link>);
        /// The type of the texture.
        #[json(rename = "type")]
        texture_type: TextureType = TextureType::TwoD;
        /// The number of mipmaps to generate.
        mipmaps: Mipmaps;
        /// The pixel format to convert the image to, if any.
        format: (Option<PixelFormat>);
        /// Whether a grey image is loaded as alpha.
        alpha: bool;
        /// Whether the image is in sRGB, and is converted to linear values when it is sampled.
        gamma: bool;
    }

    /// The frames of an `anim_texture`.
    pub struct Animation with setters {
        /// The file of each frame. The numbered short form is expanded to a list.
        frames: [Link];
        /// The length of the animation in seconds, or 0 if the application changes the frames.
        duration: f32;
    }

    /// The six images of a `cubic_texture`.
    pub struct CubeFaces with setters {
        /// The front.
        front: Link;
        /// The back.
        back: Link;
        /// The left.
        left: Link;
        /// The right.
        right: Link;
        /// The top.
        up: Link;
        /// The bottom.
        down: Link;
    }
}

/// The suffixes of the file names of a cube's faces, in the order of [`CubeFaces::all`].
pub(crate) const FACE_SUFFIXES: [&str; 6] = ["_fr", "_bk", "_lf", "_rt", "_up", "_dn"];

impl CubeFaces {
    pub(crate) fn all(&self) -> [&Link; 6] {
        [&self.front, &self.back, &self.left, &self.right, &self.up, &self.down]
    }

    fn from_all([front, back, left, right, up, down]: [Link; 6]) -> Self {
        Self { front, back, left, right, up, down }
    }
}

/// Inserts `suffix` before the extension of `image`. Like OGRE, this writes the dot even if there
/// is no extension.
pub(crate) fn with_suffix(image: &Link, suffix: impl std::fmt::Display) -> Link {
    let (base, extension) = image.rsplit_once('.').unwrap_or((image, ""));
    image.renamed(&format!("{base}{suffix}.{extension}"))
}

pub(super) fn numbered_frames(image: &Link, count: usize) -> Vec<Link> {
    (0..count).map(|frame| with_suffix(image, format_args!("_{frame}"))).collect()
}

impl TextureUnit {
    /// Returns the names of the unit's images: its texture, its frames or its faces.
    pub fn images(&self) -> impl Iterator<Item = &str> + Clone {
        self.image_links().map(|link| &**link)
    }

    pub(crate) fn image_links(&self) -> impl Iterator<Item = &Link> + Clone {
        let single = match (&self.texture, &self.anim_texture) {
            (Some(texture), None) => texture.name.as_ref(),
            _ => None,
        };
        let frames = self.anim_texture.iter().flat_map(|animation| &animation.frames);
        single
            .into_iter()
            .chain(frames)
            .chain(self.cubic_texture.iter().flat_map(|faces| faces.all()))
    }

    /// Sets the unit's image. `name` is `None` for a cube that is made of six files.
    ///
    /// The unit keeps its current texture options, unless options belong to images
    /// (`shares_options`) and the image changes. In that case the options are reset to their
    /// defaults.
    pub(super) fn set_image(
        &mut self,
        name: Option<Link>,
        texture_type: Option<TextureType>,
        shares_options: bool,
    ) {
        let is_same_image = |texture: &Texture| name.is_some() && texture.name == name;
        let old = self
            .texture
            .take()
            .filter(|texture| !shares_options || is_same_image(texture))
            .unwrap_or_default();
        // In OGRE 1.10, a flag marks six 2D frames as a cube. The flag is lost with the frames.
        let old_type =
            if self.cubic_texture.is_some() { TextureType::TwoD } else { old.texture_type };
        let is_blank = name.as_ref().is_some_and(|name| name.is_empty());
        self.texture = (!is_blank).then(|| Texture {
            name,
            texture_type: texture_type.unwrap_or(old_type),
            ..old
        });
        (self.anim_texture, self.cubic_texture) = (None, None);
        self.set_content(ContentType::Named);
    }

    pub(super) fn set_frames(&mut self, frames: Vec<Link>, duration: f32, shares_options: bool) {
        self.set_image(Some(frames.first().cloned().unwrap_or_default()), None, shares_options);
        self.anim_texture = (frames.len() > 1).then(|| Box::new(Animation { frames, duration }));
    }

    pub(super) fn set_faces(&mut self, faces: [Link; 6], shares_options: bool) {
        self.set_image(None, Some(TextureType::Cubic), shares_options);
        self.cubic_texture = Some(Box::new(CubeFaces::from_all(faces)));
    }

    /// Applies a texture alias. If `dialect` is `None`, none of OGRE's side effects apply.
    pub(crate) fn replace_image(&mut self, image: &Link, dialect: Option<Dialect>) {
        let shares_options = dialect.is_some_and(Dialect::shares_texture_options);
        let combines_faces = dialect.is_some_and(Dialect::cube_maps_are_combined);
        if let Some(animation) = self.anim_texture.take() {
            self.set_frames(
                numbered_frames(image, animation.frames.len()),
                animation.duration,
                shares_options,
            );
        } else if self.cubic_texture.is_some() && !combines_faces {
            self.set_faces(FACE_SUFFIXES.map(|suffix| with_suffix(image, suffix)), shares_options);
        } else {
            self.set_image(
                Some(image.clone()),
                self.texture.as_ref().map(|texture| texture.texture_type),
                shares_options,
            );
        }
    }
}

pub(super) const COMBINED: &str = "combinedUVW";
pub(super) const SEPARATE: &str = "separateUV";
const UNLIMITED: &str = "unlimited";
pub(in crate::compiler::model) const OLD_ARRAY: &str = "2darray";
const ALPHA: &str = "alpha";
const GAMMA: &str = "gamma";
const LOADABLE_TYPES: Shape = Words(TextureType::WORDS.split_at(5).0);
const OPTIONS: [Shape; 5] = [
    Optional(&LOADABLE_TYPES),
    Optional(&Choice(&[Words(&[UNLIMITED]), Integer("mipmaps", 0xffff)])),
    Optional(&Words(&[ALPHA])),
    Optional(&PixelFormat::SHAPE),
    Optional(&Words(&[GAMMA])),
];
pub(super) const TEXTURE: Shape = Sequence(&[Text("image"), Sequence(&OPTIONS)]);

/// Parses a texture type in a script, where `2darray` is an older spelling of `2d_array`.
pub(in crate::compiler::model) fn texture_type(word: &str, args: &Args<'_>) -> Option<TextureType> {
    match word {
        OLD_ARRAY if !args.allows(CLASSIC) => Some(TextureType::NextArray),
        OLD_ARRAY => Some(TextureType::TwoDArray),
        _ => TextureType::from_word(word)
            .filter(|&found| found != TextureType::TwoDArray || args.allows(OGRE_14)),
    }
}

pub(super) fn read_texture(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    args.at_most(if args.in_script() { 5 } else { 6 })?;
    let mut texture = Texture { name: Some(args.link()?), ..Texture::default() };
    if !converts_images(args) {
        texture.mipmaps = Mipmaps::Count(1);
    }
    if texture.name() == Some("") && args.has(Dialect::shares_texture_options) {
        return Err(args.error(code::MISSING_VALUE, Some(0), &|| {
            let help = "name an image, or remove the line; OGRE stops loading the group here";
            ("the image's name is empty".to_owned(), Some(help.to_owned()))
        }));
    }
    if args.peek().is_some() {
        read_options(&mut texture, args)?;
    }
    // `Properties::set` has no dialect, but the unit's own settings show that it is for Ogre-Next.
    if texture.texture_type == TextureType::TwoDArray && unit.next().is_some() {
        texture.texture_type = TextureType::NextArray;
    }
    let is_first_frame = unit
        .anim_texture
        .as_ref()
        .is_some_and(|animation| animation.frames.first() == texture.name.as_ref());
    if args.in_script() || !is_first_frame {
        (unit.anim_texture, unit.cubic_texture) = (None, None);
    }
    if args.in_script() {
        unit.set_content(ContentType::Named);
    }
    unit.texture = texture.name().is_some_and(|name| !name.is_empty()).then_some(texture);
    Ok(())
}

fn converts_images(args: &Args<'_>) -> bool {
    !args.has(|dialect| !dialect.converts_images())
}

fn read_options(texture: &mut Texture, args: &mut Args<'_>) -> Step {
    let is_count = |word, args: &Args<'_>| {
        number::integer(word).is_some()
            && (args.has(Dialect::counts_are_prefixes) || is_number(word))
    };
    let mut ignored = Vec::new();
    while let Some(word) = args.peek() {
        let shape = texture_type(word, args).filter(|&found| found != TextureType::TwoDMultisample);
        if shape.is_none() && is_count(word, args) {
            texture.mipmaps = match args.next::<i32>()? {
                count if !converts_images(args) => Mipmaps::Count(count as u32),
                -1 | i32::MAX => Mipmaps::Unlimited,
                count => Mipmaps::Count(count as u32),
            };
            continue;
        }
        match (args.word(&TEXTURE)?, shape) {
            (_, Some(shape)) => texture.texture_type = shape,
            (UNLIMITED, _) if converts_images(args) => texture.mipmaps = Mipmaps::Unlimited,
            (GAMMA, _) => texture.gamma = true,
            (ALPHA, _) => {
                texture.alpha = true;
                let at = args.position() - 1;
                let advice =
                    || "remove it; for a greyscale image, write `PF_A8` instead".to_owned();
                if args.deprecate(Some(at), &"the option `alpha`", &advice) {
                    args.offer_guess(&|| Some(Rewrite::RemoveValue(at)));
                }
            }
            _ if !converts_images(args) && (word == UNLIMITED || word.starts_with("PF")) => {
                ignored.push(args.position() - 1);
            }
            _ => {
                texture.format = PixelFormat::parse(word, args);
                if texture.format.is_none() {
                    reject_option(texture, word, args);
                }
            }
        }
    }
    if !ignored.is_empty() {
        warn_of_ignored_options(&ignored, args);
    }
    Ok(())
}

fn warn_of_ignored_options(positions: &[usize], args: &mut Args<'_>) {
    let words = args.words();
    args.warn(code::IGNORED_VALUE, positions.first().copied(), &|| {
        let options: Vec<_> = positions.iter().map(|&at| Quoted(words[at]).to_string()).collect();
        let help = "the format and the mipmaps are taken from the image file";
        (format!("Ogre-Next ignores {}", options.join(" and ")), help.to_owned())
    });
    args.offer_safe_fix(&|| positions.iter().copied().map(Rewrite::RemoveValue).collect());
}

fn reject_option(texture: &Texture, word: &str, args: &mut Args<'_>) {
    let lacks_extension = texture.name().is_some_and(|name| split_path(name).extension().is_none());
    let help = match word {
        COMBINED | SEPARATE => "that word belongs to `cubic_texture`; here `cubic` is enough",
        _ if lacks_extension => "a file name with spaces needs quotation marks",
        _ if word.starts_with("PF_DXT")
            || word.starts_with("PF_BC")
            || word.starts_with("PF_ETC") =>
        {
            "a compressed format is taken from the image file, and cannot be requested here"
        }
        _ => return args.invalid_if_strict(&Choice(&OPTIONS)),
    };
    let describe =
        || (format!("{} is not an option of `texture`", Quoted(word)), Some(help.to_owned()));
    args.error(
        code::INVALID_VALUE.error_if(args.is_strict()),
        Some(args.position() - 1),
        &describe,
    );
    let (at, ends_name) = (args.position() - 1, split_path(word).extension().is_some());
    args.offer_guess(&|| match word {
        COMBINED | SEPARATE => Some(Rewrite::Value(at, TextureType::Cubic.to_string())),
        _ => (lacks_extension && ends_name).then_some(Rewrite::QuoteThrough(at)),
    });
}

/// Writes the `texture` line. An animation gets one, with its first frame, only if there are
/// options to write. A cube that is made of six files never gets one.
pub(super) fn write_texture(unit: &TextureUnit, lines: &mut Lines) {
    let Some(texture @ Texture { name: Some(name), .. }) = &unit.texture else { return };
    if unit.anim_texture.is_some()
        && *texture == (Texture { name: texture.name.clone(), ..Texture::default() })
    {
        return;
    }
    lines.put(name);
    match texture.texture_type {
        TextureType::TwoD => {}
        TextureType::TwoDArray if !OGRE_14.contains(lines.dialect()) => _ = lines.bare(OLD_ARRAY),
        shape => shape.write(lines),
    }
    if let Mipmaps::Count(count) = texture.mipmaps
        && (count != 1 || lines.dialect().converts_images())
    {
        lines.put(&(count as i32));
    }
    lines
        .bare_if(texture.alpha, ALPHA)
        .bare_if(texture.format.is_some(), texture.format.map_or("", PixelFormat::as_str))
        .bare_if(texture.gamma, GAMMA);
}

pub(super) fn clear_texture(unit: &mut TextureUnit, _: &str) {
    match &mut unit.texture {
        Some(texture) if unit.anim_texture.is_some() => {
            *texture = Texture { name: texture.name.take(), ..Texture::default() }
        }
        _ if unit.cubic_texture.is_some() => {}
        texture => *texture = None,
    }
}

cached!(
    enum Mipmaps {
        Unlimited,
        Count(u32),
    }
);
