//! The real model in `../shared`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Files, Sandbox, assert_same_files, entries, items, shared, text};

fn lab() -> Sandbox {
    Sandbox::copy_of(&shared("models/mcp-lab"))
}

fn as_checked_out() -> Sandbox {
    let lab = lab();
    lab.remove("nodes");
    lab.remove("classes/service");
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

/// The nodes that a finding or a warning names.
fn nodes_of(entry: &Value) -> BTreeSet<&str> {
    items(&entry["nodes"]).iter().map(text).collect()
}

#[track_caller]
fn assert_same_nodes(actual: &Value, expected: &Value) {
    let mut differing = BTreeSet::new();
    for node in entries(actual).keys().chain(entries(expected).keys()) {
        if actual.get(node) != expected.get(node) {
            differing.insert(node);
        }
    }
    assert!(differing.is_empty(), "{differing:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn renders_every_node_as_reclass_does() {
    assert_same_nodes(&lab().render(), &rendered());
}

/// Their `repeat` has `interpolate: true`, so the formula gives them a reference. Their files in the
/// model have the bare name.
const INTERPOLATED_NODES: [&str; 4] = [
    "osd01.virtual-mcp-ocata-dvr-ceph-rgw.local",
    "osd02.virtual-mcp-ocata-dvr-ceph-rgw.local",
    "osd01.virtual-mcp-ocata-ovs-ceph.local",
    "osd02.virtual-mcp-ocata-ovs-ceph.local",
];

#[test]
#[ignore = "needs ../shared"]
fn derives_the_nodes_that_the_salt_master_makes() {
    let lab = lab();
    lab.remove("nodes");
    let derived = lab.render();
    let mut sound = 0;
    for (node, expected) in entries(&rendered()) {
        if expected.get("error").is_none() && !INTERPOLATED_NODES.contains(&node.as_str()) {
            assert!(derived[node] == *expected, "{node} differs");
            sound += 1;
        }
    }
    assert_eq!(sound, 352);

    for (index, node) in INTERPOLATED_NODES.into_iter().enumerate() {
        let params = &derived[node]["parameters"]["_param"];
        let address = &params[format!("ceph_osd_node0{}_address", index % 2 + 1)];
        assert!(address.is_string() && params["single_address"] == *address, "{node}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn check_finds_the_known_faults() {
    let report = lab().run("check --no-derive --format json").exits(1).json();
    let mut files_to_migrate = Vec::new();
    let mut duplicate_keys = 0;
    let mut broken_nodes = BTreeSet::new();
    for finding in items(&report["findings"]) {
        let path = text(&finding["path"]);
        if finding["rule"] == "k8s-network-cnis" {
            files_to_migrate.push(path);
            continue;
        }
        if finding["rule"] == "duplicate-key" && path.starts_with("classes/cluster") {
            duplicate_keys += 1;
        }
        broken_nodes.extend(nodes_of(finding));
    }

    let patch = patch();
    let patched: Vec<&str> = patch.lines().filter_map(|line| line.strip_prefix("+++ b/")).collect();
    assert_eq!(files_to_migrate, patched);
    assert_eq!(duplicate_keys, 35);

    let rendered = rendered();
    let mut failing_in_reclass = BTreeSet::new();
    for (node, data) in entries(&rendered) {
        if data.get("error").is_some() {
            failing_in_reclass.insert(node.as_str());
        }
    }
    assert_eq!(broken_nodes, failing_in_reclass);
}

#[test]
#[ignore = "needs ../shared"]
fn migrates_to_the_maintainers_patch() {
    for open in [lab, as_checked_out] {
        let lab = open();
        let expected = patched(open());
        let before = lab.files();
        assert_eq!(lab.run("migrate --dry-run --format diff").exits(0).out, patch());
        assert_same_files(&lab.files(), &before);
        let report = lab.run("migrate --format json").exits(0).json();
        assert_same_files(&lab.files(), &expected);
        let [warning] = items(&report["models"][0]["warnings"]) else { panic!("{report}") };
        assert!(text(&warning["message"]).contains("`engine: calico` comes back into force"));
        let nodes = nodes_of(warning);
        assert!(!nodes.is_empty());
        assert!(nodes.iter().all(|node| node.contains("contrail")), "{nodes:?}");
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
    assert!(lab.run("migrate --dry-run --format markdown").exits(0).out.len() < 65_536);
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
    let mut before = rendered();
    let mut after = lab.oracle();
    let nodes: Vec<String> = entries(&before).keys().cloned().collect();
    let mut compared = 0;
    for node in &nodes {
        for role in ["pool", "master", "common"] {
            let old = take_network(&mut before[node], role);
            let new = take_network(&mut after[node], role);
            if role != "common" && old["engine"].is_string() {
                assert_network_migrated(&old, &new, &format!("{node} {role}"));
                compared += 1;
            }
        }
    }
    assert!(compared > 44);
    assert_same_nodes(&after, &before);
    let files = lab.files();
    lab.run(command).exits(1);
    assert_same_files(&lab.files(), &files);
}

/// Takes the network settings of a role out of a node, so that all the rest can be compared.
fn take_network(node: &mut Value, role: &str) -> Value {
    match node.pointer_mut(&format!("/parameters/kubernetes/{role}/network")) {
        Some(network) => network.take(),
        None => Value::Null,
    }
}

fn assert_network_migrated(old: &Value, new: &Value, context: &str) {
    let engine = text(&old["engine"]);
    let mut enabled = Vec::new();
    for plugin in ["calico", "flannel", "opencontrail"] {
        if new[plugin]["enabled"] == json!(true) {
            enabled.push(plugin);
        }
    }
    assert_eq!(enabled, [engine], "{context}");
    for gone in ["engine", "cnis", "contrail"] {
        assert_eq!(new[gone], Value::Null, "{context} {gone}");
    }

    let assert_moved = |from: &str, to: &str| {
        assert_eq!(old.pointer(from), new.pointer(to), "{context} {from}");
    };
    assert_moved("/etcd", "/calico/etcd");
    assert_moved("/image", "/calico/image");
    assert_moved("/calicoctl/image", "/calico/calicoctl_image");
    assert_moved("/cni/image", "/calico/cni_image");
    if engine == "opencontrail" {
        assert_moved("/config", "/opencontrail/config");
        assert_moved("/public_network", "/opencontrail/public_network");
        assert_moved("/private_ip_range", "/opencontrail/private_ip_range");
        assert_moved("/contrail_cni/image", "/opencontrail/cni_image");
    }
}

fn committed_lab() -> Sandbox {
    let lab = lab();
    lab.commit();
    lab
}

#[test]
#[ignore = "needs ../shared"]
fn set_overrides_an_inherited_value_for_three_nodes_and_changes_nothing_else() {
    let lab = lab();
    let path = "classes/cluster/k8s-ha-calico/kubernetes/control.yml";
    lab.run(&format!("set kubernetes:master:network:engine flannel {path}")).exits(0);
    let mut expected = rendered();
    for number in 1..=3 {
        let node = &mut expected[format!("ctl0{number}.k8s-ha-calico.local")];
        node["parameters"]["kubernetes"]["master"]["network"]["engine"] = json!("flannel");
    }
    assert_same_nodes(&lab.render(), &expected);
}

#[test]
#[ignore = "needs ../shared"]
fn fix_removes_nearly_all_redundant_overrides_and_no_node_changes() {
    let lab = committed_lab();
    let count =
        || lab.run("check --select redundant-override --format concise").out.lines().count();
    assert_eq!(count(), 1282);
    lab.run("check --select redundant-override --fix").exits(0);
    assert!(count() * 20 <= 1282);
    lab.run("diff").exits(0).says("no difference");
    assert_same_nodes(&lab.render(), &rendered());
}

#[test]
#[ignore = "needs ../shared"]
fn hoist_leaves_one_definition_of_45_and_no_node_changes() {
    let lab = committed_lab();
    let count =
        || lab.files().values().filter(|text| text.contains(" salt_api_password_hash:")).count();
    assert_eq!(count(), 45);
    lab.run("hoist _param:salt_api_password_hash --to cluster.defaults").exits(0);
    assert_eq!(count(), 1);
    lab.run("diff").exits(0).says("no difference");
    let after = lab.render();
    for (name, node) in entries(&rendered()) {
        assert_eq!(after[name]["parameters"], node["parameters"], "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn learns_the_maintainers_change_from_one_cluster() {
    let lab = lab();
    lab.commit();
    let patch = shared("models/mcp-lab.cnis.patch");
    lab.shell(&format!("git apply --include='*/k8s-ha-contrail/*' {}", patch.display())).exits(0);
    let learnt = lab.run("learn --id cnis").exits(0).says("24 more files");

    lab.shell("git checkout -q .").exits(0);
    lab.write("cnis.yml", learnt.out);
    lab.run("rules test cnis.yml").exits(0).says("1 passed");
    lab.run("migrate --rules cnis.yml --rule cnis").exits(0).says("18 inherited");
    lab.remove("cnis.yml");
    assert_same_files(&lab.files(), &patched(self::lab()));
}
