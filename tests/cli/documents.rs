//! Files around the model.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, assert_same_files, files_in, items, project, python};

fn before(kind: &str) -> Sandbox {
    Sandbox::copy_of(&project(&format!("testdata/documents/{kind}/before")))
}

#[test]
fn each_kind_migrates_to_exact_bytes() {
    for kind in ["pillar", "stream", "manifest", "json", "template"] {
        let sandbox = before(kind);
        let mut expected = sandbox.files();
        expected.extend(files_in(&project(&format!("testdata/documents/{kind}/after"))));
        sandbox.run("check").exits(1);
        assert_eq!(
            sandbox.run("migrate").exits(0).out.contains("checked for structure only"),
            kind == "template"
        );
        assert_same_files(&sandbox.files(), &expected);
        sandbox.run("check").exits(0);
        sandbox.run("migrate").exits(0).says("Nothing to change");
    }
}

#[test]
fn diff_compares_by_name_not_position() {
    let manifest = before("manifest");
    manifest.remove("reclint.yml");
    manifest.commit();
    manifest.replace("edge.manifest.yml", "- name: docker\n  version: \"31.1.0\"\n", "");
    manifest.replace(
        "edge.manifest.yml",
        "instance_groups:",
        "- name: docker\n  version: \"32.0.0\"\ninstance_groups:",
    );
    let report = manifest.run("diff --documents '*.manifest.yml' --format json").exits(0).json();
    let [change] = items(&report["changes"]) else { panic!("{report}") };
    assert_eq!(change["key"], "releases:[name=docker]:version");
    assert_eq!(change["after"], "32.0.0");

    let stream = before("stream");
    stream.commit();
    let text = stream.read("site/genesis.yaml");
    let mut documents: Vec<&str> = text.split_inclusive("...\n").collect();
    documents.reverse();
    assert_ne!(documents.concat(), text);
    stream.write("site/genesis.yaml", documents.concat());
    stream.run("diff").exits(0).says("2 documents compared: no difference");
}

#[test]
#[ignore = "needs Python with Jinja"]
fn the_template_renders_to_the_migrated_data_in_each_branch() {
    let sandbox = before("template");
    let path = "{{cookiecutter.name}}/kubernetes/compute.yml";
    let script = "import jinja2, json, sys, yaml
template = jinja2.Template(open(sys.argv[1]).read(), undefined=jinja2.StrictUndefined)
print(json.dumps([yaml.safe_load(template.render(cookiecutter={'name': 'oak', sys.argv[2]: value})) for value in ('contrail', 'none', 'flannel')]))";
    let render = |variable| {
        Run::of(python().args(["-c", script]).arg(sandbox.path(path)).arg(variable)).exits(0).json()
    };
    let mut expected = render("sdn");
    let lists = [json!(["opencontrail"]), json!([]), json!(["flannel"])];
    for (data, cnis) in expected.as_array_mut().unwrap().iter_mut().zip(lists) {
        let network: &mut Value = &mut data["parameters"]["kubernetes"]["pool"]["network"];
        assert!(network.as_object_mut().unwrap().remove("engine").is_some());
        network["cnis"] = cnis;
    }
    sandbox.run("migrate").exits(0);
    assert_eq!(render("plugin"), expected);
}
