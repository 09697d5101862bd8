use std::cmp::Ordering;
use std::fmt;

/// An exact decimal number that knows how it is spelled: `1.50` is 150 units with 2 places.
///
/// Equality is that of the spelling; [`Decimal::compare`] orders by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// An aligned `i128` would make every `Value` half as large again.
#[repr(Rust, packed(8))]
pub struct Decimal {
    units: i128,
    places: u8,
}

/// 10^38 is the greatest power of ten that fits.
const MAX_PLACES: u32 = 38;

impl Decimal {
    /// `units / 10^places`, if there are at most 38 places.
    pub fn new(units: i128, places: u32) -> Option<Self> {
        (places <= MAX_PLACES).then_some(Self { units, places: places as u8 })
    }

    /// The number without its point.
    pub fn units(self) -> i128 {
        self.units
    }

    /// How many digits follow the point.
    pub fn places(self) -> u32 {
        self.places.into()
    }

    /// The greatest and the least number of units with `places` places that are not beyond this.
    #[doc(hidden)]
    pub fn floor_and_ceiling(self, places: u32) -> Option<(i128, i128)> {
        let Some(dropped) = self.places().checked_sub(places) else {
            let exact = self.units.checked_mul(10i128.checked_pow(places - self.places())?)?;
            return Some((exact, exact));
        };
        let unit = 10i128.pow(dropped);
        let floor = self.units.div_euclid(unit);
        Some((floor, floor + i128::from(self.units % unit != 0)))
    }

    /// Orders by value, so that `1.5` equals `1.50`.
    pub fn compare(self, other: Self) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }

    /// The floor, and the rest in units of 10^-38.
    pub(crate) fn sort_key(self) -> (i128, i128) {
        let unit = 10i128.pow(self.places());
        (
            self.units.div_euclid(unit),
            self.units.rem_euclid(unit) * 10i128.pow(MAX_PLACES - self.places()),
        )
    }

    pub(crate) fn checked_add(self, other: Self) -> Option<Self> {
        let places = self.places().max(other.places());
        let [left, right] = [self, other].map(|number| number.floor_and_ceiling(places));
        Self::new(left?.0.checked_add(right?.0)?, places)
    }

    pub(crate) fn checked_mul(self, other: Self) -> Option<Self> {
        Self::new(self.units.checked_mul(other.units)?, self.places() + other.places())
    }
}

impl From<i128> for Decimal {
    fn from(units: i128) -> Self {
        Self { units, places: 0 }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, unit) = (self.units.unsigned_abs(), 10u128.pow(self.places()));
        write!(formatter, "{}{}", if self.units < 0 { "-" } else { "" }, size / unit)?;
        match usize::from(self.places) {
            0 => Ok(()),
            places => write!(formatter, ".{:0places$}", size % unit),
        }
    }
}

/// Orders integers of any size, each in canonical form.
pub fn compare_big(left: &[u8], right: &[u8]) -> Ordering {
    let by_size = |left: &[u8], right: &[u8]| (left.len(), left).cmp(&(right.len(), right));
    match (left, right) {
        ([b'-', left @ ..], [b'-', right @ ..]) => by_size(right, left),
        ([b'-', ..], _) => Ordering::Less,
        (_, [b'-', ..]) => Ordering::Greater,
        _ => by_size(left, right),
    }
}
