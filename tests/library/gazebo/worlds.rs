//! Lights, scenes and Classic's stock models, and which files are converted at all.

use std::fs;

use ogre_script::export::{Export, SdfConverter};
use pretty_assertions::assert_eq;

use super::{MODEL, convert, element, model, projects, script, sdf, shape};
use crate::exporting::{Project, messages, text};

const SUN: &str = "<light name='sun' type='directional'><diffuse>0.8 0.8 0.8 1</diffuse>\
                   <direction>-0.5 0.1 -0.9</direction></light>";

fn world(content: &str) -> String {
    sdf("1.6", &format!("<world>{content}</world>"))
}

fn converted(content: &str) -> Export {
    convert(&model(world(content), "")).unwrap()
}

fn ambient(grey: f32) -> String {
    format!("<scene><ambient>{grey} {grey} {grey} 1</ambient></scene>")
}

fn number(export: &Export, name: &str) -> f32 {
    element(export, name).unwrap().split(' ').next().unwrap().parse().unwrap()
}

fn include(name: &str, rest: &str) -> String {
    format!("<include><uri>model://{name}</uri>{rest}</include>")
}

#[test]
fn a_world_without_a_scene_gets_classics_defaults() {
    let export = converted(SUN);
    let values =
        ["ambient", "background", "diffuse", "intensity"].map(|name| element(&export, name));
    let expected = ["0.4469 0.4469 0.4469 1", "0.448 0.448 0.448 1", "1 1 1 1", "1.392"];
    assert_eq!(values, expected.map(Some));
}

#[test]
fn a_sun_adds_more_to_a_brighter_scene() {
    let [dark, dim, usual] = [0.0, 0.2, 0.4].map(|grey| converted(&(ambient(grey) + SUN)));
    let [dark, dim, usual] = [dark, dim, usual].map(|export| number(&export, "intensity"));
    assert!(0.3 < dark && dark < 0.7 && dark < dim && dim < usual, "{dark} {dim} {usual}");
}

#[test]
fn fill_lights_supply_the_ambient_light_that_sdf_cannot_hold() {
    let fills = |grey| text(&converted(&ambient(grey))).matches("ambient_fill").count();
    assert_eq!([fills(0.6), fills(1.0)], [0, 4]);
    let export = converted(&ambient(1.0));
    assert_eq!([number(&export, "ambient"), number(&export, "intensity")], [1.0, 0.8521]);
}

/// Classic shows white ground under the lamp as the ambient light plus the attenuated lamp.
#[test]
fn the_ground_below_a_lamp_keeps_its_brightness() {
    for (grey, height, linear) in [(0.1, 2.0, 0.1), (0.3, 4.0, 0.3), (0.2, 3.0, 0.0)] {
        let lamp = format!(
            "<light type='point'><pose>0 0 {height} 0 0 0</pose><diffuse>0.5 0.5 0.5 1</diffuse>\
             <attenuation><range>30</range><linear>{linear}</linear></attenuation></light>"
        );
        let export = converted(&(ambient(grey) + &lamp));
        let value = |name| number(&export, name);
        let attenuation = 0.5 + value("linear") * height + value("quadratic") * height * height;
        let from_lamp = 0.8 * value("intensity") * (1.0 - height / value("range")) / attenuation;
        let in_gz = (from_lamp + value("ambient") / std::f32::consts::PI).powf(1.0 / 2.2);
        let in_classic = grey + 0.5 / (1.0 + linear * height);
        assert!((in_gz / in_classic - 1.0).abs() < 0.15, "{in_gz} for {in_classic}");
    }
}

#[test]
fn a_scene_without_shadows_switches_off_those_of_its_lights() {
    let light = SUN.replace("<diffuse>", "<cast_shadows>1</cast_shadows><diffuse>");
    let export = converted(&format!("<scene><shadows>0</shadows></scene>{light}"));
    assert_eq!(element(&export, "cast_shadows"), Some("false"));
}

#[test]
fn a_light_that_a_template_computes_is_left_and_named() {
    let file = world(&SUN.replace("0.8 0.8 0.8", "{{ grey }}"));
    let project = Project::new().with("w.jinja", &file);
    let export = SdfConverter::default().convert(project.path("w.jinja"));
    let export = export.unwrap();
    assert_eq!(element(&export, "intensity"), None);
    let lost = "SDF loses the brightness of values that a template computes from `sun`";
    assert_eq!(messages(&export), [lost]);
}

#[test]
fn classics_sun_and_ground_are_written_into_the_world() {
    let ground = include("ground_plane", "<name>floor</name><pose>0 0 -1 0 0 0</pose>");
    let export = converted(&(include("sun", "") + &ground));
    assert!(!text(&export).contains("<include") && text(&export).contains("name=\"floor\""));
    assert!(text(&export).contains("<pose>0 0 -1 0 0 0</pose>"));
    assert_eq!(element(&export, "intensity"), element(&converted(SUN), "intensity"));

    let grey = shape("<plane/>", &format!("<material>{}</material>", script("Gazebo/Grey")));
    assert_eq!(element(&converted(&ground), "diffuse"), element(&converted(&grey), "diffuse"));
}

#[test]
fn the_projects_own_sun_is_copied_only_into_a_world_that_needs_other_values() {
    let project = Project::new()
        .with("sun/model.sdf", sdf("1.5", SUN))
        .with("usual.world", world(&include("sun", "")))
        .with("dim.world", world(&(ambient(0.1) + &include("sun", ""))));
    _ = projects::convert(&project, "");
    let has_light = |name| fs::read_to_string(project.path(name)).unwrap().contains("<intensity>");
    assert_eq!(["sun/model.sdf", "usual.world", "dim.world"].map(has_light), [true, false, true]);
}

#[test]
fn a_second_run_changes_nothing() {
    let grey = shape("<box/>", "<material><diffuse>0.5 0.5 0.5 1</diffuse></material>");
    let first = converted(&[&ambient(0.9), SUN, &grey].concat());
    assert_eq!(text(&convert(&model(first.bytes(), "")).unwrap()), text(&first));
}

#[test]
fn a_file_for_new_gazebo_is_left_alone() {
    let body = format!("{SUN}{}", shape("<box/>", ""));
    for file in [
        sdf("1.9", &body),
        world(&format!("<plugin filename='gz-sim-physics-system'/>{body}")),
        world(&format!("<plugin name='ignition::gazebo::systems::Physics'/>{body}")),
        world(&body.replace("</light>", "<intensity>1</intensity></light>")),
    ] {
        assert_eq!(text(&convert(&model(&file, "")).unwrap()), file);
    }
}

#[test]
fn a_model_that_shows_no_era_follows_its_worlds_or_its_package() {
    let plain = sdf("1.6", &shape("<box/>", ""));
    let new = sdf("1.9", &format!("<world>{}</world>", include("box", "")));
    let old = |content: &str| world(&format!("<plugin filename='libgazebo_ros.so'/>{content}"));
    let manifest = "<package><depend>ros_gz_sim</depend></package>";
    for (others, is_converted) in [
        (vec![("new.world", new.clone()), ("old.world", old(""))], false),
        (vec![("new.world", new), ("old.world", old(&include("box", "")))], true),
        (vec![("package.xml", manifest.to_owned())], false),
        (vec![], true),
    ] {
        let add = |project: Project, (name, text): &(&str, String)| project.with(name, text);
        let project = others.iter().fold(model(&plain, ""), add);
        _ = projects::convert(&project, "");
        let is_changed = fs::read_to_string(project.path(MODEL)).unwrap() != plain;
        assert_eq!(is_changed, is_converted, "{others:?}");
    }
}

#[test]
fn what_gz_sim_would_refuse_is_mended() {
    let light = SUN.replace("<diffuse>", "<specular>1.5 0.5 0 1</specular><diffuse>");
    let visual = shape("<box/>", "<material><shader type='normal_map_tangent_space'/></material>");
    let export = converted(&(light + &visual));
    assert_eq!(element(&export, "specular"), Some("1 0.5 0 1"));
    assert!(!text(&export).contains("<shader"));
}

#[test]
fn a_heightmaps_images_are_copied_out_of_classics_media() {
    let file = world("<heightmap><uri>file://media/materials/textures/h.png</uri></heightmap>");
    let project = model(file, "").with_image("classic/media/materials/textures/h.png", [9; 4]);
    let warning = "gz-sim will not find `file://media/materials/textures/h.png`";
    assert_eq!(messages(&convert(&project).unwrap()), [warning]);
    let converter = SdfConverter::default().resource_path(project.path("classic"));
    let export = converter.convert(project.path(MODEL)).unwrap();
    assert!(element(&export, "uri").unwrap().starts_with("materials/textures/box_h_"));
    let original = fs::read(project.path("classic/media/materials/textures/h.png")).unwrap();
    assert_eq!(export.attachments().next().unwrap().1, original);
}

#[test]
fn an_included_ground_keeps_the_static_of_its_include() {
    let export = converted(&include("ground_plane", "<static>false</static>"));
    assert_eq!(element(&export, "static"), Some("false"));
}

#[test]
fn a_pose_in_the_world_element_moves_no_light() {
    let turned = converted(&format!("<pose>0 0 0 1.5 0 0</pose>{SUN}"));
    assert_eq!(number(&turned, "intensity"), number(&converted(SUN), "intensity"));
}
