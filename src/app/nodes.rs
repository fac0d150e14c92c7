//! `nodes`: the names of the nodes, or of those that have a class.

use super::lookup::{self, KnownNodes};
use super::{App, Notice, Unseen, notice, unseen};
use crate::base::data::Name;
use crate::base::error::Result;
use crate::model::DocKind;
use crate::resolve::{Hierarchy, Scope, View};

pub struct NodesRequest<'a> {
    /// Names or globs. With none, all nodes are meant.
    pub nodes: &'a [String],
    /// A name or a glob.
    pub class: Option<&'a str>,
}

pub struct FoundNodes {
    /// By name.
    pub nodes: Vec<FoundNode>,
    pub unseen: Vec<Unseen>,
    pub notices: Vec<Notice>,
}

pub struct FoundNode {
    pub name: Name,
    pub is_derived: bool,
    /// `path:line` of the entry that describes a derived node, or the path of the node's file.
    pub source: String,
}

pub fn nodes(app: &App<'_>, request: &NodesRequest<'_>) -> Result<FoundNodes> {
    app.in_pool(|| {
        let hierarchy = Hierarchy::new(app.load_only_model()?, Scope::Nodes);
        let mut notices = notice::about_model(&hierarchy);
        let mut views = KnownNodes::of(&hierarchy).select(request.nodes, &mut notices);
        if let Some(class) = request.class
            && !views.is_empty()
        {
            notices.extend(keep_those_with(&hierarchy, class, &mut views));
        }

        let mut unseen = unseen::in_model(&hierarchy);
        unseen.extend(unseen::broken_files(&hierarchy, None, |_| false));
        let nodes = views.into_iter().map(|view| found_node(&hierarchy, view)).collect();
        app.release(hierarchy);
        Ok(FoundNodes { nodes, unseen, notices })
    })
}

/// A node has a class that it includes at any depth, even if that class is not here.
fn keep_those_with(hierarchy: &Hierarchy, word: &str, views: &mut Vec<&View>) -> Option<Notice> {
    match lookup::classes(hierarchy, word) {
        Ok(classes) => {
            let model = &hierarchy.model;
            views.retain(|view| view.looked_up_names(model).any(|name| classes.contains(&name)));
            views.is_empty().then(|| Notice::ClassInNoNode(word.to_owned()))
        }
        Err(unknown) => {
            views.clear();
            Some(Notice::UnknownName(unknown))
        }
    }
}

fn found_node(hierarchy: &Hierarchy, view: &View) -> FoundNode {
    let model = &hierarchy.model;
    let source = match model.derived_node(view.root) {
        Some(derived) => model.locate(derived.origin),
        None => model.shown_doc(view.root),
    };
    FoundNode { name: view.name, is_derived: view.kind == DocKind::Derived, source }
}
