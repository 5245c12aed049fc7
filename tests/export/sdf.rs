//! Replacing the scripts of Gazebo Classic's models and worlds.

use ogre_script::export::{Export, ModelError, SdfConverter};
use pretty_assertions::assert_eq;

use crate::project::{CLEAR, OPAQUE, Project, material, messages, text};

const MODEL: &str = "models/box/model.sdf";
const WOOD: &str = "<material><script><name>Gazebo/Wood</name></script></material>";
const WOOD_CONVERTED: &str = "<material><ambient>1 1 1 1</ambient><diffuse>1 1 1 1</diffuse>\
    <pbr><metal><albedo_map>materials/textures/wood.png</albedo_map><metalness>0</metalness>\
    <roughness>1</roughness></metal></pbr></material>";

fn project(model: impl AsRef<[u8]>) -> Project {
    let stock = [
        material("Gazebo/Wood", "texture_unit {; texture wood.png; }"),
        material("Gazebo/Glass", "diffuse 0 0 1 0.25; scene_blend alpha_blend"),
        material("Gazebo/Foil", "specular 1 1 1 20; cull_hardware none"),
    ];
    Project::new()
        .with("stock/media/materials/scripts/gazebo.material", stock.concat())
        .with_image("stock/media/materials/textures/wood.png", OPAQUE)
        .with(MODEL, model)
}

fn convert(project: &Project) -> Result<Export, ModelError> {
    SdfConverter::default().resource_path(project.path("stock")).convert(project.path(MODEL))
}

fn sdf(version: &str, body: &str) -> String {
    format!("<sdf version='{version}'>{body}</sdf>")
}

fn converted(version: &str, body: &str) -> Export {
    convert(&project(sdf(version, body))).unwrap()
}

fn script(name: &str) -> String {
    format!("<script><name>{name}</name></script>")
}

#[test]
fn the_layout_and_every_other_byte_are_kept() {
    let file = |version: &str, material: &str, after: &str| {
        let text = format!(
            "<?xml version='1.0'?>\n<sdf version = \"{version}\"><!-- a -- b --> R&D\n\
             <visual name=bare>\n\t<material>\n{material}\n\t</material>{after}\n</visual></sdf>"
        );
        [b"<!-- caf\xe9 -->", text.replace('\n', "\r\n").as_bytes()].concat()
    };
    let old = "\t\t<script>\n<uri>model://box/scripts/m.material</uri><uri>model://box/art/</uri>\
               <name> A&amp;B </name></script>";
    let new = "\t\t<ambient>1 1 1 1</ambient>\n\t\t<diffuse>1 0.5 0 1</diffuse>\n\
        \t\t<pbr>\n\t\t\t<metal>\n\
               \t\t\t\t<albedo_map>art/a&amp;b.png</albedo_map>\n\t\t\t\t<metalness>0</metalness>\n\
               \t\t\t\t<roughness>1</roughness>\n\t\t\t</metal>\n\t\t</pbr>";
    let pass = "diffuse 1 0.5 0 0.75; scene_blend alpha_blend; texture_unit {; texture a&b.png; }";
    let project = project(file("1.5", old, ""))
        .with("models/box/scripts/m.material", material("A&B", pass))
        .with_image("models/box/art/a&b.png", OPAQUE);
    let export = convert(&project).unwrap();
    let expected = file("1.6", new, "\n\t<transparency>0.25</transparency>");
    assert_eq!(export.bytes().escape_ascii().to_string(), expected.escape_ascii().to_string());
    assert_eq!(
        messages(&export),
        ["the SDF version is raised from 1.5 to 1.6, which `<pbr>` needs"]
    );

    let again = convert(&project.with(MODEL, export.bytes())).unwrap();
    assert_eq!((again.bytes(), again.material_count()), (export.bytes(), 0));
}

#[test]
fn a_byte_order_mark_is_kept() {
    let export = convert(&project(format!("\u{feff}{}", sdf("1.5", WOOD)))).unwrap();
    assert_eq!(text(&export), format!("\u{feff}{}", sdf("1.6", WOOD_CONVERTED)));
}

#[test]
fn elements_that_are_there_win_but_a_transparency_of_zero_does_not() {
    let visual = |transparency: &str, content: &str| {
        format!(
            "<visual><transparency>{transparency}</transparency>\
             <material>{content}<ambient>0 1 0 1</ambient></material></visual>"
        )
    };
    for (old, new) in [("0.0", "0.75"), ("0.1", "0.1")] {
        let export = converted("1.5", &visual(old, &script("Gazebo/Glass")));
        assert_eq!(text(&export), sdf("1.5", &visual(new, "<diffuse>0 0 1 1</diffuse>")));
    }
}

#[test]
fn only_the_elements_of_the_version_are_written() {
    let foil = format!("<material>{}</material>", script("Gazebo/Foil"));
    let recent = "<shininess>20</shininess><double_sided>true</double_sided></material></sdf>";
    assert!(text(&converted("1.10", &foil)).ends_with(recent));
    let old = converted("1.6", &foil);
    assert!(text(&old).ends_with("<specular>1 1 1 1</specular></material></sdf>"));
    assert_eq!(
        messages(&old),
        [
            "SDF loses `cull_hardware none` (before SDF 1.7) from `Gazebo/Foil`",
            "SDF loses the shininess (before SDF 1.7) from `Gazebo/Foil`"
        ]
    );
}

#[test]
fn an_outside_texture_is_copied_but_never_over_another() {
    let project =
        project(sdf("1.6", WOOD)).with_image("models/box/materials/textures/wood.png", CLEAR);
    let export = convert(&project).unwrap();
    assert_eq!(text(&export), sdf("1.6", &WOOD_CONVERTED.replace("wood", "wood-2")));
    let paths: Vec<_> = export.attachments().map(|(path, _)| path).collect();
    assert_eq!(paths, [project.path("models/box/materials/textures/wood-2.png")]);
}

#[test]
fn all_uris_join_one_group() {
    let body = "<material><script><name>Red</name></script></material>\
                <material><script><uri>model://other</uri><name>Red</name></script></material>";
    let project =
        project(sdf("1.6", body)).with("far/other/m.material", material("Red", "diffuse 1 0 0"));
    let export =
        SdfConverter::default().model_path(project.path("far")).convert(project.path(MODEL));
    let red = "<material><ambient>1 1 1 1</ambient><diffuse>1 0 0 1</diffuse></material>";
    assert_eq!(text(&export.unwrap()), sdf("1.6", &red.repeat(2)));
}

#[test]
fn raising_the_version_keeps_the_meaning() {
    let world = |physics: &str, axis: &str, material: &str| {
        format!("<world>{physics}<model><joint>{axis}</joint>{material}</model></world>")
    };
    let old = world("<physics><gravity>0 0 -1</gravity></physics>", "<axis/>", WOOD);
    let new = world(
        "<physics></physics><gravity>0 0 -1</gravity>",
        "<axis><use_parent_model_frame>true</use_parent_model_frame></axis>",
        WOOD_CONVERTED,
    );
    assert_eq!(text(&converted("1.4", &old)), sdf("1.6", &new));
}

#[test]
fn raising_the_version_gives_each_imu_axis_its_noise() {
    let model = |imu: &str, material: &str| {
        format!("<model><link><sensor><imu>{imu}</imu></sensor>{material}</link></model>")
    };
    let axes = |mean| {
        ["x", "y", "z"]
            .map(|it| format!("<{it}><noise type=\"gaussian\"><mean>{mean}</mean></noise></{it}>"))
            .concat()
    };
    let old = "<noise><type>gaussian</type><rate><mean>1</mean></rate><accel><mean>2</mean>\
        </accel></noise>";
    let new = format!(
        "<angular_velocity>{}</angular_velocity><linear_acceleration>{}</linear_acceleration>",
        axes(1),
        axes(2)
    );
    assert_eq!(
        text(&converted("1.5", &model(old, WOOD))),
        sdf("1.6", &model(&new, WOOD_CONVERTED))
    );
}

#[test]
fn a_script_that_cannot_be_converted_stays_with_an_error() {
    let own = "<material><script><uri>model://box</uri><name>Own</name></script></material>";
    for (version, body, reason) in [
        ("1.5", WOOD.replace("Wood", "Wool"), "no script file defines it"),
        ("1.5", WOOD.replace("Gazebo/Wood", "__default__"), "it names no material"),
        ("1.5", own.to_owned(), "its image `gone.png` cannot be used: there is no such file"),
        ("1.2", WOOD.to_owned(), "its texture needs SDF 1.6, which would misread its whole layout"),
    ] {
        let project = project(sdf(version, &body))
            .with("models/box/m.material", material("Own", "texture_unit {; texture gone.png; }"));
        let export = convert(&project).unwrap();
        assert_eq!(text(&export), sdf(version, &body));
        let error = &export.diagnostics()[0];
        let (_, given) = error.message().split_once(": ").unwrap();
        assert_eq!((error.is_error(), given), (true, reason));
    }
}

#[test]
fn the_absence_of_the_stock_script_is_named() {
    let project = project(sdf("1.6", WOOD));
    let export = SdfConverter::default().convert(project.path(MODEL)).unwrap();
    let help = export.diagnostics()[0].help().unwrap();
    assert!(help.starts_with("the stock `gazebo.material` is not on the resource path"), "{help}");
}

#[test]
fn what_is_not_sdf_is_refused_with_the_cause() {
    for (bytes, cause) in [
        (&b"<sdf version='1.6'>\n<model>"[..], "it is not XML: line 2: <model> is never closed"),
        (b"<robot/>", "it is not SDF: its root is not <sdf> with a version such as 1.6"),
        (b"\xff\xfe<\0", "it is in UTF-16; save it as UTF-8"),
    ] {
        let error = convert(&project(bytes)).unwrap_err();
        assert_eq!(error.to_string(), format!("cannot use {}: {cause}", error.path().display()));
    }
}

#[test]
fn a_damaged_file_is_refused_or_left_as_it_is() {
    let whole = sdf("1.4", "<!DOCTYPE é [<]><?é?><é é='é' é>&é;<![CDATA[é]]><!--é--></é>");
    let mut project = project("");
    for at in 0..whole.len() {
        let damaged = [&whole.as_bytes()[..at], &whole.as_bytes()[at + 1..]].concat();
        project = project.with(MODEL, &damaged);
        assert!(convert(&project).ok().is_none_or(|export| export.bytes() == damaged));
    }
}

#[test]
fn the_encoding_applies_to_the_model_and_to_its_scripts() {
    let latin1 = |text: String| text.chars().map(|it| it as u8).collect::<Vec<_>>();
    let body = "<!--ü--><material><script><uri>file://é</uri><name>Café</name></script></material>";
    let project = project(latin1(sdf("1.6", body)))
        .with("models/box/é/m.material", latin1(material("Café", "diffuse 1 0 0")));
    let converter = SdfConverter::default().encoding("latin1".parse().unwrap());
    let red = "<!--ü--><material><ambient>1 1 1 1</ambient><diffuse>1 0 0 1</diffuse></material>";
    assert_eq!(converter.convert(project.path(MODEL)).unwrap().bytes(), latin1(sdf("1.6", red)));
}

#[test]
fn a_fault_in_a_shared_script_comes_with_the_first_file_alone() {
    let model =
        sdf("1.6", "<material><script><uri>file://.//s</uri><name>M</name></script></material>");
    let mut project = Project::new();
    for name in ["a/1.sdf", "a/2.sdf", "b/3.sdf"] {
        let script = format!("{}/s/m.material", &name[..1]);
        project = project.with(name, &model).with(&script, material("M", "glow 1"));
    }
    let converter = SdfConverter::default();
    let all = converter.convert_all(["a/1.sdf", "a/2.sdf", "b/3.sdf"].map(|it| project.path(it)));
    let counts = all.map(Result::unwrap).map(|it| (it.material_count(), it.diagnostics().len()));
    assert_eq!(counts.collect::<Vec<_>>(), [(1, 1), (1, 0), (1, 1)]);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_model_means_the_real_file() {
    let project = project(sdf("1.6", WOOD));
    std::os::unix::fs::symlink(project.path(MODEL), project.path("link.sdf")).unwrap();
    let converter = SdfConverter::default().resource_path(project.path("stock"));
    let export = converter.convert(project.path("link.sdf")).unwrap();
    assert_eq!(text(&export), sdf("1.6", WOOD_CONVERTED));
    let (image, _) = export.attachments().next().unwrap();
    assert_eq!(image, project.path("models/box/materials/textures/wood.png"));
}
