//! The samplers, macroblocks and blendblocks, which the datablocks of one file share by name.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::reader::{Object, Place, Reader, is_comment};
use super::tree::{Member, Value, inside_of, key_of, member_of, members_of, string_of};
use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Quoted, code, suggest};
use crate::compiler::model::Filter;
use crate::compiler::model::next::keys::Block;
use crate::compiler::model::next::{Blendblock, Macroblock, Samplerblock};

pub(crate) struct Blocks<'t> {
    pub(crate) samplers: Named<'t, Samplerblock>,
    pub(crate) macroblocks: Named<'t, Macroblock>,
    pub(crate) blendblocks: Named<'t, Blendblock>,
}

/// The blocks in one section of the file, by name.
pub(crate) struct Named<'t, T> {
    by_name: HashMap<&'t str, (T, &'t Member<'t>)>,
    index: OnceCell<NameIndex>,
}

/// Reads the blocks of a file again, without reporting its problems a second time.
#[cfg(feature = "export")]
pub(crate) fn named_blocks<'t>(source: &crate::Source, root: &'t Value<'t>) -> Blocks<'t> {
    let mut discarded = crate::base::diagnostic::Sink::new(&crate::Limits::default());
    Blocks::read(&mut Reader::new(source, &mut discarded), root)
}

impl<'t> Blocks<'t> {
    pub(super) fn read(reader: &mut Reader<'_>, root: &'t Value<'t>) -> Self {
        let blocks = Self {
            samplers: Named::read(reader, root, adjust_sampler),
            macroblocks: Named::read(reader, root, |_, _, _| ()),
            blendblocks: Named::read(reader, root, adjust_blendblock),
        };
        reader.unknown.clear();
        blocks
    }
}

impl<'t, T: Block> Named<'t, T> {
    /// Reads the section for `T`. `adjust` makes the changes that Ogre-Next makes to each block
    /// after reading it.
    fn read(
        reader: &mut Reader<'_>,
        root: &'t Value<'t>,
        adjust: fn(&mut Reader<'_>, &Object<'_>, &mut T),
    ) -> Self {
        let section = member_of(root, T::SECTION).and_then(|section| reader.object(section));
        let (mut by_name, mut different) = (HashMap::default(), Vec::new());
        let members = section.iter().flat_map(|section| members_of(section.value));
        for member in members.filter(|member| !is_comment(member)) {
            let Some(mut object) = reader.object(member) else { continue };
            object.place = Place::Block(T::KEY);
            let mut block = T::default();
            reader.fill(&mut block, &mut object, "");
            adjust(reader, &object, &mut block);
            reader.finish(object, |unknown| {
                let keys = T::KEYS.iter().filter(|key| key.keyword == unknown).map(|key| key.name);
                match &Vec::from_iter(keys)[..] {
                    [] => None,
                    [key] => Some(suggest::instead_of(unknown, key)),
                    keys => Some(format!("in JSON, that is `{}`", keys.join("` and `")).into()),
                }
            });
            if different.len() <= T::MAX_COUNT
                && block != T::default()
                && !different.contains(&block)
            {
                different.push(block.clone());
                if different.len() > T::MAX_COUNT {
                    report_too_many_blocks::<T>(reader, member);
                }
            }
            if let Some((_, earlier)) = by_name.insert(key_of(member), (block, member)) {
                reader.overridden(
                    earlier,
                    member,
                    "if two blocks have the same name, the last one is used",
                );
            }
        }
        Self { by_name, index: OnceCell::new() }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&T> {
        self.by_name.get(name).map(|(block, _)| block)
    }

    /// Returns the block that `value` names, and warns if there is none. `value` is either the
    /// member's value or an element of it.
    pub(super) fn find(
        &self,
        reader: &mut Reader<'_>,
        member: &Member<'_>,
        value: &Value<'_>,
    ) -> Option<T> {
        let Some(name) = string_of(value) else {
            reader.wrong_type(
                member,
                value,
                &format!("the name of an entry in `{}`", T::SECTION),
                None,
            );
            return None;
        };
        if self.get(name).is_none() {
            let span = inside_of(reader.source, value);
            reader.sink.report(code::UNDEFINED_REFERENCE.as_warning(), span, |draft| {
                let names = self.index.get_or_init(|| self.by_name.keys().copied().collect());
                let otherwise = || {
                    format!(
                        "define it in this file's `{}`; blocks in other files cannot be used",
                        T::SECTION
                    )
                };
                let (kind, unknown) = (T::KEY, Quoted(name));
                draft
                    .with_message(format!(
                        "there is no {kind} called {unknown}, so the default is used"
                    ))
                    .with_advice(names.did_you_mean(name).unwrap_or_else(|| otherwise().into()))
            });
        }
        self.get(name).cloned()
    }
}

fn report_too_many_blocks<T: Block>(reader: &mut Reader<'_>, block: &Member<'_>) {
    reader.sink.report(code::INVALID_VALUE, reader.key_span(block), |draft| {
        let (most, kinds) = (T::MAX_COUNT, T::SECTION);
        draft
            .with_message(format!(
                "Ogre-Next allows only {most} different {kinds} in addition to its own"
            ))
            .with_help(
                "make more datablocks share the same block; Ogre-Next stops loading the group here",
            )
    });
}

fn adjust_sampler(reader: &mut Reader<'_>, object: &Object<'_>, sampler: &mut Samplerblock) {
    let is_anisotropic = [sampler.min, sampler.mag, sampler.mip].contains(&Filter::Anisotropic);
    let written = object.peek("max_anisotropic");
    if let Some(member) = written.filter(|_| !is_anisotropic && sampler.max_anisotropic > 1.0) {
        reader.ignored(&member.value, || {
            let message = "Ogre-Next lowers this to 1, since no filter is `anisotropic`";
            (message.to_owned(), "set `min`, `mag` and `mip` to `anisotropic`".into())
        });
    }
    sampler.max_anisotropic = if is_anisotropic { sampler.max_anisotropic.max(1.0) } else { 1.0 };
}

fn adjust_blendblock(reader: &mut Reader<'_>, object: &Object<'_>, block: &mut Blendblock) {
    let factors = &mut block.scene_blend;
    let of_alpha = [
        ("src_alpha_blend_factor", &mut factors.alpha_src, factors.src),
        ("dst_alpha_blend_factor", &mut factors.alpha_dest, factors.dest),
    ];
    for (key, own, of_colour) in of_alpha.into_iter().filter(|_| !block.separate_blend) {
        if let Some(member) = object.peek(key).filter(|_| *own != of_colour) {
            reader.ignored(&member.value, || {
                let message = "this has no effect, because alpha uses the same blending as colour";
                (message.to_owned(), "add `\"separate_blend\": true`".into())
            });
        }
        *own = of_colour;
    }
}
