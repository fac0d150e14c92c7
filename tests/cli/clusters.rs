//! Renames the clusters of the real model in `../shared`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Sandbox, entries, items, shared, text};

fn rename(cluster: &str) -> String {
    format!("mv --class 'cluster.{cluster}.*' 'cluster.renamed.*'")
}

#[test]
#[ignore = "needs ../shared"]
fn renames_each_cluster_of_a_checkout() {
    let lab = Sandbox::copy_of(&shared("models/mcp-lab"));
    lab.remove("nodes");
    lab.remove("classes/service");
    let mut clusters = BTreeSet::new();
    for entry in std::fs::read_dir(lab.path("classes/cluster")).unwrap() {
        let entry = entry.unwrap();
        if entry.file_type().unwrap().is_dir() {
            clusters.insert(entry.file_name().into_string().unwrap());
        }
    }
    assert_eq!(clusters.len(), 45);

    let files = lab.files();
    for cluster in clusters {
        let run = lab.run(&format!("{} --accept-changes --dry-run", rename(&cluster)));
        let run = run.exits(0).says("→ classes/cluster/renamed/");
        let folder = format!("classes/cluster/{cluster}/");
        let own_name = format!("  cluster_name: {cluster}\n");
        if files.iter().any(|(path, text)| path.starts_with(&folder) && text.contains(&own_name)) {
            run.says(" cluster_name: renamed");
        }
    }
}

/// The keys at which two trees differ. A list counts as one value.
fn differing_keys(key: &str, old: &Value, new: &Value, found: &mut BTreeSet<String>) {
    let (Some(old_map), Some(new_map)) = (old.as_object(), new.as_object()) else {
        if old != new {
            found.insert(key.trim_start_matches(':').to_owned());
        }
        return;
    };
    for name in old_map.keys().chain(new_map.keys()) {
        differing_keys(&format!("{key}:{name}"), &old[name], &new[name], found);
    }
}

#[test]
#[ignore = "needs ../shared and Python with reclass"]
fn reports_all_that_reclass_gives_differently_after_a_renaming() {
    let lab = Sandbox::copy_of(&shared("models/mcp-lab"));
    // The nodes of the other clusters would only make reclass slow.
    lab.shell("cd nodes && ls | grep -vx -e drivetrain-ha -e drivetrain-ha-clusters | xargs rm -r")
        .exits(0);
    let before = lab.oracle();

    lab.run(&rename("drivetrain-ha")).exits(1).says("1 place needs a person");
    let run = lab.run(&format!("{} --accept-changes --format json", rename("drivetrain-ha")));
    let report = run.exits(0).json();

    let after = lab.oracle();
    let mut changed_nodes = 0;
    for (node, old) in entries(&before) {
        assert_eq!(old.get("error"), after[node].get("error"), "{node}");
        let mut differing = BTreeSet::new();
        differing_keys("", &old["parameters"], &after[node]["parameters"], &mut differing);
        let mut reported = BTreeSet::new();
        for change in items(&report["models"][0]["changes"]) {
            if items(&change["nodes"]).iter().any(|own| text(own) == node) {
                reported.insert(text(&change["key"]).to_owned());
            }
        }
        assert_eq!(differing, reported, "{node}");
        changed_nodes += usize::from(!differing.is_empty());
    }
    assert!(changed_nodes > 0);
}
