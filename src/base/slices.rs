//! How many items two slices share at one end.

pub fn common_start<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    one.iter().zip(other).take_while(|(own, other)| own == other).count()
}

pub fn common_end<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(own, other)| own == other).count()
}
