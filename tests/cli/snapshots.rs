//! What every command prints in every format, with standard output and standard error apart.
//! After an intended change, `INSTA_UPDATE=always cargo test snapshots` rewrites the files.

use crate::support::{BINARY, Run, Sandbox, project};

const CHECK_FORMATS: [&str; 6] = ["human", "concise", "json", "sarif", "github", "junit"];
const MIGRATE_FORMATS: [&str; 5] = ["human", "diff", "json", "markdown", "html"];
const TEXT_FORMATS: [&str; 3] = ["human", "json", "markdown"];

fn model(name: &str) -> Sandbox {
    Sandbox::copy_of(&project(&format!("testdata/snapshots/{name}")))
}

/// Runs the commands one after another, and compares all that they print with a snapshot.
#[track_caller]
fn snapshot(name: &str, sandbox: &Sandbox, commands: &[&str]) {
    let mut transcript = String::new();
    for arguments in commands {
        let mut command = sandbox.command(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command.env("COLUMNS", "100").env("NO_COLOR", "1");
        let run = Run::of(&mut command);
        transcript += &format!("$ reclint {arguments}\n--- exit {}\n", run.code);
        transcript += &format!("--- stdout\n{}--- stderr\n{}\n", run.out, run.err);
    }
    let transcript = transcript
        .replace(sandbox.root.to_str().unwrap(), "[ROOT]")
        .replace(&format!("reclint {}", env!("CARGO_PKG_VERSION")), "reclint [VERSION]")
        .replace(
            &format!("\"version\": \"{}\"", env!("CARGO_PKG_VERSION")),
            "\"version\": [VERSION]",
        )
        .replace('\u{1b}', "␛");
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(project("tests/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, transcript));
}

#[track_caller]
fn snapshot_formats(name: &str, sandbox: &Sandbox, command: &str, formats: &[&str]) {
    for format in formats {
        snapshot(&format!("{name}-{format}"), sandbox, &[&format!("{command} --format {format}")]);
    }
}

/// A sound model, one that needs a person, and one that cannot be opened.
fn many_models() -> Sandbox {
    let top = Sandbox::new([
        ("clean/classes/a.yml", "parameters: {}\n"),
        ("unopened/classes/a.yml", "parameters: {}\n"),
        ("unopened/reclint.yml", "read-onyl: x\n"),
    ]);
    for (path, text) in Sandbox::example().files() {
        top.write(&format!("eu/stuck/{path}"), text);
    }
    top.write("eu/stuck/classes/cluster/amber/kubernetes/compute.yml", "<<<<<<< HEAD\na: 1\n");
    top
}

#[test]
fn check() {
    snapshot_formats("check-example", &Sandbox::example(), "check", &CHECK_FORMATS);
    snapshot_formats("check-faults", &model("faults"), "check", &CHECK_FORMATS);
    snapshot_formats("check-models", &many_models(), "check", &CHECK_FORMATS);
    snapshot_formats("check-steps", &model("steps"), "check", &["human", "json"]);
}

#[test]
fn check_options() {
    let faults = model("faults");
    let commands = [
        "check --select unused-param,unused-class,redundant-override --format concise",
        "check classes/spare.yml --deny-warnings",
        "-C classes check web.yml --format concise",
        "check --fix --select duplicate-key,duplicate-include",
        "check --since HEAD",
    ];
    faults.commit();
    faults.write("classes/new.yml", "parameters:\n  mode: 0755\n");
    snapshot("check-options", &faults, &commands);
}

#[test]
fn derived_nodes() {
    let commands = [
        "check",
        "render --format json",
        "explain web01.oak.local _param:address",
        "explain web01.oak.local nginx:bind",
        "mv _param:address _param:ip --dry-run",
        "mv --class cluster.oak.web cluster.oak.www --dry-run",
    ];
    snapshot("derived", &model("derived"), &commands);
}

#[test]
fn migrate() {
    let dry_run = "migrate --dry-run";
    snapshot_formats("migrate-example", &Sandbox::example(), dry_run, &MIGRATE_FORMATS);
    snapshot_formats("migrate-steps", &model("steps"), dry_run, &MIGRATE_FORMATS);
    snapshot_formats("migrate-models", &many_models(), dry_run, &MIGRATE_FORMATS);
    let commands = ["migrate classes/cluster/birch", "migrate", "migrate", "check"];
    snapshot("migrate-written", &Sandbox::example(), &commands);
}

#[test]
fn migrate_documents() {
    for kind in ["pillar", "stream", "manifest", "json", "template"] {
        let sandbox = Sandbox::copy_of(&project(&format!("testdata/documents/{kind}/before")));
        sandbox.commit();
        snapshot(&format!("documents-{kind}"), &sandbox, &["check", "migrate", "diff"]);
    }
}

#[test]
fn mv() {
    let example = Sandbox::example();
    let key = "mv _param:api_address _param:api_vip --writable classes/system --dry-run";
    snapshot_formats("mv-key", &example, key, &MIGRATE_FORMATS);
    let class = "mv --class cluster.amber cluster.amber.base --dry-run";
    snapshot_formats("mv-class", &example, class, &MIGRATE_FORMATS);
    let refused = [
        "mv _param:api_address _param:api_vip",
        "mv --class cluster.amber.kubernetes.control cluster.amber.control",
        "mv _param:api_adress _param:api_vip",
        "mv --class cluster.ambre cluster.oak",
        "mv a:* b:*",
    ];
    snapshot("mv-refused", &example, &refused);
}

#[test]
fn render() {
    let example = Sandbox::example();
    snapshot_formats("render-node", &example, "render ctl01.birch.local", &["yaml", "json"]);
    snapshot_formats("render-faults", &model("faults"), "render", &["yaml", "json"]);
    let commands = ["render --class system.linux.base", "render ctl01", "render --class sytem"];
    snapshot("render-other", &example, &commands);
}

#[test]
fn explain() {
    let commands = [
        "explain ctl01.birch.local kubernetes:master:network:engine",
        "explain --class cluster.amber.kubernetes.compute kubernetes:common:api_endpoint",
        "explain ctl01.birch.local kubernetes",
        "explain ctl01.birch.local kubernetes:mastr",
        "explain ctl01 linux",
    ];
    snapshot("explain", &Sandbox::example(), &commands);
    snapshot("explain-faults", &model("faults"), &["explain w1 dns", "explain w1 bind"]);
}

#[test]
fn get_uses_and_nodes() {
    let example = Sandbox::example();
    let formats = ["human", "json"];
    snapshot_formats("get", &example, "get kubernetes:*:network:engine *.birch.*", &formats);
    snapshot_formats("uses-key", &example, "uses _param:api_address", &formats);
    snapshot_formats("uses-class", &example, "uses --class system.kubernetes.master", &formats);
    let commands = [
        "nodes",
        "nodes --class cluster.oak.web --format json",
        "get nginx:bind",
        "uses _param:address",
        "uses --class cluster.oak.web",
    ];
    snapshot("derived-questions", &model("derived"), &commands);
}

#[test]
fn diff() {
    let steps = model("steps");
    steps.commit();
    snapshot("diff-none", &steps, &["diff", "diff no-such-branch"]);
    steps.run("migrate").exits(1);
    steps.write("nodes/new.yml", "classes: [site.north]\n");
    steps.write("nodes/s1.yml", "classes: [site.south, gone]\n");
    steps.remove("nodes/n2.yml");
    snapshot_formats("diff", &steps, "diff", &TEXT_FORMATS);
    snapshot("diff-stat", &steps, &["diff --stat", "diff --stat --format markdown"]);
}

#[test]
fn learn() {
    let example = Sandbox::example();
    example.commit();
    let init = "classes/cluster/amber/init.yml";
    example.replace("classes/cluster/amber/kubernetes/compute.yml", "mtu:", "frame_size:");
    example.replace(
        init,
        "    subnet:",
        "    # Ships the logs.\n    log_host: 10.1.0.5\n    subnet:",
    );
    example.write("classes/cluster/amber/new.yml", "");
    snapshot("learn", &example, &["learn", "learn HEAD HEAD"]);
}

#[test]
fn rules() {
    let steps = model("steps");
    snapshot_formats("rules", &steps, "rules", &TEXT_FORMATS);
    let commands = ["rules merge-conflict", "rules k8s-network-cnis", "rules merge-conflcit"];
    snapshot("rules-one", &steps, &commands);
    snapshot("rules-test", &steps, &["rules test", "rules test rules", "rules test classes"]);
}

#[test]
fn mistakes_in_rules() {
    let mistakes = [
        "id: r\nsumary: x\nsteps: [{remove: a}]\n",
        "steps: [{remove: a}]\n",
        "id: r\nid: s\nsteps: [{remove: a}]\n",
        "id: a b\nsteps: [{remove: a}]\n",
        "id: duplicate-key\nsteps: [{remove: a}]\n",
        "version: 2\nid: r\nsteps: [{remove: a}]\n",
        "id: r\nseverity: warn\nsteps: [{remove: a}]\n",
        "id: r\ndefault: maybe\nsteps: [{remove: a}]\n",
        "id: r\nsteps: []\n",
        "id: r\nsteps:\n- mvoe: a\n  to: b\n",
        "id: r\nsteps:\n- move: a\n  too: b\n",
        "id: r\nsteps:\n- move: a\n  remove: b\n",
        "id: r\nsteps:\n- move: a\n  to: b:$1\n",
        "id: r\nsteps:\n- set: a\n",
        "id: r\nsteps:\n- add-include: a\n",
        "id: r\nsteps:\n- allow: a\n",
        "id: r\nsteps: [{remove: a}]\ntests:\n- before: {../a.yml: ''}\n",
        "id: r\nsteps: [{remove: a}\n",
    ];
    for (number, text) in mistakes.iter().enumerate() {
        let sandbox = Sandbox::new([("classes/a.yml", "parameters: {}\n"), ("rules/r.yml", text)]);
        snapshot(&format!("mistake-rule-{number:02}"), &sandbox, &["check --rules rules"]);
    }
}

#[test]
fn mistakes_in_settings() {
    let mistakes = [
        ("reclint.yml", "ignore: [yaml-typing]\nread-onyl: x\n"),
        ("reclint.yml", "severity:\n  yaml-typing: eror\n"),
        ("reclint.yml", "jobs: many\n"),
        ("reclint.yml", "ignore-missing:\n- ok\n- '('\n"),
        ("reclint.yml", "ignore: [yaml-typign]\n"),
        ("reclint.yml", "- a list\n"),
        ("reclass-config.yml", "class_mappings:\n- /open a\n"),
        ("reclass-config.yml", "allow_none_override: perhaps\n"),
    ];
    for (number, (path, text)) in mistakes.into_iter().enumerate() {
        let sandbox = Sandbox::new([("classes/a.yml", "parameters: {}\n"), (path, text)]);
        snapshot(&format!("mistake-settings-{number:02}"), &sandbox, &["check"]);
    }
    snapshot("no-model", &Sandbox::new([("notes.txt", "")]), &["check", "migrate gone"]);
}

#[test]
fn help() {
    let commands = [
        "--help",
        "--version",
        "check --help",
        "migrate --help",
        "mv --help",
        "set --help",
        "rm --help",
        "hoist --help",
        "recover --help",
        "get --help",
        "uses --help",
        "nodes --help",
        "render --help",
        "explain --help",
        "diff --help",
        "rules --help",
    ];
    let example = Sandbox::example();
    snapshot("help", &example, &commands);
    snapshot("man", &example, &["man"]);
    snapshot("completions", &example, &["completions fish"]);
}

#[test]
fn colour() {
    let commands = [
        "--color always check classes/cluster/birch",
        "--color always explain ctl01.birch.local kubernetes:master:network:engine",
        "--color always migrate classes/cluster/birch",
        "--color always diff",
    ];
    let example = Sandbox::example();
    example.commit();
    snapshot("colour", &example, &commands);
}

#[test]
fn kapitan() {
    let sandbox = Sandbox::copy_of(&project("testdata/kapitan"));
    let switch = "diff --switch-to reclass-rs";
    let as_markdown = format!("{switch} --format markdown");
    snapshot("kapitan", &sandbox, &["check --format concise", switch, &as_markdown]);
}

#[test]
fn commodore() {
    let sandbox = Sandbox::copy_of(&project("testdata/component-shop"));
    let commands = [
        "check --format concise",
        "migrate",
        "explain outlet shop:replicas",
        "mv shop:tz shop:timezone",
    ];
    snapshot("commodore", &sandbox, &commands);
}
