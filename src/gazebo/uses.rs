//! Finds a file's uses: the places that say how something looks, or that rely on Classic's default.

use super::document::{Document, Together};
use super::pose::{UP, direction_and_length, placed};
use super::xml::Element;

/// The text that sdformat writes for a value that was never set.
const UNSET: &str = "__default__";

/// The maximum number of a material's children to examine. Real materials have few, and the limit
/// prevents quadratic time if one has many scripts.
const MAX_CHILDREN: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    document: &'a Document,
    pub(super) kind: Kind,
    /// The element that `kind` describes.
    pub(super) element: Element<'a>,
    /// The existing SDF `<material>` that will receive the new values, if there is one.
    pub(super) material: Option<Element<'a>>,
    pub(super) visual: Option<Element<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A `<script>`.
    Script,
    /// A URDF `<material>` whose text is the name of a script.
    Name,
    /// A `<material>` without a script.
    Colours,
    /// The `<geometry>` of a visual without a material.
    Bare,
}

/// The geometry that a material is applied to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// A box, a cylinder or the like, whose inside is never seen.
    Solid,
    /// A plane, and whether it faces upwards.
    Plane {
        is_level: bool,
    },
    /// A mesh, and whether its format can hold materials.
    Mesh {
        has_own_look: bool,
    },
    Heightmap,
    /// The geometry is defined elsewhere, as in URDF, or is not recognized.
    Unknown,
}

impl Document {
    /// Returns the uses of scripts, including those that an earlier run set aside.
    pub(super) fn scripts(&self) -> Vec<Use<'_>> {
        let uses = self.xml.elements().filter_map(|element| Use::of_script(self, element));
        uses.filter(|usage| !usage.element.is_in("plugin") && !is_in_urdf_visual(usage.element))
            .collect()
    }

    /// Returns whether a visual has no material, and no template could give it one.
    pub(super) fn lacks_material(&self, visual: Element<'_>) -> bool {
        let inserts_pose = |child: Element<'_>| {
            let block =
                child.attribute_text("name").filter(|_| child.name() == "xacro:insert_block");
            block.is_some_and(|name| name.contains("origin") || name.contains("pose"))
        };
        let may_be_material = |child: Element<'_>| {
            child.original_name() == "material"
                || (child.name().starts_with("xacro:") && !inserts_pose(child))
        };
        !visual.all_children().any(may_be_material) && !self.has_tags_among_children(visual)
    }

    /// Returns the materials that have no script, and the visuals that have no material.
    pub(super) fn plain_uses(&self) -> Vec<Use<'_>> {
        let scripts = self.scripts().into_iter().filter_map(|usage| usage.material);
        let scripted: foldhash::HashSet<_> = scripts.map(|material| material.range()).collect();
        let coloured = self.drawn("material").filter_map(|material| {
            let owner = material.owner()?;
            let visual = Some(owner).filter(|owner| owner.name() == "visual");
            // A macro or a property may hold a material without its visual.
            let has_colour =
                ["ambient", "diffuse"].iter().any(|name| material.child(name).is_some());
            let is_placed = visual.is_some() || (has_colour && owner.name().starts_with("xacro:"));
            let (kind, element) = (Kind::Colours, material);
            (is_placed && !scripted.contains(&material.range())).then_some(Use {
                document: self,
                kind,
                element,
                material: Some(material),
                visual,
            })
        });
        let bare = self.drawn("visual").filter_map(|visual| {
            let (kind, element) = (Kind::Bare, visual.child("geometry")?);
            let usage = Use { document: self, kind, element, material: None, visual: Some(visual) };
            self.lacks_material(visual).then_some(usage)
        });
        coloured.chain(bare).filter(|usage| !is_in_urdf_visual(usage.element)).collect()
    }
}

/// Returns whether `element` is in the visual of a URDF link, where sdformat reads none of SDF's
/// elements. URDF's shapes can be recognized by their attributes, because SDF's shapes have none.
fn is_in_urdf_visual(element: Element<'_>) -> bool {
    let Some(visual) = element.ancestors().find(|outer| outer.name() == "visual") else {
        return false;
    };
    let mut shapes = visual.children("geometry").flat_map(Element::all_children);
    let is_urdf_shape = |shape: Element<'_>| {
        ["size", "radius", "filename"].iter().any(|name| shape.attribute(name).is_some())
    };
    shapes.any(is_urdf_shape)
        || (visual.is_in("robot") && visual.is_in("link") && !visual.is_in("gazebo"))
}

/// Returns whether `material` has the URDF form
/// `<gazebo reference="link"><material>Name</material></gazebo>`. A macro may contain the
/// `<material>` alone. Without a `reference`, sdformat does not apply the material to any visual.
fn names_a_script(material: Element<'_>) -> bool {
    let has_name = !material.text().is_empty() || material.attribute("value").is_some();
    let is_placed = material.owner().is_some_and(|owner| match owner.name() {
        "gazebo" => owner.attribute_text("reference").is_some_and(|link| !link.is_empty()),
        name => name.starts_with("xacro:"),
    });
    has_name && is_placed && material.is_leaf()
}

impl Shape {
    /// Returns the shape of an SDF or URDF `<geometry>`.
    pub(super) fn of(geometry: Element<'_>) -> Self {
        let Some(shape) = geometry.all_children().next() else { return Self::Unknown };
        match shape.name() {
            "mesh" => {
                let file = shape.attribute_text("filename");
                let file = file.or(shape.child("uri").map(Element::text)).unwrap_or_default();
                Self::Mesh { has_own_look: !file.to_ascii_lowercase().ends_with(".stl") }
            }
            "plane" => {
                let normal = shape.child("normal").and_then(Element::numbers).unwrap_or(UP);
                Self::Plane {
                    is_level: placed(geometry, direction_and_length(normal).0).1[2] > 0.9,
                }
            }
            "heightmap" => Self::Heightmap,
            "box" | "cylinder" | "sphere" | "capsule" | "ellipsoid" | "cone" | "polyline" => {
                Self::Solid
            }
            _ => Self::Unknown,
        }
    }

    /// Returns whether Classic draws this shape white when it has no material.
    pub(super) fn is_white_by_default(self) -> bool {
        matches!(self, Self::Solid | Self::Plane { .. } | Self::Mesh { has_own_look: false })
    }
}

impl<'a> Use<'a> {
    fn of_script(document: &'a Document, element: Element<'a>) -> Option<Self> {
        match element.original_name() {
            "script" => {
                let material =
                    element.owner().filter(|owner| owner.original_name() == "material")?;
                let visual = material.owner().filter(|owner| owner.name() == "visual");
                Some(Self {
                    document,
                    kind: Kind::Script,
                    element,
                    material: Some(material),
                    visual,
                })
            }
            "material" if names_a_script(element) => {
                let gazebo = element.parent().filter(|parent| parent.name() == "gazebo");
                let visual = gazebo.and_then(|gazebo| gazebo.child("visual"));
                let own = visual.and_then(|visual| visual.child("material"));
                let material = own.filter(|own| own.child("script").is_none());
                Some(Self { document, kind: Kind::Name, element, material, visual })
            }
            _ => None,
        }
    }

    /// Returns whether the use's `<material>` is directly inside URDF's `<gazebo>`, where sdformat
    /// expects only a name.
    pub(super) fn lacks_visual(self) -> bool {
        let owner = self.material.and_then(Element::owner);
        owner
            .is_some_and(|owner| owner.name() == "gazebo" && owner.attribute("reference").is_some())
    }

    /// Returns the name of the material that the use refers to, if any.
    pub(super) fn name(self) -> Option<&'a str> {
        let name = match self.kind {
            Kind::Name => self.element.attribute_text("value").unwrap_or(self.element.text()),
            Kind::Script => self.element.child("name")?.text(),
            Kind::Colours | Kind::Bare => return None,
        };
        Some(name).filter(is_set)
    }

    /// Returns the name as it is written, including any template syntax.
    pub(super) fn written_name(self) -> &'a str {
        let element =
            if self.kind == Kind::Name { Some(self.element) } else { self.element.child("name") };
        let content = element.map(Element::written_content).filter(|text| !text.is_empty());
        content.or(self.name()).unwrap_or_default()
    }

    pub(super) fn uris(self) -> impl Iterator<Item = &'a str> {
        self.element.children("uri").map(Element::text).filter(is_set)
    }

    /// Returns the other children of the use's `<material>`, each with whether a template outputs
    /// it together with the use.
    pub(super) fn neighbours(self) -> impl Iterator<Item = (Element<'a>, Together)> {
        let children = self.material.into_iter().flat_map(Element::all_children);
        let unwrapped = children.flat_map(|child| {
            let inner = child.all_children().filter(move |_| child.is_condition());
            inner.chain((!child.is_condition()).then_some(child))
        });
        let others = unwrapped.take(MAX_CHILDREN).filter(move |&other| other != self.element);
        others.map(move |other| match self.kind {
            Kind::Script => (other, self.document.together(self.element, other)),
            _ => (other, Together::Always),
        })
    }

    /// Returns the child of the `<material>` called `name`, if it is always present together with
    /// the use.
    pub(super) fn own(self, name: &str) -> Option<Element<'a>> {
        let mut own = self.neighbours().filter(|(_, together)| *together == Together::Always);
        own.find(|(element, _)| element.name() == name).map(|(element, _)| element)
    }

    /// Returns whether a template may leave the use out while keeping its `<material>`.
    pub(super) fn is_optional(self) -> bool {
        self.material.is_some_and(|material| self.document.has_computed_children(material))
    }

    pub(super) fn geometry(self) -> Option<Element<'a>> {
        self.visual?.child("geometry")
    }

    pub(super) fn transparency(self) -> Option<Element<'a>> {
        self.visual?.child("transparency")
    }

    pub(super) fn shape(self) -> Shape {
        self.geometry().map_or(Shape::Unknown, Shape::of)
    }
}

pub(super) fn is_set(text: &&str) -> bool {
    !["", UNSET].contains(text)
}
