//! The rules of `grammar/semantics.md` at their simplest: nothing is shared, indexed or cached,
//! and everything inherited is copied. It shares only the parser with the real resolver.

use std::collections::BTreeMap;

use ogre_script::ast::{Atom, Item};
use ogre_script::syntax::{self, TokenKind};
use ogre_script::text::wildcard_match;
use ogre_script::{Compiler, Dialect};

use crate::outline::Outline;

/// An index into `Resolver::objects`. A base can hold its heir, so objects cannot own each other.
type Id = usize;

#[derive(Clone)]
enum Word {
    Text(String),
    Variable(String),
}

#[derive(Clone)]
enum Child {
    Property(Vec<Word>),
    Object(Id),
}

#[derive(Clone, Default)]
struct Object {
    class: String,
    name: String,
    values: Vec<Word>,
    is_abstract: bool,
    bases: Vec<String>,
    variables: BTreeMap<String, String>,
    inherited: Vec<Child>,
    children: Vec<Child>,
}

/// An imported file.
struct Library {
    top_level: Vec<Child>,
    /// What has been asked of it.
    targets: Vec<String>,
}

struct Resolver<'a> {
    dialect: Dialect,
    files: &'a BTreeMap<&'a str, &'a str>,
    objects: Vec<Object>,
    globals: BTreeMap<String, String>,
    libraries: BTreeMap<String, Library>,
    imported: BTreeMap<String, Id>,
}

/// The resolved statements of the file `name`.
pub fn resolve(files: &BTreeMap<&str, &str>, name: &str, dialect: Dialect) -> Vec<Outline> {
    let mut resolver = Resolver {
        dialect,
        files,
        objects: Vec::new(),
        globals: BTreeMap::new(),
        libraries: BTreeMap::new(),
        imported: BTreeMap::new(),
    };
    let top_level = resolver.load(files[name]);
    resolver.expand_block(&top_level, &[])
}

fn word(atom: Atom<'_>) -> Word {
    if atom.is_variable() {
        Word::Variable(atom.text().into())
    } else {
        Word::Text(atom.text().into())
    }
}

fn ids(children: &[Child]) -> Vec<Id> {
    children
        .iter()
        .filter_map(|child| if let Child::Object(id) = child { Some(*id) } else { None })
        .collect()
}

/// Imports.
impl Resolver<'_> {
    fn load(&mut self, text: &str) -> Vec<Child> {
        let script = Compiler::builder().dialect(self.dialect).build().parse(text);
        for item in script.items() {
            if let Item::Assignment(set) = item {
                self.globals.entry(set.name().into()).or_insert(set.value().text().into());
            }
        }
        for item in script.items() {
            if let Item::Import(import) = item {
                self.import(import.target().text(), import.file().text());
            }
        }
        // A file of nothing but `set` counts as missing.
        if !script.items().all(|item| matches!(item, Item::Assignment(_))) {
            self.offer_imported_objects();
        }
        let top_level: Vec<_> = script.items().filter_map(|item| self.read(item)).collect();
        for id in ids(&top_level) {
            self.inherit(&[id], &top_level);
        }
        top_level
    }

    fn read(&mut self, item: Item<'_>) -> Option<Child> {
        match item {
            Item::Property(property) => Some(Child::Property(
                [property.name()].into_iter().chain(property.values()).map(word).collect(),
            )),
            Item::Object(written) => {
                let variables =
                    written.variables().map(|set| (set.name().into(), set.value().text().into()));
                let object = Object {
                    class: written.class().into(),
                    name: written.name().unwrap_or_default().into(),
                    values: written.values().map(word).collect(),
                    is_abstract: written.is_abstract(),
                    bases: written.bases().map(|base| base.text().into()).collect(),
                    variables: variables.collect(),
                    inherited: Vec::new(),
                    children: written.items().filter_map(|item| self.read(item)).collect(),
                };
                Some(Child::Object(self.add(object)))
            }
            _ => None,
        }
    }

    fn import(&mut self, target: &str, file: &str) {
        let Some(text) = self.files.get(file) else { return };
        if !self.libraries.contains_key(file) {
            let top_level = self.load(text);
            if top_level.is_empty() {
                return;
            }
            self.libraries.insert(file.into(), Library { top_level, targets: Vec::new() });
        }
        self.libraries.get_mut(file).unwrap().targets.push(target.into());
    }

    fn offer_imported_objects(&mut self) {
        for Library { top_level, targets } in self.libraries.values() {
            for id in ids(top_level).into_iter().rev() {
                let name = &self.objects[id].name;
                if targets.iter().any(|target| target == "*" || target == name) {
                    self.imported.entry(name.clone()).or_insert(id);
                }
            }
        }
    }
}

/// Inheritance. A `path` is an object, after the objects around it.
impl Resolver<'_> {
    fn add(&mut self, object: Object) -> Id {
        self.objects.push(object);
        self.objects.len() - 1
    }

    fn copy(&mut self, id: Id) -> Id {
        let mut copy =
            Object { bases: Vec::new(), inherited: Vec::new(), ..self.objects[id].clone() };
        for child in &mut copy.children {
            if let Child::Object(id) = child {
                *id = self.copy(*id);
            }
        }
        self.add(copy)
    }

    fn inherit(&mut self, path: &[Id], top_level: &[Child]) {
        let heir = path[path.len() - 1];
        for name in self.objects[heir].bases.clone() {
            let local = ids(top_level).into_iter().rfind(|&id| self.objects[id].name == name);
            if let Some(base) = local.or(self.imported.get(&name).copied()) {
                self.overlay(base, path);
            }
        }
        for child in ids(&self.objects[heir].children) {
            self.inherit(&[path, &[child]].concat(), top_level);
        }
        let Object { inherited, children, .. } = &mut self.objects[heir];
        children.splice(..0, inherited.drain(..));
    }

    fn overlay(&mut self, base: Id, path: &[Id]) {
        let (heir, base) = (path[path.len() - 1], self.objects[base].clone());
        for (name, value) in base.variables {
            if self.variable(&name, path).is_none() {
                self.objects[heir].variables.insert(name, value);
            }
        }
        let properties = base.children.iter().filter(|child| matches!(child, Child::Property(_)));
        self.objects[heir].inherited.extend(properties.cloned());

        let offered = ids(&base.children);
        let partners = self.pair(&offered, heir);
        let mut previous = None;
        for (base_child, partner) in offered.into_iter().zip(partners) {
            if let Some(partner) = partner {
                self.overlay(base_child, &[path, &[partner]].concat());
                previous = Some(partner);
            } else {
                let copy = self.copy(base_child);
                let children = &mut self.objects[heir].children;
                let is_previous =
                    |child: &Child| matches!(child, Child::Object(id) if Some(*id) == previous);
                let place = children.iter().position(is_previous).map_or(0, |at| at + 1);
                children.insert(place, Child::Object(copy));
                previous = Some(copy);
            }
        }
    }

    /// For each offered child, the heir's child that overrides it.
    fn pair(&mut self, offered: &[Id], heir: Id) -> Vec<Option<Id>> {
        let keys: Vec<_> = offered.iter().map(|&id| self.objects[id].clone()).collect();
        let mut partners = vec![None; offered.len()];
        let (mut children, mut left_over) = (Vec::new(), Vec::new());
        for child in self.objects[heir].children.clone() {
            let Child::Object(id) = child else {
                children.push(child);
                continue;
            };
            let Object { class, name, .. } = self.objects[id].clone();
            let mut of_class = (0..keys.len()).filter(|&at| keys[at].class == class);
            if name.contains('*') {
                for at in of_class.filter(|&at| wildcard_match(&name, &keys[at].name)) {
                    if partners[at].is_none() {
                        let copy = self.copy(id);
                        self.objects[copy].name = keys[at].name.clone();
                        partners[at] = Some(copy);
                        children.push(Child::Object(copy));
                    }
                }
                continue;
            }
            children.push(child);
            match of_class.find(|&at| !name.is_empty() && keys[at].name == name) {
                Some(at) if partners[at].is_none() => partners[at] = Some(id),
                _ if name.is_empty() || self.dialect != Dialect::V14 => {
                    left_over.push((id, class, partners.iter().rposition(Option::is_some)));
                }
                _ => {}
            }
        }
        self.objects[heir].children = children;
        for (id, class, furthest) in left_over {
            let is_free = |&at: &usize| {
                partners[at].is_none() && keys[at].name.is_empty() && keys[at].class == class
            };
            if let Some(at) = (furthest.unwrap_or(0)..keys.len()).find(is_free) {
                partners[at] = Some(id);
            }
        }
        partners
    }
}

/// Variables.
impl Resolver<'_> {
    fn variable(&self, name: &str, path: &[Id]) -> Option<&String> {
        path.iter().rev().find_map(|&id| self.objects[id].variables.get(name))
    }

    fn expand_block(&self, children: &[Child], path: &[Id]) -> Vec<Outline> {
        let outline = |child: &Child| match child {
            Child::Property(words) => {
                Some(Outline { words: self.expand(words, path), block: None })
            }
            Child::Object(id) => {
                let (object, path) = (&self.objects[*id], [path, &[*id]].concat());
                let head = vec![object.class.clone(), object.name.clone()];
                (!object.is_abstract).then(|| Outline {
                    words: [head, self.expand(&object.values, &path)].concat(),
                    block: Some(self.expand_block(&object.children, &path)),
                })
            }
        };
        children.iter().filter_map(outline).collect()
    }

    fn expand(&self, words: &[Word], path: &[Id]) -> Vec<String> {
        let expand = |word: &Word| match word {
            Word::Text(text) => vec![text.clone()],
            Word::Variable(name) => {
                let value = self.variable(name, path).or(self.globals.get(name));
                self.expand(&value.map_or(Vec::new(), |value| split(value)), path)
            }
        };
        words.iter().flat_map(expand).collect()
    }
}

fn split(value: &str) -> Vec<Word> {
    let tree = syntax::parse(format!("keyword {value}").as_str());
    let words = tree.root().tokens().skip(1).filter_map(|token| match token.kind() {
        TokenKind::Word | TokenKind::Quote => {
            Some(Word::Text(token.text().trim_matches('"').into()))
        }
        TokenKind::Variable => Some(Word::Variable(token.text().into())),
        _ => None,
    });
    words.collect()
}
