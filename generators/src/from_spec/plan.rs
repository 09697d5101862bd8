//! The plan of a problem that has none.

use std::collections::HashSet;
use std::sync::Arc;

use caseforge_validators::ir::{FieldId, Kind, Layout};
use caseforge_validators::{Spec, Value};
use sha2::{Digest, Sha256};

use super::catalogue::{ids, joint_shapes, repair_word, shapes};
use super::model::{Model, Structure};
use super::prepared::Prepared;
use crate::Recipe;
use crate::random::Random;
use crate::shapes::Shape;

/// How many cases of full size show shapes.
const MAX_SHAPED: usize = 12;

/// How many of those are kept whatever they weigh.
const ESSENTIAL_SHAPED: usize = 2;

/// Once the inputs have so many bytes, or so many samples have given up, only essential cases follow.
const ENOUGH_BYTES: usize = 64 << 20;
const ENOUGH_FAILURES: usize = 3;

/// The shapes that most often expose bugs come first.
#[rustfmt::skip]
const PREFERRED_SHAPES: &[Shape] = &[
    Shape::Path, Shape::Maze, Shape::Convex, Shape::Nested, Shape::Sorted, Shape::Constant,
    Shape::Star, Shape::Snake, Shape::Dense, Shape::AntiSpfa, Shape::Extremes, Shape::Periodic,
    Shape::Collinear, Shape::Reversed, Shape::Caterpillar, Shape::Cycle, Shape::Ring, Shape::Few,
    Shape::ThueMorse, Shape::AntiHash, Shape::Binary, Shape::Spiral, Shape::Fibonacci,
    Shape::Palindrome, Shape::Zigzag, Shape::Deep, Shape::Rooms, Shape::Broom,
];

/// The names of a spec's fields, by role.
#[derive(Default)]
struct Roles {
    /// The counts of `repeat`.
    rounds: Vec<String>,
    sizes: Vec<String>,
    values: Vec<String>,
    /// For each field with shapes, a word for each.
    shaped: Vec<Vec<String>>,
}

impl Roles {
    fn new(spec: &Spec, model: &Model) -> Self {
        let mut roles = Self::default();
        for id in ids(spec) {
            let (field, structure) = (spec.field(id), model.structure_of(id));
            let is_rounds = model.counted_by(id).any(|region| region.is_block);
            let is_built = matches!(
                structure,
                Some(Structure::Graph { is_required: true, .. } | Structure::Points { .. })
            );
            let role = match field.kind {
                _ if is_rounds => &mut roles.rounds,
                Kind::Int(_) | Kind::Text { .. }
                    if model.fields[id.0].is_size && field.layout != Layout::Grid =>
                {
                    &mut roles.sizes
                }
                _ => &mut roles.values,
            };
            if !role.contains(&field.name) && !is_built {
                role.push(field.name.clone());
            }
            let leads = structure.is_none_or(|structure| structure.fields()[0] == id)
                && model.plane_of(id).is_none_or(|axes| axes[0] == id);
            let mut own = shapes(spec, model, id);
            own.retain(|shape| {
                leads
                    || !joint_shapes(model, id).contains(shape)
                        && !matches!(structure, Some(Structure::Graph { .. }))
                        && model.plane_of(id).is_none()
            });
            let words: Vec<_> = PREFERRED_SHAPES
                .iter()
                .filter(|shape| own.contains(shape))
                .map(|shape| format!("{}={}", field.name, shape.name()))
                .collect();
            if !words.is_empty() && !roles.shaped.contains(&words) {
                roles.shaped.push(words);
            }
        }
        roles
    }
}

/// Whether a field's bounds are the same in every input.
fn is_fixed(spec: &Spec, model: &Model, name: &str) -> bool {
    ids(spec).all(|id| spec.field(id).name != name || model.fields[id.0].bounds.is_empty())
}

/// Whether a field is the number of edges of a required graph that is no tree.
fn counts_edges(model: &Model, id: FieldId) -> bool {
    let mut structures = model.counted_by(id).flat_map(|region| &region.structures);
    structures
        .any(|it| matches!(it, Structure::Graph { is_required: true, rules, .. } if !rules.tree))
}

fn all(names: &[String], value: &str) -> Vec<String> {
    names.iter().map(|name| format!("{name}={value}")).collect()
}

/// Groups of recipes, from tiny inputs to the largest, that reach each field's bounds.
///
/// It samples each candidate once, with the seed that run seed 0 gives it, and keeps those that work
/// and differ. So it takes about as long as generating the dataset does.
pub fn default_plan(spec: &Arc<Spec>) -> Vec<(String, Vec<String>)> {
    let model = Model::new(spec);
    let Roles { rounds, sizes, values, shaped } = Roles::new(spec, &model);
    let counts = [&rounds[..], &sizes].concat();
    let near = |size: u32| vec![format!(".size={size}")];
    let shapes = |turn: usize| {
        shaped.iter().map(|words| words[turn % words.len()].clone()).collect::<Vec<_>>()
    };
    let (least, most, many) = (all(&counts, "min"), all(&sizes, "max"), all(&rounds, "max"));
    let [lowest, highest] = ["min", "max"].map(|end| all(&values, end));

    let mut small =
        vec![least.clone(), [&least[..], &lowest].concat(), [&least[..], &highest].concat()];
    small.extend([2, 3, 5, 10].map(near));
    // The end of a value whose bounds depend on a size would pull that size along.
    let fixed: Vec<_> =
        values.iter().filter(|name| is_fixed(spec, &model, name)).cloned().collect();
    small.extend(["min", "max"].map(|end| [near(6), all(&fixed, end)].concat()));
    small.extend(
        (0..2).filter(|_| !shaped.is_empty()).map(|turn| [near(12), shapes(turn + 2)].concat()),
    );
    let mut medium = Vec::from([50, 200, 1000].map(near));
    if !rounds.is_empty() {
        medium.extend([[&many[..], &near(4)].concat(), [&many[..], &near(12)].concat()]);
    }
    let mut large = vec![
        most.clone(),
        [&most[..], &lowest].concat(),
        [&most[..], &highest].concat(),
        [&many[..], &most].concat(),
    ];
    let mut optional = vec![Vec::new()];
    // One size at its maximum, since a product or a sum may keep the others from theirs.
    for size in sizes.iter().filter(|_| sizes.len() > 1).take(4) {
        optional.push(vec![format!("{size}=max")]);
        let others = sizes
            .iter()
            .map(|other| format!("{other}={}", if other == size { "min" } else { "max" }));
        optional.push(others.collect());
    }
    // The shape of a graph chooses its own number of edges.
    let edges = ids(spec).filter(|&id| counts_edges(&model, id)).map(|id| &spec.field(id).name);
    let edges: Vec<_> = edges.collect();
    let others: Vec<_> = sizes.iter().filter(|size| !edges.contains(size)).cloned().collect();
    let turns = shaped.iter().map(Vec::len).max().unwrap_or(0).min(MAX_SHAPED);
    let mut of_shapes = (0..turns).map(|turn| [all(&others, "max"), shapes(turn)].concat());
    large.extend(of_shapes.by_ref().take(ESSENTIAL_SHAPED));

    let mut trial = Trial {
        spec,
        model: &model,
        tried: HashSet::new(),
        inputs: HashSet::new(),
        reached: Vec::new(),
        bytes: 0,
        failures: 0,
    };
    let mut groups =
        [("small", small), ("medium", medium), ("large", large)].map(|(name, candidates)| {
            let kept = candidates.into_iter().filter_map(|words| trial.keep(words));
            (name.to_owned(), kept.collect::<Vec<_>>())
        });
    for words in of_shapes.chain(optional) {
        if trial.bytes < ENOUGH_BYTES && trial.failures < ENOUGH_FAILURES {
            groups[2].1.extend(trial.keep(words));
        }
    }
    // Whatever end the joint recipes have missed gets one of its own.
    for (name, end) in counts.iter().chain(&values).flat_map(|name| [(name, "min"), (name, "max")])
    {
        let word = format!("{name}={end}");
        if !trial.has_reached(name, end) {
            if end == "min" || values.contains(name) && is_fixed(spec, &model, name) {
                groups[1].1.extend(trial.keep(vec![word, ".size=20".into()]));
            } else {
                groups[2].1.extend(trial.keep(vec![word]));
            }
        }
    }
    groups.into_iter().filter(|group| !group.1.is_empty()).collect()
}

struct Trial<'a> {
    spec: &'a Spec,
    model: &'a Model,
    tried: HashSet<Vec<String>>,
    inputs: HashSet<[u8; 32]>,
    /// Of each integer field, every least and greatest value of a case.
    reached: Vec<(FieldId, i64)>,
    /// Of the inputs that were kept.
    bytes: usize,
    /// The samples that have given up, which takes longer than to succeed.
    failures: usize,
}

impl Trial<'_> {
    /// The recipe, if it gives a new input.
    fn keep(&mut self, mut words: Vec<String>) -> Option<String> {
        words.extend(repair_word(self.spec));
        if !self.tried.insert(words.clone()) {
            return None;
        }
        let prepared = Prepared::new(self.spec, self.model.clone(), &words).ok()?;
        let recipe = Recipe::of_spec(words);
        let sampled =
            super::sampler::input(self.spec, &prepared, &mut Random::new(recipe.seed(0, 0)));
        let record = sampled.inspect_err(|_| self.failures += 1).ok()?;
        let mut bytes = Vec::new();
        self.spec.write(&record, &mut bytes).ok()?;
        for id in ids(self.spec) {
            let field = self.spec.field(id);
            let ends = ends_in(&record, &field.path, field.slot);
            self.reached.extend(ends.into_iter().flatten().map(|value| (id, value)));
        }
        self.inputs.insert(Sha256::digest(&bytes).into()).then(|| {
            self.bytes += bytes.len();
            recipe.to_string()
        })
    }

    fn named(&self, name: &str) -> impl Iterator<Item = FieldId> {
        ids(self.spec).filter(move |&id| self.spec.field(id).name == name)
    }

    fn has_reached(&self, name: &str, end: &str) -> bool {
        let mut ranges = self.model.ranges.clone();
        let solver = self.model.solver(super::model::ROOT);
        solver.propagate(&mut ranges).is_err()
            || self.named(name).all(|id| match self.spec.field(id).kind {
                Kind::Int(_) | Kind::Word(_) | Kind::Text { .. } => {
                    solver.reach(&ranges, id.0).is_none_or(|reach| {
                        let value = if end == "min" { reach.low } else { reach.high };
                        self.reached.contains(&(id, value as i64))
                    })
                }
                _ => true,
            })
    }
}

/// The least and the greatest integer or length that a field has in any round.
fn ends_in(record: &[Value], path: &[usize], slot: usize) -> Option<[i64; 2]> {
    fn widest(all: impl Iterator<Item = Option<[i64; 2]>>) -> Option<[i64; 2]> {
        all.flatten().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
    fn ends(value: &Value) -> Option<[i64; 2]> {
        let of = |values: &[i64]| widest(values.iter().map(|&value| Some([value; 2])));
        match value {
            Value::Int(value) => Some([*value; 2]),
            Value::Text(text) => Some([text.len() as i64; 2]),
            Value::Ints(values) => of(values),
            Value::Numbers(grid) => of(grid.cells()),
            Value::Bits(grid) => {
                let ones = grid.count(0..grid.rows(), 0..grid.columns());
                Some([(ones == grid.rows() * grid.columns()).into(), (ones > 0).into()])
            }
            Value::List(values) => widest(values.iter().map(ends)),
            _ => None,
        }
    }
    match path.split_first().map(|(&first, rest)| (&record[first], rest)) {
        None => ends(&record[slot]),
        Some((Value::Repeat(rounds), rest)) => {
            widest(rounds.iter().map(|round| ends_in(round, rest, slot)))
        }
        Some(_) => None,
    }
}
