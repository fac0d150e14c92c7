//! Findings as GitHub workflow commands, and as JUnit XML.

use foldhash::HashMap;

use super::{Checked, Finding, Location, all};
use crate::lint::diagnostic::Severity;
use crate::report::escape::{self, markup};

pub fn github(models: &[Checked]) -> String {
    let data = |text: &str| {
        escape::text(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let command = |finding: &Finding| {
        let Location { path, line, column, end_column, .. } = &finding.at;
        let place = format!(
            "file={},line={line},col={column},endLine={line},endColumn={end_column}",
            property(path)
        );
        format!(
            "::{} {place},title={}::{}\n",
            finding.severity.name(),
            property(finding.rule.as_str()),
            data(&finding.details().join("\n"))
        )
    };
    let failures = models.iter().filter_map(|model| {
        Some(format!("::error title=reclint::{}\n", data(model.error.as_ref()?)))
    });
    all(models).map(command).chain(failures).collect()
}

/// A suite for each model and a case for each finding. GitLab drops cases whose names repeat.
pub fn junit(models: &[Checked]) -> String {
    let mut suites = String::new();
    let (mut tests, mut failures, mut errors) = (0, 0, 0);
    for model in models {
        let root = markup(&model.root);
        let mut seen: HashMap<String, usize> = HashMap::default();
        let mut case = |finding: &Finding| {
            let (path, line) = (markup(&finding.at.path), finding.at.line);
            let name = format!("{} at {path}:{line}:{}", finding.rule, finding.at.column);
            let repeat = seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            let name = if *repeat > 1 { format!("{name} ({repeat})") } else { name };
            let details: Vec<String> = finding.details().iter().map(|line| markup(line)).collect();
            let kind = if finding.severity == Severity::Error { "error" } else { "warning" };
            format!(
                "    <testcase classname=\"{path}\" name=\"{name}\" file=\"{path}\" line=\"{line}\">\n      \
                 <failure type=\"{kind}\" message=\"{}\">{}</failure>\n    </testcase>\n",
                markup(&finding.headline()),
                details.join("\n")
            )
        };
        let cases = match &model.error {
            Some(error) => format!(
                "    <testcase classname=\"{root}\" name=\"check\">\n      <error message=\"{0}\">{0}</error>\n    </testcase>\n",
                markup(error)
            ),
            None if model.findings.is_empty() => {
                format!("    <testcase classname=\"{root}\" name=\"check\"/>\n")
            }
            None => model.findings.iter().map(&mut case).collect(),
        };
        let own =
            (model.findings.len().max(1), model.findings.len(), usize::from(model.error.is_some()));
        suites += &format!(
            "  <testsuite name=\"{root}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{cases}  </testsuite>\n",
            own.0, own.1, own.2
        );
        (tests, failures, errors) = (tests + own.0, failures + own.1, errors + own.2);
    }
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"reclint\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\">\n{suites}</testsuites>\n"
    )
}
