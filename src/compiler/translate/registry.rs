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

/// A change that a script makes to the registry. It returns no result, so it can be recorded and
/// applied later.
pub(crate) enum Event {
    Define(Definition),
    /// The name of a datablock of one of the application's own types.
    NameDatablock(SmolStr),
    Require(ResourceKind, Link),
    DeclareTexture(SmolStr, Image),
    Mention(Box<CustomUse>),
}

/// A name that is used in an object of one of the application's own classes.
pub(crate) struct CustomUse {
    /// The header of the enclosing top-level object, whose name is `owner`.
    pub(crate) header: Span,
    pub(crate) owner: SmolStr,
    pub(crate) kind: ResourceKind,
    pub(crate) name: SmolStr,
    pub(crate) span: Span,
}

impl Event {
    /// Creates the event for a `texture` statement. If the image's name comes from a variable,
    /// `set` is where the name is written.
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

/// The definition that a name refers to.
#[derive(Clone, Copy)]
struct Registered {
    /// The index in `Registry::definitions`. For a nested overlay element, this is the index of the
    /// enclosing definition.
    index: u32,
    group: u32,
}

#[derive(Default)]
struct SeparateElementNames {
    templates: HashMap<SmolStr, Registered>,
    in_overlays: HashMap<SmolStr, Registered>,
}

pub(crate) struct Registry {
    pub(crate) definitions: Vec<Definition>,
    pub(crate) custom_uses: Vec<CustomUse>,
    /// A table of names for each kind, indexed by `ResourceKind`. The list grows as kinds are
    /// defined.
    names: Vec<HashMap<SmolStr, Registered>>,
    /// The group of a `resources.cfg` that is being loaded.
    pub(crate) group: u32,
    pub(super) foreign_datablocks: BTreeSet<SmolStr>,
    pub(super) images: Images,
    samplers: HashMap<SmolStr, Sampling>,
    pub(super) missing: Vec<(ResourceKind, Link)>,
    /// The routes to the nested overlay elements of each definition that has been searched so far.
    routes: Mutex<HashMap<usize, Routes>>,
    /// Separate name tables for templates and for the elements of overlays, in a dialect that gives
    /// them separate namespaces.
    separate_element_names: Option<SeparateElementNames>,
    /// The top-level objects of OGRE 1.10's overlay scripts that have been read. Each is read only
    /// once, however often its file is included.
    read_once: HashSet<ObjectId>,
    pub(super) template_growth: usize,
    /// Pairs of indices into `definitions`: a definition, and another that was looked up while it
    /// was built. The model cannot supply these, because it keeps no trace of a template or of a
    /// reference that a later line replaces.
    lookups: Vec<[u32; 2]>,
    /// The definitions whose shadow material was dropped because it was not defined yet. Each entry
    /// has the definition's index and the material's name.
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
            separate_element_names: dialect
                .keeps_templates_apart()
                .then(SeparateElementNames::default),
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

    /// Returns the approximate size in bytes of the registry's own diagnostics.
    pub(crate) fn footprint_of_diagnostics(&self) -> usize {
        self.sink.footprint()
    }

    pub(crate) fn index_of(&self, kind: ResourceKind, name: &str) -> Option<usize> {
        let of_kind =
            |kind: ResourceKind| Some(self.names.get(kind as usize)?.get(name)?.index as usize);
        // If no low-level material has the name, a mesh looks for a datablock instead.
        of_kind(kind)
            .or_else(|| of_kind(ResourceKind::Datablock).filter(|_| kind == ResourceKind::Material))
    }

    /// Returns the definition that a name refers to. For a nested overlay element, returns the
    /// enclosing definition.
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

    /// Like [`Self::has`], but also records that the definition being built depends on the one
    /// found.
    pub(super) fn look_up(&mut self, kind: ResourceKind, name: &str) -> bool {
        let found = self.index_of(kind, name);
        self.note_lookup(found);
        found.is_some() || self.has(kind, name)
    }

    pub(super) fn note_lookup(&mut self, found: Option<usize>) {
        self.lookups.extend(found.map(|found| [self.definitions.len() as u32, found as u32]));
    }

    /// Returns the indices of the definitions that OGRE looks up while it builds the one at
    /// `index`.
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

    /// Registers a name that belongs to `next` or to an element inside it, and reports a duplicate.
    /// `next` is the definition that is about to be added.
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
        // Ogre-Next rejects a second datablock with the same name, and keeps using the first.
        if let (ResourceKind::Datablock, Some(first)) = (kind, earlier) {
            self.names[table].insert(name.clone(), first);
        }
        if let (ResourceKind::OverlayElement, Some(apart)) =
            (kind, &mut self.separate_element_names)
        {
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

    /// Returns the element with this name, if it can be used as a template.
    pub(super) fn template(&self, name: &str) -> Option<&OverlayElement> {
        self.element_of(self.index_of_template(name)?, name)
    }

    pub(super) fn index_of_template(&self, name: &str) -> Option<usize> {
        match &self.separate_element_names {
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
    let diagnostic = draft.with_message(message).with_help(help);
    let element =
        if kind == ResourceKind::OverlayElement { element_in(earlier, name) } else { None };
    match element.map_or(earlier.span(), OverlayElement::span) {
        Some(span) => diagnostic.with_related(span.clone(), "first defined here"),
        None => diagnostic,
    }
}
