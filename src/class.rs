//! The classes of object that OGRE's own translators know.

macro_rules! classes {
    ($($word:literal => $class:expr,)*) => {
        impl Class {
            /// Every class word, for suggestions.
            pub(crate) const WORDS: &[&str] = &[$($word),*];

            #[inline]
            pub(crate) fn of(word: &str) -> Self {
                use Class::*;
                match word {
                    $($word => $class,)*
                    _ => Other,
                }
            }
        }
    };
}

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
    /// `element`, `container` and `template`.
    OldElement,
    Other,
}

classes! {
    "material" => Material,
    "technique" => Technique,
    "pass" => Pass,
    "texture_unit" => TextureUnit,
    "texture_source" => TextureSource,
    "rtshader_system" => ShaderSystem,
    "sampler" => Sampler,
    "vertex_program" => Program(ProgramType::Vertex),
    "fragment_program" => Program(ProgramType::Fragment),
    "geometry_program" => Program(ProgramType::Geometry),
    "tessellation_hull_program" => Program(ProgramType::TessellationHull),
    "tessellation_domain_program" => Program(ProgramType::TessellationDomain),
    "compute_program" => Program(ProgramType::Compute),
    "mesh_program" => Program(ProgramType::Mesh),
    "task_program" => Program(ProgramType::Task),
    "vertex_program_ref" => ProgramRef(ProgramSlot::Vertex),
    "fragment_program_ref" => ProgramRef(ProgramSlot::Fragment),
    "geometry_program_ref" => ProgramRef(ProgramSlot::Geometry),
    "tessellation_hull_program_ref" => ProgramRef(ProgramSlot::TessellationHull),
    "tessellation_domain_program_ref" => ProgramRef(ProgramSlot::TessellationDomain),
    "compute_program_ref" => ProgramRef(ProgramSlot::Compute),
    "mesh_program_ref" => ProgramRef(ProgramSlot::Mesh),
    "task_program_ref" => ProgramRef(ProgramSlot::Task),
    "shadow_caster_vertex_program_ref" => ProgramRef(ProgramSlot::ShadowCasterVertex),
    "shadow_caster_fragment_program_ref" => ProgramRef(ProgramSlot::ShadowCasterFragment),
    "shadow_receiver_vertex_program_ref" => ProgramRef(ProgramSlot::ShadowReceiverVertex),
    "shadow_receiver_fragment_program_ref" => ProgramRef(ProgramSlot::ShadowReceiverFragment),
    "default_params" => DefaultParams,
    "shared_params" => SharedParams,
    "particle_system" => ParticleSystem,
    "emitter" => Emitter,
    "affector" => Affector,
    "compositor" => Compositor,
    "target" => Target,
    "target_output" => TargetOutput,
    "font" => Font,
    "overlay" => Overlay,
    "overlay_element" => OverlayElement,
    "element" => OldElement,
    "container" => OldElement,
    "template" => OldElement,
}

impl Class {
    /// The first word for this class, or nothing for [`Class::Other`].
    pub(crate) fn word(self) -> &'static str {
        Self::WORDS.iter().find(|word| Self::of(word) == self).unwrap_or(&"")
    }

    /// The classes inside which, at any depth, an object of this class has a type in place of a name.
    #[inline]
    pub(crate) fn unnamed_within(self, dialect: crate::Dialect) -> Option<&'static [Self]> {
        Some(match self {
            Self::Emitter | Self::Affector => &[Self::ParticleSystem],
            Self::TextureSource => &[Self::TextureUnit],
            Self::Pass if dialect.any_compositor_pass_is_unnamed() => &[Self::Compositor],
            Self::Pass => &[Self::Target, Self::TargetOutput],
            _ => return None,
        })
    }

    /// Whether OGRE builds an object of this class wherever it stands.
    pub(crate) fn is_definition(self) -> bool {
        use Class::*;
        matches!(
            self,
            Material
                | Sampler
                | Program(_)
                | SharedParams
                | ParticleSystem
                | Compositor
                | Font
                | Overlay
                | OverlayElement
                | OldElement
        )
    }

    /// Where an object of a nested class belongs, as a phrase.
    pub(crate) fn home(self) -> Option<&'static str> {
        use Class::*;
        Some(match self {
            Technique => "a `material` or a `compositor`",
            Pass => "a `technique`, or a compositor's `target`",
            TextureUnit | ProgramRef(_) => "a `pass`",
            ShaderSystem => "a `pass` or a `texture_unit`",
            TextureSource => "a `texture_unit`",
            DefaultParams => "a program",
            Emitter | Affector => "a `particle_system`",
            Target | TargetOutput => "a compositor's `technique`",
            _ => return None,
        })
    }
}

/// The stage of the GPU's pipeline that a [`Program`](crate::model::Program) runs in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum ProgramType {
    /// `vertex_program`
    #[default]
    Vertex,
    /// `fragment_program`
    Fragment,
    /// `geometry_program`
    Geometry,
    /// `tessellation_hull_program`
    TessellationHull,
    /// `tessellation_domain_program`
    TessellationDomain,
    /// `compute_program`
    Compute,
    /// `mesh_program`
    Mesh,
    /// `task_program`
    Task,
}

/// The place in a [`Pass`](crate::model::Pass) that a program is bound to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ProgramSlot {
    /// `vertex_program_ref`
    #[default]
    Vertex,
    /// `fragment_program_ref`
    Fragment,
    /// `geometry_program_ref`
    Geometry,
    /// `tessellation_hull_program_ref`
    TessellationHull,
    /// `tessellation_domain_program_ref`
    TessellationDomain,
    /// `compute_program_ref`
    Compute,
    /// `mesh_program_ref`
    Mesh,
    /// `task_program_ref`
    Task,
    /// `shadow_caster_vertex_program_ref`
    ShadowCasterVertex,
    /// `shadow_caster_fragment_program_ref`
    ShadowCasterFragment,
    /// `shadow_receiver_vertex_program_ref`
    ShadowReceiverVertex,
    /// `shadow_receiver_fragment_program_ref`
    ShadowReceiverFragment,
}

impl From<ProgramType> for ProgramSlot {
    fn from(stage: ProgramType) -> Self {
        match stage {
            ProgramType::Vertex => Self::Vertex,
            ProgramType::Fragment => Self::Fragment,
            ProgramType::Geometry => Self::Geometry,
            ProgramType::TessellationHull => Self::TessellationHull,
            ProgramType::TessellationDomain => Self::TessellationDomain,
            ProgramType::Compute => Self::Compute,
            ProgramType::Mesh => Self::Mesh,
            ProgramType::Task => Self::Task,
        }
    }
}
