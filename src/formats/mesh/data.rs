//! The geometry of a mesh and the bones of a skeleton, as plain data.

/// The geometry of a mesh at its highest level of detail.
///
/// The numbers are exactly as they are in the file, so a normal may have any length and an index
/// may point past the last vertex. The axes are right-handed, front faces are wound anticlockwise,
/// and the v coordinate starts at the top of an image.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Geometry {
    /// The vertices that submeshes share, followed by each submesh's own vertices. Any of these
    /// sets may be empty.
    pub vertex_sets: Vec<Vertices>,
    /// The parts of the mesh, each of which has one material.
    pub submeshes: Vec<Submesh>,
    /// The file name of the mesh's skeleton.
    pub skeleton: Option<String>,
    /// The shapes that can be blended in, such as a smile.
    pub poses: Vec<Pose>,
    /// The animations that move vertices without bones.
    pub animations: Vec<Animation<VertexTrack>>,
    /// A description of each feature of the file that this type cannot hold, such as levels of
    /// detail.
    pub lost: Vec<&'static str>,
}

/// A set of vertices. Every attribute except `weights` is either empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Vertices {
    /// The positions, in model space.
    pub positions: Vec<[f32; 3]>,
    /// The normals, in model space.
    pub normals: Vec<[f32; 3]>,
    /// The tangents. The fourth component is negative where the texture is mirrored.
    pub tangents: Vec<[f32; 4]>,
    /// The vertex colours, as red, green, blue and alpha.
    pub colours: Vec<[f32; 4]>,
    /// The sets of texture coordinates.
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// The bone weights. A vertex may have any number of them. OGRE uses the four largest, and
    /// scales them to add up to 1.
    pub weights: Vec<BoneWeight>,
}

/// How much one bone moves one vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BoneWeight {
    /// The index of the vertex in its set.
    pub vertex: u32,
    /// The bone's [handle](Bone::handle).
    pub bone: u16,
    /// The strength of the bone's influence.
    pub weight: f32,
}

/// A part of a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Submesh {
    /// The submesh's name. Most submeshes have none.
    pub name: Option<String>,
    /// The name of the submesh's material, or an empty string if it has none.
    pub material: String,
    /// Pairs of a texture alias and the image that it stands for. Only OGRE 1.10 applies them.
    pub texture_aliases: Vec<(String, String)>,
    /// The index of the submesh's vertices in [`Geometry::vertex_sets`].
    pub vertex_set: usize,
    /// How the indices form faces.
    pub topology: Topology,
    /// The vertex indices. If there are none, the vertices are drawn in order.
    pub indices: Vec<u32>,
}

/// How a sequence of vertices forms faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Topology {
    /// Each vertex is a point.
    PointList,
    /// Each pair of vertices is a line.
    LineList,
    /// Each vertex is joined to the previous one by a line.
    LineStrip,
    /// Each group of three vertices is a triangle.
    #[default]
    TriangleList,
    /// Each vertex forms a triangle with the previous two.
    TriangleStrip,
    /// Each vertex forms a triangle with the previous vertex and the first.
    TriangleFan,
    /// Patches, or faces with adjacency, which only a shader can draw.
    Other,
}

/// A change to some vertices of one set.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Pose {
    /// The pose's name, which may be empty and need not be unique.
    pub name: String,
    /// The index of the vertex set in [`Geometry::vertex_sets`].
    pub vertex_set: usize,
    /// The vertices that the pose changes.
    pub vertices: Vec<PoseVertex>,
}

/// One vertex in a pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PoseVertex {
    /// The index of the vertex in its set.
    pub vertex: u32,
    /// The offset that is added to the vertex's position.
    pub offset: [f32; 3],
    /// The vertex's new normal.
    pub normal: Option<[f32; 3]>,
}

/// An animation of vertices or of bones.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Animation<Track> {
    /// The animation's name. A mesh's animation and a skeleton's animation play together if they
    /// have the same name.
    pub name: String,
    /// The length in seconds. The keyframes may end earlier or later.
    pub length: f32,
    /// For an additive animation, the name of an animation and a time in it. The pose at that time
    /// is subtracted from each keyframe. An empty name means this animation itself.
    pub base: Option<(String, f32)>,
    /// A track for each vertex set or bone that the animation moves.
    pub tracks: Vec<Track>,
}

/// The keyframes of an animation for one set of vertices.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct VertexTrack {
    /// The index of the vertex set in [`Geometry::vertex_sets`].
    pub vertex_set: usize,
    /// The keyframes in file order, which may not be the order of their times.
    pub keyframes: Vec<VertexKeyframe>,
}

/// A set of vertices at one moment. It has either poses, or a position for every vertex.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct VertexKeyframe {
    /// The time in seconds.
    pub time: f32,
    /// Pairs of an index in [`Geometry::poses`] and the weight with which that pose is blended in.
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
    /// The bones. Each comes after its parent.
    pub bones: Vec<Bone>,
    /// The skeleton's own animations, without those of linked skeletons.
    pub animations: Vec<Animation<BoneTrack>>,
    /// The file names of other skeletons whose animations this one also uses. Each comes with a
    /// factor that is applied to those animations' translations and changes of scale.
    pub links: Vec<(String, f32)>,
}

/// A bone in its bind pose.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Bone {
    /// The bone's name, which is unique in the skeleton.
    pub name: String,
    /// The number by which weights and tracks refer to the bone.
    pub handle: u16,
    /// The index of the bone's parent in [`Skeleton::bones`].
    pub parent: Option<usize>,
    /// The bone's transform, relative to its parent.
    pub transform: Transform,
}

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Transform {
    /// The translation, along the parent's axes.
    pub translation: [f32; 3],
    /// The rotation, as the x, y, z and w of a quaternion.
    pub rotation: [f32; 4],
    /// The scale factor for each axis.
    pub scale: [f32; 3],
}

/// The keyframes of an animation for one bone.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BoneTrack {
    /// The bone's [handle](Bone::handle).
    pub bone: u16,
    /// Pairs of a time in seconds and a change to the bind pose, in file order. The translation is
    /// added to the bind pose, and the rotation and the scale are multiplied with it.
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
    /// Returns whether each attribute that is present has a value for every vertex.
    pub(super) fn is_complete(&self) -> bool {
        let lengths = [self.normals.len(), self.tangents.len(), self.colours.len()];
        let mut lengths = lengths.into_iter().chain(self.uv_sets.iter().map(Vec::len));
        lengths.all(|length| length == 0 || length == self.positions.len())
    }
}

impl Topology {
    /// Returns the topology that has this id in a binary mesh.
    pub(super) fn from_id(number: u16) -> Self {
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

/// The descriptions that can appear in [`Geometry::lost`].
pub(super) mod lost {
    pub const LEVELS: &str = "levels of detail";
    pub const SPECULAR_COLOURS: &str = "the specular colours of vertices";
    pub const BINORMALS: &str = "binormals";
    pub const DEEP_UVS: &str = "the third and fourth components of texture coordinates";
    pub const UNREAD_PARTS: &str = "everything after a chunk of an unknown type";
    pub const OTHER_ELEMENTS: &str = "vertex elements of an unknown type";
    pub const SECOND_SETS: &str = "a second set of normals, tangents or colours";
}
