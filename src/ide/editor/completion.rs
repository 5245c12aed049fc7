//! Completion of the word at a cursor.

use std::borrow::Cow;

use super::cursor::Cursor;
use super::document::Document;
use super::rows::{Row, belongs_in, is_in_compositor, rows, types};
use super::uniforms::program_of;
use crate::Span;
use crate::base::class::{Class, ProgramSlot};
use crate::base::sorting::IndirectSort;
use crate::compiler::ast::Script;
use crate::compiler::ast::own_name;
use crate::compiler::dictionary::ValueType;
use crate::compiler::dictionary::shape::Shape;
use crate::compiler::loader::Asset;
use crate::compiler::model::{Definition, ResourceKind};
use crate::compiler::syntax::{TokenKind, quoted};
use crate::names::kind_of;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CompletionKind {
    Property,
    Class,
    Keyword,
    Value,
    Variable,
    Definition,
    File,
}

pub(crate) struct Completion {
    pub(crate) label: String,
    /// The text to insert, which is the label with any quotation marks that it needs.
    pub(crate) text: String,
    pub(crate) kind: CompletionKind,
    pub(crate) detail: String,
    pub(crate) description: &'static str,
    pub(crate) is_deprecated: bool,
}

fn completions_of<'a>(
    kind: CompletionKind,
    labels: impl IntoIterator<Item = &'a str>,
) -> Vec<Completion> {
    let complete = |label: &str| Completion {
        label: label.to_owned(),
        text: label.to_owned(),
        kind,
        detail: String::new(),
        description: "",
        is_deprecated: false,
    };
    labels.into_iter().map(complete).collect()
}

fn completion_of_row(row: Row) -> Completion {
    Completion {
        label: row.name.to_owned(),
        text: row.name.to_owned(),
        kind: CompletionKind::Property,
        detail: ValueType(row.shape).to_string(),
        description: row.description,
        is_deprecated: row.deprecation.is_some(),
    }
}

/// Returns the name and class of each top-level object that has a name.
fn named_objects(script: &Script) -> impl Iterator<Item = (&str, Class)> {
    script.objects().filter_map(|object| Some((own_name(object)?.0, object.class_id())))
}

impl Document<'_> {
    /// Returns the span of the word at the cursor, and the completions that could replace it.
    pub(crate) fn completions(&self, offset: u32) -> Option<(Span, Vec<Completion>)> {
        let cursor = Cursor::at(&self.script, offset).filter(|_| !self.file.is_json())?;
        let word = self.source().between(cursor.word.start, cursor.word.end);
        let words = cursor.before.strip_prefix(&["abstract"]).unwrap_or(&cursor.before);
        let mut all = match words {
            _ if word.text().starts_with('$') => self.variables(&word),
            [] => self.statements(&cursor),
            ["set"] => self.variables(&word),
            ["import", rest @ ..] => self.imports(rest.len(), &cursor),
            [class, rest @ ..] if self.starts_header(class, &cursor) => {
                self.header(Class::of(class), rest, &cursor)
            }
            [keyword, values @ ..] => self.values(keyword, values, &cursor),
        };
        all.indirect_sort_by(|a, b| (a.kind, &a.label).cmp(&(b.kind, &b.label)));
        all.dedup_by(|a, b| a.label == b.label);
        let names =
            all.iter_mut().filter(|completion| completion.kind >= CompletionKind::Definition);
        for name in names.filter(|_| !self.script.grammar().reads_lines()) {
            name.text = match quoted(&name.label) {
                Cow::Borrowed(plain) if word.text().starts_with('"') => format!("\"{plain}\""),
                text => text.into_owned(),
            };
        }
        Some((word, all))
    }

    /// Returns whether `word` starts a header here. A few words are a class in one context and a
    /// property in another.
    fn starts_header(&self, word: &str, cursor: &Cursor<'_>) -> bool {
        Class::meant_by(word, self.dialect()) != Class::Other
            && rows(&cursor.blocks, self.dialect()).iter().all(|row| row.name != word)
    }

    fn statements(&self, Cursor { blocks, before, .. }: &Cursor<'_>) -> Vec<Completion> {
        let (is_abstract, reads_lines) = (!before.is_empty(), self.script.grammar().reads_lines());
        let fits = |class: Class| match blocks.first().map(|block| block.class_id()) {
            Some(parent) if reads_lines => class == Class::OldElement && parent != Class::Font,
            None if reads_lines => {
                matches!(class, Class::Font | Class::Overlay | Class::OldElement)
            }
            _ if class == Class::OldElement || !class.dialects().contains(self.dialect()) => false,
            Some(parent) => belongs_in(class, parent, is_in_compositor(blocks), self.dialect()),
            None => is_abstract || class.is_definition(),
        };
        let classes = Class::WORDS.iter().copied().filter(|word| fits(Class::of(word)));
        let mut all = completions_of(CompletionKind::Class, classes);
        if blocks.is_empty() {
            let own = &self.analysis.compiler().options.extensions.kept_classes;
            all.extend(completions_of(CompletionKind::Class, own.iter().map(String::as_str)));
        }
        if !is_abstract {
            all.extend(rows(blocks, self.dialect()).into_iter().map(completion_of_row));
        }
        if !is_abstract && !reads_lines {
            let keywords =
                if blocks.is_empty() { &["set", "import", "abstract"][..] } else { &["set"] };
            all.extend(completions_of(CompletionKind::Keyword, keywords.iter().copied()));
        }
        all
    }

    /// Returns the variables that are set or used in the visible scripts. Uses count too, since an
    /// heir sets the variables that its base uses.
    fn variables(&self, typed: &Span) -> Vec<Completion> {
        let mut all = Vec::new();
        for script in self.visible_scripts() {
            let tree = script.syntax().storage();
            let tokens = tree.tokens.iter().filter(|token| token.kind == TokenKind::Variable);
            let others = tokens.filter(|token| tree.span(&[**token]) != *typed);
            let names = foldhash::HashSet::from_iter(others.map(|token| tree.text(token)));
            all.extend(completions_of(CompletionKind::Variable, names));
        }
        all.extend(completions_of(
            CompletionKind::Variable,
            self.analysis.compiler().presets.keys().map(String::as_str),
        ));
        all
    }

    fn imports(&self, position: usize, cursor: &Cursor<'_>) -> Vec<Completion> {
        match position {
            0 => {
                let file =
                    cursor.after.get(1).and_then(|name| self.find_file(name)?.read_for_advice());
                let named = file.map(|source| self.analysis.compiler().parse(source));
                let others = || self.analysis.resolved().scripts();
                let scripts = named.as_ref().map_or_else(others, |script| vec![script]);
                let scripts =
                    scripts.into_iter().filter(|script| !self.has(&script.source().between(0, 0)));
                let names = scripts.flat_map(named_objects).map(|(name, _)| name);
                completions_of(CompletionKind::Keyword, ["*"])
                    .into_iter()
                    .chain(completions_of(CompletionKind::Definition, names))
                    .collect()
            }
            1 => completions_of(CompletionKind::Keyword, ["from"]),
            2 => self.names(ResourceKind::Script),
            _ => Vec::new(),
        }
    }

    /// Returns the completions in a header. `words` are the words between the class and the cursor.
    fn header(&self, class: Class, words: &[&str], cursor: &Cursor<'_>) -> Vec<Completion> {
        if words.contains(&":") {
            let is_alike = |other: Class| {
                other == class || (class.is_definition() && kind_of(other) == kind_of(class))
            };
            let objects = self.visible_scripts().flat_map(named_objects);
            let bases = objects.filter(|&(name, other)| is_alike(other) && name != words[0]);
            return completions_of(CompletionKind::Definition, bases.map(|(name, _)| name));
        }
        let Class::ProgramRef(slot) = class else {
            let types = types(class, words.len(), is_in_compositor(&cursor.blocks), self.dialect());
            return completions_of(CompletionKind::Value, types);
        };
        let programs = self.analysis.checked().registry.definitions.iter();
        let fitting = programs.filter(|definition| match definition {
            Definition::Program(program) => {
                let stage = Class::ProgramRef(ProgramSlot::from(program.program_type));
                words.is_empty() && Class::ProgramRef(slot).word().ends_with(stage.word())
            }
            _ => false,
        });
        completions_of(CompletionKind::Definition, fitting.map(Definition::name))
    }

    fn values(&self, keyword: &str, values: &[&str], cursor: &Cursor<'_>) -> Vec<Completion> {
        if let Some(program) = program_of(keyword, &cursor.blocks).filter(|_| values.is_empty()) {
            return completions_of(
                CompletionKind::Variable,
                self.uniforms(program).iter().map(Span::text),
            );
        }
        let rows = rows(&cursor.blocks, self.dialect());
        let Some(row) = rows.iter().find(|row| row.name == keyword) else { return Vec::new() };
        let mut all = Vec::new();
        for next in row.shape.expected_after(values) {
            all.extend(completions_of(CompletionKind::Value, next.words()));
            if let (Shape::Text(role), Some(kind)) = (next, row.names) {
                all.extend(self.names(kind).into_iter().filter(|_| role != "alias"));
            }
        }
        all
    }

    fn names(&self, kind: ResourceKind) -> Vec<Completion> {
        let checked = self.analysis.checked();
        let asset = match kind {
            ResourceKind::Texture => Asset::Image,
            ResourceKind::Shader => Asset::Shader,
            ResourceKind::FontFile => Asset::Font,
            ResourceKind::Script => {
                let others = checked
                    .catalogue()
                    .scripts()
                    .filter(|file| !file.is_json() && !self.has(&file.span()));
                return completions_of(
                    CompletionKind::File,
                    others.map(|file| file.entry.file_name()),
                );
            }
            _ => {
                let all = checked
                    .registry
                    .definitions
                    .iter()
                    .filter(|definition| definition.kind().as_referred_to() == kind);
                let kept = checked.from_json.kept.iter().filter(|(kept, _)| kept.is_datablock);
                let in_json = kept.map(|(kept, _)| &*kept.name);
                let in_json = in_json.filter(|_| kind == ResourceKind::Material);
                return completions_of(
                    CompletionKind::Definition,
                    all.map(Definition::name).chain(in_json),
                );
            }
        };
        let entries = checked.catalogue().files().map(|file| file.entry);
        let fitting =
            entries.filter(|entry| Asset::of(&entry.path) == Some(asset) && entry.is_in_location());
        completions_of(CompletionKind::File, fitting.map(|entry| entry.file_name()))
    }
}
