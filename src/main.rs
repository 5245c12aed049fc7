//! The command. Its code is in the library, which Python's package runs too.

#![forbid(unsafe_code)]

use std::process::ExitCode;

/// A large group spends more time in the system allocator's page faults than in parsing.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What Linux gives the main thread. Windows gives it 1 MB, which deeply nested scripts overflow.
const STACK: usize = 8 << 20;

fn main() -> ExitCode {
    let run = || ogre_script::cli::run(std::env::args_os()).into();
    if cfg!(windows)
        && let Ok(thread) = std::thread::Builder::new().stack_size(STACK).spawn(run)
    {
        return thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    run()
}
