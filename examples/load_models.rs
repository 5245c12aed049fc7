//! Lists what a game engine needs to draw each model, and caches the materials.

use ogre_script::Compiler;
use ogre_script::model::Definition;
use ogre_script::pipeline::Mesh;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let compiled = Compiler::open("examples/harbour")?.compile();

    for file in compiled.meshes() {
        println!("{}", file.name());
        for (index, material) in Mesh::read(file)?.materials().enumerate() {
            let surface = compiled.surface(material).ok_or("a submesh has no material")?;
            println!("  submesh {index}: {material}, {:?}, {:?}", surface.colour, surface.coverage);
            for map in surface.maps() {
                let image = compiled.file(map.image).ok_or("an image is missing")?;
                println!("    {} has {} bytes", image.name(), image.read()?.len());
            }
        }
    }

    // Any serde format works.
    let cache = serde_json::to_vec(compiled.definitions())?;
    let restored: Vec<Definition> = serde_json::from_slice(&cache)?;
    assert_eq!(restored, compiled.definitions());
    println!("{} definitions take {} bytes", restored.len(), cache.len());
    Ok(())
}
