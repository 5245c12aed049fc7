//! Keeps the files in `grammar/` true.

mod drift;
mod ebnf;
#[path = "../../src/base/kinds.rs"]
mod kinds;
mod reference;
mod semantics;
#[cfg(feature = "proptest")]
mod sentences;

use std::path::{Path, PathBuf};

fn path(in_repository: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(in_repository)
}

fn read(in_repository: &str) -> String {
    std::fs::read_to_string(path(in_repository))
        .unwrap_or_else(|why| panic!("{in_repository}: {why}"))
}
