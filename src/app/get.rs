//! `get`: the values of a key, with the nodes that get each.

use super::lookup::{self, KnownNodes};
use super::{App, Notice, Unseen, unseen};
use crate::analysis::meant_key::meant_key;
use crate::analysis::values::{self, NodeValues};
use crate::base::data::Name;
use crate::base::error::Result;
use crate::resolve::{Hierarchy, Scope};

pub struct GetRequest<'a> {
    /// As the user wrote it.
    pub key: &'a str,
    /// Names or globs. With none, all nodes are meant.
    pub nodes: &'a [String],
}

pub struct FoundValues {
    pub key: String,
    /// The nodes that were asked, by name.
    pub asked: Vec<Name>,
    pub values: NodeValues,
    pub unseen: Vec<Unseen>,
    pub notices: Vec<Notice>,
    pub hierarchy: Hierarchy,
}

pub fn get(app: &App<'_>, request: &GetRequest<'_>) -> Result<FoundValues> {
    app.in_pool(|| {
        let hierarchy = Hierarchy::without_stand_ins(app.load_only_model()?, Scope::Nodes);
        let question = lookup::question(&hierarchy, request.key)?;
        let mut notices = super::notice::about_model(&hierarchy);
        let nodes = KnownNodes::of(&hierarchy).select(request.nodes, &mut notices);
        let values = values::of_nodes(&hierarchy, &nodes, &question);

        let mut unseen = Vec::new();
        if !values.failing.is_empty() {
            unseen.push(Unseen::FailingNodes {
                engine: hierarchy.model.engine(),
                nodes: values.failing.clone(),
            });
        }
        unseen.extend(unseen::in_model(&hierarchy));
        if !values.open.is_empty() {
            unseen.push(Unseen::OpenValues(values.open.clone()));
        }
        let key = request.key.to_owned();
        if values.groups.is_empty() && !nodes.is_empty() {
            let meant = meant_key(&hierarchy, &question);
            notices.push(Notice::KeyInNoNode { key: key.clone(), meant });
        }
        let asked = nodes.iter().map(|node| node.name).collect();
        Ok(FoundValues { key, asked, values, unseen, notices, hierarchy })
    })
}
