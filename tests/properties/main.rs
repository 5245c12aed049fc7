//! What holds for every generated input. `docs/testing.md` lists the properties.

#![cfg(feature = "proptest")]

mod any_bytes;
mod assets;
mod edits;
mod formatter;
mod invariants;
#[path = "../../src/base/kinds.rs"]
mod kinds;
#[cfg(feature = "export")]
mod material_json;
mod meaning;
mod mending;
#[path = "../../benches/workloads/mesh.rs"]
mod mesh;
mod model;
mod naive;
mod outline;
mod pipelines;
mod readers;
mod regressions;
#[cfg(feature = "parallel")]
mod threads;

use ogre_script::loader::Memory;
use ogre_script::{Compiler, Dialect};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

const DIALECTS: [Dialect; 3] = [Dialect::V14, Dialect::V1_10, Dialect::Next];

/// Runs `property`, which panics to fail, in each dialect. `PROPTEST_CASES` and
/// `PROPTEST_RNG_SEED` override the number of cases and the fixed seed.
#[track_caller]
fn for_all<S: Strategy>(
    cases: u32,
    strategy: impl Fn(Dialect) -> S,
    property: impl Fn(S::Value, Dialect),
) {
    for (dialect, seed) in DIALECTS.into_iter().zip(0..) {
        let config = proptest::test_runner::contextualize_config(ProptestConfig {
            cases,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_iters: 4096,
            ..ProptestConfig::default()
        });
        let outcome = TestRunner::new(config).run(&strategy(dialect), |case| {
            property(case, dialect);
            Ok(())
        });
        if let Err(failure) = outcome {
            panic!("in dialect {dialect}: {failure}");
        }
    }
}

fn compiler<'a, T: Into<Vec<u8>>>(
    dialect: Dialect,
    files: impl IntoIterator<Item = (&'a str, T)>,
) -> Compiler {
    Compiler::builder().dialect(dialect).loader(files.into_iter().collect::<Memory>()).build()
}

/// A compiler with no files.
fn bare(dialect: Dialect) -> Compiler {
    Compiler::builder().dialect(dialect).build()
}
