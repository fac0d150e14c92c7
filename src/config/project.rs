//! `reclint.yml`. The flags of the same names are laid over it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    ClassRegex, Field, FormatVersion, Globs, WrittenChoice, WrittenFlag, WrittenGlob, WrittenList,
    WrittenMap, WrittenNumber, WrittenText, present,
};
use crate::base::dialect::DialectName;
use crate::base::severity::Severity;
use crate::base::span::Problem;

pub const PROJECT_FILE: &str = "reclint.yml";

#[derive(Clone, Debug, Default)]
pub struct Project {
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    pub severities: Vec<SeverityOverride>,
    pub deny_warnings: bool,
    pub since: Option<String>,
    /// The rules that `migrate` runs.
    pub rule: Vec<String>,
    /// Rule files, or folders of them.
    pub rules: Vec<String>,
    pub read_only: Globs,
    pub writable: Globs,
    pub ignore_missing: Vec<ClassRegex>,
    pub mount: Option<String>,
    pub dialect: Option<DialectName>,
    pub documents: Globs,
    /// Folders of Salt formulas.
    pub formulas: Vec<String>,
    pub no_derive: bool,
    pub jobs: Option<usize>,
    pub color: Option<ColorMode>,
}

/// The severity that the user gives to a lint or a rule.
#[derive(Clone, Debug, PartialEq)]
pub struct SeverityOverride {
    pub id: String,
    pub severity: Severity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ColorMode {
    Auto,
    Always,
    Never,
}

/// The settings of reclint for one model.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "reclint.yml")]
pub(super) struct WrittenProject {
    #[serde(rename = "version", deserialize_with = "present")]
    _version: Option<WrittenChoice<FormatVersion>>,
    /// Only these lints and rules are checked.
    select: WrittenList<WrittenText>,
    /// These lints and rules are not checked.
    ignore: WrittenList<WrittenText>,
    /// The severity of lints and rules, by id.
    severity: WrittenMap<WrittenChoice<Severity>>,
    /// Another name for `severity`. Where both have an id, this one wins.
    severities: WrittenMap<WrittenChoice<Severity>>,
    /// Whether warnings fail the check too.
    deny_warnings: WrittenFlag,
    /// A git revision. Only findings that are new since then are reported.
    since: Option<WrittenText>,
    /// The ids of the rules that `migrate` runs.
    rule: WrittenList<WrittenText>,
    /// Rule files or folders of them, from the model's root.
    rules: WrittenList<WrittenText>,
    /// Files that are never changed.
    read_only: WrittenList<WrittenGlob>,
    /// Files that may be changed, even in a submodule or where git ignores them.
    writable: WrittenList<WrittenGlob>,
    /// Regular expressions for the start of the names of classes that may be missing.
    ignore_missing: WrittenList<WrittenText>,
    /// Treats a bare repository of classes as `classes/NAME`.
    mount: Option<WrittenText>,
    /// The engine that resolves the model, if its own settings do not show that.
    #[serde(deserialize_with = "present")]
    dialect: Option<WrittenChoice<DialectName>>,
    /// Other YAML, JSON and template files that rules apply to.
    documents: WrittenList<WrittenGlob>,
    /// Folders of Salt formulas, from the model's root. They supply the classes `service.*`.
    formulas: WrittenList<WrittenText>,
    /// Whether to do without the nodes that a Salt master or Commodore would make.
    no_derive: WrittenFlag,
    /// The number of threads.
    #[serde(deserialize_with = "present")]
    jobs: Option<WrittenNumber>,
    /// When output is coloured.
    #[serde(deserialize_with = "present")]
    color: Option<WrittenChoice<ColorMode>>,
}

impl Project {
    pub fn read(file: Field<'_>) -> Result<Project, Problem> {
        let written: WrittenProject = file.read()?;

        let mut severities = Vec::new();
        for entry in written.severity.entries.into_iter().chain(written.severities.entries) {
            severities.push(SeverityOverride { id: entry.key, severity: entry.value.0 });
        }
        let ignore_missing =
            written.ignore_missing.parse_each(file.field("ignore-missing"), |text| text.parse())?;

        Ok(Project {
            select: written.select.into(),
            ignore: written.ignore.into(),
            severities,
            deny_warnings: written.deny_warnings.or(false),
            since: written.since.map(String::from),
            rule: written.rule.into(),
            rules: written.rules.into(),
            read_only: Globs::check(&written.read_only, file.field("read-only"))?,
            writable: Globs::check(&written.writable, file.field("writable"))?,
            ignore_missing,
            mount: written.mount.map(String::from),
            dialect: written.dialect.map(|dialect| dialect.0),
            documents: Globs::check(&written.documents, file.field("documents"))?,
            formulas: written.formulas.into(),
            no_derive: written.no_derive.or(false),
            jobs: written.jobs.map(|jobs| jobs.0),
            color: written.color.map(|color| color.0),
        })
    }

    /// A flag that chooses replaces the file's choice; any other list is added to.
    pub fn overlay(mut self, flags: Project) -> Project {
        if !flags.select.is_empty() {
            self.ignore.retain(|id| !flags.select.contains(id));
            self.select = flags.select;
        }
        if !flags.rule.is_empty() {
            self.rule = flags.rule;
        }
        self.ignore.extend(flags.ignore);
        self.rules.extend(flags.rules);
        self.read_only.patterns.extend(flags.read_only.patterns);
        self.writable.patterns.extend(flags.writable.patterns);
        self.documents.patterns.extend(flags.documents.patterns);
        self.ignore_missing.extend(flags.ignore_missing);
        // Of two formulas with one name, the first counts.
        self.formulas = [flags.formulas, self.formulas].concat();
        self.no_derive |= flags.no_derive;
        self.deny_warnings |= flags.deny_warnings;
        self.since = flags.since.or(self.since);
        self.mount = flags.mount.or(self.mount);
        self.dialect = flags.dialect.or(self.dialect);
        self.jobs = flags.jobs.or(self.jobs);
        self.color = flags.color.or(self.color);
        self
    }

    /// How a lint or a rule is reported. `Off` means that it does not run.
    pub fn severity(&self, id: &str, usual: Severity, by_default: bool) -> Severity {
        if self.ignore.iter().any(|ignored| ignored == id) {
            return Severity::Off;
        }
        let entry = self.severities.iter().rfind(|entry| entry.id == id);
        let configured = entry.map(|entry| entry.severity);
        if self.select.iter().any(|selected| selected == id) {
            // What is asked for by name runs, even if it is otherwise off.
            return match configured {
                Some(Severity::Off) | None => usual.max(Severity::Warning),
                Some(severity) => severity,
            };
        }
        if !self.select.is_empty() {
            return Severity::Off;
        }
        match configured {
            Some(severity) => severity,
            None if by_default => usual,
            None => Severity::Off,
        }
    }

    /// Whether the severity is the user's own word, which also holds for milder cases of a lint.
    pub fn sets_severity(&self, id: &str) -> bool {
        self.severities.iter().any(|entry| entry.id == id && entry.severity != Severity::Off)
    }
}
