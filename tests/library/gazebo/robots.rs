//! URDF, xacro and templates.

use ogre_script::export::{Export, SdfConverter};
use pretty_assertions::assert_eq;

use super::{MARK, RED, RED_PASS, element, script};
use crate::exporting::{OPAQUE, Project, material, messages, text};

fn converted(name: &str, content: &str) -> Export {
    let scripts =
        material("Paint", RED_PASS) + &material("Wood", "texture_unit {; texture t.png; }");
    let name = format!("src/folder/urdf/{name}");
    let project = Project::new()
        .with("src/folder/package.xml", "<package><name>arm</name></package>")
        .with("src/folder/media/materials/scripts/arm.material", scripts)
        .with_image("src/folder/media/materials/textures/t.png", OPAQUE)
        .with(&name, content);
    SdfConverter::default().convert(project.path(&name)).unwrap()
}

#[test]
fn a_links_material_moves_into_a_visual() {
    let robot = |content: &str| {
        format!(
            "<robot><link name='a'><visual><material name='own'/></visual></link>\
             <gazebo reference='a'><mu1>1</mu1>{content}</gazebo></robot>"
        )
    };
    for (old, new) in [
        ("<material>Paint</material>", format!("<visual><material>{RED}</material></visual>")),
        (
            "<material><script><name>Paint</name></script></material>",
            format!("<visual><material>{RED}</material></visual>"),
        ),
        (
            "<material value='Paint'/><visual><cast_shadows>0</cast_shadows></visual>",
            format!("<visual><cast_shadows>0</cast_shadows><material>{RED}</material></visual>"),
        ),
    ] {
        let expected = robot(&new).replace("<robot>", &format!("<robot>{MARK}"));
        assert_eq!(text(&converted("arm.urdf", &robot(old))), expected);
    }
}

#[test]
fn a_robots_image_is_found_through_its_package() {
    let robot = "<robot><gazebo reference='a'><material>Wood</material></gazebo></robot>";
    let export = converted("arm.urdf.xacro", robot);
    let uri = element(&export, "albedo_map").unwrap();
    assert!(uri.starts_with("model://arm/urdf/materials/textures/arm_t_"), "{uri}");
}

#[test]
fn a_templates_own_syntax_keeps_every_byte() {
    for (name, before, after) in [
        ("a.sdf.erb", "<% if a < b && c %><pose><%= x %></pose>", "<% end %>"),
        ("a.rsdf", "<%# <material> %><link name='<%= \"<\" %>'>", "</link>"),
        ("a.sdf.jinja", "{% if a < b %}<link>{% else %}<link a='{{ b }}'>{% endif %}", "</link>"),
        ("a.xacro", "<xacro:if value='${a &lt; b}'>", "</xacro:if>"),
    ] {
        let file = |mark: &str, content: &str| {
            format!("<sdf version='1.6'>{mark}{before}<material>{content}</material>{after}</sdf>")
        };
        assert_eq!(text(&converted(name, &file("", &script("Paint")))), file(MARK, RED), "{name}");
    }
}

#[test]
fn a_computed_name_is_left_and_listed() {
    for (name, computed) in
        [("a.erb", "Gazebo/<%= c %>"), ("a.jinja", "{{ c }}"), ("a.xacro", "Gazebo/${c}")]
    {
        let uri = "<uri>file://media/materials/scripts/gazebo.material</uri>";
        let file = format!(
            "<sdf><material><script>{uri}<name>{computed}</name></script></material></sdf>"
        );
        let export = converted(name, &file);
        assert_eq!(text(&export), file);
        let message = format!(
            "the script `{computed}` cannot be converted, so it was not changed: a template \
             computes it"
        );
        assert_eq!(messages(&export), [message]);
    }
}

#[test]
fn a_plug_ins_own_script_is_not_touched() {
    let plugin =
        format!("<plugin><script>a.py</script><material>{}</material></plugin>", script("A"));
    let file = format!("<sdf version='1.6'>{plugin}<actor><script/></actor></sdf>");
    let export = converted("a.sdf", &file);
    assert_eq!((text(&export), messages(&export)), (&*file, vec![]));
}

#[test]
fn the_branches_of_a_template_stay_apart() {
    let (paint, blue) = (script("Paint"), "<diffuse>0 0 0.5 1</diffuse>");
    for (name, [open, between, close]) in [
        ("a.jinja", ["{%- if a %}", "{% else -%}", "{% endif %}"]),
        ("a.erb", ["<% if a %>", "<% elsif b %>", "<% end %>"]),
        (
            "a.xacro",
            ["<xacro:if value='1'>", "</xacro:if><xacro:unless value='1'>", "</xacro:unless>"],
        ),
    ] {
        let material = |first: &str, second: &str| {
            format!("<material>{open}{first}{between}{second}{close}</material>")
        };
        for (old, new) in [(blue, blue), (&*paint, RED)] {
            let export = converted(name, &format!("<sdf>{}</sdf>", material(&paint, old)));
            assert_eq!(text(&export), format!("<sdf>{MARK}{}</sdf>", material(RED, new)));
        }
    }
    let mixed = format!("<sdf><material>{paint}{{% if a %}}{blue}{{% endif %}}</material></sdf>");
    let export = converted("a.jinja", &mixed);
    assert!(export.material_count() == 0 && text(&export).contains(blue));
}

#[test]
fn a_visual_whose_material_a_macro_may_bring_is_left() {
    let file = "<sdf><visual><geometry><box/></geometry><xacro:paint/></visual></sdf>";
    assert_eq!(text(&converted("a.xacro", file)), file);
}

#[test]
fn a_link_without_any_material_gets_one_that_any_other_wins_over() {
    let link = |name: &str, material: &str| {
        let shape = "<xacro:insert_block name='origin'/><geometry><box size='1 1 1'/></geometry>";
        format!("<link name='{name}'><visual>{shape}{material}</visual></link>")
    };
    let white = "<material name=\"classic_white\"><color rgba=\"1 1 1 1\"/></material>";
    let styled = "<gazebo reference='${c}'><visual/></gazebo>";
    let others = [&link("b", "<material name='blue'/>"), &link("${c}", ""), styled].concat();
    let export = converted("a.xacro", &format!("<robot>{}{others}</robot>", link("a", "")));
    assert_eq!(text(&export), format!("<robot>{MARK}{}{others}</robot>", link("a", white)));
}

#[test]
fn a_script_that_is_aside_in_one_branch_is_tried_again() {
    let [known, unknown] =
        ["Paint", "Tartan"].map(|name| format!("<material>{}</material>", script(name)));
    let file = format!(
        "<sdf><visual>{{% if a %}}{known}{{% else %}}{unknown}{{% endif %}}</visual></sdf>"
    );
    let first = converted("a.jinja", &file);
    let second = converted("a.jinja", &text(&first).replace("Tartan", "Paint"));
    assert_eq!(text(&second), text(&converted("a.jinja", &file.replace("Tartan", "Paint"))));
}

#[test]
fn a_computed_ambient_colour_is_given_to_gz_sim_too() {
    let file = "<sdf><visual><material><ambient>${c}</ambient></material></visual></sdf>";
    assert_eq!(element(&converted("a.xacro", file), "diffuse"), Some("${c}"));
}

#[test]
fn a_template_can_place_classics_ground() {
    let include = "<include><uri>model://ground_plane</uri><name>g<%= n %></name></include>";
    let export = converted(
        "a.erb",
        &format!("<sdf><world><% 2.times do |n| %>{include}<% end %></world></sdf>"),
    );
    assert!(text(&export).contains("<model name=\"g<%= n %>\">"), "{}", text(&export));
    assert!(text(&export).contains("</model><% end %><scene>"), "{}", text(&export));
}

#[test]
fn a_material_that_sdformat_gives_to_no_visual_is_left() {
    let file = "<robot><gazebo><material>Chalk</material></gazebo></robot>";
    let export = converted("a.urdf", file);
    assert_eq!((text(&export), messages(&export)), (file, vec![]));
}
