//! Folders, zips, `resources.cfg`, included locations and reloading.

use std::sync::{Arc, Mutex};

use ogre_script::Compiler;
use ogre_script::listener::Listener;
use ogre_script::loader::{self, Directory, Memory, ResourcesConfig};
use ogre_script::syntax::SyntaxTree;
use pretty_assertions::assert_eq;

use crate::{NONE, faults, folder, group, in_pass, in_unit, names};

#[test]
fn a_single_script_imports_from_its_own_folder() {
    let root = folder(&[
        ("in/a.material", "import * from ../lib/base.inc\nmaterial A : Base { }"),
        ("in/b.material", "material B { }"),
        ("lib/base.inc", "abstract material Base { }"),
    ]);
    let compiled = Compiler::open(root.path().join("in/a.material")).unwrap().compile();
    assert_eq!((names(&compiled), faults(compiled.diagnostics())), (vec!["A"], vec![]));
    assert_eq!(
        Compiler::open(root.path().join("absent")).unwrap_err().kind(),
        std::io::ErrorKind::NotFound
    );
}

#[test]
fn overlapping_loaders_compile_each_file_once() {
    let root = folder(&[("mod/a.material", "material A { }"), ("b.material", "material B { }")]);
    let open = |path: &str| Directory::open(root.path().join(path)).unwrap();
    assert_eq!(
        names(&Compiler::builder().loader(open("mod")).loader(open("mod/..")).build().compile()),
        ["A", "B"]
    );
    let checked = Compiler::builder().loader(open("mod")).include(open("")).build().check();
    assert_eq!((names(&checked), faults(checked.diagnostics())), (vec!["A"], vec![]));
}

#[cfg(unix)]
#[test]
fn link_loops_end_and_an_unreadable_file_does_not_stop_the_rest() {
    use std::os::unix::ffi::OsStrExt;
    let root = folder(&[("sub/b.material", "material B { }")]);
    std::os::unix::fs::symlink(root.path(), root.path().join("sub/loop")).unwrap();
    std::os::unix::fs::symlink("a.material", root.path().join("a.material")).unwrap();
    // Some file systems refuse such a name.
    let has_odd_name = std::fs::write(
        root.path().join(std::ffi::OsStr::from_bytes(b"z\xe9.material")),
        "material Z { }",
    )
    .is_ok();
    let compiled = Compiler::open(root.path()).unwrap().compile();
    assert_eq!(faults(compiled.diagnostics()), ["error unreadable-file 1"]);
    assert_eq!(names(&compiled), ["B", "Z"][..1 + usize::from(has_odd_name)]);
}

#[test]
fn only_the_mods_own_faults_show() {
    let template =
        format!("abstract {}", in_pass("cull_software none\nshading $mode\ndiffuse $tint"));
    let game = Memory::from_iter([
        ("base.material", template.as_str()),
        ("broken.material", "material Smoke { nonsense 1 }\nmaterial Open {"),
        ("rock.png", crate::IMAGE),
    ]);
    let addon = format!(
        "import * from base.material\nmaterial Van : M {{ set $mode fong }}\n\
         particle_system P {{ material Smoke }}\n{}",
        in_unit("texture rock.png")
    );
    let addon = addon.replace("material M {", "material Rock {");
    let checked = group(&[("van.material", &addon)]).include(game).build().check();
    assert_eq!(
        faults(checked.diagnostics()),
        ["error invalid-value 3", "error undefined-variable 4"]
    );
    assert_eq!(
        (names(&checked), checked.material("Smoke").is_some()),
        (vec!["Van", "P", "Rock"], true)
    );
}

const CONFIG: &str = "# comment\r\n@ too\r\n[Zeta]\r\nFileSystem=.\\new\\textures\r\n[Alpha]\r\n\
    FileSystem\t./scripts\r\n";

#[test]
fn a_config_loads_its_groups_by_name_and_its_folders_without_subfolders() {
    let uses = in_unit(
        "texture rock.png }\ntexture_unit { texture moss.png }\n\
         texture_unit { texture deep/moss.png",
    );
    let root = folder(&[
        ("resources.cfg", CONFIG),
        ("scripts/m.material", &uses),
        ("scripts/sub/not.material", "material Not { }"),
        ("new/textures/z.program", "shared_params Z { }"),
        ("new/textures/rock.png", crate::IMAGE),
        ("new/textures/deep/moss.png", crate::IMAGE),
    ]);
    let mut config = ResourcesConfig::open(root.path().join("resources.cfg")).unwrap();
    assert_eq!(config.groups().collect::<Vec<_>>(), ["Alpha", "Zeta"]);
    let checked = Compiler::open(root.path().join("resources.cfg")).unwrap().check();
    assert_eq!(names(&checked), ["M", "Z"]);
    assert_eq!(
        faults(checked.diagnostics()),
        [
            "warning other-group 2",
            "error missing-file 3",
            "warning other-group 4",
            "warning unportable-name 4"
        ]
    );
    assert!(checked.diagnostics()[1].help().unwrap().contains("new/textures/deep/moss.png"));
    config.retain_groups(|name| name == "Zeta");
    assert_eq!(names(&Compiler::builder().loader(config).build().compile()), ["Z"]);
}

#[test]
fn a_config_reports_a_missing_location_and_lets_groups_share_a_material_name() {
    let root = folder(&[
        ("r.cfg", "[A]\nFileSystem=./a\nFileSystem=./gone\n[B]\nFileSystem=./b"),
        ("a/m.material", "material M { }"),
        ("b/m.material", "material M { }"),
    ]);
    let compiled = Compiler::open(root.path().join("r.cfg")).unwrap().compile();
    assert_eq!(
        (names(&compiled), faults(compiled.diagnostics())),
        (vec!["M", "M"], vec!["warning unreadable-file 3".to_owned()])
    );
    assert!(loader::open(root.path().join("a/m.material").with_extension("cfg")).is_err());
}

#[test]
fn a_name_in_the_wrong_case_is_found_with_a_warning() {
    let checked = group(&[
        ("a.material", "import * from BASE.inc\nmaterial A : Base { }"),
        ("base.inc", "abstract material Base { }"),
    ])
    .build()
    .check();
    assert_eq!(
        checked.diagnostics().iter().map(|fault| fault.message()).collect::<Vec<_>>(),
        ["`BASE.inc` matches `base.inc` only on Windows"]
    );
}

#[derive(Default)]
struct Parses(Mutex<Vec<String>>);

impl Listener for Parses {
    fn parsed(&self, tree: &SyntaxTree) {
        self.0.lock().unwrap().push(tree.source().name().to_owned());
    }
}

#[test]
fn a_name_that_climbs_out_of_a_location_is_found_with_a_warning() {
    let script = in_unit("texture ../textures/a.png");
    let files = [("scripts/a.material", script.as_str()), ("textures/a.png", crate::IMAGE)];
    assert_eq!(faults(group(&files).build().check().diagnostics()), ["warning unportable-name 2"]);
}

#[test]
fn without_hot_reload_a_changed_file_is_read_again() {
    let root = folder(&[("a.material", "material Old { }")]);
    let compiler = Compiler::open(root.path()).unwrap();
    assert_eq!(names(&compiler.compile()), ["Old"]);
    std::fs::write(root.path().join("a.material"), "material New { }").unwrap();
    assert_eq!(names(&compiler.compile()), ["New"]);
}

#[test]
fn a_script_that_is_compiled_and_then_imported_is_read_once_and_reported_once() {
    struct Counting(Memory, Arc<Mutex<Vec<String>>>);
    impl ogre_script::loader::Loader for Counting {
        fn list(&self, listing: &mut ogre_script::loader::Listing) {
            self.0.list(listing);
        }

        fn read(
            &self,
            request: &ogre_script::loader::Request<'_>,
        ) -> std::io::Result<std::borrow::Cow<'_, [u8]>> {
            self.1.lock().unwrap().push(request.path().to_owned());
            self.0.read(request)
        }
    }
    let files = Memory::from_iter([
        ("a.material", "material A { receive_shadows maybe }"),
        ("b.material", "import * from a.material\nmaterial B : A { }"),
    ]);
    let reads = Arc::default();
    let compiled =
        Compiler::builder().loader(Counting(files, Arc::clone(&reads))).build().compile();
    assert_eq!(faults(compiled.diagnostics()), ["error invalid-value 1"]);
    assert_eq!(*reads.lock().unwrap(), ["a.material", "b.material"]);
}

#[test]
fn a_long_lived_compiler_parses_only_what_changed() {
    let root = folder(&[
        ("base.inc", "abstract material Base { }"),
        ("a.material", "import * from base.inc\nmaterial A : Base { }"),
    ]);
    let parses = Arc::new(Parses::default());
    let compiler = Compiler::builder()
        .loader(Directory::open(root.path()).unwrap())
        .listener(Arc::clone(&parses))
        .hot_reload(true)
        .build();
    let take = || std::mem::take(&mut *parses.0.lock().unwrap());
    assert!(compiler.compile().material("A").unwrap().receive_shadows());
    assert_eq!(take(), ["a.material", "base.inc"]);
    compiler.compile();
    assert_eq!(take(), NONE);

    std::fs::write(root.path().join("base.inc"), "abstract material Base { receive_shadows off }")
        .unwrap();
    std::fs::write(root.path().join("new.material"), "material New { }").unwrap();
    compiler.invalidate(root.path().join("base.inc"));
    assert!(!compiler.compile().material("A").unwrap().receive_shadows());
    assert_eq!(take(), ["base.inc", "new.material"]);
    compiler.invalidate("a.material");
    compiler.compile();
    assert_eq!(take(), ["a.material"]);
}
