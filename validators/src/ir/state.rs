//! State that changes from line to line: what a `state` declares, a `do` changes and a call asks.

use super::{Bounds, Expr, Scalar, Span};

/// A state's place in [`crate::Spec::states`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub usize);

#[derive(Clone, Debug)]
pub struct State {
    pub name: String,
    pub container: Container,
    /// The parts of each member or key, as its first use gives them. Empty if it has no such use.
    pub key: Vec<Scalar>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Counter,
    Set,
    Multiset,
    Stack,
    Queue,
    Deque,
    /// From keys to integers, which are 0 until they are assigned.
    Map,
}

/// A `state` or a `do`.
#[derive(Clone, Debug)]
pub struct Action {
    pub state: StateId,
    pub effect: Effect,
    /// From the keyword on.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Effect {
    /// Starts anew with the tuples of these arrays, or with nothing. A map gets `i → a[i]`.
    Fill(Vec<Expr>),
    /// Starts anew with each integer of a range.
    FillRange(Bounds),
    /// Of a map or, without a key, of a counter.
    Assign {
        key: Vec<Expr>,
        value: Expr,
    },
    Insert(Vec<Expr>),
    /// One copy, if there is one.
    Remove(Vec<Expr>),
    Push(Side, Vec<Expr>),
    /// Nothing happens to an empty one.
    Pop(Side),
}

/// A stack's top is its back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
}

#[derive(Clone, Debug)]
pub enum Query {
    /// A counter's value, or how many members there are.
    Size,
    Different,
    Sum,
    Min,
    Max,
    End(Side),
    /// How many copies of a member there are, or a map's value.
    Count(Vec<Expr>),
}

/// Where `contains` looks.
#[derive(Clone, Debug)]
pub enum Haystack {
    State(StateId),
    /// Among the tuples of arrays of one length.
    Arrays(Vec<Expr>),
    /// For a substring.
    Text(Expr),
}

impl Action {
    pub fn operands(&self) -> Vec<&Expr> {
        match &self.effect {
            Effect::Fill(all) | Effect::Insert(all) | Effect::Remove(all) => all.iter().collect(),
            Effect::Push(_, key) => key.iter().collect(),
            Effect::FillRange(range) => vec![&range.low, &range.high],
            Effect::Assign { key, value } => key.iter().chain([value]).collect(),
            Effect::Pop(_) => Vec::new(),
        }
    }
}
