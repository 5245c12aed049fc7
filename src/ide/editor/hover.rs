//! Hover text for the word at a cursor, in Markdown.

use super::cursor::Cursor;
use super::document::Document;
use super::markdown::{code, script};
use super::rows::rows;
use crate::Span;
use crate::base::diagnostic::printable;
use crate::compiler::ast::own_name;
use crate::compiler::dictionary::ValueType;
use crate::compiler::loader::File;
use crate::compiler::resolve::Property;
use crate::emit::export::picture;
use crate::formats::image::METADATA_SIZE;
use crate::inspect::compare::joined;
use crate::inspect::explain::Explanation;
use crate::names::{Kind, Occurrence, Role};

const MAX_LINES: usize = 60;

fn location(span: &Span) -> String {
    code(&format!("{}:{}", span.source().name(), span.line()))
}

fn list(items: impl Iterator<Item = String>) -> String {
    first_lines(items.map(|item| format!("- {item}")))
}

fn first_lines(mut lines: impl Iterator<Item = String>) -> String {
    let mut shown = Vec::from_iter(lines.by_ref().take(MAX_LINES));
    shown.extend(lines.next().map(|_| "...".to_owned()));
    shown.join("\n")
}

fn inherited(line: Property<'_>) -> String {
    let base = line.written.enclosing().last().and_then(own_name).map_or("", |(name, _)| name);
    format!("{}, from {} at {}", code(&joined(line.words())), code(base), location(&line.span()))
}

fn about_file(file: File<'_>) -> String {
    let path = file.path().map(|path| crate::base::paths::plain_path(&path));
    let mut facts = Vec::new();
    if let Ok((bytes, Ok(start))) =
        file.stream(|stream| (stream.left(), stream.up_to(METADATA_SIZE)))
    {
        let size = picture::size(&file.entry.path, &start);
        facts.extend(size.map(|(width, height)| format!("{width} × {height} pixels")));
        facts.push(format!("{bytes} bytes"));
    }
    let name = path.as_ref().map_or(file.name(), |path| path.to_string_lossy());
    format!("{}\n\n{}", code(&name), facts.join(", "))
}

impl<'a> Document<'a> {
    pub(crate) fn hover(&self, offset: u32) -> Option<(Span, String)> {
        if self.file.is_json() {
            let Some(name) = self.name_at(offset) else { return self.about_json(offset) };
            return Some((name.span().clone(), self.about_name(name)?));
        }
        let cursor = Cursor::at(&self.script, offset).filter(|cursor| !cursor.word.is_empty())?;
        let word = self.source().between(cursor.word.start, cursor.word.end);
        let text = match (self.name_at(offset), self.uniform_at(offset)) {
            (Some(name), _) => return Some((name.span().clone(), self.about_name(name)?)),
            (_, Some((_, declaration))) => {
                let start = declaration.source().text()[..declaration.range().start].rfind('\n');
                let start = start.map_or(0, |at| at as u32 + 1);
                let line = declaration.source().between(start, declaration.end).to_end_of_line();
                format!("{}\n\nDeclared at {}.", code(line.text().trim()), location(&declaration))
            }
            _ => self.about_header(&word).or_else(|| self.about_property(&cursor, &word))?,
        };
        Some((word, text))
    }

    fn about_name(&self, name: &'a Occurrence) -> Option<String> {
        if name.kind == Kind::Variable {
            return self.about_variable(name);
        }
        if let Some(file) = self.file_of(name) {
            return Some(about_file(file));
        }
        let (analysis, dialect) = (self.analysis, self.dialect());
        if let Kind::Resource(kind) = name.kind
            && let Some(definition) = analysis.checked().registry.referred_to(kind, &name.name)
            && definition.name() == name.name
        {
            let explained =
                Explanation::of(definition, analysis.resolved(), analysis.index(), dialect);
            return Some(script(&first_lines(explained.to_string().lines().map(String::from))));
        }
        // An abstract object is not compiled, so it is shown as it is written.
        let defined = self.definitions_of(name).into_iter().next()?;
        if analysis.checked().is_json(defined.source()) {
            return Some(format!(
                "A datablock of the application's own type, at {}.",
                location(&defined)
            ));
        }
        let home = analysis.compiler().parse(defined.source().clone());
        let text = home.objects_at(defined.start).next()?.span().text().replace('\t', "    ");
        let lines = first_lines(text.lines().map(|line| printable(line).into_owned()));
        Some(format!("{}\n\nAt {}.", script(&lines), location(&defined)))
    }

    fn about_variable(&self, name: &'a Occurrence) -> Option<String> {
        let values =
            if name.role == Role::Definition { Vec::new() } else { self.values_of(name.span()) };
        let mut lines = Vec::from_iter(values.iter().map(|value| match &value.set {
            Some(set) => format!("{}, set at {}", code(&value.text), location(set)),
            None => format!("{}, which is preset", code(&value.text)),
        }));
        if lines.is_empty() {
            lines.extend(self.definitions_of(name).iter().map(|set| {
                let value = set.at_end().to_end_of_line();
                format!("{}, set at {}", code(value.text().trim()), location(set))
            }));
        }
        let title = code(&format!("${}", name.name));
        (!lines.is_empty()).then(|| format!("{title} is\n\n{}", list(lines.into_iter())))
    }

    fn about_header(&self, word: &Span) -> Option<String> {
        let block = self.script.objects_at(word.start).next();
        let lines = self.inherited_by(block.filter(|block| block.header_span().contains(word))?);
        (!lines.is_empty())
            .then(|| format!("Inherits\n\n{}", list(lines.into_iter().map(inherited))))
    }

    fn about_property(&self, cursor: &Cursor<'_>, word: &Span) -> Option<String> {
        let keyword = cursor.before.first().copied().unwrap_or(word.text());
        let row =
            rows(&cursor.blocks, self.dialect()).into_iter().find(|row| row.name == keyword)?;
        let form = script(&format!("{keyword} {}", ValueType(row.shape)));
        let mut paragraphs = vec![form, row.description.to_owned()];
        paragraphs
            .extend((!row.default.is_empty()).then(|| format!("Default: {}", code(&row.default))));
        paragraphs.extend(row.deprecation.map(|advice| format!("Deprecated: {advice}.")));
        let mut earlier = self.inherited_by(*cursor.blocks.first()?);
        earlier.retain(|line| line.name() == keyword);
        if !earlier.is_empty() {
            paragraphs.push(if row.is_repeated { "Adds to" } else { "Overrides" }.to_owned());
            paragraphs.push(list(earlier.into_iter().rev().map(inherited)));
        }
        Some(paragraphs.join("\n\n"))
    }
}
