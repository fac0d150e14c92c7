//! The arguments of the commands that only look.

use clap::{Args, Subcommand, ValueEnum, ValueHint};

use super::TextFormatArg;
use crate::base::dialect::DialectName;

#[derive(Subcommand)]
pub enum InspectCommand {
    /// Print what nodes or a class resolve to
    #[command(after_help = "Examples:
  reclint render ctl01.blue.local
  reclint render --class cluster.blue.web --format json")]
    Render(RenderArgs),
    /// Show why a node has a value: each layer, include and reference
    #[command(
        override_usage = "reclint explain <NODE> <KEY>\n       reclint explain --class <NAME> <KEY>",
        after_help = "Example:
  reclint explain ctl01.blue.local linux:system:timezone"
    )]
    Explain(ExplainArgs),
    /// Show what each node gets differently between two git revisions, engines or sets of formulas
    #[command(after_help = "Examples:
  reclint diff                  HEAD against the working tree
  reclint diff main topic --format markdown
  reclint diff --switch-to reclass-rs
  reclint diff --formulas deployed --to-formulas latest")]
    Diff(DiffArgs),
}

#[derive(Args)]
pub struct RenderArgs {
    /// The nodes [default: all that have a file, or else all derived ones]
    #[arg(value_name = "NODE")]
    pub nodes: Vec<String>,
    /// Render a class with all that it includes; open references stay as they are
    #[arg(long, value_name = "NAME")]
    pub class: Vec<String>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "yaml")]
    pub format: RenderFormatArg,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// The node and the key; with --class, only the key
    #[arg(value_names = ["NODE", "KEY"], num_args = 1..=2, required = true)]
    pub words: Vec<String>,
    /// Explain the view of a class instead of a node
    #[arg(long, value_name = "NAME")]
    pub class: Option<String>,
}

#[derive(Args)]
pub struct DiffArgs {
    /// The earlier revision, or a range: A..B, or A...B to start where they part [default: HEAD]
    #[arg(value_name = "REV")]
    pub old: Option<String>,
    /// The later revision [default: the working tree]
    #[arg(value_name = "REV")]
    pub new: Option<String>,
    /// Resolve the later side as this engine does; with no REV, both sides are the working tree
    #[arg(long, value_name = "DIALECT")]
    pub switch_to: Option<DialectName>,
    /// Give the later side the formulas in DIR, and list the keys that stop being read
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub to_formulas: Vec<String>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "human")]
    pub format: TextFormatArg,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum RenderFormatArg {
    Yaml,
    Json,
}
