//! Renames the materials and textures in a mesh, and keeps every other byte.

use super::contents::{MAX_NAME_LENGTH, NameLocation, Named, NewName};
use crate::Encoding;
use crate::compiler::loader::File;

/// Returns the mesh's bytes with the names replaced, or the reason why that is not possible.
pub(crate) fn rename(
    file: File<'_>,
    kind: Named,
    new_name: NewName<'_>,
) -> Result<Vec<u8>, String> {
    let bytes = file.read().map_err(|error| error.to_string())?;
    #[cfg(feature = "mesh-xml")]
    if super::is_xml(&file.entry.path) {
        return super::xml::rename(&file.decode(bytes), kind, new_name);
    }
    let mesh = super::read(file).map_err(|fault| fault.to_string())?;
    let name_locations = mesh.name_locations.iter().filter(|location| location.kind == kind);
    splice(bytes.into_owned(), name_locations, file.rules().encoding, new_name)
        .ok_or_else(|| "the new name cannot be stored in a mesh".to_owned())
}

fn splice<'a>(
    mut old: Vec<u8>,
    name_locations: impl Iterator<Item = &'a NameLocation>,
    encoding: Encoding,
    new_name: NewName<'_>,
) -> Option<Vec<u8>> {
    let (size, is_big_endian) = (old.len(), old.starts_with(&[0x10]));
    let offset = |left: u64| size.checked_sub(left.try_into().ok()?);
    let mut replacements = Vec::new();
    for location in name_locations {
        let start = offset(location.left)?;
        let range = start..start + location.length;
        let Some(name) = new_name(&encoding.decode_name(old.get(range.clone())?)) else { continue };
        let name =
            encoding.without_utf16().encode(&name).filter(|bytes| bytes.len() < MAX_NAME_LENGTH)?;
        for &left in &location.chunk_lengths {
            let field = old.get_mut(offset(left)?..)?.first_chunk_mut()?;
            let grow = |length: u32| {
                length.wrapping_add(name.len() as u32).wrapping_sub(location.length as u32)
            };
            *field = match is_big_endian {
                true => grow(u32::from_be_bytes(*field)).to_be_bytes(),
                false => grow(u32::from_le_bytes(*field)).to_le_bytes(),
            };
        }
        replacements.push((range, name));
    }
    let (mut new, mut done) = (Vec::with_capacity(size), 0);
    for (range, name) in replacements {
        new.extend_from_slice(old.get(done..range.start)?);
        new.extend(name);
        done = range.end;
    }
    new.extend_from_slice(&old[done..]);
    Some(new)
}
