//! Which shapes and options each field takes.

use caseforge_validators::Spec;
use caseforge_validators::ir::{
    self, Cycles, Expr, FieldId, Fold, Function, GraphRules, Kind, Layout, Node, Predicate, Type,
};

use super::model::{Model, Structure};
use crate::shapes::{Shape, arrays, graphs, grids, points, strings, trees};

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
        FieldInfo {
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
        Some(Structure::Graph { .. }) => [graphs::SHAPES, &trees::SHAPES[1..]].concat(),
        Some(Structure::Points { geometry, .. }) if geometry.convex => vec![Shape::Convex],
        Some(Structure::Points { geometry, .. }) => (points::SHAPES.iter().copied())
            .filter(|&shape| shape != Shape::Collinear || !(geometry.general || geometry.polygon))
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
    let mut shapes: Vec<_> = match &field.kind {
        Kind::Char(_) => [grids::SHAPES, &[Shape::Uniform, Shape::Constant]].concat(),
        Kind::Int(_) if field.layout == Layout::Grid && own.within.distinct => {
            arrays::SHAPES.to_vec()
        }
        Kind::Int(_) if field.layout == Layout::Grid => [grids::SHAPES, arrays::SHAPES].concat(),
        Kind::Text { .. } if own.balanced => strings::BRACKET_SHAPES.to_vec(),
        Kind::Text { pattern, .. } if strings::bracket_pairs(&pattern.symbols()).is_empty() => {
            strings::SHAPES.to_vec()
        }
        Kind::Text { .. } => [strings::SHAPES, strings::BRACKET_SHAPES].concat(),
        _ if !is_column || is_bound => Vec::new(),
        Kind::Int(_) => arrays::SHAPES.to_vec(),
        Kind::Word(_) => vec![
            Shape::Uniform,
            Shape::Sorted,
            Shape::Reversed,
            Shape::Constant,
            Shape::Few,
            Shape::Zigzag,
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
            Shape::Constant | Shape::Few => !repeats,
            _ => true,
        });
    }
    let joint = joint_shapes(model, id).into_iter().filter(|shape| !shapes.contains(shape));
    shapes.extend(joint.collect::<Vec<_>>());
    shapes
}

/// What may follow a field's name and a dot.
pub(super) fn options(spec: &Spec, model: &Model, id: FieldId) -> Vec<&'static str> {
    let field = spec.field(id);
    let mut options = match &field.kind {
        Kind::Char(_) => vec!["density", "letters"],
        Kind::Int(_) if field.layout == Layout::Grid => vec!["density", "values"],
        Kind::Int(_) | Kind::Word(_) if !model.regions[model.fields[id.0].region].is_block => {
            vec!["values"]
        }
        Kind::Int(_) | Kind::Word(_) => Vec::new(),
        Kind::Text { .. } => vec!["length", "letters", "period", "values", "text"],
        Kind::Real { .. } => vec!["decimals"],
        Kind::Big { .. } => vec!["digits"],
    };
    options.extend((!joint_shapes(model, id).is_empty()).then_some("shuffle"));
    options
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
