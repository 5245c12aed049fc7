//! GPU programs, and references to them.

mod auto_constant;
mod parameters;
mod shared;
mod uniform;

#[cfg(feature = "json")]
pub(crate) use auto_constant::Argument;
pub use auto_constant::AutoConstant;
#[cfg(test)]
pub(super) use parameters::SUBROUTINE;
pub use parameters::{ParameterTarget, ProgramParameter, ProgramParameters};
pub use shared::{SharedParam, SharedParams};
pub use uniform::{ScalarType, UniformType};

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::ProgramType;
use super::next::NextProgram;
use super::prelude::*;
use crate::compiler::dictionary::field::joined;

const UNIFIED: &str = "unified";
const ATTACH: &str = "attach";

model! {
    /// A shader of any stage, or a `unified` program that chooses among several others.
    pub struct Program("program", loose) {
        header {
            /// The name.
            name: str;
            #[json(flatten)]
            origin: {Origin};
            #[json(flatten)]
            languages: {Languages};
        }
        properties {
            /// The shader stage. The class normally determines it, so this property is rarely used.
            #[json(rename = "type")]
            program_type: ProgramType,
                read: read_type,
                write: write_type,
                clear: |_, _| (),
                shape: Words(TYPE_NAMES)
                => keyword("type") shorthand();
            /// The shader's file.
            source: (Option<Link>),
                read: |program, args| read_name(args).map(|name| program.source = name)
                => loose(false) mentions(ResourceKind::Shader);
            /// The instruction set of an assembler program.
            syntax: (rare (Option<str>));
            /// The programs that a `unified` program chooses from, in order of preference.
            delegates: [Link],
                read: read_delegate,
                write: |program, lines| for name in &program.delegates {
                    lines.put(name).end();
                },
                shape: Link::SHAPE
                => keyword("delegate") repeated() loose(false) mentions(ResourceKind::Program);
            /// Whether the shader does hardware instancing.
            includes_instancing: bool => only(OGRE_14);
            /// Whether the shader does skeletal animation.
            includes_skeletal_animation: bool;
            /// Whether the shader does morph animation.
            includes_morph_animation: bool;
            /// How many poses the shader blends.
            includes_pose_animation: u16;
            /// Whether the vertex shader reads textures.
            uses_vertex_texture_fetch: bool;
            /// The file that names an assembler program's constants.
            manual_named_constants: (rare (Option<str>));
        }
        rows {
            /// The name of the shader's main function.
            entry_point, read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// Macros for the preprocessor, as `A=1,B`.
            preprocessor_defines,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// Cg: the profiles to try.
            profiles, read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// Cg: further arguments for the compiler.
            compile_arguments,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// HLSL: the shader models to try.
            target, read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// HLSL and GLSL: whether matrices are packed by column.
            column_major_matrices,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// Direct3D 9: how hard the compiler optimises.
            optimisation_level,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// Direct3D 9: whether older HLSL is accepted.
            backwards_compatibility,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// Direct3D 11: whether older HLSL is accepted.
            enable_backwards_compatibility,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// Direct3D 9: compiled code.
            micro_code, read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// Direct3D 9: compiled code for an assembler program.
            external_micro_code,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// Direct3D 9: assembler code.
            assemble_code,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// GLSL: the programs whose code is linked in.
            attach,
                read: read_attach, write: write_attach, clear: clear_attach, shape: OPTION
                => repeated() deprecated("use `#include` in the shader, and remove the line");
            /// GLSL: whether the shader binds its samplers itself.
            has_sampler_binding,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// GLSL: the primitives that a geometry shader takes.
            input_operation_type,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// GLSL: the primitives that a geometry shader makes.
            output_operation_type,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// GLSL: the most vertices that a geometry shader makes.
            max_output_vertices,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// GLSL ES: whether the optimiser runs.
            use_optimiser,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
            /// Whether a geometry shader needs to know each primitive's neighbours.
            uses_adjacency_information,
                read: store_option, write: write_option, clear: clear_option, shape: OPTION
                => only(OGRE_1_10) when(is_not_next);
            /// How many groups a compute shader runs, on each axis.
            compute_group_dimensions,
                read: store_option, write: write_option, clear: clear_option, shape: OPTION
                => only(OGRE_1_10) when(is_not_next);
            /// Vulkan: how the shader's resources are laid out.
            root_layout, read: read_option, write: write_option, clear: clear_option, shape: OPTION
                => only(NEXT);
            /// Vulkan: whether the shader binds arrays of textures.
            uses_array_bindings,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION
                => only(NEXT);
            /// Metal: a vertex shader that fits this fragment shader.
            shader_reflection_pair_hint,
                read: read_option, write: write_option, clear: clear_option, shape: OPTION;
        }
        includes {
            /// The settings that only Ogre-Next has.
            #[json(flatten)]
            next: (Option<&NextProgram>);
        }
        data {
            #[json(rename = "parameters")]
            options: {BackEndSettings};
            #[json(skip)]
            earlier_attach_lines: {Transient<Rare<Vec<SmolStr>>>};
            /// The values that the program's parameters have unless a pass sets them.
            default_params: (Option<&ProgramParameters>);
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: (rare [Untyped]);
        }
    }
}

record! {
    /// A pass's use of a program.
    pub struct ProgramRef with setters {
        /// The program's name.
        name: Link;
        /// The values that the pass gives to the program's parameters.
        #[json(flatten)]
        parameters: (&ProgramParameters);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Languages(pub(crate) SmallVec<[SmolStr; 1]>);

/// The settings that only a back end understands, as text and sorted by keyword.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BackEndSettings(pub(crate) Vec<(&'static str, SmolStr)>);

impl Program {
    /// The high-level shading languages, whose source is text that defines functions.
    pub(crate) const HIGH_LEVEL_LANGUAGES: [&str; 6] =
        ["glsl", "glsles", "glslang", "cg", "hlsl", "metal"];

    /// Returns the languages in the header, such as `glsl`. OGRE uses the first language that it
    /// supports.
    pub fn languages(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.languages.0.iter().map(SmolStr::as_str)
    }

    /// Returns whether the program only chooses among its [delegates](Self::delegates).
    pub fn is_unified(&self) -> bool {
        self.languages().next() == Some(UNIFIED)
    }

    /// Returns the keyword and the text of each setting that only a back end understands, such as
    /// `entry_point`. Use [`Properties::set`](crate::Properties::set) to change them.
    pub fn options(&self) -> impl ExactSizeIterator<Item = (&'static str, &str)> + Clone {
        self.options.0.iter().map(|(keyword, value)| (*keyword, value.as_str()))
    }

    /// Returns the value of one of the [options](Self::options).
    pub fn option(&self, keyword: &str) -> Option<&str> {
        self.options().find_map(|(known, value)| (known == keyword).then_some(value))
    }

    /// Returns the programs named on all the `attach` lines. The option itself holds only the last
    /// line.
    pub(crate) fn attached(&self) -> impl Iterator<Item = &str> {
        let earlier = self.earlier_attach_lines.0.iter().map(SmolStr::as_str);
        earlier.chain(self.option(ATTACH)).flat_map(str::split_ascii_whitespace)
    }
}

const OPTION: Shape = Repeated(&Text("word"));

/// Returns whether the program is not for Ogre-Next. Ogre-Next has typed settings with the same
/// keywords as some options, and the options' rows must not hide them.
fn is_not_next(program: &Program) -> bool {
    program.next.is_none()
}

fn read_option(program: &mut Program, args: &mut Args<'_>) -> Step {
    let keyword = args.keyword();
    if program.is_unified() && args.in_script() {
        // OGRE sets `profiles` and `target` without checking that the program has them, so they
        // never cause an error.
        let code = code::UNKNOWN_PROPERTY
            .error_if(args.is_strict() && !matches!(keyword, "profiles" | "target"));
        args.warn(code, None, &|| {
            (format!("a unified program has no `{keyword}`"), "move it to the delegates".to_owned())
        });
        return Ok(());
    }
    store_option(program, args)
}

/// Stores an option without checking the language. Rows use this directly for the options that
/// every program has, even a unified one.
fn store_option(program: &mut Program, args: &mut Args<'_>) -> Step {
    let keyword = args.keyword();
    let options = &mut program.options.0;
    match options.binary_search_by_key(&keyword, |(known, _)| known) {
        Ok(index) => options[index].1 = joined(args),
        Err(index) => options.insert(index, (keyword, joined(args))),
    }
    Ok(())
}

fn write_option(program: &Program, lines: &mut Lines) {
    if let Some(value) = program.option(lines.keyword()) {
        lines.phrase(value);
    }
}

/// Reads an `attach` line, which adds its programs to those of the earlier lines.
fn read_attach(program: &mut Program, args: &mut Args<'_>) -> Step {
    if let Some(line) = program.option(ATTACH).map(SmolStr::new) {
        args.check_list_length(program.earlier_attach_lines.0.len() + 2)?;
        program.earlier_attach_lines.0.push(line);
    }
    read_option(program, args)
}

fn write_attach(program: &Program, lines: &mut Lines) {
    let earlier = program.earlier_attach_lines.0.iter().map(SmolStr::as_str);
    for line in earlier.chain(program.option(ATTACH)) {
        lines.phrase(line).end();
    }
}

fn clear_attach(program: &mut Program, keyword: &str) {
    program.earlier_attach_lines = Transient::default();
    clear_option(program, keyword);
}

/// Reads the name in a `source` or `delegate` line. OGRE 14 builds no program unless the line has
/// exactly one name.
fn read_name(args: &mut Args<'_>) -> Step<Option<Link>> {
    if args.is_strict() {
        return args.whole().or(Err(Stop::Object));
    }
    let name = args.next()?;
    args.ignore_rest();
    Ok(name)
}

fn read_delegate(program: &mut Program, args: &mut Args<'_>) -> Step {
    let name = read_name(args)?;
    if program.is_unified() || !args.in_script() {
        program.delegates.extend(name);
    } else {
        args.warn(code::IGNORED_VALUE, None, &|| {
            (
                "only a unified program has delegates".to_owned(),
                format!("make the language `{UNIFIED}`, or remove the line"),
            )
        });
    }
    Ok(())
}

const TYPE_NAMES: &[&str] = &[
    "vertex_program",
    "fragment_program",
    "geometry_program",
    "hull_program",
    "domain_program",
    "compute_program",
];
const TYPES: [ProgramType; 6] = {
    use ProgramType::*;
    [Vertex, Fragment, Geometry, TessellationHull, TessellationDomain, Compute]
};

fn read_type(program: &mut Program, args: &mut Args<'_>) -> Step {
    program.program_type = args.named(TYPE_NAMES, &TYPES).unwrap_or(ProgramType::Fragment);
    Ok(())
}

fn write_type(program: &Program, lines: &mut Lines) {
    if let Some(index) = TYPES.iter().position(|&stage| stage == program.program_type) {
        lines.bare(TYPE_NAMES[index]);
    }
}

fn clear_option(program: &mut Program, keyword: &str) {
    program.options.0.retain(|(known, _)| *known != keyword);
}

cached!(for Languages as SmallVec<[SmolStr; 1]>, |languages| languages.0.clone(), |all| {
    Some(Self(all))
});
cached!(
    for BackEndSettings as Vec<(SmolStr, SmolStr)>,
    |settings| settings.0.iter().map(|(key, value)| ((*key).into(), value.clone())).collect(),
    |all| {
        let row = |keyword: &str| <Program as crate::Properties>::dictionary().parameter(keyword);
        let each = all.into_iter().map(|(keyword, value)| Some((row(&keyword)?.name(), value)));
        each.collect::<Option<_>>().map(Self)
    }
);
