//! Folds the layers of one key into its value, by reclass's table of what may go on top of what.

use super::evaluate::{Asker, Missing, Resolver, Trouble};
use super::merge::{Item, Layer, Shape, State};
use crate::base::data::Scalar;
use crate::base::fault::Cause;
use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::syntax::reference::{Piece, Prefix};

impl<'m> Resolver<'m> {
    pub(super) fn fold(&mut self, slot: usize) -> State {
        let range = self.tree.slots[slot].layers.clone();
        if range.len() == 1 {
            let (layer, trouble) = self.render_layer(slot, range.start);
            let asker = Asker { slot, place: layer.place };
            self.report_early(asker, trouble.early);
            return match self.report_missing(asker, trouble.missing) {
                true => State::Scalar(Scalar::Null),
                false => self.state_of(slot, &[layer]),
            };
        }
        // Every layer is rendered, even one that a later layer replaces.
        let rendered: Vec<(Layer<'m>, Trouble)> =
            range.map(|at| self.render_layer(slot, at)).collect();
        let (reclass, count) = (self.model.reclass(), rendered.len());
        let mut stack: Vec<Layer<'m>> = Vec::with_capacity(count);
        let mut sealed: Option<DocSpan> = None;
        let mut forgiven: Vec<(Asker, Vec<Key>)> = Vec::new();
        for (at, (mut layer, trouble)) in rendered.into_iter().enumerate() {
            let asker = Asker { slot, place: layer.place };
            if at + 1 == count {
                self.report_early(asker, trouble.early);
            }
            if !trouble.missing.is_empty()
                && reclass.forgive_overwritten
                && at + 1 < count
                && !self.is_collection(&stack)
            {
                forgiven.push((asker, trouble.missing));
                layer.item = self.scalar(Scalar::Null, asker);
            } else if self.report_missing(asker, trouble.missing) {
                return State::Scalar(Scalar::Null);
            }
            if let Some(sealed) = sealed {
                if reclass.strict_constants {
                    self.fault(asker, Cause::Constant { sealed });
                }
                continue;
            }
            self.lay(&mut stack, layer, asker);
            sealed = (layer.prefix == Prefix::Constant).then_some(layer.place);
        }
        if self.is_collection(&stack) {
            for (asker, missing) in forgiven {
                if self.report_missing(asker, missing) {
                    return State::Scalar(Scalar::Null);
                }
            }
        }
        self.state_of(slot, &stack)
    }

    fn render_layer(&mut self, slot: usize, at: usize) -> (Layer<'m>, Trouble) {
        let (mut layer, mut trouble) = (self.tree.layers[at], Trouble::default());
        if let Item::Source(node) = layer.item
            && let Some(template) = node.template()
        {
            let asker = Asker {
                slot,
                place: if layer.copied {
                    layer.place
                } else {
                    DocSpan { span: node.span, ..layer.place }
                },
            };
            layer.item = match template.literal() {
                Some(text) => self.scalar(Scalar::Text(text.into()), asker),
                None => self.render(template.pieces(), asker, &mut trouble),
            };
            (layer.place, layer.copied) = (asker.place, true);
        }
        (layer, trouble)
    }

    /// Says whether the key is given up, as reclass does.
    fn report_missing(&mut self, asker: Asker, missing: Vec<Key>) -> bool {
        let gives_up = !missing.is_empty() && self.missing == Missing::Null;
        if self.missing != Missing::Expected {
            missing
                .into_iter()
                .for_each(|path| self.fault(asker, Cause::Unresolved { path, fatal: false }));
        }
        gives_up
    }

    /// A second reference in the same key can make reclass resolve the target in time after all.
    fn report_early(&mut self, asker: Asker, early: Option<Key>) {
        let Some(path) = early else { return };
        let layers = &self.tree.layers[self.tree.slots[asker.slot].layers.clone()];
        let pieces = layers.iter().flat_map(|layer| match layer.item {
            Item::Source(node) => node.template().map_or(&[][..], |template| template.pieces()),
            Item::Slot(_) => &[],
        });
        let related = pieces.filter(|piece| match piece {
            Piece::Reference(other) => path.overlaps(&Key::of(other)),
            other => matches!(other, Piece::Nested(_)),
        });
        if related.count() == 1 {
            self.fault(
                asker,
                Cause::Accident(format!(
                    "it reads `{path}` before the references there are resolved"
                )),
            );
        }
    }

    fn is_collection(&self, stack: &[Layer<'m>]) -> bool {
        stack
            .last()
            .is_some_and(|layer| matches!(self.tree.shape(layer.item), Shape::List | Shape::Map))
    }

    /// Puts a layer on the stack of those that make up the value so far.
    fn lay(&mut self, stack: &mut Vec<Layer<'m>>, layer: Layer<'m>, asker: Asker) {
        let reclass = self.model.reclass();
        let Some(&beneath) = stack.last().filter(|_| layer.prefix != Prefix::Override) else {
            *stack = vec![layer];
            return;
        };
        let (old, new) = (self.tree.shape(beneath.item), self.tree.shape(layer.item));
        let is_unknown = |item| self.missing != Missing::Null && self.is_open(item);
        let replaces = match (old, new) {
            (Shape::Map, Shape::Map) | (Shape::List, Shape::List) => return stack.push(layer),
            // An open reference may be of any type, so what is known is kept.
            (Shape::Map | Shape::List, _) if is_unknown(layer.item) => return,
            _ if is_unknown(beneath.item) => true,
            (Shape::Null, _) | (Shape::Scalar, Shape::Scalar | Shape::Null) => true,
            (Shape::Scalar, Shape::List) if reclass.list_over_scalar => {
                self.tree.items.push(self.tree.follow(beneath.item));
                let (end, at) = (self.tree.items.len(), self.tree.slots[asker.slot].at);
                *stack = vec![
                    Layer { item: self.tree.slot(State::List(end - 1..end), 0..0, at), ..beneath },
                    layer,
                ];
                return;
            }
            (Shape::Scalar, Shape::Map) => reclass.map_over_scalar,
            (Shape::List | Shape::Map, Shape::Null) if reclass.none_override => true,
            (Shape::List, Shape::Scalar | Shape::Null) => reclass.scalar_over_list,
            (Shape::Map, Shape::Scalar | Shape::Null) => reclass.scalar_over_map,
            _ => false,
        };
        if !replaces {
            self.fault(
                asker,
                Cause::Conflict { beneath: beneath.place, old: noun(old), new: noun(new) },
            );
        }
        // After a conflict the collection is kept, so that one stray value is one fault.
        if replaces || !self.is_collection(stack) {
            stack.clear();
            stack.push(layer);
        }
    }

    fn state_of(&mut self, slot: usize, stack: &[Layer<'m>]) -> State {
        let Some(&last) = stack.last() else { return State::Scalar(Scalar::Null) };
        let shape = self.tree.shape(last.item);
        let collection = matches!(shape, Shape::List | Shape::Map);
        self.shared.extend((collection && stack.iter().any(|layer| layer.copied)).then_some(slot));
        if stack.len() == 1
            && (!collection || !matches!(last.item, Item::Source(node) if !node.inert))
        {
            self.tree.items.push(self.tree.follow(last.item));
            return State::Same(self.tree.items.len() - 1);
        }
        self.tree.slots[slot].layers = self.tree.push_layers(stack.iter().copied());
        match shape {
            Shape::List => State::Lists,
            _ if stack.len() == 1 && last.prefix != Prefix::None => State::Verbatim,
            _ => State::Maps,
        }
    }
}

fn noun(shape: Shape) -> &'static str {
    match shape {
        Shape::Null => "null",
        Shape::List => "a list",
        Shape::Map => "a map",
        Shape::Scalar | Shape::Unknown => "a scalar",
    }
}
