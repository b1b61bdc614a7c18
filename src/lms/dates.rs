//! Times as instructors type them and as LMSs and spreadsheets write them.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use jiff::civil::{Date, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use regex::Regex;

const ADVICE: &str = "write it as 2026-03-01T17:00";
const WORDY_DATES: [&str; 4] = ["%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y"];
const CLOCKS: [&str; 5] = ["%I:%M:%S%p", "%I:%M%p", "%I%p", "%H:%M:%S", "%H:%M"];

static DATE_AND_CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let weekday = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[,.]?\s+)?";
    let clock = r"\d{1,2}(?::\d\d){0,2}\s*[ap]\.?m\.?|\d{1,2}(?::\d\d){1,2}";
    let zone = r"(?:\s*(utc|gmt|z|[+-]\d\d:?\d\d))?";
    let pattern = format!(r"(?i)^{weekday}(.+?),?(?:\s+at)?\s+({clock}){zone}$");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// The zone with this IANA name, or the machine's.
pub fn zone_named(name: Option<&str>) -> Result<TimeZone> {
    match name {
        Some(name) => TimeZone::get(name).ok().with_context(|| {
            format!("`{name}` is no time zone known here; write it as America/Chicago")
        }),
        None => Ok(TimeZone::system()),
    }
}

/// The zone that a time names, as `2026-03-01T17:00[America/Chicago]` does.
pub fn zone_in(text: &str) -> Option<TimeZone> {
    Pieces::parse(text.trim()).ok()?.to_time_zone().ok()?
}

/// The offset that a time is written with, as `2026-03-01T17:00-06:00` is.
pub fn offset_in(text: &str) -> Option<Offset> {
    Pieces::parse(text.trim()).ok()?.to_numeric_offset()
}

/// An instant. A time that names no zone or offset is in `zone`.
pub fn parse_time(text: &str, zone: &TimeZone) -> Result<Timestamp> {
    let text = text.trim();
    if let Ok(pieces) = Pieces::parse(text) {
        let Some(clock) = pieces.time() else {
            bail!("`{text}` has no time of day; {ADVICE}");
        };
        let instant = if pieces.time_zone_annotation().is_some() {
            text.parse().map(|time: ZonedDateTime| time.timestamp())
        } else if pieces.offset().is_some() {
            text.parse()
        } else {
            zone.to_timestamp(pieces.date().to_datetime(clock))
        };
        return instant.with_context(|| format!("cannot read the time `{text}`"));
    }
    let unreadable = || format!("`{text}` is not a date with a time of day; {ADVICE}");
    let parts = DATE_AND_CLOCK.captures(text).with_context(unreadable)?;
    let clock = parse_clock(&parts[2]).with_context(unreadable)?;
    let date = match possible_dates(&parts[1])[..] {
        [] => bail!(unreadable()),
        [date] => date,
        [one, other, ..] => bail!("`{text}` could be on {one} or on {other}; {ADVICE}"),
    };
    let time = date.to_datetime(clock);
    let instant = match parts.get(3).map(|offset| offset.as_str()) {
        Some(offset) if offset.starts_with(['+', '-']) => format!("{time}{offset}").parse(),
        Some(_) => TimeZone::UTC.to_timestamp(time),
        None => zone.to_timestamp(time),
    };
    instant.with_context(unreadable)
}

fn parse_clock(text: &str) -> Option<Time> {
    let text = text.replace(|c: char| c.is_whitespace() || c == '.', "");
    CLOCKS
        .iter()
        .find_map(|format| Time::strptime(format, &text).ok())
}

/// Each date that `text` could mean: two for `3/4/2026`.
fn possible_dates(text: &str) -> Vec<Date> {
    let fields = text.split(|c: char| !c.is_alphanumeric());
    let mut fields = Vec::from_iter(fields.filter(|field| !field.is_empty()));
    for month in fields
        .iter_mut()
        .filter(|it| it.eq_ignore_ascii_case("sept"))
    {
        *month = "Sep";
    }
    let [first, second, last] = fields[..] else {
        return Vec::new();
    };
    let year = match last.len() {
        2 => format!("20{last}"),
        _ => last.to_owned(),
    };
    let spaced = format!("{first} {second} {year}");
    let (spaced, formats) = if first.len() == 4 && first.parse::<u16>().is_ok() {
        (fields.join(" "), &["%Y %m %d"][..])
    } else if text.contains(char::is_alphabetic) {
        (spaced, &WORDY_DATES[..])
    } else if text.contains('.') {
        (spaced, &["%d %m %Y"][..])
    } else {
        (spaced, &["%m %d %Y", "%d %m %Y"][..])
    };
    let dates = formats.iter().flat_map(|it| Date::strptime(it, &spaced));
    dates.filter(|date| date.year() >= 1970).dedup().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<String> {
        let zone = TimeZone::fixed(jiff::tz::offset(-6));
        Ok(parse_time(text, &zone)?.to_string())
    }

    #[test]
    fn every_usual_spelling_gives_one_instant() {
        for text in [
            "2026-02-20T17:00",
            "2026-02-20 17:00:00",
            "2026-02-20T23:00Z",
            "2026-02-21T00:00+01:00",
            "2026-02-20T18:00[America/New_York]",
            "2026-02-20 23:00:00 UTC",
            "2026-02-20 18:00:00 -0500",
            "2026-2-20 5:00 p.m.",
            "2026/02/20 17:00",
            "Friday, February 20, 2026, 5:00\u{202f}PM",
            "Friday, 20 February 2026, 17:00",
            "Feb 20, 2026 at 5pm",
            "20-Feb-26 17:00",
            "2/20/26 5:00 PM",
            "20/02/2026 17:00",
            "20.02.2026 17:00",
        ] {
            assert_eq!(parse(text).unwrap(), "2026-02-20T23:00:00Z", "{text}");
        }
    }

    #[test]
    fn an_unclear_time_is_refused_with_its_cause() {
        for (text, cause) in [
            ("3/4/2026 17:00", "could be on 2026-03-04 or on 2026-04-03"),
            ("2026-03-01", "no time of day"),
            ("2026-02-30 17:00", "not a date"),
            ("2026-03-01 17:00 CST", "not a date"),
            ("soon", "not a date"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
