//! Finds the material and the images that a use refers to, and gives advice when one is missing.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::groups::{Folders, Group, Groups};
use super::options::Options;
use super::places::{Places, without_repeats};
use super::uses::Use;
use crate::Diagnostic;
use crate::base::diagnostic::Quoted;
use crate::base::paths::{canonical, shown};
use crate::compiler::model::Material;

/// A set of folders that are searched together, and the groups that they are compiled into.
struct Scope {
    folders: Folders,
    parts: Rc<[Rc<Group>]>,
}

impl Scope {
    fn of(folders: Folders, groups: &mut Groups, options: &Options) -> Self {
        Self { parts: groups.parts(&folders, options), folders }
    }

    /// Returns the group that defines the material `name`. If `must_be_whole` is `true`, all the
    /// material's bases must be found in that group.
    fn group_with(&self, name: &str, must_be_whole: bool) -> Option<Rc<Group>> {
        let has_it = |group: &&Rc<Group>| {
            let material = group.compiled.material(name);
            material.is_some_and(|material| !must_be_whole || !group.is_incomplete(material))
        };
        self.parts.iter().find(has_it).cloned()
    }
}

/// The state for finding the materials and images of one file.
pub(super) struct Search<'a> {
    options: &'a Options,
    pub(super) places: &'a Places<'a>,
    groups: &'a mut Groups,
    /// The folder that each of the file's URIs adds to the search. A URI that names a file adds the
    /// file's whole folder.
    folders: HashMap<&'a str, Option<PathBuf>>,
    all_folders: Vec<PathBuf>,
    media: Vec<PathBuf>,
    widest: OnceCell<Rc<Scope>>,
    /// The groups that were used to find a material.
    pub(super) used: Vec<Rc<Group>>,
    addresses_of_used: HashSet<*const Group>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        uses: &[Use<'a>],
        options: &'a Options,
        places: &'a Places<'a>,
        groups: &'a mut Groups,
    ) -> Self {
        let (mut folders, mut all) = (HashMap::default(), Vec::new());
        for uri in uses.iter().flat_map(|used| used.uris()) {
            folders.entry(uri).or_insert_with(|| {
                let path = places.locate(uri)?;
                let folder = if path.is_dir() { path } else { path.parent()?.to_owned() };
                all.push(folder.clone());
                Some(folder)
            });
        }
        let (all_folders, media) = (without_repeats(all.into_iter()), places.media());
        let (widest, used, addresses_of_used) = Default::default();
        Self {
            options,
            places,
            groups,
            folders,
            all_folders,
            media,
            widest,
            used,
            addresses_of_used,
        }
    }

    /// Returns the scope of the use's own URIs.
    fn own(&mut self, usage: Use<'_>) -> Scope {
        let named = usage.uris().filter_map(|uri| self.folders.get(uri)?.clone());
        let folders = Folders { named: without_repeats(named), media: self.media.clone() };
        Scope::of(folders, self.groups, self.options)
    }

    /// Returns the scope of all the file's URIs. Classic adds every URI to a single resource group,
    /// so a script works even without URIs of its own.
    fn widest(&mut self) -> Rc<Scope> {
        Rc::clone(self.widest.get_or_init(|| {
            let folders =
                Folders { named: self.all_folders.clone(), media: self.places.all_media() };
            Rc::new(Scope::of(folders, self.groups, self.options))
        }))
    }

    /// Returns the group that defines the material `name`. The built-in table of stock materials is
    /// searched last.
    pub(super) fn group_with(&mut self, usage: Use<'_>, name: &str) -> Option<Rc<Group>> {
        let own = self.own(usage);
        own.parts.iter().for_each(|part| self.mark_as_used(part));
        if let Some(found) = own.group_with(name, true) {
            return Some(found);
        }
        let widest = self.widest();
        let Some(found) = (widest.group_with(name, true))
            .or_else(|| own.group_with(name, false))
            .or_else(|| widest.group_with(name, false))
        else {
            let stock = self.groups.get(Folders::default(), self.options);
            return stock.compiled.material(name).is_some().then_some(stock);
        };
        if widest.parts.iter().any(|part| Rc::ptr_eq(part, &found)) {
            widest.parts.iter().for_each(|part| self.mark_as_used(part));
        }
        Some(found)
    }

    fn mark_as_used(&mut self, group: &Rc<Group>) {
        if self.addresses_of_used.insert(Rc::as_ptr(group)) {
            self.used.push(Rc::clone(group));
        }
    }

    /// Returns the real path of an image, with a diagnostic if its name is ambiguous.
    pub(super) fn image(
        &mut self,
        usage: Use<'_>,
        material: &Material,
        name: &str,
    ) -> Option<(PathBuf, Option<Diagnostic>)> {
        let own = self.own(usage);
        let (path, ambiguity) = self.image_in(&own, material, name).or_else(|| {
            let widest = self.widest();
            self.image_in(&widest, material, name)
        })?;
        Some((canonical(path).ok()?, ambiguity))
    }

    fn image_in(
        &mut self,
        Scope { folders, parts }: &Scope,
        material: &Material,
        name: &str,
    ) -> Option<(PathBuf, Option<Diagnostic>)> {
        // OGRE appends a name to each resource location, so `../textures/a.png` is found from
        // `scripts`.
        let script = material.span().and_then(|span| span.source().path()).and_then(Path::parent);
        let locations = script.into_iter().chain(folders.named.iter().map(PathBuf::as_path));
        if name.contains('/')
            && let Some(path) =
                locations.map(|folder| folder.join(name)).find(|path| path.is_file())
        {
            return Some((path, None));
        }
        match Vec::from_iter(parts.iter().filter(|part| part.may_own(name)))[..] {
            [] => parts.first()?.image(material, name),
            [part] => part.image(material, name),
            _ => self.groups.get(folders.clone(), self.options).image(material, name),
        }
    }

    /// Returns advice for a material that was not found.
    pub(super) fn advice_on_material(&mut self, usage: Use<'_>, name: &str) -> Option<String> {
        let model = self.whole_model();
        let span = model.as_ref().and_then(|model| model.compiled.material(name)?.span());
        let place = span.map(|span| format!("{}:{}", span.source().name(), span.line()));
        self.advice(usage, place, "defines it").or_else(|| {
            let widest = self.widest();
            let whole = match &widest.parts[..] {
                [whole] => Rc::clone(whole),
                _ => self.groups.get(widest.folders.clone(), self.options),
            };
            whole.inventory.did_you_mean(&whole.compiled, name)
        })
    }

    /// Returns advice for a material whose base was not found.
    pub(super) fn advice_on_base(&self, usage: Use<'_>) -> Option<String> {
        self.advice(usage, None, "")
    }

    /// Returns advice for an image that was not found.
    pub(super) fn advice_on_image(&mut self, usage: Use<'_>, name: &str) -> Option<String> {
        let model = self.whole_model();
        let place =
            model.as_ref().and_then(|model| Some(model.compiled.file(name)?.name().into_owned()));
        self.advice(usage, place, "has that name")
    }

    fn whole_model(&mut self) -> Option<Rc<Group>> {
        // For a file outside any model or package, search only `materials`. The file's own folder
        // could be the user's whole home folder.
        let places = self.places;
        let folder =
            places.model.as_ref().or(places.package.as_ref().map(|package| &package.folder));
        let materials = Some(places.folder.join("materials")).filter(|path| path.is_dir());
        let named = vec![folder.cloned().or(materials)?];
        Some(self.groups.get(Folders { named, media: Vec::new() }, self.options))
    }

    fn advice(&self, usage: Use<'_>, place: Option<String>, verb: &str) -> Option<String> {
        let lost_uri = usage.uris().find(|uri| matches!(self.folders.get(uri), Some(None)));
        let place = place.map(|place| shown(place.as_ref()).to_string_lossy().into_owned());
        Some(match (lost_uri.map(Quoted), place) {
            (Some(uri), Some(place)) => {
                format!("{uri} was not found, but {} {verb}: correct the URI", Quoted(&place))
            }
            (None, Some(place)) => {
                format!("{} {verb}: add a `<uri>` for its folder", Quoted(&place))
            }
            (Some(uri), None) if uri.0.starts_with("model://") => {
                format!("{uri} was not found on the model path")
            }
            (Some(uri), None) if uri.0.ends_with(super::stock::SCRIPT) => return None,
            (Some(uri), None) => format!("{uri} was not found on the resource path"),
            (None, None) => return None,
        })
    }
}
