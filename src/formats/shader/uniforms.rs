//! The uniforms that OGRE finds on legacy GL, where it scans the preprocessed text for them.

use foldhash::HashMap;

use crate::Dialect;
use crate::base::text::number;

const PRECISIONS: [&str; 3] = ["lowp", "mediump", "highp"];
const OLDER_SAMPLERS: [&str; 7] = ["1D", "2D", "3D", "Cube", "2DArray", "1DShadow", "2DShadow"];

/// The longest array whose elements are all listed, in dialects that list elements. For a longer
/// array, only the first element is listed.
const MAX_LISTED_ELEMENTS: i128 = 16;

pub(crate) struct Uniforms {
    dialect: Dialect,
    /// The number of elements in each uniform, keyed by its name.
    lengths: HashMap<String, i128>,
    /// The names that the scan skipped because it took them for part of a block, each with the
    /// unknown type that caused this.
    skipped: HashMap<String, String>,
}

impl Uniforms {
    pub(crate) fn new(dialect: Dialect) -> Self {
        Self { dialect, lengths: HashMap::default(), skipped: HashMap::default() }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.lengths.keys().map(String::as_str)
    }

    /// Returns whether OGRE finds a parameter with this name, which may end in an array index.
    pub(crate) fn has(&self, name: &str) -> bool {
        let Some((array, index)) = name.strip_suffix(']').and_then(|rest| rest.split_once('['))
        else {
            return self.lengths.contains_key(name);
        };
        self.lengths.get(array).is_some_and(|&length| {
            if !self.dialect.lists_array_elements() {
                return length != 1;
            }
            let listed = if length <= MAX_LISTED_ELEMENTS { length } else { 1 };
            (0..listed).any(|element| element.to_string() == index)
        })
    }

    /// Returns the unknown type that made the scan skip this name, if any.
    pub(crate) fn hidden_by(&self, name: &str) -> Option<&str> {
        self.skipped.get(name).map(String::as_str)
    }

    /// Adds the uniforms of one shader.
    pub(crate) fn scan<'t>(&mut self, mut text: &'t str) {
        while let Some(rest) = after_keyword(text) {
            // OGRE looks for the type only on the same line.
            let word_after = |text: &'t str| text.strip_prefix(' ')?.split([' ', '\n']).next();
            let first = word_after(rest).unwrap_or_default();
            let type_name = match PRECISIONS.contains(&first) {
                true => word_after(&rest[1 + first.len()..]).unwrap_or_default(),
                false => first,
            };
            if self.is_type(type_name) {
                let Some((declaration, rest)) = rest.split_once(';') else { return };
                self.declare(declaration);
                text = rest;
                continue;
            }
            // OGRE treats any other word as the name of a block.
            let after = |text, symbol| str::split_once(text, symbol).map_or("", |(_, rest)| rest);
            text = after(after(rest, '{'), '}');
            let type_name: String = type_name.chars().take(64).collect();
            for word in super::tokens::words(&rest[..rest.len() - text.len()]) {
                self.skipped.entry(word.to_owned()).or_insert_with(|| type_name.clone());
            }
        }
    }

    fn declare(&mut self, declaration: &str) {
        let has_default = declaration.contains('=');
        let declaration = declaration.replace(" [", "[");
        for declarator in declaration.split([',', ' ', '\n']) {
            if declarator.is_empty() || self.is_type(declarator) || PRECISIONS.contains(&declarator)
            {
                continue;
            }
            let mut parts = declarator.split('[');
            let name = parts.next().unwrap_or_default();
            let sizes = parts.map(|size| number::integer(size).map_or(0, |(size, _)| size));
            self.lengths.entry(name.to_owned()).or_insert(sizes.fold(1, i128::saturating_mul));
            if has_default && self.dialect.stops_at_uniform_default() {
                return;
            }
        }
    }

    fn is_type(&self, word: &str) -> bool {
        let is_vector_or_matrix = |word: &str| {
            matches!(
                word.as_bytes(),
                [b'v', b'e', b'c', b'2'..=b'4']
                    | [b'm', b'a', b't', b'2'..=b'4']
                    | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4']
            )
        };
        if !self.dialect.scans_newer_glsl_types() {
            return matches!(word, "float" | "int")
                || is_vector_or_matrix(word.strip_prefix('i').unwrap_or(word))
                || word
                    .strip_prefix("sampler")
                    .is_some_and(|shape| OLDER_SAMPLERS.contains(&shape));
        }
        let is_image = |word: &str| {
            let shape = word.strip_prefix("sampler").or_else(|| word.strip_prefix("image"));
            shape.is_some_and(is_image_shape)
        };
        let unprefixed = word.strip_prefix(['b', 'd', 'i', 'u']).unwrap_or(word);
        matches!(word, "float" | "int" | "uint" | "bool" | "double" | "atomic_uint")
            || is_vector_or_matrix(unprefixed)
            || is_image(word)
            || is_image(unprefixed)
    }
}

fn is_image_shape(shape: &str) -> bool {
    let shape = shape.strip_suffix("Shadow").unwrap_or(shape);
    let shape = shape.strip_suffix("Array").unwrap_or(shape);
    matches!(shape, "1D" | "2D" | "3D" | "Cube" | "2DRect" | "2DMS" | "Buffer" | "ExternalOES")
}

/// Returns the text after the next `uniform` that is preceded by whitespace or `;`, and followed by
/// whitespace.
fn after_keyword(text: &str) -> Option<&str> {
    text.match_indices("uniform").find_map(|(start, keyword)| {
        let rest = &text[start + keyword.len()..];
        let starts_word = start == 0 || text[..start].ends_with([' ', '\n', ';']);
        (starts_word && rest.starts_with([' ', '\n'])).then_some(rest)
    })
}
