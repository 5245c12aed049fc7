//! The flags that say what to compile and how, on top of a project file.

use std::path::PathBuf;

use clap::{ArgMatches, Args, FromArgMatches};

use super::Failure;
use crate::project::{ProjectError, Settings};

#[derive(Args)]
pub struct Group {
    /// Scripts, folders, zips or resources.cfg files, which together are one resource group
    /// [default: those of the project file]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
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
    surroundings: Surroundings,
}

impl Group {
    /// The paths that are named take the place of the project file's.
    pub fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = self.project_settings()?;
        settings.set("paths", &self.paths)?;
        Ok(settings)
    }

    /// The same, but with the project file's own paths.
    pub fn project_settings(&self) -> Result<Settings, Failure> {
        let mut settings = self.surroundings.settings()?;
        require_paths(&self.paths, &settings)?;
        settings.set("group", &self.groups)?;
        settings.set("allow-missing", &self.allow_missing)?;
        settings.set("jobs", &self.jobs)?;
        self.levels.apply(&mut settings)?;
        Ok(settings)
    }
}

pub fn require_paths(named: &[PathBuf], settings: &Settings) -> Result<(), Failure> {
    if named.is_empty() && settings.file.is_none() {
        let advice = "name a <PATH>, or make a project file with `ogre-script init`";
        return Err(Failure::Misuse(advice.to_owned()));
    }
    Ok(())
}

/// What any scripts are compiled with.
#[derive(Args)]
pub struct Surroundings {
    /// Take imports, definitions and files from PATH too, without reporting on it
    #[arg(short = 'I', long = "include", value_name = "PATH")]
    includes: Vec<PathBuf>,
    /// Preset a global variable
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE")]
    variables: Vec<String>,
    /// Keep the objects of these classes as written, since a plug-in registers them
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    classes: Vec<String>,
    #[command(flatten)]
    reading: Reading,
}

impl Surroundings {
    pub fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = self.reading.settings()?;
        settings.set("include", &self.includes)?;
        settings.set("define", &self.variables)?;
        settings.set("classes", &self.classes)?;
        Ok(settings)
    }
}

/// How files are read.
#[derive(Args)]
pub struct Reading {
    /// The OGRE version whose results to give: 14, 1.10 or next [default: 14]
    #[arg(long)]
    dialect: Option<String>,
    #[command(flatten)]
    encoding: EncodingOption,
    /// Change a limit: file-size, memory, nesting-depth, import-depth, growth or
    /// diagnostics-per-file
    #[arg(long = "limit", value_name = "NAME=N")]
    limits: Vec<String>,
    /// The project file [default: the nearest ogre-script.toml, from the working folder upwards]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no project file
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl Reading {
    pub fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = match &self.config {
            Some(path) => Settings::read(path)?,
            None if self.no_config => Settings::default(),
            None => Settings::find("")?.unwrap_or_default(),
        };
        settings.jobs.get_or_insert(0);
        settings.set("dialect", &self.dialect)?;
        settings.set("limit", &self.limits)?;
        self.encoding.apply(&mut settings)?;
        Ok(settings)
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

/// `--allow` and `--deny` with their places on the command line, since the later holds.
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
        all.sort();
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
