//! Times `compile` and `check` on one `.material.json`: `cargo bench --bench json_materials --
//! [DATABLOCKS]`. The last line printed is JSON.

use std::error::Error;
use std::time::Instant;

use ogre_script::loader::Memory;
use ogre_script::{Compilation, Compiler, Dialect};

const RUNS: usize = 5;

const BLOCKS: &str = r#""samplers": { "Tiled": { "u": "wrap", "v": "wrap" } },
    "macroblocks": { "Open": { "cull_mode": "none" } }"#;

/// Roughly what Ogre-Next itself saves for a textured datablock.
const DATABLOCK: &str = r#"{
    "macroblock": "Open", "shadow_const_bias": 0.01, "workflow": "metallic",
    "diffuse": { "value": [1, 0.5, 0.25], "texture": "colour.png", "sampler": "Tiled" },
    "specular": { "value": [1, 1, 1] }, "metalness": { "value": 0.2 },
    "normal": { "value": 1, "texture": "bumps.png", "sampler": "Tiled" },
    "roughness": { "value": 0.8 } }"#;

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo adds `--bench`.
    let argument = std::env::args().skip(1).find(|argument| argument != "--bench");
    let count = argument.map_or(Ok(20_000), |count| count.parse())?;
    let datablocks = Vec::from_iter((0..count).map(|index| format!("\"M{index}\": {DATABLOCK}")));
    let text = format!("{{ {BLOCKS}, \"pbs\": {{ {} }} }}", datablocks.join(",\n"));
    let image = "P6 1 1 255 rgb";
    let files = [("a.material.json", &*text), ("colour.png", image), ("bumps.png", image)];
    let compiler =
        Compiler::builder().dialect(Dialect::Next).loader(Memory::from_iter(files)).build();

    let fastest = |run: fn(&Compiler) -> Compilation| {
        let times = (0..RUNS).map(|_| {
            let start = Instant::now();
            let compiled = run(&compiler);
            assert_eq!((compiled.datablocks().count(), compiled.diagnostics().len()), (count, 0));
            start.elapsed().as_secs_f64() * 1e3
        });
        times.fold(f64::INFINITY, f64::min)
    };
    let (compile, check, bytes) =
        (fastest(Compiler::compile), fastest(Compiler::check), text.len());
    let times = format!(r#""compile_ms":{compile:.2},"check_ms":{check:.2}"#);
    println!(r#"{{"datablocks":{count},"bytes":{bytes},{times}}}"#);
    Ok(())
}
