//! Finds the nodes, the classes and the keys that a user has named.

use std::collections::{BTreeMap, BTreeSet};

use super::{Notice, name_glob};
use crate::analysis::question::KeyQuestion;
use crate::analysis::section::Section;
use crate::analysis::{meant_key, usage};
use crate::base::data::Name;
use crate::base::error::{Error, Result};
use crate::base::wording;
use crate::model::Model;
use crate::resolve::{Hierarchy, View};

/// The nodes of a model by name, the derived ones too.
pub(super) struct KnownNodes<'h> {
    names: BTreeSet<&'static str>,
    views: BTreeMap<&'static str, &'h View>,
}

/// A word that names no node or no class.
pub struct UnknownName {
    pub message: String,
    pub meant: Option<String>,
}

impl<'h> KnownNodes<'h> {
    pub fn of(hierarchy: &'h Hierarchy) -> KnownNodes<'h> {
        let mut views = BTreeMap::new();
        for view in hierarchy.nodes() {
            views.entry(view.name.as_str()).or_insert(view);
        }
        KnownNodes { names: views.keys().copied().collect(), views }
    }

    /// At least one.
    pub fn matching(&self, word: &str) -> std::result::Result<Vec<&'h View>, UnknownName> {
        let names = names_for(word, "node", &self.names)?;
        Ok(names.into_iter().map(|name| self.views[name]).collect())
    }

    /// Those that any of the words matches, or with no word all, by name.
    pub fn select(&self, words: &[String], notices: &mut Vec<Notice>) -> Vec<&'h View> {
        if self.names.is_empty() {
            notices.push(Notice::NoNodesToAsk);
            return Vec::new();
        }
        let names = select_names(words, "node", &self.names, notices);
        names.into_iter().map(|name| self.views[name]).collect()
    }
}

impl UnknownName {
    pub(super) fn into_error(self) -> Error {
        refuse_with_suggestion(self.message, self.meant.as_deref())
    }
}

/// With no word, all are meant. Each word that matches none gets a notice.
pub(super) fn select_names(
    words: &[String],
    noun: &str,
    known: &BTreeSet<&'static str>,
    notices: &mut Vec<Notice>,
) -> BTreeSet<&'static str> {
    if words.is_empty() {
        return known.clone();
    }
    let mut selected = BTreeSet::new();
    for word in words {
        match names_for(word, noun, known) {
            Ok(names) => selected.extend(names),
            Err(unknown) => notices.push(Notice::UnknownName(unknown)),
        }
    }
    selected
}

fn names_for(
    word: &str,
    noun: &str,
    known: &BTreeSet<&'static str>,
) -> std::result::Result<Vec<&'static str>, UnknownName> {
    let names = name_glob::matching(word, known);
    if !names.is_empty() {
        return Ok(names);
    }
    let message = if name_glob::is_glob(word) {
        format!("no {noun} matches `{word}`")
    } else {
        format!("there is no {noun} `{word}`")
    };
    Err(UnknownName { message, meant: name_glob::meant(word, known) })
}

/// The view is made here, since a hierarchy need not have one for the class.
pub(super) fn class(model: &Model, name: &str) -> Result<View> {
    if let Some(root) = model.class(Name::new(name)) {
        return Ok(View::new(model, root));
    }
    let meant = name_glob::meant(name, &model.class_names().collect());
    let meant = meant.filter(|meant| !name_glob::is_glob(meant));
    Err(refuse_with_suggestion(format!("there is no class `{name}`"), meant.as_deref()))
}

/// The classes that a name or a glob stands for, also those that are included and not here.
pub(super) fn classes(
    hierarchy: &Hierarchy,
    word: &str,
) -> std::result::Result<BTreeSet<Name>, UnknownName> {
    let known = usage::class_names(hierarchy).into_iter().map(Name::as_str).collect();
    Ok(names_for(word, "class", &known)?.into_iter().map(Name::new).collect())
}

/// A text such as `Acquire::http` is no key, and may be the name of one.
pub(super) fn any_question(hierarchy: &Hierarchy, text: &str) -> Result<KeyQuestion> {
    KeyQuestion::parse(text).map_err(|message| {
        refuse_with_suggestion(message, meant_key::with_quotes(hierarchy, text).as_deref())
    })
}

/// One about parameters, applications or classes.
pub(super) fn question(hierarchy: &Hierarchy, text: &str) -> Result<KeyQuestion> {
    let question = any_question(hierarchy, text)?;
    if question.section == Section::Other {
        return Err(Error::Refused(format!(
            "only `diff --key` takes `{text}`; give a parameter, `@applications` or `@classes`"
        )));
    }
    Ok(question)
}

pub(super) fn refuse_with_suggestion(message: String, meant: Option<&str>) -> Error {
    Error::Refused(wording::with_guess(&message, meant))
}
