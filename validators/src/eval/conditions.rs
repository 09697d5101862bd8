//! Evaluates conditions, and finds a counterexample to a false one.

use super::data::Datum;
use super::{Evaluated, Place, Scope, Undefined};
use crate::ir::{Branch, Comparison, Expr, Fold, Kind, Node, Scalar, Type};

/// What was found, where no value tells more.
const FALSE: &str = "it false";

/// A counterexample to a condition.
#[derive(Default)]
pub(crate) struct Witness {
    pub(crate) place: Option<Place>,
    /// What was found. It is empty until [`Scope::explain`] where the operands' values say it all.
    pub(crate) found: String,
}

/// `None` where the condition holds.
pub(super) type Refutation = Option<Witness>;

impl Scope<'_> {
    pub fn holds(&self, condition: &Expr) -> Evaluated<bool> {
        let is_integer = |side: &Expr| matches!(side.ty, Type::One(Scalar::Int | Scalar::Word(_)));
        match &condition.node {
            Node::Not(operand) => Ok(!self.holds(operand)?),
            Node::And(pair) => Ok(self.holds(&pair[0])? && self.holds(&pair[1])?),
            Node::Or(pair) => Ok(self.holds(&pair[0])? || self.holds(&pair[1])?),
            Node::Compare(comparison, pair) if pair.iter().all(is_integer) => {
                Ok(comparison.holds(self.int(&pair[0])?.cmp(&self.int(&pair[1])?)))
            }
            // Skips formatting a counterexample that nobody would read.
            Node::Fold { fold, range, body } => self.remembered(condition, || {
                let (range, wanted) = (self.bounds(range)?, *fold == Fold::Any);
                let step = || Ok((self.holds(body)? == wanted).then_some(()));
                Ok(self.each(condition, range, step)?.is_some() == wanted)
            }),
            _ => self.remembered(condition, || Ok(self.refute(condition)?.is_none())),
        }
    }

    /// The steps or items of the arm that a branch takes.
    pub fn taken<'b, T>(&self, branch: &'b Branch<T>) -> Evaluated<&'b [T]> {
        Ok(if self.holds(&branch.condition)? { &branch.then } else { &branch.otherwise })
    }

    /// The part of a false condition that is to blame, and its witness.
    pub(crate) fn explain<'e>(&self, condition: &'e Expr) -> (&'e Expr, Witness) {
        // The steps were paid for when the condition was found false.
        self.steps.set(0);
        if let Node::And(pair) = &condition.node {
            return self.explain(&pair[usize::from(matches!(self.holds(&pair[0]), Ok(true)))]);
        }
        let Witness { place, found } = self.refute(condition).ok().flatten().unwrap_or_default();
        let found = if found.is_empty() { self.operand_values(condition) } else { found };
        (condition, Witness { place: place.or_else(|| self.last_place(condition)), found })
    }

    fn refute(&self, expr: &Expr) -> Evaluated<Refutation> {
        Ok(match &expr.node {
            Node::Compare(comparison, pair) => self.compare(expr, *comparison, pair)?,
            Node::Fold { fold: Fold::All, range, body } => {
                self.each(expr, self.bounds(range)?, || {
                    Ok(self.refute(body)?.map(|inner| self.in_round(body, inner)))
                })?
            }
            Node::Predicate(predicate) => self.predicate(expr, predicate)?,
            _ => (!self.holds(expr)?).then(Witness::default),
        })
    }

    /// Adds the variable of an `all` to the counterexample to its body.
    fn in_round(&self, body: &Expr, Witness { place, found }: Witness) -> Witness {
        let counter = self.counters.borrow().last().copied().unwrap_or(0);
        let found = if found.is_empty() { self.operand_values(body) } else { found };
        let rest = match found.strip_prefix(FALSE) {
            Some(inner_rounds) => inner_rounds.replacen(" for ", " and ", 1),
            None => format!(", with {found}"),
        };
        let place = place.or_else(|| self.last_place(body));
        Witness { place, found: format!("{FALSE} for {counter}{rest}") }
    }

    fn compare(
        &self,
        expr: &Expr,
        comparison: Comparison,
        pair: &[Expr; 2],
    ) -> Evaluated<Refutation> {
        let (left, right) = (self.datum(&pair[0])?, self.datum(&pair[1])?);
        let big = pair.iter().any(|side| side.ty.scalar() == Some(Scalar::Big));
        let holds =
            |left: &Datum<'_>, right: &Datum<'_>| comparison.holds(left.compare(right, big));
        let is_single = |side: &Expr| matches!(side.ty, Type::One(_));
        if pair.iter().all(is_single) {
            return Ok((!holds(&left, &right)).then(Witness::default));
        }
        self.spend_on(expr, &[left.clone(), right.clone()])?;
        let Some((indices, values)) = first_failure(expr, &left, &right, &holds)? else {
            return Ok(None);
        };
        let sides = || pair.iter().zip(&values).filter(|(side, _)| !is_single(side));
        let place = sides()
            .filter_map(|(side, _)| self.place_in(side, &indices))
            .max_by_key(|place| place.field);
        let found: Vec<_> = sides().map(|(side, value)| self.shown(side.ty, value)).collect();
        Ok(Some(Witness { place, found: found.join(" and ") }))
    }

    /// The place of an expression's value, or of what lies at `indices` in it, if the input has it.
    pub(super) fn place_in(&self, expr: &Expr, indices: &[usize]) -> Option<Place> {
        let offset = |index: &Expr| self.count(index).ok()?.checked_sub(1);
        let shifted = |by: &[usize]| -> Vec<_> {
            indices
                .iter()
                .enumerate()
                .map(|(axis, index)| index + by.get(axis).unwrap_or(&0))
                .collect()
        };
        let (field, path) = match &expr.node {
            // A character of a string has no place of its own.
            _ if expr.ty == Type::TEXT && !indices.is_empty() => return self.place_in(expr, &[]),
            Node::Field(field) => (field, indices.to_vec()),
            Node::Current(field) => {
                let current = self.current_indices(*field, expr.ty).into_iter().flatten();
                (field, current.chain(indices.iter().copied()).collect())
            }
            Node::Cell(field, pair) => (field, vec![offset(&pair[0])?, offset(&pair[1])?]),
            Node::Window(field, sides) => {
                (field, shifted(&[offset(&sides[0].low)?, offset(&sides[1].low)?]))
            }
            Node::Element(pair) => {
                return self.place_in(&pair[0], &[&[offset(&pair[1])?], indices].concat());
            }
            Node::Slice(whole, range) => {
                return self.place_in(whole, &shifted(&[offset(&range.low)?]));
            }
            _ => return None,
        };
        Some(path.into_iter().fold(Place::whole(*field), Place::at))
    }

    /// Of the places that an expression names, the one that is read last.
    fn last_place(&self, expr: &Expr) -> Option<Place> {
        let inner = match &expr.node {
            // Their bodies mean something only while they run.
            Node::Fold { .. } | Node::Total { .. } => return expr.last_field().map(Place::whole),
            _ => expr.operands().into_iter().filter_map(|operand| self.last_place(operand)),
        };
        inner.chain(self.place_in(expr, &[])).max_by_key(|place| (place.field, place.indices))
    }

    fn operand_values(&self, condition: &Expr) -> String {
        let mut values = Vec::new();
        let mut pending = vec![condition];
        while let Some(expr) = pending.pop() {
            match (&expr.node, expr.ty) {
                (Node::Int(_) | Node::Real(_) | Node::Text(_), _)
                | (Node::Fold { .. }, Type::Bool) => {}
                (_, Type::Bool) => pending.extend(expr.operands().into_iter().rev()),
                (_, Type::One(_)) => {
                    let shown = self.datum(expr).map(|value| {
                        format!("{} = {}", self.spec.text(&expr.span), self.shown(expr.ty, &value))
                    });
                    values.extend(shown.ok().filter(|shown| !values.contains(shown)));
                }
                _ => {}
            }
        }
        if values.is_empty() { FALSE.into() } else { values.join(", ") }
    }

    pub(super) fn shown(&self, ty: Type, value: &Datum<'_>) -> String {
        if let (Some(Scalar::Word(field)), Datum::Int(place)) = (ty.scalar(), value)
            && let Kind::Word(choices) = &self.spec.field(field).kind
        {
            return format!("`{}`", choices[*place as usize]);
        }
        value.shown()
    }
}

/// The indices at which a comparison fails, and the two values there.
type Failure<'a> = (Vec<usize>, [Datum<'a>; 2]);

fn first_failure<'a>(
    expr: &Expr,
    left: &Datum<'a>,
    right: &Datum<'a>,
    holds: &impl Fn(&Datum<'a>, &Datum<'a>) -> bool,
) -> Evaluated<Option<Failure<'a>>> {
    if let (Datum::Grid(window), _) | (_, Datum::Grid(window)) = (left, right) {
        return Ok(window.cells().find_map(|(row, column)| {
            let sides = [left, right].map(|side| match side {
                Datum::Grid(_) => Datum::Int(window.number(row, column).into()),
                single => single.clone(),
            });
            (!holds(&sides[0], &sides[1]))
                .then(|| (vec![row - window.rows.start, column - window.columns.start], sides))
        }));
    }
    let length = match (left.is_array(), right.is_array()) {
        (false, false) => {
            return Ok((!holds(left, right)).then(|| (Vec::new(), [left.clone(), right.clone()])));
        }
        (true, true) => same_length(expr, [left, right])?,
        (true, false) => left.length(),
        (false, true) => right.length(),
    };
    for index in 0..length {
        let [left, right] = [left, right]
            .map(|side| if side.is_array() { side.element(index) } else { side.clone() });
        if let Some((deeper, values)) = first_failure(expr, &left, &right, holds)? {
            return Ok(Some(([vec![index], deeper].concat(), values)));
        }
    }
    Ok(None)
}

pub(super) fn same_length<'d, 'a: 'd>(
    expr: &Expr,
    arrays: impl IntoIterator<Item = &'d Datum<'a>>,
) -> Evaluated<usize> {
    let mut lengths = arrays.into_iter().map(Datum::length);
    let first = lengths.next().unwrap_or(0);
    match lengths.find(|&length| length != first) {
        Some(other) => {
            Err(Undefined::new(expr, format!("pairs arrays of {first} and {other} elements")))
        }
        None => Ok(first),
    }
}
