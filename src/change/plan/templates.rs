//! In a template, a key counts only where its path is the same however the template is rendered.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Planner;
use crate::analysis::index::Site;
use crate::analysis::index::sites;
use crate::base::key::{Key, Level, Pattern};
use crate::base::span::DocId;
use crate::base::span::{DocSpan, Place, Span};
use crate::model::File;

impl<'m> Planner<'m> {
    /// The matches that are sure to be what they seem. Doubtful ones go to a person.
    pub(super) fn certain_sites(&mut self, pattern: &Pattern) -> Vec<Site<'m>> {
        let mut sites = sites(self.hierarchy, pattern);
        let mut paths: HashMap<Place, BTreeSet<Key>> = HashMap::default();
        for Site { doc, hit, place } in
            sites.iter().filter(|site| self.model[site.doc].is_template())
        {
            // What lies in an anchor has a second path by right, and an item's index may vary.
            let is_alias = |length: usize| {
                self.model[*doc]
                    .data
                    .as_ref()
                    .and_then(|data| data.get(&hit.key[..length]))
                    .is_some_and(|node| node.alias)
            };
            if !(0..hit.key.len()).any(is_alias) {
                paths.entry(self.model.place(*place)).or_default().insert(Key(hit
                    .key
                    .iter()
                    .copied()
                    .filter(|step| step.as_name().is_some())
                    .collect()));
            }
        }
        sites.retain(|site| {
            let doubt = match paths.get(&self.model.place(site.place)) {
                _ if site.hit.uncertain => "a template tag stands in its path",
                Some(paths) if paths.len() > 1 => "its path depends on the branch of the template",
                _ => return true,
            };
            if self.may_edit(site.doc) {
                self.hold(
                    site.place,
                    &site.hit.key,
                    false,
                    format!("this may be `{pattern}`, but {doubt}"),
                )
                .certainty = crate::change::Certainty::Possible;
            }
            false
        });
        if let Some(Level::Name(name)) = pattern.levels.last() {
            let (hierarchy, step) = (self.hierarchy, self.step);
            for (file, template) in self.model.iter().filter(|(id, file)| {
                hierarchy.is_used(*id)
                    && file.is_template()
                    && step.may_edit(self.model, DocId::first(*id))
            }) {
                for span in unplaced(template, name.as_str()) {
                    let message = format!(
                        "this may be `{pattern}`, but its path depends on where the template uses this text"
                    );
                    self.hold(
                        DocSpan { doc: DocId::first(file), span },
                        &Key::default(),
                        false,
                        message,
                    )
                    .certainty = crate::change::Certainty::Possible;
                }
            }
        }
        sites
    }
}

/// Lines that start with `name:` and are in no branch, such as those of a macro.
fn unplaced(file: &File, name: &str) -> Vec<Span> {
    let text = file.text();
    let starts_line = |&at: &usize| {
        let line = file.lines().span(text, file.lines().line(at as u32));
        ["", "-"].contains(&Span { start: line.start, end: at as u32 }.of(text).trim())
    };
    let mut found: BTreeSet<usize> =
        text.match_indices(&format!("{name}:")).map(|(at, _)| at).filter(starts_line).collect();
    let mut strike = |span: Span| {
        while let Some(&at) = found.range(span.range()).next() {
            found.remove(&at);
        }
    };
    for root in file.roots() {
        root.walk(&mut Vec::new(), &mut |_, node| match node.map() {
            Some(map) => map.written().iter().for_each(|entry| strike(entry.key_span)),
            None if node.list().is_none() => strike(node.span),
            None => {}
        });
    }
    found.into_iter().map(|at| Span::new(at, at + name.len())).collect()
}
