//! One row of a dictionary.

use std::fmt;

use super::args::{Args, Step};
use super::field::Value;
use super::lines::Lines;
use super::shape::{Shape, ValueType};
use crate::Dialect;

/// What a name in a script refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum ResourceKind {
    /// A `material`.
    Material,
    /// A GPU program of any stage.
    Program,
    /// A `sampler`.
    Sampler,
    /// A set of `shared_params`.
    SharedParams,
    /// A `particle_system`.
    ParticleSystem,
    /// A `compositor`.
    Compositor,
    /// A `font`.
    Font,
    /// An `overlay`.
    Overlay,
    /// An `overlay_element`.
    OverlayElement,
    /// An image file.
    Texture,
    /// A shader's source file.
    Shader,
    /// A TrueType file.
    FontFile,
    /// A script file.
    Script,
}

impl ResourceKind {
    /// Whether the name is a file's rather than a definition's.
    pub fn is_file(self) -> bool {
        matches!(self, Self::Texture | Self::Shader | Self::FontFile | Self::Script)
    }
}

impl fmt::Display for ResourceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Material => "material",
            Self::Program => "program",
            Self::Sampler => "sampler",
            Self::SharedParams => "shared_params",
            Self::ParticleSystem => "particle_system",
            Self::Compositor => "compositor",
            Self::Font => "font",
            Self::Overlay => "overlay",
            Self::OverlayElement => "overlay_element",
            Self::Texture => "texture",
            Self::Shader => "shader",
            Self::FontFile => "font_file",
            Self::Script => "script",
        })
    }
}

/// What a row does with the resource that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// OGRE looks for it only when the object is used.
    Mentions(ResourceKind),
    /// It must be defined already.
    Requires(ResourceKind),
    /// It gives an image its options.
    Declares,
}

impl Naming {
    pub(crate) fn kind(self) -> ResourceKind {
        match self {
            Self::Mentions(kind) | Self::Requires(kind) => kind,
            Self::Declares => ResourceKind::Texture,
        }
    }
}

pub(crate) enum Access<T> {
    /// A plain field of a caller's type.
    Field { get: fn(&T) -> &dyn Value, get_mut: fn(&mut T) -> &mut dyn Value },
    Functions {
        shape: Shape,
        /// `None` for a row that every value has.
        applies: Option<fn(&T) -> bool>,
        read: fn(&mut T, &mut Args<'_>) -> Step,
        write: fn(&T, &mut Lines),
        /// Takes the keyword, so that one function can serve several rows.
        clear: fn(&mut T, &str),
    },
}

/// One property of a class: its name, description and type, and how to read and write it.
pub struct Parameter<T> {
    name: &'static str,
    description: &'static str,
    access: Access<T>,
    only: Option<Dialect>,
    /// What to write instead. `{}` stands for the values.
    replacement: Option<&'static str>,
    shorthand: bool,
    repeated: bool,
    /// Whether OGRE takes any text, with a default for what it cannot read.
    pub(crate) loose: bool,
    pub(crate) naming: Option<Naming>,
    /// Whether what it stores can grow with the statement, rather than fit a field.
    pub(crate) keeps_text: bool,
}

impl<T> Parameter<T> {
    /// A parameter that stands for a field. [`Value`] lists the types that it can have.
    pub const fn new(
        name: &'static str,
        description: &'static str,
        get: fn(&T) -> &dyn Value,
        get_mut: fn(&mut T) -> &mut dyn Value,
    ) -> Self {
        Self::with_access(name, description, Access::Field { get, get_mut })
    }

    pub(crate) const fn with_access(
        name: &'static str,
        description: &'static str,
        access: Access<T>,
    ) -> Self {
        let keeps_text = match &access {
            Access::Field { .. } => true,
            Access::Functions { shape, .. } => shape.is_unbounded(),
        };
        Self {
            keeps_text,
            name,
            description,
            access,
            only: None,
            replacement: None,
            shorthand: false,
            repeated: false,
            loose: false,
            naming: None,
        }
    }

    /// The keyword.
    #[inline]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What the parameter means, in a line.
    pub fn description(&self) -> &'static str {
        self.description.trim()
    }

    /// The form of the value.
    pub fn value_type(&self) -> ValueType
    where
        T: Default,
    {
        ValueType(self.shape(&T::default()))
    }

    /// Whether scripts of this dialect have the parameter.
    #[inline]
    pub fn exists_in(&self, dialect: Dialect) -> bool {
        self.only.is_none_or(|only| only == dialect)
    }

    /// If OGRE 14 warns about the parameter, what to do instead.
    pub fn deprecation(&self) -> Option<String> {
        self.advice("...")
    }

    /// Whether this only spells, in another way, what other parameters hold.
    pub fn is_shorthand(&self) -> bool {
        self.shorthand
    }

    /// Whether each statement adds to the value rather than replaces it.
    pub fn is_repeated(&self) -> bool {
        self.repeated
    }

    pub(crate) fn is_deprecated(&self) -> bool {
        self.replacement.is_some()
    }

    pub(crate) fn advice(&self, values: &str) -> Option<String> {
        Some(self.replacement?.replace("{}", values))
    }

    #[inline]
    pub(crate) fn declared_shape(&self) -> Option<&Shape> {
        if let Access::Functions { shape, .. } = &self.access { Some(shape) } else { None }
    }

    pub(crate) fn shape(&self, object: &T) -> Shape {
        match self.access {
            Access::Field { get, .. } => get(object).shape(),
            Access::Functions { shape, .. } => shape,
        }
    }

    #[inline]
    pub(crate) fn applies_to(&self, object: &T) -> bool {
        match self.access {
            Access::Functions { applies: Some(applies), .. } => applies(object),
            _ => true,
        }
    }

    /// Applies one statement.
    #[inline]
    pub(crate) fn read(&self, object: &mut T, args: &mut Args<'_>) -> Step {
        match self.access {
            Access::Field { get_mut, .. } => get_mut(object).read_into(args),
            Access::Functions { read, .. } => read(object, args),
        }
    }

    pub(crate) fn write(&self, object: &T, lines: &mut Lines) {
        lines.start(self.name);
        match self.access {
            Access::Field { get, .. } => get(object).write_to(lines),
            Access::Functions { write, .. } => write(object, lines),
        }
    }

    pub(crate) fn text(&self, object: &T) -> String {
        let mut lines = Lines::default();
        self.write(object, &mut lines);
        lines.into_text()
    }

    pub(crate) fn clear(&self, object: &mut T) {
        match self.access {
            Access::Field { get_mut, .. } => get_mut(object).clear(),
            Access::Functions { clear, .. } => clear(object, self.name),
        }
    }
}

/// The modifiers that a row of `model!` can have.
impl<T> Parameter<T> {
    pub(crate) const fn keyword(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub(crate) const fn only(self, dialect: Dialect) -> Self {
        Self { only: Some(dialect), ..self }
    }

    pub(crate) const fn deprecated(self, replacement: &'static str) -> Self {
        Self { replacement: Some(replacement), ..self }
    }

    pub(crate) const fn shorthand(self) -> Self {
        Self { shorthand: true, ..self }
    }

    pub(crate) const fn repeated(self) -> Self {
        Self { repeated: true, ..self }
    }

    pub(crate) const fn loose(self, loose: bool) -> Self {
        Self { loose, ..self }
    }

    pub(crate) const fn mentions(self, kind: ResourceKind) -> Self {
        Self { naming: Some(Naming::Mentions(kind)), ..self }
    }

    pub(crate) const fn requires(self, kind: ResourceKind) -> Self {
        Self { naming: Some(Naming::Requires(kind)), ..self }
    }

    pub(crate) const fn declares_texture(self) -> Self {
        Self { naming: Some(Naming::Declares), ..self }
    }
}

impl<T> fmt::Debug for Parameter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parameter").field("name", &self.name).finish_non_exhaustive()
    }
}
