//! The types of programs' parameters, and their values.

use std::fmt;

use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::base::text;
use crate::compiler::model::prelude::*;

words! {
    @bare
    /// The type of one component of a parameter.
    pub enum ScalarType {
        Float = "float", Double = "double", Uint = "uint", Int = "int", Bool = "bool",
    }
}

/// A parameter's type, such as `float4`, `int2[8]` or `matrix4x4`. It displays as in the script.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UniformType {
    spelling: SmolStr,
    scalar: ScalarType,
    components: u32,
}

/// A parameter's values. An `f64` represents a value of every scalar type exactly.
pub(super) type Values = SmallVec<[f64; 4]>;

pub(super) const MATRIX: &str = "matrix4x4";

/// The commonest types, for suggestions and for generated scripts.
pub(super) const COMMON_TYPES: Shape = Words(&[
    "float", "float2", "float3", "float4", "int", "int2", "int3", "int4", "uint", "double", MATRIX,
]);

impl UniformType {
    /// Returns the type of each component.
    pub fn scalar(&self) -> ScalarType {
        self.scalar
    }

    /// Returns the total number of components.
    pub fn components(&self) -> usize {
        self.components as usize
    }

    /// Returns the type as it is spelt in the script.
    pub fn as_str(&self) -> &str {
        &self.spelling
    }

    /// Parses the type in a `param_*` statement. This is a scalar type, optionally followed by a
    /// count and by array sizes.
    pub(super) fn of_parameter(word: &str) -> Option<Self> {
        let common = |spelling, scalar, components| {
            Some(Self { spelling: SmolStr::new_static(spelling), scalar, components })
        };
        match word {
            "float" => common("float", ScalarType::Float, 1),
            "float2" => common("float2", ScalarType::Float, 2),
            "float3" => common("float3", ScalarType::Float, 3),
            "float4" => common("float4", ScalarType::Float, 4),
            "int" => common("int", ScalarType::Int, 1),
            MATRIX => common(MATRIX, ScalarType::Float, 16),
            _ => Self::of_unusual_parameter(word),
        }
    }

    fn of_unusual_parameter(word: &str) -> Option<Self> {
        let (scalar, sizes) = split_scalar(word)?;
        let components = match sizes.as_bytes() {
            [] => 1,
            [digit @ b'0'..=b'9'] => u32::from(digit - b'0'),
            _ => {
                let factors = sizes.split('[').skip(usize::from(sizes.starts_with('[')));
                factors
                    .map(|size| text::parse::<u32>(size).unwrap_or(0))
                    .fold(1, u32::saturating_mul)
            }
        };
        Some(Self { spelling: word.into(), scalar, components })
    }

    /// Parses a type in `shared_params`. This is a scalar, a vector or a matrix of up to 4 by 4.
    pub(super) fn of_shared(word: &str) -> Option<Self> {
        if let Some(&[rows @ b'2'..=b'4', _, columns @ b'2'..=b'4']) =
            word.strip_prefix("matrix").map(str::as_bytes)
        {
            let (rows, columns) = (u32::from(rows - b'0'), u32::from(columns - b'0'));
            return Some(Self {
                spelling: format!("matrix{rows}x{columns}").into(),
                scalar: ScalarType::Float,
                components: rows * columns,
            });
        }
        match split_scalar(word)? {
            (scalar, "" | "1") => Self::of_parameter(scalar.as_str()),
            (_, "2" | "3" | "4") => Self::of_parameter(word),
            _ => None,
        }
    }

    /// Reads up to `most` values. Further values are left unread, and missing values are not filled
    /// in.
    pub(super) fn take_values(&self, most: usize, args: &mut Args<'_>) -> Step<Values> {
        let mut values = Values::new();
        while values.len() < most && args.peek().is_some() {
            values.push(match self.scalar {
                ScalarType::Float => args.next::<f32>()?.into(),
                ScalarType::Double => args.next()?,
                ScalarType::Int => args.next::<i32>()?.into(),
                ScalarType::Uint => args.next::<u32>()?.into(),
                ScalarType::Bool => args.next::<bool>()?.into(),
            });
        }
        Ok(values)
    }

    pub(super) fn write_values(&self, values: &[f64], lines: &mut Lines) {
        for &value in values {
            match self.scalar {
                ScalarType::Float => lines.put(&(value as f32)),
                ScalarType::Bool => lines.put(&(value != 0.0)),
                _ => lines.put(&value),
            };
        }
    }

    pub(super) fn check_deprecation(&self, at: usize, args: &mut Args<'_>) {
        let successor = || self.spelling.replace("bool", "uint");
        let advice = || format!("write `{}`, with 1 and 0 for the values", successor());
        if self.scalar == ScalarType::Bool && args.deprecate(Some(at), &"the type `bool`", &advice)
        {
            let values = args.words().iter().enumerate().skip(at + 1);
            args.offer_guess_with_edits(&|| {
                let numbers = values.clone().filter_map(|(index, word)| {
                    let number = u8::from(crate::compiler::dictionary::field::boolean(word)?);
                    Some(Rewrite::Value(index, number.to_string()))
                });
                std::iter::once(Rewrite::Value(at, successor())).chain(numbers).collect()
            });
        }
    }
}

fn split_scalar(word: &str) -> Option<(ScalarType, &str)> {
    let (name, sizes) = word
        .split_at(word.bytes().position(|byte| !byte.is_ascii_lowercase()).unwrap_or(word.len()));
    match ScalarType::from_word(name) {
        Some(scalar) => Some((scalar, sizes)),
        // OGRE matches only a prefix, so it reads `integer` as an `int` with no components.
        None => ScalarType::WORDS
            .iter()
            .find_map(|known| Some((ScalarType::from_word(known)?, word.strip_prefix(known)?))),
    }
}

impl fmt::Display for UniformType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

cached!(UniformType { spelling: SmolStr, scalar: ScalarType, components: u32 });
