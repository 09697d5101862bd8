//! Exact quotients of reals.

use std::cmp::Ordering;

use crate::Decimal;
use crate::ir::{Arithmetic, OVERFLOW, gcd};

/// One more than an input's reals can have.
const PLACES: u32 = 19;

/// In lowest terms. Ten times the denominator, which is positive, still fits.
#[derive(Clone, Copy)]
pub(crate) struct Ratio(i128, i128);

impl Ratio {
    fn new(above: i128, below: i128) -> Option<Self> {
        let common = i128::try_from(gcd(above.unsigned_abs(), below.unsigned_abs())).ok()?;
        let [above, below] = [above, below].map(|part| (part / common).checked_mul(below.signum()));
        below?.checked_mul(10).and(Some(Self(above?, below?)))
    }

    /// Comparing takes any denominator, so this is not reduced.
    pub(super) fn of(decimal: Decimal) -> Self {
        Self(decimal.units(), 10i128.pow(decimal.places()))
    }

    /// An exponent is an integer.
    pub(super) fn apply(self, operation: Arithmetic, other: Self) -> Result<Self, &'static str> {
        let reduced = |ratio: Self| Self::new(ratio.0, ratio.1).ok_or(OVERFLOW);
        let (Self(a, b), Self(c, d)) = (reduced(self)?, reduced(other)?);
        let times = |left, right| Arithmetic::Multiply.apply(left, right);
        let (above, below) = match operation {
            Arithmetic::Divide if c == 0 => return Err("divides by zero"),
            Arithmetic::Divide => (times(a, d)?, times(b, c)?),
            Arithmetic::Multiply => (times(a, c)?, times(b, d)?),
            Arithmetic::Power => (operation.apply(a, c)?, operation.apply(b, c)?),
            _ => (operation.apply(times(a, d)?, times(c, b)?)?, times(b, d)?),
        };
        reduced(Self(above, below))
    }

    /// By their continued fractions, which cannot overflow.
    pub(super) fn compare(self, other: Self) -> Ordering {
        let (Self(a, b), Self(c, d)) = (self, other);
        a.div_euclid(b).cmp(&c.div_euclid(d)).then_with(|| {
            match (a.rem_euclid(b), c.rem_euclid(d)) {
                (left @ 0, right) | (left, right @ 0) => left.cmp(&right),
                (left, right) => Self(d, right).compare(Self(b, left)),
            }
        })
    }

    /// A decimal that compares with any real of an input as this does: the last digit of one that
    /// is cut off is never 0.
    pub(super) fn decimal(self) -> Decimal {
        let (mut units, mut rest, mut places) =
            (self.0.div_euclid(self.1), self.0.rem_euclid(self.1), 0);
        while rest != 0 && places < PLACES && units.unsigned_abs() < 10u128.pow(37) {
            (units, rest, places) =
                (units * 10 + rest * 10 / self.1, rest * 10 % self.1, places + 1);
        }
        let units = units + i128::from(rest != 0 && units % 10 == 0);
        Decimal::new(units, places).expect("there are few places")
    }
}
