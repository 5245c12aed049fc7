//! What holds for any bytes at all. The fuzz target includes this module too.

mod formatting;
pub mod input;
mod spans;
mod tree;

use ogre_script::loader::Memory;
use ogre_script::model::Definition;
use ogre_script::{Compilation, Compiler, Dialect, Encoding, Limits, Source, write};
use pretty_assertions::assert_eq;

/// Far less than the default, so that input which grows to the limit is still quick to check.
const GROWTH: usize = 2_000;

/// Files for `check` to find. Two share a name, so that it can find a rival too.
const ASSETS: [(&str, &[u8]); 5] =
    [("a.png", b""), ("x/b.png", b"x"), ("y/b.png", b"y"), ("a.glsl", b""), ("a.ttf", b"")];

/// Panics if parsing, compiling, checking, writing or formatting the bytes breaks a promise.
pub fn check(bytes: &[u8]) {
    let scripts = input::scripts(bytes);
    let files = scripts.iter().map(|(name, bytes)| (name.as_str(), *bytes));
    // The first is also read as text from an editor, which has no extension to go by.
    let (_, first) = scripts[0];
    let loader: Memory = files.clone().chain(ASSETS).collect();
    for dialect in [Dialect::V14, Dialect::V1_10, Dialect::Next] {
        let limits = Limits::default().with_growth(GROWTH);
        let compiler =
            Compiler::builder().dialect(dialect).limits(limits).loader(loader.clone()).build();
        for (name, bytes) in files.clone().chain([("unsaved", first)]) {
            let script = compiler.parse(Source::decode(name, bytes, Encoding::default()));
            tree::check(script.syntax());
            formatting::check(&compiler, &script, bytes);
        }
        let compiled = compiler.compile();
        check_writing(&compiler, &compiled);
        check_findings(&compiler.check(), &compiled);
    }
}

fn check_writing(compiler: &Compiler, compiled: &Compilation) {
    let (written, _) = write::script(compiled.definitions(), compiler.dialect());
    // 1.10's fonts and overlays are written only if there is nothing else.
    let name = match compiled.definitions().first() {
        Some(Definition::Font(_)) => "written.fontdef",
        Some(Definition::Overlay(_) | Definition::OverlayElement(_)) => "written.overlay",
        _ => "written.material",
    };
    let reread = compiler.parse(Source::new(name, written.as_str()));
    let faults: Vec<_> =
        reread.syntax().diagnostics().iter().filter(|fault| fault.is_error()).collect();
    assert!(faults.is_empty(), "the writer gave {written:?}, which has {faults:?}");
}

/// `check` only adds to what `compile` finds. A byte-order mark gains a fix, and can become an
/// error.
fn check_findings(checked: &Compilation, compiled: &Compilation) {
    for diagnostic in checked.diagnostics() {
        spans::check_diagnostic(diagnostic);
    }
    for diagnostic in compiled.diagnostics() {
        let is_same_mark = |other: &ogre_script::Diagnostic| {
            [other, diagnostic].iter().all(|fault| fault.code() == "byte-order-mark")
                && (other.span(), other.message()) == (diagnostic.span(), diagnostic.message())
        };
        let is_kept =
            checked.diagnostics().iter().any(|other| other == diagnostic || is_same_mark(other));
        assert!(is_kept, "`check` lacks {diagnostic:?}");
    }
    // A definition that holds NaN is not equal to itself, so only the names are compared.
    let names = |compilation: &Compilation| -> Vec<_> {
        compilation
            .definitions()
            .iter()
            .map(|definition| (definition.kind(), definition.name().to_owned()))
            .collect()
    };
    assert_eq!(names(checked), names(compiled));
}
