//! Every place that the library points to exists.

use std::ops::Range;

use ogre_script::{Diagnostic, Span};

pub fn check_diagnostic(diagnostic: &Diagnostic) {
    range_of(diagnostic.span());
    for related in diagnostic.related() {
        range_of(related.span());
    }
    assert!(diagnostic.to_string().contains(diagnostic.code()));
}

/// Panics unless the span lies in its text, on character boundaries.
pub fn range_of(span: &Span) -> Range<usize> {
    let range = span.range();
    assert!(span.source().text().get(range.clone()).is_some(), "{range:?} cuts the text");
    range
}
