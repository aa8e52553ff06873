//! `lateness.yaml`: the due time and the penalty. vklab only reads it.

use std::fmt::Display;

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use vklab_files::FileError;
use vklab_files::yaml::{AsWritten, Document};
use vklab_grading::Adjustment;
use vklab_grading::verdict::rounded;
use vklab_report::plural;

use super::amount::Amount;
use super::folder::GradesFolder;
use super::grade::Grade;
use super::hand_in::HandIn;
use super::paths::LATENESS;
use super::times::{self, TimeError, shown};

const TEXT_KEYS: [&str; 6] = ["due", "time_zone", "penalty", "per", "cap", "without_time"];

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    due: String,
    time_zone: String,
    penalty: String,
    per: Per,
    cap: Option<String>,
    #[serde(default)]
    grace_minutes: u32,
    #[serde(default)]
    without_time: WithoutTime,
}

/// The penalty is taken for each of these that has started.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Per {
    Day,
    Hour,
    Submission,
}

/// What happens to work for which the download gives neither a time nor a flag.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum WithoutTime {
    #[default]
    Review,
    OnTime,
}

/// A class's due time, and the penalty for work that comes after it.
pub(super) struct LatenessPolicy {
    pub zone: TimeZone,
    pub due: ZonedDateTime,
    penalty: Amount,
    per: Per,
    cap: Option<Amount>,
    grace_minutes: u32,
    without_time: WithoutTime,
}

/// The times that staff have set for one student, each with its reason.
#[derive(Clone, Default)]
pub(super) struct TimeRulings {
    pub extension: Option<Extension>,
    pub handed_in: Option<StatedTime>,
}

/// A later due time for one student.
#[derive(Clone)]
pub(super) struct Extension {
    /// With no due time, the penalty is waived.
    pub due: Option<ZonedDateTime>,
    pub reason: String,
}

/// The time at which staff say that work was handed in. It replaces the download's.
#[derive(Clone)]
pub(super) struct StatedTime {
    pub time: ZonedDateTime,
    pub reason: String,
}

/// How late one piece of work is.
#[derive(Default)]
struct Lateness {
    /// The penalty is taken so many times. It is 0 for work that is on time.
    periods: i64,
    reason: String,
}

/// Why nothing tells how late a piece of work is.
#[derive(Debug, thiserror::Error)]
enum Doubt {
    #[error(transparent)]
    UnreadableTime(#[from] TimeError),
    #[error("the download's time can mean {} or {}", shown(earlier), shown(later))]
    AmbiguousTime { earlier: ZonedDateTime, later: ZonedDateTime },
    #[error("the download flags this as late, and has no time")]
    OnlyFlagged,
    #[error("the download has no time, and {LATENESS} has no `without_time: on-time`")]
    NoTime,
}

impl LatenessPolicy {
    pub fn read(folder: &GradesFolder, max_score: f64) -> Result<Option<Self>, FileError> {
        let Some(path) = folder.staff_file(LATENESS)? else { return Ok(None) };
        let document = Document::load_as(&path, AsWritten { values: &TEXT_KEYS, keys_under: &[] })?;
        if document.tree().is_null() {
            return Ok(None);
        }
        let keys: Keys = document.parse()?;
        let error = |key: &str, why: &dyn Display| document.error(&[key], &why.to_string());
        let deduction = |key: &str, text: &str| {
            if text.trim_start().starts_with(['-', '+']) {
                return Err(error(key, &"this is taken off the score; write it with no sign"));
            }
            Amount::parse(text, max_score).map_err(|why| error(key, &why))
        };
        let zone = times::zone(&keys.time_zone).map_err(|why| error("time_zone", &why))?;
        Ok(Some(Self {
            due: times::moment(&keys.due, &zone).map_err(|why| error("due", &why))?,
            zone,
            penalty: deduction("penalty", &keys.penalty)?,
            per: keys.per,
            cap: keys.cap.map(|text| deduction("cap", &text)).transpose()?,
            grace_minutes: keys.grace_minutes,
            without_time: keys.without_time,
        }))
    }

    /// Gives the penalty, if there is one. The grade gets a note for each time that staff have set,
    /// and an open question if nothing tells how late the work is.
    pub fn judge(&self, stated: &TimeRulings, grade: &mut Grade) -> Option<Adjustment> {
        let notes = &mut grade.verdict.notes;
        if let Some(StatedTime { time, reason }) = &stated.handed_in {
            notes.push(format!("counted as handed in at {}: {reason}", shown(time)));
        }
        let due = match &stated.extension {
            None => &self.due,
            Some(Extension { due: Some(due), reason }) => {
                notes.push(format!("an extension to {}: {reason}", shown(due)));
                due
            }
            Some(Extension { due: None, reason }) => {
                notes.push(format!("no penalty for lateness: {reason}"));
                grade.late = false;
                return None;
            }
        };
        let verdict = &mut grade.verdict;
        let Lateness { periods, reason } = match self.lateness(due, stated, &grade.hand_in) {
            Ok(lateness) => lateness,
            // Lateness cannot lower a score of 0.
            Err(_) if verdict.final_score() == Some(0.0) => return None,
            Err(doubt) => {
                verdict.open_questions.push(format!(
                    "{doubt}; state the time with `handed_in:` in overrides.yaml, or waive the \
                     penalty there with `due: none`"
                ));
                return None;
            }
        };
        grade.late = periods > 0;
        let points = |amount: Amount| amount.points(verdict.score, verdict.max_score);
        let penalty = periods as f64 * points(self.penalty);
        let capped = self.cap.map_or(penalty, |cap| penalty.min(points(cap)));
        grade.late.then(|| Adjustment { points: rounded(-capped), reason })
    }

    fn lateness(
        &self,
        due: &ZonedDateTime,
        stated: &TimeRulings,
        hand_in: &HandIn,
    ) -> Result<Lateness, Doubt> {
        let [earlier, later] = match (&stated.handed_in, &hand_in.time) {
            (Some(StatedTime { time, .. }), _) => [time.clone(), time.clone()],
            (None, Some(time)) => times::readings(time, &self.zone)?,
            (None, None) => return self.by_flag(hand_in.is_flagged_late, stated),
        };
        let periods = self.periods(due, &earlier);
        if periods != self.periods(due, &later) {
            return Err(Doubt::AmbiguousTime { earlier, later });
        }
        let late_by = |unit| format!("{} late", plural(periods as usize, unit));
        let late = match self.per {
            Per::Day => late_by("day"),
            Per::Hour => late_by("hour"),
            Per::Submission => "late".into(),
        };
        let reason = format!("{late}: handed in {}, due {}", shown(&earlier), shown(due));
        Ok(Lateness { periods, reason })
    }

    fn by_flag(&self, is_late: Option<bool>, stated: &TimeRulings) -> Result<Lateness, Doubt> {
        match is_late {
            Some(true) if self.per == Per::Submission && stated.extension.is_none() => {
                Ok(Lateness { periods: 1, reason: "late, as the course system flags it".into() })
            }
            Some(true) => Err(Doubt::OnlyFlagged),
            None if self.without_time == WithoutTime::Review => Err(Doubt::NoTime),
            _ => Ok(Lateness::default()),
        }
    }

    fn periods(&self, due: &ZonedDateTime, handed_in: &ZonedDateTime) -> i64 {
        let minutes = handed_in.duration_since(due).as_mins();
        match self.per {
            _ if minutes <= self.grace_minutes.into() => 0,
            Per::Day => times::started_days(due, handed_in),
            Per::Hour => (minutes + 59) / 60,
            Per::Submission => 1,
        }
    }
}
