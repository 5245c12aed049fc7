//! The options that say what to compile, and how.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, FromArgMatches};
use ogre_script::diagnostic::{self, Levels};
use ogre_script::loader::{self, Directory, ResourcesConfig};
use ogre_script::{Compiler, CompilerBuilder, Dialect, Encoding, Limits, Loader};

use crate::Failure;
use crate::progress::Progress;

#[derive(Args)]
pub struct Group {
    /// Scripts, folders, zips or resources.cfg files, which together are one resource group
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The OGRE version whose results to give: 14 or 1.10
    #[arg(long, default_value_t)]
    pub dialect: Dialect,
    /// Load only this group of a resources.cfg
    #[arg(long = "group", value_name = "NAME")]
    groups: Vec<String>,
    /// Do not report missing names that match PATTERN, in which * and ? are wildcards
    #[arg(long, value_name = "PATTERN")]
    allow_missing: Vec<String>,
    /// The number of threads [default: all cores]
    #[arg(short, long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    jobs: usize,
    #[command(flatten)]
    pub levels: LevelOptions,
    #[command(flatten)]
    pub surroundings: Surroundings,
}

/// What any scripts are compiled with.
#[derive(Args)]
pub struct Surroundings {
    /// Take imports, definitions and files from PATH too, without reporting on it
    #[arg(short = 'I', long = "include", value_name = "PATH")]
    pub includes: Vec<PathBuf>,
    /// Preset a global variable
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE", value_parser = name_and_value)]
    variables: Vec<(String, String)>,
    #[command(flatten)]
    pub reading: Reading,
}

impl Surroundings {
    pub fn builder(&self, dialect: Dialect) -> Result<CompilerBuilder, Failure> {
        let mut builder = self.reading.builder(dialect);
        for path in &self.includes {
            builder = builder.include(self.reading.open(path)?);
        }
        for (name, value) in &self.variables {
            builder = builder.variable(name, value);
        }
        Ok(builder)
    }
}

#[derive(Args)]
pub struct EncodingOption {
    /// The encoding of files without a byte-order mark, such as latin1 or gbk [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
}

impl EncodingOption {
    pub fn get(&self) -> Encoding {
        self.encoding.unwrap_or_default()
    }
}

/// How files are read.
#[derive(Args)]
pub struct Reading {
    #[command(flatten)]
    pub encoding: EncodingOption,
    /// Change a limit: file-size, memory, nesting-depth, import-depth, growth or
    /// diagnostics-per-file
    #[arg(long = "limit", value_name = "NAME=N", value_parser = limit)]
    limits: Vec<(SetLimit, usize)>,
}

type SetLimit = fn(Limits, usize) -> Limits;

impl Reading {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        for (set, value) in &self.limits {
            limits = set(limits, *value);
        }
        limits
    }

    pub fn builder(&self, dialect: Dialect) -> CompilerBuilder {
        Compiler::builder().dialect(dialect).encoding(self.encoding.get()).limits(self.limits())
    }

    pub fn open(&self, path: &Path) -> Result<Box<dyn Loader>, Failure> {
        if is_config(path) {
            return Ok(Box::new(ResourcesConfig::open_in(path, self.encoding.get())?));
        }
        Ok(loader::open(path)?)
    }
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .filter(|(name, _)| !name.is_empty())
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("expected NAME=VALUE")
}

fn limit(text: &str) -> Result<(SetLimit, usize), &'static str> {
    let (name, value) = name_and_value(text)?;
    let set: SetLimit = match name.as_str() {
        "file-size" => |limits, bytes| limits.with_file_size(bytes as u64),
        "memory" => Limits::with_memory,
        "nesting-depth" => Limits::with_nesting_depth,
        "import-depth" => Limits::with_import_depth,
        "growth" => Limits::with_growth,
        "diagnostics-per-file" => Limits::with_diagnostics_per_file,
        _ => {
            return Err(
                "the limits are file-size, memory, nesting-depth, import-depth, growth and \
                 diagnostics-per-file",
            );
        }
    };
    Ok((set, value.parse().or(Err("expected a whole number after `=`"))?))
}

#[derive(Args)]
#[group(skip)]
struct LevelFlags {
    /// Hide the diagnostics with this code, or all `warnings`
    #[arg(long, value_name = "CODE", value_parser = code)]
    allow: Vec<String>,
    /// Treat the diagnostics with this code, or all `warnings`, as errors
    #[arg(long, value_name = "CODE", value_parser = code)]
    deny: Vec<String>,
}

fn code(text: &str) -> Result<String, String> {
    if text == "warnings" || diagnostic::codes().any(|code| code == text) {
        return Ok(text.to_owned());
    }
    Err(format!("the codes are warnings, {}", diagnostic::codes().collect::<Vec<_>>().join(", ")))
}

/// `--allow` and `--deny`, of which the later on the command line holds.
pub struct LevelOptions(pub Levels);

impl FromArgMatches for LevelOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let LevelFlags { allow, deny } = LevelFlags::from_arg_matches(matches)?;
        let placed = |flag, codes: Vec<String>| {
            matches
                .indices_of(flag)
                .into_iter()
                .flatten()
                .zip(codes)
                .map(move |(place, code)| (place, flag, code))
        };
        let mut all: Vec<_> = placed("allow", allow).chain(placed("deny", deny)).collect();
        all.sort();
        let mut levels = Levels::default();
        for (_, flag, code) in all {
            levels = if flag == "allow" { levels.allow(code) } else { levels.deny(code) };
        }
        Ok(Self(levels))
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

pub fn is_config(path: &Path) -> bool {
    !path.is_dir()
        && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cfg"))
}

impl Group {
    /// Runs `work` with a compiler for the group, under a progress bar if it takes long.
    pub fn run<T>(&self, work: impl FnOnce(&Compiler) -> T) -> Result<T, Failure> {
        self.run_with(|builder| builder, work)
    }

    /// Like [`Self::run`], with the options that only one command has.
    pub fn run_with<T>(
        &self,
        configure: impl FnOnce(CompilerBuilder) -> CompilerBuilder,
        work: impl FnOnce(&Compiler) -> T,
    ) -> Result<T, Failure> {
        let builder = configure(self.surroundings.builder(self.dialect)?);
        let mut builder = builder.levels(self.levels.0.clone()).jobs(self.jobs);
        for loader in self.loaders()? {
            builder = builder.loader(loader);
        }
        for pattern in &self.allow_missing {
            builder = builder.allow_missing(pattern);
        }

        let progress = Progress::of("scripts");
        if let Some(progress) = progress.clone() {
            builder = builder.progress(move |done, total| progress.show(done, total));
        }
        let result = work(&builder.build());
        progress.into_iter().for_each(Progress::finish);
        Ok(result)
    }

    /// Scripts in one folder share a loader, so that the folder is listed once.
    fn loaders(&self) -> Result<Vec<Box<dyn Loader>>, Failure> {
        let is_script = |path: &Path| path.is_file() && loader::has_script_extension(path);
        let mut unmatched_groups: Vec<_> = self.groups.iter().collect();
        let (mut loaders, mut known_groups) = (Vec::<Box<dyn Loader>>::new(), Vec::new());
        for paths in
            self.paths.chunk_by(|a, b| a.parent() == b.parent() && is_script(a) && is_script(b))
        {
            let path = &paths[0];
            loaders.push(if is_script(path) {
                let names: Vec<&OsStr> = paths.iter().filter_map(|path| path.file_name()).collect();
                Box::new(Directory::with_only(path.parent().unwrap_or(path), names)?)
            } else if is_config(path) {
                let mut config =
                    ResourcesConfig::open_in(path, self.surroundings.reading.encoding.get())?;
                known_groups.extend(config.groups().map(String::from));
                unmatched_groups.retain(|wanted| config.groups().all(|group| group != *wanted));
                config.retain_groups(|group| {
                    self.groups.is_empty() || self.groups.iter().any(|wanted| wanted == group)
                });
                Box::new(config)
            } else {
                loader::open(path)?
            });
        }
        match unmatched_groups.first() {
            None => Ok(loaders),
            Some(_) if known_groups.is_empty() => Err(Failure::Misuse(
                "--group needs a resources.cfg with groups among the paths".to_owned(),
            )),
            Some(group) => Err(Failure::Misuse(format!(
                "there is no group `{group}`; the groups are {}",
                known_groups.join(", ")
            ))),
        }
    }
}
