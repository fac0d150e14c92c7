//! How a document gets its layers. Each kind of hierarchy has one `Layering`.

mod automatic;
mod class_name;
mod reclass;

use super::view::{Via, View, ViewLayer};
use crate::base::span::DocId;
use crate::model::{DocKind, Model};

trait Layering {
    /// Gives an empty view its layers, the root last, and the faults that are met on the way.
    fn add_layers(&self, model: &Model, view: &mut View);
}

/// A document outside any hierarchy is its only layer.
struct StandaloneLayering;

impl Layering for StandaloneLayering {
    fn add_layers(&self, model: &Model, view: &mut View) {
        view.add_flaws_of(model, view.root);
        view.layers = vec![ViewLayer { doc: view.root, via: Via::Root }].into();
    }
}

pub fn view_of(model: &Model, root: DocId) -> View {
    let layering: &dyn Layering = match model[root].kind {
        DocKind::Node | DocKind::Derived | DocKind::Class => &reclass::ReclassLayering,
        DocKind::Plain | DocKind::Template => &StandaloneLayering,
    };
    let mut view = View::empty(model, root);
    layering.add_layers(model, &mut view);
    view
}
