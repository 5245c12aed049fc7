//! Writes generated projects into one folder, to try another tool on them.
//!
//!     cargo run --features proptest --example generate_projects -- FOLDER COUNT [SEED [DIALECT]]
//!
//! With a dialect, each project is instead one flat script of that dialect's own definitions.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use ogre_script::{testing, write};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [folder, count, rest @ ..] = arguments.as_slice() else {
        return Err("usage: generate_projects FOLDER COUNT [SEED [DIALECT]]".into());
    };
    let (folder, count) = (Path::new(folder), count.parse()?);
    let seed = rest.first().map_or(Ok(0), |seed| seed.parse())?;
    let dialect = rest.get(1).map(|name| name.parse()).transpose()?;
    fs::create_dir_all(folder)?;
    let config = Config { rng_seed: RngSeed::Fixed(seed), ..Config::default() };
    let mut runner = TestRunner::new(config);
    if let Some(dialect) = dialect {
        let cases = testing::definitions(dialect);
        for number in 0..count {
            let definitions =
                cases.new_tree(&mut runner).map_err(|reason| reason.to_string())?.current();
            // All the scripts use the same names, so each needs a resource group of its own.
            let group = folder.join(format!("p{number:05}"));
            fs::create_dir_all(&group)?;
            fs::write(group.join("all.material"), write::script(&definitions, dialect).0)?;
        }
        return Ok(());
    }
    for number in 0..count {
        let cases = (testing::projects(&format!("p{number:05}_")), testing::layouts());
        let (project, layout) =
            cases.new_tree(&mut runner).map_err(|reason| reason.to_string())?.current();
        for (name, text) in project.files() {
            // Most projects keep the plain layout, which is easier to read when a tool fails on
            // one.
            let text = if number % 4_u32 == 3 { layout.apply(text) } else { text.to_owned() };
            fs::write(folder.join(name), text)?;
        }
    }
    Ok(())
}
