//! Goes through a spec and a record, block by block.

use anyhow::{Result, bail, ensure};
use caseforge_validators::ir::{Block, Scope, Structure, structures};
use caseforge_validators::{Spec, Value};

use super::figures::Finder;
use super::outline::Outline;
use super::{Figure, Picture, Rounds, Shape};
use crate::solvers::route::RouteFinder;

struct Walker<'a> {
    spec: &'a Spec,
    scope: Scope<'a>,
    structures: Vec<Structure<'a>>,
    route: Option<RouteFinder>,
    rounds: &'a Rounds<'a>,
    /// The rounds that lead to the current block.
    round: Vec<usize>,
    /// How many more innermost rounds may be drawn.
    allowance: usize,
    found_picked: bool,
    picture: Picture,
}

pub(super) fn picture(
    spec: &Spec,
    record: &[Value],
    route: Option<RouteFinder>,
    rounds: &Rounds<'_>,
) -> Result<Picture> {
    let mut walker = Walker {
        spec,
        scope: Scope::new(spec),
        structures: structures(spec),
        route,
        rounds,
        round: Vec::new(),
        allowance: 0,
        found_picked: false,
        picture: Picture::default(),
    };
    walker.block(spec.root(), record)?;
    ensure!(
        walker.found_picked,
        "--round expects a `repeat` for each of its numbers, and found fewer; leave it out or shorten it"
    );
    Ok(walker.picture)
}

impl<'a> Walker<'a> {
    fn block(&mut self, block: &'a Block, record: &'a [Value]) -> Result<()> {
        self.scope.enter_record(record);
        self.found_picked |= self.round.len() == self.rounds.picked.len();
        let outline = Outline::of(block, &self.scope);
        let mut route = self.route;
        for (name, mut shape) in Finder::new(self.spec, &outline).figures(&self.structures) {
            if let Shape::Grid(board) = &mut shape {
                match route.take().map(|find| find(record)).transpose() {
                    Ok(found) => board.route = found,
                    Err(error) => self.picture.notes.push(format!("no route is drawn: {error:#}")),
                }
            }
            self.picture.figures.push(Figure { name, round: self.round.clone(), shape });
        }
        if outline.repeats.is_empty() {
            self.allowance = self.allowance.saturating_sub(1);
        }
        for (slot, body) in outline.repeats {
            if let Value::Repeat(rounds) = &record[slot] {
                self.repeat(body, rounds)?;
            }
        }
        self.scope.leave();
        Ok(())
    }

    fn repeat(&mut self, body: &'a Block, rounds: &'a [Vec<Value>]) -> Result<()> {
        let (count, most) = (rounds.len(), self.rounds.most.get());
        if self.round.is_empty() {
            self.allowance = most;
        }
        let wanted = match self.rounds.picked.get(self.round.len()).map(|picked| picked.get()) {
            Some(picked) if picked > count => {
                bail!("--round expects a round in 1..{count}, found {picked}")
            }
            Some(picked) => picked - 1..picked,
            None => 0..count,
        };
        self.scope.enter_loop();
        for at in wanted {
            if at >= most && self.round.len() >= self.rounds.picked.len() || self.allowance == 0 {
                let outer: String = self.round.iter().map(|round| format!("{round}.")).collect();
                let next = at + 1;
                self.picture.notes.push(format!(
                    "{at} of {count} rounds are drawn; `--round {outer}{next}` picks the next, and --max-rounds draws more"
                ));
                break;
            }
            self.scope.set_round(at);
            self.round.push(at + 1);
            self.block(body, &rounds[at])?;
            self.round.pop();
        }
        self.scope.leave_loop();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::{Rounds, Spec, picture};

    fn figure(rule: &str) -> Value {
        let source = format!("lines 2 {{ a: 1..9, b: 1..9, c: 1..9, d: 1..9 }}\nrequire {rule}");
        let spec = Spec::parse(&source).unwrap();
        let record = spec.read(b"1 2 1 2\n3 4 1 3\n").unwrap();
        let picture = picture(&spec, &record, None, &Rounds::default()).unwrap();
        let figure = picture.figures.iter().find(|figure| figure.caption().is_some());
        serde_json::to_value(figure).unwrap()
    }

    #[test]
    fn forests_intervals_and_segments_have_figures() {
        let cases = [
            ("forest(9, a, b)", json!({"kind": "graph", "directed": false})),
            (
                "non_overlapping(a, b)",
                json!({"segments": true, "x": [1, 2, 3, 4], "y": [1, 1, 2, 2]}),
            ),
            (
                "disjoint(a, c, d, b)",
                json!({"segments": true, "x": [1, 2, 3, 3], "y": [1, 2, 1, 4]}),
            ),
        ];
        for (rule, expected) in cases {
            let found = figure(rule);
            for (key, value) in expected.as_object().unwrap() {
                assert_eq!(&found[key], value, "{rule}: {found}");
            }
        }
    }
}
