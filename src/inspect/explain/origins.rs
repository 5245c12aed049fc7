//! Finds the line that gave each setting its value.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::next;
use super::report::{Line, Origin, Place, Variable};
use crate::base::class::Class;
use crate::base::sorting::IndirectSort;
use crate::compiler::ast;
use crate::compiler::ast::own_name;
use crate::compiler::resolve::{Object, Property, Resolved};
use crate::inspect::compare::{Part, Setting, joined};
use crate::{Dialect, Span};

/// The maximum length of a chain of overlay templates, which can refer to each other in a cycle.
const MAX_TEMPLATE_CHAIN: usize = 64;

pub(super) struct Tracer<'a> {
    dialect: Dialect,
    definition: Option<Object<'a>>,
    templates: HashMap<&'a str, Object<'a>>,
    lines: Vec<Line>,
}

impl<'a> Tracer<'a> {
    /// Returns the explained lines of `part`, by tracing the resolved object that has this header.
    pub(super) fn trace(
        resolved: &'a Resolved,
        dialect: Dialect,
        part: &Part,
        header: Option<&Span>,
    ) -> Vec<Line> {
        let all = || resolved.files().flat_map(|file| file.objects());
        let elements = all().filter(|object| object.class_id().is_overlay_element());
        let mut tracer = Self {
            dialect,
            definition: all().find(|object| Some(&object.span()) == header),
            templates: elements
                .filter_map(|element| Some((own_name(element.written)?.0, element)))
                .collect(),
            lines: Vec::new(),
        };
        tracer.part(part, tracer.definition.into_iter().collect(), 0);
        tracer.lines
    }

    /// Adds the lines of a part and its children. `objects` are the blocks that the part was read
    /// from, in order.
    fn part(&mut self, part: &Part, objects: Vec<Object<'a>>, depth: usize) {
        let header = objects.last().map(|object| Origin {
            base: self.base_of(object.written.enclosing().last()),
            ..Origin::at(&object.span(), part.header())
        });
        self.lines.push(Line {
            depth,
            text: part.header(),
            is_header: true,
            origin: header,
            overrides: Vec::new(),
        });
        let objects: Vec<_> =
            objects.into_iter().flat_map(|object| self.with_templates(object)).collect();
        self.settings(part, &objects, depth + 1);
        let children = objects.iter().flat_map(|object| object.objects());
        let children: Vec<_> = children.flat_map(next::once_for_each_target).collect();
        let mut by_class = HashMap::<&str, std::collections::VecDeque<_>>::default();
        for &child in &children {
            for class in next::parts_filled_by(child) {
                by_class.entry(class).or_default().push_back(child);
            }
        }
        for child in &part.children {
            let of_class = by_class.entry(&child.class).or_default();
            let sources = match Class::of(&child.class) {
                Class::OverlayElement => elements_called(&child.name, &children),
                Class::ProgramRef(_) => of_class
                    .iter()
                    .copied()
                    .filter(|object| object.name() == Some(&child.name))
                    .collect(),
                Class::DefaultParams => of_class.pop_back().into_iter().collect(),
                Class::TargetOutput => of_class.drain(..).collect(),
                Class::View => of_class
                    .iter()
                    .copied()
                    .filter(|object| object.name() == Some(&child.name))
                    .collect(),
                Class::Load | Class::Store | Class::FrontFace | Class::BackFace => {
                    self.implied_part(child, of_class.drain(..).collect(), depth + 1);
                    continue;
                }
                _ => of_class.pop_front().into_iter().collect(),
            };
            self.part(child, sources, depth + 1);
        }
    }

    /// Adds a part that every pass implicitly has, but only if something has changed it.
    fn implied_part(&mut self, part: &Part, objects: Vec<Object<'a>>, depth: usize) {
        let header = self.lines.len();
        self.part(part, objects, depth);
        if self.lines.len() == header + 1 {
            self.lines.pop();
        }
    }

    /// Returns an element's templates followed by the element itself. OGRE copies the templates
    /// before it reads the element's own lines.
    fn with_templates(&self, object: Object<'a>) -> Vec<Object<'a>> {
        let template =
            |element: &Object<'a>| self.templates.get(element.template()?.text()).copied();
        let chain = std::iter::successors(Some(object), template).take(MAX_TEMPLATE_CHAIN);
        let mut chain: Vec<_> = chain.collect();
        chain.reverse();
        chain
    }

    fn settings(&mut self, part: &Part, objects: &[Object<'a>], depth: usize) {
        let lines: Vec<_> = objects.iter().flat_map(|object| object.properties()).collect();
        let words: Vec<_> = lines.iter().map(|&line| line.words().collect::<Vec<_>>()).collect();
        let replayed = part.replay(&words, self.dialect);
        let mut setters = HashMap::<SmolStr, Vec<Property<'a>>>::default();
        let mut by_text = HashMap::<_, Vec<_>>::default();
        for (index, (&line, words)) in lines.iter().zip(&words).enumerate() {
            let mut keys = replayed.changed.get(index).cloned().unwrap_or_default();
            keys.push(words[0].into());
            keys.push(joined(words.iter().take(2).copied()).into());
            keys.indirect_sort();
            keys.dedup();
            keys.into_iter().for_each(|key| setters.entry(key).or_default().push(line));
            by_text.entry(joined(words.iter().copied())).or_default().push(line);
        }
        let mut counts = HashMap::<_, usize>::default();
        part.settings.iter().for_each(|setting| *counts.entry(&setting.key).or_default() += 1);
        for setting in &part.settings {
            let own_line = format!("{} {}", setting.key, setting.value);
            // Each line of a list adds to the list, and overrides nothing.
            let is_list = counts[&setting.key] > 1;
            let setters = if is_list { by_text.get(&own_line) } else { setters.get(&setting.key) };
            let mut setters = setters.cloned().unwrap_or_default();
            if next::first_line_wins(part, setting) {
                setters.reverse();
            }
            setters.extend(self.alias_for(part, setting));
            if !setters.is_empty() || !replayed.defaults.contains(setting) {
                let mut origins = setters.into_iter().rev().map(|line| self.origin(line));
                let (origin, overrides) = (origins.next(), origins.collect());
                self.lines.push(Line {
                    depth,
                    text: own_line,
                    is_header: false,
                    origin,
                    overrides,
                });
            }
        }
    }

    /// Returns the `set_texture_alias` that gave a texture unit its image.
    fn alias_for(&self, unit: &Part, setting: &Setting) -> Option<Property<'a>> {
        let image = unit.image.as_ref().filter(|_| setting.key.ends_with("texture"))?;
        self.definition?
            .properties()
            .filter(|property| property.name() == "set_texture_alias")
            .find(|line| {
                let place = line
                    .value(1)
                    .map(|value| value.assignment().map_or(value.span(), |set| set.value().span()));
                place.as_ref() == Some(image)
            })
    }

    fn base_of(&self, outermost: Option<ast::Object<'_>>) -> Option<String> {
        let base = outermost.filter(|object| {
            Some(object.id()) != self.definition.map(|definition| definition.written.id())
        });
        Some(own_name(base?)?.0.to_owned())
    }

    fn origin(&self, line: Property<'a>) -> Origin {
        let mut variables: Vec<Variable> = Vec::new();
        for value in line.values().filter(|value| value.atom().is_variable()) {
            let name = value.assignment().map_or(value.atom().text(), |set| set.name());
            if variables.iter().all(|known| known.name != name) {
                let set = value.assignment().map(|set| set.span());
                let defaults = line.written.enclosing().flat_map(|object| object.variables());
                let defaults = defaults
                    .filter(|default| default.name() == name && Some(default.span()) != set);
                variables.push(Variable {
                    name: name.to_owned(),
                    set_at: set.as_ref().map(Place::of),
                    overrides: defaults
                        .map(|default| Origin::at(&default.span(), default.span().text().into()))
                        .collect(),
                });
            }
        }
        Origin {
            base: self.base_of(line.written.enclosing().last()),
            variables,
            ..Origin::at(&line.span(), joined(line.words()))
        }
    }
}

/// Returns the candidate that produced the element called `name`, if any. The copy of a template's
/// child is named `parent/child`, so the longest matching suffix wins.
fn elements_called<'a>(name: &str, candidates: &[Object<'a>]) -> Vec<Object<'a>> {
    let named = candidates
        .iter()
        .filter_map(|&candidate| Some((own_name(candidate.written)?.0, candidate)));
    let fits = |own: &str| {
        name.strip_suffix(own).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('/'))
    };
    let best = named.filter(|(own, _)| fits(own)).max_by_key(|(own, _)| own.len());
    best.map(|(_, object)| object).into_iter().collect()
}
