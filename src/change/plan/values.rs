//! The steps that work on definitions where they stand: `remove`, `set` and `replace`.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Change, Origin, Planner, Warning};
use crate::analysis::index::Site;
use crate::analysis::index::sites;
use crate::base::data::Value;
use crate::base::key::{Captures, Key, Pattern};
use crate::base::span::DocId;
use crate::base::span::{DocSpan, Span};
use crate::base::wording;
use crate::change::{Comments, Operation, Rewrite};
use crate::resolve::provenance;
use crate::rules::Replace;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Kind;
use crate::syntax::yaml::emit::Literal;
use crate::syntax::yaml::search::has_tag;

impl Planner<'_> {
    pub(super) fn remove(&mut self, key: &Pattern) {
        self.plan.linked = true;
        let mut removed: HashSet<(DocId, Key)> = HashSet::default();
        for site in self.certain_sites(key) {
            let own = &site.hit.key;
            let inside = (1..own.len())
                .any(|length| removed.contains(&(site.doc, Key(own[..length].to_vec()))));
            if !own.is_empty() && !inside && self.admits_site(&site) {
                removed.insert((site.doc, own.clone()));
                self.rewrite(
                    &site,
                    Operation::Remove {
                        target: self.address(site.doc, own),
                        comments: Comments::Remove,
                    },
                    format!("`{own}` is removed"),
                );
            }
        }
    }

    pub(super) fn set(&mut self, key: &Pattern, value: &Literal, from: Option<&Value>) {
        let mut read_only = Vec::new();
        for site in self.certain_sites(key) {
            let (old, own, file) = (site.hit.node.to_value(), &site.hit.key, &self.model[site.doc]);
            let templated =
                file.is_template() && has_tag(site.hit.node.span.of(self.model.text(site.doc)));
            if old == value.value || !(templated || from.is_none_or(|from| old.resembles(from))) {
                continue;
            } else if !file.is_writable() {
                read_only.extend(self.is_in_force(&site).then_some(site.place));
            } else if !self.admits_site(&site) {
                continue;
            } else if templated {
                self.hold(
                    site.place,
                    own,
                    true,
                    format!("the value of `{own}` comes from a template tag"),
                );
            } else {
                self.rewrite(
                    &site,
                    Operation::Set { target: self.address(site.doc, own), value: value.clone() },
                    format!("`{own}` gets a new value"),
                );
            }
        }
        self.warn_read_only(&read_only, &format!("`{key}` keeps its value"));
        if !value.value.items().is_empty() {
            self.warn_of_appending();
        }
    }

    /// A list that is set in two layers of a view is there twice.
    fn warn_of_appending(&mut self) {
        let appends = |change: &&Change| {
            self.hierarchy.containing(change.place.doc).any(|view| {
                let layers = provenance::direct(self.model, view, &change.key);
                layers.iter().skip(1).any(|layer| {
                    layer.doc == change.place.doc && layer.entry.prefix != Prefix::Override
                })
            })
        };
        let places: Vec<String> = self
            .plan
            .changes
            .iter()
            .filter(appends)
            .map(|change| self.model.locate_in(change.place))
            .collect();
        if !places.is_empty() {
            let message = format!(
                "the new list is appended to that of an earlier layer at {}; write `~` before the key there to replace it",
                wording::some_of(&places, 5)
            );
            self.plan.warnings.push(Warning { message, nodes: Vec::new() });
        }
    }

    /// Whether a read-only definition has the last word in some view that the step is about.
    fn is_in_force(&self, site: &Site<'_>) -> bool {
        self.hierarchy.containing(site.doc).any(|view| {
            let last = provenance::definitions(self.model, view, &site.hit.key).pop();
            view.docs().any(|file| self.may_edit(file))
                && (site.hit.key.enters_list() || last.is_some_and(|last| last.doc == site.doc))
                && self.step.when.hold_in(self.hierarchy, view, &site.hit.captures)
        })
    }

    pub(super) fn replace(&mut self, replace: &Replace) {
        let summary = || format!("`{}` is replaced by `{}`", replace.text, replace.with);
        let rewrite = |template: bool| -> Rewrite {
            let replace = replace.clone();
            Arc::new(move |text| replace.apply(text, template))
        };
        let everything = Pattern::parse("*").map(|any| any.parent());
        let roots = match (&replace.within, everything) {
            (Some(within), _) => self.certain_sites(within),
            (None, everything) => {
                everything.map(|root| sites(self.hierarchy, &root)).unwrap_or_default()
            }
        };
        let (mut read_only, mut seen) = (Vec::new(), HashSet::default());
        for root in &roots {
            let (doc, file) = (root.doc, &self.model[root.doc]);
            let template = file.is_template();
            let (mut strings, mut numbers) = (Vec::new(), Vec::new());
            root.hit.node.walk(&mut root.hit.key.0.clone(), &mut |key, node| {
                let new = node
                    .as_str()
                    .filter(|old| old.contains(&replace.text))
                    .map(|old| replace.apply(old, template));
                if let Kind::Scalar(number) = &node.kind {
                    numbers.extend(
                        replace.number(number).map(|new| (Key(key.to_vec()), node.span, new)),
                    );
                }
                strings.extend(
                    new.filter(|new| Some(&**new) != node.as_str())
                        .map(|new| (Key(key.to_vec()), node, new)),
                );
            });
            for (key, span, new) in numbers {
                if seen.insert((doc, key.clone()))
                    && self.admits(doc, span, &key, &root.hit.captures)
                {
                    let edit =
                        Operation::Set { target: self.address(doc, &key), value: new.into() };
                    self.change(doc, span, &key, Origin::Rewritten, || {
                        format!("in `{key}`, {}", summary())
                    })
                    .operations
                    .push(edit);
                }
            }
            for (key, node, new) in
                strings.into_iter().filter(|(key, ..)| seen.insert((doc, key.clone())))
            {
                let place = DocSpan { doc: doc, span: node.span };
                if !file.is_writable() && !file.is_derived() {
                    read_only.push(place);
                } else if !self.admits(doc, node.span, &key, &root.hit.captures) {
                    continue;
                } else if replace.apply(&new, template) != new {
                    self.hold(
                        place,
                        &key,
                        true,
                        format!(
                            "after the replacement `{key}` would hold `{}` again",
                            replace.text
                        ),
                    );
                } else {
                    let edit = if template {
                        Operation::RewriteSource { span: node.span, rewrite: rewrite(true) }
                    } else {
                        Operation::RewriteString {
                            target: self.address(doc, &key),
                            rewrite: rewrite(false),
                        }
                    };
                    self.change(doc, node.span, &key, Origin::Rewritten, || {
                        format!("in `{key}`, {}", summary())
                    })
                    .operations
                    .push(edit);
                }
            }
        }
        if replace.within.is_none() {
            self.replace_in_tags(replace, &rewrite(true), &summary());
        }
        self.warn_read_only(&read_only, &format!("`{}` stays", replace.text));
    }

    /// A variable must be renamed in every tag of a template or in none, so they share one key.
    /// Tags inside values are covered twice; the editor gives the value, which comes first, its turn.
    fn replace_in_tags(&mut self, replace: &Replace, rewrite: &Rewrite, summary: &str) {
        let key = Key::default();
        for (doc, _) in self.hierarchy.documents().filter(|(_, own)| own.is_template()) {
            let file = &self.model[self.model.file_of(doc)];
            let tags = file.parsed().tags.iter().map(|tag| tag.span);
            let spans: Vec<Span> = tags
                .filter(|span| replace.apply(span.of(file.text()), true) != span.of(file.text()))
                .collect();
            if let Some(&first) =
                spans.first().filter(|first| self.admits(doc, **first, &key, &Captures::default()))
            {
                let edits = spans
                    .into_iter()
                    .map(|span| Operation::RewriteSource { span, rewrite: rewrite.clone() });
                self.change(doc, first, &key, Origin::Rewritten, || {
                    format!("in template tags, {summary}")
                })
                .operations
                .extend(edits);
            }
        }
    }
}
