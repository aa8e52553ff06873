//! `lateness.yaml`: the due time and the penalty. vklab only reads it.

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use vklab_files::FileError;
use vklab_files::yaml::Document;
use vklab_grading::Adjustment;
use vklab_grading::verdict::rounded;
use vklab_report::plural;

use super::amount::Amount;
use super::folder::Folder;
use super::grade::Grade;
use super::hand_in::HandIn;
use super::paths::LATENESS;
use super::times::{self, shown};

const TEXT_KEYS: [&str; 6] = ["due", "time_zone", "penalty", "per", "cap", "without_time"];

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

/// This holds for work of which the download gives neither a time nor a flag.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum WithoutTime {
    #[default]
    Review,
    OnTime,
}

pub(super) struct Policy {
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
pub(super) struct Times {
    /// An extension with no time waives the penalty.
    pub extension: Option<(Option<ZonedDateTime>, String)>,
    pub handed_in: Option<(ZonedDateTime, String)>,
}

impl Policy {
    pub fn read(folder: &Folder, max_score: f64) -> Result<Option<Self>, FileError> {
        let Some(path) = folder.staff_file(LATENESS)? else { return Ok(None) };
        let document = Document::load_with_text(&path, &TEXT_KEYS)?;
        if document.tree().is_null() {
            return Ok(None);
        }
        let keys: Keys = document.parse()?;
        let error = |key: &str, why: String| document.error(&[key], &why);
        let deduction = |key: &str, text: &str| match text.trim_start().starts_with(['-', '+']) {
            true => Err(error(key, "this is taken off the score; write it with no sign".into())),
            false => Amount::parse(text, max_score).map_err(|why| error(key, why)),
        };
        let zone = times::zone(&keys.time_zone).map_err(|why| error("time_zone", why))?;
        Ok(Some(Self {
            due: times::moment(&keys.due, &zone).map_err(|why| error("due", why))?,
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
    pub fn judge(&self, set: &Times, grade: &mut Grade) -> Option<Adjustment> {
        let notes = &mut grade.verdict.notes;
        if let Some((time, reason)) = &set.handed_in {
            notes.push(format!("counted as handed in at {}: {reason}", shown(time)));
        }
        let due = match &set.extension {
            None => &self.due,
            Some((Some(due), reason)) => {
                notes.push(format!("an extension to {}: {reason}", shown(due)));
                due
            }
            Some((None, reason)) => {
                notes.push(format!("no penalty for lateness: {reason}"));
                grade.late = false;
                return None;
            }
        };
        let verdict = &mut grade.verdict;
        let (periods, reason) = match self.lateness(due, set, &grade.hand_in) {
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

    /// Gives how often the penalty is taken and why, or else why that is not known.
    fn lateness(
        &self,
        due: &ZonedDateTime,
        set: &Times,
        hand_in: &HandIn,
    ) -> Result<(i64, String), String> {
        let [earlier, later] = match (&set.handed_in, &hand_in.time) {
            (Some((time, _)), _) => [time.clone(), time.clone()],
            (None, Some(time)) => times::readings(time, &self.zone)?,
            (None, None) => return self.by_flag(hand_in.is_flagged_late, set),
        };
        let periods = self.periods(due, &earlier);
        if periods != self.periods(due, &later) {
            let [earlier, later] = [&earlier, &later].map(shown);
            return Err(format!("the download's time can mean {earlier} or {later}"));
        }
        let late_by = |unit| format!("{} late", plural(periods as usize, unit));
        let late = match self.per {
            Per::Day => late_by("day"),
            Per::Hour => late_by("hour"),
            Per::Submission => "late".into(),
        };
        Ok((periods, format!("{late}: handed in {}, due {}", shown(&earlier), shown(due))))
    }

    fn by_flag(&self, is_late: Option<bool>, set: &Times) -> Result<(i64, String), String> {
        match is_late {
            Some(true) if self.per == Per::Submission && set.extension.is_none() => {
                Ok((1, "late, as the course system flags it".into()))
            }
            Some(true) => Err("the download flags this as late, and has no time".into()),
            None if self.without_time == WithoutTime::Review => Err(format!(
                "the download has no time, and {LATENESS} has no `without_time: on-time`"
            )),
            _ => Ok((0, String::new())),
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
