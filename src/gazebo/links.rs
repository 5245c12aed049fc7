//! Gives a material to the visuals of a URDF robot that have none. Classic draws them white, but
//! gz-sim draws them as a dark metal.

use foldhash::HashSet;

use super::document::Document;
use super::edits::{New, XmlEdits};
use super::uses::Shape;
use super::xml::Element;

/// The material to add. It is a URDF material, so that a `<gazebo reference>` in another file can
/// still override it.
const WHITE: &str = r#"<material name="classic_white"><color rgba="1 1 1 1"/></material>"#;

/// Makes each visual without a material white, and returns the number of such visuals.
pub(super) fn whiten(document: &Document, edits: &mut XmlEdits) -> usize {
    let gives_material =
        |gazebo: &Element<'_>| gazebo.child("material").or(gazebo.child("visual")).is_some();
    let extensions = document.drawn("gazebo").filter(gives_material);
    let styled: HashSet<_> =
        extensions.filter_map(|extension| extension.attribute_text("reference")).collect();
    let links = document.drawn("link").filter(|link| document.is_robot() && !link.is_in("gazebo"));
    let unstyled = links.filter(|link| !styled.contains(link.attribute_text("name").unwrap_or("")));
    let visuals = unstyled.flat_map(|link| link.children("visual"));
    let bare = visuals.filter(|&visual| document.lacks_material(visual));
    let shapes = bare.filter_map(|visual| visual.child("geometry"));
    let shapes: Vec<_> = shapes.filter(|&shape| Shape::of(shape).is_white_by_default()).collect();
    for &shape in &shapes {
        edits.insert_after(shape, &[New::Verbatim(WHITE.to_owned())]);
    }
    shapes.len()
}
