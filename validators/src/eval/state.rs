//! Holds the states of a spec, changes them, and takes changes back for the generator.

use std::cell::OnceCell;
use std::collections::{BTreeSet, VecDeque};
use std::mem;

use indexmap::IndexMap;

use super::conditions::same_length;
use super::data::Datum;
use super::{Evaluated, Scope, Undefined};
use crate::ir::{Action, Container, Effect, Expr, Query, Side, State, StateId};

/// A range fills a state with values that the input does not hold, so each costs this many steps.
pub(crate) const STEPS_PER_MEMBER: u64 = 40;

/// A member of a state. A word is the `Int` of its place.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Int(i128),
    Text(Box<[u8]>),
    Tuple(Box<[Key]>),
}

#[derive(Default)]
struct Store {
    /// How many copies of each member there are, or a map's values. The order follows from the
    /// changes alone, so a pick by place is reproducible.
    counts: IndexMap<Key, i128, foldhash::fast::RandomState>,
    /// Of a stack, a queue or a deque.
    order: VecDeque<Key>,
    /// Kept from the first `min` or `max` on.
    sorted: OnceCell<BTreeSet<Key>>,
    /// The sum of the counts. A counter is this alone.
    total: i128,
    /// The sum of the integers among the members.
    sum: i128,
    changed: u64,
}

/// One change of a store. Making it gives the one that takes it back.
enum Change {
    Store(Box<Store>),
    Total(i128),
    Count(Key, Option<i128>),
    Push(Side, Key),
    Pop(Side),
}

#[derive(Default)]
pub(super) struct States {
    stores: Vec<Store>,
    /// `None` until the first [`Scope::mark`].
    journal: Option<Vec<(StateId, Change)>>,
}

impl Key {
    pub(super) fn of<'a>(mut parts: impl ExactSizeIterator<Item = Datum<'a>>) -> Self {
        let one = |part: Datum<'_>| match part {
            Datum::Text(text) => Self::Text(text.into()),
            number => Self::Int(number.int()),
        };
        match parts.len() {
            1 => parts.next().map_or(Self::Int(0), one),
            _ => Self::Tuple(parts.map(one).collect()),
        }
    }

    /// Those of a tuple, or else itself.
    pub fn parts(&self) -> &[Self] {
        if let Self::Tuple(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    fn datum(&self) -> Datum<'_> {
        match self {
            Self::Int(value) => Datum::Int(*value),
            Self::Text(text) => Datum::Text(text),
            Self::Tuple(_) => unreachable!("the parser checked the type"),
        }
    }
}

impl Store {
    /// Gives the count that the key had. A map's `sum` is never read, and may wrap.
    fn set(&mut self, key: &Key, count: Option<i128>) -> Option<i128> {
        let old = match (self.counts.get_mut(key), count) {
            (Some(old), Some(new)) => Some(mem::replace(old, new)),
            (Some(_), None) => self.counts.swap_remove(key),
            (None, Some(new)) => self.counts.insert(key.clone(), new),
            (None, None) => None,
        };
        if let Some(sorted) = self.sorted.get_mut().filter(|_| old.is_some() != count.is_some()) {
            _ = if old.is_some() { sorted.remove(key) } else { sorted.insert(key.clone()) };
        }
        let more = count.unwrap_or(0) - old.unwrap_or(0);
        self.total += more;
        if let Key::Int(value) = key {
            self.sum = self.sum.wrapping_add(value.wrapping_mul(more));
        }
        old
    }

    fn count(&self, key: &Key) -> i128 {
        self.counts.get(key).copied().unwrap_or(0)
    }

    fn change(&mut self, change: Change) -> Option<Change> {
        Some(match change {
            Change::Store(mut other) => {
                mem::swap(self, &mut other);
                Change::Store(other)
            }
            Change::Total(total) => Change::Total(mem::replace(&mut self.total, total)),
            Change::Count(key, count) => {
                let old = self.set(&key, count);
                Change::Count(key, old)
            }
            Change::Push(side, key) => {
                self.set(&key, Some(self.count(&key) + 1));
                match side {
                    Side::Front => self.order.push_front(key),
                    Side::Back => self.order.push_back(key),
                }
                Change::Pop(side)
            }
            Change::Pop(side) => {
                let key = match side {
                    Side::Front => self.order.pop_front(),
                    Side::Back => self.order.pop_back(),
                }?;
                self.set(&key, Some(self.count(&key) - 1).filter(|&left| left > 0));
                Change::Push(side, key)
            }
        })
    }

    /// The change that adds a member.
    fn adding(&self, container: Container, key: Key) -> Change {
        match container {
            Container::Stack | Container::Queue | Container::Deque => Change::Push(Side::Back, key),
            Container::Multiset => Change::Count(key.clone(), Some(self.count(&key) + 1)),
            Container::Set | Container::Map | Container::Counter => Change::Count(key, Some(1)),
        }
    }

    fn filled(container: Container, members: impl Iterator<Item = Key>) -> Change {
        let mut store = Self::default();
        for (member, place) in members.zip(1..) {
            store.change(match (container, member) {
                (Container::Map, Key::Int(value)) => Change::Count(Key::Int(place), Some(value)),
                (_, member) => store.adding(container, member),
            });
        }
        Change::Store(store.into())
    }
}

impl States {
    pub(super) fn new(states: &[State]) -> Self {
        Self { stores: states.iter().map(|_| Store::default()).collect(), journal: None }
    }

    pub(super) fn changed(&self, state: StateId) -> u64 {
        self.stores[state.0].changed
    }
}

impl Scope<'_> {
    /// Carries out a `state` or a `do`.
    pub fn apply(&mut self, action: &Action) -> Evaluated<()> {
        let (container, store) =
            (self.spec.states()[action.state.0].container, self.store(action.state));
        let change = match &action.effect {
            Effect::Fill(arrays) if arrays.is_empty() => {
                Store::filled(container, std::iter::empty())
            }
            Effect::Fill(arrays) => {
                let data = self.arguments(arrays)?;
                let length = same_length(&arrays[0], &data)?;
                self.spend(&arrays[0], length as u64)?;
                let key = |at| Key::of(data.iter().map(|array| array.element(at)));
                Store::filled(container, (0..length).map(key))
            }
            Effect::FillRange(range) => {
                let (low, high) = self.bounds(range)?;
                if low <= high {
                    narrow(&range.low, low).and(narrow(&range.high, high))?;
                }
                self.spend(
                    &range.high,
                    super::values::width(low, high).saturating_mul(STEPS_PER_MEMBER),
                )?;
                Store::filled(container, (low..=high).map(Key::Int))
            }
            Effect::Assign { key, value } if key.is_empty() => Change::Total(self.int(value)?),
            Effect::Assign { key, value } => {
                Change::Count(self.key(key)?, Some(narrow(value, self.int(value)?)?))
            }
            Effect::Insert(key) => store.adding(container, self.member_key(key)?),
            Effect::Remove(key) => {
                let key = self.key(key)?;
                let left = if container == Container::Multiset { store.count(&key) - 1 } else { 0 };
                Change::Count(key, Some(left).filter(|&left| left > 0))
            }
            Effect::Push(side, key) => Change::Push(*side, self.member_key(key)?),
            Effect::Pop(side) => Change::Pop(*side),
        };
        let undo = self.change(action.state, change);
        if let Some((journal, undo)) = self.states.journal.as_mut().zip(undo) {
            journal.push((action.state, undo));
        }
        Ok(())
    }

    fn change(&mut self, state: StateId, change: Change) -> Option<Change> {
        let undo = self.states.stores[state.0].change(change);
        self.states.stores[state.0].changed = self.tick();
        undo
    }

    /// A point to which [`Scope::roll_back`] can take the states.
    pub fn mark(&mut self) -> usize {
        self.states.journal.get_or_insert_default().len()
    }

    pub fn roll_back(&mut self, mark: usize) {
        while let Some((state, undo)) =
            self.states.journal.as_mut().filter(|it| it.len() > mark).and_then(Vec::pop)
        {
            self.change(state, undo);
        }
    }

    /// The different members of a state, by a place that stays while the state does.
    pub fn members(&self, state: StateId) -> (usize, impl Fn(usize) -> Key) {
        let counts = &self.store(state).counts;
        (counts.len(), |place| counts.get_index(place).map_or(Key::Int(0), |it| it.0.clone()))
    }

    /// How many copies a state has of a member, or a map's value. `None` for a key that it lacks.
    pub fn count_of(&self, state: StateId, key: &Key) -> Option<i128> {
        self.store(state).counts.get(key).copied()
    }

    fn store(&self, state: StateId) -> &Store {
        &self.states.stores[state.0]
    }

    /// The value of an integer, a word or a string, or of several.
    pub fn key(&self, parts: &[Expr]) -> Evaluated<Key> {
        match parts {
            [one] => Ok(Key::of([self.datum(one)?].into_iter())),
            _ => Ok(Key::of(self.arguments(parts)?.into_iter())),
        }
    }

    fn member_key(&self, parts: &[Expr]) -> Evaluated<Key> {
        match self.key(parts)? {
            Key::Int(value) => narrow(&parts[0], value).map(Key::Int),
            key => Ok(key),
        }
    }

    pub(super) fn query(&self, expr: &Expr, state: StateId, query: &Query) -> Evaluated<Datum<'_>> {
        let (store, is_map) =
            (self.store(state), self.spec.states()[state.0].container == Container::Map);
        let sorted = || store.sorted.get_or_init(|| store.counts.keys().cloned().collect());
        let member = match query {
            Query::Size if !is_map => return Ok(Datum::Int(store.total)),
            Query::Size | Query::Different => return Ok(Datum::Int(store.counts.len() as i128)),
            Query::Sum => return Ok(Datum::Int(if is_map { store.total } else { store.sum })),
            Query::Count(key) => return Ok(Datum::Int(store.count(&self.key(key)?))),
            Query::Min => sorted().first(),
            Query::Max => sorted().last(),
            Query::End(Side::Front) => store.order.front(),
            Query::End(Side::Back) => store.order.back(),
        };
        member.map(Key::datum).ok_or_else(|| Undefined::new(expr, "is taken of an empty state"))
    }
}

/// The value of `expr`, if it has 64 bits. No sum of such can overflow.
fn narrow(expr: &Expr, value: i128) -> Evaluated<i128> {
    let narrow = i64::try_from(value).map(i128::from);
    narrow.map_err(|_| Undefined::limit(expr, "overflows the 64 bits of a state"))
}
