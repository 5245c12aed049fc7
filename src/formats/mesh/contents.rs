//! What is taken from a mesh, and why that can fail.

use std::io;

use super::coordinates::Coordinates;
use crate::base::diagnostic::Quoted;
use crate::formats::StandIn;

/// OGRE counts submeshes and levels of detail in 16 bits.
const MOST_OF_A_KIND: usize = 1 << 16;

/// No file system or script has longer names.
pub(super) const LONGEST_NAME: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Mesh {
    /// One for each submesh. It is empty if the submesh names none.
    pub(crate) materials: Vec<String>,
    pub(crate) aliases: Vec<TextureAlias>,
    pub(crate) skeleton: Option<String>,
    /// The meshes that stand in for this one at a distance.
    pub(crate) lod_meshes: Vec<String>,
    pub(crate) coordinates: Coordinates,
    pub(crate) flaws: Flaws,
    /// Where the materials and the aliases' textures are named in a binary mesh, in order.
    pub(super) sites: Vec<Site>,
}

/// What is amiss in a mesh that OGRE loads all the same.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flaws {
    /// Whether OGRE warns that its format is old.
    pub(crate) is_old: bool,
    /// Whether a chunk of no known kind ends the reading before the bounds.
    pub(crate) stops_early: bool,
    pub(crate) weights: BadWeights,
}

/// How many vertices OGRE warns of when it binds a mesh to its skeleton.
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

/// The new name for an old one, if it is to change.
pub(super) type NewName<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Each place in it is counted by the bytes that are left from there to the end of the file.
#[derive(Debug)]
pub(super) struct Site {
    pub(super) kind: Named,
    pub(super) left: u64,
    pub(super) length: usize,
    /// The length fields of the chunks that hold the name.
    pub(super) chunk_lengths: Vec<u64>,
}

#[derive(Debug)]
pub(crate) struct TextureAlias {
    pub(crate) submesh: usize,
    pub(crate) alias: String,
    pub(crate) texture: String,
}

impl Mesh {
    /// Gives the last submesh an alias.
    pub(super) fn add_alias(&mut self, alias: String, texture: String) -> Result<(), MeshFault> {
        let Some(submesh) = self.materials.len().checked_sub(1) else { return Ok(()) };
        add(&mut self.aliases, TextureAlias { submesh, alias, texture })
    }
}

pub(super) fn add<T>(list: &mut Vec<T>, item: T) -> Result<(), MeshFault> {
    if list.len() >= MOST_OF_A_KIND {
        return Err(MeshFault::damaged("it has more names than OGRE can count"));
    }
    list.push(item);
    Ok(())
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum MeshFault {
    #[error("it cannot be read: {0}")]
    Unreadable(io::Error),
    #[error(transparent)]
    StandIn(StandIn),
    #[error("it is not in OGRE's format")]
    OtherFormat,
    #[error("it is in the format {}, which this version does not read", Quoted(.0))]
    OtherVersion(String),
    #[error("it is cut short")]
    Cut,
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// It is well formed, but breaks one of OGRE's rules.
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
            Self::StandIn(stand_in) => stand_in.help(),
            Self::Refused(_) => "mend that in the model, and export it again",
            Self::OtherFormat => "convert it with OgreXMLConverter or OgreAssimpConverter",
            Self::OtherVersion(version) if version.contains("_v2") => {
                "that is Ogre-Next's format: use the option `dialect next`, or its `OgreMeshTool \
                 -v1`"
            }
            Self::OtherVersion(_) | Self::Cut | Self::Damaged(_) => {
                "export it again, or restore it"
            }
        })
    }
}

impl From<io::Error> for MeshFault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Cut,
            _ => Self::Unreadable(error),
        }
    }
}
