//! Makes a night-time copy of one of the sample project's materials, and prints it as a script.

use ogre_script::model::Colour;
use ogre_script::{Compiler, Dialect, Properties, write};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let compiled = Compiler::open("examples/harbour")?.compile();
    let mut buoy = compiled.material("Harbour/Buoy").ok_or("the sample has no buoy")?.clone();

    buoy.set_name("Harbour/Buoy at night");
    for pass in buoy.passes_mut() {
        // A property can be set with a typed setter, or by name from script text.
        pass.set_emissive(Colour::new(1.0, 0.3, 0.1, 1.0));
        pass.set("ambient", "0.1 0.1 0.2")?;
    }

    let (script, warnings) = write::script(&buoy, Dialect::V14);
    print!("{script}");
    for warning in &warnings {
        eprintln!("{warning}");
    }
    Ok(())
}
