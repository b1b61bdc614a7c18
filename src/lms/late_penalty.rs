//! The late penalty: what a late submission costs.

use jiff::{SignedDuration, Timestamp};

use crate::points::Points;
use crate::report::Deduction;
use crate::spec::{Late, Period};

/// The id of the deduction.
pub const LATE: &str = "late";

/// Works out the penalty; `None` for a submission that is on time or within the grace period.
pub fn late_deduction(
    rule: &Late,
    max_score: Points,
    due: Timestamp,
    submitted: Timestamp,
) -> Option<Deduction> {
    // Whole seconds, as a student sees the time of a submission.
    let seconds = u64::try_from(submitted.as_second() - due.as_second()).ok()?;
    if seconds <= u64::from(rule.grace_minutes) * 60 {
        return None;
    }
    let (period, period_seconds) = match rule.per {
        Period::Hour => ("hour", 3600),
        Period::Day => ("day", 24 * 3600),
    };
    let percent = rule.percent * seconds.div_ceil(period_seconds) as f64;
    let points = max_score.percent(percent.min(rule.cap_percent));
    let cap = if percent > rule.cap_percent {
        format!(", up to {}%", rule.cap_percent)
    } else {
        String::new()
    };
    let message = format!(
        "Submitted {:#} late. Each {period} or part of one costs {}% of the full points{cap}.",
        SignedDuration::from_secs(seconds as i64),
        rule.percent,
    );
    (points > Points::ZERO).then(|| Deduction {
        manual: None,
        id: LATE.to_owned(),
        points,
        message,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(rule: &str, seconds_late: i64) -> f64 {
        let due = Timestamp::from_second(1_772_384_400).unwrap();
        let submitted = due + SignedDuration::from_secs(seconds_late);
        let rule = toml::from_str(rule).unwrap();
        late_deduction(&rule, Points::new(50.0).unwrap(), due, submitted)
            .map_or(0.0, |deduction| deduction.points.as_f64())
    }

    #[test]
    fn a_part_of_a_period_counts_as_a_whole_one() {
        let hourly = "percent = 1\nper = 'hour'";
        let costs = [-60, 0, 1, 3600, 3601].map(|seconds| cost(hourly, seconds));
        assert_eq!(costs, [0.0, 0.0, 0.5, 0.5, 1.0]);
        assert_eq!(cost(hourly, 1000 * 3600), 50.0);
    }

    #[test]
    fn grace_and_cap_bound_the_deduction() {
        let daily = "percent = 10\nper = 'day'\ngrace_minutes = 15\ncap_percent = 30";
        let costs = [900, 901, 86_400, 86_401, 900_000].map(|seconds| cost(daily, seconds));
        assert_eq!(costs, [0.0, 5.0, 5.0, 10.0, 15.0]);
    }

    #[test]
    fn a_percentage_out_of_range_is_refused() {
        for percent in ["-1", "101", "nan"] {
            let rule = format!("percent = {percent}\nper = 'day'");
            assert!(toml::from_str::<Late>(&rule).is_err(), "{percent}");
        }
    }
}
