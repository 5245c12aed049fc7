//! The queries that change text: fixes, renaming and formatting.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use similar::{DiffTag, TextDiff};

use super::document::Document;
use crate::asset::mesh;
use crate::index::Kind;
use crate::mend::{Fixes, NameKind, Revision};
use crate::model::ResourceKind;
use crate::source::Label;
use crate::{Diagnostic, Source, Span};

/// After this, a difference is given more coarsely.
const PATIENCE: Duration = Duration::from_secs(1);

/// New text for a span.
pub(crate) type TextChange = (Span, String);

/// The small edits that make `old` into `new`, so that an editor keeps its cursors and marks.
fn changes(old: &Source, new: &str) -> Vec<TextChange> {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old.text(), new);
    let starts = |lines: &mut dyn Iterator<Item = &str>| {
        let ends = lines.scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        });
        Vec::from_iter(std::iter::once(0).chain(ends))
    };
    let old_starts = starts(&mut diff.iter_old_slices());
    let new_starts = starts(&mut diff.iter_new_slices());
    let differences = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
    let edits = differences.filter_map(|op| {
        let (from, to) = (op.old_range(), op.new_range());
        let span = old.span(old_starts[from.start]..old_starts[from.end])?;
        Some(without_common_ends(&span, &new[new_starts[to.start]..new_starts[to.end]]))
    });
    edits.collect()
}

/// Whole words are compared, so that neither a name nor a CRLF is split.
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
    /// Those that touch a range of the text.
    pub(crate) fn diagnostics_in(&self, start: u32, end: u32) -> Vec<&'a Diagnostic> {
        let touches = |span: &Span| span.start <= end && start <= span.end && self.has(span);
        self.project.diagnostics().filter(|it| touches(it.span())).collect()
    }

    /// All the safe fixes of this file, proved as `check --fix` proves them.
    pub(crate) fn fix_all(&self) -> Vec<TextChange> {
        let compiler = &self.project.compiler;
        let mut only_here = compiler.revised(compiler.dialect(), &Default::default());
        let own = self.source().path().map(PathBuf::from);
        only_here.options.selection.only = Some(Arc::new(own.into_iter().collect()));
        only_here.options.levels = compiler.options.levels.clone();
        self.changes_of(&only_here.fix(Fixes::Safe))
    }

    fn changes_of(&self, revision: &Revision) -> Vec<TextChange> {
        let encoding = self.project.compiler.options.encoding;
        let each = revision.files().iter().flat_map(|file| {
            let label = Label::new(file.name(), file.path().map(PathBuf::from));
            let old = Source::of_bytes(label, file.before().into(), encoding);
            changes(&old, Source::decode("", file.after(), encoding).text())
        });
        each.collect()
    }

    /// The name that a rename would change.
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
            return Err("a `*` in a name would be taken for a wildcard".to_owned());
        }
        let revision = self.project.compiler.rename(NameKind(name.kind), &name.name, new);
        let revision = revision.map_err(|refusal| refusal.to_string())?;
        if let Some(refusal) = revision.diagnostics().iter().find(|it| it.is_error()) {
            return Err(refusal.message().to_owned());
        }
        let is_binary = |name| mesh::is_mesh(name) && !mesh::is_xml(name);
        if let Some(mesh) = revision.files().iter().map(|it| it.name()).find(|it| is_binary(it)) {
            return Err(format!(
                "{mesh} has this name too, and an editor cannot change a mesh: use \
                 `ogre-script rename {} OLD NEW --in-place`",
                name.kind
            ));
        }
        Ok(self.changes_of(&revision))
    }

    /// `None` if a mistake stands in the way, which has a diagnostic already.
    pub(crate) fn format(&self) -> Option<Vec<TextChange>> {
        let (source, compiler) = (self.source(), &self.project.compiler);
        let tidy = compiler.format(source.name(), source.bytes()).ok()?;
        Some(changes(source, Source::decode("", &tidy, compiler.options.encoding).text()))
    }
}
