//! The bones, animations and links of a `.skeleton`.

use super::bones::Bones;
use super::chunks::{Chunks, MeshResult, Wanted};
use super::contents::{MeshFault, add};
use super::data::{Skeleton, Transform};
use crate::compiler::loader::File;

const BLEND_MODE: u16 = 0x1010;
const BONE: u16 = 0x2000;
const PARENT: u16 = 0x3000;
const ANIMATION: u16 = 0x4000;
const ANIMATION_BASE: u16 = 0x4010;
const TRACK: u16 = 0x4100;
const KEYFRAME: u16 = 0x4110;
const LINK: u16 = 0x5000;

/// The size of a position and a rotation.
const PLACEMENT_SIZE: u64 = 28;
const SCALE_SIZE: u64 = 12;
const HANDLE_SIZE: u64 = 2;
const FLOAT_SIZE: u64 = 4;

pub(crate) fn linked_skeletons(file: File<'_>) -> Result<Vec<String>, MeshFault> {
    #[cfg(feature = "mesh-xml")]
    if super::is_xml(&file.entry.path) {
        return file
            .stream(|stream| super::xml::linked_skeletons(stream, file.rules().encoding))?;
    }
    let links = read_binary(file, Wanted::Names)?.skeleton.links;
    Ok(links.into_iter().map(|(name, _)| name).collect())
}

pub(crate) fn read_skeleton(file: File<'_>) -> Result<Skeleton, MeshFault> {
    #[cfg(feature = "mesh-xml")]
    if super::is_xml(&file.entry.path) {
        return file.stream(|stream| super::xml_skeleton::read(stream, file.rules()))??.finish();
    }
    read_binary(file, Wanted::Everything)?.finish()
}

fn read_binary(file: File<'_>, wanted: Wanted) -> MeshResult<Bones> {
    file.stream(|stream| {
        let (mut chunks, version) = Chunks::open_any(stream, file.rules(), wanted)?;
        if !["[Serializer_v1.10]", "[Serializer_v1.80]"].contains(&&*version) {
            return Err(MeshFault::OtherVersion(version));
        }
        let mut bones = Bones::default();
        while let Some(id) = chunks.enter()? {
            match id {
                BLEND_MODE => chunks.skip(2)?,
                BONE => {
                    let bone = bones.add(chunks.name()?, chunks.u16()?, file.rules().dialect)?;
                    (bone.translation, bone.rotation) = (chunks.floats()?, chunks.floats()?);
                    bone.scale = scale_after(HANDLE_SIZE + PLACEMENT_SIZE, &mut chunks)?;
                }
                PARENT => bones.join(chunks.u16()?, chunks.u16()?)?,
                ANIMATION => bones.add_animation(chunks.name()?, chunks.f32()?)?,
                ANIMATION_BASE => bones.set_base(chunks.name()?, chunks.f32()?),
                TRACK => {
                    let track = bones.new_track(chunks.u16()?)?;
                    if let Some(tracks) = bones.tracks() {
                        chunks.keep(tracks, track);
                    }
                }
                // Keyframes make up nearly all of a skeleton, so we skip each one in a single step.
                KEYFRAME if wanted == Wanted::Names => {
                    let has_scale = chunks.claimed_length > FLOAT_SIZE + PLACEMENT_SIZE;
                    chunks.skip(
                        FLOAT_SIZE + PLACEMENT_SIZE + if has_scale { SCALE_SIZE } else { 0 },
                    )?;
                }
                KEYFRAME => {
                    let [time, x, y, z, w, translation @ ..] = chunks.floats::<8>()?;
                    let scale = scale_after(FLOAT_SIZE + PLACEMENT_SIZE, &mut chunks)?;
                    if let Some(keyframes) = bones.keyframes() {
                        keyframes
                            .push((time, Transform { translation, rotation: [x, y, z, w], scale }));
                    }
                }
                LINK => add(&mut bones.skeleton.links, (chunks.name()?, chunks.f32()?))?,
                _ => {}
            }
        }
        Ok(bones)
    })?
}

/// Reads the optional scale that follows the first `size` bytes of a bone or a keyframe. Only the
/// chunk's stated length shows whether it is there.
fn scale_after(size: u64, chunks: &mut Chunks<'_, '_>) -> MeshResult<[f32; 3]> {
    if chunks.claimed_length > size { chunks.floats() } else { Ok([1.0; 3]) }
}
