//! What the reports say, that users' text stays text in them, and that they fit their schemas.

use serde_json::json;

use crate::support::{Run, Sandbox, assert_same_files, items, project, python, text};

#[test]
fn a_report_goes_from_the_verdict_to_the_effect() {
    let example = Sandbox::example();
    example.write("classes/cluster/cedar/odd.yml", "a: [\n");
    let before = example.files();
    for format in ["human", "markdown", "html"] {
        let out = example.run(&format!("migrate --dry-run --format {format}")).exits(1).out;
        let parts = [
            "Would change 6 files (2 rewritten, 4 inherited) and 9 nodes",
            "Needs a person",
            "odd.yml",
            "Edits",
            "pool.yml:8",
            "Effect on nodes",
            "Proven for 9 derived nodes and 6 classes",
        ];
        let places =
            parts.map(|part| out.rfind(part).unwrap_or_else(|| panic!("{part} is not in {out}")));
        assert!(places.is_sorted(), "{out}");
    }
    let report = example.run("migrate --dry-run --format json").exits(1).json();
    let change = json!({"key": "kubernetes:master:network:cnis", "before": null, "after": ["opencontrail"], "nodes": ["ctl01.birch.local"], "kind": "added"});
    assert!(items(&report["models"][0]["changes"]).contains(&change));
    assert_eq!(report["models"][0]["written"], false);
    assert_same_files(&example.files(), &before);
}

#[test]
fn git_applies_the_patch() {
    let files = [
        ("classes/old/é x.yml", "\u{feff}parameters:\r\n  a: 1\r\n  b: 2"),
        ("classes/old/b.yml", "classes:\n- ..top\nparameters:\n  a: 3"),
        ("classes/old/c.yml", "applications: [c]\n"),
        ("classes/top.yml", "parameters: {a: 0}\n"),
        ("nodes/n.yml", "classes:\r\n- old.b\r\n"),
    ];
    for command in ["mv a z:y", "mv b c", "mv --class 'old.*' 'new.er.*'"] {
        let patched = Sandbox::new(files);
        let migrated = Sandbox::new(files);
        patched.commit();
        patched.shell(&format!("cd classes; reclint {command} --dry-run --format diff > ../.git/patch; cd ..; git apply .git/patch")).exits(0);
        migrated.run(command).exits(0).says("Changed");
        assert_same_files(&patched.files(), &migrated.files());
    }
}

fn hostile() -> Sandbox {
    let value = "\"<script>alert(1)</script> ``` | \\e[31m\\n::error::x ##[error]\"";
    let class = format!(
        "parameters:\n  motd: |\n    ::error::from a block\n    ```\n  word: old\n  copy: {value}\n  copy: [{value}, '${{gone<script>}}']\n"
    );
    let sandbox = Sandbox::new([
        ("classes/::error::<script>`|\u{1b}[31m\n::x.yml", class),
        ("rules/r.yml", format!("id: r\nsteps:\n- {{set: word, value: {value}}}\n")),
    ]);
    sandbox.write("reclint.yml", "rules: rules\n");
    sandbox
}

#[test]
fn hostile_text_stays_text() {
    let model = hostile();
    model.commit();
    for format in ["human", "concise", "json", "sarif", "github", "gitlab", "junit"] {
        assert_harmless(&model, "check", format);
    }
    for format in ["human", "json", "markdown", "html"] {
        assert_harmless(&model, "migrate --dry-run", format);
    }
    model.run("migrate").exits(0);
    for format in ["human", "json", "markdown"] {
        assert_harmless(&model, "diff", format);
    }
}

/// The output must show the text, but no terminal, CI runner or browser may act on it.
fn assert_harmless(model: &Sandbox, command: &str, format: &str) {
    let arguments = format!("-C classes {command} --format {format}");
    let output = model.run(&arguments).says("script").omits("\u{1b}").omits("##[").all();
    for line in output.lines() {
        let own_starts = ["::error file=classes/%3A%3Aerror", "::notice title=reclint::Not seen"];
        let is_annotation =
            format == "github" && own_starts.iter().any(|start| line.starts_with(start));
        assert!(is_annotation || !line.trim_start().starts_with("::"), "{arguments}: {line}");
    }
    if ["junit", "html", "markdown"].contains(&format) {
        for line in lines_outside_fences(&output) {
            assert!(!line.contains("<script>"), "{arguments}: {line}");
        }
    }
}

fn lines_outside_fences(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut open_fence = None;
    for line in text.lines() {
        if let Some(fence) = open_fence {
            if line.trim_start().starts_with(fence) {
                open_fence = None;
            }
        } else if line.starts_with("```") && line.ends_with("diff") {
            open_fence = line.strip_suffix("diff");
        } else {
            lines.push(line);
        }
    }
    assert_eq!(open_fence, None, "a fence is not closed:\n{text}");
    lines
}

#[test]
fn a_finding_after_a_control_character_has_one_column_in_every_format() {
    let model = Sandbox::new([("classes/a.yml", "parameters: {a: \"\u{202e}\", b: 1, b: 2}\n")]);
    let concise = model.run("check --format concise").out;
    let (place, _) = concise.split_once(": ").unwrap();
    model.run("check").says(&format!("╭─[{place}]")).says("\\u{202e}");
}

#[test]
fn a_mistake_in_settings_shows_its_line() {
    let model = Sandbox::new([
        ("classes/a.yml", "parameters: {}\n"),
        ("reclint.yml", "\u{feff}jobs: 1\r\nread-onyl: x # \u{1b}[31m ##[error]\r\n"),
    ]);
    let run = model.run("check").exits(2).omits("\u{1b}").omits("##[").omits("\r");
    assert!(run.err.starts_with("error: reclint.yml:2:"), "{}", run.err);
    run.says(" 2 │ read-onyl: x # \\u{1b}[31m ##\\[error]");
    model.run("check --color always").exits(2).says("\u{1b}[0m");
}

#[test]
fn a_table_holds_an_error_of_any_length() {
    let field = "x".repeat(70_000);
    let models = Sandbox::new([
        ("one/classes/a.yml", "parameters: {}\n"),
        ("two/classes/a.yml", "parameters: {}\n"),
        ("two/reclint.yml", &format!("? {field}\n: 1\n")),
    ]);
    let run = models.run("check").exits(1).says("one    0       0         passes\n");
    assert!(run.out.contains(&field));
}

/// Together these reports must have every field of every schema.
#[test]
#[ignore = "needs Python with jsonschema"]
fn json_reports_fit_their_schemas() {
    let models = Sandbox::empty();
    for (name, source) in
        [("example", "example"), ("faults", "snapshots/faults"), ("steps", "snapshots/steps")]
    {
        for (path, text) in Sandbox::copy_of(&project(&format!("testdata/{source}"))).files() {
            models.write(&format!("{name}/{path}"), text);
        }
    }
    models.write("unopened/classes/a.yml", "parameters: {}\n");
    models.write("unopened/reclint.yml", "read-onyl: x\n");
    models.commit();

    let reports = Sandbox::empty();
    let mut number = 0;
    let mut record = |schema: &str, arguments: &str| {
        let run = models.run(&format!("{arguments} --format json"));
        number += 1;
        reports.write(&format!("{schema}/{number}.json"), run.json().to_string());
    };
    record("check", "check");
    record("rules", "-C steps rules");
    record("render", "-C faults render");
    record("render", "-C example render no-such-node --class system.linux.base");
    record("migrate", "-C example mv --class cluster.amber cluster.amber.base --dry-run");
    record("migrate", "migrate");
    models.write("steps/nodes/s1.yml", "classes: [site.south, gone]\n");
    record("diff", "-C steps diff");
    models.write("steps/nodes/s1.yml", "{classes: [site.south, gone], parameters: {a: '${b}'}}");
    record("diff", "-C steps diff --ignore-missing gone");
    models.write("steps/nodes/s1.yml", "parameters: {debug: no}");
    record("diff", "-C steps diff --switch-to reclass-rs");
    models.write("steps/nodes/s1.yml", "parameters: {app: {adress: a}}");
    models.write("old/app/init.sls", "{{ pillar.app.adress }}");
    models.write("new/app/init.sls", "{{ pillar.app.address }}");
    record("diff", "-C steps diff --formulas ../old --to-formulas ../new");
    let entry = r#"{"paths": ["a.yml"], "moves_to": "b.yml", "before": "", "after": ""}"#;
    models.write("faults/.reclint-journal", format!(r#"{{"entries": [{entry}]}}"#));
    record("recover", "recover");

    let mut validate = python();
    validate.current_dir(project("")).arg("tests/check_schemas.py").arg(&reports.root);
    Run::of(&mut validate).exits(0).says("reports accepted");
}

#[test]
fn secrets_are_hidden_except_in_a_patch() {
    let model = Sandbox::new([
        (
            "classes/db.yml",
            "parameters:\n  db:\n    password: hunter2\n    keystone: visible\n    apiKeys: [k-123]\n",
        ),
        ("nodes/n.yml", "classes: [db]\n"),
    ]);
    for format in ["human", "json", "markdown", "html"] {
        model
            .run(&format!("mv db store --dry-run --format {format}"))
            .exits(0)
            .omits("hunter2")
            .omits("k-123")
            .says("visible");
    }
    model.run("mv db store --dry-run --show-secrets").exits(0).says("hunter2");
    model.run("mv db store --dry-run --format diff").exits(0).says("hunter2");
    model.commit();
    model.replace("classes/db.yml", "hunter2", "hunter3");
    model.run("diff").exits(0).says("+   password: <hidden>").omits("hunter");
    model.run("diff --show-secrets").exits(0).says("-   password: hunter2\n+   password: hunter3");
}

#[test]
fn diff_reads_submodules_at_their_pins_and_matches_items_by_name() {
    let jobs = "parameters:\n  jobs:\n  - {name: web, count: 1}\n  - {name: db, count: 1}\n";
    let top = Sandbox::new([
        ("upstream/base.yml", jobs),
        ("model/.gitignore", "classes/service/\n"),
        ("model/classes/service/ntp.yml", "parameters: {ntp: pool}\n"),
        ("model/nodes/a.yml", "classes: [service.ntp, system.base]\n"),
        ("model/nodes/b.yml", "classes: [service.ntp, system.base]\n"),
        ("model/nodes/c.yml", "classes: [service.ntp]\nparameters: {x: '${ntp}'}\n"),
    ]);
    let commit = "git add -A && git commit -qm state";
    top.shell(&format!("cd upstream && git init -q && {commit} && cd ../model && git init -q && git -c protocol.file.allow=always submodule -q add ../upstream classes/system && {commit}")).exits(0);
    top.run("-C model diff").exits(0).says("no difference");
    top.write("model/classes/system/base.yml", "parameters:\n  jobs:\n  - {name: db, count: 2}\n  - {name: web, count: 1}\n  - {name: cache}\n");
    top.replace("model/nodes/c.yml", "${ntp}", "${npt}");
    top.shell(&format!("cd model/classes/system && {commit} && cd ../.. && {commit}")).exits(0);
    let expected = "3 nodes compared: 1 newly failing, 2 changed.\n\nStart failing\n  nodes/c.yml:2: `${npt}` is not defined\n    c\n\n\
                    Caused by classes/system/base.yml\n\n2 nodes: a, b\n  jobs:\n- # in the order [web, db]\n+ # in the order [db, web]\n+ - name: cache\n  - name: db\n-   count: 1\n+   count: 2\n";
    assert_eq!(top.run("-C model diff HEAD~1 HEAD").exits(1).out, expected);
    assert_eq!(
        top.run("-C model diff HEAD HEAD~1 --format json").exits(0).json()["stop_failing"],
        json!(["c"])
    );
}

#[test]
fn explain_shows_layers_chains_and_references() {
    let example = Sandbox::example();
    let run = example.run("explain ctl01.birch.local kubernetes:master:network:engine").exits(0);
    run.says("is opencontrail")
        .says("1. classes/system/kubernetes/master.yml:9  engine: calico  (overridden)")
        .says("→ classes/cluster/birch/kubernetes/control.yml:2");
    let run = example
        .run("explain --class cluster.amber.kubernetes.compute kubernetes:common:api_endpoint")
        .exits(0);
    run.says("${_param:api_address} is 10.1.0.10")
        .says("${_param:subnet} is 10.1.0")
        .says("classes/cluster/amber/init.yml:6");
    example
        .run("explain ctl01.birch.local kubernetes:mastr")
        .exits(1)
        .says("did you mean `kubernetes:master`?");
    example.run("explain ctl01 linux").exits(2).says("did you mean `ctl01.amber.local`?");
}

#[test]
fn render_derives_nodes_and_leaves_a_class_open() {
    let example = Sandbox::example();
    assert_eq!(
        example.render()["cmp02.cedar.local"]["parameters"]["linux"]["network"]["address"],
        "10.3.0.102"
    );
    example
        .run("render --class system.linux.base")
        .exits(0)
        .says("address: ${_param:node_address}");
    let kapitan = Sandbox::new([
        ("inventory/classes/a.yml", "parameters: {l: [1]}\n"),
        ("inventory/targets/t.yml", "classes: [a]\nparameters: {l: null, v: '1.10'}\n"),
    ]);
    assert_eq!(
        kapitan.run("-C inventory/classes render").exits(0).out,
        "t:\n  classes:\n  - a\n  applications: []\n  environment: base\n  parameters:\n    l: null\n    v: '1.10'\n"
    );
}

#[test]
fn many_models_run_in_one_command() {
    let files = Sandbox::example().files();
    let models = Sandbox::empty();
    for root in ["eu/one", "eu/two", "three", "sub"] {
        for (path, text) in &files {
            models.write(&format!("{root}/{path}"), text);
        }
    }
    models.write(".gitmodules", "[submodule \"sub\"]\n  path = sub\n");
    models.write("three/reclint.yml", "read-onyl: x\n");
    models.write(
        "eu/two/classes/cluster/amber/kubernetes/compute.yml",
        "<<<<<<< HEAD\na: 1\n=======\n",
    );
    let report = models.run("migrate --dry-run --format json").exits(1).json();
    let mut rows = Vec::new();
    for model in items(&report["models"]) {
        let root = text(&model["root"]);
        let edits = items(&model["edits"]).len();
        let state = if model["error"].is_string() { "failed" } else { "ran" };
        rows.push(format!("{root} {state} with {edits} edits"));
    }
    assert_eq!(
        rows,
        ["eu/one ran with 6 edits", "eu/two ran with 4 edits", "three failed with 0 edits"]
    );
    let run = models.run("migrate").exits(1).says("did you mean `read-only`?");
    assert!(run.out.ends_with("needs a person: eu/two/classes/cluster/amber/kubernetes/compute.yml\nthree   0      0      0      0        failed\n"), "{}", run.out);
    models.run("check eu").exits(1).says("eu/one  0       0         passes");
}

#[test]
#[ignore = "needs Python, for a terminal"]
fn interactive_writes_only_what_is_accepted() {
    let script =
        "import pty, sys; sys.exit(pty.spawn(['reclint', 'migrate', '--interactive']) >> 8)";
    for (answers, migrated) in [
        ("y\\n\\ny\\n", [true, false, true]),
        ("what\\nn\\na\\n", [false, true, true]),
        ("y\\nq\\n", [true, false, false]),
    ] {
        let example = Sandbox::example();
        example
            .shell(&format!(
                "printf '{answers}' | {} -c \"{script}\"",
                python().get_program().display()
            ))
            .exits(0)
            .says("Continue? [yN]");
        for (cluster, migrated) in ["amber", "birch", "cedar"].into_iter().zip(migrated) {
            for role in ["compute", "control"] {
                let path = format!("classes/cluster/{cluster}/kubernetes/{role}.yml");
                assert_eq!(example.read(&path).contains("cnis"), migrated, "{answers}: {path}");
            }
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_works_in_a_browser() {
    let dom = |model: &Sandbox, driver: &str| {
        model.write(
            "page.html",
            model
                .run("migrate --dry-run --format html")
                .out
                .replace("</body>", &format!("<script type=\"module\">{driver}</script></body>")),
        );
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
        model.shell(&format!("chromium {flags} $([ $(id -u) = 0 ] && echo --no-sandbox) --user-data-dir=profile --dump-dom file://$PWD/page.html")).exits(0)
    };
    let driver = "const box = document.getElementById('filter'); box.value = 'amber inherited'; box.dispatchEvent(new Event('input'));
        const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
        const colour = getComputedStyle(document.querySelector('.add')).backgroundColor;
        document.title = [shown('article').length, shown('svg').length, colour, performance.getEntriesByType('resource').length];";
    dom(&Sandbox::example(), driver).says("<title>2,2,rgb(220, 245, 226),0</title>");
    dom(&hostile(), "document.title = document.scripts.length + ' ' + document.body.innerText.includes('alert(1)')").says("<title>2 true</title>");
}

#[test]
fn help_completions_and_the_manual_cover_every_command() {
    let empty = Sandbox::empty();
    let manual = empty.run("man").exits(0).out;
    for command in [
        "check",
        "migrate",
        "mv",
        "set",
        "rm",
        "hoist",
        "recover",
        "get",
        "uses",
        "nodes",
        "render",
        "explain",
        "diff",
        "rules",
        "completions",
        "man",
    ] {
        empty
            .run(&format!("{command} --help"))
            .exits(0)
            .says("Example")
            .says(&format!("\n  reclint {command}"));
        empty.run("completions zsh").exits(0).says(&format!("({command})"));
        assert!(manual.contains(&format!(".SH \"RECLINT {}\"", command.to_uppercase())));
    }
    let run = empty.run("rules test").exits(0).says(" passed, 0 failed");
    assert!(!run.all().lines().any(|line| line.starts_with("0 passed")), "no rule was tested");
}
