//! What each document has at the keys of a route, before the move and as planned, and what that
//! comes to in a view.

use foldhash::{HashMap, HashSet};

use super::merge::{Conflict, WrittenLayer, WrittenMerge};
use super::prefixed;
use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::indexed::IndexedValue;
use crate::change::plan::steps::move_key::additions::{Additions, AdditionsByDoc};
use crate::change::plan::steps::move_key::conversion::convert;
use crate::change::plan::steps::move_key::prefixes::loses_override;
use crate::change::plan::steps::move_key::route::Route;
use crate::resolve::{Hierarchy, View, provenance};
use crate::syntax::reference::{Prefix, Syntax};
use crate::syntax::yaml::Node;

pub struct Drafts<'a> {
    hierarchy: &'a Hierarchy,
    route: &'a Route<'a>,
    by_doc: HashMap<DocId, Draft>,
    additions: AdditionsByDoc,
}

/// Each field is an excerpt of the document, and `None` if that has no say in the key.
#[derive(Default)]
struct Draft {
    at_old_key: Option<Value>,
    at_new_key: Option<Value>,
    /// With the document's own definition moved.
    rewritten: Option<Value>,
    /// With its additions too.
    planned: Option<Value>,
}

/// It cannot be told from the text what a view is to get.
pub struct Unclear;

impl From<Conflict> for Unclear {
    fn from(_: Conflict) -> Unclear {
        Unclear
    }
}

impl<'a> Drafts<'a> {
    pub fn new(
        hierarchy: &'a Hierarchy,
        route: &'a Route<'a>,
        views: &[&View],
        additions: AdditionsByDoc,
    ) -> Drafts<'a> {
        let by_doc = HashMap::default();
        let mut drafts = Drafts { hierarchy, route, by_doc, additions: AdditionsByDoc::new() };
        let mut seen = HashSet::default();
        for doc in views.iter().flat_map(|view| view.docs()) {
            if seen.insert(doc)
                && let Some(draft) = drafts.first_draft(doc)
            {
                drafts.by_doc.insert(doc, draft);
            }
        }
        for (doc, own) in additions {
            drafts.set_additions(doc, own);
        }
        drafts
    }

    pub fn into_additions(self) -> AdditionsByDoc {
        self.additions
    }

    fn syntax(&self) -> &'a Syntax {
        self.hierarchy.model.syntax()
    }

    fn first_draft(&self, doc: DocId) -> Option<Draft> {
        let data = self.hierarchy.model[doc].data.as_ref().filter(|data| data.map().is_some())?;
        let at_old_key = prefixed::excerpt(data, &self.route.from);
        let at_new_key = prefixed::excerpt(data, self.route.outer_key());
        if at_old_key.is_none() && at_new_key.is_none() {
            return None;
        }
        let mut rewritten = at_new_key.clone();
        if self.route.moved.contains(&doc) {
            rewritten = self.with_definition_moved(data, rewritten);
        }
        Some(Draft { at_old_key, at_new_key, planned: rewritten.clone(), rewritten })
    }

    fn with_definition_moved(&self, data: &Node, at_new_key: Option<Value>) -> Option<Value> {
        let Route { step, from, to, .. } = self.route;
        let syntax = self.syntax();
        let entry = data.entry(from)?;
        let value = convert(step, entry.value.to_value().into()).value;
        let mut draft = IndexedValue::new(at_new_key.unwrap_or(Value::NULL), syntax);
        let old_key = prefixed::locate(syntax, &draft, from);

        if self.route.enters_child() {
            draft.put(&old_key, Value::NULL);
            draft.put(&old_key.join(&to[from.len()..]), value);
            return Some(draft.into_whole());
        }
        if self.route.is_nested() {
            let parent = draft.get_mut(&old_key[..to.len()])?;
            *parent =
                prefixed::without(parent.clone(), &old_key[to.len()..]).unwrap_or(Value::NULL);
        }
        let prefix = if loses_override(self.route, data) { Prefix::None } else { entry.prefix };
        prefixed::arrive(syntax, &mut draft, to, prefix, value);
        Some(draft.into_whole())
    }

    pub fn additions(&self, doc: DocId) -> Additions {
        self.additions.get(&doc).cloned().unwrap_or_default()
    }

    pub fn has_added_values(&self, doc: DocId) -> bool {
        self.additions.get(&doc).is_some_and(Additions::has_values)
    }

    pub fn set_additions(&mut self, doc: DocId, additions: Additions) {
        let syntax = self.syntax();
        let draft = self.by_doc.entry(doc).or_default();
        let rewritten = draft.rewritten.clone().unwrap_or(Value::Map(Vec::new()));
        let mut data = IndexedValue::new(rewritten, syntax);
        for added in &additions.first_items {
            let key = prefixed::locate(syntax, &data, &added.key);
            if let Some(Value::List(items)) = data.get_mut(&key) {
                items.splice(0..0, added.value.value.items().iter().cloned());
            }
        }
        for added in &additions.copies {
            prefixed::arrive(
                syntax,
                &mut data,
                &added.key,
                Prefix::None,
                added.value.value.clone(),
            );
        }
        for key in &additions.marks {
            prefixed::add_prefix(syntax, &mut data, key, Prefix::Override);
        }
        draft.planned = Some(data.into_whole());
        self.additions.insert(doc, additions);
    }

    /// What a document itself has at a key once it is rewritten.
    pub fn own_value(&self, doc: DocId, key: &Key) -> Option<Value> {
        let mut data = IndexedValue::new(self.by_doc.get(&doc)?.rewritten.clone()?, self.syntax());
        data.take(&prefixed::locate(self.syntax(), &data, key))
    }

    /// The last layer that sets the old key or replaces one of its parents.
    pub fn last_with_say(&self, view: &View) -> Option<DocId> {
        view.docs().rfind(|doc| self.by_doc.get(doc).is_some_and(|own| own.at_old_key.is_some()))
    }

    /// What a view would have at a key with the plan as it is, less what stays of the old key.
    pub fn planned(&self, view: &View, key: &Key) -> Result<Option<Value>, Conflict> {
        let value = self.merged(view, key, |draft| &draft.planned)?;
        Ok(self.without_old_key(value, key))
    }

    /// What a view is to have at a key, which is the outer key of the route or lies below it.
    pub fn wanted(&self, view: &View, key: &Key) -> Result<Option<Value>, Unclear> {
        let Route { step, to, .. } = self.route;
        let start = if step.converts() || self.route.is_nested() { to } else { key };
        let old_key = self.route.old_key_for(start);
        let old = self.merged(view, &old_key, |draft| &draft.at_old_key)?;
        let old = old.map(|old| convert(step, old.into()).value);

        let mut existing = None;
        if !self.route.enters_child() {
            let value = self.merged(view, start, |draft| &draft.at_new_key)?;
            existing = self.without_old_key(value, start);
        }
        let value = match (old, existing) {
            (Some(old), Some(existing)) => self.combine(view, start, old, existing)?,
            (Some(only), None) | (None, Some(only)) => only,
            (None, None) => return Ok(None),
        };

        let mut data = Value::NULL;
        data.put(start, value);
        // A block that moves up may hold a key of its own name, which looks like one that stayed.
        if !self.route.enters_child() && data.get(&self.route.from).is_some() {
            return Err(Unclear);
        }
        Ok(data.take(key))
    }

    fn merged(
        &self,
        view: &View,
        key: &Key,
        excerpt: impl Fn(&Draft) -> &Option<Value>,
    ) -> Result<Option<Value>, Conflict> {
        let mut layers = Vec::new();
        for doc in view.docs() {
            if let Some(value) = self.by_doc.get(&doc).and_then(|draft| excerpt(draft).as_ref()) {
                layers.push(WrittenLayer { doc, prefix: Prefix::None, value });
            }
        }
        WrittenMerge { hierarchy: self.hierarchy, view }.value_at(layers, key)
    }

    /// Where a key moves up, the value of its new key holds the old one.
    fn without_old_key(&self, value: Option<Value>, key: &Key) -> Option<Value> {
        match self.route.from.strip_prefix(key.as_slice()) {
            Some(rest) if !self.route.enters_child() => prefixed::without(value?, rest),
            _ => value,
        }
    }

    /// Where a view has both keys, maps merge, and otherwise the later layer wins.
    fn combine(
        &self,
        view: &View,
        key: &Key,
        old: Value,
        existing: Value,
    ) -> Result<Value, Unclear> {
        match (old, &existing) {
            (Value::Map(entries), Value::Map(_)) => {
                let mut existing = IndexedValue::new(existing, self.syntax());
                for (name, mut value) in entries {
                    let child = [Segment::Name(name.plain())];
                    if let Some(other) = existing.get(&child).cloned() {
                        value = self.combine(view, &key.join(&child), value, other)?;
                    }
                    existing.put(&child, value);
                }
                Ok(existing.into_whole())
            }
            (old, _) if old.holds_open() || existing.holds_open() => Err(Unclear),
            // Only a person can give up a whole block for one value.
            (Value::Map(_), other) if *other != Value::NULL => Err(Unclear),
            (old, Value::Map(_)) if old != Value::NULL || self.route.is_nested() => Err(Unclear),
            (old, _) => {
                let old_layer = self.last_layer(view, &self.route.old_key_for(key));
                let new_layer = self.last_layer(view, key);
                let old_wins =
                    old_layer > new_layer || (old_layer == new_layer && existing == Value::NULL);
                Ok(if old_wins { old } else { existing })
            }
        }
    }

    fn last_layer(&self, view: &View, key: &Key) -> Option<usize> {
        provenance::live(&self.hierarchy.model, view, key).last().map(|found| found.layer)
    }
}
