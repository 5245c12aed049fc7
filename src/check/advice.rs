//! What to write in the place of a file's name that finds nothing.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Advice, Quoted, suggest};
use crate::base::text::split_path;
use crate::compiler::loader::{Asset, Catalogue, Lookup, has_script_extension};
use crate::compiler::model::ResourceKind;

/// A group that lacks more names than this lacks a folder, and has no slips.
const MOST_SPELLINGS_TRIED: usize = 200;

pub(super) struct FileAdvice<'a> {
    catalogue: &'a Catalogue,
    /// Each is made when a file of its kind is first missed.
    by_kind: HashMap<Option<Asset>, Stems<'a>>,
    spellings_tried: usize,
}

/// The names of one kind of file without their extensions, which would make any two short names
/// seem near.
struct Stems<'a> {
    /// The names of the files, by their stem in lower case.
    file_names: HashMap<String, BTreeSet<&'a str>>,
    index: NameIndex,
}

impl<'a> Stems<'a> {
    fn new(catalogue: &'a Catalogue, kind: Option<Asset>) -> Self {
        let all = catalogue.files().map(|file| file.entry.file_name());
        let of_kind: Vec<_> =
            all.filter(|name| Asset::of(name) == kind && !has_script_extension(name)).collect();
        let mut file_names = HashMap::<_, BTreeSet<_>>::default();
        for name in &of_kind {
            file_names.entry(stem(name).to_ascii_lowercase()).or_default().insert(*name);
        }
        Self { file_names, index: of_kind.into_iter().map(stem).collect() }
    }

    /// The first file with this stem, and whether it is the only one.
    fn file_name(&self, stem: &str) -> Option<(&'a str, bool)> {
        let names = self.file_names.get(&stem.to_ascii_lowercase())?;
        Some((names.first()?, names.len() == 1))
    }
}

fn stem(name: &str) -> &str {
    split_path(name).base_name()
}

impl<'a> FileAdvice<'a> {
    pub(super) fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, by_kind: HashMap::default(), spellings_tried: 0 }
    }

    pub(super) fn on_missing(&mut self, kind: ResourceKind, name: &str) -> Advice {
        if let Some(elsewhere) = self.catalogue.namesakes(name).next() {
            let (there, meant) =
                (Quoted(&elsewhere.name()).to_string(), elsewhere.entry.file_name());
            return match elsewhere.entry.lookup {
                Lookup::EveryFolder => format!("there is {there}: write {}", Quoted(meant)).into(),
                Lookup::Location(_) => format!(
                    "there is {there}, but a name finds only what is directly in a location"
                )
                .into(),
            };
        }
        match self.likely_meant(kind, name) {
            Some((other, is_sure)) => suggest::instead_of(name, other).only_a_hint_unless(is_sure),
            None => {
                let order = match kind {
                    ResourceKind::Texture
                        if self.catalogue.rules.dialect.shares_texture_options() =>
                    {
                        ", which it must do before the scripts load, or OGRE throws"
                    }
                    ResourceKind::Texture => ", which it must do before the material is first used",
                    _ => "",
                };
                format!(
                    "add the file, add its folder with the option `include`, or use the option \
                     `allow-missing` if the application makes it{order}"
                )
                .into()
            }
        }
    }

    /// The name, and whether it is sure to be the same file. One with a near name is another file.
    fn likely_meant<'n>(&mut self, kind: ResourceKind, name: &'n str) -> Option<(&'n str, bool)>
    where
        'a: 'n,
    {
        let bare = name.trim_matches([';', ',', '"', '\'']);
        if bare != name && self.catalogue.namesakes(bare).next().is_some() {
            return Some((bare, true));
        }
        let kind = if kind == ResourceKind::Texture { Some(Asset::Image) } else { Asset::of(name) };
        let stems = self.by_kind.entry(kind).or_insert_with(|| Stems::new(self.catalogue, kind));
        if let Some((with_other_extension, is_only)) = stems.file_name(stem(name)) {
            let has_only_that_changed = name.starts_with(stem(with_other_extension));
            // A shader's extension tells its language or its stage.
            let is_same_kind = matches!(kind, Some(Asset::Image | Asset::Font));
            return Some((with_other_extension, is_only && is_same_kind && has_only_that_changed));
        }
        self.spellings_tried += 1;
        if self.spellings_tried > MOST_SPELLINGS_TRIED {
            return None;
        }
        let nearest = suggest::nearest(stem(name), stems.index.near(stem(name)))?;
        Some((stems.file_name(nearest)?.0, false))
    }
}
