//! Which of a spec's bounds some inputs reach, and recipes for the rest.

mod attainable;
mod missing;
mod observer;
mod seen;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use caseforge_validators::ir::{Field, Kind};
use caseforge_validators::{Spec, Value};

use crate::Recipe;
use seen::{HIGH, LOW, Observations, Seen};

/// What a set of inputs has reached of one spec's bounds.
///
/// ```
/// # use std::sync::Arc;
/// # use caseforge_generators::{BoundEnd, Coverage};
/// # use caseforge_validators::Spec;
/// let spec = Arc::new(Spec::parse("line n: 1..9")?);
/// let mut coverage = Coverage::new(&spec);
/// coverage.observe(&spec.read(b"1\n")?);
/// let [missing] = &coverage.unreached()[..] else { panic!() };
/// assert_eq!((&*missing.field, missing.end, &*missing.bound), ("n", BoundEnd::Max, "9"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Coverage {
    spec: Arc<Spec>,
    observations: Observations,
}

/// Which bound of a field is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundEnd {
    /// Its least value or length.
    Min,
    /// Its greatest.
    Max,
    /// Some of its words or characters.
    Symbol,
}

/// A bound that a valid input can reach, and that none of those observed has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unreached {
    /// A field's name, `len(s)` for a string's length, or an expression such as `total(n)`.
    pub field: String,
    /// Which of its bounds.
    pub end: BoundEnd,
    /// A number, an expression such as `n-1`, or the missing words or characters.
    pub bound: String,
    /// The observed value that comes nearest, if the bound is a number.
    pub nearest: Option<String>,
    /// It reaches the bound with the seed `recipe.seed(0, 0)`, as in a plan that is run with seed 0.
    pub recipe: Recipe,
}

/// The least and the greatest that were observed of a field or of an expression with a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Observed {
    /// As in [`Unreached::field`].
    pub field: String,
    /// The least and the greatest value, unless it never occurred.
    pub range: Option<[String; 2]>,
}

impl Coverage {
    /// With nothing observed yet.
    pub fn new(spec: &Arc<Spec>) -> Self {
        Self { spec: Arc::clone(spec), observations: Observations::new(spec) }
    }

    /// Adds an input that is valid under the spec.
    pub fn observe(&mut self, record: &[Value]) {
        observer::observe(&self.spec, record, &mut self.observations);
    }

    /// Adds all that another coverage of the same spec has observed.
    pub fn merge(&mut self, other: Self) {
        let Observations { fields, measures } = &mut self.observations;
        let own = fields.iter_mut().chain(measures.iter_mut().map(|(_, seen)| seen));
        let Observations { fields, measures } = other.observations;
        let others = fields.into_iter().chain(measures.into_iter().map(|(_, seen)| seen));
        own.zip(others).for_each(|(own, other)| own.merge(other));
    }

    /// The bounds that are still to reach. It generates an input for each, to prove that one can.
    pub fn unreached(&self) -> Vec<Unreached> {
        self.unreached_and_undecided().0
    }

    /// The same, and the bounds that the generator cannot reach and the intervals do not rule out,
    /// as in "n above 50" or "k = n". Nothing proves that a valid input has them, or that none does.
    pub fn unreached_and_undecided(&self) -> (Vec<Unreached>, Vec<String>) {
        missing::find(&self.spec, &self.observations)
    }

    /// Every number and length in the spec's order, and then the expressions with a limit.
    pub fn observed(&self) -> Vec<Observed> {
        let describe = |field, seen: &Seen| Observed {
            field,
            range: seen.ends.as_ref().map(|ends| [LOW, HIGH].map(|end| ends[end].to_string())),
        };
        let fields = (self.spec.fields().iter().zip(&self.observations.fields))
            .filter_map(|(field, seen)| Some(describe(quantity(field)?, seen)));
        let measures = self.observations.measures.iter();
        fields.chain(measures.map(|(span, seen)| describe(self.spec.text(span), seen))).collect()
    }
}

/// The name of what has a least and a greatest value.
fn quantity(field: &Field) -> Option<String> {
    match field.kind {
        Kind::Word(_) | Kind::Char(_) => None,
        Kind::Text { .. } => Some(format!("len({})", field.name)),
        _ => Some(field.name.clone()),
    }
}

/// As in "n never reaches its maximum, 100".
impl std::fmt::Display for Unreached {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { field, bound, .. } = self;
        match self.end {
            BoundEnd::Min => write!(out, "{field} never reaches its minimum, {bound}"),
            BoundEnd::Max => write!(out, "{field} never reaches its maximum, {bound}"),
            BoundEnd::Symbol => write!(out, "{field} never has {bound}"),
        }
    }
}
