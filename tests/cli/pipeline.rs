//! `deps`, threads and pipes.

use std::io::Read;
use std::process::Stdio;

use pretty_assertions::assert_eq;

use crate::Project;

/// How many scripts the threads take at once, as in `src/compiler/run/workers.rs`.
const BATCH: usize = 256;

/// Files with faults, and with state that one leaves for the next.
fn large_project(count: usize) -> Project {
    let project = Project::new(&[(
        "lib.material",
        "sampler S { }\nabstract material Base { technique { pass { lighting $lit\nglow 1 } } }",
    )]);
    for n in 0..count {
        let unit = match n % 4 {
            0 => format!("texture t{}.png {}", n % 7, n % 3),
            // A few change the sampler, and the rest show the change, even from the batch before.
            1 if n % 100 == 1 => format!("sampler_ref S\nmax_anisotropy {n}"),
            1 => "sampler_ref S".to_owned(),
            2 => format!("anim_texture t{}.png t1.png 1", n % 7),
            _ => "filtering sharp".to_owned(),
        };
        let text = format!(
            "import * from lib.material\nmaterial M{} : Base {{ set $lit o{n}\n\
             technique {{ pass {{ vertex_program_ref V{} {{ }} texture_unit {{ {unit} }} }} }} }}",
            // The last ten repeat the names of the first ten.
            n % (count - 10),
            n % 5
        );
        project.write(&format!("m{n:03}.material"), &text);
    }
    project
}

#[test]
fn the_output_is_the_same_for_any_number_of_threads() {
    // That is two whole batches, and a part of a third.
    let project = large_project(2 * BATCH + 40);
    for command in ["compile --format json", "resolve --format json", "compile", "check"] {
        let alone = project.run(&format!("{command} . --jobs 1"));
        assert!(alone.out.len() > 10_000);
        for jobs in [2, 7] {
            assert!(
                project.run(&format!("{command} . --jobs {jobs}")) == alone,
                "{command} differs with {jobs} threads"
            );
        }
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let project = large_project(150);
    let mut child = project
        .command("compile --format json .")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), vec![]));
}

#[test]
fn an_input_is_never_overwritten() {
    let project = Project::new(&[("a.material", "material A { } // mine")]);
    assert_eq!(
        (project.run("compile . -o a.material").code, project.read("a.material")),
        (2, "material A { } // mine".to_owned())
    );
    assert_eq!(project.run("compile . -o absent/out.json").code, 2);
}

#[test]
fn deps_prints_text_and_json() {
    let project = Project::new(&[
        ("a.material", "material A { technique { pass { texture_unit { texture a.png } } } }"),
        ("a.png", ""),
        ("b.png", ""),
    ]);
    assert_eq!(
        project.run("deps a.material --of A").out,
        "material\tA\ta.material\ntexture\ta.png\ta.png\nscript\ta.material\ta.material\n"
    );
    assert_eq!(
        project.run("deps . --unused --format json").json()["dependencies"],
        serde_json::json!([{"kind": "texture", "name": "b.png", "file": "b.png"}])
    );
    assert_eq!(project.run("deps . --of Nobody").code, 2);
}

#[test]
fn unused_says_what_it_looked_at_and_does_not_read_its_own_earlier_list() {
    let project = Project::new(&[
        ("media/a.material", "material Spare { }"),
        ("media/old.png", "\0"),
        ("media/level_1.png", "\0"),
    ]);
    for _ in 0..2 {
        let run = project.run("deps media --unused --materials --keep level_* -o media/unused.txt");
        assert!(run.err.contains("looked at 1 script, 0 meshes and 0 other files"), "{run:?}");
        assert_eq!(
            project.read("media/unused.txt"),
            "material\tSpare\tmedia/a.material\ntexture\told.png\tmedia/old.png\n"
        );
    }
    assert_eq!(project.run("deps media --keep x").code, 2);
}

#[test]
fn check_takes_render_systems_and_plugins() {
    let project = Project::new(&[("a.material", "material Wall { technique { pass { } } }")]);
    let systems = "check . --format short --render-system gl --render-system vulkan";
    let run = project.run(systems);
    assert_eq!((run.code, run.out.lines().count()), (0, 1), "{run:?}");
    assert!(run.out.contains("warning[no-fixed-function]") && run.out.contains("vulkan"));
    assert_eq!(project.run(&format!("{systems} --plugin rtss")).out, "");
    let misspelt = project.run("check . --render-system opengl");
    assert!(misspelt.code == 2 && misspelt.err.contains("gl, gl3plus, gles2"), "{misspelt:?}");
}
