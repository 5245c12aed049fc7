//! Reading the keys `texture`, `sampler` and `uv`, which every part of a datablock that has an
//! image accepts.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::blocks::Blocks;
use super::reader::{Object, Reader};
use super::tree::{Member, Value, elements_of, inside_of, number_of, span_of, string_of};
use crate::base::diagnostic::{Edit, Quoted, code};
use crate::compiler::dictionary::Link;
use crate::compiler::model::Definition;
use crate::compiler::model::next::keys::Block;
use crate::compiler::model::next::{LAST_UV_SET, Samplerblock, TextureSlot};

/// Maps the engine's texture names to images.
///
/// A name stays bound to its first image, even in later files. An image that has no alias is
/// registered under its own name.
#[derive(Default)]
pub(crate) struct Aliases {
    images: HashMap<SmolStr, Link>,
    /// The number of the group's definitions that [`Self::catch_up`] has already processed.
    definitions_seen: usize,
}

impl Aliases {
    /// Registers the images of the `hlms` blocks that have been built since the last call.
    pub(crate) fn catch_up(&mut self, definitions: &[Definition]) {
        for definition in &definitions[self.definitions_seen..] {
            let Definition::Datablock(datablock) = definition else { continue };
            // Only a datablock from JSON has `textures`, and its names are already registered.
            for image in datablock.image_links().filter(|_| datablock.textures.is_empty()) {
                self.images.entry(image.name.clone()).or_insert_with(|| image.clone());
            }
        }
        self.definitions_seen = definitions.len();
    }
}

/// The tables in which a datablock's names of blocks and images are looked up.
pub(super) struct Scope<'a, 't> {
    pub(super) blocks: &'a Blocks<'t>,
    pub(super) aliases: &'a mut Aliases,
}

/// The texture settings that one part of a datablock specifies.
pub(super) struct TextureSettings {
    pub(super) image: Option<Link>,
    pub(super) uv_set: Option<u8>,
    alias: Option<SmolStr>,
    sampler: Option<Samplerblock>,
}

impl TextureSettings {
    pub(super) fn read(
        reader: &mut Reader<'_>,
        scope: &mut Scope<'_, '_>,
        part: &mut Object<'_>,
    ) -> Self {
        let texture = part.get("texture").and_then(|member| texture(reader, scope.aliases, member));
        let (image, alias) = texture.map_or((None, None), |(image, alias)| (Some(image), alias));
        let sampler = part.get(Samplerblock::KEY);
        let sampler = sampler.and_then(|key| scope.blocks.samplers.find(reader, key, &key.value));
        let uv_set = part.get("uv").and_then(|member| uv_set(reader, member));
        Self { image, uv_set, alias, sampler }
    }

    /// Adds or updates the entry for `slot` in `textures`. A part that names an image but no
    /// sampler resets the sampler to the default.
    pub(super) fn enter(&self, slot: &'static str, textures: &mut Vec<TextureSlot>) {
        if self.image.is_none() && self.sampler.is_none() {
            return;
        }
        let place = textures.iter().position(|texture| texture.slot == slot).unwrap_or_else(|| {
            textures.push(TextureSlot { slot: SmolStr::new_static(slot), ..Default::default() });
            textures.len() - 1
        });
        textures[place].sampler = self.sampler.unwrap_or_default();
        if self.image.is_some() {
            textures[place].alias.clone_from(&self.alias);
        }
    }
}

/// Splits the value of a `texture` key into the JSON string that names the image, and the name
/// under which the engine registers the image.
pub(super) fn image_and_alias<'t>(value: &'t Value<'t>) -> Option<(&'t Value<'t>, &'t str)> {
    let (image, alias) = match elements_of(value) {
        [image, alias] => (image, alias),
        _ => (value, value),
    };
    string_of(image).and(Some(image)).zip(string_of(alias))
}

/// Reads a `texture` key. Returns the image, and its alias if it has one.
fn texture(
    reader: &mut Reader<'_>,
    aliases: &mut Aliases,
    member: &Member<'_>,
) -> Option<(Link, Option<SmolStr>)> {
    let Some((string, alias)) = image_and_alias(&member.value) else {
        let expected = "the name of an image, or a list with a name and an alias";
        let first = elements_of(&member.value).first().filter(|first| string_of(first).is_some());
        let meant = first.map(|name| span_of(reader.source, name).text().to_owned());
        reader.wrong_type(member, &member.value, expected, meant);
        return None;
    };
    let written =
        Link { name: string_of(string)?.into(), span: Some(inside_of(reader.source, string)) };
    if written.is_empty() {
        reader.ignored(string, || {
            let message = "Ogre-Next looks for an image with an empty name";
            (message.to_owned(), "name the image, or remove `texture`".into())
        });
    }
    let first = aliases.images.entry(alias.into()).or_insert_with(|| written.clone());
    if *first != written && *written != *alias {
        reader.sink.report(code::OVERRIDDEN_SETTING, inside_of(reader.source, string), |draft| {
            let (alias, image) = (Quoted(alias), Quoted(first));
            let warning = draft
                .with_message(format!(
                    "this image is not used, because {alias} is already an alias for {image}"
                ))
                .with_help("give it another alias");
            first
                .span
                .iter()
                .cloned()
                .fold(warning, |warning, span| warning.with_related(span, "this one is used"))
        });
    }
    // If this key only gives an alias, keep the span at which the image's own name is written.
    let image = if *first == written { written } else { first.clone() };
    let alias = (*image != *alias).then(|| alias.into());
    Some((image, alias))
}

fn uv_set(reader: &mut Reader<'_>, member: &Member<'_>) -> Option<u8> {
    let (value, span) = (&member.value, span_of(reader.source, &member.value));
    let whole = value.as_number_lit().and_then(|number| number.value.parse::<i64>().ok());
    let Some(written) = whole.and_then(|whole| u32::try_from(whole).ok()) else {
        let number = number_of(value).or_else(|| string_of(value)?.parse().ok());
        let meant = (0..=LAST_UV_SET).find(|&set| Some(f32::from(set)) == number);
        let expected = "a whole number from 0 to 7, without a decimal point";
        reader.wrong_type(member, value, expected, meant.map(|set| set.to_string()));
        return None;
    };
    // The engine truncates the number to a byte before it checks the range.
    let set = written as u8;
    if set > LAST_UV_SET {
        reader.sink.report(code::INVALID_VALUE, span.clone(), |draft| {
            draft
                .with_message(format!("there is no UV set {written}"))
                .with_help("the sets are 0 to 7; Ogre-Next stops loading the group here")
                .with_unsafe_fix(Edit::replace(span, "0"))
        });
        return None;
    }
    if u32::from(set) != written {
        reader.ignored(value, || {
            (format!("Ogre-Next reads {written} as {set}"), "the sets are 0 to 7".into())
        });
    }
    Some(set)
}
