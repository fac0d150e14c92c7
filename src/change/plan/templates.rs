//! What can be known of a template without rendering it. A key counts only where its path is the
//! same however the template is rendered.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Planner;
use crate::analysis::index::{Site, sites};
use crate::base::data::Name;
use crate::base::key::{Key, Level, Pattern};
use crate::base::span::{DocId, DocSpan, Place, Span};
use crate::model::{File, Model};
use crate::syntax::template::{self, Engine};
use crate::syntax::yaml::search::has_tag;

/// The matches that are sure to be what they seem. Doubtful ones are left to a person.
pub(super) fn certain_sites<'m>(planner: &mut Planner<'m>, pattern: &Pattern) -> Vec<Site<'m>> {
    let model = planner.model();
    let mut sites = sites(planner.hierarchy(), pattern);
    let paths = paths_in_templates(model, &sites);

    sites.retain(|site| {
        let Some(doubt) = doubt_about(model, site, &paths) else { return true };
        if planner.may_edit(site.doc) {
            let message = format!("this may be `{pattern}`, but {doubt}");
            planner.skip_as_doubtful(site.place, &site.hit.key, message);
        }
        false
    });

    if let Some(&Level::Name(name)) = pattern.levels.last() {
        skip_keys_outside_branches(planner, pattern, name);
    }
    sites
}

pub(super) fn comes_from_tag(model: &Model, site: &Site<'_>) -> bool {
    model[site.doc].is_template() && has_tag(site.hit.node.span.of(model.text(site.doc)))
}

/// Leaves such a value to a person.
pub(super) fn block_tagged(planner: &mut Planner<'_>, site: &Site<'_>, key: &Key) {
    planner.block(site.place, key, format!("the value of `{key}` comes from a template tag"));
}

/// The paths that each place has in the branches of its template.
type PathsByPlace = HashMap<Place, BTreeSet<Key>>;

fn paths_in_templates(model: &Model, sites: &[Site<'_>]) -> PathsByPlace {
    let mut paths = PathsByPlace::default();
    for site in sites {
        // What lies in an anchor has a second path by right.
        if !model[site.doc].is_template() || is_reached_by_alias(model, site) {
            continue;
        }
        // The index of an item may vary between branches.
        let mut path = site.hit.key.clone();
        path.retain(|segment| segment.as_name().is_some());
        paths.entry(model.place(site.place)).or_default().insert(path);
    }
    paths
}

fn is_reached_by_alias(model: &Model, site: &Site<'_>) -> bool {
    let Some(data) = &model[site.doc].data else { return false };
    let key = &site.hit.key;
    (0..key.len()).any(|length| data.get(&key[..length]).is_some_and(|parent| parent.alias))
}

fn doubt_about(model: &Model, site: &Site<'_>, paths: &PathsByPlace) -> Option<&'static str> {
    if site.hit.uncertain {
        return Some("a template tag stands in its path");
    }
    if paths.get(&model.place(site.place)).is_some_and(|paths| paths.len() > 1) {
        return Some("its path depends on the branch of the template");
    }
    None
}

/// The text of a macro is in no branch, so no search finds the keys in it.
fn skip_keys_outside_branches(planner: &mut Planner<'_>, pattern: &Pattern, name: Name) {
    let hierarchy = planner.hierarchy();
    for (id, file) in hierarchy.model.iter() {
        let doc = DocId::first(id);
        if !hierarchy.is_used(id) || !file.is_template() || !planner.may_edit(doc) {
            continue;
        }
        for span in keys_after_inline_blocks(file, name.as_str()) {
            let message =
                format!("this may be `{pattern}`, but a block within a line comes before it");
            planner.skip_as_doubtful(DocSpan { doc, span }, &Key::default(), message);
        }
        for span in keys_outside_branches(file, name.as_str()) {
            let message = format!(
                "this may be `{pattern}`, but its path depends on where the template uses this text"
            );
            planner.skip_as_doubtful(DocSpan { doc, span }, &Key::default(), message);
        }
    }
}

/// In `{% if a %}"b": 1,{% endif %} "name": 2`, each tag is read as a part of the next key.
fn keys_after_inline_blocks(file: &File, name: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for tag in file.parsed().tags.iter().filter(|tag| !tag.alone && !tag.role.has_output()) {
        let rest = file.text()[tag.span.range().end..].trim_start();
        let after_name = rest.trim_start_matches(['"', '\'']).strip_prefix(name);
        if after_name
            .is_some_and(|after| after.trim_start_matches(['"', '\'', ' ']).starts_with(':'))
        {
            let start = file.text().len() - rest.len();
            spans.push(Span::new(start, start + name.len()));
        }
    }
    let mut key_starts = BTreeSet::new();
    for root in file.roots().filter(|_| !spans.is_empty()) {
        root.each_written(&mut |node| {
            key_starts.extend(node.written().iter().map(|entry| entry.key_span.start));
        });
    }
    spans.retain(|span| !key_starts.contains(&span.start));
    spans
}

/// Where a line starts with `name:`, and no branch has that text as a key or in a value.
fn keys_outside_branches(file: &File, name: &str) -> Vec<Span> {
    let mut offsets = BTreeSet::new();
    for (offset, _) in file.text().match_indices(&format!("{name}:")) {
        if starts_line_or_item(file, offset) {
            offsets.insert(offset);
        }
    }

    remove_those_in_documents(file, &mut offsets);
    offsets.into_iter().map(|offset| Span::new(offset, offset + name.len())).collect()
}

/// Keeps the offsets that no branch has in a key or in a value.
pub(super) fn remove_those_in_documents(file: &File, offsets: &mut BTreeSet<usize>) {
    for root in file.roots() {
        root.walk(&mut Vec::new(), &mut |_, node| {
            for entry in node.written() {
                remove_within(offsets, entry.key_span);
            }
            if !node.is_collection() {
                remove_within(offsets, node.span);
            }
        });
    }
}

fn starts_line_or_item(file: &File, offset: usize) -> bool {
    let line = file.line_at(offset);
    let before = Span::new(line.start as usize, offset).of(file.text());
    matches!(before.trim(), "" | "-")
}

fn remove_within(offsets: &mut BTreeSet<usize>, span: Span) {
    while let Some(&offset) = offsets.range(span.range()).next() {
        offsets.remove(&offset);
    }
}

/// Whether the tags inside a value choose between texts, and do more than fill in a variable.
pub fn has_branches(value: &str) -> bool {
    template::scan(value, Engine::of(value)).iter().any(|tag| tag.chooses_text(value))
}
