//! The places where a file asks for a material script.

use super::document::Document;
use super::xml::Element;

/// What sdformat writes for a value that was never set.
const UNSET: &str = "__default__";

#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    /// What has to go: a `<script>`, or URDF's `<material>` with a name for its text.
    pub(super) element: Element<'a>,
    /// SDF's `<material>` that it goes into, if there is one already.
    pub(super) material: Option<Element<'a>>,
    pub(super) visual: Option<Element<'a>>,
}

/// What a material lies on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// A box, a cylinder or the like, whose inside is never seen.
    Solid,
    Plane,
    /// A mesh, and whether its format can hold materials.
    Mesh {
        has_own_look: bool,
    },
    /// It is given elsewhere, as in URDF.
    Unknown,
}

impl Document {
    pub(super) fn uses(&self) -> Vec<Use<'_>> {
        self.xml.elements().filter_map(Use::at).filter(|it| !it.element.is_in("plugin")).collect()
    }
}

/// Whether it is URDF's `<gazebo reference="link"><material>Name</material></gazebo>`. A macro
/// may hold the `<material>` alone.
fn names_a_script(material: Element<'_>) -> bool {
    let has_name = !material.text().is_empty() || material.attribute("value").is_some();
    let is_placed = material.owner().is_some_and(|owner| match owner.name() {
        "gazebo" => owner.attribute("version").is_none(),
        name => name.starts_with("xacro:"),
    });
    has_name && is_placed && material.is_leaf()
}

impl<'a> Use<'a> {
    fn at(element: Element<'a>) -> Option<Self> {
        match element.name() {
            "script" => {
                let material = element.owner().filter(|owner| owner.name() == "material")?;
                let visual = material.owner().filter(|owner| owner.name() == "visual");
                Some(Self { element, material: Some(material), visual })
            }
            "material" if names_a_script(element) => {
                let gazebo = element.parent().filter(|parent| parent.name() == "gazebo");
                let visual = gazebo.and_then(|gazebo| gazebo.child("visual"));
                let own = visual.and_then(|visual| visual.child("material"));
                Some(Self {
                    element,
                    material: own.filter(|it| it.child("script").is_none()),
                    visual,
                })
            }
            _ => None,
        }
    }

    pub(super) fn is_urdf(self) -> bool {
        self.element.name() == "material"
    }

    /// `None` if it names no material.
    pub(super) fn name(self) -> Option<&'a str> {
        let name = match self.is_urdf() {
            true => self.element.attribute_text("value").unwrap_or(self.element.text()),
            false => self.element.child("name")?.text(),
        };
        Some(name).filter(is_set)
    }

    /// The name as it is written, with any template syntax in it.
    pub(super) fn written_name(self) -> &'a str {
        let element = if self.is_urdf() { Some(self.element) } else { self.element.child("name") };
        let content = element.map(Element::written_content).filter(|text| !text.is_empty());
        content.or(self.name()).unwrap_or_default()
    }

    pub(super) fn uris(self) -> impl Iterator<Item = &'a str> {
        self.element.children("uri").map(Element::text).filter(is_set)
    }

    /// An element that the `<material>` has beside the script.
    pub(super) fn own(self, name: &'a str) -> Option<Element<'a>> {
        self.material?.child(name)
    }

    pub(super) fn transparency(self) -> Option<Element<'a>> {
        self.visual?.child("transparency")
    }

    pub(super) fn shape(self) -> Shape {
        let Some(geometry) = self.visual.and_then(|visual| visual.child("geometry")) else {
            return Shape::Unknown;
        };
        let has = |name| geometry.child(name).is_some();
        if let Some(mesh) = geometry.child("mesh") {
            let file = mesh.child("uri").map_or("", Element::text);
            Shape::Mesh { has_own_look: !file.to_ascii_lowercase().ends_with(".stl") }
        } else if has("plane") {
            Shape::Plane
        } else if ["box", "cylinder", "sphere", "capsule", "ellipsoid", "cone"].into_iter().any(has)
        {
            Shape::Solid
        } else {
            Shape::Unknown
        }
    }
}

fn is_set(text: &&str) -> bool {
    !["", UNSET].contains(text)
}
