//! Writes what changes a state, and what asks about one. A counter is a plain `Int`.

use caseforge_validators::ir::{
    Action, Container, Effect, Expr, Haystack, Query, Scalar, Side, StateId, Type,
};

use super::Writer;
use super::names::literal;

impl Writer<'_> {
    /// All are declared at the top of `main`, as a `state` starts its own anew.
    pub(super) fn declare_states(&mut self) {
        for (state, name) in self.spec.states().iter().zip(self.states.clone()) {
            self.put(&match state.container {
                Container::Counter => format!("[[maybe_unused]] Int {name};"),
                Container::Set => format!("State {name}(State::UNIQUE);"),
                Container::Multiset => format!("State {name}(State::COUNTED);"),
                Container::Map => format!("State {name}(State::VALUES);"),
                Container::Stack | Container::Queue | Container::Deque => {
                    format!("State {name}(State::IN_ORDER);")
                }
            });
        }
    }

    pub(super) fn action(&mut self, action: &Action) {
        let change = match &action.effect {
            Effect::Fill(arrays) if arrays.is_empty() => ".clear()".into(),
            Effect::Fill(arrays) => format!(".fill({})", self.list(arrays)),
            Effect::FillRange(range) => format!(".fill_range({})", self.bounds(range)),
            Effect::Assign { key, value } if key.is_empty() => {
                format!(" = {}", self.expression(value))
            }
            Effect::Assign { key, value } => {
                format!(".assign({}, {})", self.key(key), self.expression(value))
            }
            Effect::Insert(key) => format!(".insert({})", self.key(key)),
            Effect::Remove(key) => format!(".remove({})", self.key(key)),
            Effect::Push(side, key) => format!(".push_{}({})", end(*side), self.key(key)),
            Effect::Pop(side) => format!(".pop_{}()", end(*side)),
        };
        self.put(&format!("{}{change};", self.states[action.state.0]));
    }

    pub(super) fn query(&mut self, state: StateId, query: &Query, ty: Type) -> String {
        let name = self.states[state.0].clone();
        let member = match query {
            Query::Size if self.is_counter(state) => return name,
            Query::Size => return format!("{name}.size()"),
            Query::Different => return format!("{name}.key_count()"),
            Query::Sum => return format!("{name}.added_up()"),
            Query::Count(key) => return format!("{name}.count_of({})", self.key(key)),
            Query::Min => "lowest",
            Query::Max => "highest",
            Query::End(side) => end(*side),
        };
        match ty.scalar() {
            Some(Scalar::Word(_)) => format!("{name}.{member}().as_word()"),
            Some(Scalar::Text) => format!("Text({name}.{member}().text)"),
            Some(Scalar::Big) => format!("Big(Text({name}.{member}().text))"),
            Some(Scalar::Int | Scalar::Real) | None => format!("Int({name}.{member}().number)"),
        }
    }

    /// A number that is the same only while the state is.
    pub(super) fn version(&self, state: StateId) -> String {
        let name = &self.states[state.0];
        if self.is_counter(state) { name.clone() } else { format!("{name}.changes") }
    }

    pub(super) fn contains(&mut self, haystack: &Haystack, key: &[Expr]) -> String {
        let members = match haystack {
            Haystack::State(state) => self.states[state.0].clone(),
            Haystack::Text(text) => {
                return format!("has_substring({}, {})", self.expression(text), self.list(key));
            }
            Haystack::Arrays(arrays) => {
                if let [array] = &arrays[..]
                    && matches!(array.ty.scalar(), Some(Scalar::Int | Scalar::Word(_)))
                {
                    return format!("({} > 0)", self.count(array, &key[0]));
                }
                let members = format!("members_of({})", self.list(arrays));
                self.remembered(arrays, members)
            }
        };
        format!("{members}.contains({})", self.key(key))
    }

    fn is_counter(&self, state: StateId) -> bool {
        self.spec.states()[state.0].container == Container::Counter
    }

    fn key(&mut self, parts: &[Expr]) -> String {
        format!("key_of({})", self.list(parts))
    }

    fn list(&mut self, values: &[Expr]) -> String {
        let value = |value: &Expr| match value.constant().zip(self.word(value)) {
            Some((place, word)) => format!("Word{{{}, {place}}}", literal(word)),
            None => self.typed(value),
        };
        values.iter().map(value).collect::<Vec<_>>().join(", ")
    }
}

fn end(side: Side) -> &'static str {
    match side {
        Side::Front => "front",
        Side::Back => "back",
    }
}
