//! The parameters of a datablock that lights do not affect.

use super::parameters::{
    self, LayerBlendMode, UV_SET, drop_datablock, split, starts_with_digit, take_uv_set,
};
use crate::base::diagnostic::suggest;
use crate::compiler::model::prelude::*;

/// Declares [`Unlit`], with a row for each layer after the first.
macro_rules! with_layers { ($($layer:literal)*) => { pastey::paste! { model! {
    /// The parameters of an `hlms NAME unlit` block. If a parameter is set twice, the first line
    /// wins.
    pub struct Unlit("hlms", loose) in NEXT {
        properties {
            /// The colour that the images are multiplied by, if any.
            diffuse: (Option<Colour>), read: |unlit, args| {
                let is_blank = args.words().iter().all(|word| word.is_empty());
                let colour = (!is_blank).then(|| parameters::colour(args, Colour::BLACK));
                unlit.diffuse = colour.or(Some(Colour::WHITE));
                Ok(())
            };
        }
        rows {
            /// The first layer's image, UV set and blend mode, in any order.
            diffuse_map, read: read_layer, write: write_layer, clear: clear_layer, shape: LAYER
                => mentions(ResourceKind::Texture);
        $(
            /// Like `diffuse_map`, for the layer whose number ends the keyword.
            [<diffuse_map $layer>], read: read_layer, write: write_layer, clear: clear_layer,
                shape: LAYER => mentions(ResourceKind::Texture);
        )*
            /// Meant to give layers an animation matrix, but does not work. One value has no
            /// effect, and two values make Ogre-Next drop the datablock.
            animate, read: read_animate, write: |_, _| (), shape: Integer("layer", 15)
                => shorthand();
        }
        data {
            /// The layers that have an image, from the bottom up.
            diffuse_maps: [UnlitLayer];
        }
    }
}}}}

with_layers!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

record! {
    /// One image of an [`Unlit`] datablock.
    pub struct UnlitLayer {
        /// The index of the layer: 0 for `diffuse_map`, 1 for `diffuse_map1`, and so on.
        layer: u8;
        /// The image.
        texture: Link;
        /// The UV set.
        uv: u8;
        /// How the layer is blended with the layers below it.
        blend_mode: LayerBlendMode = LayerBlendMode::NormalNonPremul;
    }
}

const LAYER: Shape =
    Sequence(&[Text("image"), Optional(&UV_SET), Optional(&LayerBlendMode::SHAPE)]);

fn layer_of(keyword: &str) -> u8 {
    keyword.trim_start_matches("diffuse_map").parse().unwrap_or(0)
}

fn read_layer(unlit: &mut Unlit, args: &mut Args<'_>) -> Step {
    let mut layer = UnlitLayer { layer: layer_of(args.keyword()), ..UnlitLayer::default() };
    split(args, |args| {
        while let Some(word) = args.peek() {
            let at = args.position();
            if starts_with_digit(word) {
                layer.uv = take_uv_set(args)?;
                if word.contains(char::is_alphabetic) {
                    args.warn(code::IGNORED_VALUE, Some(at), &|| {
                        let help =
                            "an image's name cannot start with a digit here: rename the file";
                        (format!("Ogre-Next reads {} as a UV set", Quoted(word)), help.to_owned())
                    });
                }
            } else if LayerBlendMode::from_word(word).is_some() {
                layer.blend_mode = args.next()?;
            } else {
                if !layer.texture.is_empty() {
                    warn_of_second_image(args, word, &layer.texture);
                }
                layer.texture = args.link()?;
            }
        }
        Ok(())
    })?;
    if !layer.texture.is_empty() {
        clear_layer(unlit, args.keyword());
        let place = unlit.diffuse_maps.partition_point(|known| known.layer < layer.layer);
        unlit.diffuse_maps.insert(place, layer);
    }
    Ok(())
}

fn warn_of_second_image(args: &mut Args<'_>, word: &str, first: &str) {
    let (at, meant) = (args.position(), suggest::nearest(word, LayerBlendMode::SHAPE.words()));
    args.warn(code::IGNORED_VALUE, Some(at), &|| {
        let (word, first) = (Quoted(word), Quoted(first));
        let otherwise = || "an image's name cannot have a space here".to_owned();
        let message = format!("Ogre-Next uses {word} as the image, instead of {first}");
        (message, meant.map_or_else(otherwise, suggest::question))
    });
    args.offer_guess(&|| meant.map(|meant| Rewrite::Value(at, meant.to_owned())));
}

fn write_layer(unlit: &Unlit, lines: &mut Lines) {
    let index = layer_of(lines.keyword());
    if let Some(layer) = unlit.diffuse_maps.iter().find(|layer| layer.layer == index) {
        let blending =
            Some(layer.blend_mode).filter(|&mode| mode != LayerBlendMode::NormalNonPremul);
        lines.put(&layer.texture).put(&Some(layer.uv).filter(|&set| set != 0)).put(&blending);
    }
}

fn clear_layer(unlit: &mut Unlit, keyword: &str) {
    unlit.diffuse_maps.retain(|known| known.layer != layer_of(keyword));
}

fn read_animate(_: &mut Unlit, args: &mut Args<'_>) -> Step {
    const HELP: &str = "remove the line, and call `setEnableAnimationMatrix` from code";
    if args.len() > 1 || args.peek().is_some_and(|word| word.contains(' ')) {
        let stop = drop_datablock(
            args,
            args.len() - 1,
            "`animate` fails if it has more than one value",
            HELP,
        );
        args.offer_guess(&|| Some(Rewrite::RemoveLine));
        return Err(stop);
    }
    args.warn(code::IGNORED_VALUE, None, &|| {
        ("`animate` has no effect".to_owned(), HELP.to_owned())
    });
    args.offer_safe_fix(&|| vec![Rewrite::RemoveLine]);
    Ok(())
}
