//! Objects and properties that have no type in the model, and are kept as resolved text.

use super::prelude::*;
use crate::Span;

record! {
    /// An object or property that no translator knows, such as a plug-in's.
    pub struct Untyped with setters {
        /// The object's class, or the property's name.
        keyword: str;
        /// The object's name.
        name: (Option<str>);
        #[json(flatten)]
        origin: {Origin};
        /// The values in the object's header, or the property's values.
        values: [str];
        /// Whether this is an object with a block, rather than a property.
        has_block: bool;
        /// The properties and objects in the block.
        children: [Untyped];
    }

    /// An `rtshader_system` or `texture_source` block, which only its plug-in understands.
    pub struct PluginBlock with setters {
        /// The block's name, or the type of texture source.
        name: (Option<str>);
        /// The properties, in order.
        properties: [PluginProperty];
        /// The nested blocks.
        #[json(skip_serializing_if = "Vec::is_empty")]
        unknown: [Untyped];
    }

    /// A property of a [`PluginBlock`].
    pub struct PluginProperty with setters {
        /// The first word.
        name: str;
        /// The other words.
        values: [str];
        #[json(skip)]
        origin: {Origin};
    }
}

impl PluginProperty {
    pub(crate) fn sets_normal_map(&self) -> bool {
        self.name == "lighting_stage"
            && matches!(&self.values[..], [stage, _, ..] if stage == "normal_map")
    }

    /// Returns the indices of the values that name images, assuming that the property is in a
    /// pass's `rtshader_system`.
    pub(crate) fn image_positions(&self) -> std::ops::Range<usize> {
        let word = |index| self.values.get(index).map_or("", smol_str::SmolStr::as_str);
        let positions = match (self.name(), word(0), word(1)) {
            ("lighting_stage", "normal_map", _) | ("image_based_lighting", "texture", _) => 1..2,
            ("lighting_stage", "metal_roughness", "texture") => 2..3,
            ("triplanarTexturing", ..) => 3..6,
            _ => 0..0,
        };
        positions.start.min(self.values.len())..positions.end.min(self.values.len())
    }
}

impl Untyped {
    /// Returns the location of the object's header or of the property, or `None` if this was
    /// created in code.
    pub fn span(&self) -> Option<&Span> {
        self.origin.0.as_ref()
    }
}
