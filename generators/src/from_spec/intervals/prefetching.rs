//! Asks for the parts of a fact before it is applied. In a large network each one misses the cache.

use std::slice;

use super::{Call, Fact, Term};
use crate::prefetch::prefetch;

impl Fact {
    /// Fetches what lies `depth` pointers inside, along the last operands, where a sum has its terms.
    #[inline(always)]
    pub(crate) fn prefetch(&self, depth: usize) {
        if depth == 0 {
            return prefetch(slice::from_ref(self), 0);
        }
        let Self::Compare(_, _, Term::Arithmetic(_, pair)) = self else { return };
        if depth == 1 {
            return prefetch(&pair[..], 1);
        }
        let Term::Call(call) = &pair[1] else { return };
        if depth == 2 {
            return prefetch(slice::from_ref(&**call), 0);
        }
        let Call::Truth(facts) = &**call else { return };
        for fact in facts {
            if let Self::All(parts) | Self::Any(parts) = fact {
                (0..2).for_each(|at| prefetch(parts, at));
            }
        }
    }
}
