//! Reads the chunks of a binary `.mesh`, in file order.

use super::chunks::{Chunks, Format, MeshResult};
use super::contents::{Mesh, MeshFault, NameLocation, Named, add};
use super::data::{Geometry, Submesh, Topology, Vertices, lost};
use super::weights::Weights;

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

/// The size of the bounds, which are two corners and a radius.
pub(super) const BOUNDS_SIZE: u64 = 28;
/// The size of the value, such as a distance, at which a level of detail starts.
const THRESHOLD_SIZE: u64 = 4;

/// Reads a mesh. The caller has just entered its top-level chunk.
pub(super) fn read(mut chunks: Chunks<'_, '_>) -> MeshResult<Mesh> {
    let claims_more = chunks.claimed_length > chunks.left();
    // The older formats say here whether the mesh is animated.
    let has_shadow_buffers = chunks.u8()? == 2 && chunks.format == Format::Of2_1Legacy;
    let mut reader = Reader {
        length_field: chunks.length_field,
        chunks,
        passes: 1 + usize::from(has_shadow_buffers),
        mesh: Mesh::default(),
        vertex_counts: vec![0],
        shared_weights: Weights::default(),
        has_bounds: false,
    };
    reader.mesh.geometry.vertex_sets.push(Vertices::default());
    // OGRE stops silently at the end of the file or at an unknown chunk. The bounds come after the
    // names, so if we have read the bounds, no name is missing.
    while let Some(id) = reader.chunks.enter()? {
        if !reader.part(id)? {
            reader.mesh.flaws.stops_early = !reader.has_bounds;
            return Ok(reader.finish());
        }
    }
    let ends_badly = !reader.has_bounds || reader.chunks.left() > 0;
    if claims_more && ends_badly { Err(MeshFault::Truncated) } else { Ok(reader.finish()) }
}

pub(super) fn name_submeshes(chunks: &mut Chunks<'_, '_>, geometry: &mut Geometry) -> MeshResult {
    while chunks.accept(SUBMESH_NAME)? {
        geometry.name_submesh(chunks.u16()?.into(), chunks.name()?);
    }
    Ok(())
}

struct Reader<'s, 'a> {
    chunks: Chunks<'s, 'a>,
    /// The number of copies of the geometry. Ogre-Next can store a second copy for shadows.
    passes: usize,
    mesh: Mesh,
    /// The number of shared vertices, followed by the number of each submesh's own vertices.
    vertex_counts: Vec<u64>,
    shared_weights: Weights,
    has_bounds: bool,
    /// The position of the top-level chunk's length field, counted from the end of the file.
    length_field: u64,
}

impl Reader<'_, '_> {
    fn finish(mut self) -> Mesh {
        self.shared_weights.add_to(&mut self.mesh.flaws.weights, self.vertex_counts[0]);
        Mesh { coordinates: self.chunks.coordinates, ..self.mesh }
    }

    /// Reads the body of a chunk. Returns `false` if `id` is not a known part of a mesh.
    fn part(&mut self, id: u16) -> MeshResult<bool> {
        let (chunks, geometry) = (&mut self.chunks, &mut self.mesh.geometry);
        match id {
            VERTICES => {
                let (count, vertices) = chunks.vertices(true, geometry)?;
                let weights = std::mem::take(&mut geometry.vertex_sets[0].weights);
                geometry.vertex_sets[0] = Vertices { weights, ..vertices };
                self.vertex_counts[0] = count;
            }
            SUBMESH => self.submesh()?,
            SKELETON => self.mesh.skeleton = Some(chunks.name()?),
            SHARED_BONE => self.shared_weights.read(chunks, &mut geometry.vertex_sets[0])?,
            LEVELS if chunks.format >= Format::Of1_100 => self.mixed_levels()?,
            LEVELS => self.uniform_levels()?,
            BOUNDS => {
                chunks.skip(BOUNDS_SIZE)?;
                self.has_bounds = true;
            }
            SUBMESH_NAMES => name_submeshes(chunks, geometry)?,
            EDGE_LISTS => chunks.skip_edge_lists()?,
            POSES => chunks.poses(&mut geometry.poses)?,
            ANIMATIONS => chunks.animations(&self.vertex_counts, &mut geometry.animations)?,
            // This is the only chunk whose stated length OGRE trusts.
            EXTREMES => chunks.skip(chunks.claimed_length)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn submesh(&mut self) -> MeshResult {
        let chunks = &mut self.chunks;
        let outer = [self.length_field, chunks.length_field];
        let location = |kind, chunks: &Chunks<'_, '_>, own: Option<u64>| {
            let ((left, length), chunk_lengths) = (chunks.last_name, outer.into_iter().chain(own));
            NameLocation { kind, left, length, chunk_lengths: chunk_lengths.collect() }
        };
        add(&mut self.mesh.materials, chunks.name()?)?;
        chunks.coordinates.start_submesh();
        self.mesh.name_locations.push(location(Named::Material, chunks, None));
        let uses_shared_vertices = chunks.flag()?;
        let vertex_set = if uses_shared_vertices { 0 } else { self.vertex_counts.len() };
        let mut submesh = Submesh { vertex_set, indices: chunks.indices()?, ..Submesh::default() };
        (1..self.passes).try_for_each(|_| chunks.indices().map(drop))?;
        let mut own_vertices = None;
        for _ in (0..self.passes).filter(|_| !uses_shared_vertices) {
            chunks.expect(VERTICES, "the vertices of a submesh")?;
            own_vertices.get_or_insert(chunks.vertices(false, &mut self.mesh.geometry)?);
        }
        let (vertex_count, mut vertices) = own_vertices.unwrap_or_default();
        let mut weights = Weights::default();
        self.vertex_counts.push(vertex_count);
        loop {
            if chunks.accept(OPERATION)? {
                submesh.topology = Topology::from_id(chunks.u16()?);
            } else if chunks.accept(SUBMESH_BONE)? {
                if uses_shared_vertices {
                    return Err(MeshFault::damaged("a submesh has weights, but no vertices"));
                }
                weights.read(chunks, &mut vertices)?;
            } else if chunks.accept(TEXTURE_ALIAS)? {
                self.mesh.add_alias(chunks.name()?, chunks.name()?)?;
                self.mesh.name_locations.push(location(
                    Named::Texture,
                    chunks,
                    Some(chunks.length_field),
                ));
            } else {
                weights.add_to(&mut self.mesh.flaws.weights, vertex_count);
                chunks.keep(&mut self.mesh.geometry.submeshes, submesh);
                chunks.keep(&mut self.mesh.geometry.vertex_sets, vertices);
                return Ok(());
            }
        }
    }

    /// Reads the levels of detail in the newest format, which can mix manual and generated levels.
    fn mixed_levels(&mut self) -> MeshResult {
        let chunks = &mut self.chunks;
        let _strategy = chunks.name()?;
        for _ in 0..self.passes * usize::from(chunks.u16()?.saturating_sub(1)) {
            self.mesh.geometry.lose(lost::LEVELS);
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

    fn uniform_levels(&mut self) -> MeshResult {
        let chunks = &mut self.chunks;
        if chunks.format >= Format::Of1_41 {
            let _strategy = chunks.name()?;
        }
        let (count, are_manual) = (chunks.u16()?, chunks.flag()?);
        for _ in 1..count {
            self.mesh.geometry.lose(lost::LEVELS);
            chunks.expect(LEVEL, "a level of detail")?;
            chunks.skip(THRESHOLD_SIZE)?;
            if are_manual {
                chunks.expect(MANUAL_LEVEL, "the name of a level of detail")?;
                add(&mut self.mesh.lod_meshes, chunks.name()?)?;
                continue;
            }
            for _ in &self.mesh.materials {
                chunks.expect(GENERATED_LEVEL, "the indices of a level of detail")?;
                chunks.indices()?;
            }
        }
        Ok(())
    }
}
