//! Queries on the names in `param_named` lines, which refer to a shader's uniforms.

use foldhash::HashMap;

use super::document::Document;
use crate::Span;
use crate::base::class::Class;
use crate::check;
use crate::compiler::ast::{Atom, Object, Script};

/// Returns the name of the program, if a line with this keyword names one of its uniforms. `blocks`
/// are the blocks around the line, innermost first.
pub(super) fn program_of<'a>(keyword: &str, blocks: &[Object<'a>]) -> Option<&'a str> {
    let names_uniform = matches!(keyword, "param_named" | "param_named_auto");
    match blocks.first().filter(|_| names_uniform)?.class_id() {
        Class::ProgramRef(_) => blocks[0].name(),
        Class::DefaultParams => blocks.get(1)?.name(),
        _ => None,
    }
}

/// Returns each use of a uniform, with the name of its program.
fn uses(script: &Script) -> impl Iterator<Item = (&str, Atom<'_>)> {
    let lines = script.objects().flat_map(Object::descendants).flat_map(Object::properties);
    lines.filter_map(|line| {
        let blocks = Vec::from_iter(line.enclosing().take(2));
        program_of(line.name().text(), &blocks).zip(line.plain_value(0))
    })
}

impl Document<'_> {
    pub(super) fn uniforms(&self, program: &str) -> Vec<Span> {
        check::uniforms_of(self.analysis.compiler(), self.analysis.checked(), program)
    }

    fn declaration(&self, program: &str, name: &str) -> Option<Span> {
        let name = name.split(['[', '.']).next()?;
        self.uniforms(program).into_iter().find(|uniform| uniform.text() == name)
    }

    /// Returns the span of the uniform's name at the cursor, and of its declaration in a shader.
    pub(super) fn uniform_at(&self, offset: u32) -> Option<(Span, Span)> {
        let (program, name) =
            uses(&self.script).find(|(_, name)| self.is_at(&name.span(), offset))?;
        Some((name.span(), self.declaration(program, name.text())?))
    }

    pub(super) fn uses_of_uniform(&self, declaration: &Span) -> Vec<Span> {
        let mut is_same_uniform = HashMap::default();
        let all = self.analysis.resolved().scripts().into_iter().flat_map(uses);
        let same = all.filter(|&(program, name)| {
            let look = || self.declaration(program, name.text()).as_ref() == Some(declaration);
            name.text().starts_with(declaration.text())
                && *is_same_uniform.entry((program, name.text())).or_insert_with(look)
        });
        same.map(|(_, name)| name.span()).collect()
    }
}
