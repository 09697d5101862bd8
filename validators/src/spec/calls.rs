//! Parses calls, and matches each to a signature.

use super::names::Meaning;
use super::operators::{demand, integer, mistyped};
use super::parser::{Context, Parsed, Parser};
use super::signatures::{self, Callee, SIGNATURES};
use super::{SpecError, limits};
use crate::ir::{Alphabet, Comparison, Expr, Fold, Function, Node, Scalar, Type};

const FOLDS: [(&str, Fold); 4] =
    [("all", Fold::All), ("any", Fold::Any), ("sum", Fold::Sum), ("count", Fold::Count)];

fn takes(parameter: &str, ty: Type) -> bool {
    match parameter {
        "integer" => ty == Type::INT,
        "real" => ty == Type::REAL,
        "big integer" => ty == Type::One(Scalar::Big),
        "string" => ty == Type::TEXT,
        "word" => matches!(ty, Type::One(Scalar::Word(_))),
        "array" => matches!(ty, Type::Array(_)),
        "rows" => matches!(ty, Type::Rows(_)),
        "sequence" => matches!(ty, Type::Array(_) | Type::TEXT),
        "integer array" => ty == Type::Array(Scalar::Int),
        "integers" => {
            matches!(ty, Type::Array(Scalar::Int) | Type::Rows(Scalar::Int) | Type::IntGrid)
        }
        "reals" => ty == Type::Array(Scalar::Real),
        "words" => matches!(ty, Type::Array(Scalar::Word(_)) | Type::Rows(Scalar::Word(_))),
        "characters" => matches!(ty, Type::TEXT | Type::Array(Scalar::Text) | Type::CharGrid),
        "integer grid" => ty == Type::IntGrid,
        "character grid" => ty == Type::CharGrid,
        _ => unreachable!("no signature has the parameter {parameter}"),
    }
}

fn name_of(usage: &str) -> &str {
    usage.split('(').next().unwrap_or_default()
}

fn parameters(usage: &str) -> Vec<&str> {
    usage[name_of(usage).len() + 1..usage.len() - 1].split(", ").collect()
}

fn fits(usage: &str, given: &[(&str, Expr)]) -> bool {
    let mut parameters = parameters(usage);
    match parameters[..] {
        [repeated, "…"] => parameters = vec![repeated; given.len()],
        [.., "from: integer"] if given.len() < parameters.len() => drop(parameters.pop()),
        _ => {}
    }
    let fit = |(parameter, (label, argument)): (&&str, &(&str, Expr))| {
        let (wanted, parameter) = parameter.split_once(": ").unwrap_or(("", parameter));
        wanted == *label && takes(parameter, argument.ty)
    };
    parameters.len() == given.len() && parameters.iter().zip(given).all(fit)
}

impl<'a> Parser<'a> {
    pub(super) fn call(&mut self) -> Parsed<(Node, Type)> {
        let name = self.peek();
        if let Some(answer) = self.query()? {
            return Ok(answer);
        }
        let forms = || SIGNATURES.iter().filter(|(usage, ..)| name_of(usage) == name.text);
        let fold = FOLDS.iter().find(|(text, _)| *text == name.text);
        if forms().next().is_none() && fold.is_none() && name.text != "total" {
            let names = SIGNATURES
                .iter()
                .map(|(usage, ..)| name_of(usage))
                .chain(["all", "any", "total", "contains"]);
            return Err(self.unexpected("the name of a function").suggest(name.text, names));
        }
        self.next += 2;
        match fold {
            Some(&(_, fold)) if self.at_name_before("in") || forms().next().is_none() => {
                return self.fold(fold);
            }
            _ if name.text == "total" => return self.total(),
            _ => {}
        }
        let given = self.arguments()?;
        let span = self.span_from(name.start);
        let Some((usage, callee)) = forms().find(|(usage, ..)| fits(usage, &given)) else {
            let usages: Vec<_> = forms().map(|(usage, ..)| format!("`{usage}`")).collect();
            let types: Vec<_> = given.iter().map(|(_, argument)| argument.ty.name()).collect();
            let message = format!(
                "expected {}, found it called with {}",
                usages.join(" or "),
                types.join(", ")
            );
            let error = SpecError::new(span, message);
            return Err(match (name.text, &given[..]) {
                ("sum", [(_, Expr { node: Node::Call(Function::Len, _), .. })]) => {
                    error.help("the lengths of n strings add up as `sum(i in 1..n: len(s[i]))`")
                }
                _ => error,
            });
        };
        let mut arguments: Vec<_> = given.into_iter().map(|(_, argument)| argument).collect();
        // Past the first argument, a string is a set of characters.
        for Expr { node, span, .. } in &mut arguments[1..] {
            if let Node::Text(symbols) = node {
                let set = Alphabet::expand_ranges(&String::from_utf8_lossy(symbols));
                *symbols = set.map(String::into_bytes).map_err(|found| {
                    let message = format!("expected a set of characters, found {found}");
                    SpecError::new(span.clone(), message)
                        .help("the lower end comes first; a `-` at the start stands for itself")
                })?;
                self.count_table(symbols.len(), span.clone())?;
            }
        }
        if usage == "count(words, word)" {
            // Only words with the same choices compare.
            self.compare(Comparison::Equal, arguments[0].clone(), arguments[1].clone())?;
        }
        if usage.contains("from:") && arguments.len() < parameters(usage).len() {
            arguments.push(integer(1, span.end..span.end));
        }
        let predicate = match *callee {
            Callee::Function(function, ty) => return Ok((Node::Call(function, arguments), ty)),
            Callee::Predicate(build) => build(arguments),
            Callee::Graph(property) => signatures::graph(arguments, property),
        };
        Ok((Node::Predicate(Box::new(predicate)), Type::Bool))
    }

    /// Each with its label, or an empty one, up to the closing parenthesis.
    fn arguments(&mut self) -> Parsed<Vec<(&'a str, Expr)>> {
        let mut given: Vec<(_, Expr)> = Vec::new();
        while given.is_empty() || self.eat_comma() {
            limits::ARGUMENTS.check(given.len() + 1, self.peek().span())?;
            let mut label = "";
            if self.at_name_before(":") {
                label = self.peek().text;
                self.next += 2;
            }
            let argument = self.expression()?;
            let first = given.first().map_or(Type::Bool, |(_, first)| first.ty);
            given.push((label, self.as_word(argument, first)?));
        }
        self.expect(")").map(|()| given)
    }

    fn fold(&mut self, fold: Fold) -> Parsed<(Node, Type)> {
        let usage = |error: SpecError| error.help("for example `all(i in 1..n: a[i] != i)`");
        let variable = self.expect_class(super::lexer::Class::Word, "a variable").map_err(usage)?;
        self.expect("in").map_err(usage)?;
        let range = Box::new(self.range(|end| demand(end, Type::INT))?);
        self.expect(":")?;
        let counter = Meaning::Value(Node::Counter(self.context.counters), Type::INT);
        let body = self.within(
            Context { counters: self.context.counters + 1, ..self.context },
            |parser| {
                parser.scoped(|parser| {
                    parser.names.declare(variable, counter)?;
                    parser.typed(if fold == Fold::Sum { Type::INT } else { Type::Bool })
                })
            },
        )?;
        self.expect(")")?;
        let ty = if matches!(fold, Fold::All | Fold::Any) { Type::Bool } else { Type::INT };
        Ok((Node::Fold { fold, range, body: Box::new(body) }, ty))
    }

    fn total(&mut self) -> Parsed<(Node, Type)> {
        if self.context.in_total {
            return Err(self
                .unexpected("no `total` inside another")
                .help("one `total` sums over nested repeats too"));
        }
        let mut body = self.within(Context { in_total: true, ..self.context }, Self::expression)?;
        self.expect(")")?;
        if takes("integers", body.ty) {
            body = Expr {
                ty: Type::INT,
                span: body.span.clone(),
                node: Node::Call(Function::Sum, vec![body]),
            };
        }
        if body.has_state() {
            return Err(SpecError::new(body.span, "expected fields in a `total`, found a state")
                .help("add it up with a counter: `state sum: int = 0`, and a `do` in each round"));
        } else if body.ty != Type::INT {
            return Err(mistyped(&body, "an integer to sum"));
        }
        let paths: Vec<_> =
            body.descendants().filter_map(|expr| self.path_below(expr.field()?)).collect();
        match paths.iter().max_by_key(|path| path.len()) {
            Some(deepest) if paths.iter().all(|path| deepest.starts_with(path)) => {
                Ok((Node::Total { path: deepest.to_vec(), body: Box::new(body) }, Type::INT))
            }
            _ => Err(SpecError::new(body.span, "expected fields of one `repeat` that has ended")
                .help("put `total` after the `repeat`; `sum` adds up an array")),
        }
    }
}
