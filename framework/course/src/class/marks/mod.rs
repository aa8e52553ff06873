//! `marks.csv`: a TA's points and comments for the `manual` criteria.
//!
//! The sheet is the staff's. vklab adds the rows and columns that it lacks, keeps the `work` cells
//! current, and changes no other cell.

mod rows;
mod sheet;

use vklab_files::FileError;
use vklab_grading::disk;
use vklab_lab::{Criterion, Grading, Result, Test};
use vklab_report::cell;

use self::rows::rows_of;
use self::sheet::Sheet;
use super::folder::Folder;
use super::grade::Subject;
use super::lookup::folded;
use super::member::Member;
use super::members::Members;
use super::paths::{self, MARKS};
use super::rulings::Points;

/// These columns say whose a row is. The header is found by the first.
const WHO: [&str; 4] = ["student", "id", "page", "work"];

#[derive(Default)]
pub(super) struct Marks {
    /// The file held this when it was read.
    found: Option<Vec<u8>>,
    /// It is `None` if the file needs no change.
    completed: Option<Vec<u8>>,
    pub notes: Vec<String>,
}

struct Columns<'a> {
    criterion: &'a Criterion,
    points: usize,
    comment: usize,
}

impl Marks {
    /// Gives each member the marks of the sheet.
    pub fn read(folder: &Folder, grading: &Grading, members: &mut Members) -> Result<Self> {
        let is_manual = |criterion: &&Criterion| matches!(criterion.test, Test::Manual(_));
        let criteria = Vec::from_iter(grading.rubric.iter().filter(is_manual));
        if criteria.is_empty() {
            return Ok(Self::default());
        }
        let path = folder.root.join(MARKS);
        let found = disk::read_if_there(&path)?;
        let mut sheet = Sheet::read(&path, found.as_deref().unwrap_or_default(), WHO[0])?;
        let mut who = [0; WHO.len()];
        for (column, heading) in who.iter_mut().zip(WHO) {
            *column = sheet.column(heading, |text| text == heading)?;
        }
        let columns = criteria.into_iter().map(|criterion| Columns::of(criterion, &mut sheet));
        let columns = columns.collect::<std::result::Result<Vec<_>, _>>()?;

        let [_, _, page_column, work_column] = who;
        let mut ours = columns.iter().map(|it| it.points).chain([page_column, work_column]);
        if sheet.line(0).is_some() && ours.all(|column| sheet.is_added(0, column)) {
            let why = "this is not vklab's sheet of marks, which needs this name; rename it";
            return Err(sheet.error(0, why.into()).into());
        }

        let rows = rows_of(&sheet, who, &columns, members)?;
        for (at, member) in members.present.iter_mut().enumerate() {
            if member.hand_in.is_none() {
                continue;
            }
            let row = rows.get(&at).copied().unwrap_or_else(|| {
                let row = sheet.add_row();
                let texts =
                    [cell(&member.name), cell(&member.id), paths::student_page(&member.key)];
                who.into_iter().zip(texts).for_each(|(column, text)| sheet.set(row, column, text));
                row
            });
            for columns in &columns {
                columns.restore(&mut sheet, row, member);
                columns.read(&sheet, row, sheet.text(row, work_column), member)?;
            }
            // The cell goes on naming earlier work for as long as a mark is for that.
            let marks =
                member.rulings.given.iter().filter(|it| matches!(it.subject, Subject::Mark(_)));
            let outdated =
                marks.map(|given| given.work.as_str()).find(|work| *work != member.work());
            sheet.set(row, work_column, outdated.unwrap_or(member.work()).into());
        }

        let workbooks = ["marks.xlsx", "marks.ods", "marks.numbers"].into_iter();
        let workbooks = workbooks.filter(|name| folder.root.join(name).exists());
        let notes = workbooks.map(|name| format!("{name} is not read; save it as {MARKS}"));
        let added = sheet.added_headings().map(|name| format!("{MARKS} had no column `{name}`"));
        let notes = notes.chain(added).collect();
        Ok(Self { found, completed: sheet.changed_bytes(), notes })
    }

    pub fn is_used(&self) -> bool {
        self.found.is_some() || self.completed.is_some()
    }

    /// Gives the new sheet, unless a TA has saved the file while the submissions ran.
    pub fn take_new_sheet(&mut self, folder: &Folder) -> Result<Option<Vec<u8>>> {
        if !self.is_used() || disk::read_if_there(&folder.root.join(MARKS))? == self.found {
            return Ok(self.completed.take());
        }
        self.notes.push(format!("{MARKS} was saved during this grading; grade again to read it"));
        Ok(None)
    }
}

impl<'a> Columns<'a> {
    fn of(criterion: &'a Criterion, sheet: &mut Sheet) -> std::result::Result<Self, FileError> {
        let name = cell(&criterion.name);
        let lower = folded(&name);
        let is_points = |text: &str| {
            let is_bare = text == lower && !WHO.contains(&text);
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
    fn restore(&self, sheet: &mut Sheet, row: usize, member: &Member) {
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

    fn read(
        &self,
        sheet: &Sheet,
        row: usize,
        work: &str,
        member: &mut Member,
    ) -> std::result::Result<(), FileError> {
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
            let why = format!(
                "this has {value}, and {} has {}; delete one",
                paths::OVERRIDES,
                other.value
            );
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
            member.rulings.outdated.push((subject, question));
        }
        Ok(())
    }
}
