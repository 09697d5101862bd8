//! prison-break: the fewest doors that let two prisoners out.
//!
//! The routes connect three terminals: the two prisoners and the outside. They either run from
//! terminal to terminal, by the two cheapest of the three links, or meet at a junction. Two facts
//! cut the search for that junction short:
//!
//! - It can slide outward to the first door of the shared route at no cost, and without such a
//!   door separate escapes do as well. So only doors count.
//! - A terminal that is nearer to another terminal than to the junction does as well by that link.
//!   So the search from each terminal ends at the first other terminal that it meets.
//!
//! The searches from the outside and from the prisoner whom it does not meet give the two cheapest
//! links. The third goes only as far as a junction could still beat them.

mod junction;
mod prison;
mod route;
mod search;
#[cfg(test)]
mod tests;

use std::{cell::RefCell, io::Write};

use anyhow::{Context, Result};
use caseforge_validators::{Grid, Value};

use super::{beyond, other_fields};
use junction::Junctions;
use prison::Prison;
pub(super) use route::route;
use search::{Opening, PrisonSearch, Terminal};

pub(super) const NAME: &str = "prison-break";

#[derive(Default)]
struct Buffers {
    prison: Prison,
    search: PrisonSearch,
    /// What two of the searches have opened.
    openings: [Vec<Opening>; 2],
    junctions: Junctions,
}

thread_local! {
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

pub(super) fn solve(record: &[Value]) -> Result<Vec<u8>> {
    let [Value::Int(_), Value::Repeat(rounds)] = record else {
        return Err(other_fields(NAME, "t and a repeat of maps", record));
    };
    let mut answers = Vec::new();
    for (number, round) in (1u64..).zip(rounds) {
        let map = map_of(round)?;
        let doors = BUFFERS.with_borrow_mut(|buffers| buffers.fewest_doors(map));
        writeln!(answers, "{}", doors.with_context(|| format!("map {number}"))?)?;
    }
    Ok(answers)
}

fn map_of(round: &[Value]) -> Result<&Grid<u8>> {
    match round {
        [Value::Int(_), Value::Int(_), Value::Chars(map)] => Ok(map),
        _ => Err(other_fields(NAME, "h, w and a grid of chars for each map", round)),
    }
}

fn walled_in() -> anyhow::Error {
    beyond(NAME, "a way out for each prisoner", "one walled in")
}

impl Buffers {
    fn fewest_doors(&mut self, map: &Grid<u8>) -> Result<u32> {
        let Self { prison, search, openings: [one, other], junctions } = self;
        prison.load(map)?;

        let Some((Terminal::Prisoner(near), way_in)) =
            search.run(prison, Terminal::Outside, u32::MAX, one)
        else {
            return Err(walled_in());
        };
        let (_, link) = search
            .run(prison, Terminal::Prisoner(1 - near), u32::MAX, other)
            .ok_or_else(walled_in)?;
        let by_links = way_in + link;

        let two_legs = junctions.join(prison.layout, one, other);
        let Some(two_legs) = two_legs.filter(|&doors| doors < by_links) else {
            return Ok(by_links);
        };
        search.run(prison, Terminal::Prisoner(near), by_links - two_legs, one);
        Ok(junctions.cheapest(one).map_or(by_links, |doors| doors.min(by_links)))
    }
}
