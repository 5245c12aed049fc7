//! Panels and their borders.

use super::metrics::Lengths;
use super::take_reals;
use crate::compiler::model::prelude::*;

/// The maximum number of texture layers that can be tiled.
const LAYERS: u8 = 8;

model! {
    /// The settings of a `Panel` or `BorderPanel`.
    pub struct Panel("overlay_element", loose) {
        properties {
            /// The left, top, right and bottom of the part of the texture that the panel shows.
            uv_coords: ([f32; 4]) = [0.0, 0.0, 1.0, 1.0],
                read: |panel, args| read_uv(&mut panel.uv_coords, args);
            /// How many times each texture layer repeats. Layers that are drawn once are not
            /// listed.
            tilings: [Tiling],
                read: read_tiling,
                write: |panel, lines| for tiling in &panel.tilings {
                    lines.put(&tiling.layer).put(&[tiling.x, tiling.y]).end();
                },
                shape: Sequence(&[Integer("layer", LAYERS as u32 - 1), Real("x"), Real("y")])
                => keyword("tiling") repeated();
            /// Whether the panel only groups its children, and is not drawn itself.
            transparent: bool;
        }
    }

    /// The settings of a `BorderPanel`.
    pub struct Border("overlay_element", loose) {
        properties {
            /// The widths of the left, right, top and bottom edges.
            border_size: ([f32; 4]),
                read: read_border_size,
                write: |border, lines| _ = lines.put(&border.lengths.0.written(border.border_size)),
                clear: |_, _| ();
            /// The border's material.
            border_material: (Option<Link>) => requires(ResourceKind::Material);
            /// The part of the texture for the top left corner.
            border_topleft_uv: ([f32; 4]),
                read: |border, args| read_uv(&mut border.border_topleft_uv, args);
            /// The part of the texture for the top right corner.
            border_topright_uv: ([f32; 4]),
                read: |border, args| read_uv(&mut border.border_topright_uv, args);
            /// The part of the texture for the bottom right corner.
            border_bottomright_uv: ([f32; 4]),
                read: |border, args| read_uv(&mut border.border_bottomright_uv, args);
            /// The part of the texture for the bottom left corner.
            border_bottomleft_uv: ([f32; 4]),
                read: |border, args| read_uv(&mut border.border_bottomleft_uv, args);
            /// The part of the texture for the left edge.
            border_left_uv: ([f32; 4]),
                read: |border, args| read_uv(&mut border.border_left_uv, args);
            /// The part of the texture for the top edge.
            border_top_uv: ([f32; 4]),
                read: |border, args| read_uv(&mut border.border_top_uv, args);
            /// The part of the texture for the right edge.
            border_right_uv: ([f32; 4]),
                read: |border, args| read_uv(&mut border.border_right_uv, args);
            /// The part of the texture for the bottom edge.
            border_bottom_uv: ([f32; 4]),
                read: |border, args| read_uv(&mut border.border_bottom_uv, args);
        }
        data {
            #[json(skip)]
            lengths: {Transient<Lengths<4>>};
        }
    }
}

record! {
    /// How many times one texture layer of a panel repeats.
    #[derive(Copy)]
    pub struct Tiling {
        /// The index of the layer.
        layer: u8;
        /// The number of horizontal repeats.
        x: f32 = 1.0;
        /// The number of vertical repeats.
        y: f32 = 1.0;
    }
}

fn read_uv(corners: &mut [f32; 4], args: &mut Args<'_>) -> Step {
    *corners = take_reals(args)?;
    Ok(())
}

fn read_tiling(panel: &mut Panel, args: &mut Args<'_>) -> Step {
    let [layer, x, y] = take_reals(args)?;
    if !(0.0..f32::from(LAYERS)).contains(&layer) || x == 0.0 || y == 0.0 {
        args.warn(code::INVALID_VALUE, None, &|| {
            (
                "the layer must be from 0 to 7, and the tile counts must not be 0".to_owned(),
                "write `tiling LAYER X Y`; OGRE stops loading the group here".to_owned(),
            )
        });
        return Err(Stop::Property);
    }
    let layer = layer as u8;
    panel.tilings.retain(|known| known.layer != layer);
    if (x, y) != (1.0, 1.0) {
        panel.tilings.insert(
            panel.tilings.partition_point(|known| known.layer < layer),
            Tiling { layer, x, y },
        );
    }
    Ok(())
}

fn read_border_size(border: &mut Border, args: &mut Args<'_>) -> Step {
    for (index, size) in take_reals::<4>(args)?.into_iter().enumerate() {
        border.lengths.0.assign(index, size, &mut border.border_size[index], args);
    }
    Ok(())
}
