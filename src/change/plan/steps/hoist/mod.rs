//! `hoist`: defines a value in one class, and removes the copies that this makes redundant.
//!
//! A file that loses its copy includes the class in its place, unless its views have that already.
//! `forecast` tells what each view would then get, and a copy stays wherever that is not what the
//! view gets now.

mod forecast;

use std::collections::{BTreeMap, BTreeSet};

use forecast::{Arrangement, Forecaster};

use crate::analysis::index::Site;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::base::wording;
use crate::change::plan::new_key::{self, NewKey};
use crate::change::plan::{Planner, ignores};
use crate::change::{Address, Comments, Operation, new_classes};
use crate::model::Model;
use crate::resolve::provenance;
use crate::rules::{Hoist, KeyPlacement, Position};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::emit::Literal;

const PLACES_SHOWN: usize = 5;

pub fn plan(planner: &mut Planner<'_>, step: &Hoist) {
    let (model, key) = (planner.model(), step.key());
    let class = model.class(step.class);
    let mut sites = planner.sites(&step.pattern);
    sites.retain(|site| {
        !model[site.doc].is_standalone() && Some(site.doc) != class && planner.may_edit(site.doc)
    });
    let defined =
        class.and_then(|class| model[class].data.as_ref()?.get(&key)).map(|own| own.to_value());
    let asked = step.value.as_ref().map(|asked| asked.value.clone());

    let Some(value) = asked.or(defined.clone()).or_else(|| commonest(&sites)) else { return };
    sites.retain(|site| site.hit.node.to_value() == value && planner.applies_to(site));
    let Some(first) = sites.first() else { return };
    let class = match usable_class(model, step, defined.as_ref(), &value) {
        Ok(class) => class,
        Err(reason) => return refuse(planner, step, first.place, &reason),
    };

    let forecaster = Forecaster::new(planner, &key, class, &value);
    if let Some(view) = forecaster.first_harmed_by_class().filter(|_| !planner.accepts_effects()) {
        let reason = format!(
            "{} includes that class, and would get this value in place of its own or of none; if \
             that is meant, go on with --accept-changes",
            view.describe(model)
        );
        return refuse(planner, step, first.place, &reason);
    }

    let removable = sites.iter().filter(|site| can_go(planner, step, site)).map(|site| site.doc);
    let arrangement = forecaster.arrange(removable.collect());
    if arrangement.removed.is_empty() && defined.is_none() {
        return refuse(planner, step, first.place, &why_copies_stay(&forecaster));
    }

    planner.make_indivisible(&key);
    if defined.is_none() {
        let value = Literal::of(first.hit.node, model.text(first.doc));
        let new = NewKey { key: &key, value, placement: step.placement.clone() };
        new.write(
            planner,
            new_key::place_or_start(model, class, &key),
            format!("`{key}` is defined here"),
        );
    }
    remove_copies(planner, step, &sites, &arrangement);
    sites.retain(|site| !arrangement.removed.contains(&site.doc));
    if !sites.is_empty() {
        let places: Vec<String> = sites.iter().map(|site| model.locate_in(site.place)).collect();
        let places = wording::some_of(&places, PLACES_SHOWN);
        let message = format!("`{key}` stays at {places}: {}", why_copies_stay(&forecaster));
        planner.warn(message, Vec::new());
    }
}

/// Of values that are equally common, the first.
fn commonest(sites: &[Site<'_>]) -> Option<Value> {
    // Values have no order, so they stand here in Python's spelling.
    let spell = |site: &Site<'_>| Value::List(vec![site.hit.node.to_value()]).python();
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for site in sites {
        *counts.entry(spell(site)).or_default() += 1;
    }
    let site = sites.iter().rev().max_by_key(|site| counts[&spell(site)])?;
    Some(site.hit.node.to_value())
}

fn usable_class(
    model: &Model,
    step: &Hoist,
    defined: Option<&Value>,
    value: &Value,
) -> Result<DocId, String> {
    let Some(class) = model.class(step.class) else {
        let reason =
            new_classes::path_for(model, step.class).err().unwrap_or("it is gone".to_owned());
        return Err(format!("that class cannot be made, as {reason}"));
    };
    match (defined, model[class].owner) {
        (Some(defined), _) if defined != value => {
            Err("that class has another value for it; change that with `reclint set` first"
                .to_owned())
        }
        (None, Some(owner)) => Err(format!("that class is {}", owner.describe())),
        _ if model[class].broken => Err("that class does not parse".to_owned()),
        _ => Ok(class),
    }
}

fn refuse(planner: &mut Planner<'_>, step: &Hoist, place: DocSpan, reason: &str) {
    let key = step.key();
    planner.block(place, &key, format!("`{key}` cannot be hoisted to `{}`: {reason}", step.class));
}

fn why_copies_stay(forecaster: &Forecaster<'_>) -> String {
    let mut reason = "without a copy, a view would get something else, or it has an anchor, a `=` or an inline ignore".to_owned();
    if !forecaster.may_add_includes() {
        reason +=
            "; the class has other content too, so it is included anew only with --accept-changes";
    }
    reason
}

fn can_go(planner: &Planner<'_>, step: &Hoist, site: &Site<'_>) -> bool {
    let model = planner.model();
    let Some(data) = &model[site.doc].data else { return false };
    // An alias may lead to the value, or the value may be written elsewhere.
    let is_shared = |start: &[Segment]| {
        data.get(start)
            .is_some_and(|node| node.alias || node.span.of(model.text(site.doc)).starts_with('&'))
    };
    site.hit.entry.is_some_and(|entry| entry.prefix != Prefix::Constant)
        && !site.hit.key.prefixes().any(is_shared)
        && ignores::obstacle_to_leaving(planner, site, &step.pattern, None).is_none()
}

fn remove_copies(
    planner: &mut Planner<'_>,
    step: &Hoist,
    sites: &[Site<'_>],
    arrangement: &Arrangement,
) {
    let key = step.key();
    for site in sites.iter().filter(|site| arrangement.removed.contains(&site.doc)) {
        let mut summary = format!("`{key}` is removed, since `{}` has this value", step.class);
        if arrangement.including.contains(&site.doc) {
            summary += "; that class is now included here";
            let operation = include(planner, step, site.doc, &arrangement.removed);
            planner.rewrite(site.place, &key, summary.clone(), operation);
        }
        let operation = Operation::Remove {
            target: planner.address(site.doc, &key),
            comments: Comments::Remove,
        };
        planner.rewrite(site.place, &key, summary, operation);
    }
}

/// Defaults go first, where all other classes can override them. But if the copy has overridden
/// one of those, the class must come after it.
fn include(
    planner: &Planner<'_>,
    step: &Hoist,
    doc: DocId,
    removed: &BTreeSet<DocId>,
) -> Operation {
    let (model, key) = (planner.model(), step.key());
    let overrides = planner.hierarchy().containing(doc).any(|view| {
        let definitions = provenance::definitions(model, view, &key);
        let mut earlier = definitions.iter().take_while(|definition| definition.doc != doc);
        earlier.any(|definition| !definition.live || !removed.contains(&definition.doc))
    });

    let value = Literal::from(Value::List(vec![Value::text(step.class.as_str())]));
    let target = Address { document: doc.position(), key: Key::parse("classes") };
    match model[doc].section("classes") {
        None => {
            let placement = KeyPlacement::at(Position::Before(Name::new("parameters")));
            Operation::Add { target, value, placement }
        }
        Some(own) if own.is_null() => Operation::Set { target, value },
        Some(own) => {
            let index = if overrides { own.items().len() } else { 0 };
            let before = target.with_key(target.key.join(&[Segment::Index(index)]));
            Operation::InsertItems { before, items: value }
        }
    }
}
