//! Writes calls of functions and predicates, folds and totals.

use std::collections::BTreeSet;

use caseforge_validators::ir::{
    Bounds, EdgeList, Expr, Fold, Function, GridPaths, Node, PointProperty, Predicate, Scalar,
    Separation, Type,
};

use super::Writer;
use super::expressions::{is_word_part, spelled};

impl Writer<'_> {
    pub(super) fn call(&mut self, function: Function, arguments: &[Expr]) -> String {
        let first = &arguments[0];
        let name = match (function, first.ty) {
            (Function::Abs, Type::INT) => "absolute",
            (Function::Abs, _) => "real_absolute",
            (Function::Gcd, _) => "gcd",
            (Function::Min, Type::INT) => "min",
            (Function::Max, Type::INT) => "max",
            (Function::Min, _) => return self.aggregate("least", first),
            (Function::Max, _) => return self.aggregate("greatest", first),
            (Function::Sum, _) => return self.aggregate("sum", first),
            (Function::Len, Type::One(Scalar::Big)) => "digit_count",
            (Function::Len, _) if self.spec.is_wide(first) => {
                return format!("len({})", self.characters(first));
            }
            (Function::Len, _) => "len",
            (Function::Popcount, _) => "popcount",
            (Function::Number, _) => "number_in",
            (Function::Count, _) => return self.count(first, &arguments[1]),
            (Function::Different, _) => return format!("different({})", self.flat(first)),
        };
        format!("{name}({})", self.arguments(&Vec::from_iter(arguments), false))
    }

    fn aggregate(&mut self, name: &str, array: &Expr) -> String {
        let indexed = self.looked_up(&format!("indexed_{name}"), array, None);
        indexed.unwrap_or_else(|| format!("{name}({})", self.flat(array)))
    }

    pub(super) fn count(&mut self, array: &Expr, wanted: &Expr) -> String {
        let indexed = if wanted.ty == Type::TEXT { "indexed_characters" } else { "indexed_count" };
        self.looked_up(indexed, array, Some(wanted)).unwrap_or_else(|| {
            let name = if array.ty == Type::CharGrid { "count_in_grid" } else { "occurrences" };
            let all =
                if array.ty == Type::TEXT { self.expression(array) } else { self.flat(array) };
            format!("{name}({all}, {})", self.typed(wanted))
        })
    }

    /// It searches back from the goal if only that stays from round to round.
    fn path(&mut self, graph: &EdgeList, start: &Expr, goal: &Expr) -> String {
        let EdgeList { vertices, from, to, first } = graph;
        let moment = |end| self.moment([vertices, from, to, first, end]);
        let goes_back = moment(start) != moment(first) && moment(goal).is_some();
        let (search, target) = match goes_back {
            true => ([vertices, to, from, goal, first], start),
            false => ([vertices, from, to, start, first], goal),
        };
        let reached = format!("reached_from({})", self.arguments(&search, false));
        format!("is_reached({}, {})", self.expression(target), self.remembered(search, reached))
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
            Predicate::Path { graph, start, goal } => return self.path(graph, start, goal),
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
        format!("{name}({})", self.arguments(&predicate.operands(), takes_one_array))
    }

    fn arguments(&mut self, all: &[&Expr], takes_one_array: bool) -> String {
        let is_template = matches!(all[0].ty, Type::IntGrid | Type::CharGrid);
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
        let arguments =
            format!("{range}, [&]({parameter}) {{ return {}; }}", self.expression(body));
        self.counters.pop();
        self.names.release(&counter);
        // Where only the range changes, a sum may take up where it left off.
        match (fold, self.moment([body]).filter(|it| self.moment([expr]).as_ref() != Some(it))) {
            (Fold::All, _) => format!("all({arguments})"),
            (Fold::Any, _) => format!("any({arguments})"),
            (Fold::Sum | Fold::Count, None) => format!("sum_over({arguments})"),
            (Fold::Sum | Fold::Count, Some(moment)) => {
                self.with_memory("running_sum", &moment, &arguments)
            }
        }
    }

    pub(super) fn total(&mut self, below: &[usize], body: &Expr) -> String {
        self.in_total = true;
        let mut code = self.expression(body);
        self.in_total = false;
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
