//! Pairs typed data with the source text that it was compiled from.

use std::ops::Deref;

use crate::base::class::Class;
use crate::compiler::ast;
use crate::compiler::dictionary::AnyProperties;
use crate::compiler::model::{Definition, Material, Pass, Technique, TextureUnit};
use crate::compiler::resolve::{Object, Property, Resolved};
use crate::{Compilation, Dialect, Properties, Span};

/// A definition or a block, together with the locations where it and each of its settings are
/// written. It dereferences to the typed data.
///
/// ```
/// let compiler = ogre_script::Compiler::open("examples/harbour")?;
/// let (compiled, resolved) = (compiler.compile(), compiler.resolve());
/// let passes = resolved.materials(&compiled).flat_map(|material| material.passes());
/// let see_through = passes.filter(|pass| !pass.depth_write()).next().unwrap();
/// assert_eq!(see_through.line("depth_write").unwrap().span().text(), "depth_write off");
/// # Ok::<(), ogre_script::loader::OpenError>(())
/// ```
#[derive(Debug)]
pub struct Located<'a, T> {
    value: &'a T,
    object: Object<'a>,
    dialect: Dialect,
}

// Deriving `Copy` would require `T: Copy`.
impl<T> Copy for Located<'_, T> {}

impl<T> Clone for Located<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Deref for Located<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value
    }
}

impl Resolved {
    /// Returns the definitions of `compiled` with their locations. The compilation must be of the
    /// same files as `self`.
    pub fn definitions<'a>(
        &'a self,
        compiled: &'a Compilation,
    ) -> impl Iterator<Item = Located<'a, Definition>> {
        let objects = self.files().flat_map(|file| file.objects());
        let objects =
            foldhash::HashMap::from_iter(objects.map(|object| (object.span().place(), object)));
        compiled.definitions().iter().filter_map(move |value| {
            let object = *objects.get(&value.span()?.place())?;
            Some(Located { value, object, dialect: compiled.dialect() })
        })
    }

    /// Returns the materials among [`Self::definitions`].
    pub fn materials<'a>(
        &'a self,
        compiled: &'a Compilation,
    ) -> impl Iterator<Item = Located<'a, Material>> {
        self.definitions(compiled).filter_map(|Located { value, object, dialect }| match value {
            Definition::Material(material) => Some(Located { value: &**material, object, dialect }),
            _ => None,
        })
    }
}

impl<'a, T> Located<'a, T> {
    /// Returns the span of the header. If the block is only inherited, the span is in the base.
    pub fn span(self) -> Span {
        self.object.span()
    }

    /// Returns the block as it is written, for editing. An edit to a base affects all of its heirs.
    pub fn block(self) -> ast::Object<'a> {
        self.object.written
    }

    /// Returns the last line that set a property, or `None` if no line does.
    ///
    /// The line may be inherited, and may use another keyword, such as `lod_distances` for
    /// `lod_values`.
    pub fn line(self, keyword: &str) -> Option<ast::Property<'a>>
    where
        T: Properties,
    {
        let mut so_far = T::default();
        let sets_property = |line: &Property<'_>| {
            let before = so_far.get(keyword);
            if let Some(row) = self.value.find_row(line.name(), Some(self.dialect)) {
                row.replay(&mut so_far, &Vec::from_iter(line.words().skip(1)), self.dialect);
            }
            line.name() == keyword || so_far.get(keyword) != before
        };
        self.object.properties().filter(sets_property).last().map(|line| line.written)
    }

    fn children<C>(
        self,
        class: Class,
        values: &'a [C],
    ) -> impl Iterator<Item = Located<'a, C>> + use<'a, T, C> {
        let objects = self.object.objects().filter(move |object| object.class_id() == class);
        values.iter().zip(objects).map(move |(value, object)| Located {
            value,
            object,
            dialect: self.dialect,
        })
    }
}

impl<'a> Located<'a, Material> {
    /// Returns the material's techniques.
    pub fn techniques(self) -> impl Iterator<Item = Located<'a, Technique>> {
        self.children(Class::Technique, self.value.techniques())
    }

    /// Returns the passes of every technique.
    pub fn passes(self) -> impl Iterator<Item = Located<'a, Pass>> {
        self.techniques().flat_map(|technique| technique.passes())
    }

    /// Returns the texture units of every pass.
    pub fn texture_units(self) -> impl Iterator<Item = Located<'a, TextureUnit>> {
        self.passes().flat_map(|pass| pass.texture_units())
    }
}

impl<'a> Located<'a, Technique> {
    /// Returns the technique's passes.
    pub fn passes(self) -> impl Iterator<Item = Located<'a, Pass>> {
        self.children(Class::Pass, self.value.passes())
    }
}

impl<'a> Located<'a, Pass> {
    /// Returns the pass's texture units.
    pub fn texture_units(self) -> impl Iterator<Item = Located<'a, TextureUnit>> {
        self.children(Class::TextureUnit, self.value.texture_units())
    }
}
