//! The geometry of a mesh and the bones of a skeleton, as plain data.

/// What a mesh draws at its nearest level of detail.
///
/// The numbers are the file's own, so a normal may have any length and an index may point past the
/// last vertex. The axes are right-handed, the front of a triangle is anticlockwise, and v starts
/// at the top of an image.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Geometry {
    /// The vertices that submeshes share, and then the own vertices of each submesh. Any of these
    /// sets may be empty.
    pub vertex_sets: Vec<Vertices>,
    /// The parts, each of which has one material.
    pub submeshes: Vec<Submesh>,
    /// The name of its skeleton's file.
    pub skeleton: Option<String>,
    /// The shapes that can be blended in, such as a smile.
    pub poses: Vec<Pose>,
    /// The animations that move vertices without bones.
    pub animations: Vec<Animation<VertexTrack>>,
    /// A phrase for each thing in the file that has no place here, such as levels of detail.
    pub lost: Vec<&'static str>,
}

/// A set of vertices. Each list but `weights` is either empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Vertices {
    /// In the model's axes.
    pub positions: Vec<[f32; 3]>,
    /// In the model's axes.
    pub normals: Vec<[f32; 3]>,
    /// The fourth number is negative where the image is mirrored.
    pub tangents: Vec<[f32; 4]>,
    /// Red, green, blue and alpha.
    pub colours: Vec<[f32; 4]>,
    /// The sets of texture coordinates.
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// A vertex may have any number of these. OGRE takes the four heaviest, and scales them to add
    /// up to 1.
    pub weights: Vec<BoneWeight>,
}

/// How much one bone moves one vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BoneWeight {
    /// The vertex's place in its set.
    pub vertex: u32,
    /// The bone's [handle](Bone::handle).
    pub bone: u16,
    /// Its share.
    pub weight: f32,
}

/// A part of a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Submesh {
    /// Most have none.
    pub name: Option<String>,
    /// The name of its material. It is empty if the submesh names none.
    pub material: String,
    /// Each alias with the image that it stands for. Only OGRE 1.10 applies them.
    pub texture_aliases: Vec<(String, String)>,
    /// The place of its vertices in [`Geometry::vertex_sets`].
    pub vertex_set: usize,
    /// How the indices make faces.
    pub topology: Topology,
    /// If there are none, the vertices are drawn in order.
    pub indices: Vec<u32>,
}

/// How a run of vertices makes faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Topology {
    /// Each is a point.
    PointList,
    /// Each two are a line.
    LineList,
    /// Each is joined to the one before.
    LineStrip,
    /// Each three are a triangle.
    #[default]
    TriangleList,
    /// Each makes a triangle with the two before.
    TriangleStrip,
    /// Each makes a triangle with the one before and the first.
    TriangleFan,
    /// Patches, or faces with their neighbours, which only a shader can draw.
    Other,
}

/// A change to some vertices of one set.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Pose {
    /// It may be empty, and other poses may have it too.
    pub name: String,
    /// The place of the set in [`Geometry::vertex_sets`].
    pub vertex_set: usize,
    /// The vertices that it changes.
    pub vertices: Vec<PoseVertex>,
}

/// One vertex in a pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PoseVertex {
    /// The vertex's place in its set.
    pub vertex: u32,
    /// What is added to its position.
    pub offset: [f32; 3],
    /// Its new normal.
    pub normal: Option<[f32; 3]>,
}

/// An animation of vertices or of bones.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Animation<Track> {
    /// A mesh's animation and a skeleton's play together if they have the same name.
    pub name: String,
    /// In seconds. The keyframes may end before that, or go on after it.
    pub length: f32,
    /// For an animation that is added to others, the animation and the time whose state is
    /// subtracted from each keyframe. An empty name stands for this animation.
    pub base: Option<(String, f32)>,
    /// One for each set of vertices, or each bone, that it moves.
    pub tracks: Vec<Track>,
}

/// What an animation does to one set of vertices.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct VertexTrack {
    /// The place of the set in [`Geometry::vertex_sets`].
    pub vertex_set: usize,
    /// In the order of the file, which need not be that of their times.
    pub keyframes: Vec<VertexKeyframe>,
}

/// A set of vertices at one moment. It has either poses, or a position for every vertex.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct VertexKeyframe {
    /// In seconds.
    pub time: f32,
    /// Places in [`Geometry::poses`], each with how much of that pose is blended in.
    pub poses: Vec<(usize, f32)>,
    /// The positions in a morph animation.
    pub positions: Vec<[f32; 3]>,
    /// The normals in a morph animation, if it has any.
    pub normals: Vec<[f32; 3]>,
}

/// The contents of a `.skeleton` or a `.skeleton.xml`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Skeleton {
    /// Each comes after its parent.
    pub bones: Vec<Bone>,
    /// Its own animations.
    pub animations: Vec<Animation<BoneTrack>>,
    /// The files of the skeletons whose animations it has too, each with the factor for their
    /// translations and their changes of scale.
    pub links: Vec<(String, f32)>,
}

/// A bone in its bind pose.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Bone {
    /// No other bone of the skeleton has it.
    pub name: String,
    /// The number by which weights and tracks know it.
    pub handle: u16,
    /// The place of its parent in [`Skeleton::bones`].
    pub parent: Option<usize>,
    /// Relative to its parent.
    pub transform: Transform,
}

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Transform {
    /// In the parent's axes.
    pub translation: [f32; 3],
    /// A quaternion: x, y, z and w.
    pub rotation: [f32; 4],
    /// One factor for each axis.
    pub scale: [f32; 3],
}

/// What an animation does to one bone.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BoneTrack {
    /// The bone's [handle](Bone::handle).
    pub bone: u16,
    /// Times in seconds, in the order of the file, each with a change to the bind pose. The
    /// translations are added, and the rotations and the scales multiplied.
    pub keyframes: Vec<(f32, Transform)>,
}

impl Geometry {
    pub(super) fn lose(&mut self, what: &'static str) {
        if !self.lost.contains(&what) {
            self.lost.push(what);
        }
    }

    pub(super) fn name_submesh(&mut self, index: usize, name: String) {
        if let Some(submesh) = self.submeshes.get_mut(index) {
            submesh.name = Some(name).filter(|name| !name.is_empty());
        }
    }
}

impl Vertices {
    /// Whether each attribute that it has is there for every vertex.
    pub(super) fn is_complete(&self) -> bool {
        let lengths = [self.normals.len(), self.tangents.len(), self.colours.len()];
        let mut lengths = lengths.into_iter().chain(self.uv_sets.iter().map(Vec::len));
        lengths.all(|length| length == 0 || length == self.positions.len())
    }
}

impl Topology {
    /// By the number that a binary mesh has for it.
    pub(super) fn numbered(number: u16) -> Self {
        match number {
            1 => Self::PointList,
            2 => Self::LineList,
            3 => Self::LineStrip,
            4 => Self::TriangleList,
            5 => Self::TriangleStrip,
            6 => Self::TriangleFan,
            _ => Self::Other,
        }
    }
}

impl<Track> Animation<Track> {
    pub(super) fn new(name: String, length: f32) -> Self {
        Self { name, length, base: None, tracks: Vec::new() }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

/// The phrases of [`Geometry::lost`].
pub(super) mod lost {
    pub const LEVELS: &str = "levels of detail";
    pub const SPECULAR_COLOURS: &str = "the specular colours of vertices";
    pub const BINORMALS: &str = "binormals";
    pub const DEEP_UVS: &str = "all but two numbers of a texture coordinate";
    pub const UNREAD_PARTS: &str = "all that follows a chunk of no known kind";
    pub const OTHER_ELEMENTS: &str = "vertex elements of no known kind";
}
