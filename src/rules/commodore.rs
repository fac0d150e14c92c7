//! Carries a step below the key of a Commodore component over to the keys of its aliases.

use std::collections::BTreeSet;

use super::{Action, Step};
use crate::base::data::Name;
use crate::base::key::Level;
use crate::model::commodore::AliasKeys;

/// `shop:tz` to `shop:zone` becomes `{shop,shop_test}:tz` to `$1:zone`. It must stay one step,
/// since a node of the alias has both maps merged into one.
pub(super) fn extend_to_aliases(step: &mut Step, aliases: &AliasKeys) {
    let (from, to) = match &mut step.action {
        Action::Move(action) | Action::Copy(action) => {
            (&mut action.from, Some((&mut action.to, &mut action.stranded_aliases)))
        }
        Action::Remove(action) => (&mut action.key, None),
        Action::RemoveItem(action) => (&mut action.key, None),
        _ => return,
    };
    let components = match &from.levels[..] {
        [Level::Name(only), _, ..] => vec![*only],
        [Level::OneOf(several), _, ..] => several.clone(),
        _ => return,
    };
    let of_components = components.iter().filter_map(|component| aliases.get(component)).flatten();
    let further: BTreeSet<Name> =
        of_components.filter(|alias| !components.contains(alias)).copied().collect();
    if further.is_empty() {
        return;
    }

    let gains_wildcard = !from.levels[0].is_wildcard();
    if let Some((to, stranded)) = to {
        let same_start = if gains_wildcard { from.levels[0].clone() } else { first_wildcard() };
        if to.levels.first() != Some(&same_start) || to.levels.len() < 2 {
            let mut of_aliases = from.clone();
            of_aliases.levels[0] = Level::OneOf(Vec::from_iter(further));
            *stranded = Some(of_aliases);
            return;
        }
        if gains_wildcard {
            to.renumber_after_new_wildcard();
            to.levels[0] = first_wildcard();
        }
    }
    from.levels[0] = Level::OneOf(components.into_iter().chain(further).collect());
    if gains_wildcard {
        for condition in step.when.sets.iter_mut().flatten() {
            condition.key.renumber_after_new_wildcard();
        }
    }
}

fn first_wildcard() -> Level {
    Level::Filled("$1".to_owned())
}
