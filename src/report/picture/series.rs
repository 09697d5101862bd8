//! Numbers in a row, and points in the plane.

use std::ops::Range;

use caseforge_validators::Value;
use serde::Serialize;

use super::counted_vertices;
use crate::diagnostic::counted;

/// More sides or segments are drawn as their ends alone.
const MAX_SIDES: usize = 5000;

/// At least one number.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Series {
    Ints(Vec<i64>),
    Reals(Vec<f64>),
}

impl Series {
    pub(super) fn of(array: &Value) -> Option<Self> {
        let real = |element: &Value| match element {
            Value::Real(real) => Some(real.units() as f64 / 10f64.powi(real.places() as i32)),
            _ => None,
        };
        let series = match array {
            Value::Ints(array) => Self::Ints(array.clone()),
            Value::List(array) => Self::Reals(array.iter().map(real).collect::<Option<_>>()?),
            _ => return None,
        };
        (series.len() > 0).then_some(series)
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Ints(values) => values.len(),
            Self::Reals(values) => values.len(),
        }
    }

    pub(crate) fn get(&self, at: usize) -> f64 {
        match self {
            Self::Ints(values) => values[at] as f64,
            Self::Reals(values) => values[at],
        }
    }

    pub(crate) fn text(&self, at: usize) -> String {
        match self {
            Self::Ints(values) => values[at].to_string(),
            Self::Reals(values) => values[at].to_string(),
        }
    }

    /// `self[at] - self[base]`, which keeps near values apart however large they are.
    pub(crate) fn above(&self, at: usize, base: usize) -> f64 {
        match self {
            Self::Ints(values) => (i128::from(values[at]) - i128::from(values[base])) as f64,
            Self::Reals(values) => values[at] - values[base],
        }
    }

    /// Where the least and the greatest value of a part are.
    pub(crate) fn extremes(&self, part: Range<usize>) -> [usize; 2] {
        part.clone().fold([part.start; 2], |[least, greatest], at| {
            [
                if self.above(at, least) < 0.0 { at } else { least },
                if self.above(at, greatest) > 0.0 { at } else { greatest },
            ]
        })
    }

    pub(crate) fn range(&self) -> String {
        self.extremes(0..self.len()).map(|at| self.text(at)).join("..")
    }

    pub(crate) fn chart(&self, most_bars: usize) -> Chart {
        let [least, greatest] = self.extremes(0..self.len());
        let (low, high) = (self.get(least).min(0.0), self.get(greatest).max(0.0));
        let height = |value: f64| if high > low { (value - low) / (high - low) } else { 0.0 };
        let step = self.len().div_ceil(most_bars);
        let bars = (0..self.len()).step_by(step).map(|start| {
            self.extremes(start..self.len().min(start + step)).map(|at| height(self.get(at)))
        });
        let label = |end: f64, at| if end == 0.0 { "0".into() } else { self.text(at) };
        Chart {
            bars: bars.collect(),
            zero: height(0.0),
            step,
            ends: [label(low, least), label(high, greatest)],
        }
    }
}

/// Bars, with heights in 0..=1.
pub(crate) struct Chart {
    /// The least and the greatest of the `step` values that each stands for.
    pub(crate) bars: Vec<[f64; 2]>,
    pub(crate) step: usize,
    pub(crate) zero: f64,
    /// The values at the heights 0 and 1.
    pub(crate) ends: [String; 2],
}

#[derive(Serialize)]
pub(crate) struct Points {
    pub(crate) x: Series,
    pub(crate) y: Series,
    pub(crate) polygon: bool,
    /// Whether the first two are the ends of a segment, and the next two, and so on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) segments: bool,
}

impl Points {
    pub(super) fn measures(&self) -> String {
        let what = match self.polygon {
            true => format!("polygon of {}", counted_vertices(self.x.len() as u64)),
            false if self.segments => counted(self.x.len() / 2, "segment"),
            false => counted(self.x.len(), "point"),
        };
        format!("{what} in {} by {}", self.x.range(), self.y.range())
    }

    /// Their places in a box, from its top left, and whether both axes could have one scale.
    pub(crate) fn fitted(&self, room: [f64; 2]) -> (Vec<[f64; 2]>, bool) {
        let [[left, right], [bottom, top]] =
            [&self.x, &self.y].map(|axis| axis.extremes(0..axis.len()));
        let spans = [self.x.above(right, left), self.y.above(top, bottom)];
        let scales = [0, 1].map(|axis| (room[axis] / spans[axis]).min(f64::MAX));
        let shared = scales[0].min(scales[1]);
        let to_scale = spans.contains(&0.0) || scales[0].max(scales[1]) < 8.0 * shared;
        let [across, down] = if to_scale { [shared; 2] } else { scales };
        let place = |at| [self.x.above(at, left) * across, self.y.above(top, at) * down];
        ((0..self.x.len()).map(place).collect(), to_scale)
    }

    /// The ends of each side to draw.
    pub(crate) fn sides(&self) -> impl Iterator<Item = [usize; 2]> {
        let count = if self.is_joined() && !self.has_too_many_sides() { self.x.len() } else { 0 };
        (0..count).step_by(self.stride()).map(move |at| [at, (at + 1) % count])
    }

    /// The number of each point or segment, and the point at which it stands.
    pub(crate) fn numbered(&self) -> impl Iterator<Item = (usize, usize)> {
        (1..).zip((0..self.x.len()).step_by(self.stride()))
    }

    fn stride(&self) -> usize {
        1 + usize::from(self.segments)
    }

    fn is_joined(&self) -> bool {
        self.polygon || self.segments
    }

    fn has_too_many_sides(&self) -> bool {
        self.is_joined() && self.x.len() / self.stride() > MAX_SIDES
    }

    pub(crate) fn note(&self, to_scale: bool) -> Option<String> {
        let notes = [
            (!to_scale).then_some("the axes have different scales"),
            self.has_too_many_sides().then_some(match self.segments {
                true => "only the ends are drawn",
                false => "only the vertices are drawn",
            }),
        ];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        (!notes.is_empty()).then(|| notes.join("; "))
    }
}
