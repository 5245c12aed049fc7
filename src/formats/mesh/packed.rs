//! The meshes of Ogre-Next's own kind, in which each level of detail is whole in itself.

use super::binary::{
    BOUNDS, BOUNDS_SIZE, LEVELS, SKELETON, SUBMESH, SUBMESH_NAMES, skip_submesh_names,
};
use super::chunks::{Chunks, Format, Step};
use super::contents::{Mesh, MeshFault, Named, Site, add};

const HASH: u16 = 0x3200;
const LEVEL: u16 = 0x4300;
const OPERATION: u16 = 0x4310;
const VERTICES: u16 = 0x4330;
const DECLARATION: u16 = 0x4331;
const BUFFER: u16 = 0x4332;
const SHARED_VERTICES: u16 = 0x4340;

const HASH_SIZE: u64 = 16;

/// Reads a mesh whose own chunk has just been entered.
pub(super) fn read(mut chunks: Chunks<'_, '_>) -> Step<Mesh> {
    let (mut mesh, length_field, mut has_bounds) = (Mesh::default(), chunks.length_field, false);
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
                mesh.sites.push(Site { kind: Named::Material, left, length, chunk_lengths });
                chunks.coordinates.start_submesh();
                skip_submesh(&mut chunks, passes)?;
            }
            SKELETON => mesh.skeleton = Some(chunks.name()?),
            LEVELS => {
                let (_strategy, count) = (chunks.name()?, chunks.u16()?);
                chunks.skip(4 * u64::from(count))?;
            }
            BOUNDS => chunks.skip(BOUNDS_SIZE).map(|()| has_bounds = true)?,
            SUBMESH_NAMES => skip_submesh_names(&mut chunks)?,
            HASH => chunks.skip(HASH_SIZE)?,
            _ if has_bounds => break,
            _ => return Err(MeshFault::damaged("it has a chunk of no known kind")),
        }
    }
    // The bounds are always written, and come after the submeshes.
    if has_bounds {
        Ok(Mesh { coordinates: chunks.coordinates, ..mesh })
    } else {
        Err(MeshFault::Cut)
    }
}

fn skip_submesh(chunks: &mut Chunks<'_, '_>, passes: u8) -> Step {
    if chunks.format >= Format::Of2_1R2 {
        let bones = chunks.u8()?;
        chunks.skip(2 * u64::from(bones))?;
    }
    for _ in 0..u16::from(passes) * u16::from(chunks.u8()?) {
        chunks.expect(LEVEL, "a level of detail")?;
        let indices = chunks.count()?;
        if indices > 0 {
            let size = if chunks.flag()? { 4 } else { 2 };
            chunks.skip(indices * size)?;
        }
        skip_parts_of_level(chunks)?;
    }
    Ok(())
}

fn skip_parts_of_level(chunks: &mut Chunks<'_, '_>) -> Step {
    loop {
        if chunks.accept(VERTICES)? {
            skip_vertices(chunks)?;
        } else if chunks.accept(SHARED_VERTICES)? {
            chunks.skip(1)?;
        } else if chunks.accept(OPERATION)? {
            chunks.skip(2)?;
        } else {
            return Ok(());
        }
    }
}

fn skip_vertices(chunks: &mut Chunks<'_, '_>) -> Step {
    chunks.coordinates.start_vertices(false);
    let (count, sources) = (chunks.count()?, chunks.u8()?);
    loop {
        if chunks.accept(DECLARATION)? {
            for _ in 0..sources {
                for _ in 0..chunks.u8()? {
                    let (_type, meaning) = (chunks.u8()?, chunks.u8()?);
                    chunks.coordinates.element(meaning.into());
                }
            }
        } else if chunks.accept(BUFFER)? {
            let (_source, size) = (chunks.u8()?, chunks.u8()?);
            chunks.skip(count * u64::from(size))?;
        } else {
            return Ok(());
        }
    }
}
