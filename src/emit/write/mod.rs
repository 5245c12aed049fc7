//! Writes definitions and resolved trees as flat scripts, without imports, bases or variables.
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
mod lines;
mod next;
mod properties;
mod resolved;

use std::borrow::Cow;
use std::fmt;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::base::diagnostic::{Quoted, code};
use crate::compiler::ast::ObjectId;
use crate::compiler::dictionary::lines::Lines;
use crate::compiler::loader::is_json_material;
use crate::compiler::model::{Definition, ResourceKind, Sampling, Texture, Untyped};
use crate::compiler::syntax::{Grammar, quoted};
use crate::{Diagnostic, Dialect, Span};

const INDENT: &str = "    ";

/// Writes one script, a piece at a time. Join the pieces in order, or stream them out.
///
/// Default values are left out. Anything that the dialect cannot express is left out too, with a
/// warning.
pub struct Writer {
    dialect: Dialect,
    grammar: Grammar,
    text: String,
    depth: usize,
    /// Whether anything has been written at the top level.
    has_begun: bool,
    subject: Subject,
    /// The current state of each named sampler. A texture unit's settings change its sampler.
    samplers: HashMap<SmolStr, Sampling>,
    /// The options that each image was last given, in dialects where all texture units share them.
    images: HashMap<SmolStr, Texture>,
    /// The names that have been defined so far. The script is a single resource group, even if its
    /// definitions came from several.
    names: HashSet<(ResourceKind, SmolStr)>,
    /// The objects from 1.10's overlay scripts that have been written. Such an object appears in
    /// the resolved tree of every file that includes it.
    written_once: HashSet<ObjectId>,
    scratch: [Lines; 2],
    diagnostics: Vec<Diagnostic>,
}

/// The object that is being written, for use in warnings.
#[derive(Default)]
struct Subject {
    kind: Option<ResourceKind>,
    name: SmolStr,
    /// The object's location, or `None` if it was created in code.
    span: Option<Span>,
}

impl Subject {
    fn is_from_json(&self) -> bool {
        self.span.as_ref().is_some_and(|header| is_json_material(header.source().name()))
    }
}

impl Writer {
    /// Creates a writer of scripts for this dialect.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            grammar: Grammar::Script,
            text: String::new(),
            depth: 0,
            has_begun: false,
            subject: Subject::default(),
            samplers: HashMap::default(),
            images: HashMap::default(),
            names: HashSet::default(),
            written_once: HashSet::default(),
            scratch: [Lines::new(dialect), Lines::new(dialect)],
            diagnostics: Vec::new(),
        }
    }

    /// Creates a writer for the kind of script that can hold these definitions.
    pub(crate) fn for_definitions<'a>(
        definitions: impl IntoIterator<Item = &'a Definition>,
        dialect: Dialect,
    ) -> Self {
        let mut grammars =
            definitions.into_iter().map(|definition| lines::grammar_for(definition, dialect));
        let first = grammars.next().unwrap_or(Grammar::Script);
        let grammar = if grammars.all(|other| other == first) { first } else { Grammar::Script };
        Self { grammar, ..Self::new(dialect) }
    }

    /// Returns the text of a definition.
    ///
    /// Write a definition before any that refer to it, as in the order of compilation.
    pub fn definition(&mut self, definition: &Definition) -> &str {
        let (kind, name) = (definition.kind(), definition.shared_name());
        self.begin(Subject {
            kind: Some(kind),
            name: name.clone(),
            span: definition.span().cloned(),
        });
        if !self.names.insert((kind, name.clone())) {
            self.warn("a second definition");
        }
        self.any_definition(definition);
        &self.text
    }

    /// Returns the text of an untyped object, as it was resolved.
    pub fn untyped(&mut self, object: &Untyped) -> &str {
        let name = object.name().unwrap_or(object.keyword()).into();
        self.begin(Subject { kind: None, name, span: object.span().cloned() });
        match self.subject.is_from_json() {
            true => self.warn("the JSON"),
            false => self.untyped_nodes(std::slice::from_ref(object)),
        }
        &self.text
    }

    /// Returns an `inexpressible` warning for each thing that has been left out or changed so far.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn begin(&mut self, subject: Subject) {
        self.text.clear();
        self.subject = subject;
    }

    fn warn(&mut self, what: &str) {
        let (engine, name) = (self.dialect.engine(), Quoted(&self.subject.name));
        let kind = self.subject.kind.map(|kind| format!("the {kind} ")).unwrap_or_default();
        let message = format!("a script for {engine} cannot express {what} of {kind}{name}");
        let span = self.subject.span.clone().unwrap_or_else(|| Span::of_file("<code>", None));
        let warning = Diagnostic::new(code::INEXPRESSIBLE, span, message);
        let latest = self.diagnostics.iter().rev().take(crate::base::limits::MAX_LIST_LENGTH);
        let mut of_this_subject = latest.take_while(|known| known.span() == warning.span());
        if of_this_subject.all(|known| *known != warning) {
            self.diagnostics.push(warning);
        }
    }

    fn line(&mut self, words: &[&str]) {
        for _ in 0..self.depth {
            self.text.push_str(INDENT);
        }
        for (index, word) in words.iter().filter(|word| !word.is_empty()).enumerate() {
            self.text.extend([if index == 0 { "" } else { " " }, word]);
        }
        self.text.push('\n');
    }

    /// Joins the words with spaces, and puts quotation marks around those that need them.
    fn tokens<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) -> String {
        if self.grammar.reads_lines() {
            return self.unquoted(words);
        }
        let mut tokens = Vec::new();
        for word in words {
            let token = quoted(word);
            // A quoted string cannot have two backslashes in a row, or a backslash at its end or
            // before a quotation mark.
            if token != word && crate::compiler::syntax::unescape(&token) != word {
                self.warn(&format!("the text {}", Quoted(word)));
                tokens.push(quoted(&word.replace('\\', "/")).into_owned().into());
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
        // Inside a block, an import is parsed as a property that keeps every word except `from`.
        if keyword == "import" && values.len() == 2 && !self.grammar.reads_lines() {
            values.insert(1, "from");
        }
        let values = self.tokens(values);
        self.line(&[keyword, &values]);
    }

    fn untyped_nodes(&mut self, nodes: &[Untyped]) {
        for node in nodes {
            if node.has_block() {
                self.block(
                    node.keyword(),
                    node.name().into_iter().chain(node.values()),
                    |writer| writer.untyped_nodes(node.children()),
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

/// The input of [`script`]: a list of definitions, or a reference to a single one, such as a
/// `&Material`.
pub trait Definitions<'a> {
    #[doc(hidden)]
    fn into_list(self) -> Vec<Cow<'a, Definition>>;
}

impl<'a, List: IntoIterator<Item = &'a Definition>> Definitions<'a> for List {
    fn into_list(self) -> Vec<Cow<'a, Definition>> {
        self.into_iter().map(Cow::Borrowed).collect()
    }
}

macro_rules! single_definitions {
    ($($kind:ident $word:tt $methods:tt $key:tt)*) => {
        single_definitions!(@each Definition $($kind)*);
    };
    (@each $($kind:ident)*) => {
        use crate::compiler::model::{next::*, *};
        $(impl<'a> Definitions<'a> for &'a $kind {
            fn into_list(self) -> Vec<Cow<'a, Definition>> {
                vec![Cow::Owned(Definition::from(self.clone()))]
            }
        })*
    };
}
const _: () = {
    use crate::base::kinds::{definition_kinds, resource_kinds};
    definition_kinds!(single_definitions);
};

/// Writes the definitions as a whole script. Returns its text, and the warnings that
/// [`Writer::diagnostics`] describes.
///
/// OGRE 1.10 reads fonts and overlays only from separate files. So in that dialect, a list that has
/// only fonts gives a `.fontdef` file, and a list that has only overlays and their elements gives
/// an `.overlay` file.
pub fn script<'a>(
    definitions: impl Definitions<'a>,
    dialect: Dialect,
) -> (String, Vec<Diagnostic>) {
    let definitions = definitions.into_list();
    let mut writer =
        Writer::for_definitions(definitions.iter().map(|definition| &**definition), dialect);
    let mut text = String::new();
    for definition in definitions {
        text.push_str(writer.definition(&definition));
    }
    (text, writer.diagnostics)
}
