//! Whitespace and comments.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::compiler::syntax::{self, TokenKind};

/// The text that can separate two tokens on a line. The empty string is used only where it is safe.
const SPACES: &[&str] = &[
    " ",
    "",
    "\t",
    "  \t ",
    " /* note */ ",
    " /**/ ",
    " /*/ ",
    " /* { \" $x : // */ ",
    " /* two\nlines */\t",
];

/// The text that can end a line.
const BREAKS: &[&str] = &[
    "\n",
    "\r\n",
    "\r",
    "\n\n\t",
    " \n    ",
    " // note\n",
    " //} \"größe /*\r\n",
    "\n/* material Hidden\n{\n} */\n",
];

/// A way to space and comment a script. It shrinks towards single spaces and line feeds.
///
/// ```
/// use ogre_script::{Compiler, testing};
/// use proptest::prelude::*;
///
/// proptest!(|(layout in testing::layouts())| {
///     let text = layout.apply("material Wall { receive_shadows off }");
///     let compiled = Compiler::default().compile_source(text.as_str());
///     prop_assert!(!compiled.material("Wall").unwrap().receive_shadows());
/// });
/// ```
#[derive(Clone, Debug)]
pub struct Layout {
    /// The separators to put between tokens. They are used in a cycle.
    gaps: Vec<Gap>,
}

#[derive(Clone, Debug)]
struct Gap {
    space: &'static str,
    line_break: &'static str,
    /// Whether to add or remove a line break, at places where that does not change the meaning.
    flips: bool,
}

/// Generates arbitrary [`Layout`]s.
pub fn layouts() -> impl Strategy<Value = Layout> {
    let gap = (select(SPACES), select(BREAKS), any::<bool>())
        .prop_map(|(space, line_break, flips)| Gap { space, line_break, flips });
    vec(gap, 1..12).prop_map(|gaps| Layout { gaps })
}

impl Layout {
    /// Returns the script with the same tokens, but with different whitespace and comments between
    /// them. A script that has a syntax diagnostic is returned unchanged.
    pub fn apply(&self, script: &str) -> String {
        use TokenKind::*;
        let tree = syntax::parse(script);
        if !tree.diagnostics().is_empty() {
            return script.to_owned();
        }
        let (mut text, mut gaps) = (String::new(), self.gaps.iter().cycle());
        let (mut previous, mut has_break) = (None, false);
        for token in tree.root().tokens() {
            match token.kind() {
                Newline => has_break = true,
                Whitespace | LineComment | BlockComment => {}
                next => {
                    let has_break = std::mem::take(&mut has_break);
                    if let (Some(last), Some(gap)) = (previous.replace(next), gaps.next()) {
                        text.push_str(gap.between(last, next, has_break));
                    }
                    text.push_str(token.text());
                }
            }
        }
        if let Some(gap) = gaps.next()
            && !gap.flips
        {
            text.push_str(gap.line_break);
        }
        text
    }
}

impl Gap {
    fn between(&self, last: TokenKind, next: TokenKind, has_break: bool) -> &'static str {
        use TokenKind::*;
        let is_free = matches!(last, OpenBrace | CloseBrace | Colon)
            || matches!(next, OpenBrace | CloseBrace);
        let may_touch = last == Quote
            || matches!((last, next), (Word | Variable, OpenBrace | CloseBrace | Colon));
        if has_break != (is_free && self.flips) {
            self.line_break
        } else if self.space.is_empty() && !may_touch {
            " "
        } else {
            self.space
        }
    }
}
