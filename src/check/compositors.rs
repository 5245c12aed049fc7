//! Checks the names by which compositors and materials refer to a compositor's textures.

use super::checker::Checker;
use crate::Span;
use crate::base::class::Class;
use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Quoted, Sink, code, suggest};
use crate::compiler::Options;
use crate::compiler::dictionary::Link;
use crate::compiler::model::{Compositor, Definition, TextureScope};
use crate::compiler::resolve::Object;

/// Checks that each target and input names a texture that its own technique declares.
pub(super) fn check_local_names(compositor: Object<'_>, options: &Options, sink: &mut Sink) {
    for technique in compositor.objects().filter(|object| object.class_id() == Class::Technique) {
        let lines = technique
            .properties()
            .filter(|property| matches!(property.name(), "texture" | "texture_ref"));
        let textures: foldhash::HashSet<_> =
            lines.filter_map(|line| Some(line.value(0)?.text())).collect();
        let mut index = None;
        let mut check = |name: &str, span: Span| {
            // The surfaces of a texture that has several are called `name/0`, `name/1` and so on.
            let whole = name.rsplit_once('/').map_or(name, |(whole, _)| whole);
            if textures.contains(name)
                || textures.contains(whole)
                || options.is_made_at_run_time(name)
            {
                return;
            }
            sink.report(code::UNDEFINED_REFERENCE.as_warning(), span, |draft| {
                let index =
                    index.get_or_insert_with(|| textures.iter().copied().collect::<NameIndex>());
                let help = index.did_you_mean(name).unwrap_or_else(|| {
                    "declare it with `texture` or `texture_ref` in the technique".into()
                });
                let message = format!(
                    "the technique has no texture {}, so OGRE throws an exception when the \
                     compositor is enabled",
                    Quoted(name)
                );
                draft.with_message(message).with_advice(help)
            });
        };
        for target in technique.objects() {
            if let (Class::Target, Some(name)) = (target.class_id(), target.name()) {
                check(name, target.written.name_atom().map_or(target.span(), |name| name.span()));
            }
            let quads = target.objects().filter(|pass| {
                pass.values()
                    .next()
                    .is_some_and(|pass_type| matches!(pass_type.text(), "render_quad" | "compute"))
            });
            let inputs = quads.flat_map(Object::properties).filter(|line| line.name() == "input");
            for name in
                inputs.filter_map(|line| line.value(1)).filter(|name| !name.text().is_empty())
            {
                check(name.text(), name.span());
            }
        }
    }
}

/// Checks the references that compositors and materials make to another compositor's textures.
pub(super) fn check(checker: &mut Checker<'_>) {
    for placed in checker.own_definitions() {
        match placed.definition {
            Definition::Compositor(compositor) => {
                for borrowed in
                    compositor.techniques.iter().flat_map(|technique| &technique.texture_refs)
                {
                    check_foreign_name(checker, &borrowed.compositor, &borrowed.texture, true);
                }
            }
            Definition::Material(material) => {
                for shown in material.texture_units().filter_map(|unit| unit.compositor.as_ref()) {
                    check_foreign_name(checker, &shown.name, &shown.texture, false);
                }
            }
            _ => {}
        }
    }
}

fn check_foreign_name(checker: &mut Checker<'_>, owner: &Link, name: &str, must_be_shared: bool) {
    // A compositor that does not exist is reported with the other references.
    let (Some(compositor), Some(span)) = (checker.compiled.compositor(owner), &owner.span) else {
        return;
    };
    if checker.is_allowed_missing(name) || !checker.is_own(span) {
        return;
    }
    let is_local = |&(_, scope): &(&str, _)| must_be_shared && scope == TextureScope::Local;
    let mut namesakes = textures(compositor).filter(|&(known, _)| known == name).peekable();
    let (owner, texture) = (Quoted(owner), Quoted(name));
    let (message, help) = if namesakes.peek().is_none() {
        let suggestion = suggest::did_you_mean(name, textures(compositor).map(|(known, _)| known));
        let help = suggestion.unwrap_or_else(|| "declare it there with `texture`".into());
        (format!("the compositor {owner} has no texture {texture}"), help)
    } else if namesakes.all(|texture| is_local(&texture)) {
        let help = "give it `chain_scope` or `global_scope` there".into();
        (format!("the texture {texture} is local to the compositor {owner}"), help)
    } else {
        return;
    };
    let code = code::UNDEFINED_REFERENCE.as_warning();
    checker.sink.report(code, span.clone(), |draft| draft.with_message(message).with_advice(help));
}

fn textures(compositor: &Compositor) -> impl Iterator<Item = (&str, TextureScope)> {
    compositor.techniques.iter().flat_map(|technique| {
        let own = technique.textures.iter().map(|texture| (texture.name(), texture.scope));
        own.chain(
            technique.texture_refs.iter().map(|reference| (reference.name(), TextureScope::Chain)),
        )
    })
}
