//! Makes every cut-out pass smooth its edges, and shows the change as a diff.
//!
//! With `--write`, it changes the files.

use ogre_script::model::CompareFunction;
use ogre_script::{Compiler, save};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let compiler = Compiler::open("examples/harbour")?;
    let (compiled, resolved) = (compiler.compile(), compiler.resolve());

    let passes = resolved.materials(&compiled).flat_map(|material| material.passes());
    let cut_out =
        passes.filter(|pass| pass.alpha_rejection().func() != CompareFunction::AlwaysPass);
    let revision =
        compiler.revise(cut_out.map(|pass| pass.block().set("alpha_to_coverage", ["on"])));

    revision.write_diff(std::io::stdout())?;
    if let Some(refusal) = revision.diagnostics().first() {
        return Err(refusal.to_string().into());
    }
    if std::env::args().any(|argument| argument == "--write") {
        let mut changes = save::Changes::default();
        changes.revise(&revision);
        changes.commit()?;
    }
    Ok(())
}
