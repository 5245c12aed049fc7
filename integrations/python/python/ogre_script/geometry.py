"""The types of the plain data that `Project.geometry` and `Project.skeleton` give.

The numbers are the file's own, and one that is not finite is `None`. A vector is a list.
"""

from typing import Literal, TypedDict

Vector = list[float]
Topology = Literal[
    "point_list",
    "line_list",
    "line_strip",
    "triangle_list",
    "triangle_strip",
    "triangle_fan",
    "other",
]


class BoneWeight(TypedDict):
    """How much the bone with this handle moves one vertex."""

    vertex: int
    bone: int
    weight: float


class Vertices(TypedDict):
    """Each list but `weights` is either empty or as long as `positions`."""

    positions: list[Vector]
    normals: list[Vector]
    tangents: list[Vector]
    colours: list[Vector]
    uv_sets: list[list[Vector]]
    weights: list[BoneWeight]


class Submesh(TypedDict):
    """A part of a mesh. Without indices, its vertices are drawn in order."""

    name: str | None
    material: str
    texture_aliases: list[list[str]]
    vertex_set: int
    topology: Topology
    indices: list[int]


class PoseVertex(TypedDict):
    """What a pose adds to a vertex's position, and the vertex's new normal."""

    vertex: int
    offset: Vector
    normal: Vector | None


class Pose(TypedDict):
    name: str
    vertex_set: int
    vertices: list[PoseVertex]


class VertexKeyframe(TypedDict):
    """A keyframe has either `poses`, as pairs of an index and a weight, or `positions`."""

    time: float
    poses: list[list[float]]
    positions: list[Vector]
    normals: list[Vector]


class VertexTrack(TypedDict):
    vertex_set: int
    keyframes: list[VertexKeyframe]


class _Animation(TypedDict):
    name: str
    length: float
    # For an additive animation, the name and the time of the keyframe that it is relative to.
    base: list[str | float] | None


class VertexAnimation(_Animation):
    tracks: list[VertexTrack]


class Geometry(TypedDict):
    """A mesh. `vertex_sets` starts with the shared vertices, followed by each submesh's own."""

    vertex_sets: list[Vertices]
    submeshes: list[Submesh]
    skeleton: str | None
    poses: list[Pose]
    animations: list[VertexAnimation]
    lost: list[str]


class Transform(TypedDict):
    """The rotation is a quaternion: x, y, z and w."""

    translation: Vector
    rotation: Vector
    scale: Vector


class Bone(TypedDict):
    """`parent` is an index in the skeleton's bones. Weights and tracks go by `handle`."""

    name: str
    handle: int
    parent: int | None
    transform: Transform


class BoneTrack(TypedDict):
    """Each keyframe is a pair of a time and a change to the bind pose."""

    bone: int
    keyframes: list[list[float | Transform]]


class BoneAnimation(_Animation):
    tracks: list[BoneTrack]


class Skeleton(TypedDict):
    """Each link is a pair of another skeleton's name and the factor for its animations."""

    bones: list[Bone]
    animations: list[BoneAnimation]
    links: list[list[str | float]]
