//! What two slices share, and where they differ.

use std::hash::Hash;

use foldhash::HashMap;
use similar::{Algorithm, DiffOp};

pub fn common_start<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    one.iter().zip(other).take_while(|(own, other)| own == other).count()
}

pub fn common_end<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(own, other)| own == other).count()
}

pub fn differences<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    // The algorithm is much code, so it is compiled for numbers only.
    let mut numbers: HashMap<&T, usize> = HashMap::default();
    let mut number_of = |item| {
        let next = numbers.len();
        *numbers.entry(item).or_insert(next)
    };
    let old: Vec<usize> = old.iter().map(&mut number_of).collect();
    let new: Vec<usize> = new.iter().map(&mut number_of).collect();
    similar::capture_diff_slices(Algorithm::Myers, &old, &new)
}
