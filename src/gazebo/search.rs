//! Finding the material and the images that a use stands for, or saying what is missing.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;

use foldhash::HashMap;

use super::groups::{Folders, Group, Groups};
use super::options::Options;
use super::places::{Places, without_repeats};
use super::uses::Use;
use crate::Diagnostic;
use crate::base::diagnostic::Quoted;
use crate::base::paths::shown;
use crate::compiler::model::Material;

/// The searches of one file.
pub(super) struct Search<'a> {
    options: &'a Options,
    pub(super) places: &'a Places<'a>,
    groups: &'a mut Groups,
    /// The folder that each of the file's URIs adds. A file stands for its whole folder.
    folders: HashMap<&'a str, Option<PathBuf>>,
    all_folders: Vec<PathBuf>,
    media: Vec<PathBuf>,
    widest: OnceCell<Rc<Group>>,
    /// The groups that have given a material.
    pub(super) used: Vec<Rc<Group>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        uses: &[Use<'a>],
        options: &'a Options,
        places: &'a Places<'a>,
        groups: &'a mut Groups,
    ) -> Self {
        let (mut folders, mut all) = (HashMap::default(), Vec::new());
        for uri in uses.iter().flat_map(|it| it.uris()) {
            folders.entry(uri).or_insert_with(|| {
                let path = places.locate(uri)?;
                let folder = if path.is_dir() { path } else { path.parent()?.to_owned() };
                all.push(folder.clone());
                Some(folder)
            });
        }
        let (all_folders, media) = (without_repeats(all.into_iter()), places.media());
        let (widest, used) = Default::default();
        Self { options, places, groups, folders, all_folders, media, widest, used }
    }

    /// The group of the use's own URIs.
    fn own(&mut self, usage: Use<'_>) -> Rc<Group> {
        let named = usage.uris().filter_map(|uri| self.folders.get(uri)?.clone());
        let folders = Folders { named: without_repeats(named), media: self.media.clone() };
        self.groups.get(folders, self.options)
    }

    /// Classic has one group, which all URIs join. So a script can do without URIs of its own.
    fn widest(&mut self) -> Rc<Group> {
        let folders =
            || Folders { named: self.all_folders.clone(), media: self.places.all_media() };
        Rc::clone(self.widest.get_or_init(|| self.groups.get(folders(), self.options)))
    }

    /// The group with the material `name`. The table of stock materials comes last.
    pub(super) fn group_with(&mut self, usage: Use<'_>, name: &str) -> Option<Rc<Group>> {
        let has_it = |group: Rc<Group>| group.compiled.material(name).is_some().then_some(group);
        let own = self.own(usage);
        self.note(&own);
        let has_it_whole = |group: Rc<Group>| {
            group.compiled.material(name).filter(|material| !group.is_incomplete(material))?;
            Some(group)
        };
        let found = has_it_whole(Rc::clone(&own))
            .or_else(|| has_it_whole(self.widest()))
            .or_else(|| has_it(own))
            .or_else(|| has_it(self.widest()))
            .or_else(|| has_it(self.groups.get(Folders::default(), self.options)))?;
        self.note(&found);
        Some(found)
    }

    fn note(&mut self, group: &Rc<Group>) {
        if !self.used.iter().any(|used| Rc::ptr_eq(used, group)) {
            self.used.push(Rc::clone(group));
        }
    }

    /// The real path of an image, and any doubt about how it was found.
    pub(super) fn image(
        &mut self,
        usage: Use<'_>,
        material: &Material,
        name: &str,
    ) -> Option<(PathBuf, Option<Diagnostic>)> {
        let look_in = |group: Rc<Group>| group.image(material, name);
        let (path, doubt) = look_in(self.own(usage)).or_else(|| look_in(self.widest()))?;
        Some((path.canonicalize().ok()?, doubt))
    }

    /// What to do about a material that no group has.
    pub(super) fn advice_on_material(&mut self, usage: Use<'_>, name: &str) -> Option<String> {
        let model = self.whole_model();
        let span = model.as_ref().and_then(|it| it.compiled.material(name)?.span());
        let place = span.map(|span| format!("{}:{}", span.source().name(), span.line()));
        let widest = self.widest();
        self.advice(usage, place, "defines it")
            .or_else(|| widest.inventory.did_you_mean(&widest.compiled, name))
    }

    /// What to do about a material whose base no group has.
    pub(super) fn advice_on_base(&self, usage: Use<'_>) -> Option<String> {
        self.advice(usage, None, "")
    }

    /// What to do about an image that no group has.
    pub(super) fn advice_on_image(&mut self, usage: Use<'_>, name: &str) -> Option<String> {
        let model = self.whole_model();
        let place = model.as_ref().and_then(|it| Some(it.compiled.file(name)?.name().into_owned()));
        self.advice(usage, place, "has that name")
    }

    fn whole_model(&mut self) -> Option<Rc<Group>> {
        // The folder of a loose file may be a user's whole home.
        let places = self.places;
        let folder = places.model.as_ref().or(places.package.as_ref().map(|it| &it.folder));
        let materials = Some(places.folder.join("materials")).filter(|it| it.is_dir());
        let named = vec![folder.cloned().or(materials)?];
        Some(self.groups.get(Folders { named, media: Vec::new() }, self.options))
    }

    fn advice(&self, usage: Use<'_>, place: Option<String>, verb: &str) -> Option<String> {
        let lost_uri = usage.uris().find(|uri| matches!(self.folders.get(uri), Some(None)));
        let place = place.map(|place| shown(place.as_ref()).to_string_lossy().into_owned());
        Some(match (lost_uri.map(Quoted), place) {
            (Some(uri), Some(place)) => {
                format!("{uri} leads nowhere, but {} {verb}: correct the URI", Quoted(&place))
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
