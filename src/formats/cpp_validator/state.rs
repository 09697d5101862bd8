//! Writes what changes a state, and what asks about one.

use caseforge_validators::ir::{Action, Effect, Expr, Haystack, Query, Side, StateId};

use super::Writer;

impl Writer<'_> {
    pub(super) fn action(&mut self, action: &Action) {
        let method = match &action.effect {
            Effect::Fill(_) => "fill",
            Effect::FillRange(_) => "fill_range",
            Effect::Assign { .. } => "assign",
            Effect::Insert(_) => "insert",
            Effect::Remove(_) => "remove",
            Effect::Push(Side::Front, _) => "push_front",
            Effect::Push(Side::Back, _) => "push_back",
            Effect::Pop(Side::Front) => "pop_front",
            Effect::Pop(Side::Back) => "pop_back",
        };
        let operands = self.list(action.operands());
        self.put(&format!("{}.{method}({operands});", self.states[action.state.0]));
    }

    pub(super) fn query(&mut self, state: StateId, query: &Query) -> String {
        let (method, key) = match query {
            Query::Size => ("size", &[][..]),
            Query::Different => ("different", &[][..]),
            Query::Sum => ("sum", &[][..]),
            Query::Min => ("least", &[][..]),
            Query::Max => ("greatest", &[][..]),
            Query::End(Side::Front) => ("front", &[][..]),
            Query::End(Side::Back) => ("back", &[][..]),
            Query::Count(key) => ("count", &key[..]),
        };
        let key = self.list(key);
        format!("{}.{method}({key})", self.states[state.0])
    }

    pub(super) fn contains(&mut self, haystack: &Haystack, key: &[Expr]) -> String {
        let key = self.list(key);
        match haystack {
            Haystack::State(state) => format!("{}.contains({key})", self.states[state.0]),
            Haystack::Arrays(arrays) => format!("contains({}, {key})", self.list(arrays)),
            Haystack::Text(text) => format!("has_substring({}, {key})", self.expression(text)),
        }
    }

    fn list<'e>(&mut self, values: impl IntoIterator<Item = &'e Expr>) -> String {
        values.into_iter().map(|value| self.typed(value)).collect::<Vec<_>>().join(", ")
    }
}
