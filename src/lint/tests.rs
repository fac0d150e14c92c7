use foldhash::HashSet;

use super::diagnostic::Diagnostic;
use super::run::{CheckedPart, find_at_each_place};
use super::since::{self, Baseline};
use super::{CheckRequest, Findings};
use crate::analysis::index::KeyTree;
use crate::base::span::FileId;
use crate::change::PathFilter;
use crate::config::{self, PROJECT_FILE, Project};
use crate::model::{FileChange, Model};
use crate::readers::Formulas;
use crate::resolve::samples::{Generator, model_count};
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{Rule, RuleOrigin};

fn request(formulas: &Formulas) -> CheckRequest<'_> {
    CheckRequest { rules: &[], paths: PathFilter::default(), formulas }
}

struct CheckedSample {
    hierarchy: Hierarchy,
    diagnostics: Vec<Diagnostic>,
}

impl CheckedSample {
    fn new(lint: &str, files: &[(&str, &str)]) -> CheckedSample {
        let project = Project { select: vec![lint.to_owned()], ..Project::default() };
        let model = Model::from_texts(project, files.iter().copied()).unwrap();
        let hierarchy = Hierarchy::new(model, Scope::All);
        let findings = super::check(&hierarchy, request(&Formulas::default()));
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

    let baseline = Baseline { hierarchy: old.hierarchy, is_whole: true };
    new.diagnostics =
        since::check_since(&new.hierarchy, request(&Formulas::default()), &baseline).diagnostics;

    assert_eq!(new.places(), ["classes/web.yml:2"]);
}

fn spell(findings: &Findings) -> Vec<String> {
    let spell = |own: &Diagnostic| format!("{:?} {} {:?}", own.place, own.message, own.nodes);
    findings.diagnostics.iter().map(spell).collect()
}

#[test]
fn leaving_out_the_unchanged_views_gives_the_same_new_findings() {
    let formulas = Formulas::default();
    let text = "id: own\nsteps:\n- {move: stage, to: phase, when: {side: left}}\n- remove: own1\n";
    let rule = Rule { origin: RuleOrigin::BuiltIn, ..Rule::from_text(text).unwrap() };
    let request = CheckRequest { rules: &[&rule], ..request(&formulas) };
    let mut found_in_part = 0;
    for seed in 0..2 * model_count() {
        let mut generator = Generator::new(seed);
        let sample = generator.sample();
        let edit = generator.rewrite_or_move(&sample.model);
        let edited = sample.model.of_related(edit.apply(&sample.model).snapshot().clone());
        let hierarchy = Hierarchy::new(edited, Scope::All);
        let baseline = Baseline { hierarchy: sample.hierarchy(), is_whole: true };

        let Some(quick) = since::compare_revised(&hierarchy, request, &baseline, 1) else {
            continue;
        };
        let slow = since::compare_all(&hierarchy, request, &baseline);
        assert_eq!(spell(&quick), spell(&slow), "seed {seed}{}", sample.show_with(&edit));
        found_in_part += usize::from(!quick.diagnostics.is_empty());
    }
    assert!(found_in_part > 10, "{found_in_part}");
}

/// A class with a few keys, among which are slips of all kinds that the tree of keys shows.
fn class_with_slips(generator: &mut Generator) -> String {
    let usual = "  linux: {network: {ntp: {enabled: true}}}\n";
    let blocks = [
        usual,
        usual,
        usual,
        "  linux: {network: {ntp: {enbled: true}}}\n",
        "  linux: {ntp: {enabled: true}}\n",
        "  other: 1\n",
    ];
    let param = "  a: ${_param:domain}\n";
    let slips = ["  a: ${_param:domian}\n", "  a: ${linux:network:ntp:enabld}\n"];
    let reads = ["", param, param, slips[0], slips[1], "  a: ${linux:ntp}\n"];
    let include = generator.pick(&["", "", "classes: [system.c0]\n", "classes: [system.c1]\n"]);
    format!("{include}parameters:\n{}{}", generator.pick(&blocks), generator.pick(&reads))
}

#[test]
fn a_tree_of_keys_that_two_revisions_share_gives_the_findings_of_their_own() {
    let formulas = Formulas::default();
    let settings = "read-only: [classes/system]\n";
    let mut found_by = HashSet::default();
    for seed in 0..4 * model_count() {
        let mut generator = Generator::new(seed);
        let mut files = Vec::new();
        for folder in ["own", "system"] {
            for number in 0..4 {
                let path = format!("classes/{folder}/c{number}.yml");
                files.push((path, class_with_slips(&mut generator)));
            }
        }
        let project = config::read(PROJECT_FILE, settings, Project::read).unwrap();
        let old = Hierarchy::new(Model::from_texts(project, files.clone()).unwrap(), Scope::All);
        let file = FileId(generator.rng.u32(..8));
        let text = class_with_slips(&mut generator);
        let new = old.after(old.model.apply(vec![FileChange::Edit { file, text: text.clone() }]));

        if !KeyTree::can_be_shared(&new, &old) {
            continue;
        }
        let shared = KeyTree::shared_by(&new, &old);
        for own in [&old, &new] {
            let (part, request) = (CheckedPart::whole(own), request(&formulas));
            let quick = find_at_each_place(own, part, request, || shared.copy_for(own));
            let slow = find_at_each_place(own, part, request, || KeyTree::new(own));
            assert_eq!(spell(&quick), spell(&slow), "seed {seed}: {files:#?} {file:?} {text}");
            found_by.extend(slow.diagnostics.iter().map(|finding| finding.rule.as_str()));
        }
    }
    for lint in ["misplaced-key", "misspelt-key", "misspelt-reference"] {
        assert!(found_by.contains(lint), "{lint}");
    }
}

const BLOCK_NAMES: [&str; 8] = ["linux", "server", "user", "host", "port", "name", "on", "_param"];

/// One of a few usual blocks, at times with a level more or less.
fn block_near_its_place(generator: &mut Generator) -> String {
    let usual = ["linux server user", "server host", "linux user host", "user", "0x10 user host"];
    let mut path: Vec<&str> = generator.pick(&usual).split(' ').collect();
    match generator.rng.u8(..8) {
        0 => _ = path.remove(generator.rng.usize(..path.len())),
        1 => path.insert(generator.rng.usize(..path.len()), generator.pick(&BLOCK_NAMES)),
        _ => {}
    }
    let mut text = "parameters:\n".to_owned();
    for (depth, name) in (1..).zip(&path) {
        text += &format!("{}{name}:\n", "  ".repeat(depth));
    }
    let margin = "  ".repeat(path.len() + 1);
    text + &format!("{margin}port: 1\n{margin}name: []\n")
}

/// Requires that the lints find the same if they ask for files as if they have all.
fn advice_whichever_files_are_parsed(files: Vec<(String, String)>) -> Vec<String> {
    let formulas = Formulas::default();
    let project = config::read(PROJECT_FILE, "read-only: [classes/system]\n", Project::read);
    let model = Model::from_texts(project.unwrap(), files.clone()).unwrap();
    let hierarchy = Hierarchy::new(model, Scope::All);
    let (part, request) = (CheckedPart::whole(&hierarchy), request(&formulas));
    let quick = find_at_each_place(&hierarchy, part, request, || KeyTree::new(&hierarchy));
    let slow =
        find_at_each_place(&hierarchy, part, request, || KeyTree::of_all_files(&hierarchy.model));

    let helps = |findings: &Findings| -> Vec<String> {
        findings.diagnostics.iter().flat_map(|own| &own.help).map(ToString::to_string).collect()
    };
    assert_eq!(spell(&quick), spell(&slow), "{files:#?}");
    assert_eq!(helps(&quick), helps(&slow), "{files:#?}");
    helps(&slow)
}

/// The texts are what `parameters` has in one writable class, and in the read-only ones.
fn advice_beside(own: &str, others: &[&str]) -> Vec<String> {
    let mut files = vec![("classes/own.yml".to_owned(), format!("parameters:\n  {own}\n"))];
    for (number, text) in others.iter().enumerate() {
        files.push((format!("classes/system/c{number}.yml"), format!("parameters:\n  {text}\n")));
    }
    advice_whichever_files_are_parsed(files)
}

#[test]
fn an_unparsed_file_counts_although_it_does_not_spell_out_a_key() {
    for (key, name) in [("on", "True"), ("null", "None"), ("0x10", "16"), ("1.50", "1.5")] {
        let usual = format!("{key}: {{net: {{ntp: {{server: a}}}}}}");
        let advice = advice_beside(&format!("{key}: {{ntp: {{server: a}}}}"), &[&usual, &usual]);
        assert_eq!(advice, [format!("move it to `{name}:net:ntp`")]);
    }

    for usual in [
        "a:\n    &k server: 1\n  *k : {port: 1}",
        "a: &d\n    server: {port: 1}\n  !!merge x: *d",
        "a:\n    server: 1\n  ?\n    server\n  : {port: 1}",
        "a: &k server\n  *k : {port: 1}",
        "{a: &k server,*k : {port: 1}}",
        "a: 1\n  ? server\n  : {port: 1}",
        "a: 1\n  \"serv\\x65r\": {port: 1}",
    ] {
        let advice = advice_beside("wrap: {server: {port: 1}}", &[usual, usual]);
        assert_eq!(advice, ["move its keys to `parameters`"], "{usual}");
    }

    let (own, deeper) = ("ntp: {server: a}", "net: {ntp: {server: a}}");
    let by_alias = "x: &k ntp\n  *k : {server: a}";
    assert_eq!(advice_beside(own, &[deeper, deeper]), ["move it to `net:ntp`"]);
    assert_eq!(advice_beside(own, &[deeper, deeper, by_alias, by_alias, by_alias]), [""; 0]);

    let (own, usual) = ("_param: {ntp: {server: a}}", "ntp: {server: a}");
    let stored = "reclass: {storage: {node: {n1: {name: n1, params: {ntp: {server: a}}}}}}";
    assert_eq!(advice_beside(own, &[usual, usual]), ["move it to `ntp`"]);
    assert_eq!(advice_beside(own, &[usual, usual, stored]), [""; 0]);
}

#[test]
fn a_name_can_be_usual_by_one_unparsed_file() {
    let users = ["bob", "eve", "joe", "kim", "max"].map(|user| format!("{user}: {{enabled: 1}}"));
    let staff = format!("users: {{{}}}", users.join(", "));
    let advice = advice_beside("users: {alice: {enbled: 1}}", &[&staff]);
    assert_eq!(advice, ["did you mean `enabled`?"]);
}

#[test]
fn a_key_without_a_value_counts_in_an_unparsed_file() {
    let (own, usual) = ("ntp: {enbled: 1}", "ntp: {enabled, x}");
    assert_eq!(advice_beside(own, &[usual; 3]), ["did you mean `enabled`?"]);
    assert_eq!(advice_beside(own, &[usual, usual, usual, "ntp: {enbled, x}"]), [""; 0]);
}

#[test]
fn the_files_that_the_lints_ask_for_give_the_findings_of_all_files() {
    let mut advice = HashSet::default();
    for seed in 0..4 * model_count() {
        let mut generator = Generator::new(seed);
        let mut files = Vec::new();
        for number in 0..24 {
            let folder = if number < 4 { "own" } else { "system" };
            let path = format!("classes/{folder}/c{number}.yml");
            files.push((path, block_near_its_place(&mut generator)));
        }
        advice.extend(advice_whichever_files_are_parsed(files));
    }
    for help in ["move it to `server`", "move it to `linux:user`", "move its keys to `parameters`"]
    {
        assert!(advice.contains(help), "{help} is not among {advice:?}");
    }
}

#[test]
fn since_sees_what_a_changed_class_reads_although_no_view_has_it() {
    let reader = "parameters:\n  a: ${_param:cluster_domain}\n";
    let slip = "parameters:\n  a: ${_param:cluster_domian}\n";
    let paths = ["own/c0", "system/c1", "system/c2", "system/c3", "unchanged"];
    let files = paths.map(|path| (format!("classes/{path}.yml"), "parameters: {}\n"));
    let project = config::read(PROJECT_FILE, "read-only: [classes/system]\n", Project::read);
    let old = Hierarchy::new(Model::from_texts(project.unwrap(), files).unwrap(), Scope::All);
    let edits = (0..).map(FileId).zip([slip, reader, reader, reader]);
    let edits = edits.map(|(file, text)| FileChange::Edit { file, text: text.to_owned() });
    let new = old.after(old.model.apply(edits.collect()));

    let baseline = Baseline { hierarchy: old, is_whole: true };
    let found = since::compare_revised(&new, request(&Formulas::default()), &baseline, 1).unwrap();

    let lints = Vec::from_iter(found.diagnostics.iter().map(|finding| finding.rule.as_str()));
    assert_eq!(lints, ["misspelt-reference"]);
}
