//! The tags of a `.mesh.xml` or a `.skeleton.xml`, and the names in them.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::contents::{MAX_NAME_LENGTH, Mesh, MeshFault, Named, NewName, add};
use super::elements::UV;
use crate::compiler::loader::Stream;
use crate::formats::Placeholder;
use crate::formats::xml::{range_of, unescaped};
use crate::{Edits, Encoding, Source};

/// The maximum size of one tag, text or comment. The parser holds each of them in memory whole.
const MAX_EVENT_SIZE: u64 = 16 << 20;

/// The maximum nesting of elements. A real mesh nests six deep, and the parser keeps the name of
/// each open element.
const MAX_DEPTH: usize = 16;

pub(super) fn read(stream: &mut Stream<'_>, encoding: Encoding) -> Result<Mesh, MeshFault> {
    read_with(stream, encoding, |_, _, _| Ok(()))
}

/// Reads the names in a mesh, and also calls `take` with each tag, its depth and its section. A
/// section is a child of the root, such as `submeshes`.
pub(super) fn read_with(
    stream: &mut Stream<'_>,
    encoding: Encoding,
    mut take: impl FnMut(&BytesStart<'_>, usize, &str) -> Result<(), MeshFault>,
) -> Result<Mesh, MeshFault> {
    let (mut mesh, mut section) = (Mesh::default(), String::new());
    for_each_tag(stream, encoding, "mesh", |tag, depth| {
        if depth == 1 {
            tag.name().0.clone_into(&mut section);
        }
        // A `<submesh>` in `<submeshnames>` only gives a name to an earlier submesh.
        if section != "submeshnames" {
            take_names(tag, &mut mesh)?;
        }
        take(tag, depth, &section)
    })?;
    Ok(mesh)
}

pub(super) fn linked_skeletons(
    stream: &mut Stream<'_>,
    encoding: Encoding,
) -> Result<Vec<String>, MeshFault> {
    let mut links = Vec::new();
    let take = |tag: &BytesStart<'_>, _| match tag.name().0 {
        "animationlink" => add(&mut links, attribute(tag, "skeletonName")?),
        _ => Ok(()),
    };
    for_each_tag(stream, encoding, "skeleton", take).map(|()| links)
}

/// Calls `take` with each tag and its depth. Fails if the root element is not called `root`.
pub(super) fn for_each_tag(
    stream: &mut Stream<'_>,
    encoding: Encoding,
    root: &str,
    mut take: impl FnMut(&BytesStart<'_>, usize) -> Result<(), MeshFault>,
) -> Result<(), MeshFault> {
    if let Some(placeholder) = Placeholder::of(stream.reader().fill_buf()?) {
        return Err(MeshFault::Placeholder(placeholder));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    let text = decoder.encoding(Some(encoding.codec())).bom_override(true).build(stream.reader());
    let mut parser = Reader::from_reader(BufReader::new(text).take(0));
    let (mut piece, mut depth) = (Vec::new(), 0);
    loop {
        piece.clear();
        parser.get_mut().set_limit(MAX_EVENT_SIZE);
        match parser.read_event_into(&mut piece).map_err(MeshFault::damaged)? {
            Event::Start(tag) | Event::Empty(tag) if depth == 0 && !is_called(&tag, root) => {
                return Err(MeshFault::OtherFormat);
            }
            Event::Start(_) if depth == MAX_DEPTH => {
                return Err(MeshFault::damaged("its elements are nested too deeply"));
            }
            Event::Start(tag) => {
                take(&tag, depth)?;
                depth += 1;
            }
            Event::Empty(_) if depth == 0 => return Ok(()),
            Event::Empty(tag) => take(&tag, depth)?,
            Event::End(_) if depth <= 1 => return Ok(()),
            Event::End(_) => depth -= 1,
            Event::Eof if depth == 0 => return Err(MeshFault::OtherFormat),
            Event::Eof => return Err(MeshFault::Truncated),
            _ => {}
        }
    }
}

fn is_called(tag: &BytesStart<'_>, name: &str) -> bool {
    tag.name().0 == name
}

fn take_names(tag: &BytesStart<'_>, mesh: &mut Mesh) -> Result<(), MeshFault> {
    match tag.name().0 {
        "submesh" => {
            add(&mut mesh.materials, attribute(tag, "material")?)?;
            mesh.coordinates.start_submesh();
        }
        "sharedgeometry" => mesh.coordinates.start_vertices(true),
        "geometry" => mesh.coordinates.start_vertices(false),
        "texcoord" => mesh.coordinates.element(UV),
        "texture" => mesh.add_alias(attribute(tag, "alias")?, attribute(tag, "name")?)?,
        "skeletonlink" => mesh.skeleton = Some(attribute(tag, "name")?),
        "lodmanual" => add(&mut mesh.lod_meshes, attribute(tag, "meshname")?)?,
        _ => {}
    }
    Ok(())
}

/// Returns an attribute's value, or an empty string if the tag does not have it.
pub(super) fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<String, MeshFault> {
    let Some(attribute) = tag.try_get_attribute(name).map_err(MeshFault::damaged)? else {
        return Ok(String::new());
    };
    if attribute.value.len() > MAX_NAME_LENGTH {
        return Err(MeshFault::damaged("a name is too long"));
    }
    Ok(unescaped(&attribute.value))
}

pub(super) fn rename(
    source: &Source,
    kind: Named,
    new_name: NewName<'_>,
) -> Result<Vec<u8>, String> {
    let (element, name) = match kind {
        Named::Material => ("submesh", "material"),
        Named::Texture => ("texture", "name"),
    };
    let (mut parser, mut edits) = (Reader::from_str(source.text()), Edits::new(source));
    loop {
        let tag = match parser.read_event().map_err(|error| error.to_string())? {
            Event::Start(tag) | Event::Empty(tag) if is_called(&tag, element) => tag,
            Event::Eof => return edits.apply().map_err(|error| error.to_string()),
            _ => continue,
        };
        if let Some(new) = attribute(&tag, name).ok().and_then(|old| new_name(&old))
            && let Some(range) = range_of(&tag, name, source.text())
        {
            edits.replace(range, quick_xml::escape::escape(new));
        }
    }
}
