//! Grounds symmetry, and keeps intervals and segments apart.

use caseforge_validators::ir::{Arithmetic, Comparison, Expr, Separation};

use super::super::cells::{Area, Cell};
use super::Grounder;
use super::conditions::{all_of, any_of};
use crate::from_spec::intervals::{Fact, Range, Term};

impl Grounder<'_, '_> {
    pub(super) fn symmetric(&mut self, whole: &Expr, grid: &Expr) -> Option<Fact> {
        let area = self.area(grid).filter(|area| area.rows == area.columns)?;
        if let Some(field) = grid.whole_field().filter(|_| self.is_now(whole, true)) {
            self.fields[field.0].is_symmetric = true;
            return Some(Fact::TRUE);
        }
        Some(self.every(area.len(), true, |this, at| {
            let across = at % area.rows * area.rows + at / area.rows;
            if across >= at {
                return Fact::TRUE;
            }
            let (one, other) = (this.cell(area.cell(across)), this.cell(area.cell(at)));
            this.network.compare(Comparison::Equal, one, other)
        }))
    }

    fn columns<const N: usize>(&mut self, arrays: [&Expr; N]) -> Option<[Area; N]> {
        let areas: Vec<_> =
            arrays.into_iter().map(|array| self.area(array)).collect::<Option<_>>()?;
        self.is_exact = false;
        areas
            .iter()
            .all(|area| area.len() == areas[0].len())
            .then(|| std::array::from_fn(|at| areas[at]))
    }

    /// One chain of all ends, in the order of the starts that were drawn.
    pub(super) fn intervals(&mut self, sides: [&Expr; 2], may_touch: bool) -> Option<Fact> {
        let [starts, ends] = self.columns(sides)?;
        let mut rows = Vec::from_iter(0..starts.len());
        rows.sort_by_cached_key(|&row| starts.cell(row).get(self.scope));
        let chain: Vec<Cell> =
            rows.into_iter().flat_map(|row| [starts.cell(row), ends.cell(row)]).collect();
        // If the spec rules out single points, the chain must know, or it leaves too little room.
        let has_points = !self.tactics.commits
            || chain.chunks(2).any(|ends| ends[0].get(self.scope) == ends[1].get(self.scope));
        let mut before = None;
        Some(self.every(chain.len(), true, |this, at| {
            let own = this.cell(chain[at]);
            if let Term::Variable(variable) = own {
                this.sequence.push(variable);
            }
            let comparison =
                if [may_touch, has_points][at % 2] { Comparison::AtMost } else { Comparison::Less };
            let before = before.replace(own.clone());
            before.map_or(Fact::TRUE, |before| this.network.compare(comparison, before, own))
        }))
    }

    pub(super) fn segments(&mut self, ends: &[Expr; 4], separation: Separation) -> Option<Fact> {
        let areas = self.columns(ends.each_ref())?;
        let all: Vec<_> =
            (0..areas[0].len()).map(|row| areas.map(|area| self.cell(area.cell(row)))).collect();
        // What both ends of every segment may be.
        let room = [0, 1].map(|axis| {
            let hull = |end: usize| {
                all.iter()
                    .map(|it| it[end].range(&self.network.ranges))
                    .reduce(Range::join)
                    .unwrap_or(Range::ANY)
            };
            hull(axis).meet(hull(axis + 2))
        });
        let count = all.len() as i128;
        let mut turns = [(); 2].map(|()| Vec::from_iter(0..count));
        turns.iter_mut().for_each(|turns| self.random.shuffle(turns));
        // Segments that may cross get coordinates of their own: each has a remainder to itself.
        let has_remainders = separation == Separation::NonTouching
            && self.tactics.keeps_scalars
            && room.iter().all(|side| side.width() >= 2 * count);
        let mut boxes = Vec::new();
        if !has_remainders {
            self.split(room, count, &mut boxes)?;
        }
        Some(self.every(all.len(), true, |this, row| {
            let ends = &all[row];
            let differs = |axis: usize| {
                this.network.compare(
                    Comparison::Unequal,
                    ends[axis].clone(),
                    ends[axis + 2].clone(),
                )
            };
            let mut facts = vec![any_of(vec![differs(0), differs(1)])];
            for (end, axis) in ends.iter().zip([0, 1, 0, 1]) {
                let (term, allowed) = match has_remainders {
                    true => {
                        let offset = end.clone() - Term::constant(room[axis].low);
                        (
                            offset.apply(Arithmetic::Remainder, Term::constant(count)),
                            Range::point(turns[axis][row]),
                        )
                    }
                    false => (end.clone(), boxes[turns[0][row] as usize][axis]),
                };
                facts.push(term.equals(Term::within(allowed)));
            }
            all_of(facts)
        }))
    }

    /// Cuts a rectangle into `count` that have two points or more, some long and some square.
    fn split(&mut self, room: [Range; 2], count: i128, boxes: &mut Vec<[Range; 2]>) -> Option<()> {
        if count <= 1 {
            boxes.push(room);
            return (room[0].width().saturating_mul(room[1].width()) >= 2).then_some(());
        }
        let wider = usize::from(room[1].width() > room[0].width());
        let axis =
            if room[1 - wider].width() >= 8 && self.random.one_in(2) { 1 - wider } else { wider };
        let (side, depth) = (room[axis], room[1 - axis].width().min(2 * count));
        let near = side.width() / 2;
        // Each half takes its share, as far as it has the points.
        let holds = |width: i128| width.saturating_mul(depth) / 2;
        let share = (count * near / side.width().max(1))
            .min(holds(near))
            .max(count - holds(side.width() - near));
        let share = Some(share.clamp(1, count - 1)).filter(|_| near > 0)?;
        let halves =
            [Range::new(side.low, side.low + near - 1), Range::new(side.low + near, side.high)];
        halves.into_iter().zip([share, count - share]).try_for_each(|(half, count)| {
            let mut part = room;
            part[axis] = half;
            self.split(part, count, boxes)
        })
    }
}
