//! A custom lint: a material with a pass that culls nothing must have a name that ends in
//! `TwoSided`.

use ogre_script::model::{CullHardware, Pass};
use ogre_script::{Compiler, Diagnostic, Located};

fn two_sided(material: &str, pass: Located<'_, Pass>) -> Option<Diagnostic> {
    if pass.cull_hardware() != CullHardware::None || material.ends_with("TwoSided") {
        return None;
    }
    // The line may be inherited from a base, possibly in another file.
    let line = pass.line("cull_hardware")?;
    let message = format!("`{material}` draws the back of every triangle");
    let warning = Diagnostic::warning("two-sided", line.span(), message)
        .with_related(pass.span(), "in this pass")
        .with_help("remove the line, or rename the material")
        .with_fix(line.delete());
    Some(warning)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let compiler = Compiler::open("examples/harbour")?;
    let (compiled, resolved) = (compiler.compile(), compiler.resolve());

    let mut warnings = Vec::new();
    for material in resolved.materials(&compiled) {
        warnings.extend(material.passes().filter_map(|pass| two_sided(material.name(), pass)));
    }
    warnings.iter().for_each(|warning| println!("{warning}"));

    let revision = compiler.revise(warnings.iter().flat_map(Diagnostic::fixes).cloned());
    println!("{} of {} can be fixed", revision.count(), warnings.len());
    Ok(())
}
