//! Times the compilation of one resource group: `cargo bench --bench throughput -- DIR [RUNS]`.
//!
//! The files are in memory, and one thread does the work. Each run builds a compiler, compiles,
//! computes the line and column of every diagnostic, and drops the results. The last line printed
//! is JSON.

mod workloads;

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ogre_script::loader::Memory;
use ogre_script::{Compilation, Compiler, Source, syntax};

/// How long to keep running if the number of runs is not given. There are always at least five
/// runs.
const TIME: Duration = Duration::from_secs(1);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Cargo adds `--bench`.
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["generate", kind, count, folder] => {
            workloads::write(kind, count.parse()?, Path::new(folder))
        }
        ["repeat", folder, runs] => repeat(Path::new(folder), runs.parse()?),
        ["disk", folder] => from_disk(Path::new(folder)),
        [] => measure(Path::new("examples/harbour"), None),
        [folder] => measure(Path::new(folder), None),
        [folder, runs] => {
            measure(Path::new(folder), Some(runs.parse::<std::num::NonZero<usize>>()?.get()))
        }
        _ => Err("usage: throughput DIR [RUNS] | throughput disk DIR | throughput generate \
             flat|imports|library|wide COUNT DIR"
            .into()),
    }
}

/// A folder's scripts in memory, with the other files that they import.
struct Project {
    /// The compilation from disk that found these files.
    first: Compilation,
    memory: Arc<Memory>,
}

impl Project {
    fn read(folder: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        let first = Compiler::open(folder)?.compile();
        let mut memory = Memory::default();
        for path in first.script_paths() {
            let name = path.strip_prefix(folder)?.to_string_lossy();
            memory.insert(name.replace(std::path::MAIN_SEPARATOR, "/"), std::fs::read(&path)?);
        }
        Ok(Self { first, memory: Arc::new(memory) })
    }

    fn compile(&self) {
        let compiled = Compiler::builder().loader(Arc::clone(&self.memory)).build().compile();
        for diagnostic in compiled.diagnostics() {
            black_box((diagnostic.span().line(), diagnostic.span().column()));
        }
        assert_eq!(
            (compiled.definitions().len(), compiled.diagnostics().len()),
            (self.first.definitions().len(), self.first.diagnostics().len())
        );
    }
}

/// Compiles `runs` times without timing anything, so that `benches/counts` can count the work.
fn repeat(folder: &Path, runs: usize) -> Result<(), Box<dyn std::error::Error>> {
    let project = Project::read(folder)?;
    for _ in 0..runs {
        project.compile();
    }
    Ok(())
}

/// Times a compilation that also lists and reads the files on disk, as the Python package does.
fn from_disk(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let mut fastest = Duration::MAX;
    for _ in 0..200 {
        let start = Instant::now();
        black_box(Compiler::open(folder)?.compile());
        fastest = fastest.min(start.elapsed());
    }
    println!("{:.3} ms", fastest.as_secs_f64() * 1000.0);
    Ok(())
}

fn measure(folder: &Path, runs: Option<usize>) -> Result<(), Box<dyn std::error::Error>> {
    let project = Project::read(folder)?;
    let (first, mut bytes) = (&project.first, 0);
    for path in first.sources().filter_map(Source::path) {
        bytes += path.metadata()?.len();
    }

    let parsing = time(runs, || {
        for source in first.sources() {
            black_box(syntax::parse(source.clone()));
        }
    });
    let compiling = time(runs, || project.compile());

    let (min, median) = (compiling[0], compiling[compiling.len() / 2]);
    let rate = |milliseconds: f64| bytes as f64 / milliseconds / 1e3;
    let figures = [
        ("files", first.sources().count().to_string()),
        ("bytes", bytes.to_string()),
        ("runs", compiling.len().to_string()),
        ("min_ms", format!("{min:.4}")),
        ("median_ms", format!("{median:.4}")),
        ("mb_per_s", format!("{:.1}", rate(min))),
        ("parse_mb_per_s", format!("{:.1}", rate(parsing[0]))),
    ];
    println!("{{{}}}", figures.map(|(key, value)| format!("\"{key}\":{value}")).join(","));
    Ok(())
}

/// Returns the time of each run in milliseconds, fastest first.
fn time(runs: Option<usize>, mut work: impl FnMut()) -> Vec<f64> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while runs.map_or(times.len() < 5 || start.elapsed() < TIME, |runs| times.len() < runs) {
        let run = Instant::now();
        work();
        times.push(run.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    times
}
