//! The property of every command that writes: either nothing has changed, or every name that
//! resolved still resolves. The projects are random, from fixed seeds.

use std::collections::BTreeSet;

use ogre_script::Compiler;
use ogre_script::loader::Memory;

use crate::dice::Dice;
use crate::journal::{MOVES, with_fault};
use crate::mesh::Mesh;
use crate::{IMAGE, LFS_POINTER, Project};

const FOLDERS: [&str; 4] = ["game/a", "game/b", "game/b/deep", "linked"];

const BASE: &str = "material Hull{ lod_distances 9
technique { pass { texture_unit { texture_alias Skin\ntexture hull.png } } } }";

const MODEL: &str = "<sdf version='1.6'><model><material><script><uri>file://../../a</uri>\
    <name>Hull</name></script></material></model></sdf>";

const GLTF: &str = r#"{"asset": {"version": "2.0"}, "materials": [{"name": "Hull"}]}"#;

/// The project, and the meshes that are only pointers there, with the bytes that they stand for.
fn generate(dice: &mut Dice) -> (Project, Vec<(String, Vec<u8>)>) {
    let settings =
        ["", "paths = ['a', 'b']", "exclude = ['deep']", "paths = ['a']\ninclude = ['b']"];
    let project = Project::new(&[
        ("game/ogre-script.toml", dice.pick(&settings)),
        ("game/.git/HEAD", ""),
        ("game/.gitignore", dice.pick(&["", "", "deep/"])),
        ("game/a/hull.material", BASE),
        ("game/a/hull.png", IMAGE),
        ("game/a/m/model.sdf", MODEL),
        ("game/a/ship.gltf", GLTF),
        ("game/b/b.txt", ""),
        ("linked/c.txt", ""),
    ]);
    project.link("game/b/link", "../../linked");
    project.link("game/b/same.material", "../a/hull.material");
    let mut pointers = Vec::new();
    for index in 0..dice.below(5) {
        let folder = dice.pick(&FOLDERS);
        let (extension, colon) = (dice.pick(&["material", "MATERIAL"]), dice.pick(&[":", ":", ""]));
        let body = dice.pick(&["set_texture_alias Skin own.png", "", "lod_distances 5"]);
        let heir =
            format!("import * from hull.material\nmaterial Tank{index} {colon} Hull{{ {body} }}");
        project.write(&format!("{folder}/t{index}.{extension}"), heir);
        project.write("game/a/own.png", IMAGE);
        let name = format!("{}/m{index}.mesh", dice.pick(&FOLDERS));
        let mesh = Mesh::new(&[dice.pick(&["Hull", &format!("Tank{index}")])]).bytes();
        let is_pointer = dice.below(8) == 0;
        project.write(&name, if is_pointer { LFS_POINTER.as_bytes() } else { &mesh });
        pointers.extend(is_pointer.then_some((name, mesh)));
    }
    (project, pointers)
}

/// What is unresolved when every file is loaded, whatever the project file says, and the image that
/// each material shows.
fn resolve(project: &Project, pointers: &[(String, Vec<u8>)]) -> (BTreeSet<String>, Vec<String>) {
    let mut files = Memory::from_iter(project.files());
    files.extend(pointers.iter().cloned());
    let checked = Compiler::builder().loader(files).build().check();
    let codes = ["base-not-found", "import-not-found", "undefined-reference", "missing-file"];
    let faults = checked.diagnostics().iter().filter(|fault| codes.contains(&fault.code()));
    let places = faults.flat_map(|fault| {
        fault.related().iter().map(|related| related.span()).chain([fault.span()])
    });
    let images = checked
        .materials()
        .map(|material| material.texture_units().flat_map(|unit| unit.images()).collect());
    (places.map(|span| span.source().name().to_owned()).collect(), images.collect())
}

fn holds_for(seeds: std::ops::Range<u64>, interrupts: bool) {
    let commands = [
        "rename material Hull Body --in-place",
        "rename material Tank* Van* --in-place",
        "rename texture *.png *.dds --in-place",
        "upgrade --in-place",
        "check --fix",
        "check --fix --unsafe-fixes",
        "fmt",
        "sdf --in-place",
        "export --into game/a/ship.gltf -o game/a/ship.gltf",
    ];
    let mut changed = BTreeSet::new();
    for seed in seeds {
        let mut dice = Dice(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let (project, pointers) = generate(&mut dice);
        let command = commands[seed as usize % commands.len()];
        let paths =
            ["game", "game", "game/a", "game/b", "game/a/hull.material", "game/b/link game/a"];
        let arguments = format!("{command} {}", dice.pick(&paths));
        let (files, (unresolved, images)) = (project.files(), resolve(&project, &pointers));
        if interrupts {
            let fault = dice.pick(&["signal=KILL", "signal=INT", "error=EACCES"]);
            let (calls, step) = (dice.pick(&[MOVES, MOVES, "fsync"]), 1 + dice.below(4));
            with_fault(&project, calls, &format!("{fault}:when={step}"), &arguments)
                .status()
                .unwrap();
            project.run("check game");
        } else {
            project.run(&arguments);
        }
        let (now_unresolved, now_images) = resolve(&project, &pointers);
        let case = format!("seed {seed}: {arguments}");
        assert!(now_unresolved.is_subset(&unresolved), "{case} broke {now_unresolved:?}");
        // A guess is meant to change a definition.
        assert!(now_images == images || command.contains("unsafe"), "{case}: {now_images:?}");
        let after = project.files();
        assert!(
            !after.keys().any(|name| name.contains("/.ogre-script")),
            "{case}: {:?}",
            after.keys()
        );
        changed.extend((after != files).then_some(command));
    }
    assert_eq!(changed.len(), commands.len(), "only these changed anything: {changed:?}");
}

#[test]
fn no_command_breaks_a_name() {
    holds_for(0..540, false);
}

#[test]
#[ignore = "needs strace"]
fn no_interrupted_command_breaks_a_name() {
    holds_for(1000..1270, true);
}
