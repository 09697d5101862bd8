//! Files of several maps.

use caseforge_validators::{Record, Value};

use super::{FAMILIES, map::Map};
use crate::{
    Request, RequestError,
    arguments::Arguments,
    random::Random,
    shapes::{Orientations, Size},
};

pub(super) const MAX_SIDE: usize = 100;

/// Maps of one layout, which needs at least the size `least` as it sees the map.
pub(super) fn maps(
    arguments: Arguments,
    least: Size,
    layout: fn(&mut Map),
) -> Result<Request, RequestError> {
    let orientations = Orientations::fitting(&arguments, |orientation| {
        let (rows, columns) = orientation.turn(least);
        let heights = arguments.span("h").narrow(rows..=MAX_SIDE);
        let widths = arguments.span("w").narrow(columns..=MAX_SIDE);
        if heights.is_empty() || widths.is_empty() {
            let (name, least) = if heights.is_empty() { ("h", rows) } else { ("w", columns) };
            return Err(RequestError(format!(
                "{} is too small: this family needs h >= {rows} and w >= {columns}; raise {name} to {least}",
                arguments.quote(name)
            )));
        }
        Ok((heights, widths))
    })?;
    Ok(Request::new(move |random| {
        let count = arguments.integer("t", random);
        let sample = |_| {
            let (orientation, (heights, widths)) = orientations.sample(random);
            let (h, w) = (random.within(heights.clone()), random.within(widths.clone()));
            let mut map = Map::solid(orientation.turn((h, w)), &arguments, random);
            layout(&mut map);
            vec![Value::Int(h as i64), Value::Int(w as i64), map.finish(*orientation).into()]
        };
        file_of((0..count).map(sample).collect())
    }))
}

pub(super) fn mixed(arguments: Arguments) -> Result<Request, RequestError> {
    Ok(Request::new(move |random| {
        let mut sizes: Vec<Size> = (0..arguments.integer("t", random))
            .map(|_| (arguments.integer("h", random), arguments.integer("w", random)))
            .collect();
        let order = arguments.choice("order", random);
        if order != "random" {
            sizes.sort_by_key(|&(h, w)| h * w);
        }
        if order == "shrinking" {
            sizes.reverse();
        } else if order == "alternating" {
            let last = sizes.len() - 1;
            let place =
                |index: usize| if index.is_multiple_of(2) { last - index / 2 } else { index / 2 };
            sizes = (0..=last).map(|index| sizes[place(index)]).collect();
        }
        file_of(sizes.into_iter().map(|size| any_map(size, random)).collect())
    }))
}

/// The families that `mixed` draws from. The list is fixed, as a longer one would change its bytes.
const MIXED: [&str; 14] = [
    "random",
    "ring",
    "maze",
    "snake",
    "free-snake",
    "all-doors",
    "sealed",
    "junction",
    "separate",
    "exit",
    "border",
    "long-way",
    "joint-route",
    "slow-relaxation",
];

fn any_map((h, w): Size, random: &mut Random) -> Record {
    let words = ["t=1".to_owned(), format!("h={h}"), format!("w={w}")];
    let mut names = MIXED;
    random.shuffle(&mut names);
    let request = names
        .iter()
        .flat_map(|&name| FAMILIES.iter().find(|family| family.name == name))
        .find_map(|family| family.request_words(&words).ok())
        .expect("`random` fits every size");
    match request.sample(random).pop() {
        Some(Value::Repeat(mut maps)) => maps.remove(0),
        _ => unreachable!("a file ends in its maps"),
    }
}

fn file_of(maps: Vec<Record>) -> Record {
    vec![Value::Int(maps.len() as i64), Value::Repeat(maps)]
}
