//! The subjects that are names: classes, includes and applications.

use super::subject::{Subject, in_documents, in_views_of};
use super::{Reading, Unmatched};
use crate::analysis::near_names::NearNames;
use crate::base::span::DocId;
use crate::change::class_matches;
use crate::change::lookups::Lookups;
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
        let meant = lookups.application_names(hierarchy).closest(step.name().as_str());
        let what = format!("no file in use has {name}");
        return Subject::Missing(Unmatched::new(what, meant.map(str::to_owned)));
    }
    in_views_of(hierarchy, in_documents(name, docs))
}

pub fn includers(hierarchy: &Hierarchy, lookups: &Lookups, pattern: &ClassPattern) -> Vec<DocId> {
    let classes = class_matches::for_includes(hierarchy, lookups, pattern);
    let mentions = lookups.includes(hierarchy).mentions_of(&classes);
    mentions.iter().map(|own| own.classes.doc).collect()
}

pub fn include(hierarchy: &Hierarchy, lookups: &Lookups, pattern: &ClassPattern) -> Subject {
    let docs = includers(hierarchy, lookups, pattern);
    if !docs.is_empty() {
        return in_documents(format!("the include of `{pattern}`"), docs);
    }
    let meant = similar(pattern, lookups.included_names(hierarchy));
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
    let files = class_matches::covered_files(&hierarchy.model, pattern);
    if !files.is_empty() {
        return in_documents(format!("the class `{pattern}`"), files.into_iter().map(DocId::first));
    }
    let meant = similar(pattern, lookups.class_names(&hierarchy.model));
    Subject::Missing(Unmatched::new(format!("there is no class `{pattern}`"), meant))
}

fn similar(pattern: &ClassPattern, classes: &NearNames) -> Option<String> {
    match pattern.fixed_name() {
        Some(name) => classes.closest(name.as_str()).map(str::to_owned),
        None => pattern.similar(classes.iter()),
    }
}
