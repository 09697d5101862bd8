//! Grounds integers.

use std::ptr;
use std::sync::Arc;

use caseforge_validators::ir::{
    Arithmetic, Bounds, Comparison, Expr, Fold, Function, Node, Query, Scalar, Type,
};
use foldhash::HashMap;

use super::super::cells::{Area, Cell};
use super::conditions::any_of;
use super::{Grounder, SHORT};
use crate::from_spec::intervals::{Call, Term, Variable};

/// The address of an expression, where its terms begin, and a value that they depend on.
type ChainKey = (usize, Option<Cell>, i128);

/// The running results of long sums, minima and maxima, which longer ones take up.
#[derive(Default)]
pub(super) struct Chains {
    places: HashMap<ChainKey, usize>,
    all: Vec<(Function, Vec<Term>)>,
    elements: HashMap<Area, Arc<[Term]>>,
    extremes: HashMap<(Area, bool), Term>,
}

impl Chains {
    pub(super) fn into_sums(self) -> Vec<Vec<Variable>> {
        let variable = |term| if let Term::Variable(it) = term { Some(it) } else { None };
        let sums = self.all.into_iter().filter(|chain| chain.0 == Function::Sum);
        sums.map(|chain| chain.1.into_iter().filter_map(variable).collect()).collect()
    }
}

fn join(function: Function, left: Term, right: Term) -> Term {
    match function {
        Function::Min => Call::Min([left, right]).into(),
        Function::Max => Call::Max([left, right]).into(),
        Function::Gcd => Call::Gcd([left, right]).into(),
        _ => left + right,
    }
}

/// A balanced tree, which narrows faster than a deep one.
fn join_all(function: Function, mut terms: Vec<Term>) -> Option<Term> {
    if terms.len() < 2 {
        return terms.pop().or((function == Function::Sum).then(|| Term::constant(0)));
    }
    let right = terms.split_off(terms.len() / 2);
    Some(join(function, join_all(function, terms)?, join_all(function, right)?))
}

impl Grounder<'_, '_> {
    /// `None` if it has no value.
    pub(super) fn term(&mut self, expr: &Expr) -> Option<Term> {
        if let Node::Int(value) = expr.node {
            return Some(Term::constant(value));
        } else if !self.moves(expr) {
            return self.scope.int(expr).ok().map(Term::constant);
        }
        let term = match &expr.node {
            Node::Arithmetic(operator, pair) => return self.arithmetic(*operator, pair),
            Node::State(state, Query::Size) => self.counters[state.0].clone(),
            Node::State(state, Query::Count(key)) => self.count_in_state(*state, key),
            Node::Element(pair) if pair.iter().all(|side| self.moves(side)) => self.lookup(pair),
            Node::Call(function, arguments) => self.call(expr, *function, arguments),
            Node::Fold { fold, range, body } => self.sum_over(expr, *fold, range, body),
            _ => self.area(expr).map(|area| self.cell(area.corner)),
        };
        term.or_else(|| self.known(expr).map(Term::constant))
    }

    fn arithmetic(&mut self, operator: Arithmetic, pair: &[Expr; 2]) -> Option<Term> {
        let (left, right) = (self.term(&pair[0])?, self.term(&pair[1])?);
        if let (Some(left), Some(right)) = (left.value(), right.value()) {
            return operator.apply(left, right).ok().map(Term::constant);
        }
        match operator {
            Arithmetic::Divide | Arithmetic::Remainder => {
                self.assume(Comparison::Unequal, &right, 0)
            }
            Arithmetic::Power | Arithmetic::ShiftLeft | Arithmetic::ShiftRight => {
                self.assume(Comparison::AtLeast, &right, 0);
            }
            _ => {}
        }
        Some(left.apply(operator, right))
    }

    /// Keeps a term where the expression around it has a value.
    fn assume(&mut self, comparison: Comparison, term: &Term, limit: i128) {
        let fact = self.network.compare(comparison, term.clone(), Term::constant(limit));
        if fact.is_possible(&self.network.ranges) {
            self.is_exact &= fact == crate::from_spec::intervals::Fact::TRUE;
            self.network.add(fact, &self.source);
        }
    }

    fn lookup(&mut self, [array, index]: &[Expr; 2]) -> Option<Term> {
        // An index from elsewhere, such as a parent, stays as it is at first.
        let is_own = index.fields().any(|field| array.fields().any(|own| own == field));
        let area = self.area(array)?;
        let index = match is_own || !self.tactics.commits {
            true => self.term(index)?,
            false => Term::constant(self.known(index)?),
        };
        if let Some(index) = index.value() {
            return Some(self.cell(area.part((1, 1), (index, index))?.corner));
        }
        self.assume(Comparison::AtLeast, &index, 1);
        self.assume(Comparison::AtMost, &index, area.len() as i128);
        if !self.sums.elements.contains_key(&area) {
            let all = area.cells().map(|cell| self.cell(cell)).collect();
            self.sums.elements.insert(area, all);
        }
        self.network.has_lookups = true;
        Some(Call::Element(index, Arc::clone(&self.sums.elements[&area])).into())
    }

    fn call(&mut self, expr: &Expr, function: Function, arguments: &[Expr]) -> Option<Term> {
        match (function, arguments) {
            (Function::Abs, [one]) => Some(Term::Absolute(self.term(one)?.into())),
            (Function::Popcount, [one]) => {
                let term = self.term(one)?;
                self.assume(Comparison::AtLeast, &term, 0);
                Some(Call::Popcount(term).into())
            }
            (Function::Gcd | Function::Min | Function::Max, [left, right]) => {
                Some(join(function, self.term(left)?, self.term(right)?))
            }
            (Function::Sum | Function::Min | Function::Max, [all]) => {
                let area = self.area(all)?;
                if function != Function::Sum && all.whole_field().is_some() && self.tactics.commits
                {
                    return self.extreme(area, function == Function::Max);
                }
                self.over_area(expr, function, area, Some(0), |this, cell| this.cell(cell))
            }
            (Function::Count, [all, wanted]) if self.moves(all) => self.count(expr, all, wanted),
            _ => None,
        }
    }

    /// The cell that is the greatest or the least now stays so.
    fn extreme(&mut self, area: Area, is_greatest: bool) -> Option<Term> {
        if let Some(known) = self.sums.extremes.get(&(area, is_greatest)) {
            return Some(known.clone());
        }
        let (cells, value) = (area.cells(), |cell: &Cell| cell.get(self.scope));
        let best = if is_greatest { cells.max_by_key(value) } else { cells.min_by_key(value) };
        let best = self.cell(best?);
        if let Term::Variable(variable) = best {
            self.leaders.push(variable);
        }
        let comparison = if is_greatest { Comparison::AtMost } else { Comparison::AtLeast };
        self.is_exact = false;
        self.every(area.len(), true, |this, at| {
            let other = this.cell(area.cell(at));
            this.network.compare(comparison, other, best.clone())
        });
        self.sums.extremes.insert((area, is_greatest), best.clone());
        Some(best)
    }

    fn count(&mut self, expr: &Expr, all: &Expr, wanted: &Expr) -> Option<Term> {
        let area = self.area(all)?;
        let (values, key) = match (&wanted.node, wanted.ty) {
            (Node::Text(symbols), _) => {
                (symbols.iter().map(|&symbol| Term::constant(symbol.into())).collect(), Some(0))
            }
            (_, Type::One(Scalar::Int | Scalar::Word(_))) => {
                let value = self.term(wanted)?;
                let key = value.value();
                (vec![value], key)
            }
            _ => return None,
        };
        self.over_area(expr, Function::Sum, area, key, |this, cell| {
            let own = this.cell(cell);
            let compared = |comparison| {
                let network = &this.network;
                Vec::from_iter(
                    values.iter().map(|it| network.compare(comparison, own.clone(), it.clone())),
                )
            };
            let fails = super::conditions::all_of(compared(Comparison::Unequal));
            this.truth(any_of(compared(Comparison::Equal)), fails)
        })
    }

    /// Areas with the same `key` share their running results.
    fn over_area(
        &mut self,
        expr: &Expr,
        function: Function,
        area: Area,
        key: Option<i128>,
        mut term: impl FnMut(&mut Self, Cell) -> Term,
    ) -> Option<Term> {
        let key_of = |corner| Some((ptr::from_ref(expr).addr(), Some(corner), key?));
        let skipped = area.corner.column as usize;
        if area.len() <= SHORT {
            return join_all(function, area.cells().map(|cell| term(self, cell)).collect());
        } else if function != Function::Sum || area.rows != 1 {
            let key = key_of(area.corner).filter(|_| area.rows == 1);
            return self
                .chain(key, function, area.len(), |this, at| Some(term(this, area.cell(at))));
        }
        // Any long part of a row is the difference of two of its beginnings.
        let start = Cell { column: 0, ..area.corner };
        let mut beginning = |length| {
            let term = |this: &mut Self, at| Some(term(this, Cell { column: at as u32, ..start }));
            self.chain(key_of(start), function, length, term)
        };
        let whole = beginning(skipped + area.len())?;
        Some(if skipped == 0 { whole } else { whole - beginning(skipped)? })
    }

    fn sum_over(&mut self, expr: &Expr, fold: Fold, range: &Bounds, body: &Expr) -> Option<Term> {
        let (low, high) = self.known_range(range)?;
        let count = usize::try_from(high.saturating_sub(low).saturating_add(1).max(0)).ok()?;
        let depth = self.scope.depth();
        let is_shared = count > SHORT
            && body.descendants().all(|part| match part.node {
                Node::Counter(own) => own >= depth,
                Node::Current(_) => false,
                _ => part.state().is_none(),
            });
        let key = is_shared.then_some((ptr::from_ref(expr).addr(), None, low));
        self.scope.enter_loop();
        let sum = self.chain(key, Function::Sum, count, |this, at| {
            this.scope.set_counter(low + at as i128);
            if fold == Fold::Sum {
                return this.term(body);
            }
            let [holds, fails] = [true, false].map(|truth| this.fact(body, truth, false));
            Some(this.truth(holds, fails))
        });
        self.scope.leave_loop();
        sum
    }

    /// The sum, the least or the greatest of `count` terms.
    fn chain(
        &mut self,
        key: Option<ChainKey>,
        function: Function,
        count: usize,
        mut term: impl FnMut(&mut Self, usize) -> Option<Term>,
    ) -> Option<Term> {
        if count < 2 {
            return join_all(function, (0..count).map(|at| term(self, at)).collect::<Option<_>>()?);
        }
        let fresh = self.sums.all.len();
        let place = key.map_or(fresh, |key| *self.sums.places.entry(key).or_insert(fresh));
        if place == fresh {
            self.sums.all.push((function, Vec::new()));
        }
        for at in self.sums.all[place].1.len()..count {
            self.size += 2;
            let next = term(self, at).filter(|_| !self.is_over())?;
            let running = match self.sums.all[place].1.last() {
                Some(before) => join(function, before.clone(), next),
                None => next,
            };
            let running = self.network.define(running, &self.source);
            self.sums.all[place].1.push(running);
        }
        Some(self.sums.all[place].1[count - 1].clone())
    }
}
