//! Builds the model in one walk over the spec.

use std::collections::HashMap;

use caseforge_validators::Spec;
use caseforge_validators::ir::{
    Block, Bounds, Branch, Comparison, Count, Effect, Expr, FieldId, Item, Kind, Span, Step,
};

use super::{FieldModel, Measure, Model, ROOT, Region, Tally};
use crate::from_spec::intervals::{Fact, Range, Rule, Term, Variable};

/// What a value on the heap, or a round's record, weighs against one integer of an array.
const BOXED: i128 = 8;

/// How many bytes of the spec's own words and literals weigh as much as one integer.
const SPELLED: usize = 32;

pub(super) struct Builder<'a> {
    pub(super) spec: &'a Spec,
    pub(super) model: Model,
    /// The regions that are open, from the root.
    pub(super) open: Vec<usize>,
    /// If one of these holds, this point is not reached.
    pub(super) skips: Vec<Fact>,
    /// For each `if` around this point in this region: that it is taken, and that it is not.
    branches: Vec<(Fact, Fact)>,
    /// The region of each `repeat`, by its path.
    pub(super) repeats: HashMap<Vec<usize>, usize>,
    pub(super) path: Vec<usize>,
    /// The field that is sampled last of those in the expression at hand.
    pub(super) subject: Option<FieldId>,
    /// The arrays that the expression at hand reads element by element.
    pub(super) elementwise: Vec<FieldId>,
    /// The region whose index a fold's variable stands for.
    pub(super) folding: Option<usize>,
    pub(super) shares_lengths: bool,
}

pub(super) fn build(spec: &Spec, shares_lengths: bool) -> Model {
    let count = spec.fields().len();
    let mut builder = Builder {
        spec,
        model: Model {
            ranges: vec![Range::WORD; count],
            fields: vec![FieldModel::default(); count],
            ..Model::default()
        },
        open: Vec::new(),
        skips: Vec::new(),
        branches: Vec::new(),
        repeats: HashMap::new(),
        path: Vec::new(),
        subject: None,
        elementwise: Vec::new(),
        folding: None,
        shares_lengths,
    };
    builder.open_region(Term::constant(1), true);
    let size = builder.block(spec.root());
    builder.model.size = builder.define(ROOT, size, None);
    builder.finish_structures();
    builder.model
}

impl Builder<'_> {
    pub(super) fn here(&self) -> usize {
        self.open.last().copied().unwrap_or(ROOT)
    }

    /// Adds a rule that holds wherever this point is reached.
    pub(super) fn state(&mut self, fact: Fact, span: &Span) {
        self.model.add_rule(self.here(), fact.unless(&self.skips).at(span));
    }

    /// Notes that the size of the input depends on each field of `expr`.
    pub(super) fn note_sizes(&mut self, expr: &Expr) {
        expr.fields().for_each(|field| self.model.fields[field.0].is_size = true);
    }

    /// Each of these returns the size of what it has walked.
    fn block(&mut self, block: &Block) -> Term {
        self.steps(&block.steps) + Term::constant(BOXED + 4 * block.slots as i128)
    }

    fn steps(&mut self, steps: &[Step]) -> Term {
        steps.iter().fold(Term::constant(0), |size, step| size + self.step(step))
    }

    fn step(&mut self, step: &Step) -> Term {
        match step {
            Step::Line(items) => self.items(items),
            Step::Lines { count, items } => self.each(count, false, |this| {
                this.items(items) + Term::constant(Item::fields(items).is_empty().into())
            }),
            Step::Grid { field, rows, columns } => {
                let [rows, columns] = [rows, columns].map(|side| self.size_term(side));
                self.model.fields[field.0].cells = Some(rows.clone() * columns.clone());
                self.skips.push((rows.clone() * columns.clone()).at_most(Term::constant(0)));
                self.field(*field);
                self.skips.pop();
                rows * (columns + Term::constant(1))
            }
            Step::Repeat { slot, count, body } => self.each(count, true, |this| {
                this.path.push(*slot);
                this.repeats.insert(this.path.clone(), this.here());
                let size = this.block(body);
                this.path.pop();
                size
            }),
            Step::If(branch) => self.branch(branch, Self::steps),
            Step::Require(requirement) => {
                self.require(&requirement.condition);
                Term::constant(0)
            }
            Step::Do(_) => Term::constant(0),
        }
    }

    fn items(&mut self, items: &[Item]) -> Term {
        let literal = |item: &Item| if let Item::Literal(text) = item { text.len() } else { 0 };
        let literals = items.iter().map(literal).sum::<usize>() / SPELLED;
        items.iter().fold(Term::constant(literals as i128), |size, item| size + self.item(item))
    }

    fn item(&mut self, item: &Item) -> Term {
        match item {
            Item::Literal(_) => Term::constant(0),
            Item::Do(action) => {
                self.link_lines();
                if let Effect::Assign { key, value } = &action.effect
                    && key.is_empty()
                    && !value.has_state()
                {
                    self.subject = None;
                    let (region, term) = (self.here(), self.term(value));
                    let variable = self.define(region, term, Some(action.span.clone()));
                    self.model.regions[region].remembered.push((action.span.clone(), variable));
                }
                Term::constant(0)
            }
            Item::Field(field) => self.field(*field),
            Item::Arrays { count, fields } => {
                let all = |this: &mut Self| {
                    fields.iter().fold(Term::constant(0), |size, &field| size + this.field(field))
                };
                self.each(count, false, all) + Term::constant(BOXED)
            }
            Item::If(branch) => self.branch(branch, Self::items),
            Item::Require(requirement) => {
                self.require(&requirement.condition);
                Term::constant(0)
            }
        }
    }

    fn branch<T>(&mut self, branch: &Branch<T>, walk: fn(&mut Self, &[T]) -> Term) -> Term {
        self.subject = None;
        let [holds, fails] = [true, false].map(|truth| self.fact(&branch.condition, truth));
        let ways = [(&branch.then, &holds, &fails), (&branch.otherwise, &fails, &holds)];
        let [then, otherwise] = ways.map(|(way, taken, skipped)| {
            self.skips.push(skipped.clone());
            self.branches.push((taken.clone(), skipped.clone()));
            let size = walk(self, way);
            self.branches.pop();
            self.skips.pop();
            size
        });
        match then.fixed().zip(otherwise.fixed()) {
            Some((then, otherwise)) => Term::constant(then.high.max(otherwise.high)),
            None => {
                let either =
                    then.range(&self.model.ranges).join(otherwise.range(&self.model.ranges));
                let size = Term::Variable(self.model.add_variable(either));
                for (way, skipped) in [(then, fails), (otherwise, holds)] {
                    let fact = way.at_most(size.clone()).unless(&[skipped]);
                    self.model.add_rule(self.here(), Rule { fact, source: None });
                }
                size
            }
        }
    }

    fn open_region(&mut self, count: Term, is_block: bool) -> usize {
        let most = count.range(&self.model.ranges).high;
        let index = self.model.add_variable(Range::new(1, most.max(1)));
        self.model.regions.push(Region {
            parent: self.open.last().copied(),
            is_block,
            count,
            index,
            active: Vec::new(),
            cases: Vec::new(),
            skips: self.skips.clone(),
            fields: Vec::new(),
            tallies: Vec::new(),
            earlier_arrays: Vec::new(),
            structures: Vec::new(),
            plane: None,
            ranges: Vec::new(),
            remembered: Vec::new(),
            is_linked: false,
        });
        self.open.push(self.model.regions.len() - 1);
        self.here()
    }

    fn each(
        &mut self,
        count: &Count,
        is_block: bool,
        body: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        let rounds = match count {
            Count::Exactly(expr) => self.size_term(expr),
            Count::Until { field, .. } => {
                self.field(*field);
                self.model.fields[field.0].is_size = true;
                self.model.ranges[field.0].low = self.model.ranges[field.0].low.max(0);
                Term::Variable(field.0)
            }
        };
        let outer = (self.skips.len(), std::mem::take(&mut self.branches));
        let empty = rounds.clone().at_most(Term::constant(0));
        self.skips.extend(empty.is_possible(&self.model.ranges).then_some(empty));
        let region = self.open_region(rounds.clone(), is_block);
        self.model.loops.insert(std::ptr::from_ref(count).addr(), region);
        let fact = Term::Variable(self.model.regions[region].index).at_most(rounds.clone());
        self.state(fact, &self.count_span(count));
        let size = body(self);
        self.open.pop();
        self.skips.truncate(outer.0);
        self.branches = outer.1;
        match size.fixed() {
            Some(_) => rounds * size,
            None => {
                let each = self.define(region, size, None);
                Term::Variable(self.tally(region, each, None, None))
            }
        }
    }

    fn count_span(&self, count: &Count) -> Span {
        match count {
            Count::Exactly(expr) => expr.span.clone(),
            Count::Until { field, .. } => self.spec.field(*field).kind.bounds()[0].span(),
        }
    }

    /// A count, which may not be negative.
    fn size_term(&mut self, expr: &Expr) -> Term {
        self.note_sizes(expr);
        self.subject = expr
            .last_field()
            .map(|field| FieldId(field.0 + 1))
            .filter(|next| next.0 < self.model.fields.len());
        let term = self.term(expr);
        if term.range(&self.model.ranges).low < 0 {
            self.state(Term::constant(0).at_most(term.clone()), &expr.span);
        }
        term
    }

    fn field(&mut self, id: FieldId) -> Term {
        let region = self.here();
        self.model.regions[region].fields.push(id);
        self.model.fields[id.0].region = region;
        self.model.fields[id.0].branches = self.branches.clone();
        self.model.regions[region].is_linked |= !self.branches.is_empty();
        self.subject = Some(id);
        match &self.spec.field(id).kind {
            Kind::Int(bounds) => {
                let digits = self.spec.field(id).spelling.as_ref().and_then(|it| it.digits);
                let padded = digits.map(|digits| Range::new(0, 10i128.pow(digits as u32) - 1));
                self.bound(id, bounds, padded.unwrap_or(Range::WORD));
            }
            Kind::Word(words) => {
                self.model.ranges[id.0] = Range::new(0, words.len() as i128 - 1);
                let longest = words.iter().map(String::len).max().unwrap_or(0);
                return Term::constant((1 + longest / SPELLED) as i128);
            }
            Kind::Char(_) => {}
            Kind::Real { .. } => return Term::constant(BOXED / 2),
            Kind::Big { low, high, .. } => {
                self.model.ranges[id.0] = crate::from_spec::big::digit_counts(low, high);
                self.model.fields[id.0].is_size = true;
                return Term::Variable(id.0) + Term::constant(BOXED);
            }
            Kind::Text { pattern, length, .. } => {
                let possible = crate::from_spec::lengths::possible(pattern);
                self.model.ranges[id.0] = possible;
                self.model.fields[id.0].is_size = true;
                if let Some(bounds) = length {
                    self.bound(id, bounds, possible);
                    if bounds.low.span == bounds.high.span {
                        self.note_sizes(&bounds.low);
                    }
                }
                return Term::Variable(id.0) + Term::constant(BOXED);
            }
        }
        Term::constant(1)
    }

    fn bound(&mut self, id: FieldId, bounds: &Bounds, limit: Range) {
        let (low, high) = (self.term(&bounds.low), self.term(&bounds.high));
        let ranges = &mut self.model.ranges;
        let hull = Range::new(low.range(ranges).low, high.range(ranges).high).meet(limit);
        ranges[id.0] = if hull.is_empty() { limit } else { hull };
        let value = Term::Variable(id.0);
        for (side, fact) in
            [(low.clone(), low.at_most(value.clone())), (high.clone(), value.at_most(high))]
        {
            if hull.is_empty() || side.fixed().is_none() {
                self.note_links(self.here(), &fact);
                self.model.fields[id.0].bounds.push(fact.clone().at(&bounds.span()));
                self.state(fact, &bounds.span());
            }
        }
    }

    /// Keeps the lines of this loop in the order in which they are drawn.
    pub(super) fn link_lines(&mut self) {
        let region = self.here();
        self.model.regions[region].is_linked = true;
    }

    /// Marks a loop as linked unless `fact` only bounds one of its fields from outside.
    pub(super) fn note_links(&mut self, region: usize, fact: &Fact) {
        let own = &self.model.regions[region];
        let inputs = own
            .fields
            .iter()
            .flat_map(|field| &self.model.fields[field.0].inputs)
            .map(|input| input.0);
        let fields = own.fields.iter().chain(&own.earlier_arrays).map(|field| field.0);
        let changing: Vec<_> = fields.chain(inputs).chain([own.index]).collect();
        let is_steady = |term: &Term| !changing.iter().any(|&variable| term.mentions(variable));
        let is_own =
            |term: &Term| matches!(term, Term::Variable(id) if own.fields.contains(&FieldId(*id)));
        let is_plain = match fact {
            Fact::Compare(Comparison::Unequal, ..) | Fact::All(_) | Fact::Any(_) => false,
            Fact::Compare(_, left, right) => {
                is_own(left) && is_steady(right) || is_own(right) && is_steady(left)
            }
        };
        self.model.regions[region].is_linked |= !is_plain;
    }

    /// A variable that equals `term`.
    pub(super) fn define(&mut self, region: usize, term: Term, source: Option<Span>) -> Variable {
        if let Term::Variable(variable) = term {
            return variable;
        }
        let variable = self.model.add_variable(term.range(&self.model.ranges));
        self.model.add_rule(region, Rule { fact: Term::Variable(variable).equals(term), source });
        variable
    }

    /// The variable of the sum of `each` over a loop.
    pub(super) fn tally(
        &mut self,
        region: usize,
        each: Variable,
        of: Option<(FieldId, Measure)>,
        source: Option<Span>,
    ) -> Variable {
        let own = &self.model.regions[region];
        if let Some(same) = own.tallies.iter().find(|tally| tally.each == each) {
            return same.total;
        }
        let sum = Term::Sum(Box::new([own.count.clone(), Term::Variable(each)]));
        let total = self.define(own.parent.unwrap_or(ROOT), sum, source);
        self.model.regions[region].tallies.push(Tally { total, each, of });
        total
    }
}
