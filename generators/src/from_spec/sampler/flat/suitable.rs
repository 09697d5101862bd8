//! Which loops and recipes a flat program can follow, as far as that shows before any draw.

use std::cell::Cell;

use caseforge_validators::Spec;
use caseforge_validators::ir::{
    Arithmetic, Count, Expr, FieldId, Item, Kind, Layout, Node, Step, Type,
};

use crate::from_spec::catalogue::ids;
use crate::from_spec::model::{Region, Structure};
use crate::from_spec::prepared::Prepared;
use crate::shapes::Shape;

pub(super) fn is_suitable(spec: &Spec, prepared: &Prepared, region: usize) -> bool {
    let (model, steering) = (&prepared.model, &prepared.steering);
    let is_inside = |own: usize| model.outward(own).any(|outer| outer == region);
    let is_plain = |own: &Region| {
        let is_optional =
            |it: &Structure| matches!(it, Structure::Graph { is_required: false, .. });
        own.earlier_arrays.is_empty() && own.structures.iter().all(is_optional)
    };
    prepared.repairs != Some(true)
        && spec.states().is_empty()
        && (steering.seed, steering.exhaust) == (None, None)
        && steering.fields.iter().all(|it| it.relation.is_none() && it.rescale.is_none())
        && model.regions.iter().enumerate().all(|(at, own)| !is_inside(at) || is_plain(own))
        && ids(spec)
            .all(|id| !is_inside(model.fields[id.0].region) || is_plain_field(spec, prepared, id))
}

/// Whether nothing after the loop of these `items`, other than a `require`, asks for its values.
pub(super) fn is_unread(spec: &Spec, prepared: &Prepared, items: &[Item]) -> bool {
    let own = Item::fields(items);
    let search = Readers { own: &own, items, is_found: Cell::new(false) };
    search.steps(&spec.root().steps);
    for id in ids(spec).filter(|id| !own.contains(id)) {
        let facts = &prepared.model.fields[id.0];
        let bounds = spec.field(id).kind.bounds().into_iter().flat_map(|it| [&it.low, &it.high]);
        let inputs = facts.inputs.iter().map(|it| &it.1).chain(facts.limits.iter().map(|it| &it.1));
        bounds.chain(inputs).for_each(|expr| search.look(expr));
    }
    let mut regions = prepared.model.regions.iter();
    !search.is_found.get() && regions.all(|it| it.earlier_arrays.iter().all(|id| !own.contains(id)))
}

/// Looks for some fields in the counts and branches outside their loop.
struct Readers<'a> {
    own: &'a [FieldId],
    items: &'a [Item],
    is_found: Cell<bool>,
}

impl Readers<'_> {
    fn look(&self, expr: &Expr) {
        self.is_found.update(|found| found || expr.fields().any(|id| self.own.contains(&id)));
    }

    fn count(&self, count: &Count) {
        if let Count::Exactly(expr) = count {
            self.look(expr);
        }
    }

    fn steps(&self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Lines { items, .. } if std::ptr::eq(&items[..], self.items) => {}
                Step::Lines { count, items } => {
                    self.count(count);
                    self.line(items);
                }
                Step::Line(items) => self.line(items),
                Step::Grid { rows, columns, .. } => {
                    [rows, columns].into_iter().for_each(|it| self.look(it))
                }
                Step::Repeat { count, body, .. } => {
                    self.count(count);
                    self.steps(&body.steps);
                }
                Step::If(branch) => {
                    self.look(&branch.condition);
                    [&branch.then, &branch.otherwise].into_iter().for_each(|arm| self.steps(arm));
                }
                Step::Require(_) | Step::Do(_) => {}
            }
        }
    }

    fn line(&self, items: &[Item]) {
        for item in items {
            match item {
                Item::Arrays { count, .. } => self.count(count),
                Item::If(branch) => {
                    self.look(&branch.condition);
                    [&branch.then, &branch.otherwise].into_iter().for_each(|arm| self.line(arm));
                }
                _ => {}
            }
        }
    }
}

/// Whether the walk draws a loop one whole column after the other.
pub(super) fn has_whole_columns(spec: &Spec, own: &Region) -> bool {
    let is_plain = |&id: &FieldId| spec.field(id).kind.is_integer() && !spec.field(id).varies;
    !own.is_block && !own.is_linked && own.fields.iter().all(is_plain)
}

fn is_plain_field(spec: &Spec, prepared: &Prepared, id: FieldId) -> bool {
    let (field, own, steer) = (spec.field(id), &prepared.model.fields[id.0], prepared.steer(id));
    let bounds = || field.kind.bounds().into_iter().flat_map(|it| [&it.low, &it.high]);
    let is_plain_kind = match &field.kind {
        Kind::Int(_) | Kind::Word(_) => bounds().all(is_modelled),
        Kind::Real { .. } => {
            steer.end.is_none()
                && own.limits.is_empty()
                && bounds().all(|it| it.fields().next().is_none() && !it.has_counter())
        }
        Kind::Text { pattern, number, .. } => {
            bounds().all(is_modelled)
                && number.is_none()
                && !pattern.is_wide()
                && prepared.strings[id.0].lengths.is_none()
                && (own.measures.is_empty() && own.within.is_free() && !own.balanced)
                && steer.text.is_none()
        }
        Kind::Big { .. } | Kind::Char(_) => false,
    };
    is_plain_kind
        && (field.layout == Layout::Single
            || field.layout == Layout::Array && field.spelling.is_none())
        && (own.inputs.is_empty() && own.order.is_free())
        && (matches!(steer.shape(), None | Some(Shape::Uniform))
            && steer.change.is_none()
            && steer.scale.is_none())
}

/// Whether the model says exactly what a bound does, so that evaluating it would add nothing.
fn is_modelled(bound: &Expr) -> bool {
    use Arithmetic::{Add, Divide, Multiply, Subtract};

    bound.descendants().all(|part| match part.node {
        Node::Int(_) | Node::Counter(_) | Node::Field(_) | Node::Current(_) => part.ty == Type::INT,
        Node::Arithmetic(operator, _) => matches!(operator, Add | Subtract | Multiply | Divide),
        _ => false,
    })
}
