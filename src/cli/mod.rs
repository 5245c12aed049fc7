//! The command line: argument parsing and printing. It is public only so that the binary and
//! Python's package can run it, and is no part of the API.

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
mod wording;

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, Parser, Subcommand};

const NAME: &str = env!("CARGO_PKG_NAME");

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
    /// Write a first project file, ogre-script.toml, for the working folder
    Init,
    /// Report what OGRE would say while it loads the scripts, meshes, shaders and images
    Check(check::Check),
    /// Build every definition, and print them as one flat script or as JSON
    Compile(scripts::Printing),
    /// Apply imports, inheritance and variables, and print the trees
    Resolve(scripts::Printing),
    /// List what a group, a definition or a mesh needs, or what nothing needs
    Deps(deps::Deps),
    /// Write a zip or a folder with exactly what some meshes, scenes or definitions need
    Pack(pack::Pack),
    /// Move a project from OGRE 1.10 to 14, so that it builds the same there
    Upgrade(mend::Upgrade),
    /// Rename a definition, a variable or a texture wherever it is named
    Rename(mend::Rename),
    /// Show a definition as compiled, with the line that set each value, and what uses it
    Explain(inspect::Explain),
    /// Compare two versions of a project by what they compile to; exit with 1 if they differ
    Diff(inspect::Diff),
    /// Tidy the braces and spacing of scripts in place, and indent them by four spaces
    Fmt(fmt::Fmt),
    /// Write a mesh or a scene as a glTF model, or the materials alone as glTF or MTL
    Export(export::Export),
    /// Convert the material scripts of a Gazebo Classic project, so that new Gazebo shows it alike
    Sdf(sdf::Sdf),
    /// Run the language server on standard input and output
    Lsp {
        /// Some clients pass this. There is no other way to connect
        #[arg(long, hide = true)]
        stdio: bool,
    },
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

/// Runs the command, and returns its exit code. The first argument is its own name.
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
