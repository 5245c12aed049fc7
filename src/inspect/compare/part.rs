//! An untyped view of one object in a definition, with its settings as text.

use smol_str::{SmolStr, format_smolstr};

use crate::base::class::Class;
use crate::compiler::dictionary::lines::{self, Lines};
use crate::compiler::dictionary::{AnyProperties, Row, rows};
use crate::compiler::model::ResourceKind;
use crate::compiler::syntax::quoted;
use crate::{Dialect, Properties, Span};

/// The rows that hold the same data as a row with a newer name in another dialect.
const OLDER_NAMES: [&str; 2] = ["compare_func", "shared_param_named"];

pub(crate) struct Part {
    pub(crate) class: SmolStr,
    /// The object's name, or an empty string if it has none.
    pub(crate) name: SmolStr,
    /// The rest of the header, such as a program's language.
    pub(crate) values: SmolStr,
    pub(crate) settings: Vec<Setting>,
    pub(crate) children: Vec<Part>,
    /// For a texture unit, the span of its image's name.
    pub(crate) image: Option<Span>,
    replay: Box<Replay>,
}

type Replay = dyn Fn(&[Vec<&str>], Dialect) -> Replayed;

#[derive(Clone, PartialEq)]
pub(crate) struct Setting {
    /// The keyword. If the keyword can be repeated, this also has the word that tells its lines
    /// apart.
    pub(crate) key: SmolStr,
    pub(crate) value: SmolStr,
    /// The kind of resource that the names in the value refer to.
    pub(crate) names: Option<ResourceKind>,
}

/// The result of applying an object's lines one at a time.
#[derive(Default)]
pub(crate) struct Replayed {
    pub(crate) defaults: Vec<Setting>,
    /// For each line, the keys of the settings that it changed.
    pub(crate) changed: Vec<Vec<SmolStr>>,
}

impl Part {
    /// Creates a part for `object`. `start` returns the state that OGRE has after reading the
    /// header.
    pub(super) fn new<T: Properties>(
        class: &str,
        name: Option<&str>,
        object: &T,
        start: impl Fn() -> T + 'static,
    ) -> Self {
        Self {
            settings: settings(object),
            replay: Box::new(move |lines, dialect| replay(&mut start(), lines, dialect)),
            ..Self::without_rows(class, name, [])
        }
    }

    /// Creates a part for an object that has no dictionary, so that its lines are kept as they are
    /// written.
    pub(super) fn without_rows(
        class: &str,
        name: Option<&str>,
        settings: impl IntoIterator<Item = Setting>,
    ) -> Self {
        Self {
            class: class.into(),
            name: name.unwrap_or_default().into(),
            values: SmolStr::default(),
            settings: settings.into_iter().collect(),
            children: Vec::new(),
            image: None,
            replay: Box::new(|_, _| Replayed::default()),
        }
    }

    pub(super) fn with_values<'a>(self, values: impl IntoIterator<Item = &'a str>) -> Self {
        Self { values: joined(values).into(), ..self }
    }

    pub(super) fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Applies `lines` to the object's initial state, one at a time. Each line is a keyword
    /// followed by its values.
    pub(crate) fn replay(&self, lines: &[Vec<&str>], dialect: Dialect) -> Replayed {
        (self.replay)(lines, dialect)
    }

    pub(crate) fn header(&self) -> String {
        let name = if self.name.is_empty() { "".into() } else { quoted(&self.name) };
        let words = [&*self.class, &name, &self.values];
        words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

/// Creates a part for an object whose initial state is its type's default.
pub(super) fn default_part<T: Properties>(class: Class, name: Option<&str>, object: &T) -> Part {
    Part::new(class.word(), name, object, T::default)
}

impl Setting {
    pub(super) fn as_written<'a>(keyword: &str, values: impl Iterator<Item = &'a str>) -> Self {
        Self { key: keyword.into(), value: joined(values).into(), names: None }
    }
}

pub(crate) fn joined<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

fn settings(object: &dyn AnyProperties) -> Vec<Setting> {
    let (mut settings, mut lines) = (Vec::new(), Lines::default());
    let is_own = |row: &Row| !row.is_shorthand() && !OLDER_NAMES.contains(&row.name());
    for row in rows(object).filter(is_own) {
        row.write(object, &mut lines);
        let (keyword, text) = (row.name(), lines.text());
        let names = row.naming.map(|naming| naming.kind());
        if row.is_repeated() && names.is_none() {
            settings.extend(text.lines().map(|line| repeated_setting(keyword, line)));
        } else if !(text.is_empty() || keyword.starts_with("separate_") && has_equal_halves(text)) {
            let value =
                if row.is_repeated() { text.replace('\n', " ").into() } else { text.into() };
            settings.push(Setting { key: SmolStr::new_static(keyword), value, names });
        }
    }
    settings
}

/// Returns whether the colour and alpha halves of a `separate_*` value are equal. If so, the row
/// that sets both already says the same.
fn has_equal_halves(text: &str) -> bool {
    let words: Vec<_> = text.split(' ').collect();
    let (colour, alpha) = words.split_at(words.len() / 2);
    colour == alpha
}

fn repeated_setting(keyword: &'static str, line: &str) -> Setting {
    let is_keyed = keyword.starts_with("param_")
        || matches!(keyword, "glyph" | "texture" | "input" | "wave_xform" | "tiling")
        || matches!(keyword, "in" | "in_buffer" | "out" | "out_buffer" | "buffer");
    let first = match line.starts_with('"') {
        true => {
            lines::statements(line).and_then(|parsed| Some(quoted(&parsed.first()?.words[0]).len()))
        }
        false => line.find(' '),
    };
    match first.filter(|_| is_keyed).and_then(|length| line.split_at_checked(length)) {
        Some((first, rest)) => {
            let key = format_smolstr!("{keyword} {first}");
            Setting { key, value: rest.trim_start().into(), names: None }
        }
        None => Setting { key: SmolStr::new_static(keyword), value: line.into(), names: None },
    }
}

fn replay(object: &mut dyn AnyProperties, lines: &[Vec<&str>], dialect: Dialect) -> Replayed {
    let defaults = settings(object);
    let mut before = defaults.clone();
    let mut read = |line: &[&str]| {
        let (keyword, values) = line.split_first()?;
        let row = object.find_row(keyword, Some(dialect))?;
        // Such a line sets its own keyword alone, and a long list is slow to write out each time.
        if row.is_repeated() && !row.is_shorthand() && !OLDER_NAMES.contains(keyword) {
            return None;
        }
        row.replay(object, values, dialect);
        let old = std::mem::replace(&mut before, settings(object));
        Some(
            before
                .iter()
                .filter(|setting| !old.contains(setting))
                .map(|setting| setting.key.clone())
                .collect(),
        )
    };
    let changed = lines.iter().map(|line| read(line).unwrap_or_default()).collect();
    Replayed { defaults, changed }
}
