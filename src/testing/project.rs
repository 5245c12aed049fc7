//! Several files that import and inherit from each other.

use std::fmt;

use proptest::prelude::*;
use proptest::sample::Index;

use super::draft::{self, DraftStatement, join};
use super::kinds::PREFIX_MARK;
use super::sketch::{Base, Import, Item, Object, Target};
use super::sketching::{self, FILE_NAMES};

/// The scripts of one resource group.
///
/// ```
/// use ogre_script::loader::Memory;
/// use ogre_script::{Compiler, testing};
/// use proptest::prelude::*;
///
/// proptest!(ProptestConfig::with_cases(8), |(project in testing::projects(""))| {
///     let compiler = Compiler::builder().loader(project.files().collect::<Memory>()).build();
///     prop_assert_eq!(compiler.resolve().files().len(), project.files().count());
/// });
/// ```
#[derive(Clone)]
pub struct Project {
    files: Vec<(String, String)>,
}

impl Project {
    /// Returns the name and the text of each file.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.files.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, text) in self.files() {
            write!(f, "\n// {name}\n{text}")?;
        }
        Ok(())
    }
}

/// Generates projects of materials, samplers, programs and particle systems that mix imports,
/// bases, wildcards and variables. Their texture units share images and samplers, and have aliases.
///
/// The syntax is valid, and neither imports nor variables form a cycle. Anything else may be
/// wrong or odd: a missing file, base or variable, a clash of names, a sampler or program that is
/// defined too late or never, an image with two sets of options, or a base that is defined later,
/// is of another class, or is the object itself. OGRE 1.10 has no samplers, and rejects them.
///
/// The names of files, images and top-level objects start with `prefix`, so that many projects
/// can share a folder. It should be empty or a plain word.
pub fn projects(prefix: &str) -> impl Strategy<Value = Project> + use<> {
    let prefix = prefix.to_owned();
    sketching::files().prop_map(move |sketches| {
        let render = |file| {
            let namer = Namer { prefix: &prefix, sketches: &sketches, file };
            (namer.file_name(file), draft::text(&namer.statements(&sketches[file], None)))
        };
        Project { files: (0..sketches.len()).map(render).collect() }
    })
}

/// Turns the sketch of one file into statements, by choosing the names that they refer to.
struct Namer<'a> {
    prefix: &'a str,
    sketches: &'a [Vec<Item>],
    file: usize,
}

fn pick<T>(choice: Index, candidates: impl Iterator<Item = T>) -> Option<T> {
    let mut candidates: Vec<_> = candidates.collect();
    (!candidates.is_empty()).then(|| candidates.swap_remove(choice.index(candidates.len())))
}

impl Namer<'_> {
    fn file_name(&self, file: usize) -> String {
        [self.prefix, FILE_NAMES[file]].concat()
    }

    fn name(&self, object: &Object) -> String {
        self.with_prefix(object.label)
    }

    fn with_prefix(&self, text: &str) -> String {
        text.replace(PREFIX_MARK, self.prefix)
    }

    fn objects_of(&self, file: usize) -> impl Iterator<Item = &Object> {
        let items = self.sketches[file].iter();
        items.filter_map(|item| if let Item::Object(object) = item { Some(object) } else { None })
    }

    fn statements(&self, items: &[Item], outermost: Option<&Object>) -> Vec<DraftStatement> {
        let statement = |item: &Item| match item {
            Item::Line(line) => Some(DraftStatement::line(self.with_prefix(line))),
            Item::Import(import) => self.import(import).map(DraftStatement::line),
            Item::Object(object) => Some(self.object(object, outermost)),
        };
        items.iter().filter_map(statement).collect()
    }

    fn imported_file(&self, import: &Import, importer: usize) -> Option<usize> {
        pick(import.file?, importer + 1..self.sketches.len())
    }

    /// Returns whether an object in this file has the same name as an object in another file.
    ///
    /// Such a file gets no missing import. Ogre-Next abandons a file whose import is missing, and
    /// so would not see the clash of names.
    fn shares_a_name(&self) -> bool {
        let others = (0..self.sketches.len()).filter(|&file| file != self.file);
        let mut theirs = others.flat_map(|file| self.objects_of(file));
        theirs.any(|other| self.objects_of(self.file).any(|own| own.label == other.label))
    }

    fn import(&self, import: &Import) -> Option<String> {
        let Some(file) = self.imported_file(import, self.file) else {
            let is_missing = import.file.is_none() && !self.shares_a_name();
            return is_missing.then(|| "import * from missing.material".to_owned());
        };
        let target = match import.target {
            Target::Everything => "*".to_owned(),
            Target::Object(choice) => self.name(pick(choice, self.objects_of(file))?),
            Target::Missing => "Missing".to_owned(),
        };
        let mark = if import.is_quoted { "\"" } else { "" };
        Some(format!("import {target} from {mark}{}{mark}", self.file_name(file)))
    }

    fn object(&self, object: &Object, outermost: Option<&Object>) -> DraftStatement {
        let name = self.name(object);
        let outermost = outermost.unwrap_or(object);
        let bases =
            join(object.bases.iter().filter_map(|&base| self.base(base, object, outermost)));
        let prefix = if object.is_abstract { "abstract" } else { "" };
        let colon = if bases.is_empty() { "" } else { ":" };
        let header =
            join([prefix, object.kind.class, &name, object.kind.header_values, colon, &bases]);
        DraftStatement::object(header, self.statements(&object.block, Some(outermost)))
    }

    fn base(&self, base: Base, heir: &Object, outermost: &Object) -> Option<String> {
        let others = |files: Vec<usize>| {
            let objects = files.into_iter().flat_map(|file| self.objects_of(file));
            objects.filter(|object| !std::ptr::eq(*object, outermost))
        };
        let base = match base {
            Base::OfSameClass(choice) => {
                let near = others(self.reachable_files(self.file));
                pick(choice, near.filter(|object| object.kind.class == heir.kind.class))?
            }
            Base::OfAnyClass(choice) => pick(choice, others((0..self.sketches.len()).collect()))?,
            Base::Outermost => outermost,
            Base::Missing => return Some("Missing".to_owned()),
        };
        Some(self.name(base))
    }

    /// Returns the file itself and all the files that it imports, directly or indirectly.
    fn reachable_files(&self, file: usize) -> Vec<usize> {
        let imported = self.sketches[file].iter().filter_map(|item| match item {
            Item::Import(import) => self.imported_file(import, file),
            _ => None,
        });
        let mut files: Vec<_> = imported.flat_map(|import| self.reachable_files(import)).collect();
        files.push(file);
        files.sort_unstable();
        files.dedup();
        files
    }
}
