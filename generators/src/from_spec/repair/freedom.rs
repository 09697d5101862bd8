//! Decides from the spec's text which fields a repair may change, and how.

use std::ptr;

use caseforge_validators::Spec;
use caseforge_validators::ir::{
    Action, Container, Count, Expr, FieldId, Function, Item, Kind, Layout, Node, Pattern,
    Requirement, Step,
};
use foldhash::HashSet;

use super::Part;
use crate::from_spec::model::Structure;
use crate::from_spec::prepared::Prepared;

pub(crate) struct Freedom {
    /// Of each field, unless it stays as it is.
    styles: Vec<Option<Style>>,
    /// The addresses of the expressions whose values may change.
    moving: HashSet<usize>,
}

pub(super) struct Style {
    /// What a character may be. It is empty for a string that can only be replaced as a whole.
    pub(super) symbols: Option<Vec<u8>>,
    /// Whether the recipe chose its values, so that a new one stays near the old.
    pub(super) keeps_near: bool,
    pub(super) is_scalar: bool,
}

/// What one bound, condition or action ties together.
struct Link<'s> {
    exprs: Vec<&'s Expr>,
    /// Fields by their ids, and then states.
    names: Vec<usize>,
}

/// Collects the links that come before the target, and the target's own.
struct Linker<'s> {
    spec: &'s Spec,
    target: &'s Requirement,
    is_done: bool,
    links: Vec<Link<'s>>,
    is_drawn: Vec<bool>,
}

impl Freedom {
    pub(crate) fn new(spec: &Spec, prepared: &Prepared, part: Part, target: &Requirement) -> Self {
        let fields = spec.fields().len();
        let is_drawn = vec![false; fields];
        let mut linker = Linker { spec, target, is_done: false, links: Vec::new(), is_drawn };
        match part {
            Part::Steps(steps) => linker.steps(steps),
            Part::Line(items) => linker.items(items),
        }
        let style =
            |id: usize| linker.is_drawn[id].then(|| Style::new(spec, prepared, FieldId(id)));
        let styles: Vec<_> = (0..fields).map(|id| style(id).flatten()).collect();
        let may_move = |name: usize| match styles.get(name) {
            Some(style) => style.is_some(),
            None => spec.states()[name - fields].container == Container::Counter,
        };
        let is_scalar = |name: usize| matches!(styles.get(name), Some(Some(it)) if it.is_scalar);

        let mut is_free = vec![false; fields + spec.states().len()];
        let mut pending = linker.links.last().map_or(Vec::new(), |own| own.names.clone());
        while let Some(name) = pending.pop() {
            if may_move(name) && !std::mem::replace(&mut is_free[name], true) {
                let links = linker.links.iter().filter(|link| link.names.contains(&name));
                // An earlier scalar, such as a bound, would tie everything together.
                let tied = links.flat_map(|link| &link.names);
                pending.extend(tied.filter(|&&other| other > name || !is_scalar(other)));
            }
        }
        let exprs = linker.links.iter().flat_map(|link| &link.exprs);
        let moving = (exprs.flat_map(|expr| expr.descendants()))
            .filter(|expr| names(spec, expr).into_iter().any(|name| is_free[name]))
            .map(|expr| ptr::from_ref(expr).addr())
            .collect();
        let styles = styles.into_iter().zip(is_free).map(|(it, is_free)| it.filter(|_| is_free));
        Self { styles: styles.collect(), moving }
    }

    pub(crate) fn is_free(&self, field: FieldId) -> bool {
        self.styles[field.0].is_some()
    }

    pub(super) fn style(&self, field: FieldId) -> Option<&Style> {
        self.styles[field.0].as_ref()
    }

    pub(super) fn moves(&self, expr: &Expr) -> bool {
        self.moving.contains(&ptr::from_ref(expr).addr())
    }
}

impl Style {
    fn new(spec: &Spec, prepared: &Prepared, id: FieldId) -> Option<Self> {
        let (field, steer) = (spec.field(id), prepared.steer(id));
        let is_built = match prepared.model.structure_of(id) {
            Some(Structure::Graph { rules, .. }) => {
                rules.connected
                    || rules.acyclic
                    || rules.bipartite
                    || rules.one_way && rules.no_repeats
            }
            Some(Structure::Parents { is_rising, .. }) => !is_rising,
            Some(Structure::Points { .. }) => true,
            Some(Structure::Tuples(_)) | None => false,
        };
        let symbols = match &field.kind {
            Kind::Int(_) | Kind::Word(_) => None,
            Kind::Char(alphabet) => Some(steer.letters.clone().unwrap_or(alphabet.symbols())),
            Kind::Text { .. } if steer.text.is_some() => return None,
            Kind::Text { pattern: pattern @ Pattern::Alphabet(_), number: None, .. }
                if !pattern.is_wide() =>
            {
                Some(prepared.strings[id.0].letters.clone())
            }
            Kind::Text { .. } => Some(Vec::new()),
            Kind::Real { .. } | Kind::Big { .. } => return None,
        };
        let is_size = symbols.is_none() && prepared.model.fields[id.0].is_size;
        let keeps_near = match symbols {
            Some(_) => false,
            None => is_size || steer.end.is_some() || steer.shape().is_some(),
        };
        let is_scalar = symbols.is_none() && field.layout == Layout::Single && !field.in_lines;
        (!is_built).then_some(Self { symbols, keeps_near, is_scalar })
    }
}

/// The fields and states on whose values an expression depends. No repair changes a length.
fn names(spec: &Spec, expr: &Expr) -> Vec<usize> {
    if matches!(&expr.node, Node::Call(Function::Len, of) if of[0].whole_field().is_some()) {
        return Vec::new();
    }
    let state = expr.state().map(|state| spec.fields().len() + state.0);
    let inner = expr.operands().into_iter().flat_map(|operand| names(spec, operand));
    inner.chain(expr.field().map(|field| field.0)).chain(state).collect()
}

impl<'s> Linker<'s> {
    fn link(&mut self, exprs: Vec<&'s Expr>, own: Option<usize>) {
        let names = exprs.iter().flat_map(|expr| names(self.spec, expr)).chain(own).collect();
        self.links.push(Link { exprs, names });
    }

    fn field(&mut self, id: FieldId) {
        let bounds = self.spec.field(id).kind.bounds();
        self.is_drawn[id.0] = true;
        self.link(bounds.into_iter().flat_map(|it| [&it.low, &it.high]).collect(), Some(id.0));
    }

    /// What has been used as a count must stay.
    fn size(&mut self, size: &'s Expr) {
        size.fields().for_each(|field| self.is_drawn[field.0] = false);
        self.link(vec![size], None);
    }

    fn count(&mut self, count: &'s Count) {
        match count {
            Count::Exactly(size) => self.size(size),
            Count::Until { field, .. } => {
                self.field(*field);
                self.is_drawn[field.0] = false;
            }
        }
    }

    fn require(&mut self, requirement: &'s Requirement) {
        self.link(vec![&requirement.condition], None);
        self.is_done = ptr::eq(requirement, self.target);
    }

    fn action(&mut self, action: &'s Action) {
        self.link(action.operands(), Some(self.spec.fields().len() + action.state.0));
    }

    fn steps(&mut self, steps: &'s [Step]) {
        for step in steps {
            match step {
                _ if self.is_done => return,
                Step::Line(items) => self.items(items),
                Step::Lines { count, items } => {
                    self.count(count);
                    self.items(items);
                }
                Step::Grid { field, rows, columns } => {
                    [rows, columns].into_iter().for_each(|side| self.size(side));
                    self.field(*field);
                }
                Step::Repeat { .. } => {}
                Step::If(branch) => {
                    self.link(vec![&branch.condition], None);
                    [&branch.then, &branch.otherwise].into_iter().for_each(|arm| self.steps(arm));
                }
                Step::Require(requirement) => self.require(requirement),
                Step::Do(action) => self.action(action),
            }
        }
    }

    fn items(&mut self, items: &'s [Item]) {
        for item in items {
            match item {
                _ if self.is_done => return,
                Item::Literal(_) => {}
                Item::Field(field) => self.field(*field),
                Item::Arrays { count, fields } => {
                    self.count(count);
                    fields.iter().for_each(|&field| self.field(field));
                }
                Item::If(branch) => {
                    self.link(vec![&branch.condition], None);
                    [&branch.then, &branch.otherwise].into_iter().for_each(|arm| self.items(arm));
                }
                Item::Require(requirement) => self.require(requirement),
                Item::Do(action) => self.action(action),
            }
        }
    }
}
