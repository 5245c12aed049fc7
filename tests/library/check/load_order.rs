//! Uses that depend on the order in which scripts load.

use ogre_script::Compiler;
use pretty_assertions::assert_eq;

use crate::{NONE, faults, folder, group, in_unit};

fn on_disk(files: &[(&str, &str)]) -> Vec<String> {
    faults(Compiler::open(folder(files).path()).unwrap().check().diagnostics())
}

#[test]
fn only_a_script_of_the_same_extension_and_folder_may_load_later() {
    let (sampler, user) =
        ("sampler S { }", in_unit("sampler_ref S\n} texture_unit { sampler_ref S"));
    assert_eq!(
        on_disk(&[("a.material", sampler), ("b.material", &user)]),
        ["warning load-order 2"]
    );
    assert_eq!(on_disk(&[("a.program", sampler), ("b.material", &user)]), NONE);
    assert_eq!(on_disk(&[("a/a.material", sampler), ("b/b.material", &user)]), NONE);
    assert_eq!(on_disk(&[("a.material", &format!("{sampler}\n{user}"))]), NONE);
}

#[test]
fn what_is_looked_for_only_when_it_is_used_can_load_at_any_time() {
    let delegate = "vertex_program A unified { }";
    let user = "vertex_program B unified { delegate A }";
    assert_eq!(on_disk(&[("a.program", delegate), ("b.program", user)]), NONE);
}

#[test]
fn an_heir_that_loads_before_what_its_base_needs_is_the_cause() {
    let fault_of = |base: String| {
        let heir = "import M from z.material\nmaterial Early : M { }";
        let checked = group(&[("a.material", heir), ("z.material", &base)]).build().check();
        let [fault] = checked.diagnostics() else { panic!("{checked:?}") };
        fault.clone()
    };
    let program = "fragment_program F unified { }\n".to_owned();
    let fault = fault_of(program + &crate::in_pass("fragment_program_ref F { }"));
    assert!(fault.help().unwrap().starts_with("`Early` inherits this line in a script that loads"));
    assert!(fault.related().iter().any(|related| related.span().to_string() == "a.material:2:1"));
    let fault = fault_of(format!("sampler S {{ }}\n{}", in_unit("sampler_ref S")));
    assert!(fault.help().unwrap().starts_with("something inherits this line"));
}

#[test]
fn an_old_overlay_needs_its_templates_file_unless_it_includes_it() {
    let template = "template container Panel(Base)\n{\n}\n";
    let user = "template container Panel(Heir) : Base\n{\n}\n";
    let faults_of = |user: &str| {
        let root = folder(&[("a.overlay", template), ("b.overlay", user)]);
        let files = ogre_script::loader::Directory::open(root.path()).unwrap();
        let compiler = Compiler::builder().dialect(ogre_script::Dialect::V1_10).loader(files);
        faults(compiler.build().check().diagnostics())
    };
    assert_eq!(faults_of(user), ["warning load-order 1"]);
    assert_eq!(faults_of(&format!("#include a.overlay\n{user}")), NONE);
}
