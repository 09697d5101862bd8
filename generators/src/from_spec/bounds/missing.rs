//! Finds the bounds that are not reached. Each has an input that reaches it, or is undecided.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use caseforge_validators::Spec;
use caseforge_validators::ir::{Expr, FieldId, Kind};

use super::seen::{HIGH, LOW, Limit, Number, Observations, Seen, declared};
use super::{BoundEnd, Unreached, attainable, quantity};
use crate::from_spec::catalogue::ids;
use crate::from_spec::intervals::{Fact, Term};
use crate::from_spec::model::{Model, ROOT};
use crate::{Recipe, Request};

const ENDS: [(BoundEnd, &str); 2] = [(BoundEnd::Min, "min"), (BoundEnd::Max, "max")];

/// A small case is tried first, as it is the cheaper one to keep.
const SMALL: &str = ".size=20";

/// How many words or characters of one field are tried singly.
const MAX_SYMBOLS: usize = 32;

pub(super) fn find(spec: &Arc<Spec>, observations: &Observations) -> (Vec<Unreached>, Vec<String>) {
    let finder =
        Finder { spec, observations, model: Model::new(spec), undecided: RefCell::default() };
    let limits: Vec<_> = Limit::all(spec).collect();
    let mut found = Vec::new();
    for id in ids(spec) {
        for end in [LOW, HIGH].into_iter().filter(|_| quantity(spec.field(id)).is_some()) {
            let moving = declared(&spec.field(id).kind, end).filter(|bound| moves(bound));
            found.extend(moving.and_then(|bound| finder.moving(id, end, bound)));
            let narrows =
                |limit: &Limit<'_>| limit.subject.whole_field() == Some(id) && limit.end == end;
            if moving.is_none() || limits.iter().any(narrows) {
                found.extend(finder.fixed(id, end, moving.is_none()));
            }
        }
        found.extend(finder.symbols(id));
    }
    found.extend(limits.iter().filter_map(|limit| finder.limit(limit)));
    // Fields of two branches may share a name, and a group's condition may have several places.
    let mut distinct = Vec::new();
    for unreached in found {
        if !distinct.contains(&unreached) {
            distinct.push(unreached);
        }
    }
    (distinct, finder.undecided.take())
}

/// Whether a bound differs from input to input.
fn moves(bound: &Expr) -> bool {
    bound.last_field().is_some() || bound.has_counter()
}

struct Finder<'a> {
    spec: &'a Arc<Spec>,
    observations: &'a Observations,
    model: Model,
    undecided: RefCell<Vec<String>>,
}

impl Finder<'_> {
    /// Notes a bound that has no recipe, unless the intervals rule out that `fact` holds.
    fn leave_undecided(&self, id: FieldId, fact: Fact, bound: String) {
        if !self.undecided.borrow().contains(&bound)
            && attainable::allows(self.spec, &self.model, id, fact)
        {
            self.undecided.borrow_mut().push(bound);
        }
    }

    /// What one case of a recipe shows, if it can be made.
    fn witness(&self, recipe: &Recipe, repeat: u32) -> Option<Observations> {
        let request = Request::from_spec(self.spec, recipe).ok()?;
        let record = request.generate(recipe.seed(0, repeat)).ok()?;
        let mut observations = Observations::new(self.spec);
        super::observer::observe(self.spec, &record, &mut observations);
        Some(observations)
    }

    fn seen_in(&self, recipe: &Recipe, repeat: u32, id: FieldId) -> Option<Seen> {
        Some(self.witness(recipe, repeat)?.fields.swap_remove(id.0))
    }

    /// The small and the unrestricted recipe that steer a field to an end.
    fn recipes(&self, id: FieldId, end: usize) -> [Recipe; 2] {
        let word = format!("{}={}", self.spec.field(id).name, ENDS[end].1);
        [Recipe::of_spec([word.clone(), SMALL.into()]), Recipe::of_spec([word])]
    }

    /// A bound such as the `n` of `k: 1..n`, which any one case may attain.
    fn moving(&self, id: FieldId, end: usize, bound: &Expr) -> Option<Unreached> {
        if self.observations.fields[id.0].touched[end] {
            return None;
        }
        // Under `k <= 10`, only a small `n` lets k attain it.
        let least = bound.fields().map(|other| format!("{}=min", self.spec.field(other).name));
        let [small, free] = self.recipes(id, end);
        let tiny = Recipe::of_spec(least.take(1).chain(small.arguments().iter().cloned()));
        let touches = |it: &Recipe| self.seen_in(it, 0, id).is_some_and(|seen| seen.touched[end]);
        let (field, bound) = (quantity(self.spec.field(id))?, self.spec.text(&bound.span));
        let Some(recipe) = [small, free, tiny].into_iter().find(touches) else {
            let fact = attainable::at_bound(&self.model, id, end);
            self.leave_undecided(id, fact, format!("{field} = {bound}"));
            return None;
        };
        Some(Unreached { recipe, field, end: ENDS[end].0, bound, nearest: None })
    }

    /// The furthest value that the bounds and the requirements leave.
    fn fixed(&self, id: FieldId, end: usize, is_constant: bool) -> Option<Unreached> {
        let (own, furthest) = (&self.observations.fields[id.0], self.furthest(id, end));
        let is_there = |seen: &Seen| {
            let at_furthest = seen.end(end).zip(furthest.as_ref());
            is_constant && seen.touched[end]
                || at_furthest.is_some_and(|(value, furthest)| !furthest.is_beyond(value, end))
        };
        let is_endless = matches!(self.spec.field(id).kind, Kind::Text { length: None, .. })
            && end == HIGH
            && self.model.ranges[id.0].high > u32::MAX.into();
        if is_there(own) || is_endless {
            return None;
        }
        let [small, free] = self.recipes(id, end);
        let field = quantity(self.spec.field(id))?;
        let undecided = || {
            let fact = match own.end(end) {
                Some(&Number::Int(nearest)) => attainable::beyond(id, end, nearest),
                _ => Fact::UNKNOWN,
            };
            let side = own.end(end).map(|it| format!("{} {it}", ["below", "above"][end]));
            self.leave_undecided(id, fact, format!("{field} {}", side.unwrap_or("at all".into())));
            None
        };
        let made = (self.seen_in(&small, 0, id).filter(is_there).map(|seen| (small, seen)))
            .or_else(|| self.seen_in(&free, 0, id).map(|seen| (free, seen)));
        let Some((recipe, seen)) = made else { return undecided() };
        let Some(value) = seen.end(end) else { return undecided() };
        // Below the proven bound, as under `prime(p)`, a value is the extreme only if it is not by chance.
        let is_end = || {
            let again = || self.seen_in(&recipe, 1, id);
            is_there(&seen)
                || again().is_some_and(|it| it.end(end).is_some_and(|it| it.compare(value).is_eq()))
        };
        if own.end(end).is_some_and(|nearest| !value.is_beyond(nearest, end)) || !is_end() {
            // The intervals have no reals, and the generator knows the end that `x < 1` leaves.
            return if self.model.fields[id.0].limits.is_empty() { undecided() } else { None };
        }
        let (bound, nearest) = (value.to_string(), own.end(end).map(Number::to_string));
        Some(Unreached { field, end: ENDS[end].0, bound, nearest, recipe })
    }

    /// No valid input goes beyond this integer or length.
    fn furthest(&self, id: FieldId, end: usize) -> Option<Number> {
        if !matches!(self.spec.field(id).kind, Kind::Int(_) | Kind::Text { .. }) {
            return None;
        }
        let (solver, mut ranges) = (self.model.solver(ROOT), self.model.ranges.clone());
        solver.propagate(&mut ranges).ok()?;
        solver.reach(&ranges, id.0).map(|reach| Number::Int([reach.low, reach.high][end]))
    }

    fn symbols(&self, id: FieldId) -> Vec<Unreached> {
        let (field, own) = (self.spec.field(id), &self.observations.fields[id.0]);
        let letters = |all: Vec<u8>| {
            let printable = all.into_iter().filter(|letter| (b' '..=b'~').contains(letter));
            printable.map(|letter| (letter.into(), char::from(letter).to_string())).collect()
        };
        let (key, mut missing): (_, Vec<(usize, String)>) = match &field.kind {
            Kind::Word(words) => ("", words.iter().cloned().enumerate().collect()),
            Kind::Char(alphabet) => (".letters", letters(alphabet.symbols())),
            // No dataset is expected to use all of an alphabet beyond ASCII.
            Kind::Text { pattern, .. } => {
                (".letters", letters(pattern.symbols().into_iter().filter(u8::is_ascii).collect()))
            }
            _ => return Vec::new(),
        };
        missing.retain(|(symbol, _)| !own.has(*symbol));
        let steered = |text: &str| vec![format!("{}{key}={text}", field.name), SMALL.into()];
        let together: String = missing.iter().map(|(_, text)| &**text).collect();
        let candidates = ((!key.is_empty()).then(|| steered(&together)).into_iter())
            .chain([vec![".size=200".to_owned()]])
            .chain(missing.iter().take(MAX_SYMBOLS).map(|(_, text)| steered(text)));
        let mut found = Vec::new();
        for recipe in candidates.map(Recipe::of_spec).collect::<Vec<_>>() {
            if missing.is_empty() {
                break;
            }
            let Some(seen) = self.seen_in(&recipe, 0, id) else { continue };
            let shown = missing.extract_if(.., |(symbol, _)| seen.has(*symbol));
            let shown: Vec<_> = shown.map(|(_, text)| format!("`{text}`")).collect();
            found.extend((!shown.is_empty()).then(|| Unreached {
                field: field.name.clone(),
                end: BoundEnd::Symbol,
                bound: shown.join(", "),
                nearest: None,
                recipe,
            }));
        }
        found
    }

    fn limit(&self, limit: &Limit<'_>) -> Option<Unreached> {
        let &Limit { subject, end, bound } = limit;
        let reaches = |observations: &Observations| {
            let value = observations.measure(&subject.span).and_then(|seen| seen.end(end));
            value.is_some_and(|value| !Number::Int(bound).is_beyond(value, end))
        };
        let own =
            self.observations.measure(&subject.span).filter(|_| !reaches(self.observations))?;
        let steer = |id: FieldId| format!("{}={}", self.spec.field(id).name, ENDS[end].1);
        let parts: BTreeSet<_> = subject.fields().collect();
        // The loops around them, whose counts a sum grows with.
        let loops = parts.iter().flat_map(|id| self.model.outward(self.model.fields[id.0].region));
        let counts: BTreeSet<_> = loops
            .filter_map(|region| match self.model.regions[region].count {
                Term::Variable(id) if id < self.spec.fields().len() => Some(FieldId(id)),
                _ => None,
            })
            .filter(|id| !parts.contains(id))
            .collect();
        let mut recipes = [BTreeSet::new(), counts]
            .into_iter()
            .map(|counts| Recipe::of_spec(counts.iter().chain(&parts).copied().map(steer)));
        let field = self.spec.text(&subject.span);
        let Some(recipe) = recipes.find(|it| self.witness(it, 0).is_some_and(|it| reaches(&it)))
        else {
            let fact = attainable::at_limit(&self.model, limit);
            self.leave_undecided(subject.last_field()?, fact, format!("{field} = {bound}"));
            return None;
        };
        Some(Unreached {
            recipe,
            field,
            end: ENDS[end].0,
            bound: bound.to_string(),
            nearest: own.end(end).map(Number::to_string),
        })
    }
}
