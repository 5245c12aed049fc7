//! A ROS package, and the folders that its `package.xml` exports to Gazebo.

use std::path::{Path, PathBuf};

use super::document::Document;
use super::install::Setup;
use super::xml::Element;
use crate::Encoding;
use crate::base::paths::canonical;
use crate::emit::export::read_model;

pub(super) const MANIFEST: &str = "package.xml";

#[derive(Clone)]
pub(super) struct Package {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) model_paths: Vec<PathBuf>,
    pub(super) resource_paths: Vec<PathBuf>,
    pub(super) setup: Option<Setup>,
    /// Whether the package depends on new Gazebo and not on Classic.
    pub(super) is_for_new_gazebo: bool,
}

impl Package {
    /// Returns the nearest package that contains `folder`.
    pub(super) fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find(|folder| folder.join(MANIFEST).is_file()).map(Self::at)
    }

    /// Reads the package in `folder`. If its manifest cannot be read, the package exports nothing
    /// and is named after the folder.
    pub(super) fn at(folder: &Path) -> Self {
        let path = folder.join(MANIFEST);
        let manifest = read_model(&path)
            .and_then(|model| Document::parse(&path, &model.bytes, Encoding::default()))
            .ok();
        let root = manifest.as_ref().and_then(Document::root);
        let exported = |attribute| {
            let exports = ["export/gazebo_ros", "export/gazebo"].into_iter();
            let exports =
                exports.flat_map(|path| root.map(|root| root.descendants(path))).flatten();
            let lists = exports.filter_map(|export| export.attribute_text(attribute));
            let paths = lists.flat_map(|list| list.split(':'));
            let paths = paths.filter_map(|path| path.trim().strip_prefix("${prefix}"));
            let paths = paths.map(|path| folder.join(path.trim_start_matches('/')));
            paths.filter_map(|path| canonical(path).ok()).collect()
        };
        let depends_on = |starts: &[&str]| {
            let entries = root.into_iter().flat_map(Element::all_children);
            let mut needed = entries.filter(|entry| entry.name().ends_with("depend"));
            needed.any(|entry| starts.iter().any(|start| entry.text().starts_with(start)))
        };
        let name = root.and_then(|root| root.child("name")).map(|name| name.text().to_owned());
        Self {
            name: name.filter(|name| !name.is_empty()).unwrap_or_else(|| name_of(folder)),
            folder: folder.to_owned(),
            model_paths: exported("gazebo_model_path"),
            resource_paths: exported("gazebo_media_path"),
            setup: Setup::of(folder),
            is_for_new_gazebo: depends_on(&["ros_gz", "ros_ign", "gz_", "gz-", "ignition"])
                && !depends_on(&["gazebo", "libgazebo"]),
        }
    }
}

pub(super) fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
