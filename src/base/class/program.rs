//! The stages of GPU programs. Each stage has one class that declares a program, and another that
//! binds it to a pass.

/// The stage of the GPU's pipeline that a [`Program`](crate::model::Program) runs in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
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

/// The slot of a [`Pass`](crate::model::Pass) that a program is bound to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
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
