//! How large a spec may be. These bound the time, the stack and the memory of all that walks one.

use super::SpecError;
use crate::ir::Span;

/// So many of some thing.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    most: usize,
    of: &'static str,
}

pub(super) const TEXT: Limit = Limit { most: 1 << 20, of: "bytes in a spec" };
pub(super) const NESTING: Limit = Limit { most: 64, of: "levels of nesting" };
pub(super) const PARTS: Limit = Limit { most: 8000, of: "statements and items in a spec" };
pub(super) const NAMES: Limit = Limit { most: 4000, of: "names in a spec" };
pub(super) const WORDS: Limit = Limit { most: 10_000, of: "words for one field" };
pub(super) const ARGUMENTS: Limit = Limit { most: 64, of: "arguments" };
/// With [`NESTING`], this bounds the depth of an expression's tree.
pub(super) const OPERATORS: Limit = Limit { most: 256, of: "operators in one statement" };
/// A few letters of a spec can stand for megabytes of these.
pub(super) const TABLES: Limit =
    Limit { most: 128 << 20, of: "bytes for all regular expressions and `bigint` bounds" };

impl Limit {
    /// Blames `span` if `count` is too many.
    pub(super) fn check(self, count: usize, span: Span) -> Result<(), SpecError> {
        if count <= self.most {
            return Ok(());
        }
        let message = format!("expected at most {} {}, found more", self.most, self.of);
        Err(SpecError::new(span, message).help("simplify it, or leave it to a validator program"))
    }
}
