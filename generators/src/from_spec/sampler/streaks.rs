//! Tells when drawing again is of no use, so that repairs can begin before its budget is spent.

use caseforge_validators::Value;
use caseforge_validators::ir::{Expr, FieldId, Fold, Kind, Layout, Node, Span, Type};

use super::Sampler;
use crate::from_spec::catalogue::{ids, is_bound};
use crate::from_spec::model::ROOT;

/// It stops once one condition has failed so often in a row, and has taken so many steps.
const LONG_STREAK: u32 = 8;
const COSTLY_STREAK: u64 = 200_000_000;
/// A false `any` has really taken each of its steps, and seldom comes true by chance.
const COSTLY_SEARCH: u64 = 6_000_000;

/// A draw that breaks an `all` in so many unrelated places meets it once in 10^40 tries.
const HOPELESS: usize = 100;

/// The latest failures of one requirement in a row.
#[derive(Default)]
pub(super) struct Streak {
    source: Span,
    failures: u32,
    steps: u64,
    is_search: bool,
    is_hopeless: bool,
}

impl Streak {
    pub(super) fn is_over(&self) -> bool {
        self.is_hopeless
            || self.failures >= LONG_STREAK
                && self.steps >= if self.is_search { COSTLY_SEARCH } else { COSTLY_STREAK }
    }

    pub(super) fn end(&mut self, condition: &Expr) {
        if self.source == condition.span {
            *self = Self::default();
        }
    }
}

/// Whether each round of a fold reads a few cells of its own.
fn is_local(body: &Expr) -> bool {
    let own = |index: &Expr| index.has_counter();
    match &body.node {
        Node::Element(pair) => own(&pair[1]) && is_local(&pair[1]),
        Node::Cell(_, pair) => pair.iter().all(|index| own(index) && is_local(index)),
        Node::Fold { fold, .. } if *fold != Fold::All => false,
        _ => {
            matches!(body.ty, Type::Bool | Type::INT) && body.operands().into_iter().all(is_local)
                || matches!(body.node, Node::Text(_) | Node::Int(_))
        }
    }
}

impl Sampler<'_> {
    pub(super) fn note_rejection(&mut self, condition: &Expr, steps: u64) {
        if self.streak.source != condition.span {
            let before = self.scope.steps().get();
            let is_hopeless = condition.conjuncts().into_iter().any(|it| self.is_hopeless(it));
            self.scope.steps().set(before);
            let is_any = |it: &Expr| matches!(it.node, Node::Fold { fold: Fold::Any, .. });
            let is_search = condition.conjuncts().into_iter().any(is_any);
            self.streak = Streak {
                source: condition.span.clone(),
                is_search,
                is_hopeless,
                ..Streak::default()
            };
        }
        self.streak.failures += 1;
        self.streak.steps = self.streak.steps.saturating_add(steps);
    }

    /// Whether every draw of this recipe is like this one, which breaks an `all` in many places.
    fn is_hopeless(&mut self, condition: &Expr) -> bool {
        let Node::Fold { fold: Fold::All, body, .. } = &condition.node else { return false };
        if self.region != ROOT || !is_local(body) {
            return false;
        }
        let mut loose = None;
        for id in ids(self.spec).take(self.next_field) {
            let (field, steer) = (self.spec.field(id), self.prepared.steer(id));
            let is_fixed = steer.end.is_some() || self.prepared.ranges[id.0].value().is_some();
            let is_steady = match (&field.kind, field.layout) {
                _ if steer.shape().is_some() || !field.path.is_empty() => false,
                // How dense a map is varies from draw to draw.
                (Kind::Int(bounds), Layout::Grid) => !bounds.is_binary() && steer.density.is_none(),
                (_, Layout::Grid) => false,
                (Kind::Text { length: Some(length), .. }, _)
                    if length.low.span == length.high.span =>
                {
                    true
                }
                _ if self.model.fields[id.0].is_size => is_fixed,
                _ if is_fixed || field.in_lines || field.layout == Layout::Array => true,
                (Kind::Int(_), _) if !is_bound(self.spec, id) => {
                    !condition.fields().any(|named| named == id) || loose.replace(id).is_none()
                }
                _ => false,
            };
            if !is_steady {
                return false;
            }
        }
        self.breaks_often(condition) && loose.is_none_or(|id| self.breaks_at_ends(condition, id))
    }

    fn breaks_at_ends(&mut self, all: &Expr, scalar: FieldId) -> bool {
        let (low, high) = self.prepared.ranges[scalar.0].ends();
        [low, high].into_iter().all(|end| {
            let drawn = std::mem::replace(self.scope.slot_mut(scalar), Value::Int(end));
            let breaks = self.breaks_often(all);
            *self.scope.slot_mut(scalar) = drawn;
            breaks
        })
    }

    fn breaks_often(&self, all: &Expr) -> bool {
        let Node::Fold { range, body, .. } = &all.node else { return false };
        let Ok((low, high)) = self.scope.bounds(range) else { return false };
        self.scope.enter_loop();
        let mut broken = (low..=high).take(self.held as usize).filter(|&round| {
            self.scope.set_counter(round);
            matches!(self.scope.holds(body), Ok(false))
        });
        let is_often = broken.nth(HOPELESS).is_some();
        self.scope.leave_loop();
        is_often
    }
}
