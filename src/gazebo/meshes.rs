//! Gives a converted copy of a COLLADA mesh to each visual in which the original would look wrong.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::classic::Overrides;
use super::collada::Mesh;
use super::document::Document;
use super::edits::XmlEdits;
use super::new_files::{MAX_STEM_LENGTH, NewFiles};
use super::outcome::Outcome;
use super::places::Places;
use super::textures::Textures;
use super::xml::Element;
use crate::base::paths::relative_to;
use crate::base::text::split_path;
use crate::emit::export::attachments::portable_stem;

const EXTENSION: &str = ".dae";

/// Whether each COLLADA mesh of a project needs a copy, by its real path.
#[derive(Default)]
pub(super) struct Meshes {
    looks_wrong: HashMap<PathBuf, bool>,
}

/// A visual that shows a COLLADA mesh in the mesh's own colours.
struct MeshVisual<'a> {
    /// SDF's `<uri>`, or URDF's `<mesh>`.
    element: Element<'a>,
    uri: &'a str,
    path: PathBuf,
}

impl Meshes {
    /// Finds the meshes that need copies, and requests the images for those copies.
    pub(super) fn survey(
        &mut self,
        document: &Document,
        places: &Places<'_>,
        textures: &mut Textures,
    ) {
        for visual in located_meshes(&collada_meshes(document), document, places) {
            if self.looks_wrong.contains_key(&visual.path) {
                continue;
            }
            let mesh = Mesh::read(&visual.path);
            let images = mesh.iter().flat_map(|mesh| &mesh.dimmed);
            for image in images.filter(|_| visual.obstacle(places).is_none()) {
                textures.request(&image.path, image.recipe);
            }
            self.looks_wrong.insert(visual.path, mesh.is_some());
        }
    }

    pub(super) fn convert(
        &self,
        (document, places): (&Document, &Places<'_>),
        (textures, new_files): (&mut Textures, &mut NewFiles<'_>),
        edits: &mut XmlEdits,
        outcome: &mut Outcome,
    ) {
        let named = collada_meshes(document);
        for &(element, uri) in named.iter().filter(|(element, _)| document.computes(*element)) {
            let lost =
                "the true colours (they may look too pale, because a template chooses the mesh)";
            let is_known = places.locate(uri).is_some() && element.name() == "mesh";
            if !is_known {
                outcome.losses.add(split_path(uri).file_name(), &element.span(), lost);
            }
        }
        let mut copies = HashMap::default();
        for visual in located_meshes(&named, document, places) {
            if self.looks_wrong.get(&visual.path) != Some(&true) {
                continue;
            }
            let name = split_path(visual.uri).file_name();
            let copy = visual.obstacle(places).map_or_else(
                || {
                    let copy = |path: &PathBuf| copy(path, places, textures, new_files);
                    copies.entry(visual.path.clone()).or_insert_with_key(copy).clone()
                },
                |reason| Err(reason.to_owned()),
            );
            match copy {
                Ok(copy) => {
                    let folder = &visual.uri[..visual.uri.len() - name.len()];
                    edits.set_text(visual.element, &[folder, &copy].concat());
                    outcome.adjusted += 1;
                }
                Err(reason) => {
                    let lost = format!("the true colours (they look too pale, since {reason})");
                    outcome.losses.add(name, &visual.element.span(), lost);
                }
            }
        }
    }
}

impl MeshVisual<'_> {
    /// Returns the reason why this visual cannot get a copy of its mesh, if there is one.
    fn obstacle(&self, places: &Places<'_>) -> Option<&'static str> {
        let folder = self.uri.rsplit_once('/').and_then(|(folder, _)| places.locate(folder));
        let setup = places.setup();
        let extension = self.path.extension().unwrap_or_default().to_string_lossy();
        let copy = self.path.with_file_name(format!("{}.{extension}", stem_of_copy(&self.path)));
        if self.element.name() == "mesh" {
            Some("URDF shares the mesh with RViz")
        } else if !places.is_own(&self.path) && !self.path.starts_with(&places.folder) {
            Some("the mesh is outside the project")
        } else if folder.is_some_and(|folder| Some(&*folder) != self.path.parent()) {
            Some("the mesh is a symbolic link")
        } else if setup.is_some_and(|setup| !setup.walks_folders && !setup.lists(&copy)) {
            Some("the package's `setup.py` would not install a copy")
        } else {
            None
        }
    }
}

/// Returns the meshes in `named` whose files can be found.
fn located_meshes<'a>(
    named: &[(Element<'a>, &'a str)],
    document: &Document,
    places: &Places<'_>,
) -> Vec<MeshVisual<'a>> {
    let is_literal = |element: Element<'_>| element.name() == "mesh" || !document.computes(element);
    named
        .iter()
        .copied()
        .filter(|&(element, _)| is_literal(element))
        .filter_map(|(element, uri)| Some(MeshVisual { element, uri, path: places.locate(uri)? }))
        .collect()
}

/// Returns the element and the URI of each COLLADA mesh whose own materials are not overridden.
fn collada_meshes(document: &Document) -> Vec<(Element<'_>, &str)> {
    let uses = [document.scripts(), document.plain_uses()].concat().into_iter();
    let hiding =
        uses.filter(|&usage| usage.name().is_some() || Overrides::of(usage).hide_mesh_materials());
    let covered: foldhash::HashSet<_> =
        hiding.filter_map(|usage| Some(usage.visual?.range())).collect();
    let is_bare = move |visual: &Element<'_>| {
        !covered.contains(&visual.range()) && visual.descendants("material/pbr").is_empty()
    };
    let meshes = document
        .drawn("visual")
        .filter(is_bare)
        .flat_map(|visual| visual.descendants("geometry/mesh"));
    let named = meshes.filter_map(|mesh| {
        let (element, uri) = match mesh.attribute_text("filename") {
            Some(uri) => (mesh, uri),
            None => mesh.child("uri").map(|uri| (uri, uri.text()))?,
        };
        uri.to_ascii_lowercase().ends_with(EXTENSION).then_some((element, uri))
    });
    named.collect()
}

/// Returns the name for a mesh's copy, without the extension.
///
/// New files get portable names, which would be the same for `a b.dae` and `a_b.dae`. A name that
/// has to change therefore gets a checksum of the original name.
fn stem_of_copy(mesh: &Path) -> String {
    let original = mesh.file_stem().unwrap_or_default();
    let stem = format!("{}_gz", original.to_string_lossy());
    if portable_stem(&stem) == stem {
        return stem;
    }
    let start: String = original.to_string_lossy().chars().take(MAX_STEM_LENGTH).collect();
    portable_stem(&format!("{start}_{:08x}_gz", crc32fast::hash(original.as_encoded_bytes())))
}

/// Adds a converted copy of a mesh, and returns its file name. The copy goes beside the original,
/// so that its relative paths to images still work.
fn copy(
    path: &Path,
    places: &Places<'_>,
    textures: &mut Textures,
    new_files: &mut NewFiles<'_>,
) -> Result<String, String> {
    const UNREADABLE: &str = "the mesh cannot be read";
    let (mesh, folder) = Mesh::read(path).zip(path.parent()).ok_or(UNREADABLE)?;
    let names = mesh.dimmed.iter().map(|image| {
        let texture = textures.get(&image.path, image.recipe).ok();
        let texture = texture.filter(|_| places.may_copy(&image.path))?;
        let stem = image.path.file_stem()?.to_string_lossy();
        let added = new_files.add_image(&stem, &texture, &[folder.into(), folder.into()]).ok()?;
        Some(relative_to(folder, &added).to_str()?.replace('\\', "/"))
    });
    let names = names.collect();
    let bytes = mesh.converted(names).ok_or(UNREADABLE)?;
    let stem = stem_of_copy(path);
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let added = new_files.attachments.add_in(folder, &stem, &extension, &bytes)?;
    Ok(added.file_name().unwrap_or_default().to_string_lossy().into_owned())
}
