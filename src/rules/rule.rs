//! A rule, and the file that it is written in.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::rule_test::WrittenTest;
use super::steps::WrittenStep;
use super::{Action, Demand, Policy, RuleTest, Step};
use crate::analysis::conditions::Conditions;
use crate::base::data::Name;
use crate::base::error;
use crate::base::severity::Severity;
use crate::base::span::Problem;
use crate::config::{
    self, Deferred, EcosystemName, Field, FormatVersion, Globs, WrittenChoice, WrittenFlag,
    WrittenList, WrittenText, present,
};

#[derive(Clone)]
pub struct Rule {
    pub id: Name,
    pub summary: String,
    pub explanation: Option<String>,
    /// Printed in every report that holds its edits.
    pub notice: Option<String>,
    /// Whether it runs without being named.
    pub default: bool,
    /// If there are any, it runs without being named only in these.
    pub ecosystems: Vec<EcosystemName>,
    pub severity: Severity,
    pub steps: Vec<Step>,
    pub tests: Vec<RuleTest>,
    pub origin: RuleOrigin,
}

/// Where a rule comes from. It is displayed as messages name that place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RuleOrigin {
    BuiltIn,
    /// One of the user's files, by the path that messages show.
    File(String),
    /// The arguments of a command such as `mv`.
    CommandLine,
}

/// Gives the text of a file that a rule names.
pub type FileReader<'a> = &'a dyn Fn(&RuleOrigin, &str) -> error::Result<String>;

/// What a rule is read with, besides its own text.
pub struct RuleSource<'a> {
    pub origin: RuleOrigin,
    pub read_file: FileReader<'a>,
}

impl RuleSource<'_> {
    pub(super) const WITHOUT_FILES: RuleSource<'static> =
        RuleSource { origin: RuleOrigin::CommandLine, read_file: &|_, _| Ok(String::new()) };
}

impl fmt::Display for RuleOrigin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            RuleOrigin::BuiltIn => "built in",
            RuleOrigin::File(path) => path,
            RuleOrigin::CommandLine => "the command line",
        })
    }
}

/// A migration or a policy for reclass models.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "reclint rule")]
pub(super) struct WrittenRule {
    #[serde(rename = "version", default, deserialize_with = "present")]
    _version: Option<WrittenChoice<FormatVersion>>,
    /// Letters, digits, `-`, `_` and `.`. A rule with the id of a built-in one replaces it.
    id: WrittenText,
    /// What the rule does, in one line.
    summary: Option<WrittenText>,
    /// Printed by `reclint rules ID`.
    explanation: Option<WrittenText>,
    /// Printed in each report that holds the rule's edits.
    notice: Option<WrittenText>,
    /// With false, the rule runs only when it is named with `--rule` or `--select`.
    #[serde(default)]
    default: WrittenFlag,
    /// Unless it is named, the rule runs only in models of these tools.
    #[serde(default)]
    ecosystems: WrittenList<WrittenChoice<EcosystemName>>,
    /// The severity of its findings; `error` by default.
    #[serde(default, deserialize_with = "present")]
    severity: Option<WrittenChoice<Severity>>,
    /// What the rule does, in order.
    #[schemars(length(min = 1))]
    #[serde(rename = "steps")]
    _steps: Deferred<Vec<WrittenStep>>,
    /// Run by `reclint rules test`.
    #[serde(rename = "tests", default)]
    _tests: Deferred<Vec<WrittenTest>>,
}

impl Rule {
    /// `owner_of` names what has an id already, if anything does.
    pub(super) fn read(
        file: Field<'_>,
        source: RuleSource<'_>,
        owner_of: impl Fn(&str) -> Option<String>,
    ) -> Result<Rule, Problem> {
        let written: WrittenRule = file.read()?;
        if let Some(owner) = owner_of(&written.id) {
            let message = format!("the id `{}` is already that of {owner}", &*written.id);
            return Err(file.field("id").problem(message));
        }
        let id = file.field("id").blame(parse_id(&written.id))?;

        let mut steps = Vec::new();
        for step in file.field("steps").items() {
            steps.push(Step::read(step.called("a step"), &source)?);
        }
        if steps.is_empty() {
            return Err(file.field("steps").problem("a rule needs at least one step"));
        }

        let mut tests = Vec::new();
        for (index, test) in file.field("tests").items().into_iter().enumerate() {
            tests.push(RuleTest::read(test.called("a test"), index + 1)?);
        }

        Ok(Rule {
            id,
            summary: trimmed(written.summary).unwrap_or_default(),
            explanation: trimmed(written.explanation),
            notice: trimmed(written.notice),
            default: written.default.or(true),
            ecosystems: written.ecosystems.items.iter().map(|choice| choice.0).collect(),
            severity: written.severity.map_or(Severity::Error, |severity| severity.0),
            steps,
            tests,
            origin: source.origin,
        })
    }

    /// A rule that reclint has written itself. It names no other file.
    pub fn from_text(text: &str) -> error::Result<Rule> {
        config::read("the rule", text, |file| Rule::read(file, RuleSource::WITHOUT_FILES, |_| None))
    }

    /// A rule of one step, for a command line.
    pub fn of(id: &str, summary: String, action: Action) -> Rule {
        Rule {
            id: Name::new(id),
            summary,
            explanation: None,
            notice: None,
            default: false,
            ecosystems: Vec::new(),
            severity: Severity::Error,
            steps: vec![Step {
                action,
                paths: Globs::default(),
                except: Globs::default(),
                when: Conditions::default(),
                accepts_effects: false,
                each: None,
            }],
            tests: Vec::new(),
            origin: RuleOrigin::CommandLine,
        }
    }

    /// Whether what it finds in one node depends on all the others.
    pub fn compares_nodes(&self) -> bool {
        let compares = |step: &Step| {
            matches!(&step.action, Action::Policy(Policy { demand: Demand::Unique { .. }, .. }))
        };
        self.steps.iter().any(compares)
    }

    pub fn edits(&self) -> bool {
        self.steps.iter().any(|step| step.action.edits())
    }
}

pub fn parse_id(text: &str) -> Result<Name, String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    if !text.starts_with(char::is_alphanumeric) || !text.chars().all(is_allowed) {
        return Err("an id is made of letters, digits, `-`, `_` and `.`".to_owned());
    }
    Ok(Name::new(text))
}

fn trimmed(text: Option<WrittenText>) -> Option<String> {
    text.map(|text| text.trim().to_owned())
}
