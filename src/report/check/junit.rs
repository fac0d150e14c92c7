//! Findings as JUnit XML: a suite for each model, and a failed case for each finding.

use foldhash::HashMap;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Checked, Finding};
use crate::report::escape;
use crate::report::location::Location;

/// quick-junit drops tabs, so they pass through it as a character that escaped text never has.
const TAB_STAND_IN: &str = "\u{ffff}";

pub fn junit(models: &[Checked]) -> String {
    let mut report = quick_junit::Report::new("reclint");
    report.add_test_suites(models.iter().map(suite));
    let xml = report.to_string().expect("writing text to memory cannot fail");
    xml.replace(TAB_STAND_IN, "\t")
}

fn suite(model: &Checked) -> TestSuite {
    let mut suite = TestSuite::new(xml_line(&model.root));
    if !model.unseen.is_empty() {
        let lines: Vec<String> =
            model.unseen.iter().map(|part| xml_line(&part.sentence())).collect();
        suite.set_system_out(lines.join("\n"));
    }
    if model.error.is_some() || model.findings.is_empty() {
        suite.add_test_case(model_case(model));
        return suite;
    }

    let mut uses_of_names: HashMap<String, usize> = HashMap::default();
    for finding in &model.findings {
        let Location { path, line, column, .. } = &finding.location;
        let mut name = format!("{} at {}:{line}:{column}", finding.rule, xml_line(path));

        // GitLab drops cases whose names repeat.
        let uses = uses_of_names.entry(name.clone()).or_default();
        *uses += 1;
        if *uses > 1 {
            name += &format!(" ({uses})");
        }
        suite.add_test_case(finding_case(name, finding));
    }
    suite
}

/// The only case of a model that has no findings, or that could not be checked.
fn model_case(model: &Checked) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some(error) = &model.error {
        status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(xml_line(error));
        status.set_description(xml_line(error));
    }

    let mut case = TestCase::new("check", status);
    case.set_classname(xml_line(&model.root));
    case
}

fn finding_case(name: String, finding: &Finding) -> TestCase {
    let details: Vec<String> = finding.details().iter().map(|line| xml_line(line)).collect();
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(finding.severity.name());
    status.set_message(xml_line(&finding.headline()));
    status.set_description(details.join("\n"));

    let path = xml_line(&finding.location.path);
    let mut case = TestCase::new(name, status);
    case.set_classname(&path);
    case.extra.insert("file".into(), path.into());
    case.extra.insert("line".into(), finding.location.line.to_string().into());
    case
}

/// quick-junit escapes markup itself, but it would drop control characters instead of showing them.
fn xml_line(raw: &str) -> String {
    escape::line(raw).replace('\t', TAB_STAND_IN)
}

#[cfg(test)]
mod tests {
    use super::{Checked, junit};
    use crate::base::error::Error;
    use crate::report::{OutputOptions, error_message};

    #[test]
    fn no_character_of_a_message_is_lost() {
        let error = Error::Refused("<a>\t\u{1b}[31m\u{ffff}\n::b".to_owned());
        let options = OutputOptions { color: false, show_secrets: false };
        let error = Some(error_message(&error, options));
        let xml = junit(&[Checked { error, ..Checked::default() }]);
        assert!(xml.contains(">&lt;a&gt;\t\\u{1b}[31m\\u{ffff}\\n::b</error>"), "{xml}");
    }
}
