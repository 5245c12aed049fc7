//! The bones, animations and links of a `.skeleton.xml`.

use quick_xml::events::BytesStart;

use super::bones::Bones;
use super::chunks::MeshResult;
use super::contents::{MeshFault, add};
use super::data::Transform;
use super::xml::{attribute, for_each_tag};
use crate::Dialect;
use crate::base::diagnostic::Quoted;
use crate::compiler::loader::{FileRules, Stream};
use crate::formats::xml::{rotation_about, value, vector};

pub(super) fn read(stream: &mut Stream<'_>, rules: FileRules) -> MeshResult<Bones> {
    if stream.left() > rules.size_limit {
        return Err(MeshFault::TooLarge(rules.size_limit));
    }
    let mut reader = Reader::default();
    for_each_tag(stream, rules.encoding, "skeleton", |tag, _| reader.take(tag, rules.dialect))?;
    Ok(reader.bones)
}

#[derive(Default)]
struct Reader {
    bones: Bones,
    /// Whether a keyframe has been read since the last bone.
    is_in_keyframe: bool,
    /// The angle of the latest rotation. Its axis follows in a separate element.
    angle: f32,
}

impl Reader {
    fn take(&mut self, tag: &BytesStart<'_>, dialect: Dialect) -> MeshResult {
        let number = |name| value(tag, name).unwrap_or(0.0);
        match tag.name().0 {
            "bone" => {
                let handle =
                    value::<u32>(tag, "id").unwrap_or(self.bones.skeleton.bones.len() as u32);
                self.bones.add(attribute(tag, "name")?, handle as u16, dialect)?;
                self.is_in_keyframe = false;
            }
            "boneparent" => self.bones.join(self.bone(tag, "bone")?, self.bone(tag, "parent")?)?,
            "animation" => self.bones.add_animation(attribute(tag, "name")?, number("length"))?,
            "baseinfo" => {
                self.bones
                    .set_base(attribute(tag, "baseanimationname")?, number("basekeyframetime"));
            }
            "track" => {
                let track = self.bones.new_track(self.bone(tag, "bone")?)?;
                if let Some(tracks) = self.bones.tracks() {
                    tracks.push(track);
                }
            }
            "keyframe" => {
                if let Some(keyframes) = self.bones.keyframes() {
                    keyframes.push((number("time"), Transform::default()));
                }
                self.is_in_keyframe = true;
            }
            "rotation" | "rotate" => self.angle = number("angle"),
            "animationlink" => {
                let link = (attribute(tag, "skeletonName")?, value(tag, "scale").unwrap_or(1.0));
                add(&mut self.bones.skeleton.links, link)?;
            }
            _ => _ = self.add_to_transform(tag),
        }
        Ok(())
    }

    /// Fills in a part of the latest bone or keyframe, if there is one.
    fn add_to_transform(&mut self, tag: &BytesStart<'_>) -> Option<()> {
        let transform = match self.is_in_keyframe {
            true => &mut self.bones.keyframes()?.last_mut()?.1,
            false => &mut self.bones.skeleton.bones.last_mut()?.transform,
        };
        match tag.name().0 {
            "position" | "translate" => transform.translation = vector(tag),
            "axis" => transform.rotation = rotation_about(vector(tag), self.angle),
            "scale" => {
                let factor = |axis| value(tag, "factor").or_else(|| value(tag, axis));
                transform.scale = ["x", "y", "z"].map(|axis| factor(axis).unwrap_or(1.0));
            }
            _ => {}
        }
        Some(())
    }

    /// Returns the handle of the bone that the attribute `name` refers to.
    fn bone(&self, tag: &BytesStart<'_>, name: &str) -> MeshResult<u16> {
        let name = attribute(tag, name)?;
        let unknown = || {
            MeshFault::Refused(format!("it uses the bone {}, which does not exist", Quoted(&name)))
        };
        self.bones.handles_by_name.get(&name).copied().ok_or_else(unknown)
    }
}
