//! The types whose JSON is not simply their fields.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};
use smol_str::SmolStr;

use crate::base::class::Class;
use crate::base::diagnostic::{Fix, Severity};
use crate::compiler::model::material::{Anisotropy, ProgramRefs};
use crate::compiler::model::program::{Argument, BackEndSettings, Languages};
use crate::compiler::model::*;
use crate::{Diagnostic, Span};

/// Implements `Serialize` and `JsonSchema` for a type by converting it to a proxy type.
macro_rules! as_shape {
    ($($type:ty, named $name:literal, as $shape:ty = $convert:path;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let shape: $shape = $convert(self);
                shape.serialize(serializer)
            }
        }

        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                <$shape>::json_schema(generator)
            }
        }
    )*};
}

as_shape! {
    Origin, named "Origin", as OriginShape<'_> = origin_shape;
    Languages, named "Languages", as LanguagesShape<'_> = languages_shape;
    BackEndSettings, named "Options", as BTreeMap<&str, &str> = settings_shape;
    ProgramParameter, named "ProgramParameter", as ParameterShape<'_> = ParameterShape::from;
    Anisotropy, named "Anisotropy", as Samples = anisotropy_shape;
    SharedParam, named "SharedParam", as SharedShape<'_> = shared_shape;
    Diagnostic, named "Diagnostic", as DiagnosticShape<'_> = diagnostic_shape;
}

fn origin_shape(origin: &Origin) -> OriginShape<'_> {
    let span = &origin.0;
    OriginShape {
        file: span.as_ref().map(|span| span.source().name()),
        line: span.as_ref().map(Span::line),
    }
}

/// A number of samples. A whole number is written without a decimal point, so that it can be read
/// as an integer. Only Ogre-Next allows fractions.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Samples {
    Whole(u32),
    Real(f64),
}

fn anisotropy_shape(&Anisotropy(samples): &Anisotropy) -> Samples {
    let whole = samples as u32;
    if f64::from(whole) == samples { Samples::Whole(whole) } else { Samples::Real(samples) }
}

fn languages_shape(Languages(languages): &Languages) -> LanguagesShape<'_> {
    LanguagesShape { language: languages.first(), languages }
}

fn settings_shape(BackEndSettings(settings): &BackEndSettings) -> BTreeMap<&str, &str> {
    settings.iter().map(|(keyword, value)| (*keyword, value.as_str())).collect()
}

fn shared_shape(param: &SharedParam) -> SharedShape<'_> {
    let value_type = param.value_type();
    SharedShape {
        name: param.name(),
        value_type: value_type.as_str(),
        array_size: param.array_size(),
        values: Padded {
            scalar: value_type.scalar(),
            values: param.values(),
            length: param.array_size() * value_type.components(),
        },
    }
}

fn diagnostic_shape(diagnostic: &Diagnostic) -> DiagnosticShape<'_> {
    let related = diagnostic.related().iter();
    DiagnosticShape {
        code: diagnostic.code(),
        severity: diagnostic.severity(),
        place: Place::new(diagnostic.span(), diagnostic.message()),
        end: End::of(diagnostic.span()),
        help: diagnostic.help(),
        fixes: diagnostic.fixes().iter().filter(|fix| fix.is_textual()).map(fix_shape).collect(),
        related: related.map(|related| Place::new(related.span(), related.message())).collect(),
    }
}

#[derive(Serialize, JsonSchema)]
struct OriginShape<'a> {
    /// The script, as a path within the group.
    file: Option<&'a str>,
    /// The line of the header.
    line: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct LanguagesShape<'a> {
    /// The first of `languages`.
    language: Option<&'a SmolStr>,
    languages: &'a [SmolStr],
}

/// An error or a warning.
#[derive(Serialize, JsonSchema)]
struct DiagnosticShape<'a> {
    code: &'a str,
    severity: Severity,
    #[serde(flatten)]
    place: Place<'a>,
    help: Option<&'a str>,
    related: Vec<Place<'a>>,
    #[serde(flatten)]
    end: End,
    /// The possible fixes, best first.
    fixes: Vec<FixShape<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct End {
    /// The line of the first character after the span.
    end_line: usize,
    /// The column of that character.
    end_column: usize,
}

impl End {
    fn of(span: &Span) -> Self {
        let end = span.at_end();
        Self { end_line: end.line(), end_column: end.column() }
    }
}

/// A set of edits that are applied together.
#[derive(Serialize, JsonSchema)]
struct FixShape<'a> {
    /// Whether the fix leaves the compiled result unchanged.
    safe: bool,
    edits: Vec<EditShape<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct EditShape<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    #[serde(flatten)]
    end: End,
    /// The text that replaces everything from the start position to the end position.
    text: &'a str,
}

fn fix_shape(fix: &Fix) -> FixShape<'_> {
    let edits = fix.edits().iter().map(|edit| {
        let (span, text) = (edit.span(), edit.text());
        let (file, line, column) = (span.source().name(), span.line(), span.column());
        EditShape { file, line, column, end: End::of(span), text }
    });
    FixShape { safe: fix.is_safe(), edits: edits.collect() }
}

#[derive(Serialize, JsonSchema)]
struct Place<'a> {
    file: &'a str,
    /// The line, counted from 1.
    line: usize,
    /// The column in characters, counted from 1.
    column: usize,
    message: &'a str,
}

impl<'a> Place<'a> {
    fn new(span: &'a Span, message: &'a str) -> Self {
        Self { file: span.source().name(), line: span.line(), column: span.column(), message }
    }
}

/// A `param_*` statement. It has a `name` or an `index`, and either `type` and `values` or `auto`.
#[derive(Serialize, JsonSchema)]
struct ParameterShape<'a> {
    name: Option<&'a str>,
    index: Option<u32>,
    #[serde(rename = "type")]
    value_type: Option<&'a str>,
    /// The values, padded with zeros to the size of the type. For an indexed parameter, they are
    /// padded to a multiple of 4.
    #[schemars(with = "Option<Vec<f64>>")]
    values: Option<Padded<'a>>,
    auto: Option<AutoConstant>,
    #[schemars(with = "Option<f64>")]
    extra: Option<Number>,
}

impl<'a> From<&'a ProgramParameter> for ParameterShape<'a> {
    fn from(parameter: &'a ProgramParameter) -> Self {
        let (name, index, register) = match parameter.target() {
            ParameterTarget::Named(name) => (Some(name), None, 1),
            ParameterTarget::Indexed(index) => (None, Some(index), 4),
        };
        let padded = |value_type: &UniformType| Padded {
            scalar: value_type.scalar(),
            values: parameter.values(),
            length: value_type.components().next_multiple_of(register),
        };
        let is_real =
            parameter.auto().is_some_and(|constant| constant.argument() == Argument::Real);
        Self {
            name,
            index,
            value_type: parameter.value_type().map(UniformType::as_str),
            values: parameter.value_type().map(padded),
            auto: parameter.auto(),
            extra: parameter.extra().map(|extra| Number {
                scalar: if is_real { ScalarType::Float } else { ScalarType::Uint },
                value: extra,
            }),
        }
    }
}

/// One shared parameter.
#[derive(Serialize, JsonSchema)]
struct SharedShape<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    value_type: &'a str,
    array_size: usize,
    /// The values, padded with zeros to the size of the whole array.
    #[schemars(with = "Vec<f64>")]
    values: Padded<'a>,
}

struct Padded<'a> {
    scalar: ScalarType,
    values: &'a [f64],
    length: usize,
}

impl Serialize for Padded<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.length).map(|index| Number {
            scalar: self.scalar,
            value: self.values.get(index).copied().unwrap_or(0.0),
        }))
    }
}

struct Number {
    scalar: ScalarType,
    value: f64,
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.scalar {
            // As an `f64`, 0.1 would print as 0.10000000149.
            ScalarType::Float => serializer.serialize_f32(self.value as f32),
            ScalarType::Double => serializer.serialize_f64(self.value),
            _ => serializer.serialize_i64(self.value as i64),
        }
    }
}

/// Returns every program slot, with its keyword.
fn slots() -> impl Iterator<Item = (&'static str, ProgramSlot)> {
    Class::WORDS.iter().filter_map(|&word| {
        if let Class::ProgramRef(slot) = Class::of(word) { Some((word, slot)) } else { None }
    })
}

impl Serialize for ProgramRefs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(slots().map(|(word, slot)| {
            (word, self.0.iter().find(|(bound, _)| *bound == slot).map(|(_, program)| program))
        }))
    }
}

impl JsonSchema for ProgramRefs {
    fn schema_name() -> Cow<'static, str> {
        "ProgramRefs".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let properties: BTreeMap<_, _> = slots()
            .map(|(word, _)| (word, generator.subschema_for::<Option<ProgramRef>>()))
            .collect();
        let required: Vec<_> = properties.keys().collect();
        json_schema!({ "type": "object", "properties": properties, "required": required })
    }
}

/// Lets each key that `A` and `B` share match the schema of either. Both types are flattened into
/// `Whole`, whose derived schema keeps only the later type's version of such a key.
pub(super) fn merge_shared_keys<Whole: JsonSchema, A: JsonSchema, B: JsonSchema>(
    generator: &mut SchemaGenerator,
) {
    let (first, second) = (A::json_schema(generator), B::json_schema(generator));
    let whole = generator.definitions_mut().get_mut(&*Whole::schema_name());
    let keys = whole.and_then(|schema| schema.get_mut("properties")?.as_object_mut());
    for (key, form) in keys.into_iter().flatten() {
        let [a, b] = [&first, &second].map(|part| part.get("properties")?.get(key));
        if let (Some(a), Some(b)) = (a, b) {
            *form = serde_json::json!({ "anyOf": [a, b] });
        }
    }
}
