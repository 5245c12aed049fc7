//! Suggests what to write instead of a file name that matches no file.

use foldhash::HashMap;

use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Advice, Quoted, suggest};
use crate::base::sorting::sorted_unique;
use crate::base::text::split_path;
use crate::compiler::loader::{Asset, Catalogue, Lookup, has_script_extension};
use crate::compiler::model::ResourceKind;

/// The number of missing names after which we stop looking for similar spellings. A group that
/// lacks so many files is missing a whole folder, and the names are not typos.
const MAX_SPELLINGS_TRIED: usize = 200;

pub(super) struct FileAdvice<'a> {
    catalogue: &'a Catalogue,
    /// The stems for each kind of file. They are collected when a file of that kind is first found
    /// to be missing.
    by_kind: HashMap<Option<Asset>, Stems<'a>>,
    spellings_tried: usize,
}

/// The names of all the files of one kind, without their extensions. With the extensions, any two
/// short names would seem similar.
struct Stems<'a> {
    /// The sorted file names, keyed by their stem in lower case.
    file_names: HashMap<String, Vec<&'a str>>,
    index: NameIndex,
}

impl<'a> Stems<'a> {
    fn new(catalogue: &'a Catalogue, kind: Option<Asset>) -> Self {
        let all = catalogue.files().map(|file| file.entry.file_name());
        let of_kind: Vec<_> =
            all.filter(|name| Asset::of(name) == kind && !has_script_extension(name)).collect();
        let mut file_names = HashMap::<_, Vec<_>>::default();
        for name in sorted_unique(of_kind.clone()) {
            file_names.entry(stem(name).to_ascii_lowercase()).or_default().push(name);
        }
        Self { file_names, index: of_kind.into_iter().map(stem).collect() }
    }

    /// Returns the name of the first file with this stem, and whether it is the only such file.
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
        if let Some(elsewhere) = self.catalogue.files_named(name).next() {
            let (there, meant) =
                (Quoted(&elsewhere.name()).to_string(), elsewhere.entry.file_name());
            return match elsewhere.entry.lookup {
                Lookup::EveryFolder => {
                    format!("the file exists as {there}: write {}", Quoted(meant)).into()
                }
                Lookup::Location(_) => format!(
                    "{there} exists, but OGRE does not search the subfolders of a resource location"
                )
                .into(),
            };
        }
        match self.likely_meant(kind, name) {
            Some((other, is_sure)) => suggest::instead_of(name, other).keep_fix_if(is_sure),
            None => {
                let order = match kind {
                    ResourceKind::Texture
                        if self.catalogue.rules.dialect.shares_texture_options() =>
                    {
                        ", which it must do before the scripts load, or OGRE throws an exception"
                    }
                    ResourceKind::Texture => ", which it must do before the material is first used",
                    _ => "",
                };
                format!(
                    "add the file, add its folder with the option `include`, or use the option \
                     `allow-missing` if the application creates it{order}"
                )
                .into()
            }
        }
    }

    /// Returns the file name that was probably meant, and whether it certainly names the intended
    /// file. A name that is merely similar is never certain, since it may be a different file.
    fn likely_meant<'n>(&mut self, kind: ResourceKind, name: &'n str) -> Option<(&'n str, bool)>
    where
        'a: 'n,
    {
        let bare = name.trim_matches([';', ',', '"', '\'']);
        if bare != name && self.catalogue.files_named(bare).next().is_some() {
            return Some((bare, true));
        }
        let kind = if kind == ResourceKind::Texture { Some(Asset::Image) } else { Asset::of(name) };
        let stems = self.by_kind.entry(kind).or_insert_with(|| Stems::new(self.catalogue, kind));
        if let Some((with_other_extension, is_only)) = stems.file_name(stem(name)) {
            let differs_only_in_extension = name.starts_with(stem(with_other_extension));
            // A shader's extension gives its language or its stage, so a shader with another
            // extension is a different shader.
            let is_same_kind = matches!(kind, Some(Asset::Image | Asset::Font));
            return Some((
                with_other_extension,
                is_only && is_same_kind && differs_only_in_extension,
            ));
        }
        self.spellings_tried += 1;
        if self.spellings_tried > MAX_SPELLINGS_TRIED {
            return None;
        }
        let nearest = suggest::nearest(stem(name), stems.index.near(stem(name)))?;
        Some((stems.file_name(nearest)?.0, false))
    }
}
