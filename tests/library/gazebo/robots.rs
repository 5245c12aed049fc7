//! URDF, xacro and templates.

use ogre_script::export::{Export, SdfConverter};
use pretty_assertions::assert_eq;

use super::{RED, RED_PASS, element, script};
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
            "<material value='Paint'/><visual><cast_shadows>0</cast_shadows></visual>",
            format!("<visual><cast_shadows>0</cast_shadows><material>{RED}</material></visual>"),
        ),
    ] {
        assert_eq!(text(&converted("arm.urdf", &robot(old))), robot(&new));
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
        let file = |content: &str| {
            format!("<sdf version='1.6'>{before}<material>{content}</material>{after}</sdf>")
        };
        assert_eq!(text(&converted(name, &file(&script("Paint")))), file(RED), "{name}");
    }
}

#[test]
fn a_computed_name_is_left_and_listed() {
    for (name, computed) in
        [("a.erb", "Gazebo/<%= c %>"), ("a.jinja", "{{ c }}"), ("a.xacro", "Gazebo/${c}")]
    {
        let file = format!("<sdf><material>{}</material></sdf>", script(computed));
        let export = converted(name, &file);
        assert_eq!(text(&export), file);
        let message = format!("the script `{computed}` stays as it is: a template computes it");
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
