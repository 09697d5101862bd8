//! Moves that remove positions from an axis, and fix up what depends on them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::disjoint_sets::{leaders, merge};
use super::gaps::Gaps;
use super::hints::Hints;
use super::parsed::{Change, Parsed, Part, Role};

/// How the rest of the input adapts to removed positions. The spec cannot tell, so each is tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strategy {
    /// Contracts each edge in the range. This drops leaves, too.
    Contract,
    /// Permutations are re-ranked, which keeps their relative order.
    Rank,
    /// References are renumbered. One to a removed position moves to its parent or a neighbour.
    Shift,
    /// The same, but takes the induced subgraph.
    Induce,
    /// The same as `Shift`, and extents such as a height lose as much as the axis.
    Narrow,
    /// References are only clamped.
    Keep,
    /// Removed numbers are added to the remaining ones.
    KeepSum,
}

impl Strategy {
    pub(super) const ALL: [Self; 7] = {
        use Strategy::*;
        [Contract, Rank, Shift, Induce, Narrow, Keep, KeepSum]
    };
}

/// One axis of an input, and the numbers that index into it.
pub(super) struct Cutter<'a> {
    hints: &'a Hints<'a>,
    parsed: &'a Parsed,
    axis: usize,
    references: Vec<usize>,
    /// The number by which references name the first position.
    first: i64,
    /// Each list and its references of one field, where every entry has one.
    columns: Vec<(usize, Vec<usize>)>,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(hints: &'a Hints<'a>, parsed: &'a Parsed, axis: usize) -> Self {
        let (mut references, mut columns) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for reference in &parsed.axes[axis].references {
            let atom = &parsed.atoms[reference.atom];
            if atom.role == Role::Number {
                references.push(reference.atom);
                if let Some(list) = reference.list {
                    columns.entry((list, atom.field)).or_default().push(reference.atom);
                }
            }
        }
        let names = |value| references.iter().any(|&atom| parsed.values[atom] == value);
        let stops_short = |&atom: &usize| {
            parsed.atoms[atom].low == 0 && parsed.atoms[atom].high < parsed.positions(axis)
        };
        let from_zero = references.iter().any(stops_short)
            || names(0)
                && !names(parsed.positions(axis))
                && references.iter().all(|&atom| parsed.atoms[atom].high != parsed.positions(axis));
        let columns = columns.into_iter().map(|((list, _), atoms)| (list, atoms));
        let columns = columns.filter(|(list, atoms)| atoms.len() == parsed.lists[*list].length);
        let columns = columns.collect();
        Self { hints, parsed, axis, references, first: (!from_zero).into(), columns }
    }

    /// `None` where the strategy means nothing for this axis.
    pub(super) fn cut(&self, range: Range<i64>, strategy: Strategy) -> Option<Change> {
        self.remove(Gaps::new([range]), strategy)
    }

    /// Cuts all but a window.
    pub(super) fn keep(&self, window: Range<i64>, strategy: Strategy) -> Option<Change> {
        self.remove(
            Gaps::new([0..window.start, window.end..self.parsed.positions(self.axis)]),
            strategy,
        )
    }

    fn remove(&self, gaps: Gaps, strategy: Strategy) -> Option<Change> {
        let applies = match strategy {
            Strategy::Contract => return self.contract(&gaps),
            Strategy::Shift | Strategy::KeepSum => true,
            Strategy::Rank => self.columns.iter().any(|column| self.is_permutation(column)),
            Strategy::Induce => self.edges().is_some(),
            Strategy::Narrow => self.references.iter().any(|&atom| self.is_extent(atom)),
            Strategy::Keep => !self.references.is_empty(),
        };
        let mut change = applies.then(|| self.parsed.unchanged())?;
        drop_positions(self.parsed, self.axis, &gaps, &mut change);
        self.move_pinned_cells(&mut change);
        if strategy != Strategy::Keep {
            self.renumber(&gaps, &self.replacements(&gaps), &mut change);
        }
        match strategy {
            Strategy::Rank => self.rank(&mut change),
            Strategy::Induce => {
                self.drop_edges(&mut change, |ends, _| ends.iter().any(|&end| gaps.contains(end)))
            }
            Strategy::Narrow => {
                for &atom in self.references.iter().filter(|&&atom| self.is_extent(atom)) {
                    change.values[atom] = self.parsed.values[atom].saturating_sub(gaps.total());
                }
            }
            Strategy::KeepSum => self.keep_sum(&mut change)?,
            _ => {}
        }
        Some(change)
    }

    /// Drops every position that no reference names.
    pub(super) fn compact(&self) -> Option<Change> {
        let positions = self.parsed.positions(self.axis);
        let named = self.references.iter().map(|&atom| self.position(atom));
        let mut named: Vec<_> =
            named.filter(|position| (0..positions).contains(position)).collect();
        named.first()?;
        named.extend([-1, positions]);
        named.sort_unstable();
        named.dedup();
        let gaps = Gaps::new(named.windows(2).map(|pair| pair[0] + 1..pair[1]));
        let mut change = self.parsed.unchanged();
        drop_positions(self.parsed, self.axis, &gaps, &mut change);
        self.renumber(&gaps, &HashMap::new(), &mut change);
        Some(change)
    }

    fn position(&self, atom: usize) -> i64 {
        self.parsed.values[atom].saturating_sub(self.first)
    }

    fn is_extent(&self, atom: usize) -> bool {
        self.hints.fields[self.parsed.atoms[atom].field.0].is_extent
    }

    fn is_own(&self, list: usize) -> bool {
        self.parsed.lists[list].axis == Some(self.axis)
    }

    fn is_permutation(&self, (list, atoms): &(usize, Vec<usize>)) -> bool {
        let mut positions: Vec<_> = atoms.iter().map(|&atom| self.position(atom)).collect();
        positions.sort_unstable();
        self.is_own(*list) && positions.into_iter().eq(0..atoms.len() as i64)
    }

    /// The first two columns that run side by side, taken as the ends of edges.
    fn edges(&self) -> Option<[&(usize, Vec<usize>); 2]> {
        let axis = |list: usize| self.parsed.lists[list].axis;
        let parallel = |pair: &&[(usize, Vec<usize>)]| {
            axis(pair[0].0) == axis(pair[1].0) && pair[0].1.len() == pair[1].1.len()
        };
        self.columns.windows(2).find(parallel).map(|pair| [&pair[0], &pair[1]])
    }

    /// The replacement for each removed position, if the axis has a list of parents or successors.
    fn replacements(&self, gaps: &Gaps) -> HashMap<i64, i64> {
        let pointers = self.columns.iter().find(|(list, _)| self.is_own(*list));
        let Some((_, atoms)) = pointers.filter(|_| self.edges().is_none()) else {
            return HashMap::new();
        };
        let skipped = self.parsed.positions(self.axis) - atoms.len() as i64;
        let mut sets = HashMap::new();
        for (position, &atom) in
            (skipped..).zip(atoms).filter(|(position, _)| gaps.contains(*position))
        {
            merge(&mut sets, position, self.position(atom));
        }
        leaders(sets)
    }

    fn renumber(&self, gaps: &Gaps, sets: &HashMap<i64, i64>, change: &mut Change) {
        for &atom in self.references.iter().filter(|&&atom| !self.is_extent(atom)) {
            let position = sets.get(&self.position(atom)).copied().unwrap_or(self.position(atom));
            change.values[atom] = (position - gaps.below(position)).saturating_add(self.first);
        }
    }

    fn rank(&self, change: &mut Change) {
        for (list, atoms) in self.columns.iter().filter(|column| self.is_permutation(column)) {
            let mut kept: Vec<_> = change.orders[list].iter().map(|&index| atoms[index]).collect();
            kept.sort_by_key(|&atom| self.parsed.values[atom]);
            (self.first..).zip(kept).for_each(|(rank, atom)| change.values[atom] = rank);
        }
    }

    fn contract(&self, edges: &Gaps) -> Option<Change> {
        let [(_, tails), (_, heads)] = self.edges()?;
        let (mut sets, positions) = (HashMap::new(), 0..self.parsed.positions(self.axis));
        // A tree's edges stand beside the positions from the second on.
        let skipped = i64::from(tails.len() as i64 == positions.end - 1);
        for edge in (0..tails.len()).filter(|&edge| edges.contains(edge as i64 + skipped)) {
            let [tail, head] = [tails, heads].map(|ends| self.position(ends[edge]));
            if positions.contains(&tail) && positions.contains(&head) {
                merge(&mut sets, tail.max(head), tail.min(head));
            }
        }
        let gaps = Gaps::of_positions(sets.keys().copied());
        let mut change = (gaps.total() > 0).then(|| self.parsed.unchanged())?;
        drop_positions(self.parsed, self.axis, &gaps, &mut change);
        self.renumber(&gaps, &leaders(sets), &mut change);
        let mut origins = HashMap::new();
        let is_directed = self.hints.fields[self.parsed.atoms[tails[0]].field.0].is_directed;
        self.drop_edges(&mut change, |old, new| {
            let key = |[u, v]: [i64; 2]| if is_directed || u < v { [u, v] } else { [v, u] };
            let is_new_parallel = *origins.entry(key(new)).or_insert(key(old)) != key(old);
            is_new_parallel || new[0] == new[1] && old[0] != old[1]
        });
        Some(change)
    }

    /// `goes` sees an edge's old positions and its new values.
    fn drop_edges(&self, change: &mut Change, mut goes: impl FnMut([i64; 2], [i64; 2]) -> bool) {
        let Some([(list, tails), (other_list, heads)]) = self.edges() else { return };
        let (lost, kept): (Vec<_>, Vec<_>) = (0..tails.len()).partition(|&edge| {
            let ends = [tails[edge], heads[edge]];
            goes(ends.map(|end| self.position(end)), ends.map(|end| change.values[end]))
        });
        match self.parsed.lists[*list].axis.filter(|&axis| axis != self.axis) {
            Some(axis) => {
                let gaps = Gaps::of_positions(lost.into_iter().map(|edge| edge as i64));
                drop_positions(self.parsed, axis, &gaps, change);
            }
            None => {
                // Weights may stand in lists of their own.
                let lists = self.parsed.axes[self.axis].lists.iter().map(|tie| tie.list);
                let lists = lists.filter(|&list| self.parsed.lists[list].length == tails.len());
                for list in lists.chain([*list, *other_list]) {
                    change.orders.insert(list, kept.clone());
                }
            }
        }
    }

    /// Moves each pinned cell of a lost row or column to the nearest cell that stays.
    fn move_pinned_cells(&self, change: &mut Change) {
        for grid in self.parsed.grids.iter().filter(|grid| !grid.atoms().is_empty()) {
            let pinned = &self.hints.fields[self.parsed.atoms[grid.start].field.0].pinned;
            if pinned.is_empty() || !grid.sides.iter().any(|list| change.orders.contains_key(list))
            {
                continue;
            }
            let [rows, columns] = grid.sides.map(|list| {
                let whole = || (0..self.parsed.lists[list].length).collect();
                change.orders.get(&list).cloned().unwrap_or_else(whole)
            });
            let near = |kept: &'_ [usize], at: usize| {
                let index = kept.partition_point(|&other| other < at);
                kept[index.saturating_sub(2)..kept.len().min(index + 2)].to_vec()
            };
            for atom in grid.atoms().filter(|&atom| pinned.contains(&self.parsed.values[atom])) {
                let (row, column) =
                    ((atom - grid.start) / grid.width, (atom - grid.start) % grid.width);
                let (rows, columns) = (near(&rows, row), near(&columns, column));
                if rows.contains(&row) && columns.contains(&column) {
                    continue;
                }
                let nearest = (rows
                    .iter()
                    .flat_map(|&row| columns.iter().map(move |&at| (row, at))))
                .filter(|&(row, column)| !pinned.contains(&change.values[grid.at(row, column)]))
                .min_by_key(|cell| cell.0.abs_diff(row) + cell.1.abs_diff(column));
                if let Some((row, column)) = nearest {
                    change.values[grid.at(row, column)] = self.parsed.values[atom];
                }
            }
        }
    }

    /// `None` if no value changed.
    fn keep_sum(&self, change: &mut Change) -> Option<()> {
        let references: HashSet<_> = self.references.iter().collect();
        let mut changed = None;
        for (list, kept) in &change.orders {
            let list = &self.parsed.lists[*list];
            let stride = list.parts.len().checked_div(list.length).unwrap_or(0);
            for offset in 0..stride {
                let number = |entry: usize| match list.parts[entry * stride + offset] {
                    Part::Atom(atom) if !references.contains(&atom) => {
                        (self.parsed.atoms[atom].role == Role::Number).then_some(atom)
                    }
                    _ => None,
                };
                let lost = (0..list.length).filter(|entry| kept.binary_search(entry).is_err());
                let mut rest = lost
                    .filter_map(number)
                    .map(|atom| change.values[atom])
                    .fold(0, i64::saturating_add);
                for atom in kept.iter().copied().filter_map(number) {
                    let old = change.values[atom];
                    change.values[atom] = self.parsed.atoms[atom].fit(old.saturating_add(rest));
                    rest -= change.values[atom] - old;
                    changed = changed.or((change.values[atom] != old).then_some(()));
                }
            }
        }
        changed
    }
}

fn drop_positions(parsed: &Parsed, axis: usize, gaps: &Gaps, change: &mut Change) {
    change.values[parsed.axes[axis].size] -= gaps.total();
    for &tie in &parsed.axes[axis].lists {
        let length = parsed.lists[tie.list].length;
        let mut kept: Vec<_> = (0..length)
            .filter(|&entry| !gaps.contains(parsed.position_of(axis, tie, entry)))
            .collect();
        if gaps.contains(0) && parsed.position_of(axis, tie, 0) == 1 {
            // Another position becomes the first, which has no entry.
            kept.drain(..kept.len().min(tie.slope as usize));
        }
        change.orders.insert(tie.list, kept);
    }
}
