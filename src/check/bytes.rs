//! Reports scripts whose text is valid but whose bytes OGRE misreads, because it ignores encodings.

use super::checker::Checker;
use crate::base::diagnostic::{Edit, Fix, Quoted, code};
use crate::compiler::Options;
use crate::compiler::syntax::{self, Grammar, NodeKind, SyntaxTree, TokenKind};
use crate::{Diagnostic, Source, Span};

fn parse(source: &Source, options: &Options) -> SyntaxTree {
    let grammar = Grammar::of(source.name(), options.dialect);
    syntax::parse_with(source.clone(), grammar, options.dialect, &options.limits)
}

/// Adds a fix to each of the compiler's warnings about a byte-order mark, and turns the warning
/// into an error if the mark makes OGRE lose part of the script.
pub(super) fn refine_byte_order_marks(diagnostics: &mut [Diagnostic], options: &Options) {
    for fault in
        diagnostics.iter_mut().filter(|diagnostic| diagnostic.code() == code::BYTE_ORDER_MARK.name)
    {
        let source = fault.span().source().clone();
        // Without the mark, the file will be read in the project's encoding, which must give the
        // same text.
        let reads_the_same = options.encoding.is_utf8()
            || (source.text().is_ascii() && !options.encoding.is_utf16());
        if reads_the_same && !source.decoding().has_undecodable_bytes {
            fault.set_fix(Some(Fix::safe([Edit::resave(&source)])));
        }
        if fault.is_error() {
            continue;
        }
        let bytewise = String::from_iter(source.bytes().iter().copied().map(char::from));
        let [meant, read] = [&source, &Source::new(source.name(), bytewise)]
            .map(|source| outline(&parse(source, options)));
        if meant != read {
            *fault = fault.clone().into_error();
        }
    }
}

/// Returns the first word of each top-level statement that defines or imports something, and
/// whether the script has a syntax error.
fn outline(tree: &SyntaxTree) -> (Vec<String>, bool) {
    let statements = tree.root().children();
    let significant = statements
        .filter(|statement| !matches!(statement.kind(), NodeKind::Property | NodeKind::Error));
    let words =
        significant.filter_map(|statement| Some(statement.tokens().next()?.text().to_owned()));
    let words = words.map(|word| word.trim_start_matches('\u{feff}').to_owned());
    (words.collect(), tree.diagnostics().iter().any(Diagnostic::is_error))
}

/// Reports characters that contain a byte which OGRE treats as syntax. In Shift JIS, GBK and Big5,
/// the second byte of a character can be a brace or a backslash.
pub(super) fn check_characters(checker: &mut Checker<'_>) {
    let options = checker.options;
    for source in checker.compiled.sources() {
        let encoding = source.decoding().encoding;
        if encoding.is_utf8()
            || encoding.is_utf16()
            || source.text().is_ascii()
            || checker.compiled.is_json(source)
            || Grammar::of(source.name(), options.dialect).reads_lines()
        {
            continue;
        }
        let (tree, mut is_base) = (parse(source, options), false);
        for token in &tree.storage().tokens {
            let span = source.between(token.start, token.end);
            checker.sink.extend(match token.kind {
                TokenKind::Word => hidden_brace(span, !is_base),
                TokenKind::Variable => hidden_brace(span, false),
                TokenKind::Quote => hidden_escape(span),
                _ => None,
            });
            is_base = token.kind == TokenKind::Colon || (is_base && token.kind == TokenKind::Word);
        }
    }
}

fn bytes_of(span: &Span) -> &[u8] {
    span.source().bytes().get(span.byte_range()).unwrap_or_default()
}

/// Returns a diagnostic if a character in `word` contains the byte of a brace.
///
/// `may_be_quoted` is false for a base, which would keep the quotation marks as part of its name,
/// and for a variable, which is not expanded inside them.
fn hidden_brace(word: Span, may_be_quoted: bool) -> Option<Diagnostic> {
    let bytes = bytes_of(&word);
    let braces = |bytes: &[u8]| bytes.iter().filter(|byte| b"{}".contains(byte)).count();
    if braces(bytes) <= braces(word.text().as_bytes()) {
        return None;
    }
    let quoting = (may_be_quoted && !bytes.iter().any(|byte| b"\\\"".contains(byte)))
        .then(|| Fix::safe([Edit::before(&word, "\""), Edit::after(&word, "\"")]));
    let help = match quoting {
        Some(_) => "put it in quotation marks",
        None => "use another name, or save the project as UTF-8",
    };
    let (text, encoding) = (Quoted(word.text()), word.source().decoding().encoding.name());
    let message = format!("in {encoding}, {text} contains a byte that OGRE reads as a brace");
    Some(Diagnostic::new(code::GLUED_BRACE, word, message).with_help(help).with_fix(quoting))
}

fn hidden_escape(quote: Span) -> Option<Diagnostic> {
    const ESCAPED_END: &str = "\\\"";
    let is_hidden =
        bytes_of(&quote).ends_with(ESCAPED_END.as_bytes()) && !quote.text().ends_with(ESCAPED_END);
    let encoding = quote.source().decoding().encoding.name();
    is_hidden.then(|| {
        let message = format!(
            "in {encoding}, the last byte of this text is a backslash, so OGRE does not see its \
             closing quotation mark"
        );
        Diagnostic::new(code::UNCLOSED_QUOTE, quote, message)
            .with_help("end it with another character, or save the project as UTF-8")
    })
}
