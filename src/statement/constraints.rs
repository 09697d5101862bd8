//! Says in Markdown what a spec requires.

use caseforge_validators::Spec;
use caseforge_validators::ir::{
    Bounds, Branch, Comparison, Count, Expr, FieldId, Fold, Function, GridPaths, Item, Kind,
    Layout, Node, Notation, PointProperty, Predicate, Step, requirements,
};

use super::formula::{self, name};
use super::{markup, numbers};

/// A list with the range of each field, and each `require`.
pub(super) fn list(spec: &Spec) -> String {
    let mut list = List { spec, conditions: Vec::new(), rows: Vec::new() };
    list.steps(&spec.root().steps);
    list.rows.iter().map(|row| format!("- {}{}{}\n", row.start, row.names, row.end)).collect()
}

/// The conditions that a group adds to the spec.
pub(crate) fn own_requirements(spec: &Spec) -> Vec<&Expr> {
    let all = requirements(spec).into_iter().map(|requirement| &requirement.condition);
    let mut own = Vec::from_iter(all.filter(|it| it.span.start >= spec.own_text().len()));
    own.sort_by_key(|it| it.span.start);
    own.dedup_by_key(|it| it.span.clone());
    own
}

pub(super) fn of_subtask(spec: &Spec) -> String {
    let said = |it| sentence(spec, it).unwrap_or_else(|| quoted(spec, it));
    Vec::from_iter(own_requirements(spec).into_iter().map(said)).join("; ")
}

/// Neighbours that differ only in their names share a row: `1 ≤ u, v ≤ n`.
struct Row {
    start: String,
    names: String,
    end: String,
}

struct List<'a> {
    spec: &'a Spec,
    /// Those of the enclosing branches.
    conditions: Vec<String>,
    rows: Vec<Row>,
}

impl List<'_> {
    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Line(items) | Step::Lines { items, .. } => self.items(items),
                Step::Grid { field, .. } => self.field(*field, true),
                Step::Repeat { body, .. } => self.steps(&body.steps),
                Step::If(branch) => self.branch(branch, Self::steps),
                Step::Require(it) => self.require(&it.condition),
                Step::Do(_) => {}
            }
            if let Step::Lines { count, .. } | Step::Repeat { count, .. } = step
                && let Count::Until { field, .. } = count
            {
                self.field(*field, false);
            }
        }
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Field(_) | Item::Arrays { .. } => {
                    let fields = Item::fields(std::slice::from_ref(item));
                    fields.into_iter().for_each(|field| self.field(field, false));
                }
                Item::If(branch) => self.branch(branch, Self::items),
                Item::Require(it) => self.require(&it.condition),
                Item::Literal(_) | Item::Do(_) => {}
            }
        }
    }

    fn branch<T>(&mut self, branch: &Branch<T>, walk: fn(&mut Self, &[T])) {
        let condition = sentence(self.spec, &branch.condition)
            .unwrap_or_else(|| quoted(self.spec, &branch.condition));
        for (word, arm) in [("if", &branch.then), ("unless", &branch.otherwise)] {
            self.conditions.push(format!("{word} {condition}"));
            walk(self, arm);
            self.conditions.pop();
        }
    }

    fn require(&mut self, condition: &Expr) {
        let text = sentence(self.spec, condition).unwrap_or_else(|| quoted(self.spec, condition));
        self.add(text, "", "");
    }

    fn field(&mut self, id: FieldId, is_grid: bool) {
        let (spec, field) = (self.spec, self.spec.field(id));
        let index = match (is_grid, field.layout == Layout::Array, field.in_lines) {
            (true, ..) | (_, true, true) => "i,j",
            (_, true, _) | (.., true) => "i",
            _ => "",
        };
        let own = name(&field.name, index);
        let source = |span| markup::code(&spec.text(span));
        match &field.kind {
            Kind::Int(range) => self.range(range, &own, ""),
            Kind::Real { range, decimals } => {
                let [low, high] = [&decimals.low, &decimals.high].map(|end| value(spec, end));
                let how = if low == high { "exactly" } else { "at most" };
                let most = high.unwrap_or_else(|| quoted(spec, &decimals.high));
                self.range(range, &own, &format!(", with {how} {most} digits after the point"));
            }
            Kind::Big { low, high, .. } => {
                let [low, high] =
                    [low, high].map(|it| numbers::in_formula(&String::from_utf8_lossy(it)));
                self.add(format!("${low} \\le "), &own, &format!(" \\le {high}$"));
            }
            Kind::Word(words) => {
                let words = Vec::from_iter(words.iter().map(|word| markup::code(word)));
                let choice = if words.len() > 1 { "one of " } else { "" };
                self.add(format!("${own}$ is {choice}{}", words.join(", ")), "", "");
            }
            Kind::Char(alphabet) => {
                self.add(format!("${own}$ is one of {}", characters(spec, &alphabet.span)), "", "");
            }
            Kind::Text { pattern, length, number } => {
                let mut text = match pattern.notation() {
                    Notation::Alphabet => {
                        format!("${own}$ consists of {}", characters(spec, pattern.span()))
                    }
                    Notation::Regex => format!("${own}$ matches {}", source(pattern.span())),
                    Notation::Words => format!("${own}$ is {}", source(pattern.span())),
                };
                if let Some(Bounds { low, high }) = number {
                    let [low, high] = [low, high]
                        .map(|end| value(spec, end).unwrap_or_else(|| quoted(spec, end)));
                    text += &format!(", or is an integer from {low} to {high}");
                }
                self.add(text, "", "");
                if let Some(length) = length {
                    self.range(length, &format!("\\lvert {own} \\rvert"), "");
                }
            }
        }
    }

    fn range(&mut self, range: &Bounds, own: &str, rest: &str) {
        match [&range.low, &range.high].map(|end| formula::of(self.spec, end)) {
            [Some(low), Some(high)] if low == high => {
                self.add(format!("${own} = {low}${rest}"), "", "");
            }
            [Some(low), Some(high)] => {
                self.add(format!("${low} \\le "), own, &format!(" \\le {high}${rest}"));
            }
            _ => {
                let [low, high] = [&range.low, &range.high]
                    .map(|end| value(self.spec, end).unwrap_or_else(|| quoted(self.spec, end)));
                self.add(format!("${own}$ is from {low} to {high}{rest}"), "", "");
            }
        }
    }

    fn add(&mut self, start: String, names: &str, end: &str) {
        let end = match &self.conditions[..] {
            [] => end.into(),
            all => format!("{end}, {}", all.join(" and ")),
        };
        match self.rows.last_mut().filter(|last| last.start == start && last.end == end) {
            Some(last) if last.names != names => last.names += &format!(", {names}"),
            Some(_) => {}
            None => self.rows.push(Row { start, names: names.into(), end }),
        }
    }
}

/// The spec's own words, with the values of its constants.
fn quoted(spec: &Spec, expr: &Expr) -> String {
    let mut text = String::new();
    let is_name = |it: char| it.is_alphanumeric() || it == '_';
    for (at, part) in spec.text(&expr.span).split_inclusive('"').enumerate() {
        for piece in part.split_inclusive(|it| !is_name(it)) {
            let word = piece.trim_end_matches(|it| !is_name(it));
            let constant = spec.constants().iter().find(|it| it.0 == word && at % 2 == 0);
            text += constant.map_or(word, |it| &it.1);
            text += &piece[word.len()..];
        }
    }
    markup::code(&text)
}

fn characters(spec: &Spec, span: &std::ops::Range<usize>) -> String {
    let text = spec.text(span);
    match text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(&text) {
        "a-z" => "the lowercase English letters".into(),
        "A-Z" => "the uppercase English letters".into(),
        "a-zA-Z" | "A-Za-z" => "the English letters".into(),
        "0-9" => "the digits".into(),
        other => format!("the characters {}", markup::code(other)),
    }
}

/// A number, as a formula or in words.
fn value(spec: &Spec, expr: &Expr) -> Option<String> {
    let whole = |expr| formula::whole(spec, expr);
    Some(match (formula::of(spec, expr), &expr.node) {
        (Some(formula), _) => format!("${formula}$"),
        (_, Node::Total { body, .. }) => {
            format!("the sum of {} over all test cases", value(spec, body)?)
        }
        (_, Node::Call(function, operands)) => match (function, &operands[..]) {
            (Function::Count, [all, one]) => {
                format!("the number of {} in ${}$", value(spec, one)?, whole(all)?)
            }
            (Function::Different, [all]) => {
                format!("the number of different values in ${}$", whole(all)?)
            }
            (Function::Len, [all]) => format!("the length of ${}$", whole(all)?),
            _ => return None,
        },
        (_, Node::Text(text)) => markup::code(&String::from_utf8_lossy(text)),
        _ => return None,
    })
}

fn sentence(spec: &Spec, condition: &Expr) -> Option<String> {
    let both = |pair: &[Expr; 2], word: &str| {
        let side = |side: &Expr| match (&side.node, word) {
            (Node::Or(_), "and") | (Node::And(_), "or") => {
                Some(format!("({})", sentence(spec, side)?))
            }
            _ => sentence(spec, side),
        };
        Some(format!("{} {word} {}", side(&pair[0])?, side(&pair[1])?))
    };
    Some(match (formula::of(spec, condition), &condition.node) {
        (Some(formula), _) => format!("${formula}$"),
        (_, Node::And(pair)) => both(pair, "and")?,
        (_, Node::Or(pair)) => both(pair, "or")?,
        (_, Node::Compare(comparison, pair)) => {
            let relation = match comparison {
                Comparison::Less => "is less than",
                Comparison::AtMost => "is at most",
                Comparison::Equal => "is",
                Comparison::Unequal => "is not",
                Comparison::AtLeast => "is at least",
                Comparison::Greater => "is greater than",
            };
            format!("{} {relation} {}", value(spec, &pair[0])?, value(spec, &pair[1])?)
        }
        (_, Node::Fold { fold: fold @ (Fold::All | Fold::Any), range, body }) => {
            let text = spec.text(&condition.span);
            let variable = text.split_once(" in ")?.0.rsplit(['(', ' ']).next()?;
            let [low, high] = [&range.low, &range.high].map(|end| formula::of(spec, end));
            let how = if *fold == Fold::All { "all" } else { "some" };
            let (body, variable) = (sentence(spec, body)?, name(variable, ""));
            format!("{body} for {how} ${} \\le {variable} \\le {}$", low?, high?)
        }
        (_, Node::Predicate(predicate)) => of_predicate(spec, predicate)?,
        _ => return None,
    })
}

fn of_predicate(spec: &Spec, predicate: &Predicate) -> Option<String> {
    let (each, whole) = (|expr| formula::of(spec, expr), |expr| formula::whole(spec, expr));
    let pairs = |x, y| Some(format!("$({}, {})$", each(x)?, each(y)?));
    Some(match predicate {
        Predicate::Prime(number) => format!("${}$ is prime", each(number)?),
        Predicate::Distinct(columns) => match &columns[..] {
            [one] => format!("the elements of ${}$ are distinct", whole(one)?),
            all => {
                let all: Option<Vec<_>> = all.iter().map(each).collect();
                format!("all $({})$ are distinct", all?.join(", "))
            }
        },
        Predicate::Ordered { sequence, comparison } => {
            let own = &spec.field(sequence.whole_field()?).name;
            format!("${} {} {}$", name(own, "i"), formula::relation(*comparison), name(own, "i+1"))
        }
        Predicate::Permutation { array, first } => {
            format!("${}$ is a permutation that counts from ${}$", whole(array)?, each(first)?)
        }
        Predicate::Balanced(text) => format!("${}$ is a balanced bracket sequence", whole(text)?),
        Predicate::Symmetric(grid) => format!("${}$ is symmetric", whole(grid)?),
        Predicate::Intervals { starts, ends, may_touch } => {
            let share = if *may_touch { "more than an end" } else { "a point" };
            format!("no two intervals $[{}, {}]$ share {share}", each(starts)?, each(ends)?)
        }
        Predicate::Graph { graph, property } => {
            let shape = match property.name {
                "tree" | "forest" | "cactus" => property.name.into(),
                "dag" => "directed acyclic graph".into(),
                "simple_graph" => "graph without loops or multiple edges".into(),
                "simple_digraph" => "directed graph without loops or multiple edges".into(),
                "vertex_cactus" => "vertex cactus".into(),
                other => format!("{} graph", other.replace('_', " ")),
            };
            format!("the edges {} form a {shape}", pairs(&graph.from, &graph.to)?)
        }
        Predicate::Path { graph, start, goal } => {
            let edges = pairs(&graph.from, &graph.to)?;
            format!("the edges {edges} lead from ${}$ to ${}$", each(start)?, each(goal)?)
        }
        Predicate::Rooted { graph, root } => {
            let edges = pairs(&graph.from, &graph.to)?;
            format!("the edges {edges} lead from ${}$ to every vertex", each(root)?)
        }
        Predicate::ParentTree { parents, .. } => {
            format!("the parents ${}$ form a rooted tree", each(parents)?)
        }
        Predicate::Points { x, y, property } => {
            let what = match property {
                PointProperty::GeneralPosition => "are distinct, and no three lie on a line",
                PointProperty::SimplePolygon => "form a simple polygon",
                PointProperty::ConvexPolygon => "form a convex polygon",
                PointProperty::Counterclockwise => "are in counterclockwise order",
            };
            format!("the points {} {what}", pairs(x, y)?)
        }
        Predicate::Grid { grid, paths, blocked } => {
            let ends = match paths {
                GridPaths::ToBorder { from } => {
                    format!("each {} to the border", value(spec, from)?)
                }
                GridPaths::ToSymbol { from, to } => {
                    format!("each {} to some {}", value(spec, from)?, value(spec, to)?)
                }
                GridPaths::ToCell { from, to } => {
                    format!("{} to {}", pairs(&from[0], &from[1])?, pairs(&to[0], &to[1])?)
                }
                GridPaths::Connected => "each free cell to every other".into(),
            };
            let (grid, blocked) = (whole(grid)?, value(spec, blocked)?);
            format!("in ${grid}$, a path that avoids {blocked} leads from {ends}")
        }
        Predicate::IsNumber(_) | Predicate::Contains { .. } | Predicate::Segments { .. } => {
            return None;
        }
    })
}
