//! Collects the names in scripts. It reads both the text as written and the resolved trees, because
//! only the trees show what the words in a `set` refer to.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::lines::{self, Named};
use super::occurrence::{Kind, Occurrence, Owner, Place, Role, kind_of};
use crate::Dialect;
use crate::base::class::Class;
use crate::base::source::Point;
use crate::compiler::ast::own_name;
use crate::compiler::ast::{self, Assignment, Atom, Item, ObjectId, Script, Word};
use crate::compiler::model::ResourceKind;
use crate::compiler::resolve::{Object, Property, Resolved};
use crate::compiler::syntax::{self, TokenKind};

struct Gatherer<'a> {
    dialect: Dialect,
    found: Vec<Occurrence>,
    owner: Option<Owner>,
    outermost: Option<ObjectId>,
    /// The occurrences already recorded for the current owner.
    seen: HashSet<(Kind, Point)>,
    /// For each name, the kind and the file name of every top-level object with that name.
    top_level: HashMap<&'a str, Vec<(Kind, &'a str)>>,
    /// For each variable, the kind of resource that its value names. `None` if it is used for
    /// several kinds.
    variable_kinds: HashMap<&'a str, Option<ResourceKind>>,
    /// Every `set` statement, with its owner.
    sets: Vec<(Assignment<'a>, Option<Owner>)>,
    /// The locations of the `set` statements whose values some definition uses.
    used_sets: HashSet<Point>,
}

pub(super) fn gather(resolved: &Resolved, dialect: Dialect) -> Vec<Occurrence> {
    let mut gatherer = Gatherer {
        dialect,
        found: Vec::new(),
        owner: None,
        outermost: None,
        seen: HashSet::default(),
        top_level: HashMap::default(),
        variable_kinds: HashMap::default(),
        sets: Vec::new(),
        used_sets: HashSet::default(),
    };
    let scripts = resolved.scripts();
    for object in scripts.iter().flat_map(|script| script.objects()) {
        if let Some((name, _)) = own_name(object) {
            let entry = gatherer.top_level.entry(name).or_default();
            entry.push((kind_of(object.class_id()), object.source().name()));
        }
    }
    for script in scripts {
        gatherer.script(script);
    }
    for file in resolved.files() {
        for object in file.objects().chain(file.0.abstract_objects()) {
            gatherer.begin(Some(object.written));
            gatherer.resolved(object);
        }
    }
    gatherer.add_unused_sets();
    gatherer.found
}

impl<'a> Gatherer<'a> {
    fn begin(&mut self, object: Option<ast::Object<'_>>) {
        (self.seen, self.outermost) = (HashSet::default(), object.map(ast::Object::id));
        self.owner = object.map(|object| Owner {
            class: match kind_of(object.class_id()) {
                Kind::Resource(kind) => kind.to_string().into(),
                _ => object.class().into(),
            },
            name: own_name(object).map_or("", |(name, _)| name).into(),
        });
    }

    fn add(&mut self, kind: Kind, name: &str, role: Role, word: Word) {
        if self.seen.insert((kind, word.span.start_point())) {
            let (place, owner) = (Place::Script(word), self.owner.clone());
            self.found.push(Occurrence { kind, name: name.into(), role, place, owner });
        }
    }

    fn script(&mut self, script: &'a Script) {
        for item in script.items() {
            self.begin(if let Item::Object(object) = item { Some(object) } else { None });
            self.written(item, true);
        }
    }

    fn written(&mut self, item: Item<'a>, is_top_level: bool) {
        match item {
            Item::Import(import) => self.import(import),
            Item::Assignment(set) => self.set(set),
            Item::Property(line) => line.plain_values().for_each(|atom| self.variable(atom)),
            Item::Object(object) => {
                self.header(object, is_top_level);
                object.items().for_each(|item| self.written(item, false));
            }
        }
    }

    fn import(&mut self, import: ast::Import<'a>) {
        let (target, file) = (import.target(), import.file());
        self.add(Kind::Resource(ResourceKind::Script), file.text(), Role::Import, Word::of(file));
        let known = self.top_level.get(target.text()).map_or(&[][..], Vec::as_slice);
        let in_file = known.iter().find(|(_, name)| Path::new(name).ends_with(file.text()));
        if let Some(&(kind, _)) = in_file.or(known.first()) {
            self.add(kind, target.text(), Role::Import, Word::of(target));
        }
    }

    fn header(&mut self, object: ast::Object<'a>, is_top_level: bool) {
        let (class, kind) = (object.class_id(), kind_of(object.class_id()));
        if let Some((name, word)) = own_name(object) {
            if matches!(class, Class::ProgramRef(_)) && !is_top_level {
                self.add(Kind::Resource(ResourceKind::Program), name, Role::Reference, word);
            } else if is_top_level || kind != Kind::Template {
                self.add(kind, name, Role::Definition, word);
            }
        }
        object.values().for_each(|atom| self.variable(atom));
        for base in object.bases() {
            // A base is found by its name alone, whatever its class.
            let known = self.top_level.get(base.text()).map_or(&[][..], Vec::as_slice);
            let of_own_kind = known.iter().find(|&&(known, _)| known == kind);
            let kind = of_own_kind.or(known.first()).map_or(kind, |&(kind, _)| kind);
            self.add(kind, base.text(), Role::Base, Word::of(base));
        }
    }

    fn variable(&mut self, atom: Atom<'a>) {
        if atom.is_variable() {
            self.add_variable(Role::Reference, Word::of(atom));
        }
    }

    fn add_variable(&mut self, role: Role, word: Word) {
        let name = word.span.part(1, word.span.range().len().saturating_sub(1));
        self.add(Kind::Variable, name.text(), role, Word::verbatim(name.clone()));
    }

    fn set(&mut self, set: Assignment<'a>) {
        self.sets.push((set, self.owner.clone()));
        if let Some(name) = set.span().find_word(set.name()) {
            self.add_variable(Role::Definition, Word::verbatim(name));
        }
        let text = set.value().text();
        for token in syntax::parse_value(text, self.dialect).unwrap_or_default() {
            if token.kind == TokenKind::Variable
                && let Some(word) = Word::in_value(set, token.lexeme(text))
            {
                self.add_variable(Role::Reference, word);
            }
        }
    }

    fn resolved(&mut self, object: Object<'a>) {
        let class = object.class_id();
        let is_image = |line: Property<'_>| {
            line.name() == "type" && line.value(0).is_some_and(|value| value.text() == "image")
        };
        let is_image_font = class == Class::Font && object.properties().any(is_image);
        for line in object.properties() {
            let words: Vec<_> = line.values().map(|value| value.text()).collect();
            let sets = line.values().filter_map(|value| value.assignment());
            self.used_sets.extend(sets.map(|set| set.span().start_point()));
            // In the line-based grammars, keywords are case-insensitive.
            let keyword = match line.written.grammar().reads_lines() {
                true => std::borrow::Cow::Owned(line.name().to_ascii_lowercase()),
                false => line.name().into(),
            };
            for mut named in lines::names(object, &keyword, &words, self.dialect) {
                if is_image_font && named.kind == ResourceKind::FontFile {
                    named.kind = ResourceKind::Texture;
                }
                self.reference(line, &named);
            }
        }
        // An inherited program reference also counts as a use by the heir.
        if let (Class::ProgramRef(_), Some((name, word))) = (class, own_name(object.written))
            && object
                .written
                .enclosing()
                .skip(1)
                .last()
                .is_some_and(|top_level| Some(top_level.id()) != self.outermost)
        {
            self.add(Kind::Resource(ResourceKind::Program), name, Role::Reference, word);
        }
        object
            .children()
            .filter_map(|child| child.as_object())
            .for_each(|child| self.resolved(child));
    }

    fn reference(&mut self, line: Property<'a>, Named { index, kind, name }: &Named) {
        let Some(value) = line.value(*index) else { return };
        if value.atom().is_variable() {
            let known = self.variable_kinds.entry(value.atom().text()).or_insert(Some(*kind));
            *known = known.filter(|known| known == kind);
        }
        let Some(mut word) = value.word() else { return };
        if value.text() != name {
            // Some rows join the rest of the line into a single name.
            let Some(last) = line.values().last().filter(|last| !last.atom().is_variable()) else {
                return;
            };
            if value.atom().is_variable() {
                return;
            }
            word.span = word.span.through(&last.span());
        }
        self.add(Kind::Resource(*kind), name, Role::Reference, word);
    }

    /// Adds the names in the `set` statements that no line uses. A default that every heir
    /// overrides is such a statement, and it names the same kind of resource as the overrides.
    fn add_unused_sets(&mut self) {
        for (set, owner) in std::mem::take(&mut self.sets) {
            let Some(&Some(kind)) = self.variable_kinds.get(set.name()) else { continue };
            let text = set.value().text();
            if !self.used_sets.contains(&set.span().start_point())
                && let Some(first) =
                    syntax::parse_value(text, self.dialect).unwrap_or_default().first()
                && first.kind != TokenKind::Variable
                && let name = first.lexeme(text).trim_matches('"')
                && let Some(word) = Word::in_value(set, name)
            {
                self.begin(None);
                self.owner = owner;
                self.add(Kind::Resource(kind), name, Role::Reference, word);
            }
        }
    }
}
