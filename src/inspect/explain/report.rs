//! The [`Explanation`] type, and how it is displayed.

use std::fmt;

use crate::Span;
use crate::base::diagnostic::{Quoted, printable};
use crate::compiler::model::ResourceKind;
use crate::names::Role;

/// The comment after a line that is longer than this is not aligned with the other comments.
const MAX_ALIGNED_WIDTH: usize = 60;

/// A compiled definition, with the origin of each line and a list of what uses the definition.
///
/// It is displayed as a script with comments. `json::write_explanations` writes the same
/// information as data.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    schemars(rename = "Explanation")
)]
pub struct Explanation {
    pub(super) kind: ResourceKind,
    pub(super) name: String,
    /// The headers and settings, in order. A setting is left out if it has its default value and no
    /// line sets it.
    pub(super) lines: Vec<Line>,
    pub(super) used_by: Vec<Use>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    schemars(rename = "ExplainedLine")
)]
pub(super) struct Line {
    /// The number of blocks that enclose the line.
    pub(super) depth: usize,
    pub(super) text: String,
    /// Whether the line is the header of a block.
    pub(super) is_header: bool,
    /// The source line that set this value, if it is in one of the project's own scripts.
    pub(super) origin: Option<Origin>,
    /// The earlier source lines that also set this value, latest first.
    pub(super) overrides: Vec<Origin>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    schemars(rename = "LineOrigin")
)]
pub(super) struct Origin {
    #[cfg_attr(feature = "json", serde(flatten))]
    pub(super) place: Place,
    /// The line, with its variables replaced.
    pub(super) text: String,
    /// The top-level object that the line is written in, if that is not the definition itself.
    pub(super) base: Option<String>,
    pub(super) variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    schemars(rename = "VariableOrigin")
)]
pub(super) struct Variable {
    pub(super) name: String,
    /// Where the variable is set, or null for a preset.
    pub(super) set_at: Option<Place>,
    /// The `set` statements in the blocks around the line that this value overrides.
    pub(super) overrides: Vec<Origin>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    schemars(rename = "FileLine")
)]
pub(super) struct Place {
    file: String,
    line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    schemars(rename = "Use")
)]
pub(super) struct Use {
    pub(super) role: Role,
    /// The kind of the user, such as `material`, `mesh` or `script`.
    pub(super) kind: String,
    pub(super) name: String,
    pub(super) file: String,
    /// The line of the use, or null in a mesh.
    pub(super) line: Option<usize>,
}

impl Explanation {
    /// Returns the kind of the definition.
    pub fn kind(&self) -> ResourceKind {
        self.kind
    }
}

impl Place {
    pub(super) fn of(span: &Span) -> Self {
        Self { file: span.source().name().to_owned(), line: span.line() }
    }
}

impl Origin {
    pub(super) fn at(span: &Span, text: String) -> Self {
        Self { place: Place::of(span), text, base: None, variables: Vec::new() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Line {
    fn comment(&self) -> Option<String> {
        let origin = self.origin.as_ref()?;
        let mut clauses = vec![origin.place.to_string()];
        clauses.extend(origin.base.iter().map(|base| format!("from {}", Quoted(base))));
        clauses.extend(origin.variables.iter().map(|Variable { name, set_at, .. }| match set_at {
            Some(place) => format!("through {} at {place}", Quoted(name)),
            None => format!("through the preset {}", Quoted(name)),
        }));
        let defaults = origin.variables.iter().flat_map(|variable| &variable.overrides);
        let overridden = defaults.chain(&self.overrides);
        clauses
            .extend(overridden.map(|earlier| {
                format!("overrides {} at {}", Quoted(&earlier.text), earlier.place)
            }));
        Some(clauses.join(", "))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indented =
            |depth: usize, text: &str| format!("{}{}", "    ".repeat(depth), printable(text));
        let widths = self.lines.iter().map(|line| indented(line.depth, &line.text).chars().count());
        let width = widths.filter(|&width| width <= MAX_ALIGNED_WIDTH).max().unwrap_or(0);
        let mut open = 0;
        for line in &self.lines {
            (line.depth..open)
                .rev()
                .try_for_each(|depth| writeln!(f, "{}", indented(depth, "}")))?;
            let text = indented(line.depth, &line.text);
            match line.comment() {
                Some(comment) => writeln!(f, "{text:width$}  // {}", printable(&comment))?,
                None => writeln!(f, "{text}")?,
            }
            open = line.depth + usize::from(line.is_header);
            if line.is_header {
                writeln!(f, "{}", indented(line.depth, "{"))?;
            }
        }
        (0..open).rev().try_for_each(|depth| writeln!(f, "{}", indented(depth, "}")))?;
        if self.used_by.is_empty() {
            return writeln!(f, "// No script or mesh uses it.");
        }
        writeln!(f, "// Used by:")?;
        self.used_by
            .iter()
            .try_for_each(|user| writeln!(f, "//   {}", printable(&user.to_string())))
    }
}

impl fmt::Display for Use {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { role, kind, name, file, line } = self;
        let how = match role {
            Role::Base => ", as a base",
            Role::Import => ", which imports it",
            Role::Definition | Role::Reference => "",
        };
        write!(f, "the {kind} {}{how}", Quoted(name))?;
        line.map_or(Ok(()), |line| write!(f, ", at {file}:{line}"))
    }
}
