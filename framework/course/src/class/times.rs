//! Dates and times, read with no guess at their order or their zone.

use jiff::fmt::temporal::Pieces;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use jiff::{ToSpan, ZonedDateTime};

/// Why a text gives no time zone, or no single moment.
#[derive(Debug, thiserror::Error)]
pub(super) enum TimeError {
    #[error("unknown time zone `{name}`; expected UTC or a name such as America/New_York")]
    UnknownZone { name: String },
    #[error(
        "expected a year, month, day and time on the 24-hour clock, as in 2026-10-01 23:59 or \
         2026-10-01 23:59-04:00, found `{text}`"
    )]
    Unreadable { text: String },
    #[error(
        "the clocks change at `{text}`; add its offset, {} or {}",
        earlier.strftime("%:z"),
        later.strftime("%:z")
    )]
    Ambiguous { text: String, earlier: ZonedDateTime, later: ZonedDateTime },
}

/// The zones are built in, so that a penalty does not depend on what is installed. An abbreviation
/// is refused, because `EST` is also the name of a zone that has no summer time.
pub(super) fn zone(name: &str) -> Result<TimeZone, TimeError> {
    let is_whole_name = name.contains('/') || name.eq_ignore_ascii_case("UTC");
    let zone = TimeZoneDatabase::bundled().get(name).ok().filter(|_| is_whole_name);
    zone.ok_or_else(|| TimeError::UnknownZone { name: name.into() })
}

/// Gives the earliest and the latest moment that a time can mean, without its seconds. They differ
/// only for a time with no offset in the hour that the clocks of `zone` skip or repeat.
pub(super) fn readings(text: &str, zone: &TimeZone) -> Result<[ZonedDateTime; 2], TimeError> {
    let unreadable = || TimeError::Unreadable { text: text.into() };
    let pieces = Pieces::parse(text.trim()).map_err(|_| unreadable())?;
    let time = pieces.time().filter(|_| pieces.time_zone_annotation().is_none());
    let time = time.ok_or_else(unreadable)?;
    let civil = pieces.date().at(time.hour(), time.minute(), 0, 0);
    let clock = pieces.to_numeric_offset().map_or(zone.clone(), TimeZone::fixed);
    let moments = clock.to_ambiguous_timestamp(civil);
    match [moments.earlier(), moments.later()] {
        [Ok(earlier), Ok(later)] => {
            Ok([earlier, later].map(|it| it.to_zoned_datetime(zone.clone())))
        }
        _ => Err(unreadable()),
    }
}

/// Reads a time that staff wrote, which must mean one moment.
pub(super) fn moment(text: &str, zone: &TimeZone) -> Result<ZonedDateTime, TimeError> {
    let [earlier, later] = readings(text, zone)?;
    if earlier == later {
        return Ok(earlier);
    }
    Err(TimeError::Ambiguous { text: text.into(), earlier, later })
}

pub(super) fn shown(moment: &ZonedDateTime) -> String {
    moment.strftime("%Y-%m-%d %H:%M %Z").to_string()
}

/// Counts the days that have started since `due`. A day ends at the due time's hour on the clock,
/// also when the clocks change.
pub(super) fn started_days(due: &ZonedDateTime, handed_in: &ZonedDateTime) -> i64 {
    let fewest = (handed_in.duration_since(due).as_hours() / 24 - 1).max(0);
    let is_enough =
        |days: &i64| due.checked_add(days.days()).ok().is_none_or(|end| end >= *handed_in);
    (fewest..).find(is_enough).expect("enough days pass any time, or else overflow")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_mean_two_moments_is_refused() {
        let new_york = zone("America/New_York").unwrap();
        let read = |text| moment(text, &new_york).map(|moment| shown(&moment));
        assert_eq!(read("2026-10-02T03:59:30Z").unwrap(), "2026-10-01 23:59 EDT");
        assert_eq!(read("2026-11-01 01:30-05:00").unwrap(), "2026-11-01 01:30 EST");
        assert!(read("2026-11-01 01:30").unwrap_err().to_string().contains("-04:00 or -05:00"));
        for text in [
            "01/10/2026 23:59",
            "2026-10-01",
            "2026-02-30 12:00",
            "2026-10-01 11:59 PM",
            "2026-03-08 02:30",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
        assert!(zone("EST").is_err() && zone("America/Boston").is_err());
    }

    #[test]
    fn a_day_follows_the_clock_when_summer_time_ends() {
        let new_york = zone("America/New_York").unwrap();
        let at = |text| moment(text, &new_york).unwrap();
        let handed_in =
            ["2026-10-31 23:59:59", "2026-11-01 00:00", "2026-11-01 23:59", "2026-11-02 00:00"];
        let days = handed_in.map(|text| started_days(&at("2026-10-31 23:59"), &at(text)));
        assert_eq!(days, [0, 1, 1, 2]);
    }
}
