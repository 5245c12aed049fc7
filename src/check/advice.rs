//! What to write in the place of a file's name that finds nothing.

use foldhash::HashMap;

use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Advice, Quoted, suggest};
use crate::base::text::split_path;
use crate::compiler::loader::{Asset, Catalogue, Lookup};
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
    /// The first file of each, by the stem in lower case.
    file_names: HashMap<String, &'a str>,
    index: NameIndex,
}

impl<'a> Stems<'a> {
    fn new(catalogue: &'a Catalogue, kind: Option<Asset>) -> Self {
        let all = catalogue.files().map(|file| file.entry.file_name());
        let of_kind: Vec<_> = all.filter(|name| Asset::of(name) == kind).collect();
        let mut file_names = HashMap::default();
        for name in &of_kind {
            file_names.entry(stem(name).to_ascii_lowercase()).or_insert(*name);
        }
        Self { file_names, index: of_kind.into_iter().map(stem).collect() }
    }

    fn file_name(&self, stem: &str) -> Option<&'a str> {
        self.file_names.get(&stem.to_ascii_lowercase()).copied()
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
                Lookup::EveryFolder => Advice::respelling(
                    format!("there is {there}: write {}", Quoted(meant)),
                    name,
                    meant,
                ),
                Lookup::Location(_) => format!(
                    "there is {there}, but a name finds only what is directly in a location"
                )
                .into(),
            };
        }
        match self.likely_meant(name) {
            Some(other) => suggest::instead_of(name, other),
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
                    "add the file, add its folder with `-I`, or use `--allow-missing` if the \
                     application makes it{order}"
                )
                .into()
            }
        }
    }

    fn likely_meant<'n>(&mut self, name: &'n str) -> Option<&'n str>
    where
        'a: 'n,
    {
        let bare = name.trim_matches([';', ',', '"', '\'']);
        if bare != name && self.catalogue.namesakes(bare).next().is_some() {
            return Some(bare);
        }
        let kind = Asset::of(name);
        let stems = self.by_kind.entry(kind).or_insert_with(|| Stems::new(self.catalogue, kind));
        if let Some(with_other_extension) = stems.file_name(stem(name)) {
            return Some(with_other_extension);
        }
        self.spellings_tried += 1;
        if self.spellings_tried > MOST_SPELLINGS_TRIED {
            return None;
        }
        stems.file_name(suggest::nearest(stem(name), stems.index.near(stem(name)))?)
    }
}
