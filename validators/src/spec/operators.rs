//! Checks the types of operands, and folds constants.

use super::SpecError;
use super::lexer::Token;
use super::parser::{Parsed, Parser};
use crate::Decimal;
use crate::ir::{Arithmetic, Comparison, Expr, Kind, Node, Scalar, Span, Type};

pub(super) fn demand(expr: Expr, ty: Type) -> Parsed<Expr> {
    if expr.ty == ty { Ok(expr) } else { Err(mistyped(&expr, &ty.name())) }
}

pub(super) fn mistyped(expr: &Expr, expected: &str) -> SpecError {
    let error =
        SpecError::new(expr.span.clone(), format!("expected {expected}, found {}", expr.ty.name()));
    match expr.ty {
        Type::Array(_) => error.help("take elements, as in `all(i in 1..n: a[i] % 2 == 0)`"),
        _ => error,
    }
}

pub(super) fn number_operand(expr: Expr) -> Parsed<Expr> {
    if expr.ty == Type::REAL { Ok(expr) } else { demand(expr, Type::INT) }
}

pub(super) fn integer(value: i128, span: Span) -> Expr {
    Expr { node: Node::Int(value), ty: Type::INT, span }
}

pub(super) fn logical(node: fn(Box<[Expr; 2]>) -> Node, left: Expr, right: Expr) -> Parsed<Expr> {
    let span = left.span.start..right.span.end;
    let pair = Box::new([demand(left, Type::Bool)?, demand(right, Type::Bool)?]);
    Ok(Expr { node: node(pair), ty: Type::Bool, span })
}

pub(super) fn arithmetic(operation: Arithmetic, left: Expr, right: Expr) -> Parsed<Expr> {
    let span = left.span.start..right.span.end;
    let (left, right) = match operation {
        Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply | Arithmetic::Divide => {
            (number_operand(left)?, number_operand(right)?)
        }
        Arithmetic::Power => (number_operand(left)?, demand(right, Type::INT)?),
        Arithmetic::And | Arithmetic::Or if left.ty == Type::Bool => {
            return Err(
                mistyped(&left, "an integer").help("conditions are joined by `&&` and `||`")
            );
        }
        _ => (demand(left, Type::INT)?, demand(right, Type::INT)?),
    };
    let ty = if left.ty == right.ty { left.ty } else { Type::REAL };
    let node = if let (Some(left), Some(right)) = (left.constant(), right.constant()) {
        operation.apply(left, right).map(Node::Int)
    } else if let (Some(left), Some(right)) = (left.constant_real(), right.constant_real())
        && operation != Arithmetic::Divide
    {
        operation.apply_exactly(left, right).map(Node::Real)
    } else {
        Ok(Node::Arithmetic(operation, Box::new([left, right])))
    };
    match node {
        Ok(node) => Ok(Expr { node, ty, span }),
        Err(reason) => Err(SpecError::new(span, format!("this {reason}"))),
    }
}

impl Parser<'_> {
    pub(super) fn compare(&self, comparison: Comparison, left: Expr, right: Expr) -> Parsed<Expr> {
        let span = left.span.start..right.span.end;
        let (left_type, right_type) = (left.ty, right.ty);
        let (left, right) = (self.as_word(left, right_type)?, self.as_word(right, left_type)?);
        let comparable = match (left.ty.scalar(), right.ty.scalar()) {
            (Some(left @ Scalar::Word(_)), Some(right)) => {
                self.are_alike(left, right)
                    && matches!(comparison, Comparison::Equal | Comparison::Unequal)
            }
            (Some(Scalar::Int), Some(Scalar::Real | Scalar::Big)) => true,
            (Some(Scalar::Real | Scalar::Big), Some(Scalar::Int)) => true,
            (left, right) => left.is_some() && left == right,
        };
        let grid_and_many = |grid: Type, other: Type| grid == Type::IntGrid && other != Type::INT;
        if !comparable || grid_and_many(left.ty, right.ty) || grid_and_many(right.ty, left.ty) {
            let (first, second) = (left.ty.name(), right.ty.name());
            let message = format!("expected comparable operands, found {first} and {second}");
            let error = SpecError::new(span, message);
            return Err(match (left.ty.scalar(), right.ty.scalar()) {
                (Some(Scalar::Word(_)), Some(Scalar::Word(_))) => {
                    error.help("words take only `==` and `!=`, and must have the same choices")
                }
                _ => error,
            });
        }
        Ok(Expr { node: Node::Compare(comparison, Box::new([left, right])), ty: Type::Bool, span })
    }

    /// Words are alike only if they have the same choices.
    pub(super) fn are_alike(&self, left: Scalar, right: Scalar) -> bool {
        let (Scalar::Word(left), Scalar::Word(right)) = (left, right) else { return left == right };
        matches!(
            (&self.fields[left.0].kind, &self.fields[right.0].kind),
            (Kind::Word(left), Kind::Word(right)) if left == right
        )
    }

    /// Turns a string that is compared with a word field into its index among the choices.
    pub(super) fn as_word(&self, expr: Expr, other: Type) -> Parsed<Expr> {
        let (Node::Text(text), Some(word @ Scalar::Word(field))) = (&expr.node, other.scalar())
        else {
            return Ok(expr);
        };
        let Kind::Word(choices) = &self.fields[field.0].kind else { return Ok(expr) };
        match choices.iter().position(|choice| choice.as_bytes() == text) {
            Some(place) => Ok(Expr { node: Node::Int(place as i128), ty: Type::One(word), ..expr }),
            None => {
                let (choices, found) = (choices.join(", "), crate::text::quoted(text));
                let message = format!("expected one of {choices}, found {found}");
                Err(SpecError::new(expr.span, message))
            }
        }
    }
}

/// `1_000`, `1e9` and `2.5e5` are integers; `0.5`, `1.0` and `1e-6` are reals.
pub(super) fn number(token: Token<'_>) -> Parsed<(Node, Type)> {
    let exact = || {
        let text = token.text.replace('_', "");
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let zeros = exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
        let units: i128 = format!("{whole}{fraction}").parse().ok()?;
        Some(match u32::try_from(zeros) {
            Ok(zeros) => (Node::Int(units.checked_mul(10i128.checked_pow(zeros)?)?), Type::INT),
            Err(_) => (Node::Real(Decimal::new(units, zeros.unsigned_abs())?), Type::REAL),
        })
    };
    exact().ok_or_else(|| {
        let message = format!("expected a number of at most 38 digits, found {}", token.describe());
        SpecError::new(token.span(), message)
            .help("write it like `1000`, `1_000`, `1e3`, `10^3` or `0.5`")
    })
}
