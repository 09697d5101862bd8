//! Structure-aware shrinking, mutation and packing of valid inputs.
//!
//! [`decompose`] turns an input into a [`parsed`] form: *atoms* (numbers, words and characters),
//! *lists* of them, and *axes*. An axis is a size such as `n`, with the lists whose length follows
//! it and the numbers that index into it. [`hints`] reads these relations from the spec.
//!
//! The shrinker is delta debugging on that form. [`cuts`] removes positions from an axis and
//! renumbers what refers to them, and [`lower`] moves values toward zero. At a local minimum, a
//! short random walk of [`mutate`] looks for a failing input that can be cut further.
//!
//! [`rebuild`] writes each candidate, clamping counts and values to their new bounds, and the reader
//! then validates it. So a move need not preserve requirements: invalid candidates are dropped.

mod cuts;
mod decompose;
mod disjoint_sets;
mod gaps;
mod hints;
mod lower;
mod mutate;
mod packing;
mod parsed;
mod rebuild;
mod search;
mod shrink;
#[cfg(test)]
mod tests;

pub use mutate::edit;
pub use packing::{pack, rounds};
pub use shrink::shrink;
