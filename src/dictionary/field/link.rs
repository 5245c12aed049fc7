//! References to resources.

use super::{Field, joined};
use crate::Span;
use crate::dictionary::args::{Args, Step};
use crate::dictionary::lines::Lines;
use crate::dictionary::shape::Shape;
use smol_str::SmolStr;
use std::ops::Deref;

/// The name of a resource, and where it was written. Only the name is compared.
#[derive(Clone, Default)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema), serde(transparent))]
pub struct Link {
    pub(crate) name: SmolStr,
    #[cfg_attr(feature = "json", serde(skip))]
    pub(crate) span: Option<Span>,
}

impl Link {
    /// Another name that the same text gives rise to, such as a frame's.
    pub(crate) fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), span: self.span.clone() }
    }
}

impl From<&str> for Link {
    fn from(name: &str) -> Self {
        Self { name: name.into(), span: None }
    }
}

impl Deref for Link {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.name
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::fmt::Debug for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name.fmt(f)
    }
}

impl Field for Link {
    const SHAPE: Shape = Shape::Text("name");

    #[inline]
    fn take(args: &mut Args<'_>) -> Step<Self> {
        args.link()
    }

    fn write(&self, lines: &mut Lines) {
        lines.word(self);
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        let name = joined(args);
        Ok(args.link_to(0, &name))
    }
}
