//! Converts the colours inside a COLLADA mesh.
//!
//! Both simulators read the same numbers from a mesh's effects, but gz-sim treats them as linear
//! and shows them too pale. It also ignores the ambient colour, which Classic uses to dim a
//! texture. RViz or a collision may use the original mesh too, so the visual gets a corrected copy.

use std::ops::Range;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::colours::{Colours, Facing};
use super::document::Document;
use super::edits::XmlEdits;
use super::texture::{Alpha, Recipe};
use super::xml::Element;
use super::{classic, stock};
use crate::Encoding;
use crate::base::paths::canonical;
use crate::base::sorting::IndirectSort;
use crate::compiler::model::Colour;
use crate::emit::export::number::short;
use crate::emit::export::read_file;
use crate::inspect::surface::{Rgb, Surface};

/// The defaults that both simulators use for a colour that an effect does not set.
const AMBIENT: Rgb = [0.4; 3];
const DIFFUSE: Rgb = [0.5; 3];
/// The smallest changes in a linear colour, and in a texture's brightness, that justify a copy of
/// the mesh.
const NOTICEABLE_COLOUR: f32 = 0.02;
const NOTICEABLE_DIMMING: f32 = 0.1;

/// A mesh whose colours gz-sim would show wrongly.
pub(super) struct Mesh {
    bytes: Vec<u8>,
    /// The effects and the images are the only parts that are parsed, because the geometry may be
    /// huge.
    effects: Library,
    images: Option<Library>,
    colours: XmlEdits,
    pub(super) dimmed: Vec<DimmedImage>,
}

/// One of the mesh's images that needs a darker copy.
pub(super) struct DimmedImage {
    pub(super) path: PathBuf,
    pub(super) recipe: Recipe,
    /// The range of the image's file name within `<library_images>`.
    name: Range<usize>,
}

struct Library {
    range: Range<usize>,
    document: Document,
}

impl Library {
    fn named(name: &str, bytes: &[u8]) -> Option<Self> {
        let start = memmem::find(bytes, format!("<{name}").as_bytes())?;
        let end_tag = format!("</{name}>");
        let end = start + memmem::find(&bytes[start..], end_tag.as_bytes())? + end_tag.len();
        let document = Document::parse(Path::new(name), &bytes[start..end], Encoding::default());
        Some(Self { range: start..end, document: document.ok()? })
    }

    fn elements(&self, name: &'static str) -> impl Iterator<Item = Element<'_>> {
        self.document.xml.elements().filter(move |element| element.name() == name)
    }
}

impl Mesh {
    /// Reads a mesh. Returns `None` if it needs no conversion or cannot be read.
    pub(super) fn read(path: &Path) -> Option<Self> {
        let bytes = read_file(path).ok()?;
        let effects = Library::named("library_effects", &bytes)?;
        let images = Library::named("library_images", &bytes);
        let mut names: foldhash::HashMap<_, _> =
            (images.iter().flat_map(|library| library.elements("image")))
                .filter_map(|image| Some((image.attribute_text("id")?, image.child("init_from")?)))
                .collect();
        let (mut colours, mut dimmed) = (XmlEdits::default(), Vec::new());
        for effect in effects.elements("effect") {
            let techniques = effect.descendants("profile_COMMON/technique").into_iter();
            let mut models = techniques.flat_map(Element::all_children);
            let is_shading =
                |model: &Element<'_>| ["lambert", "phong", "blinn"].contains(&model.name());
            let Some(shading) = models.find(is_shading) else { continue };
            let Some(texture) = shading.descendants("diffuse/texture").pop() else {
                convert_colours(shading, &mut colours);
                continue;
            };
            // An image that several effects share is dimmed for the first of them.
            let name = image_of(effect, texture).and_then(|id| names.remove(id));
            dimmed.extend(name.and_then(|name| DimmedImage::of(shading, name, path)));
        }
        (!colours.is_empty() || !dimmed.is_empty()).then_some(Self {
            bytes,
            effects,
            images,
            colours,
            dimmed,
        })
    }

    /// Returns the bytes of the converted copy. `names` holds the new file name of each dimmed
    /// image, or `None` if that image could not be made.
    pub(super) fn converted(mut self, names: Vec<Option<String>>) -> Option<Vec<u8>> {
        let mut renamed = XmlEdits::default();
        for (image, name) in self.dimmed.into_iter().zip(names) {
            name.into_iter().for_each(|name| renamed.splice_text(image.name.clone(), &name));
        }
        let mut parts = vec![(self.effects, self.colours)];
        parts.extend(self.images.map(|images| (images, renamed)));
        parts.indirect_sort_by_key(|(library, _)| std::cmp::Reverse(library.range.start));
        let mut free = self.bytes.len();
        for (Library { range, document }, edits) in parts {
            // The two libraries overlap only in a damaged file.
            free = (range.end <= free).then_some(range.start)?;
            self.bytes.splice(range, edits.apply(document.xml.source()).ok()?);
        }
        Some(self.bytes)
    }
}

impl DimmedImage {
    fn of(shading: Element<'_>, name: Element<'_>, mesh: &Path) -> Option<Self> {
        let ambient = colour_of(shading, "ambient").map_or(AMBIENT, |(_, colour)| colour.rgb());
        let tint = ambient.map(|ambient| Facing::Any.mix(ambient.clamp(0.0, 1.0), 1.0));
        tint.iter().find(|&&share| share < 1.0 - NOTICEABLE_DIMMING)?;
        // These are the two places where Gazebo looks.
        let folders = [mesh.parent()?.to_owned(), mesh.parent()?.join("../materials/textures")];
        let path = folders.iter().find_map(|folder| canonical(folder.join(name.text())).ok())?;
        Some(Self { path, recipe: Recipe::plain(Alpha::Kept, tint), name: name.content()? })
    }
}

fn colour_of<'a>(shading: Element<'a>, name: &'a str) -> Option<(Element<'a>, Colour)> {
    let element = shading.child(name)?.child("color")?;
    Some((element, element.colour()?))
}

fn convert_colours(shading: Element<'_>, edits: &mut XmlEdits) {
    let [ambient, diffuse, emission] =
        ["ambient", "diffuse", "emission"].map(|name| colour_of(shading, name));
    let rgb = |own: Option<(_, Colour)>, default| own.map_or(default, |(_, colour)| colour.rgb());
    let overrides = classic::Overrides::of_colours(
        rgb(ambient, AMBIENT),
        rgb(diffuse, DIFFUSE),
        rgb(emission, [0.0; 3]),
    );
    let material = overrides.applied_to(&stock::PLAIN_WHITE);
    let new = Colours::of(&Surface::of(&material), Facing::Any);
    for (own, new) in [(diffuse, new.diffuse), (emission, new.emissive)] {
        let Some((element, old)) = own else { continue };
        if (0..3).any(|at| (old.rgb()[at] - new[at]).abs() > NOTICEABLE_COLOUR) {
            let ([red, green, blue], alpha) = (new.map(short), old.alpha());
            edits.set_text(element, &format!("{red} {green} {blue} {alpha}"));
        }
    }
}

/// Returns the id of a texture's image. A `<texture>` refers to a sampler, which refers to a
/// surface, which refers to the image. Some exporters refer to the image directly.
fn image_of<'a>(effect: Element<'a>, texture: Element<'a>) -> Option<&'a str> {
    let parameters = effect.descendants("profile_COMMON/newparam");
    let follow = |name: &'a str, path| {
        let parameter =
            parameters.iter().find(|parameter| parameter.attribute_text("sid") == Some(name));
        parameter
            .and_then(|parameter| parameter.descendants(path).pop())
            .map_or(name, Element::text)
    };
    let sampler = texture.attribute_text("texture")?;
    Some(follow(follow(sampler, "sampler2D/source"), "surface/init_from"))
}
