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

/// Each value or byte with its index, in order.
struct Places(Vec<(i64, u32)>);

/// How often each byte occurs in some strings or in a grid.
struct Histogram([usize; 256]);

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

impl Places {
    fn new(values: impl Iterator<Item = i64>) -> Self {
        let mut places: Vec<_> = values.zip(0..).collect();
        places.sort_unstable();
        Self(places)
    }

    fn count(&self, value: i128, range: &Range<usize>) -> usize {
        let Ok(value) = i64::try_from(value) else { return 0 };
        let before = |end: usize| self.0.partition_point(|&it| it < (value, end as u32));
        before(range.end) - before(range.start)
    }
}

impl Scope<'_> {
    /// What `expr` is a part of, its value, and which of its elements or bytes `expr` is.
    fn whole<'s>(&'s self, expr: &'s Expr) -> Evaluated<(&'s Expr, Datum<'s>, Range<usize>)> {
        if let Node::Slice(whole, range) = &expr.node {
            let value = self.datum(whole)?;
            let range = self.part(expr, whole, &value, self.bounds(range)?)?;
            return Ok((whole, value, range));
        }
        self.datum(expr).map(|value| (expr, value.clone(), 0..value.length()))
    }

    /// `sum`, `min`, `max` or `count` of `array`, if an index has it. `owner` keeps that index.
    pub(super) fn looked_up(
        &self,
        owner: &Expr,
        function: Function,
        array: &Expr,
        data: &[Datum<'_>],
    ) -> Evaluated<Option<i128>> {
        let scanned = match &data[0] {
            Datum::Grid(window) => window.rows.len() * window.columns.len(),
            other => other.length(),
        };
        if scanned < WORTH_AN_INDEX {
            return Ok(None);
        }
        let (input, whole, range) = self.whole(array)?;
        let (inputs, sizes) = (&[input], (scanned, whole.length()));
        let join: fn(i128, i128) -> i128 = match function {
            Function::Min => i128::min,
            Function::Max => i128::max,
            _ => |left, right| left + right,
        };
        let count = match (function, whole, data.get(1)) {
            (Function::Sum | Function::Min | Function::Max, Datum::Ints(all), None) => {
                let tree = self.index(owner, inputs, sizes, || Tree::new(all, join))?;
                return Ok(tree.map(|tree| tree.over(range, join)));
            }
            (Function::Count, Datum::Ints(all), Some(&Datum::Int(value))) => self
                .index(owner, inputs, sizes, || Places::new(all.iter().copied()))?
                .map(|places| places.count(value, &range)),
            (Function::Count, Datum::Text(all), Some(Datum::Text(set))) if set.is_ascii() => self
                .index(owner, inputs, sizes, || Places::new(all.iter().map(|&it| it.into())))?
                .map(|places| once_each(set).map(|it| places.count(it.into(), &range)).sum()),
            (Function::Count, _, Some(Datum::Text(set))) if set.is_ascii() => self
                .index(owner, &[array], (scanned, scanned), || Histogram(data[0].histogram()))?
                .map(|counts| once_each(set).map(|it| counts.0[usize::from(it)]).sum()),
            (Function::Count, Datum::Grid(_) | Datum::List(_), Some(&Datum::Int(value))) => self
                .index(owner, &[array], (scanned, scanned), || {
                    Places::new(data[0].integers().iter().copied())
                })?
                .map(|places| places.count(value, &(0..places.0.len()))),
            _ => None,
        };
        Ok(count.map(|count| count as i128))
    }

    /// Whether `key` is among the tuples of `arrays`.
    pub(super) fn is_among(&self, owner: &Expr, arrays: &[Expr], key: &Key) -> Evaluated<bool> {
        let data = self.arguments(arrays)?;
        let length = super::conditions::same_length(owner, &data)?;
        if let ([Datum::Ints(all)], &Key::Int(value)) = (&data[..], key) {
            let wanted = [data[0].clone(), Datum::Int(value)];
            if let Some(count) = self.looked_up(owner, Function::Count, &arrays[0], &wanted)? {
                return Ok(count > 0);
            }
            self.spend_on(owner, &data)?;
            return Ok(i64::try_from(value).is_ok_and(|value| all.contains(&value)));
        }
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
    pub(super) fn length(&self, expr: &Expr, value: &Datum<'_>) -> Evaluated<usize> {
        Ok(match (self.offsets(expr, value)?, value) {
            (Some(offsets), _) => offsets.0.len() - 1,
            (None, Datum::Text([b'-', digits @ ..])) if expr.ty != Type::TEXT => digits.len(),
            (None, _) => value.length(),
        })
    }

    /// `None` where each element is at its own index.
    fn offsets(&self, expr: &Expr, value: &Datum<'_>) -> Evaluated<Option<std::rc::Rc<Offsets>>> {
        let (Datum::Text(text), Type::TEXT, true) = (value, expr.ty, self.spec.is_wide) else {
            return Ok(None);
        };
        let build = || {
            let starts = (0..).zip(*text).filter(|(_, byte)| starts_character(**byte));
            Offsets(starts.map(|(at, _)| at).chain([text.len() as u32]).collect())
        };
        let kept = self.cheap_index(expr, &[expr], text.len(), build)?;
        Ok(Some(kept.unwrap_or_else(|| build().into())))
    }
}

fn once_each(set: &[u8]) -> impl Iterator<Item = u8> {
    let mut seen = [false; 256];
    set.iter().copied().filter(move |&it| !std::mem::replace(&mut seen[usize::from(it)], true))
}
