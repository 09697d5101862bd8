//! Writes expressions.

use caseforge_validators::ir::{
    Arithmetic, Bounds, Comparison, Expr, FieldId, Kind, Layout, Node, Scalar, Type,
};

use super::Writer;
use super::memos::is_costly;
use super::names::literal;

impl Writer<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> String {
        let code = self.computed(expr);
        if is_costly(expr) { self.remembered([expr], code) } else { code }
    }

    fn computed(&mut self, expr: &Expr) -> String {
        match &expr.node {
            Node::Int(value) => match self.word(expr) {
                Some(word) => literal(word) + "sv",
                None => self.named(expr, "Int", integer(*value)).unwrap_or_else(|| integer(*value)),
            },
            Node::Real(value) => {
                let parts = format!("{}, {}", integer(value.units()), value.places());
                self.named(expr, "Real", parts.clone()).unwrap_or_else(|| format!("Real({parts})"))
            }
            Node::Text(text) => literal(text) + "sv",
            Node::Field(field) => self.variable(*field),
            Node::Current(id) => {
                let field = self.spec.field(*id);
                let in_array = field.layout == Layout::Array && matches!(expr.ty, Type::One(_));
                let depth = usize::from(field.in_lines) + usize::from(in_array);
                format!("{}{}{}", "current(".repeat(depth), self.variable(*id), ")".repeat(depth))
            }
            Node::Counter(depth) => self.counters[*depth].clone(),
            Node::State(state, query) => self.query(*state, query, expr.ty),
            Node::Not(operand) => format!("!{}", self.operand(operand, precedence(expr))),
            Node::Arithmetic(operation, pair) => self.arithmetic(expr, *operation, pair),
            Node::Compare(comparison, pair) => self.compare(expr, *comparison, pair),
            Node::And(pair) => self.infix(expr, "&&", pair),
            Node::Or(pair) => self.infix(expr, "||", pair),
            Node::Element(pair) if self.spec.is_wide(&pair[0]) => {
                format!("at({}, {})", self.characters(&pair[0]), self.expression(&pair[1]))
            }
            Node::Slice(..) if self.spec.is_wide(expr) => {
                format!("rejoined({})", self.characters(expr))
            }
            Node::Element(pair) => {
                let (whole, index) = (self.expression(&pair[0]), self.expression(&pair[1]));
                match pair[0].ty {
                    Type::TEXT => format!("character({whole}, {index})"),
                    _ => format!("at({whole}, {index})"),
                }
            }
            Node::Slice(whole, range) => {
                format!("part({}, {})", self.expression(whole), self.bounds(range))
            }
            Node::Cell(grid, pair) => {
                let (row, column) = (self.expression(&pair[0]), self.expression(&pair[1]));
                format!("cell({}, {row}, {column})", self.variable(*grid))
            }
            Node::Window(grid, sides) => {
                let (rows, columns) = (self.bounds(&sides[0]), self.bounds(&sides[1]));
                format!("window({}, {rows}, {columns})", self.variable(*grid))
            }
            Node::Call(function, arguments) => self.call(*function, arguments),
            Node::Predicate(predicate) => self.predicate(predicate),
            Node::Fold { fold, range, body } => self.fold(expr, *fold, range, body),
            Node::Total { path, body } => self.total(path, body),
        }
    }

    pub(super) fn bounds(&mut self, bounds: &Bounds) -> String {
        format!("{}, {}", self.expression(&bounds.low), self.expression(&bounds.high))
    }

    /// An integer or a real, as a `Real`.
    pub(super) fn real(&mut self, expr: &Expr) -> String {
        let value = self.expression(expr);
        match expr.ty {
            Type::INT => format!("Real(Int({value}))"),
            _ if is_ratio(expr) => format!("({value}).decimal()"),
            _ => value,
        }
    }

    /// A string as an array of its characters.
    pub(super) fn characters(&mut self, text: &Expr) -> String {
        if let Node::Slice(whole, range) = &text.node {
            return format!("part({}, {})", self.characters(whole), self.bounds(range));
        }
        let code = format!("characters({})", self.expression(text));
        self.remembered([text], code)
    }

    /// With the type that a template is to see: a plain literal would be an `int`.
    pub(super) fn typed(&mut self, expr: &Expr) -> String {
        let value = self.expression(expr);
        if expr.ty == Type::INT && expr.constant().is_some() {
            format!("Int({value})")
        } else {
            value
        }
    }

    /// The word that a constant stands for.
    pub(super) fn word(&self, expr: &Expr) -> Option<&str> {
        let Type::One(Scalar::Word(field)) = expr.ty else { return None };
        let Kind::Word(choices) = &self.spec.field(field).kind else { return None };
        Some(&choices[expr.constant()? as usize])
    }

    /// The constant that a number stands for, if the spec spells it as a name.
    fn named(&mut self, number: &Expr, ty: &'static str, value: String) -> Option<String> {
        let text = self.spec.text(&number.span);
        let is_name = text.starts_with(char::is_alphabetic) && text.chars().all(is_word_part);
        is_name.then(|| self.constant(text, ty, value))
    }

    fn variable(&mut self, field: FieldId) -> String {
        self.needs.mentioned.insert(field);
        let (name, path) = (&self.variables[field.0], &self.spec.field(field).path);
        if path.len() <= self.path.len() {
            return name.clone();
        }
        // Only a `total` sees into a `repeat`.
        self.needs.kept.insert(field);
        self.rounds
            .get(path)
            .map_or(String::new(), |rounds| format!("{}.{name}.value()", rounds.one))
    }

    /// In parentheses, unless it binds at least so tightly.
    fn operand(&mut self, expr: &Expr, least: u8) -> String {
        let code = self.expression(expr);
        if precedence(expr) < least { format!("({code})") } else { code }
    }

    fn infix(&mut self, expr: &Expr, symbol: &str, pair: &[Expr; 2]) -> String {
        let own = precedence(expr);
        let [left, right] = [(&pair[0], own), (&pair[1], own + 1)].map(|(side, least)| {
            match (&expr.node, &side.node) {
                // Compilers warn of `&&` in `||` without parentheses.
                (Node::Or(_), Node::And(_)) => self.operand(side, u8::MAX),
                _ if is_ratio(expr) && !is_ratio(side) => format!("Ratio({})", self.typed(side)),
                _ if expr.ty == Type::REAL && side.ty == Type::INT => self.real(side),
                _ => self.operand(side, least),
            }
        });
        format!("{left} {symbol} {right}")
    }

    fn arithmetic(&mut self, expr: &Expr, operation: Arithmetic, pair: &[Expr; 2]) -> String {
        let function = match operation {
            Arithmetic::Add => return self.infix(expr, "+", pair),
            Arithmetic::Subtract => return self.infix(expr, "-", pair),
            Arithmetic::Multiply => return self.infix(expr, "*", pair),
            Arithmetic::Divide => return self.infix(expr, "/", pair),
            Arithmetic::Remainder => return self.infix(expr, "%", pair),
            Arithmetic::Power => "power",
            Arithmetic::And => "bits_and",
            Arithmetic::Or => "bits_or",
            Arithmetic::Xor => "bits_xor",
            Arithmetic::ShiftLeft => "shifted_left",
            Arithmetic::ShiftRight => "shifted_right",
        };
        format!("{function}({}, {})", self.typed(&pair[0]), self.typed(&pair[1]))
    }

    fn compare(&mut self, expr: &Expr, comparison: Comparison, pair: &[Expr; 2]) -> String {
        let (symbol, test) = spelled(comparison);
        if let [Type::INT, Type::INT] | [Type::TEXT, Type::TEXT] = [pair[0].ty, pair[1].ty] {
            return self.infix(expr, symbol, pair);
        }
        let [left, right] = pair.each_ref().map(|side| match side.ty {
            Type::IntGrid => self.flat(side),
            _ => self.typed(side),
        });
        match [pair[0].ty, pair[1].ty] {
            [Type::One(_), Type::One(_)] => format!("order({left}, {right}) {symbol} 0"),
            _ => format!("every({left}, {right}, {test})"),
        }
    }

    /// Rows, a grid or a string as one array.
    pub(super) fn flat(&mut self, expr: &Expr) -> String {
        let value = self.typed(expr);
        match expr.ty {
            Type::Rows(_) => format!("joined({value})"),
            Type::IntGrid => format!("cells({value})"),
            Type::TEXT => format!("characters({value})"),
            _ => value,
        }
    }
}

pub(super) fn is_word_part(symbol: char) -> bool {
    symbol.is_alphanumeric() || symbol == '_'
}

/// Whether it is a real that has come through a division, so that no decimal may hold it.
fn is_ratio(expr: &Expr) -> bool {
    expr.ty == Type::REAL
        && (matches!(expr.node, Node::Arithmetic(Arithmetic::Divide, _))
            || expr.operands().into_iter().any(is_ratio))
}

fn integer(value: i128) -> String {
    match value.unsigned_abs() <= i64::MAX as u128 {
        true => value.to_string(),
        false => format!("Int(long_number(\"{value}\"))"),
    }
}

/// The operator, and the runtime's test of an order.
pub(super) fn spelled(comparison: Comparison) -> (&'static str, &'static str) {
    match comparison {
        Comparison::Less => ("<", "is_less"),
        Comparison::AtMost => ("<=", "is_at_most"),
        Comparison::Equal => ("==", "is_equal"),
        Comparison::Unequal => ("!=", "is_unequal"),
        Comparison::AtLeast => (">=", "is_at_least"),
        Comparison::Greater => (">", "is_greater"),
    }
}

/// How tightly an expression's C++ form binds.
fn precedence(expr: &Expr) -> u8 {
    match expr.node {
        Node::Or(_) => 1,
        Node::And(_) => 2,
        Node::Compare(..) => 3,
        Node::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, _) => 4,
        Node::Arithmetic(Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::Remainder, _) => 5,
        _ => 6,
    }
}
