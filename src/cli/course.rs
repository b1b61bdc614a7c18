//! `grade course`

use std::io::Write;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::course::{self, Course, Machine, TermGradebook};
use crate::lms::table::Dialect;
use crate::process::{SandboxOptions, interrupt};
use crate::report::wording::counted;
use crate::serve::{self, Address};

/// Tables go to standard output with no byte-order mark, since scripts read them.
const PLAIN: Dialect = Dialect {
    byte_order_mark: false,
    ..Dialect::SPREADSHEET
};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    task: Task,
}

#[derive(Debug, clap::Subcommand)]
enum Task {
    /// Start a course's folder
    Init { course: PathBuf },
    /// Run a made-up course, and print a link for a student and one for the instructor
    Sample {
        /// Where to keep it [default: a temporary folder]
        course: Option<PathBuf>,
        /// The port; 0 takes a free one
        #[arg(long, value_name = "N", default_value_t = 8080)]
        port: u16,
        #[command(flatten)]
        sandbox: SandboxOptions,
    },
    /// Print each person's link and token, as CSV
    Links {
        course: PathBuf,
        /// Give this person a new link, and sign them out everywhere
        #[arg(long, value_name = "ID")]
        renew: Vec<String>,
    },
    /// Grade what is new, and print every final score and the late days used, as CSV
    Gradebook {
        course: PathBuf,
        /// Also give the scores that still wait for a marker
        #[arg(long)]
        scores_so_far: bool,
        #[command(flatten)]
        sandbox: SandboxOptions,
    },
    /// Write a zip of the whole course, also while it runs
    Backup { course: PathBuf, zip: PathBuf },
    /// Remove a student's hand-ins, marks and all else for good
    Remove { course: PathBuf, id: String },
    /// Start next year's course from this one
    Copy {
        course: PathBuf,
        new: PathBuf,
        /// How many days later everything is; 364 keeps the weekdays
        #[arg(long, value_name = "N", default_value_t = 364)]
        #[arg(value_parser = clap::value_parser!(i32).range(0..=36_500))]
        days: i32,
    },
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.task {
        Task::Init { course } => {
            course::init(&course)?;
            let shown = course.display();
            eprintln!(
                "Wrote {shown}. Add people to its roster.csv and assignments to its course.toml.\nThen: grade serve {shown}, and grade course links {shown}"
            );
        }
        Task::Sample {
            course,
            port,
            sandbox,
        } => sample(course, port, sandbox)?,
        Task::Links { course, renew } => links(&Course::open(&course)?, &renew)?,
        Task::Gradebook {
            course,
            scores_so_far,
            sandbox,
        } => return gradebook(&course, scores_so_far, sandbox),
        Task::Backup { course, zip } => {
            Course::open(&course)?.back_up(&zip)?;
            eprintln!(
                "Wrote {}. It holds the course's secrets. To restore, unpack it into an empty folder.",
                zip.display()
            );
        }
        Task::Remove { course, id } => {
            let count = Course::open(&course)?.remove_student(&id)?;
            eprintln!(
                "Removed {} and all else of {id}. Take them off the roster too; backups and the LMS keep what they have.",
                counted(count, "hand-in")
            );
        }
        Task::Copy { course, new, days } => {
            Course::open(&course)?.copy_to(&new, days)?;
            eprintln!(
                "Wrote {}, with every time {} later and no students.",
                new.display(),
                counted(days, "day")
            );
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn sample(folder: Option<PathBuf>, port: u16, sandbox: SandboxOptions) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let course = course::sample(folder.as_deref().unwrap_or(scratch.path()))?;
    let address = Address {
        socket: (Ipv4Addr::LOCALHOST, port).into(),
        names: Vec::new(),
    };
    serve::run_sample_course(course, sandbox, address, &interrupt())
}

fn links(course: &Course, renewed: &[String]) -> Result<()> {
    let settings = course.settings();
    let people = course.people(&settings)?;
    for id in renewed {
        ensure!(
            people.iter().any(|person| person.id == *id),
            "the course has nobody with the id {id}"
        );
        course.store.revoke(id)?;
    }
    let address = settings.url.clone().or(course.store.last_address()?);
    let address = address.as_deref().unwrap_or("http://127.0.0.1:8080");
    let tokens = course.store.link_tokens(&Vec::from_iter(
        people.iter().map(|person| person.id.as_str()),
    ))?;
    let rows = people.iter().zip(tokens).map(|(it, token)| {
        let link = format!("{address}/link/{token}");
        [&it.id, &it.name, &it.email, it.role.name(), &token, &link].map(str::to_owned)
    });
    let table = PLAIN.table(&["id", "name", "email", "role", "token", "link"], rows)?;
    Ok(std::io::stdout().write_all(&table)?)
}

fn gradebook(folder: &Path, scores_so_far: bool, sandbox: SandboxOptions) -> Result<ExitCode> {
    let course = Course::open(folder)?;
    let settings = course.settings();
    let machine = Machine {
        sandbox,
        jobs: crate::parallel::cores(),
        cancel: interrupt(),
    };
    let mut code = ExitCode::SUCCESS;
    for assignment in &settings.assignments {
        let graded = course.grade(&course.term(&settings, None)?, assignment, &machine);
        machine.cancel.check()?;
        if course
            .note(&format!("Grading {}", assignment.name), graded)
            .is_none()
        {
            code = ExitCode::from(super::COULD_NOT_GRADE);
        }
    }
    let gradebook = TermGradebook::of(&course, &course.term(&settings, None)?)?;
    std::io::stdout().write_all(&gradebook.csv(PLAIN, scores_so_far)?)?;
    if let unsettled @ 1.. = gradebook.unsettled() {
        eprintln!(
            "warning: no final score yet for {}; the staff's pages show why",
            counted(unsettled, "hand-in")
        );
    }
    Ok(code)
}
