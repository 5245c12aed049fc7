//! Built-in copies of Classic's stock materials and models, for machines where Classic is not
//! installed.

use std::fmt::Write;
use std::path::Path;
use std::sync::LazyLock;

use crate::compiler::loader::Memory;
use crate::compiler::model::Material;

pub(super) const SCRIPT: &str = "gazebo.material";
pub(super) const URI: &str = "file://media/materials/scripts/gazebo.material";
pub(super) const PREFIX: &str = "Gazebo/";

/// The material to which Classic applies a visual's own colours if the visual has no script.
pub(super) static PLAIN_WHITE: LazyLock<Material> = LazyLock::new(|| {
    let script = Memory::from_iter([(SCRIPT, "material White { technique { pass { } } }")]);
    let compiled = crate::Compiler::builder().loader(script).build().compile();
    compiled.materials().next().cloned().unwrap_or_default()
});

const TABLE: &str = include_str!("stock.txt");

/// Returns the name and the text of the model at `uri`, if it comes with Classic. gz-sim would have
/// to download such a model.
pub(super) fn model(uri: &str) -> Option<(&'static str, &'static str)> {
    let name = uri.strip_prefix("model://")?.trim_matches('/');
    [("sun", include_str!("sun.sdf")), ("ground_plane", include_str!("ground_plane.sdf"))]
        .into_iter()
        .find(|(known, _)| *known == name)
}

/// Returns whether `folder` contains Classic's own scripts.
pub(super) fn is_in(folder: &Path) -> bool {
    folder.join(SCRIPT).is_file()
}

/// Returns a loader that provides the table as a script, so that a project's own scripts can import
/// from it too.
pub(super) fn loader() -> Memory {
    let rows = TABLE.lines().filter(|line| !line.starts_with('#'));
    Memory::from_iter([(SCRIPT, rows.filter_map(material).collect::<String>())])
}

fn material(row: &str) -> Option<String> {
    let cells: Vec<_> = row.split('|').map(str::trim).collect();
    let [name, ambient, diffuse, specular, shininess, emissive, opacity, image] = cells[..] else {
        return None;
    };
    let rgb = |cell: &str| if cell.contains(' ') { cell.to_owned() } else { [cell; 3].join(" ") };
    let (mut pass, mut unit) = (String::new(), String::new());
    if ambient == "-" {
        pass += "lighting off\n";
        if image == "-" {
            writeln!(unit, "colour_op_ex source1 src_manual src_current {}", rgb(emissive)).ok()?;
        }
    } else {
        let diffuse = rgb(if diffuse == "=" { ambient } else { diffuse });
        writeln!(pass, "ambient {}\ndiffuse {diffuse}", rgb(ambient)).ok()?;
        writeln!(pass, "specular {} {shininess}\nemissive {}", rgb(specular), rgb(emissive))
            .ok()?;
    }
    if opacity != "1" {
        pass += "scene_blend alpha_blend\n";
        writeln!(unit, "alpha_op_ex source1 src_manual src_current {opacity}").ok()?;
    }
    if image != "-" {
        let (file, tiles) = image.split_once(' ').unwrap_or((image, "1"));
        let scale = tiles.parse::<f32>().ok()?.recip();
        writeln!(unit, "texture {file}\nscale {scale} {scale}").ok()?;
    }
    if !unit.is_empty() {
        writeln!(pass, "texture_unit {{\n{unit}}}").ok()?;
    }
    Some(format!("material {PREFIX}{name} {{ technique {{ pass {{\n{pass}}} }} }}\n"))
}

#[test]
fn every_row_is_a_sound_material() {
    let dialect = crate::Dialect::OF_GAZEBO_CLASSIC;
    let compiled = crate::Compiler::builder().dialect(dialect).loader(loader()).build().compile();
    assert_eq!(compiled.diagnostics(), []);
    let rows = TABLE.lines().filter(|line| !line.starts_with('#'));
    assert_eq!(compiled.materials().count(), rows.count());
}
