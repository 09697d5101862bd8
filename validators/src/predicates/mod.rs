//! What a `require` can ask of whole arrays and grids. Each check gives the first flaw, if any.

pub(crate) mod flood;
pub(crate) mod geometry;
pub(crate) mod graphs;
pub(crate) mod numbers;
pub(crate) mod segments;
pub(crate) mod sequences;
mod sweep;
#[cfg(test)]
mod tests;

/// Why a predicate is false.
#[derive(Debug)]
pub(crate) struct Flaw {
    /// The element, edge or point that shows it, from 0.
    pub(crate) index: Option<usize>,
    pub(crate) found: String,
}

impl Flaw {
    pub(crate) fn at(index: usize, found: impl Into<String>) -> Self {
        Self { index: Some(index), found: found.into() }
    }

    pub(crate) fn overall(found: impl Into<String>) -> Self {
        Self { index: None, found: found.into() }
    }
}
