//! Animated values, and the ways in which OGRE and glTF interpolate them.

use glam::{Quat, Vec3, Vec4};

use crate::Dialect;
use crate::base::sorting::IndirectSort;

/// How far glTF's interpolation may differ from OGRE's, in radians or as a fraction of the value.
const TOLERANCE: f32 = 1e-4;
/// How many times the interval between two keyframes may be halved to meet the tolerance.
const MAX_HALVINGS: u32 = 6;
/// The duration of a jump, in seconds. glTF does not allow two keyframes at the same time.
pub(super) const JUMP: f32 = 1e-5;

/// The time over which an animation plays.
#[derive(Clone, Copy)]
pub(super) struct Timeline {
    pub(super) length: f32,
}

/// What a track does after its last keyframe.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    /// The track keeps its last value. The field is the time of the whole animation's last
    /// keyframe. If a track has several keyframes at that time, OGRE uses only the first.
    Holds(f32),
    /// The track moves on towards its first keyframe, which repeats after this many seconds.
    Returns(f32),
}

impl Ending {
    /// Returns how tracks end in `dialect`. `times` are the keyframe times of all the animation's
    /// tracks.
    pub(super) fn of(length: f32, times: impl Iterator<Item = f32>, dialect: Dialect) -> Self {
        match dialect.holds_last_keyframe() {
            true => Self::Holds(times.fold(f32::MIN, f32::max)),
            false => Self::Returns(Timeline::new(length).length),
        }
    }
}

impl Timeline {
    pub(super) fn new(length: f32) -> Self {
        Self { length: if length.is_finite() && length > 0.0 { length } else { 0.0 } }
    }

    /// Returns the start and end of the timeline and all the `times` between them, in ascending
    /// order and without duplicates.
    pub(super) fn covering(self, times: impl IntoIterator<Item = f32>) -> Vec<f32> {
        let within = times.into_iter().filter(|&time| 0.0 < time && time < self.length);
        let mut times = Vec::from_iter(within.chain([0.0, self.length]));
        times.indirect_sort_by(f32::total_cmp);
        times.dedup();
        times
    }
}

/// One or more keyframes, in order of time.
#[derive(Clone)]
pub(super) struct Curve<T>(Vec<(f32, T)>);

impl<T: Clone> Curve<T> {
    /// Creates a curve from keyframes in any order. Returns `None` if none has a finite time.
    pub(super) fn new(keys: impl Iterator<Item = (f32, T)>, ending: Ending) -> Option<Self> {
        let mut keys = Vec::from_iter(keys.filter(|(time, _)| time.is_finite()));
        keys.indirect_sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let (&(start, ref first), &(end, _)) = (keys.first()?, keys.last()?);
        match ending {
            Ending::Holds(last) => {
                keys.truncate(keys.partition_point(|(time, _)| *time < last) + 1)
            }
            Ending::Returns(length) if end < length.min(length + start) => {
                keys.push((length + start, first.clone()));
            }
            Ending::Returns(_) => {}
        }
        Some(Self(keys))
    }

    pub(super) fn constant(value: T) -> Self {
        Self(vec![(0.0, value)])
    }

    pub(super) fn keys(&self) -> &[(f32, T)] {
        &self.0
    }

    pub(super) fn map<U>(&self, change: impl Fn(&T) -> U) -> Curve<U> {
        Curve(self.0.iter().map(|(time, value)| (*time, change(value))).collect())
    }

    /// Returns the times at which the curve bends. Two keyframes at the same time form a jump,
    /// which adds a time just after theirs.
    pub(super) fn times(&self) -> impl Iterator<Item = f32> {
        let jumps = self.0.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        let ends = jumps.map(|pair| (pair[0].0 + JUMP).max(pair[0].0.next_up()));
        self.0.iter().map(|(time, _)| *time).chain(ends)
    }

    /// Returns the values of the keyframes before and after `time`, and how far `time` is between
    /// them, from 0 to 1.
    pub(super) fn around(&self, time: f32) -> (&T, &T, f32) {
        let next = self.0.partition_point(|(other, _)| *other < time).min(self.0.len() - 1);
        let (end, after) = &self.0[next];
        match next.checked_sub(1).map(|previous| &self.0[previous]) {
            Some((start, before)) if time < *end => (before, after, (time - start) / (end - start)),
            _ => (after, after, 0.0),
        }
    }
}

impl<T: Interpolate> Curve<T> {
    pub(super) fn at(&self, time: f32) -> T {
        let (before, after, share) = self.around(time);
        before.as_in_ogre(*after, share)
    }

    /// Returns a curve whose keyframes make glTF's interpolation follow `value_at`. That function
    /// must be smooth between the `times`.
    pub(super) fn fitting(times: Vec<f32>, value_at: impl Fn(f32) -> T) -> Self {
        let mut keys: Vec<(f32, T)> = Vec::with_capacity(times.len());
        for time in times {
            let key = (time, value_at(time));
            if let Some(&previous) = keys.last() {
                add_between(previous, key, &value_at, MAX_HALVINGS, &mut keys);
            }
            keys.push(key);
        }
        // In a run of equal values, only the first and the last are needed.
        let is_needed = |index: usize| {
            let around = keys.get(index.wrapping_sub(1)).zip(keys.get(index + 1));
            around.is_none_or(|(before, after)| before.1 != keys[index].1 || after.1 != before.1)
        };
        Self((0..keys.len()).filter(|&index| is_needed(index)).map(|index| keys[index]).collect())
    }
}

fn add_between<T: Interpolate>(
    start: (f32, T),
    end: (f32, T),
    value_at: &impl Fn(f32) -> T,
    halvings: u32,
    keys: &mut Vec<(f32, T)>,
) {
    let time_at = |share: f32| start.0 + (end.0 - start.0) * share;
    // OGRE's and glTF's interpolations of a rotation agree at the midpoint, so we compare them at
    // the quarter points.
    let strays =
        |share: f32| start.1.as_in_gltf(end.1, share).strays_from(value_at(time_at(share)));
    let is_long = end.0 - start.0 > 4.0 * JUMP && start.0 < time_at(0.5) && time_at(0.5) < end.0;
    if halvings > 0 && is_long && [0.25, 0.75].into_iter().any(strays) {
        let middle = (time_at(0.5), value_at(time_at(0.5)));
        add_between(start, middle, value_at, halvings - 1, keys);
        keys.push(middle);
        add_between(middle, end, value_at, halvings - 1, keys);
    }
}

pub(super) trait Interpolate: Copy + PartialEq {
    fn as_in_ogre(self, next: Self, share: f32) -> Self;
    fn as_in_gltf(self, next: Self, share: f32) -> Self;
    fn strays_from(self, other: Self) -> bool;
}

impl Interpolate for Vec3 {
    fn as_in_ogre(self, next: Self, share: f32) -> Self {
        self.lerp(next, share)
    }

    fn as_in_gltf(self, next: Self, share: f32) -> Self {
        self.lerp(next, share)
    }

    fn strays_from(self, other: Self) -> bool {
        self.distance(other) > TOLERANCE * other.length().max(TOLERANCE)
    }
}

impl Interpolate for Quat {
    /// Interpolates linearly and normalizes the result, taking the shorter way round.
    fn as_in_ogre(self, next: Self, share: f32) -> Self {
        unit(Vec4::from(self).lerp(on_side_of(self, next).into(), share).to_array())
    }

    /// Interpolates spherically.
    fn as_in_gltf(self, next: Self, share: f32) -> Self {
        self.slerp(on_side_of(self, next), share)
    }

    /// The distance is doubled, because a small rotation moves a quaternion by half its angle.
    fn strays_from(self, other: Self) -> bool {
        2.0 * (self - on_side_of(self, other)).length() > TOLERANCE
    }
}

/// Returns whichever of `other` and `-other` is nearer to `reference`. Both are the same rotation.
pub(super) fn on_side_of(reference: Quat, other: Quat) -> Quat {
    if reference.dot(other) < 0.0 { -other } else { other }
}

/// Normalizes four numbers into a rotation. Returns the identity if they cannot be normalized.
pub(super) fn unit(numbers: [f32; 4]) -> Quat {
    let numbers = Vec4::from(numbers);
    (numbers / numbers.abs().max_element()).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
