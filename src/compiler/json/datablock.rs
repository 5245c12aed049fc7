//! Reading a datablock, including the keys that `pbs` and `unlit` have in common.

use super::blocks::Named;
use super::images::Scope;
use super::reader::{Object, Place, Reader};
use super::tree::{Member, elements_of, key_of, span_of, string_of};
use super::{pbs, unlit};
use crate::base::diagnostic::{Advice, suggest};
use crate::compiler::model::CompareFunction;
use crate::compiler::model::next::keys::{Block, Field, Keyed, paths_of};
use crate::compiler::model::next::{AlphaTest, Blendblock, Datablock, Macroblock, Pbs};

/// Reads one datablock. `defaults` supplies its type and the default values for that type.
pub(super) fn read(
    reader: &mut Reader<'_>,
    scope: &mut Scope<'_, '_>,
    member: &Member<'_>,
    defaults: Datablock,
) -> Option<Datablock> {
    let mut object = reader.object(member)?;
    object.place = Place::Datablock(defaults.type_name());
    let mut datablock = defaults.named(key_of(member).into(), reader.key_span(member));
    let [own, for_shadows] = blocks(reader, &mut object, &scope.blocks.macroblocks);
    (datablock.macroblock, datablock.shadow_macroblock) = (own.unwrap_or_default(), for_shadows);
    let [own, for_shadows] = blocks(reader, &mut object, &scope.blocks.blendblocks);
    (datablock.blendblock, datablock.shadow_blendblock) = (own.unwrap_or_default(), for_shadows);
    if let Some(member) = object.get("alpha_test") {
        alpha_test(reader, member, &mut datablock.alpha_test);
    }
    reader.fill(&mut datablock, &mut object, "");
    pbs::read(reader, scope, &mut object, &mut datablock);
    unlit::read(reader, scope, &mut object, &mut datablock);
    reader.finish(object, |unknown| hint(unknown, datablock.pbs.is_some()));

    let (macroblock, blendblock) = datablock.shadow_blocks();
    (datablock.shadow_macroblock, datablock.shadow_blendblock) =
        (Some(macroblock), Some(blendblock));
    datablock.textures.shrink_to_fit();
    Some(Datablock { unknown: std::mem::take(&mut reader.unknown), ..datablock })
}

/// Looks up the block that a datablock uses, and its block for casting shadows. The key's value is
/// either one name, or a list of both names.
fn blocks<T: Block>(
    reader: &mut Reader<'_>,
    datablock: &mut Object<'_>,
    named: &Named<'_, T>,
) -> [Option<T>; 2] {
    let Some(member) = datablock.get(T::KEY) else { return [None, None] };
    let names = match member.value.as_array() {
        Some(list) => &list.elements[..],
        None => std::slice::from_ref(&member.value),
    };
    [0, 1].map(|place| named.find(reader, member, names.get(place)?))
}

fn alpha_test(reader: &mut Reader<'_>, member: &Member<'_>, test: &mut AlphaTest) {
    if member.value.as_array().is_none() {
        let function = string_of(&member.value).map(|_| span_of(reader.source, &member.value));
        let meant = function.map(|function| format!("[{}]", function.text()));
        let expected = "a list with a comparison and a threshold";
        return reader.wrong_type(member, &member.value, expected, meant);
    }
    let (values, mut function) = (elements_of(&member.value), None);
    let mut read = |place: usize, field: Field<'_>| {
        values.get(place).is_some_and(|value| reader.field(member, value, field))
    };
    if read(0, Field::Word(&mut function)) {
        test.func = function.unwrap_or(CompareFunction::AlwaysPass);
        read(2, Field::Flag(&mut test.shadow_caster_only));
    }
    read(1, Field::Number(&mut test.threshold));
}

/// Returns advice for an unknown key that is a keyword from scripts, or that belongs elsewhere.
fn hint(unknown: &str, is_pbs: bool) -> Option<Advice> {
    fn in_block<T: Block>(unknown: &str) -> Option<Advice> {
        let key = T::KEYS.iter().find(|key| [key.name, key.keyword].contains(&unknown))?;
        let (name, section, reference) = (key.name, T::SECTION, T::KEY);
        let help = format!(
            "set `{name}` in an entry of `{section}`, and refer to that entry with `{reference}`"
        );
        Some(help.into())
    }
    let in_part = || {
        let path = paths_of(unknown, is_pbs).pop()?;
        Some(match path.split_once('.') {
            Some((part, key)) => format!("in JSON, that is `{key}` within `{part}`").into(),
            None => suggest::instead_of(unknown, &path),
        })
    };
    let of_other_type = || {
        let mut keys = Pbs::KEYS.iter().filter(|key| key.part.is_empty()).map(|key| key.name);
        let is_of_pbs = keys.any(|key| key == unknown) || pbs::PARTS.contains(&unknown);
        is_of_pbs.then(|| "only the type `pbs` has it".into())
    };
    in_block::<Macroblock>(unknown)
        .or_else(|| in_block::<Blendblock>(unknown))
        .or_else(in_part)
        .or_else(of_other_type)
}
