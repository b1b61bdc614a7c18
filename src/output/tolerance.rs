//! The one rule by which a shown number is compared with an expected one.
//!
//! Both are exact decimals. They may differ by the tolerance, and by the noise of floating point
//! unless both are whole.

use std::fmt;

use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive};
use minijinja::Value;

use super::numbers::Number;

/// A float that went through some arithmetic is good to about this share of its size.
const RELATIVE_NOISE: f64 = 1e-14;
/// With no tolerance, digits past the ninth decimal are noise; below 1, past the ninth that counts.
const DECIMAL_NOISE: f64 = 1e-9;
/// A value of this size, such as the cosine of a right angle, may or may not stand for 0.
const NEARLY_ZERO: std::ops::Range<f64> = 1e-18..RELATIVE_NOISE;
/// An expected value with fewer decimals than this may have been rounded to this many.
const CENTS: i64 = 2;
/// Floats hold every whole number up to this.
const LARGEST_WHOLE_FLOAT: f64 = 9e15;

#[derive(Debug, Clone)]
pub struct Expected {
    value: BigDecimal,
    tolerance: Option<BigDecimal>,
    noise: BigDecimal,
    is_whole: bool,
}

/// The decimal that `float` prints as.
fn decimal(float: f64) -> Option<BigDecimal> {
    format!("{float:e}").parse().ok()
}

/// Whether `size` is 0, or what is left when nearly equal floats are subtracted: tiny, and of few bits.
fn is_remainder(size: f64) -> bool {
    size < RELATIVE_NOISE && size.to_bits().trailing_zeros() >= 40
}

impl Expected {
    /// `None` unless `value` is a number, or text that spells one, as a very large one must be.
    pub fn new(value: &Value, tolerance: Option<f64>) -> Option<Self> {
        let text = value.to_string();
        let float: f64 = text.parse().ok()?;
        let is_written_whole = text
            .trim_start_matches('-')
            .bytes()
            .all(|b| b.is_ascii_digit());
        let value: BigDecimal = match is_written_whole {
            true => text.parse().ok()?,
            false => decimal(float)?,
        };
        let size = float.abs().min(f64::MAX);
        let noise = match tolerance {
            Some(_) => 0.0,
            None if is_remainder(size) => DECIMAL_NOISE,
            None => DECIMAL_NOISE * size.min(1.0),
        };
        Some(Self {
            is_whole: is_written_whole || value.is_integer() && size < LARGEST_WHOLE_FLOAT,
            value,
            tolerance: tolerance
                .map(|tolerance| decimal(tolerance.min(f64::MAX)).unwrap_or_default()),
            noise: decimal(noise + size * RELATIVE_NOISE)?,
        })
    }

    pub fn accepts(&self, number: &Number) -> bool {
        let shown = number.decimal();
        let mut allowed = self.tolerance.clone().unwrap_or_default();
        if !(self.is_whole && shown.is_integer()) {
            allowed += &self.noise;
        }
        (shown - &self.value).abs() <= allowed
    }

    /// Whether `number` is this value rounded or cut off, or the other way round, where the spec
    /// has no tolerance that says how many digits are right.
    pub fn may_be_rounded_to(&self, number: &Number) -> bool {
        let (shown, own) = (number.decimal(), self.value.normalized());
        let rounds = |exact: &BigDecimal, short: &BigDecimal, decimals: i64| {
            let modes = [RoundingMode::HalfUp, RoundingMode::Down];
            decimals != 0
                && modes
                    .iter()
                    .any(|&mode| exact.with_scale_round(decimals, mode) == *short)
        };
        let is_rounded = rounds(&self.value, &shown, shown.fractional_digit_count())
            || rounds(&shown, &own, own.fractional_digit_count().max(0))
            || shown.round(CENTS) == own;
        let size = self.value.abs().to_f64().unwrap_or_default();
        let both_vanish = NEARLY_ZERO.contains(&size) && number.value.abs() < RELATIVE_NOISE;
        self.tolerance.is_none() && (is_rounded || both_vanish)
    }

    pub fn is_near(&self, number: &Number) -> bool {
        self.accepts(number) || self.may_be_rounded_to(number)
    }

    /// Whether `number` is this value if its point sets off the thousands, as in `1.234`.
    pub fn may_be_grouped_as(&self, number: &Number) -> bool {
        let shown = number.decimal();
        shown.fractional_digit_count() == 3 && shown.abs() >= 1 && shown * 1000 == self.value
    }

    /// Whether `number` is this fraction as a percentage.
    pub fn may_be_percent(&self, number: &Number) -> bool {
        let hundredth = Number {
            exact: (number.decimal() / 100_u8).to_string(),
            ..Number::default()
        };
        self.value.abs() <= 1 && number.value.abs() > 1.0 && self.accepts(&hundredth)
    }

    pub fn value(&self) -> &BigDecimal {
        &self.value
    }

    /// `, give or take 0.01`, or nothing.
    pub fn give_or_take(&self) -> String {
        let tolerance = self.tolerance.as_ref().filter(|tolerance| **tolerance > 0);
        tolerance.map_or(String::new(), |most| format!(", give or take {most}"))
    }
}

/// Shows one more decimal than the tolerance calls for, and no noise.
impl fmt::Display for Expected {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tolerance = self.tolerance.as_ref().filter(|tolerance| **tolerance > 0);
        let decimals = match tolerance {
            Some(tolerance) => 1 - tolerance.order_of_magnitude(),
            None => -self.noise.order_of_magnitude(),
        };
        let rounded = self.value.round(decimals.max(0)).normalized();
        let whole_digits = rounded.fractional_digit_count().max(0);
        write!(formatter, "{}", rounded.with_scale(whole_digits))
    }
}

impl Number {
    pub fn decimal(&self) -> BigDecimal {
        self.exact.parse().unwrap_or_default()
    }

    /// What expressions see. A whole number stays whole, so that it prints and indexes as one.
    pub fn to_value(&self) -> Value {
        match self.exact.parse::<i128>() {
            Ok(whole) => i64::try_from(whole).map_or(whole.into(), Value::from),
            Err(_) if self.value.fract() == 0.0 && self.value.abs() < LARGEST_WHOLE_FLOAT => {
                (self.value as i64).into()
            }
            Err(_) => self.value.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::numbers::{Notation, in_line};

    fn number(text: &str) -> Number {
        in_line(0, text, Notation::Usual).remove(0)
    }

    #[test]
    fn compares_exactly() {
        let large = "30414093201713378043612608166064768844377641568960512";
        let examples: [(Value, Option<f64>, &str, &str); 9] = [
            (
                23416728348467685_i64.into(),
                None,
                "23416728348467685",
                "23416728348467684",
            ),
            (large.into(), None, large, "3.0414e52"),
            ((10.0 - 6.95).into(), None, "3.05", "3.0501"),
            (3.into(), None, "2.9999999999999996", "2.9999"),
            ((0.1 + 0.2 - 0.3).into(), None, "0", "0.001"),
            (3.313e-19.into(), None, "3.313e-19", "3.313e-16"),
            (2.5e-11.into(), Some(1e-12), "2.45e-11", "1e-10"),
            (0.335.into(), Some(0.005), "0.33", "0.3299"),
            ((-5).into(), Some(0.0), "-5.00", "5"),
        ];
        for (value, tolerance, right, wrong) in examples {
            let expected = Expected::new(&value, tolerance).unwrap();
            assert!(expected.accepts(&number(right)), "{right}");
            assert!(!expected.accepts(&number(wrong)), "{wrong}");
        }
    }

    #[test]
    fn rounding_is_open_only_without_a_tolerance() {
        let third = |tolerance| Expected::new(&(2.0 / 3.0).into(), tolerance).unwrap();
        for (shown, is_open) in [
            ("0.67", true),
            ("0.66", true),
            ("1", false),
            ("0.65", false),
        ] {
            assert_eq!(
                third(None).may_be_rounded_to(&number(shown)),
                is_open,
                "{shown}"
            );
        }
        assert!(!third(Some(0.001)).may_be_rounded_to(&number("0.67")));
        assert_eq!(third(Some(0.01)).to_string(), "0.667");
        assert_eq!(
            Expected::new(&2000.into(), None).unwrap().to_string(),
            "2000"
        );
    }
}
