//! `grade completions` and `grade man`, both made from the command line's own definition.

use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

const EXIT_CODES: [(&str, &str); 3] = [
    (
        "0",
        "No point was lost, though some may wait for review. For batch, every submission was graded; for verify, no hole was found.",
    ),
    (
        "1",
        "Points were lost, a failed build included. For verify, the spec has a hole.",
    ),
    (
        "2",
        "Something could not be graded: bad arguments, a bad spec, a missing file or a missing compiler.",
    ),
];

#[derive(Debug, clap::Args)]
pub struct CompletionsArgs {
    shell: Shell,
}

pub fn completions(args: CompletionsArgs, mut command: Command) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "grade", &mut script);
    stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// One page for all commands, so that installing it is one redirection.
pub fn man(command: Command) -> Result<ExitCode> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let top = Man::new(command.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_description_section(&mut page)?;
    top.render_options_section(&mut page)?;

    let mut rest = Roff::new();
    rest.control("SH", ["COMMANDS"]);
    describe_subcommands(&command, &mut rest);
    rest.control("SH", ["EXIT STATUS"]);
    for (code, meaning) in EXIT_CODES {
        rest.control("TP", [])
            .text([bold(code)])
            .text([roman(meaning)]);
    }
    rest.to_writer(&mut page)?;
    stdout().write_all(&page)?;
    Ok(ExitCode::SUCCESS)
}

fn describe_subcommands(parent: &Command, page: &mut Roff) {
    for command in parent.get_subcommands().filter(|one| !one.is_hide_set()) {
        if command.has_subcommands() {
            describe_subcommands(command, page);
            continue;
        }
        let usage = command.clone().render_usage().to_string();
        page.control("SS", [usage.trim_start_matches("Usage: ")]);
        page.text([roman(command.get_about().unwrap_or_default().to_string())]);
        let arguments = command.get_arguments();
        for argument in arguments.filter(|one| !one.is_hide_set() && one.get_id() != "help") {
            page.control("TP", []).text([bold(argument.to_string())]);
            page.text([roman(argument.get_help().unwrap_or_default().to_string())]);
        }
    }
}
