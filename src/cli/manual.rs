//! Shell completions and the manual page, both made from the definition of the command line.

use std::path::Path;

use clap::CommandFactory;
use clap_mangen::Man;

use super::args::Cli;
use super::{Exit, console};
use crate::base::error::{Error, Result};

pub fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "reclint", &mut script);
    console::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Done)
}

/// One page, with a part for each command.
pub fn man() -> Result<Exit> {
    let write = || {
        let (root, mut page) = (Cli::command(), Vec::new());
        let main = Man::new(root.clone());
        for section in [
            Man::render_title,
            Man::render_name_section,
            Man::render_synopsis_section,
            Man::render_options_section,
        ] {
            section(&main, &mut page)?;
        }
        let mut text = String::from_utf8_lossy(&page).into_owned();
        for command in root.get_subcommands().chain([&root]) {
            let (own, mut part) = (Man::new(command.clone()), Vec::new());
            let title = if command.has_subcommands() {
                "EXAMPLES".to_owned()
            } else {
                format!("RECLINT {}", command.get_name().to_uppercase())
            };
            if !command.has_subcommands() {
                own.render_description_section(&mut part)?;
                own.render_options_section(&mut part)?;
            }
            let body: String = String::from_utf8_lossy(&part)
                .lines()
                .filter(|line| !line.starts_with(".SH"))
                .flat_map(|line| [line, "\n"])
                .collect();
            let examples = command
                .get_after_help()
                .map(ToString::to_string)
                .unwrap_or_default()
                .replace('-', "\\-");
            text += &format!(".SH \"{title}\"\n{body}.PP\n.nf\n{examples}\n.fi\n");
        }
        Ok(text)
    };
    console::print(&write().map_err(Error::io(Path::new("the manual page")))?).map(|()| Exit::Done)
}
