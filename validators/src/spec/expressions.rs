//! Parses expressions.

use super::lexer::Class;
use super::limits;
use super::operators::{arithmetic, demand, integer, logical, mistyped, number};
use super::parser::{Parsed, Parser};
use crate::ir::{Arithmetic, Bounds, Comparison, Expr, Node, Span, Type};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    (">=", Comparison::AtLeast),
    (">", Comparison::Greater),
];
/// From the loosest to the tightest. As in Rust and Python, all bind tighter than comparisons.
const LEVELS: [&[(&str, Arithmetic)]; 6] = [
    &[("|", Arithmetic::Or)],
    &[("xor", Arithmetic::Xor)],
    &[("&", Arithmetic::And)],
    &[("<<", Arithmetic::ShiftLeft), (">>", Arithmetic::ShiftRight)],
    &[("+", Arithmetic::Add), ("-", Arithmetic::Subtract)],
    &[("*", Arithmetic::Multiply), ("/", Arithmetic::Divide), ("%", Arithmetic::Remainder)],
];

impl Parser<'_> {
    pub(super) fn typed(&mut self, ty: Type) -> Parsed<Expr> {
        let expr = self.expression()?;
        if self.peek().text == "=" {
            return Err(self.unexpected("an operator").help("compare with `==`"));
        }
        demand(expr, ty)
    }

    /// `low..high`, with each end passed through `check`.
    pub(super) fn range(&mut self, check: impl Fn(Expr) -> Parsed<Expr>) -> Parsed<Bounds> {
        let low = check(self.expression()?)?;
        let help = match self.peek().text {
            "|" => "give one range, and `require` the gap; a bitwise or needs parentheses here",
            _ => "a range is written `1..100`",
        };
        self.expect("..").map_err(|error| error.help(help))?;
        Ok(Bounds { low, high: check(self.expression()?)? })
    }

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            let mut left = parser.conjunction()?;
            while parser.operator(&[("||", ())])?.is_some() {
                left = logical(Node::Or, left, parser.conjunction()?)?;
            }
            Ok(left)
        })
    }

    fn conjunction(&mut self) -> Parsed<Expr> {
        let mut left = self.comparison()?;
        while self.operator(&[("&&", ())])?.is_some() {
            left = logical(Node::And, left, self.comparison()?)?;
        }
        Ok(left)
    }

    /// Comparisons chain as in a statement: `a < b <= c` is `a < b && b <= c`.
    fn comparison(&mut self) -> Parsed<Expr> {
        let mut left = self.binary(0)?;
        let mut chain = None;
        while let Some(comparison) = self.operator(&COMPARISONS)? {
            let right = self.binary(0)?;
            if COMPARISONS.iter().any(|(text, _)| *text == self.peek().text) {
                self.count_copy(&right)?;
            }
            let link = self.compare(comparison, left, right.clone())?;
            chain = Some(match chain {
                Some(earlier) => logical(Node::And, earlier, link)?,
                None => link,
            });
            left = right;
        }
        Ok(chain.unwrap_or(left))
    }

    /// Operators of this level and tighter ones, by precedence climbing.
    fn binary(&mut self, loosest: usize) -> Parsed<Expr> {
        let mut left = self.unary()?;
        let loosest = loosest.max(self.context.in_bounds.into());
        loop {
            let has_next = |level: &usize| LEVELS[*level].iter().any(|it| it.0 == self.peek().text);
            let Some(level) = (loosest..LEVELS.len()).find(has_next) else { return Ok(left) };
            if let Some(operation) = self.operator(LEVELS[level])? {
                left = arithmetic(operation, left, self.binary(level + 1)?)?;
            }
        }
    }

    /// Runs `parse` on what stands in brackets.
    fn bracketed<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::take(&mut self.context.in_bounds);
        let parsed = parse(self);
        self.context.in_bounds = outer;
        parsed
    }

    /// `^` binds tighter than a sign, so `-2^31` is negative.
    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.peek().start;
        if self.eat("-") {
            let operand = self.nested(Self::unary)?;
            return arithmetic(Arithmetic::Subtract, integer(0, start..start), operand);
        }
        if self.eat("!") {
            let operand = Box::new(demand(self.nested(Self::unary)?, Type::Bool)?);
            return Ok(self.spanned(start, Node::Not(operand), Type::Bool));
        }
        let base = self.indexed()?;
        match self.operator(&[("^", Arithmetic::Power)])? {
            Some(power) => arithmetic(power, base, self.nested(Self::unary)?),
            None => Ok(base),
        }
    }

    fn indexed(&mut self) -> Parsed<Expr> {
        let mut expr = self.atom()?;
        while self.peek().text == "[" {
            let start = expr.span.start;
            let (node, ty) = self.bracketed(|parser| parser.part_of(expr))?;
            expr = self.spanned(start, node, ty);
        }
        Ok(expr)
    }

    fn part_of(&mut self, whole: Expr) -> Parsed<(Node, Type)> {
        let element = match whole.ty {
            Type::Rows(scalar) => Type::Array(scalar),
            Type::Array(scalar) => Type::One(scalar),
            Type::TEXT | Type::CharGrid => Type::TEXT,
            Type::IntGrid => Type::INT,
            _ => return Err(mistyped(&whole, "an array, a string or a grid before `[`")),
        };
        let first = self.subscript()?;
        Ok(match (&whole.node, whole.ty, first) {
            (&Node::Field(grid), Type::IntGrid | Type::CharGrid, row) => {
                match (row, self.subscript()?) {
                    ((row, None), (column, None)) => {
                        (Node::Cell(grid, Box::new([row, column])), element)
                    }
                    (rows, columns) => {
                        for (single, _) in [&rows, &columns].iter().filter(|side| side.1.is_none())
                        {
                            self.count_copy(single)?;
                        }
                        let side = |(low, high): (Expr, Option<Expr>)| Bounds {
                            high: high.unwrap_or_else(|| low.clone()),
                            low,
                        };
                        (Node::Window(grid, Box::new([side(rows), side(columns)])), whole.ty)
                    }
                }
            }
            (_, Type::IntGrid | Type::CharGrid, _) => {
                return Err(mistyped(&whole, "a whole grid before `[`"));
            }
            (_, _, (index, None)) => (Node::Element(Box::new([whole, index])), element),
            (_, ty, (low, Some(high))) => {
                (Node::Slice(Box::new(whole), Box::new(Bounds { low, high })), ty)
            }
        })
    }

    /// `[i]` or `[low..high]`.
    fn subscript(&mut self) -> Parsed<(Expr, Option<Expr>)> {
        if self.operator(&[("[", ())])?.is_none() {
            return Err(self.unexpected("`[` and the grid's column"));
        }
        let low = self.typed(Type::INT)?;
        let high = self.eat("..").then(|| self.typed(Type::INT)).transpose()?;
        self.expect("]").map(|()| (low, high))
    }

    pub(super) fn atom(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        let (node, ty) = match token.class {
            Class::Number => number(self.advance())?,
            Class::String => (Node::Text(self.advance().unquoted().into()), Type::TEXT),
            Class::Word if self.at_name_before("(") => self.bracketed(Self::call)?,
            Class::Word if self.at_map() => self.bracketed(Self::lookup)?,
            Class::Word => self.resolve(token).inspect(|_| self.next += 1)?,
            _ if self.eat("(") => {
                let inner = self.bracketed(Self::expression)?;
                self.expect(")")?;
                (inner.node, inner.ty)
            }
            _ => return Err(self.unexpected("a number, a name or `(`")),
        };
        Ok(self.spanned(token.start, node, ty))
    }

    fn spanned(&self, start: usize, node: Node, ty: Type) -> Expr {
        Expr { node, ty, span: self.span_from(start) }
    }

    /// An operand that is used twice counts twice, or nesting would double the tree at each level.
    fn count_copy(&mut self, expr: &Expr) -> Parsed<()> {
        let inner = expr.descendants().filter(|expr| !expr.operands().is_empty());
        self.count_operators(inner.count(), expr.span.clone())
    }

    fn count_operators(&mut self, more: usize, span: Span) -> Parsed<()> {
        self.operators += more;
        limits::OPERATORS
            .check(self.operators, span)
            .map_err(|error| error.help("split it into several"))
    }

    /// Takes one of `operators`. The expression may go on in the next line.
    fn operator<T: Copy>(&mut self, operators: &[(&str, T)]) -> Parsed<Option<T>> {
        let token = self.peek();
        let Some(&(_, meaning)) = operators.iter().find(|(text, _)| *text == token.text) else {
            return Ok(None);
        };
        self.count_operators(1, token.span())?;
        self.advance();
        self.skip_newlines();
        Ok(Some(meaning))
    }
}
