//! A model with a recipe's steering added: all that does not depend on the seed.

mod ranges;
mod structures;

use caseforge_validators::Spec;
use caseforge_validators::ir::{self, FieldId, Function, Kind, Node, Pattern, Span};

use super::catalogue::ids;
use super::intervals::{Domains, End, Fact, Range, Rule, Watchers};
use super::lengths::Lengths;
use super::model::{Model, ROOT};
use super::steering::{Steer, Steering};
use crate::RequestError;
use crate::shapes::Shape;
use structures::check_joint_shapes;

/// The most values in one input. A string's letter is one; a real, a row or a round is several.
pub(super) const SIZE_LIMIT: i128 = 40_000_000;

/// What an input keeps below unless the recipe and the spec's own bounds ask for more.
const USUAL_SIZE: i128 = 5_000_000;

pub(super) struct Prepared {
    pub(super) model: Model,
    pub(super) steering: Steering,
    /// What every input of the recipe lies within.
    pub(super) ranges: Vec<Range>,
    /// For each field. Those that are no strings have empty ones.
    pub(super) strings: Vec<Spelling>,
    /// The fields steered to `min` or `max`, for which earlier fields reserve room.
    pub(super) extremes: Vec<(FieldId, End)>,
    /// Whether draws are repaired from the start, or never. Else they are once rejection has failed.
    pub(super) repairs: Option<bool>,
    /// What takes its place when repairs begin, if they need another model.
    pub(super) for_repairs: Option<Box<Self>>,
}

/// What a string is made of.
#[derive(Default)]
pub(super) struct Spelling {
    /// All that its pattern has, in order, and those that the recipe uses.
    pub(super) symbols: Vec<u8>,
    pub(super) letters: Vec<u8>,
    /// What its regular expression allows.
    pub(super) lengths: Option<Lengths>,
}

/// How a message names a rule.
pub(super) fn describe_rule(spec: &Spec, source: Option<&Span>) -> String {
    source.map_or(format!("the limit of {SIZE_LIMIT} values in one input"), |span| {
        format!("`{}`", spec.text(span))
    })
}

/// Whether a spec asks for what a draw of any size hardly ever meets by chance.
pub(super) fn needs_repairs(spec: &Spec) -> bool {
    use ir::Arithmetic::{And, Or, Xor};
    use ir::Predicate::{Contains, Intervals, Rooted, Segments, Symmetric};

    let mut parts = ir::requirements(spec).into_iter().flat_map(|it| it.condition.descendants());
    !spec.states().is_empty()
        || parts.any(|part| match part.predicate() {
            Some(Contains { .. } | Rooted { .. } | Symmetric(_)) => true,
            Some(Intervals { .. } | Segments { .. }) => true,
            _ => matches!(
                part.node,
                Node::Arithmetic(And | Or | Xor, _) | Node::Call(Function::Popcount, _)
            ),
        })
}

impl Prepared {
    pub(super) fn new(
        spec: &Spec,
        mut model: Model,
        words: &[String],
    ) -> Result<Self, RequestError> {
        let steering = Steering::parse(spec, &model, words)?;
        check_joint_shapes(spec, &model, &steering)?;
        let string = |id: FieldId| match &spec.field(id).kind {
            Kind::Text { pattern, .. } => {
                let symbols = pattern.symbols();
                let letters = steering.fields[id.0].letters.as_ref().unwrap_or(&symbols).clone();
                let lengths = match pattern {
                    Pattern::Regex(automaton) => Some(Lengths::new(automaton)),
                    Pattern::Alphabet(_) => None,
                };
                Spelling { symbols, letters, lengths }
            }
            _ => Spelling::default(),
        };
        let strings = ids(spec).map(string).collect();

        // A relation or a change pays no heed to the requirements.
        let is_derived =
            steering.fields.iter().any(|it| it.relation.is_some() || it.change.is_some());
        let repairs = steering.repair.or((is_derived || needs_repairs(spec)).then_some(true));
        if model.has_length_sum && repairs == Some(true) {
            model = Model::sharing_lengths(spec);
        }
        let for_repairs = (model.has_length_sum && repairs.is_none())
            .then(|| Self::new(spec, model.clone(), &[words, &[".repair=yes".into()]].concat()))
            .transpose()?
            .map(Box::new);
        model.ranges[model.size].high = model.ranges[model.size].high.min(2 * SIZE_LIMIT);
        let (ranges, extremes) = (model.ranges.clone(), Vec::new());
        let mut this = Self { ranges, model, steering, strings, extremes, repairs, for_repairs };
        let preferences = this.add_structure_rules();
        let unsatisfiable = |rule: &Rule| {
            RequestError(format!(
                "no input can meet {}; check the spec and the group's requirement",
                describe_rule(spec, rule.source.as_ref())
            ))
        };
        this.model.solver(ROOT).propagate(&mut this.ranges).map_err(unsatisfiable)?;
        let relaxed = this.ranges.clone();
        let size = this.model.size;
        this.model.ranges[size].high = this.model.ranges[size].high.min(SIZE_LIMIT);
        let limited = this.model.solver(ROOT).assuming(&relaxed, size, Range::at_most(SIZE_LIMIT));
        this.ranges =
            limited.ok_or_else(|| unsatisfiable(&Rule { fact: Fact::UNKNOWN, source: None }))?;
        this.apply_ranges(spec)?;
        this.apply_cap(spec);
        for (home, fact) in preferences {
            this.try_rules(home, vec![Rule { fact, source: None }], None);
        }
        let is_sized = |id: &FieldId| {
            matches!(spec.field(*id).kind, Kind::Int(_) | Kind::Text { .. })
                && this.model.fields[id.0].cells.is_none()
        };
        this.extremes =
            ids(spec).filter(is_sized).filter_map(|id| Some((id, this.steer(id).end?))).collect();
        this.limit_size(relaxed);
        for region in &mut this.model.regions {
            region.cases.iter_mut().for_each(|case| case.extend(&region.active));
        }
        this.model.watchers = Watchers::new(&this.model.rules, this.ranges.len());
        Ok(this)
    }

    pub(super) fn steer(&self, field: FieldId) -> &Steer {
        &self.steering.fields[field.0]
    }

    /// The shape of a graph or of points, which any of their columns may name.
    pub(super) fn joint_shape(&self, fields: &[FieldId]) -> Option<Shape> {
        fields.iter().find_map(|&field| self.steering.joint_shape(&self.model, field))
    }

    /// The fields after one that are steered to an end, for which a choice in `region` leaves room.
    pub(super) fn pins(
        &self,
        region: usize,
        after: Option<FieldId>,
    ) -> impl Iterator<Item = (FieldId, End)> {
        self.extremes.iter().copied().filter(move |&(field, _)| {
            let home = self.model.fields[field.0].region;
            Some(field) > after
                && (home == region
                    || self.model.regions[home].is_block
                        && self.model.outward(home).any(|outer| outer == region))
        })
    }

    /// Takes each of the [`Self::pins`] to its end, in the spec's order. Tells whether any went.
    pub(super) fn pin(&self, domains: &mut Domains, region: usize, after: Option<FieldId>) -> bool {
        let solver = self.model.solver(region);
        self.pins(region, after).fold(false, |any, (field, end)| {
            solver.assume_end(domains, field.0, Range::ANY, end) | any
        })
    }

    /// Adds rules and a range, unless they contradict what is there.
    fn try_rules(
        &mut self,
        home: usize,
        rules: Vec<Rule>,
        range: Option<(FieldId, Range)>,
    ) -> bool {
        let before = self.model.rules.len();
        rules.into_iter().for_each(|rule| self.model.add_rule(home, rule));
        let (variable, range) =
            range.map_or((self.model.size, Range::ANY), |(field, range)| (field.0, range));
        let solver = self.model.solver(ROOT);
        let left = solver.assuming(&self.ranges, variable, range);
        // One element's value says nothing of how many different ones an array can have.
        let inner =
            if self.model.regions[home].is_block { solver } else { self.model.solver(home) };
        match left.filter(|left| {
            variable == self.model.size || inner.extreme(left, variable, range, End::Min).is_some()
        }) {
            Some(left) => {
                self.ranges = left;
                true
            }
            None => {
                self.model.rules.truncate(before);
                for region in &mut self.model.regions {
                    region.active.retain(|&rule| rule < before);
                }
                false
            }
        }
    }

    /// Keeps to the usual size, or to twice what the recipe needs. `relaxed` has twice the limit: if
    /// `max` means more there, only the limit stops it, and the usual size is as good an end.
    fn limit_size(&mut self, mut relaxed: Vec<Range>) {
        let (size, solver) = (self.model.size, self.model.solver(ROOT));
        if self.ranges[size].high <= USUAL_SIZE {
            return;
        }
        for (range, steer) in relaxed.iter_mut().zip(&self.steering.fields) {
            *range = steer.range.as_ref().map_or(*range, |steered| range.meet(steered.0));
        }
        let needs = |ranges: &[Range]| {
            let mut pinned = Domains::from(ranges);
            self.pin(&mut pinned, ROOT, None);
            pinned[size].low
        };
        let is_endless = solver.propagate(&mut relaxed).is_err() || needs(&relaxed) > SIZE_LIMIT;
        let needed = if is_endless { self.ranges[size].low } else { needs(&self.ranges) };
        let limit = USUAL_SIZE.max(2 * needed);
        if let Some(left) = solver.assuming(&self.ranges, size, Range::at_most(limit)) {
            self.ranges = left;
        }
    }
}
