//! The comments that hide diagnostics: `// ogre-script: allow(code, code)`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::base::diagnostic::{self, Advice, EVERY_WARNING, Edit, Quoted, code, suggest};
use crate::compiler::syntax::{SyntaxTree, TokenKind};
use crate::{Diagnostic, Source, Span};

const MARKER: &str = "ogre-script:";

pub(crate) fn may_have_allowances(source: &Source) -> bool {
    static FINDER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(MARKER));
    FINDER.find(source.text().as_bytes()).is_some()
}

/// One of the codes that an `allow` comment lists.
struct Allowance {
    code: Span,
    /// The span of the whole comment, if it lists no other code.
    whole: Option<Span>,
    is_used: bool,
}

/// A range of text that one or more `allow` comments apply to.
#[derive(Default)]
struct Region {
    end: u32,
    /// The nearest earlier region that overlaps the start of this one.
    outer: Option<Key>,
    allowances: Vec<Allowance>,
}

/// The start and end of a region. Regions sort by their start, and then from outermost to
/// innermost.
type Key = (u32, std::cmp::Reverse<u32>);

/// The `allow` comments of one script.
pub(crate) struct Allowances {
    regions: BTreeMap<Key, Region>,
    malformed: Vec<Span>,
}

impl Allowances {
    pub(crate) fn of(tree: &SyntaxTree) -> Self {
        let (mut regions, mut malformed) = (BTreeMap::<_, Region>::new(), Vec::new());
        for token in tree.root().tokens().filter(|token| token.kind() == TokenKind::LineComment) {
            let Some((_, directive)) = token.text().split_once(MARKER) else { continue };
            let comment = token.span();
            let Some(codes) = codes(&comment, directive) else {
                // An ordinary comment can mention the marker too, and is not malformed.
                let is_directive =
                    token.text().trim_start_matches(['/', ' ', '\t']).starts_with(MARKER);
                malformed.extend(is_directive.then_some(comment));
                continue;
            };
            let Range { start, end } = range_covered_by(&comment, tree);
            let region = regions.entry((start, std::cmp::Reverse(end))).or_default();
            let whole = (codes.len() == 1).then_some(comment);
            let new = |code| Allowance { code, whole: whole.clone(), is_used: false };
            region.allowances.extend(codes.into_iter().map(new));
            region.end = end;
        }
        let mut open = Vec::<Key>::new();
        for (key, region) in &mut regions {
            while open.pop_if(|(_, end)| end.0 <= key.0).is_some() {}
            region.outer = open.last().copied();
            open.push(*key);
        }
        Self { regions, malformed }
    }

    /// Returns `true` if a comment hides `diagnostic`, which is at `place` in this script. Every
    /// comment that matches is marked as used.
    pub(crate) fn hide(&mut self, diagnostic: &Diagnostic, place: &Span) -> bool {
        let last = self.regions.range(..=(place.start, std::cmp::Reverse(0))).next_back();
        let (mut next, mut is_hidden) = (last.map(|(key, _)| *key), false);
        while let Some(region) = next.and_then(|key| self.regions.get_mut(&key)) {
            for allowance in region.allowances.iter_mut().filter(|_| place.start < region.end) {
                // Otherwise `allow(warnings)` would hide the warning that it is itself unused.
                let is_about_itself = place.start == allowance.code.start;
                let fits = !is_about_itself && diagnostic.matches_code(allowance.code.text());
                (allowance.is_used, is_hidden) = (allowance.is_used || fits, is_hidden || fits);
            }
            next = region.outer;
        }
        is_hidden
    }

    pub(crate) fn into_unused(self) -> impl Iterator<Item = Diagnostic> {
        let malformed = self.malformed.into_iter().map(|comment| {
            Diagnostic::new(
                code::UNUSED_ALLOW,
                comment,
                "this comment is malformed, so it hides nothing",
            )
            .with_help("write it as `// ogre-script: allow(code, code)`")
        });
        let allowances = self.regions.into_values().flat_map(|region| region.allowances);
        let is_unused = |allowance: &Allowance| {
            !allowance.is_used && allowance.code.text() != code::UNUSED_ALLOW.name
        };
        allowances.filter(is_unused).map(Allowance::into_warning).chain(malformed)
    }
}

impl Allowance {
    fn into_warning(self) -> Diagnostic {
        let word = self.code.text();
        let warning = |message| Diagnostic::new(code::UNUSED_ALLOW, self.code.clone(), message);
        let known = || diagnostic::codes().chain([EVERY_WARNING]);
        if known().all(|code| code != word) {
            let otherwise =
                || Advice::from("use the code that the diagnostic shows in square brackets");
            return warning(format!("there is no code {}", Quoted(word)))
                .with_advice(suggest::did_you_mean(word, known()).unwrap_or_else(otherwise));
        }
        // The comment may be needed with other options, so removing it is not a safe fix.
        warning(format!("there is no {} to hide here", Quoted(word)))
            .with_help("remove it")
            .with_unsafe_fix(self.whole.as_ref().map(Edit::remove_with_comments))
    }
}

/// Parses the codes in `directive`, the part of `comment` after the marker. Any text after the
/// closing bracket, such as a reason, is ignored.
fn codes(comment: &Span, directive: &str) -> Option<Vec<Span>> {
    let rest = directive.trim_start().strip_prefix("allow")?.trim_start().strip_prefix('(')?;
    let (mut at, mut codes) = (comment.text().len() - rest.len(), Vec::new());
    for word in rest.split_once(')')?.0.split([',', ' ', '\t']) {
        codes.extend((!word.is_empty()).then(|| comment.part(at, word.len())));
        at += word.len() + 1;
    }
    (!codes.is_empty()).then_some(codes)
}

/// Returns the range that a comment applies to. That is the next statement if the comment is on a
/// line of its own, and otherwise the comment's line.
fn range_covered_by(comment: &Span, tree: &SyntaxTree) -> Range<u32> {
    let tree = tree.storage();
    if !comment.is_first_on_line() {
        let before = &tree.source.text().as_bytes()[..comment.start as usize];
        let line_start = memchr::memrchr2(b'\r', b'\n', before).map_or(0, |at| at + 1);
        return line_start as u32..comment.end;
    }
    let next = tree.tokens_around(comment.end).1.first();
    let next = next.filter(|token| token.kind != TokenKind::CloseBrace);
    match next.and_then(|token| tree.statement_at(token.start)) {
        Some(statement) => {
            let whole = tree.span(tree.tokens_of(statement));
            whole.start..whole.end
        }
        None => comment.start..comment.end,
    }
}
