//! The predicates that the generator meets by construction, and what they imply for counts.

use caseforge_validators::ir::{
    self, Arithmetic, EdgeList, Expr, FieldId, GraphRules, GridPaths, Kind, Pattern, PointProperty,
    Predicate, Span, Type,
};

use super::translate::listed;
use super::walk::Builder;
use super::{Geometry, ROOT, Structure};
use crate::from_spec::intervals::{Fact, Term};
use crate::shapes::strings::is_bracket;

impl Builder<'_> {
    pub(super) fn predicate(&mut self, predicate: &Predicate, span: &Span) {
        if matches!(predicate, Predicate::Contains { .. }) {
            return self.link_lines();
        }
        let arrays = predicate.operands().into_iter().filter(|it| matches!(it.ty, Type::Array(_)));
        let Some(arrays) = arrays.map(Expr::whole_field).collect::<Option<Vec<_>>>() else {
            return;
        };
        let Some(&lead) = arrays.first() else { return self.cell_predicate(predicate, span) };
        let is_distinct = matches!(predicate, Predicate::Distinct(_));
        let own = &mut self.model.fields[lead.0];
        own.order.distinct |= is_distinct && arrays.len() == 1;
        if let Predicate::Ordered { comparison, .. } = predicate {
            own.order.follow(*comparison);
        }
        let region = own.region;
        let is_column = |field: &FieldId| {
            let own = &self.model.fields[field.0];
            own.region == region && own.branches.is_empty()
        };
        if !arrays.iter().all(is_column) {
            return self.separate_columns(predicate, &arrays, span);
        }
        let count = self.model.regions[region].count.clone();
        let is_ensured = match predicate {
            Predicate::Prime(_) | Predicate::Balanced(_) | Predicate::Grid { .. } => return,
            Predicate::IsNumber(_) | Predicate::Contains { .. } | Predicate::Symmetric(_) => return,
            Predicate::Segments { .. } => return,
            Predicate::Intervals { may_touch, .. } => {
                let starts = (!may_touch).then(|| count.at_most(Term::Choices(lead.0)));
                return starts.into_iter().for_each(|fact| self.state(fact, span));
            }
            Predicate::Distinct(_) if arrays.len() > 1 => {
                self.model.regions[region].structures.push(Structure::Tuples(arrays.clone()));
                false
            }
            Predicate::Distinct(_) | Predicate::Ordered { .. } => true,
            Predicate::Permutation { first, .. } => {
                self.model.fields[lead.0].order.distinct = true;
                let lowest = self.term(first);
                self.confine(lead, &lowest, &count, span);
                first.constant().is_some()
            }
            Predicate::Graph { graph, property } => {
                property.rules.tree && graph.first.constant().is_some()
            }
            Predicate::Points { property, .. } => *property == PointProperty::GeneralPosition,
            Predicate::Path { .. } | Predicate::Rooted { .. } | Predicate::ParentTree { .. } => {
                false
            }
        };
        self.model.fields[lead.0].ensures.extend(is_ensured.then(|| span.clone()));
        if let Some(structure) = predicate.structure() {
            self.structure(structure, region, span);
        }
        if (is_distinct || self.model.fields[lead.0].order.distinct)
            && arrays.iter().all(|&field| self.spec.field(field).kind.is_integer())
        {
            let choices = arrays.iter().map(|field| Term::Choices(field.0));
            let choices = match is_distinct {
                true => choices.fold(Term::constant(1), |all, one| all * one),
                false => Term::Choices(lead.0),
            };
            self.state(count.at_most(choices), span);
        }
    }

    /// Adds a structure to its loop, and states how long it needs that loop to be.
    fn structure(&mut self, structure: ir::Structure<'_>, region: usize, span: &Span) {
        let (count, one) = (self.model.regions[region].count.clone(), || Term::constant(1));
        let structure = match structure {
            ir::Structure::Graph { ends, graph, property } => {
                self.graph(ends, graph, property.rules, count, span)
            }
            ir::Structure::Path { ends, graph, .. } => {
                self.graph(ends, graph, GraphRules::default(), count, span)
            }
            ir::Structure::Parents { field, vertices, first } => {
                let (vertices, first) = (self.term(vertices), self.term(first));
                self.state(count.clone().at_most(vertices.clone()), span);
                self.state(vertices.clone().at_most(count + one()), span);
                self.state(one().at_most(vertices.clone()), span);
                Structure::Parents { field, vertices, first, is_rising: false }
            }
            ir::Structure::Points { axes, property } => {
                let general = property == PointProperty::GeneralPosition;
                if !general {
                    self.state(Term::constant(3).at_most(count), span);
                }
                let convex = property == PointProperty::ConvexPolygon;
                let geometry = Geometry { general, convex, polygon: !general };
                Structure::Points { axes, geometry }
            }
            ir::Structure::ImpliedGraph { .. } | ir::Structure::ImpliedParents { .. } => return,
        };
        self.model.regions[region].structures.push(structure);
    }

    /// Keeps an array within `count` values from `lowest`.
    fn confine(&mut self, field: FieldId, lowest: &Term, count: &Term, span: &Span) {
        let (value, region) = (Term::Variable(field.0), self.model.fields[field.0].region);
        let highest = lowest.clone() - Term::constant(1) + count.clone();
        let fact = Fact::All(vec![lowest.clone().at_most(value.clone()), value.at_most(highest)]);
        let skips = [&self.skips[..], &self.model.regions[region].skips].concat();
        self.model.add_rule(region, fact.unless(&skips).at(span));
    }

    /// Arrays of one length on lines of their own. The first one's loop samples them all.
    fn separate_columns(&mut self, predicate: &Predicate, arrays: &[FieldId], span: &Span) {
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
            self.predicate(predicate, span);
            for (field, region) in arrays.iter().zip(regions) {
                self.model.fields[field.0].region = region;
            }
        }
    }

    fn graph(
        &mut self,
        ends: [FieldId; 2],
        graph: &EdgeList,
        rules: GraphRules,
        edges: Term,
        span: &Span,
    ) -> Structure {
        let (vertices, first) = (self.term(&graph.vertices), self.term(&graph.first));
        ends.iter().for_each(|&end| self.confine(end, &first, &vertices, span));
        self.note_sizes(&graph.vertices);
        let spanning = vertices.clone() - Term::constant(1);
        if let Some(construction) = rules.construction {
            let fewest = spanning.clone() + Term::constant(construction.extra_edges.into());
            let is_trivial = vertices.clone().at_most(Term::constant(1));
            self.state(fewest.at_most(edges.clone()).unless(&[is_trivial]), span);
        }
        if rules.connected && spanning != edges {
            let fact = if rules.tree { spanning.equals(edges) } else { spanning.at_most(edges) };
            self.state(fact, span);
        }
        Structure::Graph { ends, vertices, first, rules, is_required: true, source: span.clone() }
    }

    /// A predicate on the characters of one string, or on the cells of one grid.
    fn cell_predicate(&mut self, predicate: &Predicate, span: &Span) {
        let subject = predicate.operands()[0];
        let Some(field) = subject.whole_field() else { return };
        let own = &mut self.model.fields[field.0];
        match predicate {
            Predicate::Balanced(_) => {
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
            Predicate::Ordered { comparison, .. } => own.within.follow(*comparison),
            Predicate::Distinct(_) => {
                own.within.distinct = true;
                if let (Some(cells), Type::IntGrid) = (own.cells.clone(), subject.ty) {
                    self.state(cells.at_most(Term::Choices(field.0)), span);
                }
            }
            Predicate::Grid { paths, blocked, .. } => {
                own.walls.extend(listed(blocked).unwrap_or_default());
                let marks = match paths {
                    GridPaths::ToBorder { from } => vec![from],
                    GridPaths::ToSymbol { from, to } => vec![from, to],
                    GridPaths::ToCell { .. } | GridPaths::Connected => Vec::new(),
                };
                own.marks.extend(marks.into_iter().filter_map(listed).flatten());
            }
            Predicate::Prime(_) | Predicate::Permutation { .. } | Predicate::Points { .. } => {}
            Predicate::IsNumber(_) | Predicate::Contains { .. } | Predicate::Symmetric(_) => {}
            Predicate::Intervals { .. } | Predicate::Segments { .. } | Predicate::Rooted { .. } => {
            }
            Predicate::Graph { .. } | Predicate::Path { .. } | Predicate::ParentTree { .. } => {}
        }
        if let Kind::Text { pattern: Pattern::Alphabet(alphabet), .. } =
            &self.spec.field(field).kind
            && self.model.fields[field.0].within.distinct
        {
            let letters = Term::constant(alphabet.symbols().len() as i128);
            self.state(Term::Variable(field.0).at_most(letters), span);
        }
    }
}
