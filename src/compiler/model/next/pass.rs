//! A node's pass: its type, and the settings that several types share.

use super::actions::take_clear_colour;
use super::uav::{self, USE};
use super::values::{MASK, push_within_limit, take_mask, write_each, write_mask};
use super::viewport::{self, VIEWPORT};
use super::*;
use crate::compiler::model::prelude::*;

words! {
    /// The type of a [`NodePass`].
    pub enum NodePassType {
        Clear = "clear", RenderQuad = "render_quad", RenderScene = "render_scene",
        Shadows = "shadows", Stencil = "stencil", DepthCopy = "depth_copy", BindUav = "bind_uav",
        Compute = "compute", GenerateMipmaps = "generate_mipmaps", IblSpecular = "ibl_specular",
        Custom = "custom",
    }
}

model! {
    /// One step in drawing on a target. A pass has only the settings that its type uses.
    pub struct NodePass("pass") in NEXT {
        header {
            #[json(rename = "type")]
            pass_type: {NodePassType} = NodePassType::Custom;
            /// The name of the application's own pass type, for a `custom` pass.
            custom_type: (Option<str>);
        }
        properties {
            /// Whether a `clear` is skipped on GPUs that draw in tiles.
            non_tilers_only: bool => when(is_clear) first_only();
            /// Whether the pass continues from the previous pass, ignoring `load` and `store`.
            skip_load_store_semantics: bool => when(is_quad_or_scene) miscount_ends_block();
            /// The parts of the target that the pass draws on.
            viewports: [Viewport] = vec![Viewport::default()],
                read: |pass, args| viewport::read(&mut pass.viewports, args),
                write: |pass, lines| viewport::write(&pass.viewports, lines),
                shape: VIEWPORT
                => keyword("viewport") when(draws) repeated() miscount_ends_block();
            /// A number that identifies the pass to listeners.
            identifier: u32 => miscount_ends_block();
            /// The name of the pass in a profiler.
            profiling_id: (Option<str>) => miscount_ends_block();
            /// The number of frames for which the pass runs. If it is not set, the pass always
            /// runs.
            num_initial: (Option<u32>), read: |pass, args| {
                pass.num_initial = Some(args.whole()?).filter(|&count| count != u32::MAX);
                Ok(())
            } => miscount_ends_block();
            /// The pass runs only if this mask has a bit in common with the workspace's mask.
            execution_mask: u8 = 0xff,
                read: |pass, args| take_mask(args).map(|mask| pass.execution_mask = mask as u8),
                write: |pass, lines| write_mask(pass.execution_mask, lines),
                shape: MASK;
            /// The workspace's viewport applies to the pass only if this mask has a bit in common
            /// with the workspace's mask.
            viewport_modifier_mask: u8 = 0xff,
                read: |pass, args| {
                    take_mask(args).map(|mask| pass.viewport_modifier_mask = mask as u8)
                },
                write: |pass, lines| write_mask(pass.viewport_modifier_mask, lines),
                shape: MASK
                => when(is_not_ibl);
            /// Whether overlays are drawn.
            overlays: bool => when(draws);
            /// Whether colour is written.
            colour_write: bool = true => when(draws);
            /// Whether the pending commands are sent to the GPU when the pass ends.
            flush_command_buffers: bool => miscount_ends_block();
            /// The node's textures that the pass's materials may sample.
            expose: [Link],
                read: |pass, args| {
                    args.at_most(1)?;
                    push_within_limit(&mut pass.expose, args.local_name()?, args)
                },
                write: |pass, lines| write_each(&pass.expose, lines),
                shape: Link::SHAPE
                => when(has_materials) repeated();
            /// The UAV slots that the pass uses. Listing a slot makes the pass wait for earlier
            /// passes.
            uses_uav: [UavUse],
                read: |pass, args| uav::read_use(&mut pass.uses_uav, args),
                write: |pass, lines| uav::write_uses(&pass.uses_uav, lines),
                shape: USE
                => when(can_use_uavs) repeated();
            /// In a shadow node, whether the pass draws on the whole atlas instead of only its own
            /// map.
            shadow_map_full_viewport: bool => when(can_fill_atlas);
        }
        rows {
            /// The buffers that a `clear` pass clears. The other buffers are loaded.
            buffers, read: read_buffers, write: |_, _| (), shape: Repeated(&Words(BUFFERS))
                => when(is_clear) shorthand();
            /// The colour that a `clear` pass clears to.
            colour_value, read: read_colour, write: |_, _| (), shape: Colour::SHAPE
                => when(is_clear) shorthand();
            /// Like `colour_value`, but each channel is subtracted from 1 because depth is
            /// reversed.
            clear_colour_reverse_depth_aware, read: read_colour, write: |_, _| (),
                shape: Colour::SHAPE => when(is_clear) shorthand();
            /// The depth that a `clear` pass clears to.
            depth_value,
                read: |pass, args| args.assign(&mut pass.load.clear_depth),
                write: |_, _| (),
                shape: f32::SHAPE => when(is_clear) shorthand() first_only();
            /// The stencil value that a `clear` pass clears to.
            stencil_value, read: |pass, args| args.assign(&mut pass.load.clear_stencil),
                write: |_, _| (), shape: u32::SHAPE => when(is_clear) shorthand() first_only();
        }
        includes {
            /// The inputs of a `render_quad` or `compute` pass.
            #[json(flatten)]
            sources: (Option<&PassInputs>);
            /// The settings of a `render_quad` pass.
            #[json(flatten)]
            quad: (Option<&QuadPass>);
            /// The cameras of a `render_scene` or `shadows` pass.
            #[json(flatten)]
            cameras: (Option<&Cameras>);
            /// The settings of a `render_scene` pass.
            #[json(flatten)]
            scene: (Option<&ScenePass>);
            /// The settings of a `shadows` pass.
            #[json(flatten)]
            shadows: (Option<&ShadowsPass>);
            /// The settings of a `stencil` pass.
            #[json(flatten)]
            stencil: (Option<&StencilPass>);
            /// The settings of a `depth_copy` pass.
            #[json(flatten)]
            copy: (Option<&CopyPass>);
            /// The settings of a `bind_uav` pass.
            #[json(flatten)]
            bind_uav: (Option<&UavPass>);
            /// The settings of a `compute` pass.
            #[json(flatten)]
            compute: (Option<&ComputePass>);
            /// The settings of a `generate_mipmaps` pass.
            #[json(flatten)]
            mipmaps: (Option<&MipmapPass>);
            /// The settings of an `ibl_specular` pass.
            #[json(flatten)]
            ibl: (Option<&IblPass>);
        }
        data {
            /// What each attachment holds when the pass starts.
            load: (&LoadActions);
            /// What happens to each attachment when the pass ends.
            store: (&StoreActions);
            /// In a shadow node, the number of the shadow map that the pass draws.
            shadow_map: (Option<u32>);
            /// The properties and objects that Ogre-Next does not use, such as the settings of a
            /// `custom` pass.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

impl NodePassType {
    /// Another name for `depth_copy`.
    pub(crate) const TEXTURE_COPY: &str = "texture_copy";

    pub(crate) fn of_header(word: &str) -> Option<Self> {
        if word == Self::TEXTURE_COPY { Some(Self::DepthCopy) } else { Self::from_word(word) }
    }
}

impl NodePass {
    /// Creates a pass with the defaults of its type.
    pub fn new(pass_type: NodePassType) -> Self {
        use NodePassType::*;
        let mut pass = Self { pass_type, overlays: pass_type == RenderScene, ..Self::default() };
        fn some<T: Default>() -> Option<T> {
            Some(T::default())
        }
        match pass_type {
            Clear => {
                (pass.execution_mask, pass.viewport_modifier_mask) = (1, 0);
                pass.load.set_all(LoadAction::Clear);
                pass.store = StoreActions::all(StoreAction::StoreAndResolve);
            }
            RenderQuad => (pass.sources, pass.quad) = (some(), some()),
            RenderScene => (pass.cameras, pass.scene) = (some(), some()),
            Shadows => (pass.cameras, pass.shadows) = (some(), some()),
            Stencil => pass.stencil = some(),
            DepthCopy => pass.copy = some(),
            BindUav => pass.bind_uav = some(),
            Compute => (pass.sources, pass.compute) = (some(), some()),
            GenerateMipmaps => pass.mipmaps = some(),
            IblSpecular => pass.ibl = some(),
            Custom => {}
        }
        pass
    }

    /// Creates a pass as Ogre-Next has it after reading the header. Some defaults are different in
    /// a shadow node.
    pub(crate) fn start(pass_type: NodePassType, is_in_shadow_node: bool) -> Self {
        let mut pass = Self::new(pass_type);
        if is_in_shadow_node {
            (pass.execution_mask, pass.viewport_modifier_mask) = (u8::MAX, 0);
        }
        pass
    }

    /// Returns the type of the pass.
    pub fn pass_type(&self) -> NodePassType {
        self.pass_type
    }

    /// Returns the names of the node's textures that the pass reads or writes, other than its
    /// target.
    pub(crate) fn textures(&self) -> Vec<&Link> {
        let mut names = Vec::from_iter(&self.expose);
        names.extend(
            self.sources.iter().flat_map(|sources| &sources.inputs).map(|input| &input.texture),
        );
        names.extend(self.copy.iter().flat_map(|copy| &copy.source));
        names.extend(self.ibl.iter().flat_map(|ibl| &ibl.input));
        names.extend(self.scene.iter().flat_map(ScenePass::textures));
        names.extend(self.written_textures());
        names
    }

    /// Returns the subset of [`Self::textures`] that the pass may write to.
    pub(crate) fn written_textures(&self) -> impl Iterator<Item = &Link> {
        let uavs = self
            .bind_uav
            .iter()
            .map(|pass| &pass.uavs)
            .chain(self.compute.iter().map(|pass| &pass.uavs));
        let uavs = uavs.flatten().filter(|uav| !uav.external).map(|uav| &uav.texture);
        let copied = self.copy.iter().flat_map(|copy| &copy.out);
        copied.chain(self.ibl.iter().flat_map(|ibl| &ibl.output)).chain(uavs)
    }

    pub(crate) fn buffers(&self) -> impl Iterator<Item = &Link> {
        let bound = self.bind_uav.iter().map(|pass| &pass.uav_buffers);
        let all = bound.chain(self.compute.iter().map(|pass| &pass.uav_buffers)).flatten();
        all.filter_map(|binding| binding.buffer.as_ref())
    }
}

/// Generates the predicates on a pass's type that decide which rows the pass has.
macro_rules! type_tests {
    ($($name:ident: $pattern:pat,)*) => {$(
        fn $name(pass: &NodePass) -> bool {
            use NodePassType::*;
            matches!(pass.pass_type, $pattern)
        }
    )*};
}

type_tests! {
    is_clear: Clear,
    is_quad_or_scene: RenderQuad | RenderScene,
    has_materials: RenderQuad | RenderScene | Shadows | Custom,
    draws: Clear | RenderQuad | RenderScene | Shadows | Stencil | Custom,
    can_use_uavs: Clear | RenderQuad | RenderScene | Shadows | Stencil | DepthCopy | Custom,
    can_fill_atlas:
        Clear | RenderQuad | RenderScene | Shadows | Stencil | BindUav | Compute | Custom,
}

fn is_not_ibl(pass: &NodePass) -> bool {
    pass.pass_type != NodePassType::IblSpecular
}

const BUFFERS: &[&str] = &["colour", "depth", "stencil"];

fn read_buffers(pass: &mut NodePass, args: &mut Args<'_>) -> Step {
    let mut actions = [LoadAction::Load; 3];
    while args.peek().is_some() {
        if let Ok(index) = args.named(BUFFERS, &[0, 1, 2]) {
            actions[index] = LoadAction::Clear;
        }
    }
    let [colour, depth, stencil] = actions;
    pass.load.colour.fill(colour);
    (pass.load.depth, pass.load.stencil) = (depth, stencil);
    Ok(())
}

fn read_colour(pass: &mut NodePass, args: &mut Args<'_>) -> Step {
    pass.load.clear_colour.fill(take_clear_colour(args)?);
    args.ignore_rest();
    Ok(())
}
