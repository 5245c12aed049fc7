//! Whole projects, and the report on them.

use std::fs;

use ogre_script::diagnostic::Levels;
use ogre_script::export::{SdfConverter, SdfReport};
use ogre_script::project::{Config, Settings};
use ogre_script::save::Changes;
use pretty_assertions::assert_eq;

use super::{MODEL, OWN, RED, RED_PASS, converted, script, sdf, visual};
use crate::exporting::{Project, material};

pub fn convert_with(converter: &SdfConverter, project: &Project, path: &str) -> SdfReport {
    let settings = Settings::for_paths(&[project.path(path)], &Config::Nearest).unwrap();
    let opened = ogre_script::project::Project::open(settings).unwrap();
    let (plan, report) = converter.convert_project(&opened, |_, _| {});
    let mut changes = Changes::default();
    changes.revise(&plan);
    changes.commit().unwrap();
    report
}

pub fn convert(project: &Project, path: &str) -> SdfReport {
    convert_with(&SdfConverter::default(), project, path)
}

fn summary(project: &Project, report: &SdfReport) -> String {
    report.to_string().replace(project.path("").to_str().unwrap(), "")
}

fn is_red(project: &Project, name: &str) -> bool {
    fs::read_to_string(project.path(name)).unwrap().contains(RED)
}

fn world(uris: &[&str]) -> String {
    let includes = uris.iter().map(|uri| format!("<include><uri>{uri}</uri></include>"));
    sdf("1.6", &format!("<world>{}</world>", includes.collect::<String>()))
}

fn using(script: &str) -> String {
    sdf("1.6", &format!("<material>{script}</material>"))
}

#[test]
fn a_folder_is_summed_up_by_model_and_a_second_run_converts_nothing() {
    let project = visual("<box/>", OWN, &format!("{RED_PASS}; polygon_mode wireframe"))
        .with("worlds/a.world", using(&script("Tartan")))
        .with("worlds/b.world", world(&["model://box", "model://absent"]))
        .with(".hidden/c.world", using(&script("Tartan")));
    let expected = "\
models/box: 1 script converted
  approximated: `M` loses `polygon_mode`
worlds/a.world: 0 scripts converted
  fix by hand: worlds/a.world:1: `Tartan`: no script file defines it
worlds/b.world: 1 colour or light converted
these included models were not found, so they were not converted: model://absent
  add the folders that contain them with the option `model-path`
";
    assert_eq!(summary(&project, &convert(&project, "")), expected);
    assert!(is_red(&project, MODEL));
    assert_eq!(convert(&project, "").converted_count(), 0);
}

#[test]
fn a_package_says_where_its_models_and_media_are() {
    let manifest = "<package><name>a</name><export><gazebo_ros \
        gazebo_model_path='${prefix}/things' gazebo_media_path='${prefix}/looks'/>\
        </export></package>";
    let by_uri = "<script><uri>model://paints</uri><name>ByUri</name></script>";
    let project = Project::new()
        .with("a/package.xml", manifest)
        .with("a/things/paints/p.material", material("ByUri", RED_PASS))
        .with("a/looks/media/materials/scripts/p.material", material("ByName", RED_PASS))
        .with("b/1.sdf", using(by_uri))
        .with("b/2.sdf", using(&script("ByName")));
    assert_eq!(convert(&project, "").diagnostics(), []);
    assert!(is_red(&project, "b/1.sdf") && is_red(&project, "b/2.sdf"));
}

#[test]
fn an_included_model_is_converted_if_it_is_the_projects_and_else_named() {
    let project = visual("<box/>", OWN, RED_PASS)
        .with("worlds/a.world", world(&["model://box", "model://far"]))
        .with("elsewhere/far/model.sdf", using(&script("Gazebo/Red")));
    let converter = SdfConverter::default().model_path(project.path("elsewhere"));
    let report = convert_with(&converter, &project, "worlds/a.world");
    assert!(is_red(&project, MODEL) && !is_red(&project, "elsewhere/far/model.sdf"));
    let named = "fix by hand: elsewhere/far/model.sdf: it is outside the project";
    assert!(summary(&project, &report).contains(named), "{report}");
    assert!(report.diagnostics()[0].is_error());
}

#[test]
fn each_visual_gets_the_material_of_its_own_uris_with_a_warning() {
    let uses = ["a", "b"].map(|model| OWN.replace("box/art", model));
    let project = Project::new()
        .with("a/m.material", material("M", RED_PASS))
        .with("b/m.material", material("M", "ambient 0 0 1; diffuse 0 0 1"))
        .with("w.world", using(&uses.join("</material><material>")));
    let report = convert(&project, "w.world");
    let blue = RED.replace("1 0 0", "0 0 1");
    let expected =
        converted("1.6", &format!("<material>{RED}</material><material>{blue}</material>"));
    assert_eq!(fs::read_to_string(project.path("w.world")).unwrap(), expected);
    let codes: Vec<_> =
        report.diagnostics().iter().map(|fault| (fault.code(), fault.is_error())).collect();
    assert_eq!(codes, [("duplicate-definition", false)]);
}

#[test]
fn a_uri_that_leads_nowhere_is_told_where_the_material_is() {
    let project = visual("<box/>", &OWN.replace("art", "scripts"), "");
    let report = convert(&project, "");
    let help = report.diagnostics()[0].help().unwrap();
    assert!(help.starts_with("`model://box/scripts` was not found, but "), "{help}");
    assert!(help.ends_with("m.material:1` defines it: correct the URI"), "{help}");
}

#[test]
fn a_mistake_in_a_script_is_a_warning_and_denying_it_keeps_the_file() {
    let project = visual("<box/>", OWN, &format!("{RED_PASS}; lighting maybe"));
    let strict = SdfConverter::default().levels(Levels::default().deny("warnings"));
    let denied = convert_with(&strict, &project, "");
    assert!(denied.diagnostics()[0].is_error() && !is_red(&project, MODEL));
    assert_eq!(denied.converted_count(), 0);
    let report = convert(&project, "");
    assert!(!report.diagnostics()[0].is_error() && is_red(&project, MODEL));
}

#[test]
fn a_broken_file_does_not_stop_the_others() {
    let project = visual("<box/>", OWN, RED_PASS).with("a.world", "<sdf><material><script>");
    let report = convert(&project, "");
    assert_eq!((report.diagnostics()[0].code(), report.converted_count()), ("unreadable-file", 1));
}

/// From the fourth model on, the common folder is compiled apart if that changes nothing.
#[test]
fn models_that_share_a_folder_see_it_together_with_their_own() {
    const BLUE_PASS: &str = "ambient 0 0 1; diffuse 0 0 1";
    let (red, blue) = (|name| material(name, RED_PASS), |name| material(name, BLUE_PASS));
    let models = [
        ("Common", blue("Own")),
        ("Common", blue("Own")),
        ("Common", blue("Own")),
        ("Common", blue("Own")),
        ("Own", red("Own")),
        ("Own", "import * from common.material\nmaterial Own : Common { }".to_owned()),
        ("Blue", red("Blue")),
    ];
    let mut project = Project::new()
        .with("common/model.config", "<model/>")
        .with("common/common.material", red("Common") + "\n" + &blue("Blue"));
    for (index, (name, own)) in models.iter().enumerate() {
        let uris = format!("<uri>model://common</uri><uri>model://m{index}/art</uri>");
        let script = format!("<script>{uris}<name>{name}</name></script>");
        project = project
            .with(&format!("m{index}/model.config"), "<model/>")
            .with(&format!("m{index}/art/own.material"), own)
            .with(&format!("m{index}/model.sdf"), using(&script));
    }
    let report = convert(&project, "");
    for index in 0..models.len() {
        assert!(is_red(&project, &format!("m{index}/model.sdf")), "{index}");
    }
    let codes = Vec::from_iter(report.diagnostics().iter().map(|fault| fault.code()));
    assert_eq!(codes, ["duplicate-definition"]);
}

#[test]
fn the_model_of_a_mesh_that_is_not_found_is_named() {
    let project = visual("<mesh><uri>model://bin/meshes/a.dae</uri></mesh>", OWN, "");
    assert!(convert(&project, "").to_string().contains("they were not converted: model://bin\n"));
}

#[test]
fn a_named_world_does_not_adopt_models_outside_the_project_file_s_folder() {
    let project = visual("<box/>", OWN, RED_PASS)
        .with("game/ogre-script.toml", "")
        .with("game/a.world", world(&["model://box"]));
    convert(&project, "game/a.world");
    assert!(!is_red(&project, MODEL));
    fs::remove_file(project.path("game/ogre-script.toml")).unwrap();
    convert(&project, "game/a.world");
    assert!(is_red(&project, MODEL));
}

#[test]
fn a_mesh_s_uri_may_have_a_third_slash() {
    let mesh = super::shape("<mesh><uri>model:///absent/a.stl</uri></mesh>", "");
    let project = super::model(sdf("1.6", &mesh), "");
    let summary = summary(&project, &convert(&project, "models"));
    assert!(summary.contains("model://absent"), "{summary}");
}

#[test]
fn a_computed_colour_beside_a_script_is_listed() {
    let file = using(&format!("{OWN}<diffuse><%= tint %></diffuse>"));
    let project = super::model("", RED_PASS).with("models/box/a.sdf.erb", file);
    let summary = summary(&project, &convert(&project, "models/box/a.sdf.erb"));
    assert!(summary.contains("values that a template computes"), "{summary}");
}
