//! Writes calls of functions and predicates, folds and totals.

use std::collections::BTreeSet;

use caseforge_validators::ir::{
    Bounds, Expr, Fold, Function, GridPaths, Node, PointProperty, Predicate, Scalar, Separation,
    Type,
};

use super::Writer;
use super::expressions::{is_word_part, spelled};

impl Writer<'_> {
    pub(super) fn call(&mut self, function: Function, arguments: &[Expr]) -> String {
        let first = arguments[0].ty;
        let is_running = self.open_folds > 0
            && matches!(first, Type::TEXT | Type::Array(Scalar::Int | Scalar::Word(_)));
        let mut name = String::from(match function {
            Function::Abs => "absolute",
            Function::Gcd => "gcd",
            Function::Min if first == Type::INT => "min",
            Function::Min => "least",
            Function::Max if first == Type::INT => "max",
            Function::Max => "greatest",
            Function::Sum if is_running => "running_sum",
            Function::Sum => "sum",
            Function::Len => "len",
            Function::Popcount => "popcount",
            Function::Number => "number_in",
            Function::Count if is_running => "running_count",
            Function::Count if first == Type::CharGrid => "count_in_grid",
            Function::Count => "occurrences",
            Function::Different => "different",
        });
        if is_running && matches!(function, Function::Sum | Function::Count) {
            self.running_calls += 1;
            name += &format!("<{}>", self.running_calls);
        }
        let takes_one_array = match function {
            Function::Count => first != Type::TEXT,
            Function::Min | Function::Max | Function::Sum | Function::Different => true,
            Function::Abs | Function::Gcd | Function::Len => false,
            Function::Popcount | Function::Number => false,
        };
        let operands = Vec::from_iter(arguments);
        let values = self.arguments(&operands, takes_one_array, function == Function::Count);
        format!("{name}({values})")
    }

    pub(super) fn predicate(&mut self, predicate: &Predicate) -> String {
        let name = match predicate {
            Predicate::Prime(operand) if operand.ty == Type::INT => "prime",
            Predicate::Prime(_) => "primes",
            Predicate::Distinct(_) => "distinct",
            Predicate::Ordered { sequence, comparison } => {
                return format!("ordered({}, {})", self.flat(sequence), spelled(*comparison).1);
            }
            Predicate::Permutation { .. } => "permutation",
            Predicate::Balanced(_) => "balanced",
            Predicate::IsNumber(_) => "is_number",
            Predicate::Contains { haystack, key } => return self.contains(haystack, key),
            Predicate::Symmetric(_) => "symmetric",
            Predicate::Intervals { may_touch: false, .. } => "disjoint_intervals",
            Predicate::Intervals { may_touch: true, .. } => "non_overlapping",
            Predicate::Segments { separation: Separation::Disjoint, .. } => "disjoint_segments",
            Predicate::Segments { separation: Separation::NonCrossing, .. } => "non_crossing",
            Predicate::Segments { separation: Separation::NonTouching, .. } => "non_touching",
            Predicate::Rooted { .. } => "reaches_all",
            Predicate::Graph { property, .. } => property.name,
            Predicate::Path { .. } => "reaches_vertex",
            Predicate::ParentTree { .. } => "parent_tree",
            Predicate::Points { property: PointProperty::GeneralPosition, .. } => {
                "general_position"
            }
            Predicate::Points { property: PointProperty::SimplePolygon, .. } => "simple_polygon",
            Predicate::Points { property: PointProperty::ConvexPolygon, .. } => "convex_polygon",
            Predicate::Points { property: PointProperty::Counterclockwise, .. } => {
                "counterclockwise"
            }
            Predicate::Grid { paths: GridPaths::ToBorder { .. }, .. } => "reaches_border",
            Predicate::Grid { paths: GridPaths::ToSymbol { .. }, .. } => "reaches",
            Predicate::Grid { paths: GridPaths::ToCell { .. }, .. } => "reaches_cell",
            Predicate::Grid { paths: GridPaths::Connected, .. } => "connected_grid",
        };
        let takes_one_array = matches!(predicate, Predicate::Distinct(_));
        format!("{name}({})", self.arguments(&predicate.operands(), takes_one_array, false))
    }

    fn arguments(&mut self, all: &[&Expr], takes_one_array: bool, is_template: bool) -> String {
        let is_template = is_template || matches!(all[0].ty, Type::IntGrid | Type::CharGrid);
        let values = all.iter().enumerate().map(|(at, argument)| match at {
            0 if takes_one_array => self.flat(argument),
            _ if is_template => self.typed(argument),
            _ => self.expression(argument),
        });
        values.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn fold(&mut self, expr: &Expr, fold: Fold, range: &Bounds, body: &Expr) -> String {
        let (range, text, depth) =
            (self.bounds(range), self.spec.text(&expr.span), self.counters.len());
        let mut words = text.split(|symbol| !is_word_part(symbol)).filter(|word| !word.is_empty());
        let counter = self.names.claim(words.nth(1).unwrap_or_default());
        let is_used =
            body.descendants().any(|expr| matches!(expr.node, Node::Counter(at) if at == depth));
        let parameter = if is_used { format!("Int {counter}") } else { "Int".into() };
        self.counters.push(counter.clone());
        self.open_folds += 1;
        let body = self.expression(body);
        self.open_folds -= 1;
        self.counters.pop();
        self.names.release(&counter);
        let name = match fold {
            Fold::All => "all",
            Fold::Any => "any",
            Fold::Sum | Fold::Count => "sum_over",
        };
        format!("{name}({range}, [&]({parameter}) {{ return {body}; }})")
    }

    pub(super) fn total(&mut self, below: &[usize], body: &Expr) -> String {
        let mut code = self.expression(body);
        // A round that lacks a field, because that lies in a branch, adds nothing.
        let fields: BTreeSet<_> = body.descendants().filter_map(Expr::field).collect();
        let presences = fields.into_iter().filter_map(|field| {
            let path = &self.spec.field(field).path;
            let rounds = self.rounds.get(path).filter(|_| path.len() > self.path.len())?;
            Some(format!("{}.{}", rounds.one, self.variables[field.0]))
        });
        code = format!("{} ? {code} : Int(0)", presences.collect::<Vec<_>>().join(" && "));
        for depth in (1..=below.len()).rev() {
            if let Some((list, rounds)) = self.rounds_at(&[&self.path, &below[..depth]].concat()) {
                code =
                    format!("total({list}, [&](const auto& {}) {{ return {code}; }})", rounds.one);
            }
        }
        code
    }
}
