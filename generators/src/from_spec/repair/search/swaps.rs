//! Repairs hints by swapping two of one field, which keeps a permutation, a count or a sum as it is.

use super::Search;
use crate::from_spec::intervals::Variable;

/// How many partners one cell tries, and how many cells in a row may find none.
const PARTNERS: usize = 24;
const PATIENCE: usize = 50;

impl Search<'_> {
    pub(super) fn swap_hints(&mut self) {
        let (order, mut fields) = (self.inner.network.order.clone(), Vec::<Vec<Variable>>::new());
        let field_of =
            |this: &Self, at: Variable| this.inner.network.cells[at].map_or(0, |it| it.field.0);
        for &variable in &order {
            let field = field_of(self, variable);
            fields.resize(fields.len().max(field + 1), Vec::new());
            fields[field].push(variable);
        }
        let mut failures = 0;
        for variable in order {
            if self.fits(variable) {
                continue;
            }
            let partners = &fields[field_of(self, variable)];
            let is_fixed = (0..PARTNERS).any(|_| {
                let other = self.random.pick(partners);
                self.inner.network.hints.swap(variable, other);
                self.fits(variable) && self.fits(other) || {
                    self.inner.network.hints.swap(variable, other);
                    false
                }
            });
            failures = if is_fixed { 0 } else { failures + 1 };
            if failures == PATIENCE {
                return;
            }
        }
    }

    /// Whether a hint agrees with those of its neighbours. Partial sums are left to the search.
    fn fits(&mut self, variable: Variable) -> bool {
        let (network, mut ticks) = (&*self.inner.network, 0);

        let fits = network.ranges[variable].contains(network.hints[variable].low)
            && self.inner.constraints(variable).filter_map(|id| network.rules.get(id)).all(
                |rule| {
                    ticks += 1;
                    rule.fact.is_possible(&network.hints) || {
                        let mut has_sums = false;
                        rule.fact.each_variable(&network.hints, &mut |it| {
                            has_sums |= network.cells[it].is_none()
                        });
                        has_sums
                    }
                },
            );
        self.inner.network.ticks += ticks;
        fits
    }
}
