//! The number of threads has no bearing on the result.

use ogre_script::loader::Memory;
use ogre_script::{Compiler, testing};
use pretty_assertions::assert_eq;

use crate::for_all;

#[test]
fn any_number_of_jobs_gives_the_same_definitions_and_diagnostics() {
    let cases = |_| (testing::projects(""), 2..=4_usize);
    for_all(150, cases, |(project, jobs), dialect| {
        let check = |jobs| {
            let files: Memory = project.files().collect();
            Compiler::builder().dialect(dialect).loader(files).jobs(jobs).build().check()
        };
        let (alone, together) = (check(1), check(jobs));
        assert_eq!(together.definitions(), alone.definitions());
        assert_eq!(together.diagnostics(), alone.diagnostics());
    });
}
