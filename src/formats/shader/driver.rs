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

/// The stack size of each thread. It is enough for a debug build to compile the deepest tree that
/// [`bounds`] allows.
const STACK_SIZE: usize = 128 << 20;

/// A shader that fails is tried again in this version, or in its own if that is later. We avoid the
/// later versions because glslang takes up to three times as long to set them up.
const RETRY_VERSION: u32 = 420;
const LATEST_VERSION: u32 = 460;

/// The cache of verdicts is cleared when its shaders exceed this many bytes.
const MAX_CACHE_SIZE: usize = 64 << 20;

/// The cache of verdicts. An editor checks again after each change, and a fix after each round, but
/// few shaders differ between those checks.
static VERDICTS: LazyLock<Mutex<HashMap<Stage, Verdict>>> = LazyLock::new(Mutex::default);

/// The shaders that are linked as one stage. The program's own comes first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Stage {
    pub(crate) program_type: ProgramType,
    pub(crate) texts: Vec<Arc<str>>,
    /// Whether to link the shaders, which requires that all are present and that one has `main`.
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
    /// The shaders compile, but cannot be linked into one stage.
    Unlinked(String),
    /// The stage was not compiled, for the reason given.
    Untried(String),
}

#[derive(Clone)]
pub(crate) struct Fault {
    /// The line in the preprocessed text, counted from 1.
    pub(crate) line: usize,
    /// The token that the compiler was reading, which may be empty.
    pub(crate) word: String,
    pub(crate) reason: String,
    pub(crate) cause: Cause,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Cause {
    /// No driver accepts the shader.
    Mistake,
    /// The shader would compile in another version or profile, and some drivers accept it in this
    /// one.
    Version,
    /// The shader uses this extension, which glslang does not support.
    Extension(String),
}

/// Returns the verdict on each stage, compiling equal stages only once. If `threads` is 0, all
/// cores are used.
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
    let pool =
        || rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build();
    if let Some(Ok(pool)) = (!new.is_empty()).then(pool) {
        let judged: Vec<_> = pool.install(|| new.par_iter().map(|stage| stage.judge()).collect());
        let mut known = known();
        known.extend(new.iter().map(|&stage| stage.clone()).zip(judged.iter().cloned()));
        if known.keys().flat_map(|key| &key.texts).map(|text| text.len()).sum::<usize>()
            > MAX_CACHE_SIZE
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
        if let Some(excess) = bounds::exceeded_limit(&self.texts.concat()) {
            return Verdict::Untried(excess);
        }
        // With MinGW, glslang is built without locks of its own.
        static GLSLANG_LOCK: Mutex<()> = Mutex::new(());
        let _guard = cfg!(all(windows, target_env = "gnu")).then(|| GLSLANG_LOCK.lock());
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

    /// Compiles one shader. On failure, returns glslang's log.
    fn compile<'a>(&self, compiler: &'a Compiler, text: &str) -> Result<Shader<'a>, String> {
        let options = CompilerOptions {
            source_language: SourceLanguage::GLSL,
            target: Target::None(None),
            // glslang's own default is GLSL ES.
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
        let is_foreign = |c: &char| !c.is_ascii_graphic() && !c.is_ascii_whitespace();
        let mut at_fault = text.lines().nth(line.saturating_sub(1)).unwrap_or_default().chars();
        if let Some(character) = at_fault.find(is_foreign) {
            let name = character.escape_unicode();
            let reason = format!("this line has the character `{name}`, which GLSL does not allow");
            return Fault { line, word: String::new(), reason, cause: Cause::Mistake };
        }
        let version = adapting::version(text).0.clamp(RETRY_VERSION, LATEST_VERSION);
        let widest = adapting::with_version(text, &format!("{version} compatibility"));
        let cause = match unknown {
            Some((_, name)) => Cause::Extension(name.trim().to_owned()),
            None if self.compile(compiler, &widest).is_ok() => Cause::Version,
            None if ["extension", "version", "profile"]
                .iter()
                .any(|term| reason.contains(term)) =>
            {
                Cause::Version
            }
            None => Cause::Mistake,
        };
        Fault { line, word, reason, cause }
    }
}

fn log_of(error: GlslangError) -> String {
    match error {
        GlslangError::ParseError(details)
        | GlslangError::PreprocessError(details)
        | GlslangError::LinkError(details) => details.log,
        other => format!("ERROR: {other}"),
    }
}

/// Parses the line, the token and the reason from the log's first error, such as
/// `ERROR: 0:3: 'x' : undeclared identifier`. Later errors are often consequences of the first.
fn first_error(log: &str) -> (usize, String, String) {
    let entry = log.lines().find_map(|line| line.strip_prefix("ERROR: ")).unwrap_or(log);
    let placed = entry.strip_prefix("0:").and_then(|rest| rest.split_once(": "));
    let (line, entry) = placed.map_or((1, entry), |(line, rest)| (line.parse().unwrap_or(1), rest));
    let quoted = entry.strip_prefix('\'').and_then(|rest| rest.split_once("' : "));
    let (word, reason) = quoted.unwrap_or(("", entry));
    (line, word.to_owned(), Vec::from_iter(reason.split_whitespace()).join(" "))
}

/// Returns the first link error in the log that OpenGL would also report. The `glslang` crate links
/// by Vulkan's rules, so the other errors do not apply.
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
    // A function's name is followed by its parameter types in glslang's own encoding, which we
    // remove.
    let words = words.filter_map(|word| word.split('(').next()).filter(|word| !word.is_empty());
    Some(Vec::from_iter(words).join(" "))
}
