//! A pass of a node: its type, and the settings that several types have.

use super::actions::take_clear_colour;
use super::uav::{self, USE};
use super::values::{MASK, push, take_mask, write_each, write_mask};
use super::viewport::{self, VIEWPORT};
use super::*;
use crate::compiler::model::prelude::*;

words! {
    /// What a [`NodePass`] does.
    pub enum NodePassType {
        Clear = "clear", RenderQuad = "render_quad", RenderScene = "render_scene",
        Shadows = "shadows", Stencil = "stencil", DepthCopy = "depth_copy", BindUav = "bind_uav",
        Compute = "compute", GenerateMipmaps = "generate_mipmaps", IblSpecular = "ibl_specular",
        Custom = "custom",
    }
}

model! {
    /// One step of drawing on a target. It has the parts that its type needs.
    pub struct NodePass("pass") in NEXT {
        header {
            #[json(rename = "type")]
            pass_type: {NodePassType} = NodePassType::Custom;
            /// What the application knows a `custom` pass by.
            custom_type: (Option<str>);
        }
        properties {
            /// Whether a `clear` is skipped on GPUs that draw in tiles.
            non_tilers_only: bool => when(is_clear) first_only();
            /// Whether it goes on where the pass before left off, and ignores `load` and `store`.
            skip_load_store_semantics: bool => when(is_quad_or_scene) counted();
            /// A part of the target that it draws on.
            viewports: [Viewport] = vec![Viewport::default()],
                read: |it, args| viewport::read(&mut it.viewports, args),
                write: |it, lines| viewport::write(&it.viewports, lines),
                shape: VIEWPORT
                => keyword("viewport") when(draws) repeated() counted();
            /// A number by which listeners can find it.
            identifier: u32 => counted();
            /// Its name in a profiler.
            profiling_id: (Option<str>) => counted();
            /// For how many frames it runs, unless it runs for all.
            num_initial: (Option<u32>), read: |it, args| {
                it.num_initial = Some(args.whole()?).filter(|&count| count != u32::MAX);
                Ok(())
            } => counted();
            /// It runs only in a workspace whose mask shares a bit with this.
            execution_mask: u8 = 0xff,
                read: |it, args| take_mask(args).map(|mask| it.execution_mask = mask as u8),
                write: |it, lines| write_mask(it.execution_mask, lines),
                shape: MASK;
            /// The workspace's viewport applies only if its mask shares a bit with this.
            viewport_modifier_mask: u8 = 0xff,
                read: |it, args| take_mask(args).map(|mask| it.viewport_modifier_mask = mask as u8),
                write: |it, lines| write_mask(it.viewport_modifier_mask, lines),
                shape: MASK
                => when(is_not_ibl);
            /// Whether overlays are drawn.
            overlays: bool => when(draws);
            /// Whether colour is written.
            colour_write: bool = true => when(draws);
            /// Whether the GPU is given the commands so far once it ends.
            flush_command_buffers: bool => counted();
            /// A texture of the node that its materials may sample.
            expose: [Link],
                read: |it, args| {
                    args.at_most(1)?;
                    push(&mut it.expose, args.local_name()?, args)
                },
                write: |it, lines| write_each(&it.expose, lines),
                shape: Link::SHAPE
                => when(has_materials) repeated();
            /// A slot whose UAV it uses, so that it waits for earlier passes.
            uses_uav: [UavUse],
                read: |it, args| uav::read_use(&mut it.uses_uav, args),
                write: |it, lines| uav::write_uses(&it.uses_uav, lines),
                shape: USE
                => when(can_use_uavs) repeated();
            /// In a shadow node, whether it draws on the whole atlas and not only on its map.
            shadow_map_full_viewport: bool => when(can_fill_atlas);
        }
        rows {
            /// What a `clear` clears. The rest is loaded.
            buffers, read: read_buffers, write: |_, _| (), shape: Repeated(&Words(BUFFERS))
                => when(is_clear) shorthand();
            /// The colour that a `clear` gives.
            colour_value, read: read_colour, write: |_, _| (), shape: Colour::SHAPE
                => when(is_clear) shorthand();
            /// `colour_value`, but taken from 1, since depth is reversed.
            clear_colour_reverse_depth_aware, read: read_colour, write: |_, _| (),
                shape: Colour::SHAPE => when(is_clear) shorthand();
            /// The depth that a `clear` gives.
            depth_value, read: |it, args| args.assign(&mut it.load.clear_depth), write: |_, _| (),
                shape: f32::SHAPE => when(is_clear) shorthand() first_only();
            /// The stencil that a `clear` gives.
            stencil_value, read: |it, args| args.assign(&mut it.load.clear_stencil),
                write: |_, _| (), shape: u32::SHAPE => when(is_clear) shorthand() first_only();
        }
        includes {
            /// Of `render_quad` and `compute`.
            #[json(flatten)]
            sources: (Option<&PassInputs>);
            /// Of `render_quad`.
            #[json(flatten)]
            quad: (Option<&QuadPass>);
            /// Of `render_scene` and `shadows`.
            #[json(flatten)]
            cameras: (Option<&Cameras>);
            /// Of `render_scene`.
            #[json(flatten)]
            scene: (Option<&ScenePass>);
            /// Of `shadows`.
            #[json(flatten)]
            shadows: (Option<&ShadowsPass>);
            /// Of `stencil`.
            #[json(flatten)]
            stencil: (Option<&StencilPass>);
            /// Of `depth_copy`.
            #[json(flatten)]
            copy: (Option<&CopyPass>);
            /// Of `bind_uav`.
            #[json(flatten)]
            bind_uav: (Option<&UavPass>);
            /// Of `compute`.
            #[json(flatten)]
            compute: (Option<&ComputePass>);
            /// Of `generate_mipmaps`.
            #[json(flatten)]
            mipmaps: (Option<&MipmapPass>);
            /// Of `ibl_specular`.
            #[json(flatten)]
            ibl: (Option<&IblPass>);
        }
        data {
            /// What it starts from.
            load: (&LoadActions);
            /// What it keeps.
            store: (&StoreActions);
            /// In a shadow node, the number of the map that it draws.
            shadow_map: (Option<u32>);
            /// What Ogre-Next has no use for here, such as a `custom` pass's own settings.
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
    /// A pass of this type, with that type's defaults.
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

    /// What Ogre-Next has after a pass's header.
    pub(crate) fn start(pass_type: NodePassType, is_in_shadow_node: bool) -> Self {
        let mut pass = Self::new(pass_type);
        if is_in_shadow_node {
            (pass.execution_mask, pass.viewport_modifier_mask) = (u8::MAX, 0);
        }
        pass
    }

    /// What it does.
    pub fn pass_type(&self) -> NodePassType {
        self.pass_type
    }

    /// The names of the node's textures that it reads or writes, beside its target.
    pub(crate) fn textures(&self) -> Vec<&Link> {
        let mut names = Vec::from_iter(&self.expose);
        names.extend(self.sources.iter().flat_map(|it| &it.inputs).map(|it| &it.texture));
        names.extend(self.copy.iter().flat_map(|copy| &copy.source));
        names.extend(self.ibl.iter().flat_map(|ibl| &ibl.input));
        names.extend(self.scene.iter().flat_map(ScenePass::textures));
        names.extend(self.written_textures());
        names
    }

    /// Those of [`Self::textures`] that it may write.
    pub(crate) fn written_textures(&self) -> impl Iterator<Item = &Link> {
        let uavs =
            self.bind_uav.iter().map(|it| &it.uavs).chain(self.compute.iter().map(|it| &it.uavs));
        let uavs = uavs.flatten().filter(|uav| !uav.external).map(|uav| &uav.texture);
        let copied = self.copy.iter().flat_map(|copy| &copy.out);
        copied.chain(self.ibl.iter().flat_map(|ibl| &ibl.output)).chain(uavs)
    }

    pub(crate) fn buffers(&self) -> impl Iterator<Item = &Link> {
        let bound = self.bind_uav.iter().map(|it| &it.uav_buffers);
        let all = bound.chain(self.compute.iter().map(|it| &it.uav_buffers)).flatten();
        all.filter_map(|it| it.buffer.as_ref())
    }
}

/// Makes the tests of a pass's type, which say what rows it has.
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
