//! Rounds, lines and elements, and the sums that they share.

use super::{CHOICE_WORK, Failure, Sampled, Sampler, Unmet};
use crate::from_spec::intervals::{Domains, End, Range, Variable};
use crate::from_spec::model::Order;
use crate::shapes::Shape;
use caseforge_validators::ir::{Block, Count, FieldId, Item, Kind, Layout, Step};
use caseforge_validators::{Value, compare_big};

/// Retries for one line or element. A round backtracks by itself.
const LINE_TRIES: usize = 200;
const ROUND_TRIES: usize = 10;

/// One loop while it runs.
struct Running {
    rounds: usize,
    /// The ranges outside it.
    outer: Domains,
    /// How much of each tally is used.
    used: Vec<Range>,
    /// Room for each tally's fair share of one round.
    shares: Vec<(Variable, Range)>,
    /// Whether some size inside is steered to `max`, so that the rounds share each sum evenly.
    is_even: bool,
    presets: Vec<(FieldId, Vec<i64>)>,
}

fn truncate(array: &mut Value, length: usize) {
    match array {
        Value::Ints(array) => array.truncate(length),
        Value::List(array) => array.truncate(length),
        _ => {}
    }
}

impl Sampler<'_> {
    pub(super) fn repeat(&mut self, slot: usize, count: &Count, body: &Block) -> Sampled {
        let rounds = self.rounds(count)?;
        let mut records = Vec::with_capacity(rounds);
        let first_field = self.next_field;
        self.each(count, rounds, &[], |this, _, _| {
            this.next_field = first_field;
            let record = this.block(body)?;
            this.avoid_round_sentinel(count, body, &record)?;
            records.push(record);
            Ok(())
        })?;
        self.scope.put_rounds(slot, records);
        Ok(())
    }

    /// `later` are the steps after it.
    pub(super) fn lines(&mut self, count: &Count, items: &[Item], later: &[Step]) -> Sampled {
        let rounds = self.rounds(count)?;
        if self.draft_lines(count, rounds, items)? {
            return Ok(());
        }
        self.scope.begin_lines(items);
        let fields = Item::fields(items);
        let is_plain = items.iter().all(|item| matches!(item, Item::Field(_) | Item::Literal(_)));
        if is_plain && self.whole_columns(count, rounds, &fields)? {
            return Ok(());
        }
        let outlook = self.outlook(items, later);
        self.each(count, rounds, &fields, |this, left, attempt| {
            this.pace(&outlook, left, attempt)?;
            this.line(items)?;
            this.keep_goals(&outlook, left - 1)?;
            this.avoid_line_sentinel(count, items)
        })
    }

    pub(super) fn arrays(&mut self, count: &Count, fields: &[FieldId]) -> Sampled {
        let rounds = self.rounds(count)?;
        for &field in fields {
            self.scope.put(field, self.spec.field(field).kind.empty_array());
        }
        if self.whole_columns(count, rounds, fields)? {
            return Ok(());
        }
        self.each(count, rounds, fields, |this, _, _| {
            for &field in fields {
                let value = this.token(field)?;
                this.scope.put_element(field, value);
            }
            this.avoid_element_sentinel(count, fields)
        })
    }

    /// The array to which the loop `region` adds one element of `field` a round.
    pub(super) fn column(&self, field: FieldId, region: usize) -> &Value {
        match self.scope.slot(field) {
            Value::List(lines)
                if self.spec.field(field).in_lines && self.is_element(field, region) =>
            {
                &lines[self.scope.line(field)]
            }
            whole => whole,
        }
    }

    pub(super) fn column_mut(&mut self, field: FieldId, region: usize) -> &mut Value {
        if self.is_element(field, region) {
            self.scope.current_mut(field)
        } else {
            self.scope.slot_mut(field)
        }
    }

    fn is_element(&self, field: FieldId, region: usize) -> bool {
        self.spec.field(field).layout == Layout::Array
            && self.model.fields[field.0].region == region
    }

    /// Runs `body` for each round, and again where it fails. It adds to the arrays of `fields`, and
    /// is told how many rounds are left and how often it has failed in this one.
    fn each(
        &mut self,
        count: &Count,
        rounds: usize,
        fields: &[FieldId],
        mut body: impl FnMut(&mut Self, usize, usize) -> Sampled,
    ) -> Sampled {
        let (outside, region) = (self.region, self.model.region_of(count));
        let own = &self.model.regions[region];
        let presets = if own.is_block { Vec::new() } else { self.presets(region, rounds, false)? };
        let mut seen = self.distinct_rows(region);
        let used = vec![Range::point(0); own.tallies.len()];
        let is_even = self.is_even(region);
        let (outer, shares) = (self.copy_ranges(), Vec::new());
        let mut running = Running { rounds, outer, used, shares, is_even, presets };
        own.fields.iter().for_each(|field| self.is_ensured[field.0] = false);

        self.region = region;
        self.scope.enter_loop();
        let mut lengths = Vec::new();
        let outcome = (0..rounds).try_for_each(|round| {
            self.scope.set_round(round);
            lengths.clear();
            lengths.extend(
                fields.iter().map(|&field| self.column(field, region).length().unwrap_or(0)),
            );
            let (start, held, mark) = (self.work, self.held, self.scope.mark());
            own.fields.iter().for_each(|field| self.clashes[field.0] = 0);
            for attempt in 0.. {
                self.work += CHOICE_WORK;
                self.held = held;
                let outcome = self
                    .begin_round(&mut running, round, attempt)
                    .and_then(|()| body(self, rounds - round, attempt));
                let Err(failure) =
                    outcome.and_then(|()| self.note_rows(&mut seen, fields, &lengths))
                else {
                    break;
                };
                if matches!(failure.what, Unmet::Sentinel) || self.repairs && !own.is_block {
                    own.fields.iter().for_each(|field| self.clashes[field.0] += 1);
                }
                if !self.discard_since(start)
                    || attempt == if own.is_block { ROUND_TRIES } else { LINE_TRIES }
                {
                    return Err(failure);
                }
                self.scope.roll_back(mark);
                for (&field, &length) in fields.iter().zip(&lengths) {
                    truncate(self.column_mut(field, region), length);
                }
            }
            for (used, tally) in running.used.iter_mut().zip(&own.tallies) {
                *used = used.plus(self.ranges[tally.each]);
            }
            self.afford(0)
        });
        self.scope.leave_loop();
        self.region = outside;
        self.spare_ranges.push(std::mem::replace(&mut self.ranges, running.outer));
        outcome?;

        if !own.is_block {
            own.fields.iter().for_each(|&field| self.sort_list(field, region));
        }
        for (tally, used) in own.tallies.iter().zip(running.used) {
            self.set_range(tally.total, used);
        }
        self.propagate()
    }

    pub(super) fn is_even(&self, region: usize) -> bool {
        self.prepared.extremes.iter().any(|&(field, end)| {
            let facts = &self.model.fields[field.0];
            end == End::Max
                && facts.is_size
                && self.model.outward(facts.region).any(|outer| outer == region)
        })
    }

    /// Sets the ranges for one round. The first tries keep to the preset columns and to fair shares.
    fn begin_round(&mut self, running: &mut Running, round: usize, attempt: usize) -> Sampled {
        let own = &self.model.regions[self.region];
        self.ranges.clone_from(&running.outer);
        self.learn(own.index, round as i128 + 1);
        // Else the last field of a disjunction would decide it, and always in the same way.
        if self.repairs && !own.cases.is_empty() {
            let case = &own.cases[self.random.within(0..=own.cases.len() - 1)];
            self.case = (attempt == 0).then_some((self.region, case));
        }
        for &earlier in &own.earlier_arrays {
            if let Value::Ints(array) = self.scope.slot(earlier)
                && let Some(&value) = array.get(round)
            {
                self.learn(earlier.0, value.into());
            }
        }
        if attempt < if own.fields.len() > running.presets.len() { 8 } else { 1 } {
            for (field, column) in &running.presets {
                self.learn(field.0, column[round].into());
            }
        }
        let left = (running.rounds - round) as i128;
        // Distinct words soon run out of short ones. So they leave some room, and a word that is
        // drawn again still keeps to its share.
        let is_crowded = self.repairs
            && self.model.has_length_sum
            && own.fields.iter().any(|field| self.model.fields[field.0].order.distinct);
        running.shares.clear();
        for (tally, used) in own.tallies.iter().zip(&running.used) {
            let (total, each) = (running.outer[tally.total], running.outer[tally.each]);
            let owed = Range::new(total.low - used.high, total.high - used.low);
            let now = self.ranges[tally.each].meet(owed.minus(each.times(Range::point(left - 1))));
            if now.is_empty() {
                return Err(Failure::other("a sum or a count that a loop must keep".into()));
            }
            self.set_range(tally.each, now);
            if left > 1 && attempt < if is_crowded { LINE_TRIES / 2 } else { 2 } {
                let spare = if is_crowded && !running.is_even {
                    (owed.high - owed.low.max(0)) / 4
                } else {
                    0
                };
                let owed = Range::new(owed.low, owed.high - spare);
                let share = self.fair_share(owed, each, left, running.is_even);
                running.shares.push((tally.each, share));
            }
        }
        self.propagate()?;
        for &(each, share) in &running.shares {
            if self.ranges[each].meet(share) != self.ranges[each] {
                self.solver().assume(&mut self.ranges, each, share);
            }
        }
        Ok(())
    }

    /// One round's share of a sum, so that the last of `left` rounds are neither starved nor forced.
    pub(super) fn fair_share(
        &mut self,
        owed: Range,
        each: Range,
        left: i128,
        is_even: bool,
    ) -> Range {
        let rounding = self.random.between_wide(0, left - 1);
        let [low, high] = [owed.low, owed.high].map(|sum| match i64::try_from(sum + rounding) {
            Ok(narrow) => narrow.div_euclid(left as i64).into(),
            Err(_) => (sum + rounding).div_euclid(left),
        });
        if is_even {
            return Range::at_most(high);
        }
        let least = if each.width() <= 2 { low } else { each.low };
        // Twice as far from the end as the mean, so that a uniform choice gives the mean.
        Range::new(
            low.min(each.high - 2 * (each.high - low)).max(least),
            high.max(each.low + 2 * (high - each.low)),
        )
    }

    /// Puts an array of reals, strings or big integers, or of a branch, in the order asked for.
    fn sort_list(&mut self, field: FieldId, region: usize) {
        let (declared, own) = (self.spec.field(field), &self.model.fields[field.0]);
        let is_text = matches!(declared.kind, Kind::Text { .. });
        let shape = self
            .prepared
            .steer(field)
            .shape
            .filter(|_| !is_text && !self.model.regions[region].is_linked);
        let order = Order {
            rising: own.order.rising || shape == Some(Shape::Sorted),
            falling: own.order.falling || shape == Some(Shape::Reversed),
            distinct: false,
        };
        if order.is_free() || declared.varies {
            return;
        }
        // Later fields of a line may have depended on the value that stood there.
        self.needs_check = true;
        match self.column_mut(field, region) {
            Value::List(values) => order.arrange(values, |left, right| match (left, right) {
                (Value::Real(left), Value::Real(right)) => left.compare(*right),
                (Value::Text(left), Value::Text(right)) if is_text => left.cmp(right),
                (Value::Text(left), Value::Text(right)) => compare_big(left, right),
                _ => std::cmp::Ordering::Equal,
            }),
            Value::Ints(values) => order.arrange(values, Ord::cmp),
            _ => {}
        }
    }
}
