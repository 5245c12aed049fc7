//! The edits that fix a line or a header.

use crate::Dialect;
use crate::base::class::Class;
use crate::base::diagnostic::{Edit, Fix};
use crate::compiler::ast;
use crate::compiler::dictionary::Constructor;
use crate::compiler::dictionary::rewrite::Rewrite;
use crate::compiler::resolve::{Object, Property};
use crate::compiler::syntax::quoted;

/// The maximum number of objects that are searched for the block that a line belongs in.
const MAX_OBJECTS_SEARCHED: usize = 256;

/// Converts a row's rewrite into an edit of `line`. Returns `None` if the rewrite affects a word
/// that comes from a variable, and cannot be applied there.
pub(super) fn of_rewrite(rewrite: Rewrite, line: Property<'_>) -> Option<Edit> {
    let written = |index| line.value(index).filter(|value| !value.atom().is_variable());
    Some(match rewrite {
        Rewrite::Keyword(keyword) => Edit::replace(line.written.name().span(), keyword),
        Rewrite::Value(index, text) => Edit::replace(line.value(index)?.word()?.span, text),
        Rewrite::RemoveValue(index) => Edit::remove_words(&written(index)?.span()),
        Rewrite::RemoveFrom(index) | Rewrite::RemoveSurplus(index) => {
            Edit::remove_words(&written(index)?.span().through(&line.span()))
        }
        Rewrite::QuoteThrough(index) => {
            let words = written(0)?.span().through(&written(index)?.span());
            Edit::replace(words.clone(), quoted(words.text()))
        }
        Rewrite::LineBefore(text) => Edit::line_before(&line.span(), text),
        Rewrite::RemoveLine => Edit::remove_statement(&line.span()),
    })
}

/// The maximum number of lines that are compared with a statement. A longer block is presumably
/// generated, and is not worth searching for each of its errors.
const MAX_LINES: usize = 128;

/// Returns whether `statement` would overwrite a setting of one of a block's `lines`. Two lines of
/// a repeated property conflict only if their values start with the same name.
pub(super) fn overwrites(
    blank: Constructor,
    lines: &[ast::Property<'_>],
    statement: &[&str],
    dialect: Dialect,
) -> bool {
    let unset = blank();
    let Some((row, words)) = statement.split_first() else { return false };
    let Some(row) = unset.row(row) else { return false };
    let is_subject = |word: &&str| row.is_repeated() && word.parse::<f32>().is_err();
    let is_namesake = |line: &ast::Property<'_>| {
        let subject = line.values().next().map(ast::Atom::text).filter(is_subject);
        line.name().text() == row.name() && subject == words.first().copied().filter(is_subject)
    };
    if lines.len() >= MAX_LINES || lines.iter().any(is_namesake) {
        return true;
    }
    // Lines with different keywords can set the same field, as `scene_blend` and
    // `separate_scene_blend` do.
    let (mut before, mut after) = (blank(), blank());
    let known = || lines.iter().filter_map(|line| Some((unset.row(line.name().text())?, line)));
    for (row, line) in known() {
        let words = Vec::from_iter(line.values().map(ast::Atom::text));
        row.replay(&mut *before, &words, dialect);
        row.replay(&mut *after, &words, dialect);
    }
    row.replay(&mut *after, words, dialect);
    known().any(|(row, _)| {
        let set = row.text(&*before);
        !row.is_repeated() && set != row.text(&*unset) && set != row.text(&*after)
    })
}

/// Returns the other lines of the block that contains `line`.
pub(super) fn siblings(line: ast::Property<'_>) -> Vec<ast::Property<'_>> {
    let all = line.enclosing().take(1).flat_map(ast::Object::properties);
    all.filter(|other| other.start_point() != line.start_point()).take(MAX_LINES).collect()
}

/// Returns the words of `line`, with its keyword replaced by `keyword`.
pub(super) fn statement<'a>(keyword: &'a str, line: ast::Property<'a>) -> Vec<&'a str> {
    std::iter::once(keyword).chain(line.values().map(ast::Atom::text)).collect()
}

/// Returns a fix that moves a line into a block whose class satisfies `home`.
///
/// The destination is an enclosing block, or else the only such block nearby. There is no fix if
/// the line would overwrite a line in the destination.
pub(super) fn move_line(
    line: ast::Property<'_>,
    home: fn(Class) -> bool,
    overwrites: impl Fn(&[ast::Property<'_>]) -> bool,
) -> Option<Fix> {
    let is_home = |object: &ast::Object<'_>| home(object.class_id());
    let candidates = line.enclosing().map(|outer| {
        let nearby = outer.descendants().take(MAX_OBJECTS_SEARCHED);
        if is_home(&outer) { vec![outer] } else { nearby.filter(is_home).collect() }
    });
    let [target] = candidates.into_iter().find(|found| !found.is_empty())?[..] else { return None };
    if overwrites(&Vec::from_iter(target.properties().take(MAX_LINES))) {
        return None;
    }
    let moved = line.span().with_its_comment();
    let arrival = match target.objects().next() {
        Some(first_block) => first_block.precede(moved.text()),
        None => target.append(moved.text())?,
    };
    Some(Fix::guess([Edit::remove_with_comments(&moved), arrival]))
}

/// Returns an edit that replaces the header, up to any base, with `overlay_element Name Type`.
pub(crate) fn element_header(object: ast::Object<'_>, name: &str, element_type: &str) -> Edit {
    let header = object.header_span();
    let last =
        object.values().last().or(object.name_atom()).map_or(header.clone(), |atom| atom.span());
    let start = if object.is_abstract() { "abstract " } else { "" };
    let text = format!("{start}overlay_element {} {element_type}", quoted(name));
    Edit::replace(header.through(&last), text)
}

/// Returns a fix that replaces the language `asm` with the value of the program's `syntax` line.
pub(super) fn assembler_language(program: Object<'_>, syntax: Property<'_>) -> Option<Fix> {
    let language = program.values().next()?.word()?.replacement_edit(syntax.value(0)?.text());
    let is_own = program.written.holds(syntax.written);
    let removal = is_own.then(|| Edit::remove_statement(&syntax.span()));
    Some(Fix::guess([language].into_iter().chain(removal)))
}
