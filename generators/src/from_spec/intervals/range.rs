//! Interval arithmetic.

use caseforge_validators::ir::Arithmetic;

/// Stands for no bound. Sums of two such numbers still fit.
const HUGE: i128 = 1 << 125;

/// The integers from `low` to `high`, which may be none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Range {
    pub(crate) const ANY: Self = Self { low: -HUGE, high: HUGE };
    pub(crate) const NATURAL: Self = Self { low: 0, high: HUGE };
    pub(crate) const WORD: Self = Self { low: i64::MIN as i128, high: i64::MAX as i128 };

    pub(crate) fn new(low: i128, high: i128) -> Self {
        #[cold]
        fn clamped(low: i128, high: i128) -> Range {
            Range { low: low.clamp(-HUGE, HUGE), high: high.clamp(-HUGE, HUGE) }
        }
        let is_within = |end: i128| end.wrapping_add(HUGE) as u128 <= 2 * HUGE as u128;
        if is_within(low) && is_within(high) { Self { low, high } } else { clamped(low, high) }
    }

    pub(crate) fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub(crate) fn at_least(low: i128) -> Self {
        Self::new(low, HUGE)
    }

    pub(crate) fn at_most(high: i128) -> Self {
        Self::new(-HUGE, high)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(crate) fn value(self) -> Option<i128> {
        (self.low == self.high && self.low.abs() < HUGE).then_some(self.low)
    }

    pub(crate) fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub(crate) fn width(self) -> i128 {
        (self.high - self.low + 1).max(0)
    }

    pub(crate) fn meet(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub(crate) fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The ends of a range that lies within [`Self::WORD`].
    pub(crate) fn ends(self) -> (i64, i64) {
        (self.low as i64, self.high as i64)
    }

    pub(crate) fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    #[inline(always)]
    pub(crate) fn apply(self, operator: Arithmetic, right: Self) -> Self {
        match operator {
            Arithmetic::Add => self.plus(right),
            Arithmetic::Subtract => self.minus(right),
            Arithmetic::Multiply => self.times(right),
            Arithmetic::Divide => self.divided(right),
            Arithmetic::Remainder => self.remainder(right),
            Arithmetic::Power => self.power(right),
            Arithmetic::ShiftLeft => self.times(Self::point(2).power(right)),
            bitwise => self.bitwise(bitwise, right),
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub(crate) fn times(self, other: Self) -> Self {
        match (self.words(), other.words()) {
            (Some([low, high]), Some([least, most])) if low | least >= 0 => {
                let product = |left, right| (i128::from(left) * i128::from(right)).min(HUGE);
                Self { low: product(low, least), high: product(high, most) }
            }
            _ => self.corners(other, i128::saturating_mul),
        }
    }

    /// The ends, if they are in order and fit 64 bits, where arithmetic is much quicker.
    #[inline]
    fn words(self) -> Option<[i64; 2]> {
        let (low, high) = (self.low.try_into().ok()?, self.high.try_into().ok()?);
        (low <= high).then_some([low, high])
    }

    pub(crate) fn divided(self, other: Self) -> Self {
        if other.contains(0) {
            self.join(self.negated()).join(Self::point(0))
        } else {
            self.corners(other, |a, b| a / b)
        }
    }

    pub(crate) fn remainder(self, other: Self) -> Self {
        if let (Some(left), Some(right)) = (self.value(), other.value().filter(|&right| right != 0))
        {
            return Self::point(left % right);
        }
        let most = (other.low.abs().max(other.high.abs()) - 1).max(0);
        Self::new(self.low.clamp(-most, 0), self.high.clamp(0, most))
    }

    pub(crate) fn power(self, exponent: Self) -> Self {
        let power = |base: i128, exponent: i128| {
            base.saturating_pow(exponent.clamp(0, 128 + (exponent & 1)) as u32)
        };
        if self.low >= 1 || self.value().and(exponent.value()).is_some() {
            return self.corners(exponent, power);
        }
        let most = power(self.absolute().high.max(1), exponent.high);
        Self::new(if self.low == 0 { 0 } else { -most }, most)
    }

    /// `&`, `|`, `xor` and `>>`.
    pub(crate) fn bitwise(self, operator: Arithmetic, other: Self) -> Self {
        let exact = |left, right| operator.apply(left, right).unwrap_or(0);
        if let (Some(left), Some(right)) = (self.value(), other.value()) {
            return Self::point(exact(left, right));
        } else if self.low < 0 || other.low < 0 {
            return Self::ANY;
        }
        let ones = (self.high.max(other.high) as u128 + 1).next_power_of_two() as i128 - 1;
        match operator {
            Arithmetic::And => Self::new(0, self.high.min(other.high)),
            Arithmetic::Or => Self::new(self.low.max(other.low), ones),
            Arithmetic::Xor => Self::new(0, ones),
            _ => self.corners(other, exact),
        }
    }

    pub(crate) fn absolute(self) -> Self {
        Self::new(self.low.max(-self.high).max(0), self.high.max(-self.low))
    }

    /// The numbers that, times one of `factor`, may lie in this range.
    pub(crate) fn over(self, factor: Self) -> Self {
        match (self.words(), factor.words()) {
            (Some([low, high]), Some([least, most])) if low >= 0 && least > 0 => Self {
                low: (low as u64).div_ceil(most as u64).into(),
                high: (high as u64 / least as u64).into(),
            },
            _ => self.over_wide(factor),
        }
    }

    pub(super) fn over_wide(self, factor: Self) -> Self {
        let factor =
            if !self.contains(0) && factor.low == 0 { Self { low: 1, ..factor } } else { factor };
        if factor.is_empty() || factor.contains(0) {
            return Self::ANY;
        }
        if factor.low < 0 {
            return self.negated().over_wide(factor.negated());
        }
        let floor = |by: i128| if self.high >= HUGE { HUGE } else { self.high.div_euclid(by) };
        let ceiling =
            |by: i128| if self.low <= -HUGE { -HUGE } else { -(-self.low).div_euclid(by) };
        Self::new(
            ceiling(factor.low).min(ceiling(factor.high)),
            floor(factor.low).max(floor(factor.high)),
        )
    }

    pub(super) fn corners(self, other: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let [a, b] = [other.low, other.high].map(|right| apply(self.low, right));
        let [c, d] = [other.low, other.high].map(|right| apply(self.high, right));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}..{}", self.low, self.high)
    }
}
