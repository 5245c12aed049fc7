//! What is not reported, or only once, because its cause is elsewhere.

use ogre_script::pipeline::Plugin;
use pretty_assertions::assert_eq;

use crate::{NONE, faults, group, in_unit};

#[test]
fn an_alias_may_be_for_a_base_that_is_missing() {
    let script = "material A : Lost { }\nmaterial B : A { set_texture_alias Skin b.png }
        material C { set_texture_alias Skin c.png }";
    let checked =
        group(&[("a.material", script)]).dialect(ogre_script::Dialect::V1_10).build().check();
    assert_eq!(
        faults(checked.diagnostics()),
        ["error base-not-found 1", "warning unmatched-alias 3"]
    );
}

#[test]
fn all_blocks_for_a_shader_system_that_is_not_loaded_are_one_warning() {
    let first = in_unit("rtshader_system { no such }");
    let files = [("a.material", &*first), ("b.material", &first.replace("M {", "N {"))];
    let checked = group(&files).plugin(Plugin::Cg).build().check();
    assert_eq!(faults(checked.diagnostics()), ["warning unknown-class 1"]);
    assert_eq!(checked.diagnostics()[0].related()[0].span().source().name(), "b.material");
}

#[test]
fn a_declared_type_of_emitter_or_affector_is_kept_as_written() {
    let script = "particle_system P {\nemitter Jet { thrust 3 }\naffector Wind { gust 1 }
        emitter Point { angle 9 } }";
    let project = || group(&[("a.particle", script)]).class("Jet").class("Point");
    assert_eq!(faults(project().build().check().diagnostics()), ["error invalid-value 3"]);
    let checked = project().class("Wind").build().check();
    assert_eq!(faults(checked.diagnostics()), NONE);
    let system = checked.particle_system("P").unwrap();
    assert_eq!((system.emitters().len(), system.unknown().len()), (1, 2));
    let (written, _) = ogre_script::write::script(checked.definitions(), checked.dialect());
    assert!(written.contains("emitter Jet") && written.contains("gust 1"));
}
