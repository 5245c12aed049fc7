//! The examples and the links in the README and `docs/`.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;

use pretty_assertions::assert_eq;

use crate::{BINARY, Project, Run, finish};

const MODEL: &str = "<sdf version='1.6'><model name='box'><link name='l'><visual name='v'>
<material><script><name>Gazebo/Red</name></script></material></visual></link></model></sdf>";

fn pages() -> Vec<PathBuf> {
    let mut pages =
        Vec::from_iter(std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()));
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.extend(["README.md".into(), "grammar/README.md".into()]);
    pages.sort();
    pages
}

fn blocks(page: impl AsRef<Path>, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(&format!("{language}\n")).map(String::from))
        .collect()
}

fn copy_sample(project: &Project, folder: &str) {
    for entry in walkdir::WalkDir::new("examples/harbour") {
        let from = entry.unwrap().into_path();
        let to = project.path().join(folder).join(from.strip_prefix("examples/harbour").unwrap());
        match from.is_dir() {
            true => std::fs::create_dir_all(to).unwrap(),
            false => _ = std::fs::copy(from, to).unwrap(),
        }
    }
}

/// A folder with all that the commands name.
fn stage(commands: &str) -> Project {
    let config = |way: &str| {
        let locations = ["", "/programs", "/textures"]
            .map(|folder| format!("FileSystem={way}/media{folder}\n"));
        format!("[General]\n{}", locations.concat())
    };
    let project = Project::new(&[
        ("resources.cfg", &config(".")),
        ("game/resources.cfg", &config("..")),
        ("classic/media/empty.txt", ""),
        ("box/model.sdf", MODEL),
    ]);
    for folder in ["media", "old/media", "examples/harbour", "assets"] {
        if folder == "media" || commands.contains(folder) {
            copy_sample(&project, folder);
        }
    }
    if commands.contains("upgrade") {
        project.write("media/ogre-script.toml", "dialect = '1.10'");
    }
    let file = std::fs::File::create(project.path().join("my-mod.zip")).unwrap();
    let mut archive = zip::ZipWriter::new(file);
    archive.start_file("mod.material", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"import * from harbour.material\nmaterial Mine : Harbour/Net { }").unwrap();
    archive.finish().unwrap();
    assert_eq!(project.run("export --preview -o ship.glb media").code, 0);
    project
}

fn in_shell(project: &Project, line: &str) -> Run {
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    shell.env_remove("GAZEBO_MODEL_PATH").env_remove("MAKEFLAGS").env_remove("CLICOLOR_FORCE");
    let line = line.replace("/usr/share/gazebo-11", "classic");
    finish(shell.args(["-c", &line]).current_dir(project.path()), "")
}

#[test]
fn every_command_runs() {
    let mut transcript = String::new();
    for block in pages().into_iter().flat_map(|page| blocks(page, "sh")) {
        let commands =
            Vec::from_iter(block.lines().filter(|line| line.starts_with("ogre-script ")));
        if commands.is_empty() {
            continue;
        }
        let project = stage(&block);
        for line in commands {
            let Run { code, out, err } = in_shell(&project, line);
            let last = err.lines().last().or(out.lines().last()).unwrap_or_default();
            let command = line.split(" #").next().unwrap().trim_end();
            writeln!(transcript, "$ {command}\n[{code}] {last}").unwrap();
        }
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn the_readmes_diagnostic_is_what_check_prints() {
    let project = Project::new(&[]);
    copy_sample(&project, "harbour");
    let script = project.read("harbour/harbour.material");
    project.write("harbour/harbour.material", script.replace("hardware none", "hardware nome"));
    let printed = project.run("check harbour").out;
    assert_eq!(printed.split("\n\n").next().unwrap(), blocks("README.md", "text")[0].trim_end());
}

#[test]
fn the_project_file_and_the_comments_are_accepted() {
    let project = Project::new(&[
        ("ogre-script.toml", &blocks("docs/project.md", "toml")[0]),
        ("media/a.material", &blocks("docs/project.md", "ogre")[0]),
    ]);
    let recorded = project.run("check --dialect 14 --write-baseline baseline.json");
    assert_eq!(recorded.err, "recorded 0 diagnostics in baseline.json\n");
}

#[test]
#[ignore = "needs make and ninja"]
fn the_rules_for_make_and_ninja_build() {
    for (tool, file, output) in
        [("make", "Makefile", "build/all.material"), ("ninja", "build.ninja", "build/all.json")]
    {
        let rules = &blocks("docs/pipelines.md", tool)[0];
        let project = stage(rules);
        project.write(file, rules);
        assert_eq!(in_shell(&project, tool).code, 0, "{tool}");
        assert!(project.read(output).contains("Harbour/Buoy"), "{tool}");
    }
}

#[test]
fn every_link_leads_somewhere() {
    let anchor_of = |heading: &str| -> String {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words
            .chars()
            .filter(|&character| character.is_alphanumeric() || "-_".contains(character))
            .collect()
    };
    let mut broken = Vec::new();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = |bytes: Vec<u8>| {
                let text = String::from_utf8_lossy(&bytes);
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                anchor.is_empty() || headings.any(|heading| anchor_of(heading) == anchor)
            };
            if !std::fs::read(target).is_ok_and(has_anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
