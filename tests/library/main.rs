//! The library, through its public API.

mod architecture;
mod bytes;
mod conformance;
mod diagnostics;
mod dictionary;
mod extension;
mod files;
mod format;
mod limits;
mod loaders;
mod locations;
mod many_names;
mod memory;
mod mistakes;
mod not_scripts;
mod old_overlays;
mod pipeline;
mod recovery;
mod resolving;
mod saving;
mod stages;
mod text;
mod warnings;
mod writing;
mod zips;

use std::path::{Path, PathBuf};

use ogre_script::loader::Memory;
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
        .map(|it| format!("{} {} {}", it.severity(), it.code(), it.span().line()))
        .collect()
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

const NONE: [&str; 0] = [];
