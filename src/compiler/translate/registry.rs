//! What the scripts of a group have defined so far, as OGRE's resource managers would hold it.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::images::{Image, Images};
use super::routes::Routes;
use crate::base::diagnostic::{Draft, Quoted, Sink, code};
use crate::compiler::ast::ObjectId;
use crate::compiler::dictionary::Link;
use crate::compiler::model::*;
use crate::{Diagnostic, Dialect, Limits, Span};

/// The materials that OGRE makes itself.
const BUILT_IN_MATERIALS: [&str; 3] = ["BaseWhite", "BaseWhiteNoLighting", "DefaultSettings"];

/// Something that a script does to the registry, and needs no answer to.
pub(crate) enum Event {
    Define(Definition),
    /// The name of a datablock of one of the application's own types.
    NameDatablock(SmolStr),
    Require(ResourceKind, Link),
    DeclareTexture(SmolStr, Image),
    Mention(Box<CustomUse>),
}

/// A name in an object of one of the application's own classes.
pub(crate) struct CustomUse {
    /// The header and the name of the top-level object.
    pub(crate) header: Span,
    pub(crate) owner: SmolStr,
    pub(crate) kind: ResourceKind,
    pub(crate) name: SmolStr,
    pub(crate) span: Span,
}

impl Event {
    /// `set` is where the name is written, if not in the statement.
    pub(super) fn declare_texture(
        texture: &Texture,
        statement: Span,
        set: Option<Span>,
        has_minus_one: bool,
    ) -> Self {
        let name = texture.name.as_ref().map(|link| link.name.clone()).unwrap_or_default();
        Self::DeclareTexture(name, Image::declared(texture, statement, set, has_minus_one))
    }
}

/// The definition that a name leads to.
#[derive(Clone, Copy)]
struct Registered {
    /// A nested overlay element has the index of the definition around it.
    index: u32,
    group: u32,
}

#[derive(Default)]
struct ElementsApart {
    templates: HashMap<SmolStr, Registered>,
    in_overlays: HashMap<SmolStr, Registered>,
}

pub(crate) struct Registry {
    pub(crate) definitions: Vec<Definition>,
    pub(crate) custom_uses: Vec<CustomUse>,
    /// By kind, as far as the last that has been defined.
    names: Vec<HashMap<SmolStr, Registered>>,
    /// The group of a `resources.cfg` that is being loaded.
    pub(crate) group: u32,
    pub(super) foreign_datablocks: BTreeSet<SmolStr>,
    pub(super) images: Images,
    samplers: HashMap<SmolStr, Sampling>,
    pub(super) missing: Vec<(ResourceKind, Link)>,
    /// The way to each nested element, for the definitions in which one has been looked for.
    routes: Mutex<HashMap<usize, Routes>>,
    /// `Some` in a dialect whose templates do not share their names with the elements of overlays.
    elements_apart: Option<ElementsApart>,
    /// The top-level objects of 1.10's overlay scripts, which are read once however often they
    /// are included.
    read_once: HashSet<ObjectId>,
    pub(super) template_growth: usize,
    /// Each pair has the place of a definition, and that of one which was looked up for it. The
    /// model has no trace of a template, or of a reference that a later line replaces.
    lookups: Vec<[u32; 2]>,
    /// The definitions that lost their material for shadows because that was not defined yet.
    pub(crate) early_shadow_materials: Vec<(usize, SmolStr)>,
    pub(super) sink: Sink,
}

impl Registry {
    pub(crate) fn new(dialect: Dialect, limits: &Limits) -> Self {
        Self {
            definitions: Vec::new(),
            custom_uses: Vec::new(),
            names: Vec::new(),
            group: 0,
            foreign_datablocks: BTreeSet::new(),
            images: Images::default(),
            samplers: HashMap::default(),
            missing: Vec::new(),
            routes: Mutex::default(),
            elements_apart: dialect.keeps_templates_apart().then(ElementsApart::default),
            read_once: HashSet::default(),
            template_growth: 0,
            lookups: Vec::new(),
            early_shadow_materials: Vec::new(),
            sink: Sink::new(limits),
        }
    }

    pub(crate) fn apply(&mut self, event: Event) {
        match event {
            Event::Define(definition) => self.define(definition),
            Event::NameDatablock(name) => _ = self.foreign_datablocks.insert(name),
            Event::Mention(used) => self.custom_uses.push(*used),
            Event::Require(kind, link) => self.require(kind, &link),
            Event::DeclareTexture(name, image) => self.images.declare(name, image, &mut self.sink),
        }
    }

    /// About how many bytes its own diagnostics take.
    pub(crate) fn footprint_of_diagnostics(&self) -> usize {
        self.sink.footprint()
    }

    pub(crate) fn index_of(&self, kind: ResourceKind, name: &str) -> Option<usize> {
        let of_kind =
            |kind: ResourceKind| Some(self.names.get(kind as usize)?.get(name)?.index as usize);
        // A mesh looks among the datablocks if there is no low-level material of the name.
        of_kind(kind)
            .or_else(|| of_kind(ResourceKind::Datablock).filter(|_| kind == ResourceKind::Material))
    }

    /// What a reference leads to. For a nested overlay element, it is the definition around it.
    pub(crate) fn referred_to(&self, kind: ResourceKind, name: &str) -> Option<&Definition> {
        self.definitions.get(self.index_of(kind, name)?)
    }

    pub(crate) fn has(&self, kind: ResourceKind, name: &str) -> bool {
        self.index_of(kind, name).is_some()
            || (kind == ResourceKind::Material
                && (BUILT_IN_MATERIALS.contains(&name) || self.foreign_datablocks.contains(name)))
    }

    pub(crate) fn has_foreign_datablock(&self, name: &str) -> bool {
        self.foreign_datablocks.contains(name)
    }

    pub(super) fn require(&mut self, kind: ResourceKind, link: &Link) {
        if !self.look_up(kind, link) {
            self.missing.push((kind, link.clone()));
        }
    }

    /// Like [`Self::has`], for the definition that is being built, which then depends on the other.
    pub(super) fn look_up(&mut self, kind: ResourceKind, name: &str) -> bool {
        let found = self.index_of(kind, name);
        self.note_lookup(found);
        found.is_some() || self.has(kind, name)
    }

    pub(super) fn note_lookup(&mut self, found: Option<usize>) {
        self.lookups.extend(found.map(|found| [self.definitions.len() as u32, found as u32]));
    }

    /// The places of the definitions that OGRE looks up while it builds the one at `index`.
    pub(crate) fn looked_up_by(&self, index: usize) -> impl Iterator<Item = usize> {
        let first = self.lookups.partition_point(|&[user, _]| (user as usize) < index);
        let own = self.lookups[first..].iter().take_while(move |pair| pair[0] as usize == index);
        own.map(|&[_, found]| found as usize)
    }

    pub(super) fn reads_first_time(&mut self, object: ObjectId) -> bool {
        self.read_once.insert(object)
    }

    fn define(&mut self, definition: Definition) {
        let (kind, name) = (definition.kind(), definition.shared_name());
        if let Definition::Sampler(sampler) = &definition {
            self.samplers.insert(name.clone(), sampler.sampling);
        }
        self.enter(kind, name, definition.span(), &definition);
        for element in children_of(&definition).iter().flat_map(OverlayElement::descendants) {
            self.enter(ResourceKind::OverlayElement, &element.name, element.span(), &definition);
        }
        self.definitions.push(definition);
    }

    /// Enters a name that `next`, the definition that is about to be added, gives to something.
    fn enter(
        &mut self,
        kind: ResourceKind,
        name: &SmolStr,
        span: Option<&Span>,
        next: &Definition,
    ) {
        let table = kind as usize;
        if self.names.len() <= table {
            self.names.resize_with(table + 1, HashMap::default);
        }
        let registered = Registered { index: self.definitions.len() as u32, group: self.group };
        let mut earlier = self.names[table].insert(name.clone(), registered);
        // Ogre-Next refuses a second datablock of a name, and goes on with the first.
        if let (ResourceKind::Datablock, Some(first)) = (kind, earlier) {
            self.names[table].insert(name.clone(), first);
        }
        if let (ResourceKind::OverlayElement, Some(apart)) = (kind, &mut self.elements_apart) {
            let is_in_overlay = matches!(next, Definition::Overlay(_));
            let names = if is_in_overlay { &mut apart.in_overlays } else { &mut apart.templates };
            earlier = names.insert(name.clone(), registered);
        }
        let (Some(earlier), Some(span)) = (earlier, span) else { return };
        if earlier.group == self.group || !kind.has_groups() {
            let earlier = self.definitions.get(earlier.index as usize).unwrap_or(next);
            self.sink.report(code::DUPLICATE_DEFINITION, span.clone(), |draft| {
                duplicate(draft, kind, name, earlier)
            });
        }
    }

    pub(crate) fn element(&self, name: &str) -> Option<&OverlayElement> {
        self.element_of(self.index_of(ResourceKind::OverlayElement, name)?, name)
    }

    /// The element of this name, if it may serve as a base.
    pub(super) fn template(&self, name: &str) -> Option<&OverlayElement> {
        self.element_of(self.index_of_template(name)?, name)
    }

    pub(super) fn index_of_template(&self, name: &str) -> Option<usize> {
        match &self.elements_apart {
            Some(apart) => Some(apart.templates.get(name)?.index as usize),
            None => self.index_of(ResourceKind::OverlayElement, name),
        }
    }

    fn element_of(&self, index: usize, name: &str) -> Option<&OverlayElement> {
        let definition = &self.definitions[index];
        if let Definition::OverlayElement(element) = definition
            && element.name == name
        {
            return Some(element);
        }
        let mut routes = self.routes.lock().unwrap_or_else(PoisonError::into_inner);
        let routes = routes.entry(index).or_insert_with(|| Routes::within(children_of(definition)));
        routes.follow(name, children_of(definition))
    }

    pub(super) fn sampling(&mut self, name: &str) -> Option<&mut Sampling> {
        self.samplers.get_mut(name)
    }
}

fn children_of(definition: &Definition) -> &[OverlayElement] {
    match definition {
        Definition::Overlay(overlay) => &overlay.elements,
        Definition::OverlayElement(element) => &element.elements,
        _ => &[],
    }
}

fn element_in<'a>(definition: &'a Definition, name: &str) -> Option<&'a OverlayElement> {
    let roots = match definition {
        Definition::Overlay(overlay) => &overlay.elements[..],
        Definition::OverlayElement(element) => std::slice::from_ref(&**element),
        _ => &[],
    };
    roots.iter().flat_map(OverlayElement::descendants).find(|element| element.name == name)
}

fn duplicate(draft: Draft, kind: ResourceKind, name: &str, earlier: &Definition) -> Diagnostic {
    let help = match kind {
        ResourceKind::Datablock => "rename or remove one; Ogre-Next keeps the first, and logs this",
        _ => "rename or remove one; OGRE stops loading the group here",
    };
    let message = format!("the {kind} {} is defined twice", Quoted(name));
    let diagnostic = draft.says(message).with_help(help);
    let element =
        if kind == ResourceKind::OverlayElement { element_in(earlier, name) } else { None };
    match element.map_or(earlier.span(), OverlayElement::span) {
        Some(span) => diagnostic.with_related(span.clone(), "first defined here"),
        None => diagnostic,
    }
}
