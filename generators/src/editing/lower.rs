//! The moves of a shrink that lower values.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow::Continue;
use std::rc::Rc;

use super::parsed::{Parsed, Role};
use super::search::{Flow, Search};

impl Search<'_> {
    /// Lowers many values at a time.
    pub(super) fn lower_together(&mut self) -> Flow {
        let fields = self.hints.fields.len();
        self.compress(&numbers(&self.current))?;
        for field in 0..fields {
            self.compress(&self.current.columns(fields)[field])?;
            self.flatten(field)?;
        }
        Continue(())
    }

    /// Lowers equal values as one, and then each by itself.
    pub(super) fn lower_each(&mut self) -> Flow {
        let parsed = Rc::clone(&self.current);
        let (mut equals, mut singles) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (index, (atom, &value)) in parsed.atoms.iter().zip(&parsed.values).enumerate() {
            if atom.role != Role::Size && value != atom.simplest() {
                let family = (atom.role == Role::Symbol).then_some(atom.field);
                equals.entry((family, value)).or_default().push(index);
                singles.push(index);
            }
        }
        let groups = equals.values().filter(|group| group.len() > 1).map(Vec::as_slice);
        let mut misses = 0;
        for group in groups.take(self.patience()).chain(singles.chunks(1)) {
            if self.current.atoms.len() != parsed.atoms.len() || misses > self.patience() {
                break;
            }
            let before = Rc::clone(&self.current);
            self.bisect(group)?;
            misses = if Rc::ptr_eq(&before, &self.current) { misses + 1 } else { 0 };
        }
        Continue(())
    }

    /// Keeps the order and the signs of values, or else their differences or their ratios.
    fn compress(&mut self, atoms: &[usize]) -> Flow {
        let parsed = Rc::clone(&self.current);
        let values: BTreeSet<_> = atoms.iter().map(|&atom| parsed.values[atom]).collect();
        let values = Vec::from_iter(values);
        let bases = atoms.iter().map(|&atom| parsed.atoms[atom].simplest());
        let Some(base) = bases.min_by_key(|base| base.unsigned_abs()) else { return Continue(()) };
        let rank = |value| values.partition_point(|&other| other < value) as i64;
        let gap = i64::from(base == 0 && !values.contains(&0));
        let maps: [&dyn Fn(i64) -> i64; 5] = [
            &|value| base.saturating_add(rank(value)),
            &|value| base.saturating_add(rank(value) - rank(base) + gap * i64::from(value > 0)),
            &|value| base.saturating_add(value.saturating_sub(values[0])),
            &|value| value / 1000,
            &|value| value / 10,
        ];
        let is_symbols = parsed.atoms[atoms[0]].role == Role::Symbol;
        for map in &maps[..if is_symbols { 1 } else { maps.len() }] {
            if self
                .descend(&parsed.with(atoms.iter().map(|&atom| (atom, map(parsed.values[atom])))))?
            {
                break;
            }
        }
        Continue(())
    }

    /// Delta debugging that makes chunks of a field as simple as can be.
    fn flatten(&mut self, field: usize) -> Flow {
        let (mut chunk, pinned) = (usize::MAX, &self.hints.fields[field].pinned);
        while chunk > 1 {
            let parsed = Rc::clone(&self.current);
            let mut atoms = parsed.columns(self.hints.fields.len()).swap_remove(field);
            atoms.retain(|&atom| {
                let value = parsed.values[atom];
                value != parsed.atoms[atom].simplest() && !pinned.contains(&value)
            });
            chunk = chunk.div_ceil(2).min(atoms.len()).max(1);
            let mut misses = 0;
            for part in atoms.chunks(chunk) {
                if self.current.atoms.len() != parsed.atoms.len() || misses >= self.patience() {
                    break;
                }
                let change = self.current.with(part.iter().map(|&atom| (atom, 0)));
                misses = if self.descend(&change)? { 0 } else { misses + 1 };
            }
        }
        Continue(())
    }

    /// Moves atoms of one value towards the simplest.
    fn bisect(&mut self, atoms: &[usize]) -> Flow {
        let (count, atom) = (self.current.atoms.len(), self.current.atoms[atoms[0]]);
        let set = |search: &mut Self, value: i64| {
            if search.current.atoms.len() != count {
                return Continue(false);
            }
            search.descend(&search.current.with(atoms.iter().map(|&atom| (atom, value))))
        };
        let (mut passing, mut failing) = (atom.simplest(), self.current.values[atoms[0]]);
        if failing == passing || set(self, passing)? {
            return Continue(());
        }
        let step = if failing > passing { 1 } else { -1 };
        if set(self, passing + step)? {
            return Continue(());
        }
        if failing < 0
            && atom.high >= failing.saturating_neg()
            && set(self, failing.saturating_neg())?
        {
            return Continue(());
        }
        // Two probes detect a value that is already at its threshold, which saves a binary search.
        if failing.abs_diff(passing) > 16 {
            let half = passing.midpoint(failing);
            if set(self, half)? {
                failing = half;
            } else if set(self, failing - step)? {
                (passing, failing) = (half, failing - step);
            } else {
                return Continue(());
            }
        }
        while failing.abs_diff(passing) > 1 {
            let middle = passing.midpoint(failing);
            *(if set(self, middle)? { &mut failing } else { &mut passing }) = middle;
        }
        Continue(())
    }
}

fn numbers(parsed: &Parsed) -> Vec<usize> {
    (0..parsed.atoms.len()).filter(|&atom| parsed.atoms[atom].role == Role::Number).collect()
}
