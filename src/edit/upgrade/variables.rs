//! Replaces texture aliases with variables. The base gets `texture $Skin`, and each material that
//! inherits from it gets `set $Skin`.
//!
//! Each step leaves the aliases in effect, so that it can be verified on its own.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::aliases::{Heir, Unit};
use super::restating;
use crate::base::class::Class;
use crate::base::diagnostic::Edit;
use crate::base::source::Label;
use crate::compiler::ast;
use crate::compiler::resolve::{Property, Resolved};
use crate::compiler::syntax::quoted;
use crate::edit::trial::Proposal;

/// A file and an offset in it. As a key, it gives the same order in every run.
type Place = (Label, u32);

/// Generates variable names that a set of scripts does not use yet.
struct VariableNames(HashSet<String>);

impl VariableNames {
    fn new<'a>(scripts: impl IntoIterator<Item = &'a ast::Script>) -> Self {
        let scripts =
            HashMap::from_iter(scripts.into_iter().map(|script| (script.source().id(), script)));
        let texts = scripts.into_values().map(|script| script.source().text());
        let words = texts.flat_map(|text| {
            text.split(|letter: char| letter.is_whitespace() || "\"{}".contains(letter))
        });
        Self(words.filter(|word| word.starts_with('$')).map(String::from).collect())
    }

    fn take(&mut self, alias: &str) -> String {
        let stem = alias.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let numbered = (2..).map(|number| format!("${stem}_{number}"));
        let mut choices = std::iter::once(format!("${stem}")).chain(numbered);
        choices.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

/// Returns a `set` statement. OGRE parses a variable's value twice, so a name with spaces must be
/// quoted twice.
fn set(variable: &str, image: ast::Atom<'_>) -> String {
    let value = if image.is_variable() { image.text().into() } else { quoted(image.text()) };
    format!("set {variable} {}", quoted(&value))
}

/// Returns an edit that sets the variable next to the line that sets the alias, or `None` if the
/// object already sets the variable.
fn set_beside(setter: Property<'_>, variable: &str) -> Option<Edit> {
    let (line, object) = (setter.written, setter.written.enclosing().next()?);
    let text = set(variable, line.values().nth(1)?);
    let is_new = object.variables().all(|set| set.name() != variable);
    is_new.then(|| Edit::line_before(&line.span(), &text))
}

/// Returns the word in `line` that an alias replaces. Returns `None` for a list of frames or faces,
/// because an alias replaces the whole list.
fn image_of(line: Property<'_>) -> Option<ast::Atom<'_>> {
    let is_count = || line.value(1).is_some_and(|value| value.text().parse::<u32>().is_ok());
    let has_one = line.name() == "texture" || (line.name() == "anim_texture" && is_count());
    line.written.values().next().filter(|_| has_one)
}

fn outermost(block: ast::Object<'_>) -> ast::Object<'_> {
    block.enclosing().last().unwrap_or(block)
}

/// Returns the first material in the chain of inheritance that has the unit. The variable's default
/// must go there, because a default in a later material would override the values that the heirs
/// set.
fn root<'a>(heir: &Heir<'a>, unit: &Unit<'a>, holder: ast::Object<'a>) -> ast::Object<'a> {
    let blocks = [holder].into_iter().chain(unit.blocks.iter().rev().map(|block| block.written));
    let mut owners = blocks.map(outermost);
    owners.find(|owner| owner.class_id() == Class::Material).unwrap_or(heir.object.written)
}

/// A texture unit as it is written in a script, with all the materials that contain or inherit it.
struct Site<'h, 'a> {
    block: ast::Object<'a>,
    /// The unit's image, or `None` if it gets one only through the alias.
    image: Option<ast::Atom<'a>>,
    users: Vec<(&'h Heir<'a>, &'h Unit<'a>)>,
}

struct Variable<'a> {
    name: String,
    /// The default values, keyed by the material that sets each one.
    defaults: BTreeMap<Place, (ast::Object<'a>, ast::Atom<'a>)>,
    /// The lines that set the alias and need a `set` beside them in the same proposal.
    setters: BTreeMap<Place, Property<'a>>,
    edits: Vec<Edit>,
}

fn sites<'h, 'a>(heirs: &'h [Heir<'a>]) -> impl Iterator<Item = Site<'h, 'a>> {
    let mut sites = BTreeMap::<Place, Site<'_, '_>>::new();
    for (heir, unit) in
        heirs.iter().flat_map(|heir| heir.units.iter().map(move |unit| (heir, unit)))
    {
        let line = unit.image_line();
        let image = line.and_then(image_of);
        if line.is_some() && image.is_none_or(ast::Atom::is_variable) {
            continue;
        }
        let line = line.or_else(|| {
            unit.blocks[2].properties().find(|property| property.name() == "texture_alias")
        });
        let block =
            line.and_then(|line| line.written.enclosing().next()).unwrap_or(unit.blocks[2].written);
        let site = sites.entry(block.span().place());
        site.or_insert(Site { block, image, users: Vec::new() }).users.push((heir, unit));
    }
    sites.into_values()
}

impl<'a> Site<'_, 'a> {
    /// Returns the alias to replace with a variable in this unit. Returns `None` if the unit's own
    /// material is missing the image, because the unit can then name the image directly.
    fn alias(&self) -> Option<&'a str> {
        let lacking = || {
            self.users
                .iter()
                .filter(|(_, unit)| unit.missing_line.is_some() && unit.setter.is_some())
        };
        let is_own =
            lacking().any(|(heir, _)| heir.object.written.id() == outermost(self.block).id());
        // A variable cannot be empty. So if the unit has no image of its own, every material must
        // set one.
        let has_values =
            self.image.is_some() || self.users.iter().all(|(_, unit)| unit.setter.is_some());
        lacking().next().filter(|_| !is_own && has_values)?.1.alias
    }
}

/// Returns one proposal for each new variable, which adds its uses in the bases and its defaults.
///
/// `is_shared` returns whether a script that is not compiled may inherit from an object. Such a
/// script would not get the default.
pub(super) fn introductions(
    resolved: &Resolved,
    heirs: &[Heir<'_>],
    is_shared: impl Fn(ast::Object<'_>) -> bool,
) -> Vec<Proposal> {
    let mut names = None;
    let mut by_alias = BTreeMap::<_, Vec<Variable<'_>>>::new();
    for site in sites(heirs) {
        let Some(alias) = site.alias() else { continue };
        let owner = outermost(site.block);
        let carries_default = owner.class_id() == Class::Material && site.image.is_some();
        if !carries_default && is_shared(owner) {
            continue;
        }
        let roots = site.users.iter().map(|(heir, unit)| root(heir, unit, site.block));
        let mut defaults = BTreeMap::new();
        defaults.extend(roots.filter_map(|root| Some((root.span().place(), (root, site.image?)))));
        // One variable cannot give two units of a material different defaults.
        let fits = |variable: &Variable<'_>| {
            let agrees = |(root, (_, image)): (_, &(_, ast::Atom<'_>))| {
                variable.defaults.get(root).is_none_or(|(_, other)| other.text() == image.text())
            };
            defaults.iter().all(agrees)
        };
        let variables = by_alias.entry(alias).or_default();
        let index = variables.iter().position(fits).unwrap_or_else(|| {
            let (name, (defaults, setters, edits)) = (
                names.get_or_insert_with(|| VariableNames::new(resolved.scripts())).take(alias),
                Default::default(),
            );
            variables.push(Variable { name, defaults, setters, edits });
            variables.len() - 1
        });
        let variable = &mut variables[index];
        variable.defaults.extend(defaults);
        for &(heir, unit) in &site.users {
            let is_in_root = |line: &Property<'_>| {
                line.written.enclosing().next().map(|object| object.id())
                    == Some(root(heir, unit, site.block).id())
            };
            let setter = unit.setter.filter(|line| site.image.is_none() || is_in_root(line));
            variable.setters.extend(setter.map(|line| (line.span().place(), line)));
        }
        variable.edits.extend(match site.image {
            Some(image) => Some(Edit::replace(image.span(), &variable.name)),
            None => site.block.append(&format!("texture {}", variable.name)),
        });
    }
    by_alias.into_values().flatten().filter_map(Variable::into_proposal).collect()
}

impl Variable<'_> {
    fn into_proposal(mut self) -> Option<Proposal> {
        let subject = self.edits.first()?.span().clone();
        for setter in self.setters.into_values() {
            self.edits.extend(set_beside(setter, &self.name));
            self.defaults.remove(&setter.written.enclosing().next()?.span().place());
        }
        for (root, image) in self.defaults.into_values() {
            let first = match root.items().next()? {
                ast::Item::Object(block) => block.header_span(),
                ast::Item::Property(line) => line.span(),
                ast::Item::Assignment(line) => line.span(),
                ast::Item::Import(line) => line.span(),
            };
            self.edits.push(Edit::line_before(&first, &set(&self.name, image)));
        }
        Some(Proposal::new(subject, self.edits))
    }
}

/// Returns a proposal to add a `set` beside each line that sets the alias of a unit whose image is
/// a variable.
pub(super) fn assignments(heirs: &[Heir<'_>]) -> Vec<Proposal> {
    let mut lines = BTreeMap::new();
    for unit in heirs.iter().flat_map(|heir| &heir.units).filter(|unit| unit.missing_line.is_some())
    {
        let variable = unit.image_line().and_then(image_of).filter(|image| image.is_variable());
        if let Some((setter, variable)) = unit.setter.zip(variable) {
            lines.insert((setter.span().place(), variable.text()), setter);
        }
    }
    let propose = |((_, variable), line): ((_, &str), Property<'_>)| {
        Some(Proposal::new(line.span(), [set_beside(line, variable)?]))
    };
    lines.into_iter().filter_map(propose).collect()
}

/// Returns proposals for the bases whose units must stay without images. Each inserts a new
/// abstract material between the base and its heirs, which overrides the units once, using
/// variables.
pub(super) fn shared_bases(resolved: &Resolved, heirs: &[&Heir<'_>]) -> Vec<Proposal> {
    if heirs.len() < 2 {
        return Vec::new();
    }
    let objects = resolved.scripts().into_iter().flat_map(|script| script.objects());
    let mut by_name = HashMap::<_, Vec<_>>::default();
    objects.for_each(|object| {
        by_name.entry(object.name().unwrap_or_default().to_owned()).or_default().push(object)
    });
    let blocks = heirs
        .iter()
        .flat_map(|heir| heir.units.iter().flat_map(|unit| unit.blocks).chain([heir.object]));
    let (mut names, mut variables) =
        (VariableNames::new(blocks.map(|block| block.written.script())), HashMap::default());
    let mut families = BTreeMap::<_, (_, Vec<_>)>::new();
    for &heir in heirs {
        let [name] = Vec::from_iter(heir.object.written.bases())[..] else { continue };
        let Some(&[base]) = by_name.get(name.text()).map(Vec::as_slice) else { continue };
        for alias in heir.units.iter().filter_map(blank_alias) {
            variables.entry(alias).or_insert_with(|| names.take(alias));
        }
        let line = |unit: &Unit<'_>| Some(format!("texture {}", variables[blank_alias(unit)?]));
        let blocks = restating::blocks(heir, line);
        if !blocks.is_empty() {
            let family = families.entry((base.span().place(), blocks));
            family.or_insert((base, Vec::new())).1.push((heir, name));
        }
    }
    let mut proposals = Vec::new();
    for ((_, blocks), (base, members)) in
        families.into_iter().filter(|(_, (_, members))| members.len() > 1)
    {
        let old = base.name().unwrap_or_default();
        let numbered = (2..).map(|number| format!("{old}/Textured{number}"));
        let mut choices = std::iter::once(format!("{old}/Textured")).chain(numbered);
        let new = choices.find(|name| !by_name.contains_key(name)).unwrap_or_default();
        by_name.insert(new.clone(), Vec::new());
        let body = restating::indented(&blocks);
        let mut edits =
            vec![base.follow(&format!("\nabstract material {new} : {old}\n{{\n{body}}}"))];
        for (heir, name) in members {
            edits.push(Edit::replace(name.span(), &new));
            edits.extend(import_beside(heir.object.written.script(), old, &new));
            let units = heir.units.iter().filter_map(|unit| unit.setter.zip(blank_alias(unit)));
            edits.extend(units.filter_map(|(line, alias)| set_beside(line, &variables[alias])));
        }
        let mut seen = HashSet::default();
        edits.retain(|edit| seen.insert((edit.span().place(), edit.text().to_owned())));
        proposals.push(Proposal::new(base.header_span(), edits));
    }
    proposals
}

/// Returns the alias that gives `unit` its image, if the unit has no image of its own.
fn blank_alias<'a>(unit: &Unit<'a>) -> Option<&'a str> {
    unit.alias.filter(|_| {
        unit.missing_line.is_some() && unit.setter.is_some() && unit.image_line().is_none()
    })
}

/// Returns an edit that also imports `new`, if the script imports `old` by name.
fn import_beside(script: &ast::Script, old: &str, new: &str) -> Option<Edit> {
    let import = script.imports().find(|import| import.target().text() == old)?;
    Some(Edit::line_before(
        &import.span(),
        &format!("import {new} from {}", import.file().lexeme()),
    ))
}
