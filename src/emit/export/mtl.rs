//! Exports to Wavefront MTL, with the common extensions `Ke`, `Pr`, `Pm` and `norm`.

use std::path::Path;

use super::Export;
use super::attachments::Attachments;
use super::number::{fraction, rgb_text, tidy};
use super::session::{Place, Session};
use crate::compiler::model::{AddressMode, Filtering};
use crate::inspect::surface::{BLACK, Coverage, Map, Placement, Surface};
use crate::{Compilation, Encoding};

/// The largest `Ns` that the format's specification allows.
const MAX_SHININESS: f32 = 1000.0;

/// Exports every material to a Wavefront material library, which is to be saved at `destination`.
///
/// Images are named relative to `destination`. Those that are not PNG or JPEG files on disk become
/// [attachments](Export::attachments) beside it. The [module](crate::export) has an example.
pub fn mtl(compiled: &Compilation, destination: impl AsRef<Path>) -> Export {
    let mut session = Session::new(compiled, Attachments::beside(destination.as_ref()));
    let blocks: Vec<_> = session.surfaces().map(|surface| block(&mut session, &surface)).collect();
    // MTL has no encoding, so a name that is not valid UTF-8 keeps its original bytes.
    let text = blocks.join("\n");
    session.finish("MTL", Encoding::default().encode(&text).unwrap_or_default(), None)
}

fn block(session: &mut Session<'_>, surface: &Surface<'_>) -> String {
    let name = writable_name(surface.name);
    session.accept(surface);
    session.lose(
        surface,
        &[
            (surface.emission.iter().any(|&value| value > 1.0), "`emissive` above 1"),
            (
                surface.metal.iter().any(|metal| metal.maps().next().is_some()),
                "the `metal_roughness` texture",
            ),
            (name != surface.name, "the exact name"),
            (surface.is_double_sided, "`cull_hardware none`"),
            (matches!(surface.coverage, Coverage::Cutout(_)), "the threshold of `alpha_rejection`"),
            (surface.shininess > MAX_SHININESS, "a shininess above 1000"),
        ],
    );
    let illumination = if surface.is_unlit { 0 } else { 1 + u8::from(surface.specular != BLACK) };
    // Without its image, an added layer would glow evenly all over.
    let glow_map = surface.emission_map.filter(|&map| Some(map) != surface.colour_map);
    let lacks_glow_map = glow_map.is_some_and(|map| session.image(surface, &map).is_none());
    let emission = if lacks_glow_map { BLACK } else { surface.emission };
    let mut lines = vec![
        format!("newmtl {name}"),
        format!("Ka {}", rgb_text(surface.ambient)),
        format!("Kd {}", rgb_text(surface.colour)),
        format!("Ks {}", rgb_text(surface.specular)),
        format!("Ke {}", rgb_text(emission)),
        format!("Ns {}", tidy(surface.shininess.min(MAX_SHININESS))),
        format!("d {}", fraction(surface.opacity)),
        format!("illum {illumination}"),
    ];
    if surface.metal.is_some() {
        lines.push(format!("Pr {}", fraction(surface.roughness())));
        lines.push(format!("Pm {}", fraction(surface.metalness())));
    }
    let maps = [
        ("map_Kd", surface.colour_map),
        ("map_Ke", surface.emission_map),
        ("norm", surface.normal_map),
    ];
    for (keyword, map) in maps {
        let Some(map) = map.filter(|_| keyword != "map_Ke" || !lacks_glow_map) else { continue };
        let Some(image) = session.image(surface, &map) else { continue };
        let Place::Path(path) = &image.place else { continue };
        // A path must not look like an option or a comment.
        let start = if path.starts_with(['-', '#']) { "./" } else { "" };
        let arguments = format!("{}{start}{path}", options(session, surface, &map));
        lines.push(format!("{keyword} {arguments}"));
        if keyword == "map_Kd" && surface.uses_map_alpha && image.has_alpha {
            lines.push(format!("map_d {arguments}"));
        }
    }
    lines.join("\n") + "\n"
}

/// Makes a name safe for `newmtl`. The name takes up the rest of its line, and a final backslash
/// would join the next line to it.
fn writable_name(name: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || (c.is_whitespace() && c != ' ');
    match name.trim().replace(is_unsafe, "_") {
        name if name.is_empty() || name.ends_with('\\') => name + "_",
        name => name,
    }
}

fn options(session: &mut Session<'_>, surface: &Surface<'_>, map: &Map<'_>) -> String {
    let is_clamped = map.addressing == [AddressMode::Clamp; 2];
    let is_other_mode = !is_clamped && map.addressing != [AddressMode::Wrap; 2];
    session.lose(
        surface,
        &[
            (map.coordinate_set != 0, "`tex_coord_set`"),
            (map.placement.rotation != 0.0, "`rotate`"),
            (map.filtering != Filtering::default(), "`filtering`"),
            (is_other_mode, "`tex_address_mode`"),
        ],
    );

    let mut options = if is_clamped { "-clamp on " } else { "" }.to_owned();
    if map.placement != Placement::NONE {
        let Placement { scale: [width, height], offset: [left, top], .. } = map.placement;
        // OBJ's v axis starts at the bottom of the image.
        let [width, height, left, bottom] = [width, height, left, 1.0 - height - top].map(tidy);
        options += &format!("-s {width} {height} 1 -o {left} {bottom} 0 ");
    }
    options
}
