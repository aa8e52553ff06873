//! The columns of the sheet of marks, and what their cells mean.

use vklab_files::FileError;
use vklab_lab::Criterion;
use vklab_report::cell;

use super::sheet::Sheet;
use crate::class::grade::Subject;
use crate::class::lookup::folded;
use crate::class::member::Member;
use crate::class::paths::{MARKS, OVERRIDES};
use crate::class::rulings::{Outdated, Points};

/// The indices of the columns that say whose a row is.
pub(super) struct StudentColumns {
    pub name: usize,
    pub id: usize,
    pub page: usize,
    pub work: usize,
}

/// The indices of the two columns of one `manual` criterion.
pub(super) struct CriterionColumns<'a> {
    criterion: &'a Criterion,
    pub points: usize,
    pub comment: usize,
}

impl StudentColumns {
    /// The header's row is found by the first of these.
    pub const HEADINGS: [&'static str; 4] = ["student", "id", "page", "work"];

    /// Finds the columns, or adds them.
    pub fn of(sheet: &mut Sheet) -> Result<Self, FileError> {
        let [name, id, page, work] =
            Self::HEADINGS.map(|heading| sheet.column(heading, |text| text == heading));
        Ok(Self { name: name?, id: id?, page: page?, work: work? })
    }
}

impl<'a> CriterionColumns<'a> {
    /// Finds a criterion's columns, or adds them.
    pub fn of(criterion: &'a Criterion, sheet: &mut Sheet) -> Result<Self, FileError> {
        let name = cell(&criterion.name);
        let lower = folded(&name);
        let is_points = |text: &str| {
            let is_bare = text == lower && !StudentColumns::HEADINGS.contains(&text);
            is_bare || text.strip_prefix(&lower).is_some_and(|rest| rest.starts_with(" (0 to "))
        };
        let heading = format!("{name} (0 to {})", criterion.points);
        let points = sheet.column(&heading, is_points)?;
        let old = sheet.text(0, points).rsplit_once(" (0 to ").map(|(_, most)| most);
        let old = old.and_then(|most| most.trim_end_matches(')').parse::<f64>().ok());
        let has_marks = sheet.body().any(|row| !sheet.text(row, points).is_empty());
        if let Some(old) = old.filter(|old| *old != criterion.points && has_marks) {
            let why = format!(
                "these marks are out of {old}, and the rubric now has {}; change the marks if they \
                 need it, and then the heading to `{heading}`",
                criterion.points
            );
            return Err(sheet.error(0, why));
        }
        sheet.rename(points, heading);
        let heading = format!("{name}: comment");
        let comment = sheet.column(&heading, |text| text == folded(&heading))?;
        Ok(Self { criterion, points, comment })
    }

    /// Only an emptied cell takes a mark back. A row or a column that is gone gets its marks again.
    pub fn restore(&self, sheet: &mut Sheet, row: usize, member: &Member) {
        let subject = Subject::Mark(self.criterion.name.clone());
        let Some(given) = member.given.iter().find(|given| given.subject == subject) else {
            return;
        };
        for (column, text) in
            [(self.points, sheet.spelled(&given.value)), (self.comment, given.reason.clone())]
        {
            if sheet.is_added(row, column) {
                sheet.set(row, column, text);
            }
        }
    }

    /// Adds a row's mark to its student's rulings. `work` is the row's `work` cell.
    pub fn read(
        &self,
        sheet: &Sheet,
        row: usize,
        work: &str,
        member: &mut Member,
    ) -> Result<(), FileError> {
        let Criterion { name, points: most, .. } = self.criterion;
        let text = sheet.text(row, self.points);
        if text.is_empty() {
            return Ok(());
        }
        let error = |why: String| sheet.error(row, format!("`{name}` of {}: {why}", member.name));
        let points = text.replace(',', ".").parse().ok().filter(|it| (0.0..=*most).contains(it));
        let points: f64 =
            points.ok_or_else(|| error(format!("expected 0 to {most}, found `{text}`")))?;
        let comment = sheet.text(row, self.comment);
        if sheet.could_be_one_number(text, comment) {
            return Err(error(format!("`{text},{comment}` is two cells; write {text}.{comment}")));
        }
        let value = points.to_string();
        let overridden = Subject::Criterion(name.clone());
        let other = member.rulings.given.iter().find(|given| given.subject == overridden);
        if let Some(other) = other.filter(|other| other.value != value) {
            let why =
                format!("this has {value}, and {} has {}; delete one", OVERRIDES, other.value);
            return Err(error(why));
        }

        let subject = Subject::Mark(name.clone());
        if member.bind(subject.clone(), &value, comment, Some(work).filter(|it| !it.is_empty())) {
            let reason =
                if comment.is_empty() { "marked, with no comment" } else { comment }.into();
            member.rulings.points.push(Points { criterion: Some(name.clone()), points, reason });
        } else {
            let question = format!(
                "the {value} for `{name}` in {MARKS} was given for earlier work; to confirm it for \
                 this work, put {} in the row's `work` cell; or else change the points",
                member.work()
            );
            member.rulings.outdated.push(Outdated { subject, question });
        }
        Ok(())
    }
}
