"""Writes the sample project's animated model: `python3 examples/make_beacon.py`."""

import math
import struct
from pathlib import Path

Vector = tuple[float, float, float]
# A position, a normal, a texture coordinate, and the bone that moves it.
Vertex = tuple[Vector, Vector, tuple[float, float], int]
Grid = list[list[Vertex]]

FLOAT, MAST, FLAG = 0, 1, 2
FLAG_BONES = 4
# Each bone's name and position. Each is the child of the one before.
BONES: list[tuple[str, Vector]] = [("Float", (0, 0, 0)), ("Mast", (0, 0.6, 0))]
BONES += [(f"Flag{n}", (0.22, 0, 0) if n else (0, 1.1, 0)) for n in range(FLAG_BONES)]
SECONDS, KEYFRAMES = 3.0, 12


def chunk(kind: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return struct.pack("<HI", kind, 6 + len(body)) + body


def line(text: str) -> bytes:
    return text.encode() + b"\n"


def turned(outline: list[tuple[float, float]], sides: int, bone: int) -> Grid:
    """The surface that an outline of radii and heights sweeps out, from the top down."""
    rows = []
    for row, (radius, height) in enumerate(outline):
        above, below = outline[max(row - 1, 0)], outline[min(row + 1, len(outline) - 1)]
        slope = math.atan2(below[0] - above[0], above[1] - below[1])
        vertices: list[Vertex] = []
        for side in range(sides + 1):
            x, z = math.sin(math.tau * side / sides), math.cos(math.tau * side / sides)
            normal = (x * math.cos(slope), math.sin(slope), z * math.cos(slope))
            uv = (side / sides, row / (len(outline) - 1))
            vertices.append(((radius * x, height, radius * z), normal, uv, bone))
        rows.append(vertices)
    return rows


def flag() -> Grid:
    return [
        [
            ((0.22 * n, y, 0), (0, 0, 1), (n / 2, v), FLAG + min(n, FLAG_BONES - 1))
            for n in range(FLAG_BONES + 1)
        ]
        for y, v in [(1.95, 0.0), (1.45, 1.0)]
    ]


def submesh(material: str, grid: Grid) -> bytes:
    vertices, width = [vertex for row in grid for vertex in row], len(grid[0])
    corners = [at for at in range(len(vertices) - width) if (at + 1) % width]
    indices = [at + step for at in corners for step in (0, width, width + 1, 0, width + 1, 1)]
    # The type, the meaning and the offset of the position, the normal and the coordinate.
    layout = [(2, 1, 0), (2, 4, 12), (1, 7, 24)]
    elements = (chunk(0x5110, struct.pack("<5H", 0, *element, 0)) for element in layout)
    data = (struct.pack("<8f", *position, *normal, *uv) for position, normal, uv, _ in vertices)
    buffer = chunk(0x5200, struct.pack("<HH", 0, 32), chunk(0x5210, *data))
    return chunk(
        0x4000,
        line(material),
        struct.pack(f"<?I?{len(indices)}H", False, len(indices), False, *indices),
        chunk(0x5000, struct.pack("<I", len(vertices)), chunk(0x5100, *elements), buffer),
        *(chunk(0x4100, struct.pack("<IHf", at, each[3], 1)) for at, each in enumerate(vertices)),
    )


def mesh() -> bytes:
    hull = [(0.05, 0.7), (0.2, 0.55), (0.4, 0.3), (0.52, 0.05), (0.45, -0.2), (0.0, -0.35)]
    parts = [
        submesh("Harbour/Buoy", turned(hull, 16, FLOAT)),
        submesh("Harbour/Jetty", turned([(0.0, 2.03), (0.035, 2.0), (0.045, 0.6)], 6, MAST)),
        submesh("Harbour/Net", flag()),
        chunk(0x6000, line("beacon.skeleton")),
        chunk(0x9000, struct.pack("<7f", -0.52, -0.35, -0.52, 0.88, 2.03, 0.52, 2.2)),
    ]
    return b"\0\x10" + line("[MeshSerializer_v1.100]") + chunk(0x3000, b"\1", *parts)


def keyframe(bone: int, number: int) -> bytes:
    """The float rolls and heaves, the mast lags behind it, and a wave runs along the flag."""
    phase = math.tau * number / KEYFRAMES
    if bone < FLAG:
        roll = 0.1 * math.sin(phase - bone) / (1 + bone)
        rotation = (0.0, 0.0, math.sin(roll), math.cos(roll))
    else:
        swing = 0.25 * math.sin(2 * phase - 1.5 * bone)
        rotation = (0.0, math.sin(swing), 0.0, math.cos(swing))
    heave = 0.08 * math.cos(phase) if bone == FLOAT else 0
    return chunk(0x4110, struct.pack("<8f", SECONDS * number / KEYFRAMES, *rotation, 0, heave, 0))


def skeleton() -> bytes:
    parts = [b"\0\x10" + line("[Serializer_v1.10]")]
    for handle, (name, position) in enumerate(BONES):
        # A bone's stated length leaves out its name.
        body = struct.pack("<H7f", handle, *position, 0, 0, 0, 1)
        parts += [struct.pack("<HI", 0x2000, 6 + len(body)), line(name), body]
    parts += [chunk(0x3000, struct.pack("<HH", bone, bone - 1)) for bone in range(1, len(BONES))]
    tracks = (
        chunk(0x4100, struct.pack("<H", bone), *(keyframe(bone, n) for n in range(KEYFRAMES + 1)))
        for bone in range(len(BONES))
    )
    return b"".join(parts) + chunk(0x4000, line("Bob"), struct.pack("<f", SECONDS), *tracks)


if __name__ == "__main__":
    folder = Path(__file__).parent / "harbour"
    (folder / "beacon.mesh").write_bytes(mesh())
    (folder / "beacon.skeleton").write_bytes(skeleton())
