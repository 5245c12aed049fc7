//! The edits that mend a line or a header.

use crate::Dialect;
use crate::base::class::Class;
use crate::base::diagnostic::{Edit, Fix};
use crate::compiler::ast;
use crate::compiler::dictionary::Constructor;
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

/// A longer block is generated, and is not searched for each of its faults.
const MOST_LINES: usize = 128;

/// Whether a statement would overwrite what one of the `lines` of a block sets. The lines of a list
/// clash only if they start with the same name.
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
    if lines.len() >= MOST_LINES || lines.iter().any(is_namesake) {
        return true;
    }
    // Lines with different keywords can set the same thing, as the two forms of a blend do.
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

/// The other lines of the block that a line is in.
pub(super) fn siblings(line: ast::Property<'_>) -> Vec<ast::Property<'_>> {
    let all = line.enclosing().take(1).flat_map(ast::Object::properties);
    all.filter(|other| other.start_point() != line.start_point()).take(MOST_LINES).collect()
}

/// The words of a line, with another keyword.
pub(super) fn statement<'a>(keyword: &'a str, line: ast::Property<'a>) -> Vec<&'a str> {
    std::iter::once(keyword).chain(line.values().map(ast::Atom::text)).collect()
}

/// Moves a line to the block of the `home` class around it, or to the only one nearby, unless
/// it would overwrite a line there.
pub(super) fn move_line(
    line: ast::Property<'_>,
    home: fn(Class) -> bool,
    overwrites: impl Fn(&[ast::Property<'_>]) -> bool,
) -> Option<Fix> {
    let is_home = |object: &ast::Object<'_>| home(object.class_id());
    let candidates = line.enclosing().map(|outer| {
        let nearby = outer.descendants().take(MOST_OBJECTS_SEARCHED);
        if is_home(&outer) { vec![outer] } else { nearby.filter(is_home).collect() }
    });
    let [target] = candidates.into_iter().find(|found| !found.is_empty())?[..] else { return None };
    if overwrites(&Vec::from_iter(target.properties().take(MOST_LINES))) {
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
