//! The cases in which OGRE's preprocessor fails, or reads GLSL differently from a driver.

use std::sync::Arc;

use foldhash::HashSet;

use super::file::Shader;
use super::tokens::Token;
use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Flaw {
    /// `#endif//A` or `#if(A)`
    GluedDirective,
    /// `/* A */ #endif`
    DirectiveAfterComment,
    /// `defined A` or `defined (A)`
    BareDefined,
    /// A string that runs past its line.
    OpenQuote,
    /// `MACRO (a)`
    SpacedCall,
    /// `a ## b`
    SpacedPaste,
    /// `MACRO()` or `MACRO(a, )`
    EmptyArgument,
    /// A directive after some of a macro's arguments.
    DirectiveInArguments,
    /// A directive before all of a macro's arguments.
    DirectiveBeforeArguments,
    /// A branch that is taken although an earlier one was.
    SecondBranch,
    /// An include that OGRE does not expand.
    UnpastedInclude,
    /// A `#version` after other code, or after an include.
    LateVersion,
    TooManyArguments,
    UnfinishedCall,
    BadCondition,
    /// A directive without the name that it needs.
    MissingName,
    UnclosedConditional,
    UnopenedConditional,
    DeepConditional,
}

impl Flaw {
    /// Returns whether the shader is certain to fail. The other flaws only change the text that the
    /// driver gets.
    pub(crate) fn is_fatal(self) -> bool {
        use Flaw::*;
        !(self.hides_directives()
            || matches!(self, SpacedCall | SpacedPaste | DirectiveBeforeArguments | SecondBranch))
    }

    fn hides_directives(self) -> bool {
        matches!(self, Self::GluedDirective | Self::DirectiveAfterComment | Self::OpenQuote)
    }
}

pub(super) struct Flaws<'a> {
    files: &'a [Arc<Shader>],
    found: Vec<(Flaw, Span)>,
    seen: HashSet<(Flaw, u16, u32)>,
    pub(super) is_fatal: bool,
}

impl<'a> Flaws<'a> {
    pub(super) fn new(files: &'a [Arc<Shader>]) -> Self {
        Self { files, found: Vec::new(), seen: HashSet::default(), is_fatal: false }
    }

    /// Records a flaw in the text from `first` to `last`. A token that comes from OGRE or from the
    /// script has no location, so the start of the shader is used instead.
    pub(super) fn note(&mut self, flaw: Flaw, first: &Token, last: &Token) {
        self.is_fatal |= flaw.is_fatal();
        let (file, start) = first.file.map_or((0, 0), |file| (file, first.offset));
        if self.seen.insert((flaw, file, start)) {
            let source = &self.files[usize::from(file)].source;
            let is_together = first.file.is_some() && last.file == first.file;
            let whole = source.span(start as usize..last.end() as usize).filter(|_| is_together);
            self.found.push((flaw, whole.unwrap_or_else(|| source.between(start, start))));
        }
    }

    /// Returns the flaws. Unbalanced conditionals are left out if a directive that OGRE missed can
    /// explain them.
    pub(super) fn into_causes(mut self) -> Vec<(Flaw, Span)> {
        if self.found.iter().any(|(flaw, _)| flaw.hides_directives()) {
            self.found.retain(|(flaw, _)| {
                !matches!(flaw, Flaw::UnclosedConditional | Flaw::UnopenedConditional)
            });
        }
        self.found
    }
}
