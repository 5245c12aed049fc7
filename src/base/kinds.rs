//! The kinds of definition and of file, in one table. Every list of them is made from it.
//!
//! The integration tests include this file too, so it uses nothing else of the crate.

/// Calls the macro `$then` with the table. A new row goes last, so that no variant of
/// `ResourceKind` changes its number.
///
/// A row starts with the kind's variant and its word. The variant of a definition is also the name
/// of its type in the model, and its row goes on with three groups:
///
/// 1. The classes that define it, and whether each resource group has its own names for it.
/// 2. The methods of `Compilation` that give all of them, and one by its name.
/// 3. Its key in JSON, with any note for the schema. `next:` means that only that dialect has it.
#[rustfmt::skip]
macro_rules! resource_kinds {
    ($then:ident $($argument:ident)?) => { $then! { $($argument)?
        /// A `material`.
        Material "material" => (Material, PER_GROUP) (materials, material) (key: materials);
        /// A GPU program of any stage.
        Program "program" => (Program(_), PER_GROUP) (programs, program) (key: programs);
        /// A `sampler`.
        Sampler "sampler" => (Sampler, GLOBAL) (samplers, sampler) (key: samplers);
        /// A set of `shared_params`.
        SharedParams "shared_params" => (SharedParams, GLOBAL)
            (shared_param_sets, shared_param_set) (key: shared_params);
        /// A `particle_system`.
        ParticleSystem "particle_system" => (ParticleSystem, GLOBAL)
            (particle_systems, particle_system) (key: particle_systems);
        /// A `compositor`.
        Compositor "compositor" => (Compositor, PER_GROUP)
            (compositors, compositor) (key: compositors);
        /// A `font`.
        Font "font" => (Font, PER_GROUP) (fonts, font) (key: fonts);
        /// An `overlay`.
        Overlay "overlay" => (Overlay, GLOBAL) (overlays, overlay) (key: overlays);
        /// An `overlay_element`.
        OverlayElement "overlay_element" => (OverlayElement | OldElement, GLOBAL)
            (overlay_elements, overlay_element)
            (key: overlay_elements "The top-level elements, which serve as templates.");
        /// An image file.
        Texture "texture";
        /// A shader's source file.
        Shader "shader";
        /// A TrueType file.
        FontFile "font_file";
        /// A script file.
        Script "script";
        /// A mesh file.
        Mesh "mesh";
        /// A skeleton file.
        Skeleton "skeleton";
        /// An `hlms`. A reference to it has the kind `Material`, since most can mean either.
        Datablock "datablock" => (Datablock, GLOBAL) (datablocks, datablock) (next: datablocks);
        /// A `compositor_node`.
        CompositorNode "compositor_node" => (Node, GLOBAL)
            (compositor_nodes, compositor_node) (next: compositor_nodes);
        /// A `compositor_node_shadow`.
        ShadowNode "shadow_node" => (ShadowNode, GLOBAL)
            (shadow_nodes, shadow_node) (next: shadow_nodes);
        /// A `workspace`.
        Workspace "workspace" => (Workspace, GLOBAL) (workspaces, workspace) (next: workspaces);
        /// Any other file, which a class of the application's own names.
        File "file";
        /// A DotScene file.
        Scene "scene";
    } };
}

/// Calls the macro `$then` with the variant, the word, the methods and the key of each definition.
macro_rules! definition_kinds {
    ($then:ident) => {
        resource_kinds!(definition_kinds $then);
    };
    ($then:ident $(#[$doc:meta] $kind:ident $word:tt $(=> $class:tt $methods:tt $key:tt)?;)*) => {
        $then! { $($($kind $word $methods $key)?)* }
    };
}

pub(crate) use {definition_kinds, resource_kinds};
