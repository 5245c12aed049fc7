//! Whether OGRE takes a `.skeleton`, and the skeletons from which that takes animations.

use super::bones::Bones;
use super::chunks::Chunks;
use super::contents::{MeshFault, add};
use crate::compiler::loader::File;

const BLEND_MODE: u16 = 0x1010;
const BONE: u16 = 0x2000;
const PARENT: u16 = 0x3000;
const ANIMATION: u16 = 0x4000;
const ANIMATION_BASE: u16 = 0x4010;
const TRACK: u16 = 0x4100;
const KEYFRAME: u16 = 0x4110;
const LINK: u16 = 0x5000;

/// The bytes of a position and a rotation.
const PLACEMENT: u64 = 28;
const SCALE: u64 = 12;
const HANDLE: u64 = 2;
const FLOAT: u64 = 4;

pub(crate) fn linked_skeletons(file: File<'_>) -> Result<Vec<String>, MeshFault> {
    #[cfg(feature = "mesh-xml")]
    if super::is_xml(&file.entry.path) {
        return file
            .stream(|stream| super::xml::linked_skeletons(stream, file.rules().encoding))?;
    }
    file.stream(|stream| {
        let (mut chunks, version) = Chunks::open_any(stream, file.rules().encoding)?;
        if !["[Serializer_v1.10]", "[Serializer_v1.80]"].contains(&&*version) {
            return Err(MeshFault::OtherVersion(version));
        }
        let (mut links, mut bones) = (Vec::new(), Bones::default());
        while let Some(id) = chunks.enter()? {
            // Only its stated length shows whether a bone or a keyframe has a scale.
            let length = chunks.claimed_length;
            let scale_after = |size| if length > size { SCALE } else { 0 };
            match id {
                BONE => bones.add(chunks.name()?, chunks.u16()?, file.rules().dialect)?,
                PARENT => bones.join(chunks.u16()?, chunks.u16()?)?,
                ANIMATION => bones.add_animation(&chunks.name()?)?,
                ANIMATION_BASE => drop(chunks.name()?),
                TRACK => bones.add_track(chunks.u16()?)?,
                LINK => add(&mut links, chunks.name()?)?,
                _ => {}
            }
            chunks.skip(match id {
                BONE => PLACEMENT + scale_after(HANDLE + PLACEMENT),
                KEYFRAME => FLOAT + PLACEMENT + scale_after(FLOAT + PLACEMENT),
                BLEND_MODE => 2,
                ANIMATION | ANIMATION_BASE | LINK => FLOAT,
                _ => 0,
            })?;
        }
        Ok(links)
    })?
}
