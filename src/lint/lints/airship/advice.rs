//! What a path, a name or a pattern was likely meant to be.

use crate::base::data::Value;
use crate::base::fault::{Cause, SiteMistake};
use crate::base::key::{Key, Segment};
use crate::base::wording;
use crate::lint::prelude::*;
use crate::model::deckhand::PathRole;

/// For a field, a document or a path that is not there.
pub fn similar_name(reported: &ReportedFault<'_>) -> Option<Help> {
    let ReportedFault { hierarchy, fault, view_to_search } = *reported;
    let (view, Cause::Site(mistake)) = (view_to_search?, &fault.cause) else { return None };
    let meant = match mistake {
        SiteMistake::UnknownField { meant, .. } => (*meant)?.to_owned(),
        SiteMistake::NoSource(source) => {
            let site = &view.member.as_ref()?.site;
            let members = hierarchy.nodes().filter_map(|node| node.member.as_ref());
            let names =
                members.filter(|own| own.site.name == site.name).map(|own| own.header().name);
            let (alike, others): (Vec<_>, Vec<_>) =
                names.partition(|own| own.schema == source.schema);
            match others.iter().find(|own| own.name == source.name) {
                Some(other) => other.to_string(),
                None => {
                    let names = alike.iter().map(|own| own.name.as_str());
                    wording::closest(source.name.as_str(), names)?.to_owned()
                }
            }
        }
        SiteMistake::NoSourcePath { document, key } => {
            let data = hierarchy.source_of(view, *document)?.member.as_ref()?.data();
            PathRole::Source.spell(&similar_key(&data, key)?)
        }
        SiteMistake::NotInOwnData(key) => {
            let written = hierarchy.model[fault.place.doc].data.as_ref()?.to_value();
            PathRole::Action.spell(&similar_key(&written, key)?)
        }
        SiteMistake::NotInherited(key) => {
            PathRole::Action.spell(&similar_key(&view.member.as_ref()?.data(), key)?)
        }
        _ => return None,
    };
    Some(Help::DidYouMean(meant))
}

/// The key with a similar name at the first level that `data` lacks, if the rest is then there.
fn similar_key(data: &Value, key: &Key) -> Option<Key> {
    let level = (1..key.len()).find(|&level| data.get(&key[..=level]).is_none())?;
    let names = data.get(&key[..level])?.entries().iter().map(|(name, _)| name.as_str());
    let mut meant = key.clone();
    meant[level] = Segment::name(wording::meant_name(key[level].as_name()?.as_str(), names)?);
    data.get(&meant).is_some().then_some(meant)
}

/// A path into a list goes stale when an item before it comes or goes.
pub fn other_item(reported: &ReportedFault<'_>) -> Option<Help> {
    let Cause::Site(
        SiteMistake::PatternUnmatched { key, pattern } | SiteMistake::NoText { key, pattern },
    ) = &reported.fault.cause
    else {
        return None;
    };
    let list = reported.hierarchy.value(reported.view_to_search?, &key.parent())?;
    let has_it = |item: &Value| item.as_str().is_some_and(|text| text.contains(pattern.as_str()));
    let index = list.items().iter().position(has_it)?;
    Some(Help::DidYouMean(
        PathRole::Destination.spell(&key.parent().join(&[Segment::Index(index)])),
    ))
}
