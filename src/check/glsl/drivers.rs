//! Finds GLSL that glslang accepts but a driver may reject. In some cases, the cause is code that
//! GL3Plus adds to the shader.

use foldhash::HashMap;

use super::findings::Fault;
use super::{GlslProgram, Variant};
use crate::base::diagnostic::code;
use crate::compiler::model::ProgramType;
use crate::formats::shader::{Interface, words};

/// The latest version of GLSL that Mesa's software driver supports.
const LAST_COMMON_VERSION: u32 = 450;

/// The number of samplers that desktop drivers allow in one stage.
const MAX_SAMPLERS: usize = 32;

/// The word in the shader to point at, the message and the help.
type PortabilityIssue = (&'static str, &'static str, &'static str);

/// A cache that holds, for each variant, the fault in its text and the number of samplers that it
/// reads, if that number is too high.
#[derive(Default)]
pub(super) struct PortabilityCache(HashMap<Variant, (Option<Fault>, Option<usize>)>);

impl PortabilityCache {
    pub(super) fn fault(&mut self, subject: &GlslProgram<'_>) -> Option<Fault> {
        let find = || (fault_in_text(subject), excess_of_samplers(&subject.shader.interface));
        let (fault, samplers) = self.0.entry(subject.variant()).or_insert_with(find).clone();
        fault.or_else(|| too_many_samplers(subject, samplers?))
    }
}

fn fault_in_text(subject: &GlslProgram<'_>) -> Option<Fault> {
    let shader = &subject.shader;
    let text = shader.text.as_deref()?;
    let (span, message, help) =
        match (late_extension(text), unsupported_lod_function(subject, text)) {
            (_, Some(function)) => (
                shader.place_of(function),
                "before GLSL 130, a strict driver allows this function only in a vertex shader",
                "add `#extension GL_ARB_shader_texture_lod : require`, or use `#version 130`",
            ),
            (Some(line), _) => (
                shader.place(line, "extension"),
                "a strict driver rejects an `#extension` that comes after other code",
                "move it up, to just below `#version`",
            ),
            (None, None) => {
                let issue_on_gl3plus =
                    || issue_on_gl3plus(subject, text).filter(|_| subject.is_on_gl3plus);
                let (word, message, help) =
                    issue_on_any_system(subject).or_else(issue_on_gl3plus)?;
                (shader.place_of(word), message, help)
            }
        };
    Some(Fault { code: code::UNPORTABLE_SHADER, span, message: message.into(), help: Some(help) })
}

/// Returns the one-based line number of the first `#extension` that comes after other code.
fn late_extension(text: &str) -> Option<usize> {
    let mut lines = text.lines().zip(1..).skip_while(|(line, _)| line.starts_with('#'));
    let is_extension =
        |line: &str| line.starts_with('#') && words(line).next() == Some("extension");
    lines.find(|(line, _)| is_extension(line)).map(|(_, number)| number)
}

/// Returns the first function such as `texture2DLod` that a fragment shader uses without the
/// extension that it needs.
fn unsupported_lod_function<'t>(subject: &GlslProgram<'_>, text: &'t str) -> Option<&'t str> {
    const FUNCTIONS: [&str; 6] = [
        "texture1DLod",
        "texture2DLod",
        "texture2DProjLod",
        "texture3DLod",
        "textureCubeLod",
        "shadow2DLod",
    ];
    let lacks_them = subject.program.definition.program_type == ProgramType::Fragment
        && (110..130).contains(&subject.shader.version)
        && !["_shader_texture_lod", "_gpu_shader4"].iter().any(|name| text.contains(name));
    lacks_them.then(|| words(text).find(|word| FUNCTIONS.contains(word)))?
}

fn issue_on_any_system(subject: &GlslProgram<'_>) -> Option<PortabilityIssue> {
    let help = "use `#version 450`, unless the shader needs a later version";
    let objection = ("version", "not every driver supports this version of GLSL", help);
    (subject.shader.version > LAST_COMMON_VERSION).then_some(objection)
}

fn excess_of_samplers(interface: &Interface) -> Option<usize> {
    let interface = Some(interface).filter(|all| all.variables.len() > MAX_SAMPLERS)?;
    let used = Interface::names_in_use(&[interface]);
    let read = interface
        .variables
        .iter()
        .filter(|variable| variable.is_sampler() && used.contains(&*variable.name));
    Some(read.count()).filter(|&count| count > MAX_SAMPLERS)
}

/// Returns the fault for reading too many samplers. It points at the program and not at the shader,
/// because the program's macros decide how many samplers are read.
fn too_many_samplers(subject: &GlslProgram<'_>, count: usize) -> Option<Fault> {
    Some(Fault {
        code: code::UNPORTABLE_SHADER,
        span: subject.program.definition.span()?.clone(),
        message: format!("this program reads {count} samplers, and few drivers allow so many"),
        help: Some(
            "use an array texture or more passes; OpenGL guarantees 16 samplers, and most drivers \
             allow 32",
        ),
    })
}

fn issue_on_gl3plus(subject: &GlslProgram<'_>, text: &str) -> Option<PortabilityIssue> {
    use ProgramType::{Geometry, TessellationDomain, TessellationHull, Vertex};
    let (shader, stage) = (&subject.shader, subject.program.definition.program_type);
    // OGRE looks for exactly these strings.
    let gets_outputs = text.contains("void main")
        && !text.contains("vec4 gl_Position")
        && matches!(stage, Vertex | Geometry | TessellationHull | TessellationDomain);
    let redeclared =
        ["gl_PerVertex", "float gl_ClipDistance"].into_iter().find(|name| text.contains(name));
    let mut parts = subject.stage.iter().flatten().filter_map(|part| part.text.as_deref());
    let sets_position = subject.stage.is_none() || parts.any(|text| text.contains("gl_Position"));
    Some(match (shader.version, shader.profile.as_str(), redeclared) {
        (_, "compatibility", _) => (
            "compatibility",
            "GL3Plus uses a core context, in which a strict driver rejects this profile",
            "remove `compatibility`, and any code that needs that profile",
        ),
        _ if !gets_outputs => return None,
        (130 | 140, ..) if stage == Vertex => (
            "version",
            "GL3Plus adds `out vec4 gl_Position;` to a vertex shader of this version, and a strict \
             driver rejects that",
            "use `#version 150` or a later one",
        ),
        (300 | 310, ..) => (
            "version",
            "GL3Plus adds a `gl_PerVertex` block to this shader, but this GLSL version does not \
             support such blocks",
            "use `#version 330`",
        ),
        (150.., _, Some(declaration)) => (
            declaration.trim_start_matches("float "),
            "GL3Plus declares this too, and a strict driver rejects the second declaration",
            "declare `gl_PerVertex` with the exact text `vec4 gl_Position`, so that OGRE does not \
             add its own declaration",
        ),
        (..130, ..) if stage == Vertex && !sets_position => (
            "main",
            "a strict driver does not link a vertex shader that never sets `gl_Position`",
            "set it, or use `#version 150` or a later one",
        ),
        _ => return None,
    })
}
