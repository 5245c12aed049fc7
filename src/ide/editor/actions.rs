//! The queries that change text: fixes, renaming and formatting.

use std::path::PathBuf;

use imara_diff::{Hunk, InternedInput};

use super::document::Document;
use crate::base::source::Label;
use crate::compiler::loader::has_script_extension;
use crate::compiler::model::ResourceKind;
use crate::compiler::syntax::Grammar;
use crate::edit::save::changed_lines;
use crate::edit::{Fixes, NameKind, Plan};
use crate::formats::mesh;
use crate::names::Kind;
use crate::project::Role;
use crate::{Diagnostic, Source, Span};

/// New text for a span.
pub(crate) type TextChange = (Span, String);

/// Returns small edits that turn `old` into `new`, so that an editor can keep its cursors and
/// marks.
fn changes(old: &Source, new: &str) -> Vec<TextChange> {
    let starts = |text: &str| {
        let ends = text.match_indices('\n').map(|(at, _)| at + 1);
        Vec::from_iter([0].into_iter().chain(ends).chain([text.len()]))
    };
    let (old_starts, new_starts) = (starts(old.text()), starts(new));
    let changed = changed_lines(&InternedInput::new(old.text().as_bytes(), new.as_bytes()));
    let edits = changed.into_iter().filter_map(|Hunk { before, after }| {
        let span = old.span(old_starts[before.start as usize]..old_starts[before.end as usize])?;
        let text = &new[new_starts[after.start as usize]..new_starts[after.end as usize]];
        Some(without_common_ends(&span, text))
    });
    edits.collect()
}

/// Shrinks a replacement by removing the start and end that the old and new text share. Whole words
/// are compared, so that neither a name nor a CRLF is split.
fn without_common_ends(span: &Span, new: &str) -> TextChange {
    let words = |text| Vec::from_iter(str::split_inclusive(text, [' ', '\t', '\n']));
    let common = |pairs: &mut dyn Iterator<Item = (&&str, &&str)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len()).sum()
    };
    let start = common(&mut words(span.text()).iter().zip(&words(new)));
    let (old, new) = (&span.text()[start..], &new[start..]);
    let end = common(&mut words(old).iter().rev().zip(words(new).iter().rev()));
    (span.part(start, old.len() - end), new[..new.len() - end].to_owned())
}

impl<'a> Document<'a> {
    /// Returns the diagnostics that touch a range of the text.
    pub(crate) fn diagnostics_in(&self, start: u32, end: u32) -> Vec<&'a Diagnostic> {
        let touches = |span: &Span| span.start <= end && start <= span.end && self.has(span);
        self.analysis.diagnostics().filter(|diagnostic| touches(diagnostic.span())).collect()
    }

    /// Returns the edits of all the safe fixes in this file, verified in the same way as for
    /// `check --fix`.
    pub(crate) fn fix_all(&self) -> Vec<TextChange> {
        self.changes_of(
            &self.analysis.project.fix_where(Fixes::Safe, |diagnostic| self.has(diagnostic.span())),
        )
    }

    fn changes_of(&self, plan: &Plan) -> Vec<TextChange> {
        let encoding = self.analysis.compiler().options.encoding;
        let each = plan.files().iter().flat_map(|file| {
            let label = Label::new(file.name(), file.path().map(PathBuf::from));
            let old = Source::of_bytes(label, file.before().unwrap_or_default().into(), encoding);
            changes(&old, Source::decode("", file.after(), encoding).text())
        });
        each.collect()
    }

    /// Returns the span and text of the name at `offset`, if it can be renamed.
    pub(crate) fn renamable(&self, offset: u32) -> Option<(&'a Span, &'a str)> {
        let is_renamable = |kind| match kind {
            Kind::Resource(kind) => kind == ResourceKind::Texture || !kind.is_file(),
            _ => true,
        };
        let name = self.name_at(offset).filter(|name| is_renamable(name.kind))?;
        Some((name.span(), &name.name))
    }

    pub(crate) fn rename(&self, offset: u32, new: &str) -> Result<Vec<TextChange>, String> {
        let name = self.renamable(offset).and(self.name_at(offset));
        let name = name.ok_or("there is no name here that can be renamed")?;
        if name.name.contains('*') {
            return Err("a `*` in a name would be read as a wildcard".to_owned());
        }
        let plan = self.analysis.project.rename(NameKind(name.kind), &name.name, new);
        let plan = plan.map_err(|refusal| refusal.to_string())?;
        if let Some(refusal) = plan.diagnostics().iter().find(|diagnostic| diagnostic.is_error()) {
            return Err(refusal.message().to_owned());
        }
        let is_binary = |name| mesh::is_mesh(name) && !mesh::is_xml(name);
        if let Some(mesh) = plan.files().iter().map(|file| file.name()).find(|name| is_binary(name))
        {
            return Err(format!(
                "{mesh} also uses this name, and an editor cannot change a mesh: use `ogre-script \
                 rename {} OLD NEW --in-place`",
                name.kind
            ));
        }
        Ok(self.changes_of(&plan))
    }

    /// Returns the edits that format the file. Returns `None` if the file is not one of the
    /// project's own scripts, or has a mistake that prevents formatting.
    pub(crate) fn format(&self) -> Option<Vec<TextChange>> {
        let (source, compiler) = (self.source(), self.analysis.compiler());
        // An overlay can include a file of any name, which is then read line by line.
        let reads_lines = Grammar::of("a.overlay", compiler.dialect()).reads_lines();
        let is_known = has_script_extension(source.name()) || !(reads_lines || self.file.is_json());
        (is_known && self.analysis.project.role(self.file) == Role::Own).then_some(())?;
        let tidy = compiler.format(source.name(), source.bytes()).ok()?;
        Some(changes(source, Source::decode("", &tidy, compiler.options.encoding).text()))
    }
}
