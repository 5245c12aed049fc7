//! Materials and their techniques.

mod animation;
mod blending;
mod building;
mod cube;
mod layer;
mod lighting;
mod pass;
mod pixel_format;
mod rasterising;
mod sampling;
mod texture;
mod texture_unit;

pub use blending::{
    AlphaRejection, BlendFactor, BlendOperation, CompareFunction, SceneBlend, SceneBlendOp,
    TransparentSorting,
};
pub(super) use blending::{FACTORS, SEPARATE_FACTORS, take_factors, write_factors};
pub use layer::{AlphaOp, ColourOp, LayerOperation, LayerSource, MultipassFallback};
pub use lighting::{Fog, FogMode, IlluminationStage, Iteration, LightType, Shading, VertexColour};
pub use pass::Pass;
#[cfg(feature = "json")]
pub(crate) use pass::ProgramRefs;
pub use pixel_format::PixelFormat;
pub(super) use rasterising::real_or;
pub use rasterising::{CullHardware, CullSoftware, DepthBias, PointAttenuation, PolygonMode};
#[cfg(feature = "json")]
pub(crate) use sampling::Anisotropy;
pub use sampling::{AddressMode, AddressModes, Filter, Filtering, Sampler, Sampling};
#[cfg(test)]
pub(super) use texture::OLD_ARRAY;
pub(super) use texture::texture_type;
pub use texture::{Animation, CubeFaces, Mipmaps, Texture, TextureType};
pub(crate) use texture::{FACE_SUFFIXES, with_suffix};
pub use texture_unit::{
    BindingType, CompositorTexture, ContentType, EnvMap, TextureUnit, WaveShape, WaveTarget,
    WaveXform,
};

use smol_str::SmolStr;

use super::prelude::*;
use crate::base::sorting::IndirectSort;

model! {
    /// How a surface looks: a list of techniques, of which OGRE uses the first that the GPU
    /// supports.
    ///
    /// ```
    /// let compiled = ogre_script::Compiler::default()
    ///     .compile_source("material Wall { technique { pass { texture_unit {
    ///         texture wall.png
    ///     } } } }");
    /// let unit = compiled.material("Wall").unwrap().texture_units().next().unwrap();
    /// assert_eq!(unit.texture().and_then(|texture| texture.name()), Some("wall.png"));
    /// ```
    pub struct Material("material") with setters {
        header {
            /// The name by which meshes and other scripts refer to the material.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {
            /// The quantity that the numbers in `lod_values` measure.
            lod_strategy: LodStrategy = LodStrategy::DistanceSphere, read: read_lod_strategy
                => only(CLASSIC);
            /// The threshold at which each level of detail after the first begins.
            lod_values: (rare [f32]);
            /// Whether shadows fall on the material.
            receive_shadows: bool = true;
            /// Whether the material casts shadows even if it is transparent.
            transparency_casts_shadows: bool;
        }
        rows {
            /// Sets `lod_values`, and sets the strategy to `distance_sphere`.
            lod_distances,
                read: read_lod_distances,
                write: write_lod_distances,
                shape: <Vec<f32>>::SHAPE
                => only(OGRE_14) shorthand() deprecated(
                    "write `lod_values {}`, and put `lod_strategy distance_sphere` before it if \
                     another strategy is set"
                );
            /// Sets `lod_values`, and sets the strategy to `distance_sphere`. OGRE applies the
            /// line, but also reports it as an error.
            lod_distances,
                read: read_lod_distances,
                write: write_lod_distances,
                shape: <Vec<f32>>::SHAPE
                => only(OGRE_1_10) shorthand();
            /// Replaces the image of the texture units that have this alias. If an alias is set
            /// twice, the first line wins.
            set_texture_alias,
                read: read_alias,
                write: write_aliases,
                clear: |material, _| material.aliases.0.clear(),
                shape: Sequence(&[Text("alias"), Text("image")])
                => shorthand() repeated() mentions(ResourceKind::Texture);
        }
        data {
            /// The techniques, in order of preference.
            techniques: [Technique];
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: (rare [Untyped]);
            #[json(skip)]
            aliases: {Transient<Rare<Vec<(SmolStr, Link)>>>};
        }
    }

    /// One way to draw a material.
    pub struct Technique("technique") with setters {
        header {
            /// The name, which matters only to inheritance.
            name: (Option<str>);
        }
        properties {
            /// The material scheme that the technique belongs to.
            scheme: str = SmolStr::new_static("Default");
            /// The level of detail at which the technique is used.
            lod_index: u16;
            /// The material that draws the object's shadow into a shadow texture.
            shadow_caster_material: (rare (Option<Link>)) => mentions(ResourceKind::Material);
            /// The material that draws shadows onto the object.
            shadow_receiver_material: (rare (Option<Link>))
                => only(CLASSIC) mentions(ResourceKind::Material);
            /// Rules that allow or forbid the technique on the GPUs of a vendor.
            gpu_vendor_rules: (rare [GpuVendorRule]),
                read: read_vendor_rule,
                write: |technique, lines| for rule in &technique.gpu_vendor_rules {
                    lines.put(&rule.rule).put(&rule.vendor).end();
                },
                shape: Sequence(&[Rule::SHAPE, GpuVendor::SHAPE])
                => keyword("gpu_vendor_rule") repeated();
            /// Rules that allow or forbid the technique on GPUs whose name matches a pattern.
            gpu_device_rules: (rare [GpuDeviceRule]),
                read: read_device_rule,
                write: |technique, lines| for rule in &technique.gpu_device_rules {
                    lines.put(&rule.rule).put(&rule.pattern);
                    lines.bare_if(rule.case_sensitive, "on").end();
                },
                shape: Sequence(&[Rule::SHAPE, Text("pattern"), Optional(&Bool("case_sensitive"))])
                => keyword("gpu_device_rule") repeated();
        }
        data {
            /// The passes, in the order in which they are drawn.
            passes: [Pass];
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: (rare [Untyped]);
        }
    }
}

record! {
    /// A `gpu_vendor_rule`.
    #[derive(Copy, Eq, Hash)]
    pub struct GpuVendorRule with setters {
        /// Whether the vendor's GPUs are included or excluded.
        rule: Rule = Rule::Include;
        /// The vendor.
        vendor: GpuVendor = GpuVendor::Nvidia;
    }

    /// A `gpu_device_rule`.
    pub struct GpuDeviceRule with setters {
        /// Whether the matching GPUs are included or excluded.
        rule: Rule = Rule::Include;
        /// A pattern for the GPU's name, in which `*` matches any text.
        pattern: str;
        /// Whether letter case matters in the pattern.
        case_sensitive: bool;
    }
}

words! {
    /// How a material's level of detail is chosen.
    pub enum LodStrategy {
        DistanceSphere = "distance_sphere", DistanceBox = "distance_box",
        PixelCount = "pixel_count", ScreenRatioPixelCount = "screen_ratio_pixel_count",
    }

    /// Whether a rule includes or excludes the GPUs that it matches.
    pub enum Rule { Include = "include", Exclude = "exclude" }

    /// A GPU vendor. OGRE 14 does not know the last four.
    pub enum GpuVendor {
        Nvidia = "nvidia", Amd = "amd", Intel = "intel", Imagination = "imagination technologies",
        Apple = "apple", Nokia = "nokia", Microsoft = "microsoft", MsWarp = "ms warp", Arm = "arm",
        Qualcomm = "qualcomm", Mozilla = "mozilla", Webkit = "webkit", ThreeDLabs = "3dlabs",
        S3 = "s3", Matrox = "matrox", Sis = "sis",
    }
}

impl Material {
    /// Returns the passes of every technique.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> + Clone {
        self.techniques.iter().flat_map(|technique| &technique.passes)
    }

    /// Returns the techniques in the order in which OGRE prefers them.
    pub(crate) fn techniques_by_rank(&self) -> Vec<&Technique> {
        let mut techniques = Vec::from_iter(&self.techniques);
        techniques.indirect_sort_by_key(|technique| technique.rank());
        techniques
    }

    /// Returns mutable references to the passes of every technique.
    pub fn passes_mut(&mut self) -> impl Iterator<Item = &mut Pass> {
        self.techniques.iter_mut().flat_map(|technique| &mut technique.passes)
    }

    /// Returns the texture units of every pass.
    pub fn texture_units(&self) -> impl Iterator<Item = &TextureUnit> + Clone {
        self.passes().flat_map(|pass| &pass.texture_units)
    }

    /// Returns mutable references to the texture units of every pass.
    pub fn texture_units_mut(&mut self) -> impl Iterator<Item = &mut TextureUnit> {
        self.passes_mut().flat_map(|pass| &mut pass.texture_units)
    }
}

fn read_lod_strategy(material: &mut Material, args: &mut Args<'_>) -> Step {
    args.at_most(1)?;
    let old_names =
        [("Distance", LodStrategy::DistanceBox), ("PixelCount", LodStrategy::PixelCount)];
    material.lod_strategy = match old_names.into_iter().find(|(name, _)| args.accept(name)) {
        Some((name, strategy)) => {
            let advice = || format!("write `lod_strategy {strategy}`");
            if args.deprecate(Some(0), &format!("`{name}`"), &advice) {
                args.offer_safe_fix(&|| vec![Rewrite::Value(0, strategy.to_string())]);
            }
            strategy
        }
        None if args.accept("default") => LodStrategy::DistanceSphere,
        None => args.next()?,
    };
    Ok(())
}

fn read_lod_distances(material: &mut Material, args: &mut Args<'_>) -> Step {
    const STRATEGY: &str = "lod_strategy distance_sphere";
    let changes_strategy = material.lod_strategy != LodStrategy::DistanceSphere;
    if args.has(Dialect::rejects_lod_distances) {
        let values = args.rest();
        args.error(code::UNKNOWN_PROPERTY, None, &|| {
            let before =
                if changes_strategy { format!("`{STRATEGY}` and ") } else { String::new() };
            (
                "OGRE 1.10 applies `lod_distances`, but reports it as an error".to_owned(),
                Some(format!("write {before}`lod_values {}`", values.join(" "))),
            )
        });
    }
    args.offer_safe_fix(&|| {
        let strategy = changes_strategy.then_some(Rewrite::LineBefore(STRATEGY));
        strategy.into_iter().chain([Rewrite::Keyword("lod_values")]).collect()
    });
    material.lod_strategy = LodStrategy::DistanceSphere;
    args.assign(&mut material.lod_values)
}

fn write_lod_distances(material: &Material, lines: &mut Lines) {
    if material.lod_strategy == LodStrategy::DistanceSphere {
        lines.put(&material.lod_values);
    }
}

fn read_alias(material: &mut Material, args: &mut Args<'_>) -> Step {
    args.at_most(if args.is_strict() { 2 } else { 3 })?;
    let (alias, image) = (args.next::<SmolStr>()?, args.link()?);
    args.ignore_rest();
    args.deprecate(None, &"`set_texture_alias`", &|| {
        let image = crate::compiler::syntax::quoted(&image);
        format!("use a variable for {image} in the base's `texture`, as `ogre-script upgrade` does")
    });
    if let Some((_, first)) = material.aliases.0.iter().find(|(known, _)| *known == alias) {
        if *first != image {
            args.warn(code::OVERRIDDEN_SETTING, Some(1), &|| {
                (
                    format!(
                        "this has no effect: the alias {} is already set to {}",
                        Quoted(&alias),
                        Quoted(first)
                    ),
                    "OGRE uses the first `set_texture_alias`, so a material cannot override the \
                     one in its base; use a variable instead"
                        .to_owned(),
                )
            });
        }
        return Ok(());
    }
    // In a script the units may come after this line, so the translator applies the aliases later.
    if !args.in_script() {
        let has_alias = |unit: &&mut TextureUnit| {
            unit.texture_alias.as_ref().or(unit.name.as_ref()) == Some(&alias)
        };
        for unit in material.texture_units_mut().filter(has_alias) {
            unit.replace_image(&image, None);
        }
    }
    upsert(&mut material.aliases.0, (alias, image), args, |_, _| false)
}

fn write_aliases(material: &Material, lines: &mut Lines) {
    for (alias, image) in &material.aliases.0 {
        lines.put(alias).put(image).end();
    }
}

fn read_vendor_rule(technique: &mut Technique, args: &mut Args<'_>) -> Step {
    args.count_in(&[2])?;
    let rule = args.next().unwrap_or(Rule::Include);
    let is_old = |vendor| {
        matches!(vendor, GpuVendor::ThreeDLabs | GpuVendor::S3 | GpuVendor::Matrox | GpuVendor::Sis)
    };
    let name = args.word(&GpuVendor::SHAPE)?;
    match GpuVendor::from_word(&name.to_ascii_lowercase())
        .filter(|&vendor| !is_old(vendor) || args.allows(OGRE_1_10.and(NEXT)))
    {
        Some(vendor) => {
            technique.gpu_vendor_rules.retain(|known| known.vendor != vendor);
            technique.gpu_vendor_rules.push(GpuVendorRule { rule, vendor });
        }
        None => report_vendor(name, args),
    }
    Ok(())
}

fn report_vendor(name: &str, args: &mut Args<'_>) {
    let is_amd = name.eq_ignore_ascii_case("ati");
    args.warn(code::IGNORED_VALUE, Some(1), &|| {
        let help = if is_amd {
            "write `amd`".to_owned()
        } else {
            format!("common vendors are `{}`", GpuVendor::WORDS[..3].join("`, `"))
        };
        (format!("OGRE does not know the vendor {}, so it ignores this rule", Quoted(name)), help)
    });
    args.offer_guess(&|| is_amd.then(|| Rewrite::Value(1, "amd".to_owned())));
}

fn read_device_rule(technique: &mut Technique, args: &mut Args<'_>) -> Step {
    args.count_in(&[2, 3])?;
    let (rule, pattern) = (args.next().unwrap_or(Rule::Include), args.next()?);
    let case_sensitive = args.optional().unwrap_or(None).unwrap_or(false);
    technique.gpu_device_rules.retain(|known| known.pattern != pattern);
    upsert(
        &mut technique.gpu_device_rules,
        GpuDeviceRule { rule, pattern, case_sensitive },
        args,
        |_, _| false,
    )
}

impl Technique {
    /// Returns a sort key that is lowest for the technique that OGRE prefers: one in the default
    /// scheme, at the nearest level of detail. Among equals, OGRE takes the first.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        (self.scheme() != "Default", self.lod_index)
    }
}
