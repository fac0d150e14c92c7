//! The spellings that settings have always been allowed to have.

use super::project::WrittenProject;
use super::schema::schema_text;
use super::{ClassRegex, Ecosystem, Layout, Project, Reclass, ReclassDefaults, read};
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
    let usual = Layout { classes: "classes".into(), nodes: "nodes".into() };
    let defaults =
        ReclassDefaults { layout: &usual, ecosystem: &Ecosystem::Reclass, dialect: None };
    read("reclass-config.yml", text, |file| Reclass::read(file, &defaults))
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

#[test]
fn a_merged_map_may_merge_others_and_the_first_of_a_list_wins() {
    let project = project("since: a\n<<: [{<<: {mount: b, since: c}}, {mount: d, jobs: 2}]\n");
    assert_eq!(project.since.as_deref(), Some("a"));
    assert_eq!(project.mount.as_deref(), Some("b"));
    assert_eq!(project.jobs, Some(2));
    assert!(mistake("'<<': {mount: a}").starts_with("reclint.yml:1:1: unknown field `<<`"));
}

#[test]
fn an_anchor_or_a_tag_is_no_part_of_a_number_that_is_text() {
    let project = project("since: &a 1.10\nmount: *a\nselect: !!int 010\njobs: &b 4\n");
    assert_eq!(project.since.as_deref(), Some("1.10"));
    assert_eq!(project.mount.as_deref(), Some("1.10"));
    assert_eq!(project.select, ["010"]);
    assert_eq!(project.jobs, Some(4));
}

#[test]
fn scalars_that_yaml_1_2_has_no_type_for_are_read() {
    let huge = "9".repeat(30);
    let project = project(&format!("deny-warnings: !!bool yES\nsince: {huge}\nignore: off\n"));
    assert!(project.deny_warnings);
    assert_eq!(project.since, Some(huge));
    assert_eq!(project.ignore, ["off"]);
}

#[test]
fn a_mistake_is_placed_at_its_item_its_entry_or_where_it_is_merged_from() {
    let cases = [
        ("select:\n- a\n- ~", "3:3: `select` must be text"),
        ("select: {a: b}", "1:9: `select` must be text; quote it if it starts with `{` or `[`"),
        ("severity: off", "1:11: `severity` must be a map"),
        ("severity: [a]", "1:11: `severity` must be a map"),
        ("severity:\n  1: eror\n  true: off", "2:6: `1` cannot be `eror`; did you mean `error`?"),
        ("mount: a\n<<:\n  jobs: x", "3:9: `jobs` must be a whole number"),
        ("mount: a\n<<:\n  jbos: 1", "3:3: unknown field `jbos`; did you mean `jobs`?"),
        ("mount: &a x\njobs: *a", "2:7: `jobs` must be a whole number"),
    ];
    for (text, expected) in cases {
        assert_eq!(mistake(text), format!("reclint.yml:{expected}"));
    }
}

#[test]
fn a_class_regex_keeps_its_source_and_matches_at_the_start() {
    let regex: ClassRegex = "a|b".parse().unwrap();
    assert_eq!(regex.source(), "a|b");
    assert!(regex.is_match("b.c").unwrap() && !regex.is_match("c.b").unwrap());
}

#[test]
fn a_wrong_class_regex_is_explained_in_one_line() {
    let wrong = |text: &str| text.parse::<ClassRegex>().unwrap_err();
    assert_eq!(wrong("["), "`[` is not a regular expression: unclosed character class");
    assert_eq!(wrong(r"\p{X}"), r"`\p{X}` is not a regular expression: Unicode property not found");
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
    assert_eq!(reclass(text).unwrap().configured.nodes.unwrap(), "./b/");
    assert!(reclass(&format!("{text}ignore_class_notfound: on\n")).is_err());
}
