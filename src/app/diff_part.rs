//! `diff --node` and `--key`: the part of a comparison that was asked for.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{App, DiffRequest, Notice, lookup};
use crate::analysis::diff::{self, ComparedPart};
use crate::analysis::meant_key::meant_key;
use crate::analysis::question::KeyQuestion;
use crate::analysis::section::{NameList, Section};
use crate::analysis::unread::upgrade::DroppedKey;
use crate::base::error::{Error, Result};
use crate::base::key::Key;
use crate::resolve::{Hierarchy, View};

/// A filter that leaves nothing is refused, since "no difference" would pass for a verdict.
pub(super) fn find(
    app: &App<'_>,
    request: &DiffRequest<'_>,
    sides: [&Hierarchy; 2],
) -> Result<ComparedPart> {
    let mut part = ComparedPart::default();
    if !request.nodes.is_empty() {
        let names = sides.into_iter().flat_map(|side| diff::subjects(side).into_keys());
        let known: BTreeSet<&str> = names.map(|name| name.as_str()).collect();
        let mut notices = Vec::new();
        let names = lookup::select_names(request.nodes, "node", &known, &mut notices);
        tell(app, &notices, names.is_empty(), "--node")?;
        part.names = Some(names);
    }

    let mut notices = Vec::new();
    for text in request.keys {
        let question = lookup::any_question(sides[1], text)?;
        if question.section == Section::Names(NameList::Classes) {
            return Err(Error::Refused(format!(
                "diff compares what nodes get, which `{text}` is no part of; `reclint get` shows it"
            )));
        }
        if !sides.iter().any(|side| is_in_any_view(side, &part, &question)) {
            let meant = sides.iter().rev().find_map(|side| meant_key(side, &question));
            notices.push(Notice::KeyInNoNode { key: text.clone(), meant });
        }
        part.keys.push(question);
    }
    tell(app, &notices, !notices.is_empty() && notices.len() == part.keys.len(), "--key")?;
    Ok(part)
}

fn tell(app: &App<'_>, notices: &[Notice], leaves_nothing: bool, flag: &str) -> Result<()> {
    for notice in notices {
        app.tell(notice);
    }
    if leaves_nothing {
        return Err(Error::Refused(format!("{flag} leaves nothing to compare")));
    }
    Ok(())
}

fn is_in_any_view(hierarchy: &Hierarchy, part: &ComparedPart, question: &KeyQuestion) -> bool {
    let has_it = |view: &View| match question.section {
        Section::Parameters => !hierarchy.matched_values(view, &question.pattern).is_empty(),
        Section::Names(list) if question.picks_names() => {
            list.of_view(&hierarchy.model, view).into_iter().any(|name| question.admits(name))
        }
        Section::Names(_) | Section::Other => true,
    };
    diff::subjects(hierarchy).par_iter().any(|(name, view)| part.admits(*name) && has_it(view))
}

/// Leaves those of the keys that stop being read which concern the part.
pub(super) fn narrow_dropped(dropped: &mut Vec<DroppedKey>, part: &ComparedPart) {
    dropped.retain_mut(|own| {
        own.nodes.retain(|node| part.admits(*node));
        let key = Key::parse(&own.pattern);
        let is_asked = part.keys.iter().any(|question| diff::may_concern(&question.pattern, &key));
        (part.keys.is_empty() || is_asked) && (part.names.is_none() || !own.nodes.is_empty())
    });
}
