//! `explain`: why one view has the value of one key.

use super::notice::Notice;
use super::{App, Unseen, formula_revisions, lookup};
use crate::analysis::explain::{self, Answer, Explanation};
use crate::base::error::Result;
use crate::readers::{CodeReaders, Formulas, KeyReads};
use crate::resolve::Scope;

pub struct ExplainRequest<'a> {
    pub view: ViewName<'a>,
    /// As the user wrote it.
    pub key: &'a str,
}

pub enum ViewName<'a> {
    Node(&'a str),
    Class(&'a str),
}

pub struct ExplainedKey {
    /// The view, as a sentence names it.
    pub subject: String,
    pub explanation: Explanation,
    /// The code that reads the key. `None` if none is in sight.
    pub reads: Option<KeyReads>,
    pub unseen: Vec<Unseen>,
    /// To be read after the explanation.
    pub notices: Vec<Notice>,
}

pub fn explain(app: &App<'_>, request: &ExplainRequest<'_>) -> Result<ExplainedKey> {
    app.in_pool(|| {
        let hierarchy = app.open_hierarchy(app.load_only_model()?, Scope::Nodes);
        let view = match request.view {
            ViewName::Node(name) => lookup::node(&hierarchy, name)?,
            ViewName::Class(name) => &lookup::class(&hierarchy.model, name)?,
        };
        let explanation = explain::explain(&hierarchy, view, request.key);

        let mut notices = Vec::new();
        if let Some(fault) = &explanation.other_failure {
            let location = hierarchy.model.locate_in(fault.place);
            notices.push(Notice::FailingView { location, fault: fault.clone() });
        }
        if let Answer::NotSet { similar: Some(similar) } = &explanation.answer {
            notices.push(Notice::SimilarKey(similar.clone()));
        }

        let formulas = Formulas::default();
        let readers = CodeReaders::new(&hierarchy, &formulas);
        let reads = readers.reads_of(&explanation.path);
        let reads = (readers.has_code() || !reads.is_empty()).then_some(reads);
        let unseen = readers.gaps(&explanation.path).into_iter().map(Unseen::Readers).collect();
        notices.extend(formula_revisions::notice(&hierarchy.model, &formulas));
        let subject = view.describe(&hierarchy.model);
        Ok(ExplainedKey { subject, explanation, reads, unseen, notices })
    })
}
