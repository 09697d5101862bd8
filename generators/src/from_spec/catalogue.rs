//! Which shapes and options each field takes.

use caseforge_validators::Spec;
use caseforge_validators::ir::{
    self, Cycles, Expr, FieldId, Fold, Function, GraphRules, Kind, Layout, Node, Predicate, Type,
};

use super::model::{Model, Structure};
use crate::shapes::relations::{OF_STRINGS, RELATIONS, Relation};
use crate::shapes::{
    Shape, arrays, graphs, grids, numbers, points, ranges, sequences, strings, trees,
};

/// A field that a `spec` recipe can steer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldInfo {
    /// Its key in a recipe.
    pub name: String,
    /// What it is, such as `integer array`.
    pub kind: String,
    /// Its range, words or alphabet, as the spec gives them.
    pub allowed: String,
    /// The shapes that it takes.
    pub shapes: Vec<&'static str>,
    /// How it can be made from another field, as in `copy:a`.
    pub relations: Vec<&'static str>,
    /// The fields from which it can be made.
    pub sources: Vec<String>,
    /// What may follow its name and a dot, as in `a.change=last`.
    pub options: Vec<&'static str>,
}

/// The fields of a spec, in its order.
pub fn spec_fields(spec: &Spec) -> Vec<FieldInfo> {
    let model = Model::new(spec);
    let describe = |id: FieldId| {
        let field = spec.field(id);
        let (kind, allowed) = match &field.kind {
            Kind::Int(bounds) => ("integer", spec.text(&bounds.span())),
            Kind::Word(words) => ("word", words.join("|")),
            Kind::Real { range, .. } => ("real", spec.text(&range.span())),
            Kind::Big { span, .. } => ("big integer", spec.text(span)),
            Kind::Char(alphabet) => ("character", spec.text(&alphabet.span)),
            Kind::Text { pattern, length, number } => {
                let number = number.iter().map(|range| format!("{} | ", spec.text(&range.span())));
                let length =
                    length.iter().map(|length| format!(" length {}", spec.text(&length.span())));
                ("string", number.chain([spec.text(pattern.span())]).chain(length).collect())
            }
        };
        let layout = match (field.layout, field.in_lines) {
            (Layout::Grid, _) => " grid",
            (Layout::Array, true) => " rows",
            (Layout::Array, _) | (_, true) => " array",
            _ => "",
        };
        let sources = sources(spec, &model, id);
        FieldInfo {
            relations: relations(spec, id)
                .iter()
                .map(|it| it.0)
                .filter(|_| !sources.is_empty())
                .collect(),
            sources: sources.into_iter().map(|other| spec.field(other).name.clone()).collect(),
            options: options(spec, &model, id),
            name: field.name.clone(),
            kind: format!("{kind}{layout}"),
            allowed,
            shapes: shapes(spec, &model, id).into_iter().map(Shape::name).collect(),
        }
    };
    ids(spec).map(describe).collect()
}

pub(super) fn ids(spec: &Spec) -> impl DoubleEndedIterator<Item = FieldId> + use<> {
    (0..spec.fields().len()).map(FieldId)
}

/// The shapes that belong to a field's graph or points, and so to its partner too.
pub(super) fn joint_shapes(model: &Model, id: FieldId) -> Vec<Shape> {
    match model.structure_of(id) {
        Some(
            Structure::Graph { rules: GraphRules { tree: true, .. }, .. }
            | Structure::Parents { .. },
        ) => trees::SHAPES.to_vec(),
        Some(Structure::Graph { rules, .. }) if rules.construction.is_some() => {
            vec![Shape::Uniform, Shape::Sparse, Shape::Dense, Shape::Cycle]
        }
        Some(Structure::Graph { rules, .. }) if rules.cycles != Cycles::Any => {
            [trees::SHAPES, if rules.cycles == Cycles::None { &[] } else { &[Shape::Cycle] }]
                .concat()
        }
        Some(Structure::Graph { .. }) => {
            [graphs::SHAPES, &trees::SHAPES[1..], graphs::PATTERNS].concat()
        }
        Some(Structure::Points { geometry, .. }) if geometry.convex => vec![Shape::Convex],
        Some(Structure::Points { geometry, .. }) => (points::SHAPES.iter().copied())
            .filter(|&shape| {
                !matches!(shape, Shape::Collinear | Shape::TwoLines)
                    || !(geometry.general || geometry.polygon)
            })
            .collect(),
        Some(Structure::Tuples(_)) | None if model.plane_of(id).is_some() => {
            points::SHAPES[1..].to_vec()
        }
        _ => Vec::new(),
    }
}

pub(super) fn shapes(spec: &Spec, model: &Model, id: FieldId) -> Vec<Shape> {
    let (field, own) = (spec.field(id), &model.fields[id.0]);
    let is_column = !model.regions[own.region].is_block;
    let is_bound =
        !matches!(model.structure_of(id), None | Some(Structure::Graph { is_required: false, .. }));
    let of_arrays =
        [arrays::SHAPES, sequences::ORDERS, sequences::REPEATS, numbers::SHAPES].concat();
    let mut shapes: Vec<_> = match &field.kind {
        Kind::Char(_) => [grids::SHAPES, &[Shape::Uniform, Shape::Constant]].concat(),
        Kind::Int(_) if field.layout == Layout::Grid && own.within.distinct => {
            arrays::SHAPES.to_vec()
        }
        Kind::Int(_) if field.layout == Layout::Grid => [grids::SHAPES, &of_arrays].concat(),
        Kind::Text { .. } if own.balanced => strings::BRACKET_SHAPES.to_vec(),
        Kind::Text { pattern, .. } if strings::bracket_pairs(&pattern.symbols()).is_empty() => {
            [strings::SHAPES, strings::ARRAY_SHAPES].concat()
        }
        Kind::Text { .. } => {
            [strings::SHAPES, strings::ARRAY_SHAPES, strings::BRACKET_SHAPES].concat()
        }
        Kind::Int(_) if !is_column => {
            if own.is_size { numbers::SCALES } else { numbers::SHAPES }.to_vec()
        }
        _ if !is_column || is_bound => Vec::new(),
        Kind::Int(_) => of_arrays,
        Kind::Word(_) => vec![
            Shape::Uniform,
            Shape::Sorted,
            Shape::Reversed,
            Shape::Constant,
            Shape::Few,
            Shape::Zigzag,
            Shape::Periodic,
            Shape::Blocks,
            Shape::Skewed,
        ],
        Kind::Real { .. } | Kind::Big { .. } => {
            vec![Shape::Uniform, Shape::Sorted, Shape::Reversed, Shape::Extremes]
        }
    };
    if !matches!(field.kind, Kind::Text { .. }) {
        let is_ordered = own.order.rising || own.order.falling;
        let repeats = own.order.distinct || own.within.distinct;
        shapes.retain(|&shape| match shape {
            Shape::Sorted | Shape::Reversed | Shape::Zigzag => !is_ordered,
            Shape::Mountain | Shape::Valley | Shape::NearlySorted | Shape::OneCycle => !is_ordered,
            Shape::Constant | Shape::Few => !repeats,
            Shape::Large => true,
            _ => {
                !repeats
                    || !sequences::REPEATS.contains(&shape) && !numbers::SHAPES.contains(&shape)
            }
        });
    }
    shapes.extend(is_weight(spec, model, id).then_some(Shape::Potential));
    shapes.extend(model.range_of(id).map_or(&[][..], |_| ranges::SHAPES));
    let joint = joint_shapes(model, id).into_iter().filter(|shape| !shapes.contains(shape));
    shapes.extend(joint.collect::<Vec<_>>());
    shapes
}

/// Whether a field is a quantity on each edge of a graph, in no order.
fn is_weight(spec: &Spec, model: &Model, id: FieldId) -> bool {
    let own = &model.fields[id.0];
    let follows = |it: &Structure| matches!(it, Structure::Graph { ends, .. } if ends[1] < id);
    is_quantity(spec, model, id)
        && own.order.is_free()
        && model.structure_of(id).is_none()
        && model.regions[own.region].structures.iter().any(follows)
}

/// What may follow a field's name and a dot.
pub(super) fn options(spec: &Spec, model: &Model, id: FieldId) -> Vec<&'static str> {
    let field = spec.field(id);
    let mut options = match &field.kind {
        Kind::Char(_) => vec!["density", "letters"],
        Kind::Int(_) if field.layout == Layout::Grid => vec!["density", "values"],
        Kind::Int(_) | Kind::Word(_) if !model.regions[model.fields[id.0].region].is_block => {
            vec!["values", "period", "mostly"]
        }
        Kind::Int(_) | Kind::Word(_) => Vec::new(),
        Kind::Text { .. } => vec!["length", "letters", "period", "values", "text"],
        Kind::Real { .. } => vec!["decimals"],
        Kind::Big { .. } => vec!["digits"],
    };
    let is_joint = !joint_shapes(model, id).is_empty() || model.range_of(id).is_some();
    options.extend(is_joint.then_some("shuffle"));
    options
        .extend((!matches!(field.kind, Kind::Real { .. } | Kind::Big { .. })).then_some("change"));
    options.extend(["scale", "shift"].into_iter().filter(|_| is_quantity(spec, model, id)));
    options
}

/// Whether a field is an integer that neither counts nor labels anything.
pub(super) fn is_quantity(spec: &Spec, model: &Model, id: FieldId) -> bool {
    let kind = &spec.field(id).kind;
    let bounds = kind.bounds().into_iter().flat_map(|it| it.low.fields().chain(it.high.fields()));
    matches!(kind, Kind::Int(_)) && !bounds.chain([id]).any(|it| is_size(spec, model, it))
}

pub(super) fn relations(spec: &Spec, id: FieldId) -> &'static [(&'static str, Relation)] {
    if matches!(spec.field(id).kind, Kind::Int(_)) { RELATIONS } else { &RELATIONS[..OF_STRINGS] }
}

/// The fields from which one can be made: earlier ones of its kind, its own earlier values,
/// and for a single number on which nothing depends, the later arrays of its block too.
pub(super) fn sources(spec: &Spec, model: &Model, id: FieldId) -> Vec<FieldId> {
    let (field, own) = (spec.field(id), &model.fields[id.0]);
    let is_single = |id: FieldId| {
        model.regions[model.fields[id.0].region].is_block && spec.field(id).layout != Layout::Grid
    };
    let is_built =
        !matches!(model.structure_of(id), None | Some(Structure::Graph { is_required: false, .. }));
    let may_wait = is_single(id) && !is_bound(spec, id) && !is_constrained(spec, id);
    let suits = |&other: &FieldId| {
        let source = spec.field(other);
        let is_earlier = other < id && field.path.starts_with(&source.path);
        match (&field.kind, &source.kind) {
            (Kind::Int(_), Kind::Int(_)) if !own.is_size && !is_size(spec, model, other) => {
                is_earlier
                    || other == id && !model.regions[own.region].is_block
                    || other > id && may_wait && source.path == field.path && !is_single(other)
            }
            (Kind::Text { pattern, .. }, Kind::Text { pattern: theirs, .. }) => {
                !pattern.is_wide()
                    && !theirs.is_wide()
                    && (is_earlier || other == id && field.in_lines)
            }
            _ => false,
        }
    };
    ids(spec).filter(suits).filter(|_| !is_built).collect()
}

/// Whether a field occurs in a requirement.
pub(super) fn is_constrained(spec: &Spec, id: FieldId) -> bool {
    ir::requirements(spec).iter().any(|it| it.condition.fields().any(|named| named == id))
}

/// Whether the requirements on a field only compare it, and so still hold once it is rescaled.
pub(super) fn is_only_compared(spec: &Spec, id: FieldId) -> bool {
    let all = ir::requirements(spec).into_iter().flat_map(|it| it.condition.conjuncts());
    all.filter(|it| it.fields().any(|named| named == id)).all(|it| {
        match (it.predicate(), &it.node) {
            (Some(Predicate::Permutation { .. } | Predicate::Prime(_)), _) => false,
            (None, Node::Compare(_, pair)) => pair.iter().all(|side| side.whole_field().is_some()),
            (predicate, _) => predicate.is_some(),
        }
    })
}

/// Whether a field occurs in the bounds of another.
pub(super) fn is_bound(spec: &Spec, id: FieldId) -> bool {
    let mut all = spec.fields().iter().flat_map(|field| field.kind.bounds());
    all.any(|bounds| bounds.low.fields().chain(bounds.high.fields()).any(|named| named == id))
}

/// Whether a field is the one thing outside a `repeat`, and so most likely counts separate tests.
pub(super) fn counts_tests(spec: &Spec, model: &Model, id: FieldId) -> bool {
    model.counted_by(id).any(|region| region.is_block)
        && ids(spec).all(|other| spec.field(other).path.is_empty() == (other == id))
}

/// Whether a field is a count or a length, or else a single number that bounds the labels in a loop.
pub(super) fn is_size(spec: &Spec, model: &Model, id: FieldId) -> bool {
    let is_single = |id: FieldId| model.regions[model.fields[id.0].region].is_block;
    let bounds_labels = || {
        let columns = ids(spec).filter(|&other| !is_single(other));
        columns
            .flat_map(|other| spec.field(other).kind.bounds())
            .any(|it| it.high.fields().any(|named| named == id))
    };
    spec.field(id).layout != Layout::Grid
        && (model.fields[id.0].is_size || is_single(id) && bounds_labels())
}

/// Whether a field is the number of edges of a graph that is no tree.
pub(super) fn counts_edges(model: &Model, id: FieldId) -> Option<[FieldId; 2]> {
    model.counted_by(id).flat_map(|region| &region.structures).find_map(|structure| match structure
    {
        Structure::Graph { ends, rules, vertices, .. }
            if !rules.tree && !vertices.mentions(id.0) =>
        {
            Some(*ends)
        }
        _ => None,
    })
}

/// `.repair=yes`, if drawing again would favour the smallest and plainest inputs of this spec.
pub(super) fn repair_word(spec: &Spec) -> Option<String> {
    let mut parts = ir::requirements(spec).into_iter().flat_map(|it| it.condition.descendants());
    let is_hard = parts.any(|part| match &part.node {
        Node::Fold { .. } | Node::Slice(..) | Node::Or(_) => true,
        Node::Call(Function::Count, of) => matches!(of[1].node, Node::Current(_) | Node::Field(_)),
        Node::Call(Function::Min | Function::Max | Function::Different, _) => true,
        Node::Call(Function::Gcd, _) => true,
        Node::Compare(_, pair) => pair.iter().all(|side| side.ty == Type::TEXT),
        _ => matches!(part.predicate(), Some(Predicate::Prime(_))),
    });
    (is_hard && !super::prepared::needs_repairs(spec)).then(|| ".repair=yes".into())
}

/// Whether a state, or a search among earlier values, decides what a field may be.
pub(super) fn is_dependent(spec: &Spec, model: &Model, id: FieldId) -> bool {
    let bounds = spec.field(id).kind.bounds();
    let searches = |part: &&Expr| match &part.node {
        Node::Fold { fold: Fold::Any, .. } | Node::Call(Function::Count, _) => true,
        _ => matches!(part.predicate(), Some(Predicate::Contains { .. })),
    };
    let parts = ir::requirements(spec).into_iter().flat_map(|it| it.condition.descendants());
    bounds.iter().any(|bounds| bounds.low.has_state() || bounds.high.has_state())
        || parts.filter(searches).any(|search| {
            search.fields().any(|field| field == id)
                && search.fields().any(|field| field < id && !model.fields[field.0].is_size)
        })
}
