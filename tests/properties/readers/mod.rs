//! What holds for any bytes in a file that is no script. The fuzz targets use this too.

use ogre_script::diagnostic::Style;
use ogre_script::loader::Memory;
use ogre_script::pipeline::UnusedSearch;
use ogre_script::{Compiler, Dialect};

const PROGRAMS: &str = "
    fragment_program Gl glsl { source a.glsl\ndefault_params { param_named tint[1] float 1 } }
    fragment_program Cg cg { source a.glsl\ndefault_params { param_named tint float 1 } }";

/// A mesh that has nothing but the skeleton `a.skeleton`.
const RIGGED: &[u8] =
    b"\0\x10[MeshSerializer_v1.100]\n\0\x30\0\0\0\0\x01\0\x60\0\0\0\0a.skeleton\n";

/// Checks a project in which the file `name` has these bytes, and is used.
pub fn check(name: &str, bytes: &[u8]) {
    let script = match name.rsplit('.').next() {
        Some("glsl") => PROGRAMS.to_owned(),
        Some("mesh" | "xml" | "skeleton" | "scene") => {
            "material M { technique { pass { texture_unit A { } } } }".to_owned()
        }
        _ => {
            format!("material M {{ technique {{ pass {{ texture_unit {{ texture {name} }} }} }} }}")
        }
    };
    for dialect in [Dialect::V14, Dialect::V1_10, Dialect::Next] {
        let mut files = Memory::from_iter([("a.material", script.as_bytes()), (name, bytes)]);
        files.extend((name == "a.skeleton").then_some(("rigged.mesh", RIGGED)));
        let checked = Compiler::builder().dialect(dialect).loader(files).build().check();
        let harms = [
            "unusable-image",
            "unusable-mesh",
            "unusable-scene",
            "undefined-reference",
            "missing-file",
            "import-cycle",
            "misread-shader",
            "invalid-shader",
        ];
        let mut errors = checked.diagnostics().iter().filter(|fault| fault.is_error());
        assert!(
            errors.all(|fault| harms.contains(&fault.code())),
            "only harm is an error: {checked:?}"
        );
        let codes: Vec<_> = checked.diagnostics().iter().map(|fault| fault.code()).collect();
        if codes.contains(&"unusable-mesh") {
            assert_eq!(codes.len(), 1, "a damaged mesh gets one diagnostic: {checked:?}");
        }
        for diagnostic in checked.diagnostics().iter().take(4) {
            let shown = diagnostic.render(Style::Plain);
            assert!(
                !shown.contains(['\x1b', '\0']),
                "a file's text reached the terminal: {shown:?}"
            );
        }
        let needed = checked.dependencies();
        let unused = UnusedSearch::default().run(&checked);
        assert!(unused.list().iter().all(|entry| !needed.as_slice().contains(entry)));
    }
}
