//! The lines to type in each run: from files, or from the instructor at play.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::build::{Built, Programs};
use crate::process::{Start, State};
use crate::spec::Limits;

/// The lines to type in one run.
pub struct Input {
    pub name: String,
    pub lines: Vec<String>,
}

pub fn read(path: &Path) -> Result<Input> {
    let (name, text) = (path.display().to_string(), read_text(path)?);
    let lines = Vec::from_iter(text.lines().map(|line| line.trim_end().to_owned()));
    Ok(Input { name, lines })
}

/// The text of a file, with Unix line breaks.
pub fn read_text(path: &Path) -> Result<String> {
    let name = path.display();
    let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
    let (text, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !garbled,
        "{name} is not UTF-8; save it as UTF-8 and run again"
    );
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The lines of the `files`. With none, it runs the solution until a run in which nothing is typed.
pub fn gather(files: &[PathBuf], solution: &Programs) -> Result<Vec<Input>> {
    if !files.is_empty() {
        return files.iter().map(|file| read(file)).collect();
    }
    let solution = (solution.built().next()).context("the solution was not built")?;
    eprintln!("Use the solution as a student would, with good and with bad input, several times.");
    eprintln!("Ctrl-D ends a run. At the start of a run, it writes the spec.");
    let mut runs = Vec::new();
    loop {
        let name = format!("run {}", runs.len() + 1);
        eprintln!("\n--- {name} ---");
        let lines = play_once(solution)?;
        let typed = Input { name, lines };
        if typed.lines.is_empty() {
            eprintln!("\n");
            return Ok(if runs.is_empty() { vec![typed] } else { runs });
        }
        runs.push(typed);
    }
}

fn play_once(solution: &Built) -> Result<Vec<String>> {
    let start = Start {
        files: solution.data.clone(),
        ..Start::default()
    };
    let mut running = solution
        .workspace
        .start(&solution.program, &start, &Limits::default())?;
    let mut typed = Vec::new();
    loop {
        let mut output = Vec::new();
        let state = running.listen(&mut output)?;
        io::stdout().write_all(&output)?;
        io::stdout().flush()?;
        let mut line = String::new();
        if matches!(state, State::Ended(_)) || io::stdin().read_line(&mut line)? == 0 {
            return Ok(typed);
        }
        running.type_line(line.trim_end())?;
        typed.push(line.trim_end().to_owned());
    }
}
