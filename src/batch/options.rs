//! A batch's options. They are stored in `state/options.json`, so that a later run may leave them out.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};

use super::folder::{self, BatchFolder, EXPORT, FORMAT_VERSION};
use super::plan::{BatchPlan, Part};
use crate::lms::{FillOptions, offset_in, parse_time, zone_in, zone_named};
use crate::process::SandboxOptions;
use crate::spec::Spec;

const FILE: &str = "options.json";

/// The options that describe the class, and that a batch remembers.
#[derive(Debug, Clone, Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct ClassOptions {
    /// The spec's TOML file, or the name of a built-in spec
    #[arg(long)]
    spec: Option<PathBuf>,
    /// The LMS's download, zipped or unpacked, or a folder with a folder or file for each student
    input: Option<PathBuf>,
    /// A further download, such as the late submissions
    #[arg(long, value_name = "INPUT")]
    add: Vec<PathBuf>,
    /// Grade only part I of N, to be joined by `grade merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Part>,
    /// The due time, as 2026-03-01T17:00 or 2026-03-01T17:00[America/Chicago]
    #[arg(long, value_name = "TIME", help_heading = "Lateness")]
    due: Option<String>,
    /// The zone of times that carry none, the download's included [default: that of --due, or the machine's]
    #[arg(long, value_name = "ZONE", help_heading = "Lateness")]
    timezone: Option<String>,
    /// A CSV of extensions and submission times: `id`, and `due`, `extra_hours`, `extra_days` or `submitted`
    #[arg(long, value_name = "FILE", help_heading = "Lateness")]
    extensions: Option<PathBuf>,
    /// The LMS's gradebook export or Moodle's grading worksheet, to be filled in
    #[arg(long, value_name = "FILE", help_heading = "Gradebook")]
    gradebook: Option<PathBuf>,
    /// A CSV with `group` and each member's `id` or `name`; a member's submission counts for all
    #[arg(long, value_name = "FILE", help_heading = "Gradebook")]
    groups: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Gradebook")]
    fill: FillOptions,
}

/// The options that hold for one run.
#[derive(Debug, Default, clap::Args)]
pub struct RunOptions {
    /// The folder for the results. A run on it again keeps the options, and grades only what changed
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Drop an option that the batch remembers
    #[arg(long, value_name = "OPTION", value_delimiter = ',')]
    forget: Vec<Remembered>,
    /// How many students to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
    /// Build and run every submission afresh
    #[arg(long)]
    pub no_cache: bool,
    /// Grade the class even if the spec's model solution loses points or cannot be run
    #[arg(long)]
    pub no_solution_check: bool,
    #[command(flatten)]
    pub sandbox: SandboxOptions,
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, ValueEnum)]
enum Remembered {
    Add,
    Shard,
    Due,
    Timezone,
    Extensions,
    Gradebook,
    Groups,
    Column,
    Header,
    ScoresSoFar,
    Overwrite,
    ZeroMissing,
    Scale,
    Unscaled,
}

/// `state/options.json`. Its paths are absolute.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredOptions {
    format_version: u32,
    /// Where the batch's folder was, to tell when it has been moved along with its inputs.
    out: PathBuf,
    /// The zone of the machine that first ran the batch, so that another reads the times alike.
    machine_zone: Option<String>,
    options: ClassOptions,
}

/// All that one run is to do: the options given, and those kept from the last run.
pub struct BatchOptions {
    pub spec: Spec,
    /// The download, and each that was added.
    pub inputs: Vec<PathBuf>,
    pub due: Option<Timestamp>,
    /// The zone of times that carry none.
    pub zone: TimeZone,
    /// Whether the zone is a machine's, for want of `--timezone`.
    pub zone_is_assumed: bool,
    /// The offset that `--due` was written with.
    pub due_offset: Option<Offset>,
    pub extensions: Option<PathBuf>,
    pub gradebook: Option<PathBuf>,
    pub groups: Option<PathBuf>,
    pub fill: FillOptions,
    pub shard: Option<Part>,
    pub jobs: usize,
    pub run: RunOptions,
    /// The options that were kept, as they would be typed.
    pub kept: Vec<String>,
    /// What the instructor should know of the options.
    pub notices: Vec<String>,
    /// What to store for the next run.
    pub stored: StoredOptions,
}

impl BatchOptions {
    pub fn new(mut options: ClassOptions, run: RunOptions) -> Result<Self> {
        let folder = BatchFolder::at(&run.out);
        let old = StoredOptions::load(&folder)?.unwrap_or_default();
        let mut notices = Vec::new();
        let kept = options.keep(old.options, &run.forget, &mut notices);
        let missing = |what| format!("{what} is needed, as {} has none stored", run.out.display());
        let spec = Spec::load(options.spec.as_ref().with_context(|| missing("--spec"))?)?;
        let input = options
            .input
            .clone()
            .with_context(|| missing("the download"))?;
        ensure!(
            options.gradebook.is_some()
                || (options.groups.is_none() && options.fill == FillOptions::default()),
            "the options for the gradebook need --gradebook"
        );
        let machine_zone = old.machine_zone.filter(|name| TimeZone::get(name).is_ok());
        let machine_zone =
            machine_zone.or_else(|| Some(TimeZone::system().iana_name()?.to_owned()));
        let due_zone = options.due.as_deref().and_then(zone_in);
        let zone_is_assumed = options.timezone.is_none() && due_zone.is_none();
        let zone = match (&options.timezone, due_zone) {
            (None, Some(zone)) => zone,
            (name, _) => zone_named(name.as_deref().or(machine_zone.as_deref()))
                .context("cannot use --timezone")?,
        };
        let due = options.due.as_ref().map(|due| parse_time(due, &zone));
        let mut resolved = Self {
            spec,
            inputs: [vec![input], options.add.clone()].concat(),
            due: due.transpose().context("cannot use --due")?,
            zone,
            zone_is_assumed,
            due_offset: options.due.as_deref().and_then(offset_in),
            extensions: options.extensions.clone(),
            gradebook: options.gradebook.clone(),
            groups: options.groups.clone(),
            fill: options.fill.clone(),
            shard: options.shard,
            jobs: run.jobs.map_or_else(crate::parallel::cores, usize::from),
            run,
            kept,
            notices,
            stored: StoredOptions::default(),
        };
        let is_kept = resolved
            .kept
            .iter()
            .any(|it| it.starts_with("--gradebook "));
        if let Some(gone) = resolved.gradebook.take_if(|path| is_kept && !path.exists()) {
            resolved.notices.push(format!(
                "{} is gone, so the batch's copy of it was used.",
                gone.display()
            ));
            resolved.gradebook = Some(folder.state(EXPORT));
        }
        options.paths().for_each(|path| *path = absolute(path));
        resolved.stored = StoredOptions {
            machine_zone,
            options,
            ..StoredOptions::default()
        };
        Ok(resolved)
    }

    /// The options for an assignment of the course in the folder `course`. Only the spec is stored.
    pub fn of_course(
        spec: Spec,
        (course, out): (&Path, &Path),
        (due, zone): (Timestamp, TimeZone),
        jobs: usize,
        sandbox: SandboxOptions,
    ) -> Self {
        let mut stored = StoredOptions::default();
        stored.options.spec = spec
            .origin
            .folder
            .as_ref()
            .map(|it| it.join(&spec.origin.file_name));
        Self {
            spec,
            inputs: vec![course.to_owned()],
            due: Some(due),
            zone,
            zone_is_assumed: false,
            due_offset: None,
            extensions: None,
            gradebook: None,
            groups: None,
            fill: FillOptions::default(),
            shard: None,
            jobs,
            run: RunOptions {
                out: out.to_owned(),
                sandbox,
                ..RunOptions::default()
            },
            kept: Vec::new(),
            notices: Vec::new(),
            stored,
        }
    }

    /// Lists the instructor's tables, which are no submissions and which no student may read.
    pub fn tables(&self) -> Vec<&Path> {
        let tables = [&self.gradebook, &self.extensions, &self.groups];
        tables.into_iter().flatten().map(PathBuf::as_path).collect()
    }
}

impl ClassOptions {
    /// Takes from `old` each option that was neither given nor forgotten, and lists those.
    fn keep(&mut self, old: Self, forget: &[Remembered], notices: &mut Vec<String>) -> Vec<String> {
        use Remembered::*;
        let mut keeper = Keeper {
            forget,
            kept: Vec::new(),
        };
        let shown = |path: &PathBuf| {
            let here = std::env::current_dir().unwrap_or_default();
            path.strip_prefix(here)
                .unwrap_or(path)
                .display()
                .to_string()
        };
        let is_new_download = self
            .input
            .as_ref()
            .is_some_and(|it| Some(absolute(it)) != old.input);
        if self.spec.is_none() {
            self.spec = old
                .spec
                .inspect(|it| keeper.kept.push(format!("--spec {}", shown(it))));
        }
        if self.input.is_none() {
            self.input = old.input.inspect(|it| keeper.kept.push(shown(it)));
        }
        let mut added = old.add;
        added.retain(|path| keeper.wants(Add) && self.add.iter().all(|new| absolute(new) != *path));
        for path in added.extract_if(.., |_| is_new_download) {
            notices.push(format!(
                "The download is new, so {} is no longer added to it.",
                shown(&path)
            ));
        }
        added.iter().for_each(|path| keeper.note(Add, &shown(path)));
        self.add.splice(..0, added);
        let (fill, was) = (&mut self.fill, old.fill);
        keeper.value(Shard, &mut self.shard, old.shard, Part::to_string);
        keeper.value(Due, &mut self.due, old.due, String::clone);
        keeper.value(Timezone, &mut self.timezone, old.timezone, String::clone);
        keeper.value(Column, &mut fill.column, was.column, String::clone);
        keeper.value(Extensions, &mut self.extensions, old.extensions, shown);
        keeper.value(Gradebook, &mut self.gradebook, old.gradebook, shown);
        keeper.value(Groups, &mut self.groups, old.groups, shown);
        if fill.header.is_empty() && keeper.wants(Header) {
            fill.header = was.header;
            (fill.header.iter()).for_each(|it| keeper.note(Header, &format!("'{it}'")));
        }
        keeper.switch(ScoresSoFar, &mut fill.scores_so_far, was.scores_so_far);
        keeper.switch(Overwrite, &mut fill.overwrite, was.overwrite);
        keeper.switch(ZeroMissing, &mut fill.zero_missing, was.zero_missing);
        // Each of these two replaces the other.
        if !fill.scale && !fill.unscaled {
            keeper.switch(Scale, &mut fill.scale, was.scale);
            keeper.switch(Unscaled, &mut fill.unscaled, was.unscaled);
        }
        keeper.kept
    }

    /// Lists the options that are paths. A built-in spec's name is none.
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let spec = self
            .spec
            .as_mut()
            .filter(|it| it.is_absolute() || it.is_file());
        let files = [
            &mut self.input,
            &mut self.extensions,
            &mut self.gradebook,
            &mut self.groups,
        ];
        files.into_iter().flatten().chain(&mut self.add).chain(spec)
    }
}

/// Takes over the last run's options, and lists them as they would be typed.
struct Keeper<'a> {
    forget: &'a [Remembered],
    kept: Vec<String>,
}

impl Keeper<'_> {
    /// Forgetting the gradebook also forgets the options after it, which need one.
    fn wants(&self, option: Remembered) -> bool {
        let is_forgotten = |option| self.forget.contains(&option);
        !(is_forgotten(option)
            || option > Remembered::Gradebook && is_forgotten(Remembered::Gradebook))
    }

    fn note(&mut self, option: Remembered, value: &str) {
        let flag = option.to_possible_value().expect("no option is skipped");
        let typed = format!("--{} {value}", flag.get_name());
        self.kept.push(typed.trim_end().to_owned());
    }

    fn value<T>(
        &mut self,
        option: Remembered,
        given: &mut Option<T>,
        old: Option<T>,
        shown: impl Fn(&T) -> String,
    ) {
        if given.is_none() && self.wants(option) {
            *given = old.inspect(|value| self.note(option, &shown(value)));
        }
    }

    fn switch(&mut self, option: Remembered, given: &mut bool, old: bool) {
        if old && !*given && self.wants(option) {
            *given = true;
            self.note(option, "");
        }
    }
}

/// Makes a path absolute. Its last part stays as it is, since a spec is named after its file.
fn absolute(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = || {
        Some(
            fs::canonicalize(path.parent()?)
                .ok()?
                .join(path.file_name()?),
        )
    };
    real().unwrap_or(path)
}

impl StoredOptions {
    /// Loads a folder's options; `None` if it holds no batch.
    pub fn load(folder: &BatchFolder) -> Result<Option<Self>> {
        let path = folder.state(FILE);
        if !path.exists() {
            return Ok(Self::from_plan(folder));
        }
        let advice = "remove it and give all the options again";
        let mut stored: Self = folder::read(&path)
            .with_context(|| format!("cannot read {} ({advice})", path.display()))?;
        let (was, now) = (stored.out.clone(), absolute(folder.root()));
        for path in stored.options.paths() {
            // The same place, as seen from where the folder is now.
            let mut ancestors = was.ancestors().zip(now.ancestors());
            let moved =
                ancestors.find_map(|(was, now)| Some(now.join(path.strip_prefix(was).ok()?)));
            if let Some(moved) = moved.filter(|moved| moved.exists()) {
                *path = moved;
            }
        }
        Ok(Some(stored))
    }

    /// What a folder from before options were stored still knows of them.
    fn from_plan(folder: &BatchFolder) -> Option<Self> {
        let (plan, mut stored) = (BatchPlan::read(folder).ok()?, Self::default());
        stored.options.shard = plan.shard;
        stored.options.due = plan.due.map(|due| due.to_string());
        if let Some(gradebook) = plan.gradebook {
            stored.options.gradebook = Some(folder.state(EXPORT));
            stored.options.fill = gradebook.options;
        }
        Some(stored)
    }

    /// Gives the spec's file, if it is there. A built-in spec's name is no absolute path.
    pub fn spec_file(self) -> Option<PathBuf> {
        self.options
            .spec
            .filter(|it| it.is_absolute() && it.is_file())
    }

    pub fn for_whole_class(mut self) -> Self {
        self.options.shard = None;
        self
    }

    pub fn save(&self, folder: &BatchFolder) -> Result<()> {
        let mut options = self.options.clone();
        // JSON cannot hold a path that is not Unicode. The next run then finds no such file.
        options
            .paths()
            .for_each(|path| *path = path.to_string_lossy().as_ref().into());
        let stored = Self {
            format_version: FORMAT_VERSION,
            out: absolute(folder.root()).to_string_lossy().as_ref().into(),
            machine_zone: self.machine_zone.clone(),
            options,
        };
        folder::write_json(&folder.state(FILE), &stored)
    }
}
