//! Converts the parts of a world that must be handled together: all its lights, and Classic's stock
//! models.

use std::path::{Path, PathBuf};

use super::document::Document;
use super::edits::{New, XmlEdits};
use super::era::Era;
use super::includes::main_file_of;
use super::lighting::Light;
use super::lights::{self, Scene, lights_of};
use super::outcome::Outcome;
use super::places::Places;
use super::stock;
use super::xml::Element;
use crate::Encoding;
use crate::emit::export::read_model;

/// A model whose text replaces its `<include>`.
pub(super) struct Inlined<'a> {
    pub(super) include: Element<'a>,
    model: Document,
    /// The world that includes the model. If it is a template, the model's text becomes part of
    /// that template.
    world: &'a Document,
}

/// Returns the includes that must be replaced by the text of their models.
///
/// Classic's two stock models are inlined, unless the project has its own versions. A model that is
/// only a light is also inlined if the world has other lights or its own ambient light, because the
/// right values for gz-sim depend on those.
pub(super) fn inlined<'a>(document: &'a Document, places: &Places<'_>) -> Vec<Inlined<'a>> {
    let mut known = foldhash::HashMap::default();
    let found = document.includes().filter_map(|uri| {
        let include = uri.parent().filter(|&include| !document.has_computed_children(include))?;
        let source = known.entry(uri.text()).or_insert_with(|| ModelFile::of(uri.text(), places));
        Some((include, source.clone()?))
    });
    let found: Vec<_> = found.collect();
    let lights = found.iter().filter(|(_, source)| source.is_light).count();
    let is_alone = lights + lights_of(document).count() == 1
        && Scene::of(document.drawn("scene").next()) == Scene::DEFAULT;
    let wanted = found.into_iter().filter(|(_, source)| !(source.is_own && is_alone));
    let inline = |(include, source): (_, ModelFile)| {
        Inlined { include, model: source.parse()?, world: document }.with_overrides()
    };
    wanted.filter_map(inline).collect()
}

/// The file of a model that could replace an `<include>`.
#[derive(Clone)]
struct ModelFile {
    path: PathBuf,
    bytes: Vec<u8>,
    is_light: bool,
    is_own: bool,
}

impl ModelFile {
    fn of(uri: &str, places: &Places<'_>) -> Option<Self> {
        let found = places.locate(uri);
        let is_own = found.as_deref().is_some_and(|model| places.is_own(model));
        let light = found.and_then(|model| Self::light(&main_file_of(&model), is_own));
        let stock = stock::model(uri).filter(|_| !is_own);
        light.or(stock.map(|(name, text)| Self {
            path: name.into(),
            bytes: text.into(),
            is_light: name == "sun",
            is_own,
        }))
    }

    /// Reads the file at `path` if it contains nothing but one light that was written for Classic.
    fn light(path: &Path, is_own: bool) -> Option<Self> {
        /// A larger file is assumed to be a whole model, which avoids reading it twice.
        const MAX_BYTES: u64 = 16 << 10;
        path.metadata().ok().filter(|file| file.len() <= MAX_BYTES)?;
        let bytes = read_model(path).ok()?.bytes;
        let source = Self { path: path.to_owned(), bytes, is_light: true, is_own };
        let model = source.parse()?;
        let [light] = Vec::from_iter(model.root()?.all_children())[..] else { return None };
        let is_classic = Era::may_be_classic(Era::of(&model));
        let is_read = light.name() == "light" && Scene::DEFAULT.read(light, &model).is_some();
        (is_classic && is_read).then_some(source)
    }

    fn parse(&self) -> Option<Document> {
        Document::parse(&self.path, &self.bytes, Encoding::default()).ok()
    }
}

impl Inlined<'_> {
    fn element(&self) -> Option<Element<'_>> {
        self.model.root()?.last_child()
    }

    fn light(&self, scene: Scene) -> Option<Light> {
        let element = self.element().filter(|element| element.name() == "light")?;
        scene.read(element, &self.model)
    }

    /// Gives the model the name, the pose and the plug-ins that its `<include>` has.
    fn with_overrides(self) -> Option<Self> {
        let (element, mut edits) = (self.element()?, XmlEdits::default());
        for child in self.include.all_children() {
            match (child.name(), element.child(child.name())) {
                // Only a model has a `<static>` to replace. A light must not get one.
                ("uri", _) | ("static", None) => {}
                ("name", _) => {
                    let old = element.attribute("name")?.range();
                    match self.world.computes(child) {
                        true => edits.splice(old, child.written_content()),
                        false => edits.splice_text(old, child.text()),
                    }
                }
                (_, Some(own)) => edits.replace(own, &[New::copy_of(child)]),
                (_, None) => edits.append_children(element, &[New::copy_of(child)]),
            }
        }
        self.edited(edits)
    }

    fn edited(&self, edits: XmlEdits) -> Option<Self> {
        let bytes = edits.apply(self.model.xml.source()).ok()?;
        let name = Path::new(self.world.xml.source().name());
        Some(Self { model: Document::parse(name, &bytes, Encoding::default()).ok()?, ..*self })
    }

    /// Returns the model's element. If it is a light, it gets the converted values in `light`.
    fn text(&self, scene: Scene, light: Option<&Light>) -> Option<New> {
        let (element, mut edits) = (self.element()?, XmlEdits::default());
        light.into_iter().for_each(|light| scene.write(element, light, &mut edits));
        Some(New::copy_of(self.edited(edits)?.element()?))
    }
}

/// Converts the lights and the scene of a file that was written for Classic.
pub(super) fn convert(
    document: &Document,
    places: &Places<'_>,
    edits: &mut XmlEdits,
    outcome: &mut Outcome,
) {
    for scene in document.drawn("scene") {
        match lights::convert_scene(scene, document, edits) {
            true => outcome.adjusted += 1,
            false => outcome.report_computed_values(scene),
        }
        let has_fog =
            |fog: &Element<'_>| fog.child("type").is_some_and(|kind| kind.text() != "none");
        if let Some(fog) = scene.child("fog").filter(has_fog) {
            outcome.losses.add("scene", &fog.span(), "`<fog>`");
        }
    }
    // sdformat reads only the first scene. Add the default one last, so that a scene from a macro
    // wins.
    let worlds = document.drawn("world").filter(|world| world.is_in("sdf"));
    for world in worlds.filter(|_| document.drawn("scene").next().is_none()) {
        edits.append_last(world, lights::default_scene());
        outcome.adjusted += 1;
    }
    lights::clamp_other_colours(document, edits);

    let scene = Scene::of(document.drawn("scene").next());
    let mut own = Vec::new();
    for element in lights_of(document) {
        match scene.read(element, document) {
            Some(light) => own.push((element, light)),
            None => outcome.report_computed_values(element),
        }
    }
    let inlined = inlined(document, places);
    let included: Vec<_> = inlined.iter().map(|model| model.light(scene)).collect();
    let all = own.iter().map(|(_, light)| light).chain(included.iter().flatten());
    let converted = scene.convert(&Vec::from_iter(all.copied()));
    let mut converted = converted.iter();
    for ((element, _), light) in own.iter().zip(&mut converted) {
        scene.write(*element, light, edits);
    }
    for (model, old) in inlined.iter().zip(included) {
        let light = old.and_then(|_| converted.next());
        model.text(scene, light).into_iter().for_each(|text| edits.replace(model.include, &[text]));
    }
    outcome.adjusted += own.len() + inlined.len();
}
