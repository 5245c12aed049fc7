//! Spans within a `.material.json`, for tools that need positions which the model does not store.

use jsonc_parser::common::Ranged;

use super::kept::JOBS;
use super::syntax;
use super::tree::{
    Member, Value, elements_of, inside_of, key_of, member_of, members_of, span_of_member, string_of,
};
use crate::compiler::model::next::keys::Block;
use crate::compiler::model::next::{Blendblock, Macroblock, Samplerblock};
use crate::{Source, Span};

/// The keys that refer to a block by name, each with the section that defines such blocks.
const REFERENCES: [(&str, &str); 3] = [
    (Samplerblock::KEY, Samplerblock::SECTION),
    (Macroblock::KEY, Macroblock::SECTION),
    (Blendblock::KEY, Blendblock::SECTION),
];

/// A `.material.json` that has been parsed again in order to look up spans.
pub(crate) struct Places<'s> {
    source: &'s Source,
    pub(crate) root: Value<'s>,
}

impl<'s> Places<'s> {
    /// Parses `source`, or returns `None` if that fails.
    pub(crate) fn of(source: &'s Source) -> Option<Self> {
        Some(Self { source, root: syntax::tree_of(source).ok()? })
    }

    /// Returns the name of each datablock and the span of that name, including datablocks of custom
    /// types.
    pub(crate) fn datablocks(&self) -> impl Iterator<Item = (&str, Span)> {
        let has_datablocks = |section: &&Member<'_>| {
            key_of(section) != JOBS && REFERENCES.iter().all(|(_, name)| *name != key_of(section))
        };
        let sections = members_of(&self.root).iter().filter(has_datablocks);
        let members = sections.flat_map(|section| members_of(&section.value));
        let objects = members.filter(|member| member.value.as_object().is_some());
        objects.map(|member| (key_of(member), inside_of(self.source, &member.name)))
    }

    /// Returns the members that contain `offset`, from the outermost to the innermost.
    fn around(&self, offset: u32) -> impl Iterator<Item = &Member<'_>> {
        fn holder<'t>(value: &'t Value<'t>, offset: usize) -> Option<&'t Member<'t>> {
            let members = members_of(value);
            let member =
                members.get(members.partition_point(|member| member.value.end() <= offset))?;
            (member.name.start() <= offset).then_some(member)
        }
        let section = holder(&self.root, offset as usize);
        std::iter::successors(section, move |member| holder(&member.value, offset as usize))
    }

    /// Returns the span of the member at a path such as `diffuse.sampler.u`, starting from the
    /// datablock whose name is at `header`.
    ///
    /// The path follows references to blocks. The steps `shadow_macroblock` and `shadow_blendblock`
    /// follow the second name in the list of blocks.
    pub(crate) fn find(&self, header: &Span, path: &str) -> Option<Span> {
        let mut member = self.around(header.start).nth(1)?;
        let mut object = Some(&member.value);
        for step in path.split('.') {
            let (key, place) = step
                .strip_prefix("shadow_")
                .filter(|key| section_for(key).is_some())
                .map_or((step, 0), |key| (key, 1));
            member = member_of(object?, key)?;
            object = match section_for(key) {
                Some(section) => {
                    let only = Some(&member.value).filter(|_| place == 0);
                    let name = elements_of(&member.value).get(place).or(only);
                    name.and_then(|name| self.block(section, name)).map(|block| &block.value)
                }
                None => Some(&member.value),
            };
        }
        Some(span_of_member(self.source, member))
    }

    /// Finds a block by name. If two blocks have the same name, the last one wins.
    fn block(&self, section: &str, name: &Value<'_>) -> Option<&Member<'_>> {
        let (blocks, name) = (members_of(&member_of(&self.root, section)?.value), string_of(name)?);
        blocks.iter().rfind(|block| key_of(block) == name)
    }

    /// Returns the sections that remain when the file is reduced to the objects whose names
    /// `is_needed` accepts, and the blocks that those objects use.
    ///
    /// Each section is returned as the span up to and including its `{`, and the spans of its
    /// remaining members. A key that serves as a comment is returned whole, with `None` for its
    /// members.
    #[cfg(feature = "pack")]
    pub(crate) fn reduced_to(
        &self,
        is_needed: impl Fn(&Span) -> bool,
    ) -> Vec<(Span, Option<Vec<Span>>)> {
        let sections = members_of(&self.root);
        let is_needed = |member: &&Member<'_>| is_needed(&inside_of(self.source, &member.name));
        let objects = sections.iter().flat_map(|section| members_of(&section.value));
        let mut pending =
            Vec::from_iter(objects.filter(is_needed).map(|member| ("", &member.value)));
        let mut named = foldhash::HashSet::default();
        while let Some((key, value)) = pending.pop() {
            named.extend(section_for(key).zip(string_of(value)));
            pending.extend(elements_of(value).iter().map(|element| (key, element)));
            pending.extend(members_of(value).iter().map(|member| (key_of(member), &member.value)));
        }
        let reduce = |section: &Member<'_>| {
            let whole = span_of_member(self.source, section);
            if super::reader::is_comment_key(key_of(section)) {
                return Some((whole, None));
            }
            let stays = |member: &&Member<'_>| {
                is_needed(member) || named.contains(&(key_of(section), key_of(member)))
            };
            let members = members_of(&section.value).iter().filter(stays);
            let members = Vec::from_iter(members.map(|member| span_of_member(self.source, member)));
            let head = self.source.between(whole.start, section.value.start() as u32 + 1);
            (!members.is_empty()).then_some((head, Some(members)))
        };
        sections.iter().filter_map(reduce).collect()
    }

    /// If `offset` is on a reference to a block, returns the spans of the reference, of the name in
    /// the block's definition, and of the whole definition.
    #[cfg(feature = "cli")]
    pub(crate) fn block_named_at(&self, offset: u32) -> Option<[Span; 3]> {
        let member = self.around(offset).last()?;
        let mut names = elements_of(&member.value).iter().chain([&member.value]);
        let name = names.find(|name| (name.start()..name.end()).contains(&(offset as usize)))?;
        let block = self.block(section_for(key_of(member))?, name)?;
        let (used, defined) = (inside_of(self.source, name), inside_of(self.source, &block.name));
        Some([used, defined, span_of_member(self.source, block)])
    }

    /// If `offset` is on a key, returns the key's span, and the path of keys from the root up to
    /// and including that key.
    #[cfg(feature = "cli")]
    pub(crate) fn key_at(&self, offset: u32) -> Option<(Span, Vec<&str>)> {
        let member =
            self.around(offset).last().filter(|member| (offset as usize) < member.name.end())?;
        Some((inside_of(self.source, &member.name), self.around(offset).map(key_of).collect()))
    }
}

fn section_for(key: &str) -> Option<&'static str> {
    REFERENCES.iter().find(|(known, _)| *known == key).map(|(_, section)| *section)
}
