//! The OGRE versions, and every question on which they disagree.

use std::fmt;
use std::str::FromStr;

use crate::source::UnknownName;

/// The OGRE version whose results to give. It parses from, and displays as, `14` or `1.10`.
///
/// ```
/// use ogre_script::{Compiler, Dialect};
///
/// let text = "abstract material Base { technique { } }
///             material Wall : Base { technique Day { } }";
/// let techniques = |dialect| {
///     let compiled = Compiler::builder().dialect(dialect).build().compile_source(text);
///     compiled.material("Wall").unwrap().techniques().len()
/// };
/// assert_eq!((techniques(Dialect::V14), techniques(Dialect::V1_10)), (2, 1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// OGRE 14, as of 14.5.2.
    #[default]
    V14,
    /// OGRE 1.6 to 1.11.1, as of 1.10.12. Gazebo Classic uses it.
    V1_10,
}

impl Dialect {
    pub(crate) const ALL: [Self; 2] = [Self::V14, Self::V1_10];

    /// Is `$` by itself a word rather than a variable?
    pub(crate) fn lone_dollar_is_word(self) -> bool {
        self == Self::V14
    }

    /// Does `pass $x` name the pass `$x`, rather than give it a header value?
    pub(crate) fn variable_can_be_name(self) -> bool {
        self == Self::V14
    }

    /// Does a brace or colon that ends up as a value lose its text?
    pub(crate) fn punctuation_is_blank(self) -> bool {
        self == Self::V14
    }

    /// Is a property without a value an error?
    pub(crate) fn rejects_bare_property(self) -> bool {
        self == Self::V14
    }

    /// Is a missing import file or target an error?
    pub(crate) fn rejects_failed_import(self) -> bool {
        self == Self::V14
    }

    /// Do fonts and overlays go through the script compiler? 1.10 has parsers of their own,
    /// to which the spellings that 14 calls old are native.
    pub(crate) fn compiles_fonts_and_overlays(self) -> bool {
        self == Self::V14
    }

    /// Are deprecated forms worth a warning?
    pub(crate) fn reports_deprecations(self) -> bool {
        self == Self::V14
    }

    /// Do a texture's options belong to the image, and so to every unit that shows it?
    pub(crate) fn shares_texture_options(self) -> bool {
        self == Self::V14
    }

    /// Do texture aliases match a unit's name rather than a field of their own?
    pub(crate) fn alias_is_unit_name(self) -> bool {
        self == Self::V14
    }

    /// Is every `cubic_texture` one cube map, whatever its last word?
    pub(crate) fn cube_maps_are_combined(self) -> bool {
        self == Self::V14
    }

    /// Does a word that only starts with a number, such as the frame `2.png`, pass for a count?
    pub(crate) fn counts_are_prefixes(self) -> bool {
        self == Self::V14
    }

    /// Is the quadratic term of `point_size_attenuation` left unread?
    pub(crate) fn drops_quadratic_attenuation(self) -> bool {
        self == Self::V14
    }

    /// Are surplus, missing and unknown arguments errors where 1.10 passes over them?
    pub(crate) fn checks_arguments_strictly(self) -> bool {
        self == Self::V14
    }

    /// Is a program that is declared inside a pass also bound to it?
    pub(crate) fn binds_inline_programs(self) -> bool {
        self == Self::V14
    }

    /// Do `shadow_*_program_ref` blocks go to a generated shadow material?
    pub(crate) fn moves_shadow_programs(self) -> bool {
        self == Self::V14
    }

    /// Are the `world_*_array` constants reported under their `bone_*` names?
    pub(crate) fn names_constants_after_bones(self) -> bool {
        self == Self::V14
    }

    /// Does a named child override an unnamed base child by position?
    pub(crate) fn pairs_named_by_position(self) -> bool {
        self == Self::V1_10
    }

    /// Is a quoted import target cut to four characters?
    pub(crate) fn cuts_quoted_import_target(self) -> bool {
        self == Self::V1_10
    }

    /// Is a `pass` unnamed anywhere in a compositor, not only in a target?
    pub(crate) fn any_compositor_pass_is_unnamed(self) -> bool {
        self == Self::V1_10
    }

    /// Does a bad word in a list of words give way to a default, rather than void the line?
    pub(crate) fn substitutes_bad_words(self) -> bool {
        self == Self::V1_10
    }

    /// Does a bad shorthand in `separate_scene_blend` end the pass?
    pub(crate) fn bad_separate_blend_ends_pass(self) -> bool {
        self == Self::V1_10
    }

    /// Is a material without a name built, as well as reported?
    pub(crate) fn builds_nameless_material(self) -> bool {
        self == Self::V1_10
    }

    /// Are there compute passes, cube and array targets, and texture sheets for particles?
    pub(crate) fn has_newer_effects(self) -> bool {
        self == Self::V14
    }

    /// May a cube's faces end in `_px`, `_nx` and so on, as well as in `_fr`, `_bk` and so on?
    pub(crate) fn names_faces_by_axis_too(self) -> bool {
        self == Self::V14
    }

    /// Of two locations in one group that have a file of one name, does the later win?
    pub(crate) fn later_location_wins(self) -> bool {
        self == Self::V1_10
    }

    /// Does the usual build know a file in a zip's subfolder by its file name alone?
    pub(crate) fn indexes_zips_by_file_name(self) -> bool {
        self == Self::V1_10
    }

    /// Is a `Zip=` location that does not exist passed over, as a missing folder is?
    pub(crate) fn skips_missing_zip(self) -> bool {
        self == Self::V14
    }

    fn name(self) -> &'static str {
        match self {
            Self::V14 => "14",
            Self::V1_10 => "1.10",
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Dialect {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        Self::ALL
            .into_iter()
            .find(|dialect| dialect.name() == name)
            .ok_or_else(|| UnknownName::new(name, "14 or 1.10"))
    }
}
