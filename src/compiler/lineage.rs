//! The graph of inheritance between top-level objects.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::base::diagnostic::code::{self, Code};
use crate::base::source::Label;
use crate::compiler::ast::Script;
use crate::compiler::ast::own_name;
use crate::compiler::resolve::Resolved;
use crate::{Diagnostic, Span};

/// The codes with which a missing base is reported.
pub(crate) const MISSING_BASE_CODES: [Code; 3] =
    [code::BASE_NOT_FOUND, code::IMPORT_NOT_FOUND, code::IMPORT_TARGET_NOT_FOUND];

/// Records which top-level objects may inherit from which, identifying each object by a number.
///
/// The graph is conservative: the name of a base is taken to refer to every object with that name.
#[derive(Default)]
pub(crate) struct Lineage {
    /// For each file, the number of its first object, and the byte range of each of its objects.
    files: HashMap<Label, (usize, Vec<Range<u32>>)>,
    bases: Vec<Vec<SmolStr>>,
    by_name: HashMap<SmolStr, Vec<usize>>,
    /// The header and the name of each object.
    headers: Vec<(Span, Option<SmolStr>)>,
    /// For each name of a base, the objects that inherit from it.
    by_base: HashMap<SmolStr, Vec<usize>>,
}

#[cfg(any(feature = "export", feature = "project"))]
impl crate::Compilation {
    /// Parses the scripts and their imports again, because a compilation does not keep their trees.
    pub(crate) fn parse_again(&self) -> HashMap<&Label, Script> {
        let parser = crate::Compiler::builder().dialect(self.dialect()).build();
        let sources = super::compilation::ScriptRecord::with_imports(&self.scripts);
        let sources = sources.filter(|source| !self.is_json(source));
        let sources: HashMap<_, _> = sources.map(|source| (source.label(), source)).collect();
        sources.into_iter().map(|(label, source)| (label, parser.parse(source.clone()))).collect()
    }
}

impl Lineage {
    pub(crate) fn new(resolved: &Resolved) -> Self {
        Self::of(resolved.scripts())
    }

    pub(crate) fn of<'a>(scripts: impl IntoIterator<Item = &'a Script>) -> Self {
        let mut lineage = Self::default();
        for script in scripts {
            let objects =
                script.objects().map(|object| object.span().start..object.span().end).collect();
            lineage.files.insert(script.source().label().clone(), (lineage.bases.len(), objects));
            for object in script.objects() {
                if let Some((name, _)) = own_name(object) {
                    lineage.by_name.entry(name.into()).or_default().push(lineage.bases.len());
                }
                let bases = object.descendants().flat_map(|descendant| descendant.bases());
                let bases = Vec::from_iter(bases.map(|base| SmolStr::new(base.text())));
                for base in &bases {
                    lineage.by_base.entry(base.clone()).or_default().push(lineage.bases.len());
                }
                lineage.bases.push(bases);
                let name = own_name(object).map(|(name, _)| name.into());
                lineage.headers.push((object.header_span(), name));
            }
        }
        lineage
    }

    /// Returns the object in which `span` starts. For a span outside any object, it returns the
    /// next object in the file, or else the last.
    pub(crate) fn object_at(&self, span: &Span) -> Option<usize> {
        let (first, objects) = self.files.get(span.source().label())?;
        let index = objects.partition_point(|object| object.end <= span.start);
        Some(first + index.min(objects.len().checked_sub(1)?))
    }

    /// Returns the object in which `span` starts, or `None` if it starts outside any object.
    pub(crate) fn object_around(&self, span: &Span) -> Option<usize> {
        let (first, objects) = self.files.get(span.source().label())?;
        self.object_at(span).filter(|object| objects[object - first].contains(&span.start))
    }

    /// Returns the object in which `span` starts. A span outside any object, such as an import,
    /// affects all the objects in its file.
    #[cfg(feature = "export")]
    pub(crate) fn objects_touched_by(&self, span: &Span) -> Range<usize> {
        let Some((first, objects)) = self.files.get(span.source().label()) else { return 0..0 };
        match self.object_around(span) {
            Some(object) => object..object + 1,
            None => *first..first + objects.len(),
        }
    }

    /// Returns the headers of the objects that inherit, directly or indirectly, from the object
    /// that contains `span`.
    #[cfg_attr(not(feature = "project"), expect(dead_code))]
    pub(crate) fn heirs(&self, span: &Span) -> Vec<Span> {
        let own = self.object_at(span).filter(|&object| self.headers[object].0.start <= span.start);
        let heirs = self.descendants(own).into_iter().filter(|&heir| Some(heir) != own);
        heirs.map(|heir| self.headers[heir].0.clone()).collect()
    }

    /// Returns the objects that inherit, directly or indirectly, from any of `objects`.
    pub(crate) fn descendants(&self, objects: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut pending = Vec::from_iter(objects);
        let (mut found, mut descendants) = (HashSet::default(), Vec::new());
        while let Some(object) = pending.pop() {
            let direct = self.headers[object].1.as_ref().and_then(|name| self.by_base.get(name));
            for &heir in direct.into_iter().flatten() {
                if heir != object && found.insert(heir) {
                    pending.push(heir);
                    descendants.push(heir);
                }
            }
        }
        descendants
    }

    /// Returns the objects with a direct or indirect base that the compilation did not find.
    pub(crate) fn with_missing_bases(&self, diagnostics: &[Diagnostic]) -> HashSet<usize> {
        // If a failed import might have provided a base, the base is reported in that import's
        // diagnostic.
        let faults = diagnostics.iter().filter(|fault| fault.is_among(&MISSING_BASE_CODES));
        let bases = faults.flat_map(|fault| match fault.is_among(&[code::BASE_NOT_FOUND]) {
            true => vec![fault.span()],
            false => fault.related().iter().map(|related| related.span()).collect(),
        });
        let reported = bases.filter_map(|base| self.object_around(base));
        // The number of diagnostics is limited, so some missing bases may not be reported.
        let undefined = self.by_base.iter().filter(|(name, _)| !self.by_name.contains_key(*name));
        let direct = Vec::from_iter(reported.chain(undefined.flat_map(|(_, heirs)| heirs.clone())));
        self.descendants(direct.iter().copied()).into_iter().chain(direct).collect()
    }

    /// Returns the objects at `places`, together with their direct and indirect bases.
    pub(crate) fn with_ancestors(&self, places: &[Span]) -> HashSet<usize> {
        let mut pending: Vec<_> = places.iter().filter_map(|span| self.object_at(span)).collect();
        let mut found = HashSet::default();
        while let Some(object) = pending.pop() {
            if found.insert(object) {
                let bases = self.bases[object].iter().filter_map(|name| self.by_name.get(name));
                pending.extend(bases.flatten());
            }
        }
        found
    }
}
