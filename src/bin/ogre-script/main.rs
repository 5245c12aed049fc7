//! The command line: argument parsing and printing. The library does the work.

#![forbid(unsafe_code)]

mod check;
mod deps;
mod export;
mod fmt;
mod group;
mod inspect;
mod mend;
mod output;
mod progress;
mod report;
mod scripts;
mod sdf;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// A large group spends more time in the system allocator's page faults than in parsing.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Compiles, checks and converts OGRE scripts without the engine.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 if all is well, 1 if there are errors (the output is still \
                  written), 2 for misuse or a PATH that cannot be read."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report what OGRE would say while it loads the scripts, meshes, shaders and images
    Check(check::Check),
    /// Build every definition, and print them as one flat script or as JSON
    Compile(scripts::Printing),
    /// Apply imports, inheritance and variables, and print the trees
    Resolve(scripts::Printing),
    /// List what a group, a definition or a mesh needs, or what nothing needs
    Deps(deps::Deps),
    /// Rewrite a project for OGRE 1.10 so that 14 builds the same from it
    Upgrade(mend::Upgrade),
    /// Rename a definition, a variable or an image wherever it is named
    Rename(mend::Rename),
    /// Show a definition as compiled, with the line that set each value, and what uses it
    Explain(inspect::Explain),
    /// Compare two versions of a project by what they compile to; exit with 1 if they differ
    Diff(inspect::Diff),
    /// Tidy the indentation, braces and spacing of scripts
    Fmt(fmt::Fmt),
    /// Write the materials as glTF or MTL, or fill them into a glTF model
    Export(export::Export),
    /// Convert the material scripts of a Gazebo Classic project, so that new Gazebo shows it alike
    Sdf(sdf::Sdf),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Whether a command that ran to its end found anything wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Clean,
    Faulty,
}

impl Outcome {
    fn faulty_if(is_faulty: bool) -> Self {
        if is_faulty { Self::Faulty } else { Self::Clean }
    }
}

/// Why a command could not do its work.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Open(#[from] ogre_script::loader::OpenError),
    #[error(transparent)]
    Model(#[from] ogre_script::export::ModelError),
    #[error(transparent)]
    Save(#[from] ogre_script::save::SaveError),
    #[error("cannot write standard output: {0}")]
    Print(io::Error),
    #[error("{0}")]
    Misuse(String),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Check(command) => command.run(),
        Command::Compile(command) => command.compile(),
        Command::Resolve(command) => command.resolve(),
        Command::Deps(command) => command.run(),
        Command::Upgrade(command) => command.run(),
        Command::Rename(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Fmt(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Sdf(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut Cli::command(),
                env!("CARGO_BIN_NAME"),
                &mut script,
            );
            output::to_stdout(|out| out.write_all(&script)).map(|()| Outcome::Clean)
        }
    };
    match result {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Faulty) => ExitCode::from(1),
        Err(failure) => {
            report::failure(&failure);
            ExitCode::from(2)
        }
    }
}
