//! The predicates that the generator meets by construction, and what they imply for counts.

use caseforge_validators::ir::{Arithmetic, Expr, FieldId, Function, Kind, Pattern, Span, Type};

use super::translate::{listed, whole_field};
use super::walk::Builder;
use super::{Geometry, ROOT, Structure};
use crate::from_spec::logic::{Fact, Rule, Term};
use crate::shapes::{graphs::Rules, strings::is_bracket};

impl Builder<'_> {
    pub(super) fn predicate(&mut self, function: Function, arguments: &[Expr], span: &Span) {
        use Function::*;
        let arrays: Option<Vec<_>> = arguments
            .iter()
            .filter(|argument| matches!(argument.ty, Type::Array(_)))
            .map(whole_field)
            .collect();
        let Some(arrays) = arrays else { return };
        let Some(&first) = arrays.first() else {
            return self.cell_predicate(function, arguments, span);
        };
        let region = self.model.fields[first.0].region;
        let is_column = |field: &FieldId| {
            let own = &self.model.fields[field.0];
            own.region == region && own.branches.is_empty()
        };
        let are_columns = arrays.iter().all(is_column);
        match (function, &arrays[..]) {
            (Distinct, [_]) => self.model.fields[first.0].order.distinct = true,
            (Ordered(comparison), _) => self.model.fields[first.0].order.follow(comparison),
            _ => {}
        }
        if !are_columns {
            return self.separate_columns(function, arguments, &arrays, span);
        }
        let count = self.model.regions[region].count.clone();
        let one = || Term::constant(1);
        let mut facts = Vec::new();
        match (function, &arrays[..]) {
            (Distinct, [_]) | (Ordered(_), _) => {}
            (Distinct, _) => {
                self.model.regions[region].structures.push(Structure::Tuples(arrays.clone()))
            }
            (Permutation, _) => {
                self.model.fields[first.0].order.distinct = true;
                let lowest = self.term(&arguments[1]);
                self.confine(first, &lowest, &count, span);
            }
            (ParentTree, _) => {
                let (vertices, lowest) = (self.term(&arguments[0]), self.term(&arguments[2]));
                facts.extend([
                    count.clone().at_most(vertices.clone()),
                    vertices.clone().at_most(count.clone() + one()),
                ]);
                facts.push(one().at_most(vertices.clone()));
                self.model.regions[region].structures.push(Structure::Parents {
                    field: [first],
                    vertices,
                    first: lowest,
                    is_rising: false,
                });
            }
            (GeneralPosition | SimplePolygon | ConvexPolygon | Counterclockwise, &[x, y]) => {
                if function != GeneralPosition {
                    facts.push(Term::constant(3).at_most(count.clone()));
                }
                let geometry = Geometry {
                    general: function == GeneralPosition,
                    convex: function == ConvexPolygon,
                    polygon: function != GeneralPosition,
                };
                self.model.regions[region]
                    .structures
                    .push(Structure::Points { axes: [x, y], geometry });
            }
            (_, &[u, v]) => facts.extend(self.graph(function, arguments, [u, v], span)),
            _ => return,
        }
        let order = self.model.fields[first.0].order;
        if (function == Distinct || order.distinct)
            && arrays.iter().all(|&field| self.is_integer(field))
        {
            let choices = arrays.iter().map(|field| Term::Choices(field.0));
            let choices = if function == Distinct {
                choices.fold(one(), |all, one| all * one)
            } else {
                Term::Choices(first.0)
            };
            facts.push(count.at_most(choices));
        }
        let is_from_constant = arguments.last().and_then(Expr::constant).is_some();
        if matches!(function, Ordered(_) | GeneralPosition)
            || function == Distinct && arrays.len() == 1
            || matches!(function, Permutation | Tree) && is_from_constant
        {
            self.model.fields[first.0].ensures.push(span.clone());
        }
        facts.into_iter().for_each(|fact| self.state(fact, span));
    }

    fn is_integer(&self, field: FieldId) -> bool {
        matches!(self.spec.field(field).kind, Kind::Int(_) | Kind::Word(_))
    }

    fn state(&mut self, fact: Fact, span: &Span) {
        self.model.add_rule(
            self.here(),
            Rule { fact: fact.unless(&self.skips), source: Some(span.clone()) },
        );
    }

    /// Keeps an array within `count` values from `lowest`.
    fn confine(&mut self, field: FieldId, lowest: &Term, count: &Term, span: &Span) {
        let (value, region) = (Term::Variable(field.0), self.model.fields[field.0].region);
        let highest = lowest.clone() - Term::constant(1) + count.clone();
        let fact = Fact::All(vec![lowest.clone().at_most(value.clone()), value.at_most(highest)]);
        let skips = [&self.skips[..], &self.model.regions[region].skips].concat();
        self.model.add_rule(region, Rule { fact: fact.unless(&skips), source: Some(span.clone()) });
    }

    /// Arrays of one length on lines of their own. The first one's loop draws them all.
    fn separate_columns(
        &mut self,
        function: Function,
        arguments: &[Expr],
        arrays: &[FieldId],
        span: &Span,
    ) {
        let regions: Vec<_> =
            arrays.iter().map(|field| self.model.fields[field.0].region).collect();
        let (home, all) = (regions.iter().copied().min().unwrap_or(ROOT), &self.model.regions);
        let is_alike = |&region: &usize| {
            all[region].count == all[home].count && all[region].parent == all[home].parent
        };
        if regions.iter().all(is_alike)
            && arrays.iter().all(|field| self.model.fields[field.0].branches.is_empty())
        {
            arrays.iter().for_each(|field| self.model.fields[field.0].region = home);
            self.predicate(function, arguments, span);
            arrays
                .iter()
                .zip(regions)
                .for_each(|(field, region)| self.model.fields[field.0].region = region);
        }
    }

    fn graph(
        &mut self,
        function: Function,
        arguments: &[Expr],
        ends: [FieldId; 2],
        span: &Span,
    ) -> Vec<Fact> {
        use Function::*;
        // The `from:` comes last, after any start and goal.
        let vertices = self.term(&arguments[0]);
        let first = self.term(&arguments[arguments.len() - 1]);
        ends.iter().for_each(|&end| self.confine(end, &first, &vertices, span));
        for field in arguments[0].descendants().filter_map(Expr::field) {
            self.model.fields[field.0].is_size = true;
        }
        let region = &mut self.model.regions[self.model.fields[ends[0].0].region];
        let is_tree = function == Tree;
        let rules = Rules {
            connected: is_tree || function == Connected,
            no_loops: matches!(function, Tree | SimpleGraph | SimpleDigraph),
            no_repeats: matches!(function, Tree | SimpleGraph | SimpleDigraph),
            one_way: is_tree || function == SimpleGraph,
            acyclic: function == Dag,
            bipartite: function == Bipartite,
        };
        let edges = region.count.clone();
        region.structures.push(Structure::Graph {
            ends,
            vertices: vertices.clone(),
            first,
            rules,
            is_tree,
            is_required: true,
            source: span.clone(),
        });
        let spanning = vertices - Term::constant(1);
        match function {
            _ if spanning == edges => Vec::new(),
            Tree => vec![spanning.equals(edges)],
            Connected => vec![spanning.at_most(edges)],
            _ => Vec::new(),
        }
    }

    fn cell_predicate(&mut self, function: Function, arguments: &[Expr], span: &Span) {
        let Some(field) = arguments.first().and_then(whole_field) else { return };
        let own = &mut self.model.fields[field.0];
        match function {
            Function::Balanced => {
                own.balanced = true;
                if let Kind::Text { pattern: Pattern::Alphabet(alphabet), .. } =
                    &self.spec.field(field).kind
                    && alphabet.symbols().into_iter().all(is_bracket)
                {
                    let odd =
                        Term::Variable(field.0).apply(Arithmetic::Remainder, Term::constant(2));
                    self.state(odd.equals(Term::constant(0)), span);
                }
            }
            Function::Ordered(comparison) => own.within.follow(comparison),
            Function::Distinct => {
                own.within.distinct = true;
                if let (Some(cells), Type::IntGrid) = (own.cells.clone(), arguments[0].ty) {
                    self.state(cells.at_most(Term::Choices(field.0)), span);
                }
            }
            Function::ReachesBorder
            | Function::Reaches
            | Function::ReachesCell
            | Function::ConnectedGrid => {
                let Some((blocked, ends)) = arguments[1..].split_last() else { return };
                own.walls.extend(listed(blocked).unwrap_or_default());
                if function != Function::ReachesCell {
                    own.marks.extend(ends.iter().filter_map(listed).flatten());
                }
            }
            _ => {}
        }
        if let Kind::Text { pattern: Pattern::Alphabet(alphabet), .. } =
            &self.spec.field(field).kind
            && self.model.fields[field.0].within.distinct
        {
            self.state(
                Term::Variable(field.0).at_most(Term::constant(alphabet.symbols().len() as i128)),
                span,
            );
        }
    }
}
