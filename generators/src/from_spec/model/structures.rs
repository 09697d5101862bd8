//! Merges the predicates on a loop's columns into one description of each structure.

use caseforge_validators::ir::{self, Comparison, FieldId, GraphRules, Kind, Node, Span};

use super::Model;
use super::walk::Builder;
use crate::from_spec::intervals::{Fact, Range, Rule, Term};

/// The order and uniqueness required of one array.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Order {
    pub(crate) distinct: bool,
    pub(crate) rising: bool,
    pub(crate) falling: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Geometry {
    pub(crate) general: bool,
    pub(crate) convex: bool,
    pub(crate) polygon: bool,
}

/// Columns of one loop that are sampled together.
#[derive(Clone, Debug)]
pub(crate) enum Structure {
    Graph {
        ends: [FieldId; 2],
        vertices: Term,
        first: Term,
        rules: GraphRules,
        /// If false, only its bounds suggest a graph, and it is one when a recipe names a shape.
        is_required: bool,
        source: Span,
    },
    Parents {
        field: FieldId,
        vertices: Term,
        first: Term,
        /// Whether its bounds are just those that keep each parent below its child.
        is_rising: bool,
    },
    Points {
        axes: [FieldId; 2],
        geometry: Geometry,
    },
    /// No row is there twice.
    Tuples(Vec<FieldId>),
}

impl Order {
    pub(super) fn follow(&mut self, comparison: Comparison) {
        self.distinct |= matches!(comparison, Comparison::Less | Comparison::Greater);
        self.rising |= matches!(comparison, Comparison::Less | Comparison::AtMost);
        self.falling |= matches!(comparison, Comparison::Greater | Comparison::AtLeast);
    }

    pub(crate) fn is_free(self) -> bool {
        !self.distinct && !self.rising && !self.falling
    }

    /// Sorts `items` if it asks for that.
    pub(crate) fn arrange<T>(
        self,
        items: &mut [T],
        compare: impl Fn(&T, &T) -> std::cmp::Ordering,
    ) {
        if self.rising || self.falling {
            items.sort_by(compare);
        }
        if self.falling {
            items.reverse();
        }
    }
}

impl Structure {
    pub(crate) fn fields(&self) -> &[FieldId] {
        match self {
            Self::Graph { ends: pair, .. } | Self::Points { axes: pair, .. } => pair,
            Self::Parents { field, .. } => std::slice::from_ref(field),
            Self::Tuples(fields) => fields,
        }
    }
}

impl Builder<'_> {
    /// Merges what is said of the same columns, and adds the structures that bounds imply.
    pub(super) fn finish_structures(&mut self) {
        let recognised = ir::structures(self.spec);
        for region in 1..self.model.regions.len() {
            let mut all = std::mem::take(&mut self.model.regions[region].structures);
            all.extend(recognised.iter().find_map(|&it| self.implied(region, it)));
            all.sort_by_key(|structure| match structure {
                Structure::Graph { is_required: false, .. } => 1,
                Structure::Tuples(_) => 2,
                Structure::Graph { .. } | Structure::Parents { .. } | Structure::Points { .. } => 0,
            });
            let mut merged: Vec<Structure> = Vec::new();
            for structure in all {
                let overlaps = |other: &&mut Structure| {
                    other.fields().iter().any(|field| structure.fields().contains(field))
                };
                match merged.iter_mut().find(overlaps) {
                    Some(earlier) => merge(earlier, &structure),
                    None => merged.push(structure),
                }
            }
            for structure in &mut merged {
                if let Structure::Graph { ends, rules, .. } = structure {
                    self.model.read_links(region, *ends, rules);
                }
            }
            let own = &self.model.regions[region];
            if let [x, y, ..] = own.fields[..] {
                let is_axis = |field: FieldId| {
                    let declared = self.spec.field(field);
                    matches!(declared.kind, Kind::Int(_))
                        && !declared.varies
                        && self.model.fields[field.0].order.is_free()
                        && self.model.fields[field.0].branches.is_empty()
                };
                let is_plain = |structure: &Structure| matches!(structure, Structure::Tuples(fields) if *fields == [x, y]);
                let is_plane =
                    !own.is_block && is_axis(x) && is_axis(y) && merged.iter().all(is_plain);
                self.model.regions[region].plane = is_plane.then_some([x, y]);
            }
            self.model.regions[region].structures = merged;
            self.model.regions[region].ranges = self.ranges(region);
        }
    }

    /// A right end is bounded by its left one, as in `r: l..n`, or a requirement orders the two.
    /// Of a rectangle's `x1, y1, x2, y2`, they are no neighbours.
    fn ranges(&self, region: usize) -> Vec<[FieldId; 2]> {
        let (own, mut pairs) = (&self.model.regions[region], Vec::<[FieldId; 2]>::new());
        let conditions =
            ir::requirements(self.spec).into_iter().flat_map(|it| it.condition.conjuncts());
        let orders: Vec<_> = (conditions.filter_map(|condition| match &condition.node {
            Node::Compare(Comparison::Less | Comparison::AtMost, pair) => {
                Some([pair[0].whole_field()?, pair[1].whole_field()?])
            }
            Node::Compare(Comparison::Greater | Comparison::AtLeast, pair) => {
                Some([pair[1].whole_field()?, pair[0].whole_field()?])
            }
            _ => None,
        }))
        .collect();
        let is_free = |field: FieldId| {
            let is_built = |it: &Structure| match it {
                Structure::Graph { rules, .. } => {
                    rules.connected || rules.acyclic || rules.bipartite
                }
                Structure::Parents { .. } | Structure::Points { .. } => true,
                Structure::Tuples(_) => false,
            };
            matches!(self.spec.field(field).kind, Kind::Int(_))
                && !self.model.structure_of(field).is_some_and(is_built)
        };
        for &right in own.fields.iter().filter(|&&field| !own.is_block && is_free(field)) {
            let low = &self.spec.field(right).kind.bounds()[0].low;
            let left = own.fields.iter().copied().find(|&left| {
                (low.fields().eq([left]) || orders.contains(&[left, right]))
                    && left < right
                    && is_free(left)
                    && !self.spec.field(left).varies
                    && !pairs.as_flattened().contains(&left)
            });
            pairs.extend(left.map(|left| [left, right]));
        }
        pairs
    }

    /// A structure that bounds suggest, if it is made of the first columns of this loop.
    fn implied(&self, region: usize, structure: ir::Structure<'_>) -> Option<Structure> {
        let (own, number) =
            (&self.model.regions[region], |value: i64| Term::constant(value.into()));
        let highest = |columns: &[FieldId]| {
            let bounds = &self.model.fields[columns[0].0].bounds;
            let rule = bounds.last().filter(|_| own.fields.starts_with(columns))?;
            if let Fact::Compare(_, _, highest) = &rule.fact { Some(highest.clone()) } else { None }
        };
        match structure {
            ir::Structure::ImpliedParents { field, first, .. } => {
                let index = Term::Variable(own.index);
                let before_child = if first == 1 { index } else { index - number(1) };
                let (vertices, first) = (own.count.clone() + number(1), number(first));
                let parents = Structure::Parents { field, vertices, first, is_rising: true };
                (highest(&[field])? == before_child).then_some(parents)
            }
            ir::Structure::ImpliedGraph { ends, first, .. } => Some(Structure::Graph {
                ends,
                vertices: highest(&ends)? + number(1 - first),
                first: number(first),
                rules: GraphRules::default(),
                is_required: false,
                source: self.spec.field(ends[1]).kind.bounds()[0].high.span.clone(),
            }),
            ir::Structure::Graph { .. } | ir::Structure::Path { .. } => None,
            ir::Structure::Parents { .. } | ir::Structure::Points { .. } => None,
        }
    }
}

fn merge(earlier: &mut Structure, later: &Structure) {
    let same = earlier.fields().iter().all(|field| later.fields().contains(field));
    match (earlier, later) {
        (
            Structure::Graph { rules, source, .. },
            Structure::Graph { rules: more, source: span, .. },
        ) if same => {
            if more.no_repeats {
                source.clone_from(span);
            }
            rules.add(*more);
        }
        (Structure::Graph { rules, is_required, .. }, Structure::Tuples(_)) if same => {
            (rules.no_repeats, *is_required) = (true, true)
        }
        (Structure::Parents { is_rising, .. }, Structure::Parents { is_rising: more, .. }) => {
            *is_rising |= more
        }
        (Structure::Points { geometry, .. }, Structure::Points { geometry: more, .. }) if same => {
            geometry.general |= more.general;
            geometry.convex |= more.convex;
            geometry.polygon |= more.polygon;
        }
        _ => {}
    }
}

impl Model {
    /// Whether a loop's rules allow an edge with `v == u + step`.
    pub(crate) fn allows_edge(
        &self,
        region: usize,
        ranges: &[Range],
        [u, v]: [FieldId; 2],
        step: i128,
    ) -> bool {
        let (solver, both) = (self.solver(region), ranges[u.0].join(ranges[v.0]));
        let Some(entered) = solver.assuming(ranges, self.regions[region].index, Range::point(1))
        else {
            return true;
        };
        [both.low, both.low + 1, both.low + both.width() / 2].into_iter().any(|from| {
            let one = solver.assuming(&entered, u.0, Range::point(from));
            one.is_some_and(|one| solver.assuming(&one, v.0, Range::point(from + step)).is_some())
        })
    }

    /// Finds `u != v` and `u < v` among a loop's rules, however they are written.
    fn read_links(&self, region: usize, ends: [FieldId; 2], rules: &mut GraphRules) {
        if !self.regions[region].is_linked {
            return;
        }
        // Rules apply only where there is an edge.
        let mut model = self.clone();
        let fact = Term::constant(1).at_most(self.regions[region].count.clone());
        model.add_rule(region, Rule { fact, source: None });
        let allows = |step| model.allows_edge(region, &self.ranges, ends, step);
        rules.no_loops |= !allows(0);
        rules.one_way |= !allows(1) || !allows(-1);
    }
}
