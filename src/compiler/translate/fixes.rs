//! The edits that mend a line or a header.

use crate::base::class::Class;
use crate::base::diagnostic::{Edit, Fix};
use crate::compiler::ast;
use crate::compiler::dictionary::rewrite::Rewrite;
use crate::compiler::resolve::{Object, Property};
use crate::compiler::syntax::quoted;

/// How many objects are looked at to find the block that a line belongs in.
const MOST_OBJECTS_SEARCHED: usize = 256;

/// `None` if it concerns a word that a variable supplies, and cannot be made there.
pub(super) fn of_rewrite(rewrite: Rewrite, line: Property<'_>) -> Option<Edit> {
    let written = |index| line.value(index).filter(|it| !it.atom().is_variable());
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

/// Whether `line`, once it works as `keyword`, would overwrite another line of its block. The lines
/// of a list do so only if they start with the same name.
pub(crate) fn would_overwrite(line: ast::Property<'_>, keyword: &str, is_list: bool) -> bool {
    /// A longer block is generated, and is not searched for each of its faults.
    const MOST_LINES: usize = 512;
    let subject = |line: ast::Property<'_>| {
        let first = line.values().next().map(|it| it.text().to_owned());
        first.filter(|word| is_list && word.parse::<f32>().is_err())
    };
    let siblings = line.enclosing().take(1).flat_map(ast::Object::properties);
    siblings.enumerate().any(|(index, other)| {
        index == MOST_LINES
            || (other.name().text() == keyword
                && other.start_point() != line.start_point()
                && subject(other) == subject(line))
    })
}

/// Moves a line to the block of the `home` class around it, or to the only one nearby, unless
/// that has such a line of its own.
pub(super) fn move_line(line: ast::Property<'_>, home: fn(Class) -> bool) -> Option<Fix> {
    let is_home = |object: &ast::Object<'_>| home(object.class_id());
    let candidates = line.enclosing().map(|outer| {
        let nearby = outer.descendants().take(MOST_OBJECTS_SEARCHED);
        if is_home(&outer) { vec![outer] } else { nearby.filter(is_home).collect() }
    });
    let [target] = candidates.into_iter().find(|found| !found.is_empty())?[..] else { return None };
    if target.properties().any(|own| own.name().text() == line.name().text()) {
        return None;
    }
    let moved = line.span().with_its_comment();
    let arrival = match target.objects().next() {
        Some(first_block) => first_block.precede(moved.text()),
        None => target.append(moved.text())?,
    };
    Some(Fix::guess([Edit::take_away(&moved), arrival]))
}

/// Writes `overlay_element Name Type` for all of the header before any base.
pub(crate) fn element_header(object: ast::Object<'_>, name: &str, element_type: &str) -> Edit {
    let header = object.header_span();
    let last = object.values().last().or(object.name_atom()).map_or(header.clone(), |it| it.span());
    let start = if object.is_abstract() { "abstract " } else { "" };
    let text = format!("{start}overlay_element {} {element_type}", quoted(name));
    Edit::replace(header.through(&last), text)
}

/// Makes a program's `syntax` its language, in the place of `asm`.
pub(super) fn assembler_language(program: Object<'_>, syntax: Property<'_>) -> Option<Fix> {
    let language = program.values().next()?.word()?.respelt(syntax.value(0)?.text());
    let is_own = program.written.holds(syntax.written);
    let removal = is_own.then(|| Edit::remove_statement(&syntax.span()));
    Some(Fix::guess([language].into_iter().chain(removal)))
}
