//! Gives the materials and textures in a mesh other names, and keeps every other byte.

use super::contents::{LONGEST_NAME, Named, NewName, Site};
use crate::Encoding;
use crate::compiler::loader::File;

/// The mesh's new bytes, or why there can be none.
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
    let sites = mesh.sites.iter().filter(|site| site.kind == kind);
    splice(bytes.into_owned(), sites, file.rules().encoding, new_name)
        .ok_or_else(|| "a mesh cannot hold the new name".to_owned())
}

fn splice<'a>(
    mut old: Vec<u8>,
    sites: impl Iterator<Item = &'a Site>,
    encoding: Encoding,
    new_name: NewName<'_>,
) -> Option<Vec<u8>> {
    let (size, is_big_endian) = (old.len(), old.starts_with(&[0x10]));
    let offset = |left: u64| size.checked_sub(left.try_into().ok()?);
    let mut replacements = Vec::new();
    for site in sites {
        let start = offset(site.left)?;
        let range = start..start + site.length;
        let Some(name) = new_name(&encoding.decode_name(old.get(range.clone())?)) else { continue };
        let name = encoding.without_utf16().encode(&name).filter(|it| it.len() < LONGEST_NAME)?;
        for &left in &site.chunk_lengths {
            let field = old.get_mut(offset(left)?..)?.first_chunk_mut()?;
            let grow = |length: u32| {
                length.wrapping_add(name.len() as u32).wrapping_sub(site.length as u32)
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
