//! The command line. The doc comments here are the text of `--help` and of the manual page.

pub mod inspect;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use inspect::InspectCommand;

use crate::base::dialect::DialectName;
use crate::config::{ClassRegex, ColorMode, Globs};

/// Lints and migrates reclass models, and proves each rewrite before it is written.
#[derive(Parser)]
#[command(
    name = "reclint",
    version,
    after_help = "Examples:
  reclint check                 Report all that is wrong with the model in this folder
  reclint migrate --dry-run     Show what the default rules would change

Exit status: 0 done or clean, 1 errors found or a person is needed, 2 could not run."
)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: CommandArgs,
    #[command(flatten)]
    pub global: GlobalArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct GlobalArgs {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directory: Option<PathBuf>,
    /// Add a rule file, or a folder of them
    #[arg(long, global = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub rules: Vec<String>,
    /// Never edit these paths
    #[arg(long, global = true, value_name = "GLOB", value_parser = Globs::parse_one)]
    pub read_only: Vec<glob::Pattern>,
    /// Edit these paths, even if they are in a submodule or git-ignored
    #[arg(long, global = true, value_name = "GLOB", value_parser = Globs::parse_one)]
    pub writable: Vec<glob::Pattern>,
    /// Pass over missing classes whose names start like this
    #[arg(long, global = true, value_name = "REGEX")]
    pub ignore_missing: Vec<ClassRegex>,
    /// Take the classes service.*, and the code that reads keys, from the Salt formulas in DIR
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub formulas: Vec<String>,
    /// Do without the nodes that a Salt master or Commodore would make
    #[arg(long, global = true)]
    pub no_derive: bool,
    /// Treat a bare repo of classes as classes/NAME
    #[arg(long, global = true, value_name = "NAME")]
    pub mount: Option<String>,
    /// Resolve as this engine does [default: what the model's settings show, or else kapicorp]
    #[arg(long, global = true, value_name = "NAME")]
    pub dialect: Option<DialectName>,
    /// Cover these YAML, JSON and template files too
    #[arg(long, global = true, value_name = "GLOB", value_parser = Globs::parse_one)]
    pub documents: Vec<glob::Pattern>,
    /// Use N threads [default: one for each core]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=512))]
    pub jobs: Option<u16>,
    /// When to use colour [default: auto]
    #[arg(long, global = true, value_name = "WHEN")]
    pub color: Option<ColorMode>,
    /// Show passwords, keys and tokens, which reports otherwise hide
    #[arg(long, global = true)]
    pub show_secrets: bool,
}

#[derive(Subcommand)]
#[command(defer = true)] // To build the arguments of all commands would slow each start.
pub enum CommandArgs {
    /// Report what makes reclass or Deckhand fail, likely mistakes, and what the rules would change
    #[command(after_help = "Examples:
  reclint check
  reclint check classes/cluster/blue --select duplicate-key --fix
  reclint check --since origin/main --format github")]
    Check(CheckArgs),
    /// Apply rules: plan, edit, prove, and only then write
    #[command(after_help = "Examples:
  reclint migrate --dry-run
  reclint migrate --rules migrations --rule ntp-servers --rule ntp-includes
  reclint migrate ~/models --dry-run --format html > report.html")]
    Migrate(MigrateArgs),
    /// Print the rule that an edit to one cluster amounts to, so that `migrate` can repeat it
    #[command(after_help = "Examples:
  reclint learn --id cnis > migrations/cnis.yml     From the edit that is not yet committed
  reclint learn HEAD~1 HEAD                         From the last commit")]
    Learn(LearnArgs),
    /// Move a key with its references, or a class with its includes
    #[command(after_help = "Examples:
  reclint mv _param:ntp_host _param:ntp_server
  reclint mv --class cluster.blue.infra cluster.blue.base --dry-run")]
    Mv(MvArgs),
    /// Make a value the one in force: change it, override it or add it
    #[command(after_help = "Examples:
  reclint set ntp:server 10.0.0.1 classes/cluster/blue/init.yml
  reclint set _param:release queens classes/cluster/blue --dry-run
  reclint set ntp:servers '[a, b]' nodes/web01.yml")]
    Set(SetArgs),
    /// Remove a key, or an item of a list
    #[command(after_help = "Examples:
  reclint rm app:legacy
  reclint rm _param:release classes/cluster/blue --accept-changes
  reclint rm @applications --item telnet")]
    Rm(RmArgs),
    /// Define a value once in a class, and remove the copies that this makes redundant
    #[command(after_help = "Example:
  reclint hoist _param:timezone --to cluster.defaults")]
    Hoist(HoistArgs),
    /// Undo a write that was interrupted, and nothing else
    #[command(after_help = "Examples:
  reclint recover --dry-run     List the files of the write
  reclint recover")]
    Recover(RecoverArgs),
    #[command(flatten)]
    Inspect(InspectCommand),
    /// List the lints and rules, explain one, or run the tests in rule files
    #[command(after_help = "Examples:
  reclint rules
  reclint rules merge-conflict
  reclint rules test my-rules")]
    Rules(RulesArgs),
    /// Print a completion script for a shell
    #[command(after_help = "Example:
  reclint completions bash > ~/.local/share/bash-completion/completions/reclint")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:
  reclint man > ~/.local/share/man/man1/reclint.1")]
    Man,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Models, folders of models, or parts of a model [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Run only these lints and rules
    #[arg(long, value_name = "ID,…", value_delimiter = ',')]
    pub select: Vec<String>,
    /// Leave these lints and rules out
    #[arg(long, value_name = "ID,…", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// Report only findings that are new since this git revision and HEAD parted
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
    /// Make the proven fixes; with --select, also remove redundant overrides and unused params
    #[arg(long)]
    pub fix: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// For a git hook: check the PATHs, if any, and what the staged commit may break elsewhere
    #[arg(long)]
    pub pre_commit: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value = "human")]
    pub format: CheckFormatArg,
}

#[derive(Args)]
pub struct MigrateArgs {
    /// Models, folders of models, or parts of a model [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Run this rule instead of the default ones; several run in the order given
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub rule: Vec<String>,
    /// For a git hook: edit only the PATHs, if any, and the staged links
    #[arg(long)]
    pub pre_commit: bool,
    #[command(flatten)]
    pub edit: EditArgs,
}

#[derive(Args)]
pub struct LearnArgs {
    /// The revision before the edit, or a range: A..B, or A...B [default: HEAD]
    #[arg(value_name = "REV")]
    pub old: Option<String>,
    /// The revision after it [default: the working tree]
    #[arg(value_name = "REV")]
    pub new: Option<String>,
    /// The id of the rule
    #[arg(long, value_name = "ID", default_value = "learnt")]
    pub id: String,
}

// How a migration is carried out and reported. A doc comment would replace the help of its commands.
#[derive(Args)]
pub struct EditArgs {
    /// Report, but write nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
    /// Let values change as a result, as when an override falls back on its default
    #[arg(long)]
    pub accept_changes: bool,
    /// Ask about each group of edits
    #[arg(long, short)]
    pub interactive: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value = "human")]
    pub format: MigrateFormatArg,
}

#[derive(Args)]
pub struct MvArgs {
    /// The key, such as a:b:c, or with --class the class
    pub old: String,
    /// Its new name
    pub new: String,
    /// Move a class file, or with `a.*` a folder
    #[arg(long)]
    pub class: bool,
    #[command(flatten)]
    pub edit: EditArgs,
}

#[derive(Args)]
pub struct SetArgs {
    /// The key, such as a:b:c
    pub key: String,
    /// Its value, in YAML
    #[arg(allow_hyphen_values = true)]
    pub value: String,
    /// Files that are to have the value, or folders whose nodes are [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub edit: EditArgs,
}

#[derive(Args)]
pub struct RmArgs {
    /// The key, such as a:b:c
    pub key: String,
    /// Remove it only from these files and folders [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Remove this item from the list at KEY
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true, conflicts_with = "from")]
    pub item: Option<String>,
    /// Remove the key only where it has this value
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    pub from: Option<String>,
    #[command(flatten)]
    pub edit: EditArgs,
}

#[derive(Args)]
pub struct HoistArgs {
    /// The key, such as a:b:c
    pub key: String,
    /// Remove only the copies in these files and folders [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The class that is to define it; it is made if it is new
    #[arg(long, value_name = "CLASS")]
    pub to: String,
    /// Hoist this value, in place of the commonest
    #[arg(long, allow_negative_numbers = true)]
    pub value: Option<String>,
    #[command(flatten)]
    pub edit: EditArgs,
}

#[derive(Args)]
pub struct RecoverArgs {
    /// Models, or folders of models [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Report, but write nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value = "human")]
    pub format: MigrateFormatArg,
}

#[derive(Args)]
pub struct RulesArgs {
    /// The lint or rule to explain, or `test`
    #[arg(value_name = "ID|test")]
    pub id: Option<String>,
    /// After `test`: a rule file, or a folder of them [default: all known rules]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub folder: Option<String>,
    /// The form of the output; markdown has the lints only
    #[arg(long, value_enum, default_value = "human")]
    pub format: TextFormatArg,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CheckFormatArg {
    Human,
    Concise,
    Json,
    Sarif,
    Github,
    Gitlab,
    Junit,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MigrateFormatArg {
    Human,
    Diff,
    Json,
    Markdown,
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TextFormatArg {
    Human,
    Json,
    Markdown,
}
