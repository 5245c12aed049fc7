//! The parts of a `.mesh` that hold names.

use super::chunks::{Chunks, Format, Step};
use super::contents::{Mesh, MeshFault, NameKind, Site, add};
use crate::Dialect;
use crate::loader::{FileRules, Stream};

const MESH: u16 = 0x3000;
const SUBMESH: u16 = 0x4000;
const OPERATION: u16 = 0x4010;
const SUBMESH_BONE: u16 = 0x4100;
const TEXTURE_ALIAS: u16 = 0x4200;
const VERTICES: u16 = 0x5000;
const SKELETON: u16 = 0x6000;
const SHARED_BONE: u16 = 0x7000;
const LEVELS: u16 = 0x8000;
const LEVEL: u16 = 0x8100;
const MANUAL_LEVEL: u16 = 0x8110;
const GENERATED_LEVEL: u16 = 0x8120;
const BOUNDS: u16 = 0x9000;
const SUBMESH_NAMES: u16 = 0xa000;
const SUBMESH_NAME: u16 = 0xa100;
const EDGE_LISTS: u16 = 0xb000;
const POSES: u16 = 0xc000;
const ANIMATIONS: u16 = 0xd000;
const EXTREMES: u16 = 0xe000;

/// A vertex, a bone and a weight.
const BONE_ASSIGNMENT_SIZE: u64 = 10;
/// Two corners and a radius.
const BOUNDS_SIZE: u64 = 28;
/// The distance, or the like, at which a level starts.
const THRESHOLD_SIZE: u64 = 4;

pub(super) fn read(stream: &mut Stream<'_>, rules: FileRules) -> Result<Mesh, MeshFault> {
    let mut chunks = Chunks::open(stream, rules.encoding)?;
    chunks.expect(MESH, "the chunk of the mesh itself")?;
    let claims_more = chunks.claimed_length > chunks.left();
    let _is_animated = chunks.flag()?;
    let mut reader = Reader {
        length_field: chunks.length_field,
        chunks,
        dialect: rules.dialect,
        mesh: Mesh::default(),
        vertex_counts: vec![0],
        has_bounds: false,
    };
    // OGRE stops, without a word, at the end of the file or at a chunk that it does not know.
    // The bounds come after the names, so a mesh that has them has lost none of those.
    while let Some(id) = reader.chunks.enter()? {
        if !reader.part(id)? {
            let fault = MeshFault::damaged("it has a chunk of no known kind");
            return if reader.has_bounds { Ok(reader.mesh) } else { Err(fault) };
        }
    }
    let ends_badly = !reader.has_bounds || reader.chunks.left() > 0;
    if claims_more && ends_badly { Err(MeshFault::Cut) } else { Ok(reader.mesh) }
}

struct Reader<'s, 'a> {
    chunks: Chunks<'s, 'a>,
    dialect: Dialect,
    mesh: Mesh,
    /// Of the shared vertices, and then of each submesh.
    vertex_counts: Vec<u64>,
    has_bounds: bool,
    /// Where the chunk of the whole mesh states its length.
    length_field: u64,
}

impl Reader<'_, '_> {
    /// Returns whether the id is that of a part of a mesh.
    fn part(&mut self, id: u16) -> Step<bool> {
        let chunks = &mut self.chunks;
        match id {
            VERTICES => self.vertex_counts[0] = chunks.skip_vertices(true, self.dialect)?,
            SUBMESH => self.submesh()?,
            SKELETON => self.mesh.skeleton = Some(chunks.name()?),
            SHARED_BONE => chunks.skip(BONE_ASSIGNMENT_SIZE)?,
            LEVELS if chunks.format == Format::Of1_100 => self.mixed_levels()?,
            LEVELS => self.uniform_levels()?,
            BOUNDS => {
                chunks.skip(BOUNDS_SIZE)?;
                self.has_bounds = true;
            }
            SUBMESH_NAMES => {
                while chunks.accept(SUBMESH_NAME)? {
                    let (_index, _name) = (chunks.u16()?, chunks.name()?);
                }
            }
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
        self.mesh.sites.push(site(NameKind::Material, chunks, None));
        let uses_shared_vertices = chunks.flag()?;
        chunks.skip_indices()?;
        self.vertex_counts.push(if uses_shared_vertices {
            0
        } else {
            chunks.expect(VERTICES, "the vertices of a submesh")?;
            chunks.skip_vertices(false, self.dialect)?
        });
        loop {
            if chunks.accept(OPERATION)? {
                chunks.skip(2)?;
            } else if chunks.accept(SUBMESH_BONE)? {
                chunks.skip(BONE_ASSIGNMENT_SIZE)?;
            } else if chunks.accept(TEXTURE_ALIAS)? {
                self.mesh.add_alias(chunks.name()?, chunks.name()?)?;
                self.mesh.sites.push(site(NameKind::Texture, chunks, Some(chunks.length_field)));
            } else {
                return Ok(());
            }
        }
    }

    /// In the newest format, each level of detail is manual or generated by itself.
    fn mixed_levels(&mut self) -> Step {
        let chunks = &mut self.chunks;
        let _strategy = chunks.name()?;
        for _ in 1..chunks.u16()? {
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
