//! Cuts the example down to a test: a few files with only the keys and the includes that the steps
//! are about, and with no secret. `cut` chooses those, and `files` writes them.

mod cut;
mod files;

use cut::Cut;

use super::lesson::Lesson;
use super::search::TakenStep;
use super::trial;
use crate::base::span::DocId;
use crate::change::run::Options;
use crate::model::Model;
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{self, ExpectedFile, Rule, TestFile};

/// What a file has in place of a secret before the migration.
const STAND_IN: &str = "not-the-secret";

pub struct LearntTest {
    pub before: Vec<TestFile>,
    pub after: Vec<ExpectedFile>,
}

/// `end` is the whole model after the rule. The smallest cut on which the rule does the same is
/// taken; there may be none.
pub fn test_for(
    lesson: &Lesson<'_>,
    steps: &[TakenStep],
    rule: &Rule,
    end: &Model,
) -> Option<LearntTest> {
    let start = lesson.start;
    let mut cut = Cut::default();
    for step in steps {
        cut.add_step(lesson, step);
    }
    cut.add_references(&start.model);
    cut.add_references(end);

    let docs: Vec<DocId> = cut.files.iter().copied().map(DocId::first).collect();
    let own_views = docs.iter().filter_map(|&doc| start.own_view(doc)).collect();
    let choices = [Vec::new(), own_views, start.touched_by(docs)];
    for no_derive in [false, true] {
        for views in &choices {
            let mut wider = cut.clone();
            wider.no_derive = no_derive;
            wider.add_layers(start, views);
            if let Some(test) = test_on(&wider, lesson, rule, end) {
                return Some(test);
            }
        }
    }
    None
}

/// `None` if the rule does something else on this cut than on the whole model.
fn test_on(cut: &Cut, lesson: &Lesson<'_>, rule: &Rule, end: &Model) -> Option<LearntTest> {
    let before = files::before(cut, lesson);
    let texts = rules::test_texts(&before);
    let hierarchy = Hierarchy::new(rules::test_model(rule, &before, &texts).ok()?, Scope::All);
    let outcome = trial::migrate(&hierarchy, rule, Options::default()).ok()?;
    let result = hierarchy.after(trial::model_after(&hierarchy.model, &outcome));
    let again = trial::migrate(&result, rule, Options::default()).ok()?;
    if !outcome.skipped.is_empty() || !again.verified.files().is_empty() {
        return None;
    }
    for &file in cut.files.iter().filter(|&&file| lesson.edited.contains_key(&file)) {
        let (own, _) = result.model.iter().find(|(_, own)| own.path() == end[file].path())?;
        if cut.documents(lesson, &result.model, own) != cut.documents(lesson, end, file) {
            return None;
        }
    }

    let mut after = Vec::new();
    for file in outcome.verified.files() {
        if file.before.path() != file.after.path() {
            after.push(ExpectedFile { path: file.before.path().to_string(), text: None });
        }
        let text = files::without_secrets(lesson, &result.model, file.id);
        after.push(ExpectedFile { path: file.after.path().to_string(), text: Some(text) });
    }
    if after.is_empty() { None } else { Some(LearntTest { before, after }) }
}
