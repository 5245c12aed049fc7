//! What stays as it is in a file, and which files are refused.

use ogre_script::export::SdfConverter;
use pretty_assertions::assert_eq;

use super::{
    MARK, MODEL, OWN, RED, RED_PASS, convert, converted, element, model, script, sdf, shape,
};
use crate::exporting::{OPAQUE, Project, material, messages, text};

const TEXTURED: &str = "texture_unit {; texture t.png; }";

fn project(file: impl AsRef<[u8]>) -> Project {
    model(file, TEXTURED).with_image("models/box/art/t.png", OPAQUE)
}

#[test]
fn the_layout_and_every_other_byte_are_kept() {
    let file = |version: &str, mark: &str, material: &str, after: &str| {
        let text = format!(
            "<?xml version='1.0'?>\n<sdf version = \"{version}\">{mark}<!-- a -- b --> R&D\n\
             <visual name=bare>\n\t<material>\n{material}\n\t</material>{after}\n</visual></sdf>"
        );
        [b"<!-- caf\xe9 -->", text.replace('\n', "\r\n").as_bytes()].concat()
    };
    let old = "\t\t<script>\n<uri>model://box/scripts/m.material</uri><uri>model://box/art/</uri>\
               <name> A&amp;B </name></script>";
    let pass = "diffuse 1 0 0 0.75; scene_blend alpha_blend; texture_unit {; texture a&b.png; }";
    let project = project(file("1.5", "", old, ""))
        .with("models/box/scripts/m.material", material("A&B", pass))
        .with_image("models/box/art/a&b.png", OPAQUE);
    let export = convert(&project).unwrap();
    let image = export.attachments().next().unwrap().0.file_name().unwrap().to_str().unwrap();
    let new = format!(
        "\t\t<ambient>1 1 1 1</ambient>\n\t\t<diffuse>1 0.214 0.214 1</diffuse>\n\
         \t\t<pbr>\n\t\t\t<metal>\n\
         \t\t\t\t<albedo_map>model://box/materials/textures/{}</albedo_map>\n\
         \t\t\t\t<metalness>0</metalness>\n\
         \t\t\t\t<roughness>0.5</roughness>\n\t\t\t</metal>\n\t\t</pbr>",
        image.replace('&', "&amp;")
    );
    let expected = file("1.6", &format!("\n{MARK}"), &new, "\n\t<transparency>0.25</transparency>");
    assert_eq!(export.bytes().escape_ascii().to_string(), expected.escape_ascii().to_string());
    assert_eq!(messages(&export), [""; 0]);

    let again = convert(&project.with(MODEL, export.bytes())).unwrap();
    assert_eq!((again.bytes(), again.material_count()), (export.bytes(), 0));
}

#[test]
fn a_byte_order_mark_is_kept() {
    let old = sdf("1.5", &format!("<material>{OWN}</material>"));
    let export = convert(&model(format!("\u{feff}{old}"), RED_PASS)).unwrap();
    let new = converted("1.5", &format!("<material>{RED}</material>"));
    assert_eq!(text(&export), format!("\u{feff}{new}"));
}

#[test]
fn a_new_image_never_replaces_another() {
    let project = project(sdf("1.6", &format!("<material>{OWN}</material>")));
    let first = convert(&project).unwrap();
    let taken = first.attachments().next().unwrap().0.to_str().unwrap();
    let second = convert(&project.with(taken, "precious")).unwrap();
    let paths: Vec<_> = second.attachments().map(|(path, _)| path.to_str().unwrap()).collect();
    assert_eq!(paths, [taken.replace(".png", "-2.png")]);
    assert!(element(&second, "albedo_map").unwrap().ends_with("-2.png"));
}

#[test]
fn all_uris_join_one_group() {
    let body = "<material><script><name>Red</name></script></material>\
                <material><script><uri>model://other</uri><name>Red</name></script></material>";
    let project = project(sdf("1.6", body)).with("far/other/m.material", material("Red", RED_PASS));
    let export =
        SdfConverter::default().model_path(project.path("far")).convert(project.path(MODEL));
    assert_eq!(
        text(&export.unwrap()),
        converted("1.6", &format!("<material>{RED}</material>").repeat(2))
    );
}

#[test]
fn the_version_is_raised_only_if_all_else_keeps_its_meaning() {
    for (old, other, new) in [
        ("1.5", "<joint><axis/></joint><link><gravity>0</gravity></link>", "1.6"),
        ("1.5", "<physics><gravity>0 0 -1</gravity></physics>", "1.5"),
        ("1.5", "<sensor><imu><noise/></imu></sensor>", "1.5"),
        ("1.4", "<joint><axis/></joint>", "1.4"),
        ("1.2", "", "1.2"),
        ("1.10", "", "1.10"),
    ] {
        let export = convert(&project(sdf(old, &format!("{other}<material>{OWN}</material>"))));
        let export = export.unwrap();
        // Classic cannot read 1.10, so there is nothing to convert twice.
        let mark = if old == "1.10" { "" } else { MARK };
        let start = format!("<sdf version='{new}'>{mark}{other}<material><ambient>");
        assert!(text(&export).starts_with(&start), "{}", text(&export));
        assert!(element(&export, "albedo_map").is_some());
    }
}

#[test]
fn a_script_that_cannot_be_converted_is_set_aside_with_an_error() {
    for (content, reason) in [
        (script("Gazebo/Wool"), "no script file defines it"),
        (OWN.to_owned(), "its image `t.png` cannot be used: there is no such file"),
        (OWN.repeat(2), "its `<material>` has several scripts"),
    ] {
        let file = sdf("1.5", &format!("<material>{content}</material>"));
        let export = convert(&model(&file, TEXTURED)).unwrap();
        let aside = content
            .replace("<script>", "<classic:script xmlns:classic=\"urn:ogre-script:classic\">")
            .replace("</script>", "</classic:script>");
        assert_eq!(text(&export), converted("1.5", &format!("<material>{aside}</material>")));
        let error = &export.diagnostics()[0];
        let (_, given) = error.message().split_once(": ").unwrap();
        assert_eq!((error.is_error(), given), (true, reason));
    }
}

#[test]
fn what_is_not_sdf_is_refused_with_the_cause() {
    for (bytes, cause) in [
        (&b"<sdf version='1.6'>\n<model>"[..], "it is not XML: line 2: <model> is never closed"),
        (b"<launch/>", "it is not SDF or URDF: its root is not <sdf> or <robot>"),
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
    let latin1 = |text: String| text.chars().map(|character| character as u8).collect::<Vec<_>>();
    let body = "<!--ü--><material><script><uri>file://é</uri><name>Café</name></script></material>";
    let project = project(latin1(sdf("1.6", body)))
        .with("models/box/é/m.material", latin1(material("Café", RED_PASS)));
    let converter = SdfConverter::default().encoding("latin1".parse().unwrap());
    let red = &format!("<!--ü--><material>{RED}</material>");
    assert_eq!(
        converter.convert(project.path(MODEL)).unwrap().bytes(),
        latin1(converted("1.6", red))
    );
}

#[test]
fn a_fault_in_a_shared_script_is_told_once() {
    let model =
        sdf("1.6", "<material><script><uri>file://.//s</uri><name>M</name></script></material>");
    let mut project = Project::new();
    for name in ["a/1.sdf", "a/2.sdf", "b/3.sdf"] {
        let script = format!("{}/s/m.material", &name[..1]);
        project = project.with(name, &model).with(&script, material("M", "glow 1"));
    }
    let converter = SdfConverter::default();
    let report = super::projects::convert_with(&converter, &project, "");
    assert_eq!((report.converted_count(), report.diagnostics().len()), (3, 2));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_model_means_the_real_file() {
    let project = project(sdf("1.6", &format!("<material>{OWN}</material>")));
    std::os::unix::fs::symlink(project.path(MODEL), project.path("link.sdf")).unwrap();
    let export = SdfConverter::default().convert(project.path("link.sdf")).unwrap();
    assert_eq!(text(&export), text(&convert(&project).unwrap()));
    let (image, _) = export.attachments().next().unwrap();
    assert_eq!(image.parent().unwrap(), project.path("models/box/materials/textures"));
}

#[test]
fn a_material_that_is_aside_has_a_stand_in_until_a_later_run_converts_it() {
    let visual = |material: &str| shape("<box/>", material);
    let old = sdf("1.6", &visual(&format!("<material>{OWN}<ambient>0 0 1 1</ambient></material>")));
    let undefined = model(&old, "").with("models/box/art/m.material", "");
    let first = convert(&undefined).unwrap();
    let stand_in = "</classic:material><material><diffuse>0.214 0.214 1 1</diffuse></material>";
    assert!(
        text(&first).contains(stand_in) && !text(&first).contains("<script"),
        "{}",
        text(&first)
    );

    let second = convert(&undefined.with(MODEL, first.bytes())).unwrap();
    assert_eq!(text(&second), text(&first));
    assert_eq!(
        messages(&second),
        ["the script `M` cannot be converted, so it is hidden from gz-sim: no script file \
             defines it"]
    );

    let at_once = convert(&model(&old, RED_PASS)).unwrap();
    assert_eq!(text(&convert(&model(first.bytes(), RED_PASS)).unwrap()), text(&at_once));

    let by_hand = text(&first).replace("0.214 0.214 1", "0 1 0");
    let kept = convert(&model(&by_hand, RED_PASS)).unwrap();
    assert_eq!((text(&kept), messages(&kept)), (&*by_hand, vec![]));
}

#[test]
fn a_material_whose_base_is_missing_is_not_taken_for_white() {
    let materials = "material Between : Gone { }\nmaterial M : Between { }\nmaterial Whole { }";
    let whole = OWN.replace(">M<", ">Whole<");
    let file = sdf("1.6", &format!("<material>{OWN}</material><material>{whole}</material>"));
    for import in ["", "import * from gone.material\n", "import Gone from gone.material\n"] {
        let project =
            model(&file, "").with("models/box/art/m.material", [import, materials].concat());
        let export = convert(&project).unwrap();
        assert!(
            text(&export).contains("<name>M</name>") && export.material_count() == 1,
            "{import}"
        );
    }
}

#[test]
fn comments_stay_where_their_element_is_replaced() {
    let content =
        "<script><!-- a --><name>Gazebo/Red</name></script><diffuse>1 1 1<!-- b --></diffuse>";
    let export = convert(&model(sdf("1.6", &format!("<material>{content}</material>")), ""));
    let expected = "<material><!-- a --><ambient>1 0 0 1</ambient>";
    let export = export.unwrap();
    assert!(text(&export).contains(expected) && text(&export).contains("1<!-- b --></diffuse>"));
}
