//! Expressions, with their names resolved and their types checked.

use super::{Bounds, FieldId, Haystack, Predicate, Query, Span, StateId};
use crate::Decimal;

#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Node {
    /// Also a word, as its place among its field's choices.
    Int(i128),
    Real(Decimal),
    Text(Vec<u8>),
    /// All that a field's slot holds.
    Field(FieldId),
    /// A field's element in the line or the group of elements that is being read.
    Current(FieldId),
    /// `index`, or the variable of a fold: the counter of the loop at this depth, from the outside.
    Counter(usize),
    State(StateId, Query),
    Not(Box<Expr>),
    Arithmetic(Arithmetic, Box<[Expr; 2]>),
    /// With an array, or a grid of integers, on a side, it must hold for every element.
    Compare(Comparison, Box<[Expr; 2]>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    /// An element of an array or a character of a string, and its index from 1.
    Element(Box<[Expr; 2]>),
    /// A part of an array or a string.
    Slice(Box<Expr>, Box<Bounds>),
    /// A cell of a grid: its row and its column.
    Cell(FieldId, Box<[Expr; 2]>),
    /// Some rows and columns of a grid.
    Window(FieldId, Box<[Bounds; 2]>),
    Call(Function, Vec<Expr>),
    Predicate(Box<Predicate>),
    /// `all(i in 1..n: …)` and its like.
    Fold {
        fold: Fold,
        range: Box<Bounds>,
        body: Box<Expr>,
    },
    /// The sum of `body` over the rounds that these `repeat` slots lead to from the current block.
    Total {
        path: Vec<usize>,
        body: Box<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    One(Scalar),
    Array(Scalar),
    /// An array in `lines`, seen from outside: an array of arrays.
    Rows(Scalar),
    IntGrid,
    CharGrid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int,
    Real,
    Big,
    Text,
    /// One of this field's choices.
    Word(FieldId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    /// These three take a negative number in two's complement.
    And,
    Or,
    Xor,
    ShiftLeft,
    /// Rounds down.
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    All,
    Any,
    Sum,
    Count,
}

/// A function whose value is a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    Gcd,
    /// Of two integers, or of one array or grid.
    Min,
    Max,
    Sum,
    /// Elements, characters, or the digits of a big integer.
    Len,
    /// The ones among the binary digits.
    Popcount,
    /// The integer that a string of digits spells, with any leading zeros and a minus sign.
    Number,
    /// `(array, value)`, `(grid, value)`, or `(string or grid, characters)`.
    Count,
    /// How many different values an array, rows, a grid of integers or a string has.
    Different,
}

impl Expr {
    pub fn constant(&self) -> Option<i128> {
        match self.node {
            Node::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a constant integer or real.
    pub fn constant_real(&self) -> Option<Decimal> {
        match self.node {
            Node::Real(real) => Some(real),
            _ => self.constant().map(Decimal::from),
        }
    }

    pub fn operands(&self) -> Vec<&Expr> {
        match &self.node {
            Node::Int(_) | Node::Real(_) | Node::Text(_) => Vec::new(),
            Node::Field(_) | Node::Current(_) | Node::Counter(_) => Vec::new(),
            Node::Not(operand) | Node::Total { body: operand, .. } => vec![operand],
            Node::Arithmetic(_, pair) | Node::Compare(_, pair) | Node::Cell(_, pair) => {
                pair.iter().collect()
            }
            Node::And(pair) | Node::Or(pair) | Node::Element(pair) => pair.iter().collect(),
            Node::Slice(operand, range) | Node::Fold { body: operand, range, .. } => {
                vec![operand, &range.low, &range.high]
            }
            Node::Window(_, sides) => {
                sides.iter().flat_map(|side| [&side.low, &side.high]).collect()
            }
            Node::Call(_, all) | Node::State(_, Query::Count(all)) => all.iter().collect(),
            Node::State(..) => Vec::new(),
            Node::Predicate(predicate) => predicate.operands(),
        }
    }

    /// This and every expression inside it, outer ones first.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.operands().into_iter().rev());
            Some(next)
        })
    }

    /// The field that this node itself names.
    pub fn field(&self) -> Option<FieldId> {
        match self.node {
            Node::Field(field)
            | Node::Current(field)
            | Node::Cell(field, _)
            | Node::Window(field, _) => Some(field),
            _ => None,
        }
    }

    /// The state that this node itself names.
    pub fn state(&self) -> Option<StateId> {
        match (&self.node, self.predicate()) {
            (Node::State(state, _), _)
            | (_, Some(Predicate::Contains { haystack: Haystack::State(state), .. })) => {
                Some(*state)
            }
            _ => None,
        }
    }

    pub fn has_state(&self) -> bool {
        self.descendants().any(|part| part.state().is_some())
    }

    /// The field that this is the whole of.
    pub fn whole_field(&self) -> Option<FieldId> {
        self.field().filter(|_| matches!(self.node, Node::Field(_) | Node::Current(_)))
    }

    pub fn predicate(&self) -> Option<&Predicate> {
        if let Node::Predicate(predicate) = &self.node { Some(predicate) } else { None }
    }

    /// The operands of a condition's `&&`, and the links of its chains of comparisons.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        let Node::And(pair) = &self.node else { return vec![self] };
        pair.iter().flat_map(Self::conjuncts).collect()
    }

    /// Each mention of a field in this, outer ones first.
    pub fn fields(&self) -> impl Iterator<Item = FieldId> {
        self.descendants().filter_map(Expr::field)
    }

    /// Whether `index`, or the variable of a fold, occurs in this.
    pub fn has_counter(&self) -> bool {
        self.descendants().any(|part| matches!(part.node, Node::Counter(_)))
    }

    /// Of the fields that this mentions, the one that is read last.
    pub fn last_field(&self) -> Option<FieldId> {
        self.fields().max()
    }
}

impl Type {
    pub const INT: Self = Self::One(Scalar::Int);
    pub const REAL: Self = Self::One(Scalar::Real);
    pub const TEXT: Self = Self::One(Scalar::Text);

    /// What the values are that a comparison takes from it.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::One(scalar) | Self::Array(scalar) | Self::Rows(scalar) => Some(scalar),
            Self::IntGrid => Some(Scalar::Int),
            Self::Bool | Self::CharGrid => None,
        }
    }

    pub(crate) fn name(self) -> String {
        let (one, many) = match self {
            Self::Bool => return "a condition".into(),
            Self::IntGrid => return "a grid of integers".into(),
            Self::CharGrid => return "a grid of characters".into(),
            Self::One(scalar) | Self::Array(scalar) | Self::Rows(scalar) => match scalar {
                Scalar::Int => ("an integer", "integers"),
                Scalar::Real => ("a real", "reals"),
                Scalar::Big => ("a big integer", "big integers"),
                Scalar::Text => ("a string", "strings"),
                Scalar::Word(_) => ("a word", "words"),
            },
        };
        match self {
            Self::Array(_) => format!("an array of {many}"),
            Self::Rows(_) => format!("rows of {many}"),
            _ => one.into(),
        }
    }
}

pub(crate) const OVERFLOW: &str = "overflows 128 bits";

impl Arithmetic {
    /// The exact result, or why there is none. Division rounds toward zero, as in C.
    pub fn apply(self, left: i128, right: i128) -> Result<i128, &'static str> {
        let result = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err("divides by zero"),
            Self::Power if right < 0 => return Err("has a negative exponent"),
            Self::ShiftLeft | Self::ShiftRight if right < 0 => {
                return Err("shifts by a negative number");
            }
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
            Self::Xor => Some(left ^ right),
            Self::ShiftLeft => {
                let by = right.min(127);
                Some(left << by)
                    .filter(|shifted| shifted >> by == left && (left == 0 || by == right))
            }
            Self::ShiftRight => Some(left >> right.min(127)),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::Remainder => left.checked_rem(right),
            Self::Power => u32::try_from(right).ok().and_then(|power| left.checked_pow(power)),
        };
        result.ok_or(OVERFLOW)
    }

    /// The same for `+`, `-`, `*` and `^` of decimals. An exponent is an integer.
    pub(crate) fn apply_exactly(
        self,
        left: Decimal,
        right: Decimal,
    ) -> Result<Decimal, &'static str> {
        let result = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => {
                right.checked_mul((-1).into()).and_then(|right| left.checked_add(right))
            }
            Self::Power => {
                let units = self.apply(left.units(), right.units())?;
                let places = u32::try_from(right.units())
                    .ok()
                    .and_then(|power| left.places().checked_mul(power));
                places.and_then(|places| Decimal::new(units, places))
            }
            _ => left.checked_mul(right),
        };
        result.ok_or(OVERFLOW)
    }
}

impl Comparison {
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}
