//! Values that are made from other values, and the one change that nearly breaks a pattern.

use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Copy,
    Shuffled,
    Reversed,
    Sorted,
    Rotated,
    Part,
    Subsequence,
    Complement,
    Element,
    Near,
    Multiple,
    PairSum,
    Difference,
    PartSum,
    Total,
    Half,
}

/// The first [`OF_STRINGS`] suit strings too.
#[rustfmt::skip]
pub(crate) const RELATIONS: &[(&str, Relation)] = &[
    ("copy", Relation::Copy), ("shuffled", Relation::Shuffled), ("reversed", Relation::Reversed),
    ("sorted", Relation::Sorted), ("rotated", Relation::Rotated), ("part", Relation::Part),
    ("subsequence", Relation::Subsequence), ("complement", Relation::Complement),
    ("element", Relation::Element), ("near", Relation::Near), ("multiple", Relation::Multiple), ("pair-sum", Relation::PairSum),
    ("difference", Relation::Difference), ("part-sum", Relation::PartSum),
    ("total", Relation::Total), ("half", Relation::Half),
];
pub(crate) const OF_STRINGS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    First,
    Middle,
    Last,
    Any,
}

pub(crate) const PLACES: &[(&str, Place)] = &[
    ("first", Place::First),
    ("middle", Place::Middle),
    ("last", Place::Last),
    ("any", Place::Any),
];

impl Place {
    /// Among a positive number of places.
    pub(crate) fn index(self, length: usize, random: &mut Random) -> usize {
        match self {
            Self::First => 0,
            Self::Middle => length / 2,
            Self::Last => length - 1,
            Self::Any => random.within(0..=length - 1),
        }
    }
}

impl Relation {
    /// Whether it rearranges all of its source, and so wants as many values.
    pub(crate) fn keeps_length(self) -> bool {
        matches!(
            self,
            Self::Copy
                | Self::Shuffled
                | Self::Reversed
                | Self::Sorted
                | Self::Rotated
                | Self::Complement
        )
    }

    /// `length` values in a range. Half of them are made from two of those before, where that fits.
    pub(crate) fn apply_to_own(
        self,
        length: usize,
        (low, high): (i64, i64),
        random: &mut Random,
    ) -> Vec<i64> {
        let mut values = Vec::with_capacity(length);
        for at in 0..length {
            let made = (at > 0 && random.one_in(2)).then(|| {
                let two = [random.pick(&values), random.pick(&values)];
                self.apply(&two, 1, random)[0]
            });
            let made =
                made.and_then(|it| i64::try_from(it).ok()).filter(|it| (low..=high).contains(it));
            values.push(made.unwrap_or_else(|| random.between(low, high)));
        }
        values
    }

    /// `length` values from a source that is not empty. One that is too short is repeated.
    pub(crate) fn apply(self, source: &[i64], length: usize, random: &mut Random) -> Vec<i128> {
        let (count, at) = (source.len(), |place: usize| i128::from(source[place % source.len()]));
        let sums: Vec<i128> = match self {
            Self::PartSum | Self::Total | Self::Half => {
                let sums =
                    source.iter().scan(0, |sum, &value| Some(*(*sum += i128::from(value), sum).1));
                [0].into_iter().chain(sums).collect()
            }
            _ => Vec::new(),
        };
        let start = match self {
            Self::Rotated => random.within(0..=count - 1),
            Self::Part => [0, count, random.within(0..=count)][random.pick(&[0, 1, 2, 2])]
                .min(count.saturating_sub(length)),
            _ => 0,
        };
        let mut symbols = if self == Self::Complement { source.to_vec() } else { Vec::new() };
        symbols.sort_unstable();
        symbols.dedup();
        let mut next = 0;
        let one = |place: usize| {
            let mut two = || {
                let one = random.within(0..=count - 1);
                (one, (one + random.within(1..=(count - 1).max(1))) % count)
            };
            match self {
                Self::Copy | Self::Shuffled | Self::Sorted | Self::Rotated | Self::Part => {
                    at(start + place)
                }
                Self::Reversed => at(count - 1 - place % count),
                Self::Subsequence => {
                    while next + (length - place) < count
                        && random.within(0..=count - next - 1) >= length - place
                    {
                        next += 1;
                    }
                    next += 1;
                    at(next - 1)
                }
                Self::Complement => {
                    let rank = symbols.partition_point(|&it| it < source[place % count]);
                    symbols[symbols.len() - 1 - rank].into()
                }
                Self::Element => at(two().0),
                Self::Near => at(two().0) + i128::from(random.between(-1, 1)),
                Self::Multiple => {
                    at(if length <= count { place } else { two().0 })
                        * (1 + i128::from(random.magnitude(15)))
                }
                Self::PairSum | Self::Difference => match two() {
                    (one, other) if self == Self::PairSum => at(one) + at(other),
                    (one, other) => (at(one) - at(other)).abs(),
                },
                Self::PartSum => {
                    let (first, _) = two();
                    sums[first + 1 + random.magnitude((count - first - 1) as u64) as usize]
                        - sums[first]
                }
                Self::Total => sums[count],
                Self::Half => sums[count] / 2,
            }
        };
        let mut values: Vec<_> = (0..length).map(one).collect();
        match self {
            Self::Shuffled => random.shuffle(&mut values),
            Self::Sorted => values.sort_unstable(),
            _ => {}
        }
        values
    }
}
