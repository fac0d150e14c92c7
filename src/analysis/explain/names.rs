//! Why a view has its applications or its classes: each item that a layer adds or removes.

use foldhash::HashSet;

use super::places::{IncludeChains, SourceLine};
use super::{Answer, ExplainedLayer, Explanation, Fate};
use crate::analysis::question::KeyQuestion;
use crate::analysis::section::NameList;
use crate::base::data::{Name, Value};
use crate::base::fault::Fault;
use crate::base::span::DocSpan;
use crate::resolve::{Hierarchy, Via, View};

/// What has become of an item. The engines differ in how far a removal reaches, so this goes by
/// the list that the view ends up with.
#[derive(Clone, Copy)]
pub enum ItemFate {
    InList,
    Removed,
    Removes,
    /// A removal of a name that the list has all the same.
    RemovesInVain,
    /// A class mapping gives it.
    Mapped,
}

/// `failure` is what `render` reports.
pub(super) fn explain(
    hierarchy: &Hierarchy,
    view: &View,
    list: NameList,
    question: &KeyQuestion,
    failure: Option<Fault>,
) -> Explanation {
    let model = &hierarchy.model;
    let mut names = list.of_view(model, view);
    names.retain(|name| question.admits(*name));

    // Only a fault of a file or an include bears on the list.
    let own_failure = hierarchy.first_certain(view, &view.faults);
    let answer = match own_failure {
        Some(fault) => {
            Answer::Failure { location: model.locate_in(fault.place), fault: fault.clone() }
        }
        None if names.is_empty() && question.picks_names() => Answer::NotSet { similar: None },
        None => Answer::Value(Value::names(&names)),
    };
    Explanation {
        key: question.to_string(),
        path: None,
        answer,
        layers: layers(hierarchy, view, list, question, &names.into_iter().collect()),
        other_failure: failure.filter(|_| own_failure.is_none()),
    }
}

fn layers(
    hierarchy: &Hierarchy,
    view: &View,
    list: NameList,
    question: &KeyQuestion,
    in_list: &HashSet<Name>,
) -> Vec<ExplainedLayer> {
    let model = &hierarchy.model;
    let chains = IncludeChains::new(model, view);
    let mut layers = Vec::new();
    for layer in view.layers.iter() {
        let doc = layer.doc;
        for item in list.written_in(model, &model[doc]) {
            if !question.admits(item.name) {
                continue;
            }
            let (mark, fate) = match (item.is_removal, in_list.contains(&item.name)) {
                (false, true) => ("", ItemFate::InList),
                (false, false) => ("", ItemFate::Removed),
                (true, false) => ("~", ItemFate::Removes),
                (true, true) => ("~", ItemFate::RemovesInVain),
            };
            let place = Some(SourceLine::of(model, DocSpan { doc, span: item.span }));
            let written = format!("{mark}{}", item.name);
            layers.push(ExplainedLayer {
                place,
                chain: chains.of(doc),
                ..item_layer(&written, fate)
            });
        }
        let class = model[doc].name;
        if list == NameList::Classes && layer.via == Via::Mapping && question.admits(class) {
            layers.push(item_layer(class.as_str(), ItemFate::Mapped));
        }
    }
    layers
}

fn item_layer(written: &str, fate: ItemFate) -> ExplainedLayer {
    let counts = matches!(fate, ItemFate::InList | ItemFate::Mapped);
    ExplainedLayer {
        place: None,
        key: None,
        written: Value::text(written),
        fate: if counts { Fate::Counts } else { Fate::Overridden },
        item_fate: Some(fate),
        is_of_copy: false,
        chain: Vec::new(),
        references: Vec::new(),
        has_more_references: false,
    }
}
