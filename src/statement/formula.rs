//! Writes an expression of the spec as a LaTeX formula.

use caseforge_validators::Spec;
use caseforge_validators::ir::{Arithmetic, Comparison, Expr, Function, Node, Scalar, Type};

use super::{latex, numbers};

/// How tightly a formula holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Loose,
    Sum,
    Product,
    Power,
    Atom,
}

/// `n`, `x_{1}` for `x1`, and a longer name as a word.
pub(super) fn name(name: &str, index: &str) -> String {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    let (stem, digits) = match stem.len() {
        1 if stem != "_" => (stem.into(), &name[1..]),
        _ => (format!("\\mathit{{{}}}", name.replace('_', "\\_")), ""),
    };
    let below = Vec::from_iter([digits, index].into_iter().filter(|part| !part.is_empty()));
    if below.is_empty() { stem } else { format!("{stem}_{{{}}}", below.join(",")) }
}

/// `None` for what has no usual notation. An array stands for each of its elements.
pub(super) fn of(spec: &Spec, expr: &Expr) -> Option<String> {
    Some(written(spec, expr)?.0)
}

/// An array, a grid or a string as a whole.
pub(super) fn whole(spec: &Spec, expr: &Expr) -> Option<String> {
    expr.whole_field().map(|field| name(&spec.field(field).name, ""))
}

pub(super) fn relation(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "<",
        Comparison::AtMost => "\\le",
        Comparison::Equal => "=",
        Comparison::Unequal => "\\ne",
        Comparison::AtLeast => "\\ge",
        Comparison::Greater => ">",
    }
}

fn written(spec: &Spec, expr: &Expr) -> Option<(String, Binding)> {
    let part = |expr: &Expr, least: Binding| {
        let (text, binding) = written(spec, expr)?;
        Some(if binding < least { format!("({text})") } else { text })
    };
    let plain = |expr: &Expr| of(spec, expr);
    let text = match &expr.node {
        Node::Int(_) | Node::Text(_) if spec.text(&expr.span).starts_with('"') => {
            let text = spec.text(&expr.span);
            format!("\\texttt{{{}}}", latex::in_formula(text.trim_matches('"'))?)
        }
        Node::Int(_) if matches!(expr.ty, Type::One(Scalar::Word(_))) => return None,
        Node::Int(value) => return Some(number(&value.to_string())),
        Node::Real(value) => return Some(number(&value.to_string())),
        Node::Field(id) | Node::Current(id) => {
            let field = spec.field(*id);
            let index = match expr.ty {
                Type::Rows(_) | Type::IntGrid | Type::CharGrid => "i,j",
                Type::Array(_) if field.in_lines && matches!(expr.node, Node::Current(_)) => "i,j",
                Type::Array(_) => "i",
                _ if matches!(expr.node, Node::Current(_)) => "i",
                _ => "",
            };
            name(&field.name, index)
        }
        Node::Counter(_) => match spec.text(&expr.span).trim_matches(['(', ')', ' ']) {
            "index" => "i".into(),
            own => name(own, ""),
        },
        Node::Element(pair) => name(&spec.field(pair[0].whole_field()?).name, &plain(&pair[1])?),
        Node::Cell(field, pair) => {
            name(&spec.field(*field).name, &format!("{},{}", plain(&pair[0])?, plain(&pair[1])?))
        }
        Node::Compare(comparison, pair) => {
            let text =
                format!("{} {} {}", plain(&pair[0])?, relation(*comparison), plain(&pair[1])?);
            return Some((text, Binding::Loose));
        }
        Node::Arithmetic(operator, pair) => {
            use Binding::{Atom, Power, Product, Sum};
            let [left, right] = &**pair;
            let infix = |sign: &str, own, least| {
                Some((format!("{} {sign} {}", part(left, own)?, part(right, least)?), own))
            };
            return match operator {
                Arithmetic::Subtract if left.constant() == Some(0) => {
                    Some((format!("-{}", part(right, Product)?), Sum))
                }
                Arithmetic::Add => infix("+", Sum, Product),
                Arithmetic::Subtract => infix("-", Sum, Product),
                Arithmetic::Multiply => infix("\\cdot", Product, Power),
                Arithmetic::Remainder => infix("\\bmod", Product, Power),
                Arithmetic::Divide if expr.ty == Type::One(Scalar::Int) => {
                    Some((format!("\\lfloor {} \\rfloor", infix("/", Product, Power)?.0), Atom))
                }
                Arithmetic::Divide => infix("/", Product, Power),
                Arithmetic::Power => {
                    Some((format!("{}^{{{}}}", part(left, Atom)?, plain(right)?), Power))
                }
                Arithmetic::Xor => {
                    Some((format!("({} \\oplus {})", part(left, Atom)?, part(right, Atom)?), Atom))
                }
                Arithmetic::ShiftLeft if left.constant() == Some(1) => {
                    Some((format!("2^{{{}}}", plain(right)?), Power))
                }
                Arithmetic::And
                | Arithmetic::Or
                | Arithmetic::ShiftLeft
                | Arithmetic::ShiftRight => None,
            };
        }
        Node::Call(function, operands) => match (function, &operands[..]) {
            (Function::Abs, [one]) => format!("\\lvert {} \\rvert", plain(one)?),
            (Function::Len, [one]) if one.ty == Type::One(Scalar::Text) => {
                format!("\\lvert {} \\rvert", plain(one)?)
            }
            (Function::Sum | Function::Min | Function::Max, [one]) => {
                let command = format!("{function:?}").to_lowercase();
                return Some((format!("\\{command} {}", part(one, Binding::Power)?), Binding::Sum));
            }
            (Function::Gcd | Function::Min | Function::Max, [left, right]) => {
                let command = format!("{function:?}").to_lowercase();
                format!("\\{command}({}, {})", plain(left)?, plain(right)?)
            }
            _ => return None,
        },
        Node::Text(_) | Node::State(..) | Node::Slice(..) | Node::Window(..) => return None,
        Node::Not(_) | Node::And(_) | Node::Or(_) => return None,
        Node::Predicate(_) | Node::Fold { .. } | Node::Total { .. } => return None,
    };
    Some((text, Binding::Atom))
}

fn number(value: &str) -> (String, Binding) {
    let text = numbers::in_formula(value);
    let marks =
        [("-", Binding::Sum), ("+", Binding::Sum), (" ", Binding::Product), ("^", Binding::Power)];
    let binding = marks.iter().find(|(mark, _)| text.contains(mark)).map(|it| it.1);
    (text, binding.unwrap_or(Binding::Atom))
}
