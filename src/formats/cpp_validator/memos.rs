//! Keeps conditions in loops linear: what outlasts a round is computed once, and parts of it are
//! looked up in an index.
//!
//! A value can change only with a new round of a loop that reads one of its fields, with a counter
//! that it names, or with a state. Those numbers are its *moment*, which the runtime compares.

use std::collections::BTreeSet;

use caseforge_validators::ir::{Expr, Function, Layout, Node, Scalar, Type};

use super::Writer;

impl Writer<'_> {
    /// The moment of `inputs`, if they outlast a round of the innermost loop or fold.
    pub(super) fn moment<'e>(&self, inputs: impl IntoIterator<Item = &'e Expr>) -> Option<String> {
        let (open, repeats) = (self.counters.len(), self.path.len());
        let (mut depths, mut states) = (BTreeSet::new(), BTreeSet::new());
        for part in inputs.into_iter().flat_map(Expr::descendants) {
            states.extend(part.state());
            if let Node::Counter(depth) = part.node {
                depths.extend((depth < open).then_some(depth));
            }
            let Some(field) = part.field().map(|id| self.spec.field(id)) else { continue };
            if self.in_total && field.path.len() > repeats {
                return None;
            }
            let in_array = field.layout == Layout::Array && matches!(part.ty, Type::One(_));
            let own_loops = match matches!(part.node, Node::Current(_)) {
                true => usize::from(field.in_lines) + usize::from(in_array),
                false => 0,
            };
            depths.extend(0..field.path.len().min(repeats) + own_loops);
        }
        if depths.contains(&open.checked_sub(1)?) {
            return None;
        }
        let counters = depths.into_iter().map(|depth| self.counters[depth].clone());
        let numbers = counters.chain(states.into_iter().map(|state| self.version(state)));
        Some(format!("{{{}}}", numbers.collect::<Vec<_>>().join(", ")))
    }

    /// A call of one of the runtime's functions that have a memory.
    pub(super) fn with_memory(&mut self, function: &str, moment: &str, arguments: &str) -> String {
        self.memories += 1;
        format!("{function}<{}>({moment}, {arguments})", self.memories)
    }

    /// `code`, which depends on `inputs` alone, run only when they have changed.
    pub(super) fn remembered<'e>(
        &mut self,
        inputs: impl IntoIterator<Item = &'e Expr>,
        code: String,
    ) -> String {
        let Some(moment) = self.moment(inputs) else { return code };
        self.with_memory("remembered", &moment, &format!("[&] {{ return {code}; }}"))
    }

    /// `sum`, `min`, `max` or `count` from an index, where `array` is all or a part of something
    /// that outlasts the call's own value.
    pub(super) fn looked_up(
        &mut self,
        function: &str,
        array: &Expr,
        wanted: Option<&Expr>,
    ) -> Option<String> {
        let has_places =
            matches!(array.ty, Type::TEXT | Type::Array(Scalar::Int | Scalar::Word(_)));
        let (whole, range) = match &array.node {
            Node::Slice(whole, range) if has_places => (&**whole, Some(range)),
            _ => (array, None),
        };
        let moment = self.moment([whole])?;
        let is_one_value = self.moment([array].into_iter().chain(wanted)).as_ref() == Some(&moment);
        if is_one_value || array.ty.scalar() == Some(Scalar::Real) {
            return None;
        }
        let codes = self.codes(whole);
        let range = range.map_or(String::new(), |range| format!(", {}", self.bounds(range)));
        let wanted = wanted.map_or(String::new(), |wanted| match (wanted.ty, wanted.constant()) {
            (Type::One(Scalar::Word(_)), Some(place)) => format!(", {place}"),
            (Type::One(Scalar::Word(_)), None) => format!(", {}.place", self.expression(wanted)),
            _ => format!(", {}", self.expression(wanted)),
        });
        Some(self.with_memory(function, &moment, &format!("{{{codes}{range}}}{wanted}")))
    }

    /// An integer for each element, character or cell.
    fn codes(&mut self, whole: &Expr) -> String {
        let code = match whole.ty.scalar() {
            _ if whole.ty == Type::Array(Scalar::Int) => return self.expression(whole),
            Some(Scalar::Int) => self.flat(whole),
            Some(Scalar::Word(_)) => format!("word_codes({})", self.flat(whole)),
            _ => format!("character_codes({})", self.expression(whole)),
        };
        self.remembered([whole], code)
    }
}

/// Whether this node itself passes over an array, a string, a grid, a range or some rounds.
pub(super) fn is_costly(expr: &Expr) -> bool {
    let has_many = |operand: &&Expr| !matches!(operand.ty, Type::One(_));
    let is_long = |operand: &&Expr| has_many(operand) || operand.ty == Type::TEXT;
    match expr.node {
        Node::Fold { .. } | Node::Total { .. } => true,
        Node::Compare(..) => expr.operands().iter().any(has_many),
        Node::Call(function, _) => function != Function::Len && expr.operands().iter().any(is_long),
        Node::Predicate(_) => expr.state().is_none() && expr.operands().iter().any(is_long),
        Node::Int(_) | Node::Real(_) | Node::Text(_) | Node::Counter(_) | Node::State(..) => false,
        Node::Field(_) | Node::Current(_) | Node::Element(_) | Node::Slice(..) => false,
        Node::Cell(..) | Node::Window(..) | Node::Arithmetic(..) => false,
        Node::Not(_) | Node::And(_) | Node::Or(_) => false,
    }
}
