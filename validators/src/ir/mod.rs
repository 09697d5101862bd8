//! A compiled spec, for the parts of caseforge that walk one.
//!
//! This is no public interface: it changes with the language, and the crates of one release
//! require each other's exact version.

#![allow(missing_docs, reason = "internal; what is not plain from its name is documented")]

mod expr;
mod pattern;
mod predicate;
mod state;
mod structures;
mod visitor;

use std::ops::Range;

pub use crate::eval::{Key, MAX_STEPS, Scope, Undefined};
pub use crate::predicates::graphs::properties::{
    Construction, Cycles, GraphProperty, GraphRules, REACHES_ALL,
};
pub use crate::predicates::{geometry::gcd, numbers::is_prime};
pub(crate) use expr::OVERFLOW;
pub use expr::{Arithmetic, Comparison, Expr, Fold, Function, Node, Scalar, Type};
pub use pattern::{Alphabet, Automaton, Notation, Pattern};
pub use predicate::{EdgeList, GridPaths, PointProperty, Predicate, Separation};
pub use state::{Action, Container, Effect, Haystack, Query, Side, State, StateId};
pub use structures::{Structure, structures};
pub use visitor::{Visitor, requirements};

/// Bytes of the spec's text.
pub type Span = Range<usize>;

/// The top level of a spec, or the body of a `repeat`. It yields one [`crate::Record`].
#[derive(Clone, Debug)]
pub struct Block {
    pub steps: Vec<Step>,
    /// The length of its record.
    pub slots: usize,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// With no items, an empty line.
    Line(Vec<Item>),
    /// Each field of the items collects one element per line that has it.
    Lines {
        count: Count,
        items: Vec<Item>,
    },
    Grid {
        field: FieldId,
        rows: Expr,
        columns: Expr,
    },
    Repeat {
        slot: usize,
        count: Count,
        body: Block,
    },
    If(Branch<Step>),
    Require(Requirement),
    Do(Action),
}

/// A part of a line. An empty array or string takes no separator either.
#[derive(Clone, Debug)]
pub enum Item {
    Literal(String),
    Field(FieldId),
    /// `a[n]: …`, or the interleaved `(x: …, y: …)[n]`.
    Arrays {
        count: Count,
        fields: Vec<FieldId>,
    },
    If(Branch<Item>),
    Require(Requirement),
    Do(Action),
}

/// The fields of the arm not taken stay [`crate::Value::Absent`] or, in `lines`, get no element.
#[derive(Clone, Debug)]
pub struct Branch<T> {
    pub condition: Expr,
    pub then: Vec<T>,
    pub otherwise: Vec<T>,
}

/// How many rounds, lines or elements there are. Each such loop has a [`Node::Counter`].
#[derive(Clone, Debug)]
pub enum Count {
    Exactly(Expr),
    /// `k: 1..9 until …`. The integer field holds the count, which the input does not spell.
    Until {
        field: FieldId,
        end: End,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    File,
    Line,
    /// A whole line after rounds or lines; tokens after an array.
    Sentinel(String),
}

/// A field's place in [`crate::Spec::fields`]. Later fields have greater ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub usize);

/// Two fields share a name only if neither is in the other's scope.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    /// The slot of each `repeat` around it, outermost first.
    pub path: Vec<usize>,
    /// Its place in its block's record.
    pub slot: usize,
    pub kind: Kind,
    pub layout: Layout,
    /// Whether it lies in `lines`, so that its slot holds one value per line.
    pub in_lines: bool,
    /// Whether its bounds mention `index`, a state, or a field of the same line or element.
    pub varies: bool,
    /// `None` for a plain token between spaces.
    pub spelling: Option<Box<Spelling>>,
}

/// How a value stands in its line, as each number of `09:30` does. It ends where its kind does:
/// after the digits of a number, the longest word, or the longest string that may be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    /// Whether no space comes before it.
    pub is_attached: bool,
    /// Of an array's first field: what stands between its rounds instead of a space.
    pub separator: Option<String>,
    pub before: String,
    pub after: String,
    /// Of an integer: exactly so many, with leading zeros and no sign.
    pub digits: Option<usize>,
}

/// How much of the input a field takes each time that it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Single,
    Array,
    Grid,
    /// Nothing: it is the count of a [`Count::Until`].
    Counted,
}

/// What each token or cell of a field is.
#[derive(Clone, Debug)]
pub enum Kind {
    /// Held as `Int`.
    Int(Bounds),
    /// One of several words, or `char` on a line. Held as the `Int` of its place, from 0.
    Word(Vec<String>),
    /// Held as `Real`.
    Real { range: Bounds, decimals: Bounds },
    /// Held as `Text`, as are its bounds.
    Big { low: Vec<u8>, high: Vec<u8>, span: Span },
    /// Held as `Text`, in UTF-8. If the pattern has a space, it takes the rest of its line. With a
    /// `number`, it may be an integer in that range instead.
    Text { pattern: Pattern, length: Option<Bounds>, number: Option<Bounds> },
    /// The cell of a grid of characters.
    Char(Box<Alphabet>),
}

/// A range that includes both ends.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub low: Expr,
    pub high: Expr,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub condition: Expr,
    pub message: Option<String>,
}

impl Field {
    /// Its range, if many of its values can be read at once.
    pub(crate) fn bulk_bounds(&self) -> Option<&Bounds> {
        match &self.kind {
            Kind::Int(bounds) if !self.varies && self.spelling.is_none() => Some(bounds),
            _ => None,
        }
    }
}

impl Bounds {
    pub fn span(&self) -> Span {
        self.low.span.start..self.high.span.end
    }

    /// Whether the least size in it is 0 for every input.
    pub(crate) fn starts_at_zero(&self) -> bool {
        self.low.constant().is_some_and(|low| low <= 0)
    }

    /// Whether the range is `0..1` for every input, so that a grid of it is held as bits.
    pub fn is_binary(&self) -> bool {
        self.low.constant() == Some(0) && self.high.constant() == Some(1)
    }
}

impl Kind {
    /// Whether its values are held as `Int`.
    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Word(_))
    }

    /// An array of this kind with no elements.
    pub fn empty_array(&self) -> crate::Value {
        match self {
            Self::Int(_) | Self::Word(_) => crate::Value::Ints(Vec::new()),
            _ => crate::Value::List(Vec::new()),
        }
    }

    /// Whether it is a string that the spec allows to be empty, whatever the other fields are.
    pub(crate) fn may_be_empty(&self) -> bool {
        let Self::Text { pattern, length, .. } = self else { return false };
        length.as_ref().is_none_or(Bounds::starts_at_zero) && pattern.mismatch(b"").is_none()
    }

    pub fn bounds(&self) -> Vec<&Bounds> {
        match self {
            Self::Int(range) => vec![range],
            Self::Real { range, decimals } => vec![range, decimals],
            Self::Text { length, number, .. } => length.iter().chain(number).collect(),
            Self::Word(_) | Self::Big { .. } | Self::Char(_) => Vec::new(),
        }
    }
}

impl Step {
    /// Whether it can take anything from the input.
    pub fn reads(&self) -> bool {
        match self {
            Self::Line(_) | Self::Lines { .. } | Self::Grid { .. } | Self::Repeat { .. } => true,
            Self::If(branch) => branch.then.iter().chain(&branch.otherwise).any(Self::reads),
            Self::Require(_) | Self::Do(_) => false,
        }
    }
}

impl Item {
    /// Whether it can take anything from the input.
    pub fn reads(&self) -> bool {
        match self {
            Self::Literal(_) | Self::Field(_) | Self::Arrays { .. } => true,
            Self::If(branch) => branch.then.iter().chain(&branch.otherwise).any(Self::reads),
            Self::Require(_) | Self::Do(_) => false,
        }
    }

    /// Every field that `items` declare, in both arms of each branch.
    pub fn fields(items: &[Self]) -> Vec<FieldId> {
        let of = |item: &Self| match item {
            Self::Literal(_) | Self::Require(_) | Self::Do(_) => Vec::new(),
            Self::Field(field) => vec![*field],
            Self::Arrays { count: Count::Until { field, .. }, fields } => {
                [&[*field], &fields[..]].concat()
            }
            Self::Arrays { fields, .. } => fields.clone(),
            Self::If(branch) => {
                [Self::fields(&branch.then), Self::fields(&branch.otherwise)].concat()
            }
        };
        items.iter().flat_map(of).collect()
    }
}
