//! Synthetic resource groups of any size, each of which stresses one part of a compiler.

use std::error::Error;
use std::fs;
use std::ops::Range;
use std::path::Path;

const MATERIALS_IN_A_FILE: usize = 50;
const SHARED_TEMPLATES: usize = 200;

pub fn write(kind: &str, count: usize, folder: &Path) -> Result<(), Box<dyn Error>> {
    let join =
        |range: Range<usize>, piece: &dyn Fn(usize) -> String| range.map(piece).collect::<String>();
    let files = (0..count)
        .step_by(MATERIALS_IN_A_FILE)
        .map(|first| first..count.min(first + MATERIALS_IN_A_FILE));
    let scripts: Vec<String> = match kind {
        // What an exporter writes: many files, no inheritance.
        "flat" => files.map(|range| join(range, &exported)).collect(),
        // Many files that inherit from one imported library, which is the first file.
        "imports" => {
            let user = |range| {
                format!(
                    "import * from \"0000000.material\"\n{}",
                    join(range, &|index| variant(index, SHARED_TEMPLATES))
                )
            };
            std::iter::once(join(0..SHARED_TEMPLATES, &template)).chain(files.map(user)).collect()
        }
        // One large file of templates and their variants.
        "library" => vec![
            join(0..count.div_ceil(10), &template)
                + &join(0..count, &|index| variant(index, count.div_ceil(10))),
        ],
        // One material that overrides each of its base's many named children.
        "wide" => {
            let body = |property| {
                join(0..count, &|index| {
                    indent(&block(
                        &format!("technique Level{index}"),
                        &block("pass", &format!("{property} {}\n", colour(index))),
                    ))
                })
            };
            vec![format!(
                "abstract material Base\n{{\n{}}}\nmaterial Wide : Base\n{{\n{}}}\n",
                body("ambient"),
                body("diffuse")
            )]
        }
        _ => return Err("the workloads are flat, imports, library and wide".into()),
    };
    fs::create_dir_all(folder)?;
    Ok(scripts.iter().enumerate().try_for_each(|(index, script)| {
        fs::write(folder.join(format!("{index:07}.material")), script)
    })?)
}

/// Returns a pseudo-random number below `bound`. It depends only on `seed`, and is the same on
/// every machine.
fn scatter(seed: usize, bound: usize) -> usize {
    ((seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33) as usize % bound
}

fn colour(seed: usize) -> String {
    let [red, green, blue] = [0, 1, 2].map(|channel| scatter(seed * 3 + channel, 1_000_000));
    format!("0.{red:06} 0.{green:06} 0.{blue:06} 1")
}

fn indent(text: &str) -> String {
    text.lines().flat_map(|line| ["    ", line, "\n"]).collect()
}

fn block(header: &str, body: &str) -> String {
    format!("{header}\n{{\n{}}}\n", indent(body))
}

fn exported(index: usize) -> String {
    let unit = block(
        "texture_unit",
        &format!(
            "texture surface_{}.png\ntex_address_mode clamp\nfiltering trilinear\n",
            scatter(index, 1000)
        ),
    );
    let [ambient, diffuse, specular] = [0, 1, 2].map(|which| colour(index * 3 + which));
    let settings = format!(
        "ambient {ambient}\ndiffuse {diffuse}\nspecular {specular} 32\nemissive 0 0 0 \
             1\nscene_blend alpha_blend\ncull_hardware none\ndepth_write on\n"
    );
    let technique = block("technique", &block("pass Surface", &(settings + &unit)));
    format!(
        "// Exported material {index}\n{}",
        block(&format!("material Scene/{index}"), &format!("receive_shadows on\n{technique}"))
    )
}

fn template(index: usize) -> String {
    let unit = block("texture_unit Surface", "texture $image\nfiltering anisotropic\n");
    let lit = block(
        "pass Lit",
        &format!("ambient {}\ndiffuse $paint\nspecular 1 1 1 1 $shine\n{unit}", colour(index)),
    );
    let halo = block("pass Halo", &format!("scene_blend add\nemissive {}\n", colour(index + 1)));
    block(
        &format!("abstract material Template/{index}"),
        &format!("set $shine 16\n{}", block("technique Best", &(lit + &halo))),
    )
}

fn variant(index: usize, templates: usize) -> String {
    let technique = block("technique Best", &block("pass Halo", "depth_write off\n"));
    let body = format!(
        "set $paint \"{}\"\nset $image surface_{}.png\n{technique}",
        colour(index),
        scatter(index, 1000)
    );
    block(&format!("material Variant/{index} : Template/{}", scatter(index, templates)), &body)
}
