//! The ways in which a name can be written in a project's files.
//!
//! The escapes are implemented here because the crates that could write them are optional
//! dependencies, and the search must work without them.

use super::graph::AXIS_SUFFIXES;
use crate::Encoding;
use crate::base::sorting::sorted_unique;
use crate::compiler::loader::Catalogue;
use crate::compiler::model::material::FACE_SUFFIXES;
use crate::formats::mesh::is_mesh;

/// Returns the name itself, its escaped forms in XML, JSON and URLs, and the way that it reads in a
/// file that was saved in Latin-1.
pub(super) fn of_name(name: &str, encoding: Encoding) -> Vec<String> {
    let escaping = |escape: fn(char) -> Option<String>| -> String {
        name.chars()
            .map(|character| escape(character).unwrap_or_else(|| character.to_string()))
            .collect()
    };
    let in_json = escaping(json_escape);
    let (in_latin1, _, _) = encoding_rs::WINDOWS_1252.encode(name);
    sorted_unique([
        name.to_owned(),
        escaping(xml_escape),
        escaping(url_escape),
        name.replace('/', "\\/"),
        in_json.replace('/', "\\/"),
        in_json,
        encoding.decode_name(&in_latin1).into_owned(),
    ])
}

fn xml_escape(character: char) -> Option<String> {
    let entities = [('&', "amp"), ('<', "lt"), ('>', "gt"), ('"', "quot"), ('\'', "apos")];
    entities.iter().find(|(known, _)| *known == character).map(|(_, name)| format!("&{name};"))
}

fn json_escape(character: char) -> Option<String> {
    let mut units = [0; 2];
    let units = character.encode_utf16(&mut units).iter();
    (!character.is_ascii()).then(|| units.map(|unit| format!("\\u{unit:04x}")).collect())
}

fn url_escape(character: char) -> Option<String> {
    let is_plain = character.is_ascii_alphanumeric() || "-._~/".contains(character);
    (!is_plain).then(|| character.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect())
}

/// Returns the shorter names for a mesh's file: `a.mesh` and `a` for `a.mesh.xml`, and `a` for
/// `a.mesh`.
pub(super) fn names_of_mesh(name: &str) -> impl Iterator<Item = &str> {
    let names = std::iter::successors(Some(name), |&longer| {
        longer.rsplit_once('.').filter(|_| is_mesh(longer)).map(|(stem, _)| stem)
    });
    names.skip(1)
}

/// Returns the name of the cube map or the animation of which this file may be a face or a frame.
pub(super) fn name_of_whole(name: &str, files: &Catalogue) -> Option<String> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let of_frame = stem.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
    let of_face =
        FACE_SUFFIXES.iter().chain(&AXIS_SUFFIXES).find_map(|suffix| stem.strip_suffix(suffix));
    let whole =
        of_frame.map(|(whole, _)| whole).or(of_face).map(|stem| format!("{stem}.{extension}"));
    // If a file has that exact name, then the name refers to that file instead.
    whole.filter(|whole| files.files_named(whole).next().is_none())
}
