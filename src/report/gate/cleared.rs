//! What has passed the gate. It can be read anywhere, and be made only in this folder.

use std::fmt;
use std::ops::Deref;

#[derive(Clone, Default)]
pub struct Cleared<T>(T);

impl<T> Cleared<T> {
    pub(super) fn new(content: T) -> Cleared<T> {
        Cleared(content)
    }
}

impl<T> Deref for Cleared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: fmt::Display> fmt::Display for Cleared<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl<'a, T> IntoIterator for &'a Cleared<Vec<T>> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
