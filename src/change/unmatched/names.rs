//! The subjects that are names: classes, includes and applications.

use super::subject::{Subject, in_documents, in_views_of};
use super::{Reading, Unmatched};
use crate::base::data::Name;
use crate::base::span::DocId;
use crate::change::lookups::{Lookups, Vocabulary};
use crate::resolve::Hierarchy;
use crate::rules::{AddInclude, ApplicationEdit, ClassPattern};

pub fn application(hierarchy: &Hierarchy, lookups: &Lookups, step: ApplicationEdit) -> Subject {
    let name = format!("the application `{}`", step.name());
    let listers = lookups.application_listers(hierarchy);
    let docs = match step {
        ApplicationEdit::Add(_) => hierarchy.documents().map(|(doc, _)| doc).collect(),
        ApplicationEdit::Remove(old) => listers.get(&old).cloned().unwrap_or_default(),
    };
    if docs.is_empty() {
        let known = || listers.keys().map(|name| name.as_str());
        let meant = lookups.closest(step.name().as_str(), Vocabulary::Applications, known);
        let what = format!("no file in use has {name}");
        return Subject::Missing(Unmatched::new(what, meant.map(str::to_owned)));
    }
    in_views_of(hierarchy, in_documents(name, docs))
}

pub fn includers(hierarchy: &Hierarchy, lookups: &Lookups, pattern: &ClassPattern) -> Vec<DocId> {
    let includes = lookups.includes(hierarchy);
    let mentions = includes.mentions_of(&pattern.among(includes.names()));
    mentions.iter().map(|own| own.classes.doc).collect()
}

pub fn include(hierarchy: &Hierarchy, lookups: &Lookups, pattern: &ClassPattern) -> Subject {
    let docs = includers(hierarchy, lookups, pattern);
    if !docs.is_empty() {
        return in_documents(format!("the include of `{pattern}`"), docs);
    }
    let included = lookups.includes(hierarchy).names().map(Name::as_str);
    let meant = similar(lookups, pattern, Vocabulary::Includes, included);
    Subject::Missing(Unmatched::new(format!("no file in use includes `{pattern}`"), meant))
}

pub fn place_for_include(hierarchy: &Hierarchy, lookups: &Lookups, step: &AddInclude) -> Subject {
    if let Some(anchor) = &step.anchor {
        return include(hierarchy, lookups, anchor);
    }
    let files = hierarchy.model.ids(|file| step.is_for(file));
    if files.is_empty() {
        let what = format!("no node has a file for `{}`; name classes with `paths`", step.class);
        return Subject::Missing(Unmatched { what, meant: None, reading: Reading::Slip });
    }
    in_documents(format!("a place for `{}`", step.class), files.into_iter().map(DocId::first))
}

pub fn class(hierarchy: &Hierarchy, lookups: &Lookups, pattern: &ClassPattern) -> Subject {
    let files = pattern.files(&hierarchy.model);
    if !files.is_empty() {
        return in_documents(format!("the class `{pattern}`"), files.into_iter().map(DocId::first));
    }
    let meant = similar(lookups, pattern, Vocabulary::Classes, hierarchy.model.class_names());
    Subject::Missing(Unmatched::new(format!("there is no class `{pattern}`"), meant))
}

fn similar(
    lookups: &Lookups,
    pattern: &ClassPattern,
    vocabulary: Vocabulary,
    classes: impl Iterator<Item = &'static str>,
) -> Option<String> {
    match pattern.fixed_name() {
        Some(name) => lookups.closest(name.as_str(), vocabulary, || classes).map(str::to_owned),
        None => pattern.similar(classes),
    }
}
