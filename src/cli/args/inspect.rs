//! The arguments of the commands that only look.

use clap::{Args, Subcommand, ValueEnum, ValueHint};

use super::TextFormatArg;
use crate::base::dialect::DialectName;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum InspectCommand {
    /// Show the values of a key or a pattern, each with the nodes that get it
    #[command(after_help = "Examples:
  reclint get linux:system:timezone
  reclint get '_param:*_version' 'ctl*' --format json
  reclint get @applications:nginx")]
    Get(GetArgs),
    /// Show where a key is set and read, or who includes a class and by what chain
    #[command(
        override_usage = "reclint uses <KEY>\n       reclint uses --class <NAME>",
        after_help = "Examples:
  reclint uses _param:ntp_host
  reclint uses --class system.linux.base"
    )]
    Uses(UsesArgs),
    /// List the nodes, with the derived ones marked
    #[command(after_help = "Examples:
  reclint nodes '*.blue.local'
  reclint nodes --class system.nginx.server")]
    Nodes(NodesArgs),
    /// Print what nodes or a class resolve to
    #[command(after_help = "Examples:
  reclint render ctl01.blue.local
  reclint render --class cluster.blue.web --format json")]
    Render(RenderArgs),
    /// Show why a node has a value: each layer, include and reference
    #[command(
        override_usage = "reclint explain <NODE> <KEY>\n       reclint explain --class <NAME> <KEY>",
        after_help = "Examples:
  reclint explain ctl01.blue.local linux:system:timezone
  reclint explain 'db*' 'db:port_*'
  reclint explain ctl01.blue.local @applications"
    )]
    Explain(ExplainArgs),
    /// Show what each node gets differently between two git revisions, engines or sets of formulas
    #[command(after_help = "Examples:
  reclint diff                  HEAD against the working tree
  reclint diff main topic --format markdown
  reclint diff v1 v2 --stat
  reclint diff --node 'ctl*' --key linux:system
  reclint diff --switch-to reclass-rs
  reclint diff --formulas deployed --to-formulas latest")]
    Diff(DiffArgs),
}

#[derive(Args)]
pub struct GetArgs {
    /// A key such as a:b:c, a pattern such as 'a:*:port', @applications or @classes
    pub key: String,
    /// The nodes, by name or glob [default: all]
    #[arg(value_name = "NODE_GLOB")]
    pub nodes: Vec<String>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "human")]
    pub format: AnswerFormatArg,
}

#[derive(Args)]
pub struct UsesArgs {
    /// A key such as a:b:c, a pattern such as 'a:*:port', @applications or @classes
    #[arg(required_unless_present = "class", conflicts_with = "class")]
    pub key: Option<String>,
    /// Show who includes this class, or those that a glob matches
    #[arg(long, value_name = "NAME")]
    pub class: Option<String>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "human")]
    pub format: AnswerFormatArg,
}

#[derive(Args)]
pub struct NodesArgs {
    /// Only the nodes that one of these matches [default: all]
    #[arg(value_name = "GLOB")]
    pub nodes: Vec<String>,
    /// Only the nodes that include this class at any depth, or one that a glob matches
    #[arg(long, value_name = "NAME")]
    pub class: Option<String>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "human")]
    pub format: AnswerFormatArg,
}

#[derive(Args)]
pub struct RenderArgs {
    /// The nodes, by name or glob [default: all that have a file, or else all derived ones]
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
    /// A node or a glob, and a key, a pattern, @applications or @classes; with --class, only the key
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
    /// Show only the summary, with every file that causes a change
    #[arg(long)]
    pub stat: bool,
    /// Compare only the nodes that match
    #[arg(long, value_name = "GLOB")]
    pub node: Vec<String>,
    /// Show only the changes at and below the keys that match
    #[arg(long, value_name = "PATTERN")]
    pub key: Vec<String>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "human")]
    pub format: TextFormatArg,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum RenderFormatArg {
    Yaml,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum AnswerFormatArg {
    Human,
    Json,
}
