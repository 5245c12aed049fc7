//! A surface as the children of SDF's `<material>`.

use super::edits::{New, XmlEdits};
use super::version::Version;
use super::xml::Element;
use crate::diagnostic::Quoted;
use crate::export::number::{fraction, rgb_text, tidy};
use crate::export::session::{Image, Session};
use crate::export::surface::{BLACK, Coverage, Map, Surface};
use crate::model::AddressMode;
use crate::text::split_path;

const WITH_LIGHTING: Version = Version(1, 4);
const WITH_SIDES_AND_SHININESS: Version = Version(1, 7);

/// A surface, and the `<material>` that it goes into.
pub(super) struct Replacement<'a> {
    pub(super) surface: Surface<'a>,
    pub(super) material: Element<'a>,
}

impl Replacement<'_> {
    fn maps(&self) -> [(&'static str, Option<Map<'_>>); 3] {
        let Surface { colour_map, normal_map, emission_map, .. } = self.surface;
        [("albedo_map", colour_map), ("normal_map", normal_map), ("emissive_map", emission_map)]
    }

    fn has_pbr_settings(&self) -> bool {
        self.surface.metal.is_some() || self.maps().iter().any(|(_, map)| map.is_some())
    }

    pub(super) fn needs_pbr(&self) -> bool {
        self.has_pbr_settings() && self.material.child("pbr").is_none()
    }

    /// The `<pbr>` element, or which image stands in its way.
    pub(super) fn pbr(&self, session: &mut Session<'_>) -> Result<New, String> {
        let surface = &self.surface;
        let mut images = Vec::new();
        for (name, map) in self.maps() {
            let Some(map) = map else { continue };
            let image = session.find_image(surface.material, map.image).map_err(|reason| {
                format!("its image {} cannot be used: {reason}", Quoted(map.image))
            })?;
            images.push((name, map, image));
        }
        let mut metal = Vec::new();
        for (name, map, image) in images {
            self.note_map_losses(session, &map);
            if name == "albedo_map" {
                self.note_alpha_losses(session, &image);
            }
            metal.push(New::text(name, image.path));
        }
        if surface.normal_map.is_none() {
            metal.extend(
                self.shader_normal_map(session).map(|image| New::text("normal_map", image.path)),
            );
        }
        let has_packed_map = surface.metal.as_ref().is_some_and(|metal| metal.map.is_some());
        metal.push(New::text(
            "metalness",
            if has_packed_map { 0.0 } else { fraction(surface.metalness()) },
        ));
        metal.push(New::text("roughness", fraction(surface.roughness())));
        Ok(New::parent("pbr", vec![New::parent("metal", metal)]))
    }

    /// Classic takes a normal map from `<shader>`, where new Gazebo does not look.
    fn shader_normal_map(&self, session: &mut Session<'_>) -> Option<Image> {
        let shader = self.material.child("shader")?;
        shader.attribute("type").filter(|kind| kind.text() == "normal_map_tangent_space")?;
        let name = split_path(shader.child("normal_map")?.text()).file_name();
        session.find_image(self.surface.material, name).ok()
    }

    fn note_map_losses(&self, session: &mut Session<'_>, map: &Map<'_>) {
        let placement = map.placement;
        let is_centred = placement.offset == placement.scale.map(|scale| 0.5 - 0.5 * scale);
        session.lose(&self.surface, &map.beyond_basic_targets());
        session.lose(
            &self.surface,
            &[
                (placement.scale != [1.0; 2], "the texture's `scale`"),
                (!is_centred && placement.rotation == 0.0, "the texture's `scroll`"),
                (map.addressing != [AddressMode::Wrap; 2], "`tex_address_mode`"),
            ],
        );
    }

    /// Gazebo always cuts an albedo map out where its alpha is below a half.
    fn note_alpha_losses(&self, session: &mut Session<'_>, image: &Image) {
        let surface = &self.surface;
        let setting = match surface.coverage {
            _ if !surface.uses_map_alpha => "opacity where the image has alpha",
            Coverage::Cutout(cutoff) if (cutoff - 0.5).abs() < 0.01 => return,
            Coverage::Cutout(_) => "the threshold of `alpha_rejection`",
            _ => "`scene_blend` by the image's alpha",
        };
        session.lose(surface, &[(image.has_alpha, setting)]);
    }

    /// Puts the surface in the place of `script`. `version` is the one that the file will have.
    pub(super) fn write(
        &self,
        script: Element<'_>,
        pbr: Option<New>,
        version: Version,
        session: &mut Session<'_>,
        edits: &mut XmlEdits,
    ) {
        let surface = &self.surface;
        let (is_shiny, is_recent) =
            (surface.specular != BLACK, version >= WITH_SIDES_AND_SHININESS);
        let has_shininess = is_shiny && surface.shininess > 0.0;
        session.accept(surface);
        session.lose(surface, &surface.beyond_basic_targets());
        session.lose(
            surface,
            &[
                (surface.is_unlit && version < WITH_LIGHTING, "`lighting off` (before SDF 1.4)"),
                (surface.is_double_sided && !is_recent, "`cull_hardware none` (before SDF 1.7)"),
                (has_shininess && !is_recent && pbr.is_none(), "the shininess (before SDF 1.7)"),
                (
                    self.has_pbr_settings() && pbr.is_none(),
                    "textures, to the `<pbr>` that is there,",
                ),
            ],
        );
        let colour = |rgb| format!("{} 1", rgb_text(rgb));
        let values = [
            ("lighting", (surface.is_unlit && version >= WITH_LIGHTING).then(|| false.to_string())),
            ("ambient", Some(colour(surface.ambient))),
            ("diffuse", Some(colour(surface.colour))),
            ("specular", is_shiny.then(|| colour(surface.specular))),
            (
                "shininess",
                (has_shininess && is_recent).then(|| tidy(surface.shininess).to_string()),
            ),
            ("emissive", (surface.emission != BLACK).then(|| colour(surface.emission))),
            ("double_sided", (surface.is_double_sided && is_recent).then(|| true.to_string())),
        ];
        let absent = values.into_iter().filter(|(name, _)| self.material.child(name).is_none());
        let new: Vec<_> =
            absent.filter_map(|(name, value)| Some(New::Text(name, value?))).chain(pbr).collect();
        edits.replace(script, &new);
        self.write_transparency(session, edits);
    }

    fn write_transparency(&self, session: &mut Session<'_>, edits: &mut XmlEdits) {
        let transparency = fraction(1.0 - self.surface.opacity);
        if self.surface.coverage != Coverage::Blended || transparency == 0.0 {
            return;
        }
        let new = [New::text("transparency", transparency)];
        let visual = self.material.parent().filter(|parent| parent.name() == "visual");
        match visual.map(|visual| visual.child("transparency")) {
            None => session.lose(&self.surface, &[(true, "alpha outside a `<visual>`")]),
            Some(None) => edits.insert_after(self.material, &new),
            // Editors write the default of 0, which says nothing against the script.
            Some(Some(old)) if old.text().parse().unwrap_or(0.0) == 0.0 => edits.replace(old, &new),
            Some(Some(_)) => session
                .lose(&self.surface, &[(true, "alpha, to the `<transparency>` that is there,")]),
        }
    }
}
