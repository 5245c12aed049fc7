//! Times `check` on a project of many meshes: `cargo bench --bench project -- [MESHES
//! [MEGABYTES]]`.
//!
//! The project is written to a temporary folder first, so its files are in the operating system's
//! cache. The last line printed is JSON.

#[path = "workloads/mesh.rs"]
mod mesh;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Instant;

use mesh::Mesh;
use ogre_script::Compiler;

const RUNS: usize = 5;

/// Each vertex is in two submeshes, and in one frame of an animation.
const BYTES_PER_VERTEX: usize = 3 * 12;

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo adds `--bench`.
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let mut number_or = |default| arguments.next().map_or(Ok(default), |number| number.parse());
    let (meshes, megabytes) = (number_or(2000)?, number_or(500)?);
    let folder = tempfile::tempdir()?;
    write_project(folder.path(), meshes, megabytes)?;

    let mut fastest = f64::INFINITY;
    for _ in 0..RUNS {
        let start = Instant::now();
        let checked = Compiler::open(folder.path())?.check();
        fastest = fastest.min(start.elapsed().as_secs_f64() * 1e3);
        assert_eq!(checked.diagnostics().len(), 1, "only the material `Lost` is missing");
    }
    let peak = peak_kilobytes().unwrap_or_else(|| "null".to_owned());
    println!(
        r#"{{"meshes":{meshes},"megabytes":{megabytes},"min_ms":{fastest:.1},"peak_kb":{peak}}}"#
    );
    Ok(())
}

fn write_project(folder: &Path, meshes: usize, megabytes: usize) -> Result<(), Box<dyn Error>> {
    let mut script = String::new();
    for index in 0..meshes {
        let name = format!("Model/{index}");
        script += &format!("material {name} {{ technique {{ pass {{ }} }} }}\n");
        let vertices = u32::try_from(megabytes * 1_000_000 / meshes / BYTES_PER_VERTEX)?;
        let mesh = Mesh { vertices, ..Mesh::new(&[&name, "Lost"]) };
        fs::write(folder.join(format!("{index}.mesh")), mesh.bytes())?;
    }
    Ok(fs::write(folder.join("models.material"), script)?)
}

/// Returns the peak memory use of this process. It works only on Linux.
fn peak_kilobytes() -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.to_owned())
}
