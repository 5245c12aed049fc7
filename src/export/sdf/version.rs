//! Raising a file to SDF 1.6, the first version with textures.
//!
//! sdformat rewrites an older file as it loads it, by the rules in its `1_3.convert`,
//! `1_4.convert` and `1_5.convert`. It no longer does once the number is raised, so each of those
//! rules is either applied here, or is a reason to leave the number alone.

use super::edits::{New, XmlEdits, escape};
use super::xml::Element;
use crate::diagnostic::code;
use crate::{Diagnostic, Span};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(pub(super) u32, pub(super) u32);

pub(super) const WITH_PBR: Version = Version(1, 6);

/// The root element, and the version that it declares.
pub(super) struct Declared<'a> {
    root: Element<'a>,
    number: Span,
    pub(super) version: Version,
}

impl<'a> Declared<'a> {
    pub(super) fn of(root: Element<'a>) -> Option<Self> {
        if !matches!(root.name(), "sdf" | "gazebo") {
            return None;
        }
        let number = root.attribute("version")?;
        let (major, minor) = number.text().trim().split_once('.')?;
        Some(Self { root, version: Version(major.parse().ok()?, minor.parse().ok()?), number })
    }

    /// What would change its meaning under 1.6 and cannot be rewritten here.
    pub(super) fn obstacle(&self) -> Option<&'static str> {
        let has = |path| !self.root.descendants(path).is_empty();
        let old_steps =
            ["world/physics/update_rate", "world/physics/ode/solver/dt", "world/physics/bullet/dt"];
        let actors =
            ["world/actor", "model/actor"].map(|path| self.root.descendants(path)).concat();
        if self.version >= WITH_PBR {
            None
        } else if self.version < Version(1, 3) || self.root.name() != "sdf" {
            Some("its whole layout")
        } else if self.version < Version(1, 4) && old_steps.into_iter().any(has) {
            Some("the time step in `<physics>`")
        } else if self.version < Version(1, 5)
            && actors.iter().any(|it| it.attribute("static").is_some())
        {
            Some("an actor's `static`")
        } else {
            None
        }
    }

    pub(super) fn raise(&self, edits: &mut XmlEdits) -> Diagnostic {
        edits.splice(self.number.range(), "1.6");
        let rewrites = [
            (self.keep_axis_frames(edits), "joint axes have `<use_parent_model_frame>`"),
            (self.move_world_fields(edits), "gravity and magnetic field have left `<physics>`"),
            (self.split_imu_noise(edits), "IMU noise is given for each axis"),
        ];
        let done: Vec<_> =
            rewrites.iter().filter(|(is_done, _)| *is_done).map(|(_, it)| *it).collect();
        let message = format!(
            "the SDF version is raised from {} to 1.6, which `<pbr>` needs",
            self.number.text()
        );
        let help =
            (!done.is_empty()).then(|| format!("so that they mean the same, {}", done.join("; ")));
        Diagnostic::new(code::RAISED_VERSION, self.number.clone(), message).with_optional_help(help)
    }

    /// The rules reach models at the top and in a world, but not nested ones.
    fn in_models(&self, path: &'a str) -> Vec<Element<'a>> {
        let models = ["model", "world/model"].into_iter().flat_map(|it| self.root.descendants(it));
        models.flat_map(|model| model.descendants(path)).collect()
    }

    /// Before 1.5, an axis was in the model's frame.
    fn keep_axis_frames(&self, edits: &mut XmlEdits) -> bool {
        const FLAG: &str = "use_parent_model_frame";
        let mut axes = ["joint/axis", "joint/axis2"].map(|path| self.in_models(path)).concat();
        axes.retain(|axis| self.version < Version(1, 5) && axis.child(FLAG).is_none());
        for &axis in &axes {
            edits.prepend_child(axis, &New::text(FLAG, true));
        }
        !axes.is_empty()
    }

    fn move_world_fields(&self, edits: &mut XmlEdits) -> bool {
        let mut has_moved = false;
        for physics in self.root.children("world").filter_map(|world| world.child("physics")) {
            for field in
                ["gravity", "magnetic_field"].into_iter().filter_map(|it| physics.child(it))
            {
                edits.replace(field, &[]);
                // sdformat puts it last, so a field that the world has already still wins.
                let own = physics.parent().and_then(|world| world.child(field.name()));
                edits.insert_after(own.unwrap_or(physics), &[verbatim(field)]);
                has_moved = true;
            }
        }
        has_moved
    }

    fn split_imu_noise(&self, edits: &mut XmlEdits) -> bool {
        let noises = self.in_models("link/sensor/imu/noise");
        for &noise in &noises {
            let kind = noise.child("type").map_or("none", Element::text);
            let axis = |name, old| {
                let values = ["mean", "stddev", "bias_mean", "bias_stddev"]
                    .into_iter()
                    .filter_map(|value| noise.child(old)?.child(value).map(verbatim));
                let tag = format!("noise type=\"{}\"", escape(kind));
                New::parent(name, vec![New::parent(tag, values.collect())])
            };
            let quantities = [("angular_velocity", "rate"), ("linear_acceleration", "accel")].map(
                |(new, old)| New::parent(new, ["x", "y", "z"].map(|name| axis(name, old)).into()),
            );
            edits.replace(noise, &quantities);
        }
        !noises.is_empty()
    }
}

fn verbatim(element: Element<'_>) -> New {
    New::Verbatim(element.span().text().to_owned())
}
