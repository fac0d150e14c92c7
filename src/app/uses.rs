//! `uses`: where a key is set and read, or who includes a class.

use std::collections::BTreeSet;

use super::{App, Notice, Unseen, formula_revisions, lookup, notice, unseen};
use crate::analysis::meant_key::meant_key;
use crate::analysis::section::{NameList, Section};
use crate::analysis::template_mentions;
use crate::analysis::usage::{self, KeyUsages, Usage};
use crate::base::data::Name;
use crate::base::error::Result;
use crate::base::key::Key;
use crate::readers::{CodeReaders, Formulas, KeyReads};
use crate::resolve::{Hierarchy, Scope};

/// As the user wrote it.
#[derive(Clone, Copy)]
pub enum UsesRequest<'a> {
    Key(&'a str),
    /// A name or a glob.
    Class(&'a str),
}

pub struct FoundUses {
    /// As the user wrote it.
    pub subject: String,
    pub answer: UsesAnswer,
    pub hierarchy: Hierarchy,
}

#[derive(Default)]
pub struct UsesAnswer {
    pub is_of_classes: bool,
    pub usages: Vec<Usage>,
    /// For each key, the code that reads it.
    pub code: Vec<(Key, KeyReads)>,
    pub unseen: Vec<Unseen>,
    pub notices: Vec<Notice>,
}

impl UsesAnswer {
    /// Whether some place is about the key or the class itself.
    pub fn is_found(&self) -> bool {
        self.usages.iter().any(Usage::is_certain)
            || self.code.iter().any(|(_, reads)| !reads.named.is_empty())
    }
}

pub fn uses(app: &App<'_>, request: UsesRequest<'_>) -> Result<FoundUses> {
    app.in_pool(|| {
        let hierarchy = Hierarchy::new(app.load_only_model()?, Scope::All);
        let (subject, mut answer) = match request {
            UsesRequest::Key(text) => (text, of_key(&hierarchy, text)?),
            UsesRequest::Class(word) => (word, of_class(&hierarchy, word)),
        };

        let mut general = unseen::in_model(&hierarchy);
        general.extend(unseen::broken_among(&hierarchy.model, None, |_| true));
        answer.unseen.splice(0..0, general);
        answer.notices.extend(notice::about_model(&hierarchy));
        Ok(FoundUses { subject: subject.to_owned(), answer, hierarchy })
    })
}

fn of_key(hierarchy: &Hierarchy, text: &str) -> Result<UsesAnswer> {
    let question = lookup::question(hierarchy, text)?;
    let KeyUsages { usages, keys } = usage::of_key(hierarchy, &question);
    let is_of_classes = question.section == Section::Names(NameList::Classes);
    let mut answer = UsesAnswer { is_of_classes, usages, ..UsesAnswer::default() };
    if !keys.is_empty() {
        add_code(hierarchy, &keys, &mut answer);
    }

    let start = question.pattern.fixed_start();
    if question.section == Section::Parameters {
        let mut mentions = BTreeSet::new();
        for key in &keys {
            mentions.extend(template_mentions::of_key(&hierarchy.model, key));
        }
        if keys.is_empty() && !start.is_empty() {
            mentions.extend(template_mentions::of_key(&hierarchy.model, &start));
        }
        answer.unseen.extend(in_templates(mentions));
    }
    if !answer.is_found() {
        let meant = meant_key(hierarchy, &question);
        answer.notices.push(Notice::KeyInNoFile { key: text.to_owned(), meant });
    }
    Ok(answer)
}

fn add_code(hierarchy: &Hierarchy, keys: &BTreeSet<Key>, answer: &mut UsesAnswer) {
    let formulas = Formulas::default();
    let readers = CodeReaders::new(hierarchy, &formulas);
    let mut tops = BTreeSet::new();
    for key in keys {
        let reads = readers.reads_of(key);
        if !reads.is_empty() {
            answer.code.push((key.clone(), reads));
        }
        if tops.insert(key.first()) {
            answer.unseen.extend(readers.gaps(key).into_iter().map(Unseen::Readers));
        }
    }
    answer.notices.extend(formula_revisions::notice(&hierarchy.model, &formulas));
}

fn of_class(hierarchy: &Hierarchy, word: &str) -> UsesAnswer {
    let mut answer = UsesAnswer { is_of_classes: true, ..UsesAnswer::default() };
    let (classes, unknown) = match lookup::classes(hierarchy, word) {
        Ok(classes) => (classes, None),
        // A file that no node has may still include it.
        Err(unknown) => (BTreeSet::from([Name::new(word)]), Some(unknown)),
    };
    answer.usages = usage::of_classes(hierarchy, &classes);
    if !answer.is_found() {
        answer.notices.extend(unknown.map(Notice::UnknownName));
    }
    let mentions =
        classes.iter().flat_map(|own| template_mentions::of_class(&hierarchy.model, *own));
    answer.unseen.extend(in_templates(mentions.collect()));
    answer
}

fn in_templates(places: BTreeSet<String>) -> Option<Unseen> {
    if places.is_empty() { None } else { Some(Unseen::TemplateMentions(Vec::from_iter(places))) }
}
