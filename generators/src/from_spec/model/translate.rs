//! Turns expressions into terms and facts. What it cannot express, it leaves open.

use caseforge_validators::ir::{
    Arithmetic, Bounds, Comparison, Expr, FieldId, Fold, Function, Kind, Node, Scalar, Type,
};

use super::Measure;
use super::walk::Builder;
use crate::from_spec::intervals::{Fact, Range, Term, mirrored, opposite};

/// The values that a constant argument lists: one number, or characters.
pub(crate) fn listed(expr: &Expr) -> Option<Vec<i64>> {
    match &expr.node {
        Node::Int(value) => Some(vec![i64::try_from(*value).ok()?]),
        Node::Text(letters) if letters.is_ascii() => {
            Some(letters.iter().map(|&letter| letter.into()).collect())
        }
        _ => None,
    }
}

fn is_whole_number(ty: Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::Int | Scalar::Word(_)))
}

impl Builder<'_> {
    pub(super) fn require(&mut self, condition: &Expr) {
        self.subject = condition.last_field();
        self.elementwise.clear();
        match &condition.node {
            Node::And(pair) => pair.iter().for_each(|side| self.require(side)),
            Node::Predicate(predicate) => self.predicate(predicate, &condition.span),
            Node::Compare(comparison, pair) if pair.iter().any(|side| side.ty == Type::REAL) => {
                for (comparison, [own, other]) in [
                    (*comparison, [&pair[0], &pair[1]]),
                    (mirrored(*comparison), [&pair[1], &pair[0]]),
                ] {
                    if let Some(field) = own.whole_field().filter(|&field| {
                        other.last_field() < Some(field) && self.is_unconditional(field)
                    }) {
                        self.model.fields[field.0].limits.push((comparison, other.clone()));
                    }
                }
            }
            Node::Fold { fold: Fold::All, range, body } => {
                let (low, high) = (self.term(&range.low), self.term(&range.high));
                let arrays = body.descendants().filter_map(|part| self.folded_array(part));
                let Some(region) = arrays.max().map(|field| self.model.fields[field.0].region)
                else {
                    return;
                };
                let own = &self.model.regions[region];
                let index = Term::Variable(own.index);
                let mut outside = Vec::new();
                if low != Term::constant(1) || high != own.count {
                    outside.push(Fact::Compare(Comparison::Less, index.clone(), low));
                    outside.push(Fact::Compare(Comparison::Greater, index, high));
                }
                self.folding = Some(region);
                self.require_each(body, &outside);
                self.folding = None;
            }
            _ => {
                self.require_each(condition, &[]);
                self.bound_by_array(condition);
            }
        }
    }

    /// Whether reaching this point follows from sampling `field`.
    pub(super) fn is_unconditional(&self, field: FieldId) -> bool {
        let own = &self.model.fields[field.0];
        let known = |skip: &Fact| {
            self.model.regions[own.region].skips.contains(skip)
                || own.branches.iter().any(|branch| branch.1 == *skip)
        };
        self.skips.iter().all(known)
    }

    /// Adds a rule to the loop of the last array that `condition` reads element by element.
    fn require_each(&mut self, condition: &Expr, exceptions: &[Fact]) {
        if let Node::And(pair) = &condition.node {
            return pair.iter().for_each(|side| self.require_each(side, exceptions));
        }
        let fact = self.fact(condition, true);
        let arrays = std::mem::take(&mut self.elementwise);
        if fact == Fact::UNKNOWN {
            return;
        }
        let here = self.here();
        if arrays.is_empty() && !self.model.regions[here].is_block && matches!(fact, Fact::Any(_)) {
            for case in fact.cases() {
                self.model.regions[here].cases.push(vec![self.model.rules.len()]);
                self.model.rules.push(case.unless(&self.skips).at(&condition.span));
            }
        }
        let fact = fact.unless(exceptions);
        let (mut home, mut skips) = (self.here(), self.skips.clone());
        if let Some(last) = arrays.iter().max().map(|field| self.model.fields[field.0].clone()) {
            home = last.region;
            skips.extend(self.model.regions[home].skips.iter().cloned());
            skips.extend(last.branches.into_iter().map(|branch| branch.1));
            let earlier = arrays.iter().filter(|field| self.model.fields[field.0].region != home);
            self.model.regions[home].earlier_arrays.extend(earlier);
        }
        self.note_links(home, &fact);
        self.model.add_rule(home, fact.unless(&skips).at(&condition.span));
    }

    /// For `a <= k`, where `k` comes after the array: `max(a) <= k`.
    fn bound_by_array(&mut self, condition: &Expr) {
        let Node::Compare(comparison, pair) = &condition.node else { return };
        for (comparison, array, later) in
            [(*comparison, &pair[0], &pair[1]), (mirrored(*comparison), &pair[1], &pair[0])]
        {
            let function = match comparison {
                Comparison::Less | Comparison::AtMost => Function::Max,
                Comparison::Greater | Comparison::AtLeast => Function::Min,
                _ => continue,
            };
            let is_array = matches!(array.ty, Type::Array(Scalar::Int) | Type::IntGrid);
            if is_array && later.ty == Type::INT && later.last_field() > array.last_field() {
                let end = Expr {
                    node: Node::Call(function, vec![array.clone()]),
                    ty: Type::INT,
                    span: array.span.clone(),
                };
                let fact = Fact::Compare(comparison, self.opaque(&end), self.term(later));
                self.state(fact, &condition.span);
            }
        }
    }

    /// A constraint implied by `condition` being `truth`.
    pub(super) fn fact(&mut self, condition: &Expr, truth: bool) -> Fact {
        match &condition.node {
            Node::Not(inner) => self.fact(inner, !truth),
            Node::And(pair) | Node::Or(pair) => {
                let sides = pair.iter().map(|side| self.fact(side, truth)).collect();
                if matches!(condition.node, Node::And(_)) == truth {
                    Fact::All(sides)
                } else {
                    Fact::Any(sides)
                }
            }
            Node::Compare(comparison, pair) if pair.iter().all(|side| is_whole_number(side.ty)) => {
                let mut arrays = pair.iter().filter(|side| !matches!(side.ty, Type::One(_)));
                // That not all elements compare so says nothing of any one of them.
                if arrays.any(|array| !truth || array.whole_field().is_none()) {
                    return Fact::UNKNOWN;
                }
                let comparison = if truth { *comparison } else { opposite(*comparison) };
                Fact::Compare(comparison, self.term(&pair[0]), self.term(&pair[1]))
            }
            _ => Fact::UNKNOWN,
        }
    }

    /// The array of `a[i]`, where `i` is the variable of an outermost fold.
    fn folded_array(&self, expr: &Expr) -> Option<FieldId> {
        let Node::Element(pair) = &expr.node else { return None };
        let at_variable =
            matches!(pair[1].node, Node::Counter(depth) if depth + 1 == self.open.len());
        let field = pair[0].whole_field().filter(|_| at_variable && is_whole_number(pair[0].ty))?;
        self.model.fields[field.0].branches.is_empty().then_some(field)
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Term {
        match &expr.node {
            Node::Int(value) => Term::constant(*value),
            Node::Field(field) | Node::Current(field) => {
                if matches!(expr.ty, Type::Array(_) | Type::Rows(_)) {
                    self.elementwise.push(*field);
                }
                Term::Variable(field.0)
            }
            Node::Counter(depth) => match self.open.get(depth + 1).copied().or(self.folding) {
                Some(region) => Term::Variable(self.model.regions[region].index),
                None => Term::within(Range::ANY),
            },
            // Searching an interval for the right bits would take long, so that is left to repairs.
            Node::Arithmetic(
                operator @ (Arithmetic::And | Arithmetic::Or | Arithmetic::Xor),
                pair,
            ) => {
                let term = self.term(&pair[0]).apply(*operator, self.term(&pair[1]));
                Term::within(term.range(&self.model.ranges))
            }
            Node::Arithmetic(operator, pair) => {
                self.term(&pair[0]).apply(*operator, self.term(&pair[1]))
            }
            Node::Element(_) if self.folding.is_some() => match self.folded_array(expr) {
                Some(field) => {
                    self.elementwise.push(field);
                    Term::Variable(field.0)
                }
                None => self.opaque(expr),
            },
            Node::Call(function, arguments) => {
                self.call(*function, arguments, expr).unwrap_or_else(|| self.opaque(expr))
            }
            Node::Total { path, body } => {
                self.total(path, body, expr).unwrap_or_else(|| self.opaque(expr))
            }
            Node::Fold { fold: Fold::Sum, range, body } => {
                self.length_sum(range, body, expr).unwrap_or_else(|| self.opaque(expr))
            }
            _ => self.opaque(expr),
        }
    }

    /// `sum(i in 1..n: len(s[i]))` over a whole loop, as a sum that its lines share.
    fn length_sum(&mut self, range: &Bounds, body: &Expr, expr: &Expr) -> Option<Term> {
        let Node::Call(Function::Len, arguments) = &body.node else { return None };
        let Node::Element(pair) = &arguments[0].node else { return None };
        let field = pair[0].whole_field()?;
        let own = &self.model.fields[field.0];
        let (region, count) = (own.region, &self.model.regions[own.region].count);
        let is_count = match &range.high.node {
            Node::Call(Function::Len, of) => of[0].whole_field() == Some(field),
            _ => match range.high.constant() {
                Some(rounds) => *count == Term::constant(rounds),
                None => *count == Term::Variable(range.high.whole_field()?.0),
            },
        };
        let is_whole = is_count
            && range.low.constant() == Some(1)
            && matches!(pair[1].node, Node::Counter(depth) if depth + 1 >= self.open.len())
            && matches!(self.spec.field(field).kind, Kind::Text { number: None, .. })
            && pair[0].ty == Type::Array(Scalar::Text)
            && own.branches.is_empty()
            && self.folding.is_none()
            && !self.open.contains(&region);
        self.model.has_length_sum |= is_whole;
        (is_whole && self.shares_lengths)
            .then(|| Term::Variable(self.tally(region, field.0, None, Some(expr.span.clone()))))
    }

    /// A variable that gets its value just before the subject is sampled, if it can be known by then.
    fn opaque(&mut self, expr: &Expr) -> Term {
        // A state may change between the subject and this point.
        if expr.has_state() {
            return Term::within(Range::ANY);
        }
        let range = match &expr.node {
            Node::Element(_) | Node::Cell(..) | Node::Call(Function::Min | Function::Max, _) => {
                let sides = match &expr.node {
                    Node::Call(_, arguments) => arguments.iter().collect(),
                    Node::Element(pair) => vec![&pair[0]],
                    _ => vec![expr],
                };
                let range = |side: &Expr| match (side.constant(), side.field()) {
                    (Some(value), _) => Range::point(value),
                    (_, Some(field)) if is_whole_number(side.ty) => self.model.ranges[field.0],
                    _ => Range::ANY,
                };
                sides.into_iter().map(range).reduce(Range::join).unwrap_or(Range::ANY)
            }
            _ => Range::ANY,
        };
        let is_ready = |subject: &FieldId| {
            let own = &self.model.fields[subject.0];
            // An array is whole only after its loop, and a counter exists only inside its own.
            let is_open = self.here() == own.region;
            let first = self.model.regions[own.region]
                .fields
                .first()
                .filter(|_| !is_open)
                .unwrap_or(subject);
            let counts = expr
                .descendants()
                .any(|part| matches!(part.node, Node::Counter(_) | Node::Current(_)));
            expr.last_field() < Some(*first) && (is_open || !counts) && self.folding.is_none()
        };
        match self.subject.filter(is_ready) {
            Some(subject) => {
                let variable = self.model.add_variable(range);
                self.model.fields[subject.0].inputs.push((variable, expr.clone()));
                Term::Variable(variable)
            }
            None => Term::within(range),
        }
    }

    fn call(&mut self, function: Function, arguments: &[Expr], expr: &Expr) -> Option<Term> {
        if function == Function::Abs {
            return Some(Term::Absolute(Box::new(self.term(&arguments[0]))));
        }
        let (field, ty) = (arguments[0].whole_field()?, arguments[0].ty);
        let own = &self.model.fields[field.0];
        let measure = match function {
            // Its variable is the length of the word, which a number may replace.
            _ if matches!(self.spec.field(field).kind, Kind::Text { number: Some(_), .. }) => {
                return None;
            }
            Function::Len if ty == Type::One(Scalar::Big) => return Some(Term::Variable(field.0)),
            Function::Len if ty == Type::TEXT => return Some(Term::Variable(field.0)),
            Function::Len if matches!(ty, Type::Array(_)) && own.branches.is_empty() => {
                return Some(self.model.regions[own.region].count.clone());
            }
            Function::Sum => Measure::Sum,
            Function::Count => Measure::Count(listed(&arguments[1])?),
            _ => return None,
        };
        match ty {
            Type::Array(Scalar::Int | Scalar::Word(_)) => {
                Some(self.measure_array(field, measure, expr))
            }
            Type::IntGrid | Type::CharGrid | Type::TEXT => {
                Some(self.measure_cells(field, measure, expr))
            }
            _ => None,
        }
    }

    fn measure_array(&mut self, field: FieldId, measure: Measure, expr: &Expr) -> Term {
        let own = self.model.fields[field.0].clone();
        let of = Some((field, measure.clone()));
        let tallies = &self.model.regions[own.region].tallies;
        if let Some(same) = tallies.iter().find(|tally| tally.of == of) {
            return Term::Variable(same.total);
        }
        let (value, source) = (Term::Variable(field.0), Some(expr.span.clone()));
        let (mut taken, mut skipped): (Vec<_>, Vec<_>) = own.branches.into_iter().unzip();
        let amount = match measure {
            Measure::Sum => value,
            Measure::Count(counted) => {
                let counted = Term::constant(counted[0].into());
                taken.push(value.clone().equals(counted.clone()));
                skipped.push(Fact::Compare(Comparison::Unequal, value, counted));
                Term::constant(1)
            }
        };
        let each = if taken.is_empty() {
            field.0
        } else {
            let each =
                self.model.add_variable(amount.range(&self.model.ranges).join(Range::point(0)));
            taken.push(Term::Variable(each).equals(amount));
            let nothing =
                Fact::All(vec![Fact::Any(skipped), Term::Variable(each).equals(Term::constant(0))]);
            let fact = Fact::Any(vec![Fact::All(taken), nothing]);
            self.model.add_rule(own.region, fact.at(&expr.span));
            each
        };
        Term::Variable(self.tally(own.region, each, of, source))
    }

    fn measure_cells(&mut self, field: FieldId, measure: Measure, expr: &Expr) -> Term {
        let own = &self.model.fields[field.0];
        if let Some((same, _)) = own.measures.iter().find(|other| other.1 == measure) {
            return Term::Variable(*same);
        }
        let cells = own.cells.clone().unwrap_or(Term::Variable(field.0));
        let each = match (&measure, &self.spec.field(field).kind) {
            (Measure::Sum, Kind::Int(_)) => Term::Variable(field.0),
            _ => Term::within(Range::new(0, 1)),
        };
        let total =
            self.define(own.region, Term::Sum(Box::new([cells, each])), Some(expr.span.clone()));
        self.model.fields[field.0].measures.push((total, measure));
        Term::Variable(total)
    }

    fn total(&mut self, path: &[usize], body: &Expr, expr: &Expr) -> Option<Term> {
        let regions = (1..=path.len())
            .map(|depth| self.repeats.get(&[&self.path, &path[..depth]].concat()).copied());
        let regions: Vec<_> = regions.collect::<Option<_>>()?;
        let subject = self.subject.take();
        let (term, source) = (self.term(body), Some(expr.span.clone()));
        self.subject = subject;
        let mut sum = self.define(*regions.last()?, term, source.clone());
        for &region in regions.iter().rev() {
            sum = self.tally(region, sum, None, source.clone());
        }
        Some(Term::Variable(sum))
    }
}
