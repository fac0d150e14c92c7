//! `move-class`: moves files and rewrites the includes that name them. It is all or nothing.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;

use super::includes::listed_names;
use super::{Origin, Planner};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::{Captures, Key, Segment};
use crate::base::span::{DocId, DocSpan, Span};
use crate::base::wording;
use crate::change::{Address, Operation};
use crate::files::{self, LinkTarget};
use crate::model::salt::storage::{ClassList, class_lists};
use crate::model::{Document, File, absolute_name, may_be};
use crate::rules::Renaming;

/// Old names and new ones.
type Moves = BTreeMap<Name, Name>;

impl Planner<'_> {
    pub(super) fn move_class(&mut self, renaming: &Renaming) {
        let key = Key::default();
        self.plan.indivisible.insert(key.clone());
        let mut moves = Moves::new();
        for (id, file) in self.model.iter().filter(|(_, file)| file.is_class()) {
            let Some(name) = renaming.apply(file.name.as_str()).map(|name| Name::new(&name)) else {
                continue;
            };
            if !self.step.covers(file.path().as_str())
                || (file.is_writable()
                    && !self.admits(DocId::first(id), Span::default(), &key, &Captures::default()))
            {
                continue;
            }
            moves.insert(file.name, name);
            match self.new_path(file, name, renaming) {
                Ok(path) => {
                    let summary = || format!("the class `{}` becomes `{name}`", file.name);
                    self.change(
                        DocId::first(id),
                        Span::default(),
                        &key,
                        Origin::Rewritten,
                        summary,
                    )
                    .operations
                    .push(Operation::MoveFile { to: path });
                }
                Err(reason) => self.block(
                    DocSpan { doc: DocId::first(id), span: Span::default() },
                    format!("`{}` cannot become `{name}`: {reason}", file.name),
                ),
            }
        }
        if moves.is_empty() {
            return;
        }
        for (doc, file) in self.hierarchy.documents() {
            for list in class_lists(file) {
                self.follow_includes(doc, file, &list, &moves);
            }
        }
        let mentions = |file: &File| moves.keys().any(|class| file.text().contains(class.as_str()));
        for (id, _) in self
            .model
            .iter()
            .filter(|(id, file)| file.is_class() && !self.hierarchy.is_used(*id) && mentions(file))
        {
            class_lists(&self.model[DocId::first(id)]).iter().for_each(|list| {
                self.follow_includes(DocId::first(id), &self.model[DocId::first(id)], list, &moves)
            });
        }
        let mapped = self
            .model
            .reclass()
            .mappings
            .iter()
            .flat_map(|mapping| &mapping.classes)
            .find_map(|class| moves.get_key_value(&Name::new(class)));
        if let Some(file) = mapped.and_then(|(old, _)| self.model.class(*old)) {
            self.block(
                DocSpan { doc: file, span: Span::default() },
                "`class_mappings` in reclass-config.yml names this class; change it there by hand"
                    .to_owned(),
            );
        }
    }

    fn block(&mut self, place: DocSpan, message: String) {
        self.hold(place, &Key::default(), true, message);
    }

    fn new_path(
        &self,
        file: &File,
        name: Name,
        renaming: &Renaming,
    ) -> Result<Utf8PathBuf, String> {
        let setup = &self.model.setup;
        let folder_of = |class: &str| {
            let inside = match &setup.project.mount {
                Some(mount) => class
                    .strip_prefix(mount)
                    .and_then(|rest| rest.strip_prefix('.'))
                    .ok_or(format!("it would leave `{mount}`"))?,
                None => class,
            };
            Ok::<_, String>(files::join(&setup.reclass.layout.classes, &inside.replace('.', "/")))
        };
        let old_path = file.path().as_str();
        let (stem, ending) = old_path.rsplit_once('.').unwrap_or((old_path, "yml"));
        // In a folder that moves, each file keeps its own path, dots and all.
        let within = folder_of(&renaming.from.name)
            .ok()
            .and_then(|folder| files::below(old_path, &folder))
            .filter(|_| renaming.from.prefix);
        let path = match within {
            Some(rest) => files::join(&folder_of(&renaming.to.name)?, rest),
            None if stem.ends_with("/init") && file.name.as_str() != "init" => {
                format!("{}/init.{ending}", folder_of(name.as_str())?)
            }
            None => format!("{}.{ending}", folder_of(name.as_str())?),
        };
        let path = Utf8PathBuf::from(path);
        let surroundings = &self.model.snapshot().surroundings;
        let link_to_file = LinkTarget::Inside(file.path().to_owned());
        let linked = *file.target() != LinkTarget::Direct
            || self.model.iter().any(|(_, other)| *other.target() == link_to_file);
        match (file.owner, setup.ownership.of_path(&path)) {
            (Some(owner), _) => Err(format!("it is {}", owner.describe())),
            _ if linked => Err("it is reached through a link".to_owned()),
            _ if self.model.class(name).is_some() => Err("that class exists already".to_owned()),
            _ if !surroundings.is_inside(&path) => {
                Err(format!("{} is behind a link that leaves the model", setup.show(&path)))
            }
            (_, Some(owner)) => Err(format!("{} is {}", setup.show(&path), owner.describe())),
            _ if surroundings.is_taken(&path) => {
                Err(format!("something is in the way at {}", setup.show(&path)))
            }
            _ => Ok(path),
        }
    }

    fn follow_includes(
        &mut self,
        doc: DocId,
        file: &Document,
        list: &ClassList<'_>,
        moves: &Moves,
    ) {
        let own_name =
            moves.get(&file.name).filter(|_| file.is_class()).copied().unwrap_or(file.name);
        for (index, (item, name)) in list.items.iter().zip(listed_names(file, list)).enumerate() {
            let (place, written) =
                (DocSpan { doc: doc, span: item.span }, item.as_str().unwrap_or(""));
            if item.template().is_some() || written.contains("<<") || written.contains("{{") {
                let reached = self.reached(doc, list, index, name);
                if let Some(class) = moves.keys().find(|class| {
                    reached
                        .iter()
                        .any(|text| may_be(text, self.model.syntax(), class.as_str(), false))
                }) {
                    let owner = file.owner.map_or(String::new(), |owner| {
                        format!(", in a file that is read-only ({})", owner.describe())
                    });
                    self.block(
                        place,
                        format!(
                            "the computed name `{}` reaches `{class}` and cannot follow it{owner}",
                            wording::brief(written)
                        ),
                    );
                    continue;
                }
            }
            let target = moves.get(&name).copied().unwrap_or(name);
            let relative = written.starts_with('.') && !list.stored && !file.is_standalone();
            if if relative { absolute_name(written, own_name) == target } else { target == name } {
                continue;
            } else if let Some(owner) = file.owner {
                self.block(
                    place,
                    format!(
                        "this include of `{name}` cannot follow it: the file is read-only ({})",
                        owner.describe()
                    ),
                );
            } else {
                let edit = Operation::Set {
                    target: Address {
                        document: doc.position(),
                        key: list.key.join(&[Segment::Index(index)]),
                    },
                    value: Value::text(target.as_str()).into(),
                };
                self.change(doc, item.span, &Key::default(), Origin::Rewritten, || {
                    format!("the include of `{name}` becomes `{target}`")
                })
                .operations
                .push(edit);
            }
        }
    }

    /// What a computed name comes to in each view that stands for itself. Parts may still be open.
    fn reached(&self, file: DocId, list: &ClassList<'_>, index: usize, name: Name) -> Vec<String> {
        let place = DocSpan { doc: file, span: list.items[index].span };
        let mut texts = Vec::new();
        for view in self.hierarchy.containing(file).filter(|view| self.hierarchy.is_top(view)) {
            if !list.stored {
                let known = view.computed.iter().find(|(own, _)| *own == place);
                texts.push(known.map_or(name, |(_, class)| *class).to_string());
                continue;
            }
            let mut resolver = self.hierarchy.resolver(view);
            let cluster = resolver.get(&Key::parse("_param:cluster_name"));
            let listed = resolver.get(&list.key[1..]).unwrap_or(Value::NULL);
            // The view's list has the items of other layers too; those that are written out follow by themselves.
            let items = listed
                .items()
                .iter()
                .filter_map(Value::scalar)
                .map(Scalar::to_string)
                .filter(|text| may_be(name.as_str(), self.model.syntax(), text, true));
            texts.extend(items.map(|text| {
                cluster
                    .as_ref()
                    .and_then(Value::as_str)
                    .map_or(text.clone(), |cluster| text.replace("<<node_cluster>>", cluster))
            }));
        }
        texts.sort();
        texts.dedup();
        texts
    }
}
