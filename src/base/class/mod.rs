//! The table of the object classes that OGRE's built-in translators recognise.

mod program;

pub use program::{ProgramSlot, ProgramType};

use crate::base::dialect::{CLASSIC, Dialect, Dialects, EVERY_DIALECT, NEXT, OGRE_14};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Material,
    Technique,
    Pass,
    TextureUnit,
    TextureSource,
    ShaderSystem,
    Sampler,
    Program(ProgramType),
    ProgramRef(ProgramSlot),
    DefaultParams,
    SharedParams,
    ParticleSystem,
    Emitter,
    Affector,
    Compositor,
    Target,
    TargetOutput,
    Font,
    Overlay,
    OverlayElement,
    /// An overlay element that uses one of the old class words: `element`, `container` or
    /// `template`.
    OldElement,
    Datablock,
    Node,
    ShadowNode,
    Workspace,
    View,
    ShadowTargets,
    ShadowRepeat,
    ShadowMap,
    Load,
    Store,
    FrontFace,
    BackFace,
    BothFaces,
    /// Any word that is not in the table.
    Other,
}

/// The list of parents for a definition. A definition needs no parent, because OGRE builds it
/// wherever it appears.
const DEFINITION: &[Class] = &[];

/// Generates the methods of [`Class`] from the table below. They are `match` expressions, so
/// lookups are fast, and a variant that has no row is a compile error.
macro_rules! classes {
    ($(
        $word:literal $(| $synonym:literal)*
        => $class:ident $(($kind:path))?, $dialects:ident, $parents:expr;
    )*) => {
        use Class::*;
        use {ProgramSlot as Slot, ProgramType as Stage};

        impl Class {
            /// All the words that name a class, including synonyms.
            #[cfg(any(feature = "json", feature = "proptest"))]
            pub(crate) const WORDS: &[&str] = &[$($word, $($synonym,)*)*];

            pub(crate) fn of(word: &str) -> Self {
                match word {
                    $($word $(| $synonym)* => $class $(($kind))?,)*
                    _ => Other,
                }
            }

            /// Returns the class words that are worth suggesting to an author who uses `dialect`.
            pub(crate) fn words_for<'a>(dialect: Dialect) -> impl Iterator<Item = &'a str> {
                const ROWS: &[(&str, Dialects)] =
                    &[$(($word, $dialects), $(($synonym, $dialects),)*)*];
                ROWS.iter().filter(move |row| dialect.may_suggest(row.1)).map(|row| row.0)
            }

            /// Returns the main word for this class, or an empty string for [`Class::Other`].
            pub(crate) fn word(self) -> &'static str {
                match self {
                    $($class $(($kind))? => $word,)*
                    Other => "",
                }
            }

            /// Returns the dialects whose script compiler recognises this class.
            pub(crate) fn dialects(self) -> Dialects {
                match self {
                    $($class $(($kind))? => $dialects,)*
                    Other => EVERY_DIALECT,
                }
            }

            fn parents(self) -> &'static [Self] {
                match self {
                    $($class $(($kind))? => $parents,)*
                    Other => &[],
                }
            }
        }
    };
}

// Each row lists the words, the class, the dialects that have the class, and the classes that it
// can be nested in.
classes! {
    "material" => Material, EVERY_DIALECT, DEFINITION;
    "technique" => Technique, EVERY_DIALECT, &[Material, Compositor];
    "pass" => Pass, EVERY_DIALECT, &[Technique, Target];
    "texture_unit" => TextureUnit, EVERY_DIALECT, &[Pass];
    "texture_source" => TextureSource, EVERY_DIALECT, &[TextureUnit];
    "rtshader_system" => ShaderSystem, CLASSIC, &[Pass, TextureUnit];
    "sampler" => Sampler, OGRE_14, DEFINITION;
    "vertex_program" => Program(Stage::Vertex), EVERY_DIALECT, DEFINITION;
    "fragment_program" => Program(Stage::Fragment), EVERY_DIALECT, DEFINITION;
    "geometry_program" => Program(Stage::Geometry), EVERY_DIALECT, DEFINITION;
    "tessellation_hull_program" => Program(Stage::TessellationHull), EVERY_DIALECT, DEFINITION;
    "tessellation_domain_program" => Program(Stage::TessellationDomain), EVERY_DIALECT, DEFINITION;
    "compute_program" => Program(Stage::Compute), EVERY_DIALECT, DEFINITION;
    "mesh_program" => Program(Stage::Mesh), OGRE_14, DEFINITION;
    "task_program" => Program(Stage::Task), OGRE_14, DEFINITION;
    "vertex_program_ref" => ProgramRef(Slot::Vertex), EVERY_DIALECT, &[Pass];
    "fragment_program_ref" => ProgramRef(Slot::Fragment), EVERY_DIALECT, &[Pass];
    "geometry_program_ref" => ProgramRef(Slot::Geometry), EVERY_DIALECT, &[Pass];
    "tessellation_hull_program_ref" => ProgramRef(Slot::TessellationHull), EVERY_DIALECT, &[Pass];
    "tessellation_domain_program_ref"
        => ProgramRef(Slot::TessellationDomain), EVERY_DIALECT, &[Pass];
    "compute_program_ref" => ProgramRef(Slot::Compute), EVERY_DIALECT, &[Pass];
    "mesh_program_ref" => ProgramRef(Slot::Mesh), OGRE_14, &[Pass];
    "task_program_ref" => ProgramRef(Slot::Task), OGRE_14, &[Pass];
    "shadow_caster_vertex_program_ref"
        => ProgramRef(Slot::ShadowCasterVertex), EVERY_DIALECT, &[Pass];
    "shadow_caster_fragment_program_ref"
        => ProgramRef(Slot::ShadowCasterFragment), EVERY_DIALECT, &[Pass];
    "shadow_receiver_vertex_program_ref"
        => ProgramRef(Slot::ShadowReceiverVertex), CLASSIC, &[Pass];
    "shadow_receiver_fragment_program_ref"
        => ProgramRef(Slot::ShadowReceiverFragment), CLASSIC, &[Pass];
    "default_params" => DefaultParams, EVERY_DIALECT, &[Program(Stage::Vertex)];
    "shared_params" => SharedParams, EVERY_DIALECT, DEFINITION;
    "particle_system" => ParticleSystem, EVERY_DIALECT, DEFINITION;
    "emitter" => Emitter, EVERY_DIALECT, &[ParticleSystem];
    "affector" => Affector, EVERY_DIALECT, &[ParticleSystem];
    "compositor" => Compositor, CLASSIC, DEFINITION;
    "target" => Target, EVERY_DIALECT, &[Technique];
    "target_output" => TargetOutput, CLASSIC, &[Technique];
    "font" => Font, OGRE_14, DEFINITION;
    "overlay" => Overlay, OGRE_14, DEFINITION;
    "overlay_element" => OverlayElement, OGRE_14, DEFINITION;
    "element" | "container" | "template" => OldElement, OGRE_14, DEFINITION;
    "hlms" => Datablock, NEXT, DEFINITION;
    "compositor_node" => Node, NEXT, DEFINITION;
    "compositor_node_shadow" => ShadowNode, NEXT, DEFINITION;
    "workspace" => Workspace, NEXT, DEFINITION;
    "rtv" => View, NEXT, &[Node, ShadowNode];
    "shadow_map_target_type" => ShadowTargets, NEXT, &[ShadowNode];
    "shadow_map_repeat" => ShadowRepeat, NEXT, &[ShadowTargets];
    "shadow_map" => ShadowMap, NEXT, &[ShadowTargets, ShadowRepeat];
    "load" => Load, NEXT, &[Pass];
    "store" => Store, NEXT, &[Pass];
    "front" => FrontFace, NEXT, &[Pass];
    "back" => BackFace, NEXT, &[Pass];
    "both" => BothFaces, NEXT, &[Pass];
}

impl Class {
    /// Returns the class that an author who uses `dialect` could mean by `word`. The result can be
    /// a class that only another dialect builds.
    pub(crate) fn meant_by(word: &str, dialect: Dialect) -> Self {
        let class = Self::of(word);
        if dialect.may_suggest(class.dialects()) { class } else { Other }
    }

    /// Returns `true` if OGRE builds an object of this class wherever it appears.
    pub(crate) fn is_definition(self) -> bool {
        self != Other && !self.is_nested()
    }

    /// Returns `true` if an object of this class is built only inside another object.
    pub(crate) fn is_nested(self) -> bool {
        !self.parents().is_empty()
    }

    pub(crate) fn is_overlay_element(self) -> bool {
        matches!(self, OverlayElement | OldElement)
    }

    /// Returns the classes inside which, at any depth, the word after this class is a type rather
    /// than a name, as in `emitter Box`.
    pub(crate) fn unnamed_within(self, dialect: Dialect) -> Option<&'static [Self]> {
        match self {
            Emitter | Affector | TextureSource => Some(self.parents()),
            Pass if dialect.any_compositor_pass_is_unnamed() => Some(&[Compositor]),
            Pass => Some(&[Target, TargetOutput]),
            _ => None,
        }
    }

    pub(crate) fn parents_in(self, dialect: Dialect) -> &'static [Self] {
        match self {
            _ if !dialect.has_datablocks() => self.parents(),
            Technique => &[Material],
            Pass => &[Technique, Target, ShadowMap],
            Target => &[Node, ShadowNode, ShadowRepeat],
            _ => self.parents(),
        }
    }

    /// Returns a phrase for messages that lists the blocks in which this nested class belongs.
    pub(crate) fn home(self, dialect: Dialect) -> String {
        let mut phrase = String::new();
        for &parent in self.parents_in(dialect) {
            // Materials have techniques and passes too, so the message must say when a compositor's
            // are meant.
            let is_in_compositor = match parent {
                Technique => matches!(self, Target | TargetOutput),
                Pass => self.dialects() == NEXT,
                _ => parent == Target,
            };
            if !phrase.is_empty() {
                phrase += if is_in_compositor { ", or " } else { " or " };
            }
            phrase += &match parent {
                Program(_) => "a program".to_owned(),
                _ if is_in_compositor => format!("a compositor's `{}`", parent.word()),
                _ => format!("a `{}`", parent.word()),
            };
        }
        phrase
    }
}
