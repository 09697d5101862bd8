//! Answers questions about a part of an unchanged array or string without a pass over it.

use std::ops::Range;

use super::data::Datum;
use super::effort::WORTH_AN_INDEX;
use super::state::Key;
use super::values::part;
use super::{Evaluated, Scope};
use crate::ir::{Expr, Function, Node, Type};
use crate::text::starts_character;

/// A segment tree, with the leaves in its second half.
struct Tree(Vec<i128>);

/// Each value or character with its place, in order.
struct Places {
    all: Vec<(i64, u32)>,
    /// Where each value's run lies. A search for it would miss the cache at every step.
    runs: foldhash::HashMap<i64, Range<u32>>,
    last: usize,
}

/// How often each character occurs in some strings or in a grid.
struct Histogram(foldhash::HashMap<i64, usize>);

/// Where each character starts, and then the length.
struct Offsets(Vec<u32>);

impl Tree {
    fn new(array: &[i64], join: fn(i128, i128) -> i128) -> Self {
        let mut nodes = vec![0; array.len()];
        nodes.extend(array.iter().copied().map(i128::from));
        (1..array.len()).rev().for_each(|at| nodes[at] = join(nodes[2 * at], nodes[2 * at + 1]));
        Self(nodes)
    }

    /// Of a range that is not empty.
    fn over(&self, range: Range<usize>, join: fn(i128, i128) -> i128) -> i128 {
        let [mut low, mut high] = [range.start, range.end].map(|end| end + self.0.len() / 2);
        let mut result = self.0[low];
        low += 1;
        while low < high {
            if low % 2 == 1 {
                result = join(result, self.0[low]);
            }
            if high % 2 == 1 {
                result = join(result, self.0[high - 1]);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
        result
    }
}

impl Histogram {
    fn of(all: &Datum<'_>) -> Self {
        let mut counts = foldhash::HashMap::default();
        let mut note = |code| *counts.entry(code).or_default() += 1;
        if let Datum::Grid(window) = all {
            window.cells().for_each(|(row, column)| note(window.number(row, column)));
        }
        for element in all.elements() {
            let Datum::Text(text) = element else { continue };
            characters(text).for_each(|(code, _)| note(code));
        }
        Self(counts)
    }
}

impl Places {
    fn new(values: &[i64]) -> Self {
        Self::at(values.iter().copied().zip(0..))
    }

    fn at(places: impl Iterator<Item = (i64, u32)>) -> Self {
        let (mut all, mut end) = (Vec::from_iter(places), 0);
        all.sort_unstable();
        let runs = all.chunk_by(|one, other| one.0 == other.0).map(|run| {
            end += run.len() as u32;
            (run[0].0, end - run.len() as u32..end)
        });
        let last = all.iter().map(|it| it.1 as usize).max().unwrap_or(0);
        Self { runs: runs.collect(), last, all }
    }

    fn count(&self, value: i128, range: &Range<usize>) -> usize {
        let Some(run) = i64::try_from(value).ok().and_then(|it| self.runs.get(&it)) else {
            return 0;
        };
        if range.start == 0 && range.end > self.last {
            return run.len();
        }
        let run = &self.all[run.start as usize..run.end as usize];
        let before = |end: usize| run.partition_point(|it| it.1 < end as u32);
        before(range.end) - before(range.start)
    }
}

/// An expression's value, as a part of the array or the string that it is cut from.
pub(super) struct Located<'s> {
    expr: &'s Expr,
    input: &'s Expr,
    whole: Datum<'s>,
    /// Of elements or bytes.
    range: Range<usize>,
}

impl<'s> Located<'s> {
    pub(super) fn value(&self) -> Datum<'s> {
        self.whole.slice(self.range.clone())
    }
}

impl Scope<'_> {
    pub(super) fn located<'s>(&'s self, expr: &'s Expr) -> Evaluated<Located<'s>> {
        if let Node::Slice(input, range) = &expr.node {
            let whole = self.datum(input)?;
            let range = self.part(expr, input, &whole, self.bounds(range)?)?;
            return Ok(Located { expr, input, whole, range });
        }
        self.datum(expr).map(|whole| Located { expr, input: expr, range: 0..whole.length(), whole })
    }

    /// `sum`, `min`, `max` or `count` of `located`, if an index has it. `owner` keeps that index.
    pub(super) fn looked_up(
        &self,
        owner: &Expr,
        function: Function,
        located: &Located<'_>,
        wanted: Option<&Datum<'_>>,
    ) -> Evaluated<Option<i128>> {
        let (value, Located { expr: array, input, whole, range }) = (located.value(), located);
        let scanned = match &value {
            Datum::Grid(window) => window.rows.len() * window.columns.len(),
            other => other.length(),
        };
        if scanned < WORTH_AN_INDEX {
            return Ok(None);
        }
        let (inputs, sizes) = (&[*input], (scanned, whole.length()));
        let join: fn(i128, i128) -> i128 = match function {
            Function::Min => i128::min,
            Function::Max => i128::max,
            _ => |left, right| left + right,
        };
        let count = match (function, whole, wanted) {
            (Function::Sum | Function::Min | Function::Max, Datum::Ints(all), None) => {
                let tree = self.index(owner, inputs, sizes, || Tree::new(all, join))?;
                return Ok(tree.map(|tree| tree.over(range.clone(), join)));
            }
            (Function::Count, Datum::Ints(all), Some(&Datum::Int(value))) => self
                .index(owner, inputs, sizes, || Places::new(all))?
                .map(|places| places.count(value, range)),
            (Function::Count, Datum::Text(all), Some(Datum::Text(set))) if set.len() < scanned => {
                self.index(owner, inputs, sizes, || Places::at(characters(all)))?
                    .map(|places| once_each(set).map(|it| places.count(it.into(), range)).sum())
            }
            (Function::Count, Datum::Grid(_) | Datum::List(_), Some(Datum::Text(set))) => self
                .index(owner, &[array], (scanned, scanned), || Histogram::of(&value))?
                .map(|counts| once_each(set).filter_map(|it| counts.0.get(&it)).sum()),
            (Function::Count, Datum::Grid(_) | Datum::List(_), Some(&Datum::Int(wanted))) => self
                .index(owner, &[array], (scanned, scanned), || Places::new(&value.integers()))?
                .map(|places| places.count(wanted, &(0..places.all.len()))),
            _ => None,
        };
        Ok(count.map(|count| count as i128))
    }

    /// Whether `key` is among the tuples of `arrays`.
    pub(super) fn is_among(&self, owner: &Expr, arrays: &[Expr], key: &Key) -> Evaluated<bool> {
        if let ([array], &Key::Int(value)) = (arrays, key) {
            let (array, wanted) = (self.located(array)?, Datum::Int(value));
            if let Some(count) = self.looked_up(owner, Function::Count, &array, Some(&wanted))? {
                return Ok(count > 0);
            }
            self.spend_on(owner, &[array.value()])?;
            return Ok(i64::try_from(value).is_ok_and(|it| array.value().ints().contains(&it)));
        }
        let data = self.arguments(arrays)?;
        let length = super::conditions::same_length(owner, &data)?;
        let keys = || (0..length).map(|at| Key::of(data.iter().map(|array| array.element(at))));
        let build = || foldhash::HashSet::from_iter(keys());
        match self.cheap_index(owner, &Vec::from_iter(arrays), length, build)? {
            Some(index) => Ok(index.contains(key)),
            None => self.spend_on(owner, &data).map(|()| keys().any(|other| other == *key)),
        }
    }

    /// Which elements of an array, or which bytes of a string, `low..high` stands for.
    pub(super) fn part(
        &self,
        expr: &Expr,
        whole: &Expr,
        value: &Datum<'_>,
        bounds: (i128, i128),
    ) -> Evaluated<Range<usize>> {
        let Some(offsets) = self.offsets(whole, value)? else {
            return part(expr, "element", bounds, value.length());
        };
        let range = part(expr, "element", bounds, offsets.0.len() - 1)?;
        Ok(offsets.0[range.start] as usize..offsets.0[range.end] as usize)
    }

    /// The elements of an array, the characters of a string, or the digits of a big integer.
    pub(super) fn length(&self, expr: &Expr) -> Evaluated<usize> {
        if let Node::Slice(whole, range) = &expr.node {
            return Ok(part(expr, "element", self.bounds(range)?, self.length(whole)?)?.len());
        }
        let value = self.datum(expr)?;
        Ok(match (self.offsets(expr, &value)?, &value) {
            (Some(offsets), _) => offsets.0.len() - 1,
            (None, Datum::Text([b'-', digits @ ..])) if expr.ty != Type::TEXT => digits.len(),
            (None, _) => value.length(),
        })
    }

    /// `None` where each element is at its own index.
    fn offsets(&self, expr: &Expr, value: &Datum<'_>) -> Evaluated<Option<std::rc::Rc<Offsets>>> {
        let (Datum::Text(text), true) = (value, self.spec.is_wide(expr)) else { return Ok(None) };
        let build =
            || Offsets(characters(text).map(|it| it.1).chain([text.len() as u32]).collect());
        let kept = self.cheap_index(expr, &[expr], text.len(), build)?;
        Ok(Some(kept.unwrap_or_else(|| build().into())))
    }
}

/// The bytes of each character as one number, and its offset.
fn characters(text: &[u8]) -> impl Iterator<Item = (i64, u32)> {
    text.chunk_by(|_, &next| !starts_character(next)).scan(0, |offset, bytes| {
        let code = bytes.iter().fold(0, |code, &byte| code << 8 | i64::from(byte));
        Some((code, std::mem::replace(offset, *offset + bytes.len() as u32)))
    })
}

fn once_each(set: &[u8]) -> impl Iterator<Item = i64> {
    let mut codes: Vec<_> = characters(set).map(|it| it.0).collect();
    codes.sort_unstable();
    codes.dedup();
    codes.into_iter()
}
