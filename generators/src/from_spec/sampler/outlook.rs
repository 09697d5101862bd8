//! Keeps the states of a `lines` from running into a dead end that no single line shows.

use caseforge_validators::ir::{
    Action, Arithmetic, Comparison, Effect, Expr, FieldId, Item, Node, Query, Requirement, StateId,
    Step, Visitor,
};

use super::{Failure, Sampled, Sampler};
use crate::from_spec::intervals::{End, Range, mirrored, partners};

#[derive(Default)]
pub(super) struct Outlook<'s> {
    /// A size, what it must be after the last line, and by how much one line can change it.
    goals: Vec<(&'s Expr, Range, Range)>,
    /// The action by which a counter remembers a line, that counter, and the end to which it climbs.
    climbs: Vec<(&'s Action, &'s Expr, End)>,
}

#[derive(Default)]
struct Contents<'s> {
    fields: Vec<FieldId>,
    conditions: Vec<&'s Expr>,
    actions: Vec<&'s Action>,
}

impl<'s> Visitor<'s> for Contents<'s> {
    fn field(&mut self, field: FieldId) {
        self.fields.push(field);
    }

    fn require(&mut self, requirement: &'s Requirement) {
        self.conditions.extend(requirement.condition.conjuncts());
    }

    fn action(&mut self, action: &'s Action) {
        self.actions.push(action);
    }
}

fn is_size_of(expr: &Expr, state: StateId) -> bool {
    matches!(expr.node, Node::State(own, Query::Size) if own == state)
}

/// By how much a line can change a state's size, if constants bound that.
fn stride(items: &[Item], state: StateId) -> Option<Range> {
    items.iter().try_fold(Range::point(0), |sum, item| {
        Some(sum.plus(match item {
            Item::If(branch) => {
                stride(&branch.then, state)?.join(stride(&branch.otherwise, state)?)
            }
            Item::Do(action) if action.state == state => match &action.effect {
                Effect::Insert(_) | Effect::Push(..) => Range::new(0, 1),
                Effect::Remove(_) | Effect::Pop(_) => Range::new(-1, 0),
                Effect::Assign {
                    value: Expr { node: Node::Arithmetic(operator, pair), .. },
                    ..
                } if is_size_of(&pair[0], state) => {
                    match (operator, Range::point(pair[1].constant()?)) {
                        (Arithmetic::Add, step) => step,
                        (Arithmetic::Subtract, step) => step.negated(),
                        _ => return None,
                    }
                }
                Effect::Assign { .. } | Effect::Fill(_) | Effect::FillRange(_) => return None,
            },
            _ => Range::point(0),
        }))
    })
}

/// The counter in a sum. If it is added, it pushes toward `end`, and else away from it.
fn push_of(sum: &Expr, state: StateId, end: End) -> Option<(&Expr, End)> {
    match &sum.node {
        Node::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), pair) => {
            let other = if end == End::Max { End::Min } else { End::Max };
            let second = if *operator == Arithmetic::Add { end } else { other };
            push_of(&pair[0], state, end).or_else(|| push_of(&pair[1], state, second))
        }
        _ => is_size_of(sum, state).then_some((sum, end)),
    }
}

impl<'s, 'a: 's> Sampler<'a> {
    /// `later` are the steps after the loop.
    pub(super) fn outlook(&self, items: &'s [Item], later: &'s [Step]) -> Outlook<'s> {
        let (mut outlook, mut inside, mut after) =
            (Outlook::default(), Contents::default(), Contents::default());
        if self.spec.states().is_empty() {
            return outlook;
        }
        inside.items(items);
        for step in later {
            match step {
                Step::Require(requirement) => after.require(requirement),
                _ => break,
            }
        }
        for condition in after.conditions {
            let Node::Compare(comparison, pair) = &condition.node else { continue };
            for (comparison, size, limit) in
                [(*comparison, &pair[0], &pair[1]), (mirrored(*comparison), &pair[1], &pair[0])]
            {
                if let Node::State(state, Query::Size) = size.node
                    && !limit.has_state()
                    && limit.fields().all(|field| !inside.fields.contains(&field))
                    && let (Ok(limit), Some(stride)) = (self.scope.int(limit), stride(items, state))
                {
                    outlook.goals.push((
                        size,
                        partners(comparison, Range::ANY, Range::point(limit)),
                        stride,
                    ));
                }
            }
        }

        // Each pair is in rising order, or is a lower or an upper bound alone.
        let bounds = inside.fields.iter().flat_map(|&field| self.spec.field(field).kind.bounds());
        let mut orders: Vec<_> = bounds.map(|bounds| [&bounds.low, &bounds.high]).collect();
        orders.extend(inside.conditions.iter().filter_map(|condition| match &condition.node {
            Node::Compare(Comparison::Less | Comparison::AtMost, pair) => {
                Some([&pair[0], &pair[1]])
            }
            Node::Compare(Comparison::Greater | Comparison::AtLeast, pair) => {
                Some([&pair[1], &pair[0]])
            }
            _ => None,
        }));
        for action in inside.actions {
            let sides = orders.iter().flat_map(|order| order.iter().zip([End::Max, End::Min]));
            let pushes: Vec<_> =
                sides.filter_map(|(side, end)| push_of(side, action.state, end)).collect();
            let agreed = pushes.first().filter(|first| pushes.iter().all(|push| push.1 == first.1));
            outlook.climbs.extend(agreed.map(|&(counter, end)| (action, counter, end)));
        }
        outlook
    }

    /// Keeps a climbing counter to twice its even share of the way that `left` lines have to go.
    pub(super) fn pace(&mut self, outlook: &Outlook, left: usize, attempt: usize) -> Sampled {
        for &(action, counter, end) in &outlook.climbs {
            let mut remembered = self.model.regions[self.region].remembered.iter();
            let Some(&(_, variable)) = remembered.find(|it| it.0 == action.span) else { continue };
            let own = self.ranges[variable];
            let last = self.scope.int(counter)?.clamp(own.low, own.high);
            let step = |way: i128| 2 * way / (left as i128 + 1) + attempt as i128;
            let near = match end {
                End::Max => Range::new(last, last + step(own.high - last)),
                End::Min => Range::new(last - step(last - own.low), last),
            };
            self.solver().assume(&mut self.ranges, variable, near);
        }
        Ok(())
    }

    /// Fails if `left` more lines cannot take a state to where it must end.
    pub(super) fn keep_goals(&self, outlook: &Outlook, left: usize) -> Sampled {
        outlook.goals.iter().try_for_each(|&(size, goal, stride)| {
            let reach =
                stride.times(Range::point(left as i128)).plus(Range::point(self.scope.int(size)?));
            if reach.meet(goal).is_empty() {
                let name = self.spec.text(&size.span);
                return Err(Failure::other(format!(
                    "the value that `{name}` must have after its lines"
                )));
            }
            Ok(())
        })
    }
}
