//! Grounds conditions.
//!
//! A condition `is_sure` if it must hold whatever else does. Then its parts go into the network at
//! once, where they help to decide the later ones, and it may use the network's groups.

use caseforge_validators::ir::{
    Bounds, Comparison, Expr, Fold, Function, Node, Predicate, Scalar, Type,
};

use super::super::cells::Area;
use super::Grounder;
use crate::from_spec::intervals::{Call, Fact, Term, mirrored, opposite};

/// A disjunction of more cases than this gets one of them as its witness.
const FEW_CASES: usize = 8;

/// How many cases are tried for a witness that the ranges allow.
const WITNESS_TRIES: usize = 200;

pub(super) fn all_of(mut facts: Vec<Fact>) -> Fact {
    facts.retain(|fact| !fact.is_true());
    match facts.len() {
        _ if facts.iter().any(Fact::is_false) => Fact::FALSE,
        1 => facts.remove(0),
        _ => Fact::All(facts),
    }
}

pub(super) fn any_of(mut facts: Vec<Fact>) -> Fact {
    if facts.iter().any(|fact| matches!(fact, Fact::Any(_))) {
        let cases = |fact| if let Fact::Any(cases) = fact { cases } else { vec![fact] };
        facts = facts.into_iter().flat_map(cases).collect();
    }
    match facts.len() {
        _ if facts.iter().any(Fact::is_true) => Fact::TRUE,
        1 => facts.remove(0),
        _ => Fact::Any(facts),
    }
}

pub(super) fn decided(is_true: bool) -> Fact {
    if is_true { Fact::TRUE } else { Fact::FALSE }
}

/// One side of a comparison that goes cell by cell.
pub(super) enum Row<'e> {
    Cells(Area),
    Text(&'e [u8]),
    /// It stands for as many cells as the other side has.
    One(Term),
}

impl Row<'_> {
    pub(super) fn len(&self) -> Option<usize> {
        match self {
            Self::Cells(area) => Some(area.len()),
            Self::Text(text) => Some(text.len()),
            Self::One(_) => None,
        }
    }
}

impl Grounder<'_, '_> {
    /// What makes `condition` equal `truth`.
    pub(super) fn fact(&mut self, condition: &Expr, truth: bool, is_sure: bool) -> Fact {
        if !self.moves(condition) {
            return decided(self.is_now(condition, truth));
        }
        let fact = match &condition.node {
            Node::Not(inner) => return self.fact(inner, !truth, is_sure),
            Node::And(pair) | Node::Or(pair) if matches!(condition.node, Node::And(_)) == truth => {
                Some(self.every(2, is_sure, |this, side| this.fact(&pair[side], truth, is_sure)))
            }
            Node::And(pair) | Node::Or(pair) => Some(self.either(pair, truth, is_sure)),
            Node::Fold { fold, range, body } => {
                let is_universal = (*fold == Fold::All) == truth;
                self.fold(condition, range, body, (truth, is_sure), is_universal)
            }
            Node::Compare(comparison, pair) => {
                self.comparison(condition, *comparison, pair, (truth, is_sure))
            }
            Node::Predicate(predicate) => self.predicate(condition, predicate, truth, is_sure),
            _ => None,
        };
        fact.unwrap_or_else(|| self.as_it_is(condition, truth))
    }

    pub(super) fn is_now(&self, condition: &Expr, truth: bool) -> bool {
        self.scope.holds(condition).is_ok_and(|holds| holds == truth)
    }

    /// True if it is so now, and then it stays so.
    pub(super) fn as_it_is(&mut self, condition: &Expr, truth: bool) -> Fact {
        self.is_exact = false;
        let is_true = self.is_now(condition, truth);
        if is_true {
            self.pin(condition);
        }
        decided(is_true)
    }

    pub(super) fn compare(
        &self,
        comparison: Comparison,
        left: Option<Term>,
        right: Option<Term>,
    ) -> Fact {
        let both = left.zip(right);
        both.map_or(Fact::FALSE, |(left, right)| self.network.compare(comparison, left, right))
    }

    /// 1 or 0.
    pub(super) fn truth(&mut self, holds: Fact, fails: Fact) -> Term {
        self.size += 4;
        match holds {
            _ if holds.is_true() => Term::constant(1),
            _ if fails.is_true() => Term::constant(0),
            _ => Call::Truth([holds, fails]).into(),
        }
    }

    pub(super) fn every(
        &mut self,
        count: usize,
        is_sure: bool,
        mut part: impl FnMut(&mut Self, usize) -> Fact,
    ) -> Fact {
        let mut all = Vec::with_capacity(if is_sure { 0 } else { count.min(FEW_CASES) });
        for at in 0..count {
            self.size += usize::from(count > 2);
            match part(self, at) {
                fact if fact.is_false() || self.is_over() => return Fact::FALSE,
                fact if is_sure => self.network.add(fact, &self.source),
                fact => all.push(fact),
            }
        }
        all_of(all)
    }

    /// Some case must hold. If one `holds_now`, that is the witness.
    pub(super) fn some(
        &mut self,
        count: usize,
        holds_now: impl FnOnce(&Self) -> bool,
        mut case: impl FnMut(&mut Self, usize) -> Fact,
    ) -> Fact {
        if count <= FEW_CASES {
            return any_of((0..count).map(|at| case(self, at)).collect());
        }
        self.is_exact = false;
        let (holds_now, first) = (holds_now(self), self.random.within(0..=count - 1));
        let is_full = holds_now || count <= WITNESS_TRIES;
        for step in 0..if is_full { count } else { WITNESS_TRIES } {
            let at =
                if is_full { (first + step) % count } else { self.random.within(0..=count - 1) };
            self.size += 1;
            let fact = case(self, at);
            let within = if holds_now { &self.network.hints } else { &self.network.ranges };
            if fact.is_possible(within) || self.is_over() {
                return fact;
            }
        }
        Fact::FALSE
    }

    fn either(&mut self, pair: &[Expr; 2], truth: bool, is_sure: bool) -> Fact {
        let [one, other] =
            if self.moves(&pair[1]) { [&pair[0], &pair[1]] } else { [&pair[1], &pair[0]] };
        let texts = self.texts.len();
        let mut first = self.fact(one, truth, false);
        // A string is replaced only where that is needed.
        if self.texts.len() > texts && self.is_now(other, truth) {
            self.texts.truncate(texts);
            first = Fact::FALSE;
        }
        match first {
            _ if first.is_true() => first,
            _ if first.is_false() => self.fact(other, truth, is_sure),
            _ => any_of(vec![first, self.fact(other, truth, false)]),
        }
    }

    fn fold(
        &mut self,
        whole: &Expr,
        range: &Bounds,
        body: &Expr,
        (truth, is_sure): (bool, bool),
        is_universal: bool,
    ) -> Option<Fact> {
        let (low, high) = self.known_range(range)?;
        let count = usize::try_from(high.saturating_sub(low).saturating_add(1).max(0)).ok()?;
        let round = |this: &mut Self, at: usize| {
            this.scope.enter_loop();
            this.scope.set_counter(low + at as i128);
            let fact = this.fact(body, truth, is_sure && is_universal);
            this.scope.leave_loop();
            fact
        };
        Some(match is_universal {
            true => self.every(count, is_sure, round),
            false => self.some(count, |this| this.is_now(whole, truth), round),
        })
    }

    fn comparison(
        &mut self,
        whole: &Expr,
        comparison: Comparison,
        pair: &[Expr; 2],
        (truth, is_sure): (bool, bool),
    ) -> Option<Fact> {
        let meant = if truth { comparison } else { opposite(comparison) };
        if pair.iter().all(|side| matches!(side.ty, Type::One(Scalar::Int | Scalar::Word(_)))) {
            for (meant, [own, other]) in [(meant, [0, 1]), (mirrored(meant), [1, 0])] {
                if let Node::Call(function @ (Function::Count | Function::Different), of) =
                    &pair[own].node
                    && (!self.moves(&pair[other])
                        || pair[other].whole_field().is_some() && self.tactics.keeps_scalars)
                    && let Some(limit) = self.known(&pair[other])
                    && let Some(fact) =
                        self.tally((whole, truth), *function, of, (meant, limit), is_sure)
                {
                    return Some(fact);
                }
            }
            let (left, right) = (self.term(&pair[0]), self.term(&pair[1]));
            return Some(self.compare(meant, left, right));
        }
        let is_text = pair.iter().all(|side| side.ty == Type::TEXT);
        let rows = self.row(&pair[0]).zip(self.row(&pair[1]));
        let lengths = rows.as_ref().map(|(left, right)| [left.len(), right.len()]);
        let count = match lengths {
            Some([Some(left), Some(right)]) if left == right => left,
            Some([Some(length), None] | [None, Some(length)]) => length,
            _ if is_text && meant == Comparison::Equal => {
                return self.copy_text(whole, truth, pair);
            }
            Some(_) if is_text && meant == Comparison::Unequal => return Some(Fact::TRUE),
            _ => return None,
        };
        // Strings compare as wholes, and arrays element by element.
        let is_universal = match meant {
            _ if !is_text => truth,
            Comparison::Equal => true,
            Comparison::Unequal => false,
            _ => (count == 1).then_some(true)?,
        };
        let (left, right) = rows?;
        let at = |this: &mut Self, at| {
            let (left, right) = (this.cell_of(&left, at), this.cell_of(&right, at));
            this.network.compare(meant, left, right)
        };
        Some(match is_universal {
            true => self.every(count, is_sure, at),
            false => self.some(count, |this| this.is_now(whole, truth), at),
        })
    }

    /// `None` for what is not made of cells, or for a string that changes only as a whole.
    pub(super) fn row<'e>(&mut self, expr: &'e Expr) -> Option<Row<'e>> {
        match (&expr.node, expr.ty) {
            (Node::Text(text), Type::TEXT) => text.is_ascii().then_some(Row::Text(text)),
            (_, Type::One(Scalar::Int | Scalar::Word(_))) => self.term(expr).map(Row::One),
            (_, Type::One(Scalar::Big | Scalar::Real)) => None,
            _ => {
                let area = self.area(expr)?;
                let style = self.repair.freedom.style(area.corner.field);
                let is_whole = style.and_then(|it| it.symbols.as_ref()).is_some_and(Vec::is_empty);
                (!is_whole).then_some(Row::Cells(area))
            }
        }
    }

    pub(super) fn cell_of(&mut self, row: &Row, at: usize) -> Term {
        match row {
            Row::Cells(area) => self.cell(area.cell(at)),
            Row::Text(text) => Term::constant(text[at].into()),
            Row::One(term) => term.clone(),
        }
    }

    fn predicate(
        &mut self,
        whole: &Expr,
        predicate: &Predicate,
        truth: bool,
        is_sure: bool,
    ) -> Option<Fact> {
        match predicate {
            Predicate::Contains { haystack, key } => {
                self.contains((whole, truth), haystack, key, is_sure)
            }
            Predicate::Prime(operand) if truth || operand.ty == Type::INT => {
                let row = self.row(operand)?;
                Some(self.every(row.len().unwrap_or(1), is_sure, |this, at| {
                    let is_prime = Call::Prime(this.cell_of(&row, at)).into();
                    this.network.compare(Comparison::Equal, is_prime, Term::constant(truth.into()))
                }))
            }
            Predicate::Ordered { sequence, comparison } => {
                let row = self.row(sequence)?;
                let meant = if truth { *comparison } else { opposite(*comparison) };
                let at = |this: &mut Self, at| {
                    let (one, next) = (this.cell_of(&row, at), this.cell_of(&row, at + 1));
                    this.network.compare(meant, one, next)
                };
                let count = row.len()?.saturating_sub(1);
                Some(match truth {
                    true => self.every(count, is_sure, at),
                    false => self.some(count, |this| this.is_now(whole, truth), at),
                })
            }
            _ if !truth || !is_sure => None,
            Predicate::Distinct(columns) => self.distinct(&Vec::from_iter(columns)),
            Predicate::Permutation { array, first } => {
                let (area, first) = (self.area(array)?, self.known(first)?);
                let limits =
                    [(Comparison::AtLeast, first), (Comparison::Less, first + area.len() as i128)];
                let within = self.every(2 * area.len(), true, |this, at| {
                    let (value, (comparison, limit)) =
                        (this.cell(area.cell(at / 2)), limits[at % 2]);
                    this.network.compare(comparison, value, Term::constant(limit))
                });
                Some(all_of(vec![within, self.distinct(&[array])?]))
            }
            Predicate::Symmetric(grid) => self.symmetric(whole, grid),
            Predicate::Intervals { starts, ends, may_touch } => {
                self.intervals([starts, ends], *may_touch)
            }
            Predicate::Segments { ends, separation } if !self.is_now(whole, true) => {
                self.segments(ends, *separation)
            }

            Predicate::Prime(_) | Predicate::Balanced(_) | Predicate::IsNumber(_) => None,
            Predicate::Graph { .. } | Predicate::Path { .. } | Predicate::Rooted { .. } => None,
            Predicate::ParentTree { .. } | Predicate::Points { .. } => None,
            Predicate::Grid { .. } | Predicate::Segments { .. } => None,
        }
    }
}
