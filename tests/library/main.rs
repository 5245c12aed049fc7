//! The library, through its public API. The folders here are those of `src/`.

mod architecture;
mod base;
mod check;
mod compiler;
mod edit;
mod emit;
#[cfg(any(feature = "export", feature = "sdf"))]
mod exporting;
mod formats;
#[cfg(feature = "sdf")]
mod gazebo;
mod inspect;
#[path = "../../src/base/kinds.rs"]
mod kinds;
#[path = "../../benches/workloads/mesh.rs"]
mod mesh;
mod names;

use std::path::{Path, PathBuf};

use ogre_script::loader::Memory;
use ogre_script::mend::Revision;
use ogre_script::model::{Pass, TextureUnit};
use ogre_script::{Compilation, Compiler, CompilerBuilder, Diagnostic};

fn fixture(path: &str) -> PathBuf {
    Path::new("tests/fixtures").join(path)
}

fn compile(text: &str) -> Compilation {
    Compiler::default().compile_source(text)
}

fn group(files: &[(&str, &str)]) -> CompilerBuilder {
    Compiler::builder().loader(files.iter().copied().collect::<Memory>())
}

/// A material `M` whose one pass has these lines, from line 2 on.
fn in_pass(lines: &str) -> String {
    format!("material M {{ technique {{ pass {{\n{lines}\n}} }} }}")
}

fn in_unit(lines: &str) -> String {
    in_pass(&format!("texture_unit {{ {lines}\n}}"))
}

fn first_pass<'a>(compiled: &'a Compilation, material: &str) -> &'a Pass {
    compiled.material(material).unwrap().passes().next().unwrap()
}

fn first_unit<'a>(compiled: &'a Compilation, material: &str) -> &'a TextureUnit {
    &first_pass(compiled, material).texture_units()[0]
}

fn names(compiled: &Compilation) -> Vec<&str> {
    compiled.definitions().iter().map(|definition| definition.name()).collect()
}

/// Each diagnostic as `severity code line`.
fn faults(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics
        .iter()
        .map(|fault| format!("{} {} {}", fault.severity(), fault.code(), fault.span().line()))
        .collect()
}

/// Each diagnostic as `file:line code: message; help`.
fn told(checked: &Compilation) -> Vec<String> {
    let tell = |fault: &Diagnostic| {
        let (file, line, help) = (fault.span().source().name(), fault.span().line(), fault.help());
        // OGRE cannot load what these are about, or draws it blank. All else loads.
        let harms = [
            "unusable-image",
            "unusable-mesh",
            "invalid-shader",
            "unlinked-stages",
            "unusable-scene",
            "delegate-cycle",
            "undefined-reference",
            "missing-file",
            "import-cycle",
        ];
        assert!(
            !fault.is_error() || harms.contains(&fault.code()),
            "this should be a warning: {fault}"
        );
        format!("{file}:{line} {}: {}; {}", fault.code(), fault.message(), help.unwrap_or_default())
    };
    checked.diagnostics().iter().map(tell).collect()
}

/// An image of one pixel that is also text. OGRE's usual codec reads it under any of its
/// extensions.
const IMAGE: &str = "P6 1 1 255 rgb";

/// The start of a PNG image, as far as a check reads it.
const PNG: &[u8] =
    b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0\x90\x77\x53\xde";

fn binary_group(files: &[(&str, &[u8])]) -> CompilerBuilder {
    Compiler::builder().loader(files.iter().copied().collect::<Memory>())
}

/// A temporary folder with these files.
fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    root
}

/// The text of a file after a revision.
fn revised(revision: &Revision, name: &str, original: &str) -> String {
    let file = revision.files().iter().find(|file| file.name() == name);
    file.map_or(original.to_owned(), |file| String::from_utf8(file.after().to_vec()).unwrap())
}

fn messages(revision: &Revision) -> Vec<String> {
    revision
        .diagnostics()
        .iter()
        .map(|fault| format!("{}: {}", fault.code(), fault.message()))
        .collect()
}

const NONE: [&str; 0] = [];
