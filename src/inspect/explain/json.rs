//! Finds the key that gave each setting of a datablock in a `.material.json`.

use super::report::{Line, Origin};
use crate::compiler::json::Places;
use crate::compiler::loader::is_json_material;
use crate::compiler::model::Definition;
use crate::compiler::model::next::Datablock;
use crate::compiler::model::next::keys::paths_of;
use crate::inspect::compare::Part;
use crate::{Dialect, Span};

/// Returns the explained lines of a datablock, or `None` if the definition does not come from JSON.
pub(super) fn trace(definition: &Definition, part: &Part, dialect: Dialect) -> Option<Vec<Line>> {
    let Definition::Datablock(datablock) = definition else { return None };
    let header = datablock.span().filter(|header| is_json_material(header.source().name()))?;
    let (places, defaults) = (Places::of(header.source())?, part.replay(&[], dialect).defaults);
    let line = |depth, text, origin| Line {
        depth,
        text,
        is_header: depth == 0,
        origin,
        overrides: Vec::new(),
    };
    let origin = |member: Span| {
        Origin::at(&member, Vec::from_iter(member.text().split_whitespace()).join(" "))
    };
    let mut lines = vec![line(0, part.header(), Some(Origin::at(header, part.header())))];
    for setting in &part.settings {
        let is_default = defaults.contains(setting);
        let mut paths = paths(&setting.key, datablock);
        paths.extend(causes(&setting.key).iter().filter(|_| !is_default).map(|&path| path.into()));
        let member = paths.iter().find_map(|path| places.find(header, path));
        if member.is_some() || !is_default {
            lines.push(line(1, format!("{} {}", setting.key, setting.value), member.map(origin)));
        }
    }
    Some(lines)
}

/// Returns the paths of the JSON keys that can hold a setting. For a setting that has no row, its
/// name is already a path.
fn paths(setting: &str, datablock: &Datablock) -> Vec<String> {
    let is_two_sided = datablock.pbs().is_some_and(|pbs| pbs.two_sided());
    let of_row = match setting {
        "cull_mode" if is_two_sided => vec!["two_sided".to_owned()],
        _ => paths_of(setting, datablock.pbs().is_some()),
    };
    if !of_row.is_empty() {
        return of_row;
    }
    let path = setting.replace(".alias", ".texture");
    match path.strip_prefix("specular.") {
        Some(rest) => {
            ["metalness", "fresnel", "specular"].map(|part| format!("{part}.{rest}")).into()
        }
        None => vec![path],
    }
}

/// Returns the paths of the other JSON keys that change this setting as a side effect.
fn causes(setting: &str) -> &'static [&'static str] {
    match setting {
        "scene_blend" | "depth_write" => &["transparency.mode"],
        _ if setting.starts_with("shadow_macroblock") => &["two_sided", "macroblock"],
        _ if setting.starts_with("shadow_blendblock") => &["blendblock"],
        _ => &[],
    }
}
