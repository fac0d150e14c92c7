//! The ways to go through a tree: as it is written, or as it is in force.

use super::markup::Template;
use super::{Kind, Node};
use crate::base::key::Segment;

impl Node {
    /// Visits all that is written here, dead duplicates too, but does not follow aliases. Members
    /// come before their collection.
    pub fn each_written<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        if self.alias {
            return;
        }
        for entry in self.written() {
            entry.value.each_written(visit);
        }
        for item in self.items() {
            item.each_written(visit);
        }
        visit(self);
    }

    /// Visits the templates in force.
    pub fn each_template<'a>(&'a self, visit: &mut impl FnMut(&'a Node, &'a Template)) {
        if self.inert {
            return;
        }
        match &self.kind {
            Kind::Template(template) => visit(self, template),
            Kind::Map(map) => {
                for entry in &map.entries {
                    entry.value.each_template(visit);
                }
            }
            Kind::List(items) => {
                for item in items.iter() {
                    item.each_template(visit);
                }
            }
            Kind::Scalar(_) => {}
        }
    }

    /// Visits this node and all that is in force below it, each with its key as written.
    pub fn walk<'a>(
        &'a self,
        key: &mut Vec<Segment>,
        visit: &mut impl FnMut(&[Segment], &'a Node),
    ) {
        visit(key, self);
        for entry in self.entries() {
            key.push(Segment::Name(entry.key.plain()));
            entry.value.walk(key, visit);
            key.pop();
        }
        for (index, item) in self.items().iter().enumerate() {
            key.push(Segment::Index(index));
            item.walk(key, visit);
            key.pop();
        }
    }
}
