//! The flags that say what to compile and how. They override the project file.

use std::path::PathBuf;

use clap::{ArgMatches, Args, FromArgMatches};

use super::{Failure, progress, report, wildcards};
use crate::base::sorting::IndirectSort;
use crate::project::{Config, Project, ProjectError, Settings};

#[derive(Args)]
pub struct Group {
    /// The scripts, folders, zips or resources.cfg files to work on. The rest of the project is
    /// still loaded [default: the whole project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Load only this group of a resources.cfg
    #[arg(long = "group", value_name = "NAME")]
    groups: Vec<String>,
    /// Do not report missing names that match PATTERN, in which * and ? are wildcards
    #[arg(long, value_name = "PATTERN")]
    allow_missing: Vec<String>,
    /// The number of threads [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<String>,
    #[command(flatten)]
    levels: LevelOptions,
    #[command(flatten)]
    context: ContextOptions,
}

impl Group {
    /// Returns the settings of the single project that the PATHs are in.
    pub fn settings(&self) -> Result<Settings, Failure> {
        let paths = wildcards::expand(&self.paths)?;
        self.apply(Settings::for_paths(&paths, &self.context.read_options.file.config())?)
    }

    /// Returns the settings of each project that the PATHs are in. There are several only if the
    /// PATHs have different project files.
    pub fn all_settings(&self) -> Result<Vec<Settings>, Failure> {
        let paths = wildcards::expand(&self.paths)?;
        let all = Settings::for_each_project(&paths, &self.context.read_options.file.config())?;
        match all.iter().filter(|settings| settings.file.is_some()).count() {
            0 | 1 => Ok(vec![self.settings()?]),
            _ => all.into_iter().map(|settings| self.apply(settings)).collect(),
        }
    }

    pub fn open(&self) -> Result<Project, Failure> {
        open(self.settings()?)
    }

    fn apply(&self, mut settings: Settings) -> Result<Settings, Failure> {
        self.context.apply(&mut settings)?;
        settings.set("group", &self.groups)?;
        settings.set("allow-missing", &self.allow_missing)?;
        settings.set("jobs", &self.jobs)?;
        self.levels.apply(&mut settings)?;
        Ok(settings)
    }
}

/// Opens a project, and prints any notes about how it was opened.
pub fn open(settings: Settings) -> Result<Project, Failure> {
    if settings.selected.is_empty() && settings.own_paths().is_empty() {
        let advice = "name a <PATH>, or create a project file with `ogre-script init`";
        return Err(Failure::Misuse(advice.to_owned()));
    }
    let mut project = Project::open(settings)?;
    project.settings.notes.iter().for_each(|note| report::note(&format!("note: {note}")));
    project.compiler.options.progress = progress::of_scripts();
    Ok(project)
}

/// The flags that supply the context in which scripts are compiled.
#[derive(Args)]
pub struct ContextOptions {
    /// Also take imports, definitions and files from PATH, but do not report its problems
    #[arg(short = 'I', long = "include", value_name = "PATH")]
    includes: Vec<PathBuf>,
    /// Set a global variable, overriding any top-level `set` of it in the scripts
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE")]
    variables: Vec<String>,
    /// The classes, emitter types and affector types that your plug-ins register. Their blocks are
    /// kept as written
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    classes: Vec<String>,
    #[command(flatten)]
    pub read_options: ReadOptions,
}

impl ContextOptions {
    pub fn apply(&self, settings: &mut Settings) -> Result<(), ProjectError> {
        self.read_options.apply(settings)?;
        settings.set("include", &self.includes)?;
        settings.set("define", &self.variables)?;
        settings.set("classes", &self.classes)
    }
}

/// The flags that say how files are read.
#[derive(Args)]
pub struct ReadOptions {
    /// The OGRE version that the scripts are for: 14, 1.10 or next [default: 14, or 1.10 for Gazebo
    /// models]
    #[arg(long)]
    dialect: Option<String>,
    #[command(flatten)]
    encoding: EncodingOption,
    /// Change a limit: file-size, memory, nesting-depth, import-depth, growth or
    /// diagnostics-per-file
    #[arg(long = "limit", value_name = "NAME=N")]
    limits: Vec<String>,
    #[command(flatten)]
    pub file: ProjectFile,
}

impl ReadOptions {
    pub fn apply(&self, settings: &mut Settings) -> Result<(), ProjectError> {
        settings.jobs.get_or_insert(0);
        settings.set("dialect", &self.dialect)?;
        settings.set("limit", &self.limits)?;
        self.encoding.apply(settings)
    }
}

#[derive(Args)]
pub struct ProjectFile {
    /// The project file [default: the nearest ogre-script.toml at or above each PATH]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Ignore the project file
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl ProjectFile {
    pub fn config(&self) -> Config {
        let otherwise = if self.no_config { Config::None } else { Config::Nearest };
        self.config.clone().map_or(otherwise, Config::File)
    }
}

#[derive(Args)]
pub struct EncodingOption {
    /// The encoding of files without a byte-order mark, such as latin1 or gbk [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
}

impl EncodingOption {
    pub fn apply(&self, settings: &mut Settings) -> Result<(), ProjectError> {
        settings.set("encoding", &self.encoding)
    }
}

#[derive(Args)]
#[group(skip)]
struct LevelFlags {
    /// Hide the diagnostics with this code, or all `warnings`
    #[arg(long, value_name = "CODE")]
    allow: Vec<String>,
    /// Treat the diagnostics with this code, or all `warnings`, as errors
    #[arg(long, value_name = "CODE")]
    deny: Vec<String>,
}

/// The `--allow` and `--deny` flags, with their positions on the command line, because the later
/// flag wins.
pub struct LevelOptions(Vec<(usize, &'static str, String)>);

impl LevelOptions {
    pub fn apply(&self, settings: &mut Settings) -> Result<(), ProjectError> {
        self.0.iter().try_for_each(|(_, flag, code)| settings.set(flag, [code]))
    }
}

impl FromArgMatches for LevelOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let LevelFlags { allow, deny } = LevelFlags::from_arg_matches(matches)?;
        let placed = |flag, codes: Vec<String>| {
            let places = matches.indices_of(flag).into_iter().flatten();
            places.zip(codes).map(move |(place, code)| (place, flag, code))
        };
        let mut all: Vec<_> = placed("allow", allow).chain(placed("deny", deny)).collect();
        all.indirect_sort();
        Ok(Self(all))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl Args for LevelOptions {
    fn augment_args(command: clap::Command) -> clap::Command {
        LevelFlags::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        LevelFlags::augment_args_for_update(command)
    }
}
