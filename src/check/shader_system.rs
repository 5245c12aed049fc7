//! Reports `rtshader_system` blocks that no plug-in reads, and lines in them that OGRE 14 would
//! reject.

use super::checker::Checker;
use super::repeats::MAX_USES;
use super::shader_system_forms::{Form, IN_PASS, IN_UNIT};
use crate::Diagnostic;
use crate::base::diagnostic::code::{self, Code};
use crate::base::diagnostic::{Advice, Quoted, suggest};
use crate::base::platform::Plugin;
use crate::compiler::model::{Material, PluginBlock, PluginProperty};

pub(super) fn check(checker: &mut Checker<'_>) {
    if !checker.options.platform.may_load(Plugin::Rtss) {
        return report_without_plugin(checker);
    }
    if !checker.options.dialect.knows_shader_system_words() {
        return;
    }
    for material in checker.own_materials().map(|placed| placed.definition) {
        for pass in material.passes() {
            check_blocks(checker, &pass.rtshader_systems, IN_PASS);
            for unit in &pass.texture_units {
                check_blocks(checker, &unit.rtshader_systems, IN_UNIT);
            }
        }
    }
}

fn report_without_plugin(checker: &mut Checker<'_>) {
    let has_block = |material: &&Material| {
        material.passes().any(|pass| !pass.rtshader_systems.is_empty())
            || material.texture_units().any(|unit| !unit.rtshader_systems.is_empty())
    };
    let materials = checker.own_materials().map(|placed| placed.definition).filter(has_block);
    let mut headers =
        materials.filter_map(|material| Some((material.span()?, material.name()))).peekable();
    let Some(&(first, name)) = headers.peek() else { return };
    let message = format!(
        "{} has an `rtshader_system` block, but the shader system is not among the plug-ins, so \
         OGRE logs errors and ignores it",
        Quoted(name)
    );
    let mut fault = Diagnostic::new(code::UNKNOWN_CLASS.as_warning(), first.clone(), message)
        .with_help("remove the block, or use the option `plugin rtss` if the application loads it");
    for (index, (header, name)) in headers.enumerate() {
        fault.add_user(header.clone(), name);
        if (1..=MAX_USES).contains(&index) {
            fault.relate(header.clone(), "this has one too");
        }
    }
    checker.sink.push_distinct(fault);
}

fn check_blocks(checker: &mut Checker<'_>, blocks: &[PluginBlock], forms: &[Form]) {
    for line in blocks.iter().flat_map(|block| &block.properties) {
        if let Some(span) = line.origin.0.as_ref().filter(|span| checker.is_own(span))
            && let Some((code, message, help)) = fault(checker, line, forms)
        {
            checker.sink.report(code.as_warning(), span.clone(), |draft| {
                draft.with_message(message).with_advice(help)
            });
        }
    }
}

fn fault(
    checker: &Checker<'_>,
    line: &PluginProperty,
    forms: &[Form],
) -> Option<(Code, String, Advice)> {
    let keyword = line.name();
    let own_forms = forms.iter().filter(|form| form.0 == keyword);
    let mismatches: Option<Vec<_>> = own_forms
        .clone()
        .map(|form| form.mismatch(&checker.compiled.registry, &line.values))
        .collect();
    let Some(mismatches) = mismatches else { return deprecation(line) };
    let Some(at) = mismatches.iter().map(|&(at, _)| at).max() else {
        return (!checker.is_allowed_missing(keyword)).then(|| unknown_keyword(keyword, forms));
    };
    let wanted: Vec<_> = mismatches
        .iter()
        .filter(|mismatch| mismatch.0 == at)
        .filter_map(|mismatch| mismatch.1)
        .collect();
    let choices: Vec<_> = wanted.iter().flat_map(|value| value.choices()).collect();
    let expected = match choices.is_empty() {
        true => "remove this value and those after it".to_owned(),
        false => format!("it expects {} there", choices.join(" or ")),
    };
    let Some(found) = line.values.get(at) else {
        let message = format!("the shader system needs more values after {}", Quoted(keyword));
        return Some((code::MISSING_VALUE, message, expected.into()));
    };
    // An application's own stages can accept any word.
    (!checker.is_allowed_missing(found)).then(|| {
        let words = wanted.iter().flat_map(|value| value.words());
        let message = format!("the shader system rejects {} in {}", Quoted(found), Quoted(keyword));
        (
            code::INVALID_VALUE,
            message,
            suggest::did_you_mean(found, words).unwrap_or(expected.into()),
        )
    })
}

fn unknown_keyword(keyword: &str, forms: &[Form]) -> (Code, String, Advice) {
    let has = |forms: &[Form]| forms.iter().any(|form| form.0 == keyword);
    let help = match suggest::did_you_mean(keyword, forms.iter().map(|form| form.0)) {
        _ if has(IN_PASS) => "it belongs in the block of a `pass`".into(),
        _ if has(IN_UNIT) => "it belongs in the block of a `texture_unit`".into(),
        Some(suggestion) => suggestion,
        None => {
            "if the application adds this keyword, name it with the option `allow-missing`".into()
        }
    };
    (
        code::UNKNOWN_PROPERTY,
        format!("the shader system does not accept {} here", Quoted(keyword)),
        help,
    )
}

fn deprecation(line: &PluginProperty) -> Option<(Code, String, Advice)> {
    let (what, advice) = match (line.name(), &line.values[..]) {
        (old @ "integrated_pssm4", _) => (
            "`integrated_pssm4`",
            Advice::respelling("write `shadow_mapping`".to_owned(), old, "shadow_mapping"),
        ),
        ("light_count", counts @ [_, _, _]) => {
            let numbers = counts.iter().map(|count| count.parse().unwrap_or(0_u32));
            let sum = numbers.fold(0, u32::saturating_add).to_string();
            let help = "replace the three values with their sum".to_owned();
            ("`light_count` with three values", Advice::rewording(help, &counts.join(" "), &sum))
        }
        ("lighting_stage", [stage, _, _, _, ..]) if stage == "normal_map" => (
            "a coordinate set or a sampler after `normal_map`",
            "give the image a `texture_unit`, with `normal_map` in its own `rtshader_system`"
                .into(),
        ),
        _ => return None,
    };
    Some((code::DEPRECATED, format!("{what} is deprecated"), advice))
}
