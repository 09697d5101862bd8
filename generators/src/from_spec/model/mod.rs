//! A spec as constraints on integer variables.
//!
//! Every field has a variable: its value, the length of a string, or any one element of an array.
//! Every loop is a [`Region`], whose rules hold anew for each round, line or element. Seen from
//! outside the loop, the same rules and ranges hold for all of them at once, which is how a later
//! field narrows an earlier one.

mod predicates;
mod structures;
mod translate;
mod walk;

use caseforge_validators::Spec;
use caseforge_validators::ir::{Comparison, Count, Expr, FieldId, Span};
use foldhash::HashMap;

use super::intervals::{Fact, Range, Rule, Solver, Term, Variable, Watchers};
pub(super) use structures::{Geometry, Order, Structure};
pub(super) use translate::listed;

pub(super) const ROOT: usize = 0;

#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    /// What each variable may be before any rule is applied.
    pub(super) ranges: Vec<Range>,
    pub(super) rules: Vec<Rule>,
    /// Unknown until the rules are complete.
    pub(super) watchers: Watchers,
    pub(super) regions: Vec<Region>,
    pub(super) fields: Vec<FieldModel>,
    /// The size of the whole input, in values.
    pub(super) size: Variable,
    /// Whether the spec adds up the lengths of strings, which only [`Model::sharing_lengths`] restates.
    pub(super) has_length_sum: bool,
    /// Regions by the address of their count in the spec.
    loops: HashMap<usize, usize>,
}

/// The whole input, or the inside of a loop.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub(super) parent: Option<usize>,
    pub(super) is_block: bool,
    pub(super) count: Term,
    pub(super) index: Variable,
    /// Its own rules and those of the regions inside it.
    pub(super) active: Vec<usize>,
    /// For each case of a disjunction on its lines: a rule that takes it. A recipe adds `active`.
    pub(super) cases: Vec<Vec<usize>>,
    /// If one of these holds, it is never entered.
    pub(super) skips: Vec<Fact>,
    pub(super) fields: Vec<FieldId>,
    pub(super) tallies: Vec<Tally>,
    /// Earlier arrays that its rules compare element by element.
    pub(super) earlier_arrays: Vec<FieldId>,
    pub(super) structures: Vec<Structure>,
    /// Its first two fields, if they are plain integers and part of nothing more particular.
    pub(super) plane: Option<[FieldId; 2]>,
    /// Neighbouring columns of which the second is never the less: the ends of ranges.
    pub(super) ranges: Vec<[FieldId; 2]>,
    /// What a `do` gives a counter from the fields of its line, by the action's text.
    pub(super) remembered: Vec<(Span, Variable)>,
    /// Whether some rule relates its elements, so that they must be sampled one at a time.
    pub(super) is_linked: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FieldModel {
    pub(super) region: usize,
    /// Its bounds, which hold unless it is skipped.
    pub(super) bounds: Vec<Rule>,
    /// Those of its skips that come from an `if` inside its region.
    pub(super) branches: Vec<(Fact, Fact)>,
    /// Whether the size of the input depends on it.
    pub(super) is_size: bool,
    /// Expressions beyond interval arithmetic, to evaluate just before it is sampled.
    pub(super) inputs: Vec<(Variable, Expr)>,
    /// Sums and counts within one grid or string.
    pub(super) measures: Vec<(Variable, Measure)>,
    /// Rows times columns, of a grid.
    pub(super) cells: Option<Term>,
    /// The comparisons that a real must satisfy.
    pub(super) limits: Vec<(Comparison, Expr)>,
    /// Among its elements, and among the letters or cells of one.
    pub(super) order: Order,
    pub(super) within: Order,
    pub(super) balanced: bool,
    /// The cells that a path cannot cross, and those where one starts or ends.
    pub(super) walls: Vec<i64>,
    pub(super) marks: Vec<i64>,
    /// The predicates that are sure to hold once it is sampled as a whole column.
    pub(super) ensures: Vec<Span>,
}

/// A sum over a loop, which its rounds share.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    pub(super) total: Variable,
    pub(super) each: Variable,
    /// The one field that it sums or counts, if it is that simple.
    pub(super) of: Option<(FieldId, Measure)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Sum,
    Count(Vec<i64>),
}

impl Measure {
    pub(super) fn counts(&self, value: i64) -> bool {
        matches!(self, Self::Count(counted) if counted.contains(&value))
    }

    pub(super) fn of<T: Copy + Into<i64>>(&self, values: &[T]) -> i128 {
        let values = values.iter().map(|&value| value.into());
        match self {
            Self::Sum => values.map(i128::from).sum(),
            Self::Count(_) => values.filter(|&value| self.counts(value)).count() as i128,
        }
    }
}

impl Model {
    pub(super) fn new(spec: &Spec) -> Self {
        walk::build(spec, false)
    }

    /// For repairs, which keep lengths. A share takes a draw, so this model gives other bytes.
    pub(super) fn sharing_lengths(spec: &Spec) -> Self {
        walk::build(spec, true)
    }

    pub(super) fn region_of(&self, count: &Count) -> usize {
        self.loops[&std::ptr::from_ref(count).addr()]
    }

    pub(super) fn solver(&self, region: usize) -> Solver<'_> {
        Solver {
            rules: &self.rules,
            active: &self.regions[region].active,
            watchers: &self.watchers,
        }
    }

    /// A region and those around it, from the inside.
    pub(super) fn outward(&self, region: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(region), |&region| self.regions[region].parent)
    }

    pub(super) fn add_rule(&mut self, home: usize, rule: Rule) {
        for region in self.outward(home).collect::<Vec<_>>() {
            self.regions[region].active.push(self.rules.len());
        }
        self.rules.push(rule);
        self.watchers = Watchers::default();
    }

    /// The loops whose count is just this field.
    pub(super) fn counted_by(&self, field: FieldId) -> impl Iterator<Item = &Region> {
        self.regions.iter().filter(move |region| region.count == Term::Variable(field.0))
    }

    /// The graph, polygon or the like of which `field` is a column.
    pub(super) fn structure_of(&self, field: FieldId) -> Option<&Structure> {
        let structures = &self.regions[self.fields[field.0].region].structures;
        structures.iter().find(|structure| structure.fields().contains(&field))
    }

    /// The pair of columns that `field` belongs to, if they can serve as points.
    pub(super) fn plane_of(&self, field: FieldId) -> Option<[FieldId; 2]> {
        self.regions[self.fields[field.0].region].plane.filter(|pair| pair.contains(&field))
    }

    /// The pair of ends that `field` belongs to, if it is one.
    pub(super) fn range_of(&self, field: FieldId) -> Option<[FieldId; 2]> {
        self.regions[self.fields[field.0].region]
            .ranges
            .iter()
            .copied()
            .find(|pair| pair.contains(&field))
    }

    fn add_variable(&mut self, range: Range) -> Variable {
        self.ranges.push(range);
        self.ranges.len() - 1
    }
}
