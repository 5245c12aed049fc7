//! Definitions and resolved trees as flat scripts: no imports, bases or variables.
//!
//! ```
//! use ogre_script::write::Writer;
//! use ogre_script::{Compiler, Dialect};
//!
//! let compiled = Compiler::default().compile_source(
//!     "abstract material Base { receive_shadows $shadows }
//!      material \"Old Wall\" : Base { set $shadows off \n transparency_casts_shadows off }",
//! );
//! let mut writer = Writer::new(Dialect::V14);
//! let text = writer.definition(&compiled.definitions()[0]);
//! assert_eq!(text, "material \"Old Wall\"\n{\n    receive_shadows off\n}\n");
//! assert!(writer.diagnostics().is_empty());
//! ```

mod definitions;
mod properties;
mod resolved;

use std::fmt;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::diagnostic::{Quoted, code};
use crate::dictionary::lines::{self, Lines};
use crate::model::{Definition, ResourceKind, Sampling, Texture, Untyped};
use crate::{Diagnostic, Dialect, Span};

const INDENT: &str = "    ";

/// Writes one script, a piece at a time. Join the pieces in order, or stream them out.
///
/// Defaults are left out. What a dialect cannot express is left out too, with a warning.
pub struct Writer {
    dialect: Dialect,
    text: String,
    depth: usize,
    /// Whether anything has been written at the top level.
    has_begun: bool,
    /// The definition being written, for warnings.
    subject: (String, Span),
    /// The state of each named sampler, which a unit's settings change.
    samplers: HashMap<SmolStr, Sampling>,
    /// The options that each image was last given, where they hold for every unit.
    images: HashMap<SmolStr, Texture>,
    /// What is defined so far. One script is one group, whatever groups its parts came from.
    names: HashSet<(ResourceKind, SmolStr)>,
    scratch: [Lines; 2],
    diagnostics: Vec<Diagnostic>,
}

impl Writer {
    /// A writer of scripts for this dialect.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            text: String::new(),
            depth: 0,
            has_begun: false,
            subject: (String::new(), Span::of_file("<code>", None)),
            samplers: HashMap::default(),
            images: HashMap::default(),
            names: HashSet::default(),
            scratch: [Lines::new(dialect), Lines::new(dialect)],
            diagnostics: Vec::new(),
        }
    }

    /// The text of a definition. Write those that others refer to first, as they were compiled.
    pub fn definition(&mut self, definition: &Definition) -> &str {
        self.begin(
            format!("the {} {}", definition.kind(), Quoted(definition.name())),
            definition.span(),
        );
        if !self.names.insert((definition.kind(), definition.shared_name().clone())) {
            self.warn("a second definition");
        }
        self.any_definition(definition);
        &self.text
    }

    /// The text of an object that has no type, as it was resolved.
    pub fn untyped(&mut self, object: &Untyped) -> &str {
        self.begin(Quoted(object.name().unwrap_or(object.keyword())).to_string(), object.span());
        self.kept(std::slice::from_ref(object));
        &self.text
    }

    /// An `inexpressible` warning for each thing that has been left out or changed so far.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn begin(&mut self, subject: String, span: Option<&Span>) {
        self.text.clear();
        self.subject = (subject, span.cloned().unwrap_or_else(|| Span::of_file("<code>", None)));
    }

    fn warn(&mut self, what: &str) {
        let (subject, span) = &self.subject;
        let warning = Diagnostic::new(
            code::INEXPRESSIBLE,
            span.clone(),
            format!("a script for OGRE {} cannot express {what} of {subject}", self.dialect),
        );
        let mut of_this_subject =
            self.diagnostics.iter().rev().take_while(|known| known.span() == span);
        if of_this_subject.by_ref().take(crate::limits::LONGEST_LIST).all(|known| *known != warning)
        {
            self.diagnostics.push(warning);
        }
    }

    fn line(&mut self, words: &[&str]) {
        (0..self.depth).for_each(|_| self.text.push_str(INDENT));
        for (index, word) in words.iter().filter(|word| !word.is_empty()).enumerate() {
            self.text.extend([if index == 0 { "" } else { " " }, word]);
        }
        self.text.push('\n');
    }

    /// The words as tokens, each in quotation marks if it needs them.
    fn tokens<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) -> String {
        let mut tokens = Vec::new();
        for word in words {
            let token = lines::quoted(word);
            // In a quote, a backslash cannot be doubled, or stand last or before a quotation mark.
            if token != word && crate::syntax::unescape(&token) != word {
                self.warn(&format!("the text {}", Quoted(word)));
                tokens.push(lines::quoted(&word.replace('\\', "/")).into_owned().into());
            } else {
                tokens.push(token);
            }
        }
        tokens.join(" ")
    }

    fn block<'w>(
        &mut self,
        class: &str,
        header: impl IntoIterator<Item = &'w str>,
        body: impl FnOnce(&mut Self),
    ) {
        let header = self.tokens(header);
        self.block_with_header(&[class, &header], body);
    }

    fn block_with_header(&mut self, header: &[&str], body: impl FnOnce(&mut Self)) {
        if self.depth == 0 && std::mem::replace(&mut self.has_begun, true) {
            self.text.push('\n');
        }
        self.line(header);
        self.line(&["{"]);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line(&["}"]);
    }

    fn plain_property<'w>(&mut self, keyword: &str, values: impl IntoIterator<Item = &'w str>) {
        let mut values: Vec<_> = values.into_iter().collect();
        // Inside a block an import is a property, which has kept all its words but this one.
        if keyword == "import" && values.len() == 2 {
            values.insert(1, "from");
        }
        let values = self.tokens(values);
        self.line(&[keyword, &values]);
    }

    fn kept(&mut self, nodes: &[Untyped]) {
        for node in nodes {
            if node.has_block() {
                self.block(
                    node.keyword(),
                    node.name().into_iter().chain(node.values()),
                    |writer| writer.kept(node.children()),
                );
            } else {
                self.plain_property(node.keyword(), node.values());
            }
        }
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer")
            .field("dialect", &self.dialect)
            .field("diagnostics", &self.diagnostics)
            .finish_non_exhaustive()
    }
}

/// A whole script of the definitions, and the warnings of [`Writer::diagnostics`].
pub fn script<'a>(
    definitions: impl IntoIterator<Item = &'a Definition>,
    dialect: Dialect,
) -> (String, Vec<Diagnostic>) {
    let (mut writer, mut text) = (Writer::new(dialect), String::new());
    definitions.into_iter().for_each(|definition| text.push_str(writer.definition(definition)));
    (text, writer.diagnostics)
}
