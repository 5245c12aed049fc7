//! Replacing the scripts of Gazebo Classic's models, worlds and robots.

mod colours;
mod files;
mod installing;
mod meshes;
mod pixels;
mod projects;
mod robots;
mod worlds;

use ogre_script::export::{Export, ModelError, SdfConverter};

use crate::exporting::{Project, material, text};

const MODEL: &str = "models/box/model.sdf";
const OWN: &str = "<script><uri>model://box/art</uri><name>M</name></script>";
const RED: &str = "<ambient>1 0 0 1</ambient><diffuse>1 0 0 1</diffuse>";
const MARK: &str =
    "<!-- Converted for gz-sim by ogre-script. Keep this, or it is converted again. -->";
const RED_PASS: &str = "ambient 1 0 0; diffuse 1 0 0";

fn sdf(version: &str, body: &str) -> String {
    format!("<sdf version='{version}'>{body}</sdf>")
}

/// A file as it is after a conversion.
fn converted(version: &str, body: &str) -> String {
    sdf(version, &[MARK, body].concat())
}

/// A model's shape of some geometry, and what comes after that in its visual.
fn shape(geometry: &str, rest: &str) -> String {
    format!("<visual><geometry>{geometry}</geometry>{rest}</visual>")
}

fn script(name: &str) -> String {
    format!("<script><name>{name}</name></script>")
}

/// The model `box`, whose material `M` has one pass.
fn model(file: impl AsRef<[u8]>, pass: &str) -> Project {
    Project::new()
        .with("models/box/model.config", "<model/>")
        .with("models/box/art/m.material", material("M", pass))
        .with(MODEL, file)
}

/// That model, with one visual of a shape such as `<box/>`.
fn visual(shape: &str, content: &str, pass: &str) -> Project {
    let body =
        format!("<visual><geometry>{shape}</geometry><material>{content}</material></visual>");
    model(sdf("1.6", &body), pass)
}

fn convert(project: &Project) -> Result<Export, ModelError> {
    SdfConverter::default().convert(project.path(MODEL))
}

/// The content of the first element of this name.
fn element<'a>(export: &'a Export, name: &str) -> Option<&'a str> {
    let (_, rest) = text(export).split_once(&format!("<{name}>"))?;
    Some(rest.split_once(&format!("</{name}>"))?.0)
}
