//! `render`: hands out the views that were asked for, a few at a time.

use foldhash::HashSet;
use rayon::prelude::*;

use super::lookup::KnownNodes;
use super::notice::Notice;
use super::{App, lookup};
use crate::base::data::Name;
use crate::base::error::{Error, Result};
use crate::model::DocKind;
use crate::resolve::{Hierarchy, Scope, View};

/// With neither nodes nor classes, all nodes with a file are meant, or else all derived ones.
pub struct RenderRequest<'a> {
    /// Names or globs.
    pub nodes: &'a [String],
    pub classes: &'a [String],
}

pub struct RequestedView<'h> {
    pub name: Name,
    /// A node that does not exist gets an entry too, which says so.
    pub view: Result<&'h View>,
}

pub struct RenderSummary {
    /// About the first node that does not exist. It did not stop the others.
    pub unknown_node: Option<Error>,
}

/// `to_entry` runs on several views at once, and `emit` gets the entries in order. So the text of
/// a large model is never all in memory.
pub fn render<Entry: Send>(
    app: &App<'_>,
    request: &RenderRequest<'_>,
    to_entry: impl Fn(&Hierarchy, &RequestedView<'_>) -> Entry + Sync,
    mut emit: impl FnMut(Entry) -> Result<()> + Send,
) -> Result<RenderSummary> {
    app.in_pool(|| {
        let hierarchy = app.open_hierarchy(app.load_only_model()?, Scope::Nodes);
        let mut classes = Vec::new();
        for name in request.classes {
            classes.push(lookup::class(&hierarchy.model, name)?);
        }
        let views = requested_views(&hierarchy, request.nodes, &classes);
        if views.is_empty() {
            app.tell(&Notice::NoNodes);
        }

        for batch in views.chunks(2 * rayon::current_num_threads()) {
            let entries: Vec<Entry> =
                batch.par_iter().map(|view| to_entry(&hierarchy, view)).collect();
            for entry in entries {
                emit(entry)?;
            }
        }
        let unknown_node = views.into_iter().find_map(|requested| requested.view.err());
        Ok(RenderSummary { unknown_node })
    })
}

fn requested_views<'h>(
    hierarchy: &'h Hierarchy,
    nodes: &[String],
    classes: &'h [View],
) -> Vec<RequestedView<'h>> {
    let mut views = Vec::new();
    if nodes.is_empty() && classes.is_empty() {
        let has_real_nodes = hierarchy.nodes().any(|node| node.kind == DocKind::Node);
        for node in hierarchy.nodes().filter(|node| node.kind == DocKind::Node || !has_real_nodes) {
            views.push(RequestedView { name: node.name, view: Ok(node) });
        }
    }
    let known = KnownNodes::of(hierarchy);
    for word in nodes {
        match known.matching(word) {
            Ok(matched) => {
                for node in matched {
                    views.push(RequestedView { name: node.name, view: Ok(node) });
                }
            }
            Err(unknown) => {
                views
                    .push(RequestedView { name: Name::new(word), view: Err(unknown.into_error()) });
            }
        }
    }
    // Globs may overlap.
    let mut seen = HashSet::default();
    views.retain(|requested| seen.insert(requested.name));

    for class in classes {
        views.push(RequestedView { name: class.name, view: Ok(class) });
    }
    views.dedup_by_key(|requested| requested.name);
    views
}
