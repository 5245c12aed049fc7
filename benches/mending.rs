//! Times `check --fix` and `upgrade`: `cargo bench --bench mending -- FOLDER|MATERIALS`.
//!
//! Given a number, the benchmark generates a project with that many faulty materials. Each has
//! deprecated lines and a texture alias, and every hundredth has a fix that must be refused. The
//! last line printed is JSON.

use std::error::Error;
use std::time::Instant;

use ogre_script::Compiler;
use ogre_script::loader::Memory;
use ogre_script::mend::{Fixes, Revision};

const RUNS: usize = 3;
const MATERIALS_PER_FILE: usize = 500;

const BASES: &str = "abstract material Counted { lod_strategy pixel_count }
abstract material Base { technique { pass { texture_unit { texture_alias Skin } } } }";

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo adds `--bench`.
    let argument = std::env::args().skip(1).find(|argument| argument != "--bench");
    let argument = argument.unwrap_or_else(|| "20000".to_owned());
    let compiler = match argument.parse() {
        Ok(materials) => Compiler::builder().loader(faulty_project(materials)).build(),
        Err(_) => Compiler::open(&argument)?,
    };
    let (fix_ms, fixes) = fastest(|| compiler.fix(Fixes::Safe));
    let (upgrade_ms, edits) = fastest(|| compiler.upgrade());
    println!(
        r#"{{"fix_ms":{fix_ms:.1},"fixes":{fixes},"upgrade_ms":{upgrade_ms:.1},"edits":{edits}}}"#
    );
    Ok(())
}

/// Returns the time of the fastest run in milliseconds, and the number of edits that it made.
fn fastest(mend: impl Fn() -> Revision) -> (f64, usize) {
    let runs = (0..RUNS).map(|_| {
        let start = Instant::now();
        let edits = mend().count();
        (start.elapsed().as_secs_f64() * 1e3, edits)
    });
    runs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

fn faulty_project(materials: usize) -> Memory {
    let mut files = Memory::from_iter([("bases.material", BASES)]);
    for first in (0..materials).step_by(MATERIALS_PER_FILE) {
        let mut script = "import * from bases.material\n".to_owned();
        for index in first..materials.min(first + MATERIALS_PER_FILE) {
            script += &format!(
                "material M{index} : Base\n{{\n\tlod_distances 9\n\
                 \tset_texture_alias Skin {index}.png\n\
                 \ttechnique {{ pass {{ cull_software back }} }}\n}}\n"
            );
            if index % 100 == 0 {
                script += &format!("material Heir{index} : Counted M{index} {{ }}\n");
            }
        }
        files.insert(format!("{first}.material"), script);
    }
    files
}
