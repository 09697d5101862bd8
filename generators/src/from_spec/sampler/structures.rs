//! Columns that are sampled together: graphs, trees, points and distinct rows.

use caseforge_validators::ir::{FieldId, GraphRules, Kind};

use super::{Failure, Sampled, Sampler};
use crate::from_spec::intervals::{Range, Term};
use crate::from_spec::model::{Geometry, Structure};
use crate::random::Random;
use crate::shapes::graphs::{self, Graph};
use crate::shapes::{Shape, points, trees};

impl Sampler<'_> {
    fn known(&self, term: &Term) -> Option<i64> {
        i64::try_from(term.range(&self.ranges).value()?).ok()
    }

    /// Leaves the structure's columns in `self.columns`, unless it cannot be built here.
    pub(super) fn structure(
        &mut self,
        structure: &Structure,
        region: usize,
        count: usize,
    ) -> Sampled {
        let fields = structure.fields();
        let shape = self.prepared.joint_shape(fields).unwrap_or(Shape::Uniform);
        let shuffle = fields.iter().all(|&field| self.prepared.steer(field).shuffle != Some(false));
        fields
            .iter()
            .for_each(|field| (self.columns[field.0], self.is_ensured[field.0]) = (None, false));
        if !fields.iter().all(|&field| self.spec.field(field).kind.is_integer()) {
            return Ok(());
        }
        self.own_source(fields[0]);
        // A line that is drawn again, as a loop may be, would lose its weight.
        let needs_edges = self.weighted_by_potential(region).is_some()
            && fields.iter().all(|&end| self.has_any_values(end));
        let columns = match structure {
            Structure::Graph { is_required: false, .. }
                if shape == Shape::Uniform && !needs_edges =>
            {
                None
            }
            Structure::Graph { ends, vertices, first, rules, .. } => {
                match (self.known(vertices), self.known(first)) {
                    (Some(vertices @ 1..=0xffff_ffff), Some(first)) => {
                        let rules = graphs::with_shape(*rules, shape);
                        let graph = Graph { vertices: vertices as u64, edges: count, rules };
                        self.graph(graph, *ends, first, shape, shuffle)
                    }
                    _ => None,
                }
            }
            Structure::Parents { field, vertices, first, is_rising } => {
                match (self.known(vertices), self.known(first)) {
                    _ if *is_rising && self.prepared.steer(*field).end.is_some() => None,
                    (Some(vertices), Some(first))
                        if (0..=1).contains(&(vertices - count as i64)) =>
                    {
                        let shuffle = shuffle && !self.spec.field(*field).varies;
                        let column =
                            self.parents(*field, vertices as usize, count, first, shape, shuffle);
                        Some(vec![column])
                    }
                    _ => None,
                }
            }
            Structure::Points { axes, geometry } => {
                Some(self.points(*axes, *geometry, count, shape, shuffle)?)
            }
            Structure::Tuples(_) => {
                let ranges = fields.iter().map(|&field| {
                    self.column_range(field)
                        .map(|range| self.tuple_range(field, range, fields, count))
                });
                points::distinct_tuples(count, &ranges.collect::<Sampled<Vec<_>>>()?, self.random)
            }
        };
        let Some(mut columns) = columns else { return Ok(()) };
        let order = |field: &FieldId| self.model.fields[field.0].order;
        if let Some(key) =
            fields.iter().position(|field| order(field).rising || order(field).falling)
        {
            let mut places: Vec<_> = (0..count).collect();
            order(&fields[key])
                .arrange(&mut places, |&left, &right| columns[key][left].cmp(&columns[key][right]));
            columns
                .iter_mut()
                .for_each(|column| *column = places.iter().map(|&place| column[place]).collect());
        }
        let is_whole = match structure {
            Structure::Graph { vertices, .. } => self.known(vertices) == Some(count as i64 + 1),
            Structure::Parents { .. } | Structure::Points { .. } | Structure::Tuples(_) => true,
        };
        self.is_ensured[fields[0].0] = is_whole
            && fields
                .iter()
                .all(|field| order(field).is_free() && self.model.fields[field.0].region == region);
        fields.iter().zip(columns).for_each(|(field, column)| self.columns[field.0] = Some(column));
        Ok(())
    }

    /// A column of distinct rows that is steered to an end keeps as near to it as the rows allow.
    fn tuple_range(
        &self,
        field: FieldId,
        range: Range,
        fields: &[FieldId],
        count: usize,
    ) -> (i64, i64) {
        let Some(end) = self.prepared.steer(field).end else { return range.ends() };
        let room = |side: i128| {
            let width = |&other: &FieldId| match self.prepared.steer(other).end {
                Some(_) => self.ranges[other.0].width().min(side),
                None => self.ranges[other.0].width(),
            };
            fields.iter().map(width).fold(1, i128::saturating_mul)
        };
        let side = (0..64)
            .map(|power| 1 << power)
            .find(|&side| room(side) >= count as i128)
            .unwrap_or(range.width());
        range.near(end, side - 1).ends()
    }

    fn graph(
        &mut self,
        graph: Graph,
        ends: [FieldId; 2],
        first: i64,
        shape: Shape,
        shuffle: bool,
    ) -> Option<Vec<Vec<i64>>> {
        let region = self.model.fields[ends[0].0].region;
        let own = &self.model.regions[region];
        let [up, down] = self.directions(region, ends);
        let GraphRules { one_way, acyclic, rooted, construction, .. } = graph.rules;
        let mut edges = graph.sample(shape, self.random)?;
        let weight = own.fields.iter().copied().find(|&field| {
            matches!(shape, Shape::AntiSpfa | Shape::Relaxation)
                && field > ends[1]
                && matches!(self.spec.field(field).kind, Kind::Int(_))
        });
        // The same seed shuffles the weights as it does the edges.
        let order = self.random.word();
        if let Some(weight) = weight.filter(|&weight| self.model.fields[weight.0].order.is_free()) {
            let (low, high) = self.column_range(weight).ok()?.ends();
            let light = 1.clamp(low, high);
            let weigh = |&edge| graph.weight(shape, edge, (light, high), self.random);
            let mut weights: Vec<_> = edges.iter().map(weigh).collect();
            if shuffle {
                Random::new(order).shuffle(&mut weights);
            }
            self.columns[weight.0] = Some(weights);
        }
        if shuffle {
            // The search of an anti-spfa lattice is slow only from its end, which stays the first vertex.
            let start = edges.first().map(|edge| edge[0]);
            // Edges that must go up would no longer lead away from the root.
            match ends.iter().any(|&end| self.prepared.steer(end).keeps_ends) {
                _ if rooted && up != down => {}
                true => graphs::relabel_inner(&mut edges, graph.vertices, self.random),
                false => graphs::relabel(&mut edges, graph.vertices, self.random),
            }
            if let (Some(0), Some(&[moved, _]), Shape::AntiSpfa) = (start, edges.first(), shape) {
                edges
                    .as_flattened_mut()
                    .iter_mut()
                    .filter(|end| [0, moved].contains(end))
                    .for_each(|end| *end ^= moved);
            }
            Random::new(order).shuffle(&mut edges);
        }
        let may_turn = shuffle && one_way && !acyclic && !rooted && construction.is_none();
        let (mut froms, mut tos) = (vec![0; edges.len()], vec![0; edges.len()]);
        let mut turns = 0;
        for (at, (edge, (from, to))) in edges.iter().zip(froms.iter_mut().zip(&mut tos)).enumerate()
        {
            if at % 64 == 0 && may_turn {
                turns = self.random.word();
            }
            let turn = if up == down {
                (turns >> (at % 64) & 1) as usize
            } else {
                usize::from((edge[0] < edge[1]) != up)
            };
            [*from, *to] = [turn, 1 - turn].map(|side| first.saturating_add(edge[side].into()));
        }
        Some(vec![froms, tos])
    }

    /// The graph of a loop in which some weight is a potential, and the first such weight.
    pub(super) fn weighted_by_potential(&self, region: usize) -> Option<([FieldId; 2], FieldId)> {
        let own = &self.model.regions[region];
        let is_potential =
            |&&it: &&FieldId| self.prepared.steer(it).shape == Some(Shape::Potential);
        let weight = *own.fields.iter().find(is_potential)?;
        own.structures.iter().find_map(|it| match it {
            Structure::Graph { ends, .. } => Some((*ends, weight)),
            _ => None,
        })
    }

    /// Whether no word asks for particular values of a field.
    fn has_any_values(&self, field: FieldId) -> bool {
        let steer = self.prepared.steer(field);
        let is_shaped = steer.shape().is_some() && self.prepared.joint_shape(&[field]).is_none();
        !is_shaped && steer.end.is_none() && steer.range.is_none() && steer.relation.is_none()
    }

    /// The weights of the shape `potential`, for the edges in `self.ahead`.
    pub(super) fn potential(&mut self, field: FieldId, range: Range) -> Option<Vec<i64>> {
        self.prepared.steer(field).shape.filter(|&it| it == Shape::Potential)?;
        let region = self.model.fields[field.0].region;
        let (ends, first) = self.weighted_by_potential(region)?;
        let Structure::Graph { rules, .. } = self.model.structure_of(ends[0])? else { return None };
        let GraphRules { one_way, no_repeats, acyclic, rooted, construction, .. } = *rules;
        let is_free =
            |end: FieldId| self.has_any_values(end) && self.model.fields[end.0].order.is_free();
        let may_turn = field == first
            && (one_way || !no_repeats)
            && !(acyclic || rooted || construction.is_some())
            && self.prepared.joint_shape(&ends) != Some(Shape::Dag)
            && ends.into_iter().all(is_free)
            && self.directions(region, ends) == [true; 2];
        let [from, to] = ends.map(|end| self.ahead.iter().position(|it| it.0 == end));
        self.own_source(field);
        let [(_, froms), (_, tos)] = self.ahead.get_disjoint_mut([from?, to?]).ok()?;
        Some(graphs::potential([froms, tos], range.ends(), may_turn, self.random))
    }

    /// Whether an edge may lead up to a greater vertex, and whether down.
    fn directions(&self, region: usize, ends: [FieldId; 2]) -> [bool; 2] {
        let is_linked = self.model.regions[region].is_linked;
        [1, -1].map(|step| !is_linked || self.model.allows_edge(region, &self.ranges, ends, step))
    }

    /// Of all vertices but the first, or of all, where the root's parent is not a vertex.
    fn parents(
        &mut self,
        field: FieldId,
        vertices: usize,
        count: usize,
        first: i64,
        shape: Shape,
        shuffle: bool,
    ) -> Vec<i64> {
        let parents = trees::parents(shape, vertices, self.random);
        let skipped = vertices - count;
        let mut labels: Vec<_> = (0..vertices as u32).collect();
        if shuffle {
            self.random.shuffle(&mut labels[skipped..]);
        }
        let (low, high) = self.ranges[field.0].ends();
        let mut column = vec![if low < first { low } else { high }; count];
        for (child, parent) in parents.into_iter().enumerate() {
            column[labels[child + 1] as usize - skipped] =
                first.saturating_add(labels[parent as usize].into());
        }
        column
    }

    fn points(
        &mut self,
        axes: [FieldId; 2],
        geometry: Geometry,
        count: usize,
        shape: Shape,
        shuffle: bool,
    ) -> Sampled<Vec<Vec<i64>>> {
        let shape = match shape {
            _ if geometry.convex => Shape::Convex,
            Shape::Uniform if geometry.general => Shape::General,
            shape => shape,
        };
        let ranges = [self.column_range(axes[0])?, self.column_range(axes[1])?];
        let room = ranges.map(|range| (range.width() - 1).min(1 << 61) as i64);
        let mut points = points::sample(shape, count, room, self.random).ok_or_else(|| {
            Failure::other(format!(
                "fitting {count} points of the shape {} in {} by {}",
                shape.name(),
                ranges[0],
                ranges[1]
            ))
        })?;
        if geometry.polygon && shape != Shape::Convex {
            points::untangle(&mut points);
        } else if !geometry.polygon && shuffle {
            self.random.shuffle(&mut points);
        }
        Ok([0, 1]
            .map(|axis| points.iter().map(|point| ranges[axis].low as i64 + point[axis]).collect())
            .into())
    }
}
