//! The variables that a preprocessed GLSL shader shares with OGRE and with other stages.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::tokens::{Token, directive, lines};

const OTHER_QUALIFIERS: [&str; 9] = [
    "lowp",
    "mediump",
    "highp",
    "flat",
    "smooth",
    "noperspective",
    "centroid",
    "invariant",
    "sample",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    Uniform,
    In,
    Out,
    Varying,
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub(crate) name: SmolStr,
    pub(crate) type_name: SmolStr,
    pub(crate) storage: Storage,
    /// Whether the variable has a `layout`, which can bind it to a texture unit or match it to
    /// another stage by location.
    pub(crate) has_layout: bool,
    pub(crate) binding: Option<u32>,
}

impl Variable {
    pub(crate) fn is_sampler(&self) -> bool {
        self.storage == Storage::Uniform && self.type_name.contains("sampler")
    }
}

#[derive(Default)]
pub(crate) struct Interface {
    /// The global variables, except for the members of blocks.
    pub(crate) variables: Vec<Variable>,
    /// The names that each function mentions, keyed by the function's name. Names in global
    /// initialisers are counted under `main`.
    mentions: HashMap<SmolStr, HashSet<SmolStr>>,
    pub(crate) has_main: bool,
}

impl Interface {
    pub(super) fn of(tokens: &[Token]) -> Self {
        let (mut interface, mut head) = (Self::default(), Vec::<&Token>::new());
        let (mut function, mut body, mut depth) = (None::<SmolStr>, Vec::new(), 0_usize);
        for token in lines(tokens).filter(|line| directive(line).is_none()).flatten() {
            match (token.text.as_str(), depth) {
                ("{", 0) if head.last().is_some_and(|last| last.text == ")") => {
                    let name = head.windows(2).find(|pair| pair[1].text == "(");
                    function = Some(name.map(|pair| pair[0].text.clone()).unwrap_or_default());
                    interface.has_main |= function.as_deref() == Some("main");
                    depth = 1;
                }
                ("{", _) => depth += 1,
                ("}", _) => depth = depth.saturating_sub(1),
                (";", 0) => interface.declare(&std::mem::take(&mut head)),
                _ => {}
            }
            match &function {
                Some(name) if depth == 0 => {
                    interface.mention(name, std::mem::take(&mut body));
                    (function, head) = (None, Vec::new());
                }
                Some(_) => body.push(token),
                None if depth > 0 || token.text != ";" => head.push(token),
                None => {}
            }
        }
        if let Some(unfinished) = function {
            interface.mention(&unfinished, body);
        }
        interface
    }

    fn mention<'t>(&mut self, function: &str, tokens: impl IntoIterator<Item = &'t Token>) {
        let names = tokens.into_iter().filter(|token| token.is_name());
        let mentions = self.mentions.entry(function.into()).or_default();
        mentions.extend(names.map(|name| name.text.clone()));
    }

    fn declare(&mut self, statement: &[&Token]) {
        self.mention("main", statement.iter().copied().skip_while(|token| token.text != "="));
        let has = |word: &str| statement.iter().any(|token| token.text == word);
        if has("{") {
            return;
        }
        let binding = statement.windows(3).find(|three| three[0].text == "binding");
        let binding = binding.and_then(|three| three[2].text.parse().ok());
        let (mut storage, mut type_name, has_layout) = (None, None, has("layout"));
        let (mut depth, mut wants_name) = (0_usize, true);
        for token in statement {
            match (token.text.as_str(), storage, type_name) {
                ("(" | "[", ..) => depth += 1,
                (")" | "]", ..) => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                ("uniform", ..) => storage = Some(Storage::Uniform),
                ("in", ..) => storage = Some(Storage::In),
                ("out", ..) => storage = Some(Storage::Out),
                ("varying", ..) => storage = Some(Storage::Varying),
                (",", ..) => wants_name = true,
                (word, ..) if OTHER_QUALIFIERS.contains(&word) || word == "layout" => {}
                (_, Some(_), None) => type_name = Some(&token.text),
                (_, Some(storage), Some(type_name)) if wants_name && token.is_name() => {
                    let (name, type_name) = (token.text.clone(), type_name.clone());
                    self.variables.push(Variable { name, type_name, storage, has_layout, binding });
                    wants_name = false;
                }
                _ => {}
            }
        }
    }

    /// Returns the names that are used in `main` or in any function that it can call. `stage` has
    /// the shaders that are linked as one stage.
    pub(crate) fn names_in_use<'a>(stage: &[&'a Self]) -> HashSet<&'a str> {
        let (mut used, mut open) = (HashSet::default(), vec!["main"]);
        while let Some(function) = open.pop() {
            let mentions =
                stage.iter().filter_map(|shader| shader.mentions.get(function)).flatten();
            open.extend(mentions.map(SmolStr::as_str).filter(|name| used.insert(*name)));
        }
        used
    }
}
