//! Parses `state`, `do`, `contains`, and the calls that ask about a state.

use super::lexer::{Class, Token};
use super::names::Meaning;
use super::operators::{demand, integer, mistyped};
use super::parser::{Parsed, Parser};
use super::{SpecError, limits};
use crate::ir::Container::{Counter, Deque, Map, Multiset, Queue, Set, Stack};
use crate::ir::Side::{Back, Front};
use crate::ir::{
    Action, Bounds, Container, Effect, Expr, Haystack, Node, Predicate, Query, Scalar, State,
    StateId, Type,
};

#[rustfmt::skip]
const CONTAINERS: [(&str, Container); 7] = [
    ("int", Counter), ("set", Set), ("multiset", Multiset), ("stack", Stack), ("queue", Queue),
    ("deque", Deque), ("map", Map),
];
const COLLECTIONS: &[Container] = &[Set, Multiset, Stack, Queue, Deque];
const KEYED: &[Container] = &[Set, Multiset, Stack, Queue, Deque, Map];

/// A function on a state: its name, what it takes, whether a key follows, and its meaning.
type Method<T> = (&'static str, &'static [Container], bool, fn(Vec<Expr>) -> T);

const EFFECTS: &[Method<Effect>] = &[
    ("insert", &[Set, Multiset], true, Effect::Insert),
    ("remove", &[Set, Multiset, Map], true, Effect::Remove),
    ("push", &[Stack, Queue], true, |key| Effect::Push(Back, key)),
    ("pop", &[Stack], false, |_| Effect::Pop(Back)),
    ("pop", &[Queue], false, |_| Effect::Pop(Front)),
    ("push_front", &[Deque], true, |key| Effect::Push(Front, key)),
    ("push_back", &[Deque], true, |key| Effect::Push(Back, key)),
    ("pop_front", &[Deque], false, |_| Effect::Pop(Front)),
    ("pop_back", &[Deque], false, |_| Effect::Pop(Back)),
    ("clear", KEYED, false, Effect::Fill),
];

const QUERIES: &[Method<Query>] = &[
    ("len", KEYED, false, |_| Query::Size),
    ("count", COLLECTIONS, true, Query::Count),
    ("different", COLLECTIONS, false, |_| Query::Different),
    ("sum", KEYED, false, |_| Query::Sum),
    ("min", COLLECTIONS, false, |_| Query::Min),
    ("max", COLLECTIONS, false, |_| Query::Max),
    ("top", &[Stack], false, |_| Query::End(Back)),
    ("front", &[Queue, Deque], false, |_| Query::End(Front)),
    ("back", &[Queue, Deque], false, |_| Query::End(Back)),
];

fn name_of(container: Container) -> &'static str {
    CONTAINERS.iter().find(|it| it.1 == container).map_or("", |it| it.0)
}

fn names<T>(methods: &[Method<T>], container: Container) -> Vec<&'static str> {
    methods.iter().filter(|it| it.1.contains(&container)).map(|it| it.0).collect()
}

impl<'a> Parser<'a> {
    /// What follows `state`. In a statement, several arrays need no parentheses.
    pub(super) fn declaration(&mut self, is_statement: bool) -> Parsed<Action> {
        let start = self.tokens[self.next - 1].start;
        let name = self.expect_class(Class::Word, "the state's name")?;
        self.expect(":").map_err(|error| error.help("for example `state seen: set`"))?;
        let Some(&(_, container)) = CONTAINERS.iter().find(|it| self.eat(it.0)) else {
            let all = CONTAINERS.map(|it| it.0);
            return Err(self
                .unexpected(&format!("one of {}", all.join(", ")))
                .suggest(self.peek().text, all));
        };
        let state = StateId(self.states.len());
        self.states.push(State { name: name.text.into(), container, key: Vec::new() });
        let effect = match (container, self.eat("=")) {
            (Counter, true) => Effect::Assign { key: Vec::new(), value: self.typed(Type::INT)? },
            (Counter, false) => Effect::Assign { key: Vec::new(), value: integer(0, start..start) },
            (_, true) => self.contents(state, is_statement)?,
            (_, false) => Effect::Fill(Vec::new()),
        };
        self.names.declare(name, Meaning::State(state))?;
        self.changes.push(state);
        Ok(Action { state, effect, span: self.span_from(start) })
    }

    fn contents(&mut self, state: StateId, takes_commas: bool) -> Parsed<Effect> {
        let mut arrays = self.tuple(takes_commas)?;
        let is_map = self.states[state.0].container == Map;
        self.states[state.0].key = vec![Scalar::Int];
        if !is_map && arrays.len() == 1 && self.eat("..") {
            let low = demand(arrays.remove(0), Type::INT)?;
            return Ok(Effect::FillRange(Bounds { low, high: self.typed(Type::INT)? }));
        } else if !is_map {
            self.states[state.0].key = elements(&arrays)?;
        } else if arrays.len() > 1 || arrays[0].ty != Type::Array(Scalar::Int) {
            return Err(mistyped(&arrays[arrays.len() - 1], "one array of integers for a map"));
        }
        Ok(Effect::Fill(arrays))
    }

    /// What follows `do`.
    pub(super) fn action(&mut self) -> Parsed<Action> {
        let start = self.tokens[self.next - 1].start;
        let (state, effect) = if self.at_name_before("(") {
            self.method(EFFECTS)?
        } else {
            let (name, is_map) = (self.peek(), self.at_map());
            let state = self.state_name()?;
            let key = if is_map { self.subscript_key(state)? } else { Vec::new() };
            if !is_map {
                self.check_counter(state, name)?;
            }
            self.expect("=").map_err(|error| error.help("for example `do level = level + 1`"))?;
            (state, Effect::Assign { key, value: self.typed(Type::INT)? })
        };
        self.changes.push(state);
        Ok(Action { state, effect, span: self.span_from(start) })
    }

    /// The call that comes next, if it is `contains` or takes a collection.
    pub(super) fn query(&mut self) -> Parsed<Option<(Node, Type)>> {
        let subject = self.peek_at(2);
        let state = self.names.state(subject.text).filter(|state| {
            self.states[state.0].container != Counter && self.peek_at(3).text != "["
        });
        if self.peek().text == "contains" {
            return self.contains(state).map(Some);
        } else if state.is_none() {
            return Ok(None);
        }
        let (state, query) = self.method(QUERIES)?;
        let State { container, key, .. } = &mut self.states[state.0];
        let is_of_members = match query {
            Query::Size | Query::Different | Query::Count(_) => false,
            Query::Sum | Query::Min | Query::Max | Query::End(_) => *container != Map,
        };
        if is_of_members && key.is_empty() {
            key.push(Scalar::Int);
        }
        let ty = match (&query, &key[..]) {
            _ if !is_of_members => Scalar::Int,
            (Query::End(_), &[one]) | (_, &[one @ Scalar::Int]) => one,
            (Query::Min | Query::Max, [Scalar::Text]) => Scalar::Text,
            _ => {
                let message = format!("expected integers in it, found {}", described(key));
                return Err(SpecError::new(subject.span(), message)
                    .help("keep each part in a state of its own"));
            }
        };
        Ok(Some((Node::State(state, query), Type::One(ty))))
    }

    fn contains(&mut self, state: Option<StateId>) -> Parsed<(Node, Type)> {
        self.next += 2;
        let (haystack, mut parts) = match state {
            Some(state) => (Haystack::State(self.state_name()?), self.states[state.0].key.clone()),
            None => match self.tuple(false)? {
                mut text if text.len() == 1 && text[0].ty == Type::TEXT => {
                    (Haystack::Text(text.remove(0)), vec![Scalar::Text])
                }
                arrays => elements(&arrays).map(|parts| (Haystack::Arrays(arrays), parts))?,
            },
        };
        self.expect(",")?;
        let key = match state {
            Some(state) => self.key_of(state)?,
            None => self.key(&mut parts)?,
        };
        self.expect(")")?;
        Ok((Node::Predicate(Box::new(Predicate::Contains { haystack, key })), Type::Bool))
    }

    /// `name(state)` or `name(state, key)`.
    fn method<T>(&mut self, methods: &[Method<T>]) -> Parsed<(StateId, T)> {
        let name = self.peek();
        self.next += 2;
        let state = self.state_name()?;
        let container = self.states[state.0].container;
        let suits = |method: &&Method<T>| method.0 == name.text && method.1.contains(&container);
        let Some(&(_, _, takes_key, meaning)) = methods.iter().find(suits) else {
            let (kind, known) = (name_of(container), names(methods, container).join(", "));
            let message = format!("expected a function for this {kind}, found `{}`", name.text);
            let help = match container {
                Counter => "a counter is assigned, as in `do level = level + 1`".into(),
                _ => format!("here it takes {known}"),
            };
            return Err(SpecError::new(name.span(), message).help(help));
        };
        let key = takes_key.then(|| self.expect(",").and_then(|()| self.key_of(state)));
        let meant = meaning(key.transpose()?.unwrap_or_default());
        self.expect(")").map(|()| (state, meant))
    }

    pub(super) fn at_map(&self) -> bool {
        self.at_name_before("[")
            && self
                .names
                .state(self.peek().text)
                .is_some_and(|it| self.states[it.0].container == Map)
    }

    /// `map[key]`.
    pub(super) fn lookup(&mut self) -> Parsed<(Node, Type)> {
        let state = self.state_name()?;
        Ok((Node::State(state, Query::Count(self.subscript_key(state)?)), Type::INT))
    }

    /// Only a counter has a value by its name alone.
    pub(super) fn check_counter(&self, state: StateId, name: Token<'_>) -> Parsed<()> {
        let container = self.states[state.0].container;
        if container == Counter {
            return Ok(());
        }
        let message = format!("expected a value, found the {} `{}`", name_of(container), name.text);
        let [asked, done] = [names(QUERIES, container), names(EFFECTS, container)];
        let (asked, done) = (asked.join(", "), done.join(", "));
        Err(SpecError::new(name.span(), message)
            .help(format!("it takes contains, {asked}; and after `do`: {done}")))
    }

    fn state_name(&mut self) -> Parsed<StateId> {
        let state = self.names.state(self.peek().text).ok_or_else(|| {
            self.unexpected("the name of a state")
                .help("declare it first, as in `state seen: set`; a field cannot change")
                .suggest(self.peek().text, self.names.states())
        });
        state.inspect(|_| self.next += 1)
    }

    fn subscript_key(&mut self, state: StateId) -> Parsed<Vec<Expr>> {
        self.expect("[")?;
        let key = self.key_of(state)?;
        self.expect("]").map(|()| key)
    }

    fn key_of(&mut self, state: StateId) -> Parsed<Vec<Expr>> {
        let mut parts = self.states[state.0].key.clone();
        let key = self.key(&mut parts)?;
        // The key may itself have asked about this state.
        if self.states[state.0].key.is_empty() {
            self.states[state.0].key = parts;
        } else if self.states[state.0].key != parts {
            return Err(mistyped(&key[0], &described(&self.states[state.0].key)));
        }
        Ok(key)
    }

    /// One value for each of `parts`. If those are not known yet, it gives them.
    fn key(&mut self, parts: &mut Vec<Scalar>) -> Parsed<Vec<Expr>> {
        let start = self.peek().start;
        let (mut key, mut found) = (Vec::new(), Vec::new());
        for (at, value) in self.tuple(true)?.into_iter().enumerate() {
            let value =
                self.as_word(value, parts.get(at).map_or(Type::Bool, |it| Type::One(*it)))?;
            match value.ty {
                Type::One(scalar) if scalar != Scalar::Real => found.push(scalar),
                _ => return Err(mistyped(&value, "an integer, a word or a string")),
            }
            key.push(value);
        }
        if parts.is_empty() {
            parts.clone_from(&found);
        }
        let are_alike = |(wanted, found): (&Scalar, &Scalar)| self.are_alike(*wanted, *found);
        if parts.len() != found.len() || !parts.iter().zip(&found).all(are_alike) {
            let message = format!("expected {}, found {}", described(parts), described(&found));
            return Err(SpecError::new(self.span_from(start), message)
                .help("all members are of one kind, and words have the same choices"));
        }
        Ok(key)
    }

    /// One expression, or several in parentheses or, if it `takes_commas`, without.
    fn tuple(&mut self, takes_commas: bool) -> Parsed<Vec<Expr>> {
        let mut depth = 0;
        let mut inside = self.tokens[self.next..].iter().map_while(|token| {
            depth += i32::from(matches!(token.text, "(" | "["))
                - i32::from(matches!(token.text, ")" | "]"));
            (depth > 0).then_some(depth == 1 && token.text == ",")
        });
        let is_enclosed = inside.any(|is_comma| is_comma) && self.eat("(");
        let mut all = vec![self.expression()?];
        while (is_enclosed || takes_commas) && self.eat_comma() {
            limits::ARGUMENTS.check(all.len() + 1, self.peek().span())?;
            all.push(self.expression()?);
        }
        if is_enclosed {
            self.expect(")")?;
        }
        Ok(all)
    }
}

fn elements(arrays: &[Expr]) -> Parsed<Vec<Scalar>> {
    let element = |array: &Expr| match array.ty {
        Type::Array(scalar) if scalar != Scalar::Real => Ok(scalar),
        _ => {
            let found = array.ty.name();
            let message = format!("expected an array of integers, words or strings, found {found}");
            Err(SpecError::new(array.span.clone(), message)
                .help("in `lines`, a field is this line's value; `count` takes grids and rows"))
        }
    };
    arrays.iter().map(element).collect()
}

fn described(parts: &[Scalar]) -> String {
    parts.iter().map(|&part| Type::One(part).name()).collect::<Vec<_>>().join(" and ")
}
