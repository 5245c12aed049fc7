//! The layouts that `init` finds.

use std::io::Write;

use pretty_assertions::assert_eq;

use crate::{IMAGE, Project, showing};

pub fn zip(project: &Project, name: &str, files: &[(&str, &str)]) {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    project.write(name, archive.finish().unwrap().into_inner());
}

/// The keys of the project file before its dialect, once `check` has passed with it.
fn layout(project: &Project) -> Vec<String> {
    let (text, checked) = (project.run("init").out, project.run("check"));
    assert_eq!(checked.code, 0, "{text}{checked:?}");
    let lines = text.lines().take_while(|line| !line.starts_with("dialect"));
    lines.filter(|line| line.contains(" = ")).map(String::from).collect()
}

#[test]
fn a_zip_is_taken_for_what_it_adds_and_a_release_is_not() {
    let script = showing("Van", "van.png");
    let project = Project::new(&[("media/smoke.particle", "particle_system P { material Van }")]);
    zip(&project, "packs/vans.pak", &[("van.material", &script)]);
    zip(&project, "art/paint.zip", &[("van.png", IMAGE)]);
    zip(&project, "docs.zip", &[("page.png", IMAGE)]);
    zip(&project, "release.zip", &[("smoke.particle", "particle_system P { }")]);
    assert_eq!(layout(&project), [r#"paths = ["media", "packs/vans.pak", "art/paint.zip"]"#]);
}

#[test]
fn of_copies_that_are_never_loaded_together_one_is_kept() {
    let (a, b) = (showing("A", "a.png"), showing("A", "low.png"));
    let project = Project::new(&[
        ("media/high/a.material", &a),
        ("media/low/a.material", &b),
        ("media/a.png", IMAGE),
        ("media/low.png", IMAGE),
        ("backup/high/a.material", &a),
        ("backup/a.png", IMAGE),
    ]);
    assert_eq!(layout(&project), [r#"paths = ["media"]"#, r#"exclude = ["/media/low"]"#]);
}

#[test]
fn the_root_stays_if_an_import_is_a_path_from_it() {
    let project = Project::new(&[
        ("lib/base.material", "abstract material Base { }"),
        ("cars/a.material", "import * from lib/base.material\nmaterial A : Base { }"),
    ]);
    assert_eq!(layout(&project), [r#"paths = ["."]"#]);
}

#[test]
fn a_script_without_class_words_is_left_out_if_a_newer_one_has_its_names() {
    let project = Project::new(&[
        ("media/rain.particle", "Rain\n{\n}\n"),
        ("media/new/rain.particle", "particle_system Rain { }"),
    ]);
    assert_eq!(layout(&project), [r#"paths = ["media"]"#, r#"exclude = ["/media/rain.particle"]"#]);
}

#[test]
fn a_long_list_of_classes_is_commented_out_on_every_line() {
    let objects = (0..9).map(|number| format!("weather_system_{number} Day {{ }}\n"));
    let project = Project::new(&[("sky.os", &objects.collect::<String>())]);
    let text = project.run("init").out;
    assert!(text.contains("# classes = [\n#     \"weather_system_0\",\n"), "{text}");
    assert!(!project.run("check").out.contains("invalid-setting"));
}
