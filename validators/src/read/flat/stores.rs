//! The containers of `state`, with one integer for each member.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, VecDeque};

use super::ops::{Range, Register};
use crate::ir::{Container, FieldId, Side};

/// Clearing a table takes time for each of its places, so a larger one is dropped.
const MOST_REUSED: usize = 128;

#[rustfmt::skip]
pub(super) enum Change {
    Fill { arrays: Vec<FieldId>, is_searched: bool },
    FillRange { range: Range, is_searched: bool },
    /// A key, and its value.
    Assign(Register, Register),
    Insert(Register),
    Remove(Register),
    Push(Side, Register),
    Pop(Side),
}

#[derive(Clone, Copy)]
pub(super) enum Question {
    /// How many members there are, or the sum of a map's values.
    Total,
    Sum,
    End(Side),
    Different,
    Contains(Register),
    Count(Register),
    Min,
    Max,
}

impl Question {
    /// Whether it takes more than the order of the members to answer.
    pub(super) fn searches(self) -> bool {
        !matches!(self, Self::Total | Self::Sum | Self::End(_))
    }
}

pub(super) struct Store {
    container: Container,
    /// How many copies of each member there are, or a map's values.
    counts: foldhash::HashMap<i64, i64>,
    /// Without it, a stack, a queue or a deque has no counts.
    is_searched: bool,
    order: VecDeque<i64>,
    /// Kept from the first `min` or `max` on.
    sorted: Option<BTreeSet<i64>>,
    total: i128,
    sum: i128,
}

impl Store {
    pub(super) fn new(container: Container) -> Self {
        let (counts, order) = Default::default();
        Self { container, counts, is_searched: true, order, sorted: None, total: 0, sum: 0 }
    }

    /// Starts anew. A map gets each member as the value of its place.
    pub(super) fn fill(&mut self, members: impl Iterator<Item = i64>, is_searched: bool) {
        if self.counts.capacity() > MOST_REUSED {
            self.counts = Default::default();
        }
        self.counts.clear();
        self.order.clear();
        (self.is_searched, self.sorted, self.total, self.sum) = (is_searched, None, 0, 0);
        for (member, place) in members.zip(1..) {
            match self.container {
                Container::Map => self.assign(place, member),
                Container::Set | Container::Multiset => self.insert(member),
                _ => self.push(Side::Back, member),
            }
        }
    }

    pub(super) fn assign(&mut self, key: i64, value: i64) {
        self.update(key, |_| Some(value));
    }

    pub(super) fn insert(&mut self, key: i64) {
        let has_copies = self.container != Container::Set;
        self.update(key, |count| Some(if has_copies { count + 1 } else { 1 }));
    }

    pub(super) fn remove(&mut self, key: i64) {
        let has_copies = self.container != Container::Map;
        self.update(key, |count| (has_copies && count > 1).then(|| count - 1));
    }

    pub(super) fn push(&mut self, side: Side, key: i64) {
        match side {
            Side::Front => self.order.push_front(key),
            Side::Back => self.order.push_back(key),
        }
        if self.is_searched { self.insert(key) } else { self.tally(key, 1) }
    }

    pub(super) fn pop(&mut self, side: Side) {
        let key = match side {
            Side::Front => self.order.pop_front(),
            Side::Back => self.order.pop_back(),
        };
        let Some(key) = key else { return };
        if self.is_searched { self.remove(key) } else { self.tally(key, -1) }
    }

    /// `new` gets the key's count, which is 0 if it has none.
    #[inline(always)]
    fn update(&mut self, key: i64, new: impl FnOnce(i64) -> Option<i64>) {
        let entry = self.counts.entry(key);
        let old = if let Entry::Occupied(old) = &entry { Some(*old.get()) } else { None };
        let new = new(old.unwrap_or(0));
        match (entry, new) {
            (entry, Some(new)) => *entry.or_default() = new,
            (Entry::Occupied(entry), None) => _ = entry.remove(),
            (Entry::Vacant(_), None) => {}
        }
        if let Some(sorted) = self.sorted.as_mut().filter(|_| old.is_some() != new.is_some()) {
            _ = if old.is_some() { sorted.remove(&key) } else { sorted.insert(key) };
        }
        self.tally(key, i128::from(new.unwrap_or(0)) - i128::from(old.unwrap_or(0)));
    }

    /// A map's `sum` is never read, and may wrap.
    fn tally(&mut self, key: i64, more: i128) {
        self.total += more;
        self.sum = self.sum.wrapping_add(more.wrapping_mul(key.into()));
    }

    /// `None` if there is no answer, or none of 64 bits.
    pub(super) fn answer(
        &mut self,
        question: Question,
        value: impl Fn(Register) -> i64,
    ) -> Option<i64> {
        match question {
            Question::Total => self.total.try_into().ok(),
            Question::Sum => self.sum.try_into().ok(),
            Question::End(Side::Front) => self.order.front().copied(),
            Question::End(Side::Back) => self.order.back().copied(),
            Question::Different => Some(self.counts.len() as i64),
            Question::Contains(key) => Some(self.counts.contains_key(&value(key)).into()),
            Question::Count(key) => Some(self.counts.get(&value(key)).copied().unwrap_or(0)),
            Question::Min => self.sorted().first().copied(),
            Question::Max => self.sorted().last().copied(),
        }
    }

    fn sorted(&mut self) -> &BTreeSet<i64> {
        self.sorted.get_or_insert_with(|| self.counts.keys().copied().collect())
    }
}

/// Numbers things in the order in which they first occur.
pub(super) struct Interner<T>(foldhash::HashMap<T, i64>);

impl<T: std::hash::Hash + Eq> Interner<T> {
    pub(super) fn new() -> Self {
        Self(Default::default())
    }

    pub(super) fn number(&mut self, thing: T) -> i64 {
        let next = self.0.len() as i64;
        *self.0.entry(thing).or_insert(next)
    }
}
