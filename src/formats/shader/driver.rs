//! Compiles preprocessed GLSL with glslang, which stands in for the driver.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use glslang::error::GlslangError;
use glslang::{
    Compiler, CompilerOptions, GlslProfile, Shader, ShaderInput, ShaderMessage, ShaderSource,
    ShaderStage, SourceLanguage, Target,
};
use rayon::prelude::*;

use super::{adapting, bounds};
use crate::compiler::model::ProgramType;

/// Enough for a debug build at the deepest tree that [`bounds`] lets through.
const STACK: usize = 128 << 20;

/// A shader that fails is tried again in this version, or in its own if that is later. glslang
/// takes up to three times as long to set up the later ones.
const WIDE: u32 = 420;
const LATEST: u32 = 460;

/// Past so many bytes of shaders, the verdicts are forgotten.
const MOST_BYTES_KEPT: usize = 64 << 20;

/// An editor checks after each change, and a fix after each round, while few shaders differ.
static VERDICTS: LazyLock<Mutex<HashMap<Stage, Verdict>>> = LazyLock::new(Mutex::default);

/// The shaders that are linked as one stage. The program's own comes first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Stage {
    pub(crate) program_type: ProgramType,
    pub(crate) texts: Vec<Arc<str>>,
    /// Whether they are all there, and one has `main`.
    pub(crate) is_linked: bool,
}

#[derive(Clone)]
pub(crate) enum Verdict {
    Sound,
    /// One of the stage's shaders does not compile.
    Refused {
        shader: usize,
        fault: Fault,
    },
    /// The shaders compile, but not into one stage.
    Unlinked(String),
    /// A phrase for why it was not tried.
    Untried(String),
}

#[derive(Clone)]
pub(crate) struct Fault {
    /// Counted from 1 in the preprocessed text.
    pub(crate) line: usize,
    /// What the compiler was reading, which can be nothing.
    pub(crate) word: String,
    pub(crate) reason: String,
    pub(crate) cause: Cause,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Cause {
    /// No driver takes it.
    Mistake,
    /// It would compile in another version or profile, and some drivers allow it in this one.
    Version,
    /// It uses this extension, which glslang lacks.
    Extension(String),
}

/// The verdict on each stage. Each distinct one is compiled once, and 0 threads means all.
pub(crate) fn judge(stages: &[Stage], threads: usize) -> Vec<Verdict> {
    let known = || VERDICTS.lock().unwrap_or_else(PoisonError::into_inner);
    let mut verdicts = HashMap::default();
    let mut new = Vec::new();
    for stage in HashSet::from_iter(stages) {
        match known().get(stage) {
            Some(verdict) => _ = verdicts.insert(stage, verdict.clone()),
            None => new.push(stage),
        }
    }
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build();
    if let Some(Ok(pool)) = (!new.is_empty()).then(pool) {
        let judged: Vec<_> = pool.install(|| new.par_iter().map(|it| it.judge()).collect());
        let mut known = known();
        known.extend(new.iter().map(|&stage| stage.clone()).zip(judged.iter().cloned()));
        if known.keys().flat_map(|key| &key.texts).map(|it| it.len()).sum::<usize>()
            > MOST_BYTES_KEPT
        {
            known.clear();
        }
        verdicts.extend(new.into_iter().zip(judged));
    }
    let untried = || Verdict::Untried("no thread could be started for it".to_owned());
    stages.iter().map(|stage| verdicts.get(stage).cloned().unwrap_or_else(untried)).collect()
}

impl Stage {
    fn judge(&self) -> Verdict {
        if let Some(excess) = bounds::excess(&self.texts.concat()) {
            return Verdict::Untried(excess);
        }
        // With MinGW, glslang is built without locks of its own.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = cfg!(all(windows, target_env = "gnu")).then(|| TURN.lock());
        let Some(compiler) = Compiler::acquire() else {
            return Verdict::Untried("glslang could not be started".to_owned());
        };
        let mut shaders = Vec::new();
        for (shader, text) in self.texts.iter().enumerate() {
            match self.compile(compiler, text) {
                Ok(compiled) => shaders.push(compiled),
                Err(log) => {
                    return Verdict::Refused { shader, fault: self.fault(compiler, text, &log) };
                }
            }
        }
        if !self.is_linked {
            return Verdict::Sound;
        }
        let mut program = compiler.create_program();
        shaders.iter().for_each(|shader| program.add_shader(shader));
        match program.link() {
            Ok(()) => Verdict::Sound,
            Err(error) => link_fault(&log_of(error)).map_or(Verdict::Sound, Verdict::Unlinked),
        }
    }

    /// The error is glslang's log.
    fn compile<'a>(&self, compiler: &'a Compiler, text: &str) -> Result<Shader<'a>, String> {
        let options = CompilerOptions {
            source_language: SourceLanguage::GLSL,
            target: Target::None(None),
            // Its own default is GLSL ES.
            version_profile: adapting::version_line(text)
                .is_none()
                .then_some((110, GlslProfile::None)),
            messages: ShaderMessage::RELAXED_ERRORS,
        };
        let source = ShaderSource::from(adapting::text(text));
        let defines = None::<&[(&str, Option<&str>)]>;
        let input = ShaderInput::new(&source, self.stage(), &options, defines, None);
        let mut shader = Shader::new(compiler, input.map_err(log_of)?);
        shader.preamble(&adapting::preamble(text));
        shader.parse().map_err(log_of)
    }

    fn stage(&self) -> ShaderStage {
        match self.program_type {
            ProgramType::Vertex => ShaderStage::Vertex,
            ProgramType::Fragment => ShaderStage::Fragment,
            ProgramType::Geometry => ShaderStage::Geometry,
            ProgramType::TessellationHull => ShaderStage::TesselationControl,
            ProgramType::TessellationDomain => ShaderStage::TesselationEvaluation,
            ProgramType::Compute => ShaderStage::Compute,
            ProgramType::Mesh => ShaderStage::Mesh,
            ProgramType::Task => ShaderStage::Task,
        }
    }

    fn fault(&self, compiler: &Compiler, text: &str, log: &str) -> Fault {
        let (line, word, reason) = first_error(log);
        let unknown = log.lines().find_map(|line| line.split_once("extension not supported: "));
        let is_foreign = |it: &char| !it.is_ascii_graphic() && !it.is_ascii_whitespace();
        let mut at_fault = text.lines().nth(line.saturating_sub(1)).unwrap_or_default().chars();
        if let Some(character) = at_fault.find(is_foreign) {
            let name = character.escape_unicode();
            let reason = format!("this line has the character `{name}`, which GLSL lacks");
            return Fault { line, word: String::new(), reason, cause: Cause::Mistake };
        }
        let version = adapting::version(text).0.clamp(WIDE, LATEST);
        let widest = adapting::with_version(text, &format!("{version} compatibility"));
        let cause = match unknown {
            Some((_, name)) => Cause::Extension(name.trim().to_owned()),
            None if self.compile(compiler, &widest).is_ok() => Cause::Version,
            None if ["extension", "version", "profile"].iter().any(|it| reason.contains(it)) => {
                Cause::Version
            }
            None => Cause::Mistake,
        };
        Fault { line, word, reason, cause }
    }
}

fn log_of(error: GlslangError) -> String {
    match error {
        GlslangError::ParseError(it)
        | GlslangError::PreprocessError(it)
        | GlslangError::LinkError(it) => it.log,
        other => format!("ERROR: {other}"),
    }
}

/// The line, the word and the reason in an entry such as `ERROR: 0:3: 'x' : undeclared identifier`.
/// Later entries often follow from the first.
fn first_error(log: &str) -> (usize, String, String) {
    let entry = log.lines().find_map(|line| line.strip_prefix("ERROR: ")).unwrap_or(log);
    let placed = entry.strip_prefix("0:").and_then(|rest| rest.split_once(": "));
    let (line, entry) = placed.map_or((1, entry), |(line, rest)| (line.parse().unwrap_or(1), rest));
    let quoted = entry.strip_prefix('\'').and_then(|rest| rest.split_once("' : "));
    let (word, reason) = quoted.unwrap_or(("", entry));
    (line, word.to_owned(), Vec::from_iter(reason.split_whitespace()).join(" "))
}

/// The crate links by Vulkan's rules, so only the faults that GL has too are taken from the log.
fn link_fault(log: &str) -> Option<String> {
    const SHARED_WITH_GL: [&str; 4] = [
        "No function definition",
        "Multiple function bodies",
        "Types must match",
        "Recursion detected",
    ];
    let mut lines =
        log.lines().skip_while(|line| !SHARED_WITH_GL.iter().any(|kind| line.contains(kind)));
    let (entry, detail) = (lines.next()?, lines.next().unwrap_or_default());
    let reason = entry.split_once("stage: ").map_or(entry, |(_, reason)| reason);
    let words = reason.split_whitespace().chain(detail.split_whitespace());
    // A function's name is followed by its parameters, in glslang's own code for types.
    let words = words.filter_map(|word| word.split('(').next()).filter(|word| !word.is_empty());
    Some(Vec::from_iter(words).join(" "))
}
