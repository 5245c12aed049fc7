//! Where a definition's values come from.

use pretty_assertions::assert_eq;

use crate::mesh::Mesh;
use crate::{binary_group, group};

fn explained(script: &str, name: &str) -> Vec<String> {
    let text = group(&[("a.material", script)]).build().explain(name)[0].to_string();
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn each_line_names_its_base_its_variable_and_what_it_overrode() {
    let base = "abstract material Base {\nset $tint \"1 1 1\"\ntechnique { pass \
         {\ndiffuse $tint\nlighting off\n} } }";
    let heir = "import * from base.material\nmaterial Red : Base {\nset $tint \"1 0 0\"
        technique { pass { lighting on } } }\nmaterial Rose : Red { }";
    let mesh = Mesh::new(&["Red"]).bytes();
    let files =
        [("base.material", base.as_bytes()), ("a.material", heir.as_bytes()), ("cart.mesh", &mesh)];
    assert_eq!(
        binary_group(&files).build().explain("Red")[0].to_string(),
        "\
material Red               // a.material:2
{
    technique              // a.material:4
    {
        pass               // a.material:4
        {
            diffuse 1 0 0  // base.material:4, from `Base`, through `$tint` at a.material:3, \
overrides `set $tint \"1 1 1\"` at base.material:2
            lighting on    // a.material:4, overrides `lighting off` at base.material:5
        }
    }
}
// Used by:
//   the material `Rose`, as a base, at a.material:5
//   the mesh `cart.mesh`
"
    );
}

#[test]
fn a_shorthand_an_alias_and_a_template_are_traced() {
    let script = "material M {\nset_texture_alias U b.png\ntechnique { pass { texture_unit U {
        texture a.png\ncolour_op add } } } }
        overlay_element Box Panel { width 2 }\noverlay O { overlay_element Top Panel : Box { } }";
    let lines = explained(script, "M");
    assert!(
        lines.contains(
            &"texture b.png // a.material:2, overrides `texture \
         a.png` at a.material:4"
                .into()
        ),
        "{lines:?}"
    );
    assert!(
        lines
            .iter()
            .any(|line| line.starts_with("colour_op_ex add") && line.ends_with("a.material:5"))
    );
    assert!(explained(script, "O").contains(&"width 2 // a.material:6, from `Box`".into()));
}

#[test]
fn a_program_is_used_by_each_heir_of_its_user() {
    let script = "vertex_program P glsl { source a }
        abstract material B { technique { pass { vertex_program_ref P { } } } }
        material M : B { }";
    let lines = explained(script, "P");
    assert_eq!(
        lines[lines.len() - 2..],
        ["// the material `B`, at a.material:2", "// the material `M`, at a.material:2"]
    );
    assert!(group(&[("a.material", script)]).build().explain("B").is_empty());
}
