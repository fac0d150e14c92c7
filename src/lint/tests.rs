use super::diagnostic::Diagnostic;
use super::since::{self, Baseline};
use crate::change::PathFilter;
use crate::config::Project;
use crate::model::Model;
use crate::readers::Formulas;
use crate::resolve::{Hierarchy, Scope};

struct CheckedSample {
    hierarchy: Hierarchy,
    diagnostics: Vec<Diagnostic>,
}

impl CheckedSample {
    fn new(lint: &str, files: &[(&str, &str)]) -> CheckedSample {
        let project = Project { select: vec![lint.to_owned()], ..Project::default() };
        let model = Model::from_texts(project, files.iter().copied()).unwrap();
        let hierarchy = Hierarchy::new(model, Scope::All);
        let findings = super::check(&hierarchy, &[], PathFilter::new(&[]), &Formulas::default());
        CheckedSample { hierarchy, diagnostics: findings.diagnostics }
    }

    fn places(&self) -> Vec<String> {
        self.diagnostics
            .iter()
            .map(|diagnostic| self.hierarchy.model.locate(diagnostic.place))
            .collect()
    }
}

#[test]
fn a_misplaced_param_is_fine_if_a_query_reads_it() {
    let text = "parameters:
  app:
    _param:
      role: web
  peers: $[ if exports:role == self:app:_param:role ]
";
    let checked = CheckedSample::new("misplaced-param", &[("classes/web.yml", text)]);
    assert_eq!(checked.places(), [""; 0]);
}

#[test]
fn a_misplaced_param_is_not_read_by_a_longer_name_or_an_escaped_reference() {
    let text = "parameters:
  _parm:
    port: 80
  longer: ${_parms:port}
  escaped: \\${_parm:port}
";
    let checked = CheckedSample::new("misplaced-param", &[("classes/web.yml", text)]);
    assert_eq!(checked.places(), ["classes/web.yml:2"]);
}

#[test]
fn a_stored_class_name_is_not_relative_to_the_class_that_stores_it() {
    let master = "parameters:
  reclass:
    storage:
      node:
        web01:
          classes:
          - .web
";
    let files = [
        ("nodes/cfg01.yml", "classes:\n- site.master\n"),
        ("classes/site/master.yml", master),
        ("classes/site/web.yml", "parameters: {}\n"),
    ];
    assert_eq!(CheckedSample::new("unused-class", &files).places(), ["classes/site/web.yml:1"]);
}

#[test]
fn of_like_findings_the_one_on_a_changed_line_is_new() {
    let old = [("classes/web.yml", "parameters:\n  b: 0644\n")];
    let new = [("classes/web.yml", "parameters:\n  a: 0644\n  b: 0644\n")];
    let old = CheckedSample::new("yaml-typing", &old);
    let mut new = CheckedSample::new("yaml-typing", &new);

    let baseline =
        Baseline::new(old.hierarchy.model, &[], PathFilter::new(&[]), &Formulas::default(), true);
    since::take_old(&new.hierarchy, &mut new.diagnostics, &baseline);

    assert_eq!(new.places(), ["classes/web.yml:2"]);
}
