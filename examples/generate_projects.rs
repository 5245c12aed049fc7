//! Writes generated projects into one folder, to try another tool on them.
//!
//!     cargo run --features proptest --example generate_projects -- FOLDER COUNT [SEED]

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use ogre_script::testing;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (folder, count, seed) = match arguments.as_slice() {
        [folder, count] => (Path::new(folder), count.parse()?, 0),
        [folder, count, seed] => (Path::new(folder), count.parse()?, seed.parse()?),
        _ => return Err("usage: generate_projects FOLDER COUNT [SEED]".into()),
    };
    fs::create_dir_all(folder)?;
    let config = Config { rng_seed: RngSeed::Fixed(seed), ..Config::default() };
    let mut runner = TestRunner::new(config);
    for number in 0..count {
        let cases = (testing::projects(&format!("p{number:05}_")), testing::layouts());
        let (project, layout) =
            cases.new_tree(&mut runner).map_err(|why| why.to_string())?.current();
        for (name, text) in project.files() {
            // Most stay plain, which is easier to read when a tool goes wrong on one.
            let text = if number % 4_u32 == 3 { layout.apply(text) } else { text.to_owned() };
            fs::write(folder.join(name), text)?;
        }
    }
    Ok(())
}
