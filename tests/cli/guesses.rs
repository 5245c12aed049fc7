//! `--unsafe-fixes` takes only guesses that cannot be meant otherwise.

use pretty_assertions::assert_eq;

use crate::{IMAGE, Project, showing};

fn in_pass(lines: &str) -> String {
    format!("material M {{ technique {{ pass {{\n{lines}\n}} }} }}\n")
}

fn guessed(script: &str, others: &[(&str, &str)]) -> String {
    let project = Project::new(others);
    project.write("a.material", script);
    project.run("check . --fix --unsafe-fixes");
    project.read("a.material")
}

#[track_caller]
fn assert_kept(script: &str, others: &[(&str, &str)]) {
    assert_eq!(guessed(script, others), script);
}

#[test]
fn only_another_case_or_extension_mends_the_name_of_an_image() {
    let (old, one) = (showing("M", "sand.dds"), [("sand.ppm", IMAGE)]);
    assert_eq!(guessed(&old, &one), showing("M", "sand.ppm"));
    assert_eq!(guessed(&showing("M", "Sand.ppm"), &one), showing("M", "sand.ppm"));
    assert_kept(&old, &[("sand.ppm", IMAGE), ("sand.pgm", IMAGE)]);
    assert_kept(&old, &[("sand.txt", IMAGE)]);
    assert_kept(&showing("M", "sandd.ppm"), &one);
    assert_kept(&showing("M", "far/sand.ppm"), &one);
}

#[test]
fn a_shader_or_an_import_is_never_replaced_by_another_file() {
    assert_kept("vertex_program P glsl { source sky.vert }", &[("sky.frag", "void main() {}")]);
    assert_kept("import * from \"trees.material\"", &[("tree.material", "")]);
}

#[test]
fn a_name_is_mended_only_into_the_one_that_it_is_a_slip_for() {
    let heir = |bases: &[&str], base: &str| {
        let bases = String::from_iter(bases.iter().map(|base| format!("material {base} {{ }}\n")));
        format!("{bases}material Heir : {base} {{ }}")
    };
    assert_eq!(guessed(&heir(&["OldTimber"], "OldTimbre"), &[]), heir(&["OldTimber"], "OldTimber"));
    assert_kept(&heir(&["Deck/Plank", "Deck/Plant"], "Deck/Plan"), &[]);
    assert_kept(&heir(&["Deck12"], "Deck13"), &[]);
    assert_kept(&heir(&["Deck_N"], "Deck_S"), &[]);
}

#[test]
fn a_program_is_not_mended_into_one_of_another_stage_or_into_its_user() {
    let shader = [("a.glsl", "void main() {}")];
    let script = |stage: &str, name: &str| {
        let reference = in_pass(&format!("vertex_program_ref {name} {{ }}"));
        format!("{stage}_program Water glsl {{ source a.glsl }}\n{reference}")
    };
    assert_eq!(guessed(&script("vertex", "Watter"), &shader), script("vertex", "Water"));
    assert_kept(&script("fragment", "Watter"), &shader);
    assert_kept("vertex_program Water unified { delegate water }", &[]);
}

#[test]
fn a_guess_overwrites_no_setting_that_works() {
    assert_kept(&in_pass("ambient 0 1 0\nambiant 1 0 0"), &[]);
    assert_kept(&in_pass("lighting on\nlighting off;"), &[]);
    let shader = [("a.glsl", "uniform float strength;\nvoid main() {}")];
    let program = |lines: &str| {
        format!("vertex_program P glsl {{ source a.glsl\ndefault_params {{\n{lines}\n}} }}")
    };
    let slip = "param_named strenght float 1";
    assert_eq!(guessed(&program(slip), &shader), program("param_named strength float 1"));
    assert_kept(&program(&format!("param_named strength float 2\n{slip}")), &shader);
}

#[test]
fn a_surplus_value_is_removed_unless_it_may_mean_something() {
    assert_eq!(guessed(&in_pass("depth_write off 1"), &[]), in_pass("depth_write off"));
    assert_kept(&in_pass("depth_write off lighting off"), &[]);
    assert_kept("material M { technique { scheme night time } }", &[]);
}

#[test]
fn fixable_limits_the_codes() {
    let slip = in_pass("ambiant 1 0 0");
    let project = Project::new(&[("a.material", &slip), ("sand.ppm", IMAGE)]);
    project.write("b.material", showing("B", "SAND.ppm"));
    project.run("check . --fix --unsafe-fixes --fixable unportable-name");
    assert_eq!(project.read("a.material"), slip);
    assert_eq!(project.read("b.material"), showing("B", "sand.ppm"));
}

#[test]
fn the_summary_counts_only_fixes_that_pass_their_proof() {
    let old = "particle_system Rain { }\nRain { }\nSnow { }\n";
    let project = Project::new(&[("a.particle", old)]);
    let summary = project.run("check .").out;
    assert!(summary.contains("\n1 can be fixed with --in-place --unsafe-fixes"), "{summary}");
    project.write("b.material", "// filler\n".repeat(20_000));
    assert!(project.run("check .").out.contains("\nto see which of these can be fixed"));
}

#[test]
fn a_rename_warns_of_merged_images_and_refuses_a_name_that_ogre_misreads() {
    let script = showing("A", "a.ppm") + &showing("B", "b.ppm");
    let project = Project::new(&[("a.material", &script), ("a.ppm", IMAGE), ("b.ppm", IMAGE)]);
    assert!(!project.run("rename texture a.ppm b.ppm .").err.contains("changed-result"));
    project.write("b.ppm", "P6 1 1 255 bgr");
    assert!(project.run("rename texture a.ppm b.ppm .").err.contains("changed-result"));
    // The second byte of this letter is `}`.
    assert_eq!(project.run("rename material A マ . --encoding shift_jis").code, 1);
    let plain = project.command("rename material A ミ . --encoding shift_jis").output().unwrap();
    assert!(plain.status.success());
}

#[test]
fn a_base_that_two_files_have_is_not_imported() {
    let (heir, base) = ("material Heir : Base { }", "abstract material Base { }");
    assert!(guessed(heir, &[("on.material", base)]).starts_with("import Base"));
    assert_kept(heir, &[("on.material", base), ("off.material", base)]);
}

#[test]
fn a_name_that_source_code_has_is_not_guessed_away() {
    assert_kept("material Imp Lit { }", &[("main.cpp", "setMaterialName(\"Imp\");")]);
}

#[test]
fn a_guess_does_not_overwrite_what_another_keyword_has_set() {
    let blend = "separate_scene_blend add modulate\n";
    assert_kept(&in_pass(&format!("{blend}scene_blen alpha_blend")), &[]);
    assert_kept(&in_pass(&format!("{blend}scene_blend alpha_blen")), &[]);
    let frames = "texture a.ppm\ntexture_unit { anim_texture a.ppm a.ppm 1\n}";
    assert_kept(&in_pass(frames), &[("a.ppm", IMAGE)]);
    let unrelated = in_pass("lighting off\nscene_blen add");
    assert_eq!(guessed(&unrelated, &[]), in_pass("lighting off\nscene_blend add"));
}

#[test]
fn a_guess_makes_no_cycle_of_bases() {
    assert_kept("material Granite : Granit { }", &[]);
    assert_kept("material Rock : Granit { }\nmaterial Granite : Rock { }", &[]);
}

#[test]
fn a_surplus_value_stays_if_another_may_be_the_one_too_many() {
    for line in ["ambient 0. 5 0.5 0.5 1", "specular 1 1 1 1 1 40", "polygon_mode solid ; a note"] {
        assert_kept(&in_pass(line), &[]);
    }
}

#[test]
fn a_comment_after_a_tab_outlives_its_statement() {
    let mended = guessed(&in_pass("cull_software\t/* why */\tnone"), &[]);
    assert_eq!(mended, in_pass("/* why */"));
}
