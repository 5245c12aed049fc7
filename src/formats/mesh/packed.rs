//! Reads Ogre-Next's v2 meshes, in which each level of detail is self-contained.

use super::binary::{
    BOUNDS, BOUNDS_SIZE, LEVELS, SKELETON, SUBMESH, SUBMESH_NAMES, name_submeshes,
};
use super::chunks::{Chunks, Format, MeshResult};
use super::contents::{Mesh, MeshFault, NameLocation, Named, add};
use super::data::{Geometry, Submesh, Topology, Vertices, lost};
use super::elements::{Element, Storage, Unpacker};

const HASH: u16 = 0x3200;
const LEVEL: u16 = 0x4300;
const OPERATION: u16 = 0x4310;
const VERTICES: u16 = 0x4330;
const DECLARATION: u16 = 0x4331;
const BUFFER: u16 = 0x4332;
const SHARED_VERTICES: u16 = 0x4340;

const HASH_SIZE: u64 = 16;

/// Reads a mesh. The caller has just entered its top-level chunk.
pub(super) fn read(mut chunks: Chunks<'_, '_>) -> MeshResult<Mesh> {
    let (mut mesh, length_field, mut has_bounds) = (Mesh::default(), chunks.length_field, false);
    // No vertices are shared in these formats.
    mesh.geometry.vertex_sets.push(Vertices::default());
    // There can be a second copy of all the geometry, for shadows.
    let passes = if chunks.format == Format::Of2_1 {
        let (_is_animated, _strategy) = (chunks.flag()?, chunks.name()?);
        1
    } else {
        let _strategy = chunks.name()?;
        chunks.u8()?
    };
    while let Some(id) = chunks.enter()? {
        match id {
            SUBMESH => {
                let chunk_lengths = vec![length_field, chunks.length_field];
                add(&mut mesh.materials, chunks.name()?)?;
                let (left, length) = chunks.last_name;
                mesh.name_locations.push(NameLocation {
                    kind: Named::Material,
                    left,
                    length,
                    chunk_lengths,
                });
                chunks.coordinates.start_submesh();
                submesh(&mut chunks, passes, &mut mesh.geometry)?;
            }
            SKELETON => mesh.skeleton = Some(chunks.name()?),
            LEVELS => {
                let (_strategy, count) = (chunks.name()?, chunks.u16()?);
                chunks.skip(4 * u64::from(count))?;
            }
            BOUNDS => chunks.skip(BOUNDS_SIZE).map(|()| has_bounds = true)?,
            SUBMESH_NAMES => name_submeshes(&mut chunks, &mut mesh.geometry)?,
            HASH => chunks.skip(HASH_SIZE)?,
            _ if has_bounds => break,
            _ => return Err(MeshFault::damaged("it has a chunk of an unknown type")),
        }
    }
    // The bounds are always written, and come after the submeshes.
    if has_bounds {
        Ok(Mesh { coordinates: chunks.coordinates, ..mesh })
    } else {
        Err(MeshFault::Truncated)
    }
}

/// One level of detail of a submesh.
struct Level {
    indices: Vec<u32>,
    topology: Topology,
    vertices: Unpacker,
}

fn submesh(chunks: &mut Chunks<'_, '_>, passes: u8, geometry: &mut Geometry) -> MeshResult {
    let bone_count = if chunks.format >= Format::Of2_1R2 { chunks.u8()? } else { 0 };
    let bones = (0..bone_count).map(|_| chunks.u16()).collect::<MeshResult<Vec<_>>>()?;
    let (levels, mut nearest) = (chunks.u8()?, None);
    for _ in 0..u16::from(passes) * u16::from(levels) {
        nearest.get_or_insert(level(chunks)?);
    }
    if levels > 1 {
        geometry.lose(lost::LEVELS);
    }
    let mut submesh = Submesh { vertex_set: geometry.vertex_sets.len(), ..Submesh::default() };
    let vertices = nearest.map(|mut level| {
        (submesh.indices, submesh.topology) = (level.indices, level.topology);
        level.vertices.take_weights(&bones);
        level.vertices.finish(geometry)
    });
    chunks.keep(&mut geometry.submeshes, submesh);
    chunks.keep(&mut geometry.vertex_sets, vertices.unwrap_or_default());
    Ok(())
}

fn level(chunks: &mut Chunks<'_, '_>) -> MeshResult<Level> {
    chunks.expect(LEVEL, "a level of detail")?;
    let indices = match chunks.count()? {
        0 => Vec::new(),
        count => chunks.counted_indices(count)?,
    };
    let vertices = Unpacker::new(chunks.is_big_endian, chunks.types);
    let mut level = Level { indices, topology: Topology::default(), vertices };
    loop {
        if chunks.accept(VERTICES)? {
            buffers(chunks, &mut level.vertices)?;
        } else if chunks.accept(SHARED_VERTICES)? {
            chunks.skip(1)?;
        } else if chunks.accept(OPERATION)? {
            level.topology = Topology::from_id(chunks.u16()?);
        } else {
            return Ok(level);
        }
    }
}

fn buffers(chunks: &mut Chunks<'_, '_>, unpacker: &mut Unpacker) -> MeshResult {
    let (count, sources) = (chunks.count()?, chunks.u8()?);
    let mut declarations = Vec::new();
    loop {
        if chunks.accept(DECLARATION)? {
            let each = (0..sources).map(|source| declaration(chunks, source));
            declarations = each.collect::<MeshResult<_>>()?;
        } else if chunks.accept(BUFFER)? {
            let (source, size) = (usize::from(chunks.u8()?), chunks.u8()?);
            let buffer = chunks.block(count * u64::from(size))?;
            for element in declarations.get_mut(source).map(std::mem::take).unwrap_or_default() {
                unpacker.take(element, &buffer, size.into())?;
            }
        } else {
            return Ok(());
        }
    }
}

/// Reads the elements of one buffer. They are packed without gaps, and their order gives the order
/// of the texture coordinate sets.
fn declaration(chunks: &mut Chunks<'_, '_>, source: u8) -> MeshResult<Vec<Element>> {
    chunks.coordinates.start_vertices(false);
    let (mut elements, mut offset) = (Vec::new(), 0);
    for position in 0..chunks.u8()? {
        let storage = Storage::from_id(chunks.u8()?.into(), chunks.types);
        let (semantic, index) = (chunks.u8()?.into(), u16::from_be_bytes([source, position]));
        chunks.coordinates.element(semantic);
        chunks.keep(&mut elements, Element { storage, semantic, index, offset });
        offset += storage.size() as usize;
    }
    Ok(elements)
}
