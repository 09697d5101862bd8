//! The constraints that graphs, points and their shapes put on the counts.

use caseforge_validators::Spec;
use caseforge_validators::ir::{Cycles, GraphRules};

use super::Prepared;
use crate::RequestError;
use crate::from_spec::intervals::{End, Fact, Term};
use crate::from_spec::model::{Model, ROOT, Structure};
use crate::from_spec::steering::Steering;
use crate::shapes::Shape;
use crate::shapes::graphs::{MAX_VERTICES, with_shape};

impl Prepared {
    /// Adds each graph's limits. Returns the soft constraints of the shapes, each with its region.
    pub(super) fn add_structure_rules(&mut self) -> Vec<(usize, Fact)> {
        let mut all = Vec::new();
        let number = Term::constant;
        for region in self.model.regions.clone() {
            let (count, home) = (region.count, region.parent.unwrap_or(ROOT));
            let mut preferences = Vec::new();
            let mut planes = Vec::from_iter(region.plane.map(|axes| (axes, None)));
            for structure in region.structures {
                let shape = self.joint_shape(structure.fields());
                match structure {
                    Structure::Points { axes, geometry } if geometry.convex => {
                        planes.push((axes, Some(Shape::Convex)))
                    }
                    Structure::Points { axes, geometry } => {
                        planes.push((axes, geometry.general.then_some(Shape::General)))
                    }
                    Structure::Graph { vertices, rules, is_required, source, .. }
                        if !rules.tree && (is_required || shape.is_some()) =>
                    {
                        let rules = with_shape(rules, shape.unwrap_or(Shape::Uniform));
                        for fact in edge_limits(rules, &vertices, &count) {
                            self.model.add_rule(home, fact.unless(&region.skips).at(&source));
                        }
                        let is_free =
                            matches!(count, Term::Variable(edges) if !vertices.mentions(edges));
                        match (shape.filter(|_| is_free), &count) {
                            (None | Some(Shape::Uniform | Shape::Dag | Shape::Bipartite), _) => {}
                            // Such a shape is that of the tree of a cactus's cycles.
                            (Some(shape), _) if shape != Shape::Cycle && rules.is_cactus() => {}
                            (Some(Shape::Complete), _) => {
                                let ways = 1 + i128::from(rules.no_repeats && rules.is_two_way());
                                let pairs = pairs(rules, &vertices) * number(ways);
                                preferences.push(count.clone().equals(pairs));
                            }
                            (Some(Shape::Band | Shape::Components | Shape::Parallel), _) => {}
                            (Some(Shape::Connected), _) => {
                                preferences.push((vertices - number(1)).at_most(count.clone()))
                            }
                            (Some(Shape::Dense), Term::Variable(edges))
                                if *edges < self.steering.fields.len() =>
                            {
                                let steer = &mut self.steering.fields[*edges];
                                steer.end = steer.end.or(steer.range.is_none().then_some(End::Max));
                            }
                            (_, Term::Variable(edges))
                                if self.steering.fields.get(*edges).is_some_and(|steer| {
                                    steer.end.is_some() || steer.range.is_some()
                                }) => {}
                            (Some(shape), _) => {
                                preferences.extend(usual_edges(shape, vertices, &count))
                            }
                        }
                    }
                    Structure::Graph { .. } | Structure::Parents { .. } | Structure::Tuples(_) => {}
                }
            }
            for (axes, needed) in planes {
                let Some(shape) =
                    self.joint_shape(&axes).filter(|&shape| shape != Shape::Uniform).or(needed)
                else {
                    continue;
                };
                preferences.extend(axes.map(|axis| {
                    count.clone().at_most(Term::Points(shape, axis.0)).unless(&region.skips)
                }));
            }
            all.extend(preferences.into_iter().map(|preference| (home, preference)));
        }
        all
    }
}

/// Refuses two shapes for one graph or one set of points.
pub(super) fn check_joint_shapes(
    spec: &Spec,
    model: &Model,
    steering: &Steering,
) -> Result<(), RequestError> {
    for region in &model.regions {
        let plane = region.plane.as_ref().map(|pair| &pair[..]);
        for fields in region.structures.iter().map(Structure::fields).chain(plane) {
            let joint = |field| steering.joint_shape(model, field);
            if let [first, second] = *fields
                && joint(first).zip(joint(second)).is_some_and(|(first, second)| first != second)
            {
                let [first, second] = [first, second].map(|field| &spec.field(field).name);
                return Err(RequestError(format!(
                    "{first} and {second} have one shape between them; name it once"
                )));
            }
        }
    }
    Ok(())
}

/// How many pairs of vertices an edge may join.
fn pairs(rules: GraphRules, vertices: &Term) -> Term {
    let (n, number) = (|| vertices.clone(), Term::constant);
    if rules.bipartite { n() * n() / number(4) } else { n() * (n() - number(1)) / number(2) }
}

/// What holds of a graph with at least one edge.
fn edge_limits(rules: GraphRules, vertices: &Term, edges: &Term) -> Vec<Fact> {
    let (n, number) = (|| vertices.clone(), Term::constant);
    // The capacities of the smallest graphs tell whether loops and both directions count.
    let loops = rules.capacity(1) as i128;
    let ways = rules.capacity(2) as i128 - 2 * loops;
    let pairs = pairs(rules, vertices);
    let mut facts = vec![number(2 - loops).at_most(n()), n().at_most(number(MAX_VERTICES.into()))];
    facts.extend(
        rules.no_repeats.then(|| edges.clone().at_most(pairs * number(ways) + n() * number(loops))),
    );
    let (tree, girth) = (|| n() - number(1), i128::from(rules.girth()));
    let cycles = match rules.cycles {
        Cycles::Any => None,
        Cycles::EdgeDisjoint => Some(tree() / number(girth - 1)),
        Cycles::VertexDisjoint => Some(n() / number(girth)),
        Cycles::None => Some(number(0)),
    };
    facts.extend(cycles.map(|cycles| edges.clone().at_most(tree() + cycles)));
    facts.extend(rules.connected.then(|| (n() - number(1)).at_most(edges.clone())));
    facts
}

/// The numbers of edges that show a shape best.
fn usual_edges(shape: Shape, vertices: Term, edges: &Term) -> [Fact; 2] {
    let number = Term::constant;
    let (least, most) = match shape {
        Shape::Sparse | Shape::Dense => (vertices.clone() / number(2), vertices * number(2)),
        Shape::Cycle | Shape::Functional => (vertices.clone(), vertices),
        Shape::Eulerian => (vertices.clone(), vertices * number(2)),
        Shape::Lattice | Shape::AntiSpfa | Shape::Relaxation => {
            (vertices.clone() * number(3) / number(2), vertices * number(2))
        }
        _ => (vertices.clone() - number(1), vertices - number(1)),
    };
    [edges.clone().at_most(most), least.at_most(edges.clone())]
}
