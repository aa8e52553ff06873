//! `overrides.yaml`: a TA's points, adjustments and times, each with its reason. vklab only reads it.

use std::fmt::Display;

use serde::Deserialize;
use vklab_files::yaml::{AsWritten, Document};
use vklab_files::{FileError, unknown};
use vklab_lab::Grading;

use super::amount::Amount;
use super::folder::GradesFolder;
use super::grade::Subject;
use super::hand_in::NO_WORK;
use super::lateness::{Extension, LatenessPolicy, StatedTime};
use super::lookup::LookupError;
use super::member::Member;
use super::members::Members;
use super::paths::{LATENESS, OVERRIDES};
use super::rulings::{Outdated, Points, StatedAdjustment};
use super::{attachments, pairing, times};

const TEXT_KEYS: [&str; 9] =
    ["student", "id", "criterion", "points", "adjust", "due", "handed_in", "work", "reason"];

/// One entry of the file, as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    student: String,
    /// With this, the entry adds its student to the class.
    #[serde(default)]
    no_submission: bool,
    /// The gradebook finds such a student by this.
    id: Option<String>,
    /// With none, the points are the whole score.
    criterion: Option<String>,
    points: Option<String>,
    adjust: Option<String>,
    due: Option<String>,
    handed_in: Option<String>,
    /// This confirms the points or the time for that work.
    work: Option<String>,
    reason: String,
}

/// What is wrong with an entry, and under which of its keys.
struct Mistake {
    key: &'static str,
    why: String,
}

fn mistake(key: &'static str, why: impl Display) -> Mistake {
    Mistake { key, why: why.to_string() }
}

/// Gives each member the rulings of the file, and adds the students who have no submission.
pub(super) fn read(
    folder: &GradesFolder,
    grading: &Grading,
    policy: Option<&LatenessPolicy>,
    members: &mut Members,
) -> Result<(), FileError> {
    let Some(path) = folder.staff_file(OVERRIDES)? else { return Ok(()) };
    let document = Document::load_as(&path, AsWritten { values: &TEXT_KEYS, keys_under: &[] })?;
    let entries = document.parse::<Option<Vec<Entry>>>()?.unwrap_or_default();
    // An entry may name a student whom a later one adds.
    let mut entries = Vec::from_iter(entries.iter().enumerate());
    entries.sort_by_key(|(_, entry)| !entry.no_submission);
    for (index, entry) in entries {
        let mut read = || {
            entry.check_keys()?;
            let Some(at) = entry.student(members)? else { return Ok(()) };
            entry.rule(grading, policy, &mut members.present[at])
        };
        read().map_err(|Mistake { key, why }| document.error(&[&index.to_string(), key], &why))?;
    }
    Ok(())
}

impl Entry {
    fn check_keys(&self) -> Result<(), Mistake> {
        let rulings = [&self.points, &self.adjust, &self.due, &self.handed_in];
        let has_points = self.points.is_some();
        let require = |holds: bool, key, why| if holds { Ok(()) } else { Err(mistake(key, why)) };
        require(
            rulings.into_iter().flatten().count() == 1,
            "student",
            "an entry needs exactly one of `points`, `adjust`, `due` and `handed_in`",
        )?;
        require(!self.reason.trim().is_empty(), "reason", "say why; the student reads this")?;
        if let Some(name) = &self.criterion {
            require(has_points, "criterion", "this goes only with `points`")?;
            let why = "name one, or leave the key out to set the whole score";
            require(!name.trim().is_empty(), "criterion", why)?;
        }
        if self.work.is_some() {
            let why = "this goes only with `points` or `handed_in`; the others hold for any work";
            require(has_points || self.handed_in.is_some(), "work", why)?;
        }
        if self.no_submission {
            let why = "this goes only with the `points` of a whole score";
            require(has_points && self.criterion.is_none(), "no_submission", why)?;
        }
        if self.id.is_some() {
            let why = "this goes only with `no_submission: true`; `student` takes an id too";
            require(self.no_submission, "id", why)?;
        }
        Ok(())
    }

    fn id(&self) -> &str {
        self.id.as_deref().map_or("", str::trim)
    }

    /// Finds the student of a `no_submission` entry among those who have handed in since. A download
    /// can have another kind of id than the gradebook, so the name alone is enough.
    fn find_handed_in_since(&self, members: &Members) -> Result<Option<usize>, LookupError> {
        let name = self.student.trim();
        let by_name = || {
            let has_name = |member: &Member| {
                !member.hand_in.is_none() && vklab_roster::is_same_name(name, &member.name)
            };
            members.present.iter().position(has_name).map(Some)
        };
        let wanted = if self.id().is_empty() { name } else { self.id() };
        match members.find(wanted) {
            Err(unknown @ LookupError::Unknown { .. }) => by_name().ok_or(unknown),
            // An entry that is newer than a removal brings the student back.
            Ok(None) if !members.had_score_when_removed(wanted) => {
                Err(LookupError::Removed { wanted: name.into() })
            }
            found => found,
        }
    }

    /// Finds or adds the entry's student. It gives `None` for a student who was removed.
    fn student(&self, members: &mut Members) -> Result<Option<usize>, Mistake> {
        let name = self.student.trim();
        let id = self.id();
        let found = if self.no_submission {
            self.find_handed_in_since(members)
        } else {
            members.find(name)
        };
        match found {
            Ok(found) => Ok(found),
            Err(ambiguous @ LookupError::Ambiguous { .. }) => Err(mistake("student", ambiguous)),
            Err(_) if self.no_submission && name.contains(char::is_alphanumeric) => {
                let key = attachments::plain(&format!("{} {id}", name.to_lowercase()));
                let key = pairing::free_key(&key, members.present.iter().chain(&members.removed));
                members.present.push(Member::without_work(name.into(), id.into(), key));
                Ok(Some(members.present.len() - 1))
            }
            Err(why) => Err(mistake(
                "student",
                format!("{why} (for a student who is in no download, add `no_submission: true`)"),
            )),
        }
    }

    /// Adds the entry to its student's rulings.
    fn rule(
        &self,
        grading: &Grading,
        policy: Option<&LatenessPolicy>,
        member: &mut Member,
    ) -> Result<(), Mistake> {
        let reason = self.reason.clone();
        let moment = |key: &'static str, text: &str| {
            let no_policy =
                || mistake(key, format!("this needs a due time and a zone, in {LATENESS}"));
            times::moment(text, &policy.ok_or_else(no_policy)?.zone)
                .map_err(|why| mistake(key, why))
        };
        if let Some(text) = &self.points {
            let points = self.points(text, grading)?;
            let subject = self.criterion.clone().map_or(Subject::Score, Subject::Criterion);
            if self.bind(subject, &points.to_string(), member)? {
                member.rulings.points.push(Points {
                    criterion: self.criterion.clone(),
                    points,
                    reason,
                });
            }
        } else if let Some(text) = &self.adjust {
            if !text.trim_start().starts_with(['+', '-']) {
                return Err(mistake("adjust", "begin with + to add, or with - to take off"));
            }
            let max_score = grading.rubric.iter().map(|criterion| criterion.points).sum();
            let amount = Amount::parse(text, max_score).map_err(|why| mistake("adjust", why))?;
            let adjustment = StatedAdjustment { amount, reason };
            if member.rulings.adjustments.contains(&adjustment) {
                return Err(mistake("student", "an earlier entry is the same as this one"));
            }
            member.rulings.adjustments.push(adjustment);
        } else if let Some(text) = &self.due {
            let due = (!text.eq_ignore_ascii_case("none")).then(|| moment("due", text));
            let due = due.transpose()?;
            if let Some((own, policy)) = due.as_ref().zip(policy)
                && *own < policy.due
            {
                let class = times::shown(&policy.due);
                return Err(mistake(
                    "due",
                    format!("this is no extension: the class is due at {class}"),
                ));
            }
            if member.rulings.times.extension.replace(Extension { due, reason }).is_some() {
                return Err(mistake("student", "an earlier entry sets this due time too"));
            }
        } else if let Some(text) = &self.handed_in {
            let time = moment("handed_in", text)?;
            if self.bind(Subject::HandIn, text, member)? {
                member.rulings.times.handed_in = Some(StatedTime { time, reason });
            }
        }
        Ok(())
    }

    fn points(&self, text: &str, grading: &Grading) -> Result<f64, Mistake> {
        let names = grading.rubric.iter().map(|criterion| &criterion.name);
        let most = match &self.criterion {
            None => grading.rubric.iter().map(|criterion| criterion.points).sum(),
            Some(name) => match grading.rubric.iter().find(|criterion| criterion.name == *name) {
                Some(criterion) => criterion.points,
                None => return Err(mistake("criterion", unknown("criterion", name, names))),
            },
        };
        if text.trim_start().starts_with(['+', '-']) {
            let why = format!(
                "expected 0 to {most}; these replace the points, and are not added, as `adjust` is"
            );
            return Err(mistake("points", why));
        }
        let points = text.trim().parse().ok().filter(|points| (0.0..=most).contains(points));
        points.ok_or_else(|| mistake("points", format!("expected 0 to {most}, found `{text}`")))
    }

    /// Records the entry, and says whether it is for the work that is graded now.
    fn bind(&self, subject: Subject, value: &str, member: &mut Member) -> Result<bool, Mistake> {
        let what = match &subject {
            Subject::Score => format!("the whole score of {value}"),
            Subject::Criterion(name) | Subject::Mark(name) => format!("the {value} for `{name}`"),
            Subject::HandIn => format!("the hand-in time {value}"),
        };
        if member.rulings.given.iter().any(|given| given.subject == subject) {
            return Err(mistake("student", "an earlier entry sets this too"));
        }
        let stated = self.work.as_deref().or(self.no_submission.then_some(NO_WORK));
        let is_current = member.bind(subject.clone(), value, &self.reason, stated);
        if !is_current {
            let mut question = format!(
                "{what} in {OVERRIDES} was given for earlier work; to confirm it for this work, put \
                 `work: {}` in its entry; to drop it, delete the entry",
                member.work()
            );
            let is_sure =
                self.id() == member.id && vklab_roster::is_same_name(&self.student, &member.name);
            if self.no_submission && !is_sure {
                question += &format!(
                    "; if its `{}` is someone else, give that entry a name and an id of its own",
                    self.student.trim()
                );
            }
            member.rulings.outdated.push(Outdated { subject, question });
        }
        Ok(is_current)
    }
}
