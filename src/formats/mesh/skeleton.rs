//! The skeletons from which a `.skeleton` takes animations.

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
        let mut links = Vec::new();
        while let Some(id) = chunks.enter()? {
            if let BONE | ANIMATION | ANIMATION_BASE | LINK = id {
                let name = chunks.name()?;
                (id == LINK).then(|| add(&mut links, name)).transpose()?;
            }
            // Only its stated length shows whether a bone or a keyframe has a scale.
            let with_scale = |size| if chunks.claimed_length > size { size + SCALE } else { size };
            chunks.skip(match id {
                BONE => with_scale(2 + PLACEMENT),
                KEYFRAME => with_scale(4 + PLACEMENT),
                BLEND_MODE | TRACK => 2,
                PARENT | ANIMATION | ANIMATION_BASE | LINK => 4,
                _ => 0,
            })?;
        }
        Ok(links)
    })?
}
