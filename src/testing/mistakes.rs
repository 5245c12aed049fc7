//! Valid scripts with one mistake planted in them.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::definitions::valid_scripts;
use super::walk::descendants;
use crate::base::diagnostic::code::{self, Code};
use crate::compiler::model::Definition;
use crate::compiler::syntax::{self, Node, NodeKind};
use crate::{Dialect, Source};

/// A script with exactly one mistake.
///
/// ```
/// use ogre_script::{Compiler, Dialect, testing};
/// use proptest::prelude::*;
///
/// proptest!(ProptestConfig::with_cases(8), |(mistake in testing::mistakes(Dialect::V14))| {
///     let compiled = Compiler::default().compile_source(mistake.text());
///     let mut faults = compiled.diagnostics().iter();
///     let fault = faults.find(|fault| fault.code() == mistake.code()).unwrap();
///     prop_assert_eq!(fault.span().line(), mistake.line());
/// });
/// ```
#[derive(Clone)]
pub struct Mistake {
    source: Source,
    range: Range<usize>,
    code: Code,
    intact: Vec<Definition>,
}

impl Mistake {
    /// Returns the whole script.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// Returns the range of the bytes that were inserted into the valid script.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Returns the line of the mistake, counted from 1.
    pub fn line(&self) -> usize {
        self.source.span(self.range()).map_or(1, |span| span.line())
    }

    /// Returns the [code](crate::Diagnostic::code) that this library reports for the mistake.
    pub fn code(&self) -> &'static str {
        self.code.name
    }

    /// Returns the definitions that do not contain the mistake, as they were before it was
    /// inserted.
    pub fn intact(&self) -> &[Definition] {
        &self.intact
    }
}

impl std::fmt::Debug for Mistake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} on line {} of\n{}", self.code(), self.line(), self.text())
    }
}

#[derive(Clone, Copy, Debug)]
enum Place {
    BeforeDefinition,
    EndOfHeader,
    /// The first line of a block whose header starts with this text.
    Inside(&'static str),
}

const MISTAKES: &[(Code, Place, &str)] = &[
    (code::UNKNOWN_PROPERTY, Place::Inside(""), "no_such_property 1"),
    (code::INVALID_VALUE, Place::Inside("material"), "receive_shadows maybe"),
    (code::INVALID_VALUE, Place::Inside("texture_unit"), "tex_coord_set first"),
    (code::TOO_MANY_VALUES, Place::Inside("material"), "receive_shadows on on"),
    (code::UNDEFINED_VARIABLE, Place::Inside("material"), "receive_shadows $unset"),
    (code::MISPLACED_OBJECT, Place::Inside("material"), "texture_unit { }"),
    (code::MALFORMED_SET, Place::Inside(""), "set name 1"),
    (code::BASE_NOT_FOUND, Place::EndOfHeader, ": NoSuchBase "),
    (code::UNKNOWN_CLASS, Place::BeforeDefinition, "no_such_class Name { }"),
    (code::IMPORT_NOT_FOUND, Place::BeforeDefinition, "import * from missing.material"),
    (code::UNMATCHED_BRACE, Place::BeforeDefinition, "}"),
];

/// Generates scripts with every kind of definition, each valid except for one [`Mistake`]. The
/// mistake is in the syntax, an import, a base, a variable, a class, a property or a value.
pub fn mistakes(dialect: Dialect) -> impl Strategy<Value = Mistake> {
    (valid_scripts(dialect), select(MISTAKES), any::<Index>()).prop_filter_map(
        "the script has no place for the mistake",
        |((mut text, mut intact), (code, place, wrong), choice)| {
            let tree = syntax::parse(text.as_str());
            let sites: Vec<_> = (descendants(tree.root()).into_iter())
                .filter_map(|node| place.offset_in(node))
                .collect();
            let at = *sites.get(choice.index(sites.len().max(1)))?;
            let mut ranges = tree.root().children().map(|node| node.span().range());
            if let Some(victim) = ranges.find(|range| range.start < at && at < range.end) {
                intact.retain(|definition| {
                    definition.span().is_none_or(|span| !victim.contains(&span.range().start))
                });
            }
            let end = if matches!(place, Place::EndOfHeader) { "" } else { "\n" };
            text.insert_str(at, &[wrong, end].concat());
            Some(Mistake {
                source: text.as_str().into(),
                range: at..at + wrong.len(),
                code,
                intact,
            })
        },
    )
}

impl Place {
    fn offset_in(self, node: Node<'_>) -> Option<usize> {
        if node.kind() != NodeKind::Object {
            return None;
        }
        let span = node.span();
        let (start, brace) = (span.range().start, span.text().find("{\n")?);
        match self {
            Self::BeforeDefinition => (span.column() == 1).then_some(start),
            Self::EndOfHeader => Some(start + brace),
            Self::Inside(class) => span.text().starts_with(class).then_some(start + brace + 2),
        }
    }
}
