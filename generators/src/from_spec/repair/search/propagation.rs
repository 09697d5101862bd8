//! Narrows a network's ranges as cells get their values, and takes that back.
//!
//! A change spreads only through variables that it leaves with one value. Spreading every bound
//! would walk the whole of a chain for each of its cells.

use foldhash::HashSet;

use super::super::freedom::Freedom;
use super::super::network::{Network, digest};
use super::links::{Links, NO_LINK};
use crate::from_spec::intervals::{Fact, Range, Trail, Variable};

/// Forward and backward in turn.
const SWEEPS: usize = 4;

/// How far ahead in a long list each level of a rule is fetched, from the rule itself inward.
const LOOKAHEAD: [usize; 4] = [12, 9, 6, 3];

pub(super) struct Propagator<'n> {
    pub(super) network: &'n mut Network,
    freedom: &'n Freedom,
    /// Of each rule that is a disjunction: the one case to meet, as long as that works.
    pub(super) cases: Vec<Option<u8>>,
    /// For each variable a list of its constraints: the rules, and after them the rows.
    links: Links,
    /// The links that a lookup has added.
    looked_up: HashSet<(Variable, usize)>,
    trail: Trail,
    /// The rows that have taken room in their groups, with their digests.
    counted: Vec<(usize, i128)>,
    is_counted: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(super) struct Mark(usize, usize);

impl Network {
    /// Narrows the ranges by all rules, or notes a contradiction.
    pub(super) fn sweep(&mut self) {
        let (mut trail, count) = (Trail::new(), self.rules.len());
        for sweep in 0..SWEEPS {
            let mut has_changed = false;
            for at in (0..count).map(|at| if sweep % 2 == 0 { at } else { count - 1 - at }) {
                if !self.rules[at].fact.enforce(&mut self.ranges, &mut trail) {
                    return self.contradiction.clone_from(&self.rules[at].source);
                }
                has_changed |= trail.drain(..).count() > 0;
            }
            self.ticks += count as u64;
            if !has_changed {
                break;
            }
        }
    }
}

impl<'n> Propagator<'n> {
    pub(super) fn new(network: &'n mut Network, freedom: &'n Freedom) -> Self {
        let mut mentions = Vec::new();
        let Network { rules, rows, ranges, .. } = &*network;
        for (id, rule) in rules.iter().enumerate() {
            rule.fact.each_variable(ranges, &mut |it| mentions.push((it as u32, id as u32)));
        }
        for ((_, row), id) in rows.iter().zip(rules.len()..) {
            for term in row {
                term.each_variable(ranges, &mut |it| mentions.push((it as u32, id as u32)));
            }
        }
        Self {
            cases: vec![None; rules.len()],
            is_counted: vec![false; rows.len()],
            links: Links::new(ranges.len(), mentions),
            network,
            freedom,
            looked_up: HashSet::default(),
            trail: Trail::new(),
            counted: Vec::new(),
        }
    }

    /// Takes in the values that are known from the start, or gives the constraint that they break.
    pub(super) fn begin(&mut self) -> Result<(), Option<usize>> {
        let rules = self.network.rules.len();
        if let Some(row) = (0..self.network.rows.len()).find(|&row| !self.count(row)) {
            return Err(Some(rules + row));
        }
        let known = self.network.ranges.iter().copied().enumerate();
        self.trail.extend(known.filter(|(_, range)| range.low == range.high));
        self.spread(0, false)
    }

    pub(super) fn constraints(&self, variable: Variable) -> impl Iterator<Item = usize> {
        self.links.of(variable)
    }

    /// Keeps a variable within `allowed`. If that fails, the caller must undo it.
    pub(super) fn restrict(&mut self, variable: Variable, allowed: Range) -> bool {
        let (from, old) = (self.trail.len(), self.network.ranges[variable]);
        self.trail.push((variable, old));
        self.network.ranges[variable] = old.meet(allowed);
        self.network.ticks += 1;
        !old.meet(allowed).is_empty() && self.spread(from, true).is_ok()
    }

    fn spread(&mut self, from: usize, is_forced: bool) -> Result<(), Option<usize>> {
        let mut next = from;
        while let Some(&(variable, _)) = self.trail.get(next) {
            let value = self.network.ranges[variable].value();
            if value.is_some_and(|value| !self.is_spelled(variable, value)) {
                return Err(None);
            }
            let spreads = value.is_some() || is_forced && next == from;
            let mut link = if spreads { self.links.first(variable) } else { NO_LINK };
            while let Some((id, after)) = self.links.at(link) {
                if let Some(coming) = self.links.run_from(link, LOOKAHEAD[0]) {
                    for (depth, ahead) in LOOKAHEAD.into_iter().enumerate() {
                        if let Some(rule) = self.network.rules.get(coming[ahead].0 as usize) {
                            rule.fact.prefetch(depth);
                        }
                    }
                }
                if !self.apply(id) {
                    return Err(Some(id));
                }
                link = after;
            }
            next += 1;
        }
        Ok(())
    }

    /// An alphabet has gaps, which a range has not.
    fn is_spelled(&self, variable: Variable, value: i128) -> bool {
        let style = self.network.cells[variable].and_then(|cell| self.freedom.style(cell.field));
        let symbols = style.and_then(|style| style.symbols.as_ref());
        symbols.is_none_or(|symbols| symbols.contains(&(value as u8)))
    }

    fn apply(&mut self, id: usize) -> bool {
        let Network { rules, ranges, ticks, has_lookups, .. } = &mut *self.network;
        *ticks += 1;
        let Some(rule) = rules.get(id) else {
            let row = id - rules.len();
            return self.count(row);
        };
        let fact = match (&rule.fact, self.cases[id]) {
            (Fact::Any(cases), Some(case)) => &cases[usize::from(case)],
            (fact, _) => fact,
        };
        if *has_lookups {
            *ticks += 4;
            rule.fact.each_variable(ranges, &mut |variable| {
                if self.looked_up.insert((variable, id)) {
                    self.links.add(variable, id);
                }
            });
        }
        fact.enforce(ranges, &mut self.trail)
    }

    /// Once a row has its values, it needs room in its group.
    fn count(&mut self, row: usize) -> bool {
        let Network { rows, groups, ranges, .. } = &mut *self.network;
        let (group, terms) = (&mut groups[rows[row].0], &rows[row].1);
        if self.is_counted[row] || terms.iter().any(|term| term.range(ranges).value().is_none()) {
            return true;
        }
        let key = digest(terms.iter().map(|term| term.range(ranges).low));
        let room = match group.limit {
            Some(limit) => Some(group.room.entry(key).or_insert(limit)),
            None => group.room.get_mut(&key),
        };
        room.is_none_or(|room| {
            *room -= 1;
            self.is_counted[row] = true;
            self.counted.push((row, key));
            *room >= 0
        })
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.trail.len(), self.counted.len())
    }

    pub(super) fn undo(&mut self, Mark(trail, counted): Mark) {
        let Network { rows, groups, ranges, .. } = &mut *self.network;
        self.trail.drain(trail..).rev().for_each(|(variable, old)| ranges[variable] = old);
        for (row, key) in self.counted.drain(counted..) {
            self.is_counted[row] = false;
            groups[rows[row].0].room.entry(key).and_modify(|room| *room += 1);
        }
    }
}
