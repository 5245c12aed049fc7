//! Reads a program's shader together with everything that it includes, and reports includes that
//! cannot be found.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::files::resource_phrase;
use super::glsl::{TokenBudget, defines};
use super::programs::PlacedProgram;
use crate::base::diagnostic::{Quoted, code};
use crate::base::source::SourceId;
use crate::compiler::loader::{File, FileId, Home};
use crate::compiler::model::ResourceKind;
use crate::formats::shader::{
    EngineHeader, Include, Preprocessed, Shader, defines_in_use, engine_header, preprocess,
};
use crate::{Diagnostic, Source, Span};

/// The caches are cleared when they hold more than this many bytes of shaders.
const MAX_BYTES_KEPT: usize = 256 << 20;

/// The maximum number of files in one translation unit. Real shaders include a few dozen.
const MAX_FILES: usize = 1024;

/// How a language's `#include` lines are expanded.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum IncludeMode {
    /// OGRE expands every include, before any condition is evaluated.
    Always,
    /// The shader compiler expands them. It has its own headers, and skips inactive branches.
    ByCompiler,
    Never,
}

/// A shader file and all the files that it includes.
#[derive(Default)]
pub(super) struct TranslationUnit {
    /// The program's own file comes first.
    pub(super) files: Vec<Arc<Shader>>,
    /// For each of `files`, whether the user can edit it.
    are_own: Vec<bool>,
    by_name: HashMap<String, usize>,
    /// Whether all the words in all the included files are known.
    pub(super) is_whole: bool,
    /// Whether one of OGRE's own headers is missing, and was replaced with a stand-in.
    pub(super) lacks_engine_header: bool,
    /// Whether a file that OGRE would include is missing, is unreadable or includes itself.
    has_broken_include: bool,
}

impl TranslationUnit {
    pub(super) fn source(&self) -> &Source {
        &self.files[0].source
    }

    /// Returns whether the span is in one of this unit's files that the user cannot edit.
    pub(super) fn is_read_only(&self, span: &Span) -> bool {
        let mut files = self.files.iter().zip(&self.are_own);
        files.any(|(file, &is_own)| !is_own && file.source.id() == span.source().id())
    }

    /// Returns whether the word may appear in the code, either literally or pasted together by a
    /// macro.
    pub(super) fn may_have(&self, word: &str) -> bool {
        !self.is_whole || self.files.iter().any(|file| file.has_word(word) || file.pastes_words())
    }

    pub(super) fn may_have_function(&self, name: &str) -> bool {
        let may_have = |file: &Arc<Shader>| file.pastes_words() || file.may_have_function(name);
        !self.is_whole || self.files.iter().any(may_have)
    }
}

#[derive(Default)]
pub(super) struct Shaders {
    files: HashMap<FileId, Option<Arc<Shader>>>,
    units: HashMap<(FileId, Home, IncludeMode), Option<Rc<TranslationUnit>>>,
    /// The preprocessed GLSL, keyed by the unit's first file, the program's home and its macros.
    glsl: HashMap<(SourceId, Home, String), Option<Arc<Preprocessed>>>,
    bytes_kept: usize,
    budget: TokenBudget,
    /// The includes that have been reported, by file and offset.
    reported: HashSet<(FileId, u32)>,
}

impl Shaders {
    /// Returns the program's shader with its includes, or `None` if the program's file is missing
    /// or cannot be read.
    pub(super) fn unit(
        &mut self,
        checker: &mut Checker<'_>,
        program: PlacedProgram<'_>,
        language: &str,
    ) -> Option<Rc<TranslationUnit>> {
        if self.bytes_kept > MAX_BYTES_KEPT {
            (self.files, self.units, self.glsl, self.bytes_kept) = Default::default();
        }
        let file =
            checker.compiled.catalogue.find(program.definition.source()?, program.home)?.file;
        let include_mode = match language {
            "metal" => IncludeMode::ByCompiler,
            _ if checker.options.dialect.pastes_every_include() => IncludeMode::Always,
            _ if program.definition.next().is_some_and(|next| next.enable_include_header()) => {
                IncludeMode::Always
            }
            "cg" => IncludeMode::Always,
            "hlsl" => IncludeMode::ByCompiler,
            _ => IncludeMode::Never,
        };
        // A program in the global pool moves to the group in which its file is found.
        let moves = checker.is_in_global_pool(program.home) && file.entry.home.group != 0;
        let home = if moves { file.entry.home } else { program.home };
        let key = (file.id(), home, include_mode);
        if let Some(known) = self.units.get(&key) {
            return known.clone();
        }
        let unit = self.gather(checker, file, home, include_mode).map(Rc::new);
        self.bytes_kept += unit.as_ref().map_or(0, |unit| 128 * unit.files.len());
        self.units.insert(key, unit.clone());
        unit
    }

    /// Returns a GLSL program's files, and the output of OGRE's preprocessor if we can determine
    /// it.
    pub(super) fn glsl(
        &mut self,
        checker: &mut Checker<'_>,
        program: PlacedProgram<'_>,
    ) -> Option<(Rc<TranslationUnit>, Option<Arc<Preprocessed>>)> {
        let unit = self.unit(checker, program, "glsl")?;
        let root =
            checker.compiled.catalogue.find(program.definition.source()?, program.home)?.file;
        let dialect = checker.options.dialect;
        let defines = defines_in_use(&unit.files, &defines(program.definition, &unit, dialect));
        let key = (unit.source().id(), program.home, defines);
        let preprocessed = self.glsl.entry(key).or_insert_with_key(|(_, _, defines)| {
            let include = |name: &str| unit.by_name.get(name).copied();
            let files = Some(&unit.files).filter(|_| !unit.has_broken_include)?;
            self.budget.admits(checker, program.definition).then_some(())?;
            let ids = Vec::from_iter(files.iter().map(|file| file.source.id()));
            let cached = root.cached(&format!("{ids:?}{defines}"), || {
                let mut steps = 0;
                let preprocessed =
                    preprocess(files, defines, dialect, &include, &mut steps).map(Arc::new);
                let bytes =
                    preprocessed.as_ref().map_or(0, |preprocessed| preprocessed.footprint());
                ((preprocessed, steps), bytes)
            });
            // A cached result counts against the budget too, so that an editor gives the same
            // diagnostics as a fresh check.
            let (preprocessed, steps) = &*cached;
            self.budget.spent += steps;
            self.bytes_kept +=
                preprocessed.as_ref().map_or(0, |preprocessed| preprocessed.footprint());
            preprocessed.clone()
        });
        let preprocessed = preprocessed.clone();
        Some((unit, preprocessed))
    }

    fn read(&mut self, checker: &mut Checker<'_>, file: File<'_>) -> Option<Arc<Shader>> {
        let from_disk = || {
            let shader = Shader::read(file).map(Arc::new);
            let bytes = shader.as_ref().map_or(0, |shader| shader.footprint());
            (shader, bytes)
        };
        let read = || match &*file.cached("", from_disk) {
            Ok(shader) => {
                self.bytes_kept += shader.footprint();
                Some(Arc::clone(shader))
            }
            Err(_) if file.is_included() => None,
            Err(error) => {
                let message = format!("this shader was not checked: {error}");
                let code = code::UNREADABLE_FILE.as_warning();
                checker.sink.push(Diagnostic::new(code, file.span(), message));
                None
            }
        };
        self.files.entry(file.id()).or_insert_with(read).clone()
    }

    fn gather<'a>(
        &mut self,
        checker: &mut Checker<'a>,
        root: File<'a>,
        home: Home,
        include_mode: IncludeMode,
    ) -> Option<TranslationUnit> {
        let shader = self.read(checker, root)?;
        let (files, are_own) = (vec![Arc::clone(&shader)], vec![!root.is_included()]);
        let mut unit =
            TranslationUnit { files, are_own, is_whole: true, ..TranslationUnit::default() };
        // Each entry is a file that is being expanded, and the number of its includes done so far.
        let mut open = vec![(root, shader, 0)];
        while let Some((file, shader, done)) = open.last_mut() {
            let (file, shader) = (*file, Arc::clone(shader));
            let Some(include) = shader.includes.get(std::mem::replace(done, *done + 1)) else {
                open.pop();
                continue;
            };
            let is_certain = match include_mode {
                IncludeMode::Always => include.is_seen_by_ogre,
                _ => !include.is_conditional && !is_compiler_header(include, include_mode),
            };
            let mut report = |checker: &mut Checker<'_>, diagnostic: Option<Diagnostic>| {
                let is_own = !file.is_included() && !checker.is_allowed_missing(&include.name);
                if let Some(diagnostic) = diagnostic.filter(|_| is_certain && is_own)
                    && self.reported.insert((file.id(), include.span.start))
                {
                    checker.sink.push(diagnostic);
                }
            };
            if include_mode == IncludeMode::Never {
                report(checker, Some(never_pasted(checker, include)));
                unit.has_broken_include |= is_certain;
                continue;
            }
            let Some(found) = checker.compiled.catalogue.find(&include.name, home) else {
                let of_engine = || {
                    let header = engine_header(&include.name, checker.options.dialect);
                    let share =
                        |EngineHeader { stand_in, is_faithful }| (Arc::new(stand_in), is_faithful);
                    (header.map(share), 0)
                };
                match Option::clone(&root.cached(&include.name, of_engine)) {
                    Some((stand_in, is_faithful)) => {
                        unit.add(include, stand_in, false);
                        unit.lacks_engine_header = true;
                        unit.is_whole &= is_faithful;
                    }
                    None => {
                        unit.is_whole = false;
                        unit.has_broken_include |= is_certain;
                        let fault = missing(checker, include);
                        report(checker, Some(fault));
                    }
                }
                continue;
            };
            let what = || resource_phrase(ResourceKind::Shader, &include.name);
            let boundary = checker.boundary_hiding(home, found.file);
            report(checker, boundary.map(|boundary| boundary.describe(&what(), &include.span)));
            report(checker, found.portability(&include.name, &include.span));
            if open.iter().any(|(outer, ..)| outer.id() == found.file.id()) {
                report(checker, (include_mode == IncludeMode::Always).then(|| cycle(include)));
                unit.has_broken_include = true;
            } else if !unit.by_name.contains_key(&include.name) {
                match self.read(checker, found.file).filter(|_| unit.files.len() < MAX_FILES) {
                    Some(included) => {
                        unit.add(include, Arc::clone(&included), !found.file.is_included());
                        open.push((found.file, included, 0));
                    }
                    None => (unit.is_whole, unit.has_broken_include) = (false, true),
                }
            }
        }
        Some(unit)
    }
}

impl TranslationUnit {
    fn add(&mut self, include: &Include, shader: Arc<Shader>, is_own: bool) {
        if let Entry::Vacant(entry) = self.by_name.entry(include.name.clone()) {
            entry.insert(self.files.len());
            self.files.push(shader);
            self.are_own.push(is_own);
        }
    }
}

/// Returns whether the include names a header that comes with the compiler. Metal's headers are
/// written in angle brackets, and either have no extension or are in `simd/`.
fn is_compiler_header(include: &Include, include_mode: IncludeMode) -> bool {
    let name = &include.name;
    include_mode == IncludeMode::ByCompiler && (!name.contains('.') || name.starts_with("simd/"))
}

fn missing(checker: &mut Checker<'_>, Include { name, span, .. }: &Include) -> Diagnostic {
    let message = format!("cannot find the included file {}", Quoted(name));
    Diagnostic::new(code::MISSING_FILE, span.clone(), message)
        .with_advice(checker.advice.on_missing(ResourceKind::Shader, name))
}

fn never_pasted(checker: &Checker<'_>, Include { name, span, .. }: &Include) -> Diagnostic {
    let engine = checker.options.dialect.engine();
    let message = format!(
        "{engine} does not look for {}, or for any other file that a GLSL shader includes",
        Quoted(name)
    );
    let help = match checker.options.dialect.can_enable_includes() {
        true => "write `enable_include_header true` in the program",
        false => "paste its text here, or use `attach` in the program",
    };
    Diagnostic::new(code::MISSING_FILE, span.clone(), message).with_help(help)
}

fn cycle(Include { name, span, .. }: &Include) -> Diagnostic {
    let message = format!("{} includes itself through this line, and OGRE crashes", Quoted(name));
    Diagnostic::new(code::IMPORT_CYCLE, span.clone(), message).with_help(
        "remove the line; an include guard does not help, because OGRE expands includes before it \
         evaluates conditions",
    )
}
