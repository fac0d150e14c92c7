//! `explain`: why views have the values of a key or a pattern.

use rayon::prelude::*;

use super::lookup::{self, KnownNodes, UnknownName};
use super::notice::Notice;
use super::{App, Unseen, formula_revisions};
use crate::analysis::explain::{self, Answer, Explanation};
use crate::analysis::meant_key::meant_key;
use crate::analysis::question::KeyQuestion;
use crate::analysis::section::Section;
use crate::base::error::Result;
use crate::readers::{CodeReaders, Formulas, KeyReads};
use crate::resolve::{Hierarchy, Scope, View};

pub struct ExplainRequest<'a> {
    pub view: ViewName<'a>,
    /// As the user wrote it.
    pub key: &'a str,
}

pub enum ViewName<'a> {
    /// A name or a glob.
    Node(&'a str),
    Class(&'a str),
}

pub struct Explanations {
    /// By view, and then in the order of the view's keys. There is at least one.
    pub keys: Vec<ExplainedKey>,
    /// To be read after the explanations.
    pub notices: Vec<Notice>,
}

pub struct ExplainedKey {
    /// The view, as a sentence names it.
    pub subject: String,
    pub explanation: Explanation,
    /// The code that reads the key. `None` if none is in sight.
    pub reads: Option<KeyReads>,
    pub unseen: Vec<Unseen>,
}

pub fn explain(app: &App<'_>, request: &ExplainRequest<'_>) -> Result<Explanations> {
    app.in_pool(|| {
        let hierarchy = app.open_hierarchy(app.load_only_model()?, Scope::Nodes);
        let model = &hierarchy.model;
        let class;
        let views: Vec<&View> = match request.view {
            ViewName::Node(word) => {
                KnownNodes::of(&hierarchy).matching(word).map_err(UnknownName::into_error)?
            }
            ViewName::Class(name) => {
                class = lookup::class(model, name)?;
                vec![&class]
            }
        };
        let explained: Vec<Vec<Explanation>> =
            views.par_iter().map(|view| explain::explain(&hierarchy, view, request.key)).collect();

        let formulas = Formulas::default();
        let readers = CodeReaders::new(&hierarchy, &formulas);
        let mut keys = Vec::new();
        let mut notices = Vec::new();
        for (view, explanations) in views.iter().zip(explained) {
            let subject = view.describe(model);
            if let Some(fault) = explanations.iter().find_map(|own| own.other_failure.clone()) {
                let subject = (views.len() > 1).then(|| subject.clone());
                let location = model.locate_in(fault.place);
                notices.push(Notice::FailingView {
                    engine: model.engine(),
                    subject,
                    location,
                    fault,
                });
            }
            for explanation in explanations {
                keys.push(with_readers(&readers, subject.clone(), explanation));
            }
        }
        notices.extend(meant(&hierarchy, request.key, &keys)?.map(Notice::SimilarKey));
        notices.extend(formula_revisions::notice(model, &formulas));
        Ok(Explanations { keys, notices })
    })
}

fn with_readers(
    readers: &CodeReaders<'_>,
    subject: String,
    explanation: Explanation,
) -> ExplainedKey {
    let Some(path) = &explanation.path else {
        return ExplainedKey { subject, explanation, reads: None, unseen: Vec::new() };
    };
    let reads = readers.reads_of(path);
    let reads = (readers.has_code() || !reads.is_empty()).then_some(reads);
    let unseen = readers.gaps(path).into_iter().map(Unseen::Readers).collect();
    ExplainedKey { subject, explanation, reads, unseen }
}

/// What was meant, if none of the views has the key.
fn meant(hierarchy: &Hierarchy, text: &str, keys: &[ExplainedKey]) -> Result<Option<String>> {
    let mut in_view = None;
    for key in keys {
        let Answer::NotSet { similar } = &key.explanation.answer else { return Ok(None) };
        in_view = in_view.or(similar.clone());
    }
    if in_view.is_some() {
        return Ok(in_view);
    }
    let Ok(question) = KeyQuestion::parse(text) else { return Ok(None) };
    if question.section == Section::Other {
        // To say that it is not set would be wrong, and this refuses it.
        lookup::question(hierarchy, text)?;
    }
    Ok(meant_key(hierarchy, &question))
}
