//! Grounds what is said of which values occur, and how often.

use caseforge_validators::Value;
use caseforge_validators::ir::{
    Comparison, Expr, Function, Haystack, Key, Kind, Node, Scalar, StateId, Type,
};
use foldhash::HashMap;

use super::super::Part;
use super::super::cells::{Area, Cell, Edit};
use super::super::network::{Group, digest};
use super::conditions::{all_of, any_of};
use super::{Grounder, SHORT};
use crate::from_spec::intervals::{Fact, Range, Term, partners};
use crate::random::{Random, Scramble};

/// A condition, and the truth that it must have.
type Goal<'e> = (&'e Expr, bool);

/// The rows of some arrays by their drawn values.
pub(super) struct Index {
    places: HashMap<i128, Vec<usize>>,
    /// The rows that a missing value may take, from the last: first those that repeat another.
    spare: Vec<usize>,
    is_claimed: Vec<bool>,
    group: Option<usize>,
}

impl Grounder<'_, '_> {
    pub(super) fn contains(
        &mut self,
        goal @ (whole, truth): Goal,
        haystack: &Haystack,
        key: &[Expr],
        is_sure: bool,
    ) -> Option<Fact> {
        match haystack {
            Haystack::Arrays(arrays) => {
                let times = if truth { Range::at_least(1) } else { Range::point(0) };
                self.occurs(goal, arrays, key, times, is_sure)
            }
            Haystack::Text(text) => {
                let (text, part) = (self.row(text)?, self.row(&key[0])?);
                let length = part.len()?;
                let places = (text.len()? + 1).saturating_sub(length);
                let comparison = if truth { Comparison::Equal } else { Comparison::Unequal };
                let at = |this: &mut Self, start: usize| {
                    let letter = |at| {
                        let (one, other) =
                            (this.cell_of(&text, start + at), this.cell_of(&part, at));
                        this.network.compare(comparison, one, other)
                    };
                    let letters = (0..length).map(letter).collect();
                    if truth { all_of(letters) } else { any_of(letters) }
                };
                match truth {
                    true if self.is_now(whole, true) && length > SHORT => None,
                    true => Some(self.some(places, |this| this.is_now(whole, true), at)),
                    false => Some(self.every(places, is_sure, at)),
                }
            }
            Haystack::State(_) if self.is_now(whole, truth) => None,
            Haystack::State(state) if truth => self.member(*state).map(|it| self.adopt(key, &it)),
            Haystack::State(state) => {
                let size = self.scope.members(*state).0;
                self.avoid(key, size, |this, values| {
                    let key = match values {
                        [one] => Key::Int(*one),
                        _ => Key::Tuple(values.iter().copied().map(Key::Int).collect()),
                    };
                    this.scope.count_of(*state, &key).is_some()
                })
            }
        }
    }

    fn member(&mut self, state: StateId) -> Option<Key> {
        let (count, member) = self.scope.members(state);
        Some(member(self.random.within(0..=count.checked_sub(1)?)))
    }

    /// `map[key]` or `count(state, key)`, of this key at first, and else of some member.
    pub(super) fn count_in_state(&mut self, state: StateId, key: &[Expr]) -> Option<Term> {
        let is_member = self.scope.count_of(state, &self.scope.key(key).ok()?).is_some();
        let is_line = matches!(self.repair.frame.part, Part::Line(_));
        let member =
            self.member(state).filter(|_| is_line && (!self.tactics.commits || !is_member))?;
        // The same key may come again in this condition.
        if key.iter().all(|part| part.ty != Type::TEXT) {
            let known = key.iter().map(|part| self.term(part)?.value().map(Key::Int));
            if let Some(mut parts) = known.collect::<Option<Vec<_>>>() {
                let key = if parts.len() == 1 { parts.remove(0) } else { Key::Tuple(parts.into()) };
                return Some(Term::constant(self.scope.count_of(state, &key).unwrap_or(0)));
            }
        }
        let fact = self.adopt(key, &member);
        self.network.add(fact, &self.source);
        self.scope.count_of(state, &member).map(Term::constant)
    }

    /// Makes a key equal to a member.
    fn adopt(&mut self, key: &[Expr], member: &Key) -> Fact {
        self.is_exact = false;
        let parts = key.iter().zip(member.parts()).map(|(part, value)| match value {
            Key::Int(value) => {
                let own = self.term(part);
                self.compare(Comparison::Equal, own, Some(Term::constant(*value)))
            }
            Key::Text(text) => super::conditions::decided(self.put_text(part, text).is_some()),
            Key::Tuple(_) => Fact::FALSE,
        });
        all_of(parts.collect())
    }

    fn put_text(&mut self, expr: &Expr, text: &[u8]) -> Option<()> {
        let (id, row) = match expr.whole_field() {
            Some(id) if self.spec.field(id).in_lines => (id, self.scope.line(id)),
            Some(id) => (id, self.fields[id.0].element),
            None => {
                let Node::Element(pair) = &expr.node else { return None };
                let id =
                    pair[0].whole_field().filter(|_| pair[0].ty == Type::Array(Scalar::Text))?;
                (id, usize::try_from(self.known(&pair[1])? - 1).ok()?)
            }
        };
        let Kind::Text { pattern, length, .. } = &self.spec.field(id).kind else { return None };
        let (low, high) =
            length.as_ref().map_or(Ok((0, i128::MAX)), |it| self.scope.bounds(it)).ok()?;
        let letters = str::from_utf8(text).ok()?.chars().count() as i128;
        let is_there = self.scope.slot(id).length().is_none_or(|rows| row < rows);
        let fits = pattern.mismatch(text).is_none() && (low..=high).contains(&letters);
        let cell = Cell { field: id, row: row as u32, column: 0 };
        (self.repair.freedom.is_free(id) && is_there && fits)
            .then(|| self.texts.push(Edit::Text(cell, text.into())))
    }

    /// Makes the later of two strings a copy of the other.
    pub(super) fn copy_text(
        &mut self,
        whole: &Expr,
        truth: bool,
        pair: &[Expr; 2],
    ) -> Option<Fact> {
        let later = usize::from(
            !self.moves(&pair[0])
                || self.moves(&pair[1]) && pair[1].last_field() >= pair[0].last_field(),
        );
        let text =
            self.scope.key(&pair[1 - later..][..1]).ok().filter(|_| !self.is_now(whole, truth))?;
        self.pin(&pair[1 - later]);
        Some(self.adopt(&pair[later..][..1], &text))
    }

    /// Gives a key values that are not among `size` taken ones.
    fn avoid(
        &mut self,
        key: &[Expr],
        size: usize,
        is_taken: impl Fn(&Self, &[i128]) -> bool,
    ) -> Option<Fact> {
        let terms: Vec<_> = key.iter().map(|part| self.term(part)).collect::<Option<_>>()?;
        let ranges = Vec::from_iter(terms.iter().map(|term| term.range(&self.network.ranges)));
        let all = ranges.iter().fold(1, |all: i128, range| all.saturating_mul(range.width()));
        let mut values = vec![0; key.len()];
        // With one value left, this many draws miss it once in fifty times.
        for _ in 0..4 * all.min(size as i128 + 16) {
            self.size += 1;
            for (value, range) in values.iter_mut().zip(&ranges) {
                *value = self.random.between_wide(range.low, range.high);
            }
            if !is_taken(self, &values) {
                return Some(
                    self.adopt(key, &Key::Tuple(values.into_iter().map(Key::Int).collect())),
                );
            }
        }
        None
    }

    /// `count(array, value)` or `different(array)` against a number.
    pub(super) fn tally(
        &mut self,
        goal: Goal,
        function: Function,
        arguments: &[Expr],
        (comparison, limit): (Comparison, i128),
        is_sure: bool,
    ) -> Option<Fact> {
        let times = partners(comparison, Range::NATURAL, Range::point(limit));
        let is_keyed = match arguments {
            [_, value] => value.ty != Type::TEXT || arguments[0].ty == Type::Array(Scalar::Text),
            _ => false,
        };
        match function {
            _ if comparison == Comparison::Unequal && limit != 0 || times.is_empty() => None,
            Function::Different if is_sure => self.different(goal, &arguments[0], times),
            _ if is_keyed => self.occurs(goal, &arguments[..1], &arguments[1..], times, is_sure),
            _ => None,
        }
    }

    /// A key is among the rows of some arrays so many `times`. Whichever is read later gives way.
    fn occurs(
        &mut self,
        (whole, truth): Goal,
        arrays: &[Expr],
        key: &[Expr],
        times: Range,
        is_sure: bool,
    ) -> Option<Fact> {
        let last =
            |all: &[Expr]| all.iter().filter(|it| self.moves(it)).map(Expr::last_field).max();
        let (is_key_later, is_free) = (last(key) > last(arrays), last(arrays).is_some());
        let is_unique = key
            .iter()
            .flat_map(Expr::fields)
            .any(|field| self.repair.prepared.model.fields[field.0].order.distinct);
        let areas: Option<Vec<_>> = arrays.iter().map(|array| self.area(array)).collect();
        let areas = areas.filter(|all| all.iter().all(|area| area.len() == all[0].len()));
        if is_key_later {
            let goes_in_turn = is_unique && times.low > 0 && areas.is_some();
            if !goes_in_turn && self.is_now(whole, truth) {
                self.pin(whole);
                return Some(Fact::TRUE);
            }
            arrays.iter().for_each(|array| self.pin(array));
            if times.low > 0 {
                let row = match areas.filter(|_| goes_in_turn) {
                    Some(areas) if is_free => Some(self.index(&areas).spare.pop()?),
                    // Each line takes the row that one fixed shuffle gives it.
                    Some(areas) => {
                        let (line, rows) = (self.scope.line(key[0].last_field()?), areas[0].len());
                        let order = Scramble::new(rows as u64, &mut Random::new(rows as u64));
                        (line < rows && !self.repair.frame.is_retry)
                            .then(|| order.at(line as u64) as usize)
                    }
                    None => None,
                };
                let member = self.row_of(arrays, row)?;
                return Some(self.adopt(key, &member));
            }
            // An index would cost a line as much as all its other draws.
            let areas = areas.filter(|_| matches!(self.repair.frame.part, Part::Steps(_)))?;
            self.index(&areas);
            return self.avoid(key, areas[0].len(), |this, values| {
                this.arrays[&areas].places.contains_key(&digest(values.iter().copied()))
            });
        }
        let areas = areas?;
        let is_count = whole.predicate().is_none();
        let has_limit = times.high < areas[0].len() as i128;
        // Partial sums leave the choice of places to the search, and so serve as a second way.
        if is_count && (areas[0].len() <= SHORT || !self.tactics.commits) || has_limit && !is_sure {
            return None;
        }
        // As in `count(a, a[i]) <= 2`, which is then taken to hold of every value.
        let is_own =
            matches!(&key[0].node, Node::Element(pair) if self.area(&pair[0]) == Some(areas[0]));
        if has_limit && is_own && times.low <= 1 {
            self.is_exact = false;
            let limit = &mut self.shared_group(&areas).limit;
            *limit = Some(times.high.min(limit.unwrap_or(i128::MAX)));
            return Some(Fact::TRUE);
        }
        let values: Vec<_> = key.iter().map(|part| self.known(part)).collect::<Option<_>>()?;
        if has_limit {
            let room = self.shared_group(&areas).room.entry(digest(values.iter().copied()));
            room.and_modify(|room| *room = times.high.min(*room)).or_insert(times.high);
        }
        Some(self.claim(&areas, &values, times.low))
    }

    /// The values of one row, or of a random one.
    fn row_of(&mut self, arrays: &[Expr], mut row: Option<usize>) -> Option<Key> {
        let parts = arrays.iter().map(|array| {
            let area = self.area(array);
            let list = array.whole_field().map(|field| self.scope.slot(field));
            let length = area.map(Area::len).or_else(|| list?.length())?;
            let row = match row {
                Some(row) => row,
                None => *row.insert(self.random.within(0..=length.checked_sub(1)?)),
            };
            match (area, list) {
                (Some(area), _) => {
                    (row < length).then(|| Key::Int(area.cell(row).get(self.scope).into()))
                }
                (_, Some(Value::List(all))) => match all.get(row)? {
                    Value::Text(text) => Some(Key::Text(text[..].into())),
                    _ => None,
                },
                _ => None,
            }
        });
        parts.collect::<Option<_>>().map(Key::Tuple)
    }

    fn index(&mut self, areas: &[Area]) -> &mut Index {
        if !self.arrays.contains_key(areas) {
            let (length, mut places) = (areas[0].len(), HashMap::<_, Vec<_>>::default());
            let mut rows = Vec::from_iter(0..length);
            self.random.shuffle(&mut rows);
            let (mut spare, repeats): (Vec<_>, Vec<_>) = rows.into_iter().partition(|&row| {
                let values = areas.iter().map(|area| area.cell(row).get(self.scope).into());
                let same = places.entry(digest(values)).or_default();
                same.push(row);
                same.len() == 1
            });
            spare.extend(repeats);
            self.size += length;
            let index = Index { places, spare, is_claimed: vec![false; length], group: None };
            self.arrays.insert(areas.to_vec(), index);
        }
        self.arrays.get_mut(areas).expect("it has just been added")
    }

    /// Chooses `count` rows to have these values: those that have them, and then spare ones.
    fn claim(&mut self, areas: &[Area], values: &[i128], count: i128) -> Fact {
        self.is_exact &= count <= 0;
        let key = digest(values.iter().copied());
        let mut own = self.index(areas).places.remove(&key).unwrap_or_default();
        own.reverse();
        let (mut rows, mut facts) = (Vec::new(), Vec::new());
        while (rows.len() as i128) < count {
            let index = self.index(areas);
            let is_own = !own.is_empty();
            let Some(row) = own.pop().or_else(|| index.spare.pop()) else { break };
            let was_claimed = index.is_claimed[row];
            let cells = areas.iter().zip(values).map(|(area, &value)| {
                let cell = self.cell(area.cell(row));
                self.network.compare(Comparison::Equal, cell, Term::constant(value))
            });
            let fact = all_of(cells.collect());
            if fact != Fact::FALSE && (is_own || !was_claimed) {
                self.index(areas).is_claimed[row] = true;
                rows.push(row);
                facts.push(fact);
            }
        }
        facts.extend(((rows.len() as i128) < count).then_some(Fact::FALSE));
        rows.extend(own.into_iter().rev());
        self.index(areas).places.insert(key, rows);
        all_of(facts)
    }

    fn shared_group(&mut self, areas: &[Area]) -> &mut Group {
        let group = self.index(areas).group.unwrap_or_else(|| self.group(areas, None));
        self.index(areas).group = Some(group);
        &mut self.network.groups[group]
    }

    fn group(&mut self, areas: &[Area], limit: Option<i128>) -> usize {
        let group = self.network.group(limit, &self.source);
        for row in 0..areas[0].len() {
            let terms = areas.iter().map(|area| self.cell(area.cell(row))).collect();
            self.network.rows.push((group, terms));
        }
        group
    }

    pub(super) fn distinct(&mut self, columns: &[&Expr]) -> Option<Fact> {
        let areas: Vec<_> =
            columns.iter().map(|column| self.area(column)).collect::<Option<_>>()?;
        let is_even = areas.iter().all(|area| area.len() == areas[0].len());
        is_even.then(|| self.group(&areas, Some(1))).map(|_| Fact::TRUE)
    }

    /// Fixes every cell so that there are as many different values as allowed.
    fn different(&mut self, (whole, truth): Goal, array: &Expr, allowed: Range) -> Option<Fact> {
        let area = self.area(array).filter(|_| !self.is_now(whole, truth))?;
        let mut cells: Vec<_> =
            area.cells().map(|cell| (cell.get(self.scope).into(), self.cell(cell))).collect();
        self.random.shuffle(&mut cells);
        let mut seen = foldhash::HashSet::default();
        let mut pool: Vec<i128> =
            cells.iter().map(|cell| cell.0).filter(|&it| seen.insert(it)).collect();
        let wanted =
            (pool.len() as i128).clamp(allowed.low, allowed.high).min(cells.len() as i128) as usize;
        let mut missing = wanted.saturating_sub(pool.len());
        pool.drain(wanted.max(1).min(pool.len())..).for_each(|value| _ = seen.remove(&value));
        let symbols = self.repair.freedom.style(area.corner.field)?.symbols.as_ref();
        let mut is_used = foldhash::HashSet::default();
        self.is_exact = false;
        Some(self.every(cells.len(), true, |this, at| {
            let (mut value, term) = cells[at].clone();
            if !seen.contains(&value) {
                value = this.random.pick(&pool);
            } else if !is_used.insert(value) && missing > 0 {
                let range = term.range(&this.network.ranges);
                let mut draws =
                    (0..4 * range.width().min(wanted as i128 + 16)).map(|_| match symbols {
                        Some(symbols) if !symbols.is_empty() => this.random.pick(symbols).into(),
                        _ => this.random.between_wide(range.low, range.high),
                    });
                let Some(fresh) = draws.find(|&fresh| seen.insert(fresh)) else {
                    return Fact::FALSE;
                };
                (value, missing) = (fresh, missing - 1);
            }
            this.network.compare(Comparison::Equal, term, Term::constant(value))
        }))
    }
}
