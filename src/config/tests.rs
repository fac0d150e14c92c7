//! The spellings that settings have always been allowed to have.

use super::project::WrittenProject;
use super::schema::schema_text;
use super::{Layout, Project, Reclass, read};
use crate::base::error::{Error, Result};
use crate::base::generated::assert_up_to_date;
use crate::base::severity::Severity;

fn project(text: &str) -> Project {
    read("reclint.yml", text, Project::read).unwrap()
}

fn mistake(text: &str) -> String {
    read("reclint.yml", text, Project::read).unwrap_err().to_string()
}

fn reclass(text: &str) -> Result<Reclass> {
    let usual = Layout { classes: "classes".into(), nodes: "nodes".into(), kapitan: false };
    read("reclass-config.yml", text, |file| Reclass::read(file, &usual))
}

#[test]
fn the_schema_is_up_to_date() {
    assert_up_to_date("schemas/reclint.schema.json", &schema_text::<WrittenProject>());
}

#[test]
fn booleans_are_those_of_yaml_1_1() {
    assert!(project("deny-warnings: yes").deny_warnings);
    assert!(!project("deny-warnings: Off").deny_warnings);
    assert_eq!(project("severity: {a: off}").severity("a", Severity::Error, true), Severity::Off);
    let quoted = mistake("deny-warnings: 'yes'");
    assert_eq!(quoted, "reclint.yml:1:16: `deny-warnings` must be true or false");
}

#[test]
fn one_value_is_a_list_of_one() {
    let project = project("ignore: a\nread-only: classes/system\n");
    assert_eq!(project.ignore, ["a"]);
    assert!(project.read_only.matches("classes/system/a.yml"));
}

#[test]
fn null_is_absence_except_for_a_choice_or_a_number() {
    let project = project("ignore:\nseverity: ~\nsince: null\ndeny-warnings:\n");
    assert!(project.ignore.is_empty() && project.severities.is_empty());
    assert!(project.since.is_none() && !project.deny_warnings);
    assert_eq!(mistake("jobs: ~"), "reclint.yml:1:7: `jobs` must be text");
    assert_eq!(mistake("color: ~"), "reclint.yml:1:8: `color` must be text");
}

#[test]
fn any_scalar_is_text_as_it_is_spelled() {
    let project = project("since: 1.10\nselect: [007, no, 2018-03-01]\njobs: '4'\nversion: 1\n");
    assert_eq!(project.since.as_deref(), Some("1.10"));
    assert_eq!(project.select, ["007", "no", "2018-03-01"]);
    assert_eq!(project.jobs, Some(4));
    assert_eq!(self::project("jobs: 010").jobs, Some(10));
}

#[test]
fn severities_wins_over_severity() {
    let project = project("severities: {a: error}\nseverity: {a: off, b: warning}\n");
    assert_eq!(project.severity("a", Severity::Warning, true), Severity::Error);
    assert_eq!(project.severity("b", Severity::Error, true), Severity::Warning);
}

#[test]
fn aliases_and_merge_keys_are_followed() {
    let project = project("<<: {mount: a, since: b}\nsince: c\nselect: &ids [x]\nignore: *ids\n");
    assert_eq!(project.mount.as_deref(), Some("a"));
    assert_eq!(project.since.as_deref(), Some("c"));
    assert_eq!(project.ignore, ["x"]);
}

#[test]
fn unknown_tags_are_passed_over() {
    let project = project("!settings\nmount: !name 1.10\nignore: !ids [a]\n");
    assert_eq!(project.mount.as_deref(), Some("1.10"));
    assert_eq!(project.ignore, ["a"]);
}

#[test]
fn a_bom_and_every_line_end_are_read() {
    for end in ["\n", "\r\n", "\r"] {
        let text = format!("\u{feff}mount: 1.10{end}ignore:{end}- a{end}");
        assert_eq!(project(&text).mount.as_deref(), Some("1.10"));
        let wrong = mistake(&format!("{text}jobs: x{end}"));
        assert_eq!(wrong, "reclint.yml:4:7: `jobs` must be a whole number");
    }
}

#[test]
fn an_empty_file_sets_nothing() {
    for text in ["", "# Nothing yet.\n", "---\n", "{}"] {
        assert_eq!(format!("{:?}", project(text)), format!("{:?}", Project::default()));
    }
}

/// This is why the derived types are fed from the tree.
#[test]
fn serde_yaml_would_refuse_valid_settings() {
    for text in ["deny-warnings: yes", "<<: {mount: a}", "ignore: a"] {
        project(text);
        assert!(serde_yaml::from_str::<WrittenProject>(text).is_err(), "{text}");
    }
}

#[test]
fn a_mistake_carries_its_source() {
    let source = "mount: a\nread-only: ['a**']\n";
    let Err(Error::Invalid { text, span, .. }) = read("reclint.yml", source, Project::read) else {
        panic!("the glob is accepted");
    };
    assert_eq!(text, source);
    assert_eq!(span.of(&text), "'a**'");
}

#[test]
fn reclass_settings_may_repeat_keys_and_hold_anything_that_is_not_used() {
    let text =
        "storage_type: {a: b}\nnodes_uri: a\nnodes_uri: ./b/\nignore_class_notfound_regexp: {}\n";
    assert_eq!(reclass(text).unwrap().layout.nodes, "b");
    assert!(reclass(&format!("{text}ignore_class_notfound: on\n")).is_err());
}
