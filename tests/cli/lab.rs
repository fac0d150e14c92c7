//! The real model in `../shared`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::{Files, Sandbox, assert_same_files, items, shared, text};

fn lab() -> Sandbox {
    Sandbox::copy_of(&shared("models/mcp-lab"))
}

fn as_checked_out() -> Sandbox {
    let lab = lab();
    ["nodes", "classes/service"].iter().for_each(|path| lab.remove(path));
    lab
}

fn rendered() -> Value {
    let file = std::fs::File::open(shared("models/mcp-lab.rendered.json.gz")).unwrap();
    serde_json::from_reader(std::io::BufReader::new(flate2::read::GzDecoder::new(file))).unwrap()
}

fn patch() -> String {
    std::fs::read_to_string(shared("models/mcp-lab.cnis.patch")).unwrap()
}

fn patched(lab: Sandbox) -> Files {
    lab.shell(&format!("git apply {}", shared("models/mcp-lab.cnis.patch").display())).exits(0);
    lab.files()
}

fn nodes_of<'a>(entries: impl IntoIterator<Item = &'a Value>) -> BTreeSet<&'a str> {
    entries.into_iter().flat_map(|entry| items(&entry["nodes"])).map(text).collect()
}

#[track_caller]
fn assert_same_nodes(actual: &Value, expected: &Value) {
    let differing: Vec<&String> = expected
        .as_object()
        .unwrap()
        .iter()
        .filter(|(node, data)| actual[node] != **data)
        .map(|(node, _)| node)
        .collect();
    assert!(differing.is_empty() && actual == expected, "{differing:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn renders_every_node_as_reclass_does() {
    assert_same_nodes(&lab().render(), &rendered());
}

#[test]
#[ignore = "needs ../shared"]
fn derives_the_nodes_that_the_salt_master_makes() {
    let lab = lab();
    lab.remove("nodes");
    let (derived, expected) = (lab.render(), rendered());
    let sound: Vec<_> = expected
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, data)| data.get("error").is_none())
        .collect();
    let differing: Vec<_> =
        sound.iter().filter(|(node, data)| derived[node] != **data).map(|(node, _)| node).collect();
    assert_eq!((sound.len(), differing), (356, vec![]));
}

#[test]
#[ignore = "needs ../shared"]
fn check_finds_the_known_faults() {
    let report = lab().run("check --format json").exits(1).json();
    let of = |rules: &'static [&str]| {
        items(&report["findings"])
            .iter()
            .filter(move |finding| rules.contains(&text(&finding["rule"])))
    };
    let patch = patch();
    let files: Vec<&str> = patch.lines().filter_map(|line| line.strip_prefix("+++ b/")).collect();
    assert_eq!(
        of(&["k8s-network-cnis"]).map(|finding| text(&finding["path"])).collect::<Vec<_>>(),
        files
    );
    assert_eq!(
        of(&["duplicate-key"])
            .filter(|finding| text(&finding["path"]).starts_with("classes/cluster"))
            .count(),
        35
    );
    let rendered = rendered();
    let failing: BTreeSet<&str> = rendered
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, data)| data.get("error").is_some())
        .map(|(node, _)| node.as_str())
        .collect();
    assert_eq!(
        nodes_of(
            items(&report["findings"])
                .iter()
                .filter(|finding| finding["rule"] != "k8s-network-cnis")
        ),
        failing
    );
}

#[test]
#[ignore = "needs ../shared"]
fn migrates_to_the_maintainers_patch() {
    for open in [lab, as_checked_out] {
        let (lab, expected) = (open(), patched(open()));
        let before = lab.files();
        assert_eq!(lab.run("migrate --dry-run --format diff").exits(0).out, patch());
        assert_same_files(&lab.files(), &before);
        let report = lab.run("migrate --format json").exits(0).json();
        assert_same_files(&lab.files(), &expected);
        let [warning] = items(&report["models"][0]["warnings"]) else { panic!("{report}") };
        assert!(text(&warning["message"]).contains("`engine: calico` comes back into force"));
        assert!(
            nodes_of([warning]).iter().all(|node| node.contains("contrail"))
                && !nodes_of([warning]).is_empty()
        );
        assert_eq!(lab.findings("--select k8s-network-cnis"), [""; 0]);
        lab.run("migrate").exits(0).says("Nothing to change");
        assert_same_files(&lab.files(), &expected);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn reports_diff_and_explain_tell_the_story() {
    let lab = lab();
    lab.run("migrate --dry-run")
        .exits(0)
        .says("26 files (8 rewritten, 18 inherited) and 44 nodes")
        .says("Already failing")
        .says("22 nodes: `kubernetes:master:network:cnis` becomes `[calico]`");
    assert!(lab.run("migrate --dry-run --format markdown").out.len() < 65_536);
    let explained =
        lab.run("explain ctl01.k8s-ha-contrail.local kubernetes:master:network:engine").exits(0);
    explained
        .says("1. classes/system/kubernetes/master/cluster.yml:14  engine: calico")
        .says("2. classes/cluster/k8s-ha-contrail/kubernetes/control.yml:69  engine: opencontrail");
    lab.commit();
    lab.run("migrate").exits(0);
    let diff = lab.run("diff --format json").exits(0).json();
    let keys: BTreeSet<String> = items(&diff["changes"])
        .iter()
        .map(|change| text(&change["key"]).replace("kubernetes:", "").replace(":network", ""))
        .collect();
    assert_eq!(Vec::from_iter(keys), ["master:cnis", "master:engine", "pool:cnis", "pool:engine"]);
}

#[test]
#[ignore = "needs ../shared"]
fn twenty_copies_migrate_in_one_command() {
    let fleet = Sandbox::empty();
    fleet
        .shell(&format!(
            "for n in $(seq -w 20); do cp -r --no-preserve=mode {} m$n; done",
            shared("models/mcp-lab").display()
        ))
        .exits(0);
    let broken = "m07/classes/cluster/k8s-compact/kubernetes/compute.yml";
    fleet.replace(broken, "parameters:\n", "<<<<<<< HEAD\nparameters:\n=======\n");
    fleet
        .run("migrate")
        .exits(1)
        .says(broken)
        .says("conflict markers")
        .says("Changed 518 files in 20 of 20 models");
}

#[test]
#[ignore = "needs ../shared and Python with reclass"]
fn mv_changes_one_name_and_nothing_else() {
    let lab = lab();
    lab.run("mv _param:kubernetes_calicoctl_image _param:kubernetes_calico_calicoctl_image --writable 'classes/**'").exits(0);
    lab.run("mv --class cluster.k8s-ha-calico.infra cluster.k8s-ha-calico.base").exits(0);
    let before = lab.files();
    lab.run("mv --class cluster.k8s-ha-calico.kubernetes.control cluster.k8s-ha-calico.kubernetes.master").exits(1).says("computed name").says("read-only");
    assert_same_files(&lab.files(), &before);
    let renamed = rendered()
        .to_string()
        .replace("\"kubernetes_calicoctl_image\"", "\"kubernetes_calico_calicoctl_image\"")
        .replace("\"cluster.k8s-ha-calico.infra\"", "\"cluster.k8s-ha-calico.base\"");
    assert_same_nodes(&lab.oracle(), &serde_json::from_str(&renamed).unwrap());
}

#[test]
#[ignore = "needs ../shared and Python with reclass"]
fn four_rules_leave_each_node_with_its_own_plugin() {
    let lab = lab();
    let command = "migrate --rule k8s-calico-keys,k8s-contrail-keys,k8s-network-cnis,k8s-network-enabled --writable 'classes/**' --format json";
    let report = lab.run(command).exits(1).json();
    for skip in items(&report["models"][0]["skipped"]) {
        assert!(
            text(&skip["path"]).starts_with("classes/s")
                && text(&skip["message"]).contains("they share this file"),
            "{skip}"
        );
    }
    let (mut before, mut after, mut roles) = (rendered(), lab.oracle(), 0);
    for (node, role) in rendered()
        .as_object()
        .unwrap()
        .keys()
        .flat_map(|node| ["pool", "master", "common"].map(|role| (node, role)))
    {
        let take = |nodes: &mut Value| {
            nodes[node]
                .pointer_mut(&format!("/parameters/kubernetes/{role}/network"))
                .map(Value::take)
        };
        let (Some(old), Some(new)) = (take(&mut before), take(&mut after)) else { continue };
        let Some(engine) = old["engine"].as_str().filter(|_| role != "common") else { continue };
        roles += 1;
        let enabled: Vec<&str> = ["calico", "flannel", "opencontrail"]
            .into_iter()
            .filter(|plugin| new[plugin]["enabled"] == json!(true))
            .collect();
        assert_eq!(
            (enabled, &new["engine"], &new["cnis"], &new["contrail"]),
            (vec![engine], &Value::Null, &Value::Null, &Value::Null),
            "{node}"
        );
        let mut moves = BTreeMap::from([
            ("/etcd", "/calico/etcd"),
            ("/image", "/calico/image"),
            ("/calicoctl/image", "/calico/calicoctl_image"),
            ("/cni/image", "/calico/cni_image"),
        ]);
        if engine == "opencontrail" {
            moves.extend([
                ("/config", "/opencontrail/config"),
                ("/public_network", "/opencontrail/public_network"),
                ("/private_ip_range", "/opencontrail/private_ip_range"),
                ("/contrail_cni/image", "/opencontrail/cni_image"),
            ]);
        }
        moves.iter().for_each(|(from, to)| {
            assert_eq!(old.pointer(from), new.pointer(to), "{node} {role} {from}")
        });
    }
    assert!(roles > 44);
    assert_same_nodes(&after, &before);
    let files = lab.files();
    lab.run(command);
    assert_same_files(&lab.files(), &files);
}
