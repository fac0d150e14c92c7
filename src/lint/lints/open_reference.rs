//! `open-reference`: a reference that nothing in sight defines, in a node that lacks a layer.

use crate::analysis::index::mentions;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::lint::prelude::*;
use crate::model::Model;
use crate::model::salt::storage;
use crate::resolve::cluster_of;
use crate::syntax::yaml::search;

pub const LINT: Lint = Lint {
    id: "open-reference",
    severity: Severity::Warning,
    summary: "A reference that nothing in sight defines, and that the absent layer is unlikely to",
    explanation: "The classes of a Salt formula define few `_param` names, and those start with \
                  the formula's name. So in a node that lacks only `service.*` classes, any other \
                  `_param` that stays open will most likely make reclass fail. Each name is \
                  reported once for each cluster. With `--since`, every reference that is newly \
                  open is reported, whatever is absent.",
    bad: &[
        example(".gitignore", "classes/service/\n"),
        example(
            "nodes/web01.yml",
            "classes:\n- service.nginx.server\nparameters:\n  bind: ${_param:address}\n",
        ),
    ],
    good: &[
        example(".gitignore", "classes/service/\n"),
        example(
            "nodes/web01.yml",
            "classes:\n- service.nginx.server\nparameters:\n  _param:\n    address: 10.0.0.1\n  \
             bind: ${_param:address}\n",
        ),
    ],
    check: Check::Fault { advise: None },
};

/// The classes that set a key, or give it to a node through `reclass:storage`.
pub fn definers(model: &Model, key: &Key) -> Vec<FileId> {
    let Some(&name) = key.last() else { return Vec::new() };
    let mut classes = model.ids(|file| file.is_class() && mentions::may_define(file, name));
    classes.retain(|&class| {
        let Some(data) = &model[DocId::first(class)].data else { return false };
        let mut stored =
            storage::PARAMS.iter().flat_map(|pattern| search::find_exact(data, pattern));
        data.get(key).is_some() || stored.any(|hit| storage::node_param_from(&hit.key) == *key)
    });
    classes
}

/// Names the one of `definers` that is nearest to the cluster.
pub fn advise(model: &Model, definers: &[FileId], cluster: Option<Name>) -> Help {
    let own_cluster = cluster.map(|name| name.as_str());
    let distance = |class: &&FileId| match cluster_of(model[**class].name.as_str()) {
        other if other == own_cluster => 0,
        None => 1,
        Some(_) => 2,
    };
    Help::Advice(match definers.iter().min_by_key(distance) {
        Some(&class) => format!(
            "define it in a class of these nodes; `{}` defines it, but not for them",
            model[class].name
        ),
        None => "define it in a class of these nodes; no class in sight does".to_owned(),
    })
}
