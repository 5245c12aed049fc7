//! The command. Its code is in the library, which Python's package runs too.

#![forbid(unsafe_code)]

use std::process::ExitCode;

/// A large group spends more time in the system allocator's page faults than in parsing.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ogre_script::cli::run(std::env::args_os()).into()
}
