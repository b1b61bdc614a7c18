//! Points in whole thousandths, so that sums never drift.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const SCALE: i64 = 1000;
const QUARTER: i64 = SCALE / 4;
const LARGEST: f64 = 1e6;

/// A number of points, never negative.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i64);

impl Points {
    pub const ZERO: Self = Self(0);

    /// `None` unless `value` is from 0 to a million.
    pub fn new(value: f64) -> Option<Self> {
        (0.0..=LARGEST)
            .contains(&value)
            .then(|| Self((value * SCALE as f64).round() as i64))
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / SCALE as f64
    }

    /// The share for `passed` of `total` cases, rounded down to a quarter point.
    pub fn share(self, passed: usize, total: usize) -> Self {
        if passed >= total {
            return self;
        }
        Self(self.0 * passed as i64 / total as i64 / QUARTER * QUARTER)
    }

    pub fn percent(self, percent: f64) -> Self {
        Self((self.0 as f64 * percent / 100.0).round() as i64)
    }
}

impl Add for Points {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// Stops at zero, as a score does.
impl Sub for Points {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self((self.0 - other.0).max(0))
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_f64().fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % SCALE == 0 {
            serializer.serialize_i64(self.0 / SCALE)
        } else {
            serializer.serialize_f64(self.as_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(f64::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("points must be a number from 0 to 1000000"))
    }
}

has_schema!(Points, "Points", {"type": "number", "minimum": 0, "maximum": LARGEST});
