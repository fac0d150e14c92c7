//! `check`: the lints' own examples, the formats, and adoption in an old repo.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{BINARY, Files, Run, Sandbox, items, project, python, text};

#[test]
fn each_lint_finds_its_bad_example_and_passes_its_good_one() {
    let empty = Sandbox::empty();
    let catalogue = empty.run("rules --format json").exits(0).json();
    let lints: Vec<&Value> =
        items(&catalogue["rules"]).iter().filter(|item| item["kind"] == "lint").collect();
    assert!(lints.len() >= 21, "a lint of an earlier release is gone");
    for lint in lints {
        let id = text(&lint["id"]);
        let model = |which: &str| {
            Sandbox::new(serde_json::from_value::<Files>(lint["examples"][which].clone()).unwrap())
        };
        let selection =
            if lint["severity"] == "off" { format!("--select {id}") } else { String::new() };
        let found = model("bad").findings(&selection);
        assert!(found.len() == 1 && found[0].ends_with(&format!(" {id}")), "{id}: {found:?}");
        model("bad").run(&format!("check {selection}")).exits((lint["severity"] == "error").into());
        assert_eq!(model("good").findings(&selection), [""; 0], "{id}");
        empty
            .run(&format!("rules {id}"))
            .exits(0)
            .says(text(&lint["explanation"]))
            .says("Bad:")
            .says("Good:");
    }
}

#[test]
fn the_page_of_lints_is_up_to_date() {
    let page = Sandbox::empty().run("rules --format markdown").exits(0).out;
    assert!(
        page == std::fs::read_to_string(project("docs/lints.md")).unwrap(),
        "run: reclint rules --format markdown > docs/lints.md"
    );
}

#[test]
fn an_inherited_key_is_shown_with_its_source_and_the_fix() {
    let example = Sandbox::example();
    let run = example
        .run("check")
        .exits(1)
        .says("[classes/cluster/amber/kubernetes/compute.yml:2:3]")
        .says("2 │ - system.kubernetes.pool");
    run.says("[classes/system/kubernetes/pool.yml:8:9]")
        .says("to fix it, run: reclint migrate")
        .says("6 errors and 0 warnings in 12 files and 12 derived nodes");
    example
        .run("check --format concise classes/cluster/birch/kubernetes/control.yml")
        .exits(1)
        .says("control.yml:8:9: error[k8s-network-cnis]")
        .omits("amber");
    example.run("migrate").exits(0);
    example.run("check").exits(0).says("No findings");
}

fn broken() -> Sandbox {
    Sandbox::new([
        (".gitmodules", "[submodule \"vendor\"]\n  path = classes/vendor\n"),
        ("classes/vendor/db.yml", "parameters:\n  dsn: ${_param:db_host}\n  x: 1\n  x: 2\n"),
        ("classes/base.yml", "parameters:\n  _param: {address: 1}\n  dns: [a]\n"),
        (
            "classes/web.yml",
            "classes:\n- base\n- vendor.db\nparameters:\n  dns: b\n  bind: ${_param:adress}\n",
        ),
        ("classes/spare.yml", "parameters:\n  mode: 0644\n"),
        ("nodes/w1.yml", "classes: [web]\nparameters: {n: 1}\n"),
        ("nodes/w2.yml", "classes: [web]\nparameters: {n: 2}\n"),
        ("nodes/ok.yml", "classes: [base]\nparameters: {n: 2}\n"),
    ])
}

#[test]
fn a_fault_is_reported_once_where_it_can_be_fixed() {
    let model = broken();
    let expected = [
        "classes/spare.yml:2 yaml-typing",
        "classes/web.yml:3 unresolved-reference",
        "classes/web.yml:5 merge-conflict",
        "classes/web.yml:6 unresolved-reference",
    ];
    assert_eq!(model.findings(""), expected);
    let report = model.run("check --format json").exits(1).json();
    for finding in &items(&report["findings"])[1..] {
        assert_eq!(finding["nodes"], json!(["w1", "w2"]));
    }
    assert!(text(&report["findings"][3]["message"]).ends_with("did you mean `${_param:address}`?"));
    assert_eq!(report["findings"][2]["related"][0]["path"], "classes/base.yml");
    assert_eq!(report["read_only_findings"], 1);
    assert_eq!(model.findings("classes/base.yml"), expected[1..]);
    assert_eq!(model.findings("nodes/ok.yml .gitmodules"), [""; 0]);
    let notice = "notice: no class, node or document of a model is at .gitmodules\n";
    assert_eq!(model.run("check .gitmodules").exits(0).all(), notice);
    assert_eq!(model.run("check --jobs 1").exits(1).out, model.run("check --jobs 4").exits(1).out);
}

#[test]
fn nodes_that_look_alike_can_still_fail_apart() {
    let model = Sandbox::new([
        ("classes/web.yml", "parameters:\n  ports: {http: 80}\n  port: ${ports:${scheme}}\n"),
        ("classes/db.yml", "parameters:\n  peers: [a]\n"),
        ("nodes/a.yml", "classes: [web]\nparameters: {scheme: http}\n"),
        ("nodes/b.yml", "classes: [web]\nparameters: {scheme: ftp}\n"),
        ("nodes/c.yml", "classes: [db]\nparameters: {peers: [b]}\n"),
        ("nodes/d.yml", "classes: [db]\nparameters: {peers: b}\n"),
    ]);
    assert_eq!(
        model.findings(""),
        ["classes/web.yml:3 unresolved-reference", "nodes/d.yml:2 merge-conflict"]
    );
}

#[test]
fn since_reports_only_what_is_new() {
    let model = broken();
    model.shell("git init -q .").exits(0);
    assert_eq!(model.findings("--since HEAD").len(), 4);
    model.commit();
    model.write("classes/web.yml", format!("# moved\n# down\n{}", model.read("classes/web.yml")));
    model.shell("git mv classes/spare.yml classes/extra.yml").exits(0);
    model.run("check --since HEAD").exits(0).says("Not new, and not shown: 4 findings");
    model.write("classes/extra.yml", "parameters:\n  umask: 0644\n  mode: 0644\n");
    assert_eq!(model.findings("--since HEAD"), ["classes/extra.yml:2 yaml-typing"]);
    model.remove("classes/base.yml");
    model.run("check --since HEAD").exits(1).says("`base` does not exist").says("nodes/ok.yml:1");
    model.run("check --since no-such-branch").exits(2).says("no-such-branch");
}

#[test]
fn github_commands_have_the_documented_form() {
    let run = broken().run("check --format github").exits(1);
    run.says("::warning file=classes/spare.yml,line=2,col=9,endLine=2,endColumn=13,title=yaml-typing::classes/spare.yml:2:9: `0644` is read as the number 420%0Awrite");
}

#[test]
#[ignore = "needs Python with sarif-pydantic and junitparser"]
fn sarif_and_junit_are_read_by_other_tools() {
    let model = broken();
    model.write("classes/a b&<c>.yml", "clases: []\n");
    model.write("out.sarif", model.run("check --format sarif").exits(1).out);
    model.write("out.xml", model.run("check --format junit").exits(1).out);
    let script = "
import junitparser, sarif_pydantic
run = sarif_pydantic.Sarif.model_validate_json(open('out.sarif').read()).runs[0]
assert all(run.tool.driver.rules[result.rule_index].id == result.rule_id for result in run.results)
print(len(run.results), run.results[0].locations[0].physical_location.artifact_location.uri)
cases = [case for suite in junitparser.JUnitXml.fromfile('out.xml') for case in suite]
print(len({case.name for case in cases if not case.is_passed}), cases[0].classname)";
    let run = Run::of(python().current_dir(&model.root).args(["-c", script])).exits(0);
    assert_eq!(run.out, "5 classes/a%20b%26%3Cc%3E.yml\n5 classes/a b&<c>.yml\n");
}

#[test]
#[ignore = "needs Python with pre-commit, and builds the hook from the last commit"]
fn pre_commit_installs_the_hooks_and_they_refuse_fix_and_pass() {
    // The binary under test is not on the path.
    try_hooks("", &std::env::var("PATH").unwrap());
}

#[test]
#[ignore = "needs Python with pre-commit"]
fn the_hooks_for_an_installed_reclint_do_the_same_and_need_no_compiler() {
    try_hooks(
        "-system",
        &format!("{}:/usr/bin:/bin", Path::new(BINARY).parent().unwrap().display()),
    );
}

/// `ending` follows the id of each hook.
fn try_hooks(ending: &str, path: &str) {
    let repo =
        Sandbox::new([("classes/web.yml", "parameters: {}\n"), ("notes.yml", "not: [a model\n")]);
    let head =
        repo.shell(&format!("git -C '{}' rev-parse HEAD", project("").display())).exits(0).out;
    let hooks = format!(
        "  hooks:\n  - id: reclint{ending}\n  - id: reclint-new{ending}\n  - id: reclint-migrate{ending}\n    stages: [manual]\n"
    );
    repo.write(
        ".pre-commit-config.yaml",
        format!(
            "repos:\n- repo: file://{}\n  rev: '{}'\n{hooks}",
            project("").display(),
            head.trim()
        ),
    );
    let home = tempfile::tempdir().unwrap();
    // The build is kept between runs.
    let shell = |script: &str| {
        let mut bash = repo.command("bash");
        bash.env("PRE_COMMIT_HOME", home.path())
            .env("PATH", path)
            .env("ENDING", ending)
            .env("CARGO_TARGET_DIR", project("target"))
            .env("PYTHON", python().get_program());
        Run::of(bash.args(["-ec", script]))
    };
    shell("git init -q . && git add -A && $PYTHON -m pre_commit install && git commit -m start")
        .exits(0);
    repo.write(
        "classes/web.yml",
        "parameters:\n  kubernetes:\n    pool:\n      network:\n        engine: calico\n",
    );
    shell("git commit -am engine").exits(1).says("k8s-network-cnis");
    shell("$PYTHON -m pre_commit run reclint-migrate$ENDING --hook-stage manual --all-files")
        .exits(1)
        .says("files were modified by this hook");
    assert!(repo.read("classes/web.yml").ends_with("cnis:\n        - calico\n"));
    shell("git commit -am cnis").exits(0).omits("Failed");

    repo.write("-notes.yml", "a: 1\n");
    repo.write("classes/all.yml", "classes: [web]\n");
    shell("git add -A && git commit -m dash").exits(0).omits("Failed");
    // pre-commit names no file for this commit.
    shell("git rm -q classes/web.yml && SKIP=reclint-new$ENDING git commit -m deletion")
        .exits(1)
        .says("class-not-found");
}
