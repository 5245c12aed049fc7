//! The information that is read from a mesh, and the errors in reading it.

use std::io;

use super::coordinates::Coordinates;
use super::data::{Geometry, Vertices, lost};
use crate::base::diagnostic::Quoted;
use crate::formats::Placeholder;

/// OGRE counts submeshes and levels of detail in 16 bits.
const MAX_LIST_LENGTH: usize = 1 << 16;

/// The maximum length of a name, in bytes. No file system or script has longer names.
pub(super) const MAX_NAME_LENGTH: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Mesh {
    /// The material of each submesh. The name is empty if the submesh has none.
    pub(crate) materials: Vec<String>,
    pub(crate) aliases: Vec<TextureAlias>,
    pub(crate) skeleton: Option<String>,
    /// The meshes that replace this one at a distance.
    pub(crate) lod_meshes: Vec<String>,
    pub(crate) coordinates: Coordinates,
    pub(crate) flaws: Flaws,
    /// The locations of the names of materials and aliased textures in a binary mesh, in file
    /// order.
    pub(super) name_locations: Vec<NameLocation>,
    /// The geometry, which is filled in only if it was asked for. The names in the fields above are
    /// added to it by [`Self::into_geometry`].
    pub(super) geometry: Geometry,
}

/// Problems in a mesh that OGRE loads anyway.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flaws {
    /// Whether OGRE warns that its format is old.
    pub(crate) is_old: bool,
    /// Whether an unknown chunk stops the reading before the bounds.
    pub(crate) stops_early: bool,
    pub(crate) weights: BadWeights,
}

/// The numbers of vertices that OGRE warns about when it binds a mesh to its skeleton.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BadWeights {
    pub(crate) with_none: u64,
    pub(crate) with_too_many: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Named {
    Material,
    Texture,
}

/// A function that returns the new name for an old one, or `None` to keep it.
pub(super) type NewName<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The location of a name in a binary mesh. All positions are counted in bytes from the end of the
/// file.
#[derive(Debug)]
pub(super) struct NameLocation {
    pub(super) kind: Named,
    pub(super) left: u64,
    pub(super) length: usize,
    /// The positions of the length fields of the chunks that contain the name.
    pub(super) chunk_lengths: Vec<u64>,
}

#[derive(Debug)]
pub(crate) struct TextureAlias {
    pub(crate) submesh: usize,
    pub(crate) alias: String,
    pub(crate) texture: String,
}

impl Mesh {
    pub(super) fn into_geometry(self) -> Result<Geometry, MeshFault> {
        let mut geometry = Geometry { skeleton: self.skeleton, ..self.geometry };
        geometry.skeleton.take_if(|name| name.is_empty());
        for (submesh, material) in geometry.submeshes.iter_mut().zip(self.materials) {
            submesh.material = material;
        }
        for TextureAlias { submesh, alias, texture } in self.aliases {
            if let Some(submesh) = geometry.submeshes.get_mut(submesh) {
                submesh.texture_aliases.push((alias, texture));
            }
        }
        if !geometry.vertex_sets.iter().all(Vertices::is_complete) {
            return Err(MeshFault::damaged(
                "some of its vertices are missing a position or another attribute",
            ));
        }
        if self.flaws.stops_early {
            geometry.lose(lost::UNREAD_PARTS);
        }
        let sets = geometry.vertex_sets.len();
        geometry
            .poses
            .iter()
            .all(|pose| pose.vertex_set < sets)
            .then_some(geometry)
            .ok_or_else(|| MeshFault::damaged("a pose refers to a submesh that does not exist"))
    }

    /// Adds a texture alias to the last submesh.
    pub(super) fn add_alias(&mut self, alias: String, texture: String) -> Result<(), MeshFault> {
        let Some(submesh) = self.materials.len().checked_sub(1) else { return Ok(()) };
        add(&mut self.aliases, TextureAlias { submesh, alias, texture })
    }
}

pub(super) fn add<T>(list: &mut Vec<T>, item: T) -> Result<(), MeshFault> {
    if list.len() >= MAX_LIST_LENGTH {
        return Err(MeshFault::damaged("it has more entries in one list than OGRE supports"));
    }
    list.push(item);
    Ok(())
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum MeshFault {
    #[error("it cannot be read: {0}")]
    Unreadable(io::Error),
    #[error(transparent)]
    Placeholder(Placeholder),
    #[error("it is not in OGRE's format")]
    OtherFormat,
    #[error("it is in the format {}, which this version does not read", Quoted(.0))]
    OtherVersion(String),
    #[error("it is truncated")]
    Truncated,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it has more than {0} bytes, which is too much to unpack")]
    TooLarge(u64),
    /// The file is valid, but cannot be used for this purpose.
    #[cfg(feature = "export")]
    #[error("{0}")]
    Unsuitable(String),
    /// The file is well formed, but breaks one of OGRE's rules.
    #[error("{0}")]
    Refused(String),
}

impl MeshFault {
    pub(crate) fn damaged(how: impl ToString) -> Self {
        Self::Damaged(how.to_string())
    }

    pub(crate) fn help(&self) -> Option<&'static str> {
        Some(match self {
            Self::Unreadable(_) => return None,
            #[cfg(feature = "export")]
            Self::Unsuitable(_) => return None,
            Self::Placeholder(placeholder) => placeholder.help(),
            Self::TooLarge(_) => "raise the option `limit file-size=BYTES`",
            Self::Refused(_) => "fix that in the model, and export it again",
            Self::OtherFormat => "convert it with OgreXMLConverter or OgreAssimpConverter",
            Self::OtherVersion(version) if version.contains("_v2") => {
                "that is Ogre-Next's format: use the option `dialect next`, or convert it with \
                 `OgreMeshTool -v1`"
            }
            Self::OtherVersion(_) | Self::Truncated | Self::Damaged(_) => {
                "export it again, or restore it"
            }
        })
    }
}

impl From<io::Error> for MeshFault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            _ => Self::Unreadable(error),
        }
    }
}
