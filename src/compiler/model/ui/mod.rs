//! Overlay scripts: flat panels and text drawn over the scene.

mod metrics;
mod panel;
mod text_area;

pub use metrics::MetricsMode;
pub use panel::{Border, Panel, Tiling};
pub use text_area::TextArea;

use super::prelude::*;
use crate::compiler::dictionary::field::joined;

/// The highest `zorder`. OGRE multiplies the value by 100 and stores the result in 16 bits.
const HIGHEST_ZORDER: u32 = 655;

model! {
    /// A layer of elements drawn over the scene.
    pub struct Overlay("overlay") {
        header {
            /// The name.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {
            /// The stacking order. An overlay with a higher value is drawn in front.
            zorder: u16 = 100, read: read_zorder, shape: Integer("integer", HIGHEST_ZORDER);
        }
        data {
            /// The overlay's panels, in order.
            elements: [OverlayElement];
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// A panel or a text area. An element at the top level of a script serves as a template.
    ///
    /// An element has only the settings that its type uses. [`OverlayElement::new`] creates the
    /// right ones.
    pub struct OverlayElement("overlay_element", loose) {
        header {
            /// The name. A child copied from a template is called `Parent/Child`.
            name: str;
            #[json(flatten)]
            origin: {Origin};
            #[json(rename = "type")]
            element_type: {ElementType} = ElementType::Panel;
        }
        properties {
            /// The distance from the parent's left edge, or from where `horz_align` says.
            left: f32;
            /// The distance from the parent's top edge, or from where `vert_align` says.
            top: f32;
            /// The width.
            width: f32 = 1.0;
            /// The height.
            height: f32 = 1.0;
            /// The material that fills the element.
            material: (Option<Link>), read: read_material => requires(ResourceKind::Material);
            /// The text that the element shows.
            caption: (Option<str>), read: read_caption, write: write_caption,
                shape: Repeated(&Text("word"));
            /// The unit of the element's lengths. Set it before the border and text sizes, because
            /// it resets them.
            metrics_mode: MetricsMode = MetricsMode::Relative,
                read: metrics::read_mode,
                clear: |_, _| ();
            /// The edge of the parent that `left` is measured from.
            horz_align: HorizontalAlign = HorizontalAlign::Left,
                read: |element, args| {
                    args.assign_or(&mut element.horz_align, HorizontalAlign::Center)
                };
            /// The edge of the parent that `top` is measured from.
            vert_align: VerticalAlign = VerticalAlign::Top,
                read: |element, args| {
                    args.assign_or(&mut element.vert_align, VerticalAlign::Center)
                };
            /// Whether the element is shown. Only the words `true` and `false` are accepted here.
            visible: bool = true, read: read_visible,
                write: |element, lines| _ = lines.bare(element.visible), shape: Words(VISIBILITY);
        }
        includes {
            /// The settings of a `Panel` or `BorderPanel`.
            #[json(flatten)]
            panel: (Option<&Panel>);
            /// The settings of a `BorderPanel`.
            #[json(flatten)]
            border: (Option<&Border>);
            /// The settings of a `TextArea`.
            #[json(flatten)]
            text_area: (Option<&TextArea>);
        }
        data {
            /// A panel's children, sorted by name, which is the order in which OGRE draws them.
            elements: [OverlayElement];
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
            #[json(skip)]
            relative_bounds: {Transient<[f32; 4]>};
        }
    }
}

words! {
    /// A type of overlay element.
    pub enum ElementType { Panel = "Panel", BorderPanel = "BorderPanel", TextArea = "TextArea" }

    /// A horizontal alignment.
    pub enum HorizontalAlign { Left = "left", Center = "center", Right = "right" }

    /// A vertical alignment.
    pub enum VerticalAlign { Top = "top", Center = "center", Bottom = "bottom" }
}

const VISIBILITY: &[&str] = &["true", "false"];

impl OverlayElement {
    /// Creates an element with the defaults of its type.
    pub fn new(name: &str, element_type: ElementType) -> Self {
        Self {
            name: name.into(),
            element_type,
            panel: (element_type != ElementType::TextArea).then(Panel::default),
            border: (element_type == ElementType::BorderPanel).then(Border::default),
            text_area: (element_type == ElementType::TextArea).then(TextArea::default),
            ..Self::default()
        }
    }

    /// Returns the type of the element.
    pub fn element_type(&self) -> ElementType {
        self.element_type
    }

    /// Copies from a template as OGRE does. This copies the settings that both types have, and the
    /// children under new names. Only the first layer's tiling is copied.
    pub(crate) fn copy_template(&mut self, template: &Self) {
        (self.left, self.top, self.width, self.height) =
            (template.left, template.top, template.width, template.height);
        (self.material, self.caption) = (template.material.clone(), template.caption.clone());
        (self.horz_align, self.vert_align, self.visible) =
            (template.horz_align, template.vert_align, template.visible);
        metrics::switch_mode(self, template.metrics_mode);
        self.border = self.border.take().map(|own| template.border.clone().unwrap_or(own));
        self.text_area = self.text_area.take().map(|own| template.text_area.clone().unwrap_or(own));
        if let (Some(own), Some(panel)) = (&mut self.panel, &template.panel) {
            *own = panel.clone();
            own.tilings.retain(|tiling| tiling.layer == 0);
            for child in &template.elements {
                let mut copy =
                    Self::new(&format!("{}/{}", self.name, child.name), child.element_type);
                copy.copy_template(child);
                self.elements.push(copy);
            }
        }
    }

    /// Returns this element and all the elements inside it, with each parent before its children.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> + Clone {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            pending.pop().inspect(|element| pending.extend(element.elements.iter().rev()))
        })
    }
}

fn read_zorder(overlay: &mut Overlay, args: &mut Args<'_>) -> Step {
    let zorder: u32 = args.next()?;
    if zorder > HIGHEST_ZORDER {
        return Err(args.invalid(&Text("number from 0 to 655")));
    }
    overlay.zorder = zorder as u16;
    args.ignore_rest();
    Ok(())
}

fn read_material(element: &mut OverlayElement, args: &mut Args<'_>) -> Step {
    element.material = args.whole::<Option<Link>>()?.or(element.material.take());
    Ok(())
}

fn read_caption(element: &mut OverlayElement, args: &mut Args<'_>) -> Step {
    element.caption = Some(joined(args)).filter(|text| !text.is_empty());
    Ok(())
}

fn write_caption(element: &OverlayElement, lines: &mut Lines) {
    if let Some(text) = &element.caption {
        lines.phrase(text);
    }
}

fn read_visible(element: &mut OverlayElement, args: &mut Args<'_>) -> Step {
    args.at_most(1)?;
    element.visible = args.named(VISIBILITY, &[true, false])?;
    Ok(())
}

/// Reads `N` numbers. In a script, OGRE uses the first `N` words and treats an invalid number as 0.
/// If there are fewer words, it reads out of bounds.
fn take_reals<const N: usize>(args: &mut Args<'_>) -> Step<[f32; N]> {
    if !args.in_script() {
        return args.whole();
    }
    let words: smallvec::SmallVec<[&str; 4]> =
        args.rest().iter().flat_map(|word| word.split_ascii_whitespace()).collect();
    let (keyword, mut args) = (args.keyword(), args.with_words(&words));
    if words.len() < N {
        args.warn(code::MISSING_VALUE, None, &|| {
            (
                format!("`{keyword}` takes {N} numbers, not {}", words.len()),
                "add the rest; OGRE can crash on this".to_owned(),
            )
        });
        return Err(Stop::Property);
    }
    let reals = std::array::from_fn(|_| args.next().unwrap_or(0.0));
    args.ignore_rest();
    Ok(reals)
}
