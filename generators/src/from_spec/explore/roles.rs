//! Recognises what each field of a spec is for.

use std::cell::RefCell;

use caseforge_validators::Spec;
use caseforge_validators::ir::{
    Action, Branch, Effect, Expr, FieldId, Kind, Layout, Predicate, Requirement, Visitor,
};

use crate::from_spec::catalogue::{counts_edges, counts_tests, ids, is_size};
use crate::from_spec::model::{Model, Structure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The count of separate tests.
    Rounds,
    Size,
    /// The number of edges of the graph with these ends.
    Edges([FieldId; 2]),
    Scalar,
    /// The first single vertex in a spec with a graph, and any further one. Or a grid's two cells.
    Start,
    Goal,
    Values,
    /// Values that a size bounds: indices or vertices.
    Labels,
    Operation,
    /// The first of two columns. Each also takes the words of its own values, if it is no graph.
    Graph {
        is_required: bool,
    },
    Range,
    Points,
    /// The second of such a pair, or a field that the earlier lines leave little choice.
    Follower,
    Text,
    Grid,
    /// A real or a big integer.
    Other,
}

/// The fields that decide a branch, that must be in a state, and that are put in one.
#[derive(Default)]
struct Uses {
    selectors: RefCell<Vec<FieldId>>,
    members: Vec<FieldId>,
    added: Vec<FieldId>,
}

impl<'a> Visitor<'a> for Uses {
    fn require(&mut self, requirement: &'a Requirement) {
        for condition in requirement.condition.conjuncts() {
            if let Some(Predicate::Contains { key, .. }) = condition.predicate() {
                self.members.extend(key.iter().filter_map(Expr::whole_field));
            }
        }
    }

    fn action(&mut self, action: &'a Action) {
        if !matches!(action.effect, Effect::Remove(_)) {
            self.added.extend(action.operands().into_iter().flat_map(Expr::fields));
        }
    }
    fn arms<T>(&self, branch: &'a Branch<T>) -> [&'a [T]; 2] {
        self.selectors.borrow_mut().extend(branch.condition.fields());
        [&branch.then, &branch.otherwise]
    }
}

pub(super) fn role(spec: &Spec, model: &Model, id: FieldId) -> Role {
    let (field, own, range) = (spec.field(id), &model.fields[id.0], model.ranges[id.0]);
    let region = &model.regions[own.region];
    match (&field.kind, field.layout) {
        (_, Layout::Grid) => return Role::Grid,
        (Kind::Text { .. }, _) => return Role::Text,
        (Kind::Real { .. } | Kind::Big { .. } | Kind::Char(_), _) => return Role::Other,
        (Kind::Word(_), _) if region.is_block => return Role::Other,
        (Kind::Word(_), _) => return Role::Operation,
        (Kind::Int(_), _) => {}
    }
    let mut uses = Uses::default();
    uses.steps(&spec.root().steps);
    let begins_lines = field.in_lines && region.fields.len() > 1 && region.fields[0] == id;
    let is_code = range.width() <= 9
        && own.bounds.is_empty()
        && (begins_lines || uses.selectors.borrow().contains(&id));
    let first = |pair: &[FieldId], role| if pair[0] == id { role } else { Role::Follower };
    let is_named = |axes: &[FieldId; 2]| {
        axes.iter()
            .zip(['x', 'y'])
            .all(|(&axis, name)| spec.field(axis).name.to_lowercase().contains(name))
    };
    let limits = |id| spec.field(id).kind.bounds().first().map(|bounds| spec.text(&bounds.span()));
    let is_vertex = |id: FieldId| {
        let mut structures = model.regions.iter().flat_map(|region| &region.structures);
        model.regions[model.fields[id.0].region].is_block
            && structures.any(|it| matches!(it, Structure::Graph { ends, .. } if limits(ends[0]) == limits(id) && model.range_of(ends[0]).is_none()))
    };
    // Two cells are the last four single numbers that the sides of a grid bound.
    let is_coordinate = |&id: &FieldId| {
        let high = spec.field(id).kind.bounds().first().map(|it| Vec::from_iter(it.high.fields()));
        model.regions[model.fields[id.0].region].is_block
            && spec.field(id).layout == Layout::Single
            && !is_size(spec, model, id)
            && high.is_some_and(|it| it.iter().any(|side| model.fields[side.0].is_size))
    };
    let has_grid = spec.fields().iter().any(|it| it.layout == Layout::Grid);
    let cells = Vec::from_iter(ids(spec).rev().filter(|_| has_grid).filter(is_coordinate).take(4));
    match (model.structure_of(id), model.range_of(id), counts_edges(model, id)) {
        _ if counts_tests(spec, model, id) => Role::Rounds,
        (.., Some(ends)) if region.is_block => Role::Edges(ends),
        _ if is_size(spec, model, id) => Role::Size,
        _ if is_vertex(id) && (0..id.0).map(FieldId).any(is_vertex) => Role::Goal,
        _ if is_vertex(id) => Role::Start,
        _ if cells.len() == 4 && cells[..2].contains(&id) => Role::Goal,
        _ if cells.len() == 4 && cells[2..].contains(&id) => Role::Start,
        _ if region.is_block => Role::Scalar,
        _ if is_code => Role::Operation,
        _ if uses.members.contains(&id) && !uses.added.contains(&id) => Role::Follower,
        (Some(Structure::Graph { ends, rules, .. }), Some(_), _)
            if rules.one_way && rules.no_repeats =>
        {
            first(ends, Role::Graph { is_required: true })
        }
        (_, Some(ends), _) => first(&ends, Role::Range),
        (Some(Structure::Graph { ends, is_required: true, .. }), ..) => {
            first(ends, Role::Graph { is_required: true })
        }
        (Some(Structure::Graph { ends, .. }), ..) if ends[0] == id => {
            Role::Graph { is_required: false }
        }
        (Some(Structure::Parents { .. }), ..) => Role::Graph { is_required: true },
        (Some(Structure::Points { axes, .. }), ..) => first(axes, Role::Points),
        _ if model.plane_of(id).is_some_and(|axes| axes[0] == id && is_named(&axes)) => {
            Role::Points
        }
        _ if field.varies => Role::Follower,
        _ if own.bounds.is_empty() => Role::Values,
        _ => Role::Labels,
    }
}
