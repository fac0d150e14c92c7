//! Shell completions and the manual page, both made from the definition of the command line.

use std::io;
use std::path::Path;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::args::CommandLine;
use super::{Exit, console};
use crate::base::error::{Error, Result};

pub fn completions(shell: Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "reclint", &mut script);
    console::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Done)
}

pub fn man() -> Result<Exit> {
    let page = page(&CommandLine::command()).map_err(Error::io(Path::new("the manual page")))?;
    console::print(&page)?;
    Ok(Exit::Done)
}

/// One page in roff, with a section for each command.
fn page(root: &Command) -> io::Result<String> {
    let man = Man::new(root.clone());
    let mut head = Vec::new();
    man.render_title(&mut head)?;
    man.render_name_section(&mut head)?;
    man.render_synopsis_section(&mut head)?;
    man.render_options_section(&mut head)?;

    let mut page = String::from_utf8_lossy(&head).into_owned();
    for command in root.get_subcommands() {
        let title = format!("RECLINT {}", command.get_name().to_uppercase());
        page += &section(&title, &description_and_options(command)?, command);
    }
    page += &section("EXAMPLES", "", root);
    Ok(page)
}

/// Without their headings, since both go into the command's one section.
fn description_and_options(command: &Command) -> io::Result<String> {
    let man = Man::new(command.clone());
    let mut roff = Vec::new();
    man.render_description_section(&mut roff)?;
    man.render_options_section(&mut roff)?;

    let mut body = String::new();
    for line in String::from_utf8_lossy(&roff).lines() {
        if !line.starts_with(".SH") {
            body += line;
            body.push('\n');
        }
    }
    Ok(body)
}

/// A section ends with the examples of its command.
fn section(title: &str, body: &str, command: &Command) -> String {
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    // roff would set a bare hyphen as one that a shell does not understand.
    let examples = examples.replace('-', "\\-");
    format!(".SH \"{title}\"\n{body}.PP\n.nf\n{examples}\n.fi\n")
}
