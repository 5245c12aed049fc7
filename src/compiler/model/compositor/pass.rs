//! The passes of a compositor's target.

use crate::compiler::model::CompareFunction;
use crate::compiler::model::prelude::*;

/// The maximum number of input textures of a pass.
const INPUTS: u32 = 16;

model! {
    /// One step in rendering a target.
    ///
    /// A pass has only the settings that its type uses. [`CompositorPass::new`] creates the right
    /// ones.
    pub struct CompositorPass("pass") in CLASSIC {
        header {
            #[json(rename = "type")]
            pass_type: {CompositorPassType} = CompositorPassType::RenderQuad;
            /// The name of the application's own pass type, for `render_custom`.
            custom_type: (Option<str>);
        }
        properties {
            /// A number that identifies the pass to the application's listener.
            identifier: u32;
        }
        includes {
            /// The settings of `clear`.
            #[json(flatten)]
            clear: (Option<&Clear>);
            /// The settings of `stencil`.
            #[json(flatten)]
            stencil: (Option<&Stencil>);
            /// The settings of `render_scene`.
            #[json(flatten)]
            scene: (Option<&Scene>);
            /// The settings of `render_quad`, `compute` and `render_custom`.
            #[json(flatten)]
            quad: (Option<&Quad>);
        }
        data {
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// The settings of a `clear` pass.
    #[derive(Copy)]
    pub struct Clear("pass") in CLASSIC {
        properties {
            /// The buffers to clear.
            buffers: Buffers;
            /// The colour that the colour buffer is cleared to.
            colour_value: ClearColour = ClearColour::Fixed(Colour::new(0.0, 0.0, 0.0, 0.0)),
                read: read_clear_colour,
                write: write_clear_colour,
                shape: Choice(&[Colour::SHAPE, Words(&[AUTO])]);
            /// The value that the depth buffer is cleared to.
            depth_value: f32 = 1.0;
            /// The value that the stencil buffer is cleared to.
            stencil_value: u16;
        }
    }

    /// The settings of a `stencil` pass.
    #[derive(Copy)]
    pub struct Stencil("pass") in CLASSIC {
        properties {
            /// Whether the stencil test is enabled.
            check: bool;
            /// The comparison that the stencil test makes.
            comp_func: CompareFunction = CompareFunction::LessEqual;
            /// The value to test against.
            ref_value: u32;
            /// The bits that are tested.
            mask: u32 = u32::MAX;
            /// The operation to apply when the stencil test fails.
            fail_op: StencilOperation = StencilOperation::Keep;
            /// The operation to apply when only the depth test fails.
            depth_fail_op: StencilOperation = StencilOperation::Keep;
            /// The operation to apply when both tests pass.
            pass_op: StencilOperation = StencilOperation::Keep;
            /// Whether back faces get the inverse operations.
            two_sided: bool;
            /// Whether the buffer can be read as a texture.
            read_back_as_texture: bool => only(OGRE_1_10);
        }
    }

    /// The settings of a `render_scene` pass.
    pub struct Scene("pass") in CLASSIC {
        properties {
            /// The first render queue that is drawn.
            first_render_queue: u8;
            /// The last render queue that is drawn.
            last_render_queue: u8 = 95;
            /// The material scheme to use instead of the target's.
            material_scheme: (Option<str>);
            /// The camera to use instead of the viewport's.
            camera: (Option<&Camera>), read: read_camera,
                write: write_camera,
                shape: Sequence(&[Text("name"), Optional(&Words(&[ALIGN]))]) => only(OGRE_14);
        }
    }

    /// The settings of a pass that runs a material.
    pub struct Quad("pass") in CLASSIC {
        properties {
            /// The material.
            material: (Option<Link>) => requires(ResourceKind::Material);
            /// The textures that are bound to the material's texture units, by unit.
            inputs: [Input], read: read_input,
                write: write_inputs,
                shape: INPUT => keyword("input") repeated();
            /// The data that the quad's normals carry, for `render_quad`.
            quad_normals: (Option<QuadNormals>), read: read_quad_normals;
            /// The number of thread groups along each axis, for `compute`.
            thread_groups: ([i32; 3]),
                read: read_thread_groups,
                write: |quad, lines| for count in &quad.thread_groups {
                    count.write(lines);
                },
                shape: THREAD_GROUPS
                => only(OGRE_14);
        }
    }
}

words! {
    /// The type of a compositor's pass.
    pub enum CompositorPassType {
        Clear = "clear", Stencil = "stencil", RenderScene = "render_scene",
        RenderQuad = "render_quad", Compute = "compute", RenderCustom = "render_custom",
    }

    /// A change to the stencil buffer.
    pub enum StencilOperation {
        Keep = "keep", Zero = "zero", Replace = "replace", Increment = "increment",
        Decrement = "decrement", IncrementWrap = "increment_wrap", DecrementWrap = "decrement_wrap",
        Invert = "invert",
    }

    /// The data that a full-screen quad's normals carry.
    pub enum QuadNormals {
        ViewSpace = "camera_far_corners_view_space", WorldSpace = "camera_far_corners_world_space",
    }
}

/// The colour that a `clear` pass fills the colour buffer with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum ClearColour {
    /// The viewport's background colour.
    Auto,
    /// A fixed colour.
    #[cfg_attr(feature = "json", serde(untagged))]
    Fixed(Colour),
}

record! {
    /// The buffers that a `clear` pass clears.
    #[derive(Copy, Eq, Hash)]
    pub struct Buffers {
        /// Whether the colour buffer is cleared.
        colour: bool = true;
        /// Whether the depth buffer is cleared.
        depth: bool = true;
        /// Whether the stencil buffer is cleared.
        stencil: bool;
    }

    /// The camera of a `render_scene` pass.
    pub struct Camera {
        /// The camera's name in the scene.
        name: str;
        /// Whether the camera is turned towards the cube face that is being rendered.
        align_to_face: bool;
    }

    /// An `input` of a pass.
    pub struct Input {
        /// The index of the texture unit.
        id: u32;
        /// The name of the compositor's texture.
        texture: str;
        /// The index of the attachment, if the texture has several.
        mrt_index: u32;
    }
}

impl CompositorPass {
    /// Creates a pass with the defaults of its type.
    pub fn new(pass_type: CompositorPassType) -> Self {
        let mut pass = Self { pass_type, ..Self::default() };
        match pass_type {
            CompositorPassType::Clear => pass.clear = Some(Clear::default()),
            CompositorPassType::Stencil => pass.stencil = Some(Stencil::default()),
            CompositorPassType::RenderScene => pass.scene = Some(Scene::default()),
            _ => pass.quad = Some(Quad::default()),
        }
        pass
    }

    /// Creates a pass that has the settings of every type. OGRE accepts the properties of one type
    /// of pass in any other, where they have no effect.
    pub(crate) fn of_every_type() -> Self {
        Self {
            clear: Some(Clear::default()),
            stencil: Some(Stencil::default()),
            scene: Some(Scene::default()),
            ..Self::new(CompositorPassType::RenderQuad)
        }
    }

    /// Returns the type of the pass.
    pub fn pass_type(&self) -> CompositorPassType {
        self.pass_type
    }
}

const BUFFER_NAMES: &[&str] = &["colour", "depth", "stencil"];

impl Field for Buffers {
    const SHAPE: Shape = Repeated(&Words(BUFFER_NAMES));

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let mut cleared = [false; 3];
        while args.peek().is_some() {
            if let Ok(buffer) = args.named(BUFFER_NAMES, &[0, 1, 2]) {
                cleared[buffer] = true;
            }
        }
        let [colour, depth, stencil] = cleared;
        Ok(Self { colour, depth, stencil })
    }

    fn write(&self, lines: &mut Lines) {
        for (name, cleared) in BUFFER_NAMES.iter().zip([self.colour, self.depth, self.stencil]) {
            lines.bare_if(cleared, name);
        }
    }
}

const AUTO: &str = "auto";

fn read_clear_colour(clear: &mut Clear, args: &mut Args<'_>) -> Step {
    let colour = if args.allows(OGRE_14) && args.accept(AUTO) {
        ClearColour::Auto
    } else {
        ClearColour::Fixed(args.next()?)
    };
    args.ignore_rest();
    if clear.colour_value == ClearColour::Auto && colour != ClearColour::Auto {
        args.warn(code::OVERRIDDEN_SETTING, None, &|| {
            (
                "this has no effect after `colour_value auto`".to_owned(),
                "remove one of them".to_owned(),
            )
        });
    } else {
        clear.colour_value = colour;
    }
    Ok(())
}

fn write_clear_colour(clear: &Clear, lines: &mut Lines) {
    match clear.colour_value {
        ClearColour::Auto => lines.bare(AUTO),
        ClearColour::Fixed(colour) => lines.put(&colour),
    };
}

const ALIGN: &str = "align_to_face";

fn read_camera(scene: &mut Scene, args: &mut Args<'_>) -> Step {
    args.at_most(2).or(Err(Stop::Object))?;
    let name: Option<_> = args.next()?;
    let align_to_face =
        args.accept(ALIGN) || scene.camera.as_ref().is_some_and(Camera::align_to_face);
    args.ignore_rest();
    scene.camera = name.map(|name| Camera { name, align_to_face });
    Ok(())
}

fn read_input(quad: &mut Quad, args: &mut Args<'_>) -> Step {
    args.count_in(&[2, 3]).or(Err(Stop::Object))?;
    let id = args.next()?;
    if id >= INPUTS {
        return Err(args.invalid(&Text("texture unit from 0 to 15")));
    }
    let input = Input {
        id,
        texture: args.next()?,
        mrt_index: args.optional().or(Err(Stop::Object))?.unwrap_or(0),
    };
    quad.inputs.retain(|known| known.id != id);
    if !input.texture.is_empty() {
        quad.inputs.insert(quad.inputs.partition_point(|known| known.id < id), input);
    }
    Ok(())
}

fn read_thread_groups(quad: &mut Quad, args: &mut Args<'_>) -> Step {
    if let Some(bad) = args
        .rest()
        .iter()
        .take(3)
        .position(|word| crate::base::text::number::integer(word).is_none())
    {
        args.seek(bad + 1);
        args.report_ignored(&u32::SHAPE);
        return Ok(());
    }
    for count in &mut quad.thread_groups {
        *count = args.optional()?.unwrap_or(0);
    }
    args.ignore_rest();
    Ok(())
}

const INPUT: Shape =
    Sequence(&[Integer("unit", INPUTS - 1), Text("texture"), Optional(&Integer("mrt_index", 7))]);

const THREAD_GROUPS: Shape =
    Sequence(&[Integer("x", 0xffff), Integer("y", 0xffff), Integer("z", 0xffff)]);

fn write_camera(pass: &Scene, lines: &mut Lines) {
    if let Some(camera) = &pass.camera {
        lines.put(&camera.name).bare_if(camera.align_to_face, ALIGN);
    }
}

fn write_inputs(pass: &Quad, lines: &mut Lines) {
    for input in &pass.inputs {
        let mrt_index = (input.mrt_index != 0).then_some(input.mrt_index);
        lines.put(&input.id).put(&input.texture).put(&mrt_index).end();
    }
}

fn read_quad_normals(pass: &mut Quad, args: &mut Args<'_>) -> Step {
    args.at_most(1).or(Err(Stop::Object))?;
    args.assign(&mut pass.quad_normals)
}

cached!(
    enum ClearColour {
        Auto,
        Fixed(Colour),
    }
);
