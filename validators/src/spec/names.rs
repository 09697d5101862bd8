//! The names of a spec, and what each means where it is used.

use super::SpecError;
use super::lexer::Token;
use super::limits;
use super::parser::{Parsed, Parser};
use crate::ir::{Field, FieldId, Kind, Layout, Node, Query, Scalar, StateId, Type};

/// Words that would be read as something else where a name may stand.
const RESERVED: [&str; 9] =
    ["index", "if", "else", "require", "char", "string", "regex", "real", "bigint"];

#[derive(Default)]
pub(super) struct Names<'a>(Vec<Name<'a>>);

struct Name<'a> {
    text: &'a str,
    meaning: Meaning,
    visible: bool,
}

#[derive(Clone)]
pub(super) enum Meaning {
    /// A constant, or the variable of a fold.
    Value(Node, Type),
    Field(FieldId),
    State(StateId),
}

impl<'a> Names<'a> {
    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn declare(&mut self, name: Token<'a>, meaning: Meaning) -> Parsed<()> {
        limits::NAMES.check(self.count() + 1, name.span())?;
        let taken = self.0.iter().any(|known| known.visible && known.text == name.text);
        if taken || RESERVED.contains(&name.text) {
            let why = if taken { " again" } else { ", which the language uses" };
            let message = format!("expected a new name, found `{}`{why}", name.text);
            return Err(SpecError::new(name.span(), message).help("choose another name"));
        }
        self.0.push(Name { text: name.text, meaning, visible: true });
        Ok(())
    }

    /// The state that a name in scope stands for.
    pub(super) fn state(&self, text: &str) -> Option<StateId> {
        self.0.iter().find_map(|name| match name.meaning {
            Meaning::State(state) if name.visible && name.text == text => Some(state),
            _ => None,
        })
    }

    /// The names of the states in scope.
    pub(super) fn states(&self) -> impl Iterator<Item = &'a str> {
        let is_state = |name: &&Name<'_>| name.visible && matches!(name.meaning, Meaning::State(_));
        self.0.iter().filter(is_state).map(|name| name.text)
    }

    pub(super) fn end_from(&mut self, first: usize) {
        self.0[first..].iter_mut().for_each(|name| name.visible = false);
    }

    /// After `lines`, the fields of its branches are arrays, unless two share a name.
    pub(super) fn reveal_fields_from(&mut self, first: usize) {
        for at in first..self.0.len() {
            let is_field = |name: &&Name<'_>| matches!(name.meaning, Meaning::Field(_));
            let namesakes = self.0[first..]
                .iter()
                .filter(is_field)
                .filter(|name| name.text == self.0[at].text)
                .count();
            let reveal = is_field(&&self.0[at]) && namesakes == 1;
            self.0[at].visible |= reveal;
            self.0[at].visible &= !matches!(self.0[at].meaning, Meaning::State(_));
        }
    }
}

impl<'a> Parser<'a> {
    /// Adds a field, which has no name in scope yet.
    pub(super) fn add_field(&mut self, name: Token<'a>, kind: Kind, layout: Layout) -> FieldId {
        let ends = kind.bounds().into_iter().flat_map(|bounds| [&bounds.low, &bounds.high]);
        let varies = ends.flat_map(|end| end.descendants()).any(|expr| {
            matches!(expr.node, Node::Current(_) | Node::Counter(_)) || expr.state().is_some()
        });
        let (path, slot, in_lines) =
            (self.path.clone(), self.take_slot(), self.context.lines_from.is_some());
        self.fields.push(Field {
            name: name.text.into(),
            path,
            slot,
            kind,
            layout,
            in_lines,
            varies,
            spelling: None,
        });
        FieldId(self.fields.len() - 1)
    }

    pub(super) fn declare_field(
        &mut self,
        name: Token<'a>,
        kind: Kind,
        layout: Layout,
    ) -> Parsed<FieldId> {
        let field = self.add_field(name, kind, layout);
        self.names.declare(name, Meaning::Field(field)).map(|()| field)
    }

    pub(super) fn resolve(&self, name: Token<'a>) -> Parsed<(Node, Type)> {
        let error = |message| SpecError::new(name.span(), message);
        if name.text == "index" {
            let counter = self.context.index.map(|depth| (Node::Counter(depth), Type::INT));
            return counter.ok_or_else(|| {
                error("`index` is known only in an array, `lines` or `repeat`".into())
            });
        }
        let namesakes = || self.names.0.iter().rev().filter(|known| known.text == name.text);
        let summed = |known: &&Name<'_>| match known.meaning {
            Meaning::Field(field) => self.context.in_total && self.path_below(field).is_some(),
            Meaning::Value(..) | Meaning::State(_) => false,
        };
        match namesakes().find(|known| known.visible).or_else(|| namesakes().find(summed)) {
            Some(Name { meaning: Meaning::Value(node, ty), .. }) => Ok((node.clone(), *ty)),
            Some(Name { meaning: Meaning::Field(field), .. }) => Ok(self.reference(*field)),
            Some(Name { meaning: Meaning::State(state), .. }) => self
                .check_counter(*state, name)
                .map(|()| (Node::State(*state, Query::Size), Type::INT)),
            None if namesakes().next().is_some() => Err(error(format!(
                "`{}` belongs to a branch or a `repeat` that has ended",
                name.text
            ))
            .help(format!("move this in there; `total({})` sums over a `repeat`", name.text))),
            None => Err(error(format!("expected a field or a constant, found `{}`", name.text))
                .help("a name can be used only after it is declared")
                .suggest(name.text, self.names.0.iter().map(|known| known.text))),
        }
    }

    /// The `repeat` slots that lead from the current block down to a field, if any do.
    pub(super) fn path_below(&self, field: FieldId) -> Option<&[usize]> {
        self.fields[field.0].path.strip_prefix(&self.path[..]).filter(|below| !below.is_empty())
    }

    fn reference(&self, id: FieldId) -> (Node, Type) {
        let field = &self.fields[id.0];
        let scalar = match field.kind {
            Kind::Char(_) => return (Node::Field(id), Type::CharGrid),
            _ if field.layout == Layout::Grid => return (Node::Field(id), Type::IntGrid),
            Kind::Int(_) => Scalar::Int,
            Kind::Word(_) => Scalar::Word(id),
            Kind::Real { .. } => Scalar::Real,
            Kind::Big { .. } => Scalar::Big,
            Kind::Text { .. } => Scalar::Text,
        };
        let open = [self.context.lines_from, self.context.array_from];
        let open = open.iter().flatten().filter(|&&first| id.0 >= first).count();
        let ty =
            match usize::from(field.in_lines) + usize::from(field.layout == Layout::Array) - open {
                0 => Type::One(scalar),
                1 => Type::Array(scalar),
                _ => Type::Rows(scalar),
            };
        (if open > 0 { Node::Current(id) } else { Node::Field(id) }, ty)
    }
}
