//! The command line: argument parsing and printing. This module is public only so that the binary
//! and the Python package can run it. It is not part of the API.

pub mod bindings;
mod causes;
mod check;
mod depfile;
mod deps;
mod export;
mod findings;
mod flags;
mod fmt;
mod github;
mod init;
mod inspect;
mod layout;
mod made_textures;
mod mend;
pub mod models;
mod output;
mod pack;
mod progress;
mod report;
mod sarif;
mod scripts;
mod sdf;
mod wildcards;
mod wording;

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, Parser, Subcommand};

const NAME: &str = env!("CARGO_PKG_NAME");

/// Compiles, checks and converts OGRE scripts without the engine.
#[derive(Parser)]
#[command(
    version,
    bin_name = NAME,
    after_help = "The commands that change a project's files take --diff to show the changes, \
                  and --in-place to write them.\n\n\
                  The exit code is 0 on success, and 1 if the input has errors (the output is \
                  still written). It is 2 if the command line is wrong or a PATH cannot be read."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Create a project file, ogre-script.toml, for the working folder
    Init,
    /// Report the problems that OGRE would have with the scripts, meshes, shaders and images
    Check(check::Check),
    /// Compile the scripts, and print the definitions as a single script or as JSON
    Compile(scripts::Printing),
    /// Print the scripts with their imports, inheritance and variables expanded
    Resolve(scripts::Printing),
    /// List the files and definitions that an asset needs, or those that are unused
    Deps(deps::Deps),
    /// Write a zip or a folder with some assets and exactly the files that they need
    Pack(pack::Pack),
    /// Rewrite scripts for OGRE 1.10 so that they give the same result in OGRE 14
    Upgrade(mend::Upgrade),
    /// Rename a definition, a variable or a texture everywhere that it is used
    Rename(mend::Rename),
    /// Show a compiled definition, the line that set each of its values, and what uses it
    Explain(inspect::Explain),
    /// Compare what two versions of a project compile to, and exit with 1 if they differ
    Diff(inspect::Diff),
    /// Format scripts in place: tidy their braces and spacing, and indent by four spaces
    Fmt(fmt::Fmt),
    /// Export a mesh or a scene as a glTF model, or the materials as glTF, MTL or datablocks
    Export(export::Export),
    /// Convert a Gazebo Classic project's materials, so that it looks the same in new Gazebo
    Sdf(sdf::Sdf),
    /// Run the language server on standard input and output
    Lsp {
        /// Accepted because some editors pass it. The server always uses standard input and output
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Whether a command that ran to completion found anything wrong.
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

/// An error that stopped a command from doing its work.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Open(#[from] crate::compiler::loader::OpenError),
    #[error(transparent)]
    Project(#[from] crate::project::ProjectError),
    #[error(transparent)]
    Model(#[from] crate::emit::export::ModelError),
    #[error(transparent)]
    Root(#[from] crate::names::UnknownRoot),
    #[error(transparent)]
    Pack(#[from] crate::edit::PackError),
    #[error(transparent)]
    Save(#[from] crate::edit::save::SaveError),
    #[error("cannot write standard output: {0}")]
    Print(io::Error),
    #[error("{0}")]
    Misuse(String),
}

/// Runs the command, and returns its exit code. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(message) => {
            // There is nowhere left to report a failure to.
            let _ = message.print();
            return if message.use_stderr() { 2 } else { 0 };
        }
    };
    let result = match cli.command {
        Command::Init => init::run(),
        Command::Lsp { .. } => Ok(Outcome::faulty_if(!crate::ide::lsp::serve())),
        Command::Check(command) => command.run(),
        Command::Compile(command) => command.compile(),
        Command::Resolve(command) => command.resolve(),
        Command::Deps(command) => command.run(),
        Command::Pack(command) => command.run(),
        Command::Upgrade(command) => command.run(),
        Command::Rename(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Fmt(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Sdf(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), NAME, &mut script);
            output::to_stdout(|out| out.write_all(&script)).map(|()| Outcome::Clean)
        }
    };
    match result {
        Ok(Outcome::Clean) => 0,
        Ok(Outcome::Faulty) => 1,
        Err(failure) => {
            report::failure(&failure);
            2
        }
    }
}
