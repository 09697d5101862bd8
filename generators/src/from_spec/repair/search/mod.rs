//! Gives each cell of a network a value: its hint if that will do, and else a fresh one.

mod links;
mod propagation;
mod swaps;

use super::freedom::Freedom;
use super::network::Network;
use crate::from_spec::intervals::{Fact, Range, Variable};
use crate::random::Random;
use propagation::Propagator;

/// The search may apply each fact that it has passed so often, and a block so many times more.
const TICKS_PER_FACT: u64 = 60;
const SPARE_TICKS: u64 = 100_000;

/// It gives up after so many dead ends with no progress between them.
const MAX_DEAD_ENDS: u32 = 1000;

/// How many values are drawn for one cell. A range no wider than this is tried in full.
const DRAWS: usize = 24;

struct Search<'n> {
    inner: Propagator<'n>,
    freedom: &'n Freedom,
    random: &'n mut Random,
    is_sorted: Vec<bool>,
    /// For each field, the hints that its cells have given up. In a permutation, others need them.
    spare: Vec<Vec<i128>>,
}

/// Tells whether every cell has one value left, and all that the network asks holds of them.
pub(super) fn solve(
    network: &mut Network,
    freedom: &Freedom,
    random: &mut Random,
    tactics: super::Tactics,
    is_line: bool,
) -> bool {
    if network.contradiction.is_some() {
        return false;
    }
    let is_sorted = network.sort_hints(freedom, random);
    network.sweep();
    if network.contradiction.is_some() {
        return false;
    }
    let mut inner = Propagator::new(network, freedom);
    if let Err(broken) = inner.begin() {
        let Network { rules, rows, groups, contradiction, .. } = inner.network;
        *contradiction = broken.and_then(|id| match rules.get(id) {
            Some(rule) => rule.source.clone(),
            None => Some(groups[rows[id - rules.len()].0].source.clone()),
        });
        return false;
    }
    if tactics.commits {
        inner.network.pace_sums();
    }
    let size = inner.network.rules.len() + inner.network.rows.len() + inner.network.order.len();
    let budget = TICKS_PER_FACT * size as u64;
    let spare = if is_line { budget } else { SPARE_TICKS + budget / 8 };
    let mut search = Search { inner, freedom, random, is_sorted, spare: Vec::new() };
    if tactics.swaps || search.inner.network.groups.iter().any(|group| group.limit.is_some()) {
        search.swap_hints();
    }
    search.choose_cases();
    search.run(search.inner.network.ticks + spare, budget)
}

impl Search<'_> {
    /// Left alone, the last cell of a disjunction would always decide it, and in the same way.
    fn choose_cases(&mut self) {
        let Network { rules, ranges, hints, .. } = &*self.inner.network;
        for (rule, chosen) in rules.iter().zip(&mut self.inner.cases) {
            let Fact::Any(cases) = &rule.fact else { continue };
            let first = self.random.within(0..=cases.len() - 1);
            let open = (0..cases.len()).map(|at| (first + at) % cases.len());
            let open = open.filter(|&at| cases[at].is_possible(ranges));
            let best = open.min_by_key(|&at| !cases[at].is_possible(hints));
            *chosen = best.and_then(|at| at.try_into().ok());
        }
    }

    /// It earns its `budget` as it gets on, so a hopeless search ends early.
    fn run(&mut self, spare: u64, budget: u64) -> bool {
        let order = std::mem::take(&mut self.inner.network.order);
        let mut turns = vec![usize::MAX; self.inner.network.ranges.len()];
        order.iter().enumerate().for_each(|(turn, &variable)| turns[variable] = turn);
        let (mut marks, mut furthest, mut dead_ends, mut doubts) = (Vec::new(), 0, 0, false);
        while let Some(&variable) = order.get(marks.len()) {
            let (turn, mark) = (marks.len(), self.inner.mark());
            let earned = budget / order.len() as u64 * furthest as u64;
            if self.inner.network.ticks > spare + earned || dead_ends > MAX_DEAD_ENDS {
                return false;
            }

            if self.decide(variable, &order, turn, std::mem::take(&mut doubts)) {
                marks.push(mark);
                if turn >= furthest {
                    (furthest, dead_ends) = (turn + 1, 0);
                }
                continue;
            }
            self.inner.undo(mark);
            if !self.open_cases(variable) {
                dead_ends += 1;
                if turn > 0 {
                    let back = self.culprit(variable, &turns, dead_ends);
                    self.inner.undo(marks[back]);
                    marks.truncate(back);
                    doubts = true;
                }
            }
        }
        true
    }

    /// Lets any case of a variable's disjunctions do. Tells whether that is new.
    fn open_cases(&mut self, variable: Variable) -> bool {
        let constraints: Vec<_> = self.inner.constraints(variable).collect();
        let opened = constraints.into_iter().filter_map(|id| self.inner.cases.get_mut(id)?.take());
        opened.count() > 0
    }

    /// The turn to go back to: that of a cell in one of the variable's rules, or just a recent one.
    /// It reaches further back the more often it has failed.
    fn culprit(&mut self, variable: Variable, turns: &[usize], dead_ends: u32) -> usize {
        let (turn, mut near) = (turns[variable], Vec::new());
        let Network { rules, ranges, .. } = &*self.inner.network;
        for rule in self.inner.constraints(variable).filter_map(|id| rules.get(id)) {
            rule.fact.each_variable(ranges, &mut |other| {
                let is_within = turns[other] < turn && turn - turns[other] < 4 << dead_ends.min(30);
                near.extend(is_within.then_some(turns[other]));
            });
        }
        if near.is_empty() || self.random.one_in(3) {
            return turn
                - 1
                - self.random.magnitude((turn as u64 - 1).min(dead_ends.into())) as usize;
        }
        self.random.pick(&near)
    }

    fn assign(&mut self, variable: Variable, value: i128) -> bool {
        let mark = self.inner.mark();
        self.inner.restrict(variable, Range::point(value)) || {
            self.inner.undo(mark);
            false
        }
    }

    /// Assigns the nearest value on one side that the rules do not plainly exclude.
    fn assign_from(&mut self, variable: Variable, value: i128, goes_up: bool) -> bool {
        let mark = self.inner.mark();
        let side = if goes_up { Range::at_least(value) } else { Range::at_most(value) };
        let is_done = self.inner.restrict(variable, side) && {
            let left = self.inner.network.ranges[variable];
            self.assign(variable, if goes_up { left.low } else { left.high })
        };
        if !is_done {
            self.inner.undo(mark);
        }
        is_done
    }

    fn decide(
        &mut self,
        variable: Variable,
        order: &[Variable],
        turn: usize,
        doubts: bool,
    ) -> bool {
        let Network { ranges, hints, cells, rows, .. } = &*self.inner.network;
        let (range, hint) = (ranges[variable], hints[variable].low);
        let field = cells[variable].map_or(0, |cell| cell.field.0);
        let has_groups = !rows.is_empty();
        let is_done = range.low == range.high
            || !doubts && range.contains(hint) && self.assign(variable, hint)
            || self.take_spare(variable, field)
            || self.inner.restrict(variable, Range::ANY)
                && self.draw(variable, order, turn, doubts);
        if is_done && self.inner.network.ranges[variable].low != hint {
            self.inner.network.hints[variable] = self.inner.network.ranges[variable];
            if has_groups {
                self.spare.resize(self.spare.len().max(field + 1), Vec::new());
                self.spare[field].push(hint);
            }
        }
        is_done
    }

    fn take_spare(&mut self, variable: Variable, field: usize) -> bool {
        let count = self.spare.get(field).map_or(0, Vec::len);
        let first = if count > 0 { self.random.within(0..=count - 1) } else { 0 };
        let mut places = (0..count.min(DRAWS)).map(|at| (first + at) % count);
        let found = places.find(|&at| self.assign(variable, self.spare[field][at]));
        found.map(|at| self.spare[field].swap_remove(at)).is_some()
    }

    fn draw(&mut self, variable: Variable, order: &[Variable], turn: usize, doubts: bool) -> bool {
        let Network { ranges, hints, cells, .. } = &*self.inner.network;
        let (range, hint) = (ranges[variable], hints[variable].low);
        let style = cells[variable].and_then(|cell| self.freedom.style(cell.field));
        let own_index = cells[variable].map_or(0, |cell| i128::from(cell.column) + 1);
        let nearest = hint.clamp(range.low, range.high);
        // A hint that is far from a narrow range would always give the same end of it.
        let keeps_near = style.is_some_and(|style| style.keeps_near)
            || self.is_sorted[variable] && range.width() > (hint - nearest).abs();

        let symbols = style.and_then(|style| style.symbols.as_ref());
        if symbols.is_some() || range.width() <= DRAWS as i128 {
            let mut all: Vec<_> = match symbols {
                Some(symbols) => symbols.iter().map(|&symbol| symbol.into()).collect(),
                None => (range.low..=range.high).collect(),
            };
            self.random.shuffle(&mut all);
            all.sort_by_key(|&it| {
                (it == hint, if keeps_near && !doubts { it.abs_diff(hint) } else { 0 })
            });
            return all.into_iter().any(|it| range.contains(it) && self.assign(variable, it));
        }
        let goes_up = self.random.one_in(2);
        (0..DRAWS).any(|draw| {
            let uniform = self.random.between_wide(range.low, range.high);
            let value = match draw % 8 {
                _ if keeps_near && draw < DRAWS * 2 / 3 => {
                    let reach = (1 << (draw / 2 + 2 * usize::from(doubts))) - 1;
                    nearest + self.random.between_wide(-reach, reach)
                }
                // Another cell's value is what `distinct` has left, or what an equality needs.
                2 => self.inner.network.hints[self.random.pick(&order[turn..])].low,
                3 => self.inner.network.hints[self.random.pick(&order[..=turn])].low,
                4 if self.inner.network.has_lookups => own_index,
                5 => (0..3).fold(uniform, |sparse, _| sparse & i128::from(self.random.word())),
                6 => range.low + i128::from(self.random.magnitude((range.width() - 1) as u64)),
                7 => self.random.pick(&[range.low, range.high]),
                _ => uniform,
            };
            let value = if range.contains(value) {
                value
            } else if keeps_near {
                nearest
            } else {
                uniform
            };
            self.assign_from(variable, value, goes_up == (draw % 2 == 0))
        })
    }
}
