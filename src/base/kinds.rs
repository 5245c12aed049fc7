//! The table of the kinds of definition and of file. Every list of those kinds is generated from
//! it.
//!
//! The integration tests also include this file, so it must not use anything else in the crate.

/// Passes the table to the macro `$then`. Add new rows at the end, so that no variant of
/// `ResourceKind` changes its discriminant.
///
/// A row starts with a doc comment of one line, the kind's variant, and its name as text. For a
/// definition, the variant is also the name of its type in the model, and three groups follow:
///
/// 1. The classes that define it, and whether its names are global or belong to a resource group.
/// 2. The methods of `Compilation` that list all such definitions and that look one up by name.
/// 3. Its key in JSON, with an optional note for the schema. `next:` instead of `key:` means that
///    only Ogre-Next has this kind.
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
        /// An `hlms`. References to it have the kind `Material`, because most can mean either kind.
        Datablock "datablock" => (Datablock, GLOBAL) (datablocks, datablock) (next: datablocks);
        /// A `compositor_node`.
        CompositorNode "compositor_node" => (Node, GLOBAL)
            (compositor_nodes, compositor_node) (next: compositor_nodes);
        /// A `compositor_node_shadow`.
        ShadowNode "shadow_node" => (ShadowNode, GLOBAL)
            (shadow_nodes, shadow_node) (next: shadow_nodes);
        /// A `workspace`.
        Workspace "workspace" => (Workspace, GLOBAL) (workspaces, workspace) (next: workspaces);
        /// Any other file, used by one of the application's custom classes.
        File "file";
        /// A DotScene file.
        Scene "scene";
    } };
}

/// Calls the macro `$then` with the variant, name, methods and JSON key of each kind of definition.
/// The kinds of file are left out.
macro_rules! definition_kinds {
    ($then:ident) => {
        resource_kinds!(definition_kinds $then);
    };
    ($then:ident $(#[$doc:meta] $kind:ident $word:tt $(=> $class:tt $methods:tt $key:tt)?;)*) => {
        $then! { $($($kind $word $methods $key)?)* }
    };
}

pub(crate) use {definition_kinds, resource_kinds};
