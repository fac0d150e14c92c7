//! The commands that only look: `render`, `explain` and `diff`.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::args::{Diff, Explain, Global, Render, TextFormat};
use super::workspace::{self, Workspace};
use super::{Exit, console};
use crate::analysis::diff;
use crate::analysis::explain;
use crate::base::data::Name;
use crate::base::error::{Error, Result};
use crate::base::key::{Key, Pattern};
use crate::base::wording;
use crate::files::{ComparedWith, Pin};
use crate::model::Model;
use crate::report::comparison::Compared;
use crate::report::{explanation, render};
use crate::resolve::{Hierarchy, Scope, View};

fn with_model(
    global: &Global,
    work: impl FnOnce(&Workspace, Model) -> Result<Exit> + Send,
) -> Result<Exit> {
    let mut workspace = Workspace::open(workspace::flags(global), &[])?;
    workspace.with_history = true;
    let target = workspace.only()?;
    workspace.in_pool(|| work(&workspace, workspace.load(target, workspace.project(target)?)?))
}

fn open(workspace: &Workspace, model: Model, scope: Scope) -> Hierarchy {
    let hierarchy = Hierarchy::new(model, scope);
    workspace.notices(&hierarchy).iter().for_each(|notice| console::tell(notice));
    hierarchy
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let longer = known
        .clone()
        .find(|other| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')));
    let advice =
        wording::closest(name, known).or(longer).map(|meant| format!("; did you mean `{meant}`?"));
    format!("there is no {what} `{name}`{}", advice.unwrap_or_default())
}

fn node<'f>(hierarchy: &'f Hierarchy, name: &str) -> std::result::Result<&'f View, String> {
    let names: Vec<&str> = hierarchy.nodes().map(|view| view.name.as_str()).collect();
    hierarchy
        .nodes()
        .find(|view| view.name.as_str() == name)
        .ok_or_else(|| unknown("node", name, names.iter().copied()))
}

fn class(model: &Model, name: &str) -> Result<View> {
    let mut names: Vec<&str> = model.class_names().collect();
    names.sort_unstable();
    let id = model
        .class(Name::new(name))
        .ok_or_else(|| Error::Refused(unknown("class", name, names.iter().copied())))?;
    Ok(View::new(model, id))
}

pub fn render(global: &Global, args: &Render) -> Result<Exit> {
    with_model(global, |workspace, model| {
        let hierarchy = open(workspace, model, Scope::Nodes);
        let classes: Vec<View> =
            args.class.iter().map(|name| class(&hierarchy.model, name)).collect::<Result<_>>()?;
        let mut wanted: Vec<(Name, _)> =
            args.nodes.iter().map(|name| (Name::new(name), node(&hierarchy, name))).collect();
        let all = hierarchy.nodes().filter(|_| args.nodes.is_empty() && classes.is_empty());
        wanted.extend(all.chain(&classes).map(|view| (view.name, Ok(view))));
        wanted.dedup_by_key(|(name, _)| *name);
        if wanted.is_empty() {
            console::tell("notice: this model has no nodes; use --class NAME to render a class");
        }
        let json = args.format == "json";
        let entry = |(name, view): &(Name, std::result::Result<&View, String>)| {
            let value = view.as_ref().map_or_else(
                |message| render::failure("node-not-found", message),
                |view| render::view(&hierarchy, view),
            );
            (Exit::attention_if(value.field("error").is_some()), render::entry(*name, value, json))
        };
        let (mut exit, mut separator) = (Exit::Done, if json { "{\n" } else { "" });
        // In batches, so that a large fleet is never in memory as text.
        for batch in wanted.chunks(2 * rayon::current_num_threads()) {
            for (own, text) in batch.par_iter().map(entry).collect::<Vec<_>>() {
                console::print(&[separator, &text].concat())?;
                (exit, separator) = (exit.max(own), if json { ",\n" } else { "\n" });
            }
        }
        console::print(if wanted.is_empty() {
            "{}\n"
        } else if json {
            "\n}\n"
        } else {
            "\n"
        })?;
        wanted
            .into_iter()
            .find_map(|(_, view)| view.err())
            .map_or(Ok(exit), |message| Err(Error::Refused(message)))
    })
}

pub fn explain(global: &Global, args: &Explain) -> Result<Exit> {
    with_model(global, |workspace, model| {
        let hierarchy = open(workspace, model, Scope::Nodes);
        let own;
        let (view, key) = match (&args.class, &args.words[..]) {
            (None, [name, key]) => (node(&hierarchy, name).map_err(Error::Refused)?, key),
            (Some(name), [key]) => {
                own = class(&hierarchy.model, name)?;
                (&own, key)
            }
            _ => {
                return Err(Error::Refused(
                    "give a node and a key, or --class NAME and a key".to_owned(),
                ));
            }
        };
        let selected = Pattern::parse(key)
            .ok()
            .filter(|_| key.contains(":["))
            .and_then(|pattern| hierarchy.matches(view, &pattern).pop());
        let key = selected.map_or_else(
            || Key::of(&hierarchy.model.reclass().syntax.split_path(key)),
            |(key, _)| key,
        );
        let explanation = explain::explain(&hierarchy, view, &key);
        console::print(&explanation::human(
            &view.describe(&hierarchy.model),
            &explanation,
            workspace.color,
        ))?;
        if let Some(fault) = hierarchy.fault(view) {
            console::tell(&format!(
                "notice: reclass fails on this view: {}: {}",
                hierarchy.model.locate_in(fault.place),
                fault.message()
            ));
        }
        let parent = hierarchy.value(view, &key.parent()).filter(|_| explanation.value.is_none());
        let siblings =
            parent.iter().flat_map(|parent| parent.entries()).map(|(name, _)| name.as_str());
        if let Some(meant) =
            key.last().and_then(|last| wording::closest(&last.to_string(), siblings))
        {
            console::tell(&format!("did you mean `{}`?", key.parent().child(Name::new(meant))));
        }
        Ok(Exit::attention_if(explanation.value.is_none()))
    })
}

pub fn diff(global: &Global, args: &Diff) -> Result<Exit> {
    with_model(global, |workspace, working| {
        let range = args
            .old
            .split_once("..")
            .filter(|(_, new)| args.new.is_none() && !new.starts_with('.'));
        let (old, new) = range.map_or((&*args.old, args.new.as_deref()), |(old, new)| {
            (old, Some(if new.is_empty() { "HEAD" } else { new }))
        });
        let read = |revision: &str, other_side| {
            let revision = working.snapshot().at_revision(revision, other_side)?;
            Ok::<_, Error>((working.of_related(revision.snapshot), revision.unread_pins))
        };
        let other_side =
            if new.is_some() { ComparedWith::Revision } else { ComparedWith::WorkingTree };
        let (old, old_pins) = read(old, other_side)?;
        let (new, new_pins) = match new {
            Some(new) => read(new, ComparedWith::Revision)?,
            None => (working.clone(), old_pins.clone()),
        };
        // An unread pin matters if the other side has another one, or has files for it.
        let matters = |pin: &&Pin| {
            !(old_pins.contains(pin) && new_pins.contains(pin))
                || working.setup.has_classes_in(&pin.folder)
        };
        let caveat = |Pin { folder, commit }: &Pin| {
            format!(
                "The submodule {} could not be read at {commit:.12}, so its changes are missing here; fetch that commit.",
                working.setup.show(folder)
            )
        };
        let caveats: BTreeSet<String> =
            old_pins.iter().chain(&new_pins).filter(matters).map(caveat).collect();
        let (old, new) = (Hierarchy::new(old, Scope::All), open(workspace, new, Scope::All));
        let noun = match (
            new.nodes().next().is_some(),
            new.model.iter().any(|(_, file)| file.is_standalone()),
        ) {
            (true, false) => "node",
            (false, false) => "class",
            (false, true) => "document",
            (true, true) => "view",
        };
        let compared = Compared::new(
            diff::compare(&old, &new),
            noun,
            caveats.into_iter().collect(),
            global.show_secrets,
        );
        console::print(&match args.format {
            TextFormat::Human => compared.human(workspace.color),
            TextFormat::Json => compared.json(),
            TextFormat::Markdown => compared.markdown(),
        })?;
        Ok(Exit::attention_if(compared.needs_attention()))
    })
}
