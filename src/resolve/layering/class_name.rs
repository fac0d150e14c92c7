//! What an include with a reference in its name comes to, from the layers so far.

use crate::base::data::Name;
use crate::base::dialect::ClassNameSight;
use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::model::{Model, absolute_name};
use crate::resolve::merge::ValueRef;
use crate::resolve::references::StringRenderer;
use crate::resolve::resolver::{KeySite, Resolver};
use crate::resolve::{View, provenance};
use crate::syntax::reference::{Piece, ReferencePath, Template};

pub(super) struct ComputedInclude<'a> {
    pub template: &'a Template,
    pub place: DocSpan,
    /// How many layers the view had when the including file was entered.
    pub layers_before_file: usize,
    /// How many layers the node's finished includes have brought. `None` among the mapped classes.
    pub layers_of_node: Option<usize>,
}

/// The name of the class, or the path that is missing.
pub(super) fn compute(
    model: &Model,
    view: &View,
    include: &ComputedInclude<'_>,
) -> Result<Name, Key> {
    let is_of_root = include.place.doc == view.root;
    if model.dialect().class_name_sight == ClassNameSight::AllEarlierLayers || is_of_root {
        return name_in(model, view, include);
    }
    let mut own = View::empty(model, view.root);
    own.layers = view.layers[include.layers_before_file..].to_vec().into();
    name_in(model, &own, include).or_else(|missing| {
        let mut of_node = view.clone();
        of_node.layers_mut().truncate(include.layers_of_node.ok_or(missing)?);
        name_in(model, &of_node, include)
    })
}

fn name_in(model: &Model, view: &View, include: &ComputedInclude<'_>) -> Result<Name, Key> {
    let mut resolver = Resolver::new(model, view);
    let pieces = include.template.pieces();
    if model.dialect().class_names_follow_one_reference {
        return Ok(Name::new(&join_unresolved(&mut resolver, pieces)?));
    }
    let site = KeySite { slot: resolver.parameters(), place: include.place };
    let mut renderer = StringRenderer::new(&mut resolver, site);
    if let Some(name) = renderer.render_text(pieces) {
        return Ok(absolute_name(&name, model[include.place.doc].anchor));
    }
    let own = renderer.finish().missing.into_iter().next();
    let further = || resolver.found().faults.iter().find_map(|fault| fault.missing_key().cloned());
    let first_path = || pieces.iter().find_map(Piece::fixed_path).map(Key::of);
    Err(own.or_else(further).or_else(first_path).unwrap_or_default())
}

/// A value that is not a plain scalar stays a reference, so that no class has the name.
fn join_unresolved(resolver: &mut Resolver<'_>, pieces: &[Piece]) -> Result<String, Key> {
    let model = resolver.model();
    let syntax = model.syntax();
    let mut name = String::new();
    for piece in pieces {
        let path = match piece {
            Piece::Text(text) => {
                name.push_str(text);
                continue;
            }
            Piece::Nested(inner) => syntax.split_path(&join_unresolved(resolver, inner)?),
            _ => ReferencePath::from(piece.fixed_path().unwrap_or_default()),
        };
        let key = Key::of(&path);
        let mut value = ValueRef::Slot(resolver.parameters());
        for &level in &path {
            value = resolver.tree.member(value, level).ok_or_else(|| key.clone())?;
        }
        let is_readable = model.dialect().class_names_read_merged_keys
            || provenance::definitions(model, resolver.view(), &key).len() <= 1;
        match resolver.tree.scalar(value) {
            Some(scalar) if is_readable => name.push_str(&scalar.to_string()),
            _ => name.push_str(&syntax.reference_to(&path)),
        }
    }
    Ok(name)
}
