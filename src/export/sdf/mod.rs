//! Gazebo's SDF: replacing each `<material><script>` with the format's own elements.

mod batch;
mod edits;
mod material;
mod resources;
mod version;
mod xml;

use std::path::{Path, PathBuf};

use super::attachments::{Attachments, document_path};
use super::session::Session;
use super::surface::Surface;
use super::{Export, ModelError, read_model};
use crate::diagnostic::{Quoted, code};
use crate::paths::folder_of;
use crate::{Diagnostic, Dialect, Encoding, Limits, Source};
use batch::Batch;
use edits::{New, XmlEdits};
use material::Replacement;
use resources::{Resources, STOCK_SCRIPT, UNSET, model_folder};
use version::{Declared, WITH_PBR};
use xml::{Element, Xml};

/// Converts the models and worlds of Gazebo Classic, whose materials are OGRE scripts, for
/// simulators that read only SDF's own material elements.
///
/// ```no_run
/// let converter = ogre_script::export::SdfConverter::default()
///     .model_path("models")
///     .resource_path("/usr/share/gazebo-11");
/// let converted = converter.convert("models/table/model.sdf")?;
/// println!("{} scripts replaced", converted.material_count());
/// # Ok::<(), ogre_script::export::ModelError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SdfConverter {
    dialect: Dialect,
    encoding: Encoding,
    model_paths: Vec<PathBuf>,
    resource_paths: Vec<PathBuf>,
}

impl Default for SdfConverter {
    /// A converter for dialect 1.10 with no paths. It does not read the environment.
    fn default() -> Self {
        Self {
            dialect: Dialect::OF_GAZEBO_CLASSIC,
            encoding: Encoding::default(),
            model_paths: Vec::new(),
            resource_paths: Vec::new(),
        }
    }
}

impl SdfConverter {
    /// The OGRE version whose results to give.
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.dialect = dialect;
        self
    }

    /// The encoding of the scripts and of the SDF files, if they have no byte-order mark. Gazebo
    /// compares their names byte by byte. The default is UTF-8.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.encoding = encoding;
        self
    }

    /// Adds a folder of models for `model://` URIs, as `GAZEBO_MODEL_PATH` does.
    pub fn model_path(mut self, folder: impl Into<PathBuf>) -> Self {
        self.model_paths.push(folder.into());
        self
    }

    /// Adds a folder for `file://` URIs and the stock materials, as `GAZEBO_RESOURCE_PATH` does.
    pub fn resource_path(mut self, folder: impl Into<PathBuf>) -> Self {
        self.resource_paths.push(folder.into());
        self
    }

    /// The file at `path` with its scripts replaced, to be saved in the same place.
    ///
    /// A script that cannot be converted stays, with an error among the diagnostics, which also
    /// has the faults in the scripts. Images from outside the model become
    /// [attachments](Export::attachments) in its `materials/textures`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is not SDF.
    pub fn convert(&self, path: impl AsRef<Path>) -> Result<Export, ModelError> {
        self.convert_in(&mut Batch::default(), path.as_ref())
    }

    /// Like [`Self::convert`] for each file in turn, but scripts that several files share are
    /// compiled once, and each of their faults comes with the first file alone. A file is read
    /// when its turn comes, so the ones before it can be saved first.
    pub fn convert_all<P: AsRef<Path>>(
        &self,
        paths: impl IntoIterator<Item = P>,
    ) -> impl Iterator<Item = Result<Export, ModelError>> {
        let mut batch = Batch::default();
        paths.into_iter().map(move |path| {
            let mut converted = self.convert_in(&mut batch, path.as_ref())?;
            batch.drop_repeats(&mut converted.diagnostics);
            Ok(converted)
        })
    }

    fn convert_in(&self, batch: &mut Batch, path: &Path) -> Result<Export, ModelError> {
        let model = read_model(path)?;
        let encoding = self.encoding.without_utf16();
        if encoding.most_memory_to_decode(&model.bytes, &Limits::default()) > xml::MOST_MEMORY {
            return Err(ModelError::new(path, "it is too large for the memory"));
        }
        let source = Source::decode(&path.to_string_lossy(), &model.bytes, encoding);
        let xml = Xml::parse(source).map_err(|reason| ModelError::new(path, reason))?;
        let declared = xml.elements().next().and_then(Declared::of).ok_or_else(|| {
            ModelError::new(path, "it is not SDF: its root is not <sdf> with a version such as 1.6")
        })?;

        let scripts: Vec<_> =
            xml.elements().filter(|element| is_material_script(*element)).collect();
        let folder = folder_of(&document_path(path));
        let (resources, faults) = batch.resources(self, &folder, &scripts);
        let attachments =
            Attachments::beside(path).confined(model_folder(&folder), "materials/textures");
        let group = &resources.group;
        let mut session = Session::new(&group.compiled, &group.inventory, attachments);
        session.diagnostics = faults;

        let edits = replace_scripts(&scripts, &declared, &resources, &mut session);
        let bytes = edits.apply(xml.source()).map_err(|error| ModelError::new(path, error))?;
        Ok(session.finish("SDF", bytes, Some(model)))
    }
}

fn is_material_script(element: Element<'_>) -> bool {
    element.name() == "script" && element.parent().is_some_and(|parent| parent.name() == "material")
}

fn replace_scripts<'a>(
    scripts: &[Element<'a>],
    declared: &Declared<'_>,
    resources: &'a Resources,
    session: &mut Session<'_>,
) -> XmlEdits {
    let (mut edits, mut ready, obstacle) = (XmlEdits::default(), Vec::new(), declared.obstacle());
    for &script in scripts {
        match prepare(script, obstacle, resources, session) {
            Ok((replacement, pbr)) => ready.push((script, replacement, pbr)),
            Err(diagnostic) => session.diagnostics.push(diagnostic),
        }
    }
    let mut version = declared.version;
    if version < WITH_PBR && ready.iter().any(|(_, _, pbr)| pbr.is_some()) {
        session.diagnostics.push(declared.raise(&mut edits));
        version = WITH_PBR;
    }
    for (script, replacement, pbr) in ready {
        replacement.write(script, pbr, version, session, &mut edits);
    }
    edits
}

/// Finds all that `script` needs, or says why it stays. `obstacle` keeps the version from rising.
fn prepare<'a>(
    script: Element<'a>,
    obstacle: Option<&str>,
    resources: &'a Resources,
    session: &mut Session<'_>,
) -> Result<(Replacement<'a>, Option<New>), Diagnostic> {
    let name = script.child("name").map_or("", Element::text);
    let stays = |reason: &str| {
        let message = format!("the script {} stays as it is: {reason}", Quoted(name));
        Diagnostic::new(code::UNCONVERTED_SCRIPT, script.span(), message)
    };
    let material = script.parent().filter(|parent| parent.children("script").nth(1).is_none());
    let material = material.ok_or_else(|| stays("its `<material>` has several scripts"))?;
    if ["", UNSET].contains(&name) {
        return Err(stays("it names no material").with_help("remove the `<script>`"));
    }
    let definition = resources.group.compiled.material(name).ok_or_else(|| {
        stays("no script file defines it")
            .with_optional_help(advice(script, name, resources, session))
    })?;
    let replacement = Replacement { surface: Surface::of(definition), material };
    if !replacement.needs_pbr() {
        return Ok((replacement, None));
    }
    if let Some(obstacle) = obstacle {
        return Err(stays(&format!("its texture needs SDF 1.6, which would misread {obstacle}"))
            .with_help("upgrade the file with `gz sdf --print`, and convert the result"));
    }
    let pbr = replacement
        .pbr(session)
        .map_err(|reason| stays(&reason).with_optional_help(missing_uri(script, resources)))?;
    Ok((replacement, Some(pbr)))
}

fn advice(
    script: Element<'_>,
    name: &str,
    resources: &Resources,
    session: &Session<'_>,
) -> Option<String> {
    if name.starts_with("Gazebo/") && !resources.has_stock_script() {
        return Some(format!(
            "the stock `{STOCK_SCRIPT}` is not on the resource path: add the folder that holds \
             `media`, such as /usr/share/gazebo-11"
        ));
    }
    missing_uri(script, resources).or_else(|| session.did_you_mean(name))
}

fn missing_uri(script: Element<'_>, resources: &Resources) -> Option<String> {
    let uri =
        script.children("uri").map(Element::text).find(|uri| resources.missing.contains(*uri))?;
    let path = if uri.starts_with("model://") { "model" } else { "resource" };
    Some(format!("{} was not found on the {path} path", Quoted(uri)))
}
