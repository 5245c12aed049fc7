//! The values that a pass, or `default_params`, gives a program's parameters.

use smol_str::SmolStr;

use super::auto_constant::{Argument, AutoConstant};
use super::uniform::{COMMON_TYPES, MATRIX, UniformType, Values};
use crate::base::text;
use crate::compiler::model::material::real_or;
use crate::compiler::model::prelude::*;

pub(in crate::compiler::model) const SUBROUTINE: &str = "subroutine";

model! {
    /// The contents of a `default_params` block or of a program reference.
    pub struct ProgramParameters("default_params") with setters {
        properties {
            /// The sets of shared parameters that the program uses.
            shared_params_refs: (rare [Link]),
                read: read_shared_ref,
                write: |parameters, lines| for name in &parameters.shared_params_refs {
                    lines.put(name).end();
                },
                shape: Link::SHAPE
                => keyword("shared_params_ref") repeated() requires(ResourceKind::SharedParams);
            /// Whether automatic colours are converted to linear values first.
            use_linear_colours: bool => only(OGRE_14);
        }
        rows {
            /// Sets the parameter with this name to fixed values.
            param_named, read: read_parameter, write: write_parameters, clear: clear_parameters,
                shape: Sequence(&[Text("name"), MANUAL]) => repeated();
            /// Sets the parameter at this index to fixed values.
            param_indexed, read: read_parameter, write: write_parameters, clear: clear_parameters,
                shape: Sequence(&[Integer("index", 255), MANUAL]) => repeated();
            /// Binds the parameter with this name to a value that OGRE keeps up to date.
            param_named_auto,
                read: read_parameter, write: write_parameters, clear: clear_parameters,
                shape: Sequence(&[Text("name"), AUTOMATIC]) => repeated();
            /// Binds the parameter at this index to a value that OGRE keeps up to date.
            param_indexed_auto,
                read: read_parameter, write: write_parameters, clear: clear_parameters,
                shape: Sequence(&[Integer("index", 255), AUTOMATIC]) => repeated();
        }
        data {
            /// The parameters that are set. A later statement replaces an earlier one in place.
            params: [ProgramParameter];
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: (rare [Untyped]);
            #[json(skip)]
            vacated_positions: {Transient<Rare<Vec<usize>>>};
        }
    }
}

const MANUAL: Shape = Sequence(&[COMMON_TYPES, Repeated(&Real("value"))]);
const AUTOMATIC: Shape = Sequence(&[AutoConstant::SHAPE, Optional(&Integer("extra", 7))]);

/// Identifies one parameter of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParameterTarget<'a> {
    /// The uniform with this name.
    Named(&'a str),
    /// The register at this index.
    Indexed(u32),
}

/// One `param_*` statement. To create one, call [`Properties::set`](crate::Properties::set) on
/// [`ProgramParameters`].
#[derive(Clone, Debug, PartialEq)]
pub struct ProgramParameter {
    target: Target,
    value: Value,
}

#[derive(Clone, Debug, PartialEq)]
enum Target {
    Named(SmolStr),
    Indexed(u32),
}

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Manual(UniformType, Values),
    Automatic(AutoConstant, f64),
}

impl ProgramParameter {
    /// Renames an automatic constant to the name that OGRE 14 uses for it.
    pub(crate) fn name_after_bones(&mut self) {
        if let Value::Automatic(constant, _) = &mut self.value {
            *constant = constant.named_after_bones();
        }
    }

    /// Returns the parameter that this statement sets.
    pub fn target(&self) -> ParameterTarget<'_> {
        match &self.target {
            Target::Named(name) => ParameterTarget::Named(name),
            Target::Indexed(index) => ParameterTarget::Indexed(*index),
        }
    }

    /// Returns the type of the values, or `None` for an automatic constant.
    pub fn value_type(&self) -> Option<&UniformType> {
        if let Value::Manual(value_type, _) = &self.value { Some(value_type) } else { None }
    }

    /// Returns the values as they are written, without the zeros that OGRE pads them with. An `f64`
    /// represents every [`ScalarType`](super::ScalarType) exactly.
    pub fn values(&self) -> &[f64] {
        if let Value::Manual(_, values) = &self.value { values } else { &[] }
    }

    /// Returns the automatic constant, or `None` if the parameter has fixed values.
    pub fn auto(&self) -> Option<AutoConstant> {
        if let Value::Automatic(constant, _) = self.value { Some(constant) } else { None }
    }

    /// Returns the automatic constant's index, count or factor, if it takes one.
    pub fn extra(&self) -> Option<f64> {
        match self.value {
            Value::Automatic(constant, extra) if constant.argument() != Argument::None => {
                Some(extra)
            }
            _ => None,
        }
    }

    /// Returns the statement's keyword.
    pub(crate) fn keyword(&self) -> &'static str {
        let rows = <ProgramParameters as crate::Properties>::dictionary().parameters();
        rows.map(|row| row.name()).find(|keyword| self.is_written_as(keyword)).unwrap_or_default()
    }

    fn is_written_as(&self, keyword: &str) -> bool {
        keyword.starts_with("param_")
            && keyword_form(keyword)
                == (matches!(self.target, Target::Named(_)), self.auto().is_some())
    }

    pub(crate) fn write(&self, lines: &mut Lines) {
        match &self.target {
            Target::Named(name) => name.write(lines),
            Target::Indexed(index) => index.write(lines),
        }
        match &self.value {
            Value::Manual(value_type, values) => {
                value_type.write_values(values, lines.word(value_type.as_str()))
            }
            Value::Automatic(constant, extra) => {
                lines.bare(constant);
                match constant.argument() {
                    Argument::Index if *constant != AutoConstant::AnimationParametric => {
                        extra.write(lines)
                    }
                    Argument::Real => (*extra as f32).write(lines),
                    _ => {}
                }
            }
        }
        lines.end();
    }
}

/// Returns whether a `param_*` keyword is for a named parameter, and whether it is for an automatic
/// one.
fn keyword_form(keyword: &str) -> (bool, bool) {
    (keyword.starts_with("param_n"), keyword.ends_with("_auto"))
}

fn read_parameter(parameters: &mut ProgramParameters, args: &mut Args<'_>) -> Step {
    let (is_named, is_automatic) = keyword_form(args.keyword());
    if args.len() < 3 - usize::from(is_automatic) {
        return Err(args.missing(if args.len() == 2 {
            &f32::SHAPE
        } else if is_automatic {
            &AutoConstant::SHAPE
        } else {
            &COMMON_TYPES
        }));
    }
    let target = if is_named {
        Target::Named(args.next()?)
    } else {
        Target::Indexed(args.next().or(Err(Stop::Object))?)
    };
    let value =
        if is_automatic { read_automatic(parameters, args)? } else { read_manual(is_named, args)? };
    let parameter = ProgramParameter { target, value };
    // `Properties::set` first removes the old statements, and the new ones take their positions.
    if !parameters.vacated_positions.0.is_empty()
        && let Some(position) = parameters.vacated_positions.0.pop()
        && parameters.params.iter().all(|known| known.target != parameter.target)
    {
        parameters.params.insert(position.min(parameters.params.len()), parameter);
        return Ok(());
    }
    upsert(&mut parameters.params, parameter, args, |known, new| known.target == new.target)
}

fn read_manual(is_named: bool, args: &mut Args<'_>) -> Step<Value> {
    let word = args.word(&COMMON_TYPES)?;
    let Some(value_type) = UniformType::of_parameter(word) else {
        if word == SUBROUTINE && args.has(Dialect::has_subroutines) {
            args.warn(code::IGNORED_VALUE, Some(1), &|| {
                (
                    "ogre-script does not keep subroutines in the compiled result".to_owned(),
                    "OGRE 13 removed them; use a `uint` and a branch".to_owned(),
                )
            });
            return Err(Stop::Property);
        }
        return Err(args.invalid(&COMMON_TYPES));
    };
    value_type.check_deprecation(1, args);
    let components = value_type.components();
    if components == 0 {
        args.report_ignored(&COMMON_TYPES);
        return Err(Stop::Property);
    }
    args.check_list_length(components)?;
    // OGRE reads whole registers of four values, but a named parameter keeps only as many values as
    // its type has components.
    let mut values = value_type.take_values(components.next_multiple_of(4), args)?;
    if word == MATRIX && values.len() < components {
        if args.is_strict() {
            return Err(args.missing(&f32::SHAPE));
        }
        if args.has(Dialect::warns_of_short_matrices) {
            args.warn(code::MISSING_VALUE.as_warning(), None, &|| {
                let message = "Ogre-Next leaves the rest of this matrix uninitialised";
                (message.to_owned(), "give all 16 values".to_owned())
            });
        }
    }
    if is_named && values.len() > components {
        args.seek(2 + components);
        values.truncate(components);
    }
    // Losing extra zeros does no harm, so they get no warning.
    if args.rest().iter().any(|surplus| text::parse::<f64>(surplus) != Some(0.0)) {
        let found = args.len() - 2;
        args.warn(code::IGNORED_VALUE, Some(args.position()), &|| {
            (
                format!("a `{word}` cannot hold {found} values; OGRE ignores the extra ones"),
                "remove them, or use a larger type".to_owned(),
            )
        });
        let first = args.position();
        args.offer_guess(&|| Some(Rewrite::RemoveFrom(first)));
    }
    if args.in_script() {
        args.seek(args.len());
    }
    Ok(Value::Manual(value_type, values))
}

fn read_automatic(parameters: &ProgramParameters, args: &mut Args<'_>) -> Step<Value> {
    use AutoConstant::*;
    let word = args.word(&AutoConstant::SHAPE)?;
    let constant =
        AutoConstant::parse(word, args).ok_or_else(|| args.invalid(&AutoConstant::SHAPE))?;
    let extra = match (constant.argument(), constant) {
        (Argument::None, _) => {
            if args.peek().is_some() {
                let describe =
                    || (format!("`{constant}` takes no argument"), Some("remove it".to_owned()));
                args.error(code::TOO_MANY_VALUES.error_if(args.is_strict()), Some(2), &describe);
                args.offer_guess(&|| Some(Rewrite::RemoveFrom(2)));
            }
            0.0
        }
        // Each use in a block gets the next index.
        (_, AnimationParametric) => {
            let earlier = parameters
                .params
                .iter()
                .filter(|known| known.auto() == Some(constant))
                .filter_map(ProgramParameter::extra);
            earlier.fold(0.0, |next, index| f64::max(next, index + 1.0))
        }
        (
            _,
            TextureViewprojMatrix
            | TextureWorldviewprojMatrix
            | SpotlightViewprojMatrix
            | SpotlightWorldviewprojMatrix,
        ) if args.peek().is_none() => 0.0,
        (_, Time | FrameTime) => real_or(args, 1.0)?.into(),
        (argument, _) if args.peek().is_none() => {
            let (what, example) = if argument == Argument::Index {
                ("an index or a count", 0)
            } else {
                ("a number, such as a period in seconds", 1)
            };
            let describe = || {
                (
                    format!("`{constant}` needs {what}"),
                    Some(format!("add a value, as in `{constant} {example}`")),
                )
            };
            return Err(args.error(code::MISSING_VALUE, Some(1), &describe));
        }
        (Argument::Index, _) => {
            (args.next::<u32>()? | args.optional::<u32>()?.map_or(0, |high| high << 16)).into()
        }
        (Argument::Real, _) => args.next::<f32>()?.into(),
    };
    Ok(Value::Automatic(constant, extra))
}

fn write_parameters(parameters: &ProgramParameters, lines: &mut Lines) {
    let keyword = lines.keyword();
    for parameter in parameters.params.iter().filter(|parameter| parameter.is_written_as(keyword)) {
        parameter.write(lines);
    }
}

fn clear_parameters(parameters: &mut ProgramParameters, keyword: &str) {
    let positions = 0..parameters.params.len();
    *parameters.vacated_positions.0 = positions
        .rev()
        .filter(|&position| parameters.params[position].is_written_as(keyword))
        .collect();
    parameters.params.retain(|parameter| !parameter.is_written_as(keyword));
}

fn read_shared_ref(parameters: &mut ProgramParameters, args: &mut Args<'_>) -> Step {
    args.at_most(1)?;
    let name = args.existing_link()?;
    upsert(&mut parameters.shared_params_refs, name, args, |known, new| known == new)
}

cached!(ProgramParameter { target: Target, value: Value });
cached!(
    enum Target {
        Named(SmolStr),
        Indexed(u32),
    }
);
cached!(
    enum Value {
        Manual(UniformType, Values),
        Automatic(AutoConstant, f64),
    }
);
