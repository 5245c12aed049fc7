//! Identifies a diagnostic in a baseline, using only details that stay the same when a line is
//! moved or reformatted.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;

use crate::base::paths::relative_to;
use crate::base::source::SourceId;
use crate::base::source::encoding::without_byte_marks;
use crate::compiler::ast::Script;
use crate::compiler::ast::own_name;
use crate::compiler::lineage::Lineage;
use crate::compiler::loader::has_script_extension;
use crate::{Compiler, Diagnostic, Span};

/// The number of characters of a statement that are kept. Longer statements that start in the same
/// way share one entry, and are only counted.
const MAX_TEXT_LENGTH: usize = 200;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Fingerprint {
    /// The file's path relative to the baseline's folder, with `/` as the separator.
    pub(super) file: String,
    /// The name of the top-level object. It is empty if there is none.
    pub(super) definition: String,
    pub(super) code: String,
    /// The words of the statement. In the fingerprint for a user of a faulty name, it is that name.
    pub(super) text: String,
}

pub(super) struct Fingerprinter<'a> {
    compiler: &'a Compiler,
    folder: &'a Path,
    scripts: HashMap<SourceId, Script>,
    lineage: OnceCell<Lineage>,
}

impl<'a> Fingerprinter<'a> {
    pub(super) fn new(compiler: &'a Compiler, baseline: &'a Path) -> Self {
        let folder = baseline.parent().unwrap_or(baseline);
        Self { compiler, folder, scripts: HashMap::default(), lineage: OnceCell::new() }
    }

    pub(super) fn file(&self, path: &Path) -> String {
        relative_to(self.folder, path).to_string_lossy().into_owned()
    }

    /// Returns the fingerprint of a diagnostic. If the faulty value comes from a variable, this is
    /// the fingerprint of its `set` statement.
    pub(super) fn of(&mut self, diagnostic: &Diagnostic) -> Fingerprint {
        self.at(diagnostic.cause().unwrap_or(diagnostic.span()), diagnostic)
    }

    /// Returns whether [`Self::of_users`] would return any fingerprints.
    pub(super) fn has_users(&self, diagnostic: &Diagnostic) -> bool {
        !diagnostic.users().is_empty() || !self.heirs(diagnostic).is_empty()
    }

    /// Returns the headers of the definitions that inherit an error.
    fn heirs(&self, diagnostic: &Diagnostic) -> Vec<Span> {
        if !diagnostic.is_error() || !diagnostic.users().is_empty() || diagnostic.cause().is_some()
        {
            return Vec::new();
        }
        self.lineage.get_or_init(|| Lineage::new(&self.compiler.resolve())).heirs(diagnostic.span())
    }

    /// Returns a fingerprint for each definition or mesh that runs into the fault. Its text is the
    /// faulty name or, for an inherited error, the faulty statement.
    pub(super) fn of_users(&mut self, diagnostic: &Diagnostic) -> BTreeMap<Fingerprint, Span> {
        let (heirs, mut users) = (self.heirs(diagnostic), diagnostic.users().to_vec());
        if !heirs.is_empty() {
            let text = self.of(diagnostic).text;
            let places = heirs.into_iter().chain([diagnostic.span().clone()]);
            users.extend(places.map(|place| (place, text.as_str().into())));
        }
        let each = users.iter().map(|(user, name)| {
            let text = without_byte_marks(name).into_owned();
            (Fingerprint { text, ..self.at(user, diagnostic) }, user.clone())
        });
        each.collect()
    }

    pub(super) fn at(&mut self, span: &Span, diagnostic: &Diagnostic) -> Fingerprint {
        let source = span.source();
        let (definition, text) = self.statement(span).unwrap_or_else(|| {
            let first_quoted = diagnostic.first_quoted().unwrap_or_default();
            let text = if source.text().is_empty() { first_quoted } else { span.text() };
            (String::new(), shortened(text.split_whitespace()))
        });
        Fingerprint {
            file: source.path().map_or(source.name().to_owned(), |path| self.file(path)),
            definition: without_byte_marks(&definition).into_owned(),
            code: diagnostic.code().to_owned(),
            text: without_byte_marks(&text).into_owned(),
        }
    }

    fn statement(&mut self, span: &Span) -> Option<(String, String)> {
        let source = Some(span.source()).filter(|source| has_script_extension(source.name()))?;
        let parse = || self.compiler.parse(source.clone());
        let script = self.scripts.entry(source.id()).or_insert_with(parse);
        let tree = script.syntax().storage();
        let header = tree.header(&tree.statements[tree.statement_at(span.start)? as usize]);
        let outermost = script.objects_at(span.start).last();
        let name =
            outermost.map(|object| own_name(object).map_or(object.class(), |(name, _)| name));
        let words = header.iter().flat_map(|token| token.lexeme(source.text()).split_whitespace());
        Some((shortened(name.into_iter()), shortened(words)))
    }
}

fn shortened<'w>(words: impl Iterator<Item = &'w str>) -> String {
    words.flat_map(|word| " ".chars().chain(word.chars())).skip(1).take(MAX_TEXT_LENGTH).collect()
}
