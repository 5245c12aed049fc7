//! `anim_texture`: a list of frames, or a numbered series of them.

use super::TextureUnit;
use super::texture::numbered_frames;
use crate::base::text::{is_number, number};
use crate::compiler::model::prelude::*;

pub(super) const ANIMATION: Shape = Choice(&[
    Sequence(&[Text("image"), Integer("frames", 32), Real("duration")]),
    Sequence(&[Text("frame"), Repeated(&Text("frame")), Real("duration")]),
]);

pub(super) fn read_animation(unit: &mut TextureUnit, args: &mut Args<'_>) -> Step {
    let words = args.rest();
    let [_, second, .., _] = words else { return args.count_in(&[3]) };
    let (frames, duration);
    if number::integer(second).is_some()
        && (is_number(second) || args.has(Dialect::counts_are_prefixes))
    {
        if !is_number(second) {
            args.warn(code::MISREAD_NUMBER, Some(1), &|| {
                (
                    format!("OGRE 14 reads {} as the number of frames", Quoted(second)),
                    "rename the frames so that they do not start with a digit".to_owned(),
                )
            });
        }
        args.seek(1);
        let count = args.next::<u32>()? as usize;
        duration = args.next()?;
        args.check_room_for_names(words[0], count)?;
        frames = numbered_frames(&args.link_to(0, words[0]), count);
    } else {
        args.seek(words.len() - 1);
        duration = args.next()?;
        frames = words[..words.len() - 1]
            .iter()
            .enumerate()
            .map(|(index, frame)| args.link_to(index, frame))
            .collect();
    }
    let content = (unit.content_type, unit.compositor.take());
    unit.set_frames(frames, duration, args.has(Dialect::shares_texture_options));
    if !args.in_script() {
        (unit.content_type, unit.compositor) = content;
    }
    Ok(())
}

pub(super) fn write_animation(unit: &TextureUnit, lines: &mut Lines) {
    let Some(animation) = &unit.anim_texture else { return };
    // Frames that start with a digit can only be written in the numbered form.
    let first = animation.frames.first().and_then(|frame| frame.rsplit_once("_0."));
    let image = first.map(|(base, extension)| Link::from(format!("{base}.{extension}").as_str()));
    match image.filter(|image| numbered_frames(image, animation.frames.len()) == animation.frames) {
        Some(image) => lines.put(&image).bare(animation.frames.len()),
        None => lines.put(&animation.frames),
    };
    lines.put(&animation.duration);
}
