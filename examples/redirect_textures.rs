//! Points every texture of the sample project at a compressed copy, with a listener.

use ogre_script::listener::{Listener, ResourceName};
use ogre_script::loader::{Directory, OpenError};
use ogre_script::model::ResourceKind;
use ogre_script::{Compiler, text};

struct Compressed;

impl Listener for Compressed {
    fn rename(&self, resource: &ResourceName<'_>) -> Option<String> {
        let base_name = text::split_path(resource.name()).base_name();
        (resource.kind() == ResourceKind::Texture).then(|| format!("compressed/{base_name}.dds"))
    }
}

fn main() -> Result<(), OpenError> {
    let compiler = Compiler::builder()
        .loader(Directory::open("examples/harbour")?)
        .listener(Compressed)
        .build();
    for material in compiler.compile().materials() {
        for image in material.texture_units().flat_map(|unit| unit.images()) {
            println!("{}: {image}", material.name());
        }
    }
    Ok(())
}
