//! The parts of a `.mesh` that hold names.

use super::chunks::{Chunks, Format, Step};
use super::contents::{Mesh, MeshFault, Named, Site, add};
use super::weights::Weights;
use crate::Dialect;

pub(super) const MESH: u16 = 0x3000;
pub(super) const SUBMESH: u16 = 0x4000;
const OPERATION: u16 = 0x4010;
const SUBMESH_BONE: u16 = 0x4100;
const TEXTURE_ALIAS: u16 = 0x4200;
const VERTICES: u16 = 0x5000;
pub(super) const SKELETON: u16 = 0x6000;
const SHARED_BONE: u16 = 0x7000;
pub(super) const LEVELS: u16 = 0x8000;
const LEVEL: u16 = 0x8100;
const MANUAL_LEVEL: u16 = 0x8110;
const GENERATED_LEVEL: u16 = 0x8120;
pub(super) const BOUNDS: u16 = 0x9000;
pub(super) const SUBMESH_NAMES: u16 = 0xa000;
const SUBMESH_NAME: u16 = 0xa100;
const EDGE_LISTS: u16 = 0xb000;
const POSES: u16 = 0xc000;
const ANIMATIONS: u16 = 0xd000;
const EXTREMES: u16 = 0xe000;

/// Two corners and a radius.
pub(super) const BOUNDS_SIZE: u64 = 28;
/// The distance, or the like, at which a level starts.
const THRESHOLD_SIZE: u64 = 4;

/// Reads a mesh whose own chunk has just been entered.
pub(super) fn read(mut chunks: Chunks<'_, '_>, dialect: Dialect) -> Step<Mesh> {
    let claims_more = chunks.claimed_length > chunks.left();
    // The older formats say here whether the mesh is animated.
    let has_shadow_buffers = chunks.u8()? == 2 && chunks.format == Format::Of2_1Legacy;
    let mut reader = Reader {
        length_field: chunks.length_field,
        chunks,
        dialect,
        passes: 1 + usize::from(has_shadow_buffers),
        mesh: Mesh::default(),
        vertex_counts: vec![0],
        shared_weights: Weights::default(),
        has_bounds: false,
    };
    // OGRE stops, without a word, at the end of the file or at a chunk that it does not know.
    // The bounds come after the names, so a mesh that has them has lost none of those.
    while let Some(id) = reader.chunks.enter()? {
        if !reader.part(id)? {
            reader.mesh.flaws.stops_early = !reader.has_bounds;
            return Ok(reader.finish());
        }
    }
    let ends_badly = !reader.has_bounds || reader.chunks.left() > 0;
    if claims_more && ends_badly { Err(MeshFault::Cut) } else { Ok(reader.finish()) }
}

pub(super) fn skip_submesh_names(chunks: &mut Chunks<'_, '_>) -> Step {
    while chunks.accept(SUBMESH_NAME)? {
        let (_index, _name) = (chunks.u16()?, chunks.name()?);
    }
    Ok(())
}

struct Reader<'s, 'a> {
    chunks: Chunks<'s, 'a>,
    dialect: Dialect,
    /// Ogre-Next can keep a second copy of all the geometry, for shadows.
    passes: usize,
    mesh: Mesh,
    /// Of the shared vertices, and then of each submesh.
    vertex_counts: Vec<u64>,
    shared_weights: Weights,
    has_bounds: bool,
    /// Where the chunk of the whole mesh states its length.
    length_field: u64,
}

impl Reader<'_, '_> {
    fn finish(mut self) -> Mesh {
        self.shared_weights.add_to(&mut self.mesh.flaws.weights, self.vertex_counts[0]);
        Mesh { coordinates: self.chunks.coordinates, ..self.mesh }
    }

    /// Returns whether the id is that of a part of a mesh.
    fn part(&mut self, id: u16) -> Step<bool> {
        let chunks = &mut self.chunks;
        match id {
            VERTICES => self.vertex_counts[0] = chunks.skip_vertices(true, self.dialect)?,
            SUBMESH => self.submesh()?,
            SKELETON => self.mesh.skeleton = Some(chunks.name()?),
            SHARED_BONE => self.shared_weights.read(chunks)?,
            LEVELS if chunks.format >= Format::Of1_100 => self.mixed_levels()?,
            LEVELS => self.uniform_levels()?,
            BOUNDS => {
                chunks.skip(BOUNDS_SIZE)?;
                self.has_bounds = true;
            }
            SUBMESH_NAMES => skip_submesh_names(chunks)?,
            EDGE_LISTS => chunks.skip_edge_lists()?,
            POSES => chunks.skip_poses()?,
            ANIMATIONS => chunks.skip_animations(&self.vertex_counts)?,
            // This is the one chunk whose length OGRE trusts.
            EXTREMES => chunks.skip(chunks.claimed_length)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn submesh(&mut self) -> Step {
        let chunks = &mut self.chunks;
        let outer = [self.length_field, chunks.length_field];
        let site = |kind, chunks: &Chunks<'_, '_>, own: Option<u64>| {
            let ((left, length), chunk_lengths) = (chunks.last_name, outer.into_iter().chain(own));
            Site { kind, left, length, chunk_lengths: chunk_lengths.collect() }
        };
        add(&mut self.mesh.materials, chunks.name()?)?;
        chunks.coordinates.start_submesh();
        self.mesh.sites.push(site(Named::Material, chunks, None));
        let uses_shared_vertices = chunks.flag()?;
        (0..self.passes).try_for_each(|_| chunks.skip_indices())?;
        let mut vertex_count = None;
        for _ in (0..self.passes).filter(|_| !uses_shared_vertices) {
            chunks.expect(VERTICES, "the vertices of a submesh")?;
            vertex_count.get_or_insert(chunks.skip_vertices(false, self.dialect)?);
        }
        let (vertex_count, mut weights) = (vertex_count.unwrap_or(0), Weights::default());
        self.vertex_counts.push(vertex_count);
        loop {
            if chunks.accept(OPERATION)? {
                chunks.skip(2)?;
            } else if chunks.accept(SUBMESH_BONE)? {
                if uses_shared_vertices {
                    return Err(MeshFault::damaged("a submesh has weights, but no vertices"));
                }
                weights.read(chunks)?;
            } else if chunks.accept(TEXTURE_ALIAS)? {
                self.mesh.add_alias(chunks.name()?, chunks.name()?)?;
                self.mesh.sites.push(site(Named::Texture, chunks, Some(chunks.length_field)));
            } else {
                weights.add_to(&mut self.mesh.flaws.weights, vertex_count);
                return Ok(());
            }
        }
    }

    /// In the newest format, each level of detail is manual or generated by itself.
    fn mixed_levels(&mut self) -> Step {
        let chunks = &mut self.chunks;
        let _strategy = chunks.name()?;
        for _ in 0..self.passes * usize::from(chunks.u16()?.saturating_sub(1)) {
            if chunks.accept(MANUAL_LEVEL)? {
                chunks.skip(THRESHOLD_SIZE)?;
                add(&mut self.mesh.lod_meshes, chunks.name()?)?;
                continue;
            }
            chunks.expect(GENERATED_LEVEL, "a level of detail")?;
            chunks.skip(THRESHOLD_SIZE)?;
            for _ in &self.mesh.materials {
                chunks.skip_shareable_indices()?;
            }
        }
        Ok(())
    }

    fn uniform_levels(&mut self) -> Step {
        let chunks = &mut self.chunks;
        if chunks.format >= Format::Of1_41 {
            let _strategy = chunks.name()?;
        }
        let (count, are_manual) = (chunks.u16()?, chunks.flag()?);
        for _ in 1..count {
            chunks.expect(LEVEL, "a level of detail")?;
            chunks.skip(THRESHOLD_SIZE)?;
            if are_manual {
                chunks.expect(MANUAL_LEVEL, "the name of a level of detail")?;
                add(&mut self.mesh.lod_meshes, chunks.name()?)?;
                continue;
            }
            for _ in &self.mesh.materials {
                chunks.expect(GENERATED_LEVEL, "the indices of a level of detail")?;
                chunks.skip_indices()?;
            }
        }
        Ok(())
    }
}
