//! Reads compute jobs and custom datablock types, which are kept as written.

use super::images::image_and_alias;
use super::tree::{
    Member, Value, elements_of, inside_of, key_of, member_of, members_of, string_of,
};
use super::untyped::untyped;
use crate::Source;
use crate::base::class::Class;
use crate::compiler::dictionary::Link;
use crate::compiler::model::{Origin, Untyped};

/// The section of compute jobs.
pub(crate) const JOBS: &str = "compute";

/// The names in an object that is kept as it is written.
pub(crate) struct Kept {
    pub(crate) name: Link,
    pub(crate) images: Vec<Link>,
    /// Otherwise it is a compute job, which no mesh can name.
    pub(crate) is_datablock: bool,
}

/// A datablock is kept as `hlms NAME TYPE` would be.
pub(super) fn read(source: &Source, section: &str, member: &Member<'_>) -> (Kept, Untyped) {
    let (header, is_datablock) = (inside_of(source, &member.name), section != JOBS);
    let mut images = Vec::new();
    // A job's other textures are those that it writes to, which the application makes.
    let inputs = || member_of(&member.value, "textures").map(|inputs| &inputs.value);
    let with_images = if is_datablock { Some(&member.value) } else { inputs() };
    with_images.into_iter().for_each(|value| find_images(source, value, &mut images));
    let name = Link { name: key_of(member).into(), span: Some(header.clone()) };
    let untyped = Untyped {
        name: Some(name.name.clone()),
        values: Vec::from_iter(is_datablock.then(|| section.into())),
        origin: Origin::at(header),
        ..untyped(
            source,
            if is_datablock { Class::Datablock.word() } else { JOBS }.into(),
            &member.value,
        )
    };
    (Kept { name, images, is_datablock }, untyped)
}

/// Ogre-Next's own types have a `texture`, and its terrain has `diffuse_map` and the like too.
fn find_images(source: &Source, value: &Value<'_>, images: &mut Vec<Link>) {
    elements_of(value).iter().for_each(|element| find_images(source, element, images));
    for member in members_of(value) {
        let names_image = key_of(member) == "texture" || key_of(member).ends_with("_map");
        match image_and_alias(&member.value).filter(|_| names_image) {
            Some((image, _)) => {
                let name = string_of(image).filter(|name| !name.is_empty());
                let span = Some(inside_of(source, image));
                images.extend(name.map(|name| Link { name: name.into(), span }));
            }
            None => find_images(source, &member.value, images),
        }
    }
}
