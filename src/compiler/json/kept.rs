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

/// The key of the section that contains compute jobs.
pub(crate) const JOBS: &str = "compute";

/// The names that an untyped object defines and uses.
pub(crate) struct Kept {
    pub(crate) name: Link,
    pub(crate) images: Vec<Link>,
    /// `true` for a datablock, and `false` for a compute job, which a mesh cannot refer to.
    pub(crate) is_datablock: bool,
}

/// Reads one object of `section`. A datablock gets the same form as an untyped `hlms NAME TYPE`
/// block.
pub(super) fn read(source: &Source, section: &str, member: &Member<'_>) -> (Kept, Untyped) {
    let (header, is_datablock) = (inside_of(source, &member.name), section != JOBS);
    let mut images = Vec::new();
    // Only a job's `textures` are images. The application creates the textures that it writes to.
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

/// Collects the images that `value` names at any depth. Ogre-Next's built-in types use the key
/// `texture`, and its terrain also uses keys such as `diffuse_map`.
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
