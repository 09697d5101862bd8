//! Prepares a network so that early cells do not use up the room that later ones need.

use super::freedom::Freedom;
use super::network::Network;

use crate::from_spec::intervals::{Fact, Range, Variable};
use crate::random::Random;

impl Network {
    /// Deals the hints of cells that must be in order anew, along a random topological order.
    /// Tells for each variable whether it was one of them.
    pub(super) fn sort_hints(&mut self, freedom: &Freedom, random: &mut Random) -> Vec<bool> {
        let (count, rules) = (self.ranges.len(), std::mem::take(&mut self.rules));
        let (mut edges, mut broken) = (Vec::new(), Vec::new());
        for rule in &rules {
            if let Some(edge) = self.order_of(&rule.fact, freedom) {
                edges.push(edge);
                broken.extend((!rule.fact.is_possible(&self.hints)).then_some(edge[0]));
            }
        }
        self.rules = rules;
        let mut is_sorted = vec![false; count];
        if broken.is_empty() {
            return is_sorted;
        }
        let (parts, mut is_broken) = (components(count, &edges), vec![false; count]);
        broken.into_iter().for_each(|variable| is_broken[parts[variable]] = true);
        edges.retain(|edge| is_broken[parts[edge[0]]]);

        let order = topological_order(count, edges, random).into_iter();
        let mut order: Vec<_> = order.map(|variable| (parts[variable], variable)).collect();
        order.sort_by_key(|&(part, _)| part);
        for part in order.chunk_by(|one, other| one.0 == other.0) {
            let mut values: Vec<_> = part.iter().map(|it| self.hints[it.1].low as i64).collect();
            values.sort_unstable();
            for (&(_, variable), value) in part.iter().zip(values) {
                (self.hints[variable], is_sorted[variable]) = (Range::point(value.into()), true);
            }
        }
        is_sorted
    }

    /// The two cells of a fact, if it keeps the first from being the greater. Probing finds that
    /// however it is written.
    fn order_of(&mut self, fact: &Fact, freedom: &Freedom) -> Option<[Variable; 2]> {
        let (mut pair, mut found) = ([usize::MAX; 2], 0);
        fact.each_variable(&self.ranges, &mut |variable| {
            let style = self.cells[variable].and_then(|cell| freedom.style(cell.field));
            match style {
                Some(style) if style.is_scalar || pair.contains(&variable) => {}
                Some(_) if found < 2 => (pair[found], found) = (variable, found + 1),
                _ => found = 3,
            }
        });
        if found != 2 {
            return None;
        }
        let Range { low, high } = self.ranges[pair[0]].join(self.ranges[pair[1]]);
        let (hints, middle) = (pair.map(|variable| self.hints[variable]), low + (high - low) / 2);
        let mut allows = |[one, other]: [Variable; 2], values: [i128; 2]| {
            [self.hints[one], self.hints[other]] = values.map(Range::point);
            fact.is_possible(&self.hints)
        };
        let edge = match [[low, high], [high, low]].map(|values| allows(pair, values)) {
            [true, false] => Some(pair),
            [false, true] => Some([pair[1], pair[0]]),
            _ => None,
        };
        let edge = edge.filter(|&edge| !allows(edge, [middle + 1, middle]));
        [self.hints[pair[0]], self.hints[pair[1]]] = hints;
        edge
    }

    /// Gives each term of a sum that is out of its range an even share of that range.
    pub(super) fn pace_sums(&mut self) {
        for sums in &self.sums {
            let (Some(&last), count) = (sums.last(), sums.len() as i128) else { continue };
            let (allowed, now) = (self.ranges[last], self.hints[last].low);
            let goal = now.clamp(allowed.low, allowed.high);
            let steps =
                || sums.windows(2).map(|pair| self.hints[pair[1]].low - self.hints[pair[0]].low);
            // Terms of both signs that miss it only by chance are left to the last few.
            let chance = steps()
                .map(|step| step.abs() / count)
                .sum::<i128>()
                .saturating_mul(3 * count.isqrt());
            let is_mixed = steps().any(|step| step < 0) && steps().any(|step| step > 0);
            if goal == now || is_mixed && (goal - now).abs() <= chance {
                continue;
            }
            for (&sum, terms) in sums.iter().zip(1..) {
                let share = goal / count * terms + goal % count * terms / count;
                let own = self.ranges[sum];
                let share = share.clamp(own.low, own.high);
                let side = if now > goal { Range::at_most(share) } else { Range::at_least(share) };
                self.ranges[sum] = own.meet(side);
            }
        }
    }
}

/// For each variable, the least that edges join it to.
fn components(count: usize, edges: &[[Variable; 2]]) -> Vec<Variable> {
    let mut parents = Vec::from_iter(0..count);
    for edge in edges {
        let [one, other] = edge.map(|mut end| {
            while parents[end] != end {
                parents[end] = parents[parents[end]];
                end = parents[end];
            }
            end
        });
        parents[one.max(other)] = one.min(other);
    }
    (0..count).for_each(|variable| parents[variable] = parents[parents[variable]]);
    parents
}

/// The ends of the edges, without those that lie on or after a cycle.
fn topological_order(
    count: usize,
    mut edges: Vec<[Variable; 2]>,
    random: &mut Random,
) -> Vec<Variable> {
    edges.sort_unstable();
    let (mut waits, mut starts) = (vec![0u32; count], vec![0; count + 1]);
    for &[less, more] in &edges {
        waits[more] += 1;
        starts[less + 1] += 1;
    }
    let is_source = |&variable: &Variable| waits[variable] == 0 && starts[variable + 1] > 0;
    let (mut ready, mut order): (Vec<_>, _) = ((0..count).filter(is_source).collect(), Vec::new());
    (0..count).for_each(|variable| starts[variable + 1] += starts[variable]);
    while !ready.is_empty() {
        let next = ready.swap_remove(random.within(0..=ready.len() - 1));
        order.push(next);
        for &[_, more] in &edges[starts[next]..starts[next + 1]] {
            waits[more] -= 1;
            ready.extend((waits[more] == 0).then_some(more));
        }
    }
    order
}
