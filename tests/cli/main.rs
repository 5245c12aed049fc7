//! The command line, as a user runs it.

#![cfg(feature = "cli")]

mod baselines;
mod causes;
mod ci_formats;
mod depfiles;
#[cfg(target_os = "linux")]
mod dice;
mod guesses;
mod init;
#[cfg(target_os = "linux")]
mod journal;
#[cfg(unix)]
mod manual;
mod mending;
#[path = "../../benches/workloads/mesh.rs"]
mod mesh;
mod models;
mod modes;
mod outputs;
mod packing;
mod pipeline;
mod project_file;
mod records;
mod reviews;
#[cfg(target_os = "linux")]
mod safety;
mod scope;
mod scripts;
mod selection;
mod stability;
mod surroundings;
#[cfg(windows)]
mod windows;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_ogre-script");

#[derive(Debug, PartialEq)]
struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Run {
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// A temporary folder to run commands in.
struct Project {
    folder: tempfile::TempDir,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self { folder: tempfile::tempdir().unwrap() };
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// The bytes of every file, by its path. Links are not followed.
    fn files(&self) -> std::collections::BTreeMap<String, Vec<u8>> {
        let all = walkdir::WalkDir::new(self.path()).into_iter().map(Result::unwrap);
        let read = |entry: walkdir::DirEntry| {
            let name = entry.path().strip_prefix(self.path()).unwrap().to_string_lossy();
            (name.replace(std::path::MAIN_SEPARATOR, "/"), std::fs::read(entry.path()).unwrap())
        };
        all.filter(|entry| entry.file_type().is_file()).map(read).collect()
    }

    #[cfg(unix)]
    fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path().join(name)).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split_whitespace()).current_dir(self.path());
        for variable in ["NO_COLOR", "CLICOLOR_FORCE", "GAZEBO_MODEL_PATH", "GAZEBO_RESOURCE_PATH"]
        {
            command.env_remove(variable);
        }
        command
    }

    fn run(&self, arguments: &str) -> Run {
        finish(&mut self.command(arguments), "")
    }
}

/// An image of one pixel that is also text.
const IMAGE: &str = "P6 1 1 255 rgb";

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\n";

fn showing(material: &str, image: &str) -> String {
    format!(
        "material {material} {{ technique {{ pass {{ texture_unit {{ texture {image} }} }} }} }}\n"
    )
}

fn finish(command: &mut Command, input: &str) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}
