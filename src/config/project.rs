//! `reclint.yml`. The flags of the same names are laid over it.

use regex::Regex;

use super::{Field, Globs};
use crate::base::severity::Severity;
use crate::base::span::Problem;

pub const PROJECT_FILE: &str = "reclint.yml";

#[derive(Clone, Debug, Default)]
pub struct Project {
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    pub severities: Vec<(String, Severity)>,
    pub deny_warnings: bool,
    pub since: Option<String>,
    /// The rules that `migrate` runs.
    pub rule: Vec<String>,
    /// Folders of rule files.
    pub rules: Vec<String>,
    pub read_only: Globs,
    pub writable: Globs,
    pub ignore_missing: Vec<Regex>,
    pub mount: Option<String>,
    pub documents: Globs,
    pub jobs: Option<usize>,
    pub color: Option<String>,
}

const FIELDS: &[&str] = &[
    "version",
    "select",
    "ignore",
    "severity",
    "severities",
    "deny-warnings",
    "since",
    "rule",
    "rules",
    "read-only",
    "writable",
    "ignore-missing",
    "mount",
    "documents",
    "jobs",
    "color",
];

/// As in reclass, the pattern must match at the start of a class name.
pub fn parse_regex(text: &str) -> Result<Regex, String> {
    Regex::new(&format!("^(?:{text})")).map_err(|error| {
        let cause = error.to_string();
        format!(
            "`{text}` is not a regular expression: {}",
            cause.rsplit("error: ").next().unwrap_or(&cause)
        )
    })
}

impl Project {
    pub fn read(file: Field<'_>) -> Result<Project, Problem> {
        let fields = file.fields(FIELDS)?;
        fields.get("version").map(|version| version.choice(&["1"])).transpose()?;
        let mut severities = Vec::new();
        for table in ["severity", "severities"].into_iter().filter_map(|name| fields.get(name)) {
            for (_, field) in table.entries()? {
                severities.push((field.name.to_owned(), field.severity()?));
            }
        }
        let globs = |name| fields.list(name, Globs::parse_one).map(Globs);
        let number =
            |text: &str| text.parse().map_err(|_| "`jobs` must be a whole number".to_owned());
        let color = fields.get("color").map(|color| color.choice(&["auto", "always", "never"]));
        Ok(Project {
            select: fields.texts("select")?,
            ignore: fields.texts("ignore")?,
            severities,
            deny_warnings: fields.flag("deny-warnings", false)?,
            since: fields.text("since")?,
            rule: fields.texts("rule")?,
            rules: fields.texts("rules")?,
            read_only: globs("read-only")?,
            writable: globs("writable")?,
            ignore_missing: fields.list("ignore-missing", parse_regex)?,
            mount: fields.text("mount")?,
            documents: globs("documents")?,
            jobs: fields.get("jobs").map(|jobs| jobs.parse(number)).transpose()?,
            color: color.transpose()?.map(str::to_owned),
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
        self.read_only.0.extend(flags.read_only.0);
        self.writable.0.extend(flags.writable.0);
        self.documents.0.extend(flags.documents.0);
        self.ignore_missing.extend(flags.ignore_missing);
        self.deny_warnings |= flags.deny_warnings;
        self.since = flags.since.or(self.since);
        self.mount = flags.mount.or(self.mount);
        self.jobs = flags.jobs.or(self.jobs);
        self.color = flags.color.or(self.color);
        self
    }

    /// How a lint or a rule is reported. `Off` means that it does not run.
    pub fn severity(&self, id: &str, usual: Severity, by_default: bool) -> Severity {
        let listed = |ids: &[String]| ids.iter().any(|listed| listed == id);
        let set =
            self.severities.iter().rfind(|(listed, _)| listed == id).map(|(_, severity)| *severity);
        match set {
            _ if listed(&self.ignore) => Severity::Off,
            Some(Severity::Off) | None if listed(&self.select) => usual.max(Severity::Warning),
            _ if !self.select.is_empty() && !listed(&self.select) => Severity::Off,
            Some(severity) => severity,
            None if by_default => usual,
            None => Severity::Off,
        }
    }

    /// Whether the severity is the user's own word, which also holds for milder cases of a lint.
    pub fn sets_severity(&self, id: &str) -> bool {
        self.severities.iter().any(|(listed, severity)| listed == id && *severity != Severity::Off)
    }
}
