//! What holds for any bytes at all. The fuzz target includes this file too.

use std::ops::Range;

use ogre_script::loader::Memory;
use ogre_script::syntax::{Node, SyntaxTree};
use ogre_script::{Compiler, Diagnostic, Dialect, Encoding, Limits, Source, Span, write};
use pretty_assertions::assert_eq;

/// Far less than the default, so that input which grows to the limit is still quick to check.
const GROWTH: usize = 2_000;

/// Splits the input into files, named by these letters, so that they can import each other.
const FILE_SEPARATOR: u8 = 0x1c;
const FILE_NAMES: [&str; 3] = ["a.material", "b.material", "c.material"];

/// Panics if parsing, compiling, writing or formatting the bytes breaks a promise.
pub fn check(bytes: &[u8]) {
    let contents = bytes.splitn(FILE_NAMES.len(), |&byte| byte == FILE_SEPARATOR);
    let files: Memory = FILE_NAMES.into_iter().zip(contents).collect();
    for dialect in [Dialect::V14, Dialect::V1_10] {
        let limits = Limits::default().with_growth(GROWTH);
        let compiler =
            Compiler::builder().dialect(dialect).limits(limits).loader(files.clone()).build();
        let script = compiler.parse(Source::decode("whole", bytes, Encoding::default()));
        check_tree(script.syntax());

        let compiled = compiler.compile();
        compiled.diagnostics().iter().for_each(check_diagnostic);
        let (written, _) = write::script(compiled.definitions(), dialect);
        let reread = compiler.parse(written.as_str());
        let faults: Vec<_> =
            reread.syntax().diagnostics().iter().filter(|fault| fault.is_error()).collect();
        assert!(faults.is_empty(), "the writer gave {written:?}, which has {faults:?}");

        if let Ok(tidy) = compiler.format("whole", bytes) {
            assert_eq!(compiler.format("whole", &tidy), Ok(tidy), "formatting is idempotent");
        }
    }
}

fn check_tree(tree: &SyntaxTree) {
    let text = tree.source().text();
    assert_eq!(tree.to_string(), text);
    let mut end = 0;
    for token in tree.root().tokens() {
        let range = range_of(&token.span());
        assert_eq!(range.start, end, "{token:?} starts where the token before it ends");
        assert_eq!(token.text(), &text[range.clone()]);
        end = range.end;
    }
    assert_eq!(end, text.len(), "the tokens cover the text");
    check_children(tree.root());
}

fn check_children(parent: Node<'_>) {
    let mut free = range_of(&parent.span());
    for child in parent.children() {
        let range = range_of(&child.span());
        assert!(free.start <= range.start && range.end <= free.end, "{child:?} is in {free:?}");
        assert_eq!(child.parent(), Some(parent));
        check_children(child);
        free.start = range.end;
    }
}

fn check_diagnostic(diagnostic: &Diagnostic) {
    range_of(diagnostic.span());
    diagnostic.related().iter().for_each(|related| _ = range_of(related.span()));
    assert!(diagnostic.to_string().contains(diagnostic.code()));
}

/// Panics unless the span lies in its text, on character boundaries.
fn range_of(span: &Span) -> Range<usize> {
    let range = span.range();
    assert!(span.source().text().get(range.clone()).is_some(), "{range:?} cuts the text");
    range
}
