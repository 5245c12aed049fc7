//! Parameters that several programs share.

use smol_str::SmolStr;

use super::uniform::{COMMON_TYPES, ScalarType, UniformType, Values};
use crate::base::text;
use crate::compiler::model::prelude::*;

model! {
    /// A named set of parameters, for programs to use through `shared_params_ref`.
    pub struct SharedParams("shared_params") {
        header {
            /// The name.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {
            /// The parameters, in order.
            params: [SharedParam],
                read: read_param,
                write: write_params,
                shape: PARAM
                => keyword("param_named") only(OGRE_14) repeated();
        }
        rows {
            /// Declares a parameter.
            shared_param_named,
                read: read_param,
                write: write_params,
                clear: |set, _| set.params.clear(),
                shape: PARAM
                => only(OGRE_1_10.and(NEXT)) repeated();
            /// An older name for `param_named`.
            shared_param_named,
                read: read_param,
                write: write_params,
                clear: |set, _| set.params.clear(),
                shape: PARAM
                => only(OGRE_14) repeated() shorthand() deprecated("write `param_named {}`")
                    renamed_to("param_named");
        }
        data {
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

const PARAM: Shape = Sequence(&[
    Text("name"),
    COMMON_TYPES,
    Optional(&Words(&["[N]"])),
    Optional(&Repeated(&Real("value"))),
]);

/// One parameter of a [`SharedParams`]. To create one, call
/// [`Properties::set`](crate::Properties::set).
#[derive(Clone, Debug, PartialEq)]
pub struct SharedParam {
    name: SmolStr,
    value_type: UniformType,
    array_size: u32,
    values: Values,
}

impl SharedParam {
    /// Returns the name of the parameter.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the type of one element.
    pub fn value_type(&self) -> &UniformType {
        &self.value_type
    }

    /// Returns the number of elements, which is 1 unless the parameter is an array.
    pub fn array_size(&self) -> usize {
        self.array_size as usize
    }

    /// Returns the values as they are written, without the zeros that OGRE pads them with.
    pub fn values(&self) -> &[f64] {
        &self.values
    }
}

fn read_param(set: &mut SharedParams, args: &mut Args<'_>) -> Step {
    let name: SmolStr = args.next()?;
    let value_type = UniformType::of_shared(args.word(&COMMON_TYPES)?)
        .ok_or_else(|| args.invalid(&COMMON_TYPES))?;
    if value_type.scalar() == ScalarType::Uint && args.has(Dialect::shared_params_lack_unsigned) {
        return Err(args.error(code::INVALID_VALUE, Some(1), &|| {
            (
                "Ogre-Next does not support `uint` in shared parameters".to_owned(),
                Some("use an `int`".to_owned()),
            )
        }));
    }
    let mut array_size = 1;
    if let Some(size) = args.peek().and_then(|word| word.strip_prefix('[')?.strip_suffix(']')) {
        const SIZE: Shape = Text("size above 0, such as `[4]`");
        args.word(&SIZE)?;
        array_size =
            text::parse(size).filter(|&size| size > 0).ok_or_else(|| args.invalid(&SIZE))?;
        args.check_list_length(array_size as usize)?;
    }
    if set.params.iter().any(|known| known.name == name) {
        let stop = args.error(code::INVALID_VALUE, Some(0), &|| {
            (
                format!("{} is declared twice", Quoted(&name)),
                Some("remove this declaration; OGRE uses the first one".to_owned()),
            )
        });
        args.offer_guess(&|| Some(Rewrite::RemoveLine));
        return Err(stop);
    }
    value_type.check_deprecation(1, args);
    let size = value_type.components() * array_size as usize;
    if args.has(Dialect::shared_params_need_all_values) && ![0, size].contains(&args.rest().len()) {
        args.error(code::INVALID_VALUE, None, &|| {
            (format!("this version of OGRE needs all {size} values, or none"), None)
        });
        args.seek(args.len());
    }
    // The parameter is declared even if its values are bad.
    let values =
        value_type.take_values(size, args).inspect(|_| args.ignore_rest()).unwrap_or_default();
    upsert(&mut set.params, SharedParam { name, value_type, array_size, values }, args, |_, _| {
        false
    })
}

fn write_params(set: &SharedParams, lines: &mut Lines) {
    for param in &set.params {
        lines.put(&param.name).bare(&param.value_type);
        if param.array_size != 1 {
            lines.bare(format_args!("[{}]", param.array_size));
        }
        param.value_type.write_values(&param.values, lines);
        lines.end();
    }
}

cached!(SharedParam { name: SmolStr, value_type: UniformType, array_size: u32, values: Values });
