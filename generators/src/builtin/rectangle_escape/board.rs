//! What all families share: sizes that fit together, and the record of a finished board.

use std::ops::RangeInclusive;

use caseforge_validators::Value;

use crate::{
    Request, RequestError,
    arguments::Arguments,
    parameter::Span,
    random::Random,
    shapes::{Canvas, Ends, Orientations, Size},
};

pub(super) const MAX_SIDE: usize = 1000;

/// One case being drawn, heading right.
pub(super) struct Board<'a> {
    pub(super) canvas: Canvas,
    /// The rectangle.
    pub(super) block: Size,
    pub(super) arguments: &'a Arguments,
    pub(super) random: &'a mut Random,
}

type Layout = fn(&mut Board) -> Ends;
type SampleSize = fn(&mut Random, RangeInclusive<usize>) -> usize;

/// What a layout needs along one axis: `rectangles` times the rectangle's side, plus `cells`.
#[derive(Clone, Copy)]
pub(super) struct Need {
    rectangles: usize,
    cells: usize,
}

impl Need {
    pub(super) const fn new(rectangles: usize, cells: usize) -> Self {
        Self { rectangles, cells }
    }

    fn formula(self, side: &str) -> String {
        let times =
            if self.rectangles > 1 { format!("{}*", self.rectangles) } else { String::new() };
        let plus = if self.cells > 0 { format!("+{}", self.cells) } else { String::new() };
        format!("{times}{side}{plus}")
    }
}

/// The grid's lengths along one axis for which some side of the rectangle fits.
struct Axis {
    lengths: RangeInclusive<usize>,
    /// None where the family fixes the side at 1.
    sides: Option<Span>,
    need: Need,
}

impl Axis {
    fn fit(
        arguments: &Arguments,
        length: &str,
        side: &str,
        need: Need,
    ) -> Result<Self, RequestError> {
        let sides = arguments.has(side).then(|| arguments.span(side));
        let shortest = need.rectangles * sides.map_or(1, |span| span.least(1)) + need.cells;
        let lengths = arguments.span(length).narrow(shortest.max(2)..=MAX_SIDE);
        if !lengths.is_empty() {
            return Ok(Self { lengths, sides, need });
        }
        let longest_side =
            arguments.range(length).end().saturating_sub(need.cells) / need.rectangles;
        let raise = (shortest <= MAX_SIDE).then(|| format!("raise {length} to {shortest}"));
        let lower = (longest_side > 0).then(|| format!("lower {side} to {longest_side}"));
        let remedies: Vec<_> = raise.into_iter().chain(lower).collect();
        Err(RequestError(format!(
            "{} has no room for {}: this family needs {length} >= {}; {}",
            arguments.quote(length),
            arguments.quote(side),
            need.formula(side),
            if remedies.is_empty() {
                format!("raise {length} and lower {side}")
            } else {
                remedies.join(" or ")
            },
        )))
    }

    /// The grid's length and the rectangle's side.
    fn sample(&self, sample_size: SampleSize, random: &mut Random) -> (usize, usize) {
        let length = sample_size(random, self.lengths.clone());
        let longest_side = (length - self.need.cells) / self.need.rectangles;
        (length, self.sides.map_or(1, |span| sample_size(random, span.narrow(1..=longest_side))))
    }
}

/// Boards with uniform sizes. `needs` is for rows and columns as the layout sees them.
pub(super) fn boards(
    arguments: Arguments,
    needs: (Need, Need),
    layout: Layout,
) -> Result<Request, RequestError> {
    request(arguments, needs, layout, Random::within)
}

/// The same with each size at one end of its range.
pub(super) fn extreme_boards(
    arguments: Arguments,
    needs: (Need, Need),
    layout: Layout,
) -> Result<Request, RequestError> {
    request(arguments, needs, layout, |random, range| random.pick(&[*range.start(), *range.end()]))
}

fn request(
    arguments: Arguments,
    needs: (Need, Need),
    layout: Layout,
    sample_size: SampleSize,
) -> Result<Request, RequestError> {
    let orientations = Orientations::fitting(&arguments, |orientation| {
        let (rows, columns) = orientation.turn(needs);
        Ok((Axis::fit(&arguments, "n", "h", rows)?, Axis::fit(&arguments, "m", "w", columns)?))
    })?;
    Ok(Request::new(move |random| {
        let (orientation, (rows, columns)) = orientations.sample(random);
        let (n, h) = rows.sample(sample_size, random);
        let (m, w) = columns.sample(sample_size, random);
        let canvas = Canvas::new(orientation.turn((n, m)), *orientation);
        let mut board =
            Board { canvas, block: orientation.turn((h, w)), arguments: &arguments, random };
        let ends = layout(&mut board);
        let [start, finish] =
            [ends.start, ends.finish].map(|end| board.canvas.locate(end, board.block));

        let integer = |value: usize| Value::Int(value as i64);
        let mut record = vec![integer(n), integer(m), board.canvas.into_walls().into()];
        record.extend([h, w, start.0 + 1, start.1 + 1, finish.0 + 1, finish.1 + 1].map(integer));
        record
    }))
}
