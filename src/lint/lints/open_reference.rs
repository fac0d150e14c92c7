//! `open-reference`: a reference that nothing in sight defines, in a node that lacks a layer.

use crate::analysis::index::mentions;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::lint::prelude::*;
use crate::model::Model;
use crate::model::salt::storage;
use crate::resolve::cluster_of;

pub const LINT: Lint = Lint {
    id: "open-reference",
    severity: Severity::Warning,
    summary: "A reference to a key that no file defines, and that the absent layer is unlikely to",
    explanation: "The classes of a Salt formula define few `_param` names, and those start with \
                  the formula's name. So in a node that lacks only `service.*` classes, any other \
                  `_param` that stays open will most likely make reclass fail. Each name is \
                  reported once for each cluster. With `--since`, every reference that is newly \
                  open is reported, whatever is absent.",
    bad: &[
        example(".gitignore", "classes/service/\n"),
        example("classes/web.yml", WEB),
        example("nodes/web01.yml", "classes:\n- web\n"),
    ],
    good: &[
        example(".gitignore", "classes/service/\n"),
        example("classes/web.yml", WEB),
        example(
            "nodes/web01.yml",
            "classes:\n- web\nparameters:\n  _param:\n    address: 10.0.0.1\n",
        ),
    ],
    check: Check::Fault { advise: None },
};

pub const ADVICE: &str = "define it in a class of these nodes";

const WEB: &str = "classes:\n- service.nginx.server\nparameters:\n  bind: ${_param:address}\n";

/// A class that sets a key, or gives it to some node through `reclass:storage`.
pub struct Definer {
    class: Name,
    is_for_other_nodes: bool,
}

pub fn definers(model: &Model, key: &Key) -> Vec<Definer> {
    let mut found = Vec::new();
    let Some(&name) = key.last() else { return found };
    for id in model.ids(|file| file.is_class() && mentions::may_define(file, name)) {
        let document = &model[DocId::first(id)];
        let Some(data) = &document.data else { continue };
        if data.get(key).is_some() {
            found.push(Definer { class: document.name, is_for_other_nodes: false });
        } else if storage::given_params(data).iter().any(|(given, _)| given == key) {
            found.push(Definer { class: document.name, is_for_other_nodes: true });
        }
    }
    found
}

/// How far a definer is from the nodes that need it. The first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    is_outside_cluster: bool,
    is_for_other_nodes: bool,
    has_cluster: bool,
}

/// Names the one of `definers` that is nearest to the cluster.
pub fn advise(definers: &[Definer], cluster: Option<Name>) -> Help {
    let own_cluster = cluster.map(|name| name.as_str());
    let distance = |definer: &&Definer| {
        let its_cluster = cluster_of(definer.class.as_str());
        Distance {
            is_outside_cluster: its_cluster != own_cluster,
            is_for_other_nodes: definer.is_for_other_nodes,
            has_cluster: its_cluster.is_some(),
        }
    };
    let example = match definers.iter().min_by_key(distance) {
        Some(Definer { class, .. })
            if cluster_of(class.as_str()).is_some_and(|its| Some(its) != own_cluster) =>
        {
            format!("`{class}` defines it for another cluster")
        }
        Some(Definer { class, is_for_other_nodes: false }) => {
            format!("`{class}` defines it, and they do not include that")
        }
        Some(Definer { class, .. }) => format!("`{class}` gives it to other nodes"),
        None => "no class in sight defines it".to_owned(),
    };
    Help::Advice(format!("{ADVICE}; {example}"))
}
