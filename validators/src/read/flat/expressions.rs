//! Compiles expressions and actions. A part that has no op is delegated to the scope.

use super::compile::Compiler;
use super::needs::Total;
use super::ops::{Delegated, Held, Op, Range, Real, Register, Slow, Target, Text};
use super::stores::{Change, Question};
use super::tokens::{PLACES, POWERS};
use crate::ir::{
    Action, Arithmetic, Bounds, Comparison, Container, Effect, Expr, Function, Haystack, Node,
    Predicate, Query, Scalar, StateId, Type,
};

fn is_integer(expr: &Expr) -> bool {
    matches!(expr.ty, Type::One(Scalar::Int | Scalar::Word(_)))
}

/// The floor of a constant real and the rest, if registers can hold them.
fn constant_parts(expr: &Expr) -> Option<[i64; 2]> {
    let (floor, ceiling) = expr.constant_real()?.floor_and_ceiling(PLACES as u32)?;
    let unit = i128::from(POWERS[PLACES]);
    let whole = floor.div_euclid(unit).try_into().ok()?;
    (floor == ceiling).then_some([whole, floor.rem_euclid(unit) as i64])
}

impl<'a> Compiler<'a> {
    /// Where the value is, if `expr` is a single value of a field that has registers.
    pub(super) fn held(&self, expr: &Expr) -> Option<Held> {
        self.held[expr.whole_field()?.0].filter(|_| matches!(expr.ty, Type::One(_)))
    }

    pub(super) fn range(&mut self, bounds: &'a Bounds) -> Range {
        [self.int(&bounds.low), self.int(&bounds.high)]
    }

    /// The register that has an integer's value, until the next statement or item.
    pub(super) fn int(&mut self, expr: &'a Expr) -> Register {
        self.int_by_ops(expr).unwrap_or_else(|| {
            let to = self.scratch();
            self.delegate(Delegated::Int { to, expr: expr.clone() }, [expr]);
            to
        })
    }

    fn int_by_ops(&mut self, expr: &'a Expr) -> Option<Register> {
        match &expr.node {
            Node::Int(value) => Some(self.constant((*value).try_into().ok()?)),
            Node::Counter(depth) => Some(self.open[*depth]),
            Node::Field(_) | Node::Current(_) => {
                if let Held::Int(register) = self.held(expr)? {
                    Some(register)
                } else {
                    None
                }
            }
            Node::State(state, query) => self.query(*state, query),
            Node::Total { path, body } => self.total(path, body),
            Node::Arithmetic(operation, pair) => {
                let (pair, to) = ([self.int(&pair[0]), self.int(&pair[1])], self.scratch());
                self.ops.push(match *operation {
                    Arithmetic::Add => Op::Add { to, pair },
                    operation => Op::Arithmetic { to, pair, operation },
                });
                Some(to)
            }
            Node::Call(function, operands) if operands.iter().all(is_integer) => {
                let first = self.int(&operands[0]);
                let pair = [first, operands.get(1).map_or(first, |second| self.int(second))];
                let to = self.scratch();
                self.ops.push(Op::Call { to, pair, function: *function });
                Some(to)
            }
            Node::Call(function, operands) => match (function, self.held(&operands[0])) {
                (Function::Len, Some(Held::Text([_, length]))) => Some(length),
                _ => self.summarized_call(*function, &operands[0]),
            },
            Node::Element(pair) => {
                let Node::Field(field) = pair[0].node else { return None };
                self.needs.add_whole(self.spec, field);
                let (index, to) = (self.int(&pair[1]), self.scratch());
                self.emit_slow(Slow::Element { to, field, index });
                Some(to)
            }
            _ => None,
        }
    }

    /// A running sum serves where the `total` is asked for once, and each round knows its term.
    fn total(&mut self, below: &[usize], body: &'a Expr) -> Option<Register> {
        let path = [&self.path[..], below].concat();
        let end = *self.round_ends.get(&path)?;
        let is_known = |part: &Expr| match (&part.node, part.field()) {
            (Node::Counter(_) | Node::Current(_) | Node::Fold { .. }, _) => false,
            (_, Some(field)) => {
                self.known_from[field.0].is_some_and(|from| from <= end)
                    && (is_integer(part) || self.spec.field(field).path == path)
            }
            (_, None) => true,
        };
        if self.open.len() > self.path.len() || !body.descendants().all(is_known) {
            return None;
        }
        let known = self.needs.totals.iter().position(|total| std::ptr::eq(total.body, body));
        let Some(&[sum, steps]) = known.and_then(|at| self.totals.get(at)) else {
            self.needs.totals.push(Total { body, path, depth: self.path.len() });
            return Some(0);
        };
        self.emit_slow(Slow::Spend(steps));
        Some(sum)
    }

    pub(super) fn has_real(&self, expr: &Expr) -> bool {
        match expr.ty {
            Type::INT => true,
            Type::REAL => constant_parts(expr).is_some() || self.held(expr).is_some(),
            _ => false,
        }
    }

    /// [`Self::has_real`] must hold.
    pub(super) fn real(&mut self, expr: &'a Expr) -> Real {
        match (self.held(expr), constant_parts(expr)) {
            (Some(Held::Real(real, _)), _) => real,
            (_, Some(parts)) => parts.map(|part| self.constant(part)),
            _ => [self.int(expr), self.constant(0)],
        }
    }

    fn text(&self, expr: &Expr) -> Option<Text> {
        match (&expr.node, self.held(expr)) {
            (Node::Text(text), _) if expr.ty == Type::TEXT => Some(Text::Constant(text[..].into())),
            (_, Some(Held::Text(slice))) => Some(Text::Input(slice)),
            _ => None,
        }
    }

    /// Goes to `target` if the truth of `condition` is `wanted`.
    pub(super) fn jump(&mut self, condition: &'a Expr, wanted: bool, target: Target) {
        match &condition.node {
            Node::Not(operand) => self.jump(operand, !wanted, target),
            Node::And(pair) | Node::Or(pair) => {
                let (deciding, end) = (matches!(condition.node, Node::Or(_)), self.label());
                self.jump(&pair[0], deciding, if deciding == wanted { target } else { end });
                self.jump(&pair[1], wanted, target);
                self.place(end);
            }
            _ if self.summarized_jump(condition, wanted, target).is_some() => {}
            _ => {
                let (comparison, pair) = self.comparison(condition).unwrap_or_else(|| {
                    let to = self.scratch();
                    let work = Delegated::Holds { to, condition: condition.clone() };
                    self.delegate(work, [condition]);
                    (Comparison::Unequal, [to, self.constant(0)])
                });
                self.jump_if(comparison, pair, wanted, target);
            }
        }
    }

    pub(super) fn jump_if(
        &mut self,
        comparison: Comparison,
        pair: [Register; 2],
        wanted: bool,
        target: Target,
    ) {
        let bit = |at: u8| u8::from(comparison.holds(at.cmp(&1)) == wanted) << at;
        self.ops.push(Op::JumpIf { orders: bit(0) | bit(1) | bit(2), pair, target });
    }

    /// A comparison of two registers that means the same as `condition`.
    fn comparison(&mut self, condition: &'a Expr) -> Option<(Comparison, [Register; 2])> {
        if let Some(Predicate::Contains { haystack: Haystack::State(state), key }) =
            condition.predicate()
        {
            let key = self.key(*state, key)?;
            let found = self.ask(*state, Question::Contains(key));
            return Some((Comparison::Unequal, [found, self.constant(0)]));
        }
        let Node::Compare(comparison, pair) = &condition.node else { return None };
        let is_wide = |part: &Expr| part.constant().is_some_and(|it| i64::try_from(it).is_err());
        let [left, right] = &**pair;
        let registers = if condition.descendants().any(is_wide) {
            return None;
        } else if is_integer(left) && is_integer(right) {
            [self.int(left), self.int(right)]
        } else if self.has_real(left) && self.has_real(right) {
            let ([left, left_rest], [right, right_rest]) = (self.real(left), self.real(right));
            let (pair, end) = ([self.scratch(), self.scratch()], self.label());
            let copies =
                |from: [Register; 2]| [0, 1].map(|at| Op::Copy { to: pair[at], from: from[at] });
            self.ops.extend(copies([left, right]));
            self.jump_if(Comparison::Unequal, pair, true, end);
            self.ops.extend(copies([left_rest, right_rest]));
            self.place(end);
            pair
        } else {
            let (pair, to) = ([self.text(left)?, self.text(right)?], self.scratch());
            self.emit_slow(Slow::Order { to, pair });
            [to, self.constant(0)]
        };
        Some((*comparison, registers))
    }

    /// One integer for a member of a state that is not delegated.
    fn key(&mut self, state: StateId, parts: &'a [Expr]) -> Option<Register> {
        if self.needs.delegated[state.0] {
            return None;
        }
        let mut key = None;
        for part in parts {
            let to = self.scratch();
            let mut value = to;
            match is_integer(part) {
                true => value = self.int(part),
                false => self.emit_slow(Slow::InternText { to, text: self.text(part)? }),
            }
            if let Some(earlier) = key {
                self.emit_slow(Slow::InternPair { to, pair: [earlier, value] });
                value = to;
            }
            key = Some(value);
        }
        key
    }

    fn ask(&mut self, state: StateId, question: Question) -> Register {
        self.needs.searched[state.0] |= question.searches();
        let to = self.scratch();
        self.emit_slow(Slow::Ask { to, state, question });
        to
    }

    fn query(&mut self, id: StateId, query: &'a Query) -> Option<Register> {
        let state = &self.spec.states()[id.0];
        let (is_map, has_integers) = (
            state.container == Container::Map,
            matches!(state.key[..], [] | [Scalar::Int | Scalar::Word(_)]),
        );
        let question = match query {
            _ if self.needs.delegated[id.0] => return None,
            _ if state.container == Container::Counter => return self.counters[id.0],
            Query::Size if !is_map => Question::Total,
            Query::Sum if is_map => Question::Total,
            Query::Size | Query::Different => Question::Different,
            Query::Count(key) => Question::Count(self.key(id, key)?),
            _ if !has_integers => return None,
            Query::Sum => Question::Sum,
            Query::Min => Question::Min,
            Query::Max => Question::Max,
            Query::End(side) => Question::End(*side),
        };
        Some(self.ask(id, question))
    }

    pub(super) fn action(&mut self, action: &'a Action) {
        let state = action.state;
        if self.needs.delegated[state.0] || self.action_by_ops(action).is_none() {
            self.needs.delegated[state.0] = true;
            self.delegate(Delegated::Action(action.clone()), action.operands());
        }
    }

    fn action_by_ops(&mut self, &Action { state, ref effect, .. }: &'a Action) -> Option<()> {
        let is_searched = self.needs.searched[state.0];
        let change = match effect {
            Effect::Assign { key, value } if key.is_empty() => {
                let from = self.int(value);
                let to = self.counters[state.0].unwrap_or_else(|| self.lasting());
                self.counters[state.0] = Some(to);
                self.ops.push(Op::Copy { to, from });
                return Some(());
            }
            _ if self.spec.states()[state.0].container == Container::Counter => return None,
            Effect::Fill(arrays) => {
                let whole = |array: &Expr| match (&array.node, array.ty) {
                    (Node::Field(field), Type::Array(Scalar::Int | Scalar::Word(_))) => {
                        Some(*field)
                    }
                    _ => None,
                };
                let arrays = arrays.iter().map(whole).collect::<Option<Vec<_>>>()?;
                arrays.iter().for_each(|&field| self.needs.add_whole(self.spec, field));
                Change::Fill { arrays, is_searched }
            }
            Effect::FillRange(range) => Change::FillRange { range: self.range(range), is_searched },
            Effect::Assign { key, value } => Change::Assign(self.key(state, key)?, self.int(value)),
            Effect::Insert(key) => Change::Insert(self.key(state, key)?),
            Effect::Remove(key) => Change::Remove(self.key(state, key)?),
            Effect::Push(side, key) => Change::Push(*side, self.key(state, key)?),
            Effect::Pop(side) => Change::Pop(*side),
        };
        self.emit_slow(Slow::Change { state, change });
        Some(())
    }
}
