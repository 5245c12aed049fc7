//! Exports to Ogre-Next's `.material.json` format.

mod blocks;
mod conversion;
mod document;
mod kept;
mod writing;

use std::path::Path;

use foldhash::HashMap;

use self::blocks::Blocks;
use self::document::{Json, Object};
use super::Export;
use super::attachments::Attachments;
use super::losses::header_or_name;
use super::session::Session;
use crate::base::diagnostic::{Quoted, code};
use crate::compiler::model::next::Datablock;
use crate::{Compilation, Diagnostic};

/// Exports a `.material.json` file that is to be saved at `destination`.
///
/// In the dialect `next`, the file contains every datablock, from scripts and from JSON. In other
/// dialects, each material is reduced to its [surface](crate::surface), which becomes a `pbs` or
/// an `unlit` datablock. Images keep their names, and are not copied.
///
/// ```
/// let compiled = ogre_script::Compiler::default()
///     .compile_source("material Sky { technique { pass { lighting off } } }");
/// let export = ogre_script::export::datablocks(&compiled, "all.material.json");
/// assert!(String::from_utf8_lossy(export.bytes()).contains(r#""unlit": {"#));
/// ```
pub fn datablocks(compiled: &Compilation, destination: impl AsRef<Path>) -> Export {
    let mut session = Session::new(compiled, Attachments::beside(destination.as_ref()));
    let (mut blocks, mut sections) = (Blocks::default(), Sections::default());
    let mut write = |datablock: &Datablock| {
        let object = writing::datablock(datablock, &mut blocks);
        sections.add(datablock.type_name(), datablock.name(), &object.into());
    };
    if compiled.dialect().has_datablocks() {
        own_datablocks(&mut session).into_iter().for_each(write);
        kept::add(&mut session, &mut blocks, |section, name, json| {
            sections.add(section, name, json)
        });
        warn_of_dialect(&mut session);
    } else {
        for surface in session.surfaces() {
            let Some(material) = compiled.material(surface.name) else { continue };
            write(&conversion::convert(&mut session, material, surface));
        }
    }
    if let Some(first) = session.headers.first() {
        session.diagnostics.extend(blocks.limit_errors(first));
    }
    let mut root = blocks.into_sections();
    sections.objects.into_iter().for_each(|(name, section)| root.put(&name, section));
    let text = format!("{}\n", Json::from(root));
    // Ogre-Next compares names byte by byte, so they must keep the encoding that the meshes and
    // files use.
    let encoded = compiled.catalogue.rules.encoding.without_utf16().encode(&text);
    session.finish("Ogre-Next's JSON", encoded.unwrap_or_else(|| text.into_bytes()), None)
}

/// The sections of datablocks, in the order in which they are first needed.
#[derive(Default)]
struct Sections {
    objects: Vec<(String, Object)>,
    indices: HashMap<String, usize>,
}

impl Sections {
    /// Adds an object to a section. The object is stored as text, which is smaller than its tree.
    fn add(&mut self, section: &str, name: &str, json: &Json) {
        let index = *self.indices.entry(section.to_owned()).or_insert_with(|| {
            self.objects.push((section.to_owned(), Object::default()));
            self.objects.len() - 1
        });
        self.objects[index].1.put(name, json.printed_at_depth(2));
    }
}

/// Returns the datablocks that Ogre-Next keeps, which are the first of each name. Also counts them
/// as written, and records the settings that they lose.
fn own_datablocks<'a>(session: &mut Session<'a>) -> Vec<&'a Datablock> {
    let compiled = session.compiled;
    let is_first = |datablock: &&Datablock| {
        compiled.datablock(datablock.name()).is_some_and(|first| first.span() == datablock.span())
    };
    let datablocks = Vec::from_iter(compiled.datablocks().filter(is_first));
    for datablock in &datablocks {
        let header = header_or_name(datablock.span(), datablock.name());
        for unknown in datablock.unknown() {
            let setting = format!("the unknown setting {}", Quoted(unknown.keyword()));
            session.losses.add(datablock.name(), &header, setting);
        }
        if datablock.pbs().is_some_and(writing::loses_grayscale) {
            let setting = "`diffuse_map_grayscale` without an image".to_owned();
            session.losses.add(datablock.name(), &header, setting);
        }
        session.headers.push(header);
    }
    datablocks
}

/// Warns if there are materials but no datablock. The option `dialect` describes the input, but
/// here users easily mistake it for the dialect of the output.
fn warn_of_dialect(session: &mut Session<'_>) {
    if let Some(material) =
        session.compiled.materials().next().filter(|_| session.headers.is_empty())
    {
        let message = "there are no datablocks to export, and Ogre-Next's low-level materials are \
            not converted";
        let help = "if these materials are for OGRE 1.x, set the version with the option `dialect`";
        let header = header_or_name(material.span(), material.name());
        session
            .diagnostics
            .push(Diagnostic::new(code::LOST_SETTING, header, message).with_help(help));
    }
}
