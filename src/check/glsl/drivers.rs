//! GLSL that glslang takes and a driver may not, also because of what GL3Plus adds to it.

use foldhash::HashMap;

use super::findings::Fault;
use super::{Subject, Variant};
use crate::base::diagnostic::code;
use crate::compiler::model::ProgramType;
use crate::formats::shader::{Interface, words};

/// The last version that Mesa's software driver has.
const LAST_COMMON_VERSION: u32 = 450;

/// How many samplers the drivers of desktop GPUs give one stage.
const MOST_SAMPLERS: usize = 32;

/// The word that shows the fault, a message and the help.
type Objection = (&'static str, &'static str, &'static str);

/// The fault in the text of each variant, and how many samplers it reads if that is too many.
#[derive(Default)]
pub(super) struct Objections(HashMap<Variant, (Option<Fault>, Option<usize>)>);

impl Objections {
    pub(super) fn fault(&mut self, subject: &Subject<'_>) -> Option<Fault> {
        let find = || (in_text(subject), excess_of_samplers(&subject.shader.interface));
        let (fault, samplers) = self.0.entry(subject.variant()).or_insert_with(find).clone();
        fault.or_else(|| too_many_samplers(subject, samplers?))
    }
}

fn in_text(subject: &Subject<'_>) -> Option<Fault> {
    let shader = &subject.shader;
    let text = shader.text.as_deref()?;
    let (span, message, help) = match (late_extension(text), lookup_by_level(subject, text)) {
        (_, Some(function)) => (
            shader.place_of(function),
            "before GLSL 130, a strict driver has this function only in a vertex shader",
            "add `#extension GL_ARB_shader_texture_lod : require`, or use `#version 130`",
        ),
        (Some(line), _) => (
            shader.place(line, "extension"),
            "a strict driver refuses an `#extension` that comes after other code",
            "move it up, to just below `#version`",
        ),
        (None, None) => {
            let on_gl3plus = || on_gl3plus(subject, text).filter(|_| subject.is_on_gl3plus);
            let (word, message, help) = on_any(subject).or_else(on_gl3plus)?;
            (shader.place_of(word), message, help)
        }
    };
    Some(Fault { code: code::UNPORTABLE_SHADER, span, message: message.into(), help: Some(help) })
}

/// The line, counted from 1, of the first `#extension` that comes after other code.
fn late_extension(text: &str) -> Option<usize> {
    let mut lines = text.lines().zip(1..).skip_while(|(line, _)| line.starts_with('#'));
    let is_extension =
        |line: &str| line.starts_with('#') && words(line).next() == Some("extension");
    lines.find(|(line, _)| is_extension(line)).map(|(_, number)| number)
}

/// A function such as `texture2DLod`, in a fragment shader that has no extension for it.
fn lookup_by_level<'t>(subject: &Subject<'_>, text: &'t str) -> Option<&'t str> {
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

fn on_any(subject: &Subject<'_>) -> Option<Objection> {
    let help = "use `#version 450`, unless the shader needs more";
    let objection = ("version", "not every driver has this version of GLSL", help);
    (subject.shader.version > LAST_COMMON_VERSION).then_some(objection)
}

fn excess_of_samplers(interface: &Interface) -> Option<usize> {
    let interface = Some(interface).filter(|all| all.variables.len() > MOST_SAMPLERS)?;
    let used = Interface::names_in_use(&[interface]);
    let read = interface
        .variables
        .iter()
        .filter(|variable| variable.is_sampler() && used.contains(&*variable.name));
    Some(read.count()).filter(|&count| count > MOST_SAMPLERS)
}

/// This is reported at the program, since its defines decide how many samplers are read.
fn too_many_samplers(subject: &Subject<'_>, count: usize) -> Option<Fault> {
    Some(Fault {
        code: code::UNPORTABLE_SHADER,
        span: subject.program.definition.span()?.clone(),
        message: format!("this program reads {count} samplers, and few drivers allow so many"),
        help: Some("use an array texture, or more passes; GL promises 16, and 32 are usual"),
    })
}

fn on_gl3plus(subject: &Subject<'_>, text: &str) -> Option<Objection> {
    use ProgramType::{Geometry, TessellationDomain, TessellationHull, Vertex};
    let (shader, stage) = (&subject.shader, subject.program.definition.program_type);
    // OGRE looks for exactly these strings.
    let gets_outputs = text.contains("void main")
        && !text.contains("vec4 gl_Position")
        && matches!(stage, Vertex | Geometry | TessellationHull | TessellationDomain);
    let redeclared =
        ["gl_PerVertex", "float gl_ClipDistance"].into_iter().find(|it| text.contains(it));
    let mut parts = subject.stage.iter().flatten().filter_map(|part| part.text.as_deref());
    let sets_position = subject.stage.is_none() || parts.any(|text| text.contains("gl_Position"));
    Some(match (shader.version, shader.profile.as_str(), redeclared) {
        (_, "compatibility", _) => (
            "compatibility",
            "GL3Plus asks for a core context, in which a strict driver refuses this profile",
            "remove the word, and what only that profile has",
        ),
        _ if !gets_outputs => return None,
        (130 | 140, ..) if stage == Vertex => (
            "version",
            "GL3Plus adds `out vec4 gl_Position;` to a vertex shader of this version, and a strict \
             driver refuses that",
            "use `#version 150` or a later one",
        ),
        (300 | 310, ..) => (
            "version",
            "GL3Plus adds a block `gl_PerVertex` to this shader, and this version has no blocks",
            "use `#version 330`",
        ),
        (150.., _, Some(declaration)) => (
            declaration.trim_start_matches("float "),
            "GL3Plus declares this too, and a strict driver refuses the second declaration",
            "declare `gl_PerVertex` with the very words `vec4 gl_Position`, so that OGRE adds none",
        ),
        (..130, ..) if stage == Vertex && !sets_position => (
            "main",
            "a strict driver does not link a vertex shader that never sets `gl_Position`",
            "set it, or use `#version 150` or a later one",
        ),
        _ => return None,
    })
}
