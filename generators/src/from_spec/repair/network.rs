//! Variables with hints, and what must hold of them.

use caseforge_validators::ir::{Comparison, Span};
use foldhash::HashMap;

use super::cells::Cell;
use crate::from_spec::intervals::{
    Fact, Range, Rule, Term, Variable, has_partners, mirrored, opposite, partners,
};

#[derive(Default)]
pub(super) struct Network {
    pub(super) ranges: Vec<Range>,
    /// The value that each variable had, as a point.
    pub(super) hints: Vec<Range>,
    /// `None` for a variable that others define, such as a partial sum.
    pub(super) cells: Vec<Option<Cell>>,
    /// The variables of the cells, in the order in which they get their values.
    pub(super) order: Vec<Variable>,
    pub(super) rules: Vec<Rule>,
    /// The rows of all groups, each with its group.
    pub(super) rows: Vec<(usize, Vec<Term>)>,
    pub(super) groups: Vec<Group>,
    /// The partial sums of each long sum.
    pub(super) sums: Vec<Vec<Variable>>,
    /// Whether some rule takes an element at an index that is not known yet.
    pub(super) has_lookups: bool,
    pub(super) contradiction: Option<Span>,
    /// How often a fact has been applied.
    pub(super) ticks: u64,
}

/// Rows in which each value may occur only so often.
pub(super) struct Group {
    pub(super) source: Span,
    /// How often any value may occur that has no limit of its own.
    pub(super) limit: Option<i128>,
    /// By [`digest`]: how many more rows may have a value.
    pub(super) room: HashMap<i128, i128>,
}

/// One number for a row. Two rows that share it by chance are kept apart for nothing.
pub(super) fn digest(values: impl IntoIterator<Item = i128>) -> i128 {
    const ODD: i128 = 0x2545_f491_4f6c_dd1d_9e37_79b9_7f4a_7c15;
    values.into_iter().fold(0, |digest, value| digest.wrapping_mul(ODD).wrapping_add(value))
}

impl Network {
    pub(super) fn variable(&mut self, range: Range, hint: Range, cell: Option<Cell>) -> Variable {
        self.ranges.push(range);
        self.hints.push(hint);
        self.cells.push(cell);
        self.ranges.len() - 1
    }

    /// A variable or a constant that equals `term`.
    pub(super) fn define(&mut self, term: Term, source: &Span) -> Term {
        if matches!(term, Term::Constant(_) | Term::Within(_) | Term::Variable(_)) {
            return term;
        }
        let variable = self.variable(term.range(&self.ranges), term.range(&self.hints), None);
        self.rules.push(Term::Variable(variable).equals(term).at(source));
        Term::Variable(variable)
    }

    pub(super) fn restrict(&mut self, variable: Variable, allowed: Range, source: &Span) {
        match self.ranges[variable].meet(allowed) {
            left if left.is_empty() => self.add(Fact::FALSE, source),
            left => self.ranges[variable] = left,
        }
    }

    pub(super) fn add(&mut self, fact: Fact, source: &Span) {
        match fact {
            Fact::All(facts) => facts.into_iter().for_each(|fact| self.add(fact, source)),
            Fact::Any(facts) if facts.is_empty() => {
                _ = self.contradiction.get_or_insert(source.clone())
            }
            Fact::Compare(comparison, left, right @ Term::Variable(_))
                if left.fixed().is_some() =>
            {
                self.add(Fact::Compare(mirrored(comparison), right, left), source);
            }
            Fact::Compare(comparison, Term::Variable(variable), ref right)
                if let Some(limit) = right.fixed() =>
            {
                let left = partners(comparison, self.ranges[variable], limit);
                self.restrict(variable, left, source);
                if comparison == Comparison::Unequal && left.contains(limit.low) {
                    self.rules.push(fact.at(source));
                }
            }
            fact => self.rules.push(fact.at(source)),
        }
    }

    /// A comparison, or else true or false if the ranges decide it.
    pub(super) fn compare(&self, comparison: Comparison, left: Term, right: Term) -> Fact {
        let (a, b) = (left.range(&self.ranges), right.range(&self.ranges));
        let is_impossible = |comparison| !has_partners(comparison, a, b);
        match comparison {
            _ if is_impossible(comparison) => Fact::FALSE,
            _ if is_impossible(opposite(comparison)) => Fact::TRUE,
            Comparison::Equal | Comparison::AtMost | Comparison::AtLeast if left == right => {
                Fact::TRUE
            }
            _ if left == right => Fact::FALSE,
            _ => Fact::Compare(comparison, left, right),
        }
    }

    pub(super) fn group(&mut self, limit: Option<i128>, source: &Span) -> usize {
        self.groups.push(Group { source: source.clone(), limit, room: HashMap::default() });
        self.groups.len() - 1
    }

    /// Gives these variables their values in this order, in the turns that they had between them.
    pub(super) fn reorder(&mut self, variables: &[Variable]) {
        let mut is_among = vec![false; self.ranges.len()];
        let mut once = variables.to_vec();
        once.retain(|&variable| !std::mem::replace(&mut is_among[variable], true));
        let turns = self.order.iter_mut().filter(|turn| is_among[**turn]);
        turns.zip(once).for_each(|(turn, variable)| *turn = variable);
    }
}
