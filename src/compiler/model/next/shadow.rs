//! Shadow nodes, which scripts declare with `compositor_node_shadow`.

use super::NodeContents;
use super::texture::GLOBAL_PREFIX;
use super::values::{push_within_limit, report_fatal, take_number};
use crate::compiler::model::prelude::*;

model! {
    /// A node that draws shadow maps, for the scene passes that name it.
    pub struct ShadowNode("compositor_node_shadow") in NEXT {
        header {
            /// The name by which passes refer to the shadow node.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {}
        rows {
            /// Declares a shadow map with the settings on the lines above. The number that is given
            /// to the map is ignored.
            shadow_map,
                read: read_map,
                write: |node, lines| for (index, map) in node.shadow_maps.iter().enumerate() {
                    map.write_declaration(index, lines);
                },
                clear: |node, _| node.shadow_maps.clear(),
                shape: MAP
                => shorthand() repeated();
        }
        includes {
            /// The node's textures and targets.
            #[json(flatten)]
            contents: (&NodeContents);
            /// The settings that the next shadow map gets.
            #[json(skip)]
            settings: {Transient<ShadowMap>};
        }
        data {
            /// The shadow maps. A map's number is its index in this list.
            shadow_maps: [ShadowMap];
        }
    }

    /// A `shadow_map`. In a script, its settings are written above it in the shadow node.
    pub struct ShadowMap("compositor_node_shadow") in NEXT {
        header {
            /// The texture that holds the map.
            texture: Link;
            /// The map's area in the texture: left, top, width and height, from 0 to 1.
            uv: ([f32; 4]) = WHOLE;
            /// The slice of the texture that holds the map.
            array_index: u8;
            /// The index of the light that the map is for, counting from the nearest light.
            light: u32;
            /// The index of the light's split that the map is for.
            split: u32;
        }
        properties {
            /// How the shadow camera is fitted to the view.
            technique: ShadowTechnique = ShadowTechnique::Uniform;
            /// The number of ranges that `pssm` splits the view into.
            num_splits: u32 = 3, read: |map, args| read_setting(&mut map.num_splits, args);
            /// The number of splits that do not shimmer as the camera turns.
            num_stable_splits: u32,
                read: |map, args| read_setting(&mut map.num_stable_splits, args);
            /// The spacing of the splits, from 0 for even to 1 for logarithmic.
            pssm_lambda: f32 = 0.95, read: |map, args| read_setting(&mut map.pssm_lambda, args);
            /// How far the splits overlap.
            pssm_split_padding: f32 = 1.0,
                read: |map, args| read_setting(&mut map.pssm_split_padding, args);
            /// How much of a split is blended with the next.
            pssm_split_blend: f32 = 0.125,
                read: |map, args| read_setting(&mut map.pssm_split_blend, args);
            /// How much of the last split fades out.
            pssm_split_fade: f32 = 0.313,
                read: |map, args| read_setting(&mut map.pssm_split_fade, args);
            /// How far a point is moved along its normal. Ogre-Next never applies a script's value
            /// to a shadow map.
            normal_offset_bias: f32 = 168.0,
                read: |map, args| read_discarded(&mut map.normal_offset_bias, args);
            /// The factor that the constant bias is multiplied by. Ogre-Next never applies a
            /// script's value to a shadow map.
            constant_bias_scale: f32 = 1.0,
                read: |map, args| read_discarded(&mut map.constant_bias_scale, args);
        }
    }
}

words! {
    /// How a shadow camera is fitted to the view.
    pub enum ShadowTechnique {
        Uniform = "uniform", PlaneOptimal = "planeoptimal", Focused = "focused", Pssm = "pssm",
    }
}

const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
const OPTION: Shape = Words(&["uv", "light", "split"]);
const MAP: Shape = Sequence(&[
    u8::SHAPE,
    Text("texture"),
    Optional(&Sequence(&[Words(&["uv"]), <[f32; 4]>::SHAPE])),
    Words(&["light"]),
    u8::SHAPE,
    Optional(&Sequence(&[Words(&["split"]), u8::SHAPE])),
]);

impl ShadowMap {
    pub(crate) fn write_declaration(&self, index: usize, lines: &mut Lines) {
        lines.bare(index).put(&self.texture);
        if self.uv != WHOLE {
            lines.bare("uv").put(&self.uv);
        }
        lines.bare("light").put(&self.light);
        if self.split != 0 {
            lines.bare("split").put(&self.split);
        }
        lines.end();
    }

    fn read_option(&mut self, args: &mut Args<'_>, light: &mut Option<u32>) -> Step {
        match (args.word(&OPTION)?, args.position() - 1) {
            ("uv", at) => {
                if args.rest().len() <= 4 {
                    let message = "`uv` takes four numbers, and cannot end the line";
                    let help = "put it before `light`";
                    return Err(args.error(code::MISSING_VALUE, Some(at), &|| {
                        (message.into(), Some(help.into()))
                    }));
                }
                let _ = args.fill(&mut self.uv);
                args.seek(at + 5);
            }
            ("array_index", at) => {
                let (message, help) =
                    ("Ogre-Next always rejects `array_index`", "use `uv` in an atlas");
                let stop = args
                    .error(code::INVALID_VALUE, Some(at), &|| (message.into(), Some(help.into())));
                if args.rest().len() <= 1 {
                    return Err(stop);
                }
                args.seek(at + 2);
            }
            ("light", _) => *light = u32::try_from(take_number::<i32>(args)?).ok(),
            ("split", _) => self.split = take_number(args)?,
            (_, 0) => {}
            (_, 1) => {
                args.seek(1);
                self.texture = args.local_name()?;
            }
            _ => _ = args.invalid(&OPTION),
        }
        Ok(())
    }
}

/// Reads a shadow map's setting. Extra values are an error, but the first value is still used. An
/// invalid value ends the node.
fn read_setting<F: Field>(field: &mut F, args: &mut Args<'_>) -> Step {
    let _ = args.at_most(1);
    *field = args.next().or(Err(Stop::Object))?;
    Ok(())
}

fn read_discarded(field: &mut f32, args: &mut Args<'_>) -> Step {
    if !args.in_script() {
        return read_setting(field, args);
    }
    read_setting(&mut 0.0_f32, args)?;
    let keyword = args.keyword();
    args.warn(code::IGNORED_VALUE, None, &|| {
        (
            format!("Ogre-Next never applies `{keyword}` to a shadow map"),
            "set it from code".to_owned(),
        )
    });
    Ok(())
}

fn read_map(node: &mut ShadowNode, args: &mut Args<'_>) -> Step {
    let (mut map, mut light) = (node.settings.0.clone(), None);
    while args.peek().is_some() {
        map.read_option(args, &mut light)?;
    }
    let Some(light) = light.filter(|_| !map.texture.is_empty()) else {
        let describe = || ("a shadow map needs a texture and a light".to_owned(), None);
        return Err(args.error(code::MISSING_VALUE, None, &describe));
    };
    if map.texture.starts_with(GLOBAL_PREFIX) {
        let help = "declare a texture in this node";
        return Err(report_fatal(args, 1, "a shadow map cannot be in a workspace's texture", help));
    }
    if node.shadow_maps.iter().any(|known| (known.light, known.split) == (light, map.split)) {
        let help = "give each map another `light` or `split`";
        return Err(report_fatal(
            args,
            0,
            "this split of this light already has a shadow map",
            help,
        ));
    }
    push_within_limit(&mut node.shadow_maps, ShadowMap { light, ..map }, args)
}
