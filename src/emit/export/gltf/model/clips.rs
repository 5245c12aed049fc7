//! A mesh's animations. Their data is stored once, however many times the mesh is placed.

use foldhash::HashMap;
use serde_json::json;

use super::curve::Timeline;
use super::output::{Bounded, Output};
use crate::base::source::encoding::lossy_name;

/// The value that an animation channel changes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    /// A property of the joint with this index in the skin.
    Joint(usize, Property),
    /// The morph weights of the vertex set with this index.
    Weights(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
}

struct Clip {
    name: String,
    timeline: Timeline,
    /// The accessors of each channel's times and values.
    channels: HashMap<Target, [usize; 2]>,
}

#[derive(Default)]
pub(super) struct Clips {
    clips: Vec<Clip>,
    by_name: HashMap<String, usize>,
    /// Every target that some animation changes, with its value at rest.
    targets: Vec<(Target, Vec<f32>)>,
    known_targets: foldhash::HashSet<Target>,
}

impl Clips {
    /// Returns the index and the timeline of the animation with this name, and adds it if it is
    /// new.
    ///
    /// A skeleton's animation and a mesh's animation with the same name play together, for the
    /// length of the one that was added first.
    pub(super) fn find_or_add(&mut self, name: &str, length: f32) -> (usize, Timeline) {
        let index = *self.by_name.entry(name.to_owned()).or_insert_with(|| {
            let (name, timeline) = (lossy_name(name), Timeline::new(length));
            self.clips.push(Clip { name, timeline, channels: HashMap::default() });
            self.clips.len() - 1
        });
        (index, self.clips[index].timeline)
    }

    /// Adds a channel, unless all its values equal `rest`. `values` has `rest.len()` numbers for
    /// each time.
    pub(super) fn add(
        &mut self,
        (clip, target): (usize, Target),
        (times, values): (&[f32], &[f32]),
        rest: &[f32],
        output: &mut Output,
    ) -> Bounded {
        if values.chunks(rest.len()).any(|value| value != rest) {
            let accessors = [output.times(times)?, output.values(values, target.width())?];
            self.clips[clip].channels.insert(target, accessors);
            self.include(target, rest);
        }
        Ok(())
    }

    pub(super) fn is_still(&self) -> bool {
        self.targets.is_empty()
    }

    /// Makes every animation that does not change `target` hold it at `rest`.
    pub(super) fn include(&mut self, target: Target, rest: &[f32]) {
        if self.known_targets.insert(target) {
            self.targets.push((target, rest.to_vec()));
        }
    }

    /// Writes the animations of one placed mesh, with `prefix` before their names.
    ///
    /// OGRE starts each animation from the bind pose. A glTF player instead leaves anything that
    /// the animation does not change as the previous animation left it. So each animation gets a
    /// channel for every target that any of them changes.
    pub(super) fn write<'n>(
        &self,
        prefix: &str,
        nodes_of: impl Fn(Target) -> &'n [usize],
        output: &mut Output,
    ) -> Bounded {
        for clip in self.clips.iter().filter(|_| !self.is_still()) {
            let (mut samplers, mut channels) = (Vec::new(), Vec::new());
            for (target, rest) in &self.targets {
                let [input, values] = match clip.channels.get(target) {
                    Some(&accessors) => accessors,
                    None => {
                        let times = clip.timeline.covering([]);
                        let values = rest.repeat(times.len());
                        output.spend(values.len(), 1)?;
                        [output.times(&times)?, output.values(&values, target.width())?]
                    }
                };
                output.spend_entries(1 + nodes_of(*target).len())?;
                channels.extend(nodes_of(*target).iter().map(|node| {
                    let target = json!({ "node": node, "path": target.path() });
                    json!({ "sampler": samplers.len(), "target": target })
                }));
                samplers.push(json!({ "input": input, "output": values }));
            }
            let mut animation = json!({ "name": format!("{prefix}{}", clip.name) });
            (animation["samplers"], animation["channels"]) = (samplers.into(), channels.into());
            output.add("animations", animation)?;
        }
        Ok(())
    }
}

impl Target {
    fn path(self) -> &'static str {
        match self {
            Self::Joint(_, Property::Translation) => "translation",
            Self::Joint(_, Property::Rotation) => "rotation",
            Self::Joint(_, Property::Scale) => "scale",
            Self::Weights(_) => "weights",
        }
    }

    /// Returns the number of components in one element of the target's accessor.
    fn width(self) -> usize {
        match self {
            Self::Joint(_, Property::Rotation) => 4,
            Self::Joint(..) => 3,
            Self::Weights(_) => 1,
        }
    }
}
