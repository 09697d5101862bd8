//! The recipes that every plan has, whatever their answers: those that reach the bounds.

use caseforge_validators::ir::{FieldId, Kind};

use super::trial::Trial;
use crate::from_spec::catalogue::{ids, joint_shapes, shapes};
use crate::from_spec::explore::{Explorer, Role};
use crate::from_spec::intervals::Range;
use crate::from_spec::model::{ROOT, Structure};
use crate::shapes::Shape;

type Words = Vec<String>;

impl Explorer {
    /// `NAME=end` for each field whose role is wanted.
    pub(super) fn all_at(&self, end: &str, is_wanted: impl Fn(Role) -> bool) -> Words {
        let wanted = self.named().into_iter().filter(|id| is_wanted(self.roles[id.0]));
        wanted.map(|id| format!("{}={end}", self.spec.field(id).name)).collect()
    }

    fn values_at(&self, end: &str) -> Words {
        let is_built =
            |id: usize| matches!(self.roles[id], Role::Graph { is_required: true } | Role::Points);
        let is_value = |id: usize| match self.roles[id] {
            Role::Rounds | Role::Size | Role::Edges(_) | Role::Text | Role::Operation => false,
            _ => {
                let pair = self.model.structure_of(FieldId(id));
                !pair.is_some_and(|pair| is_built(pair.fields()[0].0))
            }
        };
        let values = self.named().into_iter().filter(|id| is_value(id.0));
        values.map(|id| format!("{}={end}", self.spec.field(id).name)).collect()
    }

    fn sizes_at(&self, end: &str) -> Words {
        self.all_at(end, |role| matches!(role, Role::Size | Role::Edges(_) | Role::Text))
    }

    pub(super) fn least_recipes(&self) -> Vec<Words> {
        let least =
            [self.all_at("min", |role| role == Role::Rounds), self.sizes_at("min")].concat();
        ["min", "max"].map(|end| [&least[..], &self.values_at(end)].concat()).into()
    }

    /// The first is the plain one of full size.
    pub(super) fn greatest_recipes(&self) -> Vec<Words> {
        let (most, many) = (self.sizes_at("max"), self.all_at("max", |role| role == Role::Rounds));
        let mut all = Vec::from_iter(
            [Vec::new(), self.values_at("max"), self.values_at("min"), many]
                .map(|more| [most.clone(), more].concat()),
        );
        all.splice(1..1, self.filling().map(|word| [most.clone(), vec![word]].concat()));
        all.extend(self.even_cap().map(|cap| [most.clone(), vec![format!(".cap={cap}")]].concat()));
        all.extend(self.slow_path_recipes());
        all.extend(self.colliding_strings());
        all.extend(self.islands());
        all.extend(self.corners());
        // One size at its least, since a product or a sum may keep the others from their greatest.
        for at in (0..most.len()).filter(|_| most.len() > 1).take(3) {
            all.push([&most[..at], &self.sizes_at("min")[at..=at], &most[at + 1..]].concat());
        }
        all
    }

    /// Under evenly mixed operations a state stays small. The first is as a rule the one that adds.
    fn filling(&self) -> Option<String> {
        let id = ids(&self.spec).find(|id| self.roles[id.0] == Role::Operation)?;
        let field = self.spec.field(id);
        let first = match &field.kind {
            Kind::Word(words) => words[0].clone(),
            _ => self.model.ranges[id.0].low.to_string(),
        };
        (!self.spec.states().is_empty()).then(|| format!("{}.mostly={first}", field.name))
    }

    /// For a graph with weights, the shapes on which a careless search for shortest paths fails.
    fn slow_path_recipes(&self) -> Vec<Words> {
        let has_weights = |&id: &FieldId| {
            let fields = &self.model.regions[self.model.fields[id.0].region].fields;
            matches!(self.roles[id.0], Role::Graph { .. })
                && joint_shapes(&self.model, id).contains(&Shape::Relaxation)
                && fields.iter().any(|other| self.roles[other.0] == Role::Values)
        };
        let Some(graph) = ids(&self.spec).find(has_weights) else { return Vec::new() };
        let name = &self.spec.field(graph).name;
        let ends = [
            self.all_at("max", |role| matches!(role, Role::Size | Role::Goal)),
            self.all_at("min", |role| matches!(role, Role::Start | Role::Rounds)),
        ];
        let shaped = |shape| vec![format!("{name}={shape}"), format!("{name}.shuffle=inner")];
        let slow =
            ["relaxation", "anti-spfa", "lattice"].map(|it| [ends.concat(), shaped(it)].concat());
        // Among cycles of the least weights, nearly all paths tie.
        let edges = self.all_at("max", |role| matches!(role, Role::Edges(_)));
        let light = self.all_at("zero", |role| role == Role::Values);
        let ties =
            [ends.concat(), edges, shaped("cycle"), light, vec![".cap=1000".into()]].concat();
        // The longest distances, of either sign.
        let weights = ids(&self.spec).filter(|id| self.roles[id.0] == Role::Values);
        let is_signed = weights.map(|id| self.model.ranges[id.0].low).any(|low| low < 0);
        let long = ["max", "min"].into_iter().take(1 + usize::from(is_signed)).map(|end| {
            [ends.concat(), shaped("path"), self.all_at(end, |role| role == Role::Values)].concat()
        });
        slow.into_iter().chain([ties]).chain(long).collect()
    }

    /// Two strings that differ everywhere, and yet have one polynomial hash modulo 2^64.
    fn colliding_strings(&self) -> Option<Words> {
        let mut texts = self.named().into_iter().filter(|id| self.roles[id.0] == Role::Text);
        let [one, other] = [texts.next()?, texts.next()?].map(|id| &self.spec.field(id).name);
        // At a power of two, one would be a rotation of the other.
        let cap = self.power_of_two().filter(|&cap| cap >= 4096)? / 4 * 3;
        let words = [
            format!("{one}=thue-morse"),
            format!("{other}=complement:{one}"),
            format!(".cap={cap}"),
        ];
        Some([self.sizes_at("max"), words.into()].concat())
    }

    /// A graph that falls apart although every vertex has an edge.
    fn islands(&self) -> Option<Words> {
        let graph = self.roles.iter().find_map(|role| match role {
            Role::Edges([graph, _]) => Some(*graph),
            _ => None,
        })?;
        let Structure::Graph { rules, .. } = self.model.structure_of(graph)? else { return None };
        let has_shape = joint_shapes(&self.model, graph).contains(&Shape::Components);
        let words = [format!("{}=components", self.spec.field(graph).name), ".cap=100".into()];
        (has_shape && !rules.connected).then(|| [self.sizes_at("max"), words.into()].concat())
    }

    /// Several columns at and beside their ends at once: ratios that a double cannot tell apart.
    fn corners(&self) -> Option<Words> {
        let is_wide = |&id: &FieldId| {
            // A line that is drawn again would break a structure.
            let is_optional =
                |it: &Structure| matches!(it, Structure::Graph { is_required: false, .. });
            self.model.ranges[id.0].width() > 1 << 20
                && self.model.regions[self.model.fields[id.0].region]
                    .structures
                    .iter()
                    .all(is_optional)
                && shapes(&self.spec, &self.model, id).contains(&Shape::Extremes)
        };
        let columns = self.named().into_iter().filter(is_wide);
        // Without a change, lines that have a requirement take only the ends themselves.
        let steered = |id: FieldId| {
            ["=extremes", ".change=any"].map(|rest| format!("{}{rest}", self.spec.field(id).name))
        };
        let words = Vec::from_iter(columns.flat_map(steered));
        (words.len() > 2).then(|| [self.sizes_at("max"), words, vec![".cap=1000".into()]].concat())
    }

    /// Where sizes compete, as under `n * m <= LIMIT`: the greatest that all of them can be at once.
    pub(super) fn even_cap(&self) -> Option<u32> {
        let prepared = self.prepare(&[]).ok()?;
        let solver = prepared.model.solver(ROOT);
        let mut sizes = Vec::from_iter(
            ids(&self.spec).filter(|id| matches!(self.roles[id.0], Role::Size | Role::Text)),
        );
        sizes.retain(|id| prepared.ranges[id.0].width() > 1);
        let at_least = |least: i128| {
            sizes.iter().try_fold(prepared.ranges.clone(), |ranges, id| {
                solver.assuming(&ranges, id.0, Range::at_least(least))
            })
        };
        let most = sizes.iter().map(|id| prepared.ranges[id.0].high).min()?.min(u32::MAX.into());
        let even = (0..32).rev().fold(0, |even, bit| {
            if at_least(even | 1 << bit).is_some() { even | 1 << bit } else { even }
        });
        (even > 1 && even < most / 2).then_some(even as u32)
    }

    /// A recipe for each end that no case has reached.
    pub(super) fn missing_ends<'t>(
        &self,
        cases: impl Iterator<Item = &'t Trial> + Clone,
    ) -> Vec<Words> {
        let (solver, mut ranges, mut missing) =
            (self.model.solver(ROOT), self.model.ranges.clone(), Vec::new());
        if solver.propagate(&mut ranges).is_err() {
            return missing;
        }
        for id in ids(&self.spec) {
            let (field, own) = (self.spec.field(id), &self.model.fields[id.0]);
            let is_counted = matches!(field.kind, Kind::Int(_) | Kind::Word(_) | Kind::Text { .. });
            let Some(reach) = solver.reach(&ranges, id.0).filter(|_| is_counted) else { continue };
            for (side, (end, value)) in
                [("min", reach.low), ("max", reach.high)].into_iter().enumerate()
            {
                if cases
                    .clone()
                    .all(|case| case.ends[id.0].is_none_or(|ends| i128::from(ends[side]) != value))
                {
                    let is_small = end == "min" || !own.is_size && own.bounds.is_empty();
                    missing.push(
                        [format!("{}={end}", field.name)]
                            .into_iter()
                            .chain(is_small.then(|| ".size=20".into()))
                            .collect(),
                    );
                }
            }
        }
        missing
    }
}
