//! Moves that take places out of an axis, and keep right what depends on them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::draft::{Change, Draft, Part, Role};
use super::gaps::Gaps;
use super::heirs::{flattened, merge};
use super::hints::Hints;

/// What becomes of the rest of the input when places go. A spec does not say which is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// Each edge of the range pulls its two ends into one vertex. This drops leaves, too.
    Contract,
    /// Permutations keep their pattern.
    Rank,
    /// References follow their places, and go on to the parent or a neighbour of a lost one.
    Shift,
    /// The same, but the edges of a lost vertex go with it.
    Induce,
    /// The same as `Shift`, and extents such as a height lose as much as the axis.
    Narrow,
    /// References are only clamped.
    Keep,
    /// The numbers that go are added to those that stay.
    Pour,
}

impl Manner {
    pub(super) const ALL: [Self; 7] = {
        use Manner::*;
        [Contract, Rank, Shift, Induce, Narrow, Keep, Pour]
    };
}

/// One axis of a draft, with what its references turn out to be.
pub(super) struct Cutter<'a> {
    hints: &'a Hints<'a>,
    draft: &'a Draft,
    axis: usize,
    references: Vec<usize>,
    /// The number by which references name the first place.
    first: i64,
    /// Each list and its references of one field, where every entry has one.
    columns: Vec<(usize, Vec<usize>)>,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(hints: &'a Hints<'a>, draft: &'a Draft, axis: usize) -> Self {
        let (mut references, mut columns) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for reference in &draft.axes[axis].references {
            let atom = &draft.atoms[reference.atom];
            if atom.role == Role::Number {
                references.push(reference.atom);
                if let Some(list) = reference.list {
                    columns.entry((list, atom.field)).or_default().push(reference.atom);
                }
            }
        }
        let names = |value| references.iter().any(|&atom| draft.values[atom] == value);
        let stops_short = |&atom: &usize| {
            draft.atoms[atom].low == 0 && draft.atoms[atom].high < draft.places(axis)
        };
        let from_zero = references.iter().any(stops_short)
            || names(0)
                && !names(draft.places(axis))
                && references.iter().all(|&atom| draft.atoms[atom].high != draft.places(axis));
        let columns = columns.into_iter().map(|((list, _), atoms)| (list, atoms));
        let columns = columns.filter(|(list, atoms)| atoms.len() == draft.lists[*list].length);
        let columns = columns.collect();
        Self { hints, draft, axis, references, first: (!from_zero).into(), columns }
    }

    /// `None` where the manner means nothing for this axis.
    pub(super) fn cut(&self, range: Range<i64>, manner: Manner) -> Option<Change> {
        self.remove(Gaps::new([range]), manner)
    }

    /// Cuts all but a window.
    pub(super) fn keep(&self, window: Range<i64>, manner: Manner) -> Option<Change> {
        self.remove(Gaps::new([0..window.start, window.end..self.draft.places(self.axis)]), manner)
    }

    fn remove(&self, gaps: Gaps, manner: Manner) -> Option<Change> {
        let applies = match manner {
            Manner::Contract => return self.contract(&gaps),
            Manner::Shift | Manner::Pour => true,
            Manner::Rank => self.columns.iter().any(|column| self.is_permutation(column)),
            Manner::Induce => self.edges().is_some(),
            Manner::Narrow => self.references.iter().any(|&atom| self.is_extent(atom)),
            Manner::Keep => !self.references.is_empty(),
        };
        let mut change = applies.then(|| self.draft.unchanged())?;
        drop_places(self.draft, self.axis, &gaps, &mut change);
        self.rescue_cells(&mut change);
        if manner != Manner::Keep {
            self.renumber(&gaps, &self.heirs(&gaps), &mut change);
        }
        match manner {
            Manner::Rank => self.rank(&mut change),
            Manner::Induce => {
                self.drop_edges(&mut change, |ends, _| ends.iter().any(|&end| gaps.contains(end)))
            }
            Manner::Narrow => {
                for &atom in self.references.iter().filter(|&&atom| self.is_extent(atom)) {
                    change.values[atom] = self.draft.values[atom].saturating_sub(gaps.total());
                }
            }
            Manner::Pour => self.pour(&mut change)?,
            _ => {}
        }
        Some(change)
    }

    /// Drops every place that no reference names.
    pub(super) fn compact(&self) -> Option<Change> {
        let places = self.draft.places(self.axis);
        let named = self.references.iter().map(|&atom| self.place(atom));
        let mut named: Vec<_> = named.filter(|place| (0..places).contains(place)).collect();
        named.first()?;
        named.extend([-1, places]);
        named.sort_unstable();
        named.dedup();
        let gaps = Gaps::new(named.windows(2).map(|pair| pair[0] + 1..pair[1]));
        let mut change = self.draft.unchanged();
        drop_places(self.draft, self.axis, &gaps, &mut change);
        self.renumber(&gaps, &HashMap::new(), &mut change);
        Some(change)
    }

    fn place(&self, atom: usize) -> i64 {
        self.draft.values[atom].saturating_sub(self.first)
    }

    fn is_extent(&self, atom: usize) -> bool {
        self.hints.fields[self.draft.atoms[atom].field.0].is_extent
    }

    fn is_own(&self, list: usize) -> bool {
        self.draft.lists[list].axis == Some(self.axis)
    }

    fn is_permutation(&self, (list, atoms): &(usize, Vec<usize>)) -> bool {
        let mut places: Vec<_> = atoms.iter().map(|&atom| self.place(atom)).collect();
        places.sort_unstable();
        self.is_own(*list) && places.into_iter().eq(0..atoms.len() as i64)
    }

    /// The first two columns that run side by side, taken as the ends of edges.
    fn edges(&self) -> Option<[&(usize, Vec<usize>); 2]> {
        let axis = |list: usize| self.draft.lists[list].axis;
        let parallel = |pair: &&[(usize, Vec<usize>)]| {
            axis(pair[0].0) == axis(pair[1].0) && pair[0].1.len() == pair[1].1.len()
        };
        self.columns.windows(2).find(parallel).map(|pair| [&pair[0], &pair[1]])
    }

    /// Where each lost place points, if the axis has a list of parents or successors.
    fn heirs(&self, gaps: &Gaps) -> HashMap<i64, i64> {
        let pointers = self.columns.iter().find(|(list, _)| self.is_own(*list));
        let Some((_, atoms)) = pointers.filter(|_| self.edges().is_none()) else {
            return HashMap::new();
        };
        let skipped = self.draft.places(self.axis) - atoms.len() as i64;
        let mut heirs = HashMap::new();
        for (place, &atom) in (skipped..).zip(atoms).filter(|(place, _)| gaps.contains(*place)) {
            merge(&mut heirs, place, self.place(atom));
        }
        flattened(heirs)
    }

    fn renumber(&self, gaps: &Gaps, heirs: &HashMap<i64, i64>, change: &mut Change) {
        for &atom in self.references.iter().filter(|&&atom| !self.is_extent(atom)) {
            let place = heirs.get(&self.place(atom)).copied().unwrap_or(self.place(atom));
            change.values[atom] = (place - gaps.below(place)).saturating_add(self.first);
        }
    }

    fn rank(&self, change: &mut Change) {
        for (list, atoms) in self.columns.iter().filter(|column| self.is_permutation(column)) {
            let mut kept: Vec<_> = change.orders[list].iter().map(|&index| atoms[index]).collect();
            kept.sort_by_key(|&atom| self.draft.values[atom]);
            (self.first..).zip(kept).for_each(|(rank, atom)| change.values[atom] = rank);
        }
    }

    fn contract(&self, edges: &Gaps) -> Option<Change> {
        let [(_, tails), (_, heads)] = self.edges()?;
        let (mut heirs, places) = (HashMap::new(), 0..self.draft.places(self.axis));
        // A tree's edges stand beside the places from the second on.
        let skipped = i64::from(tails.len() as i64 == places.end - 1);
        for edge in (0..tails.len()).filter(|&edge| edges.contains(edge as i64 + skipped)) {
            let [tail, head] = [tails, heads].map(|ends| self.place(ends[edge]));
            if places.contains(&tail) && places.contains(&head) {
                merge(&mut heirs, tail.max(head), tail.min(head));
            }
        }
        let gaps = Gaps::of_places(heirs.keys().copied());
        let mut change = (gaps.total() > 0).then(|| self.draft.unchanged())?;
        drop_places(self.draft, self.axis, &gaps, &mut change);
        self.renumber(&gaps, &flattened(heirs), &mut change);
        let mut origins = HashMap::new();
        let is_directed = self.hints.fields[self.draft.atoms[tails[0]].field.0].is_directed;
        self.drop_edges(&mut change, |old, new| {
            let key = |[u, v]: [i64; 2]| if is_directed || u < v { [u, v] } else { [v, u] };
            let is_new_parallel = *origins.entry(key(new)).or_insert(key(old)) != key(old);
            is_new_parallel || new[0] == new[1] && old[0] != old[1]
        });
        Some(change)
    }

    /// `goes` sees an edge's old places and its new values.
    fn drop_edges(&self, change: &mut Change, mut goes: impl FnMut([i64; 2], [i64; 2]) -> bool) {
        let Some([(list, tails), (other_list, heads)]) = self.edges() else { return };
        let (lost, kept): (Vec<_>, Vec<_>) = (0..tails.len()).partition(|&edge| {
            let ends = [tails[edge], heads[edge]];
            goes(ends.map(|end| self.place(end)), ends.map(|end| change.values[end]))
        });
        match self.draft.lists[*list].axis.filter(|&axis| axis != self.axis) {
            Some(axis) => {
                let gaps = Gaps::of_places(lost.into_iter().map(|edge| edge as i64));
                drop_places(self.draft, axis, &gaps, change);
            }
            None => {
                // Weights may stand in lists of their own.
                let lists = self.draft.axes[self.axis].lists.iter().map(|tie| tie.list);
                let lists = lists.filter(|&list| self.draft.lists[list].length == tails.len());
                for list in lists.chain([*list, *other_list]) {
                    change.orders.insert(list, kept.clone());
                }
            }
        }
    }

    /// Moves each pinned cell of a lost row or column to the nearest cell that stays.
    fn rescue_cells(&self, change: &mut Change) {
        for grid in self.draft.grids.iter().filter(|grid| !grid.atoms().is_empty()) {
            let pinned = &self.hints.fields[self.draft.atoms[grid.start].field.0].pinned;
            if pinned.is_empty() || !grid.sides.iter().any(|list| change.orders.contains_key(list))
            {
                continue;
            }
            let [rows, columns] = grid.sides.map(|list| {
                let whole = || (0..self.draft.lists[list].length).collect();
                change.orders.get(&list).cloned().unwrap_or_else(whole)
            });
            let near = |kept: &'_ [usize], at: usize| {
                let index = kept.partition_point(|&other| other < at);
                kept[index.saturating_sub(2)..kept.len().min(index + 2)].to_vec()
            };
            for atom in grid.atoms().filter(|&atom| pinned.contains(&self.draft.values[atom])) {
                let (row, column) =
                    ((atom - grid.start) / grid.width, (atom - grid.start) % grid.width);
                let (rows, columns) = (near(&rows, row), near(&columns, column));
                if rows.contains(&row) && columns.contains(&column) {
                    continue;
                }
                let refuge = (rows
                    .iter()
                    .flat_map(|&row| columns.iter().map(move |&at| (row, at))))
                .filter(|&(row, column)| !pinned.contains(&change.values[grid.at(row, column)]))
                .min_by_key(|cell| cell.0.abs_diff(row) + cell.1.abs_diff(column));
                if let Some((row, column)) = refuge {
                    change.values[grid.at(row, column)] = self.draft.values[atom];
                }
            }
        }
    }

    /// `None` if there was nothing to pour.
    fn pour(&self, change: &mut Change) -> Option<()> {
        let references: HashSet<_> = self.references.iter().collect();
        let mut poured = None;
        for (list, kept) in &change.orders {
            let list = &self.draft.lists[*list];
            let stride = list.parts.len().checked_div(list.length).unwrap_or(0);
            for offset in 0..stride {
                let number = |entry: usize| match list.parts[entry * stride + offset] {
                    Part::Atom(atom) if !references.contains(&atom) => {
                        (self.draft.atoms[atom].role == Role::Number).then_some(atom)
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
                    change.values[atom] = self.draft.atoms[atom].fit(old.saturating_add(rest));
                    rest -= change.values[atom] - old;
                    poured = poured.or((change.values[atom] != old).then_some(()));
                }
            }
        }
        poured
    }
}

fn drop_places(draft: &Draft, axis: usize, gaps: &Gaps, change: &mut Change) {
    change.values[draft.axes[axis].size] -= gaps.total();
    for &tie in &draft.axes[axis].lists {
        let length = draft.lists[tie.list].length;
        let mut kept: Vec<_> =
            (0..length).filter(|&entry| !gaps.contains(draft.place_of(axis, tie, entry))).collect();
        if gaps.contains(0) && draft.place_of(axis, tie, 0) == 1 {
            // Another place becomes the first, which has no entry.
            kept.drain(..kept.len().min(tie.slope as usize));
        }
        change.orders.insert(tie.list, kept);
    }
}
