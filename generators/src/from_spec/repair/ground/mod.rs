//! Writes what a replay meets as facts on cells.
//!
//! Each fact is enough for its condition, but need not be all the ways to meet it: a wide `any`
//! gets one witness, and what no fact can say is pinned to the values that it has. An expression
//! without a value counts as false either way.

mod conditions;
mod geometry;
mod members;
mod places;
mod terms;
mod variables;

use caseforge_validators::Spec;
use caseforge_validators::ir::{
    Action, Comparison, Effect, Expr, FieldId, Kind, Layout, Node, Requirement, Scope, Span,
};
use foldhash::HashMap;

use super::cells::{Area, Cell, Edit};
use super::network::Network;
use super::replay::Listener;
use super::{Repair, Tactics};
use crate::from_spec::intervals::{Range, Term, Variable};
use crate::random::Random;

/// The most variables and mentions of cells in one network, which bounds its memory.
const MAX_SIZE: usize = 4_500_000;

/// An array or a fold no longer than this is written out wherever it occurs.
const SHORT: usize = 32;

pub(super) struct Grounder<'r, 'a> {
    repair: Repair<'r>,
    spec: &'a Spec,
    scope: &'r mut Scope<'a>,
    random: &'r mut Random,
    tactics: Tactics,
    network: Network,
    /// The text of the spec that is being grounded.
    source: Span,
    is_exact: bool,
    has_branches: bool,
    size: usize,
    fields: Vec<Drawn>,
    /// For each cell's variable, how many values were read before its own.
    turns: Vec<(usize, u32, u32, Variable)>,
    values_read: usize,
    /// Of each counter that depends on cells.
    counters: Vec<Option<Term>>,
    sums: terms::Chains,
    arrays: HashMap<Vec<Area>, members::Index>,
    texts: Vec<Edit>,
    /// Variables to assign in another order than that of reading.
    sequence: Vec<Variable>,
    /// Variables to assign before all others, as they bound them.
    leaders: Vec<Variable>,
}

/// What has been read of one field.
#[derive(Clone, Default)]
struct Drawn {
    element: usize,
    /// Its cells get variables as they are mentioned: the turn, the first row and the range.
    open: Option<(usize, u32, Range)>,
    by_cell: variables::CellMap,
    /// Those that are not pinned.
    variables: Vec<Variable>,
    is_symmetric: bool,
}

pub(super) struct Grounded {
    pub(super) network: Network,
    /// Whether the network allows every way to meet the conditions.
    pub(super) is_exact: bool,
    /// Whether a free cell decides some branch.
    pub(super) has_branches: bool,
    pub(super) size: usize,
    texts: Vec<Edit>,
    drawn: Vec<Range>,
}

impl Grounded {
    /// What the solved network has changed.
    pub(super) fn edits(self) -> Vec<Edit> {
        let Network { cells, ranges, .. } = self.network;
        let changed =
            cells.into_iter().zip(ranges).zip(self.drawn).filter(|(it, old)| it.1 != *old);
        let cells = changed.filter_map(|((cell, new), _)| Some(Edit::Cell(cell?, new.low as i64)));
        cells.chain(self.texts).collect()
    }
}

impl<'r, 'a> Grounder<'r, 'a> {
    pub(super) fn new(
        repair: Repair<'r>,
        scope: &'r mut Scope<'a>,
        random: &'r mut Random,
        tactics: Tactics,
    ) -> Self {
        let spec = scope.spec();
        Self {
            repair,
            spec,
            scope,
            random,
            tactics,
            network: Network::default(),
            source: repair.target.condition.span.clone(),
            is_exact: true,
            has_branches: false,
            size: 0,
            fields: vec![Drawn::default(); spec.fields().len()],
            turns: Vec::new(),
            values_read: 0,
            counters: vec![None; spec.states().len()],
            sums: terms::Chains::default(),
            arrays: HashMap::default(),
            texts: Vec::new(),
            sequence: Vec::new(),
            leaders: Vec::new(),
        }
    }

    pub(super) fn finish(mut self) -> Grounded {
        self.mirror_cells();
        self.leaders.sort_unstable();
        self.turns
            .sort_unstable_by_key(|&turn| (self.leaders.binary_search(&turn.3).is_err(), turn));
        self.network.order = self.turns.into_iter().map(|turn| turn.3).collect();
        if !self.sequence.is_empty() {
            self.network.reorder(&self.sequence);
        }
        self.network.sums = self.sums.into_sums();
        let Self { network, is_exact, has_branches, size, texts, .. } = self;
        Grounded { drawn: network.hints.clone(), network, is_exact, has_branches, size, texts }
    }

    fn moves(&self, expr: &Expr) -> bool {
        self.repair.freedom.moves(expr)
    }

    fn is_over(&self) -> bool {
        self.size > MAX_SIZE
    }

    fn post(&mut self, condition: &Expr, truth: bool) {
        self.source = condition.span.clone();
        let fact = self.fact(condition, truth, true);
        self.network.add(fact, &self.source);
    }

    /// What the recipe and the earlier values allow of an integer, or the hull of an alphabet.
    fn range_of(&self, field: FieldId) -> Option<Range> {
        match &self.repair.freedom.style(field)?.symbols {
            Some(symbols) => {
                symbols.iter().map(|&symbol| Range::point(symbol.into())).reduce(Range::join)
            }
            None => Some(self.repair.frame.ranges[field.0].meet(Range::WORD)),
        }
    }

    /// Whether the cells of an array need their bounds one by one.
    fn has_own_bounds(&self, id: FieldId) -> bool {
        let field = self.spec.field(id);
        let Kind::Int(bounds) = &field.kind else { return false };
        self.moves(&bounds.low)
            || self.moves(&bounds.high)
            || self.repair.freedom.is_free(id) && (field.varies || field.in_lines)
    }

    /// Gives a single integer its variable and its bounds.
    fn integer(&mut self, field: FieldId, cell: Cell) {
        let variable =
            self.range_of(field).map(|range| self.allocate(cell, range, self.values_read));
        if let Some(variable) = variable {
            // What the recipe asks of a scalar gives way last.
            let keeps = self.repair.freedom.style(field).is_some_and(|it| it.is_scalar)
                && self.repair.prepared.steer(field).end.is_some();
            if keeps && self.tactics.keeps_scalars {
                self.fix(variable);
            }
        }
        let Kind::Int(bounds) = &self.spec.field(field).kind else { return };
        self.source = bounds.span();
        if let (Some(variable), Node::Int(low), Node::Int(high)) =
            (variable, &bounds.low.node, &bounds.high.node)
            && let own = self.network.ranges[variable]
            && *low <= own.low
            && own.high <= *high
        {
            return;
        }
        let value = variable.map_or_else(|| self.cell(cell), Term::Variable);
        for (comparison, bound) in
            [(Comparison::AtLeast, &bounds.low), (Comparison::AtMost, &bounds.high)]
        {
            let bound = self.term(bound);
            let fact = self.compare(comparison, Some(value.clone()), bound);
            self.network.add(fact, &self.source);
        }
    }
}

impl<'a> Listener<'a> for Grounder<'_, 'a> {
    fn scope(&mut self) -> &mut Scope<'a> {
        self.scope
    }

    fn require(&mut self, requirement: &Requirement) -> bool {
        if self.moves(&requirement.condition) {
            self.post(&requirement.condition, true);
        }
        !self.is_over()
    }

    fn wants_elements(&self, fields: &[FieldId]) -> bool {
        fields.iter().any(|&field| self.has_own_bounds(field))
    }

    fn value(&mut self, id: FieldId, element: Option<usize>) {
        let field = self.spec.field(id);
        self.values_read += 1;
        self.fields[id.0].element = element.unwrap_or(0);
        let is_single =
            element.is_some() || matches!(field.layout, Layout::Single | Layout::Counted);
        if is_single && field.kind.is_integer() {
            let is_tied = self.repair.freedom.is_free(id) || self.has_own_bounds(id);
            if let Some(area) = is_tied.then(|| self.current(id, element.is_some())).flatten() {
                self.integer(id, area.corner);
            }
            return;
        }
        let bounds = field.kind.bounds();
        bounds.iter().flat_map(|it| [&it.low, &it.high]).for_each(|bound| self.pin(bound));
        let Some(mut range) = self.range_of(id) else { return };
        if let Kind::Int(bounds) = &field.kind {
            let Ok((low, high)) = self.scope.bounds(bounds) else { return };
            range = range.meet(Range::new(low, high));
        }
        let row = if field.in_lines { self.scope.line(id) as u32 } else { 0 };
        self.fields[id.0].open.get_or_insert((self.values_read, row, range));
    }

    fn size(&mut self, size: &Expr) {
        self.pin(size);
    }

    fn branch(&mut self, condition: &Expr, truth: bool) {
        self.has_branches |= self.moves(condition);
        if self.moves(condition) && self.repair.keeps_branches {
            self.is_exact = false;
            self.post(condition, truth);
        }
    }

    fn action(&mut self, action: &Action) {
        self.source = action.span.clone();
        match &action.effect {
            Effect::Assign { key, value } if key.is_empty() => {
                let term = self.term(value).map(|term| self.network.define(term, &self.source));
                self.counters[action.state.0] = term;
            }
            _ => action.operands().into_iter().for_each(|operand| self.pin(operand)),
        }
    }
}
