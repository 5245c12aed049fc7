//! What a baseline knows a diagnostic by: nothing that moving or reformatting a line changes.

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

/// Longer lines are told apart by their start and their count.
const LONGEST_TEXT: usize = 200;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fingerprint {
    /// From the baseline's folder, with `/` between folders.
    pub(super) file: String,
    /// The name of the top-level object, or nothing.
    pub(super) definition: String,
    pub(super) code: String,
    /// The words of the statement. For a user of a name, that name.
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

    /// A faulty value is known by the `set` that gave it.
    pub(super) fn of(&mut self, diagnostic: &Diagnostic) -> Fingerprint {
        self.at(diagnostic.cause().unwrap_or(diagnostic.span()), diagnostic)
    }

    /// Whether [`Self::of_users`] has any.
    pub(super) fn has_users(&self, diagnostic: &Diagnostic) -> bool {
        !diagnostic.users().is_empty() || !self.heirs(diagnostic).is_empty()
    }

    /// The definitions that inherit an error.
    fn heirs(&self, diagnostic: &Diagnostic) -> Vec<Span> {
        if !diagnostic.is_error() || !diagnostic.users().is_empty() || diagnostic.cause().is_some()
        {
            return Vec::new();
        }
        self.lineage.get_or_init(|| Lineage::new(&self.compiler.resolve())).heirs(diagnostic.span())
    }

    /// One for each definition or mesh that runs into the fault, with the name at fault as its
    /// text. For an error that is inherited, the text is the statement's.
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
        let source = Some(span.source()).filter(|it| has_script_extension(it.name()))?;
        let parse = || self.compiler.parse(source.clone());
        let script = self.scripts.entry(source.id()).or_insert_with(parse);
        let tree = script.syntax().storage();
        let header = tree.header(&tree.statements[tree.statement_at(span.start)? as usize]);
        let outermost = script.objects_at(span.start).last();
        let name = outermost.map(|it| own_name(it).map_or(it.class(), |(name, _)| name));
        let words = header.iter().flat_map(|it| it.lexeme(source.text()).split_whitespace());
        Some((shortened(name.into_iter()), shortened(words)))
    }
}

fn shortened<'w>(words: impl Iterator<Item = &'w str>) -> String {
    words.flat_map(|word| " ".chars().chain(word.chars())).skip(1).take(LONGEST_TEXT).collect()
}
