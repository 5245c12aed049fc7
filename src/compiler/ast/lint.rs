//! Checks for mistakes that can be found in a single statement, wherever it is and whether or not
//! it is used.

use super::{
    Assignment, Atom, Extensions, Object, Property, Script, is_keyword, is_keyword_in_any_dialect,
};
use crate::base::class::Class;
use crate::base::diagnostic::{Advice, Edit, Fix, Quoted, Sink, code, suggest};
use crate::compiler::syntax::tree::Statement;
use crate::compiler::syntax::{self, Grammar, NodeKind, TokenKind, quoted};
use crate::{Source, Span};

pub(super) fn check(
    script: &Script,
    statements_to_lint: &[u32],
    extensions: &dyn Extensions,
    sink: &mut Sink,
) {
    foreign_format(script.source(), sink);
    let statements = &script.storage().statements;
    let mut last_stray = None;
    for &index in statements_to_lint {
        let statement = &statements[index as usize];
        match statement.kind {
            NodeKind::Object if script.grammar().reads_lines() => {
                line_as_name(Object { script, index }, sink);
            }
            NodeKind::Object => {
                let object = Object { script, index };
                class(object, extensions, sink);
                colons_in_header(object, sink);
            }
            NodeKind::Assignment => rest_of_set_line(
                Assignment { script, statement },
                statements.get(index as usize + 1),
                sink,
            ),
            _ => {
                let property = Property { script, statement };
                if property.name().text().starts_with("<<<<<<<") {
                    merge_conflict(property, sink);
                } else if statements.get(statement.parent as usize).is_some() {
                    nested_property(property, sink);
                } else if last_stray.replace(index) != index.checked_sub(1) || index == 0 {
                    // Report only the first of several consecutive stray lines.
                    stray(property, sink);
                }
            }
        }
    }
}

fn foreign_format(source: &Source, sink: &mut Sink) {
    let Some(format) = source.foreign_format() else { return };
    let whole = source.between(0, source.text().len().try_into().unwrap_or(0));
    sink.report(code::NOT_A_SCRIPT.as_warning(), source.between(0, 0), |draft| {
        draft
            .with_message(format!("this file is {format}, not an OGRE script"))
            .with_help("OGRE still reads it as a script; move it, or give it another extension")
            .explaining(whole)
    });
}

fn class(object: Object<'_>, extensions: &dyn Extensions, sink: &mut Sink) {
    let (word, dialect) = (object.class(), object.script.dialect);
    if object.is_classless() {
        let class = object.class_id().word();
        sink.report(code::MISSING_CLASS, object.header_span(), |draft| {
            let name = old_name(object);
            let header = format!("{class} {}", quoted(name.text()));
            draft
                .with_message(format!(
                    "the {class} {} has no class keyword before its name",
                    Quoted(word)
                ))
                .with_help(format!("write {}", Quoted(&header)))
                .with_unsafe_fix(Edit::replace(name, header))
        });
    } else if object.is_abstract() && (word.is_empty() || word == ":") {
        sink.report(code::MISSING_CLASS, object.header_span(), |draft| {
            draft
                .with_message("a class must follow `abstract`")
                .with_help("write `abstract material Name`, or another class")
        });
    } else if object.class_id() == Class::Other
        && !is_keyword(word, dialect)
        && !extensions.is_class(word)
        && !object.enclosing().any(|outer| extensions.keeps(outer.class()))
    {
        sink.report(code::UNKNOWN_CLASS, object.header_span(), |draft| {
            let diagnostic =
                draft.with_message(format!("{} has no class {}", dialect.engine(), Quoted(word)));
            match word {
                "glyph" => diagnostic
                    .with_help("quote the character: `glyph \"{\" ...`")
                    .with_fix(quote_glyphs(object))
                    .explaining(object.span().to_end_of_line()),
                _ if is_old_particle_system(object) => {
                    let (name, class) = (old_name(object), Class::ParticleSystem.word());
                    let header = format!("{class} {}", quoted(name.text()));
                    diagnostic
                        .with_help(format!(
                            "write {}; otherwise OGRE does not create it",
                            Quoted(&header)
                        ))
                        .with_unsafe_fix(Edit::replace(name, header))
                }
                _ => diagnostic.with_advice(advice_on_class(object, extensions)),
            }
        });
    }
}

/// Returns `true` if the object looks like a particle system in the syntax of OGRE 1.4, with no
/// class word and a name of several words.
fn is_old_particle_system(object: Object<'_>) -> bool {
    let is_emitter = |child: Object<'_>| child.class_id() == Class::Emitter;
    let is_typical = |line: Property<'_>| matches!(line.name().text(), "quota" | "material");
    let is_misspelt = suggest::nearest(object.class(), [Class::ParticleSystem.word()]).is_some();
    object.source().name().ends_with(".particle")
        && object.enclosing().nth(1).is_none()
        && object.name().is_some()
        && !is_misspelt
        && object.split_class().is_none()
        && (object.objects().any(is_emitter) || object.properties().any(is_typical))
}

/// Returns the span of the name in an old header that has no class word. Such a name runs to the
/// end of the line.
fn old_name(object: Object<'_>) -> Span {
    let first = object.header_span().part(0, object.class().len());
    let last = object.values().last().or(object.name_atom()).map(Atom::span);
    last.map_or(first.clone(), |last| first.through(&last))
}

/// Returns a fix that quotes the brace in `glyph {`. The block that this brace opens by accident is
/// usually closed by a `glyph }`, whose brace is quoted too.
fn quote_glyphs(glyph: Object<'_>) -> Option<Fix> {
    let (open, whole) = (glyph.header_span().to_end_of_line().find_word("{")?, glyph.span());
    let before_close =
        whole.text().strip_suffix('}').filter(|before| before.trim_end().ends_with("glyph"));
    let braces = [Some(open), before_close.map(|before| whole.part(before.len(), 1))];
    let quote = |brace: Span| Edit::replace(brace.clone(), quoted(brace.text()));
    Some(Fix::guess(braces.into_iter().flatten().map(quote)))
}

/// Warns about a name that seems to include other text by accident. In the fonts and overlays of
/// OGRE 1.10, a name runs to the end of its line.
fn line_as_name(object: Object<'_>, sink: &mut Sink) {
    let name = if object.is_classless() { object.class() } else { object.name().unwrap_or("") };
    let seems_meant_otherwise =
        name.starts_with([' ', '\t']) || ["//", " : ", "\t"].iter().any(|part| name.contains(part));
    if seems_meant_otherwise && object.class_id() != Class::OldElement {
        sink.report(code::UNQUOTED_VALUE, object.header_span(), |draft| {
            draft
                .with_message(format!("OGRE 1.10 reads all of {} as the name", Quoted(name)))
                .with_help(
                    "write the class, one space and the name; no base or comment can follow it",
                )
        });
    }
}

fn advice_on_class(object: Object<'_>, extensions: &dyn Extensions) -> Advice {
    let word = object.class();
    let is_top_level = object.script.storage().statements[object.index as usize].parent == u32::MAX;
    let (dialect, class) = (object.script.dialect, Class::meant_by(word, object.script.dialect));
    if class != Class::Other && dialect.has_dropped_classes() {
        "only OGRE 1.x has it; remove the block, or check the option `dialect`".into()
    } else if class != Class::Other {
        "it was added in a later version of OGRE; check the option `dialect`".into()
    } else if let Some(suggestion) = object.split_class().or_else(|| {
        suggest::did_you_mean(word, Class::words_for(dialect).chain(extensions.classes()))
    }) {
        suggestion
    } else if is_top_level && object.name().is_none() {
        let class = if object.source().name().ends_with(".particle") {
            Class::ParticleSystem
        } else {
            Class::Material
        };
        let header = format!("{} {word}", class.word());
        let help =
            format!("if this is a name, write `{header}`; otherwise OGRE does not create it");
        Advice::rewording(help, word, &header)
    } else {
        "the block is kept as written, and not checked; if a plug-in registers the class, name it \
         with the option `classes`"
            .into()
    }
}

fn colons_in_header(object: Object<'_>, sink: &mut Sink) {
    let words = object.name_atom().into_iter().chain(object.values());
    for glued in words.filter(|atom| atom.kind() == TokenKind::Word && atom.text().starts_with(':'))
    {
        sink.report(code::GLUED_COLON, glued.span(), |draft| {
            draft
                .with_message(format!(
                    "OGRE reads {} as one word, so nothing is inherited",
                    Quoted(glued.text())
                ))
                .with_help(format!("write `: {}`", &glued.text()[1..]))
                .with_unsafe_fix(Edit::after(&glued.span().part(0, 1), " "))
                .explaining(object.header_span())
        });
    }
    if !object.dropped_tokens().is_empty() && object.bases().next().is_some() {
        sink.report(
            code::IGNORED_TEXT,
            object.script.storage().span(object.dropped_tokens()),
            |draft| {
                draft
                    .with_message("OGRE ignores everything after the first list of bases")
                    .with_help("list the bases after one colon, with spaces between them")
            },
        );
    }
}

fn rest_of_set_line(set: Assignment<'_>, next: Option<&Statement>, sink: &mut Sink) {
    let (tree, script) = (set.script.storage(), set.script);
    let Some(next) = next.filter(|next| {
        next.parent == set.statement.parent
            && matches!(next.kind, NodeKind::Property | NodeKind::Error)
    }) else {
        return;
    };
    let (value, rest) = (set.value().span(), tree.header(next));
    let line = script.source().between(value.start, rest[rest.len() - 1].end);
    if line.text()[value.range().len()..(rest[0].start - value.start) as usize]
        .contains(['\r', '\n'])
    {
        return;
    }
    let may_be_meant =
        rest.len() > 1 && tree.text(&rest[0]).starts_with(|first: char| first.is_ascii_lowercase());
    sink.report(code::UNQUOTED_VALUE, line.clone(), |draft| {
        let whole = format!("\"{}\"", line.text().replace('"', ""));
        draft
            .with_message(format!(
                "{} is set to only {}; the rest of the line is read as a new statement",
                Quoted(set.name()),
                Quoted(value.text())
            ))
            .with_help(format!(
                "quote the whole value: {}",
                Quoted(&format!("set {} {whole}", set.name()))
            ))
            .with_unsafe_fix(Edit::replace(line.clone(), whole))
            .explaining(script.source().between(set.span().start, line.end))
            .latent_if(may_be_meant)
    });
}

fn merge_conflict(marker: Property<'_>, sink: &mut Sink) {
    sink.report(code::MERGE_CONFLICT, marker.span(), |draft| {
        let (source, start) = (marker.script.source(), marker.span().range().start);
        let last_marker =
            source.text()[start..].find(">>>>>>>").map_or(start, |distance| start + distance);

        draft
            .with_message("`<<<<<<<` marks a merge conflict that was never resolved")
            .with_help(
                "keep one side and delete the three marker lines; until then, OGRE applies both \
                 sides",
            )
            .explaining(source.between(start as u32, last_marker as u32).to_end_of_line())
    });
}

fn nested_property(property: Property<'_>, sink: &mut Sink) {
    let bytes = property.script.source().text().as_bytes();
    let is_runaway = |value: &Atom<'_>| {
        value.kind() == TokenKind::Quote && syntax::is_runaway(bytes, value.token.range())
    };
    if let Some(quote) = property.values().find(is_runaway) {
        runaway_quote(property, quote.span(), sink);
    } else if let Some(colon) = property.values().find(|value| value.kind() == TokenKind::Colon) {
        // A colon with nothing after it has already been reported as a syntax error.
        if property.span().end > colon.span().end {
            colon_in_property(property, colon.span(), sink);
        }
    } else if property.plain_values().len() == 0 {
        bare_property(property, sink);
    }
}

fn bare_property(property: Property<'_>, sink: &mut Sink) {
    let name = property.name().text();
    // The overlay parser of OGRE 1.10 reads past the end of such a line, and can crash.
    let is_error = property.script.dialect.rejects_bare_property()
        || property.grammar() == Grammar::OverlayLines;
    sink.report(code::MISSING_VALUE.error_if(is_error), property.span(), |draft| {
        let removal = Edit::remove_statement(&property.span());
        let (help, edit) = match Class::meant_by(name, property.script.dialect) {
            Class::Other if name == ";" => ("remove the semicolon", Some(removal)),
            Class::Other => {
                ("put a property's values on the same line, or start a comment with `//`", None)
            }
            _ => ("an object needs a block: add `{ }`", Some(add_block(property))),
        };
        draft
            .with_message(format!("{} has no value", Quoted(name)))
            .with_help(help)
            .with_unsafe_fix(edit)
    });
}

fn add_block(header: Property<'_>) -> Edit {
    Edit::after(&header.span(), " { }")
}

fn runaway_quote(property: Property<'_>, quote: Span, sink: &mut Sink) {
    let source = quote.source();
    let first_line = source.between(quote.start, quote.start).to_end_of_line();
    sink.report(code::UNCLOSED_QUOTE.as_warning(), first_line.clone(), |draft| {
        draft
            .with_message(
                "this string seems to be unclosed, and runs on to the start of the next one",
            )
            .with_related(source.between(quote.end - 1, quote.end), "it ends here")
            .with_help(
                "add the closing `\"`; OGRE reads all the lines in between as part of the string",
            )
            .with_unsafe_fix(Edit::after(&first_line, "\""))
            .explaining(property.span())
    });
}

fn colon_in_property(property: Property<'_>, colon: Span, sink: &mut Sink) {
    let name = property.name().text();
    sink.report(code::UNQUOTED_VALUE, colon.clone(), |draft| {
        let (message, help, edit) = match Class::meant_by(name, property.script.dialect) {
            Class::Other | Class::Material => (
                "OGRE drops this colon and the words after it, even those on the next line",
                "quote the value that contains the colon",
                quote_colon(property, &colon),
            ),
            _ => (
                "this header has no block, so OGRE reads it as a property and nothing is inherited",
                "add `{ }`",
                Some(add_block(property)),
            ),
        };
        draft
            .with_message(message)
            .with_help(help)
            .with_unsafe_fix(edit)
            .explaining(property.span())
    });
}

/// Returns an edit that quotes the word that contains the colon. For a `caption`, it quotes all the
/// values on the line.
fn quote_colon(property: Property<'_>, colon: &Span) -> Option<Edit> {
    let line_end = colon.to_end_of_line().end;
    let values: Vec<_> =
        property.plain_values().map(Atom::span).take_while(|value| value.end <= line_end).collect();
    let is_caption = property.name().text() == "caption";
    let mut words = values.chunk_by(|left, right| is_caption || left.end == right.start);
    let word = words.find(|word| word.contains(colon))?;
    // The `//` of a URL starts a comment, but the author meant it as part of the word.
    let last = word.last()?;
    let glued = last.at_end().to_end_of_line().text().split([' ', '\t']).next()?.len();
    let span = word.first()?.through(&last.at_end().to_end_of_line().part(0, glued));
    Some(Edit::replace(span.clone(), quoted(span.text())))
}

fn stray(property: Property<'_>, sink: &mut Sink) {
    let name = property.name().text();
    // A semicolon after an object is harmless, and a stray `}` has been reported at its `{`.
    if name == ";" || property.name().kind() == TokenKind::CloseBrace {
        return;
    }
    sink.report(code::TOP_LEVEL_STRAY, property.span(), |draft| {
        let (help, edit) = if Class::meant_by(name, property.script.dialect) != Class::Other {
            ("an object needs a block: add `{ }`", Some(add_block(property)))
        } else if is_keyword_in_any_dialect(name) {
            ("look for an extra `}` above", None)
        } else {
            ("a comment starts with `//`", None)
        };
        let message = "OGRE ignores this, because it is outside any object";
        draft.with_message(message).with_help(help).with_unsafe_fix(edit)
    });
}
