//! Reads the `metadata` of a Deckhand document, and gathers the mistakes in it.

use super::{
    ActionMethod, DATA, DataPath, Destination, Header, LayerAction, ParentSelector, PathRole,
    Substitution, TextPattern, is_secret_schema, kind_of,
};
use crate::base::data::{Name, Scalar, Value};
use crate::base::fault::{Cause, DocumentName, SiteMistake};
use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::base::wording;
use crate::model::Flaw;
use crate::syntax::yaml::{Kind, Node};

/// Pegleg wraps a document in one of this kind when it generates or encrypts it.
pub(super) const WRAPPER_KIND: &str = "pegleg/PeglegManagedDocument";

const METADATA_FIELDS: [&str; 7] = [
    "schema",
    "name",
    "labels",
    "replacement",
    "layeringDefinition",
    "substitutions",
    "storagePolicy",
];

/// A value in the document, with its key from the root.
struct HeaderField<'a> {
    node: &'a Node,
    key: Key,
    /// That of its name. A list item has none, and gives its start.
    name_span: Span,
}

#[derive(Default)]
struct HeaderReader {
    flaws: Vec<Flaw>,
}

/// Where the document is that a wrapper holds. It is the empty key for any other.
pub fn unwrapped_key(root: &Node) -> Key {
    let key = Key::parse("data:managedDocument");
    if is_wrapper(root) && root.get(&key).is_some() { key } else { Key::default() }
}

fn is_wrapper(root: &Node) -> bool {
    let schema = root.field("schema").and_then(|schema| schema.value.as_str());
    schema.is_some_and(|schema| kind_of(Name::new(schema)) == WRAPPER_KIND)
}

/// Reads the document at `base`. `None` if that has no `schema` and `metadata.name`.
pub fn read(root: &Node, base: &Key) -> Option<Header> {
    let top = HeaderField { node: root.get(base)?, key: base.clone(), name_span: Span::default() };
    let metadata = top.field("metadata")?;
    let name = metadata.field("name").filter(|name| !name.node.is_collection())?;
    let schema = Name::new(top.text("schema")?);
    // Pegleg wraps only secrets.
    let is_encrypted = is_wrapper(root)
        || metadata.text("storagePolicy").is_some_and(|own| own.eq_ignore_ascii_case("encrypted"));

    let mut reader = HeaderReader::default();
    let layering = reader.map(&metadata, "layeringDefinition");
    let mut header = Header {
        name: DocumentName { schema, name: Name::new(&name.node.to_value().python()) },
        name_span: name.node.span,
        is_control: metadata.text("schema").is_some_and(|own| own.starts_with("metadata/Control")),
        is_abstract: false,
        is_secret: is_encrypted || is_secret_schema(schema),
        replacement: reader.flag(&metadata, "replacement"),
        layer: None,
        layer_span: name.node.span,
        labels: reader.map(&metadata, "labels").map_or(Value::NULL, |own| own.node.to_value()),
        selector: None,
        actions: Vec::new(),
        substitutions: Vec::new(),
        actions_key: metadata.key.join(&Key::parse("layeringDefinition:actions")),
        substitutions_key: metadata.key.child(Name::new("substitutions")),
        data: top.field(DATA).map(|data| data.node.clone()),
        flaws: Vec::new(),
    };
    if let Some(layering) = layering {
        reader.read_layering(&layering, &mut header);
    }
    for item in reader.list(&metadata, "substitutions") {
        header.substitutions.extend(reader.substitution(&item));
    }
    if !header.is_control {
        reader.allow_only(&metadata, &METADATA_FIELDS);
    }
    if let Some(field) = metadata.field("storagePolicy")
        && !matches!(field.node.as_str(), Some("cleartext" | "encrypted"))
    {
        reader.report(field.node.span, SiteMistake::UnknownStoragePolicy);
    }
    if top.node.field(DATA).is_none() {
        reader.report(header.name_span, SiteMistake::NoData);
    }
    header.flaws = reader.flaws;
    Some(header)
}

impl<'a> HeaderField<'a> {
    /// A null counts as left out.
    fn field(&self, name: &str) -> Option<HeaderField<'a>> {
        let entry = self.node.field(name).filter(|entry| !entry.value.is_null())?;
        let key = self.key.child(entry.name);
        Some(HeaderField { node: &entry.value, key, name_span: entry.key_span })
    }

    fn text(&self, name: &str) -> Option<&'a str> {
        self.node.field(name)?.value.as_str()
    }

    fn items(&self) -> Vec<HeaderField<'a>> {
        let mut items = Vec::new();
        for (index, node) in self.node.items().iter().enumerate() {
            let name_span = node.entries().first().map_or(node.span, |first| first.key_span);
            items.push(HeaderField {
                node,
                key: self.key.join(&[Segment::Index(index)]),
                name_span,
            });
        }
        items
    }
}

impl HeaderReader {
    /// Always `None`, for the caller to give up with.
    fn refuse<T>(&mut self, span: Span, field: &'static str, expected: &'static str) -> Option<T> {
        self.report(span, SiteMistake::BadField { field, expected });
        None
    }

    fn report(&mut self, span: Span, mistake: SiteMistake) {
        self.flaws.push(Flaw { span, cause: Cause::Site(mistake) });
    }

    fn allow_only(&mut self, parent: &HeaderField<'_>, known: &[&'static str]) {
        for entry in parent.node.entries().iter().filter(|own| !known.contains(&own.name.as_str()))
        {
            let meant = wording::closest(entry.name.as_str(), known.iter().copied());
            self.report(entry.key_span, SiteMistake::UnknownField { name: entry.name, meant });
        }
    }

    fn map<'a>(&mut self, parent: &HeaderField<'a>, name: &'static str) -> Option<HeaderField<'a>> {
        let field = parent.field(name)?;
        if field.node.map().is_none() {
            return self.refuse(field.name_span, name, "a map");
        }
        Some(field)
    }

    fn list<'a>(&mut self, parent: &HeaderField<'a>, name: &'static str) -> Vec<HeaderField<'a>> {
        let Some(field) = parent.field(name) else { return Vec::new() };
        if field.node.list().is_none() {
            self.refuse::<()>(field.name_span, name, "a list");
        }
        field.items()
    }

    fn required_text<'a>(
        &mut self,
        parent: &HeaderField<'a>,
        name: &'static str,
    ) -> Option<&'a str> {
        let span = parent.field(name).map_or(parent.name_span, |field| field.name_span);
        parent.text(name).or_else(|| self.refuse(span, name, "given as a string"))
    }

    /// Where the field is, if it is true.
    fn flag(&mut self, parent: &HeaderField<'_>, name: &'static str) -> Option<Span> {
        let field = parent.field(name)?;
        if let Kind::Scalar(Scalar::Bool(is_set)) = field.node.kind {
            return is_set.then_some(field.name_span);
        }
        self.report(field.node.span, SiteMistake::NotAFlag(name));
        None
    }

    fn number(&mut self, parent: &HeaderField<'_>, name: &'static str) -> Option<i64> {
        let field = parent.field(name)?;
        match field.node.kind {
            Kind::Scalar(Scalar::Int(number)) => Some(number),
            _ => self.refuse(field.name_span, name, "a whole number"),
        }
    }

    fn path(&mut self, parent: &HeaderField<'_>, role: PathRole) -> Option<DataPath> {
        let text = self.required_text(parent, "path")?;
        let field = parent.field("path")?;
        if role == PathRole::Destination && !text.starts_with(['.', '$']) {
            return self.refuse(field.node.span, "path", "written with a dot at its start");
        }
        Some(DataPath::new(role, text, field.node.span, field.key))
    }

    fn pattern(&mut self, parent: &HeaderField<'_>) -> Option<TextPattern> {
        let span = parent.field("pattern")?.node.span;
        let text = self.required_text(parent, "pattern")?;
        (!text.is_empty()).then(|| TextPattern::new(text, span))
    }

    fn read_layering(&mut self, layering: &HeaderField<'_>, header: &mut Header) {
        self.allow_only(layering, &["layer", "abstract", "parentSelector", "actions"]);
        header.is_abstract = self.flag(layering, "abstract").is_some();
        if let Some(layer) = layering.field("layer") {
            header.layer = self.required_text(layering, "layer").map(Name::new);
            header.layer_span = layer.node.span;
        }
        if let Some(selector) = self.map(layering, "parentSelector")
            && !selector.node.entries().is_empty()
        {
            let labels = selector.node.to_value();
            header.selector = Some(ParentSelector { labels, span: selector.name_span });
        }
        for item in self.list(layering, "actions") {
            header.actions.extend(self.action(&item));
        }
    }

    fn action(&mut self, item: &HeaderField<'_>) -> Option<LayerAction> {
        self.allow_only(item, &["method", "path"]);
        let methods = [ActionMethod::Merge, ActionMethod::Replace, ActionMethod::Delete];
        let is_named = |method: &ActionMethod| item.text("method") == Some(method.name());
        let Some(method) = methods.into_iter().find(is_named) else {
            let span = item.field("method").map_or(item.name_span, |field| field.node.span);
            return self.refuse(span, "method", "`merge`, `replace` or `delete`");
        };
        Some(LayerAction { method, path: self.path(item, PathRole::Action)? })
    }

    fn substitution(&mut self, item: &HeaderField<'_>) -> Option<Substitution> {
        let (Some(source), Some(written)) = (item.field("src"), item.field("dest")) else {
            return self.refuse(
                item.name_span,
                "substitutions",
                "a list of maps with `src` and `dest`",
            );
        };
        self.allow_only(item, &["src", "dest"]);
        self.allow_only(&source, &["schema", "name", "path", "pattern", "match_group", "deepcopy"]);
        let schema = Name::new(self.required_text(&source, "schema")?);
        let name = Name::new(self.required_text(&source, "name")?);
        let match_group = self.number(&source, "match_group").unwrap_or(0);
        let items = if written.node.list().is_some() { written.items() } else { vec![written] };
        Some(Substitution {
            source: DocumentName { schema, name },
            source_span: source.field("name")?.node.span,
            path: self.path(&source, PathRole::Source)?,
            pattern: self.pattern(&source),
            match_group: usize::try_from(match_group).unwrap_or(usize::MAX),
            is_deep_copy: self.flag(&source, "deepcopy").is_some(),
            destinations: items.iter().filter_map(|item| self.destination(item)).collect(),
        })
    }

    fn destination(&mut self, item: &HeaderField<'_>) -> Option<Destination> {
        self.allow_only(item, &["path", "pattern", "recurse"]);
        let mut depth = None;
        if let Some(recurse) = self.map(item, "recurse")
            && !recurse.node.entries().is_empty()
        {
            // -1 stands for any depth.
            let written = self.number(&recurse, "depth").unwrap_or(-1);
            depth = Some(usize::try_from(written).unwrap_or(usize::MAX));
        }
        let path = self.path(item, PathRole::Destination)?;
        Some(Destination { path, pattern: self.pattern(item), depth })
    }
}
