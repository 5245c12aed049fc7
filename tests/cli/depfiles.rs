//! Make and Ninja build again when they must, and only then. The README's test command must not
//! need either, so these are ignored there, and `.ci/run` runs them.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::{BINARY, Project, finish};

struct Build {
    project: Project,
    tool: &'static str,
}

impl Build {
    /// Compiles `paths` to `output`, and makes that once.
    fn new(tool: &'static str, paths: &str, output: &str, files: &[(&str, &str)]) -> Self {
        let project = Project::new(files);
        let command = format!("'{BINARY}' compile {paths} -o {output} --depfile {output}.d");
        let command = command.replace('$', "$$");
        project.write("build/.keep", "");
        project.write("Makefile", format!("{output}:\n\t{command}\n-include {output}.d\n"));
        let rule = format!("builddir = build\nrule r\n command = {command}\n depfile = $out.d\n");
        project.write("build.ninja", format!("{rule}build {output}: r\n"));
        let build = Self { project, tool };
        assert!(build.runs() && !build.runs(), "{tool}: {files:?}");
        build
    }

    fn runs(&self) -> bool {
        let mut command = Command::new(self.tool);
        let run = finish(command.env_remove("MAKEFLAGS").current_dir(self.project.path()), "");
        assert_eq!(run.code, 0, "{run:?}");
        run.out.contains("--depfile")
    }

    /// Whether `change` makes the tool run the command, which it must not do twice.
    fn runs_after(&self, change: impl FnOnce(&Project)) -> bool {
        // A file's time moves in ticks of up to ten milliseconds.
        std::thread::sleep(Duration::from_millis(30));
        change(&self.project);
        let has_run = self.runs();
        assert!(!self.runs(), "{} is never done", self.tool);
        has_run
    }

    fn runs_after_writing(&self, name: &str, text: &str) -> bool {
        self.runs_after(|project| project.write(name, text))
    }

    fn runs_after_removing(&self, name: impl AsRef<Path>) -> bool {
        let path = self.project.path().join(name);
        self.runs_after(|_| fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap())
    }
}

#[test]
#[ignore = "needs make and ninja"]
fn a_script_or_an_import_counts_and_an_image_does_not() {
    let files = [
        ("my mod/sub/a.material", "import * from \"b c.inc\"\nmaterial A : B { }"),
        ("base $#1/b c.inc", "abstract material B { }"),
        ("my mod/a.png", ""),
    ];
    for tool in ["make", "ninja"] {
        let build = Build::new(tool, "'my mod' -I 'base $#1'", "build/out", &files);
        assert!(!build.runs_after_writing("my mod/a.png", "repainted"));
        assert!(
            build.runs_after_writing("base $#1/b c.inc", "abstract material B { lod_values 7 }")
        );
        assert!(build.runs_after_writing("my mod/sub/new.material", "material New { }"));
        assert!(
            ["lod_values 7", "New"]
                .iter()
                .all(|text| build.project.read("build/out").contains(text))
        );
        assert!(build.runs_after_removing("my mod/sub/new.material"));
    }
}

#[test]
#[ignore = "needs make and ninja"]
fn any_name_is_followed_until_it_is_deleted() {
    let names = [
        "a (1).material",
        "a[1].material",
        "100%.material",
        "a:b.material",
        "x (old)/a.material",
        "x [old]/a.material",
        "50%/a.material",
        "x /a.material",
    ];
    for (tool, name) in
        ["make", "ninja"].into_iter().flat_map(|tool| names.map(|name| (tool, name)))
    {
        let path = format!("m/{name}");
        let build = Build::new(tool, "m", "build/out", &[(&path, ""), ("m/z(.material", "")]);
        assert!(build.runs_after_writing(&path, "material A { }"), "{tool}: {name}");
        let first_part = name.split('/').next().unwrap();
        assert!(build.runs_after_removing(format!("m/{first_part}")), "{tool}: {name}");
    }
}

#[test]
#[ignore = "needs make"]
fn make_takes_no_name_for_a_pattern_or_for_its_own_syntax() {
    for name in ["t[1].inc", "t*.inc", "t?.inc", "t ", "t&", "define"] {
        let script = format!("import * from \"{name}\"");
        let files = [("a.material", script.as_str()), (name, "pass P { }"), ("t1.inc", "")];
        let build = Build::new("make", "a.material", "build/out", &files);
        assert!(!build.runs_after_writing("t1.inc", "changed"), "{name}");
        assert!(build.runs_after_writing(name, "pass Q { }"), "{name}");
    }
}

#[test]
#[ignore = "needs make"]
fn every_location_of_a_config_is_watched_even_if_it_is_empty_or_missing() {
    let config = "[A]\nFileSystem=../art\n[B]\nFileSystem=../more/later";
    let files = [("c/r.cfg", config), ("art/sub/t.png", ""), ("more/readme", "")];
    let build = Build::new("make", "c/r.cfg", "build/out", &files);
    assert!(!build.runs_after_writing("art/sub/unloaded.material", "material U { }"));
    assert!(build.runs_after_writing("art/a.material", "material A { }"));
    assert!(build.runs_after_writing("more/later/b.material", "material B { }"));
    assert!(build.runs_after_writing("c/r.cfg", "FileSystem=../art"));
}

#[test]
#[ignore = "needs make"]
fn a_new_script_is_noticed_in_the_folder_that_the_output_is_in() {
    let build = Build::new("make", ".", "out.txt", &[("a.material", "material A { }")]);
    assert!(build.runs_after_writing("b.material", "material B { }"));
    assert!(build.project.read("out.txt").contains("material B"));
}
