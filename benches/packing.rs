//! Times `pack`: `cargo bench --features pack --bench packing -- [MESHES]`.
//!
//! Each mesh has a material of its own, which inherits from an imported base and has an image.
//! One mesh is packed, and then all of them. The last line printed is JSON.

#[path = "workloads/mesh.rs"]
mod mesh;

use std::error::Error;
use std::io;
use std::time::Instant;

use mesh::Mesh;
use ogre_script::Compiler;
use ogre_script::loader::Memory;

const RUNS: usize = 3;

const MATERIALS_PER_SCRIPT: usize = 50;

const BASE: &str =
    "abstract material Base { technique { pass { texture_unit { texture $image } } } }";

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo adds `--bench`.
    let count = std::env::args().skip(1).find(|argument| argument != "--bench");
    let count: usize = count.map_or(Ok(2000), |number| number.parse())?;
    let meshes = Vec::from_iter((0..count.max(1)).map(|index| format!("{index}.mesh")));
    let compiler = Compiler::builder().loader(project(&meshes)).build();
    let (one, all) = (fastest(&compiler, &meshes[..1])?, fastest(&compiler, &meshes)?);
    println!(r#"{{"meshes":{count},"one_ms":{one:.1},"all_ms":{all:.1}}}"#);
    Ok(())
}

fn project(meshes: &[String]) -> Memory {
    let mut files = Memory::from_iter([("base.material", BASE)]);
    for (index, batch) in meshes.chunks(MATERIALS_PER_SCRIPT).enumerate() {
        let mut script = "import Base from base.material\n".to_owned();
        for name in batch {
            script += &format!("material {name} : Base {{ set $image {name}.ppm }}\n");
            files.insert(name, Mesh::new(&[name]).bytes());
            files.insert(format!("{name}.ppm"), "P6 1 1 255 rgb");
        }
        files.insert(format!("{index}.material"), script);
    }
    files
}

fn fastest(compiler: &Compiler, roots: &[String]) -> Result<f64, Box<dyn Error>> {
    let mut fastest = f64::INFINITY;
    for _ in 0..RUNS {
        let start = Instant::now();
        compiler.pack(roots)?.write_zip(io::sink())?;
        fastest = fastest.min(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(fastest)
}
