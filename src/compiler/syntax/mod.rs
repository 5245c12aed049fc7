//! The concrete syntax tree, and the nom grammar that builds it.
//!
//! Parsing never fails: it always returns a tree, along with any diagnostics. The tree is lossless,
//! and every node and token has a [`Span`](crate::Span). The `grammar` folder has the same grammar
//! in EBNF.
//!
//! ```
//! use ogre_script::syntax::{self, NodeKind};
//!
//! let text = "material Wall // stone\n{\n    receive_shadows off\n}\n";
//! let tree = syntax::parse(text);
//! let material = tree.root().children().next().unwrap();
//! let property = material.children().next().unwrap();
//! assert_eq!(property.kind(), NodeKind::Property);
//! assert_eq!(property.span().line(), 3);
//! assert_eq!(property.parent(), Some(material));
//! assert_eq!(tree.root().tokens().map(|token| token.text()).collect::<String>(), text);
//! ```

mod builder;
mod characters;
pub(crate) mod config;
mod encoding;
mod escapes;
mod footprint;
mod grammar;
mod input;
mod kind;
mod lexical;
mod lines;
mod places;
mod recovery;
mod scan;
mod spelling;
mod token_faults;
pub(crate) mod tree;
mod view;

pub(crate) use escapes::{quoted, unescape};
pub(crate) use footprint::most_memory_for;
pub(crate) use kind::Grammar;
pub(crate) use scan::is_runaway;
pub use tree::{NodeKind, SyntaxTree, TokenKind};
pub use view::{Node, Token};

use nom::Parser;
use nom::combinator::all_consuming;
use nom::multi::separated_list0;

use crate::{Dialect, Limits, Source};
use builder::{Builder, Parts, Repairs};
use input::Input;
use tree::RawToken;

/// Parses a [`Source`] or a `&str` in the default dialect, with the default limits. To use other
/// settings, call [`Compiler::parse`](crate::Compiler::parse).
pub fn parse(source: impl Into<Source>) -> SyntaxTree {
    parse_with(source.into(), Grammar::Script, Dialect::default(), &Limits::default())
}

pub(crate) fn parse_with(
    source: Source,
    grammar: Grammar,
    dialect: Dialect,
    limits: &Limits,
) -> SyntaxTree {
    let mut parts = match grammar {
        Grammar::Script => parse_script(&source, dialect, limits),
        Grammar::FontLines | Grammar::OverlayLines => {
            let repairs = Repairs::default();
            let builder = Builder::for_script(&source, dialect, limits, &repairs);
            let rule = if grammar == Grammar::FontLines { lines::fonts } else { lines::overlays };
            // These grammars can recover from any line, so they always consume the whole text.
            let _ = rule(input::whole(&builder));
            builder.parts.into_inner()
        }
    };
    encoding::check(&source, grammar, &parts.tokens, &mut parts.sink);
    parts.into_tree(source, grammar)
}

fn parse_script(source: &Source, dialect: Dialect, limits: &Limits) -> Parts {
    let mut repairs = Repairs::default();
    loop {
        let builder = Builder::for_script(source, dialect, limits, &repairs);
        // The grammar can recover from any token, so it always consumes the whole text.
        let _ = grammar::script(input::whole(&builder));
        recovery::unclosed_dropped_brace(&builder);
        let parts = builder.parts.into_inner();
        // A missing brace or quotation mark is noticed only at the end, so parse again with
        // repairs.
        match repairs.next(&parts, source.text(), dialect) {
            Some(more) => repairs = more,
            None => return parts,
        }
    }
}

/// The tokens of one line of values.
pub(crate) type Values = Vec<RawToken>;

/// Splits a variable's value into tokens. Returns `None` if it contains anything other than words,
/// closed quoted strings and variables.
pub(crate) fn parse_value(text: &str, dialect: Dialect) -> Option<Values> {
    parse_fragment(text, dialect, |input| all_consuming(grammar::value).parse(input).is_ok())
}

/// Like [`parse_value`], but for any number of lines. Empty lines are left out.
pub(crate) fn parse_lines(text: &str, dialect: Dialect) -> Option<Vec<Values>> {
    let mut ends = Vec::new();
    let tokens = parse_fragment(text, dialect, |input| {
        let line = grammar::value.map(|()| ends.push(input.builder.parts.borrow().tokens.len()));
        all_consuming(separated_list0(lexical::line_break, line)).parse(input).is_ok()
    })?;
    let lines = std::iter::once(&0)
        .chain(&ends)
        .zip(&ends)
        .map(|(&start, &end)| tokens[start..end].to_vec());
    Some(lines.filter(|line| !line.is_empty()).collect())
}

fn parse_fragment(
    text: &str,
    dialect: Dialect,
    matches: impl FnOnce(Input<'_>) -> bool,
) -> Option<Vec<RawToken>> {
    u32::try_from(text.len()).ok()?;
    let repairs = Repairs::default();
    let builder = Builder::for_value(text, dialect, &repairs);
    let is_whole = matches(input::whole(&builder));
    let parts = builder.parts.into_inner();
    (is_whole && !parts.quote_left_open).then_some(parts.tokens)
}
